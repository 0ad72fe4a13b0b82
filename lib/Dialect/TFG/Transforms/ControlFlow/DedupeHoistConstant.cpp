#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/Analysis/DependencyInfo.h"
#include "Dialect/TFG/IR/Dependencies.h"
#include "Dialect/TFG/IR/LiftedGraph.h"
#include "Dialect/TFG/IR/Regions.h"

namespace tfgopt {
#define GEN_PASS_DEF_DEDUPEHOISTCONSTANT
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

/// Replaces `copy` by the equal constant `first`. Its users inherit the control
/// inputs of `copy`.
static void replaceConstant(Node copy, Node first, bool callsAreStrict) {
  SmallVector<Value> controls = copy.getControlInputs();
  Node gated;
  for (OpOperand *use : llvm::map_to_vector(copy->getResult(0).getUses(),
                                            [](OpOperand &u) { return &u; })) {
    Node user = Node::getIfNode(use->getOwner());
    // A call may start before its control inputs, and a Merge is live without
    // them.
    if (controls.empty() || (user && !user.has(trait::MergeLike) &&
                             (callsAreStrict || isStrictInAllInputs(user))))
      continue;
    if (!gated) {
      OpBuilder builder(copy.getOperation());
      gated = createForwarder(
          builder, copy->getLoc(),
          builder.getStringAttr("const_dedupe_hoist/" + copy.getName()),
          first->getResult(0), controls);
      for (NamedAttribute attr : copy->getDiscardableAttrs())
        if (attr.getName().strref().starts_with("_") &&
            attr.getName() != attr::kName)
          gated->setAttr(attr.getName(), attr.getValue());
    }
    use->set(gated->getResult(0));
  }
  for (Operation *user : llvm::to_vector(copy->getUsers())) {
    SmallVector<Value> tokens = getControlOperands(user);
    llvm::erase(tokens, copy.getToken());
    // The data edge implies the control dependency on `first`.
    bool readsValue =
        llvm::is_contained(user->getOperands(), copy->getResult(0));
    for (Value token : controls)
      if (!llvm::is_contained(tokens, token) &&
          !(readsValue && token == first.getToken()))
        tokens.push_back(token);
    setControlOperands(user, tokens);
  }
  copy->getResult(0).replaceAllUsesWith(first->getResult(0));
  copy->erase();
}

static void dedupeConstants(Block &block, int64_t maxSize,
                            bool callsAreStrict) {
  // There, a constant's control inputs put it in a loop or branch.
  if (hasV1ControlFlow(block))
    return;
  DenseMap<std::pair<Attribute, Type>, Node> firsts;
  for (Node node : getNodes(block)) {
    auto value = node.getAttr<DenseElementsAttr>("value");
    // A terminator's operands are named after their nodes.
    if (!node.has(trait::Constant) || !node.isPure() || !value ||
        value.size() > maxSize || !llvm::all_of(node->getUsers(), isNode))
      continue;
    NamedAttrList attrs(node->getAttrDictionary());
    attrs.erase(attr::kName);
    std::pair<Attribute, Type> key(attrs.getDictionary(node.getContext()),
                                   node->getResult(0).getType());
    if (Node first = firsts.lookup(key)) {
      replaceConstant(node, first, callsAreStrict);
    } else if (node->getNumOperands() == 0) {
      firsts[key] = node;
      node->moveBefore(&block, block.begin());
    }
  }
}

namespace {
struct DedupeHoistConstantPass
    : tfgopt::impl::DedupeHoistConstantBase<DedupeHoistConstantPass> {
  using Base::Base;
  void runOnOperation() override {
    forEachBody(getOperation(), [&](Block &block) {
      dedupeConstants(block, maxSize, assumeStrictCalls);
    });
  }
};
} // namespace
