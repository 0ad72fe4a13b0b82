#include "Dialect/TFG/ControlFlow/V1Structure.h"

#include "Dialect/TFG/Analysis/DependencyInfo.h"
#include "Dialect/TFG/Analysis/Traversal.h"
#include "Dialect/TFG/IR/LiftedGraph.h"
#include "llvm/ADT/SetVector.h"

using namespace tfgopt;
using tf_type::isControl;

static bool takesRef(Node node) {
  return node.getInfo() &&
         llvm::any_of(node.getInfo()->inputs,
                      [](const ArgInfo &arg) { return arg.isRef; });
}

/// Returns whether `guard` is only the loop's condition, on `branchIndex`.
static bool isLoopBranch(const Guard *guard, unsigned branchIndex) {
  return guard && guard->depth == 1 && guard->isLoopCondition &&
         guard->branchIndex == branchIndex;
}

static bool isBeforeLoopCondition(const Guard *guard) {
  return !guard || (guard != GuardTable::never() &&
                    !guard->getPrefix(1)->isLoopCondition);
}

/// The guard of the loop's body or of its exits, if `guard` is within either.
static const Guard *getLoopPart(const Guard *guard) {
  return isBeforeLoopCondition(guard) || guard == GuardTable::never()
             ? nullptr
             : guard->getPrefix(1);
}

/// Returns whether the node changes what a later run sees. TensorArrays and
/// stacks end with the run, and a check can only fail, as any node can.
static bool hasVisibleEffect(Operation *op) {
  Node node = Node::getIfNode(op);
  if (!node || node.has(trait::ReadsVariable) ||
      node.has(trait::HoldsVariable) || node.has(trait::HoldsTable) ||
      isV1ControlFlow(node) || node.has(trait::DebugOp) ||
      node.has(trait::ReadsTable) || node.has(trait::TensorArrayOp) ||
      node.has(trait::StackOp))
    return false;
  if (auto seed = node.getAttr<IntegerAttr>("seed"),
      second = node.getAttr<IntegerAttr>("seed2");
      node.has(trait::RandomOp) && seed && second)
    return !seed.getValue().isZero() || !second.getValue().isZero();
  return !node.getInfo() || node.getInfo()->isStateful || takesRef(node);
}

V1Structure::V1Structure(Block &block, const SymbolTable &symbols)
    : symbols(symbols), order(getOrderByFrames(block)) {
  indices.reserve(order.size());
  for (auto [i, op] : llvm::enumerate(order)) {
    indices[op] = i;
    Node node = Node::getIfNode(op);
    needsRefs |= takesRef(node) && !isV1ControlFlow(node);
  }
  states.resize(order.size());
  constructs.grow(order.size());
  for (auto [op, state] : llvm::zip(order, states)) {
    if (isNode(op))
      visit(Node(op), state);
    else
      checkTerminator(op);
  }
  for (Operation *trigger : movedTriggers)
    checkMovedTrigger(trigger);
  for (Frame &frame : frames)
    checkLoop(frame);
  checkLoopsAreAcyclic();
  if (isLiftedGraph(block) && !frames.empty() &&
      llvm::any_of(order, hasVisibleEffect))
    for (OperandRange left = block.back().getOperands(); !left.empty();
         left = left.drop_front(std::min<size_t>(left.size(), 64)))
      checkEffectsOfFetches(left.take_front(64));

  constructs.compress();
  llvm::erase_if(problems, [&](const Problem &problem) {
    return !rejected.insert(constructs[indices[problem.node.getOperation()]])
                .second;
  });
}

bool V1Structure::isConvertible(Operation *op) const {
  unsigned index = indices.lookup(op);
  return states[index].isInvolved && !rejected.contains(constructs[index]);
}

void V1Structure::reject(Node node, const Twine &reason) {
  problems.push_back({node, reason.str()});
}

void V1Structure::connect(Operation *a, Operation *b) {
  constructs.join(indices[a], indices[b]);
}

V1Structure::State V1Structure::getValueState(Value value) const {
  if (auto special = valueStates.find(value); special != valueStates.end())
    return special->second;
  auto producer = indices.find(value.getDefiningOp());
  return producer == indices.end() ? State() : states[producer->second];
}

//===----------------------------------------------------------------------===//
// The walk
//===----------------------------------------------------------------------===//

