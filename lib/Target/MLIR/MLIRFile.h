// Reads and writes MLIR's own formats. Failures are reported as diagnostics.

#ifndef TFGOPT_TARGET_MLIR_MLIRFILE_H
#define TFGOPT_TARGET_MLIR_MLIRFILE_H

#include "Support/Rope.h"

namespace tfgopt {

/// Returns the verified module of `bytes`, which are text or bytecode, or null.
OwningOpRef<ModuleOp> importMLIR(MLIRContext *context, StringRef bytes);

/// The result borrows weights from the context of `module`.
FailureOr<Rope> exportMLIRText(ModuleOp module);

} // namespace tfgopt

#endif // TFGOPT_TARGET_MLIR_MLIRFILE_H
