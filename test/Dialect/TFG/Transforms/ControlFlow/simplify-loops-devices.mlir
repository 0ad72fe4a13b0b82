// RUN: tfg-opt %s -split-input-file -tfg-simplify-loops | FileCheck %s

// CHECK-LABEL: module @lowered_by_tensorflow
// CHECK: Cos(
// CHECK: While(
module @lowered_by_tensorflow {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>) attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    %z, %z.ctl = Placeholder name("z") : () -> (tensor<f32>)
    %u, %v, %u.ctl = While(%x, %z) name("u") {T = [f32, f32], body = #tf_type.func<@body, {}>, cond = #tf_type.func<@cond, {}>, parallel_iterations = 4 : i64, _lower_using_switch_merge = true} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    %u1, %u1.ctl = Identity(%u) name("u1") : (tensor<f32>) -> (tensor<f32>)
    return(%u1) : tensor<f32>
  }
  tfg.func @cond(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<i1>) {
    %p, %p.ctl = IsFinite(%a) name("p") : (tensor<f32>) -> (tensor<i1>)
    return(%p) : tensor<i1>
  }
  tfg.func @body(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<f32>, tensor<f32>) {
    %c, %c.ctl = Cos(%b) device("/GPU:0") name("c") : (tensor<f32>) -> (tensor<f32>)
    %s, %s.ctl = Mul(%a, %c) name("s") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    return(%s, %b) : tensor<f32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @preferred_device
// CHECK-NOT: Cos(
// CHECK: While(
// CHECK: Cos(
module @preferred_device {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>) attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    %z, %z.ctl = Placeholder name("z") : () -> (tensor<f32>)
    %u, %v, %u.ctl = While(%x, %z) name("u") {T = [f32, f32], body = #tf_type.func<@body, {}>, cond = #tf_type.func<@cond, {}>, parallel_iterations = 4 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    %u1, %u1.ctl = Identity(%u) name("u1") : (tensor<f32>) -> (tensor<f32>)
    return(%u1) : tensor<f32>
  }
  tfg.func @cond(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<i1>) {
    %p, %p.ctl = IsFinite(%a) name("p") : (tensor<f32>) -> (tensor<i1>)
    return(%p) : tensor<i1>
  }
  tfg.func @body(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<f32>, tensor<f32>) {
    %c, %c.ctl = Cos(%b) device("/GPU:0") name("c") : (tensor<f32>) -> (tensor<f32>)
    %s, %s.ctl = Mul(%a, %c) name("s") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    return(%s, %b) : tensor<f32>, tensor<f32>
  }
}
