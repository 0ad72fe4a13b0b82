// Convolutions, pooling, normalization and images.

#include "Evaluation/ShapeFunctions/ShapeFunctions.h"

using namespace tfgopt;

std::optional<int64_t> shape::getChannelAxis(const OpView &view, int64_t rank) {
  StringRef format = view.getString("data_format");
  if (format == "NCHW" || format == "NCDHW")
    return 1;
  if (format == "NHWC" || format == "NDHWC" ||
      !view.getInfo().findAttr("data_format"))
    return rank - 1;
  return std::nullopt;
}

static int64_t getFirstSpatialAxis(int64_t channelAxis) {
  return channelAxis == 1 ? 2 : 1;
}

/// Unknown unless `size` is known or `divisor` is 1. Negative, which no shape
/// accepts, if there is a remainder.
static Dim divideExactly(Dim size, Dim divisor) {
  if (divisor == 1)
    return size;
  if (!isKnown(size) || divisor <= 0)
    return kUnknown;
  return size % divisor == 0 ? size / divisor : -1;
}

//===----------------------------------------------------------------------===//
// Sliding windows
//===----------------------------------------------------------------------===//

namespace {
/// A window over a batch of images. Each list has an entry for every axis.
struct WindowParams {
  Dims sizes, strides, dilations;
  Dim channels;
};
} // namespace

/// Returns the number of positions of a window of `extent` in padded `size`.
static Dim countWindowPositions(Dim size, Dim extent, Dim stride, Dim padding) {
  if (extent <= 0 || stride <= 0)
    return kUnknown;
  Dim stridedExtent = addDims(size, addDims(padding, stride - extent));
  return stride == 1              ? stridedExtent
         : isKnown(stridedExtent) ? stridedExtent / stride
                                  : kUnknown;
}

static LogicalResult slide(ShapeContext &c, int64_t rank, int64_t channelAxis,
                           const WindowParams &window) {
  std::optional<Shape> input = c.input(0).withRank(rank);
  StringRef padding = c.getString("padding");
  SmallVector<int64_t> margins(2 * rank, 0);
  if (padding == "EXPLICIT")
    margins = c.getInts("explicit_paddings");
  else if (padding != "SAME" && padding != "VALID")
    return failure();
  if (!input || int64_t(margins.size()) != 2 * rank ||
      llvm::any_of(margins, [](int64_t margin) { return margin < 0; }))
    return failure();
  for (const Dims *list : {&window.sizes, &window.strides, &window.dilations})
    if (int64_t(list->size()) != rank)
      return failure();

  Dims dims(input->getDims());
  for (int64_t i = 1; i < rank; ++i) {
    Dim extent = kUnknown;
    if (window.sizes[i] > 0 && window.dilations[i] > 0)
      extent =
          addDims(multiplyDims(window.sizes[i] - 1, window.dilations[i]), 1);
    dims[i] = countWindowPositions(dims[i], padding == "SAME" ? 1 : extent,
                                   window.strides[i],
                                   addDims(margins[2 * i], margins[2 * i + 1]));
  }
  dims[channelAxis] = window.channels;
  return c.setShape(dims);
}

static LogicalResult convolve(ShapeContext &c, int64_t rank, Dim channels,
                              const Dims &dilations) {
  std::optional<int64_t> channelAxis = shape::getChannelAxis(c, rank);
  if (!channelAxis)
    return success();
  if (!c.input(1).mayHaveRank(rank))
    return failure();
  Dims sizes(rank, 1);
  for (int64_t i = 0; i < rank - 2; ++i)
    sizes[getFirstSpatialAxis(*channelAxis) + i] = c.input(1)[i];
  return slide(c, rank, *channelAxis,
               {sizes, Dims(c.getInts("strides")), dilations, channels});
}

