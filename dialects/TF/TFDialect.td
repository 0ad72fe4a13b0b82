#ifndef TFGOPT_TF_DIALECT_TD
#define TFGOPT_TF_DIALECT_TD

include "TFType/TFTypeAttributes.td"
include "TFType/TFTypeEnums.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def TF_Dialect : Dialect {
  let name = "tf";
  let cppNamespace = "::tfgopt::tf";
  let summary = "TensorFlow's ops, in typed SSA form";
  let description = [{
    The ops live in `func.func`, and their effects happen in the order in which
    they are written. They have no control tokens. A node's name is its location,
    and its device is the attribute `device`. Attributes that the types imply,
    such as `T` and `N`, are left out.

    ```mlir
    %y = "tf.MatMul"(%x, %w) <{transpose_b = true}>
        : (tensor<?x4xf32>, tensor<2x4xf32>) -> tensor<?x2xf32> loc("y")
    ```

    Each op of TensorFlow is checked against its signature and its shape
    function. Any other `tf.*` op is allowed, and has unknown effects.
  }];
  let dependentDialects = ["::tfgopt::tf_type::TFTypeDialect",
                           "::tfgopt::dtensor::DTensorDialect"];
  let hasConstantMaterializer = 1;
  let hasOperationInterfaceFallback = 1;
  let extraClassDeclaration = [{
  private:
#define TFGOPT_FAMILY(name) void register##name##Ops();
#include "dialects/TFFamilies.inc"
#undef TFGOPT_FAMILY
    void registerOwnOps();
    /// Registers the rest of TensorFlow's ops, which have no class.
    void registerGenericOps();

    ::mlir::TypeIDAllocator genericOpIds;
  }];
}

// Checks the op against its signature in OpRegistry.td and its shape function.
def TF_MatchesSignature : NativeOpTrait<"MatchesSignature"> {
  let cppNamespace = "::tfgopt::tf";
}

// Effects and folders follow from the op's record, and come from the dialect.
class TF_Op<string mnemonic, list<Trait> traits = [], bit hasProperties = true>
    : Op<TF_Dialect, mnemonic, traits> {
  // In bytecode the properties are one dictionary, which stays readable when an
  // op gains an attribute or a class.
  let useCustomPropertiesEncoding = hasProperties;
  let extraClassDefinition = !if(hasProperties, [{
    ::llvm::LogicalResult
    $cppClass::readProperties(::mlir::DialectBytecodeReader &reader,
                              ::mlir::OperationState &state) {
      return readPropertiesAs<Properties>(reader, state);
    }
    void $cppClass::writeProperties(::mlir::DialectBytecodeWriter &writer) {
      writer.writeOptionalAttribute((*this)->getPropertiesAsAttribute());
    }
  }], "");
}

// A tensor whose dtype has its bit set in `mask`. With 0, any tensor.
class TF_TensorOf<int mask> : Type<
    CPred<"::tfgopt::tf::isTensorOf($_self, " # mask # "u)">,
    !if(!eq(mask, 0), "tensor", "tensor of " # !interleave(
        !foreach(dtype, !filter(d, TFType_DType.enumerants,
                                !and(!srl(mask, d.value), 1)), dtype.str),
        " or ")),
    "::mlir::TensorType">;

defvar TF_Tensor = TF_TensorOf<0>;

#endif // TFGOPT_TF_DIALECT_TD
