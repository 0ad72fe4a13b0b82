// Converts between dataflow order, where only the fan-in of the fetches runs,
// and program order, where a sequence of tf ops runs from top to bottom.

#ifndef TFGOPT_CONVERSION_PROGRAMORDER_H
#define TFGOPT_CONVERSION_PROGRAMORDER_H

#include "Conversion/StateAccess.h"

namespace tfgopt {

/// Finds the functions of a module, whose graph is lifted, that behave the same
/// in program order.
class SequenceFinder {
public:
  explicit SequenceFinder(ModuleAnalysis &module);

  bool isSequence(tfg::FuncOp function) const;

  /// Returns the nodes, producers first. Nodes that no write needs follow all
  /// writes, so that `orderByEdges` makes no write depend on them.
  std::vector<Node> getOrder(tfg::FuncOp function) const;

private:
  bool alwaysRunsItsWrites(tfg::FuncOp function) const;

  ModuleAnalysis &module;
  StateAccess access;
  /// Callers and callees rely on each other's control edges, so either all
  /// stateful bodies drop their edges, or none does.
  bool canDropEdges;
};

/// The nodes of a sequence that no later node depends on.
struct SequenceEnd {
  /// Null if there is none.
  Node lastWrite;
  SmallVector<Node> reads;
};

/// Adds control edges so that each read depends on the preceding write, and
/// each write on all preceding state accesses.
SequenceEnd orderByEdges(ArrayRef<Node> sequence, const StateAccess &access);

/// Makes `node` depend on `first`, unless it is `first` or has an edge from it.
void addControlDependency(Node node, Node first);

} // namespace tfgopt

#endif // TFGOPT_CONVERSION_PROGRAMORDER_H
