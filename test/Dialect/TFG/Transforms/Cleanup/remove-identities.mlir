// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-remove-identities | FileCheck %s

// CHECK-LABEL: module @chain
module @chain {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    %a, %a.ctl = Identity(%x) name("a") : (tensor<f32>) -> (tensor<f32>)
    %b, %b.ctl = Identity(%a) name("b") {_output_shapes = [#tf_type.shape<>]} : (tensor<f32>) -> (tensor<f32>)
    return(%b) : tensor<f32>
    // CHECK-NEXT: return(%x)
  }
}

// -----

// CHECK-LABEL: module @user_takes_control_inputs
module @user_takes_control_inputs {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[E_CTL:ctl[_0-9]*]] = Effect name("e")
    %e.ctl = Effect name("e")
    %a, %a.ctl = Identity(%x) [%e.ctl] name("a") : (tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = Neg(%a) name("y") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[Y:.*]], %{{.*}} = Neg(%x) [%[[E_CTL]]] name("y")
    // CHECK-NEXT: return(%[[Y]])
    return(%y) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @control_user_waits_for_producer
module @control_user_waits_for_producer {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[N_CTL:ctl[_0-9]*]] = Neg(%x) name("n")
    %n, %n.ctl = Neg(%x) name("n") : (tensor<f32>) -> (tensor<f32>)
    %a, %a.ctl = Identity(%n) name("a") : (tensor<f32>) -> (tensor<f32>)
    %c, %c.ctl = Const [%a.ctl] name("c") {value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    // CHECK-NEXT: %[[C:.*]], %{{.*}} = Const [%[[N_CTL]]] name("c")
    // CHECK-NEXT: return(%[[C]])
    return(%c) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @fetched
module @fetched {
  tfg.func @_mlir_lifted_graph(%x_0: tensor<f32> {tfg.lifted_value_attr = ["x", 0 : index], tfg.name = "x_0"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[Y:.*]], %{{.*}} = Identity(%x_0) name("y")
    %y, %y.ctl = Identity(%x_0) name("y") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return(%[[Y]])
    return(%y) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @fed
module @fed {
  tfg.func @_mlir_lifted_graph(%a_0: tensor<f32> {tfg.lifted_value_attr = ["a", 0 : index], tfg.name = "a_0"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[C:.*]], %{{.*}} = Const name("c")
    %c, %c.ctl = Const name("c") {value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    // CHECK-NEXT: Identity(%[[C]]) name("a")
    %a, %a.ctl = Identity(%c) name("a") {tfg.fed} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return(%a_0)
    return(%a_0) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @control_result
module @control_result {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[A_CTL:ctl[_0-9]*]] = Identity(%x) name("a")
    %a, %a.ctl = Identity(%x) name("a") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return [%[[A_CTL]]]
    return [%a.ctl]
  }
}

// -----

// CHECK-LABEL: module @reads_ref_variable
module @reads_ref_variable {
  tfg.func @f() -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[V:.*]], %{{.*}} = VariableV2 name("v")
    %v, %v.ctl = VariableV2 name("v") : () -> (tensor<f32>)
    // CHECK-NEXT: %[[READ:.*]], %{{.*}} = Identity(%[[V]]) name("read")
    %read, %read.ctl = Identity(%v) name("read") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[Y:.*]], %{{.*}} = Neg(%[[READ]]) name("y")
    %y, %y.ctl = Neg(%read) name("y") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return(%[[Y]])
    return(%y) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @reads_unknown_op
module @reads_unknown_op {
  tfg.func @f() -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[U:.*]], %{{.*}} = Unknown name("u")
    %u, %u.ctl = Unknown name("u") : () -> (tensor<f32>)
    // CHECK-NEXT: %[[A:.*]], %{{.*}} = Identity(%[[U]]) name("a")
    %a, %a.ctl = Identity(%u) name("a") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return(%[[A]])
    return(%a) : tensor<f32>
  }
}

// -----

// A control edge from the Switch itself would fire on both sides.
// CHECK-LABEL: module @pivot
module @pivot {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}, %p: tensor<i1> {tfg.name = "p"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[S:.*]]:2, %{{.*}} = Switch(%x, %p) name("s")
    %s:2, %s.ctl = Switch(%x, %p) name("s") : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    // CHECK-NEXT: %[[PIVOT_CTL:ctl[_0-9]*]] = Identity(%[[S]]#1) name("pivot")
    %pivot, %pivot.ctl = Identity(%s#1) name("pivot") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[C:.*]], %{{.*}} = Const [%[[PIVOT_CTL]]] name("c")
    %c, %c.ctl = Const [%pivot.ctl] name("c") {value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    // CHECK-NEXT: %[[M:.*]]:2, %{{.*}} = Merge(%[[S]]#0, %[[C]]) name("m")
    %m:2, %m.ctl = Merge(%s#0, %c) name("m") {N = 2} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    // CHECK-NEXT: return(%[[M]]#0)
    return(%m#0) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @data_user_of_switch
module @data_user_of_switch {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}, %p: tensor<i1> {tfg.name = "p"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[S:.*]]:2, %{{.*}} = Switch(%x, %p) name("s")
    %s:2, %s.ctl = Switch(%x, %p) name("s") : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    %a, %a.ctl = Identity(%s#1) name("a") : (tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = Neg(%a) name("y") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[Y:.*]], %{{.*}} = Neg(%[[S]]#1) name("y")
    // CHECK-NEXT: return(%[[Y]])
    return(%y) : tensor<f32>
  }
}

// -----

// The call's token would wait for all of the callee, not for this output.
// CHECK-LABEL: module @control_user_after_call
module @control_user_after_call {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[CALL:.*]], %{{.*}} = PartitionedCall(%x) name("call")
    %call, %call.ctl = PartitionedCall(%x) name("call") {Tin = [f32], Tout = [f32], f = #tf_type.func<@g, {}>} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[A_CTL:ctl[_0-9]*]] = Identity(%[[CALL]]) name("a")
    %a, %a.ctl = Identity(%call) name("a") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[C:.*]], %{{.*}} = Const [%[[A_CTL]]] name("c")
    %c, %c.ctl = Const [%a.ctl] name("c") {value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    // CHECK-NEXT: return(%[[C]])
    return(%c) : tensor<f32>
  }
}

// -----

// The input's token would compute the default even when it is fed.
// CHECK-LABEL: module @control_user_after_optional_input
module @control_user_after_optional_input {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[D:.*]], %{{.*}} = PlaceholderWithDefault(%x) name("d")
    %d, %d.ctl = PlaceholderWithDefault(%x) name("d") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[A_CTL:ctl[_0-9]*]] = Identity(%[[D]]) name("a")
    %a, %a.ctl = Identity(%d) name("a") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[C:.*]], %{{.*}} = Const [%[[A_CTL]]] name("c")
    %c, %c.ctl = Const [%a.ctl] name("c") {value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    // CHECK-NEXT: return(%[[C]])
    return(%c) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @moves_to_another_device
module @moves_to_another_device {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[N:.*]], %{{.*}} = Neg(%x) device("/CPU:0") name("n")
    %n, %n.ctl = Neg(%x) device("/CPU:0") name("n") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[A:.*]], %{{.*}} = Identity(%[[N]]) device("/GPU:0") name("a")
    %a, %a.ctl = Identity(%n) device("/GPU:0") name("a") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[Y:.*]], %{{.*}} = Abs(%[[A]]) device("/GPU:1") name("y")
    %y, %y.ctl = Abs(%a) device("/GPU:1") name("y") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return(%[[Y]])
    return(%y) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @stays_on_its_device
module @stays_on_its_device {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[N:.*]], %{{.*}} = Neg(%x) device("/GPU:0") name("n")
    %n, %n.ctl = Neg(%x) device("/GPU:0") name("n") : (tensor<f32>) -> (tensor<f32>)
    %a, %a.ctl = Identity(%n) device("/GPU:0") name("a") : (tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = Abs(%a) device("/CPU:0") name("y") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[Y:.*]], %{{.*}} = Abs(%[[N]]) device("/CPU:0") name("y")
    // CHECK-NEXT: return(%[[Y]])
    return(%y) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @foreign_attribute
module @foreign_attribute {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[A:.*]], %{{.*}} = Identity(%x) name("a")
    %a, %a.ctl = Identity(%x) name("a") {_tpu_replicate = "cluster"} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return(%[[A]])
    return(%a) : tensor<f32>
  }
}

