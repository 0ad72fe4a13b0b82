#include "Conversion/TFGToTF/OpsFromNodes.h"

#include "Conversion/Encoding.h"
#include "Dialect/TF/IR/OpDefVerifier.h"
#include "Dialect/TFExecutor/TFExecutor.h"
#include "Dialect/TFG/Analysis/DependencyInfo.h"
#include "mlir/IR/IRMapping.h"

using namespace tfgopt;
namespace executor = tf_executor;

namespace {

class OpCreator {
public:
  OpCreator(tfg::FuncOp source, func::FuncOp target, const SymbolTable &symbols)
      : source(source), target(target), symbols(symbols),
        builder(OpBuilder::atBlockEnd(&target.front())),
        control(builder.getType<executor::ControlType>()) {
    for (BlockArgument argument : target.getArguments())
      values.map(source.getInput(argument.getArgNumber()), argument);
  }

  /// Makes a fed node's token that of its argument.
  void skip(Operation *node, unsigned argument) {
    values.map(node->getResult(0), target.getArgument(argument));
    argumentOfToken[Node(node).getToken()] = target.getArgument(argument);
  }

  FailureOr<SmallVector<Value>> createSequence(ArrayRef<Node> nodes);
  FailureOr<SmallVector<Value>> createGraph(ArrayRef<Node> nodes);

private:
  FailureOr<SmallVector<Value>> lookup(Operation *user, ValueRange operands);
  Value createArgumentToken(Value token);
  FailureOr<Operation *> createOp(Node node, ValueRange inputs) {
    return createTFOp(builder, node, inputs, &symbols);
  }
  template <typename Fn>
  FailureOr<Operation *> createIsland(Location loc, ValueRange controls,
                                      Fn createInner);
  Operation *createV1Op(Node node, StringRef name, ValueRange operands);

  tfg::FuncOp source;
  func::FuncOp target;
  const SymbolTable &symbols;
  OpBuilder builder;
  Type control;
  IRMapping values;
  DenseMap<Value, Value> argumentOfToken;
};

} // namespace

FailureOr<SmallVector<Value>> OpCreator::lookup(Operation *user,
                                                ValueRange operands) {
  SmallVector<Value> mapped;
  for (Value operand : operands) {
    Value value = values.lookupOrNull(operand);
    if (!value && !(value = createArgumentToken(operand)))
      return emitError(user->getLoc(),
                       "is on or after a cycle that has no NextIteration");
    mapped.push_back(value);
  }
  return mapped;
}

//===----------------------------------------------------------------------===//
// One tf op
//===----------------------------------------------------------------------===//

/// Only a variable and TF1 control flow produce a ref type. TensorFlow's parser
/// rejects one before some ops, such as the Sqrt of an Assign.
static SmallVector<Type> getResultTypes(Node node) {
  bool hasRefs = node.has(trait::HoldsVariable) || isV1ControlFlow(node);
  return llvm::map_to_vector(node.getOutputs(), [&](OpResult output) -> Type {
    const ArgInfo *arg =
        hasRefs ? node.findOutputArg(output.getResultNumber()).first : nullptr;
    return toTFType(output.getType(), arg && arg->isRef);
  });
}

static DenseI32ArrayAttr getSegments(Node node, ArrayRef<ArgInfo> args) {
  auto lookup = [&](StringRef name) { return node.getAttr(name); };
  return DenseI32ArrayAttr::get(
      node.getContext(), llvm::map_to_vector(args, [&](const ArgInfo &arg) {
        return int32_t(getArgLength(arg, lookup).value_or(0));
      }));
}

/// Adds the properties that no NodeDef has, and returns the op's type.
static StringRef addProperties(Node node, NamedAttrList &attrs) {
  Builder builder(node.getContext());
  const OpInfo &info = *node.getInfo();
  StringRef type =
      node.has(trait::StatelessVariant) ? getBaseVariant(info).name : info.name;
  if (node.has(trait::ConditionalLike) || node.has(trait::WhileLike))
    attrs.set("is_stateless",
              builder.getBoolAttr(node.has(trait::StatelessVariant)));
  if (node.has(trait::WhileLike)) {
    attrs.set("shape_invariant", builder.getUnitAttr());
    // Otherwise the reverse conversion would derive it from the types.
    attrs.set("output_shapes", node.getAttr("output_shapes"));
  }
  // TensorFlow's dialect knows no defaults for these.
  if (node.has(trait::Calls))
    for (const AttrInfo &attr : info.attrs)
      if (attr.isProperty && !attr.defaultText.empty())
        attrs.set(attr.name, node.getAttr(attr.name));
  if (info.hasOperandSegments)
    attrs.set(tf::kOperandSegments, getSegments(node, info.inputs));
  if (info.hasResultSegments)
    attrs.set(tf::kResultSegments, getSegments(node, info.outputs));
  return type;
}

