// Ops that take parts of a tensor, by position or by index.

#include "Evaluation/ShapeFunctions/ShapeFunctions.h"

using namespace tfgopt;
using shape::Window;

/// Gives output `i` the elements that it takes of the vector `input`.
static void takeElements(ShapeContext &c, unsigned input, Dim begin, Dim step,
                         unsigned i = 0) {
  const std::optional<Dims> &all = c.knowledge(input).elements;
  if (!all || !isKnown(begin) || !isKnown(step) || !c.tracksElements(i))
    return;
  Dims taken(c.output(i).shape.getNumElements());
  for (auto [n, element] : llvm::enumerate(taken)) {
    uint64_t position = addDims(begin, multiplyDims(n, step));
    element = position < all->size() ? (*all)[position] : kUnknown;
  }
  c.setElements(taken, i);
}

static LogicalResult setWindow(ShapeContext &c,
                               const std::optional<Window> &window) {
  if (!window || failed(c.setShape(window->shape)))
    return failure();
  if (c.input(0).hasRank(1))
    takeElements(c, 0, window->begin[0], window->step[0]);
  return success();
}

//===----------------------------------------------------------------------===//
// Slice
//===----------------------------------------------------------------------===//

/// The vector `i`, which must have `count` elements.
static std::optional<Dims> readVector(const ShapeContext &c, unsigned i,
                                      int64_t count) {
  if (!c.input(i).unify(Dims{count}))
    return std::nullopt;
  return c.ints(i).value_or(Dims(count, kUnknown));
}

static std::optional<Window> getSliceWindow(const ShapeContext &c,
                                            int64_t rank) {
  std::optional<Dims> begins = readVector(c, 1, rank);
  std::optional<Dims> counts = readVector(c, 2, rank);
  if (!begins || !counts)
    return std::nullopt;
  for (auto [i, begin, count] : llvm::enumerate(*begins, *counts)) {
    Dim left = addDims(c.input(0)[i], multiplyDims(begin, -1));
    if (count == -1)
      count = left;
    if ((isKnown(begin) && begin < 0) || (isKnown(left) && count > left))
      return std::nullopt;
  }
  return Window{*begins, Dims(rank, 1), *counts, *counts};
}

std::optional<Window> shape::getSliceWindow(const ShapeContext &c) {
  return ::getSliceWindow(c, c.input(0).getRank());
}

LogicalResult shape::slice(ShapeContext &c) {
  if (c.input(0).hasRank())
    return setWindow(c, getSliceWindow(c));
  for (unsigned i : {1, 2})
    if (std::optional<Dims> vector = c.ints(i))
      return setWindow(c, ::getSliceWindow(c, vector->size()));
  return success();
}

//===----------------------------------------------------------------------===//
// StridedSlice
//===----------------------------------------------------------------------===//

static void addRange(Window &window, Dim begin, Dim step, Dim count) {
  window.begin.push_back(begin);
  window.step.push_back(step);
  window.count.push_back(count);
}

/// Adds `[begin:end:step]`, as in Python, of a dimension of `size`.
static void addPythonRange(Window &window, Dim size, std::optional<Dim> begin,
                           std::optional<Dim> end, Dim step) {
  Dim first = kUnknown, count = kUnknown;
  if (isKnown(size) && isKnown(step) && isKnown(begin.value_or(0)) &&
      isKnown(end.value_or(0))) {
    Dim low = step > 0 ? 0 : -1, high = size + low;
    auto clamp = [&](Dim at) {
      return std::clamp(at < 0 ? at + size : at, low, high);
    };
    first = begin ? clamp(*begin) : step > 0 ? low : high;
    Dim last = end ? clamp(*end) : step > 0 ? high : low;
    Dim span = step > 0 ? last - first : first - last;
    count = span > 0 ? (span - 1) / std::abs(step) + 1 : 0;
  } else if (step == 1 && begin.value_or(0) == 0 &&
             (!end || isSame(*end, size))) {
    first = 0;
    count = size;
  } else if (step == -1 && !begin && !end) {
    count = size;
  }
  addRange(window, first, step, count);
  window.shape.push_back(count);
}

/// Returns how many entries the slice has, each with a bit in every mask.
static Dim countEntries(const ShapeContext &c) {
  return std::max({c.input(1)[0], c.input(2)[0], c.input(3)[0]});
}

