// RUN: tfg-opt %s | tfg-opt | FileCheck %s
// RUN: tfg-opt %s -emit-bytecode | tfg-opt | FileCheck %s

// CHECK-LABEL: func @properties
func.func @properties(%x: tensor<?x4xf32>, %ref: tensor<4x!tf_type.f32ref>) {
  // Older text has no properties.
  // CHECK: %cst = "tf.Const"() <{value = dense<1.000000e+00> : tensor<2x4xf32>}> {device = "/CPU:0"}
  %w = "tf.Const"() {device = "/CPU:0", value = dense<1.0> : tensor<2x4xf32>} : () -> tensor<2x4xf32>
  // CHECK: "tf.MatMul"(%arg0, %cst) <{transpose_b = true}> {T = f32}
  %y = "tf.MatMul"(%x, %w) <{transpose_b = true}> {T = f32} : (tensor<?x4xf32>, tensor<2x4xf32>) -> tensor<?x2xf32>
  // CHECK: "tf.AddV2"(%arg0, %arg1)
  %z = "tf.AddV2"(%x, %ref) : (tensor<?x4xf32>, tensor<4x!tf_type.f32ref>) -> tensor<*xf32>
  // TensorFlow's dialect has no property for this shape.
  // CHECK: "tf.Placeholder"() {shape = #tf_type.shape<2>}
  %p = "tf.Placeholder"() {shape = #tf_type.shape<2>} : () -> tensor<2xi32>
  return
}

// CHECK-LABEL: func @generic
func.func @generic(%x: tensor<f32>) {
  // CHECK: "tf.StringFormat"(%arg0) <{placeholder = "{}", strtemplate = "%s"}> {template = "{}"}
  %s = "tf.StringFormat"(%x) <{strtemplate = "%s", placeholder = "{}"}> {template = "{}"} : (tensor<f32>) -> tensor<!tf_type.string>
  // CHECK: "tf.StringFormat"(%arg0) <{summarize = 2 : i64}>
  %t = "tf.StringFormat"(%x) {summarize = 2} : (tensor<f32>) -> tensor<!tf_type.string>
  // CHECK: "tf.MyCustomOp"(%arg0) {any = 1 : i64}
  "tf.MyCustomOp"(%x) {any = 1} : (tensor<f32>) -> ()
  return
}

// CHECK-LABEL: func @lists
func.func @lists(%i: tensor<1xi32>, %x: tensor<1xf32>, %s: tensor<*x!tf_type.string>) {
  // CHECK: "tf.DynamicStitch"(%arg0, %arg0, %arg1, %arg1)
  %y = "tf.DynamicStitch"(%i, %i, %x, %x) : (tensor<1xi32>, tensor<1xi32>, tensor<1xf32>, tensor<1xf32>) -> tensor<?xf32>
  // CHECK: "tf.ParseExampleV2"({{.*}}) <{dense_shapes = [#tf_type.shape<1>], num_sparse = 0 : i64, resultSegmentSizes = array<i32: 0, 0, 0, 1, 0, 0>}>
  %d = "tf.ParseExampleV2"(%s, %s, %s, %s, %s, %x) <{dense_shapes = [#tf_type.shape<1>], num_sparse = 0, resultSegmentSizes = array<i32: 0, 0, 0, 1, 0, 0>}>
      : (tensor<*x!tf_type.string>, tensor<*x!tf_type.string>, tensor<*x!tf_type.string>, tensor<*x!tf_type.string>, tensor<*x!tf_type.string>, tensor<1xf32>) -> tensor<*xf32>
  return
}

func.func private @id(%x: tensor<*xi1>) -> tensor<*xi1> {
  return %x : tensor<*xi1>
}

// CHECK-LABEL: func @calls
func.func @calls(%p: tensor<i1>, %i: tensor<i32>) {
  // CHECK: "tf.If"(%arg0, %arg0) <{else_branch = @id, is_stateless = true, then_branch = @id}>
  %a = "tf.If"(%p, %p) {then_branch = @id, else_branch = @id, is_stateless = true} : (tensor<i1>, tensor<i1>) -> tensor<i1>
  // CHECK: "tf.Case"(%arg1, %arg0) <{branches = [@id, @id], is_stateless = false}>
  %b = "tf.Case"(%i, %p) {branches = [@id, @id], is_stateless = false} : (tensor<i32>, tensor<i1>) -> tensor<i1>
  // CHECK: "tf.While"(%arg0) <{body = @id, cond = @id, is_stateless = true, shape_invariant}>
  %c = "tf.While"(%p) {cond = @id, body = @id, is_stateless = true, shape_invariant} : (tensor<i1>) -> tensor<i1>
  // CHECK: "tf.LegacyCall"(%arg0) <{f = @id}>
  %d = "tf.LegacyCall"(%p) {f = @id} : (tensor<i1>) -> tensor<i1>
  return
}
