#ifndef TFGOPT_DIALECT_TFG_ANALYSIS_RESULTTYPES_H
#define TFGOPT_DIALECT_TFG_ANALYSIS_RESULTTYPES_H

#include "Dialect/TFG/IR/Node.h"

namespace tfgopt {

/// Returns the output types of a new `info` node, with shapes inferred from the
/// types and constant values of `inputs`. Fails if `inputs` and `attrs` are
/// invalid for the op.
FailureOr<SmallVector<Type>>
inferOutputTypes(const OpInfo &info, ValueRange inputs, DictionaryAttr attrs);

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_ANALYSIS_RESULTTYPES_H
