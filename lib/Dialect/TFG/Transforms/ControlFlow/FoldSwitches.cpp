#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/Analysis/Traversal.h"
#include "Dialect/TFG/Transforms/ControlFlow/ControlFlow.h"
#include "Evaluation/Tensor.h"
#include "llvm/ADT/SetVector.h"

namespace tfgopt {
#define GEN_PASS_DEF_FOLDSWITCHES
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

namespace {

class SwitchFolder {
public:
  SwitchFolder(GraphEditor &editor, RewriteSession &session)
      : editor(editor), session(session) {}

  void run();

private:
  bool isDead(Value value) const { return deadValues.contains(value); }
  bool diesNow(Node node) const;
  bool findDeadNodes();
  bool notifyMatchFailure(Node node, StringRef reason);
  bool checkSurvivor(Node node);
  FailureOr<SmallVector<Value>> findEffectsOfDeadInputs(Node node);
  void repairMerge(Node merge);
  void removeSwitch(Node node, unsigned taken);

  GraphEditor &editor;
  RewriteSession &session;
  SmallVector<std::pair<Node, unsigned>> switches;
  DenseSet<Value> deadValues;
  SmallVector<Operation *> deadNodes;
  /// The live nodes that have a dead operand.
  SmallVector<Node> survivors;
  /// The nodes that may still be dead when the graph runs.
  DenseSet<Operation *> conditional;
  /// How many more nodes the searches for effects may visit.
  size_t searchBudget = 0;
};

} // namespace

/// Returns the output that is live, if the predicate or index is a constant.
static std::optional<unsigned> findTakenOutput(Node node) {
  if (!node.has(trait::SwitchLike) || !node.matchesSignature() ||
      node.isFed() || node.getOutputs().empty())
    return std::nullopt;
  Node source = Node::producing(node->getOperand(1));
  // An outer branch or loop may forward the constant.
  for (int depth = 0;
       depth < 64 && source && !source.isFed() && source.matchesSignature() &&
       (source.is(tfop::Identity) || source.has(trait::SwitchLike) ||
        source.has(trait::EntersFrame));
       ++depth)
    source = Node::producing(source->getOperand(0));
  std::optional<Tensor> predicate =
      source.has(trait::Constant) ? Tensor::fromAttr(source.getAttr("value"))
                                  : std::nullopt;
  if (!predicate || predicate->getRank() != 0 ||
      !(isInteger(predicate->getDType()) ||
        predicate->getDType() == DType::Bool))
    return std::nullopt;
  return std::min<uint64_t>(predicate->getInt(0), node.getOutputs().size() - 1);
}

bool SwitchFolder::diesNow(Node node) const {
  auto dead = [&](Value value) { return isDead(value); };
  if (node.has(trait::IgnoresDeadness))
    return false;
  if (!node.has(trait::MergeLike))
    return llvm::any_of(node->getOperands(), dead);
  return llvm::any_of(node.getInputs(), dead) &&
         llvm::all_of(node.getInputs(),
                      [&](Value v) { return isDead(v) || isBackEdge(v); });
}

bool SwitchFolder::notifyMatchFailure(Node node, StringRef reason) {
  session.notifyMatchFailure(step::FoldSwitches, node, /*reportByDefault=*/true,
                             reason);
  return false;
}

bool SwitchFolder::checkSurvivor(Node node) {
  if (editor.getDependencies().get(node).loopDepth &&
      llvm::all_of(node->getOperands(), [&](Value v) { return isDead(v); }))
    return notifyMatchFailure(
        node, "only a branch that is never taken ties it to its loop");
  if (!node.has(trait::MergeLike) ||
      llvm::none_of(node.getInputs(), [&](Value v) { return isDead(v); }))
    return true;
  if (!node.matchesSignature() || node.getOutputs().size() != 2 || node.isFed())
    return notifyMatchFailure(node, "it is fed, or is no ordinary Merge");
  if (llvm::any_of(node.getInputs(), isBackEdge))
    return notifyMatchFailure(
        node, "a constant predicate ends this loop's iteration");
  size_t live =
      llvm::count_if(node.getInputs(), [&](Value v) { return !isDead(v); });
  return live == 1 || node->getResult(1).use_empty() ||
         notifyMatchFailure(
             node, "several inputs stay, and its value_index would change");
}

/// Returns false if there are none, or they cannot all be removed.
bool SwitchFolder::findDeadNodes() {
  std::vector<Operation *> order = getTopologicalOrder(editor.getBlock());
  for (Operation *op : order) {
    Node node = Node::getIfNode(op);
    if (node && !deadValues.empty() && diesNow(node)) {
      if (node.isFed() || node.isInput() || node.has(trait::SendRecv) ||
          node->getNumRegions())
        return notifyMatchFailure(
            node, "it is on a branch that is never taken, but must stay");
      deadNodes.push_back(op);
      deadValues.insert(op->result_begin(), op->result_end());
    } else if (std::optional<unsigned> taken =
                   node ? findTakenOutput(node) : std::nullopt) {
      switches.emplace_back(node, *taken);
      for (OpResult output : node.getOutputs())
        if (output.getResultNumber() != *taken)
          deadValues.insert(output);
    } else if (node.has(trait::SwitchLike) || node.has(trait::SendRecv)) {
      conditional.insert(op);
    }
    if (!node || !isDead(node.getToken()))
      forEachProducer(op, [&](Operation *producer) {
        if (conditional.contains(producer))
          conditional.insert(op);
      });
  }
  if (switches.empty())
    return false;
  searchBudget = 100'000 + 64 * order.size();
  // Back edges come after their Merge, so this needs a walk of its own.
  llvm::SmallSetVector<Operation *, 8> users;
  auto addUsers = [&](Value value) {
    for (Operation *user : value.getUsers())
      if (!isNode(user) || !isDead(Node(user).getToken()))
        users.insert(user);
  };
  for (Operation *op : order)
    for (Value result : op->getResults())
      if (isDead(result))
        addUsers(result);
  for (Operation *user : users) {
    Node node = Node::getIfNode(user);
    if (!node || user->getBlock() != &editor.getBlock())
      return notifyMatchFailure(switches.front().first,
                                "a result is on a branch that is never taken");
    if (!checkSurvivor(node))
      return false;
    survivors.push_back(node);
  }
  return true;
}

/// The side effects that feed a dead branch still run; `node` depended on them.
FailureOr<SmallVector<Value>> SwitchFolder::findEffectsOfDeadInputs(Node node) {
  // The search depth for effects among the remaining inputs.
  constexpr size_t kMaxLookBack = 256;
  DependencyAnalysis &dependencyAnalysis = editor.getDependencies();
  llvm::SmallSetVector<Operation *, 16> behindLive, behindDead;
  for (Value operand : node->getOperands())
    if (Operation *producer = operand.getDefiningOp())
      (isDead(operand) ? behindDead : behindLive).insert(producer);
  for (size_t i = 0; i < std::min(behindLive.size(), kMaxLookBack); ++i)
    if (isStrictInAllInputs(Node(behindLive[i])))
      forEachProducer(behindLive[i],
                      [&](Operation *op) { behindLive.insert(op); });

  SmallVector<Value> tokens;
  unsigned depth = dependencyAnalysis.get(node).loopDepth;
  for (size_t i = 0; i < behindDead.size(); ++i) {
    if (searchBudget-- == 0)
      return failure();
    Node source(behindDead[i]);
    DependencyInfo origin = dependencyAnalysis.get(source);
    if (!origin.followsEffect || behindLive.contains(source.getOperation()))
      continue;
    if (isDead(source.getToken()) || source.has(trait::SwitchLike) ||
        origin.loopDepth > depth)
      forEachProducer(source.getOperation(),
                      [&](Operation *op) { behindDead.insert(op); });
    else if (origin.loopDepth == depth)
      tokens.push_back(source.getToken());
  }
  return tokens;
}

void SwitchFolder::repairMerge(Node merge) {
  SmallVector<Value> inputs, controls;
  unsigned index = 0;
  for (OpOperand &operand : merge->getOpOperands()) {
    if (isDead(operand.get()))
      continue;
    if (tf_type::isControl(operand.get().getType())) {
      controls.push_back(operand.get());
    } else {
      inputs.push_back(operand.get());
      index = operand.getOperandNumber();
    }
  }
  if (!merge.has(trait::MergeLike) || inputs.size() == merge.getInputs().size())
    return editor.setControlInputs(merge, controls);

  Builder builder(merge.getContext());
  StringAttr name = builder.getStringAttr(merge.getName());
  Node replacementNode;
  auto mayDie = [&](Value token) {
    return conditional.contains(token.getDefiningOp());
  };
  if (inputs.size() == 1 && llvm::none_of(controls, mayDie) &&
      !mayBeRef(merge->getResult(0))) {
    replacementNode = editor.createForwarder(merge, name, inputs, controls);
  } else {
    // Only a Merge stays live if a control input is dead.
    NamedAttrList attrs(merge->getAttrDictionary());
    attrs.set("N", builder.getI64IntegerAttr(inputs.size()));
    llvm::append_range(inputs, controls);
    replacementNode = editor.createCopy(
        merge, merge->getName(), inputs, merge.getOutputs().getTypes(),
        attrs.getDictionary(builder.getContext()));
  }
  if (conditional.contains(merge.getOperation()) ||
      llvm::any_of(controls, mayDie))
    conditional.insert(replacementNode.getOperation());
  Value position;
  if (!merge->getResult(1).use_empty()) {
    ElementsAttr value =
        Tensor::fromInts(DType::Int32, {}, index).toAttr(builder.getContext());
    position = editor
                   .createConstant(
                       merge, editor.makeUniqueName(merge.getName() + "/index"),
                       value, replacementNode.getToken())
                   ->getResult(0);
  }
  editor.replace(merge, {replacementNode->getResult(0), position},
                 replacementNode.getToken(), replacementNode);
}

void SwitchFolder::removeSwitch(Node node, unsigned taken) {
  Value data = node->getOperand(0), predicate = node->getOperand(1);
  SmallVector<Value> controls = node.getControlInputs();
  if (!editor.isEffectFree(predicate) && predicate != data)
    controls.push_back(editor.getOrCreateToken(predicate, node));
  StringAttr name = StringAttr::get(node.getContext(), node.getName());
  // Only output 0 can have the name of a fetch.
  if (taken != 0 && editor.isFetched(node))
    name = editor.makeUniqueName(name.getValue());
  Node replacementNode = editor.createForwarder(node, name, data, controls);
  if (mayBeRef(node->getResult(taken))) {
    Node plain = std::exchange(
        replacementNode,
        editor.createCopy(replacementNode,
                          getNodeOpName(node.getContext(), "RefIdentity"),
                          replacementNode->getOperands(), data.getType(),
                          replacementNode->getAttrDictionary()));
    editor.discard(plain);
  }
  SmallVector<Value> outputs(node.getOutputs().size());
  outputs[taken] = replacementNode->getResult(0);
  editor.replace(node, outputs, replacementNode.getToken(),
                 taken == 0 ? replacementNode : Node());
}

void SwitchFolder::run() {
  if (!editor.getDependencies().hasV1ControlFlow() || !findDeadNodes())
    return;
  SmallVector<SmallVector<Value>> effects;
  for (Node node : survivors) {
    FailureOr<SmallVector<Value>> tokens = findEffectsOfDeadInputs(node);
    if (failed(tokens))
      return (void)notifyMatchFailure(
          node, "too many effects lie behind its dead inputs");
    effects.push_back(std::move(*tokens));
  }
  for (auto [node, tokens] : llvm::zip(survivors, effects))
    node->insertOperands(node->getNumOperands(), tokens);
  for (Node node : survivors)
    if (node->getBlock())
      repairMerge(node);
  llvm::erase_if(deadNodes, [](Operation *op) { return !op->getBlock(); });
  editor.erase(deadNodes);
  for (auto [node, taken] : switches)
    if (node->getBlock())
      removeSwitch(node, taken);
}

void tfgopt::foldSwitches(GraphEditor &editor, RewriteSession &session) {
  SwitchFolder(editor, session).run();
}

namespace {
struct FoldSwitchesPass
    : SessionPass<tfgopt::impl::FoldSwitchesBase<FoldSwitchesPass>> {
  using SessionPass::SessionPass;
  void rewrite(RewriteSession &session) override {
    editBodies(getOperation(),
               [&](GraphEditor &editor) { foldSwitches(editor, session); });
  }
};
} // namespace
