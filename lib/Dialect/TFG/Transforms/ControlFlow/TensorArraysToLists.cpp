#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/ControlFlow/ArrayPlanner.h"
#include "Dialect/TFG/ControlFlow/Conversion.h"
#include "Dialect/TFG/IR/Colocations.h"
#include "Dialect/TFG/IR/LiftedGraph.h"
#include "Dialect/TFG/Transforms/ControlFlow/ControlFlow.h"

namespace tfgopt {
#define GEN_PASS_DEF_TENSORARRAYSTOLISTS
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

namespace {

/// The values to replace once all arrays are converted. Until then the old ones
/// stay, because shapes are known only for them.
using Replacements = std::vector<std::pair<Value, Value>>;

class Converter {
public:
  Converter(const ArrayPlan &plan, ArrayPlanner &planner,
            Replacements &replacements)
      : plan(plan), planner(planner), replacements(replacements),
        builder(plan.creator.getContext()) {}

  void retypeFlows();
  void convert();

private:
  void startReplacing(Node node);
  /// `explicitAttrs` omits the attributes that `inputs` imply.
  Value create(tfop::Id id, ValueRange inputs,
               ArrayRef<NamedAttribute> explicitAttrs = {});
  Value createInts(ArrayRef<int64_t> shape, ArrayRef<int64_t> values);
  Value createCopy(Value value) { return create(tfop::Identity, value); }
  Value createDimension(Value tensor, int64_t axis);
  void inheritDependency(Value dropped);
  void finish(Value result);

  Value buildSize(Dim size);
  Value buildElementShape(const Shape &shape);
  void convertCreator();
  void convertWriter(Node writer);
  Value readTensor(Node reader);
  Value createStack(Value list, Value shape, Dim length);
  Value padWithZeros(Value stack);
  Value readList(Node reader);

  NamedAttribute typeAttr(StringRef name, Type type) {
    return builder.getNamedAttr(name, TypeAttr::get(type));
  }
  NamedAttribute getElementDType() {
    return typeAttr("element_dtype", plan.getElementType());
  }

