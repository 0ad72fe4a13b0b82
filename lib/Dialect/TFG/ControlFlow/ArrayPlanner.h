// Decides which TensorArrays can become lists, and with what shapes.

#ifndef TFGOPT_DIALECT_TFG_CONTROLFLOW_ARRAYPLANNER_H
#define TFGOPT_DIALECT_TFG_CONTROLFLOW_ARRAYPLANNER_H

#include "Dialect/TFG/Analysis/ModuleAnalysis.h"
#include "Dialect/TFG/ControlFlow/TensorArray.h"
#include "llvm/ADT/SetVector.h"

#include <deque>

namespace tfgopt {

/// A TensorArray and the results of shape inference for it.
struct ArrayPlan : TensorArray {
  explicit ArrayPlan(Node creator);

  /// The values that are available before the first write, so the list's
  /// creation may depend on their shapes.
  llvm::SmallSetVector<Value, 8> shapeSources;
  /// Whether the array only holds the rows of one tensor, and needs no list.
  bool isTensor = false;
};

/// Infers the shapes in a function, including through its TensorArrays.
class ArrayPlanner {
public:
  ArrayPlanner(Block &block, ModuleAnalysis &module,
               std::deque<ArrayPlan> &plans);

  const Shape &getShape(Value value) { return shapes->getShape(value); }
  /// Returns the scalar in `value`, which may be a symbol or unknown.
  Dim getScalar(Value value);

  /// Returns a shape whose symbols are all sizes of `plan.shapeSources`, or
  /// nullopt if the attributes and the written values conflict.
  std::optional<Shape> getElementShape(const ArrayPlan &plan);

  /// Returns whether `indices` enumerates all elements of `plan` in order.
  bool coversArray(Value indices, const ArrayPlan &plan);

  /// Returns whether `list` is from a loop that tests more than `i < size`.
  bool mayStopEarly(Value list, const ArrayPlan &plan);

  /// Returns why `plan` cannot be converted, or an empty string.
  StringRef findFailureReason(const ArrayPlan &plan);

private:
  bool isSize(Value value, const ArrayPlan &plan);
  bool holdsOneTensor(const ArrayPlan &plan);
  void refine(Node node, MutableArrayRef<ValueKnowledge> outputs);

  std::unique_ptr<ShapeAnalysis> shapes;
  /// A Scatter copies its rows, which matters if a buffer may change later.
  bool mayShareBuffers;
  DenseMap<Value, ArrayPlan *> byHandle;
};

/// Returns whether each size of `element` is a number or a symbol.
inline bool isComputable(const Shape &element) {
  return element.hasRank() && !llvm::is_contained(element.getDims(), kUnknown);
}

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_CONTROLFLOW_ARRAYPLANNER_H
