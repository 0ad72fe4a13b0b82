#ifndef TFGOPT_INSPECTION_FLOPS_H
#define TFGOPT_INSPECTION_FLOPS_H

#include "Dialect/TFG/Analysis/ShapeAnalysis.h"

namespace tfgopt {

/// Returns the floating-point operations of one run of the inferred `node`,
/// with a multiply-add as two. They are counted for convolutions, matrix
/// products, pooling, batch norm, reductions and elementwise ops, and are 0 for
/// the rest. Returns nullopt if a relevant size is unknown.
std::optional<double> countFlops(Node node, ShapeAnalysis &shapes);

} // namespace tfgopt

#endif // TFGOPT_INSPECTION_FLOPS_H
