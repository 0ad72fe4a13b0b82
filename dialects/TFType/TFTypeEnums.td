#ifndef TFGOPT_TFTYPE_ENUMS_TD
#define TFGOPT_TFTYPE_ENUMS_TD

include "mlir/IR/EnumAttr.td"

class TFType_Enum<string name, string doc, list<I32EnumAttrCase> cases>
    : I32EnumAttr<name, doc, cases> {
  let cppNamespace = "::tfgopt::tf_type";
  let genSpecializedAttr = 0;
}

// The numbers are those of TensorFlow's DataType. The strings are the stems of
// the ref types' names.
def TFType_DType : TFType_Enum<"DType", "element type of a tensor", [
    I32EnumAttrCase<"Invalid", 0, "invalid">,
    I32EnumAttrCase<"Float", 1, "f32">,
    I32EnumAttrCase<"Double", 2, "f64">,
    I32EnumAttrCase<"Int32", 3, "int32">,
    I32EnumAttrCase<"UInt8", 4, "uint8">,
    I32EnumAttrCase<"Int16", 5, "int16">,
    I32EnumAttrCase<"Int8", 6, "int8">,
    I32EnumAttrCase<"String", 7, "string">,
    I32EnumAttrCase<"Complex64", 8, "complex64">,
    I32EnumAttrCase<"Int64", 9, "int64">,
    I32EnumAttrCase<"Bool", 10, "bool">,
    I32EnumAttrCase<"QInt8", 11, "qint8">,
    I32EnumAttrCase<"QUInt8", 12, "quint8">,
    I32EnumAttrCase<"QInt32", 13, "qint32">,
    I32EnumAttrCase<"BFloat16", 14, "bfloat16">,
    I32EnumAttrCase<"QInt16", 15, "qint16">,
    I32EnumAttrCase<"QUInt16", 16, "quint16">,
    I32EnumAttrCase<"UInt16", 17, "uint16">,
    I32EnumAttrCase<"Complex128", 18, "complex128">,
    I32EnumAttrCase<"Half", 19, "half">,
    I32EnumAttrCase<"Resource", 20, "resource">,
    I32EnumAttrCase<"Variant", 21, "variant">,
    I32EnumAttrCase<"UInt32", 22, "uint32">,
    I32EnumAttrCase<"UInt64", 23, "uint64">,
    I32EnumAttrCase<"Float8E5M2", 24, "float8e5m2">,
    I32EnumAttrCase<"Float8E4M3FN", 25, "float8e4m3fn">,
    I32EnumAttrCase<"Float8E4M3FNUZ", 26, "float8e4m3fnuz">,
    I32EnumAttrCase<"Float8E4M3B11FNUZ", 27, "float8e4m3b11fnuz">,
    I32EnumAttrCase<"Float8E5M2FNUZ", 28, "float8e5m2fnuz">,
    I32EnumAttrCase<"Int4", 29, "int4">,
    I32EnumAttrCase<"UInt4", 30, "uint4">,
    I32EnumAttrCase<"Int2", 31, "int2">,
    I32EnumAttrCase<"UInt2", 32, "uint2">,
    I32EnumAttrCase<"Float4E2M1FN", 33, "float4e2m1fn">]>;

def TFType_FullTypeId : TFType_Enum<"FullTypeId", "full type constructor", [
    I32EnumAttrCase<"Unset", 0, "unset">,
    I32EnumAttrCase<"Var", 1, "var">,
    I32EnumAttrCase<"Any", 2, "any">,
    I32EnumAttrCase<"Product", 3, "product">,
    I32EnumAttrCase<"Named", 4, "named">,
    I32EnumAttrCase<"ForEach", 20, "for_each">,
    I32EnumAttrCase<"Callable", 100, "callable">,
    I32EnumAttrCase<"Bool", 200, "bool">,
    I32EnumAttrCase<"Uint8", 201, "uint8">,
    I32EnumAttrCase<"Uint16", 202, "uint16">,
    I32EnumAttrCase<"Uint32", 203, "uint32">,
    I32EnumAttrCase<"Uint64", 204, "uint64">,
    I32EnumAttrCase<"Int8", 205, "int8">,
    I32EnumAttrCase<"Int16", 206, "int16">,
    I32EnumAttrCase<"Int32", 207, "int32">,
    I32EnumAttrCase<"Int64", 208, "int64">,
    I32EnumAttrCase<"Half", 209, "half">,
    I32EnumAttrCase<"Float", 210, "float">,
    I32EnumAttrCase<"Double", 211, "double">,
    I32EnumAttrCase<"Complex64", 212, "complex64">,
    I32EnumAttrCase<"Complex128", 213, "complex128">,
    I32EnumAttrCase<"String", 214, "string">,
    I32EnumAttrCase<"Bfloat16", 215, "bfloat16">,
    I32EnumAttrCase<"Tensor", 1000, "tensor">,
    I32EnumAttrCase<"Array", 1001, "array">,
    I32EnumAttrCase<"Optional", 1002, "optional">,
    I32EnumAttrCase<"Literal", 1003, "literal">,
    I32EnumAttrCase<"Encoded", 1004, "encoded">,
    I32EnumAttrCase<"ShapeTensor", 1005, "shape_tensor">,
    I32EnumAttrCase<"Dataset", 10102, "dataset">,
    I32EnumAttrCase<"Ragged", 10103, "ragged">,
    I32EnumAttrCase<"Iterator", 10104, "iterator">,
    I32EnumAttrCase<"MutexLock", 10202, "mutex_lock">,
    I32EnumAttrCase<"LegacyVariant", 10203, "legacy_variant">]>;

#endif // TFGOPT_TFTYPE_ENUMS_TD
