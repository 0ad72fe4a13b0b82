#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/ControlFlow/Conversion.h"
#include "Dialect/TFG/Transforms/Attributes/AttrConsolidation.h"

namespace tfgopt {
#define GEN_PASS_DEF_PREPAREATTRSEXPORT
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

static ArrayAttr getShapes(MLIRContext *context, TypeRange types) {
  return ArrayAttr::get(context,
                        llvm::map_to_vector(types, [](Type type) -> Attribute {
                          return tf_type::ShapeAttr::of(type);
                        }));
}

static void prepareNode(Node node) {
  if (node->removeDiscardableAttr(attr::kRegenerateOutputShapes))
    node->setAttr(attr::kOutputShapes,
                  getShapes(node.getContext(), node.getOutputs().getTypes()));
  if (isFunctionalControlFlow(node))
    restoreTypeAttrs(node);
}

static DictionaryAttr prepareArg(DictionaryAttr originalAttrs, Type type) {
  Builder builder(type.getContext());
  NamedAttrList attrs(originalAttrs);
  if (attrs.erase(attr::kRegenerateOutputShapes))
    attrs.set(attr::kArgShapes, getShapes(builder.getContext(), type));
  if (isa<tf_type::RefType>(getElementTypeOrSelf(type)))
    attrs.set(attr::kIsRef, builder.getUnitAttr());
  if (ArrayRef<TensorType> subtypes = getSubtypes(type); !subtypes.empty())
    attrs.set(attr::kHandleData, builder.getTypeArrayAttr(SmallVector<Type>(
                                     subtypes.begin(), subtypes.end())));
  return attrs.getDictionary(builder.getContext());
}

static void prepareFunction(tfg::FuncOp function) {
  SmallVector<Type> inputs;
  SmallVector<DictionaryAttr> inputAttrs, outputAttrs;
  for (unsigned i = 0; i < function.getNumInputs(); ++i) {
    inputs.push_back(function.getInput(i).getType());
    inputAttrs.push_back(prepareArg(function.getInputAttrs(i), inputs.back()));
  }
  for (auto [i, type] : llvm::enumerate(function.getResultTypes()))
    outputAttrs.push_back(prepareArg(function.getOutputAttrs(i), type));
  function.setInputAttrs(inputAttrs);
  function.setAllResultAttrs(outputAttrs);
  if (function->removeAttr(attr::kRegenerateInputShapes))
    function->setAttr(attr::kInputShapes,
                      getShapes(function.getContext(), inputs));
}

namespace {
struct PrepareAttrsExportPass
    : tfgopt::impl::PrepareAttrsExportBase<PrepareAttrsExportPass> {
  using Base::Base;
  void runOnOperation() override {
    forEachTypedBody(getOperation(), prepareNode, prepareFunction);
  }
};
} // namespace
