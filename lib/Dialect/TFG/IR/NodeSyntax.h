// The text form and the verifier that all nodes share.

#ifndef TFGOPT_DIALECT_TFG_IR_NODESYNTAX_H
#define TFGOPT_DIALECT_TFG_IR_NODESYNTAX_H

#include "Dialect/TFG/IR/TFG.h"

namespace tfgopt::tfg {

ParseResult parseNode(OpAsmParser &parser, OperationState &state);

/// Prints what follows the op's name, with `attrs` as its attributes.
void printNode(Operation *op, ArrayRef<NamedAttribute> attrs,
               OpAsmPrinter &printer);

/// Returns whether `op` round-trips through its custom assembly form.
bool hasNodeSyntax(Operation *op);

/// Names the data results `name` and the control token `ctl`.
void setResultNames(Operation *op, StringRef name, OpAsmSetValueNameFn setName);

/// Checks that data comes before control tokens in each op of `block`, and
/// that each node ends in one token.
LogicalResult verifyNodes(Block &block);

} // namespace tfgopt::tfg

#endif // TFGOPT_DIALECT_TFG_IR_NODESYNTAX_H
