// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-fold-switches | FileCheck %s

// CHECK-LABEL: module @cond
module @cond {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>, tensor<i32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    %t, %t.ctl = Const name("t") {dtype = i1, value = dense<true> : tensor<i1>} : () -> (tensor<i1>)
    // CHECK: %[[S:[A-Za-z_0-9]+]], {{.*}} = Identity(%Placeholder) name("s")
    %s:2, %s.ctl = Switch(%x, %t) name("s") {T = f32} : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    %a, %a.ctl = Neg(%s#0) name("a") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[B:[A-Za-z_0-9]+]], {{.*}} = Abs(%[[S]])
    %b, %b.ctl = Abs(%s#1) name("b") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[M:[A-Za-z_0-9]+]], %[[CTL:[A-Za-z_0-9]+]] = Identity(%[[B]]) name("m")
    // CHECK-NEXT: %[[I:[A-Za-z_0-9]+]], {{.*}} = Const [%[[CTL]]] name("m/index") {{.*}}dense<1>
    %m:2, %m.ctl = Merge(%a, %b) name("m") {N = 2 : i64, T = f32} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    // CHECK-NEXT: return(%[[M]], %[[I]])
    return(%m#0, %m#1) : tensor<f32>, tensor<i32>
  }
}

// -----

// It selects the last output.
// CHECK-LABEL: module @index_out_of_range
module @index_out_of_range {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    %k, %k.ctl = Const name("k") {dtype = i32, value = dense<-1> : tensor<i32>} : () -> (tensor<i32>)
    // CHECK-NOT: Neg
    %s:2, %s.ctl = _SwitchN(%x, %k) name("s") {T = f32, num_outs = 2 : i64} : (tensor<f32>, tensor<i32>) -> (tensor<f32>, tensor<f32>)
    %a, %a.ctl = Neg(%s#0) name("a") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    // CHECK: Abs
    %b, %b.ctl = Abs(%s#1) name("b") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    %m:2, %m.ctl = Merge(%a, %b) name("m") {N = 2 : i64, T = f32} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    return(%m#0) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @dead_loop
module @dead_loop {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    %t, %t.ctl = Const name("t") {dtype = i1, value = dense<true> : tensor<i1>} : () -> (tensor<i1>)
    %p, %p.ctl = Placeholder name("p") {dtype = i1} : () -> (tensor<i1>)
    // CHECK-NOT: Enter
    // CHECK-NOT: Merge
    // CHECK-NOT: Exit
    // CHECK: Identity({{.*}}name("m")
    %s:2, %s.ctl = Switch(%x, %t) name("s") {T = f32} : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    %e, %e.ctl = Enter(%s#0) name("e") {T = f32, frame_name = "loop"} : (tensor<f32>) -> (tensor<f32>)
    %head:2, %head.ctl = Merge(%e, %next) name("head") {N = 2 : i64, T = f32} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    %less, %less.ctl = Less(%head#0, %head#0) name("less") {T = f32} : (tensor<f32>, tensor<f32>) -> (tensor<i1>)
    %more, %more.ctl = LoopCond(%less) name("more") : (tensor<i1>) -> (tensor<i1>)
    %gate:2, %gate.ctl = Switch(%head#0, %more) name("gate") {T = f32} : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    %next, %next.ctl = NextIteration(%gate#1) name("next") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    %exit, %exit.ctl = Exit(%gate#0) name("exit") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    %m:2, %m.ctl = Merge(%exit, %s#1) name("m") {N = 2 : i64, T = f32} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    return(%m#0) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @effect_behind_dead_side
module @effect_behind_dead_side {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    %t, %t.ctl = Const name("t") {dtype = i1, value = dense<true> : tensor<i1>} : () -> (tensor<i1>)
    // CHECK: %[[CHECK:[A-Za-z_0-9]+]] = CheckNumerics
    %checked, %checked.ctl = CheckNumerics(%x) name("checked") {T = f32, message = ""} : (tensor<f32>) -> (tensor<f32>)
    %dead:2, %dead.ctl = Switch(%checked, %t) name("dead") {T = f32} : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    %s:2, %s.ctl = Switch(%x, %t) name("s") {T = f32} : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    // CHECK: Identity({{.*}}) [%[[CHECK]]] name("m")
    %m:2, %m.ctl = Merge(%dead#0, %s#1) name("m") {N = 2 : i64, T = f32} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    return(%m#0) : tensor<f32>
  }
}

// -----

// An Identity would die with it.
// CHECK-LABEL: module @effect_that_may_be_dead
module @effect_that_may_be_dead {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    %t, %t.ctl = Const name("t") {dtype = i1, value = dense<true> : tensor<i1>} : () -> (tensor<i1>)
    %p, %p.ctl = Placeholder name("p") {dtype = i1} : () -> (tensor<i1>)
    %outer:2, %outer.ctl = Switch(%x, %p) name("outer") {T = f32} : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    // CHECK: %[[CHECK:[A-Za-z_0-9]+]] = CheckNumerics
    %checked, %checked.ctl = CheckNumerics(%outer#1) name("checked") {T = f32, message = ""} : (tensor<f32>) -> (tensor<f32>)
    %dead:2, %dead.ctl = Switch(%checked, %t) name("dead") {T = f32} : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    %s:2, %s.ctl = Switch(%x, %t) name("s") {T = f32} : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    // CHECK: Merge({{.*}}) [%[[CHECK]]] name("m") {N = 1
    %m:2, %m.ctl = Merge(%dead#0, %s#1) name("m") {N = 2 : i64, T = f32} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    return(%m#0) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @ref
module @ref {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    %t, %t.ctl = Const name("t") {dtype = i1, value = dense<true> : tensor<i1>} : () -> (tensor<i1>)
    %v, %v.ctl = VariableV2 name("v") {dtype = f32, shape = #tf_type.shape<>} : () -> (tensor<f32>)
    // CHECK: %[[S:[A-Za-z_0-9]+]], {{.*}} = RefIdentity({{.*}}name("s")
    %s:2, %s.ctl = RefSwitch(%v, %t) name("s") {T = f32} : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    // CHECK-NEXT: Assign(%[[S]],
    %y, %y.ctl = Assign(%s#1, %x) name("y") {T = f32} : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @optional_predicate
module @optional_predicate {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    %t, %t.ctl = Const name("t") {dtype = i1, value = dense<true> : tensor<i1>} : () -> (tensor<i1>)
    %p, %p.ctl = PlaceholderWithDefault(%t) name("p") {dtype = i1, shape = #tf_type.shape<>} : (tensor<i1>) -> (tensor<i1>)
    // CHECK: Switch(
    %s:2, %s.ctl = Switch(%x, %p) name("s") {T = f32} : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    return(%s#1) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @dead_result
module @dead_result {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    %t, %t.ctl = Const name("t") {dtype = i1, value = dense<true> : tensor<i1>} : () -> (tensor<i1>)
    // CHECK: Switch(
    // expected-remark@below {{a result is on a branch that is never taken}}
    %s:2, %s.ctl = Switch(%x, %t) name("s") {T = f32} : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    return(%s#0) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @dead_input
module @dead_input {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    %t, %t.ctl = Const name("t") {dtype = i1, value = dense<true> : tensor<i1>} : () -> (tensor<i1>)
    // CHECK: Switch(
    %s:2, %s.ctl = Switch(%x, %t) name("s") {T = f32} : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    // expected-remark@below {{it is on a branch that is never taken, but must stay}}
    %a, %a.ctl = PlaceholderWithDefault(%s#0) name("a") {dtype = f32, shape = #tf_type.shape<>} : (tensor<f32>) -> (tensor<f32>)
    %m:2, %m.ctl = Merge(%a, %s#1) name("m") {N = 2 : i64, T = f32} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    return(%m#0) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @fed_merge
module @fed_merge {
  tfg.func @_mlir_lifted_graph() -> (tensor<i32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    %t, %t.ctl = Const name("t") {dtype = i1, value = dense<true> : tensor<i1>} : () -> (tensor<i1>)
    // CHECK: Switch(
    %s:2, %s.ctl = Switch(%x, %t) name("s") {T = f32} : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    // expected-remark@below {{it is fed, or is no ordinary Merge}}
    %m:2, %m.ctl = Merge(%s#0, %s#1) name("m") {N = 2 : i64, T = f32, tfg.fed} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    return(%m#1) : tensor<i32>
  }
}

// -----

// CHECK-LABEL: module @value_index_of_several
module @value_index_of_several {
  tfg.func @_mlir_lifted_graph() -> (tensor<i32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    %t, %t.ctl = Const name("t") {dtype = i1, value = dense<true> : tensor<i1>} : () -> (tensor<i1>)
    // CHECK: Switch(
    %s:2, %s.ctl = Switch(%x, %t) name("s") {T = f32} : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    // expected-remark@below {{several inputs stay, and its value_index would change}}
    %m:2, %m.ctl = Merge(%s#0, %s#1, %x) name("m") {N = 3 : i64, T = f32} : (tensor<f32>, tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    return(%m#1) : tensor<i32>
  }
}

// -----

// CHECK-LABEL: module @dead_back_edge
module @dead_back_edge {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    %t, %t.ctl = Const name("t") {dtype = i1, value = dense<true> : tensor<i1>} : () -> (tensor<i1>)
    %e, %e.ctl = Enter(%x) name("e") {T = f32, frame_name = "loop"} : (tensor<f32>) -> (tensor<f32>)
    %always, %always.ctl = Enter(%t) name("always") {T = i1, frame_name = "loop", is_constant = true} : (tensor<i1>) -> (tensor<i1>)
    // expected-remark@below {{a constant predicate ends this loop's iteration}}
    %m:2, %m.ctl = Merge(%e, %next) name("m") {N = 2 : i64, T = f32} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    // CHECK: Switch(
    %s:2, %s.ctl = Switch(%m#0, %always) name("s") {T = f32} : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    %next, %next.ctl = NextIteration(%s#0) name("next") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    %exit, %exit.ctl = Exit(%s#1) name("exit") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%exit) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @trigger_in_loop
module @trigger_in_loop {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    %t, %t.ctl = Const name("t") {dtype = i1, value = dense<true> : tensor<i1>} : () -> (tensor<i1>)
    %e, %e.ctl = Enter(%x) name("e") {T = f32, frame_name = "loop"} : (tensor<f32>) -> (tensor<f32>)
    %always, %always.ctl = Enter(%t) name("always") {T = i1, frame_name = "loop", is_constant = true} : (tensor<i1>) -> (tensor<i1>)
    // CHECK: Switch(
    %s:2, %s.ctl = Switch(%e, %always) name("s") {T = f32} : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    %pivot, %pivot.ctl = Identity(%s#0) name("pivot") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    // expected-remark@below {{only a branch that is never taken ties it to its loop}}
    %trigger.ctl = ControlTrigger [%pivot.ctl] name("trigger")
    %exit, %exit.ctl = Exit(%e) [%trigger.ctl] name("exit") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%exit) : tensor<f32>
  }
}
