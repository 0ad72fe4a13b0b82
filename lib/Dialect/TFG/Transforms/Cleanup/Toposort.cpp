#include "Dialect/TFG/Transforms/Cleanup/Cleanup.h"

#include "Dialect/TFG/Analysis/Traversal.h"
#include "Dialect/TFG/Transforms/Passes.h"

namespace tfgopt {
#define GEN_PASS_DEF_TOPOSORT
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

namespace {
struct ToposortPass : tfgopt::impl::ToposortBase<ToposortPass> {
  explicit ToposortPass(bool rejectsCycles = false)
      : rejectsCycles(rejectsCycles) {}

  void runOnOperation() override {
    bool changed = false;
    forEachBody(getOperation(), [&](Block &block) {
      if (!findUnsortedOp(block))
        return;
      changed |= sortBlock(block);
      if (Operation *op = rejectsCycles ? findUnsortedOp(block) : nullptr) {
        emitError(op->getLoc(), "is on or after a cycle that does not go from "
                                "a NextIteration to a Merge");
        signalPassFailure();
      }
    });
    // The pass manager then skips the verifier.
    if (!changed)
      markAllAnalysesPreserved();
  }

  bool rejectsCycles;
};
} // namespace

std::unique_ptr<Pass> tfgopt::createCheckedToposort() {
  return std::make_unique<ToposortPass>(/*rejectsCycles=*/true);
}