// -----

// Merge ignores the deadness of its control inputs.
// CHECK-LABEL: module @control_input_before_merge
module @control_input_before_merge {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}, %z: tensor<f32> {tfg.name = "z"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[E_CTL:ctl[_0-9]*]] = Effect name("e")
    %e.ctl = Effect name("e")
    // CHECK-NEXT: %[[A:.*]], %{{.*}} = Identity(%x) [%[[E_CTL]]] name("a")
    %a, %a.ctl = Identity(%x) [%e.ctl] name("a") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[M:.*]]:2, %{{.*}} = Merge(%[[A]], %z) name("m")
    %m:2, %m.ctl = Merge(%a, %z) name("m") {N = 2} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    // CHECK-NEXT: return(%[[M]]#0)
    return(%m#0) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @control_user_is_merge
module @control_user_is_merge {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}, %z: tensor<f32> {tfg.name = "z"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[A_CTL:ctl[_0-9]*]] = Identity(%x) name("a")
    %a, %a.ctl = Identity(%x) name("a") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[M:.*]]:2, %{{.*}} = Merge(%x, %z) [%[[A_CTL]]] name("m")
    %m:2, %m.ctl = Merge(%x, %z) [%a.ctl] name("m") {N = 2} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    // CHECK-NEXT: return(%[[M]]#0)
    return(%m#0) : tensor<f32>
  }
}

