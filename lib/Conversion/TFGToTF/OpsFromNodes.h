#ifndef TFGOPT_CONVERSION_TFGTOTF_OPSFROMNODES_H
#define TFGOPT_CONVERSION_TFGTOTF_OPSFROMNODES_H

#include "Conversion/ProgramOrder.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace tfgopt {

/// Creates the tf op equivalent to `node`, with `inputs`. A non-null `symbols`
/// has the functions that an op type may name.
FailureOr<Operation *> createTFOp(OpBuilder &builder, Node node,
                                  ValueRange inputs,
                                  const SymbolTable *symbols = nullptr);

/// Fills `target`, whose arguments correspond to the inputs of `source`, with
/// tf ops, and sets its result types. `skipped` are fed nodes, with the indices
/// of the arguments that replace them.
LogicalResult createOps(tfg::FuncOp source, func::FuncOp target,
                        const DenseMap<Operation *, unsigned> &skipped,
                        const SequenceFinder &sequences,
                        const SymbolTable &symbols);

} // namespace tfgopt

#endif // TFGOPT_CONVERSION_TFGTOTF_OPSFROMNODES_H
