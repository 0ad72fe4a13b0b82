// Ops that read shapes, and that rearrange, join or generate tensors.

#include "Evaluation/ShapeFunctions/ShapeFunctions.h"

using namespace tfgopt;

static bool isNegative(Dim dim) { return isKnown(dim) && dim < 0; }

/// The rank of `shape`, if it is known.
static Dim rankOf(const Shape &shape) {
  return shape.hasRank() ? shape.getRank() : kUnknown;
}

//===----------------------------------------------------------------------===//
// Shapes as values
//===----------------------------------------------------------------------===//

LogicalResult shape::shapeOf(ShapeContext &c) {
  for (unsigned i = 0; i < c.numOutputs(); ++i) {
    c.output(i).shape = Dims{rankOf(c.input(i))};
    c.output(i).shapeOf = &c.knowledge(i);
    c.setElements(Dims(c.input(i).getDims()), i);
  }
  return success();
}

static LogicalResult setScalar(ShapeContext &c, Dim value) {
  c.output().shape = Shape::scalar();
  c.setElements(Dims{value});
  return success();
}

LogicalResult shape::size(ShapeContext &c) {
  return setScalar(c, c.input(0).getNumElements());
}

LogicalResult shape::rank(ShapeContext &c) {
  return setScalar(c, rankOf(c.input(0)));
}

/// Returns input `i`, which must be a vector of sizes, as a shape.
static std::optional<Shape> readSizes(const ShapeContext &c, unsigned i) {
  std::optional<Shape> sizes = c.inputAsShape(i);
  if (!sizes || c.input(i).hasRank(0) ||
      llvm::any_of(sizes->getDims(), isNegative))
    return std::nullopt;
  return sizes;
}

LogicalResult shape::broadcastArgs(ShapeContext &c) {
  std::optional<Shape> a = readSizes(c, 0), b = readSizes(c, 1);
  std::optional<Shape> both = a && b ? a->broadcast(*b) : std::nullopt;
  if (!both)
    return failure();
  return both->hasRank() ? c.setVector(both->getDims())
                         : c.setShape(Shape::ofRank(1));
}

LogicalResult shape::broadcastGradientArgs(ShapeContext &c) {
  std::optional<Shape> sizes[] = {readSizes(c, 0), readSizes(c, 1)};
  if (!sizes[0] || !sizes[1] || !sizes[0]->broadcast(*sizes[1]))
    return failure();
  int64_t rank = std::max(sizes[0]->getRank(), sizes[1]->getRank());
  for (unsigned i : {0, 1}) {
    // Equal shapes need no sum, even over their sizes of 1.
    if (sizes[0]->isSame(*sizes[1])) {
      (void)c.setVector({}, i);
    } else if (sizes[0]->isStatic() && sizes[1]->isStatic()) {
      Dims axes;
      for (int64_t axis = 0; axis < rank; ++axis)
        if (rank - axis > sizes[i]->getRank() || (*sizes[i])[axis - rank] == 1)
          axes.push_back(axis);
      (void)c.setVector(axes, i);
    } else {
      c.output(i).shape = Shape::ofRank(1);
    }
  }
  return success();
}

LogicalResult shape::concatOffset(ShapeContext &c) {
  if (!c.input(0).mayHaveRank(0) || c.numOutputs() < 2)
    return failure();
  for (unsigned i = 0; i < c.numOutputs(); ++i)
    if (failed(c.setShape(c.input(i + 1).withRank(1), i)))
      return failure();
  std::optional<Dims> common = c.ints(1);
  if (!common || !isKnown(c.scalar(0)))
    return success();
  std::optional<int64_t> axis = wrapAxis(c.scalar(0), common->size());
  if (!axis)
    return failure();
  (*common)[*axis] = kUnknown;
  Dims offset(common->size(), 0);
  for (unsigned i = 0; i < c.numOutputs(); ++i) {
    Shape sizes = c.inputAsShape(i + 1).value_or(Shape());
    if (!sizes.unify(*common))
      return failure();
    c.setElements(offset, i);
    offset[*axis] = addDims(offset[*axis], sizes[*axis]);
  }
  return success();
}

LogicalResult shape::invertPermutation(ShapeContext &c) {
  std::optional<Dims> order = c.knownInts(0);
  if (!order || !c.input(0).hasRank(1))
    return c.setShape(c.input(0).withRank(1));
  if (llvm::any_of(*order, isNegative) || !getAxisMask(*order, order->size()))
    return failure();
  Dims inverse(order->size());
  for (auto [i, position] : llvm::enumerate(*order))
    inverse[position] = i;
  return c.setVector(inverse);
}

//===----------------------------------------------------------------------===//
// Rearranging
//===----------------------------------------------------------------------===//

