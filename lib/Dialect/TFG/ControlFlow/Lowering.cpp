#include "Dialect/TFG/ControlFlow/Lowering.h"

#include "Dialect/TFG/Analysis/Calls.h"
#include "Dialect/TFG/Analysis/DependencyInfo.h"
#include "Dialect/TFG/IR/Colocations.h"
#include "Dialect/TFG/IR/Dependencies.h"
#include "Dialect/TFG/IR/LiftedGraph.h"
#include "Dialect/TFType/Tensors.h"
#include "Evaluation/Tensor.h"
#include "llvm/ADT/SetVector.h"

using namespace tfgopt;

static NamedAttribute getDTypeAttr(Builder &builder, Type type) {
  return builder.getNamedAttr(
      "T", TypeAttr::get(tf_type::getElementType(builder.getContext(),
                                                 tf_type::getDType(type))));
}

static void insertAll(llvm::SetVector<Value> &set, ValueRange values) {
  set.insert(values.begin(), values.end());
}

static ElementsAttr getInt32(Builder &builder, int64_t value,
                             ArrayRef<int64_t> shape = {}) {
  return Tensor::fromInts(DType::Int32, shape, value)
      .toAttr(builder.getContext());
}

Value tfgopt::createTruthValue(OpBuilder &builder, Location loc,
                               StringRef prefix, Value value) {
  Type flag = UnrankedTensorType::get(builder.getI1Type());
  Type count = getInt32(builder, 0).getShapedType();
  auto name = [&](StringRef type) {
    return builder.getStringAttr(prefix + "/" + type);
  };
  auto add = [&](StringRef type, ValueRange inputs, Type output) -> Value {
    NamedAttrList attrs;
    attrs.set(attr::kName, name(type));
    if (lookupOpInfo(type)->findAttr("T"))
      attrs.push_back(getDTypeAttr(builder, inputs.front().getType()));
    return createNode(builder, loc, type, inputs, output, attrs)->getResult(0);
  };
  Value rank = add("Rank", value, count), size = add("Size", value, count);
  // The edge keeps a constant in the frame that `value` is in.
  auto constant = [&](ElementsAttr elements) -> Value {
    return createConstant(builder, loc, name("Const"), elements,
                          Node::producing(rank).getToken())
        ->getResult(0);
  };
  Value zero = constant(getInt32(builder, 0));

  // A scalar is true unless it is zero or "". Any other tensor is true unless
  // it is empty.
  if (tf_type::getDType(value.getType()) != DType::Bool)
    value = add("NotEqual", {value, add("ZerosLike", value, value.getType())},
                flag);
  Value flat =
      add("Reshape", {value, constant(getInt32(builder, -1, 1))}, flag);
  Value isTrueIfAny =
      add("LogicalOr",
          {add("Greater", {rank, zero}, flag), add("Any", {flat, zero}, flag)},
          flag);
  return add("LogicalAnd", {add("Greater", {size, zero}, flag), isTrueIfAny},
             flag);
}

namespace {

/// State shared by the lowerings in one graph or function.
struct LoweringContext {
  NameTable names;
  llvm::StringSet<> &frameNames;
  /// For each region, the tokens of its lowered ops that have effects.
  DenseMap<Block *, SmallVector<Value>> effects;
};

/// Lowers one op, after those inside it. The op stays as a shell around the
/// nodes that read nothing from outside any more, so that the ops around it
/// need not visit them again.
class OpLowering {
public:
  OpLowering(Node op, LoweringContext &loweringContext, bool mayBeLazy);

  void run();

private:
  StringAttr makeName(const Twine &role) {
    return loweringContext.names.makeUnique(prefix + "/" + role);
  }
  Node applyPlacement(Node node);
  Node add(OpBuilder &builder, StringRef type, ValueRange operands,
           TypeRange outputs, NamedAttrList attrs = {});
  Node addForwarder(OpBuilder &builder, const Twine &role,
                    ArrayRef<Value> values, ValueRange controls = {});
  Node addSwitch(OpBuilder &builder, Value value, Value predicate);
  Node addMerge(OpBuilder &builder, ValueRange values, Type type);

