#include "Target/GraphDef/FunctionImporter.h"

#include "Dialect/TFG/IR/Locations.h"
#include "Target/GraphDef/Encoding.h"

#include <map>

using namespace tfgopt;
using namespace tfgopt::proto;
using namespace tfgopt::encoding;

namespace {

class FunctionImporter {
public:
  FunctionImporter(const tfgopt_FunctionView *proto, ImportState &state)
      : proto(proto), signature(tfgopt_FunctionView_signature(proto)),
        state(state), builder(state.context),
        loc(getFunctionLoc(state.context, str(tfgopt_OpDef_name(signature)))) {}

  FailureOr<tfg::FuncOp> run(ModuleOp module);

private:
  bool needsGenericForm();
  LogicalResult importArg(const tfgopt_ArgDef *arg,
                          SmallVectorImpl<Type> &types, NamedAttrList &attrs);
  LogicalResult importArgAttrs(MutableArrayRef<NamedAttrList> inputs);
  LogicalResult importAttrDefs();
  LogicalResult importFunctionAttrs();
  LogicalResult importBody(tfg::FuncOp function);

  template <typename Message>
  void importStrings(ArrayRef<Field<Message, upb_StringView>> fields,
                     const Message *message, NamedAttrList &into) {
    for (const auto &field : fields)
      if (StringRef text = str(field.get(message)); !text.empty())
        into.append(field.name, builder.getStringAttr(text));
  }

  /// Adds `value`, or reports why the attribute importer gave none.
  LogicalResult add(NamedAttrList &into, StringRef name, Attribute value) {
    if (!value)
      return reportAttrError();
    into.append(name, value);
    return success();
  }

  LogicalResult reportAttrError() {
    return emitError(loc, state.attrs.getError());
  }

  const tfgopt_FunctionView *proto;
  const tfgopt_OpDef *signature;
  ImportState &state;
  OpBuilder builder;
  Location loc;
  bool generic = false;
  NamedAttrList attrs;
};

} // namespace

/// The byte that starts `AttrValue.placeholder`, field 9.
static constexpr char kPlaceholderTag = 9 << 3 | 2;

/// Whether an input is `node:output` or `argument:index`, which need lists.
static bool involvesList(upb_StringView input) {
  return str(input).count(':') == 1;
}

static bool hasPlaceholder(Attribute value) {
  if (auto func = dyn_cast<tf_type::FuncAttr>(value))
    return llvm::any_of(func.getAttrs(), [](NamedAttribute attr) {
      return hasPlaceholder(attr.getValue());
    });
  if (auto list = dyn_cast<ArrayAttr>(value))
    return llvm::any_of(list, hasPlaceholder);
  return isa<tf_type::PlaceholderAttr>(value);
}

/// Whether the types or counts of values depend on how the function is called.
bool FunctionImporter::needsGenericForm() {
  for (auto getter : {tfgopt_OpDef_input_arg, tfgopt_OpDef_output_arg})
    for (const tfgopt_ArgDef *arg : items(getter, signature))
      if (tfgopt_ArgDef_type_attr(arg).size ||
          tfgopt_ArgDef_number_attr(arg).size ||
          tfgopt_ArgDef_type_list_attr(arg).size)
        return true;
  // As in any protobuf map, only the last entry for a key counts.
  DenseSet<StringRef> keys;
  for (auto *ret : llvm::reverse(items(tfgopt_FunctionView_ret, proto)))
    if (keys.insert(str(tfgopt_StringEntry_key(ret))).second &&
        involvesList(tfgopt_StringEntry_value(ret)))
      return true;

  for (upb_StringView encoded : items(tfgopt_FunctionView_node_def, proto)) {
    Arena arena;
    auto *node = decode(tfgopt_NodeView_parse_ex, str(encoded), arena);
    if (llvm::any_of(items(tfgopt_NodeView_input, node), involvesList))
      return true;
    auto entries = items(tfgopt_NodeView_attr, node);
    if (llvm::none_of(entries, [&](upb_StringView entry) {
          return state.attrs.isSmall(str(entry)) &&
                 str(entry).contains(kPlaceholderTag);
        }))
      continue;
    llvm::SmallDenseSet<StringAttr, 16> names;
    for (upb_StringView entry : llvm::reverse(entries))
      if (state.attrs.isSmall(str(entry)))
        if (auto attr = state.attrs.importNodeAttr(str(entry));
            attr && names.insert(attr->getName()).second &&
            hasPlaceholder(attr->getValue()))
          return true;
  }
  return false;
}

