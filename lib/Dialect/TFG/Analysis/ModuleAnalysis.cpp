#include "Dialect/TFG/Analysis/ModuleAnalysis.h"

#include "Dialect/TFG/Analysis/Calls.h"
#include "Dialect/TFG/Analysis/DependencyInfo.h"
#include "Dialect/TFG/IR/LiftedGraph.h"
#include "OpRegistry/Inlining.h"

using namespace tfgopt;

ModuleAnalysis::ModuleAnalysis(Operation *root) : root(root) {
  forEachNode(root, [&](Node node) { scan(node); });
  if (auto module = dyn_cast<ModuleOp>(root)) {
    effects.differentiatesGraph = module->hasAttr(attr::kKeepsGradients);
    effects.differentiates |= effects.differentiatesGraph ||
                              module->hasAttr(attr::kExportedFunctions);
    environment.symbols = &calls.emplace(module).getSymbols();
    orderFunctions(module);
  } else {
    callersFirst.push_back(root);
    if (isMarkedForCompiler(root))
      compiled.insert(root);
  }
  for (Operation *op : callersFirst)
    if (tf_type::VersionAttr version = getGraphVersion(op))
      environment.producerVersion =
          std::min(environment.producerVersion, version.getProducer());
  environment.calleeBudget = 10'000 + 32 * numNodes;
}

const ModuleEffects &ModuleAnalysis::getEffects() {
  if (!std::exchange(effects.lazyArguments, &lazyArguments) && !users.empty())
    for (Operation *body : callersFirst)
      forEachBody(body, [&](Block &block) { findLazyArguments(block); });
  return effects;
}

/// Returns whether edges between the iterations may order the function's
/// effects. A TensorArray has its flow for that, which is data.
static bool hasOrderedEffects(tfg::FuncOp function) {
  return llvm::any_of(function.getBlock(), [](Operation &op) {
    Node node = Node::getIfNode(&op);
    return node && (!node.getInfo() || node.getInfo()->isStateful) &&
           !node.has(trait::ReadsVariable) && !node.has(trait::TensorArrayOp);
  });
}

void ModuleAnalysis::findLazyArguments(Block &block) {
  std::optional<DependencyAnalysis> dependencyAnalysis;
  for (Node node : getNodes(block)) {
    if (node.has(trait::Pure) || !isLoweredByTensorFlow(node))
      continue;
    if (!dependencyAnalysis)
      dependencyAnalysis.emplace(block, effects);
    SmallVector<tfg::FuncOp, 2> callees = getCallees(node, *getSymbols());
    // The iterations of a lowered loop overlap, so a variable may be the only
    // dependency on a side effect of the previous iteration.
    bool carriesOrder =
        node.has(trait::WhileLike) && llvm::any_of(callees, hasOrderedEffects);
    for (tfg::FuncOp callee : callees)
      for (auto [i, argument] : llvm::enumerate(getCallArguments(node)))
        if (carriesOrder || dependencyAnalysis->get(argument).followsEffect)
          for (Value value : {callee.getInput(i), callee.getInputToken(i)})
            lazyArguments.insert(value);
  }
}

void ModuleAnalysis::scan(Node node) {
  ++numNodes;
  effects.readsSignOfZero |= node.getInfo() ? node.has(trait::ReadsSignOfZero)
                                            : !node.getInputs().empty();
  if (!node.getInfo()) {
    // An unknown op may write the variable that is its input.
    effects.writesRefs |= llvm::any_of(node.getInputs(), [](Value input) {
      return Node::producing(input).getInfo() && mayBeRef(input);
    });
    return;
  }
  if (node.has(trait::Pure))
    return;
  // A pass that is nested in one function cannot look into its callees.
  effects.mutatesTensors |=
      node.has(trait::MutatesInput) ||
      (node.getInfo()->callsFunctions && !isa<ModuleOp>(root));
  effects.differentiates |= node.has(trait::Differentiates);
  effects.writesRefs |= llvm::any_of(
      node.getInfo()->inputs, [](const ArgInfo &arg) { return arg.isRef; });
  if (auto checks = node.getAttr<BoolAttr>("validate_shape");
      node.is(tfop::Assign) && !(checks && checks.getValue()))
    environment.variablesKeepShapes = false;
  if (auto checks = node.getAttr<BoolAttr>("validate_shape");
      node.is(tfop::AssignVariableOp) && !(checks && checks.getValue()))
    environment.resourcesKeepShapes = false;
}

