// A constant tensor, as kernels and rules see it.

#ifndef TFGOPT_EVALUATION_TENSOR_H
#define TFGOPT_EVALUATION_TENSOR_H

#include "Dialect/TFType/TFType.h"

namespace tfgopt {

/// Returns the byte size of a `dtype` element. A string is a StringRef to bytes
/// that the context owns, so data movement kernels need no special case.
size_t getElementSize(DType dtype);

/// Copies share their elements.
class Tensor {
public:
  Tensor() = default;

  /// Returns nullopt unless the elements of `attr` can be read.
  static std::optional<Tensor> fromAttr(Attribute attr);

  /// The elements are not initialized.
  static Tensor allocate(DType dtype, ArrayRef<int64_t> shape);

  /// `values` are all the elements, or one for a splat. The dtype is real.
  static Tensor fromInts(DType dtype, ArrayRef<int64_t> shape,
                         ArrayRef<int64_t> values);
  static Tensor fromDoubles(DType dtype, ArrayRef<int64_t> shape,
                            ArrayRef<double> values);

  ElementsAttr toAttr(MLIRContext *context) const;

  DType getDType() const { return dtype; }
  ArrayRef<int64_t> getShape() const { return shape; }
  int64_t getRank() const { return shape.size(); }
  int64_t size() const { return ShapedType::getNumElements(shape); }

  /// Returns whether one stored element is the value of all elements.
  bool isSplat() const { return splat; }
  /// Returns the stored elements, which may be unaligned.
  StringRef getBytes() const { return bytes; }
  /// Returns the size of all elements, as if a splat were materialized.
  int64_t getByteSize() const { return size() * getElementSize(dtype); }

  /// Returns the same elements in `newShape`, which has the same size.
  Tensor reshape(ArrayRef<int64_t> newShape) const;
  /// Returns a splat of the first element with `newShape`.
  Tensor splatTo(ArrayRef<int64_t> newShape) const;
  /// Returns an equal tensor with every element stored, and aligned.
  Tensor materialize() const;

  /// Only for a materialized tensor.
  template <typename T>
  const T *data() const {
    return reinterpret_cast<const T *>(bytes.data());
  }
  template <typename T>
  ArrayRef<T> elements() const {
    return ArrayRef(data<T>(), bytes.size() / sizeof(T));
  }
  /// Only for a tensor from `allocate`.
  template <typename T>
  T *mutableData() {
    return const_cast<T *>(data<T>());
  }

  /// Element `i` of an integer or bool tensor.
  int64_t getInt(int64_t i) const;
  /// Element `i` of a real or bool tensor.
  double getDouble(int64_t i) const;
  SmallVector<int64_t> getInts() const;

  /// Returns the common value of the elements, if the dtype is real or bool,
  /// the tensor is not empty, and all elements are bitwise equal.
  std::optional<double> getUniformValue() const;

private:
  DType dtype = DType::Invalid;
  SmallVector<int64_t, 4> shape;
  bool splat = false;
  StringRef bytes;
  /// Null if the context owns the bytes.
  std::shared_ptr<const void> owner;
  /// The blob that the bytes are in, which a reshaped tensor can share.
  DenseResourceElementsAttr blob;
};

bool isFloat(DType dtype);
bool isInteger(DType dtype);
bool isComplex(DType dtype);
inline bool isReal(DType dtype) { return isFloat(dtype) || isInteger(dtype); }

} // namespace tfgopt

#endif // TFGOPT_EVALUATION_TENSOR_H
