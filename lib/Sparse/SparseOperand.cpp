#include "Sparse/SparseOperand.h"

#include "Dialect/TFG/IR/Node.h"
#include "Evaluation/Convert.h"
#include "Evaluation/ShapeFunctions/ShapeFunctions.h"
#include "Sparse/SparseValues.h"

using namespace tfgopt;

static std::optional<Tensor> getConstant(Value value, SparseBuilder &b) {
  return Tensor::fromAttr(b.getKnowledge(value).constant);
}

bool tfgopt::isKnownFinite(Value value, SparseBuilder &builder) {
  DType dtype = tf_type::getDType(value.getType());
  if (isInteger(dtype))
    return true;
  std::optional<Tensor> tensor = getConstant(value, builder);
  return tensor && isFloat(dtype) && isAllFinite(*tensor);
}

//===----------------------------------------------------------------------===//
// The ops that carry sparseness
//===----------------------------------------------------------------------===//

static LogicalResult carryCast(Operation *op, unsigned, SparseComponents &x,
                               SparseBuilder &b) {
  DType dtype = tf_type::getDType(op->getResult(0).getType());
  if (!isReal(dtype) && !isComplex(dtype) && dtype != DType::Bool)
    return b.notifyMatchFailure("it is cast to a dtype that has no zero");
  NamedAttrList attrs;
  if (Attribute truncate = op->getAttr("Truncate"))
    attrs.set("Truncate", truncate);
  x.values = b.createCast(x.values, dtype, attrs);
  return success();
}

static LogicalResult carryNeg(Operation *, unsigned, SparseComponents &x,
                              SparseBuilder &b) {
  x.values = b.create(tfop::Neg, x.values);
  return success();
}

static LogicalResult carryUnchanged(Operation *, unsigned, SparseComponents &,
                                    SparseBuilder &) {
  return success();
}

/// TensorFlow takes a subnormal number to be 0.
static bool isSafeDivisor(Value value, SparseBuilder &b) {
  std::optional<Tensor> divisor = getConstant(value, b);
  return divisor && std::abs(divisor->getDouble(0)) >=
                        (divisor->getDType() == DType::Double
                             ? std::numeric_limits<double>::min()
                             : std::numeric_limits<float>::min());
}

static LogicalResult carryScale(Operation *op, unsigned input,
                                SparseComponents &x, SparseBuilder &b) {
  Value scale = op->getOperand(1 - input);
  tfop::Id id = *lookupOpInfo(op)->id;
  if (!b.isFastMath && (!isKnownFinite(scale, b) ||
                        (id != tfop::Mul && !isSafeDivisor(scale, b))))
    return b.notifyMatchFailure("scaling its zeros may give NaN");
  x.values = b.create(id, {x.values, scale});
  return success();
}

static LogicalResult carryTranspose(Operation *op, unsigned,
                                    SparseComponents &x, SparseBuilder &b) {
  std::optional<Tensor> permutationTensor = getConstant(op->getOperand(1), b);
  if (!permutationTensor)
    return b.notifyMatchFailure("its permutation is not a constant");
  SmallVector<int64_t> permutation = permutationTensor->getInts();
  for (int64_t &axis : permutation)
    axis = wrapAxis(axis, permutation.size()).value_or(axis);
  Value order = b.createInts(permutation);
  x.indices = b.create(tfop::GatherV2, {x.indices, order, b.createInt(1)});
  x.shape = b.create(tfop::GatherV2, {x.shape, order, b.createInt(0)});
  return success();
}

/// Reshape can infer a size of -1 even beside a 0. SparseReshape fails.
static bool mayInferBesideZero(Value shape, SparseBuilder &b) {
  std::optional<Dims> sizes = b.getKnowledge(shape).elements;
  if (std::optional<Tensor> constant = getConstant(shape, b))
    sizes.emplace(ArrayRef(constant->getInts()));
  return sizes ? shape::mayInferBesideZero(*sizes)
               : b.getKnowledge(shape).shape[0] != 1;
}

static LogicalResult carryReshape(Operation *op, unsigned, SparseComponents &x,
                                  SparseBuilder &b) {
  Value shape = op->getOperand(1);
  if (!b.getKnowledge(shape).shape.hasRank(1) || mayInferBesideZero(shape, b))
    return b.notifyMatchFailure("SparseReshape may not take its new shape");
  auto widen = [&](Value value) { return b.createCast(value, DType::Int64); };
  x.indices = b.create(tfop::SparseReshape,
                       {widen(x.indices), widen(x.shape), widen(shape)});
  x.shape = x.indices.getDefiningOp()->getResult(1);
  return success();
}

namespace {
struct ForwardingOp {
  tfop::Id id;
  /// Turns the components of the op's sparse input into those of its result.
  LogicalResult (*carry)(Operation *, unsigned input, SparseComponents &,
                         SparseBuilder &);
  bool keepsShape = true;
};
} // namespace

static constexpr ForwardingOp kForwardingOps[] = {
    {tfop::Cast, carryCast},
    {tfop::Neg, carryNeg},
    {tfop::Mul, carryScale},
    {tfop::RealDiv, carryScale},
    {tfop::EnsureShape, carryUnchanged},
    {tfop::Reshape, carryReshape, false},
    {tfop::Transpose, carryTranspose, false}};

