#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/Analysis/Traversal.h"
#include "Dialect/TFG/ControlFlow/BranchBuilder.h"
#include "Dialect/TFG/ControlFlow/Conversion.h"
#include "Dialect/TFG/ControlFlow/LoopOptimizations.h"
#include "Dialect/TFG/ControlFlow/V1Structure.h"
#include "Dialect/TFG/IR/LiftedGraph.h"
#include "Dialect/TFG/Rewrite/Step.h"
#include "Dialect/TFG/Transforms/ControlFlow/ControlFlow.h"
#include "mlir/IR/IRMapping.h"

namespace tfgopt {
#define GEN_PASS_DEF_FUNCTIONALIZECONTROLFLOW
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

namespace {

/// First turns every TF1 op into plain nodes that carry a guard, and then
/// builds the loops, innermost first, and the branches in and around them.
class Functionalizer {
public:
  Functionalizer(Block &block, V1Structure &structure)
      : isGraph(isLiftedGraph(block)), structure(structure),
        builder(block.getParent()->getContext()) {}

  /// Returns true if anything was converted.
  bool run();

private:
  Node add(Node node, ControlFlowContext flowContext);
  Node addForwarder(Node origin, const Twine &name, ArrayRef<Value> values,
                    ValueRange controls, ControlFlowContext flowContext);
  void eraseControlFlowNode(Node node);
  void eraseSwitch(Node node, ControlFlowContext flowContext);
  void eraseMerge(Node merge, ControlFlowContext flowContext);
  Value
  buildDecisionTree(Node merge, const DecisionTree &decisionTree,
                    ControlFlowContext flowContext,
                    function_ref<Value(unsigned, ControlFlowContext)> getLeaf);
  void buildLoop(Frame &frame);
  void addEffectDependencies(Loop loop);

