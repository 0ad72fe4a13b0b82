// RUN: tfg-opt %s -split-input-file -verify-diagnostics -dtensor-sparse-tensor-to-dense-tensor -dtensor-sparse-expansion | FileCheck %s
// RUN: echo 'module {}' | not tfg-opt -dtensor-sparse-expansion 2>&1 | FileCheck %s -check-prefix=NO-MAIN

// NO-MAIN: could not find `main` function in module for SPMD expansion.

// CHECK-LABEL: func @main(%arg0: tensor<5x2xf32>
// CHECK-NEXT: %[[Y:.*]] = "tf.SparseTensorDenseMatMul"(%arg1, %arg3, %arg2, %arg0) {_layout = ["rows"], device = "/CPU:1"} : {{.*}} -> tensor<3x2xf32>
// CHECK-NEXT: return %[[Y]]
func.func @main(%x: tensor<3x5xf32> {tf._sparse = true}, %w: tensor<5x2xf32>) -> tensor<3x2xf32> {
  %a = "tf.DTensorLayout"(%x) {global_shape = #tf_type.shape<3x5>, layout = #dtensor.layout<empty_layout>} : (tensor<3x5xf32>) -> tensor<3x5xf32>
  %b = "tf.Relayout"(%a) {layout = ""} : (tensor<3x5xf32>) -> tensor<3x5xf32>
  %c = "tf.Identity"(%b) : (tensor<3x5xf32>) -> tensor<3x5xf32>
  %y = "tf.MatMul"(%c, %w) {_layout = ["rows"], device = "/CPU:1"} : (tensor<3x5xf32>, tensor<5x2xf32>) -> tensor<3x2xf32>
  return %y : tensor<3x2xf32>
}

// -----

// CHECK-LABEL: func @main(%arg0: tensor<2x3xf32>
// CHECK-NEXT: %[[V:.*]] = "tf.Cast"(%arg3) : (tensor<?xi32>) -> tensor<?xf32>
// CHECK-NEXT: %[[P:.*]] = "tf.SparseTensorDenseMatMul"(%arg1, %[[V]], %arg2, %arg0) <{adjoint_a = true, adjoint_b = true}>
// CHECK: "tf.Transpose"(%[[P]], %{{.*}}) {{.*}} -> tensor<2x5xf32>
func.func @main(%x: tensor<3x5xi32> {tf._sparse = true}, %w: tensor<2x3xf32>) -> tensor<2x5xf32> {
  %a = "tf.Cast"(%x) : (tensor<3x5xi32>) -> tensor<3x5xf32>
  %y = "tf.MatMul"(%w, %a) : (tensor<2x3xf32>, tensor<3x5xf32>) -> tensor<2x5xf32>
  return %y : tensor<2x5xf32>
}

// -----

// These change the value, or have no input to look through.
// CHECK-LABEL: func @main
// CHECK: "tf.SparseToDense"
// CHECK-COUNT-2: "tf.MatMul"
func.func @main(%x: tensor<3x3xf32> {tf._sparse = true}, %w: tensor<3x3xf32>, %groups: tensor<1x2xi32>) {
  %a = "tf.DTensorAllReduce"(%x, %groups) {device_type = "CPU", reduce_op = "Add"} : (tensor<3x3xf32>, tensor<1x2xi32>) -> tensor<3x3xf32>
  %b = "tf.DTensorRecv"() : () -> tensor<3x3xf32>
  %y = "tf.MatMul"(%a, %w) : (tensor<3x3xf32>, tensor<3x3xf32>) -> tensor<3x3xf32>
  %z = "tf.MatMul"(%b, %w) : (tensor<3x3xf32>, tensor<3x3xf32>) -> tensor<3x3xf32>
  return
}

// -----

func.func @main(%i: tensor<?x2xi64>, %s: tensor<2xi64>, %v: tensor<?xf32>, %d: tensor<f32>) {
  func.call @called(%i, %s, %v, %d) : (tensor<?x2xi64>, tensor<2xi64>, tensor<?xf32>, tensor<f32>) -> ()
  return
}
// CHECK-LABEL: func private @called
// CHECK: "tf.Sum"(%arg2,
// CHECK-NEXT: %[[ANY:.*]] = "tf.SparseToDense"(%arg0, %arg1, %arg2, %arg3)
// CHECK-NEXT: "tf.Sum"(%[[ANY]],
// CHECK-NEXT: return
func.func private @called(%i: tensor<?x2xi64>, %s: tensor<2xi64>, %v: tensor<?xf32>, %d: tensor<f32>) {
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> tensor<f32>
  %axes = "tf.Const"() {value = dense<[0, 1]> : tensor<2xi32>} : () -> tensor<2xi32>
  %x = "tf.SparseToDense"(%i, %s, %v, %zero) : (tensor<?x2xi64>, tensor<2xi64>, tensor<?xf32>, tensor<f32>) -> tensor<3x3xf32>
  %y = "tf.Sum"(%x, %axes) : (tensor<3x3xf32>, tensor<2xi32>) -> tensor<f32>
  %any = "tf.SparseToDense"(%i, %s, %v, %d) : (tensor<?x2xi64>, tensor<2xi64>, tensor<?xf32>, tensor<f32>) -> tensor<3x3xf32>
  %z = "tf.Sum"(%any, %axes) : (tensor<3x3xf32>, tensor<2xi32>) -> tensor<f32>
  %unused = "tf.SparseToDense"(%i, %s, %v, %d) : (tensor<?x2xi64>, tensor<2xi64>, tensor<?xf32>, tensor<f32>) -> tensor<3x3xf32>
  return
}

// -----

// CHECK-LABEL: func @main
// CHECK-NOT: "tf.SparseToDense"
// CHECK: %[[PADDINGS:.*]] = "tf.Reshape"
// CHECK-NEXT: %[[I:.*]] = "tf.Pad"(%arg4, %[[PADDINGS]]) {{.*}} -> tensor<?x3xi64>
// CHECK-NEXT: "tf.DynamicEnqueueTPUEmbeddingArbitraryTensorBatch"(%[[I]], %arg6, %arg1, %arg2, %arg3) <{combiners = ["sum"]}>
func.func @main(%x: tensor<8x4xi32> {tf._sparse = true}, %rows: tensor<0xi32>, %weights: tensor<0xf32>, %mode: tensor<!tf_type.string>, %ordinal: tensor<i32>) {
  "tf.DynamicEnqueueTPUEmbeddingArbitraryTensorBatch"(%rows, %x, %weights, %mode, %ordinal) {combiners = ["sum"]}
      : (tensor<0xi32>, tensor<8x4xi32>, tensor<0xf32>, tensor<!tf_type.string>, tensor<i32>) -> ()
  return
}

// -----

func.func @main(%x: tensor<8xi32> {tf._sparse = true}, %rows: tensor<0xi32>, %weights: tensor<0xf32>, %mode: tensor<!tf_type.string>, %ordinal: tensor<i32>) {
  // expected-error @+1 {{the sparse feature must be known to have rank 2}}
  "tf.DynamicEnqueueTPUEmbeddingArbitraryTensorBatch"(%rows, %x, %weights, %mode, %ordinal)
      : (tensor<0xi32>, tensor<8xi32>, tensor<0xf32>, tensor<!tf_type.string>, tensor<i32>) -> ()
  return
}

// -----

func.func @main(%x: tensor<8x4xi32>, %rows: tensor<8xi32> {tf._sparse = true}, %weights: tensor<0xf32>, %mode: tensor<!tf_type.string>, %ordinal: tensor<i32>) {
  // expected-error @+1 {{Expected feature input to DynamicEnqueueOp to be a sparse input}}
  "tf.DynamicEnqueueTPUEmbeddingArbitraryTensorBatch"(%rows, %x, %weights, %mode, %ordinal)
      : (tensor<8xi32>, tensor<8x4xi32>, tensor<0xf32>, tensor<!tf_type.string>, tensor<i32>) -> ()
  return
}
