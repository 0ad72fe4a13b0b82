// The ops that can be computed from the components of a sparse input.

#ifndef TFGOPT_SPARSE_EXPANDERS_H
#define TFGOPT_SPARSE_EXPANDERS_H

#include "Sparse/SparseBuilder.h"

namespace tfgopt {

/// Returns the value that replaces the op's result. The op fits its signature.
/// After a failure, the caller erases what was created.
using Expander = FailureOr<Value> (*)(Operation *op, SparseBuilder &);

/// Returns null if ops of this type have none.
Expander findExpander(const OpInfo &info);

} // namespace tfgopt

#endif // TFGOPT_SPARSE_EXPANDERS_H