  void notifyOpInserted(Block &block);
  SmallVector<Value> collectEffects(Block &block);
  void isolateRegion(Block &block, Value pivot, bool capturesDie,
                     function_ref<Value(Value)> capture);
  void addInputDependencies(Node gate);
  void finish(ArrayRef<Value> results, ValueRange done);

  void lowerBranches();
  void lowerLoop();

  Node op;
  LoweringContext &loweringContext;
  std::string prefix;
  OpBuilder outside;
  /// The values and tokens from outside that the op reads.
  llvm::SetVector<Value> inputs;
  /// TensorFlow lowers a marked op itself, and then runs only what is needed.
  /// Any other is strict in its inputs and runs all its stateful nodes.
  bool isLazy;
  bool hasEffects = false;
};

} // namespace

//===----------------------------------------------------------------------===//
// New nodes
//===----------------------------------------------------------------------===//

OpLowering::OpLowering(Node op, LoweringContext &loweringContext,
                       bool mayBeLazy)
    : op(op), loweringContext(loweringContext), outside(op.getOperation()),
      isLazy(mayBeLazy && isLoweredByTensorFlow(op)) {
  // Names would otherwise grow as long as the nesting is deep.
  constexpr size_t kMaxPrefix = 200;
  bool isUsable = !op.getName().empty() && op.getName().size() <= kMaxPrefix;
  prefix = isUsable ? op.getName()
                    : loweringContext.names.makeUnique("lowered").getValue();
}

Node OpLowering::applyPlacement(Node node) {
  if (node.getDevice().empty() && !op.getDevice().empty())
    node->setAttr(attr::kDevice, op->getAttr(attr::kDevice));
  return node;
}

/// `T` is the dtype of the first output, unless `attrs` has it.
Node OpLowering::add(OpBuilder &builder, StringRef type, ValueRange operands,
                     TypeRange outputs, NamedAttrList attrs) {
  attrs.set(attr::kName, makeName(type));
  if (type != "LoopCond" && !attrs.get("T"))
    attrs.push_back(getDTypeAttr(builder, outputs.front()));
  return applyPlacement(
      createNode(builder, op->getLoc(), type, operands, outputs, attrs));
}

Node OpLowering::addForwarder(OpBuilder &builder, const Twine &role,
                              ArrayRef<Value> values, ValueRange controls) {
  return applyPlacement(
      createForwarder(builder, op->getLoc(), makeName(role), values, controls));
}

Node OpLowering::addSwitch(OpBuilder &builder, Value value, Value predicate) {
  return add(builder, "Switch", {value, predicate},
             {value.getType(), value.getType()});
}

Node OpLowering::addMerge(OpBuilder &builder, ValueRange values, Type type) {
  NamedAttrList attrs;
  attrs.set("N", builder.getI64IntegerAttr(values.size()));
  return add(builder, "Merge", values,
             {type, getInt32(builder, 0).getShapedType()}, attrs);
}

//===----------------------------------------------------------------------===//
// One region
//===----------------------------------------------------------------------===//

/// Gives the nodes the names and devices that they will have outside.
void OpLowering::notifyOpInserted(Block &block) {
  llvm::StringMap<StringAttr> renamed;
  for (Node node : getNodes(block)) {
    StringAttr name =
        makeName(node.getName().empty() ? node.getType() : node.getName());
    renamed[node.getName()] = name;
    applyPlacement(node).setName(name);
  }
  updateColocations(block,
                    [&](StringRef name) { return renamed.lookup(name); });
}

/// Returns the tokens that must have arrived when `block` completes. A graph
/// runs only what is fetched, so they need explicit edges.
SmallVector<Value> OpLowering::collectEffects(Block &block) {
  llvm::SetVector<Value> effects;
  insertAll(effects, getControlOperands(&block.back()));
  if (isLazy)
    return effects.takeVector();
  insertAll(effects, loweringContext.effects.lookup(&block));
  for (Node node : getNodes(block))
    if (!node.isPure() && !node.has(trait::GathersControl) &&
        !isV1ControlFlow(node) && !node->getNumRegions())
      effects.insert(node.getToken());
  hasEffects |= !effects.empty();
  return effects.takeVector();
}

