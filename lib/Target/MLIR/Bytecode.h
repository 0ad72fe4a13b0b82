// MLIR bytecode with a checksum. MLIR's reader trusts the counts in a file, so
// one damaged byte can crash it. The checksum is in the producer string, which
// other readers ignore.

#ifndef TFGOPT_TARGET_MLIR_BYTECODE_H
#define TFGOPT_TARGET_MLIR_BYTECODE_H

#include "Support/Rope.h"
#include "llvm/Support/Error.h"

namespace tfgopt {

FailureOr<Rope> exportBytecode(ModuleOp module);

/// Verifies the checksum. Bytecode from another producer has none, and passes.
llvm::Error checkBytecode(StringRef bytes);

/// Returns whether tfgopt or its tools wrote `bytes` with MLIR 19.
bool isVersion1Bytecode(StringRef bytes);

} // namespace tfgopt

#endif // TFGOPT_TARGET_MLIR_BYTECODE_H
