// Module-wide information for passes that process one body at a time.

#ifndef TFGOPT_DIALECT_TFG_ANALYSIS_MODULEANALYSIS_H
#define TFGOPT_DIALECT_TFG_ANALYSIS_MODULEANALYSIS_H

#include "Dialect/TFG/Analysis/CallGraph.h"
#include "Dialect/TFG/Analysis/ShapeAnalysis.h"

namespace tfgopt {

namespace attr {
/// On the module: the result may be trained, so no gradient may change.
constexpr StringLiteral kKeepsGradients = "tfg.keeps_gradients";
} // namespace attr

/// Module-wide properties that make value-based rewrites unsafe.
struct ModuleEffects {
  /// A node mutates a tensor in place, so buffer aliasing is observable.
  bool mutatesTensors = false;
  /// A node writes a ref variable, so the time of each read is observable.
  bool writesRefs = false;
  /// A function's gradient is derived from its body when the graph runs.
  bool differentiates = false;
  /// The lifted graph's gradient may be derived too. Implies `differentiates`.
  bool differentiatesGraph = false;
  /// A node may produce different results for -0 and +0.
  bool readsSignOfZero = false;
  /// The arguments with a side effect in their fan-in, of functions that
  /// TensorFlow lowers. The effect runs only if the function uses them.
  const DenseSet<Value> *lazyArguments = nullptr;
};

class ModuleAnalysis {
public:
  /// If `root` is not a module, nothing outside it is analyzed.
  explicit ModuleAnalysis(Operation *root);
  ModuleAnalysis(const ModuleAnalysis &) = delete;

  Operation *getRoot() const { return root; }
  /// The first call reads the bodies again, so none may have been erased.
  const ModuleEffects &getEffects();
  int getProducerVersion() const { return environment.producerVersion; }
  void setProducerVersion(int version) {
    environment.producerVersion = version;
  }
  int64_t getNumNodes() const { return numNodes; }

  /// Returns null unless the root is a module.
  const SymbolTable *getSymbols() const { return environment.symbols; }

  CallGraph &getCallGraph() { return *calls; }

  /// Returns the graph and the functions, callers before callees. Functions on
  /// a call cycle, and their callees, come last.
  ArrayRef<Operation *> getCallersFirst() const { return callersFirst; }

  /// Returns whether `function` is on a call cycle or is called from one.
  bool mayRecurse(tfg::FuncOp function) const {
    return recursive.contains(function);
  }

  /// Returns whether a compiler such as XLA, which lacks some of TensorFlow's
  /// ops, may run `function` or one of its callers.
  bool mayBeCompiled(tfg::FuncOp function) const {
    return compiled.contains(function);
  }

  /// Returns the nodes that refer to `function`.
  ArrayRef<Node> getUsers(tfg::FuncOp function) const;

  /// Returns whether only calls, If, Case and While nodes can run `function`.
  bool areAllCallersKnown(tfg::FuncOp function) const;

  /// Returns a shape analysis of `block`. It uses the argument shapes from the
  /// callers, if they were passed to `recordCalls`.
  std::unique_ptr<ShapeAnalysis> analyzeShapes(Block &block);

  /// Records the argument shapes of the calls in `block`, which must be final.
  void recordCalls(Block &block, ShapeAnalysis &shapes);

private:
  void scan(Node node);
  void orderFunctions(ModuleOp module);
  void findLazyArguments(Block &block);

  Operation *root;
  ModuleEffects effects;
  int64_t numNodes = 0;
  std::optional<CallGraph> calls;
  ShapeEnvironment environment;

  std::vector<Operation *> callersFirst;
  DenseSet<Operation *> recursive, escaping, compiled;
  DenseSet<Value> lazyArguments;
  DenseMap<Operation *, SmallVector<Node, 1>> users;
  DenseMap<Operation *, SmallVector<Shape>> argumentShapes;
};

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_ANALYSIS_MODULEANALYSIS_H
