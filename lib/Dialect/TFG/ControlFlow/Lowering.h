// Lowers If, Case and While regions to Switch, Merge and loop frame ops.

#ifndef TFGOPT_DIALECT_TFG_CONTROLFLOW_LOWERING_H
#define TFGOPT_DIALECT_TFG_CONTROLFLOW_LOWERING_H

#include "Dialect/TFG/IR/Regions.h"
#include "llvm/ADT/StringSet.h"

namespace tfgopt {

/// Lowers each region op of a graph or function, at any depth. They must come
/// from If, Case and While nodes whose predicates are scalars, whose loops have
/// a variable and whose bodies hold no TF1 control flow. Each loop takes a name
/// that is not yet in `frameNames`.
void lowerRegionsToSwitches(Block &body, llvm::StringSet<> &frameNames);

/// Returns a scalar bool with the truth value that a functional op assigns to
/// `value`. New nodes are named under `prefix`, though not uniquely.
Value createTruthValue(OpBuilder &builder, Location loc, StringRef prefix,
                       Value value);

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_CONTROLFLOW_LOWERING_H
