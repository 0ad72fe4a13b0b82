// Caches functions that reached a fixed point, so that later rounds skip them.

#ifndef TFGOPT_DIALECT_TFG_REWRITE_CONVERGEDFUNCTIONCACHE_H
#define TFGOPT_DIALECT_TFG_REWRITE_CONVERGEDFUNCTIONCACHE_H

#include "Dialect/TFG/Analysis/ModuleAnalysis.h"

namespace tfgopt {

/// Returns a hash of the nodes and edges in `root` that is equal for a clone.
size_t hashNodes(Operation *root);

/// Keyed by a hash of a body's nodes, callees and argument shapes, so it also
/// matches a clone. A collision can only cause a missed optimization.
class ConvergedFunctionCache {
public:
  /// Must be called before each round over the bodies of `module`.
  void startRound(ModuleAnalysis &module);

  /// `function` must not have changed in this round.
  bool contains(tfg::FuncOp function, ShapeAnalysis &shapes) const;
  void insert(tfg::FuncOp function, ShapeAnalysis &shapes);

  bool hasCallees(tfg::FuncOp function) const {
    return calleeHashes.contains(function);
  }

private:
  llvm::hash_code hashCallContext(tfg::FuncOp function,
                                  ShapeAnalysis &shapes) const;

  const ModuleEffects *effects = nullptr;
  DenseMap<Operation *, size_t> ownHashes, calleeHashes;
  DenseSet<llvm::hash_code> convergedHashes;
};

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_REWRITE_CONVERGEDFUNCTIONCACHE_H
