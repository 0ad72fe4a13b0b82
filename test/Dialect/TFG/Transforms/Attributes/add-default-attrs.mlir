// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-add-default-attrs | FileCheck %s

// Attributes with no default stay missing.
// CHECK-LABEL: module @missing
module @missing {
  tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
    // CHECK: tfg.graph
    // CHECK-NEXT: %[[X:.*]], %{{.*}} = Placeholder name("x")
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    %a, %a.ctl = Cast(%x) name("a") {DstT = f32} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: Cast(%[[X]]) name("a") {DstT = f32, Truncate = false}
    // CHECK-NEXT: {{^ *[}]$}}
  }
}

// -----

// CHECK-LABEL: module @present_or_unknown
module @present_or_unknown {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    %a, %a.ctl = Cast(%x) name("a") {Truncate = true} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[A:.*]], %{{.*}} = Cast(%x) name("a") {Truncate = true}
    %u, %u.ctl = Unknown(%x) name("u") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: Unknown(%x) name("u") :
    // CHECK-NEXT: return(%[[A]])
    return(%a) : tensor<f32>
  }
}
