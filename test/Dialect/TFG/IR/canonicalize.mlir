// RUN: tfg-opt %s --canonicalize | FileCheck %s

// Any node of a graph may be fetched.
// CHECK-LABEL: tfg.graph
// CHECK-NEXT: NoOp name("idle")
tfg.graph #tf_type.version<producer = 1, min_consumer = 0> {
  %c = NoOp name("idle")
}

// CHECK-LABEL: tfg.func @only_unused_pure_nodes_go
// CHECK-NOT: Neg
// CHECK: RandomUniform
// CHECK-NEXT: Custom
// CHECK-NEXT: Abs
// CHECK-NEXT: return
tfg.func @only_unused_pure_nodes_go(%x: tensor<i32>) {
  %a, %c0 = Neg(%x) : (tensor<i32>) -> tensor<i32>
  %b, %c1 = Neg(%a) : (tensor<i32>) -> tensor<i32>
  %r, %c2 = RandomUniform(%x) : (tensor<i32>) -> tensor<f32>
  %c3 = Custom
  %d, %c4 = Abs(%x) : (tensor<i32>) -> tensor<i32>
  return [%c4]
}
