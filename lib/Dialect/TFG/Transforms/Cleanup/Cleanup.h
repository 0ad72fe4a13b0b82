// The passes of this directory that other passes run as steps.

#ifndef TFGOPT_DIALECT_TFG_TRANSFORMS_CLEANUP_CLEANUP_H
#define TFGOPT_DIALECT_TFG_TRANSFORMS_CLEANUP_CLEANUP_H

#include "Dialect/TFG/Rewrite/RewriteDriver.h"

namespace tfgopt {

void removeIdentities(GraphEditor &editor);
void simplifyControlEdges(GraphEditor &editor);
void mergeConstants(GraphEditor &editor);
void eliminateCommonSubexpressions(GraphEditor &editor);

/// Merges equal pure nodes, among those for which `filter` returns true.
void mergeEqualNodes(GraphEditor &editor, function_ref<bool(Node)> filter);

/// Erases the functions that nothing needs. Returns whether there were any.
bool pruneFunctions(ModuleOp module);

/// Returns a `tfg-toposort` that fails on a cycle which is no loop. TensorFlow
/// rejects such a graph too, and rewrites rely on there being none.
std::unique_ptr<Pass> createCheckedToposort();

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_TRANSFORMS_CLEANUP_CLEANUP_H