/// Passes each value from outside through `capture`, and makes each node run
/// only when `pivot` is live. `capturesDie` if the captured values do with it.
void OpLowering::isolateRegion(Block &block, Value pivot, bool capturesDie,
                               function_ref<Value(Value)> capture) {
  for (Node node : getNodes(block)) {
    if (node->getNumRegions())
      continue;
    SmallVector<Value> operands;
    bool diesWithPivot = false;
    for (Value operand : node->getOperands()) {
      if (!isCaptured(operand, op.getOperation())) {
        operands.push_back(operand);
        diesWithPivot = true;
        continue;
      }
      inputs.insert(operand);
      if (!tf_type::isControl(operand.getType())) {
        operands.push_back(capture(operand));
        diesWithPivot |= capturesDie;
      }
    }
    // Once a call is inlined, only its control inputs gate all its nodes.
    bool mayStartEarly = !isStrictInAllInputs(node) && !isV1ControlFlow(node);
    if (!diesWithPivot || mayStartEarly)
      operands.push_back(pivot);
    node->setOperands(operands);
  }
}

/// Gives `gate` the dependencies, and so the deadness, of the op.
void OpLowering::addInputDependencies(Node gate) {
  if (isLazy)
    inputs.remove_if(
        [](Value input) { return !tf_type::isControl(input.getType()); });
  insertAll(inputs, op.getControlInputs());
  outside.setInsertionPoint(gate.getOperation());
  addControlOperands(gate.getOperation(),
                     llvm::map_to_vector(inputs, [&](Value input) {
                       return getOrCreateToken(outside, input);
                     }));
  outside.setInsertionPointAfter(op.getOperation());
}

void OpLowering::finish(ArrayRef<Value> results, ValueRange done) {
  // Any node of a graph that is not lifted may be fetched by its name.
  bool mayBeFetched = isa<tfg::GraphOp>(op->getParentOp());
  Node replacementNode = applyPlacement(createForwarder(
      outside, op->getLoc(), outside.getStringAttr(op.getName()),
      mayBeFetched ? results : ArrayRef<Value>(), done));
  op.getOutputs().replaceAllUsesWith(results);
  op.getToken().replaceAllUsesWith(replacementNode.getToken());
  if (hasEffects)
    loweringContext.effects[op->getBlock()].push_back(
        replacementNode.getToken());
  op->setOperands({});
  for (Region &region : op->getRegions())
    region.front().back().erase();
}

//===----------------------------------------------------------------------===//
// If and Case
//===----------------------------------------------------------------------===//

