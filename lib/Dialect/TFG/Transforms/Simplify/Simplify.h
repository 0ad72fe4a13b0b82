// `tfg-simplify`, for pipelines that have typed options.

#ifndef TFGOPT_DIALECT_TFG_TRANSFORMS_SIMPLIFY_SIMPLIFY_H
#define TFGOPT_DIALECT_TFG_TRANSFORMS_SIMPLIFY_SIMPLIFY_H

#include "Dialect/TFG/Rewrite/Options.h"

namespace tfgopt {

std::unique_ptr<Pass> createSimplifyWithOptions(const RewriteOptions &options);

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_TRANSFORMS_SIMPLIFY_SIMPLIFY_H
