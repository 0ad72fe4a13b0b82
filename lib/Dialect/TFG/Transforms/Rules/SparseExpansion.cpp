#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/Transforms/Rules/Rules.h"
#include "Sparse/Expanders.h"

namespace tfgopt {
#define GEN_PASS_DEF_SPARSEEXPANSION
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

namespace {
struct NodeBuilder : SparseBuilder {
  explicit NodeBuilder(Rewriter &rewriter)
      : SparseBuilder(rewriter.getBuilder().getContext(),
                      rewriter.getOptions().fastMath,
                      /*weighsCost=*/true),
        rewriter(rewriter) {}

  ValueKnowledge getKnowledge(Value value) override {
    return rewriter.getKnowledge(value);
  }
  bool addToMatch(Operation *op) override {
    return bool(rewriter.matchProducer(op->getResult(0)));
  }
  LogicalResult notifyMatchFailure(StringRef reason) override {
    return rewriter.notifyMatchFailure(reason);
  }
  Value create(tfop::Id id, ValueRange inputs,
               ArrayRef<NamedAttribute> attrs) override {
    return rewriter.create(id, inputs, attrs);
  }
  Value createConstant(const Tensor &tensor) override {
    return rewriter.createConstant(tensor);
  }

  Rewriter &rewriter;
};
} // namespace

static LogicalResult expand(Node node, Rewriter &rewriter) {
  NodeBuilder builder(rewriter);
  FailureOr<Value> result =
      findExpander(*node.getInfo())(node.getOperation(), builder);
  if (failed(result))
    return failure();
  if (rewriter.getEditor().getModule().mayBeCompiled(
          node->getParentOfType<tfg::FuncOp>()))
    return rewriter.notifyMatchFailure(
        "XLA, which may compile its function, has no sparse ops");
  return rewriter.signOfZeroMatters() ? rewriter.notifyMatchFailure(kSignOfZero)
                                      : rewriter.replace(*result);
}

ArrayRef<Rule> tfgopt::getSparseRules() {
  // Deferred, so that a following batch norm is first folded into the weights.
  static constexpr Rule rules[] = {
      {step::SparseMatmul, on<tfop::MatMul>, expand,
       Rule::kReportByDefault | Rule::kDeferred},
      {step::SparseSum, on<tfop::Sum>, expand, Rule::kDeferred}};
  return rules;
}

namespace {
struct SparseExpansionPass
    : RulePass<tfgopt::impl::SparseExpansionBase<SparseExpansionPass>,
               getSparseRules> {
  using RulePass::RulePass;
};
} // namespace
