#include "OpRegistry/OpInfo.h"

using namespace tfgopt;

//===----------------------------------------------------------------------===//
// The two generated tables
//===----------------------------------------------------------------------===//

namespace {

enum : unsigned {
  kStateful = 1,
  kCommutative = 2,
  kTyped = 4,
  kOperandSegments = 8,
  kResultSegments = 16
};

struct RegistryRow {
  StringRef name;
  unsigned flags;
  uint64_t traits;
  std::initializer_list<ArgInfo> inputs, outputs;
  std::initializer_list<AttrInfo> attrs;
};

#define GET_kRegistry_IMPL
#include "dialects/OpRegistry.inc"

struct OpSemantics {
  StringRef name;
  tfop::Id id;
  uint64_t traits;
};

constexpr uint64_t traitMask(std::initializer_list<trait::Kind> kinds) {
  uint64_t mask = 0;
  for (trait::Kind kind : kinds)
    mask |= uint64_t(1) << kind;
  return mask;
}

#define GET_OpSemanticsTable_IMPL
#include "dialects/OpSemantics.inc"

} // namespace

static llvm::StringMap<OpInfo> joinTables() {
  llvm::StringMap<OpInfo> ops(std::size(kRegistry));
  for (const RegistryRow &row : kRegistry) {
    OpInfo &info = ops[row.name];
    info.name = row.name;
    info.inputs = ArrayRef(row.inputs);
    info.outputs = ArrayRef(row.outputs);
    info.attrs = ArrayRef(row.attrs);
    info.traits = row.traits;
    info.isStateful = row.flags & kStateful;
    info.isCommutative = row.flags & kCommutative;
    info.isTyped = row.flags & kTyped;
    info.hasOperandSegments = row.flags & kOperandSegments;
    info.hasResultSegments = row.flags & kResultSegments;
    info.hasLists =
        llvm::any_of(llvm::concat<const ArgInfo>(info.inputs, info.outputs),
                     std::mem_fn(&ArgInfo::isList));
    info.callsFunctions = llvm::any_of(row.attrs, [](const AttrInfo &attr) {
      return attr.kind == "func" || attr.kind == "list(func)";
    });
  }
  for (const OpSemantics &semantics : OpSemanticsTable) {
    OpInfo &info = ops[semantics.name];
    info.id = semantics.id;
    info.traits |= semantics.traits;
  }
  return ops;
}

const llvm::StringMap<OpInfo> &tfgopt::getAllOpInfos() {
  static const auto &ops = *new llvm::StringMap<OpInfo>(joinTables());
  return ops;
}

const OpInfo *tfgopt::lookupOpInfo(StringRef type) {
  const llvm::StringMap<OpInfo> &ops = getAllOpInfos();
  auto found = ops.find(type);
  return found == ops.end() ? nullptr : &found->second;
}

const OpInfo *tfgopt::lookupOpInfo(Operation *op) {
  auto [dialect, type] = op->getName().getStringRef().split('.');
  return dialect == "tf" || dialect == "tfg" ? lookupOpInfo(type) : nullptr;
}

const OpInfo &tfgopt::getBaseVariant(const OpInfo &info) {
  StringRef prefix = info.has(trait::RefVariant)         ? "Ref"
                     : info.has(trait::StatelessVariant) ? "Stateless"
                                                         : "";
  return *lookupOpInfo(info.name.drop_front(prefix.size()));
}

const OpInfo &tfgopt::getStatelessVariant(const OpInfo &info) {
  if (info.has(trait::Calls))
    return getOpInfo(tfop::PartitionedCall);
  const OpInfo *variant = lookupOpInfo(("Stateless" + info.name).str());
  return variant ? *variant : info;
}

const OpInfo &tfgopt::getOpInfo(tfop::Id id) {
  static const auto byId = [] {
    std::array<const OpInfo *, std::size(OpSemanticsTable)> infos;
    for (const OpSemantics &semantics : OpSemanticsTable)
      infos[semantics.id] = lookupOpInfo(semantics.name);
    return infos;
  }();
  return *byId[id];
}

//===----------------------------------------------------------------------===//
// Signatures
//===----------------------------------------------------------------------===//

