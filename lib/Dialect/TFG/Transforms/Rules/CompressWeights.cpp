#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/Analysis/Calls.h"
#include "Dialect/TFG/Analysis/Contraction.h"
#include "Dialect/TFG/Analysis/DependencyInfo.h"
#include "Dialect/TFG/Analysis/TensorReference.h"
#include "Dialect/TFG/IR/LiftedGraph.h"
#include "Dialect/TFG/Rewrite/BodyEditors.h"
#include "Dialect/TFG/Transforms/Rules/Rules.h"
#include "Evaluation/Convert.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"

namespace tfgopt {
#define GEN_PASS_DEF_COMPRESSWEIGHTS
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

/// Below this, the new nodes cost much of what is saved.
static constexpr int64_t kMinElements = 1024;

/// Returns whether the constant is the scale of weights that are int8 already.
static bool isScale(Node node) {
  return llvm::any_of(node->getResult(0).getUsers(), [](Operation *user) {
    if (!Node::getIfNode(user).is(tfop::Mul))
      return false;
    Node cast = Node::producing(user->getOperand(0));
    return cast.is(tfop::Cast) && cast.matchesSignature() &&
           dtypeOf(cast->getOperand(0)) == DType::Int8;
  });
}

/// The loader of an object graph reads these nodes' attributes itself.
static bool isInExportedGraph(Node node) {
  auto graph = dyn_cast<tfg::GraphOp>(node->getParentOp());
  return graph && graph->getParentOp()->hasAttr(attr::kExportedFunctions);
}

/// The roots of `gatherBeforeExpanding`.
static constexpr auto isLookup =
    on<tfop::Gather, tfop::GatherV2, tfop::GatherNd>;

static bool isLookupTable(OpOperand &use) {
  Node user = Node::getIfNode(use.getOwner());
  return use.getOperandNumber() == 0 && user.getInfo() &&
         isLookup(*user.getInfo()) && user.matchesSignature();
}

/// Returns the axis of a Gather or GatherV2 of a table of `rank`, if constant.
static std::optional<int64_t> getGatherAxis(Node gather, int64_t rank) {
  if (gather.is(tfop::Gather))
    return 0;
  if (!gather.is(tfop::GatherV2))
    return std::nullopt;
  Node constant = Node::producing(gather->getOperand(2));
  std::optional<Tensor> axis = constant.has(trait::Constant)
                                   ? Tensor::fromAttr(constant.getAttr("value"))
                                   : std::nullopt;
  if (!axis || !isInteger(axis->getDType()) || axis->size() != 1 ||
      axis->getInt(0) < -rank || axis->getInt(0) >= rank)
    return std::nullopt;
  return (axis->getInt(0) + rank) % rank;
}

/// Returns whether only lookups read `table`, and one of them does so through a
/// call, control flow or a copy, so that it cannot gather before expanding.
static bool isLookedUpIndirectly(Value table, const SymbolTable *symbols) {
  // Keeps the pass linear if many constants reach one function.
  constexpr size_t kMaxUses = 1024;
  llvm::SmallSetVector<Value, 8> copies;
  copies.insert(table);
  bool isIndirect = false;
  for (size_t i = 0, useCount = 0; i < copies.size(); ++i) {
    Value copy = copies[i];
    for (OpOperand &use : copy.getUses()) {
      Node user = Node::getIfNode(use.getOwner());
      unsigned index = use.getOperandNumber();
      if (++useCount > kMaxUses)
        return false;
      // A loop's body returns its invariants.
      if (!user)
        continue;
      if (isLookupTable(use)) {
        isIndirect |= copy != table;
      } else if (user.has(trait::IdentityLike) && user.matchesSignature()) {
        copies.insert(user->getResult(index));
      } else if (isV1ControlFlow(user)) {
        if (!user.getOutputs().empty())
          copies.insert_range(user.has(trait::MergeLike)
                                  ? ResultRange(user.getOutputs().take_front())
                                  : user.getOutputs());
      } else {
        SmallVector<tfg::FuncOp, 2> callees;
        if (symbols)
          callees = getCallees(user, *symbols);
        unsigned first = user.has(trait::ConditionalLike);
        if (callees.empty() || index < first)
          return false;
        for (tfg::FuncOp callee : callees)
          copies.insert(callee.getInput(index - first));
      }
    }
  }
  return isIndirect;
}

/// Vectors are left alone: they are small, and a variance or bias is not
/// averaged with others, so its error would count in full.
static std::optional<Tensor> matchWeights(Node node, Rewriter &rewriter) {
  if (isInExportedGraph(node))
    return std::nullopt;
  std::optional<Tensor> tensor = Tensor::fromAttr(node.getAttr("value"));
  if (!tensor || tensor->getDType() != DType::Float || tensor->getRank() < 2 ||
      tensor->size() < kMinElements || tensor->isSplat() || isScale(node))
    return std::nullopt;
  if (isLookedUpIndirectly(node->getResult(0),
                           rewriter.getEditor().getModule().getSymbols())) {
    (void)rewriter.notifyMatchFailure(
        "a lookup behind a call or control flow would expand the whole table");
    return std::nullopt;
  }
  return tensor->materialize();
}

static Value createWidened(Value stored, Rewriter &rewriter) {
  return rewriter.create(
      tfop::Cast, stored,
      rewriter.named("DstT",
                     TypeAttr::get(rewriter.getBuilder().getF32Type())));
}

/// W -> Cast(W as float16)
static LogicalResult storeAsHalf(Node node, Rewriter &rewriter) {
  constexpr float kLargestHalf = 65504, kLeastNormalHalf = 0x1p-14;
  std::optional<Tensor> weights = matchWeights(node, rewriter);
  if (!weights)
    return failure();
  float largest = 0;
  for (float x : weights->elements<float>())
    if (std::isfinite(x))
      largest = std::max(largest, std::abs(x));
  if (largest > kLargestHalf || largest < kLeastNormalHalf)
    return rewriter.notifyMatchFailure(
        "its values are outside the range of float16");
  return rewriter.replace(createWidened(
      rewriter.createConstant(convert(*weights, DType::Half)), rewriter));
}

/// The groups of weights that get a scale each. A folded batch norm can leave
/// output channels of very different sizes, as the rows of an embedding have.
static WeightChannels chooseChannels(Node node, ArrayRef<int64_t> shape) {
  for (OpOperand &use : node->getResult(0).getUses())
    if (isLookupTable(use))
      if (auto axis = getGatherAxis(Node(use.getOwner()), shape.size()))
        return {shape[*axis],
                ShapedType::getNumElements(shape.drop_front(*axis + 1))};
  for (OpOperand &use : node->getResult(0).getUses()) {
    Node user = Node::getIfNode(use.getOwner());
    if (std::optional<Contraction> layer = Contraction::of(user);
        layer && use.getOperandNumber() == Contraction::kWeights)
      if (auto channels = layer->getOutputChannels(shape))
        return *channels;
  }
  return {shape.back(), 1};
}

/// The shape in which one scale a channel broadcasts against the weights.
static SmallVector<int64_t> getScaleShape(ArrayRef<int64_t> shape,
                                          WeightChannels channels) {
  SmallVector<int64_t> result;
  int64_t inner = 1;
  for (; inner < channels.stride * channels.count; shape = shape.drop_back()) {
    result.insert(result.begin(), inner < channels.stride ? 1 : shape.back());
    inner *= shape.back();
  }
  return result;
}

/// Calls `fn` with the index of each element and that of its channel.
template <typename Fn>
static void forEachWeight(int64_t size, WeightChannels channels, Fn fn) {
  for (int64_t i = 0; i < size;)
    for (int64_t channel = 0; channel < channels.count; ++channel)
      for (int64_t end = i + channels.stride; i < end; ++i)
        fn(i, channel);
}

/// W -> Cast(round(W / s) as int8) * s
static LogicalResult storeAsInt8(Node node, Rewriter &rewriter) {
  constexpr float kLargestInt = 127;
  constexpr int64_t kMinElementsPerScale = 4;
  std::optional<Tensor> weights = matchWeights(node, rewriter);
  if (!weights)
    return failure();
  if (!isAllFinite(*weights))
    return rewriter.notifyMatchFailure("int8 cannot hold its NaN or Inf");
  WeightChannels channels = chooseChannels(node, weights->getShape());
  if (weights->size() / channels.count < kMinElementsPerScale)
    return rewriter.notifyMatchFailure(
        "its channels are so short that their scales would take "
        "the space that is saved");

  const float *values = weights->data<float>();
  Tensor scales = Tensor::allocate(
      DType::Float, getScaleShape(weights->getShape(), channels));
  MutableArrayRef<float> scale(scales.mutableData<float>(), channels.count);
  std::fill(scale.begin(), scale.end(), 0);
  forEachWeight(weights->size(), channels, [&](int64_t i, int64_t channel) {
    scale[channel] = std::max(scale[channel], std::abs(values[i]));
  });
  // TensorFlow would read a denormal scale as zero.
  for (float &s : scale)
    s = std::max(s / kLargestInt, std::numeric_limits<float>::min());
  if (llvm::any_of(scale, [&](float s) { return std::isinf(s * kLargestInt); }))
    return rewriter.notifyMatchFailure(
        "its largest value would overflow when it is restored");

  Tensor stored = Tensor::allocate(DType::Int8, weights->getShape());
  int8_t *steps = stored.mutableData<int8_t>();
  forEachWeight(weights->size(), channels, [&](int64_t i, int64_t channel) {
    steps[i] = std::rint(values[i] / scale[channel]);
  });
  Value widened = createWidened(rewriter.createConstant(stored), rewriter);
  return rewriter.replace(
      rewriter.create(tfop::Mul, {widened, rewriter.createConstant(scales)}));
}

/// Returns the scales for the result of `lookup` in a table of `shape`, or null
/// if they cannot be made to broadcast against it.
static Value gatherScales(Node lookup, Value scales, ArrayRef<int64_t> shape,
                          Rewriter &rewriter) {
  std::optional<Tensor> tensor = rewriter.matchConstant(scales);
  if (!tensor || size_t(tensor->getRank()) > shape.size())
    return {};
  ArrayRef<int64_t> scaleShape = tensor->getShape();
  int64_t firstScaled = shape.size() - scaleShape.size();
  for (auto [size, full] : llvm::zip(scaleShape, shape.drop_front(firstScaled)))
    if (size != 1 && size != full)
      return {};

  Value indices = lookup->getOperand(1);
  if (lookup.is(tfop::GatherNd)) {
    const Shape &indexShape = rewriter.shapeOf(indices);
    Type element = getElementTypeOrSelf(indices);
    auto type = dyn_cast<RankedTensorType>(indexShape.toType(element));
    int64_t depth = type && type.getRank() ? type.getShape().back() : -1;
    return depth >= 0 && depth <= firstScaled ? scales : Value();
  }
  std::optional<int64_t> axis = getGatherAxis(lookup, shape.size());
  if (!axis || *axis < firstScaled)
    return axis ? scales : Value();
  auto batchDims = lookup.getAttr<IntegerAttr>("batch_dims");
  if (*axis != firstScaled || scaleShape.front() != shape[*axis] ||
      (batchDims && !batchDims.getValue().isZero() &&
       batchDims.getValue().getSExtValue() != *axis))
    return {};
  return rewriter.create(
      tfop::GatherV2,
      {scales, indices, rewriter.createScalar(DType::Int32, 0)});
}

/// Gather(Cast(W) * s, i) -> Cast(Gather(W, i)) * Gather(s, i), with or without
/// the scales.
static LogicalResult gatherBeforeExpanding(Node node, Rewriter &rewriter) {
  Value table = node->getOperand(0);
  Node product = rewriter.matchProducer(table, tfop::Mul);
  Node cast = rewriter.matchProducer(product ? product->getOperand(0) : table,
                                     tfop::Cast);
  if (!cast || dtypeOf(table) != DType::Float || isInExportedGraph(node))
    return failure();
  Value stored = cast->getOperand(0);
  Node constant = rewriter.matchProducer(stored, trait::Constant);
  auto value =
      constant ? constant.getAttr<ElementsAttr>("value") : ElementsAttr();
  if (!value || dtypeOf(stored) != (product ? DType::Int8 : DType::Half))
    return failure();

  Value scales;
  if (product) {
    scales = gatherScales(node, product->getOperand(1),
                          value.getShapedType().getShape(), rewriter);
    if (!scales)
      return rewriter.notifyMatchFailure(
          "the table's scales are not known to follow the lookup's axis");
  }
  SmallVector<Value> inputs = node.getInputs();
  inputs.front() = stored;
  Value widened = createWidened(rewriter.recreate(node, inputs), rewriter);
  return rewriter.replace(scales ? rewriter.create(tfop::Mul, {widened, scales})
                                 : widened);
}

/// Applies `rule` to the lookups in `root`, and erases the expansions that
/// become unused, which the rewriter leaves in a `tfg.graph`.
static void rewriteLookups(Operation *root, const Rule &rule,
                           ArrayRef<std::string> keep,
                           RewriteSession &session) {
  llvm::StringSet<> keptNames;
  for (StringRef name : keep)
    keptNames.insert(TensorReference::parse(name).node);
  SmallVector<Node> tables, kept;
  forEachNode(root, [&](Node node) {
    if (!isa<tfg::GraphOp>(node->getParentOp()) || !node.isPure() ||
        !(node.is(tfop::Cast) || node.is(tfop::Mul)) ||
        llvm::none_of(node->getUses(), isLookupTable))
      return;
    (keptNames.contains(node.getName()) ? kept : tables).push_back(node);
  });
  // No rule looks through a fed node.
  for (Node node : kept)
    node->setAttr(attr::kFed, UnitAttr::get(root->getContext()));
  bool changed = applyRulesOnce(root, rule, session);
  for (Node node : kept)
    node->removeAttr(attr::kFed);
  if (!changed || tables.empty())
    return;

  ModuleAnalysis module(root);
  BodyEditors editors(module);
  for (Node node : tables) {
    if (!node->use_empty())
      continue;
    GraphEditor &editor = editors.of(node);
    Node input = Node::producing(node->getOperand(0));
    editor.erase(node.getOperation());
    if (input.is(tfop::Cast) && input->use_empty() &&
        !keptNames.contains(input.getName()))
      editor.erase(input.getOperation());
  }
}

namespace {
struct CompressWeightsPass
    : tfgopt::impl::CompressWeightsBase<CompressWeightsPass> {
  using Base::Base;
  void runOnOperation() override {
    constexpr unsigned kFlags = Rule::kReportByDefault | Rule::kUserDefined;
    static constexpr Rule rules[] = {
        {step::StoreAsFloat16, on<tfop::Const>, storeAsHalf, kFlags},
        {step::StoreAsInt8, on<tfop::Const>, storeAsInt8, kFlags}};
    if (type != "float16" && type != "int8") {
      emitError(UnknownLoc::get(&getContext()), "cannot store weights as '")
          << type << "': the types are float16 and int8";
      return signalPassFailure();
    }

    RewriteSession session;
    if (!applyRulesOnce(getOperation(), rules[type == "int8"], session))
      emitRemark(UnknownLoc::get(&getContext()), "no weights are stored as ")
          << type << ": only float32 constants of rank 2 or more and at least "
          << kMinElements << " elements can be";
    rewriteLookups(
        getOperation(),
        {step::GatherBeforeExpanding, isLookup, gatherBeforeExpanding, kFlags},
        llvm::to_vector(keep), session);
    session.reportMatchFailures(getOperation());
  }
};
} // namespace
