// Names that import and export must agree on, for the parts of a GraphDef that
// passes do not look at.

#ifndef TFGOPT_TARGET_GRAPHDEF_ENCODING_H
#define TFGOPT_TARGET_GRAPHDEF_ENCODING_H

#include "Dialect/TFG/IR/TFG.h"
#include "Target/Protobuf/Proto.h"

namespace tfgopt::encoding {

/// The numbers of the fields that export writes itself, so that weights are
/// copied only once.
namespace field {
constexpr unsigned kGraphNode = 1, kGraphLibrary = 2, kGraphDebugInfo = 5;
constexpr unsigned kLibraryFunction = 1, kFunctionNode = 3;
constexpr unsigned kNodeName = 1, kNodeOp = 2, kNodeInput = 3, kNodeDevice = 4,
                   kNodeAttr = 5;
constexpr unsigned kEntryKey = 1, kEntryValue = 2;
constexpr unsigned kValueTensor = 8, kTensorContent = 4;
} // namespace field

/// The enum value of a ref dtype minus that of its value dtype.
constexpr int kRefOffset = 100;

/// The prefix of a `tensor_proto` attribute.
constexpr StringLiteral kTensorPrefix = "tftensor$";

/// The one key of a dictionary that represents an AttrValue with no MLIR form,
/// such as a shape with named dimensions. The value is the binary message.
constexpr StringLiteral kRawAttrValue = "tfg.attr_value";

/// Fields that a later TensorFlow has added to a node, function or graph.
constexpr StringLiteral kUnknownFields = "tfg.unknown_fields";

/// `GraphDef.version`, which `versions` replaced.
constexpr StringLiteral kLegacyVersion = "tfg.legacy_version";

/// Prefixed to a NodeDef's attribute name if the IR reserves that name.
constexpr StringLiteral kEscapePrefix = "tfg.attr.";

inline bool isReservedName(StringRef name) {
  return name == attr::kName || name == attr::kDevice ||
         name == attr::kFullType || name.starts_with("tfg.");
}

// Functions.

/// Prefixed to the attribute names of a FunctionDef and of its arguments.
constexpr StringLiteral kFunctionAttrPrefix = "tf.";
constexpr StringLiteral kAttrDefs = "tfg.func_attrs";
/// The order of the signature's attributes, if it is not by name.
constexpr StringLiteral kAttrDefOrder = "tfg.func_attrs_order";
/// The pair of an OpDeprecation's version and explanation.
constexpr StringLiteral kDeprecation = "tfg.deprecation";
/// Pairs of an index and attributes, for `arg_attr` entries with no argument.
constexpr StringLiteral kStrayArgAttrs = "tfg.stray_arg_attrs";

// Arguments and results.
constexpr StringLiteral kArgAttrs = "tfg.arg_attrs";
constexpr StringLiteral kArgType = "tfg.type";
constexpr StringLiteral kArgFullType = "tfg.experimental_full_type";

/// A field of a message that is stored as the attribute `name` unless empty.
template <typename Message, typename T>
struct Field {
  StringLiteral name;
  T (*get)(const Message *);
  void (*set)(Message *, T);
};

#define TFGOPT_FIELD(name, Message, field)                                     \
  {name, tfgopt_##Message##_##field, tfgopt_##Message##_set_##field}

inline constexpr Field<tfgopt_OpDef, bool> kSignatureFlags[] = {
    TFGOPT_FIELD("is_stateful", OpDef, is_stateful),
    TFGOPT_FIELD("tfg.is_aggregate", OpDef, is_aggregate),
    TFGOPT_FIELD("tfg.is_commutative", OpDef, is_commutative),
    TFGOPT_FIELD("tfg.allows_uninitialized_input", OpDef,
                 allows_uninitialized_input),
    TFGOPT_FIELD("tfg.is_distributed_communication", OpDef,
                 is_distributed_communication)};

inline constexpr Field<tfgopt_OpDef, upb_StringView> kSignatureStrings[] = {
    TFGOPT_FIELD("description", OpDef, description),
    TFGOPT_FIELD("tfg.summary", OpDef, summary)};

inline constexpr Field<tfgopt_ArgDef, upb_StringView> kArgStrings[] = {
    TFGOPT_FIELD(attr::kArgName, ArgDef, name),
    TFGOPT_FIELD("tfg.description", ArgDef, description),
    TFGOPT_FIELD("tfg.type_attr", ArgDef, type_attr),
    TFGOPT_FIELD(attr::kNumberAttr, ArgDef, number_attr),
    TFGOPT_FIELD(attr::kTypeListAttr, ArgDef, type_list_attr)};

inline constexpr Field<tfgopt_AttrDef, upb_StringView> kAttrDefStrings[] = {
    TFGOPT_FIELD("function_type", AttrDef, type),
    TFGOPT_FIELD("description", AttrDef, description)};

#undef TFGOPT_FIELD

} // namespace tfgopt::encoding

#endif // TFGOPT_TARGET_GRAPHDEF_ENCODING_H
