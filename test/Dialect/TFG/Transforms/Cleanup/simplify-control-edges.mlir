// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-simplify-control-edges | FileCheck %s

// CHECK-LABEL: module @repeated
module @repeated {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[E_CTL:ctl[_0-9]*]] = Effect name("e")
    %e.ctl = Effect name("e")
    %y, %y.ctl = Neg(%x) [%e.ctl, %e.ctl] name("y") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[Y:.*]], %{{.*}} = Neg(%x) [%[[E_CTL]]] name("y")
    // CHECK-NEXT: return(%[[Y]])
    return(%y) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @implied_by_data_path
module @implied_by_data_path {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[E_CTL:ctl[_0-9]*]] = Effect name("e")
    %e.ctl = Effect name("e")
    // CHECK-NEXT: %[[A:.*]], %{{.*}} = Neg(%x) [%[[E_CTL]]] name("a")
    %a, %a.ctl = Neg(%x) [%e.ctl] name("a") : (tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = Abs(%a) [%e.ctl, %a.ctl, %x.ctl] name("y") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[Y:.*]], %{{.*}} = Abs(%[[A]]) name("y")
    // CHECK-NEXT: return(%[[Y]])
    return(%y) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @implied_by_control_path
module @implied_by_control_path {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>, tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[E_CTL:ctl[_0-9]*]] = Effect name("e")
    %e.ctl = Effect name("e")
    // CHECK-NEXT: %[[A:.*]], %[[A_CTL:ctl[_0-9]*]] = Neg(%x) [%[[E_CTL]]] name("a")
    %a, %a.ctl = Neg(%x) [%e.ctl] name("a") : (tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = Abs(%x) [%e.ctl, %a.ctl] name("y") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[Y:.*]], %{{.*}} = Abs(%x) [%[[A_CTL]]] name("y")
    // CHECK-NEXT: return(%[[A]], %[[Y]])
    return(%a, %y) : tensor<f32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @source_is_free
module @source_is_free {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: Placeholder name("x")
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    %n, %n.ctl = Neg(%x) name("n") : (tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = Const [%n.ctl, %x.ctl] name("y") {value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    // CHECK-NEXT: %[[Y:.*]], %{{.*}} = Const name("y")
    // CHECK-NEXT: return(%[[Y]])
    return(%y) : tensor<f32>
  }
}

// -----

// The feed is optional, and its producer may be dead.
// CHECK-LABEL: module @source_follows_a_tensor_fed_from_a_branch
module @source_follows_a_tensor_fed_from_a_branch {
  tfg.func @_mlir_lifted_graph(%a_0: tensor<f32> {tfg.lifted_value_attr = ["a", 0 : index], tfg.name = "a_0"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[E:.*]], %{{.*}} = Effect name("e")
    %e, %e.ctl = Effect name("e") : () -> (tensor<f32>)
    // CHECK-NEXT: Neg(%[[E]]) name("a")
    %a, %a.ctl = Neg(%e) name("a") {tfg.fed} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[Y:.*]], %{{.*}} = Const [%a_0.ctl] name("y")
    %y, %y.ctl = Const [%a_0.ctl] name("y") {value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    // CHECK-NEXT: return(%[[Y]])
    return(%y) : tensor<f32>
  }
}

// -----

// An argument of an inlined function may be dead.
// A function starts once all its arguments are there.
// CHECK-LABEL: module @source_is_argument
module @source_is_argument {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[Y:.*]], %{{.*}} = Const name("y")
    %y, %y.ctl = Const [%x.ctl] name("y") {value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    // CHECK-NEXT: return(%[[Y]])
    return(%y) : tensor<f32>
  }
}

// -----

