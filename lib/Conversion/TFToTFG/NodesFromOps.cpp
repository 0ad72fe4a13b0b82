#include "Conversion/TFToTFG/NodesFromOps.h"

#include "Conversion/Encoding.h"
#include "Dialect/TF/IR/OpDefVerifier.h"
#include "Dialect/TFExecutor/TFExecutor.h"
#include "Dialect/TFG/IR/LiftedGraph.h"
#include "mlir/IR/Matchers.h"

using namespace tfgopt;
namespace executor = tf_executor;

namespace {

class NodeCreator {
public:
  NodeCreator(NodeCopy &copy, ForeignOps foreignOps)
      : copy(copy), foreignOps(foreignOps),
        builder(OpBuilder::atBlockEnd(&copy.function.getBlock())) {}

  LogicalResult run();

private:
  SmallVector<Value> lookup(ValueRange values) {
    return llvm::map_to_vector(
        values, [&](Value value) { return copy.values.lookup(value); });
  }
  Node create(Operation *op, StringRef type, NamedAttrList attrs,
              ValueRange outputs);
  FailureOr<Node> convertOp(Operation *op);
  FailureOr<Node> convertForeignOp(Operation *op);
  FailureOr<std::vector<Node>> convertSequence(Block &block);
  LogicalResult convertIsland(executor::IslandOp island);
  void convertV1Op(Operation *op);
  LogicalResult convertGraph(executor::GraphOp graph);

  NodeCopy &copy;
  ForeignOps foreignOps;
  OpBuilder builder;
  /// Those of the function's tf_executor.graph.
  std::optional<SmallVector<Value>> controlResults;
};

} // namespace

/// `outputs` are the results of `op` that are tensors.
Node NodeCreator::create(Operation *op, StringRef type, NamedAttrList attrs,
                         ValueRange outputs) {
  if (std::string name = getNodeName(op); !name.empty())
    attrs.set(attr::kName, builder.getStringAttr(name));
  Node node =
      createNode(builder, op->getLoc(), type, lookup(op->getOperands()),
                 llvm::map_to_vector(outputs.getTypes(), toTFGType), attrs);
  copy.values.map(outputs, node.getOutputs());
  return node;
}

//===----------------------------------------------------------------------===//
// Sequences of tf ops
//===----------------------------------------------------------------------===//

FailureOr<Node> NodeCreator::convertForeignOp(Operation *op) {
  // Such as an arith.constant.
  if (ElementsAttr value;
      matchPattern(op, m_Constant(&value)) &&
      isa<TensorType>(value.getType()) &&
      tf_type::getDType(value.getType()) != DType::Invalid) {
    NamedAttrList attrs;
    attrs.set("dtype", TypeAttr::get(value.getElementType()));
    attrs.set("value", value);
    return create(op, "Const", attrs, op->getResults());
  }
  if (foreignOps == ForeignOps::Reject)
    return op->emitOpError(op->getNumRegions()
                               ? "has regions, which a graph cannot hold"
                               : "is not a TensorFlow op");
  // The functions that it names then count as having unknown callers.
  SmallVector<Attribute> symbols;
  op->walk([&](Operation *nested) {
    nested->getAttrDictionary().walk(
        [&](SymbolRefAttr symbol) { symbols.push_back(symbol); });
  });
  return create(
      op, "", {builder.getNamedAttr("symbols", builder.getArrayAttr(symbols))},
      op->getResults());
}

