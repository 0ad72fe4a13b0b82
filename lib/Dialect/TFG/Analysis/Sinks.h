#ifndef TFGOPT_DIALECT_TFG_ANALYSIS_SINKS_H
#define TFGOPT_DIALECT_TFG_ANALYSIS_SINKS_H

#include "Dialect/TFG/IR/Node.h"

namespace tfgopt {

/// Returns the default outputs: the nodes of `graph` without users, outside TF1
/// loops and branches. If there are none, returns all nodes, so none is pruned.
SmallVector<Node> findFetchableSinks(Block &graph);

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_ANALYSIS_SINKS_H
