// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-consolidate-attrs | FileCheck %s

// CHECK-LABEL: module @shapes_become_types
module @shapes_become_types {
  // CHECK: %a: tensor<4xf32>
  // CHECK: tfg.regenerate_input_shapes
  tfg.func @f(%a: tensor<*xf32> {tfg.name = "a"}, %p: tensor<i1> {tfg.name = "p"}) -> (tensor<*xf32>)
      attributes {tf._input_shapes = [#tf_type.shape<4>, #tf_type.shape<>]} {
    // CHECK: Neg({{.*}}{T = f32, tfg.regenerate_output_shapes} : {{.*}} -> (tensor<4xf32>)
    %n, %n.ctl = Neg(%a) name("n") {T = f32, _output_shapes = [#tf_type.shape<4>]} : (tensor<*xf32>) -> (tensor<*xf32>)
    // CHECK-NEXT: If({{.*}}name("y") {else_branch = #tf_type.func<@g, {}>, then_branch = #tf_type.func<@g, {}>} : {{.*}} -> (tensor<2xf32>)
    %y, %y.ctl = If(%p, %n) name("y") {Tcond = i1, Tin = [f32], Tout = [f32], output_shapes = [#tf_type.shape<2>], then_branch = #tf_type.func<@g, {}>, else_branch = #tf_type.func<@g, {}>} : (tensor<i1>, tensor<*xf32>) -> (tensor<*xf32>)
    return(%y) : tensor<*xf32>
  }
}

// -----

// CHECK-LABEL: module @wrong_count
module @wrong_count {
  tfg.func @f(%a: tensor<*xf32> {tfg.name = "a"}) -> (tensor<*xf32>) {
    // CHECK: _output_shapes = {{.*}} -> (tensor<*xf32>)
    %n, %n.ctl = Neg(%a) name("n") {_output_shapes = [#tf_type.shape<4>, #tf_type.shape<4>]} : (tensor<*xf32>) -> (tensor<*xf32>)
    return(%n) : tensor<*xf32>
  }
}

// -----

// CHECK-LABEL: module @contradiction
module @contradiction {
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    // CHECK: Neg({{.*}} -> (tensor<f32>)
    %n, %n.ctl = Neg(%a) name("n") {_output_shapes = [#tf_type.shape<4>]} : (tensor<f32>) -> (tensor<f32>)
    return(%n) : tensor<f32>
  }
}
