#include "Target/GraphDef/TensorValues.h"

#include "Dialect/TFType/Tensors.h"
#include "Target/GraphDef/AttrImporter.h"
#include "Target/GraphDef/Encoding.h"
#include "Target/Protobuf/TextFormat.h"
#include "Target/Protobuf/Varint.h"
#include "llvm/Support/FormatVariadic.h"

using namespace tfgopt;
using namespace tfgopt::proto;

template <typename Stored, typename T>
static std::string pack(ArrayRef<T> values) {
  std::string bytes(values.size() * sizeof(Stored), 0);
  for (auto [i, value] : llvm::enumerate(values)) {
    Stored stored = static_cast<Stored>(value);
    std::memcpy(&bytes[i * sizeof(Stored)], &stored, sizeof(Stored));
  }
  return bytes;
}

std::string tfgopt::packTypedValues(DType dtype, const tfgopt_Tensor *tensor) {
  switch (dtype) {
  case DType::Bool:
    return pack<uint8_t>(items(tfgopt_Tensor_bool_val, tensor));
  case DType::Int16:
  case DType::UInt16:
  case DType::QInt16:
  case DType::QUInt16:
    return pack<uint16_t>(items(tfgopt_Tensor_int_val, tensor));
  case DType::Int32:
  case DType::QInt32:
    return pack<int32_t>(items(tfgopt_Tensor_int_val, tensor));
  case DType::UInt32:
    return pack<uint32_t>(items(tfgopt_Tensor_uint32_val, tensor));
  case DType::Int64:
    return pack<int64_t>(items(tfgopt_Tensor_int64_val, tensor));
  case DType::UInt64:
    return pack<uint64_t>(items(tfgopt_Tensor_uint64_val, tensor));
  case DType::Half:
  case DType::BFloat16:
    return pack<uint16_t>(items(tfgopt_Tensor_half_val, tensor));
  case DType::Float:
    return pack<float>(items(tfgopt_Tensor_float_val, tensor));
  case DType::Double:
    return pack<double>(items(tfgopt_Tensor_double_val, tensor));
  case DType::Complex64:
    return pack<float>(items(tfgopt_Tensor_scomplex_val, tensor));
  case DType::Complex128:
    return pack<double>(items(tfgopt_Tensor_dcomplex_val, tensor));
  default:
    return tf_type::isFloat8(dtype)
               ? str(tfgopt_Tensor_float8_val(tensor)).str()
               : pack<uint8_t>(items(tfgopt_Tensor_int_val, tensor));
  }
}

void tfgopt::repeatLastValue(std::string &bytes, size_t size, size_t count) {
  std::string last = bytes.substr(bytes.size() - size);
  bytes.reserve(count * size);
  while (bytes.size() < count * size)
    bytes += last;
}

//===----------------------------------------------------------------------===//
// Decoding
//===----------------------------------------------------------------------===//

template <typename... Args>
static llvm::Error fail(const char *format, Args &&...args) {
  return llvm::createStringError(
      llvm::formatv(format, std::forward<Args>(args)...).str());
}

static llvm::Error reserveRepeats(uint64_t repeats, uint64_t size,
                                  uint64_t &budget) {
  if (repeats > budget / size)
    return fail("repeating its last value {0} times would take over 1 GiB, "
                "with the constants before it",
                repeats);
  budget -= repeats * size;
  return llvm::Error::success();
}

static bool canBeDense(DType dtype) {
  return tf_type::hasDenseForm(dtype) || tf_type::isFloat8(dtype);
}

/// All the lengths come first, as varints, and then all the bytes.
static llvm::Expected<SmallVector<StringRef>> splitStrings(StringRef content,
                                                           uint64_t count) {
  SmallVector<uint64_t> lengths;
  for (std::optional<uint64_t> length;
       lengths.size() < count && (length = takeVarint(content));)
    lengths.push_back(*length);
  SmallVector<StringRef> strings;
  for (uint64_t length : lengths) {
    if (length > content.size())
      break;
    strings.push_back(content.take_front(length));
    content = content.drop_front(length);
  }
  if (strings.size() != count || !content.empty())
    return fail("its tensor_content is not {0} strings", count);
  return strings;
}

