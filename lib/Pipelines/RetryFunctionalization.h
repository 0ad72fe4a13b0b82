#ifndef TFGOPT_PIPELINES_RETRYFUNCTIONALIZATION_H
#define TFGOPT_PIPELINES_RETRYFUNCTIONALIZATION_H

#include "Support/MLIR.h"
#include "mlir/Pass/PassManager.h"

namespace tfgopt {

/// Runs `convert` if TF1 control flow or an uncut feed is left, and `simplify`
/// if that removed any. Simplifying may have removed what blocked them: a side
/// effect, or a use of another output. Only the last `convert` emits remarks.
std::unique_ptr<mlir::Pass>
createRetryFunctionalization(mlir::OpPassManager convert,
                             mlir::OpPassManager simplify, bool cutsFeeds);

} // namespace tfgopt

#endif // TFGOPT_PIPELINES_RETRYFUNCTIONALIZATION_H
