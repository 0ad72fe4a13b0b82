#include "Dialect/TFG/Analysis/ShapeAnalysis.h"

#include "Dialect/TFG/Analysis/Calls.h"
#include "Dialect/TFG/Analysis/CodeSize.h"
#include "Dialect/TFG/Analysis/Traversal.h"
#include "Dialect/TFG/IR/LiftedGraph.h"
#include "Dialect/TFG/IR/Regions.h"
#include "Dialect/TFG/IR/TypeRefinement.h"
#include "Evaluation/Kernels/Evaluate.h"

using namespace tfgopt;

/// Most loops converge in two rounds: one to find what varies, one to confirm.
static constexpr int kMaxLoopRounds = 4;

ShapeAnalysis::ShapeAnalysis(Block &block, ShapeEnvironment &environment,
                             ArrayRef<Shape> arguments)
    : block(block), environment(environment) {
  knowledge.reserve(block.getOperations().size() + block.getNumArguments());
  setArguments(arguments);
  findLoopInvariants();
}

/// No real tensor has such a shape. Sizes would overflow on it, or each node
/// would hold a long copy of it.
static bool isTooLarge(const Shape &shape) {
  constexpr int64_t kMaxRank = 254;
  return shape.getRank() > kMaxRank || hasTooManyElements(shape.getDims());
}

void ShapeAnalysis::set(Value value, ValueKnowledge known) {
  if (auto type = dyn_cast<RankedTensorType>(value.getType()))
    known.shape = known.shape.unify(Shape::of(type)).value_or(known.shape);
  if (!known.held && environment.resourcesKeepShapes &&
      tf_type::getDType(value.getType()) == DType::Resource)
    if (ArrayRef<TensorType> held = getSubtypes(value.getType());
        held.size() == 1)
      known.held = tf_type::ShapeAttr::of(held.front());
  if (isTooLarge(known.shape))
    known = {};
  known.shape.nameUnknowns(environment.nextSymbol);
  knowledge[value] =
      new (allocator.Allocate()) ValueKnowledge(std::move(known));
}

const ValueKnowledge &ShapeAnalysis::getKnowledge(Value value) {
  auto found = knowledge.find(value);
  if (found != knowledge.end())
    return *found->second;
  set(value, {});
  return *knowledge[value];
}

void ShapeAnalysis::setArguments(ArrayRef<Shape> arguments) {
  auto function = dyn_cast<tfg::FuncOp>(block.getParentOp());
  for (auto [i, shape] : llvm::enumerate(arguments))
    set(function.getInput(i), {shape});
  if (!isLiftedGraph(block) || !function.getNumInputs())
    return;

  // What is fed must fit an input's `shape`. Any other node may be fed
  // anything.
  DenseMap<StringAttr, Node> inputs;
  for (Operation &op : block)
    if (op.getNumOperands() <= 1 && op.getDiscardableAttr(attr::kFed))
      if (Node node(&op); node.isInput())
        inputs[node.getNameAttr()] = node;
  for (unsigned i = 0; i < function.getNumInputs(); ++i) {
    std::optional<TensorName> feed = getFeed(function, i);
    Node node = feed ? inputs.lookup(feed->node) : Node();
    if (!node || !node.matchesSignature())
      continue;
    ValueKnowledge declared{viewOf(node).getShape("shape")};
    clearStaleShapes(node, declared);
    set(function.getInput(i), declared);
  }
}

//===----------------------------------------------------------------------===//
// One node
//===----------------------------------------------------------------------===//

void ShapeAnalysis::clearStaleShapes(Node node,
                                     MutableArrayRef<ValueKnowledge> outputs) {
  if (isEmptyShapeUnknown(node, environment.producerVersion) &&
      outputs[0].shape.hasRank(0))
    outputs[0] = {};
  if (node.has(trait::HoldsVariable) && !node.is(tfop::VarHandleOp) &&
      !environment.variablesKeepShapes)
    outputs[0] = {};
  if (node.is(tfop::VarHandleOp) && !environment.resourcesKeepShapes)
    outputs[0].held = {};
}

