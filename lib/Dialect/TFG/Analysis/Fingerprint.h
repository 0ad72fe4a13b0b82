#ifndef TFGOPT_DIALECT_TFG_ANALYSIS_FINGERPRINT_H
#define TFGOPT_DIALECT_TFG_ANALYSIS_FINGERPRINT_H

#include "Dialect/TFG/IR/Node.h"

namespace tfgopt {

/// An encoding of a function's semantics that excludes names.
using Fingerprint = std::vector<uintptr_t>;

/// Returns nullopt if `function` must not be merged with any other.
std::optional<Fingerprint> takeFingerprint(tfg::FuncOp function,
                                           bool hasSignatureAttrs = true);

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_ANALYSIS_FINGERPRINT_H