static LogicalResult dropDerivedAttrs(Operation *op) {
  const OpInfo *info = lookupOpInfo(op);
  if (!info || !info->isTyped || tf::needsLengthAttrs(*info))
    return success();
  FailureOr<NamedAttrList> derived = tf::deriveAttrs(op, *info);
  if (failed(derived))
    return failure();
  NamedAttrList kept;
  for (NamedAttribute attr : op->getRawDictionaryAttrs())
    if (!derived->get(attr.getName()))
      kept.push_back(attr);
  op->setDiscardableAttrs(kept.getDictionary(op->getContext()));
  return success();
}

FailureOr<Operation *> tfgopt::createTFOp(OpBuilder &builder, Node node,
                                          ValueRange inputs,
                                          const SymbolTable *symbols) {
  if (node->getNumRegions())
    return emitError(node->getLoc(), node.getType())
           << " has regions; run tfg-region-to-functional first";
  NamedAttrList attrs = toTFAttrs(node);
  SmallVector<Type> types = getResultTypes(node);
  StringRef type = node.getType();
  if (node.getInfo() && node->getName().getStringRef().ends_with("$")) {
    // It would not verify here either.
    type = node->getName().stripDialect();
  } else if (const OpInfo *info = node.getInfo()) {
    type = addProperties(node, attrs);
    moveAttrsToSubtypes(*info, attrs, types);
  } else if (symbols && symbols->lookup<tfg::FuncOp>(type)) {
    attrs.set("f", FlatSymbolRefAttr::get(node.getContext(), type));
    type = "LegacyCall";
  }
  if (auto value = node.getAttr<ElementsAttr>("value");
      value && node.has(trait::Constant) && types.size() == 1)
    types[0] = value.getType();

  Operation *op =
      builder.create(getNamedLoc(node), builder.getStringAttr("tf." + type),
                     inputs, types, attrs);
  // A property of the wrong kind is silently dropped.
  for (NamedAttribute attr : attrs)
    if (op->getAttr(attr.getName()) != attr.getValue())
      return emitError(node->getLoc(), "attribute ")
             << attr.getName() << " is not of the kind that " << type
             << " takes";
  if (failed(dropDerivedAttrs(op)))
    return failure();
  return op;
}

FailureOr<SmallVector<Value>> OpCreator::createSequence(ArrayRef<Node> nodes) {
  for (Node node : nodes) {
    FailureOr<SmallVector<Value>> inputs =
        lookup(node.getOperation(), node.getInputs());
    if (failed(inputs))
      return failure();
    FailureOr<Operation *> op = createOp(node, *inputs);
    if (failed(op))
      return failure();
    values.map(node.getOutputs(), (*op)->getResults());
  }
  return lookup(source, getDataOperands(source.getReturn()));
}

//===----------------------------------------------------------------------===//
// tf_executor
//===----------------------------------------------------------------------===//

template <typename Fn>
FailureOr<Operation *>
OpCreator::createIsland(Location loc, ValueRange controls, Fn createInner) {
  OperationState state(loc, executor::IslandOp::getOperationName());
  state.addOperands(controls);
  {
    OpBuilder::InsertionGuard guard(builder);
    builder.createBlock(state.addRegion());
    FailureOr<Operation *> inner = createInner();
    if (failed(inner))
      return failure();
    executor::YieldOp::create(builder, loc, (*inner)->getResults());
    state.addTypes((*inner)->getResultTypes());
  }
  state.addTypes(control);
  return builder.create(state);
}

