// The conditions under which a node of a graph with TF1 control flow runs.

#ifndef TFGOPT_DIALECT_TFG_CONTROLFLOW_GUARDS_H
#define TFGOPT_DIALECT_TFG_CONTROLFLOW_GUARDS_H

#include "Dialect/TFG/IR/Node.h"

namespace tfgopt {

/// A conjunction of conditions, outermost first, as a path in a tree. Null has
/// none. In a frame, the loop's own condition is always the outermost.
struct Guard {
  /// The `branchIndex` of the point where the branches merge.
  static constexpr unsigned kJoin = ~0u;

  const Guard *parent;
  Value predicate;
  /// The output of the Switch that is live.
  unsigned branchIndex, numBranches;
  /// The length of the path.
  unsigned depth;
  bool isLoopCondition;

  static unsigned getDepth(const Guard *guard) {
    return guard ? guard->depth : 0;
  }
  /// Returns the guard of the first `length` conditions.
  const Guard *getPrefix(unsigned length) const;
};

/// Interns guards, so that each path has one object.
class GuardTable {
public:
  /// Nesting beyond this has no functional form.
  static constexpr unsigned kMaxDepth = 256;

  /// Returns the guard for a contradiction: the node never runs.
  static const Guard *never();

  /// Returns the conjunction of `guard` and `condition`, ignoring its parent.
  const Guard *add(const Guard *guard, Guard condition);
  const Guard *conjoin(const Guard *a, const Guard *b);

  /// Returns the branch index that `guard` requires of `predicate`, if any.
  static std::optional<unsigned> findBranchIndex(const Guard *guard,
                                                 Value predicate);
  /// Returns the conditions of `a` that are also in `b`.
  const Guard *intersect(const Guard *a, const Guard *b);

private:
  const Guard *intern(const Guard *parent, Guard condition);

  llvm::BumpPtrAllocator allocator;
  DenseMap<std::tuple<const Guard *, Value, unsigned>, const Guard *> paths;
  DenseMap<std::pair<const Guard *, const Guard *>, const Guard *> conjunctions;
};

/// Determines the live input of a Merge from predicates.
struct DecisionTree {
  /// For a leaf, the input.
  unsigned input = 0;
  /// Otherwise a guard that ends in `kJoin`, and a subtree for each branch.
  const Guard *join = nullptr;
  std::vector<DecisionTree> subtrees = {};
};

/// Returns the tree that selects among the guarded `inputs`, or nullopt unless
/// exactly one is provably live whenever `common` holds.
std::optional<DecisionTree>
findDecisionTree(GuardTable &table, const Guard *common,
                 ArrayRef<std::pair<unsigned, const Guard *>> inputs);

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_CONTROLFLOW_GUARDS_H
