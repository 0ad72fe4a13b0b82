#ifndef TFGOPT_TFTYPE_ATTRIBUTES_TD
#define TFGOPT_TFTYPE_ATTRIBUTES_TD

include "TFType/TFTypeDialect.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/BuiltinAttributeInterfaces.td"

class TFType_Attr<string name, string keyword, list<Trait> traits = []>
    : AttrDef<TFType_Dialect, name, traits> {
  let mnemonic = keyword;
}

def TFType_VersionAttr : TFType_Attr<"Version", "version"> {
  let summary = "the versions of a GraphDef";
  let description = [{
    `#tf_type.version<producer = 27, min_consumer = 12, bad_consumers = [14]>`.
    An empty `bad_consumers` is left out.
  }];
  let parameters = (ins "int32_t":$producer, "int32_t":$minConsumer,
                        ArrayRefParameter<"int32_t">:$badConsumers);
  let hasCustomAssemblyFormat = 1;
}

def TFType_FuncAttr : TFType_Attr<"Func", "func"> {
  let summary = "a function and the attributes to instantiate it with";
  let description = [{
    `#tf_type.func<@f, {T = f32}>`. An empty name is written `""`.
  }];
  let parameters = (ins "::mlir::SymbolRefAttr":$callee,
                        "::mlir::DictionaryAttr":$attrs);
  let hasCustomAssemblyFormat = 1;
}

def TFType_ShapeAttr : TFType_Attr<"Shape", "shape"> {
  let summary = "a partly known shape";
  let description = [{
    `#tf_type.shape<2x?x4>`, `<>` for a scalar and `<*>` for an unknown rank.
    Any negative size is unknown: a GraphDef's `-1` stays `-1`, and `?` is
    `ShapedType::kDynamic`.
  }];
  let parameters = (ins ArrayRefParameter<"int64_t">:$dims, "bool":$ranked);
  let hasCustomAssemblyFormat = 1;
  let extraClassDeclaration = [{
    /// The shape of `type`, with -1 for unknown sizes. Unranked if it has none.
    static ShapeAttr of(::mlir::Type type);

    /// The tensor type of this shape.
    ::mlir::TensorType toTensorType(::mlir::Type elementType) const;
  }];
}

def TFType_PlaceholderAttr : TFType_Attr<"Placeholder", "placeholder"> {
  let summary = "an attribute of the enclosing generic function";
  let description = [{ `#tf_type.placeholder<"T">`. }];
  let parameters = (ins "::mlir::StringAttr":$value);
  let assemblyFormat = "`<` $value `>`";
}

def TFType_FullTypeAttr : TFType_Attr<"FullType", "full_type"> {
  let summary = "an expression of TensorFlow's experimental type system";
  let description = [{
    `#tf_type.full_type<product<tensor<float>, array<var "T">>>`. Each term is
    a constructor, its optional arguments, and an optional string or integer.
  }];
  let parameters = (ins "::tfgopt::tf_type::FullTypeId":$id,
                        ArrayRefParameter<"::mlir::Attribute">:$args,
                        "::mlir::Attribute":$attr);
  let hasCustomAssemblyFormat = 1;
}

def TFType_TensorProtoAttr
    : TFType_Attr<"TensorProto", "tensor_proto", [ElementsAttrInterface]> {
  let summary = "a tensor kept as its TensorProto";
  let description = [{
    `#tf_type<tensor_proto : "0xHEX"> : tensor<3x!tf_type.qint8>`. The bytes
    are `tftensor$` followed by the message in protobuf's text format.
  }];
  let parameters = (ins AttributeSelfTypeParameter<"", "::mlir::ShapedType">:$type,
                        StringRefParameter<>:$value);
  let hasCustomAssemblyFormat = 1;
}

def TFType_GpuDeviceMetadataAttr
    : TFType_Attr<"GpuDeviceMetadata", "gpu_device_metadata"> {
  let summary = "the compute capability of a GPU";
  let description = [{
    `#tf_type.gpu_device_metadata<cc_major = 8, cc_minor = 0>`.
  }];
  let parameters = (ins "int32_t":$cc_major, "int32_t":$cc_minor);
  let assemblyFormat = "`<` struct(params) `>`";
}

#endif // TFGOPT_TFTYPE_ATTRIBUTES_TD
