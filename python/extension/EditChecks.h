// Rejects the edits from Python that would corrupt the IR, or free operations
// that a running pipeline or rule points to.

#ifndef TFGOPT_PYTHON_EDITCHECKS_H
#define TFGOPT_PYTHON_EDITCHECKS_H

#include "Bindings.h"

namespace tfgopt {

/// Records, during its lifetime, that C++ code is traversing an operation and
/// may call Python.
class Traversal {
public:
  enum class Kind {
    /// `PassManager.run`, or a Python pass. The operation must stay in place.
    Pipeline,
    Pass,
    /// A rule. Each operation of the module must stay in place.
    Rule,
  };

  /// Throws if a traversal of `op` would disturb one that is active.
  Traversal(Operation *op, Kind kind);
  ~Traversal();
  Traversal(const Traversal &) = delete;

  /// Returns the root of the innermost `PassManager.run` around `op`, or null.
  static Operation *findPipelineRoot(Operation *op);

  Operation *const op;
  const Kind kind;
};

/// Returns the outermost operation around `op`, or `op` itself.
Operation *getTopLevelOp(Operation *op);

} // namespace tfgopt

#endif // TFGOPT_PYTHON_EDITCHECKS_H
