#include "Dialect/TFG/IR/LiftedGraph.h"

using namespace tfgopt;

std::optional<TensorName> TensorName::fromAttr(Attribute attr) {
  auto [node, index] = getPair<StringAttr, IntegerAttr>(attr);
  if (!node || index.getValue().slt(kControl) ||
      index.getValue().sgt(kMaxListLength))
    return std::nullopt;
  return TensorName{node, index.getValue().getSExtValue()};
}

ArrayAttr TensorName::toAttr() const {
  Builder builder(node.getContext());
  return builder.getArrayAttr({node, builder.getIndexAttr(index)});
}

tfg::FuncOp tfgopt::findLiftedGraph(ModuleOp module) {
  return module.lookupSymbol<tfg::FuncOp>(kLiftedGraphName);
}

bool tfgopt::isLiftedGraph(Block &block) {
  auto function = dyn_cast<tfg::FuncOp>(block.getParentOp());
  return function && function.getName() == kLiftedGraphName;
}

tf_type::VersionAttr tfgopt::getGraphVersion(Operation *op) {
  if (auto graph = dyn_cast<tfg::GraphOp>(op))
    return graph.getVersion();
  if (!isa<tfg::FuncOp>(op))
    return {};
  return op->getAttrOfType<tf_type::VersionAttr>(attr::kLiftedVersion);
}

std::optional<TensorName> tfgopt::getFeed(tfg::FuncOp lifted, unsigned i) {
  return TensorName::fromAttr(lifted.getInputAttrs(i).get(attr::kLiftedValue));
}

static Type getDTypeOf(Type type) {
  return tf_type::getElementType(type.getContext(), tf_type::getDType(type));
}

Node tfgopt::createPlaceholder(OpBuilder &builder, Location loc,
                               StringAttr name, Type type) {
  return createNode(
      builder, loc, "Placeholder", {}, type,
      {builder.getNamedAttr(attr::kName, name),
       builder.getNamedAttr("dtype", TypeAttr::get(getDTypeOf(type))),
       builder.getNamedAttr("shape", tf_type::ShapeAttr::of(type))});
}

Node tfgopt::createConstant(OpBuilder &builder, Location loc, StringAttr name,
                            ElementsAttr value, ValueRange controls) {
  return createNode(
      builder, loc, "Const", controls,
      tf_type::getUnrankedType(value.getElementType()),
      {builder.getNamedAttr(attr::kName, name),
       builder.getNamedAttr("dtype", TypeAttr::get(value.getElementType())),
       builder.getNamedAttr("value", value)});
}

Node tfgopt::createForwarder(OpBuilder &builder, Location loc, StringAttr name,
                             ArrayRef<Value> values, ValueRange controls) {
  SmallVector<Value> operands;
  SmallVector<Type> types, dtypes;
  for (Value value : values) {
    operands.push_back(value ? value : values.back());
    types.push_back(operands.back().getType());
    dtypes.push_back(getDTypeOf(types.back()));
  }
  llvm::append_range(operands, controls);

  SmallVector<NamedAttribute> attrs{builder.getNamedAttr(attr::kName, name)};
  if (values.empty())
    return createNode(builder, loc, "NoOp", operands, {}, attrs);
  bool single = values.size() == 1;
  attrs.push_back(builder.getNamedAttr(
      "T", single ? Attribute(TypeAttr::get(dtypes.front()))
                  : builder.getTypeArrayAttr(dtypes)));
  return createNode(builder, loc, single ? "Identity" : "IdentityN", operands,
                    types, attrs);
}
