#include "Evaluation/Context.h"

using namespace tfgopt;

//===----------------------------------------------------------------------===//
// OpView
//===----------------------------------------------------------------------===//

DType OpView::inputDType(unsigned i) const {
  return tf_type::getDType(op->getOperand(i).getType());
}

DType OpView::outputDType(unsigned i) const {
  return tf_type::getDType(op->getResult(i).getType());
}

static std::optional<int64_t> toInt(Attribute attr) {
  auto integer = dyn_cast_or_null<IntegerAttr>(attr);
  return integer ? integer.getValue().trySExtValue() : std::nullopt;
}

std::optional<int64_t> OpView::getInt(StringRef name) const {
  return toInt(getAttr(name));
}

std::optional<float> OpView::getFloat(StringRef name) const {
  if (auto real = dyn_cast_or_null<FloatAttr>(getAttr(name)))
    return real.getValueAsDouble();
  return std::nullopt;
}

bool OpView::getBool(StringRef name) const {
  auto flag = dyn_cast_or_null<BoolAttr>(getAttr(name));
  return flag && flag.getValue();
}

StringRef OpView::getString(StringRef name) const {
  auto text = dyn_cast_or_null<StringAttr>(getAttr(name));
  return text ? text.getValue() : "";
}

SmallVector<int64_t> OpView::getInts(StringRef name) const {
  SmallVector<int64_t> values;
  if (auto array = dyn_cast_or_null<ArrayAttr>(getAttr(name))) {
    for (Attribute element : array) {
      std::optional<int64_t> value = toInt(element);
      if (!value)
        return {};
      values.push_back(*value);
    }
  }
  return values;
}

Shape OpView::getShape(StringRef name) const {
  return Shape::of(dyn_cast_or_null<tf_type::ShapeAttr>(getAttr(name)));
}

//===----------------------------------------------------------------------===//
// ShapeContext
//===----------------------------------------------------------------------===//

std::optional<Dims> ShapeContext::ints(unsigned i) const {
  // Enough for the paddings of any rank, or the sizes of a wide SplitV.
  constexpr int64_t kMaxCount = 1024;
  if (knowledge(i).elements)
    return knowledge(i).elements;
  Dim count = input(i).getNumElements();
  if (!isKnown(count) || count > kMaxCount || !isInteger(inputDType(i)))
    return std::nullopt;
  Dims values(count, kUnknown);
  if (std::optional<Tensor> tensor = constant(i))
    for (auto [n, value] : llvm::enumerate(values))
      if (Dim element = tensor->getInt(n); isKnown(element))
        value = element;
  return values;
}

std::optional<Dims> ShapeContext::knownInts(unsigned i) const {
  std::optional<Dims> values = ints(i);
  return values && llvm::all_of(*values, isKnown) ? values : std::nullopt;
}

Dim ShapeContext::scalar(unsigned i) const {
  std::optional<Dims> values = ints(i);
  return values && values->size() == 1 ? values->front() : kUnknown;
}

std::optional<Shape> ShapeContext::inputAsShape(unsigned i) const {
  if (knowledge(i).shapeOf)
    return knowledge(i).shapeOf->shape;
  if (input(i).getRank() > 1)
    return std::nullopt;
  std::optional<Dims> sizes = ints(i);
  return sizes && input(i).hasRank() ? Shape(*sizes) : Shape();
}

LogicalResult ShapeContext::setShape(const std::optional<Shape> &shape,
                                     unsigned i) {
  if (!shape || llvm::any_of(shape->getDims(),
                             [](Dim dim) { return isKnown(dim) && dim < 0; }))
    return failure();
  outputs[i].shape = *shape;
  return success();
}

bool ShapeContext::tracksElements(unsigned i) const {
  const Shape &shape = outputs[i].shape;
  return shape.getRank() <= 1 && shape.isStatic() &&
         shape.getNumElements() <= kMaxTrackedElements &&
         (outputDType(i) == DType::Int32 || outputDType(i) == DType::Int64);
}

void ShapeContext::setElements(const std::optional<Dims> &elements,
                               unsigned i) {
  if (!elements || !tracksElements(i) ||
      outputs[i].shape.getNumElements() != int64_t(elements->size()))
    return;
  outputs[i].elements = elements;
  if (outputDType(i) == DType::Int32)
    for (Dim &element : *outputs[i].elements)
      if (isKnown(element) && !llvm::isInt<32>(element))
        element = kUnknown;
}

LogicalResult ShapeContext::setVector(ArrayRef<Dim> elements, unsigned i) {
  outputs[i].shape = Dims{Dim(elements.size())};
  setElements(Dims(elements), i);
  return success();
}

//===----------------------------------------------------------------------===//
// KernelContext
//===----------------------------------------------------------------------===//

Tensor &KernelContext::allocate(unsigned i) {
  return outputs[i] = Tensor::allocate(outputDType(i), outputShape(i));
}

Tensor *KernelContext::allocate(unsigned i, ArrayRef<int64_t> shape) {
  Dim count = Shape(shape).getNumElements();
  if (!isKnown(count) ||
      count > maxBytes / int64_t(getElementSize(outputDType(i))))
    return nullptr;
  return &(outputs[i] = Tensor::allocate(outputDType(i), shape));
}
