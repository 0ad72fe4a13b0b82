#include "Dialect/TFG/Analysis/ResultTypes.h"

#include "Dialect/TFG/Analysis/ShapeAnalysis.h"
#include "Dialect/TFG/IR/LiftedGraph.h"
#include "mlir/IR/Matchers.h"

using namespace tfgopt;

/// Returns null unless `value` comes from a Const of either dialect.
static ElementsAttr getConstantValue(Value value) {
  if (Node node = Node::producing(value);
      node.has(trait::Constant) && !node.isFed())
    return node.getAttr<ElementsAttr>("value");
  ElementsAttr attr;
  (void)matchPattern(value, m_Constant(&attr));
  return attr;
}

FailureOr<SmallVector<Type>> tfgopt::inferOutputTypes(const OpInfo &info,
                                                      ValueRange inputs,
                                                      DictionaryAttr attrs) {
  MLIRContext *context = attrs.getContext();
  auto lookup = [&](StringRef name) {
    Attribute explicitValue = attrs.get(name);
    return explicitValue ? explicitValue
                         : info.findAttr(name)->getDefault(context);
  };
  SmallVector<Type> types;
  for (const ArgInfo &output : info.outputs)
    if (failed(appendArgTypes(context, output, lookup, types)))
      return failure();
  for (Type &type : types)
    type = tf_type::getUnrankedType(type);
  // A Merge may yet get the input that closes its loop.
  if (info.has(trait::MergeLike) || info.callsFunctions)
    return types;

  // In its own block, the analysis does not visit the rest of the graph.
  OwningOpRef<ModuleOp> scratch = ModuleOp::create(UnknownLoc::get(context));
  auto builder = OpBuilder::atBlockEnd(scratch->getBody());
  ShapeEnvironment environment;
  ShapeAnalysis shapes(*scratch->getBody(), environment);
  SmallVector<Value> operands(inputs);
  for (Value &operand : operands) {
    if (ElementsAttr value = getConstantValue(operand)) {
      Node copy = createConstant(builder, scratch->getLoc(),
                                 builder.getStringAttr(""), value);
      (void)shapes.infer(copy);
      operand = copy->getResult(0);
    }
  }
  Node node = createNode(builder, scratch->getLoc(), info.name, operands, types,
                         attrs.getValue());
  if (failed(shapes.infer(node)))
    return failure();
  for (auto [type, output] : llvm::zip(types, node.getOutputs()))
    if (isa<TensorType>(type))
      type = shapes.getShape(output).toType(getElementTypeOrSelf(type));
  return types;
}
