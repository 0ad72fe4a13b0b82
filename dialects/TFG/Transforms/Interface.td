// Passes that set the graph's inputs, outputs and variables.

def LiftGraphToFunc : TFG_ModulePass<"tfg-lift-graph-to-func"> {
  let summary = "Turn the graph into a function of its feeds and fetches";
  let description = [{
    The graph becomes `@_mlir_lifted_graph`. Each fed tensor becomes an argument
    and takes over that tensor's uses; the fed node stays, with `tfg.fed`.
    Each fetched tensor becomes a result. Nothing is pruned.

    `x` names all the outputs of a node and `x:1` one of them. A fetched node
    with no outputs, or `^x`, is a control result. An unknown name is an error.

    With `tfg-lift-graph-to-func{feeds=x fetches=y}`:

    ```diff
    - tfg.graph #tf_type.version<producer = 27, min_consumer = 0> {
    -   %x:2 = Placeholder name("x") : () -> (!f32)
    -   %y:2 = Neg(%x) name("y") : (!f32) -> (!f32)
    + tfg.func @_mlir_lifted_graph(%x_0: !f32
    +     {tfg.lifted_value_attr = ["x", 0 : index], tfg.name = "x_0"}) -> (!f32 {tfg.name = "y_0"})
    +     attributes {tfg.lifted_fetches = [["y", 0 : index]], tfg.lifted_graph_version
    +     = #tf_type.version<producer = 27, min_consumer = 0>} {
    +   %x:2 = Placeholder name("x") {tfg.fed} : () -> (!f32)
    +   %y:2 = Neg(%x_0) name("y") : (!f32) -> (!f32)
    +   return(%y) : !f32
      }
    ```
  }];
  let options = [
    ListOption<"feeds", "feeds", "std::string", "The tensors to feed">,
    ListOption<"fetches", "fetches", "std::string", "The tensors to fetch">,
    ListOption<"controlRets", "control_rets", "std::string", "The nodes to run">,
    Option<"fetchSinks", "fetch-sinks", "bool", "false",
           "Also fetch each node without users that is in no loop or branch">
  ];
  let isRequired = true;
}

def LowerFuncToGraph : TFG_ModulePass<"tfg-lower-func-to-graph"> {
  let summary = "Turn the lifted function back into a graph";
  let description = [{
    Each feed and fetch gets its name back, whatever happened in between. If a
    pass has replaced a fetched node, an Identity takes its name; if one has
    erased a fed node, a Placeholder does.

    ```diff
    - tfg.func @_mlir_lifted_graph() -> (!f32)
    -     attributes {tfg.lifted_fetches = [["y", 0 : index]], tfg.lifted_graph_version
    -     = #tf_type.version<producer = 27, min_consumer = 0>} {
    + tfg.graph #tf_type.version<producer = 27, min_consumer = 0> {
        %x:2 = Placeholder name("x") : () -> (!f32)
    -   return(%x) : !f32
    +   %y:2 = Identity(%x) name("y") {T = f32} : (!f32) -> (!f32)
      }
    ```
  }];
  let isRequired = true;
}

def CutFeeds : TFG_ModulePass<"tfg-cut-feeds"> {
  let summary = "Replace the fed nodes of the lifted graph by Placeholders";
  let description = [{
    Their producers are then unused. A node is left as it is, and can still be
    fed, if it is a PlaceholderWithDefault of a constant, if an output that is
    not fed is in use, or if a user needs it as a ref. As in TensorFlow, control
    edges from a fed node still wait for the effects behind it, unless those
    need an input that is not fed.

    Unless all feeds are kept, each PlaceholderWithDefault that is not fed
    becomes its default.

    ```diff
      tfg.func @_mlir_lifted_graph(%x: !f32 {tfg.lifted_value_attr = ["x", 0 : index]}) -> (!f32) {
    -   %x_1:2 = DecodeInput name("x") {tfg.fed} : () -> (!f32)
    +   %x_1:2 = Placeholder name("x") {dtype = f32, shape = #tf_type.shape<*>, tfg.fed}
    +       : () -> (!f32)
    +   %cut:2 = DecodeInput name("x/cut") : () -> (!f32)
        return(%x) : !f32
      }
    ```
  }];
  let options = [
    ListOption<"keep", "keep", "std::string",
               "Feeds that keep their nodes and producers">,
    TFG_QuietOption
  ];
  let isSkippable = true;
  let isRequired = true;
}

