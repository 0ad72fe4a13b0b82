// The runtimes that a result is meant for. Rules ask the target, so no pass
// needs to name a runtime or converter.

#ifndef TFGOPT_LEGALIZATION_COMMON_TARGET_H
#define TFGOPT_LEGALIZATION_COMMON_TARGET_H

#include "OpRegistry/OpInfo.h"

namespace tfgopt {

/// The form of loops and conditionals in the result.
enum class ControlFlowForm { Functional, V1, Keep };

struct Target {
  /// As `--target` takes it.
  StringLiteral name;
  /// Returns whether a rule may create a node of the op `info`.
  bool (*supportsOp)(const OpInfo &info);
  /// The default of `--control-flow`.
  ControlFlowForm controlFlow;
};

/// TensorFlow, and the converters and runtimes that took the original.
extern const Target kPortableTarget;
/// TensorFlow and TF Serving only.
extern const Target kTensorFlowTarget;

ArrayRef<const Target *> getTargets();

} // namespace tfgopt

#endif // TFGOPT_LEGALIZATION_COMMON_TARGET_H
