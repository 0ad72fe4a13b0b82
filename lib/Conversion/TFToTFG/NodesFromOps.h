#ifndef TFGOPT_CONVERSION_TFTOTFG_NODESFROMOPS_H
#define TFGOPT_CONVERSION_TFTOTFG_NODESFROMOPS_H

#include "Dialect/TFG/IR/Node.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/IRMapping.h"

namespace tfgopt {

/// A tfg function with a node for each op of a func.func. It lacks the edges
/// that keep its sequences in order, and may lack or repeat names.
struct NodeCopy {
  func::FuncOp source;
  tfg::FuncOp function;
  /// Maps the values of `source` to those of `function`.
  IRMapping values;
  /// The body in program order. Nullopt if it is a tf_executor.graph.
  std::optional<std::vector<Node>> sequence;
  /// The sequences of the islands that have several ops.
  std::vector<std::vector<Node>> islands;
};

enum class ForeignOps {
  Reject,
  /// Each becomes a node of unknown type, which is enough to analyze the rest.
  MakeOpaque
};

/// Creates the copy at the end of `module`. `source` must have one block.
FailureOr<NodeCopy> createNodes(func::FuncOp source, ModuleOp module,
                                ForeignOps foreignOps);

} // namespace tfgopt

#endif // TFGOPT_CONVERSION_TFTOTFG_NODESFROMOPS_H