/// For an output that has the elements of input 0, in order.
static LogicalResult setReshaped(ShapeContext &c, const Shape &shape) {
  if (failed(c.setShape(shape)))
    return failure();
  c.setElements(c.knowledge(0).elements);
  return success();
}

/// The size that Reshape gives to a -1 beside the sizes `others`. If one of
/// those is 0, TensorFlow leaves the zeros on both sides out of the quotient.
static Dim inferMissingSize(const Shape &input, ArrayRef<Dim> others) {
  if (!input.hasRank())
    return kUnknown;
  bool hasZero = llvm::is_contained(others, 0);
  bool mayHaveZero = hasZero;
  Dims symbols;
  Dim dividend = 1, divisor = 1;
  for (Dim dim : input.getDims()) {
    if (!isKnown(dim))
      symbols.push_back(dim);
    else if (dim != 0 || !hasZero)
      dividend = multiplyDims(dividend, dim);
  }
  for (Dim dim : others) {
    if (isKnown(dim)) {
      divisor = multiplyDims(divisor, std::max<Dim>(dim, 1));
      continue;
    }
    auto *match = llvm::find(symbols, dim);
    if (dim == kUnknown || match == symbols.end())
      return kUnknown;
    symbols.erase(match);
    mayHaveZero = true;
  }
  if (!isKnown(dividend) || !isKnown(divisor) ||
      (mayHaveZero && (dividend == 0 || !symbols.empty())))
    return kUnknown;
  if (symbols.empty() || dividend == 0)
    return dividend / divisor;
  return symbols.size() == 1 && dividend == divisor ? symbols[0] : kUnknown;
}

bool shape::mayInferBesideZero(ArrayRef<Dim> target) {
  return (llvm::is_contained(target, -1) ||
          llvm::is_contained(target, kUnknown)) &&
         llvm::count_if(target, [](Dim dim) { return dim <= 0; }) > 1;
}

LogicalResult shape::reshape(ShapeContext &c) {
  std::optional<Shape> target = c.inputAsShape(1);
  if (!target || !target->hasRank())
    return c.setShape(target);
  // A constant size is unknown only if it is absurdly negative.
  if (!target->isStatic() && c.constant(1))
    return failure();
  Dims dims(target->getDims());
  Dim *missing = llvm::find(dims, -1);
  // Beside positive sizes, one that is not known can only be what is left.
  if (missing == dims.end() &&
      llvm::count_if(dims, [](Dim dim) { return dim <= 0; }) == 1)
    missing = llvm::find_if_not(dims, isKnown);
  if (missing != dims.end()) {
    Dims others(dims);
    others.erase(others.begin() + (missing - dims.begin()));
    Dim size = inferMissingSize(c.input(0), others);
    if (*missing == -1 || *missing == kUnknown || isKnown(size))
      *missing = size;
  }
  Shape result(dims);
  Dim count = c.input(0).getNumElements();
  if (isKnown(count) && result.isStatic() && count != result.getNumElements())
    return failure();
  return setReshaped(c, result);
}

LogicalResult shape::squeeze(ShapeContext &c) {
  const Shape &input = c.input(0);
  SmallVector<int64_t> axes = c.getInts("squeeze_dims");
  if (!input.hasRank() || (axes.empty() && !input.isStatic()))
    return success();
  SmallVector<bool> named(input.getRank());
  for (int64_t rawAxis : axes) {
    std::optional<int64_t> axis = wrapAxis(rawAxis, input.getRank());
    if (!axis || !unifyDims(input[*axis], 1))
      return failure();
    named[*axis] = true;
  }
  Dims dims;
  for (auto [dim, isNamed] : llvm::zip(input.getDims(), named))
    if (axes.empty() ? dim != 1 : !isNamed)
      dims.push_back(dim);
  return setReshaped(c, dims);
}

/// `shape` with a new dimension; nothing if the result has no such axis.
static std::optional<Shape> insertDim(const Shape &shape, Dim axis, Dim size) {
  if (!shape.hasRank())
    return Shape();
  std::optional<int64_t> at = wrapAxis(axis, shape.getRank() + 1);
  if (!at)
    return std::nullopt;
  ArrayRef<Dim> dims = shape.getDims();
  return concatDims({dims.take_front(*at), size, dims.drop_front(*at)});
}

LogicalResult shape::expandDims(ShapeContext &c) {
  const Shape &input = c.input(0);
  if (!unifyDims(c.input(1).getNumElements(), 1))
    return failure();
  if (!input.hasRank())
    return success();
  if (!isKnown(c.scalar(1)))
    return c.setShape(Shape::ofRank(input.getRank() + 1));
  std::optional<Shape> result = insertDim(input, c.scalar(1), 1);
  return result ? setReshaped(c, *result) : failure();
}

