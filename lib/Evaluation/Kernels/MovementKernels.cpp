// Kernels that copy elements of any dtype in a regular pattern.

#include "Evaluation/Kernels/Kernels.h"
#include "Evaluation/Layout.h"
#include "Evaluation/ShapeFunctions/ShapeFunctions.h"

using namespace tfgopt;

LogicalResult kernel::reshape(KernelContext &c) {
  c.outputs[0] = c.rawInput(0).reshape(c.outputShape());
  return success();
}

LogicalResult kernel::bitcast(KernelContext &c) {
  llvm::copy(c.input(0).getBytes(), c.allocate().mutableData<char>());
  return success();
}

//===----------------------------------------------------------------------===//
// One input, read in another order
//===----------------------------------------------------------------------===//

/// The output is what a loop over `shape` reads of input 0.
static LogicalResult rearrange(KernelContext &c, ArrayRef<int64_t> shape,
                               const Layout &from) {
  c.outputs[0] =
      readElements(shape, c.rawInput(0), from).reshape(c.outputShape());
  return success();
}

/// Transposes input 0, seen as a tensor of `shape`.
static LogicalResult permute(KernelContext &c, ArrayRef<int64_t> shape,
                             ArrayRef<int64_t> order) {
  Layout dense = Layout::dense(shape), from;
  Dims permuted;
  for (int64_t rawAxis : order) {
    int64_t axis = *wrapAxis(rawAxis, shape.size());
    permuted.push_back(shape[axis]);
    from.strides.push_back(dense.strides[axis]);
  }
  return rearrange(c, permuted, from);
}

LogicalResult kernel::transpose(KernelContext &c) {
  return permute(c, c.rawInput(0).getShape(), c.rawInput(1).getInts());
}

/// Swaps the height's part of each block with the width, in NHWC.
static LogicalResult swapBlocks(KernelContext &c, bool toDepth) {
  if (shape::getChannelAxis(c, 4) != 3)
    return failure();
  ArrayRef<int64_t> deep = toDepth ? c.outputShape() : c.rawInput(0).getShape();
  int64_t block = *c.getInt("block_size");
  Dims parts{deep[0] * deep[1], deep[2], block, deep[3] / block};
  if (toDepth)
    std::swap(parts[1], parts[2]);
  return permute(c, parts, {0, 2, 1, 3});
}

LogicalResult kernel::spaceToDepth(KernelContext &c) {
  return swapBlocks(c, true);
}

LogicalResult kernel::depthToSpace(KernelContext &c) {
  return swapBlocks(c, false);
}

LogicalResult kernel::reverse(KernelContext &c) {
  ArrayRef<int64_t> shape = c.outputShape();
  std::optional<SmallVector<bool>> axisMask =
      shape::getAxisMask(c.rawInput(1).getInts(), shape.size());
  if (!axisMask)
    return failure();
  Layout from = Layout::dense(shape);
  for (auto [axis, isReversed] : llvm::enumerate(*axisMask))
    if (isReversed)
      from.reverse(axis, shape[axis]);
  return rearrange(c, shape, from);
}

static LogicalResult readWindow(KernelContext &c, const shape::Window &window) {
  if (!Shape(window.begin).isStatic())
    return failure();
  Layout from = Layout::dense(c.rawInput(0).getShape());
  for (auto [axis, begin, step, count] :
       llvm::enumerate(window.begin, window.step, window.count)) {
    from.advance(axis, begin);
    // A step that is never taken may be huge.
    from.strides[axis] *= count > 1 ? step : 0;
  }
  return rearrange(c, window.count, from);
}

LogicalResult kernel::slice(KernelContext &c) {
  return readWindow(c, *shape::getSliceWindow(c.inferred));
}

LogicalResult kernel::stridedSlice(KernelContext &c) {
  return readWindow(c, *shape::getStridedSliceWindow(c.inferred));
}

LogicalResult kernel::tile(KernelContext &c) {
  // TensorFlow has no kernel for it.
  if (c.outputDType() == DType::UInt16)
    return failure();
  ArrayRef<int64_t> shape = c.rawInput(0).getShape();
  Layout dense = Layout::dense(shape), from;
  Dims loops;
  for (auto [size, stride, total] :
       llvm::zip(shape, dense.strides, c.outputShape())) {
    loops.append({size ? total / size : 0, size});
    from.strides.append({0, stride});
  }
  return rearrange(c, loops, from);
}

