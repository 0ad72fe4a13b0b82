// Reads bytecode of format version 1, which MLIR 19 wrote. Upstream's func
// dialect has no version, and its ops have since gained properties.

#ifndef TFGOPT_TARGET_MLIR_BYTECODEUPGRADE_H
#define TFGOPT_TARGET_MLIR_BYTECODEUPGRADE_H

#include "Support/MLIR.h"

namespace tfgopt {

/// Returns `bytes` in the current format. Returns nothing unless they are valid
/// bytecode of version 1 with the dialects of `registry`.
std::optional<std::string> upgradeBytecode(StringRef bytes,
                                           const DialectRegistry &registry);

} // namespace tfgopt

#endif // TFGOPT_TARGET_MLIR_BYTECODEUPGRADE_H
