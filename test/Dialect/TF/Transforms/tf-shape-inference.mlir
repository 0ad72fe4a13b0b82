// RUN: tfg-opt %s -split-input-file -tf-shape-inference | FileCheck %s

// CHECK-LABEL: func @ops
// CHECK-SAME: -> tensor<3x?xf32>
// CHECK: "tf.MatMul"{{.*}} -> tensor<?x3xf32>
// CHECK: "tf.Reshape"{{.*}} -> tensor<?x3xf32>
func.func @ops(%x: tensor<?x2xf32>, %w: tensor<2x3xf32>, %any: tensor<*xf32>) -> tensor<*xf32> {
  %a = "tf.MatMul"(%x, %w) : (tensor<?x2xf32>, tensor<2x3xf32>) -> tensor<*xf32>
  %s = "tf.Shape"(%a) : (tensor<*xf32>) -> tensor<*xi32>
  %b = "tf.Reshape"(%any, %s) : (tensor<*xf32>, tensor<*xi32>) -> tensor<*xf32>
  %perm = "tf.Const"() {value = dense<[1, 0]> : tensor<2xi32>} : () -> tensor<*xi32>
  %c = "tf.Transpose"(%b, %perm) : (tensor<*xf32>, tensor<*xi32>) -> tensor<*xf32>
  return %c : tensor<*xf32>
}

// CHECK-LABEL: func @variable
// CHECK-SAME: -> tensor<5xf32>
func.func @variable(%v: tensor<!tf_type.resource<tensor<5xf32>>>) -> tensor<*xf32> {
  %a = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<5xf32>>>) -> tensor<*xf32>
  return %a : tensor<*xf32>
}

// -----

// CHECK-LABEL: func @calls
// CHECK: "tf.PartitionedCall"{{.*}} -> tensor<2x3xf32>
// CHECK: "tf.PartitionedCall"{{.*}} -> tensor<2x4xf32>
// CHECK: "tf.PartitionedCall"{{.*}} -> tensor<2x3xf32>
// CHECK: %[[WIDE:.*]] = "tf.Cast"(%{{.*}}) : (tensor<2x3xf32>) -> tensor<2x?xf32>
// CHECK: %[[R:.*]] = call @hidden(%[[WIDE]]) : (tensor<2x?xf32>) -> tensor<2x?xf32>
// CHECK: "tf.Cast"(%[[R]]) : (tensor<2x?xf32>) -> tensor<2x3xf32>
func.func @calls(%x: tensor<2x3xf32>, %y: tensor<2x4xf32>) -> tensor<*xf32> {
  %a = "tf.PartitionedCall"(%x) {f = @hidden} : (tensor<2x3xf32>) -> tensor<*xf32>
  %b = "tf.PartitionedCall"(%y) {f = @hidden} : (tensor<2x4xf32>) -> tensor<*xf32>
  %c = "tf.PartitionedCall"(%x) {f = @visible} : (tensor<2x3xf32>) -> tensor<*xf32>
  %d = func.call @hidden(%c) : (tensor<*xf32>) -> tensor<*xf32>
  return %d : tensor<*xf32>
}
// CHECK: func private @hidden(%arg0: tensor<2x?xf32>) -> tensor<2x?xf32>
func.func private @hidden(%x: tensor<*xf32>) -> tensor<*xf32> {
  return %x : tensor<*xf32>
}
// CHECK: func @visible(%arg0: tensor<*xf32>) -> tensor<*xf32>
func.func @visible(%x: tensor<*xf32>) -> tensor<*xf32> {
  return %x : tensor<*xf32>
}

// -----

// CHECK-LABEL: func @loop
// CHECK: "tf.While"{{.*}} -> (tensor<1x4xf32>, tensor<?x4xf32>)
func.func @loop(%x: tensor<1x4xf32>) -> tensor<*xf32> {
  %r:2 = "tf.While"(%x, %x) {cond = @cond, body = @grow, is_stateless = true}
      : (tensor<1x4xf32>, tensor<1x4xf32>) -> (tensor<*xf32>, tensor<*xf32>)
  return %r#1 : tensor<*xf32>
}
func.func private @cond(%row: tensor<*xf32>, %all: tensor<*xf32>) -> tensor<i1> {
  %more = "tf.MyCondition"() : () -> tensor<i1>
  return %more : tensor<i1>
}
// CHECK: func private @grow(%arg0: tensor<1x4xf32>, %arg1: tensor<?x4xf32>)
func.func private @grow(%row: tensor<*xf32>, %all: tensor<*xf32>) -> (tensor<*xf32>, tensor<*xf32>) {
  %axis = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %next = "tf.ConcatV2"(%all, %row, %axis) : (tensor<*xf32>, tensor<*xf32>, tensor<i32>) -> tensor<*xf32>
  return %row, %next : tensor<*xf32>, tensor<*xf32>
}

// -----

func.func @branch_that_cannot_run(%p: tensor<i1>, %x: tensor<2x3xf32>) -> tensor<*xf32> {
  %y = "tf.If"(%p, %x) {then_branch = @square, else_branch = @keep, is_stateless = true} : (tensor<i1>, tensor<2x3xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}
// CHECK-LABEL: func private @square(%arg0: tensor<2x3xf32>)
// CHECK: "tf.MatMul"{{.*}} : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
func.func private @square(%x: tensor<*xf32>) -> tensor<*xf32> {
  %y = "tf.MatMul"(%x, %x) : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}
func.func private @keep(%x: tensor<*xf32>) -> tensor<*xf32> {
  return %x : tensor<*xf32>
}

// -----

// CHECK-LABEL: func @other_dialects
// CHECK: %[[OLD:.*]] = "tf.Cast"(%{{.*}}) : (tensor<2xf32>) -> tensor<*xf32>
// CHECK: unrealized_conversion_cast %[[OLD]]
func.func @other_dialects(%x: tensor<2xf32>) -> i32 {
  %a = "tf.Exp"(%x) : (tensor<2xf32>) -> tensor<*xf32>
  %b = builtin.unrealized_conversion_cast %a : tensor<*xf32> to i32
  return %b : i32
}

// CHECK-LABEL: func @islands
// CHECK-SAME: -> tensor<2xf32>
func.func @islands(%x: tensor<2xf32>) -> tensor<*xf32> {
  %r = tf_executor.graph {
    %y, %ctl = tf_executor.island wraps "tf.Exp"(%x) : (tensor<2xf32>) -> tensor<*xf32>
    tf_executor.fetch %y : tensor<*xf32>
  }
  return %r : tensor<*xf32>
}
