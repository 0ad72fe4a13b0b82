#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/Analysis/CallGroup.h"
#include "Dialect/TFG/Analysis/Calls.h"
#include "Dialect/TFG/Rewrite/BodyEditors.h"
#include "Dialect/TFG/Transforms/Functions/Functions.h"
#include "llvm/ADT/SetVector.h"

namespace tfgopt {
#define GEN_PASS_DEF_TRIMSIGNATURES
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

namespace {

class Trimmer {
public:
  explicit Trimmer(ModuleOp root) : module(root) {}

  bool run();

private:
  bool mayChange(const CallGroup &group);
  bool trim(const CallGroup &group);
  void trimSite(Node site, const BitVector &inputs, const BitVector &outputs);

  ModuleAnalysis module;
  DenseSet<Operation *> grouped;
  BodyEditors editors{module};
};

} // namespace

bool Trimmer::mayChange(const CallGroup &group) {
  return !group.sites.empty() &&
         llvm::all_of(group.functions,
                      [&](Operation *op) {
                        auto function = cast<tfg::FuncOp>(op);
                        return module.areAllCallersKnown(function) &&
                               !isMarkedForCompiler(function) &&
                               !function.getResourceArgUniqueIdsKeys();
                      }) &&
         llvm::all_of(group.sites, [&](Operation *op) {
           Node site(op);
           return !site.has(trait::WhileLike) && !site.isFed() &&
                  isEditable(*op->getBlock()) &&
                  !editors.of(site).hasForeignAttrs(site);
         });
}

template <typename Range>
static auto dropMarked(const Range &range, const BitVector &marked) {
  SmallVector<std::decay_t<decltype(*range.begin())>> kept;
  for (auto [i, element] : llvm::enumerate(range))
    if (!marked[i])
      kept.push_back(element);
  return kept;
}

/// Returns `attr` unchanged unless it is a list of the same size as `marked`.
static Attribute trimList(Attribute attr, const BitVector &marked) {
  auto list = dyn_cast_or_null<ArrayAttr>(attr);
  if (!list || list.size() != marked.size())
    return attr;
  return ArrayAttr::get(list.getContext(), dropMarked(list.getValue(), marked));
}

void Trimmer::trimSite(Node site, const BitVector &inputs,
                       const BitVector &outputs) {
  GraphEditor &editor = editors.of(site);
  OperandRange arguments = getCallArguments(site);
  SmallVector<Value> operands = site.getInputs().drop_back(arguments.size());
  llvm::append_range(operands, dropMarked(arguments, inputs));
  llvm::append_range(operands, site.getControlInputs());
  for (unsigned i : inputs.set_bits())
    if (!editor.isEffectFree(arguments[i]))
      operands.push_back(editor.getOrCreateToken(arguments[i], site));

  NamedAttrList attrs(site->getAttrDictionary());
  attrs.erase("_read_only_resource_inputs");
  // It has an entry for each output, and TensorFlow can infer it again.
  if (outputs.any())
    attrs.erase(attr::kFullType);
  for (StringRef name : {"Tin", "Tout", "output_shapes", "_output_shapes"})
    if (Attribute list =
            trimList(attrs.get(name), name == "Tin" ? inputs : outputs))
      attrs.set(name, list);
  Node trimmed =
      editor.createCopy(site, site->getName(), operands,
                        dropMarked(site.getOutputs().getTypes(), outputs),
                        attrs.getDictionary(site.getContext()));
  SmallVector<Value> replacements;
  unsigned next = 0;
  for (size_t i = 0; i < outputs.size(); ++i)
    replacements.push_back(outputs[i] ? Value() : trimmed->getResult(next++));
  editor.replace(site, replacements, trimmed.getToken(), trimmed);
}

static void trimFunction(tfg::FuncOp function, const BitVector &inputs,
                         const BitVector &outputs) {
  BitVector arguments(2 * inputs.size()), returned = outputs;
  for (unsigned i : inputs.set_bits())
    arguments.set(2 * i, 2 * i + 2);
  returned.resize(function.getReturn()->getNumOperands());
  function.getReturn()->eraseOperands(returned);
  (void)function.eraseResults(outputs);
  (void)function.eraseArguments(arguments);
  if (Attribute shapes =
          trimList(function->getAttr(attr::kInputShapes), inputs))
    function->setAttr(attr::kInputShapes, shapes);
}

bool Trimmer::trim(const CallGroup &group) {
  auto first = cast<tfg::FuncOp>(group.functions.front());
  BitVector inputs(first.getNumInputs(), true),
      outputs(first.getNumOutputs(), true);
  for (Operation *op : group.sites) {
    Node site(op);
    // A fetch names an output by its index.
    bool isFetched = editors.of(site).isFetched(site);
    for (OpResult output : site.getOutputs())
      if (isFetched || !output.use_empty())
        outputs.reset(output.getResultNumber());
    // Whether effects in its arguments' fan-in run depends on their users.
    if (isLoweredByTensorFlow(site))
      for (auto [i, argument] : llvm::enumerate(getCallArguments(site)))
        if (editors.of(site).getDependencies().get(argument).followsEffect)
          inputs.reset(i);
  }
  for (Operation *op : group.functions) {
    auto function = cast<tfg::FuncOp>(op);
    for (unsigned i = 0; i < inputs.size(); ++i)
      if (!function.getInput(i).use_empty() ||
          !function.getInputToken(i).use_empty())
        inputs.reset(i);
    // The effects in a result's fan-in might otherwise no longer run.
    for (unsigned i = 0; i < outputs.size(); ++i)
      if (outputs[i] && !editors.of(function.getBlock())
                             .isEffectFree(function.getReturn()->getOperand(i)))
        outputs.reset(i);
  }
  if (inputs.none() && outputs.none())
    return false;

  for (Operation *site : group.sites)
    if (site->getBlock())
      trimSite(Node(site), inputs, outputs);
  for (Operation *op : group.functions) {
    auto function = cast<tfg::FuncOp>(op);
    SmallVector<Value> results = getDataOperands(function.getReturn());
    trimFunction(function, inputs, outputs);
    for (Value result : results)
      if (Node producer = Node::producing(result))
        editors.of(function.getBlock()).eraseIfUnused(producer);
  }
  return true;
}

bool Trimmer::run() {
  bool changed = false;
  for (Operation *op : module.getCallersFirst()) {
    auto function = dyn_cast<tfg::FuncOp>(op);
    if (!function || grouped.contains(op))
      continue;
    CallGroup group = collectCallGroup(function, module);
    grouped.insert_range(group.functions);
    changed |= mayChange(group) && trim(group);
  }
  return changed;
}

bool tfgopt::trimSignatures(ModuleOp module) { return Trimmer(module).run(); }

namespace {
struct TrimSignaturesPass
    : tfgopt::impl::TrimSignaturesBase<TrimSignaturesPass> {
  using Base::Base;
  void runOnOperation() override { trimSignatures(getOperation()); }
};
} // namespace
