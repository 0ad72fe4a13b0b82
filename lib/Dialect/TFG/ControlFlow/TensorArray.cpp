#include "Dialect/TFG/ControlFlow/TensorArray.h"

#include "Dialect/TFG/IR/RegionOps.h"
#include "llvm/ADT/SetVector.h"

using namespace tfgopt;

static bool isWriter(Node node) {
  return node.is(tfop::TensorArrayWriteV3) ||
         node.is(tfop::TensorArrayScatterV3);
}

static bool isReader(Node node) {
  return node.is(tfop::TensorArrayReadV3) || node.is(tfop::TensorArrayGatherV3);
}

static bool isAccess(Node node) {
  return (isWriter(node) || isReader(node) ||
          node.is(tfop::TensorArraySizeV3)) &&
         node.matchesSignature() && !node.isFed();
}

/// Returns whether `writer` is sure to run after all of `readers`. The search
/// is short, so that the pass stays linear.
static bool dependsOnAllReaders(Node writer, ArrayRef<Node> readers) {
  constexpr size_t kMaxVisited = 1000;
  llvm::SmallSetVector<Operation *, 16> earlier;
  earlier.insert(writer.getOperation());
  for (size_t i = 0; i < std::min(earlier.size(), kMaxVisited); ++i)
    if (Node node(earlier[i]); node.isPure() || isAccess(node))
      for (Value operand : node->getOperands())
        if (Node producer = Node::producing(operand))
          earlier.insert(producer.getOperation());
  return llvm::all_of(readers, [&](Node reader) {
    return earlier.contains(reader.getOperation());
  });
}

TensorArray::TensorArray(Node creator) : creator(creator) { (void)analyze(); }

LogicalResult TensorArray::notifyMatchFailure(StringRef reason) {
  failureReason = reason;
  return failure();
}

LogicalResult TensorArray::addAccess(Node access, OpOperand &use,
                                     State &state) {
  if (access->getOperand(0) != getHandle() ||
      use.getOperandNumber() != access.getInputs().size() - 1)
    return notifyMatchFailure(
        "its flow has another use than to order its accesses");
  if (access.is(tfop::TensorArraySizeV3)) {
    sizes.push_back(access);
    return success();
  }
  Value element =
      isWriter(access) ? access->getOperand(2) : access->getResult(0);
  if (tf_type::getDType(element.getType()) !=
      tf_type::getDType(getElementType()))
    return notifyMatchFailure("it is accessed with another dtype than its own");
  (isWriter(access) ? writers : readers).push_back(access);
  if (isReader(access))
    state.readers.push_back(access);
  return success();
}

FailureOr<TensorArray::State> TensorArray::collectUses(Value flow) {
  State state;
  size_t copy = flows.size();
  for (flows.push_back(flow); copy < flows.size(); ++copy) {
    for (OpOperand &use : flows[copy].getUses()) {
      Operation *user = use.getOwner();
      Node node = Node::getIfNode(user);
      if (node.is(tfop::Identity) && node.isPure()) {
        flows.push_back(node->getResult(0));
        continue;
      }
      if (isAccess(node)) {
        if (failed(addAccess(node, use, state)))
          return failure();
        if (!isWriter(node))
          continue;
      } else if (!isLoopRegion(user) &&
                 !isa<tfg::YieldOp, tfg::ConditionOp>(user)) {
        return notifyMatchFailure(
            "its flow has another use than to order its accesses");
      }
      if (user->getBlock() != flow.getParentBlock())
        return notifyMatchFailure(
            "it is written in a branch, or in a loop that does not "
            "carry its flow");
      if (std::exchange(state.next, &use))
        return notifyMatchFailure("its writes do not form one chain");
    }
  }
  return state;
}

LogicalResult TensorArray::followLoop(Loop loop, unsigned variable) {
  isLoopVariable = true;
  if (!loop.forwardsVariables())
    return notifyMatchFailure(
        "a loop's condition changes the loop's variables");
  if (Block *condition = loop.getCondition()) {
    FailureOr<State> state =
        collectUses(loop.getArgument(*condition, variable));
    if (failed(state))
      return failure();
    if (!state->readers.empty())
      return notifyMatchFailure("a write may overtake a read");
  }
  FailureOr<State> last =
      followChain(loop.getArgument(loop.getBody(), variable));
  if (failed(last))
    return failure();
  if (last->next != &loop.getBody().back().getOpOperand(variable))
    return notifyMatchFailure("its writes do not form one chain");
  return success();
}

/// Returns the last state in the block of `flow`.
FailureOr<TensorArray::State> TensorArray::followChain(Value flow) {
  while (true) {
    FailureOr<State> state = collectUses(flow);
    if (failed(state) || !state->next)
      return state;
    Operation *consumer = state->next->getOwner();
    Node node = Node::getIfNode(consumer);
    if (!state->readers.empty() &&
        !(isWriter(node) && dependsOnAllReaders(node, state->readers)))
      return notifyMatchFailure("a write may overtake a read");
    if (!node)
      return state;
    if (flow == getFirstFlow() && flows.size() == 1 && state->readers.empty())
      firstConsumer = consumer;
    if (isWriter(node)) {
      flow = node->getResult(0);
      continue;
    }
    Loop loop(consumer);
    unsigned variable = state->next->getOperandNumber() -
                        loop.getInits().getBeginOperandIndex();
    if (failed(followLoop(loop, variable)))
      return failure();
    flow = consumer->getResult(variable);
  }
}

LogicalResult TensorArray::analyze() {
  if (!creator.matchesSignature() || creator.isFed() ||
      !creator.getAttr<TypeAttr>("dtype"))
    return notifyMatchFailure("it is fed or malformed");
  if (auto grows = creator.getAttr<BoolAttr>("dynamic_size");
      !grows || grows.getValue())
    return notifyMatchFailure("it has a dynamic size");
  if (llvm::is_contained({DType::Resource, DType::Variant},
                         tf_type::getDType(getElementType())))
    return notifyMatchFailure("it holds resources or variants");
  if (mayBeRef(getSize()))
    return notifyMatchFailure("its size is a TF1 variable");
  for (Operation *user : getHandle().getUsers())
    if (!isAccess(Node::getIfNode(user)))
      return notifyMatchFailure(
          "its handle has another use than to read, write, gather, "
          "scatter or take the size");

  FailureOr<State> last = followChain(getFirstFlow());
  if (failed(last))
    return failure();
  if (last->next)
    return notifyMatchFailure("its flow leaves the region that creates it");
  if (!llvm::hasNItems(getHandle().getUses(),
                       writers.size() + readers.size() + sizes.size()))
    return notifyMatchFailure("an access is not ordered by its flow");
  for (Node reader : last->readers)
    lastReaders.insert(reader.getOperation());
  return success();
}
