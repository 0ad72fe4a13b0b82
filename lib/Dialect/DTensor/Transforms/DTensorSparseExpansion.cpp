#include "Conversion/TFPasses.h"

#include "Dialect/TF/IR/OpDefVerifier.h"
#include "Sparse/Expanders.h"
#include "Sparse/SparseOperand.h"
#include "Sparse/SparseValues.h"
#include "llvm/ADT/SetVector.h"

namespace tfgopt {
#define GEN_PASS_DEF_DTENSORSPARSEEXPANSION
#include "dialects/TFPasses.h.inc"
} // namespace tfgopt

using namespace tfgopt;

namespace {

/// Builds tf ops before one root.
class OpCreator : public SparseBuilder {
public:
  explicit OpCreator(Operation *root)
      : SparseBuilder(root->getContext(), /*isFastMath=*/true,
                      /*weighsCost=*/false),
        root(root) {}

  ValueKnowledge getKnowledge(Value value) override {
    auto constant = skipForwarders(value).getDefiningOp<tf::ConstOp>();
    if (constant)
      return {Shape::of(constant.getValue().getType()), constant.getValue()};
    return {Shape::of(value.getType())};
  }
  bool addToMatch(Operation *op) override {
    matchedOps.push_back(op);
    return true;
  }
  LogicalResult notifyMatchFailure(StringRef why) override {
    reason = why;
    return failure();
  }
  Value create(tfop::Id id, ValueRange inputs,
               ArrayRef<NamedAttribute> attrs = {}) override;
  Value createConstant(const Tensor &tensor) override {
    OpBuilder builder(root);
    created.push_back(
        tf::ConstOp::create(builder, root->getLoc(), tensor.toAttr(context)));
    return created.back()->getResult(0);
  }

  Operation *root;
  SmallVector<Operation *> matchedOps, created;
  StringRef reason;
};

} // namespace

Value OpCreator::create(tfop::Id id, ValueRange inputs,
                        ArrayRef<NamedAttribute> explicitAttrs) {
  const OpInfo &info = getOpInfo(id);
  NamedAttrList attrs(explicitAttrs), kept;
  deriveInputAttrs(info, inputs, explicitAttrs, attrs);
  for (NamedAttribute attr : attrs)
    if (!info.isTyped || info.findAttr(attr.getName())->isProperty)
      kept.push_back(attr);
  Operation *op = OpBuilder(root).create(
      root->getLoc(), getStringAttr("tf." + info.name), inputs,
      getUnrankedOutputTypes(context, info, attrs), kept);
  created.push_back(op);

  auto constants = llvm::map_to_vector(inputs, [&](Value input) -> Attribute {
    return getKnowledge(input).constant;
  });
  if (auto inferred = tf::inferResults(op, constants); succeeded(inferred))
    for (auto [result, knowledge] : llvm::zip(op->getResults(), *inferred))
      result.setType(knowledge.shape.toType(getElementTypeOrSelf(result)));
  return op->getResult(0);
}

static LogicalResult expand(Expander expander, OpCreator &builder) {
  Operation *root = builder.root;
  FailureOr<Value> result = expander(root, builder);
  if (failed(result))
    return failure();
  result->setType(root->getResult(0).getType());
  for (Operation *op : builder.created)
    if (Attribute device = root->getAttr(tf::attr::kDevice))
      op->setAttr(tf::attr::kDevice, device);
  if (Attribute layout = root->getAttr("_layout"))
    result->getDefiningOp()->setAttr("_layout", layout);
  root->getResult(0).replaceAllUsesWith(*result);
  root->erase();
  return success();
}

