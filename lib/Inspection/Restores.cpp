#include "Inspection/Restores.h"

#include "Dialect/TFG/Analysis/Calls.h"
#include "Dialect/TFG/Analysis/DependencyInfo.h"
#include "Dialect/TFG/Analysis/Traversal.h"
#include "Dialect/TFG/Analysis/Variables.h"

#include <deque>

using namespace tfgopt;

namespace {

/// One run of a function. That of the graph has no call.
struct Frame {
  Node call;
  Frame *caller = nullptr;
  tfg::FuncOp function;
  DenseMap<Operation *, Frame *> callees{0};
};

/// A value in one run of its function.
struct Origin {
  Value value;
  Frame *frame;

  Node getNode() const { return Node::producing(value); }
  Origin getInput(unsigned i) const {
    return {getNode()->getOperand(i), frame};
  }
};

class RestoreFinder {
public:
  explicit RestoreFinder(const SymbolTable &symbols) : symbols(symbols) {}

  Restores run(Node restoreOp);

private:
  Origin trace(Origin origin);
  std::optional<StringRef> readString(Origin origin, unsigned index);
  std::optional<CheckpointTensor> readTensor(Origin origin);
  void enter(Node node, Frame &frame);
  void record(Node effect, Frame &frame);

  const SymbolTable &symbols;
  std::deque<Frame> frames;
  std::vector<std::pair<Node, Frame *>> effects;
  /// Bounds the work on recursive calls, and on cycles of Identities.
  int64_t budget = 20'000'000;
  Restores restores;
};

} // namespace

/// Looks through copies, arguments and results.
Origin RestoreFinder::trace(Origin origin) {
  while (--budget > 0) {
    auto &[value, frame] = origin;
    if (auto argument = dyn_cast<BlockArgument>(value)) {
      origin = {frame->call->getOperand(argument.getArgNumber() / 2),
                frame->caller};
      continue;
    }
    Node node = origin.getNode();
    unsigned index = cast<OpResult>(value).getResultNumber();
    if (Frame *callee = frame->callees.lookup(node.getOperation()))
      origin = {callee->function.getReturn()->getOperand(index), callee};
    else if (node.has(trait::IdentityLike) && node.matchesSignature())
      origin = origin.getInput(index);
    else
      break;
  }
  return origin;
}

std::optional<StringRef> RestoreFinder::readString(Origin origin,
                                                   unsigned index) {
  Node node = trace(origin).getNode();
  auto strings = node.has(trait::Constant)
                     ? node.getAttr<DenseStringElementsAttr>("value")
                     : nullptr;
  if (!strings || index >= strings.size())
    return std::nullopt;
  return strings.getRawStringData()[strings.isSplat() ? 0 : index];
}

std::optional<CheckpointTensor> RestoreFinder::readTensor(Origin origin) {
  origin = trace(origin);
  Node node = origin.getNode();
  if (!node.has(trait::ReadsCheckpoint) || !node.matchesSignature())
    return std::nullopt;
  // Each such op takes a path, then keys, and then perhaps slices.
  unsigned index = cast<OpResult>(origin.value).getResultNumber();
  std::optional<StringRef> key = readString(origin.getInput(1), index),
                           slice = node.getInputs().size() > 2
                                       ? readString(origin.getInput(2), index)
                                       : "";
  if (!key || !slice)
    return std::nullopt;
  return CheckpointTensor{*key, *slice,
                          tf_type::getDType(origin.value.getType())};
}

void RestoreFinder::enter(Node node, Frame &frame) {
  SmallVector<tfg::FuncOp, 2> callees = getCallees(node, symbols);
  if (!callees.empty() && (!node.getInfo() || node.has(trait::Calls))) {
    constexpr int64_t kCostOfFrame = 100;
    budget -= kCostOfFrame;
    frame.callees[node.getOperation()] =
        &frames.emplace_back(Frame{node, &frame, callees.front()});
  } else if (hasEffect(node) && !node.has(trait::ReadsCheckpoint) &&
             !node.has(trait::DebugOp) && !holdsResource(node)) {
    effects.emplace_back(node, &frame);
  }
}

void RestoreFinder::record(Node effect, Frame &frame) {
  bool copies = effect.matchesSignature() &&
                (effect.is(tfop::Assign) || effect.is(tfop::AssignVariableOp) ||
                 effect.is(tfop::LookupTableImportV2));
  SmallVector<CheckpointTensor, 1> tensors;
  SmallVector<Node> targets;
  for (Value input : effect.getInputs()) {
    if (Origin source = trace({input, &frame}); isHandle(source.value))
      targets.push_back(source.getNode());
    else if (std::optional<CheckpointTensor> tensor = readTensor(source))
      tensors.push_back(*tensor);
    else
      copies = false;
  }
  // With no handle, only an op that keeps state of its own can restore any.
  if (targets.empty() && (!effect.getInfo() || effect.getInfo()->isStateful ||
                          effect.getInfo()->callsFunctions))
    restores.isComplete = false;
  for (Node target : targets) {
    if (!holdsResource(target)) {
      restores.isComplete = false;
      continue;
    }
    auto [entry, isNew] =
        restores.resources.try_emplace(getResourceId(target), Restore{tensors});
    entry->second.isPlain &=
        copies && targets.size() == 1 && entry->second.tensors == tensors;
  }
}

Restores RestoreFinder::run(Node restoreOp) {
  Frame &graph = frames.emplace_back();
  DenseSet<Operation *> reached;
  addFanIn(restoreOp.getOperation(), reached, [&](Operation *op) {
    if (Node node = Node::getIfNode(op))
      enter(node, graph);
  });
  for (size_t i = 1; i < frames.size() && budget > 0; ++i) {
    for (Node node : getNodes(frames[i].function.getBlock())) {
      --budget;
      enter(node, frames[i]);
    }
  }
  for (auto [effect, frame] : effects)
    record(effect, *frame);
  restores.isComplete &= budget > 0;
  return std::move(restores);
}

Restores tfgopt::findRestores(Node restoreOp, const SymbolTable &symbols) {
  return RestoreFinder(symbols).run(restoreOp);
}
