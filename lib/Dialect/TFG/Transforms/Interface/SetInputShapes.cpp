#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/Analysis/ShapeAnalysis.h"
#include "Dialect/TFG/IR/LiftedGraph.h"
#include "Dialect/TFG/IR/TypeRefinement.h"
#include "Dialect/TFG/Transforms/Interface/Interface.h"
#include "llvm/ADT/MapVector.h"

namespace tfgopt {
#define GEN_PASS_DEF_SETINPUTSHAPES
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

static LogicalResult setShape(Node input, ArrayRef<int64_t> sizes,
                              bool isEmptyUnknown) {
  Dims dims;
  for (int64_t size : sizes)
    dims.push_back(size < 0 ? kUnknown : size);
  Shape requested(dims);
  Shape declared = viewOf(input).getShape("shape");
  if (isEmptyUnknown && declared.hasRank(0))
    declared = {};
  std::optional<Shape> refined = declared.unify(requested);
  if (!refined)
    return emitError(input->getLoc(), "its shape is ")
           << declared.str() << ", which " << requested.str() << " contradicts";
  Node fallback = input.getInputs().empty()
                      ? Node()
                      : Node::producing(input->getOperand(0));
  if (auto value = fallback ? fallback.getAttr<ElementsAttr>("value") : nullptr;
      value && !refined->unify(Shape::of(value.getType())))
    return emitError(input->getLoc(), "its default is a ")
           << value.getType() << ", which " << requested.str()
           << " contradicts";
  // TensorFlow rejects `_output_shapes` that contradict the inferred shapes.
  if (auto recordedShapes =
          getShapeList(input->getAttr(attr::kOutputShapes), 1);
      recordedShapes && !refined->unify(Shape::of(recordedShapes->front())))
    for (Node node : getNodes(*input->getBlock()))
      node->removeDiscardableAttr(attr::kOutputShapes);
  input->setAttr("shape", tf_type::ShapeAttr::of(refined->toType(
                              Builder(input.getContext()).getF32Type())));
  return success();
}

static LogicalResult setShapes(Block &graph, tf_type::VersionAttr version,
                               ArrayRef<InputShape> shapes) {
  llvm::MapVector<StringRef, Node> inputs;
  for (Node node : getNodes(graph))
    if (node.isInput() && node.matchesSignature())
      inputs[node.getName()] = node;
  for (const InputShape &shape : shapes) {
    StringRef name = shape.name;
    name.consume_back(":0");
    Node input = inputs.lookup(name);
    if (!input)
      return emitError(graph.getParentOp()->getLoc(),
                       "cannot set the shape of '")
             << shape.name << "': the inputs are: "
             << llvm::join(llvm::make_first_range(inputs), ", ");
    if (failed(setShape(input, shape.sizes,
                        isEmptyShapeUnknown(input, version.getProducer()))))
      return failure();
  }
  return success();
}

namespace {
struct SetInputShapesPass
    : tfgopt::impl::SetInputShapesBase<SetInputShapesPass> {
  using Base::Base;
  void runOnOperation() override {
    SmallVector<InputShape> requested = typedShapes;
    if (failed(parsePassOption(&getContext(), shapes, requested)))
      return signalPassFailure();
    for (Operation &op : *getOperation().getBody())
      if (tf_type::VersionAttr version = getGraphVersion(&op))
        if (failed(setShapes(op.getRegion(0).front(), version, requested)))
          return signalPassFailure();
  }

  SmallVector<InputShape> typedShapes;
};
} // namespace

std::unique_ptr<Pass>
tfgopt::createSetInputShapesWithSizes(ArrayRef<InputShape> shapes) {
  auto pass = std::make_unique<SetInputShapesPass>();
  llvm::append_range(pass->typedShapes, shapes);
  return pass;
}
