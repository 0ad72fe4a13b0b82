// Writes the nodes of a graph or function.

#ifndef TFGOPT_TARGET_GRAPHDEF_BODYEXPORTER_H
#define TFGOPT_TARGET_GRAPHDEF_BODYEXPORTER_H

#include "Dialect/TFG/IR/Node.h"
#include "Target/GraphDef/AttrExporter.h"

namespace tfgopt {

/// State shared by all bodies of one module.
struct ExportState {
  explicit ExportState(ModuleOp module) : symbols(module) {}

  SymbolTable symbols;
  AttrExporter attrs;
};

class BodyExporter {
public:
  BodyExporter(ExportState &state, Block &block);

  /// Appends each node to `out` as its field `number`.
  LogicalResult appendNodes(unsigned number, Rope &out);

  /// Appends the `NodeDef.input` string for `value` to `text`, without a `^`.
  /// Only valid after `appendNodes`.
  LogicalResult formatInput(Value value, SmallVectorImpl<char> &text);

private:
  LogicalResult checkNames();
  StringRef getName(Operation *op);
  LogicalResult formatOutputName(OpResult result, raw_ostream &os);
  LogicalResult encodeNode(Node node, Rope &out);
  LogicalResult encodeRareFields(Node node, Rope &out);

  ExportState &state;
  Block &block;
  /// Null for the graph.
  tfg::FuncOp function;
  StringAttr nameKey;
  /// For nodes that have no name of their own.
  DenseMap<Operation *, StringAttr> generatedNames;
};

} // namespace tfgopt

#endif // TFGOPT_TARGET_GRAPHDEF_BODYEXPORTER_H
