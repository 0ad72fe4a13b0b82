// The tf ops that differ from their signatures, or that have none. The others
// are made from their records by TFRecordOps.td.

#ifndef TFGOPT_TF_OPS_TD
#define TFGOPT_TF_OPS_TD

include "DTensor/DTensorDialect.td"
include "TF/TFDialect.td"
include "mlir/IR/OpAsmInterface.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/CallInterfaces.td"

def TF_ConstOp : TF_Op<"Const", [ConstantLike, Pure,
    DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmResultNames"]>]> {
  let summary = "A constant tensor";
  let description = [{ The result may state less of the shape than the value has. }];
  let arguments = (ins ElementsAttr:$value);
  let results = (outs TF_Tensor:$output);
  let builders = [
    OpBuilder<(ins "::mlir::ElementsAttr":$value),
              [{ build($_builder, $_state, value.getType(), value); }]>
  ];
  let hasFolder = 1;
  let hasVerifier = 1;
}

//===----------------------------------------------------------------------===//
// Calls
//===----------------------------------------------------------------------===//

class TF_CallOp<string mnemonic, dag attributes> : TF_Op<mnemonic, [
    CallOpInterface, DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let arguments = !con((ins Variadic<TF_Tensor>:$args, FlatSymbolRefAttr:$f), attributes);
  let results = (outs Variadic<TF_Tensor>:$output);
  let extraClassDeclaration = [{
    ::mlir::CallInterfaceCallable getCallableForCallee() { return getFAttr(); }
    void setCalleeFromCallable(::mlir::CallInterfaceCallable callee) {
      auto symbol = ::llvm::cast<::mlir::SymbolRefAttr>(callee);
      setFAttr(::llvm::cast<::mlir::FlatSymbolRefAttr>(symbol));
    }
    // A node has no attributes on its inputs and outputs.
    ::mlir::ArrayAttr getArgAttrsAttr() { return {}; }
    ::mlir::ArrayAttr getResAttrsAttr() { return {}; }
    void setArgAttrsAttr(::mlir::ArrayAttr) {}
    void setResAttrsAttr(::mlir::ArrayAttr) {}
    ::mlir::Attribute removeArgAttrsAttr() { return {}; }
    ::mlir::Attribute removeResAttrsAttr() { return {}; }
    operand_range getArgOperands() { return getArgs(); }
    ::mlir::MutableOperandRange getArgOperandsMutable() { return getArgsMutable(); }
  }];
}

foreach prefix = ["", "Stateful"] in
  def TF_ # prefix # PartitionedCallOp : TF_CallOp<prefix # "PartitionedCall", (ins
      DefaultValuedOptionalAttr<StrAttr, "\"\"">:$config,
      DefaultValuedOptionalAttr<StrAttr, "\"\"">:$config_proto,
      DefaultValuedOptionalAttr<StrAttr, "\"\"">:$executor_type)> {
    let summary = "Calls a function";
  }

def TF_LegacyCallOp : TF_CallOp<"LegacyCall", (ins
    DefaultValuedOptionalAttr<BoolAttr, "false">:$_disable_call_shape_inference)> {
  let summary = "A node whose op type is a function";
}

//===----------------------------------------------------------------------===//
// Control flow
//===----------------------------------------------------------------------===//

// With `is_stateless`, the node is a StatelessIf, and so on.
class TF_ControlFlowOp<string mnemonic> : TF_Op<mnemonic, [
    TF_MatchesSignature, DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let results = (outs Variadic<TF_Tensor>:$output);
}

def TF_IfOp : TF_ControlFlowOp<"If"> {
  let summary = "Calls one of two functions";
  let arguments = (ins TF_Tensor:$cond, Variadic<TF_Tensor>:$input,
                       FlatSymbolRefAttr:$then_branch, FlatSymbolRefAttr:$else_branch,
                       BoolAttr:$is_stateless);
}

def TF_CaseOp : TF_ControlFlowOp<"Case"> {
  let summary = "Calls one of several functions";
  let arguments = (ins TF_Tensor:$branch_index, Variadic<TF_Tensor>:$input,
                       ConfinedAttr<FlatSymbolRefArrayAttr, [ArrayMinCount<1>]>:$branches,
                       BoolAttr:$is_stateless);
}

def TF_WhileOp : TF_ControlFlowOp<"While"> {
  let summary = "Calls `body` for as long as `cond` is true";
  let description = [{
    With `shape_invariant`, a value may have another shape in each iteration.
  }];
  let arguments = (ins Variadic<TF_Tensor>:$input,
                       FlatSymbolRefAttr:$cond, FlatSymbolRefAttr:$body,
                       DefaultValuedOptionalAttr<I64Attr, "10">:$parallel_iterations,
                       BoolAttr:$is_stateless, UnitAttr:$shape_invariant);
}

//===----------------------------------------------------------------------===//
// DTensor
//===----------------------------------------------------------------------===//

def TF_DTensorLayoutOp : TF_Op<"DTensorLayout", [NoMemoryEffect]> {
  let summary = "Gives its input, and states its layout";
  let description = [{
    The layout has one sharding spec for each dimension of `global_shape`, and
    each known size divides evenly among its shards. No GraphDef has this op.
  }];
  let arguments = (ins TF_Tensor:$input, DTensor_LayoutAttr:$layout,
                       TFType_ShapeAttr:$global_shape);
  let results = (outs TF_Tensor:$output);
  let hasVerifier = 1;
}

#endif // TFGOPT_TF_OPS_TD
