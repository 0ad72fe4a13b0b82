#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/ControlFlow/LoopOptimizations.h"
#include "Dialect/TFG/IR/LiftedGraph.h"

namespace tfgopt {
#define GEN_PASS_DEF_ELIMINATEPASSTHROUGHITERARGS
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

static bool isUsedInside(Loop loop, unsigned i) {
  return llvm::any_of(loop.getOperation()->getRegions(), [&](Region &region) {
    return !loop.getArgument(region.front(), i).use_empty() &&
           !loop.getArgument(region.front(), i).hasOneUse();
  });
}

void tfgopt::eliminatePassthroughVariables(Loop &loop, unsigned first,
                                           bool keepsOrder) {
  Node node(loop.getOperation());
  OpBuilder builder(loop.getOperation());
  SmallVector<int> kept;
  for (unsigned i = 0; i < loop.size(); ++i) {
    Value init = loop.getInits()[i];
    // The loop would stop depending on a value that nothing in it uses.
    if (i < first || mayBeRef(init) || (keepsOrder && !isUsedInside(loop, i)) ||
        skipIdentities(loop.getNext(i)) !=
            loop.getArgument(loop.getBody(), i)) {
      kept.push_back(i);
      continue;
    }
    builder.setInsertionPoint(loop.getOperation());
    Value token = getOrCreateToken(builder, init);
    for (Region &region : node->getRegions()) {
      BlockArgument variable = loop.getArgument(region.front(), i);
      variable.replaceAllUsesWith(init);
      region.getArgument(variable.getArgNumber() + region.getNumArguments() / 2)
          .replaceAllUsesWith(token);
    }
    Value after = init;
    if (keepsOrder) {
      builder.setInsertionPointAfter(loop.getOperation());
      if (!node->getResult(i).use_empty())
        after =
            createForwarder(builder, node->getLoc(), builder.getStringAttr(""),
                            init, node.getToken())
                ->getResult(0);
    }
    node->getResult(i).replaceAllUsesWith(after);
  }
  if (kept.size() == loop.size())
    return;
  loop.rearrange(kept);
}

static bool hasStatefulNode(Operation *loop) {
  bool found = false;
  forEachNode(loop, [&](Node node) {
    found |= node.getInfo() && node.getInfo()->isStateful;
  });
  return found;
}

namespace {
struct EliminatePassthroughIterArgsPass
    : tfgopt::impl::EliminatePassthroughIterArgsBase<
          EliminatePassthroughIterArgsPass> {
  using Base::Base;
  void runOnOperation() override {
    forEachLoop(getOperation(), [](Loop loop) {
      eliminatePassthroughVariables(
          loop, /*first=*/0,
          /*keepsOrder=*/hasStatefulNode(loop.getOperation()));
    });
  }
};
} // namespace