template <int64_t rank>
LogicalResult shape::conv(ShapeContext &c) {
  return convolve(c, rank, c.input(1)[-1], Dims(c.getInts("dilations")));
}
template LogicalResult shape::conv<4>(ShapeContext &);
template LogicalResult shape::conv<5>(ShapeContext &);

LogicalResult shape::depthwiseConv(ShapeContext &c) {
  // TensorFlow's kernels variously apply, ignore or reject `dilations`.
  Dims dilations(c.getInts("dilations"));
  for (Dim &dilation : dilations)
    dilation = dilation == 1 ? 1 : kUnknown;
  return convolve(c, 4, multiplyDims(c.input(1)[2], c.input(1)[3]), dilations);
}

template <int64_t rank>
LogicalResult shape::pool(ShapeContext &c) {
  std::optional<int64_t> channelAxis = getChannelAxis(c, rank);
  if (!channelAxis)
    return success();
  auto read = [&](unsigned i, StringRef name) {
    return c.numInputs() == 1 ? Dims(c.getInts(name))
                              : c.ints(i).value_or(Dims(rank, kUnknown));
  };
  Dims sizes = read(1, "ksize");
  // Pooling over the channels has rules of its own.
  if (Shape(sizes)[0] != 1 || Shape(sizes)[*channelAxis] != 1)
    return c.setShape(Shape::ofRank(rank));
  return slide(
      c, rank, *channelAxis,
      {sizes, read(2, "strides"), Dims(rank, 1), c.input(0)[*channelAxis]});
}
template LogicalResult shape::pool<4>(ShapeContext &);
template LogicalResult shape::pool<5>(ShapeContext &);

LogicalResult shape::conv2DBackpropInput(ShapeContext &c) {
  std::optional<Shape> sizes = c.inputAsShape(0);
  std::optional<int64_t> channelAxis = getChannelAxis(c, 4);
  if (!sizes || !channelAxis)
    return success(sizes.has_value());
  if (!sizes->hasRank(2))
    return c.setShape(sizes->withRank(4));
  // Only the height and width are given.
  Dims dims = concatDims({c.input(2)[0], sizes->getDims()});
  dims.insert(dims.begin() + *channelAxis, c.input(1)[2]);
  return c.setShape(dims);
}

//===----------------------------------------------------------------------===//
// Biases, normalization and losses
//===----------------------------------------------------------------------===//

LogicalResult shape::biasAdd(ShapeContext &c) {
  const Shape &input = c.input(0);
  std::optional<int64_t> axis = getChannelAxis(c, input.getRank());
  if (!axis || !c.input(1).mayHaveRank(1))
    return failure();
  if (input.getRank() < 2)
    return input.hasRank() ? failure() : unchanged(c);
  Dims channels(input.getRank(), kUnknown);
  channels[*axis] = c.input(1)[0];
  return c.setShape(input.unify(channels));
}

LogicalResult shape::biasAddGrad(ShapeContext &c) {
  std::optional<int64_t> axis = getChannelAxis(c, c.input(0).getRank());
  return c.setShape(Dims{axis ? c.input(0)[*axis] : kUnknown});
}

LogicalResult shape::batchNorm(ShapeContext &c) {
  // The outputs after the mean and variance are device-specific.
  for (unsigned i : {1, 2})
    if (failed(c.setShape(c.input(1).withRank(1), i)))
      return failure();
  return unchanged(c);
}

LogicalResult shape::softmax(ShapeContext &c) {
  return c.input(0).hasRank(0) ? failure() : unchanged(c);
}

static LogicalResult setLossAndGradient(ShapeContext &c,
                                        std::optional<Shape> logits) {
  if (!logits || !(logits = logits->withRank(2)))
    return failure();
  c.output(0).shape = Dims{(*logits)[0]};
  return c.setShape(logits, 1);
}

LogicalResult shape::crossEntropy(ShapeContext &c) {
  return setLossAndGradient(c, c.input(0).broadcast(c.input(1)));
}

