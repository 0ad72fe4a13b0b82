#ifndef TFGOPT_TFTYPE_TYPES_TD
#define TFGOPT_TFTYPE_TYPES_TD

include "TFType/TFTypeDialect.td"
include "mlir/IR/AttrTypeBase.td"

class TFType_Type<string name, string keyword, string doc>
    : TypeDef<TFType_Dialect, name> {
  let mnemonic = keyword;
  let summary = doc;
}

def TFType_Control : TFType_Type<"Control", "control", "control token"> {
  let description = [{
    The last result of every node. A node that takes the token as an operand
    waits until its producer has run.
  }];
}

def TFType_OpaqueTensor : TFType_Type<"OpaqueTensor", "tensor", "opaque tensor"> {
  let description = [{
    A tensor of unknown dtype and shape. In a generic function it stands for
    all the outputs of a node. As an element type it is `DT_INVALID`.
  }];
}

def TFType_String : TFType_Type<"String", "string", "byte string">;
def TFType_Qint8 : TFType_Type<"Qint8", "qint8", "quantized int8">;
def TFType_Qint16 : TFType_Type<"Qint16", "qint16", "quantized int16">;
def TFType_Qint32 : TFType_Type<"Qint32", "qint32", "quantized int32">;
def TFType_Quint8 : TFType_Type<"Quint8", "quint8", "quantized uint8">;
def TFType_Quint16 : TFType_Type<"Quint16", "quint16", "quantized uint16">;
def TFType_Float4E2M1FN
    : TFType_Type<"Float4E2M1FN", "float4e2m1fn", "4-bit float">;

class TFType_HandleType<string name, string keyword, string doc>
    : TFType_Type<name, keyword, doc> {
  let description = [{
    The optional subtypes describe the tensors behind the handle, as in
    `<tensor<2xf32>, tensor<?xi32>>`.
  }];
  let parameters = (ins ArrayRefParameter<"::mlir::TensorType">:$subtypes);
  let hasCustomAssemblyFormat = 1;
}

def TFType_Resource
    : TFType_HandleType<"Resource", "resource", "handle to mutable state">;
def TFType_Variant
    : TFType_HandleType<"Variant", "variant", "value of a C++ type">;

def TFType_Ref : TypeDef<TFType_Dialect, "Ref"> {
  let typeName = "tf_type.ref";
  let summary = "reference to the buffer of a TF1 variable";
  let description = [{
    Written as the name of the dtype followed by `ref`, as in
    `!tf_type.f32ref` or `!tf_type.int64ref`.
  }];
  let parameters = (ins "::tfgopt::tf_type::DType":$dtype);
}

#endif // TFGOPT_TFTYPE_TYPES_TD
