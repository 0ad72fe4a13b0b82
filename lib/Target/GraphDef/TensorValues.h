// The elements of a TensorProto, whichever of its fields holds them.

#ifndef TFGOPT_TARGET_GRAPHDEF_TENSORVALUES_H
#define TFGOPT_TARGET_GRAPHDEF_TENSORVALUES_H

#include "Dialect/TFType/TFType.h"
#include "llvm/Support/Error.h"

struct tfgopt_Tensor;

namespace tfgopt {

/// Returns the values in the field of `tensor` that `dtype` uses, in buffer
/// layout. `dtype` must have a fixed element size.
std::string packTypedValues(DType dtype, const tfgopt_Tensor *tensor);

/// Pads `bytes`, which hold at least one value of `size` bytes, to `count`.
void repeatLastValue(std::string &bytes, size_t size, size_t count);

/// Bounds the expansion of repeated values, which a tiny input can request.
constexpr uint64_t kMaxRepeatedBytes = uint64_t(1) << 30;

/// Returns the dense form of a `tensor_proto` or `dense_resource`. Any other
/// `value`, or one whose dtype has no dense form, is checked and returned
/// unchanged. The bytes of repeated values are subtracted from `budget`.
llvm::Expected<ElementsAttr> decodeTensor(ElementsAttr value, uint64_t &budget);

} // namespace tfgopt

#endif // TFGOPT_TARGET_GRAPHDEF_TENSORVALUES_H
