#ifndef TFGOPT_DRIVER_OUTPUT_H
#define TFGOPT_DRIVER_OUTPUT_H

#include "Driver/Model.h"

namespace tfgopt {

/// Returns an error if `path` is `inputPath` or is inside that directory.
llvm::Error checkOutputPath(StringRef path, StringRef inputPath);

/// Writes `bytes` atomically. `-` is standard output. `removesOnSignal` is for
/// tools: LLVM then sets signal handlers to remove the partial file.
llvm::Error writeFile(StringRef path, const Rope &bytes,
                      bool removesOnSignal = true);

/// Writes `model` with `writeFile`, unless `checkOutputPath` rejects `path`.
llvm::Error writeModel(const Model &model, const Format &format, StringRef path,
                       StringRef inputPath);

/// Prints `error`, if there is one, and returns a tool's exit status.
int reportToolError(llvm::Error error);

} // namespace tfgopt

#endif // TFGOPT_DRIVER_OUTPUT_H
