#ifndef TFGOPT_TFG_DIALECT_TD
#define TFGOPT_TFG_DIALECT_TD

include "TFType/TFTypeAttributes.td"
include "mlir/IR/OpBase.td"

def TFG_Dialect : Dialect {
  let name = "tfg";
  let cppNamespace = "::tfgopt::tfg";
  let summary = "TensorFlow graphs, without loss";
  let description = [{
    A module holds at most one `tfg.graph` and any number of `tfg.func`. Their
    bodies are graph regions: order has no meaning, and edges may form cycles.

    A node of op type `X` is the unregistered op `tfg.X`. It takes its data
    inputs and then its control inputs, and gives its outputs and then one
    control token:

    ```mlir
    %y, %ctl = Relu(%x) [%ready] device("/CPU:0") name("y") {T = f32}
        : (tensor<*xf32>) -> (tensor<*xf32>)
    ```
  }];
  let dependentDialects = ["::tfgopt::tf_type::TFTypeDialect"];
  let hasOperationInterfaceFallback = 1;
  let useDefaultAttributePrinterParser = 1;
  let extraClassDeclaration = [{
    std::optional<ParseOpHook>
    getParseOperationHook(::llvm::StringRef opName) const override;
    ::llvm::unique_function<void(::mlir::Operation *, ::mlir::OpAsmPrinter &)>
    getOperationPrinter(::mlir::Operation *op) const override;

    /// Passes ask this of every node many times, so it avoids the op's string.
    const OpInfo *getOpInfo(::mlir::OperationName name) {
      return opInfos.lookup(name);
    }

    /// The attribute names that are looked for most often.
    ::mlir::StringAttr nameKey, fedKey;

  private:
    OpInfoCache opInfos;

    void registerStructuralOps();
    void registerFunctionalOps();
    void registerRegionOps();
  }];
}

def TFG_RegionAttr : AttrDef<TFG_Dialect, "Region"> {
  let mnemonic = "region_attrs";
  let summary = "the attributes of the function that a region came from";
  let description = [{
    `#tfg.region_attrs<{...} [...] [...]>`: the dictionary of the function, one
    for each argument, and one for each result.
  }];
  let parameters = (ins "::mlir::DictionaryAttr":$attrs,
                        "::mlir::ArrayAttr":$argAttrs,
                        "::mlir::ArrayAttr":$resAttrs);
  let assemblyFormat = "`<` $attrs $argAttrs $resAttrs `>`";
  let genVerifyDecl = 1;
}

class TFG_Op<string mnemonic, list<Trait> traits = []>
    : Op<TFG_Dialect, mnemonic, traits>;

def TFG_Control
    : Type<CPred<"::llvm::isa<::tfgopt::tf_type::ControlType>($_self)">,
           "control token">,
      BuildableType<"$_builder.getType<::tfgopt::tf_type::ControlType>()">;

def TFG_OpaqueTensor
    : Type<CPred<"::llvm::isa<::tfgopt::tf_type::OpaqueTensorType>($_self)">,
           "opaque tensor">,
      BuildableType<"$_builder.getType<::tfgopt::tf_type::OpaqueTensorType>()">;

def TFG_Tensor : AnyTypeOf<[AnyTensor, TFG_OpaqueTensor]>;
def TFG_TensorOrControl : AnyTypeOf<[TFG_Tensor, TFG_Control]>;

#endif // TFGOPT_TFG_DIALECT_TD
