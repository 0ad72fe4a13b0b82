#include "Target/GraphDef/FunctionExporter.h"

#include "Target/GraphDef/Encoding.h"

using namespace tfgopt;
using namespace tfgopt::proto;
using namespace tfgopt::encoding;

namespace {

class FunctionExporter {
public:
  FunctionExporter(tfg::FuncOp function, ExportState &state)
      : function(function), state(state), proto(tfgopt_FunctionDef_new(arena)),
        signature(tfgopt_FunctionDef_mutable_signature(proto, arena)) {}

  FailureOr<Rope> run();

private:
  LogicalResult exportArg(Type type, DictionaryAttr attrs, tfgopt_ArgDef *arg);
  LogicalResult exportArgAttrs(unsigned index, DictionaryAttr prefixed,
                               DictionaryAttr plain);
  LogicalResult exportInputs();
  LogicalResult exportAttrDefs();
  LogicalResult exportFunctionAttrs();
  LogicalResult exportResults(BodyExporter &body);

  template <typename Message>
  static void exportStrings(ArrayRef<Field<Message, upb_StringView>> fields,
                            DictionaryAttr attrs, Message *message) {
    for (const auto &field : fields)
      if (auto text = attrs.getAs<StringAttr>(field.name))
        field.set(message, view(text));
  }

  /// Exports the attributes whose names start with `prefix`, without it.
  template <typename Fn>
  LogicalResult exportMap(DictionaryAttr attrs, StringRef prefix, Fn addEntry) {
    for (NamedAttribute attr : attrs)
      if (StringRef key = attr.getName(); key.consume_front(prefix))
        if (failed(state.attrs.exportEntry(key, attr.getValue(), addEntry(),
                                           arena)))
          return reportAttrError();
    return success();
  }

  InFlightDiagnostic error() { return emitError(function.getLoc()); }
  LogicalResult reportAttrError() { return error() << state.attrs.getError(); }

  tfg::FuncOp function;
  ExportState &state;
  Arena arena;
  llvm::BumpPtrAllocator allocator;
  /// All of the FunctionDef but its nodes.
  tfgopt_FunctionDef *proto;
  tfgopt_OpDef *signature;
};

} // namespace

LogicalResult FunctionExporter::exportArg(Type type, DictionaryAttr attrs,
                                          tfgopt_ArgDef *arg) {
  exportStrings<tfgopt_ArgDef>(kArgStrings, attrs, arg);
  if (auto declaredType = attrs.getAs<TypeAttr>(kArgType))
    type = declaredType.getValue();
  FailureOr<int> dtype = state.attrs.exportDType(type);
  if (failed(dtype))
    return reportAttrError();
  tfgopt_ArgDef_set_type(arg, *dtype);
  tfgopt_ArgDef_set_is_ref(arg, attrs.contains(attr::kIsRef));
  if (auto fullType = attrs.getAs<tf_type::FullTypeAttr>(kArgFullType))
    AttrExporter::exportFullType(
        fullType, tfgopt_ArgDef_mutable_experimental_full_type(arg, arena),
        arena);

  auto handles = attrs.getAs<ArrayAttr>(attr::kHandleData);
  for (Attribute attr : handles ? handles.getValue() : ArrayRef<Attribute>()) {
    auto handleType = dyn_cast<TypeAttr>(attr);
    if (!handleType)
      return error() << attr::kHandleData << " must hold tensor types";
    dtype = state.attrs.exportDType(handleType.getValue());
    if (failed(dtype))
      return reportAttrError();
    tfgopt_DtypeAndShape *handle = tfgopt_ArgDef_add_handle_data(arg, arena);
    tfgopt_DtypeAndShape_set_dtype(handle, *dtype);
    AttrExporter::exportShape(tf_type::ShapeAttr::of(handleType.getValue()),
                              tfgopt_DtypeAndShape_mutable_shape(handle, arena),
                              arena);
  }
  return success();
}

