// Passes that are written in another language.

#ifndef TFGOPT_DRIVER_EXTERNALPASS_H
#define TFGOPT_DRIVER_EXTERNALPASS_H

#include "Support/MLIR.h"

namespace tfgopt {

/// Takes the op and the text between the pass's braces.
using ExternalPassBody = std::function<LogicalResult(Operation *, StringRef)>;

/// Registers a pass that can run on any op. Fails if the name is taken.
LogicalResult registerExternalPass(StringRef name, StringRef summary,
                                   ExternalPassBody body);

} // namespace tfgopt

#endif // TFGOPT_DRIVER_EXTERNALPASS_H