void V1Structure::visit(Node node, State &state) {
  state.isInvolved = isV1ControlFlow(node);
  if (state.isInvolved && !node.matchesSignature()) {
    state.isOpaque = true;
    forEachProducer(node.getOperation(),
                    [&](Operation *op) { connect(node.getOperation(), op); });
    return reject(node, "its inputs or outputs do not fit its op");
  }
  bool isFirst = true, usesImpureHeader = false;
  auto take = [&](Value operand) {
    if (node.has(trait::MergeLike) && isBackEdge(operand))
      return connect(node.getOperation(), operand.getDefiningOp());
    State from = getValueState(operand);
    if (from.flowContext.frame || from.flowContext.guard || from.isOpaque ||
        isBackEdge(operand)) {
      state.isInvolved = true;
      connect(node.getOperation(), operand.getDefiningOp());
    }
    if (!node.has(trait::MergeLike) && !node.has(trait::IgnoresDeadness))
      state.entry = guards.conjoin(state.entry, from.entry);
    else if (!isControl(operand.getType()))
      state.entry =
          isFirst ? from.entry : guards.intersect(state.entry, from.entry);
    if (!std::exchange(isFirst, false) &&
        from.flowContext.frame != state.flowContext.frame)
      reject(node, "its inputs are in different loops");
    state.flowContext.frame = from.flowContext.frame;
    state.isOpaque |= from.isOpaque;
    if (!isControl(operand.getType()))
      usesImpureHeader |= from.isImpureHeader;
    if (!node.has(trait::MergeLike) && !node.has(trait::IgnoresDeadness))
      state.flowContext.guard =
          guards.conjoin(state.flowContext.guard, from.flowContext.guard);
    if (Node source = Node::producing(operand);
        source.has(trait::EntersFrame) && !isInvariant(source) &&
        !isLoopHead(node))
      reject(node, "it uses a value that only the loop's first iteration has");
    else if (source.has(trait::AdvancesIteration))
      reject(node, "it uses a NextIteration, but is not the Merge of a loop");
  };
  llvm::for_each(node->getOperands(), take);
  if (node->getNumRegions())
    forEachProducer(node.getOperation(), [&](Operation *op) {
      llvm::for_each(op->getResults(), take);
    });
  if (!state.isInvolved)
    return;

  Frame *frame = state.flowContext.frame;
  if (node.has(trait::MergeLike))
    visitMerge(node, state);
  if (state.entry == GuardTable::never())
    state.flowContext.guard = GuardTable::never();
  if (frame && !neverRuns(frame) &&
      (node.has(trait::MergeLike) || node.has(trait::IgnoresDeadness)))
    assignToLoopPart(node, state);
  bool isHeader = frame && isBeforeLoopCondition(state.flowContext.guard);
  // Such a value would have to be computed in both the condition and the body.
  if (usesImpureHeader &&
      (!isHeader ||
       (node.has(trait::SwitchLike) &&
        getValueState(node->getOperand(0)).isImpureHeader &&
        Node::producing(node->getOperand(1)).has(trait::ControlsLoop))))
    reject(node,
           "it uses a value that the loop's condition computes with effects");
  state.isImpureHeader =
      isHeader && !isLoopHead(node) && !node.has(trait::ControlsLoop) &&
      (usesImpureHeader || (!node.isPure() && !node.has(trait::SwitchLike)));

  if ((state.isImpureHeader && !node.isPure() && !isV1ControlFlow(node)) ||
      (frame && node.has(trait::ControlsLoop) &&
       state.entry != GuardTable::never()))
    frame->leastEntryDepth =
        std::min(frame->leastEntryDepth, Guard::getDepth(state.entry));

  if (node.has(trait::SwitchLike)) {
    visitSwitch(node, state);
  } else if (node.has(trait::EntersFrame)) {
    visitEnter(node, state);
  } else if (node.has(trait::ExitsFrame) && frame) {
    State outside{{frame->parent, frame->guard}, state.isOpaque};
    outside.isImpureHeader =
        frame->parent && isBeforeLoopCondition(frame->guard);
    for (Value result : node->getResults())
      valueStates[result] = outside;
  } else if (node.has(trait::ControlsLoop) && frame) {
    if (frame->loopCond || (state.flowContext.guard && !neverRuns(frame)))
      reject(node, "the loop has another condition too");
    frame->loopCond = node;
  }
  checkMember(node, state);
}

/// A Merge or ControlTrigger is live even if a control input is dead, but a
/// loop's condition cannot depend on its body.
void V1Structure::assignToLoopPart(Node node, State &state) {
  for (Value token : node.getControlInputs()) {
    const Guard *part = getLoopPart(getGuard(token));
    if (part && !state.flowContext.guard && node.has(trait::IgnoresDeadness)) {
      state.flowContext.guard = part;
      movedTriggers.insert(node.getOperation());
    }
    if (part && part != getLoopPart(state.flowContext.guard) &&
        state.flowContext.guard != GuardTable::never())
      reject(node, "it waits for a part of the loop that it is not in");
  }
}

