#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/IR/LiftedGraph.h"
#include "Dialect/TFG/IR/Regions.h"
#include "Dialect/TFG/Transforms/Cleanup/Cleanup.h"
#include "llvm/ADT/SetVector.h"

namespace tfgopt {
#define GEN_PASS_DEF_SIMPLIFYCONTROLEDGES
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

/// Removes the `tokens` that are sure to have arrived, live, once the other
/// inputs of `node` have. The search is short, so that the pass stays linear.
static void removeImpliedTokens(Node node,
                                llvm::SmallSetVector<Value, 8> &tokens) {
  if (tokens.empty() || node->getNumOperands() == 1)
    return;
  llvm::SmallDenseSet<Value, 64> implied;
  SmallVector<Node, 48> finished;
  size_t numLeft = tokens.size();
  auto imply = [&](Value token) {
    bool isNew = implied.insert(token).second;
    numLeft -= isNew && tokens.contains(token);
    return isNew;
  };
  auto arrive = [&](Value value) {
    Node producer = Node::producing(value);
    if (!producer)
      imply(getEquivalentToken(value));
    else if ((value == producer.getToken() || outputImpliesToken(producer)) &&
             imply(producer.getToken()))
      finished.push_back(producer);
  };
  if (isStrictInAllInputs(node))
    llvm::for_each(node.getInputs(), arrive);
  for (Value token : node.getControlInputs())
    if (Node producer = Node::producing(token))
      finished.push_back(producer);

  size_t budget = 32 + 4 * node->getNumOperands();
  for (size_t i = 0; i < finished.size() && budget && numLeft; ++i) {
    Node ancestor = finished[i];
    if (!isStrictInFrame(ancestor))
      continue;
    OperandRange operands = ancestor->getOperands().take_front(budget);
    budget -= operands.size();
    llvm::for_each(operands, arrive);
  }
  tokens.remove_if([&](Value token) { return implied.contains(token); });
}

static void dropRedundantEdges(Node node, GraphEditor &editor) {
  OperandRange controls = node.getControlInputs();
  if (controls.empty() || node->getNumRegions())
    return;
  llvm::SmallSetVector<Value, 8> kept;
  // These do not pass on the deadness of their control inputs.
  if (node.has(trait::MergeLike) || node.has(trait::IgnoresDeadness)) {
    kept.insert(controls.begin(), controls.end());
  } else {
    for (Value token : controls)
      if (!editor.isEffectFree(token))
        kept.insert(token);
    removeImpliedTokens(node, kept);
  }
  editor.setControlInputs(node, kept.getArrayRef());
}

/// A pure node whose outputs are unused only passes on its dependencies.
static void reduceToNoOp(Node node, GraphEditor &editor) {
  if (node.getOutputs().empty() || !node.getOutputs().use_empty() ||
      !node.isPure() || editor.isFetched(node) || editor.hasForeignAttrs(node))
    return;
  auto tokens = llvm::map_to_vector(node->getOperands(), getEquivalentToken);
  if (node->use_empty()) {
    editor.eraseIfUnused(node);
  } else if (!llvm::is_contained(tokens, Value())) {
    // An effect-free producer would become a NoOp not known to be effect-free.
    llvm::erase_if(tokens,
                   [&](Value token) { return editor.isEffectFree(token); });
    editor.replaceByNoOp(node, tokens);
  }
}

/// Drops the control results of a function that are effect-free, or repeated,
/// as after equal nodes are merged. `tf.saved_model.load` rejects repeats.
static void dropRedundantResults(GraphEditor &editor) {
  auto function = dyn_cast<tfg::FuncOp>(editor.getBlock().getParentOp());
  if (!function || isLiftedGraph(editor.getBlock()) ||
      function.getControlOutputAttr())
    return;
  tfg::ReturnOp terminator = function.getReturn();
  SmallVector<Value> old = getControlOperands(terminator);
  llvm::SmallSetVector<Value, 8> kept;
  SmallVector<Attribute> attrs;
  for (auto [token, attr] : llvm::zip(old, terminator.getControlRetAttrs()))
    if (!editor.isEffectFree(token) && kept.insert(token))
      attrs.push_back(attr);
  if (kept.size() == old.size())
    return;
  setControlOperands(terminator, kept.getArrayRef());
  terminator.setControlRetAttrsAttr(
      ArrayAttr::get(function.getContext(), attrs));
  editor.notifyChanged();
  for (Node node : llvm::map_to_vector(old, Node::producing))
    if (node)
      editor.eraseIfUnused(node);
}

static bool hasControlEdges(Block &block) {
  return llvm::any_of(block, [](Operation &op) {
    return op.getNumOperands() &&
           tf_type::isControl(op.getOperands().back().getType());
  });
}

void tfgopt::simplifyControlEdges(GraphEditor &editor) {
  if (!hasControlEdges(editor.getBlock()))
    return;
  auto dropAllRedundantEdges = [&] {
    editor.visitProducersFirst([&](Node n) { dropRedundantEdges(n, editor); });
  };
  dropRedundantResults(editor);
  dropAllRedundantEdges();
  size_t edits = editor.getEditCount();
  editor.visitUsersFirst([&](Node node) { reduceToNoOp(node, editor); });
  editor.bypassAll([&](Node node) {
    return node.has(trait::GathersControl) && node.isPure() &&
           !editor.hasForeignAttrs(node);
  });
  if (editor.getEditCount() != edits)
    dropAllRedundantEdges();
}

namespace {
struct SimplifyControlEdgesPass
    : tfgopt::impl::SimplifyControlEdgesBase<SimplifyControlEdgesPass> {
  using Base::Base;
  void runOnOperation() override {
    editBodies(getOperation(), simplifyControlEdges);
  }
};
} // namespace
