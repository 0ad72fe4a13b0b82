// Arithmetic is compiled for four wide types only: float, double, int64_t and
// uint64_t. Narrowing its result gives what the narrow type would have.

#ifndef TFGOPT_EVALUATION_CONVERT_H
#define TFGOPT_EVALUATION_CONVERT_H

#include "Evaluation/Tensor.h"

namespace tfgopt {

/// A bit for each dtype. A kernel names those that TensorFlow has on CPUs.
using DTypeSet = uint64_t;

template <typename... DTypes>
constexpr DTypeSet setOf(DTypes... dtypes) {
  return ((DTypeSet(1) << unsigned(dtypes)) | ...);
}

constexpr bool contains(DTypeSet set, DType dtype) {
  return set & setOf(dtype);
}

constexpr DTypeSet kHalves = setOf(DType::Half, DType::BFloat16);
constexpr DTypeSet kFullFloats = setOf(DType::Float, DType::Double);
constexpr DTypeSet kFloats = kHalves | kFullFloats;
constexpr DTypeSet kIndices = setOf(DType::Int32, DType::Int64);
constexpr DTypeSet kSigned = kIndices | setOf(DType::Int8, DType::Int16);
constexpr DTypeSet kUnsigned =
    setOf(DType::UInt8, DType::UInt16, DType::UInt32, DType::UInt64);
constexpr DTypeSet kIntegers = kSigned | kUnsigned;
constexpr DTypeSet kReals = kFloats | kIntegers;
constexpr DTypeSet kBool = setOf(DType::Bool);

template <typename T>
constexpr DType kDTypeOf = std::is_same_v<T, float>      ? DType::Float
                           : std::is_same_v<T, double>   ? DType::Double
                           : std::is_same_v<T, int64_t>  ? DType::Int64
                           : std::is_same_v<T, uint64_t> ? DType::UInt64
                           : std::is_same_v<T, bool>     ? DType::Bool
                                                         : DType::Invalid;

/// Calls `fn` with a zero of the wide type of `dtype`, or fails if that is not
/// in `set`.
template <DTypeSet set, typename Fn>
LogicalResult dispatchWide(DType dtype, Fn &&fn) {
  if (!contains(set, dtype))
    return failure();
  if constexpr ((set & kFloats) != 0)
    if (isFloat(dtype))
      return dtype == DType::Double ? fn(double()) : fn(float());
  if constexpr ((set & kSigned) != 0)
    if (contains(kSigned, dtype))
      return fn(int64_t());
  if constexpr ((set & (kUnsigned | kBool)) != 0)
    return fn(uint64_t());
  return failure();
}

/// Converts between real and bool dtypes as C++ does, so floats must be within
/// the range of an integer dtype. The result is materialized.
Tensor convert(const Tensor &tensor, DType dtype);

template <typename T>
Tensor convertTo(const Tensor &tensor) {
  return convert(tensor, kDTypeOf<T>);
}

// These accept any dtype, but test only floats, not complex numbers.
bool hasNaN(const Tensor &tensor);
bool isAllFinite(const Tensor &tensor);
/// Arithmetic reads a denormal as zero. Code that looks at the bits or picks
/// one of its operands does not, and so differs between TensorFlow's builds.
bool hasDenormal(const Tensor &tensor);

/// Rounds to half or bfloat16, where TensorFlow does so between two steps.
float roundTo(DType dtype, float value);

template <typename T>
T roundTo(DType dtype, T value) {
  return value;
}

/// Arithmetic in this type wraps around, where in `T` it might be undefined.
template <typename T>
using Wrapping = std::conditional_t<std::is_integral_v<T>, uint64_t, T>;

constexpr auto wrappingAdd = [](auto x, auto y) -> decltype(x) {
  return Wrapping<decltype(x)>(x) + y;
};
constexpr auto wrappingSub = [](auto x, auto y) -> decltype(x) {
  return Wrapping<decltype(x)>(x) - y;
};
constexpr auto wrappingMul = [](auto x, auto y) -> decltype(x) {
  return Wrapping<decltype(x)>(x) * y;
};

// Each returns NaN if `x` or `y` is NaN.
constexpr auto largerOf = [](auto x, auto y) {
  return x < y || y != y ? y : x;
};
constexpr auto smallerOf = [](auto x, auto y) {
  return y < x || y != y ? y : x;
};

} // namespace tfgopt

#endif // TFGOPT_EVALUATION_CONVERT_H
