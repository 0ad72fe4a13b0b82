// The `tfg-optimize` pipeline.

#ifndef TFGOPT_PIPELINES_OPTIMIZE_H
#define TFGOPT_PIPELINES_OPTIMIZE_H

#include "Dialect/TFG/Rewrite/Options.h"
#include "mlir/Pass/PassManager.h"

namespace tfgopt {

/// Fills in the defaults that depend on other options. Returns an error if
/// `options` contradict each other.
llvm::Error resolveOptions(OptimizeOptions &options);

/// Adds `tfg-optimize` to a module's pass manager. `options` must be resolved.
/// `addFirst` may add passes that see the graph lifted and frozen, but not yet
/// optimized.
void buildOptimizePipeline(OpPassManager &pm, const OptimizeOptions &options,
                           function_ref<void()> addFirst = nullptr);

/// Adds the passes that lift the graph and give it the interface of `options`.
/// With `quiet`, they emit no remark on an input that they cannot cut.
void buildEntryPipeline(OpPassManager &pm, const OptimizeOptions &options,
                        bool quiet = false);

/// Adds the passes that turn the lifted function back into a graph.
void buildExitPipeline(OpPassManager &pm, const OptimizeOptions &options);

/// Adds `tfg-compress-weights` if `options` ask for it. It goes last, since
/// folding would undo it.
void addWeightCompression(OpPassManager &pm, const OptimizeOptions &options);

/// Registers the passes of the tfg dialect, and `tfg-optimize`.
void registerPasses();

} // namespace tfgopt

#endif // TFGOPT_PIPELINES_OPTIMIZE_H