static const ForwardingOp *findForwardingOp(Operation *op) {
  const OpInfo *info = op ? lookupOpInfo(op) : nullptr;
  if (!info || getDataOperands(op).size() != info->inputs.size())
    return nullptr;
  auto *found =
      llvm::find_if(kForwardingOps, [&](const ForwardingOp &forwardingOp) {
        return forwardingOp.id == info->id;
      });
  return found == std::end(kForwardingOps) ? nullptr : found;
}

/// Returns which input of the op may be sparse. A scale must be a scalar.
static std::optional<unsigned>
findCarriedInput(Operation *op, const ForwardingOp &forwardingOp,
                 SparseBuilder &b) {
  auto isScalar = [&](unsigned i) {
    return b.getKnowledge(op->getOperand(i)).shape.hasRank(0);
  };
  if (forwardingOp.carry != carryScale || isScalar(1))
    return 0;
  if (forwardingOp.id == tfop::Mul && isScalar(0))
    return 1;
  return std::nullopt;
}

//===----------------------------------------------------------------------===//
// SparseOperand
//===----------------------------------------------------------------------===//

std::optional<SparseOperand> SparseOperand::match(Value value,
                                                  SparseBuilder &builder) {
  constexpr size_t kMaxSteps = 8;
  SparseOperand operand(builder);
  Shape shape = builder.getKnowledge(value).shape;
  while (operand.steps.size() <= kMaxSteps) {
    value = skipForwarders(value, &operand.identities);
    if ((operand.source = findSparseToDense(value))) {
      operand.sourceShape = builder.getKnowledge(value).shape;
      operand.refineShape(shape);
      return operand;
    }
    Operation *op = value.getDefiningOp();
    const ForwardingOp *forwardingOp = findForwardingOp(op);
    std::optional<unsigned> input =
        forwardingOp ? findCarriedInput(op, *forwardingOp, builder)
                     : std::nullopt;
    if (!input)
      break;
    operand.steps.push_back({op, *input});
    value = op->getOperand(*input);
  }
  return std::nullopt;
}

void SparseOperand::refineShape(const Shape &known) {
  shape = shape.unify(known).value_or(shape);
  if (llvm::all_of(steps, [](const Step &step) {
        return findForwardingOp(step.op)->keepsShape;
      }))
    sourceShape = sourceShape.unify(shape).value_or(sourceShape);
}

/// Of a tensor that lists `count` elements. Nothing if its width is not known.
static std::optional<double> guessDensity(const Shape &shape, Dim count) {
  // Features and bags of words list a few dozen entries for each example.
  constexpr double kListedPerRow = 64;
  if (shape.getRank() <= 0)
    return std::nullopt;
  bool hasRows = shape.getRank() > 1;
  Dim rows = hasRows ? shape[0] : 1;
  Dim width = Shape(shape.getDims().drop_front(hasRows)).getNumElements();
  if (!isKnown(width) || width == 0)
    return std::nullopt;
  if (isKnown(count) && isKnown(rows) && rows > 0)
    return double(count) / rows / width;
  return (isKnown(count) ? std::min<double>(count, kListedPerRow)
                         : kListedPerRow) /
         width;
}

double SparseOperand::estimateDensity() const {
  Dim count = builder->getKnowledge(source->getOperand(0)).shape[0];
  return guessDensity(sourceShape, count)
      .value_or(guessDensity(shape, count).value_or(1));
}

FailureOr<SparseComponents> SparseOperand::createSourceComponents() const {
  SparseBuilder &b = *builder;
  StringRef failureReason = findSparseFailureReason(source);
  SparseComponents x{source->getOperand(0), source->getOperand(2),
                     source->getOperand(1)};
  // In an indicator, either of two values at one index may be kept.
  bool dropsRepeats = failureReason == kIndicesMayRepeat && isFilled(x.values);
  if (!failureReason.empty() && !dropsRepeats)
    return b.notifyMatchFailure(failureReason);
  bool hasAllValues = b.getKnowledge(x.values).shape.hasRank(1);
  if (!b.getKnowledge(x.indices).shape.hasRank(2) &&
      sourceShape.getRank() < 2) {
    if (!sourceShape.hasRank(1))
      return b.notifyMatchFailure("the rank of its indices is not known");
    x.indices = b.create(tfop::Reshape, {x.indices, b.createInts({-1, 1})});
  }
  auto takeFront = [&](Value vector, Value size) {
    return b.create(tfop::Slice, {vector, b.createInts(0), size});
  };
  auto countIndices = [&] {
    return takeFront(b.create(tfop::Shape, x.indices), b.createInts(1));
  };
  if (!hasAllValues)
    x.values = b.create(tfop::BroadcastTo, {x.values, countIndices()});
  if (dropsRepeats) {
    x.indices = b.create(tfop::UniqueV2, {x.indices, b.createInts(0)});
    x.values = takeFront(x.values, countIndices());
  }
  return x;
}

FailureOr<SparseComponents> SparseOperand::createComponents() const {
  auto addToMatch = [&](Operation *op) { return builder->addToMatch(op); };
  if (!addToMatch(source) || !llvm::all_of(identities, addToMatch) ||
      !llvm::all_of(steps,
                    [&](const Step &step) { return addToMatch(step.op); }))
    return builder->notifyMatchFailure(
        "an op behind it is marked for another runtime, or "
        "reads a variable's buffer");
  FailureOr<SparseComponents> components = createSourceComponents();
  for (const Step &step : llvm::reverse(steps))
    if (failed(components) || failed(findForwardingOp(step.op)->carry(
                                  step.op, step.input, *components, *builder)))
      return failure();
  return components;
}
