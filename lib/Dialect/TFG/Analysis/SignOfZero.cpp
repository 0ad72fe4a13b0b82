#include "Dialect/TFG/Analysis/SignOfZero.h"

#include "Dialect/TFG/Analysis/DependencyInfo.h"
#include "Dialect/TFG/IR/LiftedGraph.h"
#include "Evaluation/Tensor.h"

using namespace tfgopt;

static bool isNonZeroConstant(Value value) {
  Node node = Node::producing(value);
  std::optional<Tensor> tensor = node.has(trait::Constant)
                                     ? Tensor::fromAttr(node.getAttr("value"))
                                     : std::nullopt;
  // Many nodes may share the constant, and each would read it again.
  constexpr int64_t kMaxSize = 4096;
  if (!tensor || !isFloat(tensor->getDType()) ||
      (!tensor->isSplat() && tensor->size() > kMaxSize))
    return false;
  return llvm::all_of(
      llvm::seq<int64_t>(tensor->isSplat() ? 1 : tensor->size()),
      [&](int64_t i) { return tensor->getDouble(i) != 0; });
}

static bool hidesSignOfZero(Node node) {
  // A sum of products starts from +0.
  return node.has(trait::IgnoresSignOfZero) || node.has(trait::Contraction) ||
         ((node.has(trait::Adds) || node.has(trait::AddsBias) ||
           node.is(tfop::Sub)) &&
          llvm::any_of(node.getInputs(), isNonZeroConstant));
}

DenseSet<Value> tfgopt::findValuesWhereSignOfZeroMatters(Block &block) {
  DenseSet<Value> values;
  DenseSet<Operation *> visited;
  SmallVector<Value> worklist;
  for (Operation &op : block) {
    Node node = Node::getIfNode(&op);
    // No edge shows where a value goes once it is in a variable or a callee.
    bool leavesBlock = node ? hasEffect(node) && !node.has(trait::DebugOp)
                            : !isLiftedGraph(block);
    if (leavesBlock || node.has(trait::ReadsSignOfZero))
      llvm::append_range(
          worklist, getDataOperands(&op).drop_front(node.has(trait::Divides) &&
                                                    node.matchesSignature()));
  }
  while (!worklist.empty()) {
    Value value = worklist.pop_back_val();
    values.insert(value);
    if (Node node = Node::producing(value);
        node && visited.insert(node.getOperation()).second &&
        !hidesSignOfZero(node))
      llvm::append_range(worklist, node.getInputs());
  }
  return values;
}
