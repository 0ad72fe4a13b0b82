#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/Analysis/Calls.h"
#include "Dialect/TFG/Analysis/Traversal.h"
#include "Dialect/TFG/ControlFlow/LoopOptimizations.h"

namespace tfgopt {
#define GEN_PASS_DEF_CONTROLFLOWSINK
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

/// TensorFlow gives convolutions and pools oneDNN's kernels by rewriting the
/// graph. That skips the branches that it does not lower, and the plain CPU
/// kernels reject channels first, dilations and groups.
static bool wouldLoseKernel(Node node, Operation *branching) {
  return node.getInfo()->findAttr("data_format") &&
         !isLoweredByTensorFlow(Node(branching));
}

void tfgopt::sinkIntoBranches(Block &block,
                              function_ref<void(Node, Node)> onSunk) {
  if (llvm::none_of(block, [](Operation &op) { return op.getNumRegions(); }))
    return;
  std::vector<Operation *> order = getTopologicalOrder(block);
  for (Operation *op : llvm::reverse(order)) {
    Node node = Node::getIfNode(op);
    if (!node || !isMovable(node) || llvm::any_of(node.getInputs(), mayBeRef))
      continue;
    Region *target = findOnlyUsingRegion(op);
    if (!target || !isBranchRegion(target->getParentOp()) ||
        wouldLoseKernel(node, target->getParentOp()))
      continue;
    op->moveBefore(&target->front(), target->front().begin());
    if (onSunk)
      onSunk(node, Node(target->getParentOp()));
  }
  for (Operation &op : block)
    for (Region &region : op.getRegions())
      sinkIntoBranches(region.front(), onSunk);
}

namespace {
struct ControlFlowSinkPass
    : tfgopt::impl::ControlFlowSinkBase<ControlFlowSinkPass> {
  using Base::Base;
  void runOnOperation() override {
    auto rename = [](Node node, Node target) {
      if (node.getNameAttr() && target.getNameAttr())
        node.setName(StringAttr::get(node.getContext(), node.getName() +
                                                            "_tfg_cf_sunk_" +
                                                            target.getName()));
    };
    // Any node of a graph may be fetched, so only functions are changed.
    getOperation()->walk<WalkOrder::PreOrder>([&](tfg::FuncOp function) {
      if (!function.getGeneric())
        sinkIntoBranches(function.getBlock(), rename);
      return WalkResult::skip();
    });
  }
};
} // namespace