void ModuleAnalysis::orderFunctions(ModuleOp module) {
  auto bodies = llvm::make_pointer_range(*module.getBody());
  if (llvm::hasSingleElement(bodies) && getGraphVersion(*bodies.begin())) {
    callersFirst.push_back(*bodies.begin());
    return;
  }

  DenseMap<Operation *, SmallVector<Operation *>> callees;
  DenseMap<Operation *, size_t> inDegree;
  SmallVector<Operation *> marked;
  bool hasGraph = llvm::any_of(bodies, getGraphVersion);
  for (Operation *body : bodies) {
    auto function = dyn_cast<tfg::FuncOp>(body);
    forEachNode(body, [&](Node node) {
      if (node.has(trait::Pure))
        return;
      // The node may name other functions too, in attributes that we do not
      // know.
      llvm::SmallPtrSet<Operation *, 2> called;
      if (node->getParentOp() == body && !(function && function.getGeneric()))
        for (tfg::FuncOp callee : getCallees(node, *getSymbols()))
          called.insert(callee);
      calls->forEachCallee(node, [&](tfg::FuncOp callee) {
        callees[body].push_back(callee);
        ++inDegree[callee];
        SmallVector<Node, 1> &nodes = users[callee];
        if (nodes.empty() || nodes.back() != node)
          nodes.push_back(node);
        if (!called.contains(callee))
          escaping.insert(callee);
        if (isMarkedForCompiler(node.getOperation(), ""))
          marked.push_back(callee);
      });
    });
    if (isMarkedForCompiler(body))
      marked.push_back(body);
    // TensorFlow may run these instead of others, and anyone may call the
    // functions of a bare library.
    if (!hasGraph || body->hasAttr("tf.api_implements") ||
        (function && function.getGradient()))
      escaping.insert(body);
    if (function && function.getGradient())
      escaping.insert(getSymbols()->lookup(*function.getGradient()));
  }
  module->getAttrDictionary().walk([&](SymbolRefAttr gradient) {
    escaping.insert(getSymbols()->lookup(gradient.getRootReference()));
  });

  while (!marked.empty())
    if (Operation *body = marked.pop_back_val(); compiled.insert(body).second)
      llvm::append_range(marked, callees[body]);

  for (Operation *body : bodies)
    if (!inDegree.lookup(body))
      callersFirst.push_back(body);
  for (size_t i = 0; i < callersFirst.size(); ++i)
    for (Operation *callee : callees[callersFirst[i]])
      if (--inDegree[callee] == 0)
        callersFirst.push_back(callee);
  for (Operation *body : bodies) {
    if (inDegree.lookup(body)) {
      recursive.insert(body);
      callersFirst.push_back(body);
    }
  }
}

ArrayRef<Node> ModuleAnalysis::getUsers(tfg::FuncOp function) const {
  auto found = users.find(function);
  return found == users.end() ? ArrayRef<Node>() : found->second;
}

bool ModuleAnalysis::areAllCallersKnown(tfg::FuncOp function) const {
  return getSymbols() && !escaping.contains(function) && !mayRecurse(function);
}

std::unique_ptr<ShapeAnalysis> ModuleAnalysis::analyzeShapes(Block &block) {
  auto function = dyn_cast<tfg::FuncOp>(block.getParentOp());
  ArrayRef<Shape> arguments;
  if (auto found = argumentShapes.find(function);
      found != argumentShapes.end() && areAllCallersKnown(function))
    arguments = found->second;
  return std::make_unique<ShapeAnalysis>(block, environment, arguments);
}

void ModuleAnalysis::recordCalls(Block &block, ShapeAnalysis &shapes) {
  if (users.empty())
    return;
  for (Node node : getNodes(block)) {
    if (node.has(trait::Pure))
      continue;
    for (tfg::FuncOp callee : getCallees(node, *getSymbols())) {
      // A symbol only says that two sizes are equal in one run of the callee,
      // which holds for the joined shapes if it holds for each call.
      SmallVector<Shape> passed = shapes.getArgumentShapes(node);
      auto [joined, isFirst] = argumentShapes.try_emplace(callee, passed);
      for (auto [shape, other] : llvm::zip(joined->second, passed))
        shape = shape.join(other);
    }
  }
}