/// No user may need the trigger to be live outside the part that it was put in.
void V1Structure::checkMovedTrigger(Operation *trigger) {
  const Guard *part = getControlFlowContext(trigger).guard;
  auto isInPart = [&](Value operand) {
    return !movedTriggers.contains(operand.getDefiningOp()) &&
           getLoopPart(getGuard(operand)) == part;
  };
  for (Operation *user : trigger->getUsers())
    if (!movedTriggers.contains(user) &&
        llvm::none_of(user->getOperands(), isInPart))
      reject(Node(trigger),
             "it also triggers a node once the loop's body has stopped");
}

void V1Structure::visitMerge(Node merge, State &state) {
  if (isLoopHead(merge)) {
    if (!state.flowContext.frame)
      return reject(merge, "it has a NextIteration, but is in no loop");
    state.flowContext.frame->heads.push_back(merge);
    return;
  }

  SmallVector<std::pair<unsigned, const Guard *>> live;
  for (auto [i, input] : llvm::enumerate(merge.getInputs()))
    if (const Guard *guard = getGuard(input); guard != GuardTable::never())
      live.emplace_back(i, guard);
  const Guard *&common = state.flowContext.guard =
      live.empty() ? GuardTable::never() : live[0].second;
  for (const Guard *guard : llvm::make_second_range(live))
    common = guards.intersect(common, guard);
  if (live.empty())
    return;
  if (std::optional<DecisionTree> decisionTree =
          findDecisionTree(guards, common, live)) {
    decisionTrees[merge.getOperation()] = std::move(*decisionTree);
    return;
  }

  auto describe = [](Value value) {
    Node source = Node::producing(value);
    return source ? ("'" + source.getName() + "'").str() : "an argument";
  };
  for (auto [i, guard] : live)
    if (Guard::getDepth(guard) == Guard::getDepth(common))
      return reject(
          merge,
          "its input " + describe(merge->getOperand(i)) +
              " passes through no Switch, so two inputs can be live together");
  state.isOpaque = true;
  llvm::SmallSetVector<StringRef, 4> names;
  for (const Guard *guard : llvm::make_second_range(live))
    for (; guard; guard = guard->parent)
      if (Node source = Node::producing(guard->predicate);
          !GuardTable::findBranchIndex(common, guard->predicate))
        names.insert(source ? source.getName() : "an argument");
  reject(merge, "the predicates of its inputs (" + llvm::join(names, ", ") +
                    ") do not make exactly one of them live");
}

void V1Structure::visitEnter(Node enter, const State &state) {
  Frame *parent = state.flowContext.frame;
  Frame *&frame = framesByName[{parent, enter.getAttr("frame_name")}];
  if (!frame)
    frame = &frames.emplace_back(Frame{parent, /*guard=*/nullptr, enter,
                                       parent ? parent->depth + 1 : 1});
  frame->enters.push_back(enter);
  if (neverRuns(parent))
    frame->guard = GuardTable::never();
  else if (!isInvariant(enter))
    frame->guard = guards.conjoin(frame->guard, state.flowContext.guard);
  connect(enter.getOperation(), frame->firstEnter.getOperation());
  if (frame->depth > GuardTable::kMaxDepth)
    reject(enter,
           "loops nest more than " + Twine(GuardTable::kMaxDepth) + " deep");
  State inside{{frame, nullptr}, state.isOpaque};
  inside.entry = state.flowContext.guard;
  for (Value result : enter->getResults())
    valueStates[result] = inside;
}

Value V1Structure::getPredicate(Value value, Frame *frame) {
  SmallVector<Value> copies;
  for (Node node; !predicates.contains(value) && copies.size() < order.size() &&
                  (node = Node::producing(value)) &&
                  (node.is(tfop::Identity) || node.has(trait::SwitchLike)) &&
                  node.matchesSignature() && !mayBeRef(node->getOperand(0));
       value = node->getOperand(0))
    copies.push_back(value);

  Value first = predicates.lookup(value);
  if (Node enter = Node::producing(value); !first && frame &&
                                           enter.has(trait::EntersFrame) &&
                                           enter.matchesSignature())
    first = enteredPredicates
                .try_emplace(
                    {frame, getPredicate(enter->getOperand(0), frame->parent)},
                    value)
                .first->second;
  if (!first)
    first = value;
  for (Value copy : copies)
    predicates[copy] = first;
  return first;
}

