// Finds the checkpoint tensors that a saver restores into each resource.

#ifndef TFGOPT_INSPECTION_RESTORES_H
#define TFGOPT_INSPECTION_RESTORES_H

#include "Dialect/TFG/IR/Node.h"

namespace tfgopt {

struct CheckpointTensor {
  StringRef key;
  /// As in `4 5 0,2:-`: the full shape and the part to read. Empty for all.
  StringRef slice;
  DType dtype;

  bool operator==(const CheckpointTensor &other) const {
    return key == other.key && slice == other.slice;
  }
};

struct Restore {
  /// A variable's value, or a table's keys and values.
  SmallVector<CheckpointTensor, 1> tensors;
  /// False if restoring the resource does more than copy `tensors`.
  bool isPlain = true;
};

struct Restores {
  /// By resource id.
  llvm::StringMap<Restore> resources;
  /// False if the restore op has a side effect on an unidentified resource.
  bool isComplete = true;
};

/// Follows `restoreOp`, a node of a graph, through the functions that it calls.
Restores findRestores(Node restoreOp, const SymbolTable &symbols);

} // namespace tfgopt

#endif // TFGOPT_INSPECTION_RESTORES_H
