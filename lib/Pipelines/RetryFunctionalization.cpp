#include "Pipelines/RetryFunctionalization.h"

#include "Dialect/TFG/Analysis/DependencyInfo.h"
#include "Dialect/TFG/Transforms/Interface/CutFeeds.h"

using namespace tfgopt;

namespace {
struct RetryFunctionalizationPass
    : PassWrapper<RetryFunctionalizationPass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(RetryFunctionalizationPass)

  RetryFunctionalizationPass(OpPassManager convert, OpPassManager simplify,
                             bool cutsFeeds)
      : convert(std::move(convert)), simplify(std::move(simplify)),
        cutsFeeds(cutsFeeds) {}

  size_t countUnconvertedOps() {
    size_t count = 0;
    forEachNode(getOperation(), [&](Node node) {
      count += isV1ControlFlow(node) ||
               (cutsFeeds && node.isFed() && needsCutting(node));
    });
    return count;
  }

  /// Runs `pipeline`, and returns its remarks instead of reporting them.
  FailureOr<std::vector<Diagnostic>> runQuietly(OpPassManager &pipeline) {
    std::vector<Diagnostic> remarks;
    ScopedDiagnosticHandler hold(&getContext(), [&](Diagnostic &diagnostic) {
      if (diagnostic.getSeverity() != DiagnosticSeverity::Remark)
        return failure();
      remarks.push_back(std::move(diagnostic));
      return success();
    });
    if (failed(runPipeline(pipeline, getOperation())))
      return failure();
    return remarks;
  }

  void runOnOperation() override {
    constexpr int kMaxRounds = 4;
    size_t count = countUnconvertedOps();
    if (count == 0)
      return markAllAnalysesPreserved();
    for (int round = 1; count; ++round, count = countUnconvertedOps()) {
      FailureOr<std::vector<Diagnostic>> remarks = runQuietly(convert);
      if (failed(remarks))
        return signalPassFailure();
      if (countUnconvertedOps() == count || round == kMaxRounds) {
        for (Diagnostic &remark : *remarks)
          getContext().getDiagEngine().emit(std::move(remark));
        return;
      }
      if (failed(runPipeline(simplify, getOperation())))
        return signalPassFailure();
    }
  }

  OpPassManager convert, simplify;
  bool cutsFeeds;
};
} // namespace

std::unique_ptr<Pass>
tfgopt::createRetryFunctionalization(OpPassManager convert,
                                     OpPassManager simplify, bool cutsFeeds) {
  return std::make_unique<RetryFunctionalizationPass>(
      std::move(convert), std::move(simplify), cutsFeeds);
}