def PinInputs : TFG_ModulePass<"tfg-pin-inputs"> {
  let summary = "Replace feeds of the lifted graph by constants";
  let description = [{
    A value is a number, `true`, `false`, a string or a JSON list. A scalar
    fills an input whose shape is known.

    With `tfg-pin-inputs{values=x=7}`:

    ```diff
    - tfg.func @_mlir_lifted_graph(%x: !i32 {tfg.lifted_value_attr = ["x", 0 : index]}) -> (!i32) {
    -   %x_1:2 = Placeholder name("x") {dtype = i32, tfg.fed} : () -> (!i32)
    + tfg.func @_mlir_lifted_graph() -> (!i32) {
    +   %x:2 = Const name("x") {dtype = i32, value = dense<7> : tensor<i32>} : () -> (!i32)
        return(%x) : !i32
      }
    ```
  }];
  let options = [
    ListOption<"values", "values", "std::string", "Each is `name=value`">
  ];
  let isRequired = true;
}

def SetInputShapes : TFG_ModulePass<"tfg-set-input-shapes"> {
  let summary = "Refine the shapes of Placeholders";
  let description = [{
    `?` leaves a size as it is. A shape that contradicts the input's is an error.

    With `tfg-set-input-shapes{shapes=x=8x?}`:

    ```diff
    - %x:2 = Placeholder name("x") {shape = #tf_type.shape<?x3>} : () -> (!f32)
    + %x:2 = Placeholder name("x") {shape = #tf_type.shape<8x3>} : () -> (!f32)
    ```
  }];
  let options = [
    ListOption<"shapes", "shapes", "std::string", "Each is like `image=1x?x?x3`">
  ];
  let isRequired = true;
}

def FreezeVariables : TFG_ModulePass<"tfg-freeze-variables"> {
  let summary = "Turn the variables that are only read into constants";
  let description = [{
    Applies to each variable of a lifted graph whose node has a `tfg.value`
    attribute, which the pass removes. A handle or ref is followed through
    Identity, TF1 control flow, calls, If, Case and While, and all of these then
    carry the value. Reads become Identity, GatherV2, GatherNd or Shape.

    A variable stays if any other op gets it, or if it shares an edge with one
    that stays. With `simplify`, the graph is then simplified, which removes
    dead branches and inlines calls, and those variables are tried again.

    In a While that TensorFlow lowers, a handle that the body returns directly is
    invariant, even at another index. Freezing keeps that result. The variables
    stay if such a body may also run without lowering.

    If several fetched calls run one function on the same weights, as equal
    signatures do, the weights move into the function, where they can be folded.

    ```diff
      tfg.func @_mlir_lifted_graph() -> (!i32) {
    -   %v:2 = VarHandleOp name("v") {dtype = i32, tfg.value = dense<7> : tensor<i32>}
    -       : () -> (!resource)
    -   %y:2 = ReadVariableOp(%v) name("y") {dtype = i32} : (!resource) -> (!i32)
    +   %v:2 = Const name("v") {dtype = i32, value = dense<7> : tensor<i32>} : () -> (!i32)
    +   %y:2 = Identity(%v) name("y") {T = i32} : (!i32) -> (!i32)
        return(%y) : !i32
      }
    ```
  }];
  let options = [
    Option<"simplify", "simplify", "bool", "false",
           "Simplify the graph if that may free more variables">,
    ListOption<"skip", "skip", "std::string",
               "Passes and rules to turn off when simplifying">
  ];
  let isRequired = true;
}

def ConstantsToVariables : TFG_ModulePass<"tfg-constants-to-variables"> {
  let summary = "Turn large constants into variables that are only read";
  let description = [{
    The inverse of `tfg-freeze-variables`, for a `tfg.graph`. A Const becomes a
    read of a new variable, whose node holds the value in `tfg.value`. Writing a
    SavedModel runs this pass, and puts those values in the checkpoint.

    Applies to real tensors that are no splats. A Const in a function becomes an
    argument if only calls, If, Case and While lead there from the graph, none
    compiled by XLA or in a body with a TF1 loop. A Const stays if it has control inputs, or if a user
    has only constant inputs, since TensorFlow then folds that user on loading.

    With `tfg-constants-to-variables{max-bytes=4}`:

    ```diff
      tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
    -   %w:2 = Const name("w") {dtype = i32, value = dense<[1, 2]> : tensor<2xi32>} : () -> (!i32)
    +   %v:2 = VarHandleOp name("w/variable") {dtype = i32, shape = #tf_type.shape<2>,
    +       shared_name = "w/variable", tfg.value = dense<[1, 2]> : tensor<2xi32>} : () -> (!resource)
    +   %w:2 = ReadVariableOp(%v) name("w") {dtype = i32} : (!resource) -> (!i32)
      }
    ```
  }];
  let options = [
    Option<"maxBytes", "max-bytes", "int64_t", "16384",
           "The size up to which a tensor stays a constant">
  ];
  let isRequired = true;
}
