#ifndef TFGOPT_EVALUATION_SCALECHANNELS_H
#define TFGOPT_EVALUATION_SCALECHANNELS_H

#include "Evaluation/Tensor.h"

namespace tfgopt {

/// Multiplies element `i` of the float tensor `weights` by `scales[i / stride %
/// scales.size()]`. Returns nullopt if a result is not finite, or if the
/// weights of a channel become too small to keep their precision.
std::optional<Tensor> scaleChannels(const Tensor &weights,
                                    ArrayRef<double> scales, int64_t stride);

} // namespace tfgopt

#endif // TFGOPT_EVALUATION_SCALECHANNELS_H
