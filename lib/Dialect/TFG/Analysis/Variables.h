// Data flow analysis of the handles and refs of a module's variables.

#ifndef TFGOPT_DIALECT_TFG_ANALYSIS_VARIABLES_H
#define TFGOPT_DIALECT_TFG_ANALYSIS_VARIABLES_H

#include "Dialect/TFG/Analysis/ModuleAnalysis.h"

namespace tfgopt {

/// Returns an id that is equal for all nodes of one variable, table or other
/// resource, and that passes do not change.
std::string getResourceId(Node variableOp);

bool isResource(Value value);

/// Returns whether `value` is a resource, or a ref in its op's signature.
bool isHandle(Value value);

/// Returns whether `node` creates or looks up a resource, not forwards one.
bool holdsResource(Node node);

/// Variables whose handles share an edge, such as two that are passed to one
/// function. They can only be frozen together.
struct VariableGroup {
  SmallVector<Node, 1> variableOps;
  /// Each output and argument that may be a handle of `variableOps`.
  SmallVector<Value> handles;
  /// The ops that read them, other than by taking a ref as a plain tensor.
  SmallVector<Node> reads;
  /// An op or function that may do more than read or forward a handle, or null.
  Operation *escapingUse = nullptr;
};

std::vector<VariableGroup> findVariableGroups(ModuleAnalysis &module);

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_ANALYSIS_VARIABLES_H
