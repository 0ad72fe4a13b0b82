// Declares a `createX` function for each pass `X` in dialects/TFG/Transforms.

#ifndef TFGOPT_DIALECT_TFG_TRANSFORMS_PASSES_H
#define TFGOPT_DIALECT_TFG_TRANSFORMS_PASSES_H

#include "Dialect/TFG/IR/TFG.h"

namespace tfgopt {

#define GEN_PASS_DECL
#include "dialects/Passes.h.inc"

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_TRANSFORMS_PASSES_H
