#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/Analysis/Variables.h"
#include "Dialect/TFG/IR/LiftedGraph.h"
#include "Dialect/TFG/Transforms/Cleanup/Cleanup.h"

namespace tfgopt {
#define GEN_PASS_DEF_REMOVEIDENTITIES
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

/// Returns whether `node` is where its tensor moves to another device.
static bool changesDevice(Node node) {
  StringRef device = node.getDevice();
  auto isElsewhere = [&](Operation *op) {
    return !op || !isNode(op) || Node(op).getDevice() != device;
  };
  return !device.empty() && llvm::any_of(node->getUsers(), isElsewhere) &&
         llvm::any_of(node.getInputs(), [&](Value input) {
           return isElsewhere(input.getDefiningOp());
         });
}

/// TensorFlow assumes that a handle which a loop's body returns directly is the
/// same in each iteration, even if it is returned at another index.
static bool movesLoopHandle(Node node) {
  auto function = dyn_cast<tfg::FuncOp>(node->getParentOp());
  if (!function)
    return false;
  auto isMoved = [&](OpOperand &use) {
    unsigned resultIndex = use.getOperandNumber();
    if (!isa<tfg::ReturnOp>(use.getOwner()) ||
        resultIndex >= function.getNumInputs() ||
        !isResource(function.getInput(resultIndex)))
      return false;
    // A body has no cycles, but a broken file may.
    SmallPtrSet<Operation *, 4> seen;
    Value source = use.get();
    for (Node copy = node;
         copy.has(trait::IdentityLike) && copy.matchesSignature() &&
         seen.insert(copy.getOperation()).second;
         copy = Node::producing(source))
      source = copy->getOperand(cast<OpResult>(source).getResultNumber());
    return isa<BlockArgument>(source) &&
           source != function.getInput(resultIndex);
  };
  return llvm::any_of(node.getOutputs(), [&](Value output) {
    return isResource(output) && llvm::any_of(output.getUses(), isMoved);
  });
}

static bool isRemovable(Node node, GraphEditor &editor) {
  if (!node.has(trait::IdentityLike) || !node.isPure() ||
      editor.hasForeignAttrs(node) || changesDevice(node) ||
      llvm::any_of(node.getInputs(), mayBeRef) || movesLoopHandle(node))
    return false;
  // SymbolicGradient may differentiate a function when the graph runs.
  if (node.has(trait::BlocksGradient) &&
      (editor.isDifferentiated() || !isLiftedGraph(editor.getBlock())))
    return false;
  // Each output of an IdentityN depends on all its inputs.
  return node.getInputs().size() == 1 ||
         llvm::all_of(node.getInputs(),
                      [&](Value v) { return editor.isEffectFree(v); });
}

void tfgopt::removeIdentities(GraphEditor &editor) {
  editor.bypassAll([&](Node node) { return isRemovable(node, editor); });
}

namespace {
struct RemoveIdentitiesPass
    : tfgopt::impl::RemoveIdentitiesBase<RemoveIdentitiesPass> {
  using Base::Base;
  void runOnOperation() override {
    editBodies(getOperation(), removeIdentities);
  }
};
} // namespace
