#include "Dialect/TFType/TFType.h"

using namespace tfgopt;
using namespace tfgopt::tf_type;

#include "dialects/TFTypeDialect.cpp.inc"
#include "dialects/TFTypeEnums.cpp.inc"

#define GET_TYPEDEF_CLASSES
#include "dialects/TFTypeTypes.cpp.inc"

void TFTypeDialect::initialize() {
  addTypes<
#define GET_TYPEDEF_LIST
#include "dialects/TFTypeTypes.cpp.inc"
      >();
  registerAttributes();
}

//===----------------------------------------------------------------------===//
// Syntax
//===----------------------------------------------------------------------===//

Type TFTypeDialect::parseType(DialectAsmParser &parser) const {
  SMLoc loc = parser.getCurrentLocation();
  StringRef keyword;
  Type type;
  if (generatedTypeParser(parser, &keyword, type).has_value())
    return type;
  if (StringRef stem = keyword; stem.consume_back("ref"))
    if (auto dtype = symbolizeDType(stem); dtype && *dtype != DType::Invalid)
      return RefType::get(getContext(), *dtype);
  parser.emitError(loc, "unknown type in TF graph dialect: ") << keyword;
  return {};
}

void TFTypeDialect::printType(Type type, DialectAsmPrinter &printer) const {
  if (failed(generatedTypePrinter(type, printer)))
    printer << stringifyDType(cast<RefType>(type).getDtype()) << "ref";
}

template <typename HandleType>
static Type parseHandleType(AsmParser &parser) {
  SMLoc loc = parser.getCurrentLocation();
  SmallVector<TensorType> subtypes;
  auto parseSubtype = [&]() -> ParseResult {
    TensorType &subtype = subtypes.emplace_back();
    if (parser.parseType(subtype))
      return failure();
    if (getDType(subtype) == DType::Invalid)
      return parser.emitError(loc, "invalid subtype: ") << subtype;
    return success();
  };
  if (succeeded(parser.parseOptionalLess()) &&
      (parser.parseCommaSeparatedList(parseSubtype) || parser.parseGreater())) {
    parser.emitError(loc, "invalid ") << HandleType::getMnemonic() << " type";
    return {};
  }
  return HandleType::get(parser.getContext(), subtypes);
}

static void printSubtypes(AsmPrinter &printer, ArrayRef<TensorType> subtypes) {
  if (subtypes.empty())
    return;
  printer << '<';
  llvm::interleaveComma(subtypes, printer);
  printer << '>';
}

Type ResourceType::parse(AsmParser &parser) {
  return parseHandleType<ResourceType>(parser);
}

void ResourceType::print(AsmPrinter &printer) const {
  printSubtypes(printer, getSubtypes());
}

Type VariantType::parse(AsmParser &parser) {
  return parseHandleType<VariantType>(parser);
}

void VariantType::print(AsmPrinter &printer) const {
  printSubtypes(printer, getSubtypes());
}

//===----------------------------------------------------------------------===//
// TensorFlow's dtypes
//===----------------------------------------------------------------------===//

Type tf_type::getElementType(MLIRContext *context, DType dtype) {
  Builder b(context);
  switch (dtype) {
    // clang-format off
  case DType::Invalid: return OpaqueTensorType::get(context);
  case DType::Bool: return b.getI1Type();
  case DType::Int2: return b.getIntegerType(2, /*isSigned=*/true);
  case DType::Int4: return b.getIntegerType(4, /*isSigned=*/true);
  case DType::Int8: return b.getIntegerType(8);
  case DType::Int16: return b.getIntegerType(16);
  case DType::Int32: return b.getIntegerType(32);
  case DType::Int64: return b.getIntegerType(64);
  case DType::UInt2: return b.getIntegerType(2, /*isSigned=*/false);
  case DType::UInt4: return b.getIntegerType(4, /*isSigned=*/false);
  case DType::UInt8: return b.getIntegerType(8, /*isSigned=*/false);
  case DType::UInt16: return b.getIntegerType(16, /*isSigned=*/false);
  case DType::UInt32: return b.getIntegerType(32, /*isSigned=*/false);
  case DType::UInt64: return b.getIntegerType(64, /*isSigned=*/false);
  case DType::Float4E2M1FN: return tf_type::Float4E2M1FNType::get(context);
  case DType::Float8E5M2: return b.getType<Float8E5M2Type>();
  case DType::Float8E4M3FN: return b.getType<Float8E4M3FNType>();
  case DType::Float8E4M3FNUZ: return b.getType<Float8E4M3FNUZType>();
  case DType::Float8E4M3B11FNUZ: return b.getType<Float8E4M3B11FNUZType>();
  case DType::Float8E5M2FNUZ: return b.getType<Float8E5M2FNUZType>();
  case DType::BFloat16: return b.getBF16Type();
  case DType::Half: return b.getF16Type();
  case DType::Float: return b.getF32Type();
  case DType::Double: return b.getF64Type();
  case DType::Complex64: return ComplexType::get(b.getF32Type());
  case DType::Complex128: return ComplexType::get(b.getF64Type());
  case DType::QInt8: return Qint8Type::get(context);
  case DType::QInt16: return Qint16Type::get(context);
  case DType::QInt32: return Qint32Type::get(context);
  case DType::QUInt8: return Quint8Type::get(context);
  case DType::QUInt16: return Quint16Type::get(context);
  case DType::String: return StringType::get(context);
  case DType::Resource: return ResourceType::get(context, {});
  case DType::Variant: return VariantType::get(context, {});
    // clang-format on
  }
  llvm_unreachable("unknown dtype");
}

