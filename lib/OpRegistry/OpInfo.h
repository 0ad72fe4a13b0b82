// What is known about each of TensorFlow's op types: its signature, from the
// generated registry, and its traits, from dialects/registry/ops/.

#ifndef TFGOPT_OPREGISTRY_OPINFO_H
#define TFGOPT_OPREGISTRY_OPINFO_H

#include "Dialect/TFType/TFType.h"

namespace tfgopt {

namespace trait {
#define GET_Kind_DECL
#include "dialects/OpSemantics.inc"
} // namespace trait

/// The ops that have a record in dialects/registry/ops/.
namespace tfop {
#define GET_Id_DECL
#include "dialects/OpSemantics.inc"
} // namespace tfop

/// One input or output in a signature. It may represent a list of tensors.
struct ArgInfo {
  StringRef name;
  /// The attribute that gives the dtype or dtypes. If empty, it is `dtype`.
  StringRef typeAttr = {};
  /// The attribute that gives the length of a list of one dtype.
  StringRef numberAttr = {};
  DType dtype = DType::Invalid;
  bool isTypeList = false;
  bool isRef = false;

  bool isList() const { return isTypeList || !numberAttr.empty(); }
};

struct AttrInfo {
  StringRef name;
  /// As in an OpDef: `int`, `list(type)` and so on.
  StringRef kind;
  /// The default in MLIR's syntax, or empty if there is none.
  StringRef defaultText = {};
  /// A bit for each allowed dtype, or 0 if all are.
  uint64_t allowedDTypes = 0;
  /// Whether the tf dialect stores it in the op's properties.
  bool isProperty = false;

  /// Returns null if there is no default.
  Attribute getDefault(MLIRContext *context) const;
};

/// Returns a node's attribute by name, or null.
using AttrLookup = function_ref<Attribute(StringRef)>;

struct OpInfo {
  StringRef name;
  ArrayRef<ArgInfo> inputs, outputs;
  ArrayRef<AttrInfo> attrs;
  std::optional<tfop::Id> id;
  uint64_t traits = 0;
  bool isStateful = false;
  bool isCommutative = false;
  bool callsFunctions = false;
  bool hasLists = false;
  /// Whether the tf dialect leaves out the attributes that the types imply.
  bool isTyped = false;
  /// Whether it states the lengths of the lists among the inputs, or outputs.
  bool hasOperandSegments = false, hasResultSegments = false;

  bool has(trait::Kind kind) const { return traits >> kind & 1; }
  const AttrInfo *findAttr(StringRef attrName) const;

  /// Returns `attrName` of `op`, an op of this type, or its default, or null.
  Attribute getAttr(Operation *op, StringRef attrName) const;

  /// Whether the signature lets the type attribute `attrName` be `dtype`.
  bool allows(StringRef attrName, DType dtype) const;
};

/// Returns null if TensorFlow has no op called `type`.
const OpInfo *lookupOpInfo(StringRef type);

/// Likewise, for an op of the tf or tfg dialect.
const OpInfo *lookupOpInfo(Operation *op);

const OpInfo &getOpInfo(tfop::Id id);

/// Returns Switch for RefSwitch, If for StatelessIf, and so on. Returns `info`
/// itself if it is no such variant.
const OpInfo &getBaseVariant(const OpInfo &info);

/// Returns the form of a call, If, Case or While whose functions have no state,
/// or `info` itself if there is none.
const OpInfo &getStatelessVariant(const OpInfo &info);

const llvm::StringMap<OpInfo> &getAllOpInfos();

/// No node may have more outputs, or more inputs in one list.
constexpr int64_t kMaxListLength = 1 << 20;

/// Returns the number of tensors in `arg`. Fails if the attribute is missing,
/// of the wrong kind or out of range.
FailureOr<unsigned> getArgLength(const ArgInfo &arg, AttrLookup lookup);

/// Appends the element type of each tensor in `arg` to `types`.
LogicalResult appendArgTypes(MLIRContext *context, const ArgInfo &arg,
                             AttrLookup lookup, SmallVectorImpl<Type> &types);

/// For a new op: sets the attributes that the signature ties to the inputs'
/// dtypes and count. Skips those in `explicitAttrs`.
void deriveInputAttrs(const OpInfo &info, ValueRange inputs,
                      const NamedAttrList &explicitAttrs, NamedAttrList &attrs);

SmallVector<Type, 1> getUnrankedOutputTypes(MLIRContext *context,
                                            const OpInfo &info,
                                            const NamedAttrList &attrs);

inline bool matches(const OpInfo &info, tfop::Id id) { return info.id == id; }
inline bool matches(const OpInfo &info, trait::Kind kind) {
  return info.has(kind);
}

} // namespace tfgopt

#endif // TFGOPT_OPREGISTRY_OPINFO_H