std::optional<Window> shape::getStridedSliceWindow(const ShapeContext &c) {
  const Shape &input = c.input(0);
  Dim entries = countEntries(c);
  auto readMask = [&](StringRef name) {
    return uint32_t(c.getInt(name).value_or(0));
  };
  uint32_t ellipsis = readMask("ellipsis_mask");
  if (entries < 0 || entries >= 32 || llvm::popcount(ellipsis) > 1)
    return std::nullopt;
  std::optional<Dims> begins = readVector(c, 1, entries);
  std::optional<Dims> ends = readVector(c, 2, entries);
  std::optional<Dims> steps = readVector(c, 3, entries);
  if (!begins || !ends || !steps)
    return std::nullopt;

  uint32_t used = (1u << entries) - 1;
  ellipsis &= used;
  uint32_t newAxis = readMask("new_axis_mask") & used & ~ellipsis;
  uint32_t shrink = readMask("shrink_axis_mask");
  uint32_t noBegin = readMask("begin_mask"), noEnd = readMask("end_mask");
  int64_t skipped =
      input.getRank() - entries + llvm::popcount(ellipsis | newAxis);
  if (skipped < 0)
    return std::nullopt;

  Window window;
  auto nextSize = [&] { return input[window.count.size()]; };
  auto skip = [&] {
    for (; skipped > 0; --skipped)
      addPythonRange(window, nextSize(), std::nullopt, std::nullopt, 1);
  };
  for (auto [i, begin, end, step] : llvm::enumerate(*begins, *ends, *steps)) {
    uint32_t bit = 1u << i;
    Dim size = nextSize();
    if (ellipsis & bit) {
      skip();
    } else if (newAxis & bit) {
      window.shape.push_back(1);
    } else if (step == 0) {
      return std::nullopt;
    } else if (shrink & bit) {
      std::optional<int64_t> at = kUnknown;
      if (isKnown(size) && isKnown(begin))
        at = wrapAxis(begin, size);
      if (!at || (isKnown(step) && step < 0))
        return std::nullopt;
      addRange(window, *at, 1, 1);
    } else {
      addPythonRange(window, size,
                     noBegin & bit ? std::nullopt : std::optional(begin),
                     noEnd & bit ? std::nullopt : std::optional(end), step);
    }
  }
  skip();
  return window;
}

LogicalResult shape::stridedSlice(ShapeContext &c) {
  if (!c.input(0).hasRank() || !isKnown(countEntries(c)))
    return success();
  return setWindow(c, getStridedSliceWindow(c));
}

//===----------------------------------------------------------------------===//
// Splitting
//===----------------------------------------------------------------------===//

LogicalResult shape::unpack(ShapeContext &c) {
  const Shape &input = c.input(0);
  if (!input.hasRank())
    return success();
  std::optional<int64_t> axis =
      wrapAxis(c.getInt("axis").value_or(kUnknown), input.getRank());
  if (!axis || !unifyDims(input[*axis], c.numOutputs()))
    return failure();
  Dims dims(input.getDims());
  dims.erase(dims.begin() + *axis);
  for (unsigned i = 0; i < c.numOutputs(); ++i) {
    c.output(i).shape = dims;
    takeElements(c, 0, i, 1, i);
  }
  return success();
}

/// `divide` gives the sizes of the parts of a dimension, or nothing.
static LogicalResult splitBy(ShapeContext &c,
                             function_ref<std::optional<Dims>(Dim)> divide) {
  auto [axisInput, value] = shape::findAxisAndValue(c);
  const Shape &input = c.input(value);
  if (c.numOutputs() == 0 || !unifyDims(c.input(axisInput).getNumElements(), 1))
    return failure();
  if (!input.hasRank())
    return success();
  if (!isKnown(c.scalar(axisInput))) {
    for (unsigned i = 0; i < c.numOutputs(); ++i)
      c.output(i).shape = Shape::ofRank(input.getRank());
    return success();
  }
  std::optional<int64_t> axis = wrapAxis(c.scalar(axisInput), input.getRank());
  std::optional<Dims> sizes = axis ? divide(input[*axis]) : std::nullopt;
  if (!sizes)
    return failure();
  Dims dims(input.getDims());
  Dim begin = 0;
  for (auto [i, size] : llvm::enumerate(*sizes)) {
    dims[*axis] = size;
    if (failed(c.setShape(dims, i)))
      return failure();
    takeElements(c, value, begin, 1, i);
    begin = addDims(begin, size);
  }
  return success();
}

LogicalResult shape::split(ShapeContext &c) {
  if (!c.input(0).mayHaveRank(0))
    return failure();
  return splitBy(c, [&](Dim size) -> std::optional<Dims> {
    Dim parts = c.numOutputs();
    if (!isKnown(size))
      return Dims(parts, parts == 1 ? size : kUnknown);
    if (size % parts != 0)
      return std::nullopt;
    return Dims(parts, size / parts);
  });
}

