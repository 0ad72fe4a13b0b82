#include "Dialect/TFG/Analysis/DependencyInfo.h"

#include "Dialect/TFG/Analysis/Traversal.h"
#include "Dialect/TFG/IR/LiftedGraph.h"

using namespace tfgopt;

/// The conservative info for a value that is defined outside the block.
static constexpr DependencyInfo kUnknownOrigin{/*isEffectFree=*/false,
                                               /*followsEffect=*/true};

bool tfgopt::isV1ControlFlow(Node node) {
  return node.has(trait::SwitchLike) || node.has(trait::MergeLike) ||
         node.has(trait::EntersFrame) || node.has(trait::ExitsFrame) ||
         node.has(trait::AdvancesIteration) || node.has(trait::ControlsLoop) ||
         node.has(trait::IgnoresDeadness);
}

bool tfgopt::hasV1ControlFlow(Block &block) {
  return llvm::any_of(block, [](Operation &op) {
    return isV1ControlFlow(Node::getIfNode(&op));
  });
}

static bool holdsState(Node node) {
  return node.has(trait::HoldsVariable) || node.has(trait::HoldsTable);
}

/// Returns whether `node` is effect-free if its operands are.
static bool canBeEffectFree(Node node) {
  return node.has(trait::Pure) || node.isInput() ||
         (holdsState(node) && !node.getInfo()->outputs.front().isRef);
}

bool tfgopt::hasEffect(Node node) {
  return !canBeEffectFree(node) && !holdsState(node) &&
         !isV1ControlFlow(node) && !node.has(trait::ReadsVariable) &&
         !node.has(trait::RandomOp) && !node.is(tfop::TensorListReserve);
}

/// Fed or not, such a node produces a value without depending on anything.
static bool isSelfContained(Node node) {
  if (node.has(trait::OptionalInput) && node->getNumOperands() == 1)
    node = Node::producing(node->getOperand(0));
  return (node.has(trait::RequiredInput) || node.has(trait::Constant)) &&
         node->getNumOperands() == 0;
}

void DependencyAnalysis::addArguments() {
  auto function = dyn_cast<tfg::FuncOp>(block.getParentOp());
  if (!isLiftedGraph(block)) {
    for (Value argument : block.getArguments()) {
      // A function starts once all its arguments have arrived, unless it is
      // lowered.
      bool isLazy =
          effects.lazyArguments && effects.lazyArguments->contains(argument);
      DependencyInfo origin =
          function && !isLazy ? DependencyInfo() : kUnknownOrigin;
      origin.mayAliasRef = effects.writesRefs;
      if (!origin.isEffectFree || origin.mayAliasRef || effects.mutatesTensors)
        arguments[argument] = origin;
    }
    return;
  }

  DenseSet<StringAttr> selfContained;
  for (Operation &op : block)
    if (op.getNumOperands() <= 1 && op.getDiscardableAttr(attr::kFed))
      if (Node node(&op); isSelfContained(node))
        selfContained.insert(node.getNameAttr());
  for (unsigned i = 0; i < function.getNumInputs(); ++i) {
    std::optional<TensorName> feed = getFeed(function, i);
    if (feed && selfContained.contains(feed->node))
      continue;
    DependencyInfo origin = kUnknownOrigin;
    origin.mayAliasRef = effects.writesRefs;
    arguments[function.getInput(i)] = origin;
    arguments[function.getInputToken(i)] = origin;
  }
}

DependencyAnalysis::DependencyAnalysis(Block &block,
                                       const ModuleEffects &effects)
    : block(block), effects(effects) {
  addArguments();
  bool allCanBeFree = true;
  for (Node node : getNodes(block)) {
    if (canBeEffectFree(node))
      continue;
    allCanBeFree = false;
    hasV1Ops |= isV1ControlFlow(node);
    hasEffects |= hasEffect(node);
  }
  if (allCanBeFree && arguments.empty() && !effects.mutatesTensors &&
      isa<tfg::FuncOp, tfg::GraphOp>(block.getParentOp()))
    return;
  for (Operation *op : getTopologicalOrder(block))
    if (isNode(op))
      add(Node(op));
}

DependencyInfo DependencyAnalysis::get(Value value) const {
  if (value.getParentBlock() != &block)
    return kUnknownOrigin;
  Operation *producer = value.getDefiningOp();
  DependencyInfo origin =
      producer ? nodes.lookup(producer) : arguments.lookup(value);
  // When a tensor is overwritten, any order may matter.
  origin.isEffectFree &= !effects.mutatesTensors;
  return origin;
}

void DependencyAnalysis::add(Node node) {
  DependencyInfo result{canBeEffectFree(node), hasEffect(node)};
  hasV1Ops |= isV1ControlFlow(node);
  // Arithmetic writes a new buffer. Nearly any other op may pass one on.
  bool copies = node.has(trait::Contraction) ||
                (node.has(trait::Elementwise) && !node.is(tfop::Cast));
  for (Value operand : node->getOperands()) {
    if (node.has(trait::MergeLike) && isBackEdge(operand)) {
      // The loop's body has not been seen yet.
      result.followsEffect |= hasEffects;
      result.mayAliasRef |= effects.writesRefs;
      continue;
    }
    DependencyInfo origin = get(operand);
    result.isEffectFree &= origin.isEffectFree;
    result.followsEffect |= origin.followsEffect;
    result.mayAliasRef |=
        origin.mayAliasRef && !copies && !tf_type::isControl(operand.getType());
    result.loopDepth = std::max(result.loopDepth, origin.loopDepth);
  }
  if (effects.writesRefs && !node.has(trait::Pure))
    result.mayAliasRef |= llvm::any_of(node.getOutputs(), mayBeRef);
  if (node.has(trait::EntersFrame))
    ++result.loopDepth;
  else if (node.has(trait::ExitsFrame) && result.loopDepth)
    --result.loopDepth;

  if (!result.isEffectFree || result.mayAliasRef)
    nodes[node.getOperation()] = result;
  else if (!nodes.empty())
    nodes.erase(node.getOperation());
}
