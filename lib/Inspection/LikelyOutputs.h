#ifndef TFGOPT_INSPECTION_LIKELYOUTPUTS_H
#define TFGOPT_INSPECTION_LIKELYOUTPUTS_H

#include "Dialect/TFG/IR/Node.h"

namespace tfgopt {

/// Returns the likely outputs of `graph`, likeliest first: the last nodes that
/// depend on an input, excluding gradients, updates and summaries. If there are
/// none, returns the default outputs.
SmallVector<Node> findLikelyOutputs(Block &graph);

} // namespace tfgopt

#endif // TFGOPT_INSPECTION_LIKELYOUTPUTS_H