LogicalResult shape::splitV(ShapeContext &c) {
  return splitBy(c, [&](Dim size) -> std::optional<Dims> {
    std::optional<Dims> sizes = readVector(c, 1, c.numOutputs());
    // A single part must state its size.
    if (!sizes || *sizes == Dims{-1})
      return std::nullopt;
    Dim *rest = llvm::find(*sizes, -1);
    Dim total = 0;
    for (Dim &part : *sizes)
      if (&part != rest)
        total = addDims(total, part);
    if (rest != sizes->end())
      *rest = addDims(size, multiplyDims(total, -1));
    else if (llvm::all_of(*sizes, isKnown) && isKnown(size) && total != size)
      return std::nullopt;
    return sizes;
  });
}

//===----------------------------------------------------------------------===//
// Indexing
//===----------------------------------------------------------------------===//

static std::optional<Shape>
getGathered(const Shape &params, const Shape &indices, shape::GatherAxes axes) {
  auto [axis, batchRank] = axes;
  ArrayRef<Dim> dims = params.getDims();
  if (axis >= params.getRank() || batchRank > axis ||
      batchRank > indices.getRank() ||
      !Shape(dims.take_front(batchRank))
           .unify(indices.getDims().take_front(batchRank)))
    return std::nullopt;
  return concatDims({dims.take_front(axis),
                     indices.getDims().drop_front(batchRank),
                     dims.drop_front(axis + 1)});
}

std::optional<shape::GatherAxes> shape::getGatherAxes(const ShapeContext &c) {
  if (c.numInputs() == 2)
    return GatherAxes{0, 0};
  std::optional<int64_t> axis = wrapAxis(c.scalar(2), c.input(0).getRank());
  int64_t batchRank = c.getInt("batch_dims").value_or(0);
  if (batchRank < 0)
    batchRank += c.input(1).getRank();
  if (!axis || batchRank < 0 || !c.input(2).mayHaveRank(0))
    return std::nullopt;
  return GatherAxes{*axis, batchRank};
}

LogicalResult shape::gather(ShapeContext &c) {
  const Shape &params = c.input(0), &indices = c.input(1);
  if (!params.hasRank() || !indices.hasRank() ||
      (c.numInputs() > 2 && !isKnown(c.scalar(2))))
    return success();
  std::optional<GatherAxes> axes = getGatherAxes(c);
  if (!axes || failed(c.setShape(getGathered(params, indices, *axes))))
    return failure();
  const std::optional<Dims> &all = c.knowledge(0).elements;
  if (std::optional<Dims> taken = c.knowledge(1).elements; all && taken) {
    for (Dim &index : *taken)
      index = uint64_t(index) < all->size() ? (*all)[index] : kUnknown;
    c.setElements(taken);
  }
  return success();
}

LogicalResult shape::resourceGather(ShapeContext &c) {
  Shape params = getVariableShape(c);
  int64_t batchRank = c.getInt("batch_dims").value_or(0);
  if (!params.hasRank() || !c.input(1).hasRank() || batchRank < 0)
    return success();
  return c.setShape(getGathered(params, c.input(1), {batchRank, batchRank}));
}

LogicalResult shape::gatherNd(ShapeContext &c) {
  const Shape &params = c.input(0), &indices = c.input(1);
  if (params.hasRank(0) || indices.hasRank(0))
    return failure();
  if (!params.hasRank() || !isKnown(indices[-1]))
    return success();
  if (indices[-1] > params.getRank())
    return failure();
  return c.setShape(concatDims({indices.getDims().drop_back(),
                                params.getDims().drop_front(indices[-1])}));
}

LogicalResult shape::dynamicStitch(ShapeContext &c) {
  unsigned count = c.numInputs() / 2;
  std::optional<Shape> row = Shape();
  Dim rows = 0;
  for (unsigned i = 0; i < count; ++i) {
    const Shape &indices = c.input(i), &data = c.input(count + i);
    if (indices.hasRank() && data.hasRank()) {
      if (!indices.unify(data.getDims().take_front(indices.getRank())) ||
          !(row = row->unify(data.getDims().drop_front(indices.getRank()))))
        return failure();
    }
    std::optional<Dims> known = c.knownInts(i);
    if (!known)
      rows = kUnknown;
    else if (isKnown(rows))
      for (Dim index : *known)
        rows = std::max(rows, addDims(index, 1));
  }
  return row->hasRank() ? c.setShape(concatDims({rows, row->getDims()}))
                        : success();
}

LogicalResult shape::where(ShapeContext &c) {
  const Shape &input = c.input(0);
  return c.setShape(
      Dims{kUnknown, input.hasRank() ? input.getRank() : kUnknown});
}

LogicalResult shape::unique(ShapeContext &c) {
  for (unsigned i = 0; i < c.numOutputs(); ++i)
    c.output(i).shape = Shape::ofRank(1);
  return c.setShape(c.input(0).withRank(1), 1);
}

LogicalResult shape::listDiff(ShapeContext &c) {
  c.output(0).shape = c.output(1).shape = Shape::ofRank(1);
  return success(c.input(0).mayHaveRank(1) && c.input(1).mayHaveRank(1));
}
