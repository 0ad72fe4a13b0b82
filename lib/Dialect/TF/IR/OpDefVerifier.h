// A tf op, read through the signature of its type.

#ifndef TFGOPT_DIALECT_TF_IR_OPDEFVERIFIER_H
#define TFGOPT_DIALECT_TF_IR_OPDEFVERIFIER_H

#include "Dialect/TF/IR/Dialect.h"
#include "Evaluation/Context.h"

namespace tfgopt::tf {

constexpr StringLiteral kOperandSegments = "operandSegmentSizes";
constexpr StringLiteral kResultSegments = "resultSegmentSizes";

/// The op must be valid, and have an OpInfo.
inline OpView viewOf(Operation *op) {
  return {op, *lookupOpInfo(op), op->getNumOperands(), op->getNumResults()};
}

/// Returns the attributes that the op's types imply, such as `T` and `N`. Emits
/// an error if the types do not fit the signature.
FailureOr<NamedAttrList> deriveAttrs(Operation *op, const OpInfo &info);

/// Returns whether the op's list lengths can only be derived from attributes.
bool needsLengthAttrs(const OpInfo &info);

/// Runs the op's shape function on the types of its operands, and on those of
/// `constants` that are not null. Fails if the op is sure to fail.
FailureOr<SmallVector<ValueKnowledge, 1>>
inferResults(Operation *op, ArrayRef<Attribute> constants = {});

} // namespace tfgopt::tf

#endif // TFGOPT_DIALECT_TF_IR_OPDEFVERIFIER_H
