// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-strip-debug | FileCheck %s

// CHECK-LABEL: module @checks
module @checks {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    // CHECK: %[[X:[A-Za-z_0-9]+]], {{.*}} = Placeholder name("x")
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    %p, %p.ctl = Placeholder name("p") {dtype = i1} : () -> (tensor<i1>)
    // CHECK-NOT: Assert
    %check.ctl = Assert(%p, %x) name("check") {T = [f32]} : tensor<i1>, tensor<f32>
    // CHECK: %[[A:[A-Za-z_0-9]+]], {{.*}} = Identity(%[[X]]) name("a")
    %a, %a.ctl = CheckNumerics(%x) name("a") {T = f32, message = ""} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: Identity(%[[A]]) {{.*}}name("y")
    %y, %y.ctl = Print(%a, %x) [%check.ctl] name("y") {T = f32, U = [f32]} : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @effect_behind_assert
module @effect_behind_assert {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    %p, %p.ctl = Placeholder name("p") {dtype = i1} : () -> (tensor<i1>)
    // CHECK: %[[CTL:[A-Za-z_0-9]+]] = Custom
    %effect.ctl = Custom(%x) name("effect") : tensor<f32>
    // CHECK-NEXT: NoOp [%[[CTL]]] name("check")
    %check.ctl = Assert(%p, %x) [%effect.ctl] name("check") {T = [f32]} : tensor<i1>, tensor<f32>
    return(%x) [%check.ctl {tfg.name = "check"}] : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @fed
module @fed {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    // CHECK: CheckNumerics
    %y, %y.ctl = CheckNumerics(%x) name("y") {T = f32, message = "", tfg.fed} : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}
