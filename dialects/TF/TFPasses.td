// The passes that read or write the tf dialect.

#ifndef TFGOPT_TF_PASSES_TD
#define TFGOPT_TF_PASSES_TD

include "mlir/Pass/PassBase.td"

class TF_ModulePass<string name> : Pass<name, "::mlir::ModuleOp"> {
  let dependentDialects = [
    "::mlir::func::FuncDialect", "::tfgopt::tf::TFDialect",
    "::tfgopt::tf_executor::TFExecutorDialect", "::tfgopt::tfg::TFGDialect"
  ];
}

def TFGToTF : TF_ModulePass<"tfg-to-tf"> {
  let summary = "Convert the tfg dialect to the tf dialect";
  let description = [{
    The graph becomes `@main`. Its arguments are the Placeholders and its
    results the nodes without users, or else the feeds and fetches of a lifted
    graph. `tf.entry_function` has their names, and the other nodes have theirs
    as locations.

    A body becomes a plain sequence of ops, in an order that keeps all its
    edges, if running it from top to bottom does what the graph did. Otherwise
    it becomes a `tf_executor.graph`: that is for TF1 control flow and TF1
    variables, and for effects that only some of the outputs run.

    ```diff
    - tfg.graph #tf_type.version<producer = 27, min_consumer = 0> {
    -   %x:2 = Placeholder name("x") {dtype = f32} : () -> (!f32)
    -   %y:2 = Neg(%x) name("y") {T = f32} : (!f32) -> (!f32)
    + module attributes {tf.versions =
    +     {bad_consumers = [], min_consumer = 0 : i32, producer = 27 : i32}} {
    +   func.func @main(%arg0: !f32) -> !f32
    +       attributes {tf.entry_function = {control_outputs = "", inputs = "x", outputs = "y"}} {
    +     %0 = "tf.Neg"(%arg0) : (!f32) -> !f32
    +     return %0 : !f32
    +   }
      }
    ```
  }];
}

def TFToTFG : TF_ModulePass<"tf-to-tfg"> {
  let summary = "Convert the tf and tf_executor dialects to the tfg dialect";
  let description = [{
    `@main`, or the function that has `tf.entry_function`, becomes the graph,
    with a Placeholder for each argument. The other functions become its
    library. Control edges keep the order of the ops that read or write state,
    and make each output wait for them.

    ```diff
    - func.func @main(%x: !f32) -> !f32
    -     attributes {tf.entry_function = {inputs = "x", outputs = "y"}} {
    -   %0 = "tf.Neg"(%x) : (!f32) -> !f32
    -   return %0 : !f32
    + tfg.graph #tf_type.version<producer = 0, min_consumer = 0> {
    +   %x:2 = Placeholder name("x") {dtype = f32, shape = #tf_type.shape<*>} : () -> (!f32)
    +   %y:2 = Neg(%x) name("y") {T = f32} : (!f32) -> (!f32)
      }
    ```
  }];
}

def TFRegionsToFunctions : TF_ModulePass<"tf-region-control-flow-to-functional"> {
  let summary = "Turn the regions of tf control flow into functions";
  let description = [{
    Each `tf.IfRegion`, `tf.CaseRegion` and `tf.WhileRegion` becomes a `tf.If`,
    `tf.Case` or `tf.While` of new private functions. They take the values that
    the regions captured, but for small constants, which are copied into them.
    `tf-to-tfg` does this first.

    ```diff
      func.func @f(%i: tensor<i32>, %x: !f32) -> !f32 {
    -   %0 = "tf.CaseRegion"(%i) ({
    -     "tf.Yield"(%x) : (!f32) -> ()
    -   }) {is_stateless = true} : (tensor<i32>) -> !f32
    +   %0 = "tf.Case"(%i, %x) <{branches = [@CaseRegion_branch], is_stateless = true}>
    +       : (tensor<i32>, !f32) -> !f32
        return %0 : !f32
      }
    + func.func private @CaseRegion_branch(%x: !f32) -> !f32 {
    +   return %x : !f32
    + }
    ```
  }];
}