LogicalResult FunctionImporter::importArg(const tfgopt_ArgDef *arg,
                                          SmallVectorImpl<Type> &types,
                                          NamedAttrList &into) {
  if (!tfgopt_ArgDef_name(arg).size)
    return emitError(loc, "an argument or result has no name");
  Type dtype = state.attrs.importDType(tfgopt_ArgDef_type(arg));
  if (!dtype)
    return reportAttrError();
  Type opaque = builder.getType<tf_type::OpaqueTensorType>();
  types.push_back(generic ? opaque : tf_type::getUnrankedType(dtype));
  if (generic && dtype != opaque)
    into.append(kArgType, TypeAttr::get(dtype));

  importStrings<tfgopt_ArgDef>(kArgStrings, arg, into);
  if (tfgopt_ArgDef_is_ref(arg))
    into.append(attr::kIsRef, builder.getUnitAttr());
  if (auto *type = tfgopt_ArgDef_experimental_full_type(arg))
    if (failed(add(into, kArgFullType, state.attrs.importFullType(type))))
      return failure();

  SmallVector<Type> handleTypes;
  for (auto *handle : items(tfgopt_ArgDef_handle_data, arg)) {
    Type element = state.attrs.importDType(tfgopt_DtypeAndShape_dtype(handle));
    if (!element)
      return reportAttrError();
    handleTypes.push_back(
        state.attrs.importShape(tfgopt_DtypeAndShape_shape(handle))
            .toTensorType(element));
  }
  if (!handleTypes.empty())
    into.append(attr::kHandleData, builder.getTypeArrayAttr(handleTypes));
  return success();
}

LogicalResult
FunctionImporter::importArgAttrs(MutableArrayRef<NamedAttrList> inputs) {
  std::map<uint32_t, const tfgopt_ArgAttrs *> byIndex;
  for (auto *entry : items(tfgopt_FunctionView_arg_attr, proto))
    byIndex[tfgopt_ArgAttrEntry_key(entry)] = tfgopt_ArgAttrEntry_value(entry);

  SmallVector<Attribute> stray;
  for (auto [index, value] : byIndex) {
    auto entries = items(tfgopt_ArgAttrs_attr, value);
    bool spread = index < inputs.size() && !generic && !entries.empty();
    DictionaryAttr map = state.attrs.importMap(
        entries, spread ? StringRef(kFunctionAttrPrefix) : "");
    if (!map)
      return reportAttrError();
    if (spread)
      inputs[index].append(map.getValue());
    else if (index < inputs.size())
      inputs[index].append(kArgAttrs, map);
    else
      stray.push_back(
          builder.getArrayAttr({builder.getI64IntegerAttr(index), map}));
  }
  if (!stray.empty())
    attrs.append(kStrayArgAttrs, builder.getArrayAttr(stray));
  return success();
}

LogicalResult FunctionImporter::importAttrDefs() {
  NamedAttrList defs;
  SmallVector<StringRef> order;
  for (const tfgopt_AttrDef *def : items(tfgopt_OpDef_attr, signature)) {
    NamedAttrList fields;
    importStrings<tfgopt_AttrDef>(kAttrDefStrings, def, fields);
    if (tfgopt_AttrDef_has_minimum_(def)) {
      int64_t minimum = tfgopt_AttrDef_minimum(def);
      fields.append("minimum", llvm::isInt<32>(minimum)
                                   ? builder.getI32IntegerAttr(minimum)
                                   : builder.getI64IntegerAttr(minimum));
    }
    for (auto [name, value] :
         {std::pair("default_value", tfgopt_AttrDef_default_value(def)),
          std::pair("allowed_values", tfgopt_AttrDef_allowed_values(def))})
      if (value && failed(add(fields, name, state.attrs.importValue(value))))
        return failure();
    order.push_back(str(tfgopt_AttrDef_name(def)));
    if (order.back().empty())
      return emitError(loc, "the signature has an attribute with no name");
    defs.append(order.back(), fields.getDictionary(state.context));
  }
  if (std::optional<NamedAttribute> twice = defs.findDuplicate())
    return emitError(loc, "the signature has two attributes named ")
           << twice->getName();
  if (!defs.empty())
    attrs.append(kAttrDefs, defs.getDictionary(state.context));
  if (!llvm::is_sorted(order))
    attrs.append(kAttrDefOrder, builder.getStrArrayAttr(order));
  return success();
}

LogicalResult FunctionImporter::importFunctionAttrs() {
  DictionaryAttr own = state.attrs.importMap(
      items(tfgopt_FunctionView_attr, proto), kFunctionAttrPrefix);
  if (!own)
    return reportAttrError();
  attrs.append(own.getValue());
  if (std::string unknown = getUnknownFields(proto); !unknown.empty())
    attrs.append(kUnknownFields, builder.getStringAttr(unknown));

  importStrings<tfgopt_OpDef>(kSignatureStrings, signature, attrs);
  for (const auto &flag : kSignatureFlags)
    if (flag.get(signature))
      attrs.append(flag.name, builder.getUnitAttr());
  if (auto *deprecation = tfgopt_OpDef_deprecation(signature))
    attrs.append(kDeprecation,
                 builder.getArrayAttr(
                     {builder.getI32IntegerAttr(
                          tfgopt_OpDeprecation_version(deprecation)),
                      builder.getStringAttr(str(
                          tfgopt_OpDeprecation_explanation(deprecation)))}));

  std::map<int32_t, int32_t> ids;
  for (auto *entry : items(tfgopt_FunctionView_resource_arg_unique_id, proto))
    ids[tfgopt_IdEntry_key(entry)] = tfgopt_IdEntry_value(entry);
  if (!ids.empty()) {
    attrs.append("resource_arg_unique_ids_keys",
                 builder.getI32TensorAttr(
                     SmallVector<int32_t>(llvm::make_first_range(ids))));
    attrs.append("resource_arg_unique_ids_values",
                 builder.getI32TensorAttr(
                     SmallVector<int32_t>(llvm::make_second_range(ids))));
  }
  return importAttrDefs();
}

