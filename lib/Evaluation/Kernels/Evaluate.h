// Finds an op's shape function and kernel, and runs the kernel.

#ifndef TFGOPT_EVALUATION_KERNELS_EVALUATE_H
#define TFGOPT_EVALUATION_KERNELS_EVALUATE_H

#include "Evaluation/Context.h"

namespace tfgopt {

// Null if the op's record in dialects/registry/ops/ names none.
ShapeFunction getShapeFunction(const OpInfo &info);
Kernel getKernel(const OpInfo &info);

/// Computes a node's outputs as TensorFlow would. Fails if they do not have
/// `shapes`, which may be only partly known.
FailureOr<SmallVector<Tensor, 1>> evaluate(const OpView &view,
                                           ArrayRef<Tensor> inputs,
                                           ArrayRef<Shape> shapes,
                                           int64_t maxBytes);

/// Returns the constant that `knowledge` fully determines, or nullopt.
std::optional<Tensor> getKnownValue(const ValueKnowledge &knowledge,
                                    DType dtype);

} // namespace tfgopt

#endif // TFGOPT_EVALUATION_KERNELS_EVALUATE_H
