#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/Analysis/Calls.h"
#include "Dialect/TFG/Transforms/Rules/Rules.h"
#include "Evaluation/Kernels/Evaluate.h"

namespace tfgopt {
#define GEN_PASS_DEF_CONSTANTFOLDING
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

static constexpr StringLiteral kTooLarge = "the result would enlarge the model";

/// op(constants...) -> constant
static LogicalResult foldConstants(Node node, Rewriter &rewriter) {
  // A kernel expands its splat inputs, unless its result is a splat too.
  constexpr int64_t kMaxExpandedInput = 16 << 20;
  SmallVector<Tensor, 4> inputs;
  int64_t freed = 0, largest = 0;
  llvm::SmallDenseSet<Value> seen;
  for (Value input : node.getInputs()) {
    if (!rewriter.getKnowledge(input).constant ||
        !rewriter.matchProducer(input, trait::Constant))
      return failure();
    std::optional<Tensor> tensor = rewriter.matchConstant(input);
    if (!tensor)
      return failure();
    if (seen.insert(input).second)
      freed += rewriter.getFreedBytes(input, node);
    if (tensor->isSplat())
      largest = std::max(largest, tensor->getByteSize());
    inputs.push_back(std::move(*tensor));
  }
  bool keepsSplats = node.has(trait::Reshapes) ||
                     node.has(trait::IdentityLike) ||
                     (node.has(trait::Elementwise) &&
                      llvm::all_of(inputs, std::mem_fn(&Tensor::isSplat)));
  int64_t maxBytes = kMaxFoldedGrowth + freed + (keepsSplats ? largest : 0);
  SmallVector<Shape, 1> shapes;
  for (Value output : node.getOutputs()) {
    Dim count = shapes.emplace_back(rewriter.shapeOf(output)).getNumElements();
    if (isKnown(count) &&
        count >
            maxBytes / std::max<int64_t>(getElementSize(dtypeOf(output)), 1))
      return rewriter.notifyMatchFailure(kTooLarge);
  }
  if (!keepsSplats && largest > kMaxExpandedInput)
    return rewriter.notifyMatchFailure("an input is too large to expand");

  auto results = evaluate(viewOf(node), inputs, shapes, maxBytes);
  if (failed(results))
    return rewriter.notifyMatchFailure(
        "it would fail, or TensorFlow's result is not certain");
  SmallVector<Value, 1> outputs;
  int64_t growth = -freed;
  for (auto [old, tensor] : llvm::zip(node.getOutputs(), *results)) {
    if (old.use_empty() && old.getResultNumber() != 0) {
      outputs.emplace_back();
      continue;
    }
    outputs.push_back(rewriter.createConstant(tensor));
    // MLIR finds that a tensor is a splat when it makes the attribute.
    growth += getStoredBytes(
        *Tensor::fromAttr(Node::producing(outputs.back()).getAttr("value")));
  }
  if (!rewriter.tryReserveConstantBytes(growth))
    return rewriter.notifyMatchFailure(kTooLarge);
  return rewriter.replace(outputs);
}

/// Shape(x)[1] -> constant, if that size is known. Likewise an empty result.
static LogicalResult foldKnownValues(Node node, Rewriter &rewriter) {
  if (node.has(trait::Constant) || node.has(trait::IdentityLike) ||
      node.getOutputs().empty())
    return failure();
  SmallVector<std::optional<Tensor>, 1> values;
  for (Value output : node.getOutputs())
    if (!values.emplace_back(
            getKnownValue(rewriter.getKnowledge(output), dtypeOf(output))) &&
        !output.use_empty())
      return failure();
  // Constant inputs need not stay for the sake of their control edges.
  for (Value input : node.getInputs())
    (void)rewriter.matchProducer(input, trait::Constant);
  return rewriter.replace(llvm::map_to_vector(values, [&](auto &value) {
    return value ? rewriter.createConstant(*value) : Value();
  }));
}

/// ZerosLike(x), OnesLike(x) -> constant, if the shape is known
static LogicalResult foldFillLike(Node node, Rewriter &rewriter) {
  Value result = node->getResult(0);
  const Shape &shape = rewriter.shapeOf(result);
  DType dtype = dtypeOf(result);
  if (!isKnown(shape.getNumElements()) || !shape.isStatic() ||
      !(isReal(dtype) || dtype == DType::Bool))
    return failure();
  if (shape.getNumElements() >
      kMaxFoldedGrowth / int64_t(getElementSize(dtype)))
    return rewriter.notifyMatchFailure(kTooLarge);
  return rewriter.replace(rewriter.createConstant(
      Tensor::fromInts(dtype, shape.getDims(), node.is(tfop::OnesLike))));
}

/// f(Fill(shape, c)) -> Fill(shape, f(c))
static LogicalResult foldIntoFill(Node node, Rewriter &rewriter) {
  if (node.getInputs().size() != 1)
    return failure();
  Node fill = rewriter.matchProducer(node->getOperand(0), tfop::Fill);
  if (!fill || !rewriter.matchConstant(fill->getOperand(1)))
    return failure();
  return rewriter.replace(
      rewriter.recreate(fill, {fill->getOperand(0),
                               rewriter.recreate(node, fill->getOperand(1))}));
}

/// Returns the producer of `value`, if it is a [0, 1) random op for this use.
static Node matchUniformRandom(Value value, Rewriter &rewriter) {
  Node randomOp = Node::producing(value);
  if (!randomOp.has(trait::UnitUniformRandom) || !randomOp.matchesSignature())
    return {};
  if (rewriter.hasOneUse(randomOp))
    rewriter.addToMatch(randomOp);
  return randomOp;
}

/// Floor(1 + uniform) -> ones, and uniform >= 0 -> true. These are the masks of
/// dropout that keeps everything.
static LogicalResult foldCertainMask(Node node, Rewriter &rewriter) {
  Node randomOp;
  auto isScalar = [&](Value value) {
    return rewriter.shapeOf(value).hasRank(0);
  };
  if (node.is(tfop::Floor)) {
    Node add = rewriter.matchProducer(node->getOperand(0), trait::Adds);
    for (unsigned i = 0; add && !randomOp && i < 2; ++i)
      if (isScalar(add->getOperand(i)) &&
          rewriter.matchSplat(add->getOperand(i)) == 1.0)
        randomOp = matchUniformRandom(add->getOperand(1 - i), rewriter);
  } else if (Value bound = node->getOperand(1); isScalar(bound)) {
    std::optional<double> limit = rewriter.matchSplat(bound);
    if (limit && (node.is(tfop::Less) ? *limit >= 1 : *limit <= 0))
      randomOp = matchUniformRandom(node->getOperand(0), rewriter);
  }
  if (!randomOp)
    return failure();
  Value one = rewriter.createScalar(dtypeOf(node->getResult(0)), 1);
  return rewriter.replace(
      rewriter.create(tfop::Fill, {randomOp->getOperand(0), one}));
}

/// Select(true, x, y) -> x, and Select(c, x, x) -> x
static LogicalResult foldSelect(Node node, Rewriter &rewriter) {
  Value chosen = node->getOperand(1);
  if (chosen != node->getOperand(2)) {
    std::optional<double> condition = rewriter.matchSplat(node->getOperand(0));
    if (!condition)
      return failure();
    chosen = node->getOperand(*condition ? 1 : 2);
  }
  if (node.is(tfop::SelectV2) &&
      !rewriter.haveSameShape(chosen, node->getResult(0)))
    return rewriter.notifyMatchFailure(
        "the other operands may broadcast the chosen one");
  return rewriter.replace(chosen);
}

/// Returns which of `count` branches a constant condition or index selects.
static std::optional<size_t> chooseBranch(Node node, const Tensor &condition,
                                          size_t count) {
  if (node.getInfo()->findAttr("branches")) {
    if (condition.getRank() != 0)
      return std::nullopt;
    return std::min<uint64_t>(condition.getInt(0), count - 1);
  }
  if (condition.getRank() != 0)
    return condition.size() == 0;
  if (std::optional<double> value = condition.getUniformValue())
    return *value == 0;
  return std::nullopt;
}

/// If(true, args...) -> a call of the branch, which inlining then expands
static LogicalResult foldBranch(Node node, Rewriter &rewriter) {
  const SymbolTable *symbols = rewriter.getEditor().getModule().getSymbols();
  std::optional<Tensor> condition = rewriter.matchConstant(node->getOperand(0));
  if (!condition || !symbols)
    return failure();
  SmallVector<tfg::FuncOp, 2> callees = getCallees(node, *symbols);
  if (callees.empty())
    return failure();
  SmallVector<tf_type::FuncAttr, 2> branches = getCalleeAttrs(node);
  std::optional<size_t> chosen =
      chooseBranch(node, *condition, branches.size());
  if (!chosen)
    return failure();
  auto followsEffect = [&](Value value) {
    return rewriter.getEditor().getDependencies().get(value).followsEffect;
  };
  if (isLoweredByTensorFlow(node) &&
      otherBranchesKeepEffects(node, callees, *chosen, followsEffect))
    return rewriter.notifyMatchFailure(
        "an effect runs only because another branch uses it");
  // If the call stays, TensorFlow inlines it under the call's name, and fails
  // on a name that is taken, as `cond/Identity` usually is.
  GraphEditor &editor = rewriter.getEditor();
  bool wouldClash =
      isLoweredByTensorFlow(node) &&
      llvm::any_of(callees[*chosen].getBlock(), [&](Operation &op) {
        return isNode(&op) &&
               editor.isNameTaken(node.getName() + "/" + Node(&op).getName());
      });
  if (wouldClash && editor.isFetched(node))
    return rewriter.notifyMatchFailure(
        "its branch's names would clash, and it must keep its own");
  if (wouldClash)
    node.setName(editor.makeUniqueName(node.getName() + "/taken"));

  Value call =
      rewriter.create(node.getInfo()->isStateful ? tfop::StatefulPartitionedCall
                                                 : tfop::PartitionedCall,
                      getCallArguments(node),
                      {rewriter.named("f", branches[*chosen]),
                       rewriter.named("Tin", node.getAttr("Tin")),
                       rewriter.named("Tout", node.getAttr("Tout"))});
  if (isLoweredByTensorFlow(node))
    call.getDefiningOp()->setAttr(attr::kLowerCall,
                                  rewriter.getBuilder().getBoolAttr(true));
  return rewriter.replaceWithNode(Node::producing(call));
}

static bool hasKernel(const OpInfo &info) { return getKernel(info); }
static bool hasShapeFunction(const OpInfo &info) {
  return getShapeFunction(info);
}

ArrayRef<Rule> tfgopt::getConstantFoldingRules() {
  static constexpr Rule rules[] = {
      {step::FoldConstants, hasKernel, foldConstants},
      {step::FoldKnownValues, hasShapeFunction, foldKnownValues,
       Rule::kReadsOnlyShapes},
      {step::FoldFillLike, on<tfop::ZerosLike, tfop::OnesLike>, foldFillLike,
       Rule::kReadsOnlyShapes},
      {step::FoldIntoFill, on<trait::Elementwise>, foldIntoFill},
      {step::FoldCertainDraw, on<tfop::Floor, tfop::GreaterEqual, tfop::Less>,
       foldCertainMask},
      {step::FoldSelect, on<tfop::Select, tfop::SelectV2>, foldSelect},
      {step::FoldBranch, on<trait::ConditionalLike>, foldBranch,
       Rule::kImpureRoot},
  };
  return rules;
}

namespace {
struct ConstantFoldingPass
    : RulePass<tfgopt::impl::ConstantFoldingBase<ConstantFoldingPass>,
               getConstantFoldingRules> {
  using RulePass::RulePass;
};
} // namespace
