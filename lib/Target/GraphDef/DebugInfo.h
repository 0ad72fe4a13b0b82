// GraphDebugInfo: the Python stack that made each node.

#ifndef TFGOPT_TARGET_GRAPHDEF_DEBUGINFO_H
#define TFGOPT_TARGET_GRAPHDEF_DEBUGINFO_H

#include "Target/Protobuf/Proto.h"

namespace tfgopt {

class StackTraces {
public:
  explicit StackTraces(MLIRContext *context) : context(context) {}

  /// Adds the stacks of a binary GraphDebugInfo. They replace earlier ones.
  LogicalResult add(StringRef debugInfo);

  /// Returns the stack of `node`, or null. `function` is empty for the graph.
  LocationAttr lookup(StringRef node, StringRef function) const;

private:
  MLIRContext *context;
  llvm::StringMap<LocationAttr> stacks;
};

/// Returns `debugInfo` without the stacks of nodes that are not in `module`.
FailureOr<std::string> pruneDebugInfo(StringRef debugInfo, ModuleOp module);

} // namespace tfgopt

#endif // TFGOPT_TARGET_GRAPHDEF_DEBUGINFO_H
