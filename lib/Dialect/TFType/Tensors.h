// Constant tensors as attributes over TensorFlow's buffer layout: row-major,
// little-endian, and one byte for a bool.

#ifndef TFGOPT_DIALECT_TFTYPE_TENSORS_H
#define TFGOPT_DIALECT_TFTYPE_TENSORS_H

#include "Dialect/TFType/TFType.h"

namespace tfgopt::tf_type {

/// From this size on a tensor is a resource blob, which MLIR neither copies nor
/// hashes.
constexpr size_t kMinBlobSize = 1024;

/// Returns whether DenseElementsAttr can hold numbers of this dtype in a form
/// that TensorFlow's own parser reads.
bool hasDenseForm(DType dtype);

/// These can be dense too, but only tf-decode-constant makes them so.
inline bool isFloat8(DType dtype) {
  return dtype >= DType::Float8E5M2 && dtype <= DType::Float8E5M2FNUZ;
}

/// Copies `bytes`, which are all the elements or the one that they all equal.
DenseElementsAttr getDenseTensor(ShapedType type, StringRef bytes);

/// Points to `bytes`, which may be unaligned, and holds on to `owner`.
DenseResourceElementsAttr getBlobTensor(ShapedType type, StringRef bytes,
                                        std::shared_ptr<const void> owner);

/// Returns nullopt if the data is missing or has the wrong size for its type.
std::optional<StringRef> getBlobBytes(DenseResourceElementsAttr tensor);

/// Returns the elements of `tensor`, or just one if it is a splat. `storage` is
/// used for bools, which MLIR packs.
StringRef getDenseBytes(DenseIntOrFPElementsAttr tensor, std::string &storage);

} // namespace tfgopt::tf_type

#endif // TFGOPT_DIALECT_TFTYPE_TENSORS_H
