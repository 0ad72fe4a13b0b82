// Passes on the graph's function library.

def Inline : TFG_RulePass<"tfg-inline", "::mlir::ModuleOp"> {
  let summary = "Replace calls in functions and the lifted graph by their bodies";
  let description = [{
    The function's effects run after all the call's inputs, and before its
    outputs. A call stays if it or its function has `_noinline`, or an attribute
    for XLA or a known implementation; if the function is generic or recursive, or
    has an unknown op or TF1 control flow; or if copies would duplicate weights or a
    seeded random op, or grow the graph more than fivefold.

    Devices are preferences in a function, and requirements in a graph. So inlined
    nodes keep `/CPU:0` and lose `/GPU:0`, which TensorFlow prefers anyway. With any
    other device, the call stays, unless TensorFlow would itself lower it.

    ```diff
      tfg.func @_mlir_lifted_graph(%x: !f32) -> (!f32) {
    -   %y:2 = PartitionedCall(%x) name("y") {Tin = [f32], Tout = [f32], f = #tf_type.func<@g, {}>}
    -       : (!f32) -> (!f32)
    +   %input_0:2 = Identity(%x) name("y/input_0") {T = f32} : (!f32) -> (!f32)
    +   %neg:2 = Neg(%input_0) name("y/neg") : (!f32) -> (!f32)
    +   %y:2 = Identity(%neg) [%x.ctl] name("y") {T = f32} : (!f32) -> (!f32)
        return(%y) : !f32
      }
      tfg.func @g(%x: !f32) -> (!f32) {
        %neg:2 = Neg(%x) name("neg") : (!f32) -> (!f32)
        return(%neg) : !f32
      }
    ```
  }];
  let isSkippable = true;
}

def TrimSignatures : TFG_ModulePass<"tfg-trim-signatures"> {
  let summary = "Drop the arguments and results of calls, If and Case that are unused";
  let description = [{
    The call keeps a control dependency on the effects behind a dropped argument. A
    result that depends on an effect stays, and so do the results of a fetched call.
    The branches of one If or Case keep equal signatures. A function is unchanged if
    it belongs to a loop, has unknown callers or has an attribute for a compiler.

    ```diff
      tfg.func @_mlir_lifted_graph(%x: !f32, %i: !i32) -> (!f32)
          attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>}
          {
    -   %y:2 = PartitionedCall(%x, %i) name("y")
    -       {Tin = [f32, i32], Tout = [f32], f = #tf_type.func<@g, {}>} : (!f32, !i32) -> (!f32)
    +   %y:2 = PartitionedCall(%x) [%i.ctl] name("y")
    +       {Tin = [f32], Tout = [f32], f = #tf_type.func<@g, {}>} : (!f32) -> (!f32)
        return(%y) : !f32
      }
    - tfg.func @g(%x: !f32, %i: !i32) -> (!f32) {
    + tfg.func @g(%x: !f32) -> (!f32) {
        return(%x) : !f32
      }
    ```
  }];
  let isSkippable = true;
}

def MergeFunctions : TFG_ModulePass<"tfg-merge-functions"> {
  let summary = "Merge functions that differ only in names";
  let description = [{
    A function stays distinct if it is generic, has a seeded random op or has
    unknown callers. So do the functions of loops, which converters change in place.

    ```diff
    - %a = PartitionedCall name("a") {Tin = [], Tout = [], f = #tf_type.func<@g, {}>}
    + %a = PartitionedCall name("a") {Tin = [], Tout = [], f = #tf_type.func<@h, {}>}
      %b = PartitionedCall name("b") {Tin = [], Tout = [], f = #tf_type.func<@h, {}>}
    - tfg.func @g() {
    -   return
    - }
      tfg.func @h() {
        return
      }
    ```
  }];
  let isSkippable = true;
}

def LiftLegacyCall : TFG_ModulePass<"tfg-lift-legacy-call"> {
  let summary = "Set `tfg.legacy_call` on nodes whose op type is a function";
  let description = [{
    MLIR's symbol passes then see the use. A node of a known op is unchanged, even
    if a function has that name.

    ```diff
    - %y = g name("y")
    + %y = g name("y") {tfg.legacy_call = @g}
      tfg.func @g() {
        return
      }
    ```
  }];
}
