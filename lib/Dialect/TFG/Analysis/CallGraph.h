#ifndef TFGOPT_DIALECT_TFG_ANALYSIS_CALLGRAPH_H
#define TFGOPT_DIALECT_TFG_ANALYSIS_CALLGRAPH_H

#include "Dialect/TFG/IR/Node.h"

namespace tfgopt {

/// The references from the nodes of a module to its functions.
class CallGraph {
public:
  explicit CallGraph(ModuleOp module) : module(module), symbols(module) {}

  const SymbolTable &getSymbols() const { return symbols; }

  /// Calls `fn` on each function that `node` names as its op type or in an
  /// attribute.
  void forEachCallee(Node node, function_ref<void(tfg::FuncOp)> fn);

  /// Returns `roots` and the functions that TensorFlow may need to run them.
  DenseSet<Operation *> findNeededFunctions(ArrayRef<Operation *> roots);

private:
  void forEachReference(Attribute attr, bool inStrings,
                        function_ref<void(tfg::FuncOp)> fn);

  ModuleOp module;
  SymbolTable symbols;
};

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_ANALYSIS_CALLGRAPH_H
