// The tensor half of AttrImporter. A tensor becomes
//   a blob that points into the input, if it is large;
//   a dense attribute, if its dtype has one;
//   a tensor_proto otherwise, and wherever a dense form would be far larger
//   than the input or would not export as it came.

#include "Target/GraphDef/AttrImporter.h"

#include "Dialect/TFType/Tensors.h"
#include "Evaluation/Shape.h"
#include "Target/GraphDef/Encoding.h"
#include "Target/GraphDef/TensorValues.h"
#include "Target/Protobuf/TextFormat.h"

using namespace tfgopt;
using namespace tfgopt::proto;
using tf_type::getByteSize;
using tf_type::kMinBlobSize;

RankedTensorType AttrImporter::importTensorType(int dtype,
                                                const tfgopt_Shape *proto) {
  Type elementType = importDType(dtype);
  if (!elementType)
    return {};
  tf_type::ShapeAttr shape = importShape(proto);
  if (!shape.getRanked() ||
      llvm::any_of(shape.getDims(), [](int64_t dim) { return dim < 0; }))
    return fail("the tensor's shape is not fully known");
  if (hasTooManyElements(shape.getDims()))
    return fail("the tensor's shape has too many elements");
  return RankedTensorType::get(shape.getDims(), elementType);
}

Attribute AttrImporter::importTensor(const tfgopt_Tensor *tensor) {
  RankedTensorType type = importTensorType(tfgopt_Tensor_dtype(tensor),
                                           tfgopt_Tensor_tensor_shape(tensor));
  if (!type)
    return {};
  if (isa<tf_type::RefType>(type.getElementType()))
    return keepAsProto(type, tensor);
  if (tfgopt_Tensor_tensor_content(tensor).size)
    return importContent(type, tensor);
  if (tf_type::getDType(type) == DType::String)
    return importStringValues(type, tensor);
  return importTypedValues(type, tensor);
}

/// Null, with no error, unless `tensor` is exactly one run of packed floats.
Attribute
AttrImporter::importPackedFloats(const tfgopt_FloatTensorView *tensor) {
  auto runs = items(tfgopt_FloatTensorView_float_val, tensor);
  if (runs.size() != 1 ||
      tfgopt_FloatTensorView_dtype(tensor) != tfgopt_DT_FLOAT ||
      tfgopt_FloatTensorView_tensor_content(tensor).size ||
      !getUnknownFields(tensor).empty())
    return {};
  RankedTensorType type = importTensorType(
      tfgopt_DT_FLOAT, tfgopt_FloatTensorView_tensor_shape(tensor));
  if (!type || runs[0].size < kMinBlobSize ||
      runs[0].size != type.getNumElements() * sizeof(float))
    return {};
  return tf_type::getBlobTensor(type, str(runs[0]), source.owner);
}

Attribute AttrImporter::importContent(RankedTensorType type,
                                      const tfgopt_Tensor *tensor) {
  StringRef content = str(tfgopt_Tensor_tensor_content(tensor));
  DType dtype = tf_type::getDType(type);
  if (!getByteSize(dtype))
    return keepAsProto(type, tensor);
  size_t expected = type.getNumElements() * getByteSize(dtype);
  if (content.size() != expected)
    return fail("the tensor holds " + Twine(content.size()) +
                " bytes, but its dtype and shape need " + Twine(expected));
  if (content.size() >= kMinBlobSize)
    return tf_type::getBlobTensor(type, content, source.owner);
  if (tf_type::hasDenseForm(dtype))
    return tf_type::getDenseTensor(type, content);
  return keepAsProto(type, tensor);
}

/// Returns whether to pad `storedCount` values to `count`, repeating the last.
static bool isWorthExpanding(size_t storedCount, size_t count) {
  constexpr size_t kAlwaysExpanded = 256;
  return storedCount <= count &&
         (storedCount <= 1 || count <= 2 * storedCount + kAlwaysExpanded);
}

Attribute AttrImporter::importStringValues(RankedTensorType type,
                                           const tfgopt_Tensor *tensor) {
  SmallVector<StringRef> values =
      llvm::map_to_vector(items(tfgopt_Tensor_string_val, tensor), str);
  size_t count = type.getNumElements();
  // MLIR would copy a long last value for each repeat.
  if (values.size() > count || (values.size() > 1 && values.size() < count))
    return keepAsProto(type, tensor);
  if (values.empty() && count)
    values.push_back("");
  return DenseStringElementsAttr::get(type, values);
}

Attribute AttrImporter::importTypedValues(RankedTensorType type,
                                          const tfgopt_Tensor *tensor) {
  DType dtype = tf_type::getDType(type);
  if (!tf_type::hasDenseForm(dtype))
    return keepAsProto(type, tensor);
  std::string bytes = packTypedValues(dtype, tensor);
  size_t size = getByteSize(dtype), count = type.getNumElements();
  size_t storedCount = bytes.size() / size;
  if (bytes.size() % size || !isWorthExpanding(storedCount, count))
    return keepAsProto(type, tensor);

  if (storedCount == 0 && count > 0)
    bytes.assign(size, 0);
  if (storedCount > 1)
    repeatLastValue(bytes, size, count);
  if (bytes.size() < kMinBlobSize)
    return tf_type::getDenseTensor(type, bytes);
  Source owned = Source::fromString(std::move(bytes));
  return tf_type::getBlobTensor(type, owned.bytes, owned.owner);
}

Attribute AttrImporter::keepAsProto(RankedTensorType type,
                                    const tfgopt_Tensor *tensor) {
  Arena arena;
  FailureOr<StringRef> wire = encode(tfgopt_Tensor_serialize, tensor, arena);
  if (failed(wire))
    return fail("the tensor nests too deeply");
  llvm::Expected<std::string> text =
      wireToText(*wire, getSchema("Tensor"), TextLayout::OneLine);
  if (!text)
    return fail(llvm::toString(text.takeError()));
  return builder.getAttr<tf_type::TensorProtoAttr>(
      type, encoding::kTensorPrefix.str() + *text);
}
