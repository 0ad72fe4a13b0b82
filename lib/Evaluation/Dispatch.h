// From a dtype to the C++ type of its elements.

#ifndef TFGOPT_EVALUATION_DISPATCH_H
#define TFGOPT_EVALUATION_DISPATCH_H

#include "Evaluation/Tensor.h"

#include <Eigen/Core>

namespace tfgopt {

// Each calls `fn` with a zero of the dtype's C++ type and returns its result,
// or fails if the dtype is of another family.

template <typename Fn>
LogicalResult dispatchFloat(DType dtype, Fn &&fn) {
  switch (dtype) {
  case DType::Float:
    return fn(float());
  case DType::Double:
    return fn(double());
  case DType::Half:
    return fn(Eigen::half(0));
  case DType::BFloat16:
    return fn(Eigen::bfloat16(0));
  default:
    return failure();
  }
}

template <typename Fn>
LogicalResult dispatchInteger(DType dtype, Fn &&fn) {
  switch (dtype) {
  case DType::Int8:
    return fn(int8_t());
  case DType::Int16:
    return fn(int16_t());
  case DType::Int32:
    return fn(int32_t());
  case DType::Int64:
    return fn(int64_t());
  case DType::UInt8:
    return fn(uint8_t());
  case DType::UInt16:
    return fn(uint16_t());
  case DType::UInt32:
    return fn(uint32_t());
  case DType::UInt64:
    return fn(uint64_t());
  default:
    return failure();
  }
}

template <typename Fn>
LogicalResult dispatchReal(DType dtype, Fn &&fn) {
  return isFloat(dtype) ? dispatchFloat(dtype, fn) : dispatchInteger(dtype, fn);
}

template <typename Fn>
LogicalResult dispatchRealOrBool(DType dtype, Fn &&fn) {
  return dtype == DType::Bool ? fn(bool()) : dispatchReal(dtype, fn);
}

} // namespace tfgopt

#endif // TFGOPT_EVALUATION_DISPATCH_H
