#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/Transforms/Cleanup/Cleanup.h"

namespace tfgopt {
#define GEN_PASS_DEF_STRIPDEBUG
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

/// CheckNumerics(x), Print(x, ...) -> x, and Assert, PrintV2 -> NoOp
static LogicalResult stripDebugNode(Node node, Rewriter &rewriter) {
  if (node.getOutputs().empty())
    return rewriter.replace({});
  // The input may be a ref, which must still be read here.
  return rewriter.replace(rewriter.create(tfop::Identity, node->getOperand(0)));
}

namespace {
struct StripDebugPass : tfgopt::impl::StripDebugBase<StripDebugPass> {
  using Base::Base;
  void runOnOperation() override {
    static constexpr Rule rule{
        step::StripDebug, on<trait::DebugOp>, stripDebugNode,
        Rule::kImpureRoot | Rule::kUserDefined | Rule::kReadsOnlyShapes};
    RewriteSession session;
    applyRules(getOperation(), rule, session);
  }
};
} // namespace
