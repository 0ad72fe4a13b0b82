// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-simplify | FileCheck %s

// Each step exposes the next: without its control edge the Identity can go, then
// the constants merge, and then the products.
// CHECK-LABEL: tfg.func @fixed_point
// CHECK-NOT: Identity
// CHECK: Mul(
// CHECK-NOT: Mul(
// CHECK: return(%[[Y:.*]], %[[Y]])
tfg.func @fixed_point(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %free = NoOp name("free")
  %a, %a.ctl = Const name("a") {dtype = f32, value = dense<3.0> : tensor<f32>} : () -> (tensor<f32>)
  %b, %b.ctl = Const [%free] name("b") {dtype = f32, value = dense<3.0> : tensor<f32>} : () -> (tensor<f32>)
  %i, %i.ctl = Identity(%x) name("i") {T = f32} : (tensor<f32>) -> (tensor<f32>)
  %y, %y.ctl = Mul(%x, %a) name("y") {T = f32} : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
  %z, %z.ctl = Mul(%i, %b) name("z") {T = f32} : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
  return(%y, %z) : tensor<f32>, tensor<f32>
}

// -----

// CHECK-LABEL: tfg.func @effects_stay_in_order
// CHECK: %[[FIRST:.*]] = First
// CHECK: Second [%[[FIRST]]]
tfg.func @effects_stay_in_order() {
  %first = First name("first")
  %between = NoOp [%first] name("between")
  %second = Second [%between] name("second")
  return
}

// -----

// TensorFlow refuses such a cycle, but the pass must still end.
// CHECK-LABEL: tfg.func @cycle
// CHECK: return(
tfg.func @cycle() -> (tensor<f32>) {
  %a, %a.ctl = Identity(%b) [%c] name("a") : (tensor<f32>) -> (tensor<f32>)
  %b, %b.ctl = Identity(%a) name("b") : (tensor<f32>) -> (tensor<f32>)
  %c = NoOp [%d] name("c")
  %d = NoOp [%c, %b.ctl] name("d")
  return(%b) : tensor<f32>
}