  bool isGraph;
  V1Structure &structure;
  OpBuilder builder;
  BranchBuilder branches;
  /// The ops directly in each frame. Null is the top level.
  DenseMap<Frame *, std::vector<Operation *>> members;
  /// For the Merge of each loop variable, which operand is its first value.
  DenseMap<Operation *, unsigned> initOperands;
  DenseMap<Frame *, Value> conditions;
  /// They go last, so that no new value takes the address of one in a table.
  std::vector<Operation *> erasedOps;
};

} // namespace

//===----------------------------------------------------------------------===//
// From TF1 ops to guards
//===----------------------------------------------------------------------===//

Node Functionalizer::add(Node node, ControlFlowContext flowContext) {
  branches.setGuard(node.getOperation(), flowContext.guard);
  members[flowContext.frame].push_back(node.getOperation());
  return node;
}

Node Functionalizer::addForwarder(Node origin, const Twine &name,
                                  ArrayRef<Value> values, ValueRange controls,
                                  ControlFlowContext flowContext) {
  Node node = createForwarder(builder, origin->getLoc(),
                              builder.getStringAttr(name), values, controls);
  for (StringRef kept : {attr::kDevice, attr::kColocation})
    if (Attribute value = origin->getAttr(kept))
      node->setAttr(kept, value);
  return add(node, flowContext);
}

void Functionalizer::eraseSwitch(Node node, ControlFlowContext flowContext) {
  Value data = node->getOperand(0);
  SmallVector<Value> controls = node.getControlInputs();
  // The op will read the first of the equal predicates. This one may have more
  // dependencies. A loop's variable already depends on the condition, and an
  // edge would tie it to the other variables, which a fetch may not need.
  bool isVariable = initOperands.contains(data.getDefiningOp()) &&
                    node->getOperand(1) == conditions.lookup(flowContext.frame);
  if (Node copy = Node::producing(node->getOperand(1));
      copy.is(tfop::Identity) && !isVariable)
    controls.push_back(copy.getToken());
  bool isNameTaken = false;
  auto takeName = [&] {
    return std::exchange(isNameTaken, true) ? StringRef() : node.getName();
  };
  for (OpResult output : node.getOutputs()) {
    const Guard *guard = structure.getGuard(output);
    if (!output.use_empty() && guard != GuardTable::never())
      output.replaceAllUsesWith(addForwarder(node, takeName(), data, controls,
                                             {flowContext.frame, guard})
                                    ->getResult(0));
  }
  if (!node.getToken().use_empty())
    node.getToken().replaceAllUsesWith(addForwarder(node, takeName(),
                                                    {data, node->getOperand(1)},
                                                    controls, flowContext)
                                           .getToken());
}

Value Functionalizer::buildDecisionTree(
    Node merge, const DecisionTree &decisionTree,
    ControlFlowContext flowContext,
    function_ref<Value(unsigned, ControlFlowContext)> getLeaf) {
  if (!decisionTree.join)
    return getLeaf(decisionTree.input, flowContext);
  SmallVector<Value> values;
  for (auto [branchIndex, inner] : llvm::enumerate(decisionTree.subtrees)) {
    Guard condition = *decisionTree.join;
    condition.branchIndex = branchIndex;
    values.push_back(buildDecisionTree(
        merge, inner,
        {flowContext.frame,
         structure.getGuards().add(flowContext.guard, condition)},
        getLeaf));
  }
  return add(branches.createJoin(builder, merge, decisionTree.join, values),
             {flowContext.frame, decisionTree.join})
      ->getResult(0);
}

void Functionalizer::eraseMerge(Node merge, ControlFlowContext flowContext) {
  const DecisionTree &decisionTree = structure.getDecisionTree(merge);
  Value value = buildDecisionTree(
      merge, decisionTree, flowContext,
      [&](unsigned input, ControlFlowContext branch) {
        return addForwarder(merge, "", merge->getOperand(input), {}, branch)
            ->getResult(0);
      });
  Node result = addForwarder(merge, merge.getName(), value,
                             merge.getControlInputs(), flowContext);
  merge->getResult(0).replaceAllUsesWith(result->getResult(0));
  merge.getToken().replaceAllUsesWith(result.getToken());
  if (merge->getResult(1).use_empty())
    return;

  Value index = buildDecisionTree(
      merge, decisionTree, flowContext,
      [&](unsigned input, ControlFlowContext branch) {
        ElementsAttr position = Tensor::fromInts(DType::Int32, {}, input)
                                    .toAttr(builder.getContext());
        return add(createConstant(builder, merge->getLoc(),
                                  builder.getStringAttr(""), position),
                   branch)
            ->getResult(0);
      });
  merge->getResult(1).replaceAllUsesWith(
      addForwarder(merge, "", index, result.getToken(), flowContext)
          ->getResult(0));
}

void Functionalizer::eraseControlFlowNode(Node node) {
  ControlFlowContext flowContext =
      structure.getControlFlowContext(node.getOperation());
  if (flowContext.guard == GuardTable::never() || neverRuns(flowContext.frame))
    return erasedOps.push_back(node.getOperation());
  if (!isV1ControlFlow(node))
    return void(add(node, flowContext));
  if (initOperands.contains(node.getOperation()))
    return;

  // Only these two outlive a dead control input.
  if (node.has(trait::MergeLike) || node.has(trait::IgnoresDeadness)) {
    SmallVector<Value> controls = node.getControlInputs();
    llvm::erase_if(controls, [&](Value token) {
      return structure.getGuard(token) == GuardTable::never();
    });
    setControlOperands(node.getOperation(), controls);
  }
  builder.setInsertionPoint(node.getOperation());
  erasedOps.push_back(node.getOperation());
  if (node.has(trait::SwitchLike))
    return eraseSwitch(node, flowContext);
  if (node.has(trait::MergeLike))
    return eraseMerge(node, flowContext);
  Node plain =
      addForwarder(node, node.getName(), SmallVector<Value>(node.getInputs()),
                   node.getControlInputs(), flowContext);
  node->replaceAllUsesWith(plain.getOperation());
  if (node.has(trait::ControlsLoop) && flowContext.frame)
    conditions[flowContext.frame] = plain->getResult(0);
}

//===----------------------------------------------------------------------===//
// Loops
//===----------------------------------------------------------------------===//

/// Makes `users` read the loop's variables from `mapping`, with their own
/// copies of what the condition computes from them. They run after all of the
/// condition, so `started` replaces its tokens. Returns the copies.
static SmallVector<Operation *>
detachFromCondition(ArrayRef<Operation *> users,
                    const DenseSet<Operation *> &condition, IRMapping &mapping,
                    Value started, OpBuilder &builder) {
  SmallVector<Operation *> worklist(users), copies;
  while (!worklist.empty()) {
    worklist.pop_back_val()->walk([&](Operation *user) {
      for (OpOperand &use : user->getOpOperands()) {
        Operation *source = use.get().getDefiningOp();
        if (!condition.contains(source))
          continue;
        if (tf_type::isControl(use.get().getType())) {
          use.set(started);
          continue;
        }
        if (!mapping.contains(use.get())) {
          Operation *copy = copies.emplace_back(builder.clone(*source));
          mapping.map(source->getResults(), copy->getResults());
          worklist.push_back(copy);
        }
        use.set(mapping.lookup(use.get()));
      }
    });
  }
  return copies;
}

/// Returns whether the op has no effect but checks.
static bool onlyChecks(Operation *root) {
  bool only = root->getNumRegions() || Node(root).has(trait::DebugOp);
  forEachNode(root, [&](Node node) {
    only &= node->getNumRegions() || node.isPure() || node.has(trait::DebugOp);
  });
  return only;
}

void Functionalizer::addEffectDependencies(Loop loop) {
  // Of a condition that it lowers, TensorFlow runs only what the result needs.
  Operation *decision = &loop.getCondition()->back();
  if (SmallVector<Value> effects = findEffects(*loop.getCondition());
      !effects.empty()) {
    builder.setInsertionPoint(decision);
    Node predicate =
        createForwarder(builder, decision->getLoc(), builder.getStringAttr(""),
                        decision->getOperand(0), effects);
    decision->setOperand(0, predicate->getResult(0));
    addControlOperands(decision, effects);
  }
  SmallVector<Value> effects = findEffects(loop.getBody());
  // In a graph, a check ran only if a fetch needed the variable that it leads
  // to. Lowering keeps that, unless the body depends on it.
  if (isGraph)
    llvm::erase_if(
        effects, [](Value token) { return onlyChecks(token.getDefiningOp()); });
  addControlOperands(&loop.getBody().back(), effects);
}

void Functionalizer::buildLoop(Frame &frame) {
  // The condition comes last: the other parts may turn its values into
  // predicates.
  enum Part { kAfter, kBody, kCondition };
  std::vector<Operation *> parts[3];
  for (Operation *op : members[&frame]) {
    const Guard *guard = branches.getGuard(op);
    const Guard *outermost = guard ? guard->getPrefix(1) : nullptr;
    parts[outermost && outermost->isLoopCondition ? Part(outermost->branchIndex)
                                                  : kCondition]
        .push_back(op);
  }
  for (Part part : {kAfter, kBody, kCondition})
    parts[part] = branches.build(parts[part], /*depth=*/part != kCondition);

  SmallVector<Value> inits, nexts;
  SmallVector<Type> types;
  for (Node head : frame.heads) {
    unsigned init = initOperands[head.getOperation()];
    inits.push_back(head->getOperand(init));
    nexts.push_back(head->getOperand(1 - init));
    types.push_back(head->getResult(0).getType());
  }
  builder.setInsertionPoint(frame.loopCond.getOperation());
  NamedAttrList attrs;
  attrs.push_back(getLoweringAttr(builder));
  attrs.set(attr::kName,
            builder.getStringAttr(getScope(frame.loopCond) + "while"));
  attrs.set("parallel_iterations",
            frame.firstEnter.getAttr("parallel_iterations"));
  if (Attribute device = frame.loopCond->getAttr(attr::kDevice))
    attrs.set(attr::kDevice, device);
  Node node = createRegionOp(builder, frame.loopCond->getLoc(), "WhileRegion",
                             inits, {}, types, attrs, 2);
  Loop loop(node.getOperation());
  Block &condition = *loop.getCondition(), &body = loop.getBody();
  for (auto [target, part] :
       {std::pair(&condition, kCondition), std::pair(&body, kBody)}) {
    addLoopArguments(*target, types);
    for (Operation *op : parts[part])
      op->moveBefore(target, target->end());
  }
  setTerminator(body, nexts, {});
  setTerminator(condition, condition.getArguments().take_front(loop.size()), {},
                conditions[&frame]);

  DenseSet<Operation *> header(parts[kCondition].begin(),
                               parts[kCondition].end());
  IRMapping inBody, afterLoop;
  for (auto [i, head] : llvm::enumerate(frame.heads)) {
    header.insert(head.getOperation());
    inBody.map(head->getResult(0), loop.getArgument(body, i));
    afterLoop.map(head->getResult(0), node->getResult(i));
  }
  builder.setInsertionPointAfter(node.getOperation());
  llvm::append_range(parts[kAfter],
                     detachFromCondition(parts[kAfter], header, afterLoop,
                                         node.getToken(), builder));
  // Every iteration needs a variable that the condition reads.
  auto *read = llvm::find_if(frame.heads, [&](Node head) {
    return llvm::any_of(head->getUsers(), [&](Operation *user) {
      return user->getBlock() == &condition;
    });
  });
  size_t pivot = read == frame.heads.end() ? 0 : read - frame.heads.begin();
  builder.setInsertionPointToStart(&body);
  detachFromCondition(parts[kBody], header, inBody,
                      body.getArgument(loop.size() + pivot), builder);
  for (auto [i, head] : llvm::enumerate(frame.heads)) {
    head->getResult(0).replaceAllUsesWith(loop.getArgument(condition, i));
    head.getToken().replaceAllUsesWith(condition.getArgument(loop.size() + i));
    head->dropAllReferences();
    erasedOps.push_back(head.getOperation());
  }
  addEffectDependencies(loop);
  add(node, {frame.parent, frame.guard});
  for (Operation *op : parts[kAfter])
    add(Node(op), {frame.parent, frame.guard});
}

bool Functionalizer::run() {
  std::vector<Frame *> loops;
  for (Frame &frame : structure.getFrames()) {
    if (!structure.isConvertible(frame.firstEnter.getOperation()) ||
        neverRuns(&frame))
      continue;
    loops.push_back(&frame);
    for (Node head : frame.heads)
      initOperands[head.getOperation()] = isBackEdge(head->getOperand(0));
  }
  for (Value predicate : structure.getPredicates())
    branches.trackPredicate(predicate);
  bool any = false;
  for (Operation *op : structure.getOrder()) {
    if (structure.isConvertible(op)) {
      any = true;
      eraseControlFlowNode(Node(op));
    } else if (isNode(op)) {
      members[nullptr].push_back(op);
    }
  }
  if (!any)
    return false;
  for (Operation *op : erasedOps)
    op->dropAllReferences();

  for (Frame *frame : llvm::reverse(loops))
    buildLoop(*frame);
  branches.build(members[nullptr], /*depth=*/0);
  for (Operation *op : erasedOps) {
    op->dropAllUses();
    op->erase();
  }
  return true;
}

namespace {
struct FunctionalizeControlFlowPass
    : tfgopt::impl::FunctionalizeControlFlowBase<FunctionalizeControlFlowPass> {
  using Base::Base;
  void runOnOperation() override {
    ModuleOp module = getOperation();
    SmallVector<Block *> blocks;
    for (auto function : module.getOps<tfg::FuncOp>())
      if (!function.getGeneric() && hasV1ControlFlow(function.getBlock()))
        blocks.push_back(&function.getBlock());
    if (blocks.empty())
      return markAllAnalysesPreserved();

    ModuleAnalysis analysis(module);
    RewriteSession session;
    bool changed = false;
    for (Block *block : blocks) {
      // A constant predicate decides Merges that would otherwise be races.
      if (foldsSwitches) {
        GraphEditor editor(*block, analysis);
        getContext().executeAction([&] { foldSwitches(editor, session); },
                                   Step(step::FoldSwitches, editor));
      }
      V1Structure structure(*block, *analysis.getSymbols());
      for (const V1Structure::Problem &problem : structure.getProblems())
        if (!quiet)
          emitRemark(problem.node->getLoc(), "stays TF1 control flow: ")
              << problem.reason;
      changed |= Functionalizer(*block, structure).run();
    }
    if (!changed)
      return;
    // Converters expect the two variables that TF2 starts each loop with.
    for (Block *block : blocks)
      forEachLoop(block->getParentOp(), addCounterVariables);
    convertRegionsToFunctions(module, RegionStyle::Transient);
  }
};
} // namespace
