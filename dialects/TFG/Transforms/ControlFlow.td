// Passes on loops and conditionals.

def FoldSwitches : TFG_RulePass<"tfg-fold-switches"> {
  let summary = "Remove the TF1 branches that a constant predicate never takes";
  let description = [{
    The Switch becomes an Identity, the dead side goes, and so does a Merge with
    one input left. Effects that only the dead side consumed still run. Nothing
    changes if a fed or fetched node is dead.

    ```diff
      tfg.func @f(%x: !f32) -> (!f32) {
    -   %p:2 = Const name("p") {value = dense<true> : tensor<i1>} : () -> (!i1)
    -   %s:3 = Switch(%x, %p) name("s") : (!f32, !i1) -> (!f32, !f32)
    -   %a:2 = Neg(%s) name("a") : (!f32) -> (!f32)
    -   %y:3 = Merge(%a, %s#1) name("y") {N = 2} : (!f32, !f32) -> (!f32, !i32)
    +   %s:2 = Identity(%x) name("s") {T = f32} : (!f32) -> (!f32)
    +   %y:2 = Identity(%s) name("y") {T = f32} : (!f32) -> (!f32)
        return(%y) : !f32
      }
    ```
  }];
  let isSkippable = true;
}

def FunctionalizeControlFlow : TFG_ModulePass<"tfg-functionalize-control-flow"> {
  let summary = "Turn TF1 Switch, Merge and loop ops into If, Case and While";
  let description = [{
    Works on the lifted graph and on functions, from edges and frames alone. A
    construct stays, with a remark, if it has no functional form: for example if two
    inputs of a Merge can be live together, a ref variable passes through it, a
    tensor inside it is fetched, or only some of a loop's outputs run one of its
    effects.

    ```diff
      tfg.func @f(%p: tensor<i1>, %x: !f32) -> (!f32) {
    -   %s:3 = Switch(%x, %p) name("s") : (!f32, tensor<i1>) -> (!f32, !f32)
    -   %a:2 = Neg(%s) name("a") : (!f32) -> (!f32)
    -   %y:3 = Merge(%a, %s#1) name("y") {N = 2} : (!f32, !f32) -> (!f32, !i32)
    +   %if:2 = StatelessIf(%p, %x) name("y/if")
    +       {Tcond = i1, Tin = [f32], Tout = [f32], _lower_using_switch_merge = true,
    +       else_branch = #tf_type.func<@y_if_else_function, {}>,
    +       output_shapes = [#tf_type.shape<*>],
    +       then_branch = #tf_type.func<@y_if_then_function, {}>} : (tensor<i1>, !f32) -> (!f32)
    +   %y:2 = Identity(%if) name("y") {T = f32} : (!f32) -> (!f32)
        return(%y) : !f32
      }
    + tfg.func @y_if_then_function(%value: !f32 {tfg.name = "value"})
    +     -> (!f32 {tfg.name = "value_0"}) {
    +   %identity:2 = Identity(%value) name("Identity") {T = f32} : (!f32) -> (!f32)
    +   %identity_1:2 = Identity(%identity) name("Identity_1") {T = f32} : (!f32) -> (!f32)
    +   return(%identity_1) : !f32
    + }
    + tfg.func @y_if_else_function(%value: !f32 {tfg.name = "value"}) -> (!f32 {tfg.name = "a_0"}) {
    +   %s:2 = Identity(%value) name("s") {T = f32} : (!f32) -> (!f32)
    +   %a:2 = Neg(%s) name("a") : (!f32) -> (!f32)
    +   %identity:2 = Identity(%a) name("Identity") {T = f32} : (!f32) -> (!f32)
    +   return(%identity) : !f32
    + }
    ```
  }];
  let options = [
    TFG_QuietOption,
    Option<"foldsSwitches", "fold-switches", "bool", "true",
           "First remove the branches that a constant predicate never takes">
  ];
}

