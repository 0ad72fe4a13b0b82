#include "Dialect/TFG/Rewrite/Rule.h"

#include "Dialect/TFG/Rewrite/Step.h"

using namespace tfgopt;

bool RewriteSession::tryReserveConstantBytes(int64_t bytes) {
  constexpr int64_t kMaxGrowthAtOnce = 16 << 10, kMaxNetGrowth = 256 << 10;
  // A few bytes cost less than the node that they replace.
  constexpr int64_t kSizeOfNode = 64;
  if (bytes > kMaxGrowthAtOnce ||
      (bytes > kSizeOfNode && constantGrowth + bytes > kMaxNetGrowth))
    return false;
  constantGrowth += bytes - kSizeOfNode;
  return true;
}

bool RewriteSession::runStep(step::Id id, MLIRContext *context,
                             function_ref<bool()> run) {
  bool changed = false;
  if (!options.isSkipped(id))
    context->executeAction([&] { changed = run(); }, Step(id));
  return changed;
}

void RewriteSession::reportMatchFailures(Operation *root) {
  if (matchFailures.empty())
    return;
  llvm::MapVector<std::pair<unsigned, StringRef>,
                  SmallVector<const MatchFailure *, 1>>
      groups;
  forEachBody(root, [&](Block &block) {
    if (auto found = matchFailures.find(&block); found != matchFailures.end())
      for (const MatchFailure &failure : found->second)
        groups[{failure.id, failure.reason}].push_back(&failure);
  });
  for (ArrayRef<const MatchFailure *> group : llvm::make_second_range(groups)) {
    for (auto *failure : group.take_front(options.explain ? group.size() : 1)) {
      StringRef rule = getStepInfo(failure->id).name;
      InFlightDiagnostic remark = emitRemark(failure->loc);
      remark.getUnderlyingDiagnostic()->getMetadata().emplace_back(rule);
      remark << rule << " does not apply: "
             << (failure->text.empty() ? failure->reason.str() : failure->text);
      if (!options.explain && group.size() > 1)
        remark << " (also at " << group.size() - 1 << " other nodes)";
    }
  }
  matchFailures.clear();
}
