#include "Dialect/TFG/IR/Dependencies.h"

using namespace tfgopt;

bool tfgopt::outputImpliesToken(Node node) {
  // A fed node does not run at all.
  return node.getInfo() && !node.getInfo()->callsFunctions &&
         !node.has(trait::OptionalInput);
}

bool tfgopt::isStrictInAllInputs(Node node) {
  return outputImpliesToken(node) && !node.has(trait::RequiredInput) &&
         !node.has(trait::MergeLike) && !node.has(trait::IgnoresDeadness) &&
         !node.has(trait::SendRecv);
}

bool tfgopt::isStrictInFrame(Node node) {
  return isStrictInAllInputs(node) && !node.has(trait::EntersFrame) &&
         !node.has(trait::ExitsFrame) && !node.has(trait::AdvancesIteration);
}

Value tfgopt::getEquivalentToken(Value value) {
  if (tf_type::isControl(value.getType()))
    return value;
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    Block *block = argument.getOwner();
    unsigned distance = isa<tfg::FuncOp>(block->getParentOp())
                            ? 1
                            : block->getNumArguments() / 2;
    return block->getArgument(argument.getArgNumber() + distance);
  }
  Node node = Node::producing(value);
  if (!node || !outputImpliesToken(node) || node.has(trait::SwitchLike) ||
      node.has(trait::SendRecv) || node.has(trait::AdvancesIteration))
    return {};
  return node.getToken();
}
