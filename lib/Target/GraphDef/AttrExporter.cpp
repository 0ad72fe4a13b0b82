#include "Target/GraphDef/AttrExporter.h"

#include "Dialect/TFType/Tensors.h"
#include "Target/GraphDef/Encoding.h"
#include "Target/Protobuf/TextFormat.h"

using namespace tfgopt;
using namespace tfgopt::proto;
using namespace tfgopt::encoding;

LogicalResult AttrExporter::fail(const Twine &message) {
  error = message.str();
  return failure();
}

LogicalResult AttrExporter::failOn(Attribute attr) {
  std::string text;
  llvm::raw_string_ostream(text) << attr;
  return fail("a GraphDef cannot hold " + StringRef(text).take_front(200));
}

static upb_StringView copyToArena(StringRef bytes, upb_Arena *arena) {
  char *copy = static_cast<char *>(upb_Arena_Malloc(arena, bytes.size()));
  llvm::copy(bytes, copy);
  return view({copy, bytes.size()});
}

/// Decodes a copy of `bytes` into an existing message.
static LogicalResult mergeInto(void *message, const upb_MiniTable *table,
                               StringRef bytes, upb_Arena *arena) {
  return success(upb_Decode(bytes.data(), bytes.size(),
                            static_cast<upb_Message *>(message), table, nullptr,
                            0, arena) == kUpb_DecodeStatus_Ok);
}

//===----------------------------------------------------------------------===//
// Entries
//===----------------------------------------------------------------------===//

LogicalResult AttrExporter::appendNodeAttr(NamedAttribute attr, Rope &node) {
  auto cached = entryCache.find(attr);
  if (cached == entryCache.end()) {
    FailureOr<EncodedEntry> encoded = encodeEntry(attr);
    if (failed(encoded))
      return failure();
    cached = entryCache.try_emplace(attr, *encoded).first;
  }
  auto [head, content] = cached->second;
  node.beginField(field::kNodeAttr, head.size() + content.size());
  node.append(head);
  node.borrow(content);
  return success();
}

FailureOr<AttrExporter::EncodedEntry>
AttrExporter::encodeEntry(NamedAttribute attr) {
  Arena arena;
  StringRef key = attr.getName();
  key.consume_front(kEscapePrefix);
  tfgopt_AttrEntry *entry = tfgopt_AttrEntry_new(arena);
  if (failed(exportEntry(key, attr.getValue(), entry, arena)))
    return failure();

  if (!isa<DenseResourceElementsAttr>(attr.getValue())) {
    FailureOr<StringRef> bytes =
        encode(tfgopt_AttrEntry_serialize, entry, arena);
    if (failed(bytes))
      return fail("attribute '" + key + "' nests too deeply");
    return EncodedEntry{bytes->copy(allocator), {}};
  }

  // The content goes last at each level, so that it can follow a finished head.
  tfgopt_Tensor *tensor = tfgopt_AttrValue_mutable_tensor(
      tfgopt_AttrEntry_mutable_value(entry, arena), arena);
  StringRef content = str(tfgopt_Tensor_tensor_content(tensor));
  tfgopt_Tensor_clear_tensor_content(tensor);
  Rope tensorHead(encode(tfgopt_Tensor_serialize, tensor, arena)->str());
  tensorHead.beginField(field::kTensorContent, content.size());
  Rope valueHead, entryHead;
  valueHead.beginField(field::kValueTensor, tensorHead.size() + content.size());
  valueHead.append(tensorHead);
  entryHead.appendField(field::kEntryKey, key);
  entryHead.beginField(field::kEntryValue, valueHead.size() + content.size());
  entryHead.append(valueHead);
  return EncodedEntry{StringRef(entryHead.flatten()).copy(allocator), content};
}

LogicalResult AttrExporter::exportEntry(StringRef key, Attribute value,
                                        tfgopt_AttrEntry *entry,
                                        upb_Arena *arena) {
  tfgopt_AttrEntry_set_key(entry, view(key));
  if (failed(exportValue(value, tfgopt_AttrEntry_mutable_value(entry, arena),
                         arena)))
    return fail("attribute '" + key + "': " + error);
  return success();
}

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