static llvm::Expected<ElementsAttr>
decodeStrings(ShapedType type, const tfgopt_Tensor *tensor, uint64_t &budget) {
  uint64_t count = type.getNumElements();
  SmallVector<StringRef> values;
  if (StringRef content = str(tfgopt_Tensor_tensor_content(tensor));
      !content.empty()) {
    if (llvm::Error error = splitStrings(content, count).moveInto(values))
      return error;
  } else {
    values = llvm::map_to_vector(
        items(tfgopt_Tensor_string_val, tensor).take_front(count), str);
  }
  if (values.empty() && count)
    values.push_back("");
  if (values.size() > 1) {
    StringRef last = values.back();
    if (llvm::Error error = reserveRepeats(count - values.size(),
                                           sizeof(last) + last.size(), budget))
      return error;
    values.resize(count, last);
  }
  return DenseStringElementsAttr::get(type, values);
}

static llvm::Expected<ElementsAttr> decodeNumbers(ElementsAttr value,
                                                  const tfgopt_Tensor *tensor,
                                                  uint64_t &budget) {
  ShapedType type = value.getShapedType();
  DType dtype = tf_type::getDType(type);
  uint64_t size = tf_type::getByteSize(dtype), count = type.getNumElements();
  if (StringRef content = str(tfgopt_Tensor_tensor_content(tensor));
      !content.empty()) {
    if (content.size() != count * size)
      return fail("its tensor_content has {0} bytes, but {1} needs {2}",
                  content.size(), Type(type), count * size);
    return canBeDense(dtype) ? tf_type::getDenseTensor(type, content) : value;
  }
  std::string bytes = packTypedValues(dtype, tensor);
  if (bytes.size() % size)
    return fail("it has a real part with no imaginary one");
  if (!canBeDense(dtype))
    return value;
  // TensorFlow ignores extra values, and takes none to mean zeros.
  bytes.resize(std::min(count * size, std::max<uint64_t>(bytes.size(), size)));
  if (bytes.size() > size) {
    if (llvm::Error error =
            reserveRepeats(count - bytes.size() / size, size, budget))
      return error;
    repeatLastValue(bytes, size, count);
  }
  return tf_type::getDenseTensor(type, bytes);
}

static llvm::Expected<ElementsAttr> decodeProto(tf_type::TensorProtoAttr attr,
                                                uint64_t &budget) {
  StringRef text = attr.getValue();
  if (!text.consume_front(encoding::kTensorPrefix))
    return fail("its payload does not start with '{0}'",
                encoding::kTensorPrefix);
  llvm::Expected<std::string> wire = textToWire(text, getSchema("Tensor"));
  if (!wire)
    return fail("its payload is not a TensorProto: {0}",
                llvm::toString(wire.takeError()));
  Arena arena;
  const tfgopt_Tensor *tensor = decode(tfgopt_Tensor_parse_ex, *wire, arena);
  if (!tensor)
    return fail("its payload is not a TensorProto");

  AttrImporter importer(attr.getContext(), {});
  RankedTensorType type = importer.importTensorType(
      tfgopt_Tensor_dtype(tensor), tfgopt_Tensor_tensor_shape(tensor));
  if (!type)
    return fail("{0}", importer.getError());
  ShapedType declared = attr.getType();
  if (!declared.hasRank() || type.getShape() != declared.getShape() ||
      tf_type::getDType(type) != tf_type::getDType(declared))
    return fail("its payload is a {0}, but its type is {1}", Type(type),
                Type(declared));

  DType dtype = tf_type::getDType(type);
  if (isa<tf_type::RefType>(declared.getElementType()) ||
      (dtype != DType::String && !tf_type::getByteSize(dtype)))
    return attr;
  return dtype == DType::String ? decodeStrings(declared, tensor, budget)
                                : decodeNumbers(attr, tensor, budget);
}

llvm::Expected<ElementsAttr> tfgopt::decodeTensor(ElementsAttr value,
                                                  uint64_t &budget) {
  if (auto encoded = dyn_cast<tf_type::TensorProtoAttr>(value))
    return decodeProto(encoded, budget);
  auto blob = dyn_cast<DenseResourceElementsAttr>(value);
  if (!blob)
    return value;
  std::optional<StringRef> bytes = tf_type::getBlobBytes(blob);
  if (!bytes)
    return fail("the data of its dense_resource is missing or has the wrong "
                "size; was it elided when the IR was printed?");
  if (!canBeDense(tf_type::getDType(blob.getType())))
    return value;
  return tf_type::getDenseTensor(blob.getType(), *bytes);
}
