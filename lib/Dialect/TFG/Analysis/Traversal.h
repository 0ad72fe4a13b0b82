// Graph traversals. MLIR's own sort is quadratic, and its slices recurse.

#ifndef TFGOPT_DIALECT_TFG_ANALYSIS_TRAVERSAL_H
#define TFGOPT_DIALECT_TFG_ANALYSIS_TRAVERSAL_H

#include "Dialect/TFG/IR/Node.h"

namespace tfgopt {

/// Calls `fn` on each op in `op`'s own block that `op`, or anything in its
/// regions, uses. An op may be visited repeatedly.
template <typename Fn>
void forEachProducer(Operation *op, Fn fn) {
  auto visit = [&](Operation *user) {
    for (Value operand : user->getOperands())
      if (Operation *producer = operand.getDefiningOp();
          producer && producer->getBlock() == op->getBlock())
        fn(producer);
  };
  if (op->getNumRegions())
    op->walk(visit);
  else
    visit(op);
}

/// Returns whether the Merge input `input` comes from the previous iteration.
inline bool isBackEdge(Value input) {
  return Node::producing(input).has(trait::AdvancesIteration);
}

/// Returns whether `node` is the Merge of a loop variable.
inline bool isLoopHead(Node node) {
  return node.has(trait::MergeLike) &&
         llvm::any_of(node.getInputs(), isBackEdge);
}

/// Returns whether `node` is an Enter whose value is visible in all iterations.
inline bool isInvariant(Node node) {
  auto flag = node.has(trait::EntersFrame)
                  ? node.getAttr<BoolAttr>("is_constant")
                  : nullptr;
  return flag && flag.getValue();
}

/// Returns the ops of `block` in a stable topological order, ignoring back
/// edges from NextIteration to Merge. Ops on any other cycle, and their users,
/// come last, before the terminator.
std::vector<Operation *> getTopologicalOrder(Block &block);

/// Returns the first op of `block` that precedes one of its producers, or null.
Operation *findUnsortedOp(Block &block);

/// Sorts `block` topologically. Returns whether any op moved.
bool sortBlock(Block &block);

/// Returns a topological order with, if possible, a loop's Enters all first.
std::vector<Operation *> getOrderByFrames(Block &block);

/// Returns which of the `count` vertices are on a cycle or between two cycles.
BitVector findCyclicVertices(size_t count,
                             ArrayRef<std::pair<unsigned, unsigned>> edges);

/// Adds `root` and its fan-in to `reached`. Calls `onReached` on each new op.
void addFanIn(Operation *root, DenseSet<Operation *> &reached,
              function_ref<void(Operation *)> onReached = nullptr);

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_ANALYSIS_TRAVERSAL_H
