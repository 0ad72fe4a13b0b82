// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-clear-devices | FileCheck %s

// CHECK-LABEL: module @devices_and_colocations
module @devices_and_colocations {
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    // CHECK: Neg(%a) name("n") {T = f32, _other = 1 : i64} :
    %n, %n.ctl = Neg(%a) device("/GPU:0") name("n") {T = f32, _class = ["loc:a"], _other = 1 : i64} : (tensor<f32>) -> (tensor<f32>)
    return(%n) : tensor<f32>
  }
}
