// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-lift-legacy-call | FileCheck %s

// CHECK-LABEL: module @op_type_is_function
module @op_type_is_function {
  tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
    // CHECK: tfg.graph
    %a, %a.ctl = callee name("a") : () -> (tensor<f32>)
    // CHECK-NEXT: callee name("a") {tfg.legacy_call = @callee}
    %b, %b.ctl = Unknown name("b") : () -> (tensor<f32>)
    // CHECK-NEXT: Unknown name("b") :
    // CHECK-NEXT: {{^ *[}]$}}
  }
  tfg.func @callee(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    %a, %a.ctl = callee(%x) name("a") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[A:.*]], %{{.*}} = callee(%x) name("a") {tfg.legacy_call = @callee}
    // CHECK-NEXT: return(%[[A]])
    return(%a) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @op_wins_over_function
module @op_wins_over_function {
  tfg.func @Neg(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    %a, %a.ctl = Neg(%x) name("a") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[A:.*]], %{{.*}} = Neg(%x) name("a") :
    // CHECK-NEXT: return(%[[A]])
    return(%a) : tensor<f32>
  }
}
