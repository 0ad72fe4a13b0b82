// Runs Python passes inside MLIR's pass manager.

#ifndef TFGOPT_PYTHON_PASSES_H
#define TFGOPT_PYTHON_PASSES_H

#include "Bindings.h"

namespace tfgopt {

/// A context that C++ owns until a Python pass runs in it. From then on Python
/// owns it, since the pass may keep types and attributes. Models that run no
/// Python pass thus never load the bindings. Needs the GIL.
class SharedContext {
public:
  SharedContext();
  ~SharedContext();
  SharedContext(const SharedContext &) = delete;

  MLIRContext *get() const { return context; }

  /// Does nothing unless a SharedContext still owns `context`.
  static void transferToPython(MLIRContext *context);

private:
  MLIRContext *context;
  nb::object pythonOwner;
};

/// Throws the exception that ended the last Python pass on this thread, if any.
/// An exception cannot unwind through the pass manager, so it is deferred.
void rethrowPassException();

} // namespace tfgopt

#endif // TFGOPT_PYTHON_PASSES_H
