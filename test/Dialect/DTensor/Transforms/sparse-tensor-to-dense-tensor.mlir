// RUN: tfg-opt %s -split-input-file -verify-diagnostics -dtensor-sparse-tensor-to-dense-tensor | FileCheck %s

// CHECK: func @main(%arg0: tensor<f32> {tf._sparse = false}, %arg1: tensor<?x2xi64>, %arg2: tensor<2xi64>, %arg3: tensor<?xf16>, %arg4: tensor<?x1xi64>, %arg5: tensor<1xi64>, %arg6: tensor<?xi1>)
// CHECK-SAME: inputs = "w,op_input_sparse_indices_0,op_input_sparse_dense_shapes_0,op_input_sparse_values_0,op_input_sparse_indices_2,op_input_sparse_dense_shapes_2,op_input_sparse_values_2"
// CHECK-NEXT: %[[FALSE:.*]] = "tf.Const"() <{value = dense<false> : tensor<i1>}>
// CHECK-NEXT: %[[B:.*]] = "tf.SparseToDense"(%arg4, %arg5, %arg6, %[[FALSE]])
// CHECK-NEXT: %[[ZERO:.*]] = "tf.Const"() <{value = dense<0.000000e+00> : tensor<f16>}>
// CHECK-NEXT: %[[A:.*]] = "tf.SparseToDense"(%arg1, %arg2, %arg3, %[[ZERO]])
// CHECK-NEXT: return %[[A]], %[[B]]
func.func @main(%a: tensor<3x5xf16> {tf._sparse = true, tf._layout = "gone"}, %w: tensor<f32> {tf._sparse = false}, %b: tensor<?xi1> {tf._sparse = true})
    -> (tensor<3x5xf16>, tensor<?xi1>) attributes {tf.entry_function = {inputs = "a,w,b"}} {
  return %a, %b : tensor<3x5xf16>, tensor<?xi1>
}

// -----

// expected-error @+1 {{could not find `main` function}}
module {}

// -----

// expected-error @+1 {{sparse argument #0 must be a ranked tensor of numbers, not 'tensor<*xf32>'}}
func.func @main(%a: tensor<*xf32> {tf._sparse = true}) {
  return
}

// -----

// expected-error @+1 {{must be a ranked tensor of numbers, not 'tensor<2x!tf_type.string>'}}
func.func @main(%a: tensor<2x!tf_type.string> {tf._sparse = true}) {
  return
}

// -----

// expected-error @+1 {{Missing attribute inputs in main FuncOp.}}
func.func @main(%a: tensor<2xf32> {tf._sparse = true}) attributes {tf.entry_function = {}} {
  return
}

// -----

func.func @main(%a: tensor<2xf32> {tf._sparse = true}) {
  return
}
func.func @caller(%a: tensor<2xf32>) {
  // expected-error @+1 {{calls `main`, whose sparse arguments would change}}
  func.call @main(%a) : (tensor<2xf32>) -> ()
  return
}
