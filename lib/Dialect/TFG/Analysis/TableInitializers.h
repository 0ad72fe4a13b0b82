#ifndef TFGOPT_DIALECT_TFG_ANALYSIS_TABLEINITIALIZERS_H
#define TFGOPT_DIALECT_TFG_ANALYSIS_TABLEINITIALIZERS_H

#include "Dialect/TFG/Analysis/CallGraph.h"

namespace tfgopt {

/// Adds to `live` the nodes of `graph` that fill a lookup table which a live
/// node uses, with their fan-in, and the NoOps that run them, such as
/// `init_all_tables`. No edge leads from a lookup to any of these.
///
/// Such a NoOp loses its edges to the initializers of other tables.
///
/// Returns the initializers and NoOps that it added, which users run by name.
SmallVector<Node> addTableInitializers(Block &graph, CallGraph &calls,
                                       DenseSet<Operation *> &live);

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_ANALYSIS_TABLEINITIALIZERS_H
