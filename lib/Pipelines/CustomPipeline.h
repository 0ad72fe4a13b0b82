// The pipelines that users write, as for `--passes`.

#ifndef TFGOPT_PIPELINES_CUSTOMPIPELINE_H
#define TFGOPT_PIPELINES_CUSTOMPIPELINE_H

#include "Pipelines/Optimize.h"

namespace tfgopt {

/// Adds the textual `pipeline`, with or without its `builtin.module(...)`.
/// Fails with a diagnostic.
LogicalResult addPipeline(PassManager &pm, StringRef pipeline);

/// Adds `pipeline` between the passes that lift and lower the graph. A plain
/// `tfg-optimize` in it takes `options`, which must be resolved.
///
/// A pipeline that has `tfg-lift-graph-to-func`, or a `tfg-optimize` with
/// options of its own, states the interface itself. It is added alone, and it
/// is an error if `options` state an interface too.
LogicalResult buildCustomPipeline(PassManager &pm, StringRef pipeline,
                                  const OptimizeOptions &options);

/// Returns whether `pipeline` names its own inputs and outputs: it lifts the
/// graph, or gives `tfg-optimize` options in braces.
bool hasOwnInterface(StringRef pipeline);

} // namespace tfgopt

#endif // TFGOPT_PIPELINES_CUSTOMPIPELINE_H
