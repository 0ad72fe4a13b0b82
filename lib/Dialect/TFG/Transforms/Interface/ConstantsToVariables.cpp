#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/Analysis/CallGroup.h"
#include "Dialect/TFG/Analysis/Calls.h"
#include "Dialect/TFG/IR/Colocations.h"
#include "Dialect/TFG/IR/NameTable.h"
#include "Evaluation/Tensor.h"
#include "llvm/ADT/MapVector.h"

#include <map>

namespace tfgopt {
#define GEN_PASS_DEF_CONSTANTSTOVARIABLES
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

/// The Const nodes of one body that hold each value.
using Weights = llvm::MapVector<ElementsAttr, SmallVector<Node, 1>>;

static ElementsAttr getValue(Node constant) {
  return constant.getAttr<ElementsAttr>("value");
}

/// Returns whether TensorFlow can save, restore and read a variable of `type`.
static bool isStorable(Type type) {
  return isa<Float16Type, BFloat16Type, Float32Type, Float64Type>(type) ||
         (isa<IntegerType>(type) && type.getIntOrFloatBitWidth() >= 8);
}

/// Returns whether TensorFlow can compute `user` once, while it loads the
/// graph. With a variable for an input, each run would compute it.
static bool isFoldedOnLoad(Operation *user) {
  Node node = Node::getIfNode(user);
  return node && node.has(trait::Pure) && !node.has(trait::IdentityLike) &&
         !node.getInputs().empty() &&
         llvm::all_of(node.getInputs(), [](Value input) {
           Node producer = Node::producing(input);
           return producer && producer.has(trait::Constant);
         });
}

static Weights findWeights(Block &block, int64_t maxBytes) {
  Weights weights;
  for (Node node : getNodes(block)) {
    // A control input may put the node in a TF1 loop or branch.
    if (!node.is(tfop::Const) || !node.isPure() || node->getNumOperands())
      continue;
    ElementsAttr value = getValue(node);
    if (!value || !isStorable(value.getElementType()))
      continue;
    std::optional<Tensor> tensor = Tensor::fromAttr(value);
    if (!tensor || tensor->isSplat() || tensor->getByteSize() <= maxBytes ||
        llvm::any_of(node->getResult(0).getUsers(), isFoldedOnLoad))
      continue;
    // A variable is read on its own device.
    SmallVector<Node, 1> &nodes = weights[value];
    if (nodes.empty() || nodes.front().getDevice() == node.getDevice())
      nodes.push_back(node);
  }
  return weights;
}

/// Returns whether all functions of `group` can take more arguments.
static bool canExtend(const CallGroup &group, ModuleAnalysis &module) {
  bool isLoop = Node(group.sites.front()).has(trait::WhileLike);
  DenseMap<Operation *, bool> isBody;
  for (Operation *op : group.sites) {
    Node site(op);
    SmallVector<tfg::FuncOp, 2> callees =
        getCallees(site, *module.getSymbols());
    if (callees.empty() || !site.getInfo() || isMarkedForCompiler(op, "") ||
        site.has(trait::WhileLike) != isLoop)
      return false;
    for (auto [index, callee] : llvm::enumerate(callees))
      if (isLoop && isBody.try_emplace(callee, index).first->second != index)
        return false;
  }
  return llvm::all_of(group.functions, [&](Operation *op) {
    return module.areAllCallersKnown(cast<tfg::FuncOp>(op)) &&
           !isMarkedForCompiler(op);
  });
}

/// Returns the groups, callers first, that the graph can pass new arguments to,
/// directly or through other such groups.
static SmallVector<CallGroup, 0> findReachableGroups(ModuleOp root,
                                                     ModuleAnalysis &module) {
  SmallVector<CallGroup, 0> groups, reachable;
  SmallVector<size_t> pendingSites;
  DenseMap<Operation *, size_t> groupOfSite;
  DenseSet<Operation *> grouped;
  for (auto function : root.getOps<tfg::FuncOp>()) {
    if (grouped.contains(function))
      continue;
    CallGroup group = collectCallGroup(function, module);
    grouped.insert_range(group.functions);
    if (group.sites.empty() || !canExtend(group, module))
      continue;
    for (Operation *site : group.sites)
      groupOfSite[site] = groups.size();
    pendingSites.push_back(group.sites.size());
    groups.push_back(std::move(group));
  }

  SmallVector<Operation *> bodies;
  llvm::append_range(bodies, root.getOps<tfg::GraphOp>());
  while (!bodies.empty()) {
    Block &block = bodies.pop_back_val()->getRegion(0).front();
    // A site inside a TF1 loop could not take a value from outside it.
    if (llvm::any_of(getNodes(block),
                     [](Node node) { return node.has(trait::EntersFrame); }))
      continue;
    for (Operation &op : block)
      if (auto found = groupOfSite.find(&op);
          found != groupOfSite.end() && --pendingSites[found->second] == 0) {
        reachable.push_back(std::move(groups[found->second]));
        llvm::append_range(bodies, reachable.back().functions);
      }
  }
  return reachable;
}

static void appendToList(Operation *op, StringRef name,
                         ArrayRef<Attribute> elements) {
  if (auto list = op->getAttrOfType<ArrayAttr>(name))
    op->setAttr(name,
                ArrayAttr::get(op->getContext(),
                               llvm::to_vector(llvm::concat<const Attribute>(
                                   list.getValue(), elements))));
}

namespace {
struct ConstantsToVariablesPass
    : tfgopt::impl::ConstantsToVariablesBase<ConstantsToVariablesPass> {
  using Base::Base;

  NameTable &getNames(Block &block) {
    return names.try_emplace(&block, block).first->second;
  }

  /// Passes a copy of each of `constants` to `site`. A loop also returns them.
  void extendSite(Node site, ArrayRef<Node> constants) {
    OpBuilder builder(site.getOperation());
    SmallVector<Value> inputs;
    SmallVector<Attribute> types, shapes;
    for (Node constant : constants) {
      Node copy(builder.clone(*constant.getOperation()));
      copy->removeAttr(attr::kColocation);
      copy->removeAttr(attr::kDevice);
      copy.setName(getNames(*site->getBlock()).makeUnique(copy.getName()));
      copies.insert(copy.getOperation());
      inputs.push_back(copy->getResult(0));
      types.push_back(TypeAttr::get(getValue(copy).getElementType()));
      shapes.push_back(tf_type::ShapeAttr::of(getValue(copy).getType()));
    }
    Operation *op = site.getOperation();
    op->insertOperands(site.getInputs().size(), inputs);
    if (!site.has(trait::WhileLike))
      return appendToList(op, "Tin", types);

    appendToList(op, "T", types);
    for (StringRef name :
         {StringRef("output_shapes"), StringRef(attr::kOutputShapes)})
      if (auto list = op->getAttrOfType<ArrayAttr>(name); list && !list.empty())
        appendToList(op, name, shapes);
    // It has an entry for each output, and TensorFlow can infer it again.
    op->removeAttr(attr::kFullType);
    SmallVector<Type> outputs(site.getOutputs().getTypes());
    llvm::append_range(outputs, ValueRange(inputs).getTypes());
    Node loop = createNode(builder, op->getLoc(), site.getType(),
                           op->getOperands(), outputs, op->getAttrs());
    site.getOutputs().replaceAllUsesWith(
        loop.getOutputs().take_front(site.getOutputs().size()));
    site.getToken().replaceAllUsesWith(loop.getToken());
    op->erase();
  }

  /// Gives `function` an argument for each of `constants`, and returns them.
  SmallVector<BlockArgument> addInputs(tfg::FuncOp function,
                                       ArrayRef<Node> constants) {
    Block &block = function.getBlock();
    Builder builder(function.getContext());
    SmallVector<DictionaryAttr> attrs;
    for (unsigned i = 0; i < function.getNumInputs(); ++i)
      attrs.push_back(function.getInputAttrs(i));
    SmallVector<BlockArgument> inputs;
    SmallVector<Attribute> shapes;
    for (Node constant : constants) {
      Location loc = constant->getLoc();
      inputs.push_back(
          block.addArgument(constant->getResult(0).getType(), loc));
      block.addArgument(constant.getToken().getType(), loc);
      shapes.push_back(tf_type::ShapeAttr::of(getValue(constant).getType()));
      attrs.push_back(builder.getDictionaryAttr(
          {builder.getNamedAttr(attr::kArgName,
                                getNames(block).makeUnique("weights")),
           builder.getNamedAttr(attr::kArgShapes,
                                builder.getArrayAttr(shapes.back()))}));
    }
    function.setFunctionType(builder.getFunctionType(
        block.getArgumentTypes(), function.getResultTypes()));
    function.setInputAttrs(attrs);
    appendToList(function, attr::kInputShapes, shapes);
    return inputs;
  }

  /// Makes the loop body `function` return `inputs` unchanged.
  void addOutputs(tfg::FuncOp function, ArrayRef<BlockArgument> inputs) {
    Builder builder(function.getContext());
    unsigned count = function.getNumOutputs();
    SmallVector<DictionaryAttr> attrs;
    DenseSet<Attribute> taken;
    for (unsigned i = 0; i < count; ++i)
      taken.insert(
          attrs.emplace_back(function.getOutputAttrs(i)).get(attr::kArgName));
    SmallVector<Type> types(function.getResultTypes());
    for (BlockArgument input : inputs) {
      StringAttr name;
      do
        name = getNames(function.getBlock()).makeUnique("weights");
      while (taken.contains(name));
      attrs.push_back(builder.getDictionaryAttr(
          builder.getNamedAttr(attr::kArgName, name)));
      types.push_back(input.getType());
    }
    function.getReturn()->insertOperands(count, ValueRange(inputs));
    function.setFunctionType(
        builder.getFunctionType(function.getArgumentTypes(), types));
    function.setAllResultAttrs(attrs);
  }

  /// Replaces the weights in the functions of `group` by new arguments.
  void hoistWeights(const CallGroup &group, const SymbolTable &symbols) {
    Weights weights;
    for (Operation *function : group.functions)
      for (const auto &[value, nodes] :
           findWeights(function->getRegion(0).front(), maxBytes))
        llvm::append_range(weights[value], nodes);
    if (weights.empty())
      return;
    SmallVector<Node> constants;
    for (const auto &[value, nodes] : weights)
      constants.push_back(nodes.front());

    DenseSet<Operation *> loopBodies;
    for (Operation *site : group.sites)
      if (Node(site).has(trait::WhileLike))
        loopBodies.insert(getCallees(Node(site), symbols).back());
    for (Operation *site : group.sites)
      extendSite(Node(site), constants);
    DenseMap<Operation *, SmallVector<BlockArgument>> inputs;
    for (Operation *op : group.functions) {
      inputs[op] = addInputs(cast<tfg::FuncOp>(op), constants);
      if (loopBodies.contains(op))
        addOutputs(cast<tfg::FuncOp>(op), inputs[op]);
    }
    for (auto [index, entry] : llvm::enumerate(weights))
      for (Node node : entry.second) {
        BlockArgument input = inputs[node->getParentOp()][index];
        Value token = input.getOwner()->getArgument(input.getArgNumber() + 1);
        node->replaceAllUsesWith(ValueRange{input, token});
        erase(node);
      }
    for (Operation *function : group.functions)
      dropStaleColocations(function->getRegion(0).front());
  }

  /// Returns the handle of a new variable for `value`, before `constant`.
  Value createVariable(Node constant, ElementsAttr value) {
    OpBuilder builder(constant.getOperation());
    StringAttr name;
    do
      name = getNames(*constant->getBlock())
                 .makeUnique(constant.getName() + "/variable");
    while (sharedNames.contains(name));
    NamedAttrList attrs;
    attrs.set(attr::kName, name);
    attrs.set(attr::kVariableValue, value);
    attrs.set("dtype", TypeAttr::get(value.getElementType()));
    attrs.set("shape", tf_type::ShapeAttr::of(value.getType()));
    attrs.set("shared_name", name);
    if (Attribute device = constant->getAttr(attr::kDevice))
      attrs.set(attr::kDevice, device);
    Type handle = tf_type::getUnrankedType(
        tf_type::getElementType(&getContext(), DType::Resource));
    return createNode(builder, constant->getLoc(), "VarHandleOp", {}, handle,
                      attrs)
        ->getResult(0);
  }

  void replaceByVariables(Block &graph) {
    for (const auto &[value, nodes] : findWeights(graph, maxBytes)) {
      Value handle = createVariable(nodes.front(), value);
      // Hoisted copies have no name to keep, so the first node serves them all.
      for (Node node : ArrayRef(nodes).drop_front())
        if (copies.contains(node.getOperation()))
          node->replaceAllUsesWith(nodes.front().getOperation());
      for (auto [index, node] : llvm::enumerate(nodes)) {
        if (index && copies.contains(node.getOperation())) {
          erase(node);
          continue;
        }
        NamedAttrList attrs;
        attrs.set("dtype", TypeAttr::get(value.getElementType()));
        copies.erase(node.getOperation());
        replaceNode(node, "ReadVariableOp", handle, attrs);
      }
    }
  }

  void erase(Node node) {
    copies.erase(node.getOperation());
    node->erase();
  }

  void runOnOperation() override {
    ModuleOp root = getOperation();
    auto graphs = root.getOps<tfg::GraphOp>();
    if (graphs.empty())
      return;
    forEachNode(root, [&](Node node) {
      if (auto name = node->getAttrOfType<StringAttr>("shared_name"))
        sharedNames.insert(name);
    });
    ModuleAnalysis module(root);
    SmallVector<CallGroup, 0> groups = findReachableGroups(root, module);
    for (const CallGroup &group : llvm::reverse(groups))
      hoistWeights(group, *module.getSymbols());
    for (tfg::GraphOp graph : graphs)
      replaceByVariables(*graph.getBody());
    names.clear();
    copies.clear();
    sharedNames.clear();
  }

  std::map<Block *, NameTable> names;
  /// The Const nodes that this pass created.
  DenseSet<Operation *> copies;
  DenseSet<StringAttr> sharedNames;
};
} // namespace