/// An argument has no token, so an Identity of it gives one. Null for any other
/// value.
Value OpCreator::createArgumentToken(Value token) {
  Value argument = argumentOfToken.lookup(token);
  if (auto own = dyn_cast<BlockArgument>(token))
    argument = target.getArgument(own.getArgNumber() / 2);
  if (!argument)
    return {};
  Location loc = builder.getUnknownLoc();
  Operation *island = *createIsland(loc, {}, [&] {
    return builder.create(loc, builder.getStringAttr("tf.Identity"), argument,
                          argument.getType());
  });
  values.map(token, island->getResults().back());
  return island->getResults().back();
}

/// Empty for a node that goes in an island.
static StringRef getV1OpName(Node node) {
  return isV1ControlFlow(node) && !node.is(tfop::_XlaMerge)
             ? getBaseVariant(*node.getInfo()).name
             : "";
}

Operation *OpCreator::createV1Op(Node node, StringRef name,
                                 ValueRange operands) {
  SmallVector<Type> types;
  if (name != "NextIteration.Sink") {
    types = getResultTypes(node);
    if (name == "NextIteration.Source")
      types.push_back(builder.getType<executor::TokenType>());
    types.push_back(control);
  }
  return builder.create(getNamedLoc(node),
                        builder.getStringAttr("tf_executor." + name), operands,
                        types, toTFAttrs(node));
}

FailureOr<SmallVector<Value>> OpCreator::createGraph(ArrayRef<Node> nodes) {
  Region region;
  builder.createBlock(&region);
  DenseMap<Operation *, Value> backEdges;
  for (Node node : nodes) {
    if (isV1ControlFlow(node) && !node.matchesSignature())
      return emitError(node->getLoc(), "does not fit the signature of ")
             << node.getType();
    if (!node.has(trait::AdvancesIteration))
      continue;
    auto first = cast<executor::NextIterationSourceOp>(
        createV1Op(node, "NextIteration.Source", {}));
    values.map(node->getResult(0), first.getOutput());
    values.map(node.getToken(), first.getControl());
    backEdges[node.getOperation()] = first.getToken();
  }

  for (Node node : nodes) {
    FailureOr<SmallVector<Value>> operands =
        lookup(node.getOperation(), node->getOperands());
    if (failed(operands))
      return failure();
    if (Value token = backEdges.lookup(node.getOperation())) {
      operands->insert(operands->begin(), token);
      createV1Op(node, "NextIteration.Sink", *operands);
      continue;
    }
    size_t numInputs = node.getInputs().size();
    ArrayRef<Value> all = *operands;
    StringRef v1Name = getV1OpName(node);
    FailureOr<Operation *> op =
        !v1Name.empty()
            ? createV1Op(node, v1Name, all)
            : createIsland(getNamedLoc(node), all.drop_front(numInputs), [&] {
                return createOp(node, all.take_front(numInputs));
              });
    if (failed(op))
      return failure();
    values.map(node->getResults(), (*op)->getResults());
  }

  FailureOr<SmallVector<Value>> fetches =
      lookup(source, source.getReturn().getValues());
  if (failed(fetches))
    return failure();
  executor::FetchOp::create(builder, source.getLoc(), *fetches);
  builder.setInsertionPointToEnd(&target.front());
  auto graph = executor::GraphOp::create(
      builder, source.getLoc(),
      ValueRange(*fetches).take_front(source.getNumOutputs()).getTypes());
  graph.getNodes().takeBody(region);
  return SmallVector<Value>(graph.getResults());
}

LogicalResult tfgopt::createOps(tfg::FuncOp source, func::FuncOp target,
                                const DenseMap<Operation *, unsigned> &skipped,
                                const SequenceFinder &sequences,
                                const SymbolTable &symbols) {
  OpCreator creator(source, target, symbols);
  for (auto [node, argument] : skipped)
    creator.skip(node, argument);
  std::vector<Node> nodes = sequences.getOrder(source);
  llvm::erase_if(
      nodes, [&](Node node) { return skipped.contains(node.getOperation()); });
  FailureOr<SmallVector<Value>> results = sequences.isSequence(source)
                                              ? creator.createSequence(nodes)
                                              : creator.createGraph(nodes);
  if (failed(results))
    return failure();
  auto builder = OpBuilder::atBlockEnd(&target.front());
  func::ReturnOp::create(builder, source.getLoc(), *results);
  target.setFunctionType(builder.getFunctionType(
      target.getArgumentTypes(), ValueRange(*results).getTypes()));
  return success();
}
