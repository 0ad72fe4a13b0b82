#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/Analysis/Traversal.h"
#include "Dialect/TFG/IR/Colocations.h"
#include "Dialect/TFG/IR/LiftedGraph.h"

namespace tfgopt {
#define GEN_PASS_DEF_NAMECOMPRESS
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

namespace {
/// Generates A, B, ..., Z, AA, AB and so on. There is no lower case, because
/// TensorFlow's Python API compares names without case.
class ShortNames {
public:
  explicit ShortNames(MLIRContext *context) : context(context) {}

  void reserve(StringAttr name) { reserved.insert(name); }

  StringAttr next() {
    StringAttr name;
    do {
      std::string text;
      for (size_t n = ++count; n; n = (n - 1) / 26)
        text.insert(text.begin(), 'A' + (n - 1) % 26);
      name = StringAttr::get(context, text);
    } while (reserved.contains(name));
    return name;
  }

  DictionaryAttr rename(DictionaryAttr attrs) {
    NamedAttrList list(attrs);
    list.set(attr::kArgName, next());
    return list.getDictionary(context);
  }

private:
  MLIRContext *context;
  DenseSet<StringAttr> reserved;
  size_t count = 0;
};
} // namespace

/// A variable, table or queue with no `shared_name` is found by its node's
/// name, and so is a temporary variable with no `var_name`.
static bool hasMeaningfulName(Node node) {
  return node.isFed() || node.isInput() || node.getAttr("shared_name") ||
         node.getAttr("var_name");
}

/// Returns the fetched nodes, and those that can only be there to be run by
/// name, such as `init_all_tables`.
static DenseSet<Operation *> findEntryPoints(tfg::FuncOp lifted) {
  DenseSet<Operation *> entries, needed;
  forEachProducer(lifted.getReturn(),
                  [&](Operation *op) { entries.insert(op); });
  addFanIn(lifted.getReturn(), needed);
  for (Node node : getNodes(lifted.getBlock()))
    if (!needed.contains(node.getOperation()) &&
        (node->use_empty() || node.has(trait::GathersControl)))
      entries.insert(node.getOperation());
  return entries;
}

static void compressSignature(tfg::FuncOp function, ShortNames &names,
                              DenseMap<StringRef, StringAttr> &renamed) {
  SmallVector<DictionaryAttr> inputs, outputs;
  for (unsigned i = 0; i < function.getNumInputs(); ++i) {
    DictionaryAttr attrs = function.getInputAttrs(i);
    inputs.push_back(names.rename(attrs));
    if (auto old = attrs.getAs<StringAttr>(attr::kArgName))
      renamed[old] = inputs.back().getAs<StringAttr>(attr::kArgName);
  }
  function.setInputAttrs(inputs);
  if (function->hasAttr(attr::kResultsUsedByName))
    return;

  for (unsigned i = 0; i < function.getNumResults(); ++i)
    outputs.push_back(names.rename(function.getOutputAttrs(i)));
  function.setAllResultAttrs(outputs);
  tfg::ReturnOp terminator = function.getReturn();
  SmallVector<Attribute> controls;
  for (Attribute attrs : terminator.getControlRetAttrs())
    controls.push_back(names.rename(cast<DictionaryAttr>(attrs)));
  terminator.setControlRetAttrsAttr(
      ArrayAttr::get(function.getContext(), controls));
}

static void compress(tfg::FuncOp function) {
  DenseSet<Operation *> kept;
  if (isLiftedGraph(function.getBlock()))
    kept = findEntryPoints(function);
  ShortNames names(function.getContext());
  forEachNode(function, [&](Node node) {
    if (hasMeaningfulName(node))
      kept.insert(node.getOperation());
    if (kept.contains(node.getOperation()))
      names.reserve(node.getNameAttr());
  });

  DenseMap<StringRef, StringAttr> renamed;
  compressSignature(function, names, renamed);
  forEachNode(function, [&](Node node) {
    StringRef old = node.getName();
    if (!kept.contains(node.getOperation()))
      node.setName(names.next());
    renamed[old] = node.getNameAttr();
  });
  forEachBody(function, [&](Block &block) {
    updateColocations(block,
                      [&](StringRef old) { return renamed.lookup(old); });
  });
}

namespace {
struct NameCompressPass : tfgopt::impl::NameCompressBase<NameCompressPass> {
  using Base::Base;
  void runOnOperation() override {
    forEachBody(getOperation(), [](Block &block) {
      auto function = dyn_cast<tfg::FuncOp>(block.getParentOp());
      if (function && !function.getGeneric())
        compress(function);
    });
  }
};
} // namespace
