// The tfg dialect and its structural ops. Nodes are read through Node.h.

#ifndef TFGOPT_DIALECT_TFG_IR_TFG_H
#define TFGOPT_DIALECT_TFG_IR_TFG_H

#include "Dialect/TFG/IR/OpInfoCache.h"
#include "mlir/IR/RegionKindInterface.h"

#include "dialects/TFGDialect.h.inc"

#define GET_ATTRDEF_CLASSES
#include "dialects/TFGAttributes.h.inc"

#define GET_OP_CLASSES
#include "dialects/TFGOps.h.inc"

namespace tfgopt {

/// Returns the elements of `[first, second]`, or nulls for any other `attr`.
template <typename First, typename Second>
std::pair<First, Second> getPair(Attribute attr) {
  auto array = dyn_cast_or_null<ArrayAttr>(attr);
  if (!array || array.size() != 2 || !isa<First>(array[0]) ||
      !isa<Second>(array[1]))
    return {};
  return {cast<First>(array[0]), cast<Second>(array[1])};
}

} // namespace tfgopt

/// The names of attributes that hold the parts of a GraphDef.
namespace tfgopt::attr {

// On nodes.
constexpr StringLiteral kName = "_mlir_name";
constexpr StringLiteral kDevice = "_mlir_device";
constexpr StringLiteral kAssignedDevice = "_mlir_assigned_device";
constexpr StringLiteral kFullType = "_mlir_fulltype";
constexpr StringLiteral kColocation = "_class";
constexpr StringLiteral kOutputShapes = "_output_shapes";
/// In a function, `name:index` for each output of an op that has no OpDef.
constexpr StringLiteral kOutputNames = "tfg.output_names";
constexpr StringLiteral kLegacyCall = "tfg.legacy_call";
/// Marks a node of the lifted graph that the user may feed.
constexpr StringLiteral kFed = "tfg.fed";
/// On a variable: its value in the checkpoint.
constexpr StringLiteral kVariableValue = "tfg.value";

// On the arguments, results and control results of a function.
constexpr StringLiteral kArgName = "tfg.name";
constexpr StringLiteral kHandleData = "tfg.handle_data";
constexpr StringLiteral kArgShapes = "tf._output_shapes";
constexpr StringLiteral kIsRef = "tfg.is_ref";
constexpr StringLiteral kNumberAttr = "tfg.number_attr";
constexpr StringLiteral kTypeListAttr = "tfg.type_list_attr";

// On functions.
constexpr StringLiteral kInputShapes = "tf._input_shapes";
/// A generic function selects this one's results by name.
constexpr StringLiteral kResultsUsedByName = "tfg.results_used_by_name";
/// Marks the function that a graph was lifted to.
constexpr StringLiteral kLiftedVersion = "tfg.lifted_graph_version";

// On the module: the serialized GraphDebugInfo, the source of node locations.
constexpr StringLiteral kDebugInfo = "tfg.debug_info";
/// Makes export omit the debug info of erased nodes.
constexpr StringLiteral kPruneDebugInfo = "tfg.prune_debug_info";
/// Pairs of a function that is not in the library and its gradient.
constexpr StringLiteral kGradients = "tfg.gradients";
/// Pairs of an op type and its gradient function.
constexpr StringLiteral kRegisteredGradients = "tfg.registered_gradients";
/// The functions that are called, and perhaps differentiated, from outside.
constexpr StringLiteral kExportedFunctions = "tfg.exported_functions";

} // namespace tfgopt::attr

#endif // TFGOPT_DIALECT_TFG_IR_TFG_H
