#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/Analysis/ModuleAnalysis.h"
#include "Dialect/TFG/IR/TypeRefinement.h"

namespace tfgopt {
#define GEN_PASS_DEF_SHAPEINFERENCE
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

static void applyKnowledge(Value value, const ValueKnowledge &knowledge) {
  if (auto type = dyn_cast<TensorType>(value.getType()))
    refineShape(value, tf_type::ShapeAttr::of(
                           knowledge.shape.toType(type.getElementType())));
}

static void applyKnowledge(Node node, ShapeAnalysis &shapes) {
  for (Value output : node.getOutputs())
    applyKnowledge(output, shapes.getKnowledge(output));
  if (!node.has(trait::HoldsVariable) || !node.matchesSignature())
    return;

  Value variable = node->getResult(0);
  auto type = dyn_cast<TensorType>(variable.getType());
  auto dtype = node.getAttr<TypeAttr>("dtype");
  if (!type || !dtype || tf_type::getDType(dtype.getValue()) == DType::Invalid)
    return;
  if (tf_type::ShapeAttr held = shapes.getKnowledge(variable).held)
    refineSubtypes(variable, held.toTensorType(dtype.getValue()));
  else if (node.getInfo()->outputs.front().isRef)
    variable.setType(type.cloneWith(
        std::nullopt,
        tf_type::RefType::get(node.getContext(), tf_type::getDType(type))));
}

static void applyDeclaredShapes(tfg::FuncOp function) {
  for (unsigned i = 0; i < function.getNumInputs(); ++i)
    if (auto declared =
            getShapeList(function.getInputAttrs(i).get(attr::kArgShapes), 1))
      refineShape(function.getInput(i), declared->front());
}

static void inferBody(Block &block, ModuleAnalysis &module) {
  std::unique_ptr<ShapeAnalysis> shapes = module.analyzeShapes(block);
  for (Value argument : block.getArguments())
    applyKnowledge(argument, shapes->getKnowledge(argument));
  shapes->inferAll();
  module.recordCalls(block, *shapes);
  for (Node node : getNodes(block))
    applyKnowledge(node, *shapes);
}

namespace {
struct ShapeInferencePass
    : tfgopt::impl::ShapeInferenceBase<ShapeInferencePass> {
  using Base::Base;
  void runOnOperation() override {
    ModuleAnalysis module(getOperation());
    if (graphVersion >= 0)
      module.setProducerVersion(graphVersion);
    for (Operation *body : module.getCallersFirst()) {
      auto function = dyn_cast<tfg::FuncOp>(body);
      if (function && function.getGeneric())
        continue;
      if (function && (!module.areAllCallersKnown(function) ||
                       module.getUsers(function).empty()))
        applyDeclaredShapes(function);
      forEachBody(body, [&](Block &block) { inferBody(block, module); });
      if (function)
        updateFunctionType(function);
    }
  }
};
} // namespace
