// Control flow whose branches and bodies are functions. These are ordinary
// nodes, registered so that they can be verified.

#ifndef TFGOPT_TFG_FUNCTIONAL_OPS_TD
#define TFGOPT_TFG_FUNCTIONAL_OPS_TD

include "TFG/TFGDialect.td"
include "mlir/IR/OpAsmInterface.td"
include "mlir/IR/SymbolInterfaces.td"

def TFG_ShapeArrayAttr : TypedArrayAttrBase<TFType_ShapeAttr, "array of shapes">;
def TFG_FuncArrayAttr : TypedArrayAttrBase<TFType_FuncAttr, "array of functions">;

// The variants of one `family` share verify<family>() and verify<family>Callees().
class TFG_FunctionalOp<string mnemonic, string family> : TFG_Op<mnemonic, [
    DeclareOpInterfaceMethods<SymbolUserOpInterface>,
    DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmResultNames"]>]> {
  let results = (outs Variadic<TFG_Tensor>:$outs, TFG_Control:$ctl);
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
  let extraClassDefinition = !subst("FAMILY", family, [{
    ::mlir::ParseResult $cppClass::parse(::mlir::OpAsmParser &parser,
                                         ::mlir::OperationState &state) {
      return parseFunctionalOp(parser, state);
    }
    void $cppClass::print(::mlir::OpAsmPrinter &printer) {
      printFunctionalOp(*this, printer);
    }
    void $cppClass::getAsmResultNames(::mlir::OpAsmSetValueNameFn setName) {
      setResultNames(*this, "outs", setName);
    }
    ::llvm::LogicalResult $cppClass::verify() { return verifyFAMILY(*this); }
    ::llvm::LogicalResult
    $cppClass::verifySymbolUses(::mlir::SymbolTableCollection &symbols) {
      return verifyFAMILYCallees(*this, symbols);
    }
  }]);
}

class TFG_IfLikeOp<string mnemonic> : TFG_FunctionalOp<mnemonic, "If"> {
  let summary = "Calls one of two functions";
  let description = [{
    The condition may have any dtype. A scalar is true if it is non-zero or a
    non-empty string; any other tensor is true if it has elements.
  }];
  let arguments = (ins
    TFG_Tensor:$cond, Variadic<TFG_TensorOrControl>:$args,
    TFType_FuncAttr:$then_branch, TFType_FuncAttr:$else_branch,
    OptionalAttr<TypeAttr>:$Tcond,
    OptionalAttr<TypeArrayAttr>:$Tin, OptionalAttr<TypeArrayAttr>:$Tout,
    OptionalAttr<TFG_ShapeArrayAttr>:$output_shapes);
}

class TFG_CaseLikeOp<string mnemonic> : TFG_FunctionalOp<mnemonic, "Case"> {
  let summary = "Calls one of several functions";
  let description = [{ An index out of range selects the last branch. }];
  let arguments = (ins
    AnyTypeOf<[I32Tensor, TFG_OpaqueTensor]>:$branch_index,
    Variadic<TFG_TensorOrControl>:$args,
    TFG_FuncArrayAttr:$branches,
    OptionalAttr<TypeArrayAttr>:$Tin, OptionalAttr<TypeArrayAttr>:$Tout,
    OptionalAttr<TFG_ShapeArrayAttr>:$output_shapes);
}

class TFG_WhileLikeOp<string mnemonic> : TFG_FunctionalOp<mnemonic, "While"> {
  let summary = "Calls `body` for as long as `cond` is true";
  let description = [{
    TensorFlow's own parser needs `parallel_iterations`. A node without it
    therefore prints the default value, marked `tfg.default_parallel_iterations`,
    and parsing drops both.
  }];
  let arguments = (ins
    Variadic<TFG_TensorOrControl>:$args,
    TFType_FuncAttr:$cond, TFType_FuncAttr:$body,
    OptionalAttr<I64Attr>:$parallel_iterations,
    OptionalAttr<TypeArrayAttr>:$T,
    OptionalAttr<TFG_ShapeArrayAttr>:$output_shapes);
}

foreach prefix = ["", "Stateless", "Stateful"] in {
  def TFG_ # prefix # IfOp : TFG_IfLikeOp<prefix # "If">;
  def TFG_ # prefix # CaseOp : TFG_CaseLikeOp<prefix # "Case">;
  def TFG_ # prefix # WhileOp : TFG_WhileLikeOp<prefix # "While">;
}

def TFG_ForOp : TFG_FunctionalOp<"For", "For"> {
  let summary = "Calls `body` for each index of a range";
  let description = [{ The body takes the index and then the loop's values. }];
  let arguments = (ins
    AnyTypeOf<[I32Tensor, TFG_OpaqueTensor]>:$start,
    AnyTypeOf<[I32Tensor, TFG_OpaqueTensor]>:$limit,
    AnyTypeOf<[I32Tensor, TFG_OpaqueTensor]>:$delta,
    Variadic<TFG_TensorOrControl>:$args,
    TFType_FuncAttr:$body, OptionalAttr<TypeArrayAttr>:$T);
}

#endif // TFGOPT_TFG_FUNCTIONAL_OPS_TD
