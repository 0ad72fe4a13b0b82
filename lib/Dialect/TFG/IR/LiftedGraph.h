// The function that tfg-lift-graph-to-func makes of a graph. Its arguments are
// the feeds and its results the fetches, so passes can find unused nodes.

#ifndef TFGOPT_DIALECT_TFG_IR_LIFTEDGRAPH_H
#define TFGOPT_DIALECT_TFG_IR_LIFTEDGRAPH_H

#include "Dialect/TFG/IR/NameTable.h"

namespace tfgopt {

constexpr StringLiteral kLiftedGraphName = "_mlir_lifted_graph";

namespace attr {
/// On an argument: the name of the tensor that it replaces.
constexpr StringLiteral kLiftedValue = "tfg.lifted_value_attr";
/// On the function: the tensor name for each operand of its `return`.
constexpr StringLiteral kLiftedFetches = "tfg.lifted_fetches";
/// On the function: the other attributes of the graph.
constexpr StringLiteral kLiftedGraphAttrs = "tfg.lifted_graph_attrs";
} // namespace attr

/// An output of a node, stored as `["name", index]`.
struct TensorName {
  /// The index of a node's control token.
  static constexpr int64_t kControl = -1;

  StringAttr node;
  int64_t index;

  static std::optional<TensorName> fromAttr(Attribute attr);
  ArrayAttr toAttr() const;
};

/// Returns the lifted graph of `module`, or null.
tfg::FuncOp findLiftedGraph(ModuleOp module);

bool isLiftedGraph(Block &block);

/// Returns null unless `op` is a graph, lifted or not.
tf_type::VersionAttr getGraphVersion(Operation *op);

/// Returns the tensor that argument `i`, as written, replaces, or nullopt.
std::optional<TensorName> getFeed(tfg::FuncOp lifted, unsigned i);

/// Creates a Placeholder of `type`, which must have a dtype.
Node createPlaceholder(OpBuilder &builder, Location loc, StringAttr name,
                       Type type);

Node createConstant(OpBuilder &builder, Location loc, StringAttr name,
                    ElementsAttr value, ValueRange controls = {});

/// Creates a NoOp, Identity or IdentityN called `name`, with control inputs
/// `controls`, whose output i is `values[i]`. The outputs for null values,
/// which must be unused, repeat the last value.
Node createForwarder(OpBuilder &builder, Location loc, StringAttr name,
                     ArrayRef<Value> values, ValueRange controls = {});

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_IR_LIFTEDGRAPH_H