// The edge makes the read come before the write.
// CHECK-LABEL: module @tensor_is_overwritten
module @tensor_is_overwritten {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>, tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[X:.*]], %{{.*}} = Placeholder name("x")
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    // CHECK-NEXT: %[[READ:.*]], %[[READ_CTL:ctl[_0-9]*]] = Neg(%[[X]]) name("read")
    %read, %read.ctl = Neg(%x) name("read") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[WRITE:.*]], %{{.*}} = InplaceAdd(%[[X]], %[[X]], %[[X]]) [%[[READ_CTL]]] name("write")
    %write, %write.ctl = InplaceAdd(%x, %x, %x) [%read.ctl] name("write") : (tensor<f32>, tensor<f32>, tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return(%[[READ]], %[[WRITE]])
    return(%read, %write) : tensor<f32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @pure_node_with_control_users
module @pure_node_with_control_users {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[E_CTL:ctl[_0-9]*]] = CheckNumerics(%x) name("e")
    %e, %e.ctl = CheckNumerics(%x) name("e") : (tensor<f32>) -> (tensor<f32>)
    %c, %c.ctl = Const name("c") {value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    %n, %n.ctl = Sub(%e, %c) name("n") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = Const [%n.ctl] name("y") {value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    // CHECK-NEXT: %[[Y:.*]], %{{.*}} = Const [%[[E_CTL]]] name("y")
    // CHECK-NEXT: return(%[[Y]])
    return(%y) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @pure_control_result
module @pure_control_result {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[E_CTL:ctl[_0-9]*]] = CheckNumerics(%x) name("e")
    %e, %e.ctl = CheckNumerics(%x) name("e") : (tensor<f32>) -> (tensor<f32>)
    %n, %n.ctl = Neg(%e) name("n") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[N_CTL:ctl[_0-9]*]] = NoOp [%[[E_CTL]]] name("n")
    // CHECK-NEXT: return [%[[N_CTL]]]
    return [%n.ctl]
  }
}

// -----

// CHECK-LABEL: module @fetched_node_with_control_users
module @fetched_node_with_control_users {
  tfg.func @_mlir_lifted_graph() {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[E:.*]], %{{.*}} = Effect name("e")
    %e, %e.ctl = Effect name("e") : () -> (tensor<f32>)
    // CHECK-NEXT: %[[N_CTL:ctl[_0-9]*]] = Neg(%[[E]]) name("n")
    %n, %n.ctl = Neg(%e) name("n") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return [%[[N_CTL]]]
    return [%n.ctl]
  }
}

// -----

// CHECK-LABEL: module @no_op_is_bypassed
module @no_op_is_bypassed {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[E_CTL:ctl[_0-9]*]] = Effect name("e")
    %e.ctl = Effect name("e")
    // CHECK-NEXT: %[[F_CTL:ctl[_0-9]*]] = Effect name("f")
    %f.ctl = Effect name("f")
    %group.ctl = NoOp [%e.ctl, %f.ctl] name("group")
    %y, %y.ctl = Neg(%x) [%group.ctl] name("y") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[Y:.*]], %{{.*}} = Neg(%x) [%[[E_CTL]], %[[F_CTL]]] name("y")
    // CHECK-NEXT: return(%[[Y]])
    return(%y) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @no_op_saves_edges
module @no_op_saves_edges {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>, tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[E_CTL:ctl[_0-9]*]] = Effect name("e")
    %e.ctl = Effect name("e")
    // CHECK-NEXT: %[[F_CTL:ctl[_0-9]*]] = Effect name("f")
    %f.ctl = Effect name("f")
    // CHECK-NEXT: %[[G_CTL:ctl[_0-9]*]] = Effect name("g")
    %g.ctl = Effect name("g")
    // CHECK-NEXT: %[[GROUP_CTL:ctl[_0-9]*]] = NoOp [%[[E_CTL]], %[[F_CTL]], %[[G_CTL]]] name("group")
    %group.ctl = NoOp [%e.ctl, %f.ctl, %g.ctl] name("group")
    // CHECK-NEXT: %[[Y:.*]], %{{.*}} = Neg(%x) [%[[GROUP_CTL]]] name("y")
    %y, %y.ctl = Neg(%x) [%group.ctl] name("y") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[Z:.*]], %{{.*}} = Abs(%x) [%[[GROUP_CTL]]] name("z")
    %z, %z.ctl = Abs(%x) [%group.ctl] name("z") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return(%[[Y]], %[[Z]])
    return(%y, %z) : tensor<f32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @foreign_attribute
module @foreign_attribute {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[E_CTL:ctl[_0-9]*]] = Effect name("e")
    %e.ctl = Effect name("e")
    // CHECK-NEXT: %[[MARK_CTL:ctl[_0-9]*]] = NoOp [%[[E_CTL]]] name("mark")
    %mark.ctl = NoOp [%e.ctl] name("mark") {_tpu_replicate = "cluster"}
    // CHECK-NEXT: %[[Y:.*]], %{{.*}} = Neg(%x) [%[[MARK_CTL]]] name("y")
    %y, %y.ctl = Neg(%x) [%mark.ctl] name("y") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return(%[[Y]])
    return(%y) : tensor<f32>
  }
}