FailureOr<Node> NodeCreator::convertOp(Operation *op) {
  StringRef type = op->getName().stripDialect();
  if (auto call = dyn_cast<func::CallOp>(op)) {
    auto dtypes = [&](TypeRange types) {
      return builder.getTypeArrayAttr(llvm::map_to_vector(types, [&](Type t) {
        return tf_type::getElementType(t.getContext(), tf_type::getDType(t));
      }));
    };
    NamedAttrList attrs = toTFGAttrs(op, /*info=*/nullptr);
    attrs.set("f", attrs.erase(call.getCalleeAttrName()));
    attrs.set("Tin", dtypes(op->getOperandTypes()));
    attrs.set("Tout", dtypes(op->getResultTypes()));
    return create(op, "StatefulPartitionedCall", attrs, op->getResults());
  }
  if (!isa_and_nonnull<tf::TFDialect>(op->getDialect()) || op->getNumRegions())
    return convertForeignOp(op);

  const OpInfo *info = lookupOpInfo(op);
  NamedAttrList attrs = toTFGAttrs(op, info);
  if (info) {
    FailureOr<NamedAttrList> derived = tf::deriveAttrs(op, *info);
    if (failed(derived))
      return failure();
    for (NamedAttribute attr : *derived)
      attrs.set(attr.getName(), attr.getValue());
    addAttrsFromTypes(*info, attrs, op->getResultTypes());
    if (auto flag = op->getAttrOfType<BoolAttr>("is_stateless");
        flag && flag.getValue() && isa<tf::IfOp, tf::CaseOp, tf::WhileOp>(op))
      type = getStatelessVariant(*info).name;
  } else if (auto call = dyn_cast<tf::LegacyCallOp>(op)) {
    type = call.getF();
    auto callee = cast<tf_type::FuncAttr>(attrs.erase(call.getFAttrName()));
    for (NamedAttribute bound : callee.getAttrs())
      attrs.set(bound.getName(), bound.getValue());
  } else if (isa<tf::DTensorLayoutOp>(op)) {
    if (foreignOps == ForeignOps::Reject)
      return op->emitOpError("has no form in a graph");
    type = "Identity";
  }
  return create(op, type, attrs, op->getResults());
}

/// Returns whether `op` only makes a shape more or less specific.
static bool isTypeCast(Operation *op) {
  return op->getName().getStringRef() == "tf.Cast" &&
         isa<UnknownLoc>(op->getLoc()) &&
         tf_type::areCastCompatible(op->getOperand(0).getType(),
                                    op->getResult(0).getType());
}

FailureOr<std::vector<Node>> NodeCreator::convertSequence(Block &block) {
  std::vector<Node> nodes;
  for (Operation &op : block.without_terminator()) {
    if (auto graph = dyn_cast<executor::GraphOp>(op);
        graph && !controlResults && isa<func::FuncOp>(block.getParentOp())) {
      if (failed(convertGraph(graph)))
        return failure();
    } else if (isTypeCast(&op) && foreignOps == ForeignOps::Reject) {
      copy.values.map(op.getResult(0), copy.values.lookup(op.getOperand(0)));
    } else if (FailureOr<Node> node = convertOp(&op); succeeded(node)) {
      nodes.push_back(*node);
    } else {
      return failure();
    }
  }
  return nodes;
}

//===----------------------------------------------------------------------===//
// tf_executor
//===----------------------------------------------------------------------===//

LogicalResult NodeCreator::convertIsland(executor::IslandOp island) {
  Location loc = island.getLoc();
  StringAttr unnamed = builder.getStringAttr("");
  SmallVector<Value> controls = lookup(island.getControlInputs());
  Block &block = *island.getBody();
  if (controls.size() > 1 && llvm::hasNItemsOrMore(block, 3))
    controls = {
        createForwarder(builder, loc, unnamed, {}, controls).getToken()};
  FailureOr<std::vector<Node>> nodes = convertSequence(block);
  if (failed(nodes))
    return failure();
  for (Node node : *nodes)
    node->insertOperands(node->getNumOperands(), controls);

  SmallVector<Value> outputs = lookup(block.getTerminator()->getOperands());
  Node whole = nodes->size() == 1 ? nodes->front() : Node();
  if (!whole || !llvm::equal(outputs, whole.getOutputs())) {
    for (Node node : *nodes)
      controls.push_back(node.getToken());
    whole = createForwarder(builder, loc,
                            builder.getStringAttr(getNodeName(island)), outputs,
                            controls);
    copy.islands.push_back(std::move(*nodes));
  }
  copy.values.map(island.getResults(), whole->getResults());
  return success();
}

