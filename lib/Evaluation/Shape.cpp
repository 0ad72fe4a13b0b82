#include "Evaluation/Shape.h"

using namespace tfgopt;

Dim tfgopt::addDims(Dim a, Dim b) {
  if (a == 0 || b == 0)
    return a == 0 ? b : a;
  Dim sum;
  if (!isKnown(a) || !isKnown(b) || llvm::AddOverflow(a, b, sum) ||
      !isKnown(sum))
    return kUnknown;
  return sum;
}

Dim tfgopt::multiplyDims(Dim a, Dim b) {
  if (a == 0 || b == 0)
    return 0;
  if (a == 1 || b == 1)
    return a == 1 ? b : a;
  Dim product;
  if (!isKnown(a) || !isKnown(b) || llvm::MulOverflow(a, b, product) ||
      !isKnown(product))
    return kUnknown;
  return product;
}

std::optional<Dim> tfgopt::unifyDims(Dim a, Dim b) {
  if (isKnown(a) && isKnown(b) && a != b)
    return std::nullopt;
  return isKnown(b) || a == kUnknown ? b : a;
}

std::optional<int64_t> tfgopt::wrapAxis(int64_t axis, int64_t rank) {
  if (axis < -rank || axis >= rank)
    return std::nullopt;
  return axis < 0 ? axis + rank : axis;
}

bool tfgopt::hasTooManyElements(ArrayRef<Dim> dims) {
  int64_t count = 1;
  for (Dim size : dims)
    if (size > 1 && llvm::MulOverflow(count, size, count))
      return true;
  return count > int64_t(1) << 58;
}

Dims tfgopt::concatDims(std::initializer_list<ArrayRef<Dim>> parts) {
  Dims result;
  for (ArrayRef<Dim> part : parts)
    llvm::append_range(result, part);
  return result;
}

Shape Shape::of(Type type) {
  auto ranked = dyn_cast<RankedTensorType>(type);
  return ranked ? Shape(ranked.getShape()) : Shape();
}

Shape Shape::of(tf_type::ShapeAttr shape) {
  if (!shape || !shape.getRanked())
    return {};
  Dims dims(shape.getDims());
  for (Dim &dim : dims)
    dim = dim < 0 ? kUnknown : dim;
  return dims;
}

Dim Shape::operator[](int64_t i) const {
  if (i < -getRank() || i >= getRank())
    return kUnknown;
  return dims[i < 0 ? i + getRank() : i];
}

Dim Shape::getNumElements() const {
  if (!ranked)
    return kUnknown;
  Dim count = 1;
  for (Dim dim : dims)
    count = multiplyDims(count, dim);
  return count;
}

bool Shape::isSame(const Shape &other) const {
  if (!ranked || !other.ranked)
    return !ranked && !other.ranked && tfgopt::isSame(identity, other.identity);
  return std::equal(dims.begin(), dims.end(), other.dims.begin(),
                    other.dims.end(), tfgopt::isSame);
}

std::optional<Shape> Shape::withRank(int64_t rank) const {
  if (ranked && getRank() != rank)
    return std::nullopt;
  return ranked ? *this : ofRank(rank);
}

std::optional<Shape> Shape::unify(const Shape &other) const {
  if (!ranked || !other.ranked)
    return other.ranked || (!ranked && identity == kUnknown) ? other : *this;
  if (getRank() != other.getRank())
    return std::nullopt;
  Shape result = *this;
  for (auto [dim, otherDim] : llvm::zip(result.dims, other.dims)) {
    std::optional<Dim> unified = unifyDims(dim, otherDim);
    if (!unified)
      return std::nullopt;
    dim = *unified;
  }
  return result;
}

Shape Shape::join(const Shape &other) const {
  if (!ranked || !other.hasRank(getRank()))
    return isSame(other) ? *this : Shape();
  Shape result = *this;
  for (auto [dim, otherDim] : llvm::zip(result.dims, other.dims))
    if (dim != otherDim)
      dim = kUnknown;
  return result;
}

std::optional<Shape> Shape::broadcast(const Shape &other) const {
  if (hasRank(0) || isSame(other))
    return other;
  if (other.hasRank(0))
    return *this;
  if (!ranked || !other.ranked)
    return Shape();
  bool isLonger = getRank() >= other.getRank();
  Shape result = isLonger ? *this : other;
  ArrayRef<Dim> shorter = isLonger ? other.dims : dims;
  for (auto [dim, second] :
       llvm::zip(llvm::reverse(result.dims), llvm::reverse(shorter))) {
    if (second == 1 || dim == second)
      continue;
    if (dim != 1 && isKnown(dim) && isKnown(second))
      return std::nullopt;
    // An unknown size may be 1, and so broadcasts to any other.
    if (dim == 1 || isKnown(second))
      dim = second;
    else if (!isKnown(dim))
      dim = kUnknown;
  }
  return result;
}

void Shape::nameUnknowns(Dim &nextSymbol) {
  for (Dim &dim : ranked ? MutableArrayRef<Dim>(dims) : identity)
    if (dim == kUnknown)
      dim = nextSymbol++;
}

Shape Shape::withoutSymbols() const {
  if (!ranked)
    return {};
  Shape result = *this;
  std::replace_if(result.dims.begin(), result.dims.end(), std::not_fn(isKnown),
                  kUnknown);
  return result;
}

std::string Shape::str() const {
  auto formatDim = [](Dim dim) {
    return isKnown(dim) ? std::to_string(dim) : "?";
  };
  return ranked ? "[" + llvm::join(llvm::map_range(dims, formatDim), ",") + "]"
                : "unknown";
}

TensorType Shape::toType(Type elementType) const {
  if (!ranked)
    return UnrankedTensorType::get(elementType);
  return RankedTensorType::get(withoutSymbols().dims, elementType);
}

ShapeRecord Shape::toRecord() const {
  if (!hasRank())
    return std::nullopt;
  return llvm::map_to_vector<0>(getDims(), [](Dim size) {
    return isKnown(size) ? std::optional<int64_t>(size) : std::nullopt;
  });
}
