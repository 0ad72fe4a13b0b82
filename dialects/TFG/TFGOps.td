// The ops that give a module its structure. They are not TensorFlow nodes.

#ifndef TFGOPT_TFG_OPS_TD
#define TFGOPT_TFG_OPS_TD

include "TFG/TFGDialect.td"
include "mlir/IR/OpAsmInterface.td"
include "mlir/IR/RegionKindInterface.td"
include "mlir/Interfaces/FunctionInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def TFG_GraphOp : TFG_Op<"graph",
    !listconcat([IsolatedFromAbove, NoRegionArguments, OpAsmOpInterface],
                GraphRegionNoTerminator.traits)> {
  let summary = "The top-level nodes of a GraphDef";
  let description = [{
    Any node here may be fed or fetched, so all of them count as having
    effects. `tfg-lift-graph-to-func` states which ones are.

    ```mlir
    tfg.graph #tf_type.version<producer = 27, min_consumer = 0> {
      %x, %ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<*xf32>)
    }
    ```
  }];
  let arguments = (ins TFType_VersionAttr:$version);
  let regions = (region SizedRegion<1>:$nodes);
  let assemblyFormat = "qualified($version) attr-dict-with-keyword $nodes";
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    static ::llvm::StringRef getDefaultDialect() { return "tfg"; }
  }];
}

def TFG_FuncOp : TFG_Op<"func", [
    FunctionOpInterface, IsolatedFromAbove, RegionKindInterface,
    HasOnlyGraphRegion,
    DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmBlockArgumentNames"]>]> {
  let summary = "A function of the graph's library";
  let description = [{
    Each written argument `%x` is two block arguments: its value, and then the
    control token `%x.ctl`.

    A `generic` function has attributes that are bound when it is called. Its
    values are all `!tf_type.tensor`, and `get_result` selects among a node's
    outputs.

    ```mlir
    tfg.func @twice(%x: tensor<*xf32> {tfg.name = "x"})
        -> (tensor<*xf32> {tfg.name = "y"}) {
      %sum, %ctl = AddV2(%x, %x) name("sum") {T = f32}
          : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
      return(%sum) : tensor<*xf32>
    }
    ```
  }];
  let arguments = (ins
    SymbolNameAttr:$sym_name,
    TypeAttrOf<FunctionType>:$function_type,
    UnitAttr:$generic,
    OptionalAttr<DictArrayAttr>:$arg_attrs,
    OptionalAttr<DictArrayAttr>:$res_attrs,
    OptionalAttr<StrAttr>:$description,
    UnitAttr:$is_stateful,
    OptionalAttr<FlatSymbolRefAttr>:$gradient,
    OptionalAttr<I32ElementsAttr>:$resource_arg_unique_ids_keys,
    OptionalAttr<I32ElementsAttr>:$resource_arg_unique_ids_values,
    OptionalAttr<StrArrayAttr>:$control_output);
  let regions = (region MaxSizedRegion<1>:$body);
  let skipDefaultBuilders = 1;
  let builders = [
    // Also creates the block. `inputs` leaves out the control tokens.
    OpBuilder<(ins "::llvm::StringRef":$name, "::mlir::TypeRange":$inputs,
                   "::mlir::TypeRange":$results)>
  ];
  let hasCustomAssemblyFormat = 1;
  let hasCanonicalizeMethod = 1;
  let extraClassDeclaration = [{
    static ::llvm::StringRef getDefaultDialect() { return "tfg"; }

    ::mlir::Block &getBlock() { return getBody().front(); }
    ReturnOp getReturn();

    /// The arguments as written, numbered without their control tokens.
    unsigned getNumInputs() { return getNumArguments() / 2; }
    ::mlir::BlockArgument getInput(unsigned i) { return getArgument(2 * i); }
    ::mlir::BlockArgument getInputToken(unsigned i) {
      return getArgument(2 * i + 1);
    }
    ::mlir::DictionaryAttr getInputAttrs(unsigned i);
    /// Takes one dictionary for each written argument.
    void setInputAttrs(::llvm::ArrayRef<::mlir::DictionaryAttr> attrs);

    /// The number of results, without the control results of a generic function.
    unsigned getNumOutputs();
    ::mlir::DictionaryAttr getOutputAttrs(unsigned i);

    // FunctionOpInterface
    ::llvm::ArrayRef<::mlir::Type> getArgumentTypes() {
      return getFunctionType().getInputs();
    }
    ::llvm::ArrayRef<::mlir::Type> getResultTypes() {
      return getFunctionType().getResults();
    }
    ::mlir::Region *getCallableRegion() { return &getBody(); }
    ::llvm::LogicalResult verifyBody();
  }];
}

def TFG_ReturnOp : TFG_Op<"return", [HasParent<"FuncOp">, Terminator]> {
  let summary = "The results and control results of a function";
  let description = [{
    The function is finished once each control operand has run. Each has a
    dictionary that holds its name.

    ```mlir
    return(%y) [%ctl {tfg.name = "assigned"} ] : tensor<*xf32>
    ```
  }];
  let arguments = (ins Variadic<TFG_TensorOrControl>:$values,
                       DictArrayAttr:$control_ret_attrs);
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}

def TFG_GetResultOp : TFG_Op<"get_result", [Pure]> {
  let summary = "One output of a node in a generic function";
  let description = [{
    Stands for the input `node:name:number` of a FunctionDef. The number -1
    selects the whole list, `node:name`. An empty name selects an element of a
    list argument, `argument:number`.

    ```mlir
    %0 = get_result(%Split) "output" : 1
    ```
  }];
  let arguments = (ins TFG_OpaqueTensor:$value, StrAttr:$name, I32Attr:$number);
  let results = (outs TFG_OpaqueTensor:$result);
  let assemblyFormat = "`(` $value `)` $name `:` $number attr-dict";
}

#endif // TFGOPT_TFG_OPS_TD