LogicalResult ShapeAnalysis::infer(Node node) {
  ResultRange results = node.getOutputs();
  SmallVector<ValueKnowledge, 1> outputs(results.size());
  const OpInfo *info = node.getInfo();
  LogicalResult result = success();
  if (isLoopRegion(node.getOperation())) {
    inferLoopRegions(node, outputs);
  } else if (isBranchRegion(node.getOperation())) {
    inferBranchRegions(node, outputs);
  } else if (!info || info->callsFunctions) {
    inferFunctionCalls(node, outputs);
  } else if (!node.matchesSignature()) {
    result = failure();
  } else if (node.has(trait::SwitchLike)) {
    std::fill(outputs.begin(), outputs.end(),
              getKnowledge(node->getOperand(0)));
  } else if (node.has(trait::MergeLike)) {
    outputs = {inferMerge(node), {Shape::scalar()}};
  } else if (ShapeFunction function = getShapeFunction(*info)) {
    auto inputs = llvm::map_to_vector<4>(
        node.getInputs(), [&](Value v) { return &getKnowledge(v); });
    ShapeContext context(viewOf(node), inputs, outputs);
    if (failed(result = function(context)))
      std::fill(outputs.begin(), outputs.end(), ValueKnowledge());
    clearStaleShapes(node, outputs);
  }
  if (refiner)
    refiner(node, outputs);
  for (auto [value, known] : llvm::zip(results, outputs))
    set(value, std::move(known));
  return result;
}

void ShapeAnalysis::inferAll() { inferBlock(block); }

void ShapeAnalysis::inferBlock(Block &nested) {
  for (Operation *op : getTopologicalOrder(nested))
    if (isNode(op))
      (void)infer(Node(op));
}

//===----------------------------------------------------------------------===//
// Loops
//===----------------------------------------------------------------------===//

Shape ShapeAnalysis::Invariance::apply(const Shape &initial) const {
  if (!rank || !initial.hasRank() || initial.getRank() > 64)
    return {};
  Dims result(initial.getDims());
  for (auto [i, dim] : llvm::enumerate(result))
    if (!(dims >> i & 1))
      dim = kUnknown;
  return result;
}

bool ShapeAnalysis::Invariance::widen(const Shape &current, const Shape &next) {
  Invariance before = *this;
  rank &= current.hasRank() && next.hasRank(current.getRank());
  for (int64_t i = 0; rank && i < std::min<int64_t>(current.getRank(), 64); ++i)
    if (!isSame(current[i], next[i]))
      dims &= ~(uint64_t(1) << i);
  return rank != before.rank || dims != before.dims;
}

ValueKnowledge ShapeAnalysis::inferMerge(Node merge) {
  std::optional<Shape> joined;
  for (Value input : merge.getInputs())
    if (!isBackEdge(input))
      joined = joined ? joined->join(getShape(input)) : getShape(input);
  if (!joined || !isLoopHead(merge))
    return {joined.value_or(Shape())};
  auto head = loopHeads.find(merge.getOperation());
  return {head == loopHeads.end() ? Shape() : head->second.apply(*joined)};
}

/// Assumes that all shapes are invariant, and widens those that change.
void ShapeAnalysis::findLoopInvariants() {
  SmallVector<Node> heads;
  for (Operation &op : block)
    if (op.getNumResults() == 3 && op.getNumOperands() >= 2)
      if (Node node = Node::getIfNode(&op); isLoopHead(node))
        heads.push_back(node);
  if (heads.empty())
    return;

  DenseMap<Value, const ValueKnowledge *> arguments = knowledge;
  for (Node head : heads)
    loopHeads[head.getOperation()] = {};
  bool changed = true;
  for (int round = 0; changed && round < kMaxLoopRounds; ++round) {
    inferAll();
    changed = false;
    for (Node head : heads)
      for (Value input : llvm::make_filter_range(head.getInputs(), isBackEdge))
        changed |= loopHeads[head.getOperation()].widen(
            getShape(head->getResult(0)), getShape(input));
    knowledge = arguments;
  }
  if (changed)
    loopHeads.clear();
}

//===----------------------------------------------------------------------===//
// Regions
//===----------------------------------------------------------------------===//

void ShapeAnalysis::inferBranchRegions(
    Node node, MutableArrayRef<ValueKnowledge> outputs) {
  for (auto [i, region] : llvm::enumerate(node->getRegions())) {
    Block &branch = region.front();
    environment.calleeBudget -= estimateCodeSize(branch);
    inferBlock(branch);
    for (auto [output, value] : llvm::zip(outputs, branch.back().getOperands()))
      output.shape = i ? output.shape.join(getShape(value)) : getShape(value);
  }
}

