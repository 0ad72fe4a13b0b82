#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/Analysis/Calls.h"
#include "Dialect/TFG/Analysis/DependencyInfo.h"

namespace tfgopt {
#define GEN_PASS_DEF_DROPLOWERINGMARKS
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

static void dropLoweringMarks(ModuleOp module) {
  SymbolTable symbols(module);
  SmallVector<Node> marked;
  Node effect;
  forEachNode(module, [&](Node node) {
    if (!getCallees(node, symbols).empty()) {
      if (node->hasAttr(attr::kLowerToSwitches))
        marked.push_back(node);
    } else if (hasEffect(node) && !node.has(trait::DebugOp)) {
      effect = node;
    }
  });
  for (Node node : marked) {
    // An op that is not lowered also runs the effects that no output needs.
    if (effect)
      emitRemark(node->getLoc(), "stays marked for lowering: '")
          << effect.getName() << "' may have an effect";
    else
      node->removeAttr(attr::kLowerToSwitches);
  }
}

namespace {
struct DropLoweringMarksPass
    : tfgopt::impl::DropLoweringMarksBase<DropLoweringMarksPass> {
  void runOnOperation() override { dropLoweringMarks(getOperation()); }
};
} // namespace
