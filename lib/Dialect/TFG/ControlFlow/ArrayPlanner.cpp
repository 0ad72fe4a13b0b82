#include "Dialect/TFG/ControlFlow/ArrayPlanner.h"

#include "Dialect/TFG/IR/Regions.h"

using namespace tfgopt;

ArrayPlan::ArrayPlan(Node creator) : TensorArray(creator) {
  if (!failureReason.empty() || !firstConsumer)
    return;
  auto add = [&](Value value) {
    if (!tf_type::isControl(value.getType()) && !mayBeRef(value))
      shapeSources.insert(value);
  };
  llvm::for_each(firstConsumer->getOperands(), add);
  forEachCapture(firstConsumer, [&](OpOperand &use) { add(use.get()); });
}

static Shape getStatedShape(Node node) {
  return Shape::of(node.getAttr<tf_type::ShapeAttr>("element_shape"));
}

static Shape getRowShape(const Shape &shape) {
  return shape.getRank() ? Shape(shape.getDims().drop_front()) : Shape();
}

ArrayPlanner::ArrayPlanner(Block &block, ModuleAnalysis &module,
                           std::deque<ArrayPlan> &plans)
    : shapes(module.analyzeShapes(block)),
      mayShareBuffers(!module.getEffects().writesRefs &&
                      !module.getEffects().mutatesTensors) {
  for (ArrayPlan &plan : plans)
    if (plan.failureReason.empty())
      byHandle[plan.getHandle()] = &plan;
  shapes->setRefiner(
      [this](Node node, MutableArrayRef<ValueKnowledge> outputs) {
        refine(node, outputs);
      });
  shapes->inferAll();
}

Dim ArrayPlanner::getScalar(Value value) {
  const ValueKnowledge &knowledge = shapes->getKnowledge(value);
  if (!knowledge.shape.hasRank(0))
    return kUnknown;
  if (knowledge.elements)
    return knowledge.elements->front();
  std::optional<Tensor> constant = Tensor::fromAttr(knowledge.constant);
  return constant && isInteger(constant->getDType()) ? constant->getInt(0)
                                                     : kUnknown;
}

bool ArrayPlanner::isSize(Value value, const ArrayPlan &plan) {
  return value == plan.getSize() ||
         isSame(getScalar(value), getScalar(plan.getSize())) ||
         llvm::is_contained(plan.sizes, Node::producing(value));
}

bool ArrayPlanner::coversArray(Value indices, const ArrayPlan &plan) {
  Dim size = getScalar(plan.getSize());
  if (std::optional<Tensor> constant =
          Tensor::fromAttr(shapes->getKnowledge(indices).constant))
    return constant->getDType() == DType::Int32 && constant->getRank() == 1 &&
           constant->size() == size &&
           llvm::all_of(llvm::seq(size),
                        [&](int64_t i) { return constant->getInt(i) == i; });

  Node range = Node::producing(indices);
  if (!range.is(tfop::Range) || !range.isPure() ||
      getScalar(range->getOperand(0)) != 0 ||
      getScalar(range->getOperand(2)) != 1)
    return false;
  return isSize(range->getOperand(1), plan);
}

bool ArrayPlanner::mayStopEarly(Value list, const ArrayPlan &plan) {
  Operation *loop = getCopiedValue(list).getDefiningOp();
  if (!loop || !isLoopRegion(loop) || !Loop(loop).getCondition())
    return false;
  llvm::SmallSetVector<Value, 4> tests;
  tests.insert(getCopiedValue(Loop(loop).getCondition()->back().getOperand(0)));
  for (size_t i = 0; i < tests.size(); ++i) {
    Node test = Node::producing(tests[i]);
    if (test.is(tfop::LogicalAnd))
      tests.insert(test.getInputs().begin(), test.getInputs().end());
    else if (!test.is(tfop::Less) || !test.isPure() ||
             !isSize(test->getOperand(1), plan))
      return true;
  }
  return false;
}