LogicalResult FunctionImporter::importBody(tfg::FuncOp function) {
  SmallVector<std::string> returned;
  auto collect = [&](ArrayRef<StringRef> names,
                     ArrayRef<const tfgopt_StringEntry *> entries,
                     StringRef field, StringRef prefix) -> LogicalResult {
    DenseMap<StringRef, StringRef> values;
    for (const tfgopt_StringEntry *entry : entries)
      values[str(tfgopt_StringEntry_key(entry))] =
          str(tfgopt_StringEntry_value(entry));
    DenseSet<StringRef> seen;
    for (StringRef name : names) {
      if (!seen.insert(name).second)
        return emitError(loc, "has two outputs named '") << name << "'";
      StringRef value = values.lookup(name);
      if (value.empty() || value.starts_with("^"))
        return emitError(loc, "output '")
               << name << "' was not found in '" << field << "'";
      returned.push_back((prefix + value).str());
    }
    if (values.size() != names.size())
      return emitError(loc, "'")
             << field << "' has " << values.size()
             << " entries, but the signature has " << names.size();
    return success();
  };
  auto outputs = llvm::map_to_vector(
      items(tfgopt_OpDef_output_arg, signature),
      [](const tfgopt_ArgDef *arg) { return str(tfgopt_ArgDef_name(arg)); });
  auto controls =
      llvm::map_to_vector(items(tfgopt_OpDef_control_output, signature), str);
  if (failed(
          collect(outputs, items(tfgopt_FunctionView_ret, proto), "ret", "")) ||
      failed(collect(controls, items(tfgopt_FunctionView_control_ret, proto),
                     "control_ret", "^")))
    return failure();

  auto controlAttrs =
      llvm::map_to_vector(controls, [&](StringRef name) -> Attribute {
        return builder.getDictionaryAttr(
            builder.getNamedAttr(attr::kArgName, builder.getStringAttr(name)));
      });
  BodyImporter body(state, function.getBlock());
  if (failed(body.addNodes(items(tfgopt_FunctionView_node_def, proto))))
    return failure();
  body.addReturn(returned, builder.getArrayAttr(controlAttrs));
  return body.finish();
}

FailureOr<tfg::FuncOp> FunctionImporter::run(ModuleOp module) {
  generic = needsGenericForm();
  SmallVector<Type> inputTypes, resultTypes;
  SmallVector<NamedAttrList> inputs, results;
  DenseSet<StringRef> inputNames;
  for (const tfgopt_ArgDef *arg : items(tfgopt_OpDef_input_arg, signature)) {
    if (failed(importArg(arg, inputTypes, inputs.emplace_back())))
      return failure();
    if (StringRef name = str(tfgopt_ArgDef_name(arg));
        !inputNames.insert(name).second)
      return emitError(loc, "has two arguments named '") << name << "'";
  }
  for (const tfgopt_ArgDef *arg : items(tfgopt_OpDef_output_arg, signature))
    if (failed(importArg(arg, resultTypes, results.emplace_back())))
      return failure();
  if (failed(importArgAttrs(inputs)) || failed(importFunctionAttrs()))
    return failure();

  // Upstream lists a generic function's control outputs in its type.
  auto controls = items(tfgopt_OpDef_control_output, signature);
  if (generic && !controls.empty()) {
    attrs.append("control_output", state.attrs.importStrings(controls));
    for (upb_StringView name : controls) {
      resultTypes.push_back(builder.getType<tf_type::ControlType>());
      results.emplace_back().append(attr::kArgName,
                                    builder.getStringAttr(str(name)));
    }
  }

  builder.setInsertionPointToEnd(module.getBody());
  auto function = tfg::FuncOp::create(
      builder, loc, str(tfgopt_OpDef_name(signature)), inputTypes, resultTypes);
  function.setGeneric(generic);
  function->setAttrs(attrs.getDictionary(state.context));
  auto toDictionaries = [&](ArrayRef<NamedAttrList> lists) {
    return llvm::map_to_vector(lists, [&](const NamedAttrList &list) {
      return list.getDictionary(state.context);
    });
  };
  function.setInputAttrs(toDictionaries(inputs));
  function.setAllResultAttrs(toDictionaries(results));
  if (failed(importBody(function)))
    return failure();
  return function;
}

FailureOr<tfg::FuncOp> tfgopt::importFunction(const tfgopt_FunctionView *proto,
                                              ImportState &state,
                                              ModuleOp module) {
  return FunctionImporter(proto, state).run(module);
}
