#include "Dialect/TFG/Transforms/Simplify/Simplify.h"

#include "Dialect/TFG/ControlFlow/Conversion.h"
#include "Dialect/TFG/Transforms/Cleanup/Cleanup.h"
#include "Dialect/TFG/Transforms/ControlFlow/ControlFlow.h"
#include "Dialect/TFG/Transforms/Functions/Functions.h"
#include "Dialect/TFG/Transforms/Passes.h"
#include "Dialect/TFG/Transforms/Rules/Rules.h"

namespace tfgopt {
#define GEN_PASS_DEF_SIMPLIFY
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

template <void (*edit)(GraphEditor &)>
static void ignoreSession(GraphEditor &editor, RewriteSession &) {
  edit(editor);
}

/// Control edges go first: they keep Identities, and make equal nodes differ.
/// Equal weights are merged before the rules, which leave shared ones alone.
static constexpr BodyStep kBodySteps[] = {
    {step::SimplifyControlEdges, ignoreSession<simplifyControlEdges>},
    {step::RemoveIdentities, ignoreSession<removeIdentities>},
    {step::MergeConstants, ignoreSession<mergeConstants>},
    {step::CSE, ignoreSession<eliminateCommonSubexpressions>},
    kApplyRules,
    {step::FoldSwitches, foldSwitches}};

static std::vector<Rule> collectRules() {
  std::vector<Rule> rules;
  // Folding goes first, so that other rules see its constants.
  for (auto getRules : {getConstantFoldingRules, getAlgebraRules,
                        getLayoutRules, getSliceRules, getConvolutionRules,
                        getWeightRules, getSparseRules, getParallelMatMulRules})
    llvm::append_range(rules, getRules());
  return rules;
}

/// Returns whether a node that is no loop may call a function. Trimming and
/// merging leave the functions of loops alone.
static bool hasCallsBesidesLoops(ModuleOp module) {
  bool found = false;
  forEachNode(module, [&](Node node) {
    found |= !node.getInfo() ||
             (node.getInfo()->callsFunctions && !node.has(trait::WhileLike));
  });
  return found;
}

namespace {
/// Alternates between the steps on each body and those on the library. Each
/// method returns whether it changed anything.
class Simplifier {
public:
  Simplifier(Operation *root, RewriteSession &session)
      : root(root), module(dyn_cast<ModuleOp>(root)), session(session),
        rules(collectRules()), driver(session, rules, kBodySteps) {}

  void run() {
    inlineAndPrune();
    runToFixedPoint();
    for (size_t round = 0; round < kMaxRounds && hasLibrary(); ++round) {
      // Merging comes last, since the region steps skip shared functions.
      bool restructured =
          simplifyRegions() || runOnCalls(step::MergeFunctions, mergeFunctions);
      // Even with nothing restructured, callers have yet to see the last edits
      // of their callees.
      if (!runToFixedPoint() && !restructured)
        break;
    }
  }

private:
  bool hasLibrary() {
    return module &&
           !llvm::hasNItemsOrLess(module.getBody()->getOperations(), 1);
  }

  bool runOnLibrary(step::Id id, function_ref<bool()> run) {
    if (!hasLibrary() || !session.runStep(id, root->getContext(), run))
      return false;
    driver.expectUnusedNodes();
    return true;
  }

  bool runOnCalls(step::Id id, bool (*run)(ModuleOp)) {
    return runOnLibrary(
        id, [&] { return hasCallsBesidesLoops(module) && run(module); });
  }

  bool inlineAndPrune() {
    return runOnLibrary(step::Inline, [&] {
      bool changed = inlineCalls(module, session);
      if (!session.getOptions().isSkipped(step::Prune))
        pruneFunctions(module);
      return changed;
    });
  }

  bool simplifyRegions() {
    auto edit = [&] {
      simplifyLoops(module);
      session.runStep(step::TensorArraysToLists, root->getContext(),
                      [&] { return convertTensorArrays(module, session); });
    };
    return runOnLibrary(step::SimplifyLoops, [&] {
      size_t before = hashNodes(module);
      return editAsRegions(module, edit) && hashNodes(module) != before;
    });
  }

  /// Simplifying a body may decide a branch, or leave an argument unused.
  bool runToFixedPoint() {
    size_t edits = driver.getEditCount(), round = 0;
    for (; round < kMaxRounds && driver.simplifyBodies(root); ++round) {
      bool changed = inlineAndPrune();
      changed |= runOnCalls(step::TrimSignatures, trimSignatures);
      if (!changed && !driver.hasLostEffect(root))
        break;
    }
    return round > 0 || driver.getEditCount() != edits;
  }

  Operation *root;
  ModuleOp module;
  RewriteSession &session;
  std::vector<Rule> rules;
  RewriteDriver driver;
};

struct SimplifyPass : SessionPass<tfgopt::impl::SimplifyBase<SimplifyPass>> {
  using SessionPass::SessionPass;
  void rewrite(RewriteSession &session) override {
    if (!session.getOptions().isSkipped(step::Simplify))
      Simplifier(getOperation(), session).run();
  }
};
} // namespace

std::unique_ptr<Pass>
tfgopt::createSimplifyWithOptions(const RewriteOptions &options) {
  auto pass = std::make_unique<SimplifyPass>();
  pass->options = options;
  return pass;
}
