#include "Dialect/TFG/Rewrite/RewriteDriver.h"

#include "Dialect/TFG/Analysis/Calls.h"
#include "Dialect/TFG/Analysis/Traversal.h"
#include "Dialect/TFG/IR/TypeRefinement.h"
#include "Dialect/TFG/Rewrite/Step.h"

using namespace tfgopt;

RewriteDriver::RewriteDriver(RewriteSession &session, ArrayRef<Rule> rules,
                             ArrayRef<BodyStep> steps)
    : session(session), rules(rules), hasSteps(!steps.empty()) {
  for (const BodyStep &step : hasSteps ? steps : ArrayRef(kApplyRules))
    if (!step.edit || !session.getOptions().isSkipped(step.id))
      schedule.push_back(step);
}

/// TensorFlow does not infer the shapes of an If or While; it reads them here.
static void recordOutputShapes(Node node, ShapeAnalysis &shapes) {
  auto stated =
      getShapeList(node.getAttr("output_shapes"), node.getOutputs().size());
  // Without any, it assumes that a While keeps its input shapes, which we may
  // have refined.
  auto keepsShape = [&](auto pair) {
    auto [input, output] = pair;
    Type element = getElementTypeOrSelf(input);
    return shapes.getShape(input).toType(element) ==
           shapes.getShape(output).toType(element);
  };
  if (!stated && node.has(trait::WhileLike) &&
      node.getInfo()->findAttr("output_shapes") &&
      !llvm::all_of(llvm::zip(node.getInputs(), node.getOutputs()), keepsShape))
    stated.emplace(node.getOutputs().size(),
                   tf_type::ShapeAttr::get(node.getContext(), {}, false));
  if (!stated)
    return;
  SmallVector<Attribute> refined;
  for (auto [shape, output] : llvm::zip(*stated, node.getOutputs()))
    refined.push_back(
        Shape::of(shape).hasRank()
            ? shape
            : tf_type::ShapeAttr::of(shapes.getShape(output).toType(
                  getElementTypeOrSelf(output))));
  node->setAttr("output_shapes", ArrayAttr::get(node.getContext(), refined));
}

void RewriteDriver::recordShapes(Block &block, ModuleAnalysis &module,
                                 ShapeAnalysis &shapes) const {
  module.recordCalls(block, shapes);
  if (hasSteps && module.getCallersFirst().size() > 1)
    for (Node node : getNodes(block))
      if (node.has(trait::WhileLike) || node.has(trait::ConditionalLike))
        recordOutputShapes(node, shapes);
}

void RewriteDriver::simplifyBody(Block &block, ModuleAnalysis &module) {
  // Or else each step would sort the nodes for itself.
  if (hasSteps && !session.getOptions().isSkipped(step::Toposort))
    sortBlock(block);
  GraphEditor editor(block, module);
  if (mayHaveUnusedNodes)
    editor.visitUsersFirst([&](Node node) {
      if (node->use_empty())
        editor.eraseIfUnused(node);
    });
  std::optional<Rewriter> rewriter;
  bool includesDeferred = false;
  auto run = [&](const BodyStep &step) {
    if (!step.edit) {
      session.clearMatchFailures(block);
      rewriter.emplace(editor, session, rules).applyRules(includesDeferred);
      return;
    }
    block.getParent()->getContext()->executeAction(
        [&] { step.edit(editor, session); }, Step(step.id, editor));
  };

  size_t idle = 0;
  for (size_t i = 0; idle < schedule.size() && i < kMaxRounds * schedule.size();
       ++i) {
    size_t edits = editor.getEditCount();
    editor.refreshDependencies();
    run(schedule[i % schedule.size()]);
    idle = editor.getEditCount() == edits ? idle + 1 : 0;
    if (idle == schedule.size() && !std::exchange(includesDeferred, true)) {
      rewriter->visitDeferred();
      if (editor.getEditCount() != edits)
        idle = 0;
    }
  }
  recordShapes(block, module, rewriter->getShapes());
  totalEdits += editor.getEditCount();
  // A skipped body would not report its match failures again.
  if (auto function = dyn_cast<tfg::FuncOp>(block.getParentOp());
      function && converged && idle == schedule.size() &&
      !session.hasMatchFailures(block))
    converged->insert(function, rewriter->getShapes());
}

bool RewriteDriver::skipIfConverged(tfg::FuncOp function,
                                    ModuleAnalysis &module) {
  if (!function || !converged || !isEditable(function.getBlock()) ||
      session.hasMatchFailures(function.getBlock()))
    return false;
  Block &block = function.getBlock();
  std::unique_ptr<ShapeAnalysis> shapes = module.analyzeShapes(block);
  if (!converged->contains(function, *shapes))
    return false;
  if (converged->hasCallees(function)) {
    shapes->inferAll();
    recordShapes(block, module, *shapes);
  }
  return true;
}

bool RewriteDriver::simplifyBodies(Operation *root) {
  ModuleAnalysis module(root);
  assumed = module.getEffects();
  editsBeforeRound = totalEdits;
  bool isFirstRound = !converged, simplifiedAny = false;
  if (!converged && hasSteps && module.getCallersFirst().size() > 1)
    converged.emplace();
  if (converged)
    converged->startRound(module);
  for (Operation *body : module.getCallersFirst()) {
    if (!isFirstRound && skipIfConverged(dyn_cast<tfg::FuncOp>(body), module))
      continue;
    simplifiedAny = true;
    forEachBody(body, [&](Block &block) {
      if (isEditable(block))
        return simplifyBody(block, module);
      if (isa<tfg::GraphOp>(body) && module.getCallersFirst().size() > 1) {
        std::unique_ptr<ShapeAnalysis> shapes = module.analyzeShapes(block);
        shapes->inferAll();
        module.recordCalls(block, *shapes);
      }
    });
  }
  return simplifiedAny;
}

bool RewriteDriver::hasLostEffect(Operation *root) const {
  auto list = [&](const ModuleEffects &effects) {
    return std::tuple(effects.mutatesTensors, effects.writesRefs,
                      session.keptSignOfZero && effects.readsSignOfZero);
  };
  return totalEdits != editsBeforeRound &&
         list(assumed) != list(ModuleEffects()) &&
         list(assumed) != list(ModuleAnalysis(root).getEffects());
}

void tfgopt::applyRules(Operation *root, ArrayRef<Rule> rules,
                        RewriteSession &session) {
  RewriteDriver(session, rules).simplifyBodies(root);
}

bool tfgopt::applyRulesOnce(Operation *root, ArrayRef<Rule> rules,
                            RewriteSession &session) {
  ModuleAnalysis module(root);
  bool changed = false;
  forEachBody(root, [&](Block &block) {
    if (!isEditable(block) && !isa<tfg::GraphOp>(block.getParentOp()))
      return;
    GraphEditor editor(block, module);
    Rewriter(editor, session, rules).applyRules();
    changed |= editor.getEditCount() > 0;
  });
  return changed;
}
