#include "Sparse/Expanders.h"

#include "Evaluation/ShapeFunctions/ShapeFunctions.h"
#include "Sparse/SparseOperand.h"

using namespace tfgopt;

// The densities up to which the sparse form is faster on a CPU. They are
// measured by benchmarks/parts/sparse.py.
static constexpr double kMaxProductDensity = 0.01;
static constexpr double kMaxNarrowProductDensity = 0.1;
static constexpr int64_t kMaxNarrowColumns = 16;
static constexpr double kMaxSumDensity = 0.005;

static constexpr size_t kMaxScatterRank = 7;

static constexpr StringLiteral kTooDense =
    "its input is not known to be sparse enough for that to be faster";
static constexpr StringLiteral kImprecise =
    "the sparse op would add in 16 bits";

//===----------------------------------------------------------------------===//
// MatMul
//===----------------------------------------------------------------------===//

static LogicalResult checkProduct(Value dense, bool isTransposing,
                                  SparseBuilder &b) {
  DType dtype = tf_type::getDType(dense.getType());
  if (!isFloat(dtype) && !isComplex(dtype) && dtype != DType::Int32)
    return b.notifyMatchFailure(
        "the sparse product has no kernel for its dtype");
  if (isComplex(dtype) && isTransposing)
    return b.notifyMatchFailure(
        "the sparse product would conjugate as it transposes");
  if (b.isFastMath)
    return success();
  if (dtype == DType::BFloat16)
    return b.notifyMatchFailure(kImprecise);
  if (!isKnownFinite(dense, b))
    return b.notifyMatchFailure(
        "the dense operand may hold Inf or NaN, which the zeros "
        "would spread; --fast-math allows it");
  return success();
}

/// MatMul(S, D) -> SparseTensorDenseMatMul(S, D), and D S as (S' D')'
static FailureOr<Value> expandMatMul(Operation *op, SparseBuilder &b) {
  std::optional<SparseOperand> left =
      SparseOperand::match(op->getOperand(0), b);
  std::optional<SparseOperand> right =
      SparseOperand::match(op->getOperand(1), b);
  if (left.has_value() == right.has_value())
    return failure();
  unsigned sparseIndex = right.has_value();
  SparseOperand &sparse = sparseIndex ? *right : *left;
  Value dense = op->getOperand(1 - sparseIndex);
  Shape denseShape = b.getKnowledge(dense).shape;
  if (!denseShape.hasRank(2) &&
      !b.getKnowledge(op->getOperand(sparseIndex)).shape.hasRank(2))
    return b.notifyMatchFailure("its operands are not known to be matrices");

  OpView view(op, *lookupOpInfo(op), /*numInputs=*/2, /*numOutputs=*/1);
  bool flipsSparse =
      shape::isTransposed(view, sparseIndex) != bool(sparseIndex);
  bool flipsDense =
      shape::isTransposed(view, 1 - sparseIndex) != bool(sparseIndex);
  Dim inner = denseShape[flipsDense], columns = denseShape[!flipsDense];
  sparse.refineShape(flipsSparse ? Dims{inner, kUnknown}
                                 : Dims{kUnknown, inner});
  bool isNarrow = isKnown(columns) && columns <= kMaxNarrowColumns;
  if (b.weighsCost &&
      sparse.estimateDensity() >
          (isNarrow ? kMaxNarrowProductDensity : kMaxProductDensity))
    return b.notifyMatchFailure(kTooDense);
  if (failed(checkProduct(dense, flipsSparse || flipsDense, b)))
    return failure();

  FailureOr<SparseComponents> x = sparse.createComponents();
  if (failed(x))
    return failure();
  auto swapAxes = [&](Value matrix) {
    return b.create(tfop::Transpose, {matrix, b.createInts({1, 0})});
  };
  NamedAttrList attrs;
  if (flipsSparse)
    attrs.set("adjoint_a", b.getBoolAttr(true));
  // `adjoint_b` transposes on each run, and a Transpose of weights is folded.
  if (flipsDense && b.weighsCost && b.getKnowledge(dense).constant)
    dense = swapAxes(dense);
  else if (flipsDense)
    attrs.set("adjoint_b", b.getBoolAttr(true));
  Value product = b.create(
      tfop::SparseTensorDenseMatMul,
      {x->indices, x->values, b.createCast(x->shape, DType::Int64), dense},
      attrs);
  return sparseIndex ? swapAxes(product) : product;
}

//===----------------------------------------------------------------------===//
// Sum
//===----------------------------------------------------------------------===//

/// Sum(S, axes) -> ScatterNd(the other axes' indices, values), or Sum(values)
static FailureOr<Value> expandSum(Operation *op, SparseBuilder &b) {
  std::optional<SparseOperand> sparse =
      SparseOperand::match(op->getOperand(0), b);
  if (!sparse)
    return failure();
  Shape input = b.getKnowledge(op->getOperand(0)).shape;
  std::optional<Tensor> axes =
      Tensor::fromAttr(b.getKnowledge(op->getOperand(1)).constant);
  std::optional<SmallVector<bool>> isReduced =
      axes && axes->size() > 0 && axes->size() <= input.getRank()
          ? shape::getAxisMask(axes->getInts(), input.getRank())
          : std::nullopt;
  if (!isReduced)
    return b.notifyMatchFailure("the axes that it sums are not known");
  if (b.weighsCost && sparse->estimateDensity() > kMaxSumDensity)
    return b.notifyMatchFailure(kTooDense);
  DType dtype = tf_type::getDType(op->getResult(0).getType());
  if (!isReal(dtype) && !isComplex(dtype))
    return b.notifyMatchFailure("its dtype is quantized");
  if (!b.isFastMath && (dtype == DType::Half || dtype == DType::BFloat16))
    return b.notifyMatchFailure(kImprecise);

  SmallVector<int64_t> kept, reduced;
  for (auto [axis, isGone] : llvm::enumerate(*isReduced))
    (isGone ? reduced : kept).push_back(axis);
  if (kept.size() > kMaxScatterRank)
    return b.notifyMatchFailure("ScatterNd cannot index so many dimensions");

  FailureOr<SparseComponents> x = sparse->createComponents();
  if (failed(x))
    return failure();
  Value sum;
  if (kept.empty()) {
    sum = b.create(tfop::Sum, {x->values, b.createInt(0)});
  } else {
    Value columns = b.createInts(kept);
    sum = b.create(
        tfop::ScatterNd,
        {b.create(tfop::GatherV2, {x->indices, columns, b.createInt(1)}),
         x->values,
         b.create(tfop::GatherV2, {x->shape, columns, b.createInt(0)})});
  }
  if (OpView(op, *lookupOpInfo(op), 2, 1).getBool("keep_dims"))
    for (int64_t axis : reduced)
      sum = b.create(tfop::ExpandDims, {sum, b.createInt(axis)});
  return sum;
}

//===----------------------------------------------------------------------===//
// The registry
//===----------------------------------------------------------------------===//

Expander tfgopt::findExpander(const OpInfo &info) {
  static constexpr std::pair<tfop::Id, Expander> expanders[] = {
      {tfop::MatMul, expandMatMul}, {tfop::Sum, expandSum}};
  for (auto [root, expander] : expanders)
    if (info.id == root)
      return expander;
  return nullptr;
}
