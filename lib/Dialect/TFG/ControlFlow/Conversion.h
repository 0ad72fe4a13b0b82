// Conversion between functional and region control flow. A GraphDef has only
// the functional form; regions are easier to rewrite.

#ifndef TFGOPT_DIALECT_TFG_CONTROLFLOW_CONVERSION_H
#define TFGOPT_DIALECT_TFG_CONTROLFLOW_CONVERSION_H

#include "Dialect/TFG/IR/Regions.h"

namespace tfgopt {

enum class RegionStyle {
  /// Upstream's names and attributes. Export needs tfg-prepare-attrs-export.
  Upstream,
  /// For passes that convert back to functions before they end. Preserves node
  /// names and all dependencies, and the result is ready for export.
  Transient,
};

/// Converts each If, Case, While and For for which `shouldConvert` is true,
/// unless one of its functions is missing, generic, recursive or marked for a
/// compiler, or has a gradient. Shared functions are copied only if all their
/// copies fit a budget. Returns the number converted.
size_t convertFunctionsToRegions(
    ModuleOp module, RegionStyle style,
    function_ref<bool(Node, ArrayRef<tfg::FuncOp>, bool isShared)>
        shouldConvert);

/// Converts the region ops back to functional ops. Unless `liftsTokens`, skips
/// an op that captures the token of a node without outputs.
void convertRegionsToFunctions(ModuleOp module, RegionStyle style,
                               bool liftsTokens = true);

/// Calls `edit` while ops with unshared functions, and no TF1 control flow in
/// or around them, are in region form. Returns false if there is no such op.
bool editAsRegions(ModuleOp module, function_ref<void()> edit);

/// For one branch: the functional op's attribute that names its function, and
/// the region op's attributes that store the call's and function's attributes.
struct BranchAttrNames {
  StringRef function, call, preserved;
};
/// Returns one entry per branch. A Case has one, whose attributes are lists.
ArrayRef<BranchAttrNames> getBranchAttrNames(ControlFlowKind kind);

/// Sets the type lists that a functional control-flow node lacks, from its
/// operands and results.
void restoreTypeAttrs(Node node);

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_CONTROLFLOW_CONVERSION_H