static float toFloat(FloatAttr attr) {
  return attr.getType().isF32() ? attr.getValue().convertToFloat()
                                : float(attr.getValueAsDouble());
}

static int64_t toInt64(IntegerAttr attr) {
  APInt value = attr.getValue();
  return (attr.getType().isUnsignedInteger() ? value.zextOrTrunc(64)
                                             : value.sextOrTrunc(64))
      .getSExtValue();
}

LogicalResult AttrExporter::exportValue(Attribute attr, tfgopt_AttrValue *value,
                                        upb_Arena *arena) {
  if (auto text = dyn_cast<StringAttr>(attr)) {
    tfgopt_AttrValue_set_s(value, view(text));
  } else if (auto flag = dyn_cast<BoolAttr>(attr)) {
    tfgopt_AttrValue_set_b(value, flag.getValue());
  } else if (auto integer = dyn_cast<IntegerAttr>(attr)) {
    tfgopt_AttrValue_set_i(value, toInt64(integer));
  } else if (auto real = dyn_cast<FloatAttr>(attr)) {
    tfgopt_AttrValue_set_f(value, toFloat(real));
  } else if (auto type = dyn_cast<TypeAttr>(attr)) {
    FailureOr<int> dtype = exportDType(type.getValue());
    tfgopt_AttrValue_set_type(value, dtype.value_or(0));
    return dtype;
  } else if (auto shape = dyn_cast<tf_type::ShapeAttr>(attr)) {
    exportShape(shape, tfgopt_AttrValue_mutable_shape(value, arena), arena);
  } else if (auto placeholder = dyn_cast<tf_type::PlaceholderAttr>(attr)) {
    tfgopt_AttrValue_set_placeholder(value, view(placeholder.getValue()));
  } else if (auto func = dyn_cast<tf_type::FuncAttr>(attr)) {
    return exportFunc(func, tfgopt_AttrValue_mutable_func(value, arena), arena);
  } else if (auto array = dyn_cast<ArrayAttr>(attr)) {
    tfgopt_AttrList *list = tfgopt_AttrValue_mutable_list(value, arena);
    return success(llvm::all_of(array, [&](Attribute element) {
      return succeeded(exportElement(element, list, arena));
    }));
  } else if (auto tensor = dyn_cast<ElementsAttr>(attr)) {
    return exportTensor(tensor, tfgopt_AttrValue_mutable_tensor(value, arena),
                        arena);
  } else if (auto raw = dyn_cast<DictionaryAttr>(attr)) {
    auto bytes = raw.getAs<StringAttr>(kRawAttrValue);
    if (!bytes ||
        failed(mergeInto(value, &tfgopt__AttrValue_msg_init, bytes, arena)))
      return failOn(attr);
  } else if (!isa<UnitAttr>(attr)) {
    return failOn(attr);
  }
  return success();
}

LogicalResult AttrExporter::exportElement(Attribute attr, tfgopt_AttrList *list,
                                          upb_Arena *arena) {
  if (auto text = dyn_cast<StringAttr>(attr)) {
    tfgopt_AttrList_add_s(list, view(text), arena);
  } else if (auto flag = dyn_cast<BoolAttr>(attr)) {
    tfgopt_AttrList_add_b(list, flag.getValue(), arena);
  } else if (auto integer = dyn_cast<IntegerAttr>(attr)) {
    tfgopt_AttrList_add_i(list, toInt64(integer), arena);
  } else if (auto real = dyn_cast<FloatAttr>(attr)) {
    tfgopt_AttrList_add_f(list, toFloat(real), arena);
  } else if (auto type = dyn_cast<TypeAttr>(attr)) {
    FailureOr<int> dtype = exportDType(type.getValue());
    tfgopt_AttrList_add_type(list, dtype.value_or(0), arena);
    return dtype;
  } else if (auto shape = dyn_cast<tf_type::ShapeAttr>(attr)) {
    exportShape(shape, tfgopt_AttrList_add_shape(list, arena), arena);
  } else if (auto func = dyn_cast<tf_type::FuncAttr>(attr)) {
    return exportFunc(func, tfgopt_AttrList_add_func(list, arena), arena);
  } else if (auto tensor = dyn_cast<ElementsAttr>(attr)) {
    return exportTensor(tensor, tfgopt_AttrList_add_tensor(list, arena), arena);
  } else {
    return failOn(attr);
  }
  return success();
}

