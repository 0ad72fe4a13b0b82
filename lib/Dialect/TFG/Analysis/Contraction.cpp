#include "Dialect/TFG/Analysis/Contraction.h"

#include "Dialect/TFG/Analysis/ShapeAnalysis.h"
#include "Evaluation/ShapeFunctions/ShapeFunctions.h"

using namespace tfgopt;

std::optional<Contraction> Contraction::of(Node node) {
  if (!node.has(trait::Contraction) || !node.matchesSignature())
    return std::nullopt;
  OpView view = viewOf(node);
  if (!node.getInfo()->findAttr("data_format"))
    return Contraction{node,
                       0,
                       {2, shape::isTransposed(view, 0) ? -2 : -1},
                       {2, -1},
                       shape::isTransposed(view, kWeights)};
  StringRef format = view.getString("data_format");
  if (!llvm::is_contained({"NHWC", "NCHW", "NDHWC", "NCDHW"}, format))
    return std::nullopt;
  int64_t rank = format.size();
  ChannelAxis channels{rank, int64_t(format.find('C')) - rank};
  // A transposed convolution takes the output's shape, the filter and the
  // input.
  bool isTransposed = node.getInputs().size() == 3;
  return Contraction{node, isTransposed ? 2u : 0u, channels, channels,
                     isTransposed};
}

std::optional<WeightChannels>
Contraction::getInputChannels(ArrayRef<int64_t> shape) const {
  if (int64_t(shape.size()) != output.rank || llvm::is_contained(shape, 0))
    return std::nullopt;
  if (areWeightsTransposed)
    return WeightChannels{shape.back(), 1};
  return WeightChannels{shape.end()[-2], shape.back()};
}

std::optional<WeightChannels>
Contraction::getOutputChannels(ArrayRef<int64_t> shape) const {
  if (!getInputChannels(shape))
    return std::nullopt;
  // Each input channel has `shape.back()` output channels of its own.
  if (node.is(tfop::DepthwiseConv2dNative))
    return WeightChannels{shape.end()[-2] * shape.back(), 1};
  if (areWeightsTransposed)
    return WeightChannels{shape.end()[-2], shape.back()};
  return WeightChannels{shape.back(), 1};
}

bool Contraction::usesAllWeights(ArrayRef<int64_t> shape) const {
  StringRef padding = viewOf(node).getString("padding");
  bool isPointwise =
      llvm::all_of(shape.drop_back(2), [](int64_t size) { return size == 1; });
  return inputIndex == 0 && (padding.empty() || padding == "VALID" ||
                             (padding == "SAME" && isPointwise));
}