def LowerControlFlow : TFG_ModulePass<"tfg-lower-control-flow"> {
  let summary = "Turn If, Case and While into TF1 Switch, Merge and loop ops";
  let description = [{
    A node stays, with a remark, if

    - it is a For, is fed, or may be run by XLA, a TPU, a dataset or another
      executor;
    - its functions are missing, generic or recursive, or have their own gradient,
      TF1 control flow, a Send, a Recv or a resource with a `shared_name`;
    - it shares a seeded random op with another call;
    - TensorFlow would not lower it, and its functions name a device other than
      `/CPU:0` and `/GPU:0`. Lowering drops `/GPU:0`, as inlining does;
    - it is a loop without variables, or its condition function has other callers;
    - its graph or function has region ops, or would grow too much.

    ```diff
      tfg.func @_mlir_lifted_graph(%p: tensor<i1>, %x: !f32) -> (!f32)
          attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>}
          {
    -   %y:2 = If(%p, %x) name("y")
    -       {Tin = [f32], Tout = [f32], else_branch = #tf_type.func<@g, {}>,
    -       then_branch = #tf_type.func<@g, {}>} : (tensor<i1>, !f32) -> (!f32)
    -   return(%y) : !f32
    +   %selector:2 = Identity(%p) [%x.ctl] name("y/selector") {T = i1}
    +       : (tensor<i1>) -> (tensor<i1>)
    +   %switch:3 = Switch(%selector, %selector) name("y/Switch") {T = i1}
    +       : (tensor<i1>, tensor<i1>) -> (tensor<i1>, tensor<i1>)
    +   %pivot:2 = Identity(%switch#1) name("y/pivot") {T = i1} : (tensor<i1>) -> (tensor<i1>)
    +   %switch_1:3 = Switch(%x, %selector) name("y/Switch_1") {T = f32}
    +       : (!f32, tensor<i1>) -> (!f32, !f32)
    +   %pivot_1:2 = Identity(%switch) name("y/pivot_1") {T = i1} : (tensor<i1>) -> (tensor<i1>)
    +   %branch_done:2 = Identity(%switch#1) name("y/branch_done") {T = i1}
    +       : (tensor<i1>) -> (tensor<i1>)
    +   %identity:2 = Identity(%switch_1#1) name("y/Identity") {T = f32} : (!f32) -> (!f32)
    +   %branch_done_1:2 = Identity(%switch) name("y/branch_done_1") {T = i1}
    +       : (tensor<i1>) -> (tensor<i1>)
    +   %identity_1:2 = Identity(%switch_1) name("y/Identity_1") {T = f32} : (!f32) -> (!f32)
    +   %merge:3 = Merge(%identity, %identity_1) name("y/Merge") {N = 2, T = f32}
    +       : (!f32, !f32) -> (!f32, tensor<i32>)
    +   %merge_1:3 = Merge(%branch_done, %branch_done_1) name("y/Merge_1") {N = 2, T = i1}
    +       : (tensor<i1>, tensor<i1>) -> (tensor<i1>, tensor<i32>)
    +   %y = NoOp [%merge_1#2] name("y")
    +   return(%merge) : !f32
      }
    - tfg.func @g(%x: !f32) -> (!f32) {
    -   return(%x) : !f32
    - }
    ```
  }];
}

def SimplifyLoops : TFG_ModulePass<"tfg-simplify-loops"> {
  let summary = "Remove needless loops and loop variables, and move nodes in and out of bodies";
  let description = [{
    Removes loops that never iterate, duplicate counters, and variables that reach
    no result, effect or condition. An op is unchanged if it is fed or fetched,
    shares its functions, or has TF1 control flow in or around it.

    A node leaves a loop only if it cannot fail, or the loop is sure to run. A large
    constant is moved into a body, but never copied. No node moves if any op writes
    a ref variable or overwrites a tensor in place.

    ```diff
      tfg.func @_mlir_lifted_graph(%p: !i1, %x: !f32) -> (!i1)
          attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>}
          {
    -   %loop:3 = While(%p, %x) name("loop")
    -       {T = [i1, f32], body = #tf_type.func<@body, {}>, cond = #tf_type.func<@cond, {}>,
    -       parallel_iterations = 1} : (!i1, !f32) -> (!i1, !f32)
    +   %loop:2 = StatelessWhile(%p) [%x.ctl] name("loop")
    +       {T = [i1], body = #tf_type.func<@body, {}>, cond = #tf_type.func<@cond, {}>,
    +       output_shapes = [#tf_type.shape<*>], parallel_iterations = 1} : (!i1) -> (!i1)
        %y:2 = Identity(%loop) name("y") : (!i1) -> (!i1)
        return(%y) : !i1
      }
    - tfg.func @cond(%p: !i1, %x: !f32) -> (!i1) {
    -   return(%p) : !i1
    + tfg.func @cond(%value: !i1 {tfg.name = "value"}) -> (!i1 {tfg.name = "value_0"}) {
    +   return(%value) : !i1
      }
    - tfg.func @body(%p: !i1, %x: !f32) -> (!i1, !f32) {
    -   %not:2 = LogicalNot(%p) name("not") : (!i1) -> (!i1)
    -   return(%not, %x) : !i1, !f32
    + tfg.func @body(%value: !i1 {tfg.name = "value"}) -> (!i1 {tfg.name = "not_0"}) {
    +   %not:2 = LogicalNot(%value) name("not") : (!i1) -> (!i1)
    +   return(%not) : !i1
      }
    ```
  }];
  let isSkippable = true;
}

