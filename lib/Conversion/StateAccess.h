// Classifies nodes by how they access mutable state.

#ifndef TFGOPT_CONVERSION_STATEACCESS_H
#define TFGOPT_CONVERSION_STATEACCESS_H

#include "Dialect/TFG/Analysis/ModuleAnalysis.h"

namespace tfgopt {

/// A write must run even if its outputs are unused. A read need not.
enum class Access { None, Read, Write };

class StateAccess {
public:
  explicit StateAccess(ModuleAnalysis &module);

  /// Returns the access of `node`, including that of its callees.
  Access get(Node node) const;
  Access get(tfg::FuncOp function) const;

  /// If false, execution order is unobservable.
  bool hasWrites() const { return writes; }

private:
  ModuleAnalysis &module;
  DenseMap<Operation *, Access> bodies;
  bool writes = false;
};

} // namespace tfgopt

#endif // TFGOPT_CONVERSION_STATEACCESS_H