LogicalResult shape::transpose(ShapeContext &c) {
  if (!c.input(1).mayHaveRank(1))
    return failure();
  std::optional<Dims> order = c.ints(1);
  if (!order)
    return c.input(0).hasRank()
               ? c.setShape(Shape::ofRank(c.input(0).getRank()))
               : success();
  if (!c.input(0).mayHaveRank(order->size()) ||
      (llvm::all_of(*order, isKnown) && !getAxisMask(*order, order->size())))
    return failure();
  for (Dim &axis : *order)
    axis = c.input(0)[axis];
  return c.setShape(*order);
}

LogicalResult shape::reverse(ShapeContext &c) {
  std::optional<Dims> axes = c.knownInts(1);
  // A scalar is passed on whatever the axes are.
  if (c.input(0).getRank() != 0 &&
      (!c.input(1).mayHaveRank(1) ||
       (axes && !getAxisMask(*axes, c.input(0).getRank()))))
    return failure();
  return unchanged(c);
}

LogicalResult shape::matrixBandPart(ShapeContext &c) {
  const Shape &input = c.input(0);
  if (input.hasRank() && input.getRank() < 2)
    return failure();
  for (int64_t i : {1, 2})
    if (!c.input(i).mayHaveRank(0) ||
        (isKnown(input[i - 3]) && c.scalar(i) > input[i - 3]))
      return failure();
  return unchanged(c);
}

//===----------------------------------------------------------------------===//
// Joining and repeating
//===----------------------------------------------------------------------===//

/// Gives the output the elements of `count` inputs, one after another.
static void joinElements(ShapeContext &c, unsigned first, unsigned count) {
  if (!c.tracksElements())
    return;
  Dims elements;
  for (unsigned i = first; i < first + count; ++i)
    llvm::append_range(elements, c.ints(i).value_or(Dims()));
  c.setElements(elements);
}

LogicalResult shape::pack(ShapeContext &c) {
  std::optional<int64_t> axis = c.getInt("axis");
  if (!axis || failed(addN(c)) ||
      failed(c.setShape(insertDim(c.output().shape, *axis, c.numInputs()))))
    return failure();
  joinElements(c, 0, c.numInputs());
  return success();
}

shape::AxisAndValue shape::findAxisAndValue(const OpView &view) {
  if (view.getInfo().inputs.front().typeAttr.empty())
    return {0, 1};
  return {view.numInputs() - 1, 0};
}

LogicalResult shape::concat(ShapeContext &c) {
  auto [axisInput, first] = findAxisAndValue(c);
  unsigned count = c.numInputs() - 1;
  if (count < 2 || c.input(axisInput).getRank() > 1 ||
      !unifyDims(c.input(axisInput).getNumElements(), 1))
    return failure();
  auto values = llvm::seq(first, first + count);
  auto ranked =
      llvm::find_if(values, [&](unsigned i) { return c.input(i).hasRank(); });
  if (ranked == values.end())
    return success();
  int64_t rank = c.input(*ranked).getRank();
  std::optional<Shape> result = Shape::ofRank(rank);
  if (!isKnown(c.scalar(axisInput)))
    return rank ? c.setShape(result) : failure();
  std::optional<int64_t> axis = wrapAxis(c.scalar(axisInput), rank);
  if (!axis)
    return failure();

  Dim total = 0;
  for (unsigned i : values) {
    std::optional<Shape> part = c.input(i).withRank(rank);
    if (!part)
      return failure();
    Dims dims(part->getDims());
    total = addDims(total, std::exchange(dims[*axis], kUnknown));
    if (!(result = result->unify(dims)))
      return failure();
  }
  Dims dims(result->getDims());
  dims[*axis] = total;
  c.output().shape = dims;
  joinElements(c, first, count);
  return success();
}

LogicalResult shape::tile(ShapeContext &c) {
  std::optional<Shape> multiples = readSizes(c, 1);
  const Shape &input = c.input(0);
  if (multiples && input.hasRank())
    multiples = multiples->withRank(input.getRank());
  if (!multiples || !multiples->hasRank())
    return success(multiples.has_value());
  Dims dims(multiples->getDims());
  for (auto [i, dim] : llvm::enumerate(dims))
    dim = multiplyDims(dim, input[i]);
  return c.setShape(dims);
}

LogicalResult shape::broadcastTo(ShapeContext &c) {
  std::optional<Shape> target = readSizes(c, 1);
  if (!target || !target->hasRank())
    return c.setShape(target);
  if (c.input(0).getRank() > target->getRank())
    return failure();
  for (auto [from, to] : llvm::zip(llvm::reverse(c.input(0).getDims()),
                                   llvm::reverse(target->getDims())))
    if (from != 1 && !unifyDims(from, to))
      return failure();
  return c.setShape(target);
}