void OpLowering::lowerBranches() {
  Node gate = addForwarder(outside, "selector", op->getOperand(0));
  Value selector = gate->getResult(0);
  // A branch is taken if its predicate is the first that holds. The last branch
  // has none.
  SmallVector<Value> predicates;
  if (getControlFlowKind(op.getOperation()) == ControlFlowKind::If)
    predicates.push_back(selector);
  while (predicates.size() + 1 < op->getNumRegions()) {
    Node index = applyPlacement(
        createConstant(outside, op->getLoc(), makeName("index"),
                       getInt32(outside, predicates.size()), gate.getToken()));
    predicates.push_back(add(outside, "Equal", {selector, index->getResult(0)},
                             UnrankedTensorType::get(outside.getI1Type()),
                             {getDTypeAttr(outside, selector.getType())})
                             ->getResult(0));
  }

  DenseMap<Value, SmallVector<Node, 1>> chains;
  auto route = [&](Value value, size_t branch) -> Value {
    if (predicates.empty())
      return addForwarder(outside, "input", value, gate.getToken())
          ->getResult(0);
    SmallVector<Node, 1> &chain = chains[value];
    size_t link = std::min(branch, predicates.size() - 1);
    while (chain.size() <= link)
      chain.push_back(
          addSwitch(outside, chain.empty() ? value : chain.back()->getResult(0),
                    predicates[chain.size()]));
    return chain[link]->getResult(link == branch);
  };

  // Fetching the op itself runs its control outputs.
  bool resultsDependOnEffects =
      !isLazy || (isLiftedGraph(*op->getBlock()) &&
                  llvm::any_of(op->getUsers(), llvm::IsaPred<tfg::ReturnOp>));
  // For each result, and then for the token, the value from each branch.
  SmallVector<SmallVector<Value, 2>> decisionTrees(op->getNumResults());
  for (auto [branch, region] : llvm::enumerate(op->getRegions())) {
    Block &block = region.front();
    SmallVector<Value> effects = collectEffects(block);
    OpBuilder inside(&block.back());
    Node pivot = addForwarder(outside, "pivot", route(selector, branch));
    Node done = addForwarder(inside, "branch_done", selector, effects);
    decisionTrees.back().push_back(done->getResult(0));
    for (auto [i, value] : llvm::enumerate(getDataOperands(&block.back()))) {
      SmallVector<Value, 2> operands{value};
      if (resultsDependOnEffects && !effects.empty())
        operands.push_back(done.getToken());
      decisionTrees[i].push_back(
          add(inside, "Identity", operands, op->getResult(i).getType())
              ->getResult(0));
    }
    isolateRegion(
        block, pivot.getToken(), /*capturesDie=*/true,
        [&, branch = branch](Value value) { return route(value, branch); });
  }

  OpBuilder inside(&op->getRegions().back().front().back());
  SmallVector<Value> results;
  for (auto [values, output] : llvm::zip(decisionTrees, op.getOutputs()))
    results.push_back(addMerge(inside, values, output.getType())->getResult(0));
  Node done = addMerge(inside, decisionTrees.back(), selector.getType());
  inputs.remove(selector);
  addInputDependencies(gate);
  finish(results, done.getToken());
}

//===----------------------------------------------------------------------===//
// While
//===----------------------------------------------------------------------===//

void OpLowering::lowerLoop() {
  Loop loop(op.getOperation());
  Block &condition = *loop.getCondition(), &body = loop.getBody();
  auto replaceVariable = [&](Block &block, unsigned i, Value value) {
    Value token = getEquivalentToken(loop.getArgument(block, i));
    if (!token.use_empty())
      token.replaceAllUsesWith(getOrCreateToken(outside, value));
    loop.getArgument(block, i).replaceAllUsesWith(value);
  };

  // A variable that never changes is read from outside. One has to stay, to
  // drive the loop.
  SmallVector<unsigned> varying;
  for (unsigned i = 0; i < loop.size(); ++i) {
    if (skipIdentities(loop.getNext(i)) != loop.getArgument(body, i) ||
        (varying.empty() && i + 1 == loop.size())) {
      varying.push_back(i);
      continue;
    }
    replaceVariable(condition, i, loop.getInits()[i]);
    replaceVariable(body, i, loop.getInits()[i]);
  }

  OpBuilder inCondition(&condition.back()), inBody(&body.back());
  SmallVector<Value> operands = collectEffects(condition);
  operands.insert(operands.begin(), condition.back().getOperand(0));
  Value proceeds =
      add(inCondition, "LoopCond", operands, operands.front().getType())
          ->getResult(0);
  // The effects of one iteration come before all of the next.
  SmallVector<Value> effects = collectEffects(body);
  if (effects.size() > 1)
    effects = {addForwarder(inBody, "body_done", {}, effects).getToken()};
  SmallVector<Value> nexts;
  for (unsigned i : varying) {
    operands = effects;
    operands.insert(operands.begin(), loop.getNext(i));
    nexts.push_back(add(inBody, "NextIteration", operands,
                        loop.getArgument(condition, i).getType())
                        ->getResult(0));
  }

  std::string frame = prefix;
  while (!loweringContext.frameNames.insert(frame).second)
    frame += "_" + std::to_string(loweringContext.frameNames.size());
  Node gate = addForwarder(outside, "inputs_ready", {});
  auto enter = [&](Value value, bool isConstant) -> Value {
    NamedAttrList attrs;
    attrs.set("frame_name", outside.getStringAttr(frame));
    attrs.set("is_constant", outside.getBoolAttr(isConstant));
    attrs.set("parallel_iterations", op->getAttr("parallel_iterations"));
    return add(outside, "Enter", {value, gate.getToken()}, value.getType(),
               attrs)
        ->getResult(0);
  };
  DenseMap<Value, Value> invariants;
  for (Block *block : {&condition, &body})
    isolateRegion(*block,
                  getEquivalentToken(loop.getArgument(*block, varying.front())),
                  /*capturesDie=*/false, [&](Value value) {
                    Value &entered = invariants[value];
                    return entered ? entered : entered = enter(value, true);
                  });

  SmallVector<Value> results(loop.size());
  inCondition.setInsertionPointToStart(&condition);
  OpBuilder atBodyStart = OpBuilder::atBlockBegin(&body);
  for (auto [i, next] : llvm::zip(varying, nexts)) {
    Value current =
        addMerge(inCondition, {enter(loop.getInits()[i], false), next},
                 next.getType())
            ->getResult(0);
    Node fork = addSwitch(atBodyStart, current, proceeds);
    replaceVariable(condition, i, current);
    replaceVariable(body, i,
                    addForwarder(atBodyStart, "variable", fork->getResult(1))
                        ->getResult(0));
    results[i] =
        add(inBody, "Exit", fork->getResult(0), op->getResult(i).getType())
            ->getResult(0);
  }

  insertAll(inputs, loop.getInits());
  addInputDependencies(gate);
  // With no inputs it would run outside any TF1 loop that is around this one.
  // In a region, it gets that region's pivot.
  if (!gate->getNumOperands() && !getControlFlowKind(op->getParentOp())) {
    for (Operation *entry : llvm::to_vector(gate->getUsers()))
      setControlOperands(entry, {});
    gate->erase();
  }
  auto exits = llvm::map_to_vector(varying, [&](unsigned i) {
    return Node::producing(results[i]).getToken();
  });
  for (auto [result, init] : llvm::zip(results, loop.getInits()))
    if (!result)
      result =
          addForwarder(outside, "invariant", init, exits.front())->getResult(0);
  finish(results, exits);
}