LogicalResult AttrExporter::exportFunc(tf_type::FuncAttr attr,
                                       tfgopt_NameAttrList *func,
                                       upb_Arena *arena) {
  tfgopt_NameAttrList_set_name(func, view(attr.getCallee().getRootReference()));
  for (NamedAttribute entry : attr.getAttrs())
    if (failed(exportEntry(entry.getName(), entry.getValue(),
                           tfgopt_NameAttrList_add_attr(func, arena), arena)))
      return failure();
  return success();
}

FailureOr<int> AttrExporter::exportDType(Type type) {
  Type element = getElementTypeOrSelf(type);
  DType dtype = tf_type::getDType(element);
  if (dtype == DType::Invalid && !isa<tf_type::OpaqueTensorType>(element))
    return failOn(TypeAttr::get(type));
  return int(dtype) + (isa<tf_type::RefType>(element) ? kRefOffset : 0);
}

void AttrExporter::exportShape(tf_type::ShapeAttr attr, tfgopt_Shape *shape,
                               upb_Arena *arena) {
  tfgopt_Shape_set_unknown_rank(shape, !attr.getRanked());
  for (int64_t dim : attr.getDims())
    tfgopt_Dim_set_size(tfgopt_Shape_add_dim(shape, arena),
                        ShapedType::isDynamic(dim) ? -1 : dim);
}

void AttrExporter::exportFullType(tf_type::FullTypeAttr attr,
                                  tfgopt_FullTypeDef *type, upb_Arena *arena) {
  tfgopt_FullTypeDef_set_type_id(type, int(attr.getId()));
  for (Attribute arg : attr.getArgs())
    exportFullType(cast<tf_type::FullTypeAttr>(arg),
                   tfgopt_FullTypeDef_add_args(type, arena), arena);
  if (auto text = dyn_cast_or_null<StringAttr>(attr.getAttr()))
    tfgopt_FullTypeDef_set_s(type, view(text));
  else if (auto integer = dyn_cast_or_null<IntegerAttr>(attr.getAttr()))
    tfgopt_FullTypeDef_set_i(type, toInt64(integer));
}

//===----------------------------------------------------------------------===//
// Tensors
//===----------------------------------------------------------------------===//

template <typename Stored, typename T>
static void addValues(bool (*add)(tfgopt_Tensor *, T, upb_Arena *),
                      StringRef bytes, tfgopt_Tensor *tensor,
                      upb_Arena *arena) {
  for (; !bytes.empty(); bytes = bytes.drop_front(sizeof(Stored))) {
    Stored value;
    std::memcpy(&value, bytes.data(), sizeof(Stored));
    add(tensor, value, arena);
  }
}

/// Writes `bytes` to the field that `dtype` uses.
static void setTypedValues(DType dtype, StringRef bytes, tfgopt_Tensor *t,
                           upb_Arena *arena) {
  switch (dtype) {
  case DType::Bool:
    return addValues<uint8_t>(tfgopt_Tensor_add_bool_val, bytes, t, arena);
  case DType::Int8:
    return addValues<int8_t>(tfgopt_Tensor_add_int_val, bytes, t, arena);
  case DType::UInt8:
    return addValues<uint8_t>(tfgopt_Tensor_add_int_val, bytes, t, arena);
  case DType::Int16:
    return addValues<int16_t>(tfgopt_Tensor_add_int_val, bytes, t, arena);
  case DType::UInt16:
    return addValues<uint16_t>(tfgopt_Tensor_add_int_val, bytes, t, arena);
  case DType::Int32:
    return addValues<int32_t>(tfgopt_Tensor_add_int_val, bytes, t, arena);
  case DType::UInt32:
    return addValues<uint32_t>(tfgopt_Tensor_add_uint32_val, bytes, t, arena);
  case DType::Int64:
    return addValues<int64_t>(tfgopt_Tensor_add_int64_val, bytes, t, arena);
  case DType::UInt64:
    return addValues<uint64_t>(tfgopt_Tensor_add_uint64_val, bytes, t, arena);
  case DType::Half:
  case DType::BFloat16:
    return addValues<uint16_t>(tfgopt_Tensor_add_half_val, bytes, t, arena);
  case DType::Float:
    return addValues<float>(tfgopt_Tensor_add_float_val, bytes, t, arena);
  case DType::Double:
    return addValues<double>(tfgopt_Tensor_add_double_val, bytes, t, arena);
  case DType::Complex64:
    return addValues<float>(tfgopt_Tensor_add_scomplex_val, bytes, t, arena);
  case DType::Complex128:
    return addValues<double>(tfgopt_Tensor_add_dcomplex_val, bytes, t, arena);
  default:
    return tfgopt_Tensor_set_float8_val(t, copyToArena(bytes, arena));
  }
}