// -----

// A Merge that follows an Enter is taken for the head of a loop.
// CHECK-LABEL: module @between_enter_and_merge
module @between_enter_and_merge {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}, %z: tensor<f32> {tfg.name = "z"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[ENTER:.*]], %{{.*}} = Enter(%x) name("enter")
    %enter, %enter.ctl = Enter(%x) name("enter") {frame_name = "loop"} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[A:.*]], %{{.*}} = Identity(%[[ENTER]]) name("a")
    %a, %a.ctl = Identity(%enter) name("a") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[M:.*]]:2, %{{.*}} = Merge(%[[A]], %z) name("m")
    %m:2, %m.ctl = Merge(%a, %z) name("m") {N = 2} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    // CHECK-NEXT: return(%[[M]]#0)
    return(%m#0) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @control_input_before_call
module @control_input_before_call {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[E_CTL:ctl[_0-9]*]] = Effect name("e")
    %e.ctl = Effect name("e")
    // CHECK-NEXT: %[[A:.*]], %{{.*}} = Identity(%x) [%[[E_CTL]]] name("a")
    %a, %a.ctl = Identity(%x) [%e.ctl] name("a") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[CALL:.*]], %{{.*}} = PartitionedCall(%[[A]]) name("call")
    %call, %call.ctl = PartitionedCall(%a) name("call") {Tin = [f32], Tout = [f32], f = #tf_type.func<@g, {}>} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return(%[[CALL]])
    return(%call) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @control_input_before_return
module @control_input_before_return {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[E_CTL:ctl[_0-9]*]] = Effect name("e")
    %e.ctl = Effect name("e")
    // CHECK-NEXT: %[[A:.*]], %{{.*}} = Identity(%x) [%[[E_CTL]]] name("a")
    %a, %a.ctl = Identity(%x) [%e.ctl] name("a") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return(%[[A]])
    return(%a) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @would_multiply_edges
module @would_multiply_edges {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>, tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[E_CTL:ctl[_0-9]*]] = Effect name("e")
    %e.ctl = Effect name("e")
    // CHECK-NEXT: %[[F_CTL:ctl[_0-9]*]] = Effect name("f")
    %f.ctl = Effect name("f")
    // CHECK-NEXT: %[[A:.*]], %{{.*}} = Identity(%x) [%[[E_CTL]], %[[F_CTL]]] name("a")
    %a, %a.ctl = Identity(%x) [%e.ctl, %f.ctl] name("a") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[Y:.*]], %{{.*}} = Neg(%[[A]]) name("y")
    %y, %y.ctl = Neg(%a) name("y") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[Z:.*]], %{{.*}} = Abs(%[[A]]) name("z")
    %z, %z.ctl = Abs(%a) name("z") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return(%[[Y]], %[[Z]])
    return(%y, %z) : tensor<f32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @identity_n_of_free_values
