// Constants, variables and elementwise ops.

#include "Evaluation/ShapeFunctions/ShapeFunctions.h"

using namespace tfgopt;

LogicalResult shape::constant(ShapeContext &c) {
  auto value = dyn_cast_or_null<ElementsAttr>(c.getAttr("value"));
  if (!value || tf_type::getDType(value.getType()) != c.outputDType())
    return failure();
  ValueKnowledge &out = c.output();
  out.shape = Shape::of(value.getType());
  out.constant = value;
  if (c.tracksElements()) {
    if (std::optional<Tensor> tensor = Tensor::fromAttr(value)) {
      out.elements.emplace(tensor->getInts());
      for (Dim &element : *out.elements)
        element = isKnown(element) ? element : kUnknown;
    }
  }
  return success();
}

LogicalResult shape::forward(ShapeContext &c) {
  for (unsigned i = 0; i < c.numOutputs(); ++i)
    c.output(i) = c.knowledge(i);
  return success();
}

LogicalResult shape::unchanged(ShapeContext &c) { return like<0>(c); }

LogicalResult shape::scalar(ShapeContext &c) {
  return c.setShape(Shape::scalar());
}

LogicalResult shape::fromAttr(ShapeContext &c) {
  return c.setShape(c.getShape("shape"));
}

LogicalResult shape::ensureShape(ShapeContext &c) {
  return c.setShape(c.input(0).unify(c.getShape("shape")));
}

//===----------------------------------------------------------------------===//
// State
//===----------------------------------------------------------------------===//

LogicalResult shape::legacyVariable(ShapeContext &c) {
  // This op cannot distinguish a scalar from an unknown shape.
  return c.getShape("shape").hasRank(0) ? success() : fromAttr(c);
}

LogicalResult shape::varHandle(ShapeContext &c) {
  c.output().held = dyn_cast_or_null<tf_type::ShapeAttr>(c.getAttr("shape"));
  return scalar(c);
}

Shape shape::getVariableShape(const ShapeContext &c) {
  return Shape::of(c.knowledge(0).held);
}

LogicalResult shape::readVariable(ShapeContext &c) {
  return c.setShape(getVariableShape(c));
}

LogicalResult shape::variableShape(ShapeContext &c) {
  Shape held = getVariableShape(c);
  return held.hasRank() ? c.setVector(held.getDims())
                        : c.setShape(Shape::ofRank(1));
}

LogicalResult shape::assign(ShapeContext &c) {
  // The output is the variable itself, so its shape may change as well.
  return c.getBool("validate_shape") ? unchanged(c) : success();
}

LogicalResult shape::tensorArrayGather(ShapeContext &c) {
  Shape element = c.getShape("element_shape");
  if (!element.hasRank())
    return success();
  return c.setShape(concatDims({c.input(1)[0], element.getDims()}));
}

/// Returns a list op's `element_shape` as a shape. A -1 is an unknown size, or
/// as a scalar an unknown rank.
static Shape getListElementShape(ShapeContext &c, unsigned input) {
  std::optional<Dims> dims = c.ints(input);
  if (!dims || !c.input(input).hasRank(1))
    return {};
  std::replace(dims->begin(), dims->end(), Dim(-1), kUnknown);
  return *dims;
}

LogicalResult shape::tensorListItem(ShapeContext &c) {
  return c.setShape(getListElementShape(c, 2));
}

LogicalResult shape::tensorListStack(ShapeContext &c) {
  Shape element = getListElementShape(c, 1);
  if (!element.hasRank())
    return success();
  Dim length = c.getInt("num_elements").value_or(-1);
  return c.setShape(
      concatDims({length < 0 ? kUnknown : length, element.getDims()}));
}

//===----------------------------------------------------------------------===//
// Elementwise
//===----------------------------------------------------------------------===//

LogicalResult shape::broadcast(ShapeContext &c) {
  std::optional<Shape> result = c.input(0);
  for (unsigned i = 1; result && i < c.numInputs(); ++i)
    result = result->broadcast(c.input(i));
  return c.setShape(result);
}

static bool isSureToBroadcast(const Shape &a, const Shape &b) {
  if (!a.hasRank() || !b.hasRank())
    return a.hasRank(0) || b.hasRank(0) || a.isSame(b);
  for (auto [x, y] :
       llvm::zip(llvm::reverse(a.getDims()), llvm::reverse(b.getDims())))
    if (x != 1 && y != 1 && !isSame(x, y))
      return false;
  return true;
}

LogicalResult shape::equal(ShapeContext &c) {
  if (c.getBool("incompatible_shape_error") ||
      isSureToBroadcast(c.input(0), c.input(1)))
    return broadcast(c);
  // Shapes that do not broadcast give a scalar.
  return success();
}