LogicalResult shape::pad(ShapeContext &c) {
  const Shape &input = c.input(0);
  if (!c.input(1).unify(Dims{rankOf(input), 2}) ||
      (c.numInputs() > 2 && !c.input(2).mayHaveRank(0)))
    return failure();
  std::optional<Dims> paddings = c.ints(1);
  if (!paddings)
    return input.hasRank() ? c.setShape(Shape::ofRank(input.getRank()))
                           : success();
  if (llvm::any_of(*paddings, isNegative))
    return failure();
  Dims dims(paddings->size() / 2);
  for (auto [i, dim] : llvm::enumerate(dims))
    dim =
        addDims(input[i], addDims((*paddings)[2 * i], (*paddings)[2 * i + 1]));
  return c.setShape(dims);
}

LogicalResult shape::mirrorPad(ShapeContext &c) {
  StringRef mode = c.getString("mode");
  if (mode != "REFLECT" && mode != "SYMMETRIC")
    return failure();
  Dims paddings = c.ints(1).value_or(Dims());
  for (auto [i, padding] : llvm::enumerate(paddings))
    if (Dim size = c.input(0)[i / 2];
        isKnown(size) && padding > size - (mode == "REFLECT"))
      return failure();
  return pad(c);
}

//===----------------------------------------------------------------------===//
// Generating
//===----------------------------------------------------------------------===//

/// Some kernels take a vector of one for a scalar.
static bool mayActAsScalar(const Shape &shape) {
  return shape.getRank() <= 1 && unifyDims(shape.getNumElements(), 1);
}

LogicalResult shape::fill(ShapeContext &c) {
  if (!mayActAsScalar(c.input(1)) || failed(getShapeFromOperand<0>(c)))
    return failure();
  if (c.tracksElements())
    c.setElements(Dims(c.output().shape.getNumElements(), c.scalar(1)));
  return success();
}

/// Versions of TensorFlow round the quotient in two ways, so both must agree.
template <typename T>
static Dim countSteps(T start, T limit, T delta) {
  T count = std::ceil(std::abs((limit - start) / delta));
  if (!(count < T(1 << 30)) ||
      count != std::ceil(std::abs(limit / delta - start / delta)))
    return kUnknown;
  return count;
}

static LogicalResult floatRange(ShapeContext &c) {
  double values[3];
  for (auto [i, value] : llvm::enumerate(values)) {
    std::optional<Tensor> tensor = c.constant(i);
    if (!tensor)
      return success();
    value = tensor->getDouble(0);
    // Denormals are flushed when the op runs.
    if (value != 0 && std::abs(value) < std::numeric_limits<float>::min())
      return success();
  }
  auto [start, limit, delta] = values;
  if (!(delta > 0 ? start <= limit : delta < 0 && start >= limit))
    return failure();
  return c.setShape(Dims{c.outputDType() == DType::Float
                             ? countSteps<float>(start, limit, delta)
                             : countSteps(start, limit, delta)});
}

LogicalResult shape::range(ShapeContext &c) {
  for (unsigned i : {0, 1, 2})
    if (!mayActAsScalar(c.input(i)))
      return failure();
  c.output().shape = Shape::ofRank(1);
  if (c.outputDType() == DType::Float || c.outputDType() == DType::Double)
    return floatRange(c);
  Dim start = c.scalar(0), delta = c.scalar(2);
  Dim span = addDims(c.scalar(1), multiplyDims(start, -1));
  if (!isKnown(span) || !isKnown(delta))
    return c.setShape(Dims{delta == 1 ? span : kUnknown});
  if (delta == 0 || (span != 0 && (span < 0) != (delta < 0)))
    return failure();
  // Older kernels subtract in the dtype, and overflow.
  if (c.outputDType() == DType::Int32 && !llvm::isInt<32>(std::abs(span)))
    return success();
  Dim count = span / delta + (span % delta != 0);
  c.output().shape = Dims{count};
  if (c.tracksElements()) {
    Dims elements(count);
    for (auto [i, element] : llvm::enumerate(elements))
      element = addDims(start, multiplyDims(i, delta));
    c.setElements(elements);
  }
  return success();
}

LogicalResult shape::linSpace(ShapeContext &c) {
  for (unsigned i : {0, 1, 2})
    if (!c.input(i).mayHaveRank(0))
      return failure();
  return c.scalar(2) == 0 ? failure() : c.setShape(Dims{c.scalar(2)});
}

LogicalResult shape::oneHot(ShapeContext &c) {
  for (unsigned i : {1, 2, 3})
    if (!c.input(i).mayHaveRank(0))
      return failure();
  int64_t axis = c.getInt("axis").value_or(-2);
  return axis < -1 ? failure()
                   : c.setShape(insertDim(c.input(0), axis, c.scalar(1)));
}
