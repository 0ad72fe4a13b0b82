#include "Evaluation/Tensor.h"

#include "Dialect/TFType/Tensors.h"
#include "Evaluation/Dispatch.h"
#include "Support/Memory.h"
#include "mlir/IR/DialectResourceBlobManager.h"

using namespace tfgopt;

bool tfgopt::isFloat(DType dtype) {
  return dtype == DType::Float || dtype == DType::Double ||
         dtype == DType::Half || dtype == DType::BFloat16;
}

bool tfgopt::isInteger(DType dtype) {
  return succeeded(dispatchInteger(dtype, [](auto) { return success(); }));
}

bool tfgopt::isComplex(DType dtype) {
  return dtype == DType::Complex64 || dtype == DType::Complex128;
}

size_t tfgopt::getElementSize(DType dtype) {
  return dtype == DType::String ? sizeof(StringRef)
                                : tf_type::getByteSize(dtype);
}

Tensor Tensor::allocate(DType dtype, ArrayRef<int64_t> shape) {
  Tensor tensor;
  tensor.dtype = dtype;
  tensor.shape.assign(shape.begin(), shape.end());
  size_t size = tensor.getByteSize();
  void *memory = llvm::safe_malloc(size);
  preferHugePages(memory, size);
  tensor.owner = std::shared_ptr<void>(memory, std::free);
  tensor.bytes = {static_cast<char *>(memory), size};
  return tensor;
}

std::optional<Tensor> Tensor::fromAttr(Attribute attr) {
  if (!isa_and_nonnull<DenseElementsAttr, DenseResourceElementsAttr>(attr))
    return std::nullopt;
  // These casts are cheaper than the interfaces.
  auto dense = dyn_cast<DenseElementsAttr>(attr);
  auto type = dyn_cast<RankedTensorType>(
      dense ? dense.getType()
            : cast<DenseResourceElementsAttr>(attr).getType());
  if (!type || ShapedType::isDynamicShape(type.getShape()))
    return std::nullopt;
  Tensor tensor;
  tensor.dtype = tf_type::getDType(type);
  tensor.shape.assign(type.getShape().begin(), type.getShape().end());
  auto strings = dyn_cast<DenseStringElementsAttr>(attr);
  if (strings ? tensor.dtype != DType::String
              : !tf_type::hasDenseForm(tensor.dtype))
    return std::nullopt;

  if ((tensor.blob = dyn_cast<DenseResourceElementsAttr>(attr))) {
    std::optional<StringRef> bytes = tf_type::getBlobBytes(tensor.blob);
    if (!bytes)
      return std::nullopt;
    tensor.bytes = *bytes;
    return tensor;
  }
  if (tensor.size() == 0)
    return tensor;
  tensor.splat = dense.isSplat();
  if (strings) {
    ArrayRef<StringRef> values = strings.getRawStringData();
    tensor.bytes = {reinterpret_cast<const char *>(values.data()),
                    values.size() * sizeof(StringRef)};
    return tensor;
  }
  if (tensor.dtype != DType::Bool) {
    tensor.bytes = {dense.getRawData().data(), dense.getRawData().size()};
    return tensor;
  }
  auto unpacked = std::make_shared<std::string>();
  tensor.bytes =
      tf_type::getDenseBytes(cast<DenseIntOrFPElementsAttr>(attr), *unpacked);
  tensor.owner = unpacked;
  return tensor;
}

template <typename Value>
static Tensor fromValues(DType dtype, ArrayRef<int64_t> shape,
                         ArrayRef<Value> values) {
  Tensor tensor = Tensor::allocate(dtype, int64_t(values.size()));
  (void)dispatchRealOrBool(dtype, [&](auto zero) {
    using T = decltype(zero);
    llvm::transform(values, tensor.mutableData<T>(),
                    [](Value value) { return static_cast<T>(value); });
    return success();
  });
  return values.size() == 1 ? tensor.splatTo(shape) : tensor.reshape(shape);
}

Tensor Tensor::fromInts(DType dtype, ArrayRef<int64_t> shape,
                        ArrayRef<int64_t> values) {
  return fromValues(dtype, shape, values);
}

Tensor Tensor::fromDoubles(DType dtype, ArrayRef<int64_t> shape,
                           ArrayRef<double> values) {
  return fromValues(dtype, shape, values);
}

/// Returns whether all the elements in `bytes` have the same bits.
static bool repeatsFirstElement(StringRef bytes, size_t elementSize) {
  return bytes.drop_front(elementSize) == bytes.drop_back(elementSize);
}

ElementsAttr Tensor::toAttr(MLIRContext *context) const {
  auto type =
      RankedTensorType::get(shape, tf_type::getElementType(context, dtype));
  if (dtype == DType::String)
    return DenseStringElementsAttr::get(
        type, ArrayRef(data<StringRef>(), bytes.size() / sizeof(StringRef)));
  if (blob && !splat)
    return DenseResourceElementsAttr::get(type, blob.getRawHandle());
  if (bytes.size() < tf_type::kMinBlobSize)
    return tf_type::getDenseTensor(type, bytes);
  if (repeatsFirstElement(bytes, getElementSize(dtype)))
    return tf_type::getDenseTensor(type,
                                   bytes.take_front(getElementSize(dtype)));
  return tf_type::getBlobTensor(type, bytes, owner);
}

Tensor Tensor::reshape(ArrayRef<int64_t> newShape) const {
  Tensor result = *this;
  result.shape.assign(newShape.begin(), newShape.end());
  return result;
}

Tensor Tensor::splatTo(ArrayRef<int64_t> newShape) const {
  Tensor result = reshape(newShape);
  result.splat = result.size() != 0;
  result.bytes = bytes.take_front(result.splat ? getElementSize(dtype) : 0);
  result.blob = {};
  return result;
}

Tensor Tensor::materialize() const {
  size_t alignment = std::min<size_t>(getElementSize(dtype), 8);
  bool isAligned = reinterpret_cast<uintptr_t>(bytes.data()) % alignment == 0;
  if (isAligned && (!splat || size() == 1)) {
    Tensor result = *this;
    result.splat = false;
    return result;
  }
  Tensor result = allocate(dtype, shape);
  char *next = result.mutableData<char>();
  for (int64_t i = splat ? size() : 1; i > 0; --i)
    next = llvm::copy(bytes, next);
  return result;
}

template <typename Result>
static Result readElement(const Tensor &tensor, int64_t i) {
  Result result = 0;
  (void)dispatchRealOrBool(tensor.getDType(), [&](auto value) {
    std::memcpy(static_cast<void *>(&value),
                tensor.getBytes().data() +
                    (tensor.isSplat() ? 0 : i) * sizeof(value),
                sizeof(value));
    result = static_cast<Result>(value);
    return success();
  });
  return result;
}

int64_t Tensor::getInt(int64_t i) const {
  return readElement<int64_t>(*this, i);
}

double Tensor::getDouble(int64_t i) const {
  return readElement<double>(*this, i);
}

SmallVector<int64_t> Tensor::getInts() const {
  return llvm::map_to_vector(llvm::seq(size()),
                             [&](int64_t i) { return getInt(i); });
}

std::optional<double> Tensor::getUniformValue() const {
  if (bytes.empty() || !(isReal(dtype) || dtype == DType::Bool) ||
      !repeatsFirstElement(bytes, getElementSize(dtype)))
    return std::nullopt;
  return getDouble(0);
}