//===----------------------------------------------------------------------===//
// Nesting
//===----------------------------------------------------------------------===//

static SmallVector<Node> getRegionOps(Block &block) {
  SmallVector<Node> ops;
  for (Node node : getNodes(block))
    if (node->getNumRegions())
      ops.push_back(node);
  return ops;
}

void OpLowering::run() {
  for (Region &region : op->getRegions()) {
    notifyOpInserted(region.front());
    for (Node inner : getRegionOps(region.front()))
      OpLowering(inner, loweringContext, isLazy).run();
  }
  isLoopRegion(op.getOperation()) ? lowerLoop() : lowerBranches();
}

/// Moves the nodes in `shell`, at any depth, to before `position`.
static void unwrap(Operation *shell, Operation *position) {
  for (Region &region : shell->getRegions())
    for (Operation &inner : llvm::make_early_inc_range(region.front()))
      inner.getNumRegions() ? unwrap(&inner, position)
                            : inner.moveBefore(position);
}

void tfgopt::lowerRegionsToSwitches(Block &body,
                                    llvm::StringSet<> &frameNames) {
  SmallVector<Node> ops = getRegionOps(body);
  if (ops.empty())
    return;
  LoweringContext loweringContext{NameTable(body), frameNames,
                                  DenseMap<Block *, SmallVector<Value>>()};
  // A feed is found by its name, even after its node has gone.
  if (auto function = dyn_cast<tfg::FuncOp>(body.getParentOp()))
    for (unsigned i = 0; i < function.getNumInputs(); ++i)
      if (std::optional<TensorName> feed = getFeed(function, i))
        loweringContext.names.makeUnique(feed->node.getValue());
  for (Node op : ops) {
    OpLowering(op, loweringContext, /*mayBeLazy=*/true).run();
    unwrap(op.getOperation(), op.getOperation());
    op->erase();
  }
  makeNamesUnique(body);
  dropStaleColocations(body);
}
