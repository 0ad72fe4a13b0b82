// A common interface to the ten region control-flow ops.

#ifndef TFGOPT_DIALECT_TFG_IR_REGIONS_H
#define TFGOPT_DIALECT_TFG_IR_REGIONS_H

#include "Dialect/TFG/IR/Node.h"

namespace tfgopt {

enum class ControlFlowKind { If, Case, While, For };

/// Returns the kind of a functional or region control-flow `op`, or nullopt.
std::optional<ControlFlowKind> getControlFlowKind(Operation *op);

bool isLoopRegion(Operation *op);
bool isBranchRegion(Operation *op);

/// Creates the op of `type`, such as `StatelessIfRegion`, with an empty block
/// in each region.
Node createRegionOp(OpBuilder &builder, Location loc, StringRef type,
                    ValueRange inputs, ValueRange controls, TypeRange outputs,
                    NamedAttrList attrs, unsigned numRegions);

/// Adds to a loop's `block` one argument per type, and then their tokens.
void addLoopArguments(Block &block, TypeRange types);

/// Sets or replaces the terminator of `block`: `condition` if there is a
/// `predicate`, otherwise `yield`.
void setTerminator(Block &block, ValueRange values, ValueRange controls,
                   Value predicate = {});

/// Also updates the operand segment sizes of terminators and region ops.
void setControlOperands(Operation *op, ArrayRef<Value> tokens);
void addControlOperands(Operation *op, ValueRange tokens);

/// Returns whether `value` is defined outside `op`.
inline bool isCaptured(Value value, Operation *op) {
  return !op->isAncestor(value.getParentBlock()->getParentOp());
}

/// Calls `fn` on each use, in the regions of `op`, of a value from outside.
void forEachCapture(Operation *op, function_ref<void(OpOperand &)> fn);

/// Makes the captured tokens that `shouldLift` selects control inputs of `op`.
void liftCapturedTokens(Operation *op, function_ref<bool(Value)> shouldLift);

/// Returns whether `op` and all ops in its regions are pure.
bool isEffectFree(Operation *op);

/// Returns the source of `value`, skipping Identities without control inputs.
Value skipIdentities(Value value);

/// Like `skipIdentities`, but also skips Identities with control inputs.
Value getCopiedValue(Value value);

/// Returns the constant that `value` is or copies, or null.
ElementsAttr getConstantValue(Value value);

/// Returns a token equivalent to `value`, creating an Identity if necessary.
Value getOrCreateToken(OpBuilder &builder, Value value);

/// Returns whether `node` is pure and has no control edge.
bool isMovable(Node node);

/// Returns the region of a sibling op that contains all users of `op`, or null.
Region *findOnlyUsingRegion(Operation *op);

/// The variables of a WhileRegion or ForRegion.
class Loop {
public:
  explicit Loop(Operation *op) : op(op) {}

  Operation *getOperation() const { return op; }
  unsigned size() const { return op->getNumResults() - 1; }
  /// Returns null for a ForRegion.
  Block *getCondition() const {
    return op->getNumRegions() == 2 ? &op->getRegion(0).front() : nullptr;
  }
  Block &getBody() const { return op->getRegions().back().front(); }

  OperandRange getInits() const {
    return getDataOperands(op).take_back(size());
  }
  /// Returns the argument for variable `i` in `block`, one of the loop's.
  BlockArgument getArgument(Block &block, unsigned i) const {
    return block.getArgument(block.getNumArguments() / 2 - size() + i);
  }
  /// Returns the value of variable `i` for the next iteration.
  Value getNext(unsigned i) const { return getBody().back().getOperand(i); }

  /// Returns whether the condition forwards each variable, as a While's does.
  bool forwardsVariables() const;

  /// Replaces the op by one whose variable `i` is the old variable
  /// `sources[i]`. An entry of -1 adds an invariant variable, initialized from
  /// the next of `inits`. Only the terminators may still use an omitted
  /// variable.
  void rearrange(ArrayRef<int> sources, ValueRange inits = {});

private:
  Operation *op;
};

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_IR_REGIONS_H
