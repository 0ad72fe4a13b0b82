// TensorFlow runs a Merge, a Switch and a NextIteration for each variable that
// a fetch needs, in each iteration. In a small RNN that is a third of the time.

#include "Dialect/TFG/ControlFlow/LoopOptimizations.h"

#include "Dialect/TFG/IR/Dependencies.h"
#include "llvm/ADT/SetVector.h"

using namespace tfgopt;

/// Returns the constant that each iteration adds to variable `i`, or null.
static Attribute getStep(Loop loop, unsigned i) {
  Node add = Node::producing(loop.getNext(i));
  if (!add.has(trait::Adds) || !isMovable(add) ||
      add->getOperand(0) != loop.getArgument(loop.getBody(), i))
    return {};
  Node step = Node::producing(add->getOperand(1));
  return step.has(trait::Constant) && isMovable(step) ? step.getAttr("value")
                                                      : Attribute();
}

void tfgopt::mergeEqualCounters(Loop &loop, unsigned first) {
  llvm::SmallDenseMap<std::pair<Value, Attribute>, unsigned> counters;
  SmallVector<int> kept;
  for (unsigned i = 0; i < loop.size(); ++i) {
    Value init = loop.getInits()[i];
    Attribute step = i < first || mayBeRef(init) ? nullptr : getStep(loop, i);
    unsigned twin =
        step ? counters.try_emplace({init, step}, i).first->second : i;
    if (twin == i) {
      kept.push_back(i);
      continue;
    }
    for (Region &region : loop.getOperation()->getRegions()) {
      Value from = loop.getArgument(region.front(), i);
      Value to = loop.getArgument(region.front(), twin);
      from.replaceAllUsesWith(to);
      getEquivalentToken(from).replaceAllUsesWith(getEquivalentToken(to));
    }
    loop.getOperation()->getResult(i).replaceAllUsesWith(
        loop.getOperation()->getResult(twin));
  }
  if (kept.size() != loop.size())
    loop.rearrange(kept);
}

void tfgopt::redirectControlUsersToInputs(Loop loop) {
  constexpr size_t kMaxControlUsers = 8;
  Operation *op = loop.getOperation();
  Value token = Node(op).getToken();
  if (!llvm::hasNItemsOrLess(token.getUses(), kMaxControlUsers))
    return;
  llvm::SmallSetVector<Operation *, kMaxControlUsers> controlUsers;
  for (Operation *user : token.getUsers())
    if (Node node = Node::getIfNode(user);
        node && !user->getNumRegions() && isStrictInAllInputs(node) &&
        llvm::any_of(node.getInputs(),
                     [&](Value input) { return input.getDefiningOp() == op; }))
      controlUsers.insert(user);
  if (controlUsers.empty() || !isEffectFree(op))
    return;

  llvm::SetVector<Value> inputs(op->operand_begin(), op->operand_end());
  forEachCapture(op, [&](OpOperand &use) { inputs.insert(use.get()); });
  OpBuilder builder(op);
  SmallVector<Value> tokens;
  for (Value input : inputs)
    if (Node node = Node::producing(input);
        !node.has(trait::Constant) || !node.isPure() || node->getNumOperands())
      tokens.push_back(getOrCreateToken(builder, input));
  for (Operation *user : controlUsers) {
    SmallVector<Value> others = getControlOperands(user);
    llvm::erase(others, token);
    setControlOperands(user, others);
    addControlOperands(user, tokens);
  }
}
