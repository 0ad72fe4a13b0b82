#ifndef TFGOPT_DIALECT_TFG_ANALYSIS_SIGNOFZERO_H
#define TFGOPT_DIALECT_TFG_ANALYSIS_SIGNOFZERO_H

#include "Dialect/TFG/IR/Node.h"

namespace tfgopt {

/// Returns the values of `block` for which -0 and +0 may lead to unequal
/// results, as in 1 / x.
DenseSet<Value> findValuesWhereSignOfZeroMatters(Block &block);

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_ANALYSIS_SIGNOFZERO_H
