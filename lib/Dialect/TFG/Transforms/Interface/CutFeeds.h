#ifndef TFGOPT_DIALECT_TFG_TRANSFORMS_INTERFACE_CUTFEEDS_H
#define TFGOPT_DIALECT_TFG_TRANSFORMS_INTERFACE_CUTFEEDS_H

#include "Dialect/TFG/IR/Node.h"

namespace tfgopt {

/// Returns whether `tfg-cut-feeds` has yet to rewrite the fed `node`.
bool needsCutting(Node node);

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_TRANSFORMS_INTERFACE_CUTFEEDS_H