// -----

// The edge is all that ties the constant to one side of the Switch.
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

// CHECK-LABEL: module @frame_membership
module @frame_membership {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[X:.*]], %{{.*}} = Placeholder name("x")
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    // CHECK-NEXT: %[[ENTER_CTL:ctl[_0-9]*]] = Enter(%[[X]]) name("enter")
    %enter, %enter.ctl = Enter(%x) name("enter") {frame_name = "loop"} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[C:.*]], %{{.*}} = Const [%[[ENTER_CTL]]] name("c")
    %c, %c.ctl = Const [%enter.ctl] name("c") {value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    // CHECK-NEXT: %[[EXIT:.*]], %{{.*}} = Exit(%[[C]]) name("exit")
    %exit, %exit.ctl = Exit(%c) name("exit") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return(%[[EXIT]])
    return(%exit) : tensor<f32>
  }
}

// -----

// The Merge may have run for its other input.
// CHECK-LABEL: module @path_through_merge
module @path_through_merge {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}, %z: tensor<f32> {tfg.name = "z"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[E_CTL:ctl[_0-9]*]] = Effect name("e")
    %e.ctl = Effect name("e")
    // CHECK-NEXT: %[[A:.*]], %{{.*}} = Neg(%x) [%[[E_CTL]]] name("a")
    %a, %a.ctl = Neg(%x) [%e.ctl] name("a") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[M:.*]]:2, %{{.*}} = Merge(%[[A]], %z) name("m")
    %m:2, %m.ctl = Merge(%a, %z) name("m") {N = 2} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    // CHECK-NEXT: %[[Y:.*]], %{{.*}} = Abs(%[[M]]#0) [%[[E_CTL]]] name("y")
    %y, %y.ctl = Abs(%m#0) [%e.ctl] name("y") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return(%[[Y]])
    return(%y) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @edge_into_merge
module @edge_into_merge {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}, %z: tensor<f32> {tfg.name = "z"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[A:.*]], %[[A_CTL:ctl[_0-9]*]] = Neg(%x) name("a")
    %a, %a.ctl = Neg(%x) name("a") : (tensor<f32>) -> (tensor<f32>)
    %m:2, %m.ctl = Merge(%a, %z) [%a.ctl, %a.ctl] name("m") {N = 2} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    // CHECK-NEXT: %[[M:.*]]:2, %{{.*}} = Merge(%[[A]], %z) [%[[A_CTL]]] name("m")
    // CHECK-NEXT: return(%[[M]]#0)
    return(%m#0) : tensor<f32>
  }
}

// -----

// The trigger is live even if the effect is dead.
// CHECK-LABEL: module @path_through_control_trigger
module @path_through_control_trigger {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[E_CTL:ctl[_0-9]*]] = Effect name("e")
    %e.ctl = Effect name("e")
    // CHECK-NEXT: %[[T_CTL:ctl[_0-9]*]] = ControlTrigger [%[[E_CTL]]] name("t")
    %t.ctl = ControlTrigger [%e.ctl] name("t")
    // CHECK-NEXT: %[[Y:.*]], %{{.*}} = Neg(%x) [%[[T_CTL]], %[[E_CTL]]] name("y")
    %y, %y.ctl = Neg(%x) [%t.ctl, %e.ctl] name("y") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return(%[[Y]])
    return(%y) : tensor<f32>
  }
}

// -----

// A live Exit says nothing about the last iteration's other nodes.
// CHECK-LABEL: module @path_through_exit
module @path_through_exit {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[E_CTL:ctl[_0-9]*]] = Effect name("e")
    %e.ctl = Effect name("e")
    // CHECK-NEXT: %[[ENTER:.*]], %{{.*}} = Enter(%x) [%[[E_CTL]]] name("enter")
    %enter, %enter.ctl = Enter(%x) [%e.ctl] name("enter") {frame_name = "loop"} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[EXIT:.*]], %{{.*}} = Exit(%[[ENTER]]) name("exit")
    %exit, %exit.ctl = Exit(%enter) name("exit") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[Y:.*]], %{{.*}} = Neg(%[[EXIT]]) [%[[E_CTL]]] name("y")
    %y, %y.ctl = Neg(%exit) [%e.ctl] name("y") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return(%[[Y]])
    return(%y) : tensor<f32>
  }
}

