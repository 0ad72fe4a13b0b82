// Control flow whose branches and bodies are regions, which may use the values
// around them. A GraphDef has no such form.

#ifndef TFGOPT_TFG_REGION_OPS_TD
#define TFGOPT_TFG_REGION_OPS_TD

include "TFG/TFGDialect.td"
include "mlir/IR/OpAsmInterface.td"
include "mlir/IR/RegionKindInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def TFG_YieldOp : TFG_Op<"yield", [AttrSizedOperandSegments, Pure, Terminator]> {
  let summary = "The results of a branch or a loop body";
  let description = [{
    The control token of the enclosing op waits for `ctls`. Its outputs may be
    ready sooner.
  }];
  let arguments = (ins Variadic<TFG_Tensor>:$args, Variadic<TFG_Control>:$ctls);
  let assemblyFormat = [{
    (`(` $args^ `)`)? (` ` `[` $ctls^ `]`)? attr-dict (`:` type($args)^)?
  }];
}

def TFG_ConditionOp
    : TFG_Op<"condition", [AttrSizedOperandSegments, Pure, Terminator]> {
  let summary = "Decides whether a loop continues";
  let description = [{
    `args` go to the body if `cond` is true, and are the loop's results if not.
  }];
  let arguments = (ins I1Tensor:$cond, Variadic<TFG_Tensor>:$args,
                       Variadic<TFG_Control>:$ctls);
  let assemblyFormat = [{
    $cond `:` type($cond) (` ` `(` $args^ `)`)? (` ` `[` $ctls^ `]`)?
    attr-dict (`:` type($args)^)?
  }];
}

// The variants of one `family` share verify<family>Region().
class TFG_RegionOp<string mnemonic, string family, list<Trait> traits = []>
    : TFG_Op<mnemonic, traits # [
        RegionKindInterface, HasOnlyGraphRegion,
        DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmResultNames"]>]> {
  let results = (outs Variadic<TFG_Tensor>:$outs, TFG_Control:$ctl);
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    static ::llvm::StringRef getDefaultDialect() { return "tfg"; }
  }];
  let extraClassDefinition = !subst("FAMILY", family, [{
    void $cppClass::getAsmResultNames(::mlir::OpAsmSetValueNameFn setName) {
      setResultNames(*this, (*this)->getName().stripDialect(), setName);
    }
    ::llvm::LogicalResult $cppClass::verify() {
      return verifyFAMILYRegion(*this);
    }
  }]);
}

class TFG_IfLikeRegionOp<string mnemonic> : TFG_RegionOp<mnemonic, "If"> {
  let summary = "Runs one of two regions";
  let description = [{
    `then_attrs` and `else_attrs` are the attributes that the branch functions
    were called with; the `*_region_attrs` are those of the functions.

    ```mlir
    %y, %ctl = IfRegion %p then {
      yield(%a) : tensor<f32>
    } else {
      yield(%b) : tensor<f32>
    } : (tensor<i1>) -> tensor<f32>
    ```
  }];
  let arguments = (ins
    I1Tensor:$cond, Variadic<TFG_Control>:$ctls,
    OptionalAttr<DictionaryAttr>:$then_attrs,
    OptionalAttr<DictionaryAttr>:$else_attrs,
    OptionalAttr<TFG_RegionAttr>:$then_region_attrs,
    OptionalAttr<TFG_RegionAttr>:$else_region_attrs);
  let regions = (region SizedRegion<1>:$then_region, SizedRegion<1>:$else_region);
  let assemblyFormat = [{
    $cond (` ` `[` $ctls^ `]`)? `then` $then_region `else` $else_region
    attr-dict `:` functional-type($cond, $outs)
  }];
}

