// Nodes that run functions on their inputs: calls, If, Case and While.

#ifndef TFGOPT_DIALECT_TFG_ANALYSIS_CALLS_H
#define TFGOPT_DIALECT_TFG_ANALYSIS_CALLS_H

#include "Dialect/TFG/IR/Node.h"
#include "OpRegistry/Inlining.h"

namespace tfgopt {

/// Returns the callees of a call, If or Case in branch order, or a While's
/// condition and body. Empty unless all exist, are not generic and match the
/// signature of `node`.
SmallVector<tfg::FuncOp, 2> getCallees(Node node, const SymbolTable &symbols);

/// Returns the attributes that name the callees of `node`. Empty for a legacy
/// call, whose op type is the function name.
SmallVector<tf_type::FuncAttr, 2> getCalleeAttrs(Node node);

inline bool hasPrivateState(Node node) {
  return hasPrivateState(node.getOperation(), node.getInfo());
}

namespace attr {
constexpr StringLiteral kLowerToSwitches = "_lower_using_switch_merge";
constexpr StringLiteral kLowerCall = "_lower_as_multi_device_function";
} // namespace attr

/// Returns whether TensorFlow inlines the callees of `node` before pruning. A
/// side effect in them, or in an input's fan-in, then runs only for the outputs
/// that need it, and the token depends only on their control results.
bool isLoweredByTensorFlow(Node node);

/// For a lowered If or Case: returns whether a side effect in an argument's
/// fan-in may run only because a branch other than `taken` uses the argument.
bool otherBranchesKeepEffects(Node node, ArrayRef<tfg::FuncOp> branches,
                              size_t taken,
                              function_ref<bool(Value)> followsEffect);

/// Returns the inputs that `node` passes to its callees.
inline OperandRange getCallArguments(Node node) {
  return node.getInputs().drop_front(node.has(trait::ConditionalLike));
}

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_ANALYSIS_CALLS_H
