// The tf_type dialect, and the mapping between its types and TensorFlow's.

#ifndef TFGOPT_DIALECT_TFTYPE_TFTYPE_H
#define TFGOPT_DIALECT_TFTYPE_TFTYPE_H

#include "Support/MLIR.h"

#include <atomic>
#include <mutex>

#include "dialects/TFTypeDialect.h.inc"
#include "dialects/TFTypeEnums.h.inc"

#define GET_TYPEDEF_CLASSES
#include "dialects/TFTypeTypes.h.inc"

#define GET_ATTRDEF_CLASSES
#include "dialects/TFTypeAttributes.h.inc"

namespace tfgopt {
using tf_type::DType;
} // namespace tfgopt

namespace tfgopt::tf_type {

/// Returns the element type for `dtype`.
Type getElementType(MLIRContext *context, DType dtype);

/// Returns the dtype of an element or tensor type, looking through refs.
/// Invalid if TensorFlow has none.
DType getDType(Type type);

/// Returns the bytes per element in a TensorFlow buffer, or 0 if not fixed.
unsigned getByteSize(DType dtype);

/// Returns the name that TensorFlow's Python API has for `dtype`.
StringRef getDTypeName(DType dtype);

/// Returns an unranked tensor type, which is opaque if `elementType` is.
Type getUnrankedType(Type elementType);

/// Returns whether one tensor could have both `lhs` and `rhs` at run time.
bool areCastCompatible(Type lhs, Type rhs);

inline bool isControl(Type type) { return isa<ControlType>(type); }

} // namespace tfgopt::tf_type

#endif // TFGOPT_DIALECT_TFTYPE_TFTYPE_H
