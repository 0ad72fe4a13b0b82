// A TensorArray whose flow can represent its contents.
//
// The array is a resource, and its flow only orders the accesses. But if the
// writes form one chain of flows, and no read can race with a later write, each
// read sees exactly the writes that its flow comes from, as it would in a
// value.

#ifndef TFGOPT_DIALECT_TFG_CONTROLFLOW_TENSORARRAY_H
#define TFGOPT_DIALECT_TFG_CONTROLFLOW_TENSORARRAY_H

#include "Dialect/TFG/IR/Regions.h"

namespace tfgopt {

class TensorArray {
public:
  /// `creator` is a TensorArrayV3. On failure only `failureReason` is valid.
  explicit TensorArray(Node creator);

  Value getSize() const { return creator->getOperand(0); }
  Value getHandle() const { return creator->getResult(0); }
  Value getFirstFlow() const { return creator->getResult(1); }
  Type getElementType() const {
    return creator.getAttr<TypeAttr>("dtype").getValue();
  }
  /// Returns the flow input of a Read, Write, Gather, Scatter or Size.
  static Value getFlow(Node access) { return access.getInputs().back(); }

  Node creator;
  /// Why the array must stay a resource.
  StringRef failureReason;
  /// Every value that carries the flow.
  SmallVector<Value> flows;
  /// Writes and Scatters, Reads and Gathers, and Sizes.
  SmallVector<Node> writers, readers, sizes;
  /// The readers that run after all writers.
  llvm::SmallPtrSet<Operation *, 4> lastReaders;
  /// The writer or loop that uses the first flow, if its other users are Sizes.
  Operation *firstConsumer = nullptr;
  bool isLoopVariable = false;

private:
  /// The uses of one state of the array.
  struct State {
    /// The use by the writer, loop or terminator that produces the next state.
    OpOperand *next = nullptr;
    SmallVector<Node> readers;
  };

  LogicalResult notifyMatchFailure(StringRef reason);
  LogicalResult analyze();
  LogicalResult addAccess(Node access, OpOperand &use, State &state);
  FailureOr<State> collectUses(Value flow);
  LogicalResult followLoop(Loop loop, unsigned variable);
  FailureOr<State> followChain(Value flow);
};

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_CONTROLFLOW_TENSORARRAY_H