LogicalResult kernel::broadcastTo(KernelContext &c) {
  ArrayRef<int64_t> shape = c.outputShape();
  return rearrange(c, shape,
                   Layout::broadcast(c.rawInput(0).getShape(), shape.size()));
}

//===----------------------------------------------------------------------===//
// Joining and splitting
//===----------------------------------------------------------------------===//

/// `shape` as a matrix whose rows start at `axis`. Parts that are joined along
/// that axis are then blocks of columns, whether or not they have the axis.
static Dims asMatrix(ArrayRef<int64_t> shape, int64_t axis) {
  return {countElements(shape.take_front(axis)),
          countElements(shape.drop_front(axis))};
}

static LogicalResult join(KernelContext &c, unsigned first, unsigned count,
                          int64_t signedAxis) {
  Tensor &whole = c.allocate();
  int64_t axis = *wrapAxis(signedAxis, whole.getRank());
  Layout to = Layout::dense(asMatrix(whole.getShape(), axis));
  for (unsigned i = first; i < first + count; ++i) {
    Dims part = asMatrix(c.rawInput(i).getShape(), axis);
    copyElements(part, whole, to, c.rawInput(i), Layout::dense(part));
    to.offset += part[1];
  }
  return success();
}

LogicalResult kernel::pack(KernelContext &c) {
  return join(c, 0, c.numInputs(), *c.getInt("axis"));
}

LogicalResult kernel::concat(KernelContext &c) {
  auto [axis, first] = shape::findAxisAndValue(c);
  return join(c, first, c.numInputs() - 1, c.rawInput(axis).getInt(0));
}

static LogicalResult cut(KernelContext &c, const Tensor &whole,
                         int64_t signedAxis) {
  int64_t axis = *wrapAxis(signedAxis, whole.getRank());
  Layout from = Layout::dense(asMatrix(whole.getShape(), axis));
  for (auto [i, output] : llvm::enumerate(c.outputs)) {
    Dims part = asMatrix(c.outputShape(i), axis);
    output = readElements(part, whole, from).reshape(c.outputShape(i));
    from.offset += part[1];
  }
  return success();
}

LogicalResult kernel::unpack(KernelContext &c) {
  return cut(c, c.rawInput(0), *c.getInt("axis"));
}

LogicalResult kernel::split(KernelContext &c) {
  auto [axis, value] = shape::findAxisAndValue(c);
  return cut(c, c.rawInput(value), c.rawInput(axis).getInt(0));
}

//===----------------------------------------------------------------------===//
// Padding
//===----------------------------------------------------------------------===//

/// Makes an output full of `filler`, with input 0 inside its paddings.
static Tensor &embed(KernelContext &c, const Tensor &filler) {
  Tensor &result = c.allocate();
  copyRun(result, 0, filler.splatTo({}), 0, result.size());
  const Tensor &input = c.rawInput(0);
  Layout to = Layout::dense(result.getShape());
  for (int64_t axis = 0; axis < input.getRank(); ++axis)
    to.advance(axis, c.rawInput(1).getInt(2 * axis));
  copyElements(input.getShape(), result, to, input,
               Layout::dense(input.getShape()));
  return result;
}

LogicalResult kernel::pad(KernelContext &c) {
  embed(c, c.numInputs() > 2 ? c.rawInput(2) : getZero(c.outputDType()));
  return success();
}

LogicalResult kernel::mirrorPad(KernelContext &c) {
  Tensor &result = embed(c, getZero(c.outputDType()));
  int64_t gap = c.getString("mode") == "REFLECT";
  // Each axis in turn is mirrored across the whole of the others.
  for (auto [axis, size] : llvm::enumerate(result.getShape())) {
    for (bool isAfter : {false, true}) {
      Dims margin(result.getShape());
      int64_t width = margin[axis] = c.rawInput(1).getInt(2 * axis + isAfter);
      Layout to = Layout::dense(result.getShape()), from = to;
      to.advance(axis, isAfter ? size - width : 0);
      from.advance(axis, isAfter ? size - 2 * width - gap : width + gap);
      from.reverse(axis, width);
      copyElements(margin, result, to, result, from);
    }
  }
  return success();
}
