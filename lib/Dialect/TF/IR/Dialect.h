// The tf dialect, and what the classes of all its ops build on.

#ifndef TFGOPT_DIALECT_TF_IR_DIALECT_H
#define TFGOPT_DIALECT_TF_IR_DIALECT_H

#include "Dialect/TFType/TFType.h"

#include "dialects/TFDialect.h.inc"

namespace tfgopt::tf {

/// Returns whether the dtype of `type` is in `mask`, or `mask` is 0. The
/// unknown dtype of an unknown op's output matches any `mask`.
bool isTensorOf(Type type, uint64_t mask);

LogicalResult verifySignature(Operation *op);

template <typename ConcreteOp>
struct MatchesSignature : OpTrait::TraitBase<ConcreteOp, MatchesSignature> {
  static LogicalResult verifyTrait(Operation *op) {
    return verifySignature(op);
  }
};

LogicalResult readProperties(DialectBytecodeReader &reader, OperationName name,
                             OpaqueProperties properties);

template <typename Properties>
LogicalResult readPropertiesAs(DialectBytecodeReader &reader,
                               OperationState &state) {
  return readProperties(reader, state.name,
                        &state.getOrAddProperties<Properties>());
}

} // namespace tfgopt::tf

#endif // TFGOPT_DIALECT_TF_IR_DIALECT_H