Attribute AttrInfo::getDefault(MLIRContext *context) const {
  if (defaultText.empty())
    return {};
  return context->getOrLoadDialect<tf_type::TFTypeDialect>()->parseLiteral(
      defaultText);
}

const AttrInfo *OpInfo::findAttr(StringRef attrName) const {
  const AttrInfo *found = llvm::find_if(
      attrs, [&](const AttrInfo &attr) { return attr.name == attrName; });
  return found == attrs.end() ? nullptr : found;
}

Attribute OpInfo::getAttr(Operation *op, StringRef attrName) const {
  // Most nodes are unregistered, and so have no properties to search.
  if (Attribute attr = op->isRegistered() ? op->getAttr(attrName)
                                          : op->getDiscardableAttr(attrName))
    return attr;
  const AttrInfo *attr = findAttr(attrName);
  return attr ? attr->getDefault(op->getContext()) : Attribute();
}

bool OpInfo::allows(StringRef attrName, DType dtype) const {
  const AttrInfo *attr = findAttr(attrName);
  return attr &&
         (!attr->allowedDTypes || attr->allowedDTypes >> int(dtype) & 1);
}

FailureOr<unsigned> tfgopt::getArgLength(const ArgInfo &arg,
                                         AttrLookup lookup) {
  if (arg.isTypeList) {
    auto types = dyn_cast_or_null<ArrayAttr>(lookup(arg.typeAttr));
    if (!types)
      return failure();
    return types.size();
  }
  if (arg.numberAttr.empty())
    return 1;
  auto number = dyn_cast_or_null<IntegerAttr>(lookup(arg.numberAttr));
  if (!number || number.getValue().ugt(kMaxListLength))
    return failure();
  return number.getValue().getZExtValue();
}

LogicalResult tfgopt::appendArgTypes(MLIRContext *context, const ArgInfo &arg,
                                     AttrLookup lookup,
                                     SmallVectorImpl<Type> &types) {
  FailureOr<unsigned> length = getArgLength(arg, lookup);
  if (failed(length))
    return failure();
  if (arg.typeAttr.empty()) {
    types.append(*length, tf_type::getElementType(context, arg.dtype));
    return success();
  }
  Attribute attr = lookup(arg.typeAttr);
  for (unsigned i = 0; i < *length; ++i) {
    auto type = dyn_cast_or_null<TypeAttr>(
        arg.isTypeList ? cast<ArrayAttr>(attr)[i] : attr);
    if (!type)
      return failure();
    types.push_back(type.getValue());
  }
  return success();
}

void tfgopt::deriveInputAttrs(const OpInfo &info, ValueRange inputs,
                              const NamedAttrList &explicitAttrs,
                              NamedAttrList &attrs) {
  size_t next = 0;
  for (const ArgInfo &arg : info.inputs) {
    if (next == inputs.size())
      break;
    Builder builder(inputs[next].getContext());
    if (!arg.typeAttr.empty() && !explicitAttrs.get(arg.typeAttr))
      attrs.set(arg.typeAttr, TypeAttr::get(tf_type::getElementType(
                                  builder.getContext(),
                                  tf_type::getDType(inputs[next].getType()))));
    size_t length = arg.isList() ? inputs.size() + 1 - info.inputs.size() : 1;
    if (!arg.numberAttr.empty() && !explicitAttrs.get(arg.numberAttr))
      attrs.set(arg.numberAttr, builder.getI64IntegerAttr(length));
    next += std::max<size_t>(length, 1);
  }
}

SmallVector<Type, 1>
tfgopt::getUnrankedOutputTypes(MLIRContext *context, const OpInfo &info,
                               const NamedAttrList &attrs) {
  auto lookup = [&](StringRef name) {
    Attribute explicitValue = attrs.get(name);
    return explicitValue ? explicitValue
                         : info.findAttr(name)->getDefault(context);
  };
  SmallVector<Type, 1> types;
  for (const ArgInfo &output : info.outputs)
    (void)appendArgTypes(context, output, lookup, types);
  for (Type &type : types)
    type = tf_type::getUnrankedType(type);
  return types;
}