class TFG_CaseLikeRegionOp<string mnemonic> : TFG_RegionOp<mnemonic, "Case"> {
  let summary = "Runs one of several regions";
  let description = [{
    ```mlir
    %y, %ctl = CaseRegion %i { yield(%a) : tensor<f32> },
                             { yield(%b) : tensor<f32> }
        : (tensor<i32>) -> tensor<f32>
    ```
  }];
  let arguments = (ins
    I32Tensor:$branch_index, Variadic<TFG_Control>:$ctls,
    OptionalAttr<DictArrayAttr>:$branch_attrs,
    OptionalAttr<TypedArrayAttrBase<TFG_RegionAttr,
                                    "array of region attributes">>:$region_attrs);
  let regions = (region VariadicRegion<SizedRegion<1>>:$branches);
  let assemblyFormat = [{
    $branch_index (` ` `[` $ctls^ `]`)? $branches
    attr-dict `:` functional-type($branch_index, $outs)
  }];
}

class TFG_WhileLikeRegionOp<string mnemonic>
    : TFG_RegionOp<mnemonic, "While", [AttrSizedOperandSegments]> {
  let summary = "Runs a body region for as long as a condition holds";
  let description = [{
    Both regions take all the loop's values, and then a control token for each.

    ```mlir
    %y, %ctl = WhileRegion(%x) {
    ^bb0(%v: tensor<f32>, %token: !tf_type.control):
      condition %p : tensor<i1> (%v) : tensor<f32>
    } do {
    ^bb0(%v: tensor<f32>, %token: !tf_type.control):
      yield(%v) : tensor<f32>
    } {parallel_iterations = 10 : i64} : (tensor<f32>) -> tensor<f32>
    ```
  }];
  let arguments = (ins
    Variadic<TFG_Tensor>:$init, Variadic<TFG_Control>:$ctls,
    I64Attr:$parallel_iterations,
    OptionalAttr<DictionaryAttr>:$cond_attrs,
    OptionalAttr<DictionaryAttr>:$body_attrs,
    OptionalAttr<TFG_RegionAttr>:$cond_region_attrs,
    OptionalAttr<TFG_RegionAttr>:$body_region_attrs);
  let regions = (region SizedRegion<1>:$cond_region, SizedRegion<1>:$body_region);
  let assemblyFormat = [{
    (`(` $init^ `)`)? (` ` `[` $ctls^ `]`)? $cond_region `do` $body_region
    attr-dict (`:` functional-type($init, $outs)^)?
  }];
}

foreach prefix = ["", "Stateless", "Stateful"] in {
  def TFG_ # prefix # IfRegionOp : TFG_IfLikeRegionOp<prefix # "IfRegion">;
  def TFG_ # prefix # CaseRegionOp : TFG_CaseLikeRegionOp<prefix # "CaseRegion">;
  def TFG_ # prefix # WhileRegionOp : TFG_WhileLikeRegionOp<prefix # "WhileRegion">;
}

def TFG_ForRegionOp : TFG_RegionOp<"ForRegion", "For", [AttrSizedOperandSegments]> {
  let summary = "Runs a region for each index of a range";
  let description = [{
    The region takes the index and the loop's values, and then a control token
    for each.
  }];
  let arguments = (ins
    I32Tensor:$start, I32Tensor:$limit, I32Tensor:$delta,
    Variadic<TFG_Tensor>:$init, Variadic<TFG_Control>:$ctls,
    OptionalAttr<DictionaryAttr>:$body_attrs,
    OptionalAttr<TFG_RegionAttr>:$region_attrs);
  let regions = (region SizedRegion<1>:$body_region);
  let assemblyFormat = [{
    (`(` $init^ `)`)? (` ` `[` $ctls^ `]`)? `from` $start `to` $limit `by` $delta
    $body_region attr-dict
    `:` ` ` `(` type($start) `,` type($limit) `,` type($delta) (`,` type($init)^)? `)`
    (`->` ` ` `(` type($outs)^ `)`)?
  }];
}

#endif // TFGOPT_TFG_REGION_OPS_TD