LogicalResult shape::sparseCrossEntropy(ShapeContext &c) {
  return setLossAndGradient(c, c.input(0).unify(Dims{c.input(1)[0], kUnknown}));
}

//===----------------------------------------------------------------------===//
// Blocks
//===----------------------------------------------------------------------===//

static LogicalResult moveBlocks(ShapeContext &c, bool toBatch) {
  const Shape &input = c.input(0);
  std::optional<Dims> block = c.ints(1);
  if (!input.hasRank())
    return success();
  if (!block)
    return c.setShape(Shape::ofRank(input.getRank()));
  Dims margins = c.ints(2).value_or(Dims(2 * block->size(), kUnknown));
  if (int64_t(block->size()) >= input.getRank() ||
      margins.size() != 2 * block->size())
    return failure();
  Dims dims(input.getDims());
  for (auto [i, factor] : llvm::enumerate(*block)) {
    Dim &dim = dims[i + 1];
    Dim margin = addDims(margins[2 * i], margins[2 * i + 1]);
    dim = toBatch
              ? divideExactly(addDims(dim, margin), factor)
              : addDims(multiplyDims(dim, factor), multiplyDims(margin, -1));
  }
  Dim volume = Shape(*block).getNumElements();
  dims[0] =
      toBatch ? multiplyDims(dims[0], volume) : divideExactly(dims[0], volume);
  return c.setShape(dims);
}

LogicalResult shape::spaceToBatch(ShapeContext &c) {
  return moveBlocks(c, true);
}

LogicalResult shape::batchToSpace(ShapeContext &c) {
  return moveBlocks(c, false);
}

static LogicalResult moveDepth(ShapeContext &c, bool toDepth) {
  std::optional<int64_t> channelAxis = shape::getChannelAxis(c, 4);
  if (!channelAxis)
    return success();
  std::optional<Shape> input = c.input(0).withRank(4);
  int64_t block = c.getInt("block_size").value_or(0);
  if (!input || block < 2 || !llvm::isInt<16>(block))
    return failure();
  Dims dims(input->getDims());
  for (int64_t i = 1; i < 4; ++i) {
    bool isChannel = i == *channelAxis;
    Dim factor = isChannel ? block * block : block;
    dims[i] = isChannel == toDepth ? multiplyDims(dims[i], factor)
                                   : divideExactly(dims[i], factor);
  }
  return c.setShape(dims);
}

LogicalResult shape::spaceToDepth(ShapeContext &c) {
  return moveDepth(c, true);
}

LogicalResult shape::depthToSpace(ShapeContext &c) {
  return moveDepth(c, false);
}

//===----------------------------------------------------------------------===//
// Images
//===----------------------------------------------------------------------===//

static LogicalResult setResized(ShapeContext &c, Dim batch, unsigned size) {
  std::optional<Shape> sizes = c.inputAsShape(size);
  if (!sizes || !sizes->mayHaveRank(2) || !c.input(0).mayHaveRank(4))
    return failure();
  return c.setShape(Dims{batch, (*sizes)[0], (*sizes)[1], c.input(0)[3]});
}

LogicalResult shape::resize(ShapeContext &c) {
  return setResized(c, c.input(0)[0], 1);
}

LogicalResult shape::cropAndResize(ShapeContext &c) {
  // Boxes with no elements count as none, whatever their shape.
  return setResized(c, c.input(1)[1] == 4 ? c.input(1)[0] : kUnknown, 3);
}

LogicalResult shape::nonMaxSuppression(ShapeContext &c) {
  Dims selected{c.getBool("pad_to_max_output_size") ? c.scalar(2) : kUnknown};
  for (unsigned i = 0; i < c.numOutputs(); ++i) {
    bool isCount = i != 0 && i + 1 == c.numOutputs();
    if (failed(c.setShape(isCount ? Dims() : selected, i)))
      return failure();
  }
  return success();
}
