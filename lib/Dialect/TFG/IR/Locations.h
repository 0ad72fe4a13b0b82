// Where a node came from. Its location is
//
//   "node"                                  in the graph
//   "node"("@function")                     in a function
//   "node"(fused<origin>["@function", callsite(...), "original@f", ...])
//
// The last form carries debug info: the Python stack that made the node, and
// the nodes that it replaced. `origin` holds their names exactly, for export.

#ifndef TFGOPT_DIALECT_TFG_IR_LOCATIONS_H
#define TFGOPT_DIALECT_TFG_IR_LOCATIONS_H

#include "Support/MLIR.h"

namespace tfgopt {

/// A NodeDef's `experimental_debug_info`.
struct NodeOrigin {
  ArrayAttr nodeNames, functionNames;
};

Location getFunctionLoc(MLIRContext *context, StringRef name);

/// `function` and `stack` may be null.
Location getNodeLoc(StringAttr name, LocationAttr function, LocationAttr stack,
                    std::optional<NodeOrigin> origin);

std::optional<NodeOrigin> getNodeOrigin(Location loc);

bool hasDebugInfo(Location loc);

/// Returns text such as `node 'x' in function 'f'`, or `line 3, column 7` for
/// parsed text. Empty if `loc` is unknown.
std::string describeLocation(Location loc);

/// Returns the Python stack, innermost first, as `file:line in function`.
SmallVector<std::string> describeStack(Location loc);

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_IR_LOCATIONS_H
