#include "Dialect/TF/IR/Interfaces.h"

#include "Dialect/TF/IR/OpDefVerifier.h"
#include "Dialect/TFExecutor/TFExecutor.h"
#include "Evaluation/Kernels/Evaluate.h"

using namespace tfgopt;

static bool readsRef(Operation *op) {
  return llvm::any_of(op->getOperandTypes(), [](Type type) {
    return isa<tf_type::RefType>(getElementTypeOrSelf(type));
  });
}

/// The value that the op's one result equals if their types do, or null.
static Value findEqualValue(Operation *op, const OpInfo &info) {
  Value input = op->getOperand(0);
  Operation *producer = input.getDefiningOp();
  if (producer && producer->getName() == op->getName() && !readsRef(producer)) {
    if (info.has(trait::Involution))
      return producer->getOperand(0);
    if (info.has(trait::Idempotent))
      return input;
  }
  bool keepsShape =
      info.has(trait::NoOpIfSameShape) && Shape::of(input.getType()).isStatic();
  return keepsShape || info.id == tfop::Cast ? input : Value();
}

static FailureOr<SmallVector<Tensor, 1>>
runKernel(Operation *op, ArrayRef<Attribute> operands) {
  SmallVector<Tensor, 4> inputs;
  int64_t maxBytes = kMaxFoldedGrowth;
  for (Attribute operand : operands) {
    std::optional<Tensor> tensor = Tensor::fromAttr(operand);
    if (!tensor)
      return failure();
    maxBytes += tensor->getBytes().size();
    inputs.push_back(std::move(*tensor));
  }
  auto shapes = llvm::map_to_vector<1>(
      op->getResultTypes(), [](Type type) { return Shape::of(type); });
  return evaluate(tf::viewOf(op), inputs, shapes, maxBytes);
}

/// In a tf_executor graph, an edge also represents the effects before it, and
/// for the branch or loop that it is in. A constant would lose those.
static bool dependsOnOtherNodes(Operation *op) {
  return op->getParentOfType<tf_executor::IslandOp>() &&
         llvm::any_of(op->getOperands(), llvm::IsaPred<OpResult>);
}

/// For ops such as Shape, which need no constant operand.
static FailureOr<SmallVector<Tensor, 1>>
getKnownResults(Operation *op, ArrayRef<Attribute> operands) {
  FailureOr<SmallVector<ValueKnowledge, 1>> inferred =
      tf::inferResults(op, operands);
  if (failed(inferred))
    return failure();
  SmallVector<Tensor, 1> results;
  for (auto [type, knowledge] : llvm::zip(op->getResultTypes(), *inferred)) {
    std::optional<Tensor> value =
        getKnownValue(knowledge, tf_type::getDType(type));
    if (!value || !knowledge.shape.unify(Shape::of(type)))
      return failure();
    results.push_back(std::move(*value));
  }
  return results;
}

LogicalResult tf::Folder::fold(Operation *op, ArrayRef<Attribute> operands,
                               SmallVectorImpl<OpFoldResult> &results) const {
  const OpInfo *info = lookupOpInfo(op);
  if (!info || !info->has(trait::Pure) || !op->getNumOperands() ||
      !op->getNumResults() || readsRef(op))
    return failure();
  if (Value equal = findEqualValue(op, *info);
      equal && equal.getType() == op->getResult(0).getType()) {
    results.push_back(equal);
    return success();
  }

  FailureOr<SmallVector<Tensor, 1>> values = runKernel(op, operands);
  if (failed(values) && !dependsOnOtherNodes(op))
    values = getKnownResults(op, operands);
  if (failed(values))
    return failure();
  for (const Tensor &value : *values)
    results.push_back(value.toAttr(op->getContext()));
  return success();
}