LogicalResult shape::addN(ShapeContext &c) {
  if (c.numInputs() == 0)
    return failure();
  std::optional<Shape> result = c.input(0);
  for (unsigned i = 1; result && i < c.numInputs(); ++i)
    result = result->unify(c.input(i));
  return c.setShape(result);
}

LogicalResult shape::select(ShapeContext &c) {
  const Shape &condition = c.input(0);
  std::optional<Shape> result = c.input(1).unify(c.input(2));
  if (!result || condition.getRank() == 0)
    return c.setShape(result);
  if (condition.getRank() > 1)
    return c.setShape(result->unify(condition));
  if (!result->hasRank())
    return c.setShape(result);
  // A vector chooses whole rows.
  if (result->hasRank(0))
    return failure();
  Dims rows(result->getRank(), kUnknown);
  rows[0] = condition[0];
  return c.setShape(result->unify(rows));
}

LogicalResult shape::clipByValue(ShapeContext &c) {
  for (unsigned i : {1, 2})
    if (c.input(i).getRank() != 0 && !c.input(i).unify(c.input(0)))
      return failure();
  return unchanged(c);
}

LogicalResult shape::cast(ShapeContext &c) {
  c.output().shape = c.input(0);
  DType from = c.inputDType(0), to = c.outputDType();
  if (from != DType::Int32 && from != DType::Int64)
    return success();
  std::optional<Dims> elements = c.knowledge(0).elements;
  if (to == from || to == DType::Int64)
    c.output().shapeOf = c.knowledge(0).shapeOf;
  else if (elements) // A size need not fit in 32 bits.
    elements = Dims(Shape(*elements).withoutSymbols().getDims());
  c.setElements(elements);
  return success();
}

LogicalResult shape::bitcast(ShapeContext &c) {
  auto isNumber = [](DType dtype) { return isReal(dtype) || isComplex(dtype); };
  if (!isNumber(c.inputDType(0)) || !isNumber(c.outputDType()))
    return success();
  Dim from = getElementSize(c.inputDType(0));
  Dim to = getElementSize(c.outputDType());
  const Shape &input = c.input(0);
  if (from == to)
    return unchanged(c);
  if (!input.hasRank())
    return success();
  if (from > to)
    return c.setShape(concatDims({input.getDims(), from / to}));
  if (input.hasRank(0) || !unifyDims(input[-1], to / from))
    return failure();
  return c.setShape(input.getDims().drop_back());
}

//===----------------------------------------------------------------------===//
// Arithmetic on sizes
//===----------------------------------------------------------------------===//

static LogicalResult combineElements(ShapeContext &c,
                                     Dim (*combine)(Dim, Dim)) {
  if (failed(shape::broadcast(c)))
    return failure();
  if (!c.tracksElements())
    return success();
  std::optional<Dims> a = c.ints(0), b = c.ints(1);
  if (!a || !b)
    return success();
  Dims result(c.output().shape.getNumElements());
  for (auto [i, element] : llvm::enumerate(result))
    element = combine((*a)[i % a->size()], (*b)[i % b->size()]);
  c.setElements(result);
  return success();
}

LogicalResult shape::add(ShapeContext &c) {
  return combineElements(c, addDims);
}

LogicalResult shape::sub(ShapeContext &c) {
  return combineElements(c, [](Dim a, Dim b) {
    return isSame(a, b) ? 0 : addDims(a, multiplyDims(b, -1));
  });
}

LogicalResult shape::mul(ShapeContext &c) {
  return combineElements(c, multiplyDims);
}

LogicalResult shape::floorDiv(ShapeContext &c) {
  return combineElements(c, [](Dim a, Dim b) {
    return b == 1 ? a : a >= 0 && b > 0 ? a / b : kUnknown;
  });
}

LogicalResult shape::floorMod(ShapeContext &c) {
  return combineElements(c, [](Dim a, Dim b) {
    return isKnown(a) && b > 0 ? llvm::mod(a, b) : kUnknown;
  });
}

/// Returns whether `a` is sure to be no more than `b`.
static bool isAtMost(Dim a, Dim b) {
  if (!isKnown(a) || b == kUnknown)
    return isSame(a, b);
  return a <= (isKnown(b) ? b : 0);
}

LogicalResult shape::maximum(ShapeContext &c) {
  return combineElements(c, [](Dim a, Dim b) {
    return isAtMost(a, b) ? b : isAtMost(b, a) ? a : kUnknown;
  });
}

LogicalResult shape::minimum(ShapeContext &c) {
  return combineElements(c, [](Dim a, Dim b) {
    return isAtMost(a, b) ? a : isAtMost(b, a) ? b : kUnknown;
  });
}
