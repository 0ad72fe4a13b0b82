// Ops that take a sparse tensor as its indices, values and dense shape.

#include "Evaluation/ShapeFunctions/ShapeFunctions.h"

using namespace tfgopt;

LogicalResult shape::sparseMatMul(ShapeContext &c) {
  std::optional<Shape> a = c.inputAsShape(2), b = c.input(3).withRank(2);
  if (!a || !a->mayHaveRank(2) || !b)
    return failure();
  int64_t flipA = c.getBool("adjoint_a"), flipB = c.getBool("adjoint_b");
  if (!unifyDims((*a)[1 - flipA], (*b)[flipB]))
    return failure();
  return c.setShape(Dims{(*a)[flipA], (*b)[1 - flipB]});
}

LogicalResult shape::sparseReshape(ShapeContext &c) {
  Dim rank = c.input(2)[0];
  c.output(0).shape = Dims{c.input(0)[0], rank};
  return c.setShape(Dims{rank}, 1);
}
