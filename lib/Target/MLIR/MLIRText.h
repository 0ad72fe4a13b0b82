// Preprocessing of MLIR text before it is parsed.

#ifndef TFGOPT_TARGET_MLIR_MLIRTEXT_H
#define TFGOPT_TARGET_MLIR_MLIRTEXT_H

#include "Support/MLIR.h"
#include "llvm/Support/Error.h"

namespace tfgopt {

/// Returns the size of the comment, string or word that starts `text`, or 1.
size_t getTokenSize(StringRef text);

/// Rejects `text` on which MLIR would run out of stack or memory: its parser
/// and printer recurse without limit. The error has the line and column.
llvm::Error checkTextLimits(StringRef text);

} // namespace tfgopt

#endif // TFGOPT_TARGET_MLIR_MLIRTEXT_H