  const ArrayPlan &plan;
  ArrayPlanner &planner;
  Replacements &replacements;
  OpBuilder builder;
  /// The node being replaced, and the tokens that its replacement depends on.
  Node old;
  SmallVector<Value> controls;
  /// A copy of the size that is ready when the array would have been created.
  Value created;
  Value elementShape;
};

} // namespace

//===----------------------------------------------------------------------===//
// Building nodes
//===----------------------------------------------------------------------===//

void Converter::startReplacing(Node node) {
  old = node;
  controls = node.getControlInputs();
  builder.setInsertionPoint(node.getOperation());
}

Value Converter::create(tfop::Id id, ValueRange inputs,
                        ArrayRef<NamedAttribute> explicitAttrs) {
  const OpInfo &info = getOpInfo(id);
  NamedAttrList attrs(explicitAttrs);
  deriveInputAttrs(info, inputs, explicitAttrs, attrs);
  attrs.set(attr::kName,
            builder.getStringAttr(old.getName() + "/" + info.name));
  if (Attribute device = old->getAttr(attr::kDevice))
    attrs.set(attr::kDevice, device);
  return createNode(builder, old->getLoc(), info.name, inputs,
                    getUnrankedOutputTypes(builder.getContext(), info, attrs),
                    attrs)
      ->getResult(0);
}

Value Converter::createInts(ArrayRef<int64_t> shape, ArrayRef<int64_t> values) {
  return createConstant(builder, old->getLoc(),
                        builder.getStringAttr(old.getName() + "/Const"),
                        Tensor::fromInts(DType::Int32, shape, values)
                            .toAttr(builder.getContext()))
      ->getResult(0);
}

Value Converter::createDimension(Value tensor, int64_t axis) {
  Value shape =
      create(tfop::Shape, tensor, typeAttr("out_type", builder.getI32Type()));
  return create(tfop::GatherV2,
                {shape, createInts({}, axis), createInts({}, 0)});
}

/// Keeps the effects that come before an operand which the replacement lacks.
void Converter::inheritDependency(Value dropped) {
  if (tf_type::isControl(dropped.getType()))
    return controls.push_back(dropped);
  if (dropped == plan.getFirstFlow())
    return controls.push_back(Node::producing(created).getToken());
  // The usual indices have no dependency that the flow lacks.
  if (dropped == plan.getSize())
    return;
  Node producer = Node::producing(dropped);
  if ((producer.is(tfop::Range) || producer.is(tfop::Const)) &&
      producer.isPure()) {
    for (Value operand : producer->getOperands())
      inheritDependency(operand);
  } else if (llvm::is_contained(plan.sizes, producer) &&
             plan.getFlow(producer) == plan.getFlow(old)) {
    llvm::append_range(controls, producer.getControlInputs());
  } else {
    controls.push_back(Node::producing(createCopy(dropped)).getToken());
  }
}

/// Replaces the old node's last output by `result`.
void Converter::finish(Value result) {
  Node node = Node::producing(result);
  if (StringAttr name = old.getNameAttr())
    node.setName(name);
  addControlOperands(node.getOperation(), controls);
  replacements.emplace_back(old.getOutputs().back(), result);
  replacements.emplace_back(
      old.getToken(),
      (old == plan.creator ? Node::producing(created) : node).getToken());
}

//===----------------------------------------------------------------------===//
// Converting
//===----------------------------------------------------------------------===//

void Converter::retypeFlows() {
  Type carried = plan.isTensor ? plan.getElementType()
                               : tf_type::getElementType(builder.getContext(),
                                                         DType::Variant);
  for (Value flow : plan.flows) {
    flow.setType(tf_type::getUnrankedType(carried));
    Node producer = Node::producing(flow);
    if (!producer)
      continue;
    producer->removeAttr(attr::kFullType);
    if (producer.is(tfop::Identity)) {
      producer->setAttr("T", TypeAttr::get(carried));
      producer->removeAttr(attr::kOutputShapes);
    }
  }
}

Value Converter::buildSize(Dim size) {
  if (isKnown(size) || size == kUnknown)
    return createInts({}, isKnown(size) ? size : -1);
  for (Value source : plan.shapeSources) {
    ArrayRef<Dim> dims = planner.getShape(source).getDims();
    if (const Dim *found = llvm::find(dims, size); found != dims.end())
      return createDimension(source, found - dims.begin());
  }
  llvm_unreachable("an element shape has only the symbols of its sources");
}

/// TFLite allocates the whole list at once, so a size that is only known at run
/// time is computed, and not left as -1.
Value Converter::buildElementShape(const Shape &shape) {
  if (!shape.hasRank())
    return createInts({}, -1);
  if (llvm::all_of(shape.getDims(),
                   [](Dim dim) { return isKnown(dim) || dim == kUnknown; }))
    return createInts(shape.getRank(),
                      llvm::map_to_vector(shape.getDims(), [](Dim dim) {
                        return isKnown(dim) ? dim : -1;
                      }));
  builder.setInsertionPoint(plan.firstConsumer);
  auto sizes = llvm::map_to_vector(shape.getDims(),
                                   [&](Dim dim) { return buildSize(dim); });
  return create(tfop::Pack, sizes);
}

void Converter::convertCreator() {
  startReplacing(plan.creator);
  created = createCopy(plan.getSize());
  addControlOperands(created.getDefiningOp(), std::exchange(controls, {}));
  if (plan.isTensor)
    return finish(created);
  elementShape = buildElementShape(*planner.getElementShape(plan));
  finish(create(tfop::TensorListReserve, {elementShape, created},
                getElementDType()));
}

void Converter::convertWriter(Node writer) {
  Value flow = plan.getFlow(writer), indices = writer->getOperand(1),
        value = writer->getOperand(2);
  if (plan.isTensor) {
    inheritDependency(flow);
    inheritDependency(indices);
    finish(createCopy(value));
  } else if (writer.is(tfop::TensorArrayWriteV3)) {
    finish(create(tfop::TensorListSetItem, {flow, indices, value}));
  } else {
    finish(create(tfop::TensorListScatterIntoExistingList,
                  {flow, value, indices}));
  }
}

Value Converter::readTensor(Node reader) {
  Value tensor = plan.getFlow(reader), indices = reader->getOperand(1);
  if (reader.is(tfop::TensorArrayGatherV3) &&
      planner.coversArray(indices, plan)) {
    inheritDependency(indices);
    return createCopy(tensor);
  }
  return create(tfop::GatherV2, {tensor, indices, createInts({}, 0)});
}

Value Converter::createStack(Value list, Value shape, Dim length) {
  return create(tfop::TensorListStack, {list, shape},
                {getElementDType(),
                 builder.getNamedAttr("num_elements",
                                      builder.getI64IntegerAttr(
                                          isKnown(length) ? length : -1))});
}

/// Adds no rows in TensorFlow. But tf2onnx stacks only what the loop wrote, and
/// would silently cut a batch of short sequences to the longest.
Value Converter::padWithZeros(Value stack) {
  auto concat = [&](Value a, Value b) {
    return create(tfop::ConcatV2, {a, b, createInts({}, 0)});
  };
  auto getShapeOfRows = [&](Value count) {
    return concat(create(tfop::Pack, count), elementShape);
  };
  Value missing = create(tfop::Sub, {created, createDimension(stack, 0)});
  Value zero = create(tfop::Cast, createInts({}, 0),
                      typeAttr("DstT", plan.getElementType()));
  Value zeros = create(tfop::Fill, {getShapeOfRows(missing), zero});
  // The Reshape restores the length for shape inference.
  return create(tfop::Reshape, {concat(stack, zeros), getShapeOfRows(created)});
}

Value Converter::readList(Node reader) {
  Value list = plan.getFlow(reader), indices = reader->getOperand(1);
  if (reader.is(tfop::TensorArrayReadV3)) {
    Value item = create(tfop::TensorListGetItem, {list, indices, elementShape},
                        getElementDType());
    // It has its default, and an older TensorFlow would reject it.
    item.getDefiningOp()->removeAttr("Tshape");
    return item;
  }
  if (!planner.coversArray(indices, plan))
    return create(tfop::TensorListGather, {list, indices, elementShape},
                  getElementDType());
  inheritDependency(indices);
  Shape element = *planner.getElementShape(plan);
  // TFLite hides a known length only from a Stack with a constant shape.
  if (isReal(tf_type::getDType(plan.getElementType())) &&
      isComputable(element) && planner.mayStopEarly(list, plan))
    return padWithZeros(createStack(
        list, buildElementShape(element.withoutSymbols()), kUnknown));
  return createStack(list, elementShape, planner.getScalar(plan.getSize()));
}

void Converter::convert() {
  convertCreator();
  for (Node writer : plan.writers) {
    startReplacing(writer);
    convertWriter(writer);
  }
  for (Node reader : plan.readers) {
    startReplacing(reader);
    finish(plan.isTensor ? readTensor(reader) : readList(reader));
  }
  for (Node size : plan.sizes) {
    startReplacing(size);
    inheritDependency(plan.getFlow(size));
    finish(createCopy(plan.getSize()));
  }
}

static bool convertArraysIn(tfg::FuncOp function, ModuleAnalysis &module,
                            bool explain) {
  std::deque<ArrayPlan> plans;
  bool hasFrames = false;
  forEachNode(function, [&](Node node) {
    hasFrames |= isV1ControlFlow(node);
    if (node.is(tfop::TensorArrayV3))
      plans.emplace_back(node);
  });
  for (ArrayPlan &plan : plans) {
    // New constants would need a frame, and dropped edges may carry deadness.
    if (hasFrames)
      plan.failureReason = "its graph or function has TF1 control flow";
    else if (module.getEffects().differentiates)
      plan.failureReason = "a gradient is derived when the graph runs";
  }

  std::optional<ArrayPlanner> planner;
  Replacements replacements;
  std::vector<Converter> converters;
  std::vector<Node> replaced;
  for (ArrayPlan &plan : plans) {
    if (plan.failureReason.empty()) {
      if (!planner)
        planner.emplace(function.getBlock(), module, plans);
      plan.failureReason = planner->findFailureReason(plan);
    }
    if (plan.failureReason.empty()) {
      converters.emplace_back(plan, *planner, replacements);
      llvm::append_range(
          replaced, llvm::concat<Node>(plan.writers, plan.readers, plan.sizes));
      replaced.push_back(plan.creator);
    } else if (explain) {
      emitRemark(plan.creator->getLoc(), "stays a TensorArray: ")
          << plan.failureReason;
    }
  }
  if (converters.empty())
    return false;

  llvm::for_each(converters, std::mem_fn(&Converter::retypeFlows));
  llvm::for_each(converters, std::mem_fn(&Converter::convert));
  for (auto [from, to] : replacements)
    from.replaceAllUsesWith(to);
  for (Node node : replaced)
    node->erase();
  makeNamesUnique(function.getBlock());
  dropStaleColocations(function.getBlock());
  return true;
}

bool tfgopt::convertTensorArrays(ModuleOp root, RewriteSession &session) {
  ModuleAnalysis module(root);
  bool changed = false;
  for (auto function : root.getOps<tfg::FuncOp>())
    if (isEditable(function.getBlock()))
      changed |=
          convertArraysIn(function, module, session.getOptions().explain);
  return changed;
}

namespace {
struct TensorArraysToListsPass
    : tfgopt::impl::TensorArraysToListsBase<TensorArraysToListsPass> {
  using Base::Base;
  void runOnOperation() override {
    RewriteSession session;
    auto convert = [&] { convertTensorArrays(getOperation(), session); };
    if (!editAsRegions(getOperation(), convert))
      convert();
  }
};
} // namespace
