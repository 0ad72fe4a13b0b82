// The passes of this directory, for pipelines that have typed options.

#ifndef TFGOPT_DIALECT_TFG_TRANSFORMS_INTERFACE_INTERFACE_H
#define TFGOPT_DIALECT_TFG_TRANSFORMS_INTERFACE_INTERFACE_H

#include "Dialect/TFG/Rewrite/Options.h"

namespace tfgopt {

std::unique_ptr<Pass> createConstantInputsPass(ArrayRef<ConstantInput> inputs);
std::unique_ptr<Pass>
createSetInputShapesWithSizes(ArrayRef<InputShape> shapes);

/// Returns a `tfg-freeze-variables` that follows the target and `skip` of
/// `options`, and simplifies between its attempts if `simplify`.
std::unique_ptr<Pass>
createFreezeVariablesWithOptions(const RewriteOptions &options, bool simplify);

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_TRANSFORMS_INTERFACE_INTERFACE_H
