// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-strip-default-attrs | FileCheck %s

// CHECK-LABEL: module @defaults
module @defaults {
  tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
    // CHECK: tfg.graph
    // CHECK-NEXT: %[[X:.*]], %{{.*}} = Placeholder name("x")
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    %a, %a.ctl = Cast(%x) name("a") {DstT = f32, SrcT = f32, Truncate = false} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: Cast(%[[X]]) name("a") {DstT = f32, SrcT = f32}
    %b, %b.ctl = Squeeze(%x) name("b") {squeeze_dims = []} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: Squeeze(%[[X]]) name("b") :
    %c, %c.ctl = LeakyRelu(%x) name("c") {T = f32, alpha = 0.2 : f32} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: LeakyRelu(%[[X]]) name("c") :
    // CHECK-NEXT: {{^ *[}]$}}
  }
}

// -----

// CHECK-LABEL: module @other_values
module @other_values {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    %a, %a.ctl = Cast(%x) name("a") {Truncate = true, _mark = false} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[A:.*]], %{{.*}} = Cast(%x) name("a") {Truncate = true, _mark = false}
    %u, %u.ctl = Unknown(%x) name("u") {Truncate = false} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: Unknown(%x) name("u") {Truncate = false}
    // CHECK-NEXT: return(%[[A]])
    return(%a) : tensor<f32>
  }
}
