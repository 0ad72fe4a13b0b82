// The loops and conditionals of a body with TF1 control flow, and which of them
// have a functional form. It follows edges and frames, never node names.

#ifndef TFGOPT_DIALECT_TFG_CONTROLFLOW_V1STRUCTURE_H
#define TFGOPT_DIALECT_TFG_CONTROLFLOW_V1STRUCTURE_H

#include "Dialect/TFG/ControlFlow/Guards.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/SetVector.h"

#include <deque>

namespace tfgopt {

/// One loop.
struct Frame {
  Frame *parent;
  /// The condition under which the loop runs, in the parent frame.
  const Guard *guard;
  Node firstEnter;
  unsigned depth;
  Node loopCond = {};
  /// The Merge of each variable.
  SmallVector<Node> heads = {};
  SmallVector<Node> enters = {};
  /// The minimum guard depth of its condition and of its side effects.
  unsigned leastEntryDepth = ~0u;
};

/// Returns whether `frame` is in a branch with contradictory conditions.
inline bool neverRuns(const Frame *frame) {
  return frame && frame->guard == GuardTable::never();
}

/// A node's frame and guard. An Enter is outside its frame, an Exit inside.
struct ControlFlowContext {
  /// Null at the top level.
  Frame *frame = nullptr;
  const Guard *guard = nullptr;
};

class V1Structure {
public:
  struct Problem {
    Node node;
    std::string reason;
  };

  V1Structure(Block &block, const SymbolTable &symbols);

  /// Returns the nodes in topological order.
  ArrayRef<Operation *> getOrder() const { return order; }

  /// Returns whether `op` is part of a loop or conditional, and all loops and
  /// conditionals connected to it have a functional form.
  bool isConvertible(Operation *op) const;

  ControlFlowContext getControlFlowContext(Operation *op) const {
    return states[indices.lookup(op)].flowContext;
  }
  /// For an output of a Switch, this has one condition more than the node's.
  const Guard *getGuard(Value value) const {
    return getValueState(value).flowContext.guard;
  }
  /// `merge` must not be a loop head, and must be live on some run.
  const DecisionTree &getDecisionTree(Node merge) const {
    return decisionTrees.find(merge.getOperation())->second;
  }

  /// Returns the predicates of all guards.
  auto getPredicates() const {
    return llvm::make_first_range(branchCountByPredicate);
  }

  /// Returns the frames, outermost first.
  std::deque<Frame> &getFrames() { return frames; }
  GuardTable &getGuards() { return guards; }

  /// Returns one problem for each construct that has no functional form.
  ArrayRef<Problem> getProblems() const { return problems; }

private:
  struct State {
    ControlFlowContext flowContext;
    /// It follows a Merge whose liveness no guard describes.
    bool isOpaque = false;
    /// It is impure and runs before the loop's condition is evaluated.
    bool isImpureHeader = false;
    bool isInvolved = false;
    /// The guard outside its loop that must hold for it to be live.
    const Guard *entry = nullptr;
  };

  State getValueState(Value value) const;
  Value getPredicate(Value value, Frame *frame);
  std::optional<unsigned> findOuterBranchIndex(Value predicate, Frame *frame,
                                               unsigned numBranches);
  void reject(Node node, const Twine &reason);
  void connect(Operation *a, Operation *b);

  void visit(Node node, State &state);
  void assignToLoopPart(Node node, State &state);
  void visitMerge(Node merge, State &state);
  void visitEnter(Node enter, const State &state);
  void visitSwitch(Node node, const State &state);
  void checkMember(Node node, const State &state);
  void checkMovedTrigger(Operation *trigger);
  void checkEnters(Frame &frame);
  void checkLoop(Frame &frame);
  void checkTerminator(Operation *terminator);
  void checkLoopsAreAcyclic();
  void checkEffectsOfFetches(OperandRange fetches);

  const SymbolTable &symbols;
  std::vector<Operation *> order;
  DenseMap<Operation *, unsigned> indices;
  std::vector<State> states;
  /// For the results of Switch, Enter and Exit, which differ from their node's.
  DenseMap<Value, State> valueStates;
  bool needsRefs = false;

  GuardTable guards;
  std::deque<Frame> frames;
  DenseMap<std::pair<Frame *, Attribute>, Frame *> framesByName;
  /// The first value known to be equal to each predicate.
  DenseMap<Value, Value> predicates;
  DenseMap<std::pair<Frame *, Value>, Value> enteredPredicates;
  DenseMap<Value, unsigned> branchCountByPredicate;
  DenseMap<Operation *, DecisionTree> decisionTrees;
  llvm::SetVector<Operation *> movedTriggers;

  llvm::IntEqClasses constructs;
  std::vector<Problem> problems;
  DenseSet<unsigned> rejected;
};

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_CONTROLFLOW_V1STRUCTURE_H
