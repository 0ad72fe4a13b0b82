// Helpers shared by tfg-consolidate-attrs and tfg-prepare-attrs-export.

#ifndef TFGOPT_DIALECT_TFG_TRANSFORMS_ATTRIBUTES_ATTRCONSOLIDATION_H
#define TFGOPT_DIALECT_TFG_TRANSFORMS_ATTRIBUTES_ATTRCONSOLIDATION_H

#include "Dialect/TFG/IR/TypeRefinement.h"

namespace tfgopt {

/// Returns whether `node` is an If, Case, While or For, whose type attributes
/// can be derived from its operands and results.
inline bool isFunctionalControlFlow(Node node) {
  return node->isRegistered() && !node->getNumRegions();
}

/// Calls `onNode` and then `onFunction`, except in generic functions.
inline void forEachTypedBody(ModuleOp module, function_ref<void(Node)> onNode,
                             function_ref<void(tfg::FuncOp)> onFunction) {
  for (Operation &op : *module.getBody()) {
    auto function = dyn_cast<tfg::FuncOp>(op);
    if (function && function.getGeneric())
      continue;
    forEachNode(&op, onNode);
    if (function)
      onFunction(function);
  }
}

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_TRANSFORMS_ATTRIBUTES_ATTRCONSOLIDATION_H