DType tf_type::getDType(Type type) {
  if (auto unranked = dyn_cast<UnrankedTensorType>(type))
    type = unranked.getElementType();
  else if (auto ranked = dyn_cast<RankedTensorType>(type))
    type = ranked.getElementType();
  // The common cases first: the search below builds each candidate.
  if (isa<Float32Type>(type))
    return DType::Float;
  if (auto integer = dyn_cast<IntegerType>(type);
      integer && integer.isSignless()) {
    switch (integer.getWidth()) {
    case 1:
      return DType::Bool;
    case 32:
      return DType::Int32;
    case 64:
      return DType::Int64;
    }
  }
  if (auto ref = dyn_cast<RefType>(type))
    return ref.getDtype();
  if (isa<StringType>(type))
    return DType::String;
  if (isa<ResourceType>(type))
    return DType::Resource;
  if (isa<VariantType>(type))
    return DType::Variant;
  for (unsigned i = 1; i <= getMaxEnumValForDType(); ++i)
    if (getElementType(type.getContext(), DType(i)) == type)
      return DType(i);
  return DType::Invalid;
}

StringRef tf_type::getDTypeName(DType dtype) {
  switch (dtype) {
  case DType::Half:
    return "float16";
  case DType::Float:
    return "float32";
  case DType::Double:
    return "float64";
  default:
    return stringifyDType(dtype);
  }
}

unsigned tf_type::getByteSize(DType dtype) {
  switch (dtype) {
  case DType::Invalid:
  case DType::String:
  case DType::Resource:
  case DType::Variant:
    return 0;
  case DType::Int16:
  case DType::UInt16:
  case DType::QInt16:
  case DType::QUInt16:
  case DType::Half:
  case DType::BFloat16:
    return 2;
  case DType::Int32:
  case DType::UInt32:
  case DType::QInt32:
  case DType::Float:
    return 4;
  case DType::Int64:
  case DType::UInt64:
  case DType::Double:
  case DType::Complex64:
    return 8;
  case DType::Complex128:
    return 16;
  default: // Narrower types are not packed.
    return 1;
  }
}

Type tf_type::getUnrankedType(Type elementType) {
  if (isa<OpaqueTensorType>(elementType))
    return elementType;
  return UnrankedTensorType::get(elementType);
}

bool tf_type::areCastCompatible(Type lhs, Type rhs) {
  if (lhs == rhs)
    return true;
  if (isControl(lhs) || isControl(rhs))
    return false;
  if (isa<OpaqueTensorType>(lhs) || isa<OpaqueTensorType>(rhs))
    return true;
  if (failed(verifyCompatibleShape(lhs, rhs)))
    return false;

  Type left = getElementTypeOrSelf(lhs), right = getElementTypeOrSelf(rhs);
  auto leftResource = dyn_cast<ResourceType>(left);
  auto rightResource = dyn_cast<ResourceType>(right);
  if (leftResource && rightResource) {
    ArrayRef<TensorType> a = leftResource.getSubtypes();
    ArrayRef<TensorType> b = rightResource.getSubtypes();
    return a.empty() || b.empty() ||
           std::equal(a.begin(), a.end(), b.begin(), b.end(),
                      areCastCompatible);
  }
  DType dtype = getDType(left);
  return left == right || (dtype != DType::Invalid && dtype == getDType(right));
}