void ShapeAnalysis::inferLoopRegions(Node node,
                                     MutableArrayRef<ValueKnowledge> outputs) {
  Loop loop(node.getOperation());
  if (!loop.forwardsVariables())
    return;
  auto inferWithVariables = [&](Block &nested) {
    for (auto [i, output] : llvm::enumerate(outputs))
      set(loop.getArgument(nested, i), output);
    environment.calleeBudget -= estimateCodeSize(nested);
    inferBlock(nested);
  };
  SmallVector<Invariance> invariants(loop.size());
  bool changed = true;
  for (int round = 0; changed; ++round) {
    // The body's shapes must come from a round with no false assumption, so the
    // fallback is a round that assumes nothing.
    bool givesUp = round == kMaxLoopRounds || environment.calleeBudget <= 0;
    for (auto [output, init, invariant] :
         llvm::zip(outputs, loop.getInits(), invariants)) {
      output.shape = givesUp ? Shape() : invariant.apply(getShape(init));
      output.shape.nameUnknowns(environment.nextSymbol);
    }
    inferWithVariables(loop.getBody());
    changed = false;
    for (unsigned i = 0; !givesUp && i < loop.size(); ++i)
      changed |=
          invariants[i].widen(outputs[i].shape, getShape(loop.getNext(i)));
  }
  if (Block *condition = loop.getCondition())
    inferWithVariables(*condition);
}

//===----------------------------------------------------------------------===//
// Functions
//===----------------------------------------------------------------------===//

std::optional<SmallVector<Shape>>
ShapeAnalysis::inferCall(tfg::FuncOp callee, ArrayRef<Shape> arguments) {
  // Calls recurse on the C++ stack.
  constexpr int kMaxDepth = 64;
  if (environment.calleeBudget <= 0 || environment.callDepth >= kMaxDepth)
    return std::nullopt;
  environment.calleeBudget -= estimateCodeSize(callee.getBlock());
  ++environment.callDepth;
  ShapeAnalysis body(callee.getBlock(), environment, arguments);
  body.inferAll();
  --environment.callDepth;
  return llvm::map_to_vector(getDataOperands(callee.getReturn()),
                             [&](Value v) { return body.getShape(v); });
}

SmallVector<Shape> ShapeAnalysis::inferLoop(Node loop, tfg::FuncOp body) {
  SmallVector<Invariance> invariants(loop.getInputs().size());
  for (int round = 0; round < kMaxLoopRounds; ++round) {
    SmallVector<Shape> current;
    for (auto [input, invariant] : llvm::zip(loop.getInputs(), invariants)) {
      current.push_back(invariant.apply(getShape(input)));
      current.back().nameUnknowns(environment.nextSymbol);
    }
    std::optional<SmallVector<Shape>> next = inferCall(body, current);
    if (!next)
      break;
    bool changed = false;
    for (auto [invariant, before, after] :
         llvm::zip(invariants, current, *next))
      changed |= invariant.widen(before, after);
    if (!changed)
      return current;
  }
  return SmallVector<Shape>(invariants.size());
}

void ShapeAnalysis::inferFunctionCalls(
    Node node, MutableArrayRef<ValueKnowledge> outputs) {
  if (!environment.symbols || outputs.empty())
    return;
  SmallVector<tfg::FuncOp, 2> callees = getCallees(node, *environment.symbols);
  if (callees.empty())
    return;
  if (node.has(trait::WhileLike)) {
    for (auto [output, shape] : llvm::zip(outputs, inferLoop(node, callees[1])))
      output.shape = shape;
    return;
  }
  SmallVector<Shape> arguments = getArgumentShapes(node);
  for (auto [i, callee] : llvm::enumerate(callees)) {
    SmallVector<Shape> results =
        inferCall(callee, arguments)
            .value_or(SmallVector<Shape>(outputs.size()));
    for (auto [output, shape] : llvm::zip(outputs, results))
      output.shape = i ? output.shape.join(shape) : shape;
  }
}

SmallVector<Shape> ShapeAnalysis::getArgumentShapes(Node call) {
  auto shapeOf = [&](Value value) { return getShape(value); };
  if (call.has(trait::WhileLike))
    return llvm::map_to_vector(call.getOutputs(), shapeOf);
  return llvm::map_to_vector(getCallArguments(call), shapeOf);
}
