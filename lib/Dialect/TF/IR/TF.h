// The ops of TFOps.td. Those of a family of records are in a header of their
// own, such as dialects/TFArraysOps.h.inc.

#ifndef TFGOPT_DIALECT_TF_IR_TF_H
#define TFGOPT_DIALECT_TF_IR_TF_H

#include "Dialect/DTensor/IR/DTensor.h"
#include "Dialect/TF/IR/Dialect.h"

#define GET_OP_CLASSES
#include "dialects/TFOps.h.inc"

/// The names of attributes that hold the parts of a GraphDef.
namespace tfgopt::tf::attr {

constexpr StringLiteral kDevice = "device";

// On the module.
constexpr StringLiteral kVersions = "tf.versions";

// On functions.
/// The names of the `inputs`, `outputs` and `control_outputs` of a graph, each
/// joined by commas.
constexpr StringLiteral kEntryFunction = "tf.entry_function";
constexpr StringLiteral kIsStateful = "tf.signature.is_stateful";
constexpr StringLiteral kGradient = "tf.gradient";

// On their arguments and results.
constexpr StringLiteral kArgName = "tf._name";
constexpr StringLiteral kArgDevice = "tf.device";

} // namespace tfgopt::tf::attr

#endif // TFGOPT_DIALECT_TF_IR_TF_H
