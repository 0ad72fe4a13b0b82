// Wraps nodes in IfRegion and CaseRegion ops, given only the guard of each. The
// Switches are already gone: no edge carries deadness any more.

#ifndef TFGOPT_DIALECT_TFG_CONTROLFLOW_BRANCHBUILDER_H
#define TFGOPT_DIALECT_TFG_CONTROLFLOW_BRANCHBUILDER_H

#include "Dialect/TFG/ControlFlow/Guards.h"

namespace tfgopt {

class BranchBuilder {
public:
  ~BranchBuilder();

  const Guard *getGuard(Operation *op) const { return guards.lookup(op); }
  void setGuard(Operation *op, const Guard *guard) { guards[op] = guard; }

  /// Tracks the guard predicate `predicate` across node replacements.
  void trackPredicate(Value predicate);

  /// Returns a placeholder for `values[i]` on branch `i` of `join`, a guard
  /// that ends in `kJoin`. It has the name of the op that will replace it.
  Node createJoin(OpBuilder &builder, Node merge, const Guard *join,
                  ValueRange values);

  /// Wraps the `ops` whose guards are longer than `depth`, and returns the ops
  /// left outside. No path between two of them may leave `ops`.
  std::vector<Operation *> build(ArrayRef<Operation *> ops, unsigned depth) {
    return build(ops, depth, Overrides());
  }

private:
  /// Predicates that are read through an output of another op.
  using Overrides = DenseMap<Value, Operation *>;

  std::vector<Operation *> build(ArrayRef<Operation *> ops, unsigned depth,
                                 const Overrides &overrides);
  Operation *createTrackingOp(Value value);
  Value getPredicate(const Guard *guard, const Overrides &overrides) const;
  Operation *wrap(ArrayRef<Operation *> members, unsigned depth,
                  const Overrides &overrides,
                  std::vector<std::vector<Operation *>> &branches);

  DenseMap<Operation *, const Guard *> guards;
  /// Maps each predicate to a detached op whose operand tracks replacements.
  DenseMap<Value, Operation *> predicates;
  std::vector<Operation *> trackingOps;
};

/// Returns the token of each node in `block` that has a side effect.
SmallVector<Value> findEffects(Block &block);

/// Returns the name prefix for nodes that are created for `node`.
std::string getScope(Node node);

/// Returns the attribute that makes TensorFlow lower an op to Switch and Merge.
NamedAttribute getLoweringAttr(Builder &builder);

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_CONTROLFLOW_BRANCHBUILDER_H