/// Returns the branch already taken by the guard of this or an enclosing loop.
std::optional<unsigned>
V1Structure::findOuterBranchIndex(Value predicate, Frame *frame,
                                  unsigned numBranches) {
  for (Node enter;
       frame && (enter = Node::producing(predicate)).has(trait::EntersFrame) &&
       enter.matchesSignature();
       frame = frame->parent) {
    predicate = getPredicate(enter->getOperand(0), frame->parent);
    if (std::optional<unsigned> branchIndex =
            GuardTable::findBranchIndex(frame->guard, predicate))
      return branchCountByPredicate.lookup(predicate) == numBranches
                 ? branchIndex
                 : std::nullopt;
  }
  return std::nullopt;
}

void V1Structure::visitSwitch(Node node, const State &state) {
  Value predicate = getPredicate(node->getOperand(1), state.flowContext.frame);
  bool isLoopCondition = state.flowContext.frame &&
                         Node::producing(predicate).has(trait::ControlsLoop);
  unsigned numBranches = node.getOutputs().size();
  // The gradient of a loop in a branch tests that branch's predicate again.
  std::optional<unsigned> taken =
      findOuterBranchIndex(predicate, state.flowContext.frame, numBranches);
  for (OpResult output : node.getOutputs()) {
    State branchIndex = state;
    if (taken) {
      if (output.getResultNumber() != *taken)
        branchIndex.flowContext.guard = GuardTable::never();
      valueStates[output] = branchIndex;
      continue;
    }
    branchIndex.flowContext.guard = guards.add(
        state.flowContext.guard, {nullptr, predicate, output.getResultNumber(),
                                  numBranches, 0, isLoopCondition});
    branchIndex.isImpureHeader &= !isLoopCondition;
    valueStates[output] = branchIndex;
  }
  // Two Switches on one index must agree on which output takes the rest.
  if (branchCountByPredicate.try_emplace(predicate, numBranches)
          .first->second != numBranches)
    reject(node, "another Switch on its index has another number of outputs");
}

//===----------------------------------------------------------------------===//
// Checks
//===----------------------------------------------------------------------===//

void V1Structure::checkMember(Node node, const State &state) {
  const Guard *guard = state.flowContext.guard;
  bool isV1 = isV1ControlFlow(node);
  if (node.isFed() || node.isInput())
    reject(node, "it can be fed, and is part of a loop or branch");
  else if (takesRef(node)
               ? needsRefs
               : node.has(trait::HoldsVariable) && !node.is(tfop::VarHandleOp))
    reject(node,
           "a ref variable passes through it, which no function can take");
  else if (node.has(trait::SendRecv) || node.has(trait::FunctionBoundary))
    reject(node, "it passes a tensor out of or into a loop or branch");
  else if (!node.getInfo() && !node->getNumRegions() &&
           !node.getOutputs().empty() && !node->hasAttr(attr::kOutputNames) &&
           !symbols.lookup(node.getType()))
    reject(node,
           "TensorFlow has no such op, so a function cannot name its outputs");
  else if (Guard::getDepth(guard) >= GuardTable::kMaxDepth)
    reject(node,
           "branches nest more than " + Twine(GuardTable::kMaxDepth) + " deep");
  else if (isV1 && !state.flowContext.frame &&
           (node.has(trait::ExitsFrame) || node.has(trait::AdvancesIteration)))
    reject(node, "it is in no loop");
  else if (!neverRuns(state.flowContext.frame) &&
           ((node.has(trait::ExitsFrame) && !isLoopBranch(guard, 0)) ||
            (node.has(trait::AdvancesIteration) && !isLoopBranch(guard, 1))))
    reject(node,
           "it is not reached exactly when the loop's condition decides so");
}

void V1Structure::checkLoop(Frame &frame) {
  if (!frame.loopCond || frame.heads.empty())
    return reject(frame.firstEnter, "its loop has no LoopCond or no variable");
  if (neverRuns(&frame)) {
    if (frame.leastEntryDepth != ~0u)
      reject(frame.firstEnter, "some of its loop's variables are never live");
    return;
  }
  checkEnters(frame);
  for (Node head : frame.heads) {
    OperandRange inputs = head.getInputs();
    Node enter =
        Node::producing(inputs[isBackEdge(inputs[0]) && inputs.size() > 1]);
    if (head->getNumOperands() != 2 || inputs.size() != 2 ||
        !enter.has(trait::EntersFrame) || isInvariant(enter) ||
        !head->getResult(1).use_empty() ||
        getValueState(inputs[!isBackEdge(inputs[0])]).flowContext.frame !=
            &frame)
      reject(head, "it does not just merge an Enter and a NextIteration");
  }
}

