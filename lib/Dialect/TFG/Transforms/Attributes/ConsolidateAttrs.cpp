#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/Transforms/Attributes/AttrConsolidation.h"

namespace tfgopt {
#define GEN_PASS_DEF_CONSOLIDATEATTRS
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

/// Refines `values` and returns true if `shapes` has one entry for each.
static bool applyShapes(Attribute shapes, ValueRange values) {
  auto list = getShapeList(shapes, values.size());
  if (!list || values.empty())
    return false;
  for (auto [value, shape] : llvm::zip(values, *list))
    refineShape(value, shape);
  return true;
}

static void consolidateNode(Node node) {
  if (applyShapes(node->getAttr(attr::kOutputShapes), node.getOutputs())) {
    node->removeAttr(attr::kOutputShapes);
    node->setAttr(attr::kRegenerateOutputShapes,
                  UnitAttr::get(node.getContext()));
  }
  if (!isFunctionalControlFlow(node))
    return;
  bool hasShapes =
      applyShapes(node->getAttr("output_shapes"), node.getOutputs());
  node.removeAttrs([&](NamedAttribute attr) {
    return llvm::is_contained({"Tcond", "Tin", "Tout", "T"},
                              attr.getName().strref()) ||
           (hasShapes && attr.getName() == "output_shapes");
  });
}

/// Moves the type information in `originalAttrs` into the type of `value`.
static DictionaryAttr consolidateArg(DictionaryAttr originalAttrs,
                                     Value value) {
  NamedAttrList attrs(originalAttrs);
  attrs.erase("tfg.dtype");
  if (isa<tf_type::RefType>(getElementTypeOrSelf(value)))
    attrs.erase(attr::kIsRef);
  if (applyShapes(attrs.get(attr::kArgShapes), value)) {
    attrs.erase(attr::kArgShapes);
    attrs.set(attr::kRegenerateOutputShapes, UnitAttr::get(value.getContext()));
  }
  if (originalAttrs.getAs<ArrayAttr>(attr::kHandleData)) {
    SmallVector<TensorType> subtypes = getHandleData(originalAttrs);
    refineSubtypes(value, subtypes);
    if (getSubtypes(value.getType()) == ArrayRef(subtypes))
      attrs.erase(attr::kHandleData);
  }
  return attrs.getDictionary(value.getContext());
}

static void consolidateFunction(tfg::FuncOp function) {
  SmallVector<Value> inputs;
  SmallVector<DictionaryAttr> inputAttrs, outputAttrs;
  for (unsigned i = 0; i < function.getNumInputs(); ++i) {
    inputs.push_back(function.getInput(i));
    inputAttrs.push_back(
        consolidateArg(function.getInputAttrs(i), inputs.back()));
  }
  if (applyShapes(function->getAttr(attr::kInputShapes), inputs)) {
    function->removeAttr(attr::kInputShapes);
    function->setAttr(attr::kRegenerateInputShapes,
                      UnitAttr::get(function.getContext()));
  }
  for (auto [i, value] : llvm::enumerate(getDataOperands(function.getReturn())))
    outputAttrs.push_back(consolidateArg(function.getOutputAttrs(i), value));
  function.setInputAttrs(inputAttrs);
  function.setAllResultAttrs(outputAttrs);
  updateFunctionType(function);
}

namespace {
struct ConsolidateAttrsPass
    : tfgopt::impl::ConsolidateAttrsBase<ConsolidateAttrsPass> {
  using Base::Base;
  void runOnOperation() override {
    forEachTypedBody(getOperation(), consolidateNode, consolidateFunction);
  }
};
} // namespace
