// Steps on control flow in region form.

#ifndef TFGOPT_DIALECT_TFG_CONTROLFLOW_LOOPOPTIMIZATIONS_H
#define TFGOPT_DIALECT_TFG_CONTROLFLOW_LOOPOPTIMIZATIONS_H

#include "Dialect/TFG/IR/Regions.h"

namespace tfgopt {

/// Calls `fn`, which may replace it, on each loop in `root`, inner ones first.
inline void forEachLoop(Operation *root, function_ref<void(Loop)> fn) {
  SmallVector<Loop> loops;
  root->walk([&](Operation *op) {
    if (isLoopRegion(op) && Loop(op).forwardsVariables())
      loops.emplace_back(op);
  });
  llvm::for_each(loops, fn);
}

/// Prepends a counter and an unlimited maximum to the variables of `loop`, as
/// TF2 does. tf2onnx assumes that these are the first two of any While.
void addCounterVariables(Loop loop);

/// Returns 2 if `loop` may start with such a pair of variables, otherwise 0.
unsigned countCounterVariables(Loop loop);

/// Turns the invariant variables from index `first` on into captures. With
/// `keepsOrder`, their users still depend on `loop`.
void eliminatePassthroughVariables(Loop &loop, unsigned first, bool keepsOrder);

/// Merges the variables from index `first` on with equal initial values and
/// constant steps, such as `dynamic_rnn`'s time and iteration count.
void mergeEqualCounters(Loop &loop, unsigned first);

/// If a node has both a data and a control dependency on the pure `loop`, moves
/// the latter to the loop's inputs, so TensorFlow can prune other variables.
void redirectControlUsersToInputs(Loop loop);

/// Moves each pure node that only one branch uses into that branch. Calls
/// `onSunk` with the node and its new parent op.
void sinkIntoBranches(Block &block,
                      function_ref<void(Node, Node)> onSunk = nullptr);

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_CONTROLFLOW_LOOPOPTIMIZATIONS_H
