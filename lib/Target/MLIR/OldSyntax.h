#ifndef TFGOPT_TARGET_MLIR_OLDSYNTAX_H
#define TFGOPT_TARGET_MLIR_OLDSYNTAX_H

#include "Support/MLIR.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace tfgopt {

/// Returns a copy of `bytes` for MLIR's parser. Rewrites older TensorFlow
/// syntax, keeping line numbers: MLIR has no hook to parse `opaque<"tf",
/// "0x...">`, `!tf.string`, `#tf.shape<>` or a bare `func`. Upgrades old
/// bytecode with the dialects of `registry`. Rejects text that exceeds our
/// limits, and corrupt bytecode.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
prepareMLIR(StringRef bytes, const DialectRegistry &registry,
            StringRef name = "");

} // namespace tfgopt

#endif // TFGOPT_TARGET_MLIR_OLDSYNTAX_H