/// Returns the part of `shape` that is known before the first write.
static Shape keepEarlySizes(const Shape &shape, const ArrayPlan &plan,
                            ArrayPlanner &planner) {
  if (!shape.hasRank())
    return {};
  Dims dims(shape.getDims());
  for (Dim &dim : dims) {
    auto hasDim = [&](Value source) {
      return llvm::is_contained(planner.getShape(source).getDims(), dim);
    };
    if (!isKnown(dim) && llvm::none_of(plan.shapeSources, hasDim))
      dim = kUnknown;
  }
  return dims;
}

std::optional<Shape> ArrayPlanner::getElementShape(const ArrayPlan &plan) {
  std::optional<Shape> written;
  for (Node writer : plan.writers) {
    Shape shape = getShape(writer->getOperand(2));
    if (writer.is(tfop::TensorArrayScatterV3))
      shape = getRowShape(shape);
    written = written ? written->join(shape) : shape;
  }
  std::optional<Shape> shape =
      keepEarlySizes(written.value_or(Shape()), plan, *this)
          .unify(getStatedShape(plan.creator));
  // A Gather also sets the element shape, which matters if nothing was written.
  for (Node reader : plan.readers)
    if (shape && reader.is(tfop::TensorArrayGatherV3))
      shape = shape->unify(getStatedShape(reader));
  return shape;
}

bool ArrayPlanner::holdsOneTensor(const ArrayPlan &plan) {
  if (!mayShareBuffers || plan.isLoopVariable || plan.writers.size() != 1)
    return false;
  Node scatter = plan.writers.front();
  if (!scatter.is(tfop::TensorArrayScatterV3) ||
      scatter.getOperation() != plan.firstConsumer ||
      !coversArray(scatter->getOperand(1), plan))
    return false;
  // A Gather of no elements has the shape that it states, not that of the rows.
  Shape row = getRowShape(getShape(scatter->getOperand(2)));
  return llvm::all_of(plan.readers, [&](Node reader) {
    return !getStatedShape(reader).isStatic() ||
           getStatedShape(reader).isSame(row);
  });
}

void ArrayPlanner::refine(Node node, MutableArrayRef<ValueKnowledge> outputs) {
  ArrayPlan *plan =
      node->getNumOperands() ? byHandle.lookup(node->getOperand(0)) : nullptr;
  if (!plan)
    return;
  if (node.is(tfop::TensorArraySizeV3)) {
    outputs[0].elements = Dims{getScalar(plan->getSize())};
  } else if (node.is(tfop::TensorArrayScatterV3)) {
    // The flow will be the tensor, which may determine another array's shape.
    if ((plan->isTensor = holdsOneTensor(*plan)))
      outputs[0].shape = getShape(node->getOperand(2));
  } else if (!node.is(tfop::TensorArrayWriteV3)) {
    Shape element = plan->lastReaders.contains(node.getOperation())
                        ? getElementShape(*plan).value_or(Shape())
                        : getStatedShape(plan->creator);
    if (node.is(tfop::TensorArrayReadV3))
      outputs[0].shape = element;
    else if (element.hasRank())
      outputs[0].shape =
          concatDims({getShape(node->getOperand(1))[0], element.getDims()});
  }
}

StringRef ArrayPlanner::findFailureReason(const ArrayPlan &plan) {
  std::optional<Shape> element = getElementShape(plan);
  if (!element)
    return "the shapes of its elements disagree";
  if (plan.isTensor || isComputable(*element))
    return {};
  // TensorListGather shapes an unwritten element only after those that it
  // gathers.
  for (Node reader : plan.readers)
    if (reader.is(tfop::TensorArrayGatherV3) &&
        !coversArray(reader->getOperand(1), plan))
      return "a part of it is gathered, and the shape of its elements is "
             "unknown";
  return {};
}
