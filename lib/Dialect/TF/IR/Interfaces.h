// Dialect interfaces for running MLIR's own passes on the tf dialect.

#ifndef TFGOPT_DIALECT_TF_IR_INTERFACES_H
#define TFGOPT_DIALECT_TF_IR_INTERFACES_H

#include "Dialect/TF/IR/Dialect.h"
#include "mlir/Interfaces/FoldInterfaces.h"
#include "mlir/Transforms/InliningUtils.h"

namespace tfgopt::tf {

/// Folds by the op's traits, shape function and kernel.
struct Folder : DialectFoldInterface {
  using DialectFoldInterface::DialectFoldInterface;
  LogicalResult fold(Operation *op, ArrayRef<Attribute> operands,
                     SmallVectorImpl<OpFoldResult> &results) const final;
};

struct Inliner : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;
  bool isLegalToInline(Operation *call, Operation *callee,
                       bool isCloned) const final;
  bool isLegalToInline(Operation *op, Region *, bool isCloned,
                       IRMapping &) const final;
  Operation *materializeCallConversion(OpBuilder &builder, Value input,
                                       Type type, Location loc) const final;
};

/// Casts `value` to `type`, whose shape is more or less specific.
Value createCast(OpBuilder &builder, Location loc, Value value, Type type);

} // namespace tfgopt::tf

#endif // TFGOPT_DIALECT_TF_IR_INTERFACES_H
