#ifndef TFGOPT_DIALECT_TFG_ANALYSIS_CONTRACTION_H
#define TFGOPT_DIALECT_TFG_ANALYSIS_CONTRACTION_H

#include "Dialect/TFG/IR/Node.h"
#include "Evaluation/Shape.h"

namespace tfgopt {

/// The channel axis of an input or output.
struct ChannelAxis {
  /// The tensor has at least this rank.
  int64_t rank;
  /// Negative, counted from the end as in broadcasting: -1 is the last axis.
  int64_t axis;
};

/// Element `i` of some weights belongs to channel `i / stride % count`.
struct WeightChannels {
  int64_t count, stride;
};

/// A convolution or matrix product, seen as a map from input channels to output
/// channels. Its weights are operand 1.
struct Contraction {
  static constexpr unsigned kWeights = 1;

  /// Returns nullopt unless `node` has `trait::Contraction` and a known layout.
  static std::optional<Contraction> of(Node node);

  /// Return nullopt if weights of `shape` are invalid for the op, or batched.
  std::optional<WeightChannels> getInputChannels(ArrayRef<int64_t> shape) const;
  std::optional<WeightChannels>
  getOutputChannels(ArrayRef<int64_t> shape) const;

  /// Whether each output sums all of a channel's weights, so that a shift of
  /// the input shifts all outputs alike. Padding breaks that at the borders.
  bool usesAllWeights(ArrayRef<int64_t> shape) const;

  Node node;
  unsigned inputIndex = 0;
  ChannelAxis input, output;
  /// Whether the weights end in [outputs, inputs], and not [inputs, outputs].
  bool areWeightsTransposed = false;
};

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_ANALYSIS_CONTRACTION_H