def TensorArraysToLists : TFG_ModulePass<"tfg-tensor-arrays-to-lists"> {
  let summary = "Turn TensorArrays into TensorLists, which are values";
  let description = [{
    An array stays if it is fed, has a dynamic size, or holds resources or variants;
    if its handle has a use other than read, write, gather, scatter and size; or if
    its flow does not order its writes in one chain, after the reads of earlier
    states. So does every array in a function that has TF1 control flow. An array
    that only holds the rows of one tensor becomes that tensor.

    ```diff
      tfg.func @f(%n: tensor<i32>, %i: !i32, %x: tensor<3xf32>) -> (!f32) {
    -   %a:3 = TensorArrayV3(%n) name("a") {dtype = f32} : (tensor<i32>) -> (!resource, !f32)
    -   %w:2 = TensorArrayWriteV3(%a, %i, %x, %a#1) name("w")
    -       : (!resource, !i32, tensor<3xf32>, !f32) -> (!f32)
    -   %y:2 = TensorArrayReadV3(%a, %i, %w) name("y") : (!resource, !i32, !f32) -> (!f32)
    +   %identity:2 = Identity(%n) name("a/Identity") {T = i32} : (tensor<i32>) -> (!i32)
    +   %const:2 = Const name("a/Const") {dtype = i32, value = dense<3> : tensor<1xi32>}
    +       : () -> (!i32)
    +   %a:2 = TensorListReserve(%const, %identity) name("a")
    +       {element_dtype = f32, shape_type = i32} : (!i32, !i32) -> (!variant)
    +   %w:2 = TensorListSetItem(%a, %i, %x) name("w") {element_dtype = f32}
    +       : (!variant, !i32, tensor<3xf32>) -> (!variant)
    +   %y:2 = TensorListGetItem(%w, %i, %const) name("y") {element_dtype = f32}
    +       : (!variant, !i32, !i32) -> (!f32)
        return(%y) : !f32
      }
    ```
  }];
  let isSkippable = true;
}

def FunctionalToRegion : TFG_ModulePass<"tfg-functional-to-region"> {
  let summary = "Give If, Case, While and For regions in place of functions";
  let description = [{
    A node stays if it is fed, or if one of its functions is missing, generic or
    recursive, has a gradient, or has an attribute for a compiler. Shared functions
    are copied only if all the copies fit a size limit. The functions stay in the
    library.

    ```diff
      tfg.func @f(%i: !i32, %x: !f32) -> (!f32) {
    -   %y:2 = Case(%i, %x) {branches = [#tf_type.func<@g, {}>]} : (!i32, !f32) -> (!f32)
    +   %y:2 = CaseRegion %i {
    +     yield(%x) : !f32
    +   } {branch_attrs = [ {} ], region_attrs = [#tfg.region_attrs<{sym_name = "g"} [] [ {} ]>]}
    +       : (!i32) -> !f32
        return(%y) : !f32
      }
      tfg.func @g(%x: !f32) -> (!f32) {
        return(%x) : !f32
      }
    ```
  }];
}

def RegionToFunctional : TFG_ModulePass<"tfg-region-to-functional"> {
  let summary = "Give If, Case, While and For functions in place of regions";
  let description = [{
    Captured values become arguments. Without `force-control-capture`, an op stays
    if it captures the control token of a node that has no output. Run
    `tfg-prepare-attrs-export` before exporting the result.

    ```diff
      tfg.func @f(%i: !i32, %x: !f32) -> (!f32) {
    -   %y:2 = CaseRegion %i {
    -     yield(%x) : !f32
    -   } : (!i32) -> !f32
    +   %y:2 = Case(%i, %x) {branches = [#tf_type.func<@case_branch_function, {}>]}
    +       : (!i32, !f32) -> (!f32)
        return(%y) : !f32
      }
    + tfg.func @case_branch_function(%x: !f32 {tfg.regenerate_output_shapes})
    +     -> (!f32 {tfg.regenerate_output_shapes}) {
    +   return(%x) : !f32
    + }
    ```
  }];
  let options = [
    Option<"forceControlCapture", "force-control-capture", "bool", "false",
           "Have the op wait for the tokens that its regions cannot be passed">
  ];
  let isRequired = true;
}