static void setDenseValues(DenseIntOrFPElementsAttr attr, tfgopt_Tensor *tensor,
                           upb_Arena *arena) {
  // Converters read shapes, strides and axes without the rule that the last
  // value repeats, so a splat this small is written in full.
  constexpr size_t kMaxExpandedSplat = 32;

  std::string storage;
  StringRef bytes = tf_type::getDenseBytes(attr, storage);
  DType dtype = tf_type::getDType(attr.getType());
  size_t count = attr.getNumElements();
  if (attr.isSplat() && count > 0) {
    if (count == 1 || count > kMaxExpandedSplat / bytes.size())
      return setTypedValues(dtype, bytes, tensor, arena);
    std::string element = bytes.str();
    storage.clear();
    for (size_t i = 0; i < count; ++i)
      storage += element;
    bytes = storage;
  }
  tfgopt_Tensor_set_tensor_content(
      tensor, storage.empty() ? view(bytes) : copyToArena(bytes, arena));
}

LogicalResult AttrExporter::exportTensor(ElementsAttr attr,
                                         tfgopt_Tensor *tensor,
                                         upb_Arena *arena) {
  if (auto encoded = dyn_cast<tf_type::TensorProtoAttr>(attr))
    return exportTensorProto(encoded, tensor, arena);
  auto type = dyn_cast<RankedTensorType>(attr.getType());
  DType dtype = type ? tf_type::getDType(type) : DType::Invalid;
  if (dtype == DType::Invalid)
    return failOn(TypeAttr::get(attr.getType()));
  tfgopt_Tensor_set_dtype(tensor, int(dtype));
  exportShape(tf_type::ShapeAttr::of(type),
              tfgopt_Tensor_mutable_tensor_shape(tensor, arena), arena);

  if (auto blob = dyn_cast<DenseResourceElementsAttr>(attr)) {
    std::optional<StringRef> bytes = tf_type::getBlobBytes(blob);
    if (!bytes)
      return fail("the data of its dense_resource is missing or has the "
                  "wrong size; was it elided when the IR was printed?");
    tfgopt_Tensor_set_tensor_content(tensor, view(*bytes));
  } else if (auto strings = dyn_cast<DenseStringElementsAttr>(attr);
             strings && dtype == DType::String) {
    for (StringRef text : strings.getRawStringData().take_front(strings.size()))
      tfgopt_Tensor_add_string_val(tensor, view(text), arena);
  } else if (auto dense = dyn_cast<DenseIntOrFPElementsAttr>(attr);
             dense &&
             (tf_type::hasDenseForm(dtype) || tf_type::isFloat8(dtype))) {
    setDenseValues(dense, tensor, arena);
  } else {
    return failOn(attr);
  }
  return success();
}

LogicalResult AttrExporter::exportTensorProto(tf_type::TensorProtoAttr attr,
                                              tfgopt_Tensor *tensor,
                                              upb_Arena *arena) {
  StringRef text = attr.getValue();
  if (!text.consume_front(kTensorPrefix))
    return fail("its tensor_proto does not start with '" + kTensorPrefix + "'");
  llvm::Expected<std::string> wire = textToWire(text, getSchema("Tensor"));
  if (!wire)
    return fail("its tensor_proto: " + llvm::toString(wire.takeError()));
  if (failed(mergeInto(tensor, &tfgopt__Tensor_msg_init, *wire, arena)))
    return fail("its tensor_proto is not a valid TensorProto");
  return success();
}