/// An `arg_attr` entry holds the `tf.` attributes of `prefixed` and all those
/// of `plain`. If `plain` is non-null, the entry exists even when it is empty.
LogicalResult FunctionExporter::exportArgAttrs(unsigned index,
                                               DictionaryAttr prefixed,
                                               DictionaryAttr plain) {
  tfgopt_ArgAttrs *map = nullptr;
  auto getMap = [&] {
    if (!map) {
      tfgopt_ArgAttrEntry *entry =
          tfgopt_FunctionDef_add_arg_attr(proto, arena);
      tfgopt_ArgAttrEntry_set_key(entry, index);
      map = tfgopt_ArgAttrEntry_mutable_value(entry, arena);
    }
    return map;
  };
  auto addEntry = [&] { return tfgopt_ArgAttrs_add_attr(getMap(), arena); };
  if (plain && getMap() && failed(exportMap(plain, "", addEntry)))
    return failure();
  return prefixed ? exportMap(prefixed, kFunctionAttrPrefix, addEntry)
                  : success();
}

LogicalResult FunctionExporter::exportInputs() {
  for (unsigned i = 0; i < function.getNumInputs(); ++i) {
    DictionaryAttr attrs = function.getInputAttrs(i);
    if (!attrs.getAs<StringAttr>(attr::kArgName))
      return error() << "argument #" << i << " is missing 'tfg.name'";
    if (failed(exportArg(function.getInput(i).getType(), attrs,
                         tfgopt_OpDef_add_input_arg(signature, arena))) ||
        failed(
            exportArgAttrs(i, attrs, attrs.getAs<DictionaryAttr>(kArgAttrs))))
      return failure();
  }
  if (auto stray = function->getAttrOfType<ArrayAttr>(kStrayArgAttrs)) {
    for (Attribute entry : stray) {
      auto [index, attrs] = getPair<IntegerAttr, DictionaryAttr>(entry);
      if (!index)
        return error() << kStrayArgAttrs << " is malformed";
      if (failed(exportArgAttrs(index.getValue().getLimitedValue(), {}, attrs)))
        return failure();
    }
  }
  return success();
}

LogicalResult FunctionExporter::exportAttrDefs() {
  auto all = function->getAttrOfType<DictionaryAttr>(kAttrDefs);
  if (!all)
    return success();
  SmallVector<NamedAttribute> defs(all.getValue());
  if (auto order = function->getAttrOfType<ArrayAttr>(kAttrDefOrder)) {
    DenseMap<Attribute, size_t> position;
    for (auto [i, name] : llvm::enumerate(order))
      position[name] = i;
    llvm::stable_sort(defs, [&](NamedAttribute a, NamedAttribute b) {
      return position.lookup(a.getName()) < position.lookup(b.getName());
    });
  }

  for (NamedAttribute named : defs) {
    auto fields = dyn_cast<DictionaryAttr>(named.getValue());
    if (!fields)
      return error() << kAttrDefs << " must hold dictionaries";
    tfgopt_AttrDef *def = tfgopt_OpDef_add_attr(signature, arena);
    tfgopt_AttrDef_set_name(def, view(named.getName()));
    exportStrings<tfgopt_AttrDef>(kAttrDefStrings, fields, def);
    if (auto minimum = fields.getAs<IntegerAttr>("minimum")) {
      tfgopt_AttrDef_set_has_minimum_(def, true);
      tfgopt_AttrDef_set_minimum(def, minimum.getValue().getSExtValue());
    }
    for (auto [name, get] :
         {std::pair("default_value", &tfgopt_AttrDef_mutable_default_value),
          std::pair("allowed_values", &tfgopt_AttrDef_mutable_allowed_values)})
      if (Attribute value = fields.get(name))
        if (failed(state.attrs.exportValue(value, get(def, arena), arena)))
          return reportAttrError();
  }
  return success();
}

