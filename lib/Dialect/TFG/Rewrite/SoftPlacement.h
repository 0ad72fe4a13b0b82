// TensorFlow falls back from a function's devices, or ignores them, but fails
// to place a graph whose devices are missing. This keeps the nodes that move
// out of a function placeable.

#ifndef TFGOPT_DIALECT_TFG_REWRITE_SOFTPLACEMENT_H
#define TFGOPT_DIALECT_TFG_REWRITE_SOFTPLACEMENT_H

#include "Dialect/TFG/Analysis/ModuleAnalysis.h"

namespace tfgopt {

/// In increasing order of what a requirement for the device may break.
enum class DeviceKind {
  /// No device, or the first local CPU, which every machine has.
  Available,
  /// The first local GPU. TensorFlow prefers it for a node with no device.
  DefaultGpu,
  Other,
};

DeviceKind classifyDevice(StringRef device);

/// Each method covers a function and the callees that TensorFlow lowers into
/// it, whose nodes are placed with its own.
class SoftPlacement {
public:
  explicit SoftPlacement(ModuleAnalysis &module);

  /// Returns the greatest kind of the devices, before any were dropped.
  DeviceKind getDeviceKind(tfg::FuncOp function) const {
    return kinds.lookup(function);
  }

  /// Removes each device of kind `DefaultGpu`.
  void dropDefaultGpu(tfg::FuncOp function);

private:
  void forEachLoweredCallee(Node node, function_ref<void(tfg::FuncOp)> fn);

  ModuleAnalysis &module;
  DenseMap<Operation *, DeviceKind> kinds;
  DenseSet<Operation *> visited;
};

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_REWRITE_SOFTPLACEMENT_H
