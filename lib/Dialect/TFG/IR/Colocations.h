// The `_class` attribute, which names the nodes that a node is placed with.

#ifndef TFGOPT_DIALECT_TFG_IR_COLOCATIONS_H
#define TFGOPT_DIALECT_TFG_IR_COLOCATIONS_H

#include "Support/MLIR.h"

namespace tfgopt {

/// Renames each `loc:@name` in `_class`, or drops it if `rename` returns null.
void updateColocations(Block &block,
                       function_ref<StringAttr(StringRef)> rename);

/// Drops colocations with erased nodes, which TensorFlow would reject.
void dropStaleColocations(Block &block);

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_IR_COLOCATIONS_H
