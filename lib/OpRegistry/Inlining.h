// Conditions that prevent inlining a function, in either dialect.

#ifndef TFGOPT_OPREGISTRY_INLINING_H
#define TFGOPT_OPREGISTRY_INLINING_H

#include "OpRegistry/OpInfo.h"

namespace tfgopt {

/// Returns whether each copy of `op` has its own state: a seeded generator, or
/// a resource keyed by node name. All calls of a function share that state, and
/// inlined copies would not. `info` may be null.
bool hasPrivateState(Operation *op, const OpInfo *info);

/// Returns whether the function or call `op` must be kept, with its signature:
/// XLA compiles it, or a runtime or converter may substitute an implementation.
/// TensorFlow's attributes have `prefix` before their names.
bool isMarkedForCompiler(Operation *op, StringRef prefix = "tf.");

} // namespace tfgopt

#endif // TFGOPT_OPREGISTRY_INLINING_H
