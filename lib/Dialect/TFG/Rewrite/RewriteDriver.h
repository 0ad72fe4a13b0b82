// Runs rules and other steps on each body of a module, to a fixed point.

#ifndef TFGOPT_DIALECT_TFG_REWRITE_REWRITEDRIVER_H
#define TFGOPT_DIALECT_TFG_REWRITE_REWRITEDRIVER_H

#include "Dialect/TFG/Rewrite/ConvergedFunctionCache.h"
#include "Dialect/TFG/Rewrite/Rewriter.h"

namespace tfgopt {

/// Real graphs converge in two or three rounds. The cap keeps any graph linear.
constexpr size_t kMaxRounds = 12;

/// A pass that edits one body.
struct BodyStep {
  step::Id id;
  void (*edit)(GraphEditor &, RewriteSession &);
};

/// The entry in a list of steps that applies the driver's rules.
constexpr BodyStep kApplyRules{step::Simplify, nullptr};

class RewriteDriver {
public:
  /// With no `steps`, only `rules` are applied.
  RewriteDriver(RewriteSession &session, ArrayRef<Rule> rules,
                ArrayRef<BodyStep> steps = {});

  /// Runs one round, callers first. Returns false if no body has changed since
  /// an earlier round.
  bool simplifyBodies(Operation *root);

  /// Returns whether the last round removed one of the `ModuleEffects` that it
  /// had to assume.
  bool hasLostEffect(Operation *root) const;

  /// Call after a step on the library, which may leave unused producers.
  void expectUnusedNodes() { mayHaveUnusedNodes = true; }

  /// Returns a counter that every edit increments.
  size_t getEditCount() const { return totalEdits; }

private:
  void simplifyBody(Block &block, ModuleAnalysis &module);
  bool skipIfConverged(tfg::FuncOp function, ModuleAnalysis &module);
  /// Propagates the `shapes` of a finished `block` to its calls and callees.
  void recordShapes(Block &block, ModuleAnalysis &module,
                    ShapeAnalysis &shapes) const;

  RewriteSession &session;
  ArrayRef<Rule> rules;
  bool hasSteps;
  /// The steps that are not skipped.
  SmallVector<BodyStep> schedule;
  /// Only for a module with a library, which takes several rounds.
  std::optional<ConvergedFunctionCache> converged;
  size_t totalEdits = 0, editsBeforeRound = 0;
  ModuleEffects assumed;
  bool mayHaveUnusedNodes = false;
};

/// Applies `rules` to each editable body in `root` until none matches.
void applyRules(Operation *root, ArrayRef<Rule> rules, RewriteSession &session);

/// Tries `rules` once on each node, also in a graph that is not lifted. Returns
/// whether any applied.
bool applyRulesOnce(Operation *root, ArrayRef<Rule> rules,
                    RewriteSession &session);

/// The base of a `TFG_RulePass`. Its flags add to `options`.
template <typename Base>
struct SessionPass : Base {
  using Base::Base;
  virtual void rewrite(RewriteSession &session) = 0;

  void runOnOperation() final {
    RewriteOptions merged = options;
    merged.fastMath |= this->fastMath;
    merged.explain |= this->explain;
    MLIRContext *context = &this->getContext();
    if (failed(parsePassOption(context, this->skip, merged.skip)) ||
        failed(
            parsePassOption(context, this->target.getValue(), merged.target)))
      return this->signalPassFailure();
    RewriteSession session(std::move(merged));
    rewrite(session);
    session.reportMatchFailures(this->getOperation());
  }

  RewriteOptions options;
};

/// The base of a pass that only applies rules.
template <typename Base, ArrayRef<Rule> (*getRules)()>
struct RulePass : SessionPass<Base> {
  using SessionPass<Base>::SessionPass;
  void rewrite(RewriteSession &session) override {
    applyRules(this->getOperation(), getRules(), session);
  }
};

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_REWRITE_REWRITEDRIVER_H
