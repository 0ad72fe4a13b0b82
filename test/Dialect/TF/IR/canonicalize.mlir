// RUN: tfg-opt %s -canonicalize | FileCheck %s

// CHECK-LABEL: func @kernel
// CHECK-NEXT: %[[C:.*]] = "tf.Const"() <{value = dense<[4, 9]> : tensor<2xi32>}> : () -> tensor<*xi32>
// CHECK-NEXT: return %[[C]]
func.func @kernel() -> tensor<*xi32> {
  %a = "tf.Const"() {value = dense<[1, 2]> : tensor<2xi32>} : () -> tensor<2xi32>
  %b = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %sum = "tf.AddV2"(%a, %b) : (tensor<2xi32>, tensor<i32>) -> tensor<2xi32>
  %square = "tf.Square"(%sum) : (tensor<2xi32>) -> tensor<*xi32>
  return %square : tensor<*xi32>
}

// CHECK-LABEL: func @several_results
// CHECK-DAG: %[[A:.*]] = "tf.Const"() <{value = dense<1> : tensor<i32>}>
// CHECK-DAG: %[[B:.*]] = "tf.Const"() <{value = dense<2> : tensor<i32>}>
// CHECK: return %[[A]], %[[B]]
func.func @several_results() -> (tensor<i32>, tensor<i32>) {
  %a = "tf.Const"() {value = dense<[1, 2]> : tensor<2xi32>} : () -> tensor<2xi32>
  %r:2 = "tf.Unpack"(%a) : (tensor<2xi32>) -> (tensor<i32>, tensor<i32>)
  return %r#0, %r#1 : tensor<i32>, tensor<i32>
}

// CHECK-LABEL: func @would_fail
// CHECK: "tf.FloorDiv"
func.func @would_fail() -> tensor<i32> {
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %y = "tf.FloorDiv"(%zero, %zero) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  return %y : tensor<i32>
}

// CHECK-LABEL: func @too_large
// CHECK: "tf.Range"
func.func @too_large() -> tensor<?xi32> {
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %end = "tf.Const"() {value = dense<1000000> : tensor<i32>} : () -> tensor<i32>
  %y = "tf.Range"(%one, %end, %one) : (tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<?xi32>
  return %y : tensor<?xi32>
}

// CHECK-LABEL: func @shapes
// CHECK-DAG: %[[SHAPE:.*]] = "tf.Const"() <{value = dense<[2, 3]> : tensor<2xi64>}>
// CHECK-DAG: %[[RANK:.*]] = "tf.Const"() <{value = dense<2> : tensor<i32>}>
// CHECK: %[[DYNAMIC:.*]] = "tf.Shape"(%arg1)
// CHECK: return %[[SHAPE]], %[[RANK]], %[[DYNAMIC]]
func.func @shapes(%x: tensor<2x3xf32>, %y: tensor<?x3xf32>) -> (tensor<2xi64>, tensor<i32>, tensor<2xi32>) {
  %a = "tf.Shape"(%x) : (tensor<2x3xf32>) -> tensor<2xi64>
  %b = "tf.Rank"(%y) : (tensor<?x3xf32>) -> tensor<i32>
  %c = "tf.Shape"(%y) : (tensor<?x3xf32>) -> tensor<2xi32>
  return %a, %b, %c : tensor<2xi64>, tensor<i32>, tensor<2xi32>
}

// CHECK-LABEL: func @traits
// CHECK-NEXT: %[[R:.*]] = "tf.Relu"(%arg0)
// CHECK-NEXT: return %[[R]]
func.func @traits(%x: tensor<2xf32>, %shape: tensor<1xi32>) -> tensor<2xf32> {
  %a = "tf.Neg"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  %b = "tf.Neg"(%a) : (tensor<2xf32>) -> tensor<2xf32>
  %c = "tf.Relu"(%b) : (tensor<2xf32>) -> tensor<2xf32>
  %d = "tf.Relu"(%c) : (tensor<2xf32>) -> tensor<2xf32>
  %e = "tf.Cast"(%d) : (tensor<2xf32>) -> tensor<2xf32>
  %f = "tf.Reshape"(%e, %shape) : (tensor<2xf32>, tensor<1xi32>) -> tensor<2xf32>
  return %f : tensor<2xf32>
}

// CHECK-LABEL: func @types_that_say_too_little
// CHECK-NEXT: "tf.Reshape"
// CHECK-NEXT: "tf.Cast"
func.func @types_that_say_too_little(%x: tensor<?x?xf32>, %shape: tensor<2xi32>) -> tensor<*xf32> {
  %a = "tf.Reshape"(%x, %shape) : (tensor<?x?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  %b = "tf.Cast"(%a) : (tensor<?x?xf32>) -> tensor<*xf32>
  return %b : tensor<*xf32>
}

// CHECK-LABEL: func @unused
// CHECK-NEXT: "tf.AssignVariableOp"
// CHECK-NEXT: "tf.Assert"
// CHECK-NEXT: "tf.ReadFile"
// CHECK-NEXT: "tf.MyCustomOp"
// CHECK-NEXT: return
func.func @unused(%v: tensor<!tf_type.resource>, %p: tensor<i1>, %n: tensor<1xi32>, %s: tensor<!tf_type.string>) {
  %a = "tf.LogicalNot"(%p) : (tensor<i1>) -> tensor<i1>
  %b = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource>) -> tensor<i1>
  %c = "tf.RandomUniform"(%n) : (tensor<1xi32>) -> tensor<?xf32>
  "tf.AssignVariableOp"(%v, %p) : (tensor<!tf_type.resource>, tensor<i1>) -> ()
  "tf.Assert"(%p, %p) : (tensor<i1>, tensor<i1>) -> ()
  %d = "tf.ReadFile"(%s) : (tensor<!tf_type.string>) -> tensor<!tf_type.string>
  %e = "tf.MyCustomOp"() : () -> tensor<i1>
  return
}

// The island's control input says in which loop the constant is made.
// CHECK-LABEL: func @island
// CHECK-NEXT: tf_executor.graph
// CHECK-NEXT: ControlTrigger {}
// CHECK-NEXT: tf_executor.island(%{{.*}}) wraps "tf.Const"
func.func @island() -> tensor<i32> {
  %y = tf_executor.graph {
    %go = tf_executor.ControlTrigger {}
    %c, %ctl = tf_executor.island(%go) wraps "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
    tf_executor.fetch %c : tensor<i32>
  }
  return %y : tensor<i32>
}

// A constant would not wait for the write, nor be in the loop or branch of %y.
// CHECK-LABEL: func @shape_of_another_island
// CHECK: wraps "tf.Shape"
func.func @shape_of_another_island(%v: tensor<!tf_type.resource>, %x: tensor<2xf32>) -> tensor<1xi32> {
  %result = tf_executor.graph {
    %written = tf_executor.island wraps "tf.AssignVariableOp"(%v, %x) : (tensor<!tf_type.resource>, tensor<2xf32>) -> ()
    %y, %y.ctl = tf_executor.island(%written) wraps "tf.Identity"(%x) : (tensor<2xf32>) -> tensor<2xf32>
    %shape, %shape.ctl = tf_executor.island wraps "tf.Shape"(%y) : (tensor<2xf32>) -> tensor<1xi32>
    tf_executor.fetch %shape : tensor<1xi32>
  }
  return %result : tensor<1xi32>
}
