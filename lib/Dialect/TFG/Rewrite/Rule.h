#ifndef TFGOPT_DIALECT_TFG_REWRITE_RULE_H
#define TFGOPT_DIALECT_TFG_REWRITE_RULE_H

#include "Dialect/TFG/IR/Node.h"
#include "Dialect/TFG/Rewrite/Options.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/FormatVariadic.h"

namespace tfgopt {

class Rewriter;

/// One rewrite, rooted at the last node of its pattern.
struct Rule {
  enum Flags : unsigned {
    /// Its match failures go in the default report.
    kReportByDefault = 1,
    /// It uses the shapes of the root's inputs, but not their elements.
    kReadsOnlyShapes = 2,
    /// Its root may have effects.
    kImpureRoot = 4,
    /// It would hide other rules' patterns, so it runs after they converge.
    kDeferred = 8,
    /// Requested by the user, so the target and `ModuleEffects` do not disable
    /// it.
    kUserDefined = 16,
  };

  step::Id id;
  bool (*isRoot)(const OpInfo &);
  /// The root matches its signature, and its shape function has accepted it.
  /// A rule makes all its checks before it changes a node in place.
  LogicalResult (*apply)(Node root, Rewriter &);
  unsigned flags = 0;
};

/// For `Rule::isRoot`: any of these ops, or an op with any of these traits.
template <auto... Kinds>
bool on(const OpInfo &info) {
  return (matches(info, Kinds) || ...);
}

/// State that one run of a pass shares across bodies and rounds.
class RewriteSession {
public:
  explicit RewriteSession(RewriteOptions options = {})
      : options(std::move(options)) {}

  const RewriteOptions &getOptions() const { return options; }

  /// Calls `run` as the action of the module-wide step `id`, unless that is
  /// skipped. Returns whether `run` changed anything.
  bool runStep(step::Id id, MLIRContext *context, function_ref<bool()> run);

  /// Adds `bytes`, which may be negative, to the growth of constants and
  /// returns true, unless that exceeds the budget.
  bool tryReserveConstantBytes(int64_t bytes);

  /// Records why the step `id` left `node` unchanged. `reason` must be static.
  /// With `values` it is a format string of `llvm::formatv`, which is formatted
  /// only if the failure will be reported.
  template <typename... Values>
  void notifyMatchFailure(step::Id id, Node node, bool reportByDefault,
                          StringRef reason, const Values &...values) {
    if (!reportByDefault && !options.explain)
      return;
    std::string text;
    if constexpr (sizeof...(values) > 0)
      text = llvm::formatv(reason.data(), values...);
    matchFailures[node->getBlock()].push_back(
        {id, reason, std::move(text), node->getLoc()});
  }
  bool hasMatchFailures(Block &block) const {
    return matchFailures.contains(&block);
  }
  /// A later round may succeed where an earlier one failed.
  void clearMatchFailures(Block &block) { matchFailures.erase(&block); }
  /// Emits one remark for each reason.
  void reportMatchFailures(Operation *root);

  /// Whether a rule failed to match because a zero's sign may be observable.
  bool keptSignOfZero = false;

private:
  struct MatchFailure {
    step::Id id;
    StringRef reason;
    /// `reason` with its values, if it has any.
    std::string text;
    Location loc;
  };

  RewriteOptions options;
  int64_t constantGrowth = 0;
  DenseMap<Block *, std::vector<MatchFailure>> matchFailures;
};

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_REWRITE_RULE_H
