#include "Dialect/TFG/Analysis/TableInitializers.h"

#include "Dialect/TFG/Analysis/Traversal.h"
#include "Dialect/TFG/Analysis/Variables.h"
#include "llvm/ADT/SetVector.h"

using namespace tfgopt;

namespace {

/// Nodes with one shared name are one table. Any other node is its own.
using TableId = const void *;

TableId getTableId(Node node) {
  auto name = node.getAttr<StringAttr>("shared_name");
  if (auto byNode = node.getAttr<BoolAttr>("use_node_name_sharing");
      (!name || name.empty()) && byNode && byNode.getValue())
    name = node.getNameAttr();
  return name && !name.empty() ? name.getAsOpaquePointer()
                               : node.getOperation();
}

/// The tables that a node, or a function and its callees, accesses.
struct TableUse {
  bool fills = false;
  /// Restoring a checkpoint imports into tables too, but is no initializer.
  bool restores = false;
  llvm::SmallSetVector<TableId, 2> tables;

  void add(const TableUse &other) {
    fills |= other.fills;
    restores |= other.restores;
    tables.set_union(other.tables);
  }
};

class TableAnalysis {
public:
  explicit TableAnalysis(CallGraph &calls) : calls(calls) {}

  /// Includes the functions that the node calls.
  TableUse getUse(Node node) {
    TableUse use = getOwnUse(node);
    calls.forEachCallee(node, [&](tfg::FuncOp f) { use.add(getUse(f)); });
    return use;
  }

private:
  static TableUse getOwnUse(Node node) {
    TableUse use;
    use.fills = node.has(trait::FillsTable);
    use.restores = node.has(trait::ReadsCheckpoint);
    if (node.has(trait::HoldsTable))
      use.tables.insert(getTableId(node));
    return use;
  }

  const TableUse &getUse(tfg::FuncOp root) {
    auto [entry, isNew] = functions.try_emplace(root);
    if (isNew) {
      llvm::SmallSetVector<Operation *, 8> reached;
      reached.insert(root);
      for (size_t i = 0; i < reached.size(); ++i)
        forEachNode(reached[i], [&, entry = entry](Node node) {
          entry->second.add(getOwnUse(node));
          calls.forEachCallee(node, [&](tfg::FuncOp f) { reached.insert(f); });
        });
    }
    return entry->second;
  }

  CallGraph &calls;
  DenseMap<Operation *, TableUse> functions;
};

} // namespace

static bool hasTables(Operation *module) {
  bool found = false;
  forEachNode(module, [&](Node node) { found |= node.has(trait::HoldsTable); });
  return found;
}

/// For each table, the nodes that fill it.
static DenseMap<TableId, SmallVector<Operation *, 1>>
findInitializers(Block &graph, TableAnalysis &analysis) {
  DenseMap<TableId, SmallVector<Operation *, 1>> initializers;
  // The tables that a handle may be, through Identity, Switch and the like.
  DenseMap<Operation *, TableUse> handles;
  for (Operation *op : getTopologicalOrder(graph)) {
    Node node = Node::getIfNode(op);
    if (!node)
      continue;
    TableUse use = analysis.getUse(node);
    for (Value input : node.getInputs()) {
      auto found = handles.find(input.getDefiningOp());
      if (found == handles.end())
        continue;
      use.restores |= found->second.restores;
      use.tables.set_union(found->second.tables);
    }
    if (use.fills && !use.restores)
      for (TableId table : use.tables)
        initializers[table].push_back(op);

    bool givesHandle = node.has(trait::HoldsTable) ||
                       node.has(trait::IdentityLike) ||
                       llvm::any_of(node.getOutputs(), isResource);
    if (!givesHandle)
      use.tables.clear();
    if (use.restores || !use.tables.empty())
      handles[op] = std::move(use);
  }
  return initializers;
}

/// Keeps each group that runs a live initializer, and besides only initializers
/// and what they need. TF2's also assigns the variables that hold asset paths.
/// A group is a NoOp, or the unused result that inlining leaves of a call.
static void addGroups(Block &graph, DenseSet<Operation *> &initializers,
                      DenseSet<Operation *> &live) {
  auto isIn = [](const DenseSet<Operation *> &ops) {
    return [&](Value value) { return ops.contains(value.getDefiningOp()); };
  };
  DenseSet<Operation *> setUp;
  for (Operation *initializer : initializers)
    addFanIn(initializer, setUp);
  for (Operation *op : getTopologicalOrder(graph)) {
    Node node = Node::getIfNode(op);
    if (!node.has(trait::Pure) || !llvm::all_of(op->getOperands(), isIn(setUp)))
      continue;
    setUp.insert(op);
    auto kept = llvm::to_vector(
        llvm::make_filter_range(node.getControlInputs(), isIn(live)));
    if (!node.getOutputs().use_empty() ||
        llvm::none_of(kept, isIn(initializers)))
      continue;
    initializers.insert(op);
    op->setOperands(node.getInputs().size(), node.getControlInputs().size(),
                    kept);
    addFanIn(op, live);
  }
}

SmallVector<Node> tfgopt::addTableInitializers(Block &graph, CallGraph &calls,
                                               DenseSet<Operation *> &live) {
  if (!hasTables(graph.getParentOp()->getParentOp()))
    return {};
  const DenseSet<Operation *> wasLive = live;
  TableAnalysis analysis(calls);
  auto initializers = findInitializers(graph, analysis);
  DenseSet<Operation *> all;
  for (auto &[table, ops] : initializers)
    all.insert(ops.begin(), ops.end());

  // An initializer may itself read another table.
  SmallVector<Operation *> worklist(live.begin(), live.end());
  while (!worklist.empty()) {
    Node node = Node::getIfNode(worklist.pop_back_val());
    if (!node)
      continue;
    for (TableId table : analysis.getUse(node).tables)
      for (Operation *initializer : std::exchange(initializers[table], {}))
        addFanIn(initializer, live,
                 [&](Operation *op) { worklist.push_back(op); });
  }
  addGroups(graph, all, live);

  SmallVector<Node> added;
  for (Operation &op : graph)
    if (all.contains(&op) && live.contains(&op) && !wasLive.contains(&op))
      added.emplace_back(&op);
  return added;
}
