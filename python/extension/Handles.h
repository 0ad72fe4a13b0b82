// Tracks the Python handles of operations, and invalidates them before C++
// changes or frees the IR. Hooks.h states the invariant.

#ifndef TFGOPT_PYTHON_HANDLES_H
#define TFGOPT_PYTHON_HANDLES_H

#include "Bindings.h"

namespace tfgopt {

/// Invalidates the handle of `op` itself, if it has one.
void invalidateHandle(Operation *op);

/// Invalidates the handles of the operations nested in `root`, in time linear
/// in the number of those operations.
void invalidateNestedHandles(Operation *root);

/// The same, in time linear in the number of all valid handles.
void scanAndInvalidateNestedHandles(Operation *root);

/// Makes handles to the blocks and block arguments of `owner` check from now on
/// that `owner` still has them.
void notifyBlocksChanged(Operation *owner);

/// Returns whether an operation outside `root` uses a result of `root`, or a
/// value that is defined in it.
bool hasExternalUses(Operation *root);

/// Replaces each use outside `root` of a value defined in `root` by a
/// placeholder. The user, a detached clone for example, then fails
/// verification, and C++ cannot reach it from `root`.
void unlinkExternalUses(Operation *root);

} // namespace tfgopt

#endif // TFGOPT_PYTHON_HANDLES_H