/// Switches the op to its sparse calling convention, in which the indices of
/// each feature say which sample a value belongs to.
static LogicalResult expandEnqueue(OpCreator &b) {
  Operation *op = b.root;
  auto fail = [&](const Twine &message) {
    return op->emitOpError(message) << " While computing Sparse expansion";
  };
  unsigned count = (op->getNumOperands() - 2) / 3;
  SmallVector<Value> operands(op->getOperands());
  for (unsigned i = 0; i < count; ++i) {
    Value feature = operands[count + i];
    std::optional<SparseOperand> sparse = SparseOperand::match(feature, b);
    if (!sparse)
      return fail("Expected feature input to DynamicEnqueueOp to be a sparse "
                  "input.");
    if (!b.getKnowledge(feature).shape.hasRank(2))
      return fail("the sparse feature must be known to have rank 2");
    FailureOr<SparseComponents> x = sparse->createComponents();
    if (failed(x))
      return fail("cannot take a sparse feature: " + b.reason + ".");
    Value paddings = b.create(
        tfop::Reshape, {b.createInts({0, 0, 0, 1}), b.createInts({2, 2})});
    operands[i] =
        b.create(tfop::Pad, {b.createCast(x->indices, DType::Int64), paddings});
    operands[i].setType(
        RankedTensorType::get({ShapedType::kDynamic, 3}, b.getI64Type()));
    operands[count + i] = x->values;
  }
  op->setOperands(operands);
  return success();
}

/// Erases what only served to make a dense value that is no longer used.
static void eraseUnusedConversions(ModuleOp module,
                                   DenseSet<Operation *> candidates) {
  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) { ops.push_back(op); });
  for (Operation *op : llvm::reverse(ops)) {
    if (!op->use_empty() || op->getNumResults() == 0)
      continue;
    Operation *source = findSparseToDense(op->getResult(0));
    if (!candidates.contains(op) && op != source &&
        !(source && isa<tf::DTensorLayoutOp>(op)))
      continue;
    for (Value operand : op->getOperands())
      if (auto constant = operand.getDefiningOp<tf::ConstOp>())
        candidates.insert(constant);
    op->erase();
  }
}

/// `main` and the functions that it may call.
static SetVector<Operation *> findReachable(Operation *main,
                                            const SymbolTable &symbols) {
  SetVector<Operation *> functions;
  functions.insert(main);
  for (size_t i = 0; i < functions.size(); ++i)
    functions[i]->walk([&](Operation *op) {
      op->getAttrDictionary().walk([&](FlatSymbolRefAttr name) {
        if (auto callee = symbols.lookup<func::FuncOp>(name.getAttr()))
          functions.insert(callee);
      });
    });
  return functions;
}

namespace {
struct DTensorSparseExpansionPass
    : tfgopt::impl::DTensorSparseExpansionBase<DTensorSparseExpansionPass> {
  void runOnOperation() override {
    SymbolTable symbols(getOperation());
    auto main = symbols.lookup<func::FuncOp>("main");
    if (!main) {
      emitError(getOperation().getLoc(), "could not find `main` function in "
                                         "module for SPMD expansion.");
      return signalPassFailure();
    }

    DenseSet<Operation *> matchedOps;
    auto visit = [&](Operation *op) {
      const OpInfo *info = lookupOpInfo(op);
      OpCreator builder(op);
      if (!info || !isa<tf::TFDialect>(op->getDialect()))
        return WalkResult::advance();
      if (info->id == tfop::DynamicEnqueueTPUEmbeddingArbitraryTensorBatch) {
        if (hasAnySparseInput(op) && failed(expandEnqueue(builder)))
          return WalkResult::interrupt();
      } else if (Expander expander = findExpander(*info);
                 expander && failed(expand(expander, builder))) {
        for (Operation *made : llvm::reverse(builder.created))
          made->erase();
        return WalkResult::advance();
      }
      matchedOps.insert(builder.matchedOps.begin(), builder.matchedOps.end());
      return WalkResult::advance();
    };
    for (Operation *function : findReachable(main, symbols))
      if (function->walk(visit).wasInterrupted())
        return signalPassFailure();
    eraseUnusedConversions(getOperation(), std::move(matchedOps));
  }
};
} // namespace
