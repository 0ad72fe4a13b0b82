#include "Inspection/State.h"

#include "Dialect/TFG/Analysis/TensorReference.h"
#include "Dialect/TFG/Analysis/Traversal.h"
#include "Dialect/TFG/Analysis/Variables.h"
#include "Dialect/TFG/IR/Locations.h"
#include "Dialect/TFG/IR/NameTable.h"
#include "Inspection/Restores.h"

#include <map>

using namespace tfgopt;

static Block *findGraph(ModuleOp module) {
  auto graphs = module.getOps<tfg::GraphOp>();
  return graphs.empty() ? nullptr : (*graphs.begin()).getBody();
}

/// Returns the node of a tensor such as `x:1`, or null.
static Operation *findNode(const NameTable &names, StringRef name) {
  return names.lookup(TensorReference::parse(name, names).node);
}

/// Of the graph's savers, the first that restores the most. One that loads
/// pretrained weights comes before the one that writes the checkpoints.
static std::optional<Restores> findFullestSaver(Block &graph,
                                                const SymbolTable &symbols) {
  std::optional<Restores> fullest;
  for (Node node : getNodes(graph)) {
    // tf.train.Saver always gives its restore op this name.
    if (!node.has(trait::GathersControl) ||
        !node.getName().ends_with("/restore_all"))
      continue;
    Restores restores = findRestores(node, symbols);
    if (!fullest || restores.resources.size() > fullest->resources.size())
      fullest = std::move(restores);
  }
  return fullest;
}

static DenseSet<Operation *> findLive(const NameTable &names,
                                      const StateQuery &query) {
  // The walk stops at what it has reached already.
  DenseSet<Operation *> live;
  SmallVector<Operation *> cuts;
  for (StringRef feed : query.feeds)
    if (Operation *op = findNode(names, feed);
        op && Node(op).getOutputs().size() == 1 &&
        Node(op).getToken().use_empty() && live.insert(op).second)
      cuts.push_back(op);
  for (StringRef fetch : query.fetches)
    if (Operation *op = findNode(names, fetch))
      addFanIn(op, live);
  for (Operation *op : cuts)
    live.erase(op);
  return live;
}

static Resource describeResourceOp(Node node) {
  Resource resource{.kind = node.has(trait::HoldsVariable) ? "variable"
                            : node.has(trait::HoldsTable)  ? "table"
                                                           : "other",
                    .node = node.getName().str(),
                    .op = node.getType().str(),
                    .inGraph = isa<tfg::GraphOp>(node->getParentOp()),
                    .anonymous = node.getInfo() &&
                                 !node.getInfo()->findAttr("shared_name")};
  if (!node.has(trait::HoldsVariable))
    return resource;
  auto dtype = node.getAttr<TypeAttr>("dtype");
  Shape shape = Shape::of(node.getAttr<tf_type::ShapeAttr>("shape"));
  // The oldest op writes an unknown shape as a scalar's.
  if (node.is(tfop::Variable) && shape.hasRank(0))
    shape = {};
  resource.dtype = dtype ? int(tf_type::getDType(dtype.getValue())) : 0;
  resource.shape = shape.toRecord();
  resource.isRef = !node.is(tfop::VarHandleOp);
  return resource;
}

static void addRestore(Resource &resource, const Restore &restore) {
  resource.plain = restore.isPlain;
  for (const CheckpointTensor &tensor : restore.tensors)
    resource.tensors.push_back(
        {tensor.key.str(), tensor.slice.str(), int(tensor.dtype)});
}

static std::string describeUser(Operation *op) {
  if (Node node = Node::getIfNode(op))
    return ("'" + node.getName() + "' (" + node.getType() + ")").str();
  return describeLocation(op->getLoc());
}

State tfgopt::describeState(ModuleOp module, const StateQuery &query) {
  if (!findGraph(module))
    return {};
  Block &graph = *findGraph(module);
  NameTable names(graph);
  ModuleAnalysis analysis(module);
  std::optional<Restores> saver;
  if (query.restoreOp.empty())
    saver = findFullestSaver(graph, *analysis.getSymbols());
  else if (Node node = Node::getIfNode(findNode(names, query.restoreOp)))
    saver = findRestores(node, *analysis.getSymbols());
  Restores restores = saver.value_or(Restores());
  DenseSet<Operation *> live = findLive(names, query);
  SmallVector<Operation *> liveOps(live.begin(), live.end());
  DenseSet<Operation *> liveFunctions =
      analysis.getCallGraph().findNeededFunctions(liveOps);
  DenseMap<Operation *, Operation *> escapingUses;
  for (const VariableGroup &group : findVariableGroups(analysis))
    for (Node variableOp : group.variableOps)
      escapingUses[variableOp.getOperation()] = group.escapingUse;

  std::map<std::string, SmallVector<Node, 1>> variableOps;
  forEachNode(module, [&](Node node) {
    if (holdsResource(node))
      variableOps[getResourceId(node)].push_back(node);
  });
  State state{.hasSaver = saver.has_value(), .isComplete = restores.isComplete};
  for (auto &[id, nodes] : variableOps) {
    // The graph comes before the library.
    Resource resource = describeResourceOp(nodes.front());
    resource.id = id;
    resource.aliased = nodes.size() > 1;
    resource.live = llvm::any_of(nodes, [&](Node node) {
      return live.contains(node.getOperation()) ||
             liveFunctions.contains(node->getParentOp());
    });
    if (Operation *escapingUse =
            escapingUses.lookup(nodes.front().getOperation()))
      resource.writer = describeUser(escapingUse);
    if (auto found = restores.resources.find(id);
        found != restores.resources.end())
      addRestore(resource, found->second);
    state.resources.push_back(std::move(resource));
  }

  for (StringRef fetch : query.fetches)
    if (Node node = Node::getIfNode(findNode(names, fetch));
        node.has(trait::GathersControl) && !node->getNumOperands())
      state.idleFetches.push_back(fetch.str());

  for (Node node : getNodes(graph))
    if (node.has(trait::RequiredInput) && live.contains(node.getOperation()))
      state.neededInputs.push_back(node.getName().str());

  for (Node node : getNodes(graph))
    if (node->use_empty() && node->getNumOperands() &&
        !live.contains(node.getOperation()) &&
        (node.getOutputs().empty() || !node.has(trait::Pure)) &&
        !node.has(trait::OptionalInput))
      state.otherEffects.push_back(node.getName().str());
  return state;
}

NamedValues<std::vector<OutputType>>
tfgopt::describeNodes(ModuleOp module, ArrayRef<std::string> requested,
                      bool inferShapes) {
  NamedValues<std::vector<OutputType>> nodes;
  Block *graph = findGraph(module);
  if (!graph)
    return nodes;
  std::optional<ModuleAnalysis> analysis;
  std::unique_ptr<ShapeAnalysis> shapes;
  if (inferShapes) {
    shapes = analysis.emplace(module).analyzeShapes(*graph);
    shapes->inferAll();
  }
  NameTable names(*graph);
  for (const std::string &name : requested) {
    Node node = Node::getIfNode(names.lookup(name));
    if (!node)
      continue;
    std::vector<OutputType> outputs;
    for (Value output : node.getOutputs())
      outputs.push_back(
          {int(tf_type::getDType(output.getType())),
           shapes ? shapes->getShape(output).toRecord() : ShapeRecord()});
    nodes.emplace_back(name, std::move(outputs));
  }
  return nodes;
}
