#ifndef TFGOPT_DIALECT_TFG_ANALYSIS_CALLGROUP_H
#define TFGOPT_DIALECT_TFG_ANALYSIS_CALLGROUP_H

#include "Dialect/TFG/Analysis/ModuleAnalysis.h"
#include "llvm/ADT/SetVector.h"

namespace tfgopt {

/// Functions that must keep equal arguments, because one If, Case or While runs
/// them, and the nodes that call them.
struct CallGroup {
  llvm::SmallSetVector<Operation *, 2> functions, sites;
};

/// Returns the group that has the function `first`.
CallGroup collectCallGroup(tfg::FuncOp first, ModuleAnalysis &module);

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_ANALYSIS_CALLGROUP_H
