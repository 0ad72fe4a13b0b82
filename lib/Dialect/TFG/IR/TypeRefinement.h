#ifndef TFGOPT_DIALECT_TFG_IR_TYPEREFINEMENT_H
#define TFGOPT_DIALECT_TFG_IR_TYPEREFINEMENT_H

#include "Dialect/TFG/IR/Node.h"

namespace tfgopt {

namespace attr {
/// Attributes that tfg-prepare-attrs-export must regenerate from the types.
constexpr StringLiteral kRegenerateOutputShapes =
    "tfg.regenerate_output_shapes";
constexpr StringLiteral kRegenerateInputShapes = "tfg.regenerate_input_shapes";
} // namespace attr

/// Refines the type of `value` with `shape`, unless the two are incompatible.
void refineShape(Value value, tf_type::ShapeAttr shape);

/// Returns the subtypes of a resource or variant tensor `type`, if any.
ArrayRef<TensorType> getSubtypes(Type type);

/// Returns the subtypes recorded in the `attrs` of an argument or result.
SmallVector<TensorType> getHandleData(DictionaryAttr attrs);

/// Sets the subtypes of the resource or variant `value`, unless it has some.
void refineSubtypes(Value value, ArrayRef<TensorType> subtypes);

/// Returns the shapes in `attr`, or nullopt unless it has exactly `count`.
std::optional<SmallVector<tf_type::ShapeAttr>> getShapeList(Attribute attr,
                                                            size_t count);

/// Sets the function's type from those of its arguments and returned values.
void updateFunctionType(tfg::FuncOp function);

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_IR_TYPEREFINEMENT_H
