#include "Target/GraphDef/AttrImporter.h"

#include "Target/GraphDef/Encoding.h"

using namespace tfgopt;
using namespace tfgopt::proto;

std::nullptr_t AttrImporter::fail(const Twine &message) {
  error = message.str();
  return nullptr;
}

std::optional<NamedAttribute> AttrImporter::importNodeAttr(StringRef entry) {
  if (!isSmall(entry))
    return decodeNodeAttr(entry);
  std::optional<NamedAttribute> &cached = entryCache[entry];
  if (!cached)
    cached = decodeNodeAttr(entry);
  return cached;
}

std::optional<NamedAttribute> AttrImporter::decodeNodeAttr(StringRef entry) {
  Arena arena;
  StringRef key;
  Attribute value;
  if (!isSmall(entry)) {
    auto *floats = decode(tfgopt_FloatEntryView_parse_ex, entry, arena);
    if (floats && tfgopt_FloatEntryView_has_value(floats)) {
      key = str(tfgopt_FloatEntryView_key(floats));
      value = importPackedFloats(
          tfgopt_FloatValueView_tensor(tfgopt_FloatEntryView_value(floats)));
    }
  }
  if (!value || key.empty()) {
    auto *decoded = decode(tfgopt_AttrEntry_parse_ex, entry, arena);
    if (!decoded) {
      fail("an attribute is corrupt, or nests more than " + Twine(kMaxDepth) +
           " deep");
      return std::nullopt;
    }
    key = str(tfgopt_AttrEntry_key(decoded));
    value = importEntryValue(key, tfgopt_AttrEntry_value(decoded));
    if (!value)
      return std::nullopt;
  }
  StringRef prefix =
      encoding::isReservedName(key) ? StringRef(encoding::kEscapePrefix) : "";
  return NamedAttribute(builder.getStringAttr(prefix + key), value);
}

Attribute AttrImporter::importEntryValue(StringRef key,
                                         const tfgopt_AttrValue *value) {
  if (key.empty())
    return fail("an attribute has an empty name");
  Attribute attr = importValue(value);
  return attr ? attr : fail("attribute '" + key + "': " + error);
}

DictionaryAttr
AttrImporter::importMap(ArrayRef<const tfgopt_AttrEntry *> entries,
                        StringRef prefix) {
  SmallVector<NamedAttribute> attrs;
  llvm::SmallDenseSet<StringRef> seen;
  // As in any protobuf map, the last entry for a key wins.
  for (const tfgopt_AttrEntry *entry : llvm::reverse(entries)) {
    StringRef key = str(tfgopt_AttrEntry_key(entry));
    Attribute value = importEntryValue(key, tfgopt_AttrEntry_value(entry));
    if (!value)
      return {};
    if (seen.insert(key).second)
      attrs.emplace_back(builder.getStringAttr(prefix + key), value);
  }
  return builder.getDictionaryAttr(attrs);
}

/// Returns whether `#tf_type.shape` holds all of `shape`.
static bool isPlainShape(const tfgopt_Shape *shape) {
  auto dims = items(tfgopt_Shape_dim, shape);
  return (dims.empty() || !tfgopt_Shape_unknown_rank(shape)) &&
         llvm::none_of(dims, [](const tfgopt_Dim *dim) {
           return tfgopt_Dim_name(dim).size != 0;
         });
}

Attribute AttrImporter::keepEncoded(const tfgopt_AttrValue *value) {
  Arena arena;
  FailureOr<StringRef> bytes = encode(tfgopt_AttrValue_serialize, value, arena);
  if (failed(bytes))
    return fail("the value nests too deeply");
  return builder.getDictionaryAttr(builder.getNamedAttr(
      encoding::kRawAttrValue, builder.getStringAttr(*bytes)));
}

Attribute AttrImporter::importValue(const tfgopt_AttrValue *value) {
  if (!value)
    return builder.getUnitAttr();
  if (!getUnknownFields(value).empty())
    return keepEncoded(value);
  switch (tfgopt_AttrValue_value_case(value)) {
  case tfgopt_AttrValue_value_NOT_SET:
    return builder.getUnitAttr();
  case tfgopt_AttrValue_value_s:
    return builder.getStringAttr(str(tfgopt_AttrValue_s(value)));
  case tfgopt_AttrValue_value_i:
    return builder.getI64IntegerAttr(tfgopt_AttrValue_i(value));
  case tfgopt_AttrValue_value_f:
    return importFloat(tfgopt_AttrValue_f(value));
  case tfgopt_AttrValue_value_b:
    return builder.getBoolAttr(tfgopt_AttrValue_b(value));
  case tfgopt_AttrValue_value_type:
    if (Type type = importDType(tfgopt_AttrValue_type(value)))
      return TypeAttr::get(type);
    return {};
  case tfgopt_AttrValue_value_shape:
    if (!isPlainShape(tfgopt_AttrValue_shape(value)))
      return keepEncoded(value);
    return importShape(tfgopt_AttrValue_shape(value));
  case tfgopt_AttrValue_value_tensor:
    return importTensor(tfgopt_AttrValue_tensor(value));
  case tfgopt_AttrValue_value_placeholder:
    return builder.getAttr<tf_type::PlaceholderAttr>(
        builder.getStringAttr(str(tfgopt_AttrValue_placeholder(value))));
  case tfgopt_AttrValue_value_func:
    return importFunc(tfgopt_AttrValue_func(value));
  case tfgopt_AttrValue_value_list:
    const tfgopt_AttrList *list = tfgopt_AttrValue_list(value);
    if (!llvm::all_of(items(tfgopt_AttrList_shape, list), isPlainShape))
      return keepEncoded(value);
    return importList(list);
  }
  llvm_unreachable("unknown kind of attribute");
}