LogicalResult FunctionExporter::exportFunctionAttrs() {
  DictionaryAttr attrs = function->getAttrDictionary();
  tfgopt_OpDef_set_name(signature, view(function.getName()));
  exportStrings<tfgopt_OpDef>(kSignatureStrings, attrs, signature);
  for (const auto &flag : kSignatureFlags)
    flag.set(signature, attrs.contains(flag.name));
  if (auto [version, explanation] =
          getPair<IntegerAttr, StringAttr>(attrs.get(kDeprecation));
      version) {
    auto *deprecation = tfgopt_OpDef_mutable_deprecation(signature, arena);
    tfgopt_OpDeprecation_set_version(deprecation,
                                     version.getValue().getSExtValue());
    tfgopt_OpDeprecation_set_explanation(deprecation, view(explanation));
  }
  if (DenseIntElementsAttr keys = function.getResourceArgUniqueIdsKeysAttr();
      keys && !keys.empty()) {
    for (auto [key, value] :
         llvm::zip(keys.getValues<uint32_t>(),
                   function.getResourceArgUniqueIdsValuesAttr()
                       .getValues<uint32_t>())) {
      auto *entry = tfgopt_FunctionDef_add_resource_arg_unique_id(proto, arena);
      tfgopt_IdEntry_set_key(entry, key);
      tfgopt_IdEntry_set_value(entry, value);
    }
  }
  return failure(failed(exportAttrDefs()) ||
                 failed(exportMap(attrs, kFunctionAttrPrefix, [&] {
                   return tfgopt_FunctionDef_add_attr(proto, arena);
                 })));
}

LogicalResult FunctionExporter::exportResults(BodyExporter &body) {
  tfg::ReturnOp terminator = function.getReturn();
  unsigned numOutputs = function.getNumOutputs();
  for (auto [i, value] : llvm::enumerate(terminator.getValues())) {
    bool isData = i < numOutputs;
    DictionaryAttr attrs =
        isData ? function.getOutputAttrs(i)
               : cast<DictionaryAttr>(
                     terminator.getControlRetAttrs()[i - numOutputs]);
    auto name = attrs.getAs<StringAttr>(attr::kArgName);
    if (ArrayAttr listed = function.getControlOutputAttr();
        !name && !isData && listed && i - numOutputs < listed.size())
      name = cast<StringAttr>(listed[i - numOutputs]);
    if (!name)
      return error() << (isData ? "result #" : "control result #")
                     << (isData ? i : i - numOutputs)
                     << " is missing 'tfg.name'";

    if (!isData)
      tfgopt_OpDef_add_control_output(signature, view(name), arena);
    else if (failed(exportArg(function.getResultTypes()[i], attrs,
                              tfgopt_OpDef_add_output_arg(signature, arena))))
      return failure();
    SmallString<128> text;
    if (failed(body.formatInput(value, text)))
      return failure();
    tfgopt_StringEntry *entry =
        isData ? tfgopt_FunctionDef_add_ret(proto, arena)
               : tfgopt_FunctionDef_add_control_ret(proto, arena);
    tfgopt_StringEntry_set_key(entry, view(name));
    tfgopt_StringEntry_set_value(entry, view(text.str().copy(allocator)));
  }
  return success();
}

FailureOr<Rope> FunctionExporter::run() {
  BodyExporter body(state, function.getBlock());
  Rope nodes;
  if (failed(exportFunctionAttrs()) || failed(exportInputs()) ||
      failed(body.appendNodes(field::kFunctionNode, nodes)) ||
      failed(exportResults(body)))
    return failure();
  FailureOr<StringRef> head =
      encode(tfgopt_FunctionDef_serialize, proto, arena);
  if (failed(head))
    return error() << "an attribute nests too deeply";
  Rope encoded(head->str());
  encoded.append(nodes);
  if (auto unknown = function->getAttrOfType<StringAttr>(kUnknownFields))
    encoded.append(unknown.getValue());
  return encoded;
}

FailureOr<Rope> tfgopt::exportFunction(tfg::FuncOp function,
                                       ExportState &state) {
  return FunctionExporter(function, state).run();
}