def TFShapeInference : TF_ModulePass<"tf-shape-inference"> {
  let summary = "Refine the types of tf ops and of their functions";
  let description = [{
    Shapes pass through calls, If, Case and While, and into private functions.
    A `tf.Cast` keeps the old type for an op of another dialect, and for one
    that the new type would make invalid.

    ```diff
    - func.func @f(%x: tensor<2xf32>) -> !f32 {
    -   %0 = "tf.Neg"(%x) : (tensor<2xf32>) -> !f32
    -   return %0 : !f32
    + func.func @f(%x: tensor<2xf32>) -> tensor<2xf32> {
    +   %0 = "tf.Neg"(%x) : (tensor<2xf32>) -> tensor<2xf32>
    +   return %0 : tensor<2xf32>
      }
    ```
  }];
}

def DecodeConstant : Pass<"tf-decode-constant"> {
  let summary = "Give constants a dense value that can be read";
  let description = [{
    Replaces the `tensor_proto` or `dense_resource` value of each `tf.Const` and
    `tfg.Const`. A value whose dtype has no dense form, such as a quantized one,
    is checked and kept. The pass fails on a value that is malformed, that
    disagrees with its type, or whose repeated last value would take over 1 GiB.

    ```diff
    - %w:2 = Const name("w") {value = dense_resource<w> : tensor<2xi32>} : () -> (!i32)
    - {-# dialect_resources: { builtin: { w: "0x040000000700000009000000" } } #-}
    + %w:2 = Const name("w") {value = dense<[7, 9]> : tensor<2xi32>} : () -> (!i32)
    ```
  }];
}

def SparseTensorToDenseTensor : TF_ModulePass<"dtensor-sparse-tensor-to-dense-tensor"> {
  let summary = "Split the sparse arguments of @main into their components";
  let description = [{
    Each argument with `tf._sparse = true` is replaced by three at the end: its
    indices, dense shape and values. A `tf.SparseToDense` of those takes over
    its uses.

    ```diff
    - func.func @main(%x: tensor<9xi32> {tf._sparse = true}) -> tensor<9xi32> {
    -   return %x : tensor<9xi32>
    + func.func @main(%arg0: tensor<?x1xi64>, %arg1: tensor<1xi64>,
    +     %arg2: tensor<?xi32>) -> tensor<9xi32> {
    +   %cst = "tf.Const"() <{value = dense<0> : tensor<i32>}> : () -> tensor<i32>
    +   %0 = "tf.SparseToDense"(%arg0, %arg1, %arg2, %cst)
    +       : (tensor<?x1xi64>, tensor<1xi64>, tensor<?xi32>, tensor<i32>) -> tensor<9xi32>
    +   return %0 : tensor<9xi32>
      }
    ```
  }];
}

def DTensorSparseExpansion : TF_ModulePass<"dtensor-sparse-expansion"> {
  let summary = "Compute on the components of sparse values";
  let description = [{
    Applies the expanders of `tfg-sparse-expansion` to `@main` and what it
    calls, and gives sparse features to the op that enqueues TPU embeddings.
    It takes dense operands to be finite, and has no cost model. Conversions
    that become unused are erased.

    ```diff
      func.func @main(%i: tensor<?x2xi64>, %s: tensor<2xi64>, %v: tensor<?xf32>,
          %w: tensor<9x2xf32>) -> !f32 {
    -   %cst = "tf.Const"() <{value = dense<0.0> : tensor<f32>}> : () -> !f32
    -   %0 = "tf.SparseToDense"(%i, %s, %v, %cst)
    -       : (tensor<?x2xi64>, tensor<2xi64>, tensor<?xf32>, !f32) -> !f32
    -   %1 = "tf.MatMul"(%0, %w) : (!f32, tensor<9x2xf32>) -> !f32
    -   return %1 : !f32
    +   %0 = "tf.SparseTensorDenseMatMul"(%i, %v, %s, %w)
    +       : (tensor<?x2xi64>, tensor<?xf32>, tensor<2xi64>, tensor<9x2xf32>) -> !f32
    +   return %0 : !f32
      }
    ```
  }];
}

#endif // TFGOPT_TF_PASSES_TD
