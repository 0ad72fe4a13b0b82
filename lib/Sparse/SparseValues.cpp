#include "Sparse/SparseValues.h"

#include "Dialect/TF/IR/TF.h"
#include "Dialect/TFG/IR/Node.h"

using namespace tfgopt;

/// Returns null unless `value` is data, and is what its op computes.
static Operation *getProducer(Value value) {
  Operation *op = value.getDefiningOp();
  return op && !tf_type::isControl(value.getType()) &&
                 !op->getDiscardableAttr(attr::kFed)
             ? op
             : nullptr;
}

template <typename Kind>
static Operation *getProducer(Value value, Kind kind) {
  Operation *op = getProducer(value);
  const OpInfo *info = op ? lookupOpInfo(op) : nullptr;
  return info && matches(*info, kind) ? op : nullptr;
}

/// Returns null unless the op that produces `value` passes on an input.
static Value getForwardedInput(Value value) {
  Operation *op = getProducer(value);
  if (!isa_and_nonnull<tf::DTensorLayoutOp>(op) &&
      !getProducer(value, trait::IdentityLike) &&
      !getProducer(value, trait::ChangesLayout))
    return {};
  unsigned number = cast<OpResult>(value).getResultNumber();
  return number < getDataOperands(op).size() ? op->getOperand(number) : Value();
}

Value tfgopt::skipForwarders(Value value,
                             SmallVectorImpl<Operation *> *skipped) {
  // A graph may have cycles.
  constexpr int kMaxSteps = 256;
  for (int step = 0; step < kMaxSteps; ++step) {
    Value input = getForwardedInput(value);
    if (!input)
      break;
    if (skipped)
      skipped->push_back(value.getDefiningOp());
    value = input;
  }
  return value;
}

/// Returns the value of the Const that produces `value`, if it is readable.
static std::optional<Tensor> findConstant(Value value) {
  Operation *op = getProducer(skipForwarders(value), trait::Constant);
  return op ? Tensor::fromAttr(op->getAttr("value")) : std::nullopt;
}

Operation *tfgopt::findSparseToDense(Value value) {
  Operation *op = getProducer(skipForwarders(value), tfop::SparseToDense);
  return op && getDataOperands(op).size() == 4 ? op : nullptr;
}

static bool areKnownUnique(Value indices) {
  if (getProducer(skipForwarders(indices), tfop::Where))
    return true;
  std::optional<Tensor> tensor = findConstant(indices);
  if (!tensor)
    return false;
  size_t count = tensor->getRank() ? tensor->getShape().front() : 1;
  if (count <= 1 || tensor->isSplat())
    return count <= 1;
  StringRef bytes = tensor->getBytes();
  size_t rowSize = bytes.size() / count;
  DenseSet<StringRef> rows;
  return llvm::all_of(llvm::seq(count), [&](size_t i) {
    return rows.insert(bytes.substr(i * rowSize, rowSize)).second;
  });
}

StringRef tfgopt::findSparseFailureReason(Operation *op) {
  std::optional<Tensor> missing = findConstant(op->getOperand(3));
  if (!missing || missing->size() != 1 ||
      missing->getDType() == DType::String ||
      missing->getBytes().find_first_not_of('\0') != StringRef::npos)
    return "the default value is not a constant zero";
  // Without that check the last of two values wins, where sparse ops add them.
  auto validates = dyn_cast_or_null<BoolAttr>(
      getOpInfo(tfop::SparseToDense).getAttr(op, "validate_indices"));
  if (!(validates && validates.getValue()) &&
      !areKnownUnique(op->getOperand(0)))
    return kIndicesMayRepeat;
  return "";
}

bool tfgopt::isFilled(Value values) {
  values = skipForwarders(values);
  if (Operation *reorder = getProducer(values, tfop::SparseReorder);
      reorder && getDataOperands(reorder).size() == 3 &&
      cast<OpResult>(values).getResultNumber() == 1)
    values = skipForwarders(reorder->getOperand(1));
  return getProducer(values, tfop::Fill);
}

std::optional<SparseValue> SparseValue::find(Value value) {
  Operation *op = findSparseToDense(value);
  if (!op || !findSparseFailureReason(op).empty())
    return std::nullopt;
  return SparseValue(op);
}

static bool isSparse(Value value) {
  return SparseValue::find(value).has_value();
}

bool tfgopt::hasAnySparseInput(Operation *op) {
  return llvm::any_of(getDataOperands(op), isSparse);
}

bool tfgopt::hasOnlySparseInputs(Operation *op) {
  OperandRange inputs = getDataOperands(op);
  return !inputs.empty() && llvm::all_of(inputs, isSparse);
}
