// Properties of a value's transitive dependencies.

#ifndef TFGOPT_DIALECT_TFG_ANALYSIS_DEPENDENCYINFO_H
#define TFGOPT_DIALECT_TFG_ANALYSIS_DEPENDENCYINFO_H

#include "Dialect/TFG/Analysis/ModuleAnalysis.h"

namespace tfgopt {

struct DependencyInfo {
  /// The value is always live, is in no loop, and depends on no side effect or
  /// mutable state. A control dependency on it is unobservable.
  bool isEffectFree = true;
  /// Its fan-in has a side effect other than a read or a random op.
  bool followsEffect = false;
  /// It may share the buffer of a TF1 variable that the graph writes.
  bool mayAliasRef = false;
  /// The number of enclosing TF1 loops.
  unsigned loopDepth = 0;
};

class DependencyAnalysis {
public:
  DependencyAnalysis(Block &block, const ModuleEffects &effects);

  DependencyInfo get(Value value) const;
  /// Returns the info of the outputs and token of `node`.
  DependencyInfo get(Node node) const { return get(node.getToken()); }

  /// Analyzes `node`, which is new or has new operands.
  void add(Node node);

  bool isAllEffectFree() const { return nodes.empty() && arguments.empty(); }
  bool hasV1ControlFlow() const { return hasV1Ops; }

private:
  void addArguments();

  Block &block;
  ModuleEffects effects;
  bool hasV1Ops = false, hasEffects = false;
  /// Effect-free nodes and arguments have no entry.
  DenseMap<Operation *, DependencyInfo> nodes;
  DenseMap<Value, DependencyInfo> arguments;
};

/// Returns whether `node` may have a side effect, other than reads and RNG use.
bool hasEffect(Node node);

/// Returns whether `node` is a Switch, a Merge or a loop frame op.
bool isV1ControlFlow(Node node);
bool hasV1ControlFlow(Block &block);

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_ANALYSIS_DEPENDENCYINFO_H
