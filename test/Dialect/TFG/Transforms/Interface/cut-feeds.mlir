// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-cut-feeds=keep=kept:0 | FileCheck %s

// The old node is left to pruning.
// CHECK-LABEL: module @inner_node
module @inner_node {
  tfg.func @_mlir_lifted_graph(%a_0: tensor<f32> {tfg.lifted_value_attr = ["a", 0 : index], tfg.name = "a_0"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[X:.*]], %{{.*}} = Placeholder name("x")
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    // CHECK-NEXT: Placeholder name("a") {dtype = f32, shape = #tf_type.shape<>, tfg.fed}
    %a, %a.ctl = Neg(%x) name("a") {tfg.fed} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: Neg(%[[X]]) name("a/cut") :
    %y, %y.ctl = Abs(%a_0) name("y") {_output_shapes = [#tf_type.shape<>]} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[Y:.*]], %{{.*}} = Abs(%a_0) name("y") :
    // CHECK-NEXT: return(%[[Y]])
    return(%y) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @own_type_for_each_feed
module @own_type_for_each_feed {
  tfg.func @_mlir_lifted_graph(%flag_0: tensor<i1> {tfg.lifted_value_attr = ["flag", 0 : index], tfg.name = "flag_0"}, %count_0: tensor<i32> {tfg.lifted_value_attr = ["count", 0 : index], tfg.name = "count_0"}) -> (tensor<i1>, tensor<i32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: Placeholder name("flag") {dtype = i1, shape = #tf_type.shape<>, tfg.fed}
    %flag, %flag.ctl = Source name("flag") {tfg.fed} : () -> (tensor<i1>)
    // CHECK-NEXT: Source name("flag/cut")
    // CHECK-NEXT: Placeholder name("count") {dtype = i32, shape = #tf_type.shape<>, tfg.fed}
    %count, %count.ctl = Source name("count") {tfg.fed} : () -> (tensor<i32>)
    // CHECK-NEXT: Source name("count/cut")
    // CHECK-NEXT: return(%flag_0, %count_0)
    return(%flag_0, %count_0) : tensor<i1>, tensor<i32>
  }
}

// -----

// CHECK-LABEL: module @several_outputs
module @several_outputs {
  tfg.func @_mlir_lifted_graph(%a_0: tensor<f32> {tfg.lifted_value_attr = ["a", 0 : index], tfg.name = "a_0"}, %a_1: tensor<f32> {tfg.lifted_value_attr = ["a", 1 : index], tfg.name = "a_1"}) -> (tensor<f32>, tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[A_INPUT_0:.*]], %{{.*}} = Placeholder name("a/input_0")
    // CHECK-NEXT: %[[A_INPUT_1:.*]], %{{.*}} = Placeholder name("a/input_1")
    // CHECK-NEXT: IdentityN(%[[A_INPUT_0]], %[[A_INPUT_1]]) name("a")
    %a:2, %a.ctl = Source name("a") {tfg.fed} : () -> (tensor<f32>, tensor<f32>)
    // CHECK-NEXT: Source name("a/cut")
    // CHECK-NEXT: return(%a_0, %a_1)
    return(%a_0, %a_1) : tensor<f32>, tensor<f32>
  }
}

// -----

// Cutting twice changes nothing.
// CHECK-LABEL: module @several_outputs_already_cut
module @several_outputs_already_cut {
  tfg.func @_mlir_lifted_graph(%a_0: tensor<f32> {tfg.lifted_value_attr = ["a", 0 : index], tfg.name = "a_0"}, %a_1: tensor<f32> {tfg.lifted_value_attr = ["a", 1 : index], tfg.name = "a_1"}) -> (tensor<f32>, tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[FIRST:.*]], %{{.*}} = Placeholder name("first")
    %first, %first.ctl = Placeholder name("first") : () -> (tensor<f32>)
    // CHECK-NEXT: %[[SECOND:.*]], %{{.*}} = Placeholder name("second")
    %second, %second.ctl = Placeholder name("second") : () -> (tensor<f32>)
    // CHECK-NEXT: IdentityN(%[[FIRST]], %[[SECOND]]) name("a")
    %a:2, %a.ctl = IdentityN(%first, %second) name("a") {tfg.fed, T = [f32, f32]} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    // CHECK-NEXT: return(%a_0, %a_1)
    return(%a_0, %a_1) : tensor<f32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @already_inputs
module @already_inputs {
  tfg.func @_mlir_lifted_graph(%x_0: tensor<f32> {tfg.lifted_value_attr = ["x", 0 : index], tfg.name = "x_0"}, %d_0: tensor<f32> {tfg.lifted_value_attr = ["d", 0 : index], tfg.name = "d_0"}) -> (tensor<f32>, tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: Placeholder name("x")
    %x, %x.ctl = Placeholder name("x") {tfg.fed} : () -> (tensor<f32>)
    // CHECK-NEXT: %[[C:.*]], %{{.*}} = Const name("c")
    %c, %c.ctl = Const name("c") {value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    // CHECK-NEXT: PlaceholderWithDefault(%[[C]]) name("d")
    %d, %d.ctl = PlaceholderWithDefault(%c) name("d") {tfg.fed} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return(%x_0, %d_0)
    return(%x_0, %d_0) : tensor<f32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @computed_default
module @computed_default {
  tfg.func @_mlir_lifted_graph(%d_0: tensor<*xf32> {tfg.lifted_value_attr = ["d", 0 : index], tfg.name = "d_0"}) -> (tensor<*xf32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[U:.*]], %{{.*}} = Source name("u")
    %u, %u.ctl = Source name("u") : () -> (tensor<f32>)
    // CHECK-NEXT: Placeholder name("d") {dtype = f32, shape = #tf_type.shape<-1x3>, tfg.fed}
    %d, %d.ctl = PlaceholderWithDefault(%u) name("d") {shape = #tf_type.shape<?x3>, tfg.fed} : (tensor<f32>) -> (tensor<*xf32>)
    // CHECK-NEXT: Identity(%[[U]]) name("d/cut")
    // CHECK-NEXT: return(%d_0)
    return(%d_0) : tensor<*xf32>
  }
}

// -----

// CHECK-LABEL: module @unfed_default_is_pinned
module @unfed_default_is_pinned {
  tfg.func @_mlir_lifted_graph(%x_0: tensor<f32> {tfg.lifted_value_attr = ["x", 0 : index], tfg.name = "x_0"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: Placeholder name("x")
    %x, %x.ctl = Placeholder name("x") {tfg.fed} : () -> (tensor<f32>)
    // CHECK-NEXT: %[[C:.*]], %{{.*}} = Const name("c")
    %c, %c.ctl = Const name("c") {value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    %d, %d.ctl = PlaceholderWithDefault(%c) name("d") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[D:.*]], %{{.*}} = Identity(%[[C]]) name("d")
    // CHECK-NEXT: return(%[[D]])
    return(%d) : tensor<f32>
  }
}

// -----

// With nothing to cut, defaults stay inputs too.
// CHECK-LABEL: module @kept
module @kept {
  tfg.func @_mlir_lifted_graph(%kept_0: tensor<f32> {tfg.lifted_value_attr = ["kept", 0 : index], tfg.name = "kept_0"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[C:.*]], %{{.*}} = Const name("c")
    %c, %c.ctl = Const name("c") {value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    // CHECK-NEXT: %[[D:.*]], %{{.*}} = PlaceholderWithDefault(%[[C]]) name("d")
    %d, %d.ctl = PlaceholderWithDefault(%c) name("d") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: Neg(%[[D]]) name("kept")
    %kept, %kept.ctl = Neg(%d) name("kept") {tfg.fed} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return(%kept_0)
    return(%kept_0) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @control_user_still_waits
module @control_user_still_waits {
  tfg.func @_mlir_lifted_graph(%a_0: tensor<f32> {tfg.lifted_value_attr = ["a", 0 : index], tfg.name = "a_0"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[E:.*]], %{{.*}} = Effect name("e")
    %e, %e.ctl = Effect name("e") : () -> (tensor<f32>)
    // CHECK-NEXT: Placeholder name("a")
    %a, %a.ctl = Neg(%e) name("a") {tfg.fed} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[A_CUT_CTL:ctl[_0-9]*]] = Neg(%[[E]]) name("a/cut")
    %y, %y.ctl = Abs(%a_0) [%a.ctl] name("y") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[Y:.*]], %{{.*}} = Abs(%a_0) [%[[A_CUT_CTL]]] name("y")
    // CHECK-NEXT: return(%[[Y]])
    return(%y) : tensor<f32>
  }
}

// -----

// Running the old node would need an input that is not fed.
// CHECK-LABEL: module @control_user_cannot_wait
module @control_user_cannot_wait {
  tfg.func @_mlir_lifted_graph(%a_0: tensor<f32> {tfg.lifted_value_attr = ["a", 0 : index], tfg.name = "a_0"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[X:.*]], %{{.*}} = Placeholder name("x")
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    // CHECK-NEXT: Placeholder name("a")
    %a, %a.ctl = Neg(%x) name("a") {tfg.fed} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: Neg(%[[X]]) name("a/cut")
    %y, %y.ctl = Const [%a.ctl] name("y") {value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    // CHECK-NEXT: %[[Y:.*]], %{{.*}} = Const [%a_0.ctl] name("y")
    // CHECK-NEXT: return(%[[Y]])
    return(%y) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @other_output_in_use
module @other_output_in_use {
  tfg.func @_mlir_lifted_graph(%a_0: tensor<f32> {tfg.lifted_value_attr = ["a", 0 : index], tfg.name = "a_0"}) -> (tensor<f32>, tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // expected-remark @+2 {{can be fed, but is not a Placeholder: an output that is not fed is in use}}
    // CHECK-NEXT: %[[A:.*]]:2, %{{.*}} = Source name("a")
    %a:2, %a.ctl = Source name("a") {tfg.fed} : () -> (tensor<f32>, tensor<f32>)
    // CHECK-NEXT: return(%a_0, %[[A]]#1)
    return(%a_0, %a#1) : tensor<f32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @needed_as_ref
module @needed_as_ref {
  tfg.func @_mlir_lifted_graph(%v_0: tensor<f32> {tfg.lifted_value_attr = ["v", 0 : index], tfg.name = "v_0"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // expected-remark @+2 {{can be fed, but is not a Placeholder: a user needs it as a ref}}
    // CHECK-NEXT: VariableV2 name("v")
    %v, %v.ctl = VariableV2 name("v") {tfg.fed} : () -> (tensor<f32>)
    // CHECK-NEXT: %[[WRITE:.*]], %{{.*}} = Assign(%v_0, %v_0) name("write")
    %write, %write.ctl = Assign(%v_0, %v_0) name("write") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return(%[[WRITE]])
    return(%write) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @unknown_dtype
// CHECK-NOT: Placeholder
module @unknown_dtype {
  tfg.func @_mlir_lifted_graph(%u: !tf_type.tensor {tfg.lifted_value_attr = ["u", 0 : index]}) {
    // expected-remark @+1 {{can be fed, but is not a Placeholder: its dtype is not known; supply its OpDef}}
    %out, %ctl = Unknown name("u") {tfg.fed} : () -> (!tf_type.tensor)
    return
  }
}