Attribute AttrImporter::importList(const tfgopt_AttrList *list) {
  SmallVector<Attribute> elements;
  for (upb_StringView text : items(tfgopt_AttrList_s, list))
    elements.push_back(builder.getStringAttr(str(text)));
  for (int64_t number : items(tfgopt_AttrList_i, list))
    elements.push_back(builder.getI64IntegerAttr(number));
  for (float number : items(tfgopt_AttrList_f, list))
    elements.push_back(importFloat(number));
  for (bool flag : items(tfgopt_AttrList_b, list))
    elements.push_back(builder.getBoolAttr(flag));
  for (int dtype : items(tfgopt_AttrList_type, list)) {
    Type type = importDType(dtype);
    elements.push_back(type ? TypeAttr::get(type) : Attribute());
  }
  for (const tfgopt_Shape *shape : items(tfgopt_AttrList_shape, list))
    elements.push_back(importShape(shape));
  for (const tfgopt_Tensor *tensor : items(tfgopt_AttrList_tensor, list))
    elements.push_back(importTensor(tensor));
  for (const tfgopt_NameAttrList *func : items(tfgopt_AttrList_func, list))
    elements.push_back(importFunc(func));
  if (llvm::is_contained(elements, Attribute()))
    return {};
  return builder.getArrayAttr(elements);
}

Attribute AttrImporter::importFloat(float value) {
  // Not through a double, which would change a signalling NaN.
  return FloatAttr::get(builder.getF32Type(), APFloat(value));
}

Attribute AttrImporter::importFunc(const tfgopt_NameAttrList *func) {
  DictionaryAttr attrs = importMap(items(tfgopt_NameAttrList_attr, func));
  if (!attrs)
    return {};
  return builder.getAttr<tf_type::FuncAttr>(
      SymbolRefAttr::get(builder.getContext(),
                         str(tfgopt_NameAttrList_name(func))),
      attrs);
}

Type AttrImporter::importDType(int number) {
  bool isRef = number > encoding::kRefOffset;
  std::optional<DType> dtype =
      tf_type::symbolizeDType(number - (isRef ? encoding::kRefOffset : 0));
  if (!dtype)
    return fail("unknown dtype " + Twine(number));
  if (isRef)
    return builder.getType<tf_type::RefType>(*dtype);
  return tf_type::getElementType(builder.getContext(), *dtype);
}

tf_type::ShapeAttr AttrImporter::importShape(const tfgopt_Shape *shape) {
  bool ranked = !shape || !tfgopt_Shape_unknown_rank(shape);
  SmallVector<int64_t> dims;
  if (ranked)
    dims = llvm::map_to_vector(items(tfgopt_Shape_dim, shape), tfgopt_Dim_size);
  return builder.getAttr<tf_type::ShapeAttr>(dims, ranked);
}

tf_type::FullTypeAttr
AttrImporter::importFullType(const tfgopt_FullTypeDef *type) {
  int number = tfgopt_FullTypeDef_type_id(type);
  std::optional<tf_type::FullTypeId> id = tf_type::symbolizeFullTypeId(number);
  if (!id)
    return fail("unknown full type " + Twine(number));
  SmallVector<Attribute> args;
  for (const tfgopt_FullTypeDef *arg : items(tfgopt_FullTypeDef_args, type))
    if (!args.emplace_back(importFullType(arg)))
      return {};
  Attribute attr;
  if (tfgopt_FullTypeDef_has_s(type))
    attr = builder.getStringAttr(str(tfgopt_FullTypeDef_s(type)));
  else if (tfgopt_FullTypeDef_has_i(type))
    attr = builder.getI64IntegerAttr(tfgopt_FullTypeDef_i(type));
  return builder.getAttr<tf_type::FullTypeAttr>(*id, args, attr);
}

ArrayAttr AttrImporter::importStrings(ArrayRef<upb_StringView> strings) {
  return builder.getStrArrayAttr(llvm::map_to_vector(strings, str));
}
