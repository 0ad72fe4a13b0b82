#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/Analysis/Calls.h"
#include "Dialect/TFG/Analysis/Traversal.h"
#include "Dialect/TFG/ControlFlow/Conversion.h"
#include "Dialect/TFG/ControlFlow/LoopOptimizations.h"
#include "Dialect/TFG/IR/LiftedGraph.h"
#include "Dialect/TFG/Rewrite/SoftPlacement.h"
#include "Dialect/TFG/Transforms/ControlFlow/ControlFlow.h"
#include "Evaluation/Kernels/Evaluate.h"

namespace tfgopt {
#define GEN_PASS_DEF_SIMPLIFYLOOPS
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

/// A constant with more elements is moved into a body, but never copied.
static constexpr int64_t kMaxCopiedElements = 256;

/// Returns the condition of `loop` for its initial values, if it is constant.
static std::optional<bool> evaluateFirstCondition(Loop loop) {
  Block *condition = loop.getCondition();
  if (!condition)
    return std::nullopt;
  DenseMap<Value, Tensor> known;
  auto get = [&](Value value) -> std::optional<Tensor> {
    if (auto found = known.find(value); found != known.end())
      return found->second;
    if (auto variable = dyn_cast<BlockArgument>(value);
        variable && variable.getOwner() == condition)
      value = loop.getInits()[variable.getArgNumber()];
    ElementsAttr constant = getConstantValue(value);
    return constant && constant.size() <= kMaxCopiedElements
               ? Tensor::fromAttr(constant)
               : std::nullopt;
  };
  for (Operation *op : getTopologicalOrder(*condition)) {
    Node node = Node::getIfNode(op);
    if (!node || !node.isPure() || node.has(trait::Constant))
      continue;
    SmallVector<Tensor> inputs;
    for (Value input : node.getInputs())
      if (std::optional<Tensor> tensor = get(input))
        inputs.push_back(*tensor);
    if (inputs.size() != node.getInputs().size())
      continue;
    SmallVector<Shape> shapes(node.getOutputs().size());
    if (auto results = evaluate(viewOf(node), inputs, shapes,
                                /*maxBytes=*/8 * kMaxCopiedElements);
        succeeded(results))
      for (auto [output, tensor] : llvm::zip(node.getOutputs(), *results))
        known.try_emplace(output, tensor);
  }
  std::optional<Tensor> predicate = get(condition->back().getOperand(0));
  if (!predicate || predicate->getRank() != 0 ||
      predicate->getDType() != DType::Bool)
    return std::nullopt;
  return predicate->getInt(0) != 0;
}

/// Replaces a loop that never runs its body by its initial values.
static void removeLoop(Loop loop) {
  Node node(loop.getOperation());
  OpBuilder builder(loop.getOperation());
  llvm::SetVector<Value> captures;
  forEachCapture(loop.getOperation(),
                 [&](OpOperand &use) { captures.insert(use.get()); });
  SmallVector<Value> controls = node.getControlInputs();
  for (Value capture : captures)
    controls.push_back(getOrCreateToken(builder, capture));
  Node forwarder = createForwarder(
      builder, node->getLoc(), builder.getStringAttr(node.getName()),
      SmallVector<Value>(loop.getInits()), controls);
  replaceNode(node, forwarder);
}

/// For a loop that orders nothing. True if it was erased.
static bool eraseIfOnlyControlUses(Node loop) {
  if (!loop.getOutputs().use_empty() || !llvm::all_of(loop->getUsers(), isNode))
    return false;
  for (Operation *user : llvm::to_vector(loop->getUsers())) {
    SmallVector<Value> tokens = getControlOperands(user);
    llvm::erase(tokens, loop.getToken());
    setControlOperands(user, tokens);
  }
  loop->erase();
  return true;
}

/// Removes the variables from `first` on that reach no result, no effect and
/// not the condition, with the nodes that only they need.
static void removeDeadVariables(Loop &loop, unsigned first) {
  Operation *op = loop.getOperation();
  DenseSet<Operation *> needed;
  BitVector isLive(loop.size());
  SmallVector<Value> worklist;
  auto keepVariable = [&](unsigned i) {
    if (!isLive[i])
      worklist.push_back(loop.getNext(i));
    isLive.set(i);
  };
  auto keepOp = [&](Operation *kept) {
    if (needed.insert(kept).second)
      kept->walk([&](Operation *user) {
        llvm::append_range(worklist, user->getOperands());
      });
  };
  for (unsigned i = 0; i < loop.size(); ++i)
    if (i < first || !op->getResult(i).use_empty())
      keepVariable(i);
  worklist.push_back(loop.getCondition()->back().getOperand(0));
  for (Region &region : op->getRegions()) {
    llvm::append_range(worklist, getControlOperands(&region.front().back()));
    for (Operation &inner : region.front())
      if (!isEffectFree(&inner))
        keepOp(&inner);
  }
  llvm::SetVector<Value> usedCaptures;
  while (!worklist.empty()) {
    Value value = worklist.pop_back_val();
    if (value.getParentBlock()->getParentOp() != op)
      usedCaptures.insert(value);
    else if (auto variable = dyn_cast<BlockArgument>(value))
      keepVariable(variable.getArgNumber() % loop.size());
    else
      keepOp(value.getDefiningOp());
  }

  if (isLive.all() || isLive.none())
    return;

  // The loop's inputs may have effects. Effect-free edges are dropped later.
  llvm::SetVector<Value> dropped;
  forEachCapture(op, [&](OpOperand &use) {
    if (!usedCaptures.contains(use.get()) &&
        use.getOwner() != &loop.getCondition()->back())
      dropped.insert(use.get());
  });
  SmallVector<int> kept;
  for (unsigned i = 0; i < loop.size(); ++i) {
    if (isLive[i])
      kept.push_back(i);
    else
      dropped.insert(loop.getInits()[i]);
  }
  OpBuilder builder(op);
  addControlOperands(op, llvm::map_to_vector(dropped, [&](Value value) {
                       return getOrCreateToken(builder, value);
                     }));
  SmallVector<Operation *> unneeded;
  for (Region &region : op->getRegions())
    for (Operation &inner : region.front().without_terminator())
      if (!needed.contains(&inner))
        unneeded.push_back(&inner);
  for (Operation *inner : unneeded)
    inner->dropAllReferences();
  loop.rearrange(kept);
  for (Operation *inner : unneeded)
    inner->erase();
}

/// Returns whether `node` succeeds on inputs of any shape and value.
static bool cannotFail(Node node) {
  return node.has(trait::Constant) || node.is(tfop::Identity) ||
         node.is(tfop::Shape) || node.is(tfop::Rank) ||
         (node.has(trait::Elementwise) && node->getNumOperands() == 1);
}

/// Moves out of `block` the nodes that are the same in each iteration.
static void hoistInvariants(Block &block, bool alwaysRuns) {
  Operation *loop = block.getParentOp();
  // Outside, a device that the loop's function only prefers may be required.
  auto canHoist = [&](Node node) {
    return isMovable(node) &&
           (loop->hasAttr(attr::kLowerToSwitches) ||
            classifyDevice(node.getDevice()) == DeviceKind::Available);
  };
  // Alone it would only sink again, to another position in the block.
  auto followsItsUser = [&](Node node) {
    return node.has(trait::Constant) && node->getBlock() == &block &&
           !node->getNumOperands() && canHoist(node);
  };
  for (Operation *op : getTopologicalOrder(block)) {
    Node node = Node::getIfNode(op);
    if (!node || op->getBlock() != &block || followsItsUser(node) ||
        !canHoist(node) || !(alwaysRuns || cannotFail(node)) ||
        !llvm::all_of(op->getOperands(), [&](Value value) {
          return value.getParentBlock() != &block ||
                 followsItsUser(Node::producing(value));
        }))
      continue;
    for (Value value : op->getOperands())
      if (value.getParentBlock() == &block)
        value.getDefiningOp()->moveBefore(loop);
    op->moveBefore(loop);
  }
}

/// Puts constants beside their users, where they can be folded.
static void sinkConstants(Block &block) {
  for (Node node : getNodes(block)) {
    auto value = node.getAttr<ElementsAttr>("value");
    if (!node.has(trait::Constant) || !isMovable(node) || !value)
      continue;
    if (Region *target = findOnlyUsingRegion(node.getOperation())) {
      node->moveBefore(&target->front(), target->front().begin());
      continue;
    }
    if (value.size() > kMaxCopiedElements)
      continue;
    llvm::SmallDenseMap<Block *, Value> copies = {{&block, node->getResult(0)}};
    for (OpOperand &use :
         llvm::make_early_inc_range(node->getResult(0).getUses())) {
      Block *uniqueCaller = use.getOwner()->getBlock();
      if (uniqueCaller == &block)
        continue;
      Value &copy = copies[uniqueCaller];
      if (!copy)
        copy = OpBuilder::atBlockBegin(uniqueCaller)
                   .clone(*node.getOperation())
                   ->getResult(0);
      use.set(copy);
    }
  }
  for (Operation &op : block)
    for (Region &region : op.getRegions())
      sinkConstants(region.front());
}

/// Returns, for each loop, the dependency info of its operands and captures.
static DenseMap<Operation *, DependencyInfo>
analyzeInputs(ModuleOp module, const ModuleEffects &effects) {
  DenseMap<Operation *, DependencyInfo> inputs;
  DenseMap<Block *, std::unique_ptr<DependencyAnalysis>> analyses;
  forEachLoop(module, [&](Loop loop) {
    Operation *op = loop.getOperation();
    DependencyInfo &all = inputs[op];
    auto add = [&](OpOperand &use) {
      Block *uniqueCaller = use.get().getParentBlock();
      std::unique_ptr<DependencyAnalysis> &analysis = analyses[uniqueCaller];
      if (!analysis)
        analysis = std::make_unique<DependencyAnalysis>(*uniqueCaller, effects);
      DependencyInfo origin = analysis->get(use.get());
      all.isEffectFree &= origin.isEffectFree;
      all.followsEffect |= origin.followsEffect;
    };
    llvm::for_each(op->getOpOperands(), add);
    forEachCapture(op, add);
  });
  return inputs;
}

void tfgopt::simplifyLoops(ModuleOp module) {
  ModuleAnalysis analysis(module);
  const ModuleEffects &effects = analysis.getEffects();
  // Otherwise it matters when a tensor is read.
  bool mayMove = !effects.mutatesTensors && !effects.writesRefs;

  DenseMap<Operation *, DependencyInfo> inputs = analyzeInputs(module, effects);
  forEachLoop(module, [&](Loop loop) {
    DependencyInfo origin = inputs.lookup(loop.getOperation());
    // In a lowered loop, an input's effects run only if something needs them.
    bool isLazy = origin.followsEffect &&
                  loop.getOperation()->hasAttr(attr::kLowerToSwitches);
    bool hasNoEffect = origin.isEffectFree && isEffectFree(loop.getOperation());
    // A While must have a variable.
    eliminatePassthroughVariables(loop,
                                  std::max(countCounterVariables(loop), 1u),
                                  /*keepsOrder=*/!hasNoEffect);
    if (hasNoEffect && eraseIfOnlyControlUses(Node(loop.getOperation())))
      return;
    mergeEqualCounters(loop, countCounterVariables(loop));
    redirectControlUsersToInputs(loop);
    if (loop.getCondition() && !isLazy)
      removeDeadVariables(loop, countCounterVariables(loop));
    std::optional<bool> runs = evaluateFirstCondition(loop);
    if (runs == false && !isLazy &&
        llvm::all_of(llvm::make_pointer_range(*loop.getCondition()),
                     isEffectFree))
      return removeLoop(loop);
    if (mayMove && loop.getCondition())
      hoistInvariants(*loop.getCondition(), /*alwaysRuns=*/true);
    if (mayMove)
      hoistInvariants(loop.getBody(), /*alwaysRuns=*/runs == true);
  });
  for (auto function : module.getOps<tfg::FuncOp>()) {
    if (!mayMove || function.getGeneric())
      continue;
    sinkIntoBranches(function.getBlock());
    sinkConstants(function.getBlock());
  }
}

namespace {
struct SimplifyLoopsPass : tfgopt::impl::SimplifyLoopsBase<SimplifyLoopsPass> {
  using Base::Base;
  void runOnOperation() override {
    editAsRegions(getOperation(), [&] { simplifyLoops(getOperation()); });
  }
};
} // namespace