module @identity_n_of_free_values {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[X:.*]], %{{.*}} = Placeholder name("x")
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    // CHECK-NEXT: %[[C:.*]], %{{.*}} = Const name("c")
    %c, %c.ctl = Const name("c") {value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    %a:2, %a.ctl = IdentityN(%x, %c) name("a") {T = [f32, f32]} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    %y, %y.ctl = Sub(%a#1, %a#0) name("y") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[Y:.*]], %{{.*}} = Sub(%[[C]], %[[X]]) name("y")
    // CHECK-NEXT: return(%[[Y]])
    return(%y) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @identity_n_waits_for_effect
module @identity_n_waits_for_effect {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[X:.*]], %{{.*}} = Placeholder name("x")
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    // CHECK-NEXT: %[[CHECKED:.*]], %{{.*}} = CheckNumerics(%[[X]]) name("checked")
    %checked, %checked.ctl = CheckNumerics(%x) name("checked") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[A:.*]]:2, %{{.*}} = IdentityN(%[[X]], %[[CHECKED]]) name("a")
    %a:2, %a.ctl = IdentityN(%x, %checked) name("a") {T = [f32, f32]} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    // CHECK-NEXT: %[[Y:.*]], %{{.*}} = Neg(%[[A]]#0) name("y")
    %y, %y.ctl = Neg(%a#0) name("y") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return(%[[Y]])
    return(%y) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @gradient_marks_in_graph
module @gradient_marks_in_graph {
  tfg.func @_mlir_lifted_graph(%x_0: tensor<f32> {tfg.lifted_value_attr = ["x", 0 : index], tfg.name = "x_0"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    %a, %a.ctl = StopGradient(%x_0) name("a") : (tensor<f32>) -> (tensor<f32>)
    %b, %b.ctl = PreventGradient(%a) name("b") : (tensor<f32>) -> (tensor<f32>)
    %c, %c.ctl = Identity(%b) name("c") {_gradient_op_type = "Custom"} : (tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = Neg(%c) name("y") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[Y:.*]], %{{.*}} = Neg(%x_0) name("y")
    // CHECK-NEXT: return(%[[Y]])
    return(%y) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @gradient_marks_in_function
module @gradient_marks_in_function {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[A:.*]], %{{.*}} = StopGradient(%x) name("a")
    %a, %a.ctl = StopGradient(%x) name("a") : (tensor<f32>) -> (tensor<f32>)
    %b, %b.ctl = Identity(%a) name("b") {_gradient_op_type = "Custom"} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return(%[[A]])
    return(%b) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @colocation_with_removed_node
module @colocation_with_removed_node {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    %a, %a.ctl = Identity(%x) name("a") : (tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = Neg(%a) name("y") {_class = ["loc:@a"]} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[Y:.*]], %{{.*}} = Neg(%x) name("y") :
    // CHECK-NEXT: return(%[[Y]])
    return(%y) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @malformed
module @malformed {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>, tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[A:.*]], %{{.*}} = Identity(%x, %x) name("a")
    %a, %a.ctl = Identity(%x, %x) name("a") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[B:.*]], %{{.*}} = Identity name("b")
    %b, %b.ctl = Identity name("b") : () -> (tensor<f32>)
    // CHECK-NEXT: return(%[[A]], %[[B]])
    return(%a, %b) : tensor<f32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @own_input
module @own_input {
  tfg.func @f() -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[A:.*]], %{{.*}} = Identity(%{{.*}}) name("a")
    %a, %a.ctl = Identity(%a) name("a") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return(%[[A]])
    return(%a) : tensor<f32>
  }
}

// -----

// Any node of a graph may be fetched.
// CHECK-LABEL: module @graph_is_not_lifted
module @graph_is_not_lifted {
  tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
    // CHECK: tfg.graph
    // CHECK-NEXT: %[[X:.*]], %{{.*}} = Placeholder name("x")
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    // CHECK-NEXT: %[[A:.*]], %{{.*}} = Identity(%[[X]]) name("a")
    %a, %a.ctl = Identity(%x) name("a") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: Neg(%[[A]]) name("y")
    %y, %y.ctl = Neg(%a) name("y") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: {{^ *[}]$}}
  }
}

// -----

// CHECK-LABEL: module @gradient_mark_in_differentiated_module
module @gradient_mark_in_differentiated_module {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    // CHECK: %[[A:[A-Za-z_0-9]+]], {{.*}} = Identity(%x) name("a")
    %a, %a.ctl = Identity(%x) name("a") {_gradient_op_type = "Custom"} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return(%[[A]])
    return(%a) : tensor<f32>
  }
  tfg.func @g(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %d, %d.ctl = SymbolicGradient(%x, %x) name("d") {Tin = [f32, f32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    return(%d) : tensor<f32>
  }
}

// -----

!handle = tensor<!tf_type.resource>

// CHECK-LABEL: module @loop_swaps_handles
module @loop_swaps_handles {
  tfg.func @body(%u: !handle {tfg.name = "u"}, %v: !handle {tfg.name = "v"}, %w: !handle {tfg.name = "w"}) -> (!handle, !handle, !handle) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[B:.*]], %{{.*}} = Identity(%v) name("b")
    // CHECK-NEXT: %[[C:.*]], %{{.*}} = Identity(%u) name("c")
    %a, %a.ctl = Identity(%v) name("a") : (!handle) -> (!handle)
    %b, %b.ctl = Identity(%a) name("b") : (!handle) -> (!handle)
    %c, %c.ctl = Identity(%u) name("c") : (!handle) -> (!handle)
    %d, %d.ctl = Identity(%w) name("d") : (!handle) -> (!handle)
    // CHECK-NEXT: return(%[[B]], %[[C]], %w)
    return(%b, %c, %d) : !handle, !handle, !handle
  }
}
