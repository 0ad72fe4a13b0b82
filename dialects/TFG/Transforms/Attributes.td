// Passes on the attributes and types of nodes.

def ShapeInference : TFG_Pass<"tfg-shape-inference"> {
  let summary = "Refine the types of results and arguments";
  let description = [{
    Follows shapes through loops, branches and functions. Sizes that are not
    known are tracked as symbols, and shape vectors element by element, so
    `Reshape(x, Pack(Shape(x)[0], -1))` has a known second size. A function
    whose callers are all known gets the shapes that they pass; any other starts
    from its `tf._output_shapes`. Nodes' `_output_shapes` are never read.

    ```diff
    - %x:2 = Placeholder name("x") {dtype = f32, shape = #tf_type.shape<2x3>} : () -> (!f32)
    - %y:2 = Neg(%x) name("y") : (!f32) -> (!f32)
    + %x:2 = Placeholder name("x") {dtype = f32, shape = #tf_type.shape<2x3>}
    +     : () -> (tensor<2x3xf32>)
    + %y:2 = Neg(%x) name("y") : (tensor<2x3xf32>) -> (tensor<2x3xf32>)
    ```
  }];
  let options = [
    Option<"graphVersion", "graph-version", "int", "-1",
           "The producer version to assume; by default, the graph's">
  ];
}

def ConsolidateAttrs : TFG_ModulePass<"tfg-consolidate-attrs"> {
  let summary = "Move shape and type attributes into the types";
  let description = [{
    Trusts `_output_shapes`, `output_shapes`, `_input_shapes` and handle data, and
    drops the type lists of If, Case, While and For. A list of shapes stays if its
    length is wrong. `tfg-optimize` does not run this pass, because those attributes
    are often stale.

    ```diff
    - %x:2 = Placeholder name("x") {_output_shapes = [#tf_type.shape<2>]} : () -> (!f32)
    + %x:2 = Placeholder name("x") {tfg.regenerate_output_shapes} : () -> (tensor<2xf32>)
    ```
  }];
}

def PrepareAttrsExport : TFG_ModulePass<"tfg-prepare-attrs-export"> {
  let summary = "Rebuild from the types what `tfg-consolidate-attrs` removed";
  let description = [{
    Writes `_output_shapes` and `_input_shapes` only where a `tfg.regenerate_*`
    attribute asks for them. Also restores handle data, and the type lists that an
    If, Case, While or For lacks.

    ```diff
    - %x:2 = Placeholder name("x") {tfg.regenerate_output_shapes} : () -> (tensor<2xf32>)
    + %x:2 = Placeholder name("x") {_output_shapes = [#tf_type.shape<2>]} : () -> (tensor<2xf32>)
    ```
  }];
  let isRequired = true;
}

def StripDefaultAttrs : TFG_Pass<"tfg-strip-default-attrs"> {
  let summary = "Remove attributes that equal their default";
  let description = [{
    An older TensorFlow rejects attributes that it does not know. Nodes of unknown
    ops are unchanged.

    ```diff
    - %x:2 = Placeholder name("x") {dtype = f32, shape = #tf_type.shape<*>} : () -> (!f32)
    + %x:2 = Placeholder name("x") {dtype = f32} : () -> (!f32)
    ```
  }];
}

def AddDefaultAttrs : TFG_Pass<"tfg-add-default-attrs"> {
  let summary = "Add the missing attributes that have a default";
  let description = [{
    The defaults come from the op's signature, so nodes of unknown ops are
    unchanged.

    ```diff
    - %x:2 = Placeholder name("x") {dtype = f32} : () -> (!f32)
    + %x:2 = Placeholder name("x") {dtype = f32, shape = #tf_type.shape<*>} : () -> (!f32)
    ```
  }];
}

def DropOutputShapes : TFG_Pass<"tfg-drop-unregistered-output-shapes"> {
  let summary = "Remove the `_output_shapes` attribute";
  let description = [{
    Applies to every node whose op is not in `skip`. Types are unchanged.

    ```diff
    - %x:2 = Placeholder name("x") {_output_shapes = [#tf_type.shape<2>]} : () -> (!f32)
    + %x:2 = Placeholder name("x") : () -> (!f32)
    ```
  }];
  let options = [
    ListOption<"skip", "skip", "std::string",
               "Ops that keep it, such as `tfg.Placeholder`">
  ];
}