void NodeCreator::convertV1Op(Operation *op) {
  if (auto sink = dyn_cast<executor::NextIterationSinkOp>(op)) {
    Operation *source = sink.getToken().getDefiningOp();
    Operation *node = copy.values.lookup(source->getResult(0)).getDefiningOp();
    return node->setOperands(lookup(op->getOperands().drop_front()));
  }
  auto outputs = op->getResults().take_front(
      llvm::count_if(op->getResultTypes(), llvm::IsaPred<TensorType>));
  std::string type = op->getName().stripDialect().split('.').first.str();
  NamedAttrList attrs = toTFGAttrs(op, /*info=*/nullptr);
  if (lookupOpInfo(type)->findAttr("T")) {
    Type element = getElementTypeOrSelf(outputs.front());
    attrs.set("T", TypeAttr::get(tf_type::getElementType(
                       op->getContext(), tf_type::getDType(element))));
    if (isa<tf_type::RefType>(element) && lookupOpInfo("Ref" + type))
      type = "Ref" + type;
  }
  Node node = create(op, type, attrs, outputs);
  if (node.has(trait::MergeLike))
    node->setAttr("N", builder.getI64IntegerAttr(node.getInputs().size()));
  copy.values.map(op->getResults().back(), node.getToken());
}

LogicalResult NodeCreator::convertGraph(executor::GraphOp graph) {
  for (Operation &op : graph.getBody()->without_terminator()) {
    auto island = dyn_cast<executor::IslandOp>(op);
    if (!island)
      convertV1Op(&op);
    else if (failed(convertIsland(island)))
      return failure();
  }
  SmallVector<Value> fetches =
      lookup(graph.getBody()->getTerminator()->getOperands());
  copy.values.map(graph.getResults(), fetches);
  controlResults.emplace(ArrayRef(fetches).drop_front(graph.getNumResults()));
  return success();
}

//===----------------------------------------------------------------------===//
// The function
//===----------------------------------------------------------------------===//

LogicalResult NodeCreator::run() {
  Block &block = copy.source.front();
  for (BlockArgument argument : block.getArguments())
    copy.values.map(argument, copy.function.getInput(argument.getArgNumber()));
  FailureOr<std::vector<Node>> nodes = convertSequence(block);
  if (failed(nodes))
    return failure();
  if (!controlResults)
    copy.sequence = std::move(*nodes);
  else if (foreignOps == ForeignOps::Reject)
    for (Node node : *nodes)
      if (!node.isPure())
        return emitError(node->getLoc(), "may have an effect, so it cannot be "
                                         "beside a tf_executor.graph");

  SmallVector<Value> returned = lookup(block.getTerminator()->getOperands());
  SmallVector<Value> controls = controlResults.value_or(SmallVector<Value>());
  llvm::append_range(returned, controls);
  tfg::ReturnOp::create(builder, copy.source.getLoc(), returned,
                        builder.getArrayAttr(SmallVector<Attribute>(
                            controls.size(), builder.getDictionaryAttr({}))));
  return success();
}

FailureOr<NodeCopy> tfgopt::createNodes(func::FuncOp source, ModuleOp module,
                                        ForeignOps foreignOps) {
  auto builder = OpBuilder::atBlockEnd(module.getBody());
  NodeCopy copy;
  copy.source = source;
  copy.function = tfg::FuncOp::create(
      builder, source.getLoc(), source.getName(),
      llvm::map_to_vector(source.getArgumentTypes(), toTFGType),
      llvm::map_to_vector(source.getResultTypes(), toTFGType));

  for (NamedAttribute attr : source->getRawDictionaryAttrs()) {
    StringAttr name = attr.getName();
    if (name == tf::attr::kIsStateful)
      name = copy.function.getIsStatefulAttrName();
    else if (name == tf::attr::kGradient)
      name = copy.function.getGradientAttrName();
    if (name != tf::attr::kEntryFunction)
      copy.function->setAttr(name, attr.getValue());
  }
  SmallVector<DictionaryAttr> inputs, outputs;
  for (auto [i, type] : llvm::enumerate(source.getArgumentTypes())) {
    NamedAttrList attrs = toTFGArgAttrs(source.getArgAttrDict(i), type);
    if (isa<tf_type::RefType>(getElementTypeOrSelf(type)))
      attrs.set(attr::kIsRef, builder.getUnitAttr());
    inputs.push_back(attrs.getDictionary(builder.getContext()));
  }
  for (auto [i, type] : llvm::enumerate(source.getResultTypes()))
    outputs.push_back(toTFGArgAttrs(source.getResultAttrDict(i), type)
                          .getDictionary(builder.getContext()));
  copy.function.setInputAttrs(inputs);
  copy.function.setAllResultAttrs(outputs);

  if (failed(NodeCreator(copy, foreignOps).run()))
    return failure();
  return copy;
}
