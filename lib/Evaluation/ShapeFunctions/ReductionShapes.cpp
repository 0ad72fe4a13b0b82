// Reductions, scans and products of matrices.

#include "Evaluation/ShapeFunctions/ShapeFunctions.h"

using namespace tfgopt;

std::optional<SmallVector<bool>> shape::getAxisMask(ArrayRef<Dim> axes,
                                                    int64_t rank) {
  SmallVector<bool> axisMask(rank);
  for (Dim rawAxis : axes) {
    std::optional<int64_t> axis = wrapAxis(rawAxis, rank);
    if (!axis || std::exchange(axisMask[*axis], true))
      return std::nullopt;
  }
  return axisMask;
}

LogicalResult shape::reduce(ShapeContext &c) {
  const Shape &input = c.input(0);
  if (!input.hasRank())
    return success();
  bool keepsDims = c.getBool("keep_dims");
  std::optional<Dims> axes = c.knownInts(1);
  if (!axes) {
    // Constant axes are unknown only if they are absurdly many or negative.
    if (c.constant(1))
      return failure();
    if (keepsDims || input.hasRank(0))
      return c.setShape(Shape::ofRank(input.getRank()));
    return c.input(1).getNumElements() == 1
               ? c.setShape(Shape::ofRank(input.getRank() - 1))
               : success();
  }
  std::optional<SmallVector<bool>> reduced =
      getAxisMask(*axes, input.getRank());
  if (!reduced)
    return failure();
  Dims dims;
  for (auto [dim, isReduced] : llvm::zip(input.getDims(), *reduced))
    if (!isReduced || keepsDims)
      dims.push_back(isReduced ? 1 : dim);
  return c.setShape(dims);
}

LogicalResult shape::prod(ShapeContext &c) {
  if (failed(reduce(c)))
    return failure();
  if (const std::optional<Dims> &factors = c.knowledge(0).elements)
    c.setElements(Dims{Shape(*factors).getNumElements()});
  return success();
}

LogicalResult shape::argReduce(ShapeContext &c) {
  if (!c.input(1).mayHaveRank(0) || c.input(0)[c.scalar(1)] == 0)
    return failure();
  return reduce(c);
}

LogicalResult shape::scan(ShapeContext &c) {
  if (!c.input(1).mayHaveRank(0) ||
      (c.input(0).hasRank() && isKnown(c.scalar(1)) &&
       !wrapAxis(c.scalar(1), c.input(0).getRank())))
    return failure();
  return unchanged(c);
}

LogicalResult shape::topK(ShapeContext &c) {
  if (c.input(0).getRank() == 0)
    return success(!c.input(0).hasRank());
  Dims dims = concatDims({c.input(0).getDims().drop_back(), c.scalar(1)});
  return failed(c.setShape(dims, 0)) ? failure() : c.setShape(dims, 1);
}

LogicalResult shape::segmentReduce(ShapeContext &c) {
  if (c.input(0).getRank() == 0)
    return success(!c.input(0).hasRank());
  return c.setShape(concatDims({kUnknown, c.input(0).getDims().drop_front()}));
}

LogicalResult shape::unsortedSegmentReduce(ShapeContext &c) {
  const Shape &data = c.input(0), &ids = c.input(1);
  if (!data.hasRank() || !ids.hasRank())
    return success();
  if (ids.getRank() > data.getRank())
    return failure();
  return c.setShape(
      concatDims({c.scalar(2), data.getDims().drop_front(ids.getRank())}));
}

//===----------------------------------------------------------------------===//
// Products
//===----------------------------------------------------------------------===//

StringRef shape::getTransposeFlag(const OpView &view, unsigned i) {
  if (view.getInfo().findAttr("adj_x"))
    return i ? "adj_y" : "adj_x";
  return i ? "transpose_b" : "transpose_a";
}

static LogicalResult multiplyMatrices(ShapeContext &c, const Shape &a,
                                      const Shape &b, bool broadcasts) {
  if (!a.hasRank() || !b.hasRank())
    return success();
  if (a.getRank() < 2 || b.getRank() < 2)
    return failure();
  Shape batchA = a.getDims().drop_back(2), batchB = b.getDims().drop_back(2);
  std::optional<Shape> batch =
      broadcasts ? batchA.broadcast(batchB) : batchA.unify(batchB);
  int64_t flipA = shape::isTransposed(c, 0), flipB = shape::isTransposed(c, 1);
  if (!batch || !unifyDims(a[-1 - flipA], b[-2 + flipB]))
    return failure();
  return c.setShape(
      concatDims({batch->getDims(), a[-2 + flipA], b[-1 - flipB]}));
}

/// The kernel of MatMul is that of BatchMatMul, and may accept a batch too.
LogicalResult shape::matMul(ShapeContext &c) {
  if (!c.input(0).hasRank() && !c.input(1).hasRank())
    return success();
  int64_t rank = std::max(c.input(0).getRank(), c.input(1).getRank());
  std::optional<Shape> a = c.input(0).withRank(rank);
  std::optional<Shape> b = c.input(1).withRank(rank);
  return a && b ? multiplyMatrices(c, *a, *b, false) : failure();
}

LogicalResult shape::broadcastMatMul(ShapeContext &c) {
  return multiplyMatrices(c, c.input(0), c.input(1), true);
}

LogicalResult shape::einsum(ShapeContext &c) {
  auto [operands, result] = c.getString("equation").split("->");
  SmallVector<StringRef, 2> terms;
  operands.split(terms, ',');
  if (terms.size() != c.numInputs())
    return failure();
  auto isLabels = [](StringRef text) {
    return llvm::all_of(text, llvm::isAlpha);
  };

  llvm::SmallDenseMap<int, Dim, 8> sizes;
  std::optional<Shape> batch = Shape::scalar();
  for (auto [i, term] : llvm::enumerate(terms)) {
    auto [before, after] = term.split("...");
    if (!isLabels(before) || !isLabels(after))
      return success();
    const Shape &input = c.input(i);
    int64_t ellipsisRank = input.getRank() - before.size() - after.size();
    bool hasEllipsis = before.size() != term.size();
    if (input.hasRank() && (hasEllipsis ? ellipsisRank < 0 : ellipsisRank != 0))
      return failure();
    if (hasEllipsis)
      batch = batch->broadcast(
          input.hasRank() ? input.getDims().slice(before.size(), ellipsisRank)
                          : Shape());
    if (!batch)
      return failure();
    auto bind = [&](StringRef labels, int64_t axis) {
      return llvm::all_of(labels, [&](char label) {
        Dim &size = sizes.try_emplace(label, kUnknown).first->second;
        std::optional<Dim> unified = unifyDims(size, input[axis++]);
        size = unified.value_or(size);
        return unified.has_value();
      });
    };
    if (!bind(before, 0) || !bind(after, -int64_t(after.size())))
      return failure();
  }

  Dims dims;
  while (!result.empty()) {
    if (result.consume_front("...")) {
      if (!batch->hasRank())
        return success();
      llvm::append_range(dims, batch->getDims());
      continue;
    }
    auto found = sizes.find(result.front());
    if (found == sizes.end())
      return success();
    dims.push_back(found->second);
    result = result.drop_front();
  }
  return c.setShape(dims);
}
