#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/Analysis/CallGraph.h"
#include "Dialect/TFG/Analysis/TableInitializers.h"
#include "Dialect/TFG/Analysis/Traversal.h"
#include "Dialect/TFG/IR/Colocations.h"
#include "Dialect/TFG/IR/LiftedGraph.h"
#include "Dialect/TFG/Transforms/Cleanup/Cleanup.h"

namespace tfgopt {
#define GEN_PASS_DEF_PRUNE
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

/// Returns whether anything was erased.
static bool eraseAllBut(Block &block, const DenseSet<Operation *> &live) {
  SmallVector<Operation *> dead;
  for (Operation &op : block)
    if (!live.contains(&op))
      dead.push_back(&op);
  for (Operation *op : dead)
    op->dropAllReferences();
  // Inner ops go first, or else each level of nesting would visit them again.
  for (Operation *op : dead)
    op->walk([](Operation *inner) { inner->erase(); });
  if (!dead.empty())
    dropStaleColocations(block);
  return !dead.empty();
}

/// On the lifted graph: how many of its last control results are not fetches of
/// the user's, but initialize tables. As results they outlive every other pass.
constexpr StringLiteral kNumInitializers = "tfg.lifted_initializers";

/// Replaces the control results that initialize tables. False if there were and
/// are none.
static bool setInitializers(tfg::FuncOp lifted, ArrayRef<Node> initializers) {
  auto count = dyn_cast_or_null<IntegerAttr>(
      lifted->removeDiscardableAttr(kNumInitializers));
  if (!count && initializers.empty())
    return false;
  Builder builder(lifted.getContext());
  tfg::ReturnOp terminator = lifted.getReturn();
  SmallVector<Value> values = terminator->getOperands();
  SmallVector<Attribute> controls(terminator.getControlRetAttrs().getValue());
  auto names = lifted->getAttrOfType<ArrayAttr>(attr::kLiftedFetches);
  SmallVector<Attribute> fetches(names ? names.getValue()
                                       : ArrayRef<Attribute>());
  size_t old = count ? count.getValue().getLimitedValue(controls.size()) : 0;
  values.pop_back_n(old);
  controls.pop_back_n(old);
  fetches.pop_back_n(std::min(old, fetches.size()));
  for (Node node : initializers) {
    values.push_back(node.getToken());
    controls.push_back(builder.getDictionaryAttr({}));
    fetches.push_back(
        TensorName{builder.getStringAttr(node.getName()), TensorName::kControl}
            .toAttr());
  }
  terminator->setOperands(values);
  terminator.setControlRetAttrsAttr(builder.getArrayAttr(controls));
  if (names)
    lifted->setAttr(attr::kLiftedFetches, builder.getArrayAttr(fetches));
  if (!initializers.empty())
    lifted->setAttr(kNumInitializers,
                    builder.getIndexAttr(initializers.size()));
  return true;
}

/// The fan-in of the terminator and of the nodes for which `isRoot` is true.
static DenseSet<Operation *> findLive(Block &block,
                                      function_ref<bool(Node)> isRoot) {
  DenseSet<Operation *> live(block.getOperations().size());
  for (Operation &op : block)
    if (Node node = Node::getIfNode(&op); !node || isRoot(node))
      addFanIn(&op, live);
  return live;
}

/// Returns whether anything changed.
static bool pruneNodes(Block &block, CallGraph &calls, bool keepInterface) {
  if (!isLiftedGraph(block))
    return eraseAllBut(block,
                       findLive(block, [](Node n) { return !n.isPure(); }));
  if (keepInterface)
    return eraseAllBut(block, findLive(block, [](Node node) {
                         return node.isFed() || node.isInput();
                       }));
  auto lifted = cast<tfg::FuncOp>(block.getParentOp());
  // The lookups that needed them may be gone.
  bool changed = setInitializers(lifted, {});
  DenseSet<Operation *> live =
      findLive(block, [](Node node) { return node.isFed(); });
  if (live.size() == block.getOperations().size())
    return changed;
  changed |= setInitializers(lifted, addTableInitializers(block, calls, live));
  return eraseAllBut(block, live) || changed;
}

static void dropStaleGradients(ModuleOp module) {
  auto pairs = module->getAttrOfType<ArrayAttr>(attr::kRegisteredGradients);
  if (!pairs)
    return;
  SymbolTable symbols(module);
  auto kept =
      llvm::to_vector(llvm::make_filter_range(pairs, [&](Attribute pair) {
        SymbolRefAttr gradient =
            getPair<StringAttr, SymbolRefAttr>(pair).second;
        return !gradient || symbols.lookup(gradient.getRootReference());
      }));
  if (kept.empty())
    module->removeAttr(attr::kRegisteredGradients);
  else
    module->setAttr(attr::kRegisteredGradients,
                    ArrayAttr::get(module.getContext(), kept));
}

bool tfgopt::pruneFunctions(ModuleOp module) {
  SmallVector<Operation *> roots;
  for (Operation &op : *module.getBody())
    if (auto function = dyn_cast<tfg::FuncOp>(op);
        !function || isLiftedGraph(function.getBlock()))
      roots.push_back(&op);
  // With no graph, the library itself is the model.
  if (roots.empty() || roots.size() == module.getBody()->getOperations().size())
    return false;
  if (!eraseAllBut(*module.getBody(),
                   CallGraph(module).findNeededFunctions(roots)))
    return false;
  dropStaleGradients(module);
  return true;
}

namespace {
struct PrunePass : tfgopt::impl::PruneBase<PrunePass> {
  using Base::Base;
  void runOnOperation() override {
    ModuleOp module = getOperation();
    CallGraph calls(module);
    bool changed = false;
    forEachBody(module, [&](Block &block) {
      if (isEditable(block))
        changed |= pruneNodes(block, calls, keepInterface);
    });
    changed |= pruneFunctions(module);
    // Passes before this one may have removed nodes too.
    if ((changed || keepInterface) && module->hasAttr(attr::kDebugInfo))
      module->setAttr(attr::kPruneDebugInfo, UnitAttr::get(&getContext()));
    else if (!changed)
      markAllAnalysesPreserved();
  }
};
} // namespace