/// The While runs under the guards of all its variables. The TF1 loop must do
/// nothing under fewer, and have each invariant under these.
void V1Structure::checkEnters(Frame &frame) {
  unsigned depth = Guard::getDepth(frame.guard);
  bool isIdleOtherwise = frame.leastEntryDepth >= depth;
  for (Node enter : frame.enters) {
    const Guard *guard = getControlFlowContext(enter.getOperation()).guard;
    if (guards.conjoin(frame.guard, guard) != frame.guard ||
        (!isInvariant(enter) && Guard::getDepth(guard) != depth &&
         !isIdleOtherwise))
      reject(enter, "it is live in other cases than the rest of its loop");
  }
}

void V1Structure::checkTerminator(Operation *terminator) {
  for (Value operand : terminator->getOperands()) {
    ControlFlowContext flowContext = getValueState(operand).flowContext;
    // Running a node that turns out dead is allowed. Fetching its value is not.
    if (flowContext.frame ||
        (flowContext.guard && (!isControl(operand.getType()) ||
                               flowContext.guard == GuardTable::never())))
      reject(Node::producing(operand),
             "it is fetched from inside a loop or branch");
  }
}

/// A While needs all its inputs before it produces any result.
void V1Structure::checkLoopsAreAcyclic() {
  auto getVertex = [&](Operation *op, bool asUser) -> unsigned {
    Node node = Node::getIfNode(op);
    Frame *frame = nullptr;
    if (node.has(asUser ? trait::EntersFrame : trait::ExitsFrame))
      frame = asUser ? getValueState(node.getToken()).flowContext.frame
                     : getControlFlowContext(op).frame;
    if (!frame)
      return indices[op];
    // The loop as a whole gets a vertex of its own.
    return order.size() + indices[frame->firstEnter.getOperation()];
  };
  std::vector<std::pair<unsigned, unsigned>> edges;
  for (Operation *op : order) {
    forEachProducer(op, [&](Operation *producer) {
      if (!Node(producer).has(trait::AdvancesIteration))
        edges.emplace_back(getVertex(producer, false), getVertex(op, true));
    });
  }
  BitVector cyclic = findCyclicVertices(2 * order.size(), edges);
  for (unsigned vertex : cyclic.set_bits()) {
    unsigned index = vertex % order.size();
    if (states[index].isInvolved)
      reject(Node(order[index]),
             vertex < order.size()
                 ? "it is on a cycle"
                 : "a result of its loop feeds the same loop");
  }
}

/// A TF1 loop runs only the variables that a fetch needs, and a While runs them
/// all. That must not start an effect. Each of the at most 64 `fetches` has one
/// bit.
void V1Structure::checkEffectsOfFetches(OperandRange fetches) {
  std::vector<uint64_t> neededBy(order.size());
  SmallVector<Operation *> worklist;
  auto need = [&](Operation *op, uint64_t bits) {
    uint64_t &known = neededBy[indices[op]];
    if (bits & ~known)
      worklist.push_back(op);
    known |= bits;
  };
  for (auto [i, fetch] : llvm::enumerate(fetches))
    if (Operation *producer = fetch.getDefiningOp())
      need(producer, uint64_t(1) << i);
  while (!worklist.empty()) {
    Operation *op = worklist.pop_back_val();
    forEachProducer(op, [&](Operation *producer) {
      need(producer, neededBy[indices[op]]);
    });
  }

  // The fetches that do not run some effect of each node or of its fan-in.
  std::vector<uint64_t> fetchesSkippingEffect(order.size());
  for (auto [i, op] : llvm::enumerate(order)) {
    uint64_t &bits = fetchesSkippingEffect[i];
    bits = hasVisibleEffect(op) ? ~neededBy[i] : 0;
    forEachProducer(op, [&](Operation *producer) {
      bits |= fetchesSkippingEffect[indices[producer]];
    });
    Frame *frame = states[i].flowContext.frame;
    while (frame && frame->parent)
      frame = frame->parent;
    if (frame && frame->loopCond &&
        (bits & neededBy[indices[frame->loopCond.getOperation()]]))
      reject(
          Node(op),
          "it has or needs an effect that only some of the loop's outputs run");
  }
}
