// A graph's interface, shapes, costs and deployment issues. _records.py
// describes the fields.

#ifndef TFGOPT_INSPECTION_INSPECTION_H
#define TFGOPT_INSPECTION_INSPECTION_H

#include "Inspection/DeploymentIssues.h"
#include "llvm/Support/Error.h"

namespace tfgopt {

struct TensorRecord {
  std::string name;
  /// These two are static, or as long-lived as the context.
  StringRef op, dtype;
  ShapeRecord shape;
  Omittable<StringRef> function;
  Omittable<bool> optional, needed;
  Omittable<double> bytes;
  TFGOPT_RECORD(name, op, dtype, shape, function, optional, needed, bytes)
};

struct Inspection {
  std::vector<TensorRecord> inputs, outputs, largestWeights, largestActivations;
  Omittable<std::vector<TensorRecord>> tensors;
  double parameters = 0;
  int64_t uncountedNodes = 0;
  NamedValues<double> flopsByOp, tensorBytes;
  NamedValues<DeploymentIssue> issues;
  TFGOPT_RECORD(inputs, outputs, largestWeights, largestActivations, tensors,
                parameters, uncountedNodes, flopsByOp, tensorBytes, issues)
};

/// Costs and issues are those of the nodes that `outputs` need, or else the
/// likely outputs. Returns an error for an output that the graph lacks.
llvm::Expected<Inspection>
inspect(ModuleOp module, ArrayRef<std::string> outputs, bool listsAllTensors);

} // namespace tfgopt

#endif // TFGOPT_INSPECTION_INSPECTION_H
