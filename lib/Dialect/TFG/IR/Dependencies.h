// What an edge implies in TensorFlow's executor, where it carries an order, a
// loop frame and a live or dead signal as well as a value.

#ifndef TFGOPT_DIALECT_TFG_IR_DEPENDENCIES_H
#define TFGOPT_DIALECT_TFG_IR_DEPENDENCIES_H

#include "Dialect/TFG/IR/Node.h"

namespace tfgopt {

/// Returns whether `node` runs only after all its inputs have arrived live.
/// False for a call: TensorFlow inlines it, and each output then depends only
/// on the inputs that it needs.
bool isStrictInAllInputs(Node node);

/// Like `isStrictInAllInputs`, but `node` must also keep frame and iteration.
bool isStrictInFrame(Node node);

/// Returns whether a live output implies that `node` has completed.
bool outputImpliesToken(Node node);

/// Returns a control token with the same timing and liveness as `value`, or
/// null if there is none, as for an output of a Switch.
Value getEquivalentToken(Value value);

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_IR_DEPENDENCIES_H