def ControlFlowSink : TFG_Pass<"tfg-cf-sink"> {
  let summary = "Move each pure node that only one branch region uses into it";
  let description = [{
    A node that may read a ref stays. A node with a `data_format` moves only into a
    branch that TensorFlow lowers: in any other, it would lose oneDNN's kernel, and
    on a CPU may have none.

    ```diff
      tfg.func @f(%p: !i1, %x: !f32) -> (!f32) {
    -   %a:2 = Sin(%x) name("a") : (!f32) -> (!f32)
        %y:2 = IfRegion %p then {
    +     %a:2 = Sin(%x) name("a") : (!f32) -> (!f32)
          yield(%a) : !f32
        } else {
          yield(%x) : !f32
        } : (!i1) -> !f32
        return(%y) : !f32
      }
    ```
  }];
}

def EliminatePassthroughIterArgs : TFG_Pass<"tfg-eliminate-passthrough-iter-args"> {
  let summary = "Have loop regions capture the variables that never change";
  let description = [{
    Applies to a variable that the body yields unchanged, or through Identities. It
    stays if it may be a ref, or if the loop has a stateful node and nothing in the
    loop reads the variable.

    ```diff
      tfg.func @f(%n: tensor<i32>, %x: !f32) -> (!f32) {
    -   %y:2 = ForRegion(%x) from %n to %n by %n {
    -   ^bb0(%arg4: tensor<i32>, %arg5: !f32, %arg6: !control, %arg7: !control):
    -     yield(%arg5) : !f32
    -   } : (tensor<i32>, tensor<i32>, tensor<i32>, !f32) -> (!f32)
    -   return(%y) : !f32
    +   %y = ForRegion from %n to %n by %n {
    +   ^bb0(%arg4: tensor<i32>, %arg5: !control):
    +     yield
    +   } : (tensor<i32>, tensor<i32>, tensor<i32>)
    +   return(%x) : !f32
      }
    ```
  }];
}

def DedupeHoistConstant : TFG_Pass<"tfg-dedupe-hoist-constant"> {
  let summary = "Merge small equal constants, and move them to the top";
  let description = [{
    Constants merge if they differ only in name and control inputs, and the first
    has none. The users take over the control inputs. A body with TF1 control flow
    is unchanged, and so is a constant that a terminator uses.

    ```diff
      %a:2 = Const name("a") {value = dense<7> : tensor<i32>} : () -> (!i32)
      %x:2 = Placeholder name("x") : () -> (!i32)
    - %b:2 = Const [%x#1] name("b") {value = dense<7> : tensor<i32>} : () -> (!i32)
    - %y:2 = Neg(%b) name("y") : (!i32) -> (!i32)
    + %y:2 = Neg(%a) [%x#1] name("y") : (!i32) -> (!i32)
    ```
  }];
  let options = [
    Option<"maxSize", "max-size", "int64_t", "10", "The most elements that a constant may have">,
    Option<"assumeStrictCalls", "assume-strict-calls", "bool", "false",
           "Assume that a call waits for its control inputs">
  ];
}

def DropLoweringMarks : TFG_ModulePass<"tfg-drop-lowering-marks"> {
  let summary = "Make TensorFlow run each If, Case and While without lowering it";
  let description = [{
    Removes `_lower_using_switch_merge`. TensorFlow then runs the op more slowly,
    but `tf2onnx --graphdef` can convert its TensorLists. An op that is not
    lowered also runs the effects that no output needs. So the attribute stays,
    with a remark, if any node may have an effect other than a check or print.

    ```diff
      %i:2 = Placeholder name("i") : () -> (!i32)
    - %y = Case(%i) name("y") {Tin = [], Tout = [], _lower_using_switch_merge = true,
    -     branches = [#tf_type.func<@g, {}>]} : !i32
    + %y = Case(%i) name("y") {Tin = [], Tout = [], branches = [#tf_type.func<@g, {}>]} : !i32
      tfg.func @g() {
        return
      }
    ```
  }];
}

// Not a pass. `tfg-optimize` keeps `_lower_using_switch_merge` unless this is
// skipped, and then runs `tfg-drop-lowering-marks`.
def LoweringMarks : TFG_Step<"tfg-lowering-marks"> { let isSkippable = true; }