// -----

// An inlined call's output waits neither for its other inputs nor for its
// effects.
// CHECK-LABEL: module @path_through_call
module @path_through_call {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[E:.*]], %[[E_CTL:ctl[_0-9]*]] = CheckNumerics(%x) name("e")
    %e, %e.ctl = CheckNumerics(%x) name("e") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[CALL:.*]], %[[CALL_CTL:ctl[_0-9]*]] = StatefulPartitionedCall(%[[E]]) name("call")
    %call, %call.ctl = StatefulPartitionedCall(%e) name("call") {Tin = [f32], Tout = [f32], f = #tf_type.func<@g, {}>} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[Y:.*]], %{{.*}} = Neg(%[[CALL]]) [%[[E_CTL]], %[[CALL_CTL]]] name("y")
    %y, %y.ctl = Neg(%call) [%e.ctl, %call.ctl] name("y") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return(%[[Y]])
    return(%y) : tensor<f32>
  }
}

// -----

// If the input is fed, its default is not computed.
// CHECK-LABEL: module @path_through_optional_input
module @path_through_optional_input {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[E:.*]], %[[E_CTL:ctl[_0-9]*]] = CheckNumerics(%x) name("e")
    %e, %e.ctl = CheckNumerics(%x) name("e") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[D:.*]], %{{.*}} = PlaceholderWithDefault(%[[E]]) name("d")
    %d, %d.ctl = PlaceholderWithDefault(%e) name("d") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[Y:.*]], %{{.*}} = Neg(%[[D]]) [%[[E_CTL]]] name("y")
    %y, %y.ctl = Neg(%d) [%e.ctl] name("y") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return(%[[Y]])
    return(%y) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @path_through_unknown_op
module @path_through_unknown_op {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[E:.*]], %[[E_CTL:ctl[_0-9]*]] = CheckNumerics(%x) name("e")
    %e, %e.ctl = CheckNumerics(%x) name("e") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[U:.*]], %{{.*}} = Unknown(%[[E]]) name("u")
    %u, %u.ctl = Unknown(%e) name("u") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[Y:.*]], %{{.*}} = Neg(%[[U]]) [%[[E_CTL]]] name("y")
    %y, %y.ctl = Neg(%u) [%e.ctl] name("y") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return(%[[Y]])
    return(%y) : tensor<f32>
  }
}

// -----

// What is fed may come from a branch or an effect.
// CHECK-LABEL: module @source_is_argument_of_the_graph
module @source_is_argument_of_the_graph {
  tfg.func @_mlir_lifted_graph(%x_0: tensor<f32> {tfg.lifted_value_attr = ["x", 0 : index], tfg.name = "x_0"}) -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    // CHECK: Const [%x_0.ctl] name("y")
    %y, %y.ctl = Const [%x_0.ctl] name("y") {value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// TensorFlow runs the check only if the branch uses it.
// CHECK-LABEL: module @source_is_argument_of_a_lowered_branch
module @source_is_argument_of_a_lowered_branch {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    %checked, %checked.ctl = CheckNumerics(%x) name("checked") {T = f32, message = ""} : (tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = If(%x, %checked) name("y") {Tcond = f32, Tin = [f32], Tout = [f32], _lower_using_switch_merge = true, then_branch = #tf_type.func<@f, {}>, else_branch = #tf_type.func<@f, {}>} : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    // CHECK: Const [%a.ctl] name("y")
    %y, %y.ctl = Const [%a.ctl] name("y") {value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// Only the first result for the effect orders anything.
// CHECK-LABEL: module @control_results
module @control_results {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    // CHECK: %[[E_CTL:ctl[_0-9]*]] = Effect name("e")
    %e.ctl = Effect name("e")
    // CHECK-NEXT: return(%x) [%[[E_CTL]] {tfg.name = "first"}]
    %free, %free.ctl = Neg(%x) name("free") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%x) [%free.ctl {tfg.name = "free"}, %e.ctl {tfg.name = "first"}, %e.ctl {tfg.name = "again"}] : tensor<f32>
  }
}
