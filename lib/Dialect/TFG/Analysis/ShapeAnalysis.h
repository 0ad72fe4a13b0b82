// Shape inference, with symbolic sizes and partly known shape values.
//
// It starts from constants, the `shape` of inputs and variables, and result
// types. It never reads `_output_shapes`, which are often stale.

#ifndef TFGOPT_DIALECT_TFG_ANALYSIS_SHAPEANALYSIS_H
#define TFGOPT_DIALECT_TFG_ANALYSIS_SHAPEANALYSIS_H

#include "Dialect/TFG/IR/Node.h"
#include "Evaluation/Context.h"

namespace tfgopt {

/// The node must match its signature.
inline OpView viewOf(Node node) {
  return {node.getOperation(), *node.getInfo(),
          unsigned(node.getInputs().size()), node->getNumResults() - 1};
}

/// Until version 22, a Placeholder's empty `shape` also meant an unknown one.
inline bool isEmptyShapeUnknown(Node input, int producerVersion) {
  return input.is(tfop::Placeholder) && producerVersion < 22;
}

/// State shared by the shape analyses of one module's bodies.
struct ShapeEnvironment {
  /// Null if callees must not be analyzed.
  const SymbolTable *symbols = nullptr;
  int producerVersion = std::numeric_limits<int>::max();
  /// False if any assignment may change the shape of a TF1 variable.
  bool variablesKeepShapes = true;
  /// Likewise for resource variables.
  bool resourcesKeepShapes = true;
  /// The remaining number of callee nodes to visit. Each call is analyzed
  /// separately, which takes exponential time for nested calls.
  int64_t calleeBudget = 0;

  int callDepth = 0;
  Dim nextSymbol = kUnknown + 1;
};

class ShapeAnalysis {
public:
  /// `arguments` are the shapes of a function's inputs; it may be empty.
  ShapeAnalysis(Block &block, ShapeEnvironment &environment,
                ArrayRef<Shape> arguments = {});

  /// Infers the outputs of `node` from its inputs. Fails, and leaves them
  /// unknown, if `node` is malformed or always fails at run time.
  LogicalResult infer(Node node);

  /// Infers each node of the block and of its regions, producers first.
  void inferAll();

  /// A callback that refines a node's outputs before any user is inferred. For
  /// a node in a loop it runs once per iteration, and the last result is kept.
  using Refiner = std::function<void(Node, MutableArrayRef<ValueKnowledge>)>;
  void setRefiner(Refiner fn) { refiner = std::move(fn); }

  const ValueKnowledge &getKnowledge(Value value);
  const Shape &getShape(Value value) { return getKnowledge(value).shape; }

  /// Returns the argument shapes of `call`, an inferred call, If, Case or
  /// While.
  SmallVector<Shape> getArgumentShapes(Node call);

private:
  /// The loop-invariant parts of a loop variable's shape.
  struct Invariance {
    bool rank = true;
    uint64_t dims = ~uint64_t(0);

    Shape apply(const Shape &initial) const;
    /// Clears the invariants that `next` violates. Returns whether any were.
    bool widen(const Shape &current, const Shape &next);
  };

  void set(Value value, ValueKnowledge knowledge);
  void setArguments(ArrayRef<Shape> arguments);
  void findLoopInvariants();
  ValueKnowledge inferMerge(Node merge);
  void inferFunctionCalls(Node node, MutableArrayRef<ValueKnowledge> outputs);
  std::optional<SmallVector<Shape>> inferCall(tfg::FuncOp callee,
                                              ArrayRef<Shape> arguments);
  SmallVector<Shape> inferLoop(Node loop, tfg::FuncOp body);
  void inferBlock(Block &nested);
  void inferBranchRegions(Node node, MutableArrayRef<ValueKnowledge> outputs);
  void inferLoopRegions(Node node, MutableArrayRef<ValueKnowledge> outputs);
  void clearStaleShapes(Node node, MutableArrayRef<ValueKnowledge> outputs);

  Block &block;
  ShapeEnvironment &environment;
  Refiner refiner;
  llvm::SpecificBumpPtrAllocator<ValueKnowledge> allocator;
  DenseMap<Value, const ValueKnowledge *> knowledge;
  /// For the Merge at the head of each TF1 loop variable.
  DenseMap<Operation *, Invariance> loopHeads;
};

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_ANALYSIS_SHAPEANALYSIS_H
