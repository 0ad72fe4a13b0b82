#include "Conversion/ProgramOrder.h"

#include "Dialect/TFG/Analysis/Calls.h"
#include "Dialect/TFG/Analysis/DependencyInfo.h"
#include "Dialect/TFG/Analysis/Traversal.h"
#include "Dialect/TFG/Analysis/Variables.h"
#include "Dialect/TFG/IR/LiftedGraph.h"

using namespace tfgopt;

//===----------------------------------------------------------------------===//
// From edges to a sequence
//===----------------------------------------------------------------------===//

SequenceFinder::SequenceFinder(ModuleAnalysis &module)
    : module(module), access(module) {
  // A TF1 variable's buffer may be read long after the node that passed it on.
  canDropEdges = !module.getEffects().writesRefs &&
                 !module.getEffects().mutatesTensors &&
                 llvm::all_of(module.getCallersFirst(), [&](Operation *body) {
                   auto function = dyn_cast<tfg::FuncOp>(body);
                   return !function || access.get(function) != Access::Write ||
                          (!hasV1ControlFlow(function.getBlock()) &&
                           alwaysRunsItsWrites(function));
                 });
}

/// Returns the operands that are sure to be computed when the node runs.
static SmallVector<Value> getStrictOperands(Node node) {
  if (!isLoweredByTensorFlow(node))
    return node->getOperands();
  SmallVector<Value> operands(node.getControlInputs());
  if (node.has(trait::ConditionalLike))
    operands.push_back(node->getOperand(0));
  return operands;
}

/// Returns the groups of values that can be asked for alone.
static SmallVector<SmallVector<Value>> getEntryPoints(tfg::FuncOp function,
                                                      bool isLazy) {
  tfg::ReturnOp terminator = function.getReturn();
  SmallVector<SmallVector<Value>> groups;
  if (isLiftedGraph(function.getBlock())) {
    for (Value fetch : terminator.getValues())
      groups.push_back({fetch});
  } else if (isLazy) {
    for (Value result : getDataOperands(terminator))
      if (!isResource(result))
        groups.push_back({result});
    groups.emplace_back(getControlOperands(terminator));
  } else {
    groups.emplace_back(terminator.getValues());
    for (Node node : getNodes(function.getBlock()))
      if (node.getInfo() && node.getInfo()->isStateful)
        groups.back().push_back(node.getToken());
  }
  return groups;
}

bool SequenceFinder::alwaysRunsItsWrites(tfg::FuncOp function) const {
  constexpr size_t kBatch = 64, kMaxGroups = 16 * kBatch;
  SmallVector<SmallVector<Value>> groups = getEntryPoints(
      function, llvm::any_of(module.getUsers(function), isLoweredByTensorFlow));
  if (groups.empty() || groups.size() > kMaxGroups)
    return false;
  std::vector<Operation *> order = getTopologicalOrder(function.getBlock());
  for (size_t first = 0; first < groups.size(); first += kBatch) {
    // A bit for each group of the batch that needs the node.
    DenseMap<Operation *, uint64_t> neededBy;
    auto batch = ArrayRef(groups).drop_front(first).take_front(kBatch);
    for (auto [i, group] : llvm::enumerate(batch))
      for (Value value : group)
        neededBy[value.getDefiningOp()] |= uint64_t(1) << i;
    for (Operation *op : llvm::reverse(order)) {
      Node node = Node::getIfNode(op);
      if (!node)
        continue;
      uint64_t bits = neededBy.lookup(op);
      if (access.get(node) == Access::Write &&
          bits != llvm::maskTrailingOnes<uint64_t>(batch.size()))
        return false;
      for (Value operand : getStrictOperands(node))
        neededBy[operand.getDefiningOp()] |= bits;
    }
  }
  return true;
}

bool SequenceFinder::isSequence(tfg::FuncOp function) const {
  Block &block = function.getBlock();
  if (hasV1ControlFlow(block))
    return false;
  return canDropEdges || (access.get(function) == Access::None &&
                          llvm::all_of(block, [](Operation &op) {
                            return getControlOperands(&op).empty();
                          }));
}

std::vector<Node> SequenceFinder::getOrder(tfg::FuncOp function) const {
  std::vector<Node> nodes;
  DenseSet<Operation *> beforeWrites;
  bool hasWrites = access.get(function) == Access::Write;
  for (Operation *op : getTopologicalOrder(function.getBlock())) {
    if (!isNode(op))
      continue;
    nodes.emplace_back(op);
    if (hasWrites && access.get(nodes.back()) == Access::Write)
      addFanIn(op, beforeWrites);
  }
  if (hasWrites && isSequence(function))
    std::stable_partition(nodes.begin(), nodes.end(), [&](Node node) {
      return beforeWrites.contains(node.getOperation());
    });
  return nodes;
}

//===----------------------------------------------------------------------===//
// From a sequence to edges
//===----------------------------------------------------------------------===//

void tfgopt::addControlDependency(Node node, Node first) {
  if (node != first && llvm::none_of(node->getOperands(), [&](Value operand) {
        return operand.getDefiningOp() == first.getOperation() &&
               // A lowered node may run without its data inputs, and give an
               // output before its effects are done.
               (operand == first.getToken() ||
                !(isLoweredByTensorFlow(node) || isLoweredByTensorFlow(first)));
      }))
    node->insertOperands(node->getNumOperands(), first.getToken());
}

SequenceEnd tfgopt::orderByEdges(ArrayRef<Node> sequence,
                                 const StateAccess &access) {
  SequenceEnd end;
  if (!access.hasWrites())
    return end;
  for (Node node : sequence) {
    Access kind = access.get(node);
    if (kind == Access::None || (kind == Access::Read && node->use_empty()))
      continue;
    if (end.lastWrite && (kind == Access::Read || end.reads.empty()))
      addControlDependency(node, end.lastWrite);
    if (kind == Access::Read) {
      end.reads.push_back(node);
      continue;
    }
    node->insertOperands(node->getNumOperands(),
                         llvm::map_to_vector(end.reads, [](Node read) {
                           return read.getToken();
                         }));
    end = {node, {}};
  }
  return end;
}
