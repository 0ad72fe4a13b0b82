// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-functionalize-control-flow | FileCheck %s

// CHECK-LABEL: module @cond
// CHECK: tfg.func @f(
// CHECK: %outs, %ctl = StatelessIf(%p, %x) name("y/if"){{.*}}@y_if_else_function{{.*}}@y_if_then_function
// CHECK-NEXT: %Identity, %ctl_0 = Identity(%outs) name("y")
// CHECK-NEXT: return(%Identity)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @y_if_then_function(
// CHECK: %Identity, %ctl = Identity(%x) name("Identity")
// CHECK-NEXT: %Sin, %ctl_0 = Sin(%Identity) name("s")
// CHECK-NEXT: %Identity_1, %ctl_2 = Identity(%Sin) name("Identity_1")
// CHECK-NEXT: return(%Identity_1)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @y_if_else_function(
// CHECK: %Identity, %ctl = Identity(%x) name("l")
// CHECK-NEXT: %Identity_0, %ctl_1 = Identity(%Identity) name("Identity")
// CHECK-NEXT: return(%Identity_0)
// CHECK-NEXT: {{^ *[}]$}}
module @cond {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %l, %h, %l.ctl = Switch(%x, %p) name("l") : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    %s, %s.ctl = Sin(%h) name("s") : (tensor<f32>) -> (tensor<f32>)
    %y, %i, %y.ctl = Merge(%s, %l) name("y") {N = 2 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    return(%y) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @value_index
// CHECK: tfg.func @f(
// CHECK: %outs, %ctl = StatelessIf(%p, %x) name("y/if"){{.*}}@y_if_else_function{{.*}}@y_if_then_function
// CHECK-NEXT: %Identity, %ctl_0 = Identity(%outs) name("y")
// CHECK-NEXT: %outs_1, %ctl_2 = StatelessIf(%p) name("y/if_1"){{.*}}@y_if_else_function_1{{.*}}@y_if_then_function_0
// CHECK-NEXT: %Identity_3, %ctl_4 = Identity(%outs_1) [%ctl_0] name("Identity")
// CHECK-NEXT: return(%Identity_3)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @y_if_then_function(
// CHECK: %Identity, %ctl = Identity(%x) name("Identity")
// CHECK-NEXT: %Identity_0, %ctl_1 = Identity(%Identity) name("Identity_1")
// CHECK-NEXT: return(%Identity_0)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @y_if_else_function(
// CHECK: %Identity, %ctl = Identity(%x) name("l")
// CHECK-NEXT: %Identity_0, %ctl_1 = Identity(%Identity) name("Identity")
// CHECK-NEXT: return(%Identity_0)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @y_if_then_function_0(
// CHECK: %Const, %ctl = Const name("Const"){{.*}}dense<0>
// CHECK-NEXT: return(%Const)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @y_if_else_function_1(
// CHECK: %Const, %ctl = Const name("Const"){{.*}}dense<1>
// CHECK-NEXT: return(%Const)
// CHECK-NEXT: {{^ *[}]$}}
module @value_index {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %x: tensor<f32> {tfg.name = "x"}) -> (tensor<i32>) {
    %l, %h, %l.ctl = Switch(%x, %p) name("l") : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    %y, %i, %y.ctl = Merge(%h, %l) name("y") {N = 2 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    return(%i) : tensor<i32>
  }
}

// -----

// CHECK-LABEL: module @effect_without_a_merge
// CHECK: tfg.func @f(
// CHECK: %ctl = If(%p, %x) name("e/if"){{.*}}@e_if_else_function{{.*}}@e_if_then_function
// CHECK-NEXT: %ctl_0 = NoOp [%ctl] name("t")
// CHECK-NEXT: return(%x) [%ctl_0{{.*}}]
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @e_if_then_function(
// CHECK: %Identity, %ctl = Identity(%x) name("l")
// CHECK-NEXT: %ctl_0 = PrintV2(%Identity) name("e")
// CHECK-NEXT: return [%ctl_0{{.*}}]
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @e_if_else_function(
// CHECK: return
// CHECK-NEXT: {{^ *[}]$}}
module @effect_without_a_merge {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %l, %h, %l.ctl = Switch(%x, %p) name("l") : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    %e.ctl = PrintV2(%h) name("e") : (tensor<f32>) -> ()
    %t.ctl = ControlTrigger [%e.ctl] name("t")
    return(%x) [%t.ctl {tfg.name = "t"}] : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @switch_n
// CHECK: tfg.func @f(
// CHECK: %outs, %ctl = StatelessCase(%k, %x) name("y/case"){{.*}}@y_case_branch_function{{.*}}@y_case_branch_function_0{{.*}}@y_case_branch_function_1
// CHECK-NEXT: %Identity, %ctl_0 = Identity(%outs) name("y")
// CHECK-NEXT: return(%Identity)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @y_case_branch_function(
// CHECK: %Identity, %ctl = Identity(%x) name("a")
// CHECK-NEXT: %Identity_0, %ctl_1 = Identity(%Identity) name("Identity")
// CHECK-NEXT: return(%Identity_0)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @y_case_branch_function_0(
// CHECK: %Identity, %ctl = Identity(%x) name("Identity")
// CHECK-NEXT: %Sin, %ctl_0 = Sin(%Identity) name("s")
// CHECK-NEXT: %Identity_1, %ctl_2 = Identity(%Sin) name("Identity_1")
// CHECK-NEXT: return(%Identity_1)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @y_case_branch_function_1(
// CHECK: %Identity, %ctl = Identity(%x) name("Identity")
// CHECK-NEXT: %Identity_0, %ctl_1 = Identity(%Identity) name("Identity_1")
// CHECK-NEXT: return(%Identity_0)
// CHECK-NEXT: {{^ *[}]$}}
module @switch_n {
  tfg.func @f(%k: tensor<i32> {tfg.name = "k"}, %x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %a, %b, %c, %a.ctl = _SwitchN(%x, %k) name("a") {num_outs = 3 : i64} : (tensor<f32>, tensor<i32>) -> (tensor<f32>, tensor<f32>, tensor<f32>)
    %s, %s.ctl = Sin(%b) name("s") : (tensor<f32>) -> (tensor<f32>)
    %y, %i, %y.ctl = Merge(%c, %s, %a) name("y") {N = 3 : i64} : (tensor<f32>, tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    return(%y) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @loop
// CHECK: tfg.func @f(
// CHECK: %Identity, %ctl = Identity(%z) name("c")
// CHECK-NEXT: %Identity_0, %ctl_1 = Identity(%x) name("e")
// CHECK-NEXT: %Const, %ctl_2 = Const name("q/while/loop_counter"){{.*}}dense<0>
// CHECK-NEXT: %Const_3, %ctl_4 = Const name("q/while/maximum_iterations"){{.*}}dense<-1>
// CHECK-NEXT: %outs:4, %ctl_5 = StatelessWhile(%Const, %Const_3, %Identity_0, %Identity) name("q/while"){{.*}}@q_while_body_function{{.*}}@q_while_cond_function{{.*}}parallel_iterations = 4
// CHECK-NEXT: %Identity_6, %ctl_7 = Identity(%outs#2) name("l")
// CHECK-NEXT: %Identity_8, %ctl_9 = Identity(%Identity_6) name("y")
// CHECK-NEXT: return(%Identity_8)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @q_while_cond_function(
// CHECK: %IsFinite, %ctl = IsFinite(%e) name("p")
// CHECK-NEXT: %Identity, %ctl_0 = Identity(%IsFinite) name("q")
// CHECK-NEXT: return(%Identity)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @q_while_body_function(
// CHECK: %Identity, %ctl = Identity(%e) name("Identity")
// CHECK-NEXT: %Mul, %ctl_0 = Mul(%Identity, %c) name("s")
// CHECK-NEXT: %Identity_1, %ctl_2 = Identity(%Mul) name("t")
// CHECK-NEXT: %Const, %ctl_3 = Const name("q/while/one"){{.*}}dense<1>
// CHECK-NEXT: %AddV2, %ctl_4 = AddV2(%q_while_loop_counter, %Const) name("q/while/next")
// CHECK-NEXT: return(%AddV2, %q_while_maximum_iterations, %Identity_1, %c)
// CHECK-NEXT: {{^ *[}]$}}
module @loop {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}, %z: tensor<f32> {tfg.name = "z"}) -> (tensor<f32>) {
    %c, %c.ctl = Enter(%z) name("c") {frame_name = "w", is_constant = true, parallel_iterations = 4 : i64} : (tensor<f32>) -> (tensor<f32>)
    %e, %e.ctl = Enter(%x) name("e") {frame_name = "w", is_constant = false, parallel_iterations = 4 : i64} : (tensor<f32>) -> (tensor<f32>)
    %m, %i, %m.ctl = Merge(%e, %t) name("m") {N = 2 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    %p, %p.ctl = IsFinite(%m) name("p") : (tensor<f32>) -> (tensor<i1>)
    %q, %q.ctl = LoopCond(%p) name("q") : (tensor<i1>) -> (tensor<i1>)
    %l, %h, %l.ctl = Switch(%m, %q) name("l") : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    %s, %s.ctl = Mul(%h, %c) name("s") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    %t, %t.ctl = NextIteration(%s) name("t") : (tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = Exit(%l) name("y") : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @racing_merge
// CHECK: tfg.func @f(
// CHECK: %Switch:2, %ctl = Switch(%x, %p) name("l")
// CHECK-NEXT: %Merge:2, %ctl_0 = Merge(%x, %Switch#1) name("y")
// CHECK-NEXT: return(%Merge#0)
// CHECK-NEXT: {{^ *[}]$}}
module @racing_merge {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %l, %h, %l.ctl = Switch(%x, %p) name("l") : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    // expected-remark@below {{two inputs can be live together}}
    %y, %i, %y.ctl = Merge(%x, %h) name("y") {N = 2 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    return(%y) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @unrelated_predicates
// CHECK: tfg.func @f(
// CHECK: %Switch:2, %ctl = Switch(%x, %p) name("l")
// CHECK-NEXT: %Switch_0:2, %ctl_1 = Switch(%x, %q) name("a")
// CHECK-NEXT: %Merge:2, %ctl_2 = Merge(%Switch#0, %Switch_0#1) name("y")
// CHECK-NEXT: return(%Merge#0)
// CHECK-NEXT: {{^ *[}]$}}
module @unrelated_predicates {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %q: tensor<i1> {tfg.name = "q"}, %x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %l, %h, %l.ctl = Switch(%x, %p) name("l") : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    %a, %b, %a.ctl = Switch(%x, %q) name("a") : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    // expected-remark@below {{do not make exactly one of them live}}
    %y, %i, %y.ctl = Merge(%l, %b) name("y") {N = 2 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    return(%y) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @result_inside_a_branch
// CHECK: tfg.func @f(
// CHECK: %Switch:2, %ctl = Switch(%x, %p) name("l")
// CHECK-NEXT: %Sin, %ctl_0 = Sin(%Switch#1) name("y")
// CHECK-NEXT: return(%Sin)
// CHECK-NEXT: {{^ *[}]$}}
module @result_inside_a_branch {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %l, %h, %l.ctl = Switch(%x, %p) name("l") : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    // expected-remark@below {{fetched from inside a loop or branch}}
    %y, %y.ctl = Sin(%h) name("y") : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @ref_variable
// CHECK: tfg.func @f(
// CHECK: %VariableV2, %ctl = VariableV2 name("ref")
// CHECK-NEXT: %RefSwitch:2, %ctl_0 = RefSwitch(%VariableV2, %p) name("ref1")
// CHECK-NEXT: %Assign, %ctl_1 = Assign(%RefSwitch#1, %x) name("ref3")
// CHECK-NEXT: %Identity, %ctl_2 = Identity(%RefSwitch#0) name("a")
// CHECK-NEXT: %Identity_3, %ctl_4 = Identity(%Assign) name("b")
// CHECK-NEXT: %Merge:2, %ctl_5 = Merge(%Identity, %Identity_3) name("y")
// CHECK-NEXT: return(%Merge#0)
// CHECK-NEXT: {{^ *[}]$}}
module @ref_variable {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %ref, %ref.ctl = VariableV2 name("ref") : () -> (tensor<!tf_type.f32ref>)
    // expected-remark@below {{a ref variable passes through it}}
    %ref1, %ref2, %ref1.ctl = RefSwitch(%ref, %p) name("ref1") : (tensor<!tf_type.f32ref>, tensor<i1>) -> (tensor<!tf_type.f32ref>, tensor<!tf_type.f32ref>)
    %ref3, %ref3.ctl = Assign(%ref2, %x) name("ref3") : (tensor<!tf_type.f32ref>, tensor<f32>) -> (tensor<!tf_type.f32ref>)
    %a, %a.ctl = Identity(%ref1) name("a") : (tensor<!tf_type.f32ref>) -> (tensor<f32>)
    %b, %b.ctl = Identity(%ref3) name("b") : (tensor<!tf_type.f32ref>) -> (tensor<f32>)
    %y, %i, %y.ctl = Merge(%a, %b) name("y") {N = 2 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    return(%y) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @placeholder_in_a_branch
// CHECK: tfg.func @f(
// CHECK: %Switch:2, %ctl = Switch(%x, %p) name("l")
// CHECK-NEXT: %PlaceholderWithDefault, %ctl_0 = PlaceholderWithDefault(%Switch#1) name("s")
// CHECK-NEXT: %Merge:2, %ctl_1 = Merge(%Switch#0, %PlaceholderWithDefault) name("y")
// CHECK-NEXT: return(%Merge#0)
// CHECK-NEXT: {{^ *[}]$}}
module @placeholder_in_a_branch {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %l, %h, %l.ctl = Switch(%x, %p) name("l") : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    // expected-remark@below {{it can be fed}}
    %s, %s.ctl = PlaceholderWithDefault(%h) name("s") : (tensor<f32>) -> (tensor<f32>)
    %y, %i, %y.ctl = Merge(%l, %s) name("y") {N = 2 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    return(%y) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @send_in_a_branch
// CHECK: tfg.func @f(
// CHECK: %Switch:2, %ctl = Switch(%x, %p) name("l")
// CHECK-NEXT: %ctl_0 = _Send(%Switch#1) name("s")
// CHECK-NEXT: %Merge:2, %ctl_1 = Merge(%Switch#0, %Switch#1) name("y")
// CHECK-NEXT: return(%Merge#0)
// CHECK-NEXT: {{^ *[}]$}}
module @send_in_a_branch {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %l, %h, %l.ctl = Switch(%x, %p) name("l") : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    // expected-remark@below {{it passes a tensor out of or into}}
    %s.ctl = _Send(%h) name("s") : (tensor<f32>) -> ()
    %y, %i, %y.ctl = Merge(%l, %h) name("y") {N = 2 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    return(%y) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @unknown_op_in_a_branch
// CHECK: tfg.func @f(
// CHECK: %Switch:2, %ctl = Switch(%x, %p) name("l")
// CHECK-NEXT: %Unknown, %ctl_0 = Unknown(%Switch#1) name("s")
// CHECK-NEXT: %Merge:2, %ctl_1 = Merge(%Switch#0, %Unknown) name("y")
// CHECK-NEXT: return(%Merge#0)
// CHECK-NEXT: {{^ *[}]$}}
module @unknown_op_in_a_branch {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %l, %h, %l.ctl = Switch(%x, %p) name("l") : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    // expected-remark@below {{a function cannot name its outputs}}
    %s, %s.ctl = Unknown(%h) name("s") : (tensor<f32>) -> (tensor<f32>)
    %y, %i, %y.ctl = Merge(%l, %s) name("y") {N = 2 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    return(%y) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @malformed_switch
// CHECK: tfg.func @f(
// CHECK: %Switch:2, %ctl = Switch(%x) name("l")
// CHECK-NEXT: return(%x)
// CHECK-NEXT: {{^ *[}]$}}
module @malformed_switch {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    // expected-remark@below {{do not fit its op}}
    %l, %h, %l.ctl = Switch(%x) name("l") : (tensor<f32>) -> (tensor<f32>, tensor<f32>)
    return(%x) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @switches_of_different_sizes
// CHECK: tfg.func @f(
// CHECK: %_SwitchN:2, %ctl = _SwitchN(%x, %k) name("a")
// CHECK-NEXT: %_SwitchN_0:3, %ctl_1 = _SwitchN(%_SwitchN#0, %k) name("c")
// CHECK-NEXT: return(%x)
// CHECK-NEXT: {{^ *[}]$}}
module @switches_of_different_sizes {
  tfg.func @f(%k: tensor<i32> {tfg.name = "k"}, %x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %a, %b, %a.ctl = _SwitchN(%x, %k) name("a") {num_outs = 2 : i64} : (tensor<f32>, tensor<i32>) -> (tensor<f32>, tensor<f32>)
    // expected-remark@below {{another number of outputs}}
    %c, %d, %e, %c.ctl = _SwitchN(%a, %k) name("c") {num_outs = 3 : i64} : (tensor<f32>, tensor<i32>) -> (tensor<f32>, tensor<f32>, tensor<f32>)
    return(%x) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @exit_without_a_loop
// CHECK: tfg.func @f(
// CHECK: %Exit, %ctl = Exit(%x) name("y")
// CHECK-NEXT: return(%Exit)
// CHECK-NEXT: {{^ *[}]$}}
module @exit_without_a_loop {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    // expected-remark@below {{it is in no loop}}
    %y, %y.ctl = Exit(%x) name("y") : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @no_loop_cond
// CHECK: tfg.func @f(
// CHECK: %Enter, %ctl = Enter(%x) name("e"){{.*}}parallel_iterations = 4
// CHECK-NEXT: %Sin, %ctl_0 = Sin(%Enter) name("s")
// CHECK-NEXT: return(%x)
// CHECK-NEXT: {{^ *[}]$}}
module @no_loop_cond {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    // expected-remark@below {{has no LoopCond}}
    %e, %e.ctl = Enter(%x) name("e") {frame_name = "w", is_constant = true, parallel_iterations = 4 : i64} : (tensor<f32>) -> (tensor<f32>)
    %s, %s.ctl = Sin(%e) name("s") : (tensor<f32>) -> (tensor<f32>)
    return(%x) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @two_loop_conds
// CHECK: tfg.func @f(
// CHECK: %Enter, %ctl = Enter(%x) name("e"){{.*}}parallel_iterations = 4
// CHECK-NEXT: %Merge:2, %ctl_0 = Merge(%Enter, %NextIteration) name("m")
// CHECK-NEXT: %IsFinite, %ctl_1 = IsFinite(%Merge#0) name("p")
// CHECK-NEXT: %LoopCond, %ctl_2 = LoopCond(%IsFinite) name("q")
// CHECK-NEXT: %LoopCond_3, %ctl_4 = LoopCond(%IsFinite) name("q2")
// CHECK-NEXT: %Switch:2, %ctl_5 = Switch(%Merge#0, %LoopCond) name("l")
// CHECK-NEXT: %Sin, %ctl_6 = Sin(%Switch#1) name("s")
// CHECK-NEXT: %NextIteration, %ctl_7 = NextIteration(%Sin) name("t")
// CHECK-NEXT: %Exit, %ctl_8 = Exit(%Switch#0) name("y")
// CHECK-NEXT: return(%Exit)
// CHECK-NEXT: {{^ *[}]$}}
module @two_loop_conds {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %e, %e.ctl = Enter(%x) name("e") {frame_name = "w", is_constant = false, parallel_iterations = 4 : i64} : (tensor<f32>) -> (tensor<f32>)
    %m, %i, %m.ctl = Merge(%e, %t) name("m") {N = 2 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    %p, %p.ctl = IsFinite(%m) name("p") : (tensor<f32>) -> (tensor<i1>)
    %q, %q.ctl = LoopCond(%p) name("q") : (tensor<i1>) -> (tensor<i1>)
    // expected-remark@below {{another condition too}}
    %q2, %q2.ctl = LoopCond(%p) name("q2") : (tensor<i1>) -> (tensor<i1>)
    %l, %h, %l.ctl = Switch(%m, %q) name("l") : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    %s, %s.ctl = Sin(%h) name("s") : (tensor<f32>) -> (tensor<f32>)
    %t, %t.ctl = NextIteration(%s) name("t") : (tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = Exit(%l) name("y") : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @value_from_another_frame
// CHECK: tfg.func @f(
// CHECK: %Enter, %ctl = Enter(%x) name("e"){{.*}}parallel_iterations = 4
// CHECK-NEXT: %Merge:2, %ctl_0 = Merge(%Enter, %NextIteration) name("m")
// CHECK-NEXT: %IsFinite, %ctl_1 = IsFinite(%Merge#0) name("p")
// CHECK-NEXT: %LoopCond, %ctl_2 = LoopCond(%IsFinite) name("q")
// CHECK-NEXT: %Switch:2, %ctl_3 = Switch(%Merge#0, %LoopCond) name("l")
// CHECK-NEXT: %Mul, %ctl_4 = Mul(%x, %Switch#1) name("s")
// CHECK-NEXT: %NextIteration, %ctl_5 = NextIteration(%Mul) name("t")
// CHECK-NEXT: %Exit, %ctl_6 = Exit(%Switch#0) name("y")
// CHECK-NEXT: return(%Exit)
// CHECK-NEXT: {{^ *[}]$}}
module @value_from_another_frame {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %e, %e.ctl = Enter(%x) name("e") {frame_name = "w", is_constant = false, parallel_iterations = 4 : i64} : (tensor<f32>) -> (tensor<f32>)
    %m, %i, %m.ctl = Merge(%e, %t) name("m") {N = 2 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    %p, %p.ctl = IsFinite(%m) name("p") : (tensor<f32>) -> (tensor<i1>)
    %q, %q.ctl = LoopCond(%p) name("q") : (tensor<i1>) -> (tensor<i1>)
    %l, %h, %l.ctl = Switch(%m, %q) name("l") : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    // expected-remark@below {{its inputs are in different loops}}
    %s, %s.ctl = Mul(%x, %h) name("s") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    %t, %t.ctl = NextIteration(%s) name("t") : (tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = Exit(%l) name("y") : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @first_value_in_the_body
// CHECK: tfg.func @f(
// CHECK: %Enter, %ctl = Enter(%x) name("e"){{.*}}parallel_iterations = 4
// CHECK-NEXT: %Merge:2, %ctl_0 = Merge(%Enter, %NextIteration) name("m")
// CHECK-NEXT: %IsFinite, %ctl_1 = IsFinite(%Merge#0) name("p")
// CHECK-NEXT: %LoopCond, %ctl_2 = LoopCond(%IsFinite) name("q")
// CHECK-NEXT: %Switch:2, %ctl_3 = Switch(%Merge#0, %LoopCond) name("l")
// CHECK-NEXT: %Mul, %ctl_4 = Mul(%Switch#1, %Enter) name("s")
// CHECK-NEXT: %NextIteration, %ctl_5 = NextIteration(%Mul) name("t")
// CHECK-NEXT: %Exit, %ctl_6 = Exit(%Switch#0) name("y")
// CHECK-NEXT: return(%Exit)
// CHECK-NEXT: {{^ *[}]$}}
module @first_value_in_the_body {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %e, %e.ctl = Enter(%x) name("e") {frame_name = "w", is_constant = false, parallel_iterations = 4 : i64} : (tensor<f32>) -> (tensor<f32>)
    %m, %i, %m.ctl = Merge(%e, %t) name("m") {N = 2 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    %p, %p.ctl = IsFinite(%m) name("p") : (tensor<f32>) -> (tensor<i1>)
    %q, %q.ctl = LoopCond(%p) name("q") : (tensor<i1>) -> (tensor<i1>)
    %l, %h, %l.ctl = Switch(%m, %q) name("l") : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    // expected-remark@below {{only the loop's first iteration has}}
    %s, %s.ctl = Mul(%h, %e) name("s") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    %t, %t.ctl = NextIteration(%s) name("t") : (tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = Exit(%l) name("y") : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @next_iteration_with_another_user
// CHECK: tfg.func @f(
// CHECK: %Enter, %ctl = Enter(%x) name("e"){{.*}}parallel_iterations = 4
// CHECK-NEXT: %Merge:2, %ctl_0 = Merge(%Enter, %NextIteration) name("m")
// CHECK-NEXT: %IsFinite, %ctl_1 = IsFinite(%Merge#0) name("p")
// CHECK-NEXT: %LoopCond, %ctl_2 = LoopCond(%IsFinite) name("q")
// CHECK-NEXT: %Switch:2, %ctl_3 = Switch(%Merge#0, %LoopCond) name("l")
// CHECK-NEXT: %Sin, %ctl_4 = Sin(%Switch#1) name("s")
// CHECK-NEXT: %NextIteration, %ctl_5 = NextIteration(%Sin) name("t")
// CHECK-NEXT: %Cos, %ctl_6 = Cos(%NextIteration) name("u")
// CHECK-NEXT: %Exit, %ctl_7 = Exit(%Switch#0) name("y")
// CHECK-NEXT: return(%Exit)
// CHECK-NEXT: {{^ *[}]$}}
module @next_iteration_with_another_user {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %e, %e.ctl = Enter(%x) name("e") {frame_name = "w", is_constant = false, parallel_iterations = 4 : i64} : (tensor<f32>) -> (tensor<f32>)
    %m, %i, %m.ctl = Merge(%e, %t) name("m") {N = 2 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    %p, %p.ctl = IsFinite(%m) name("p") : (tensor<f32>) -> (tensor<i1>)
    %q, %q.ctl = LoopCond(%p) name("q") : (tensor<i1>) -> (tensor<i1>)
    %l, %h, %l.ctl = Switch(%m, %q) name("l") : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    %s, %s.ctl = Sin(%h) name("s") : (tensor<f32>) -> (tensor<f32>)
    %t, %t.ctl = NextIteration(%s) name("t") : (tensor<f32>) -> (tensor<f32>)
    // expected-remark@below {{is not the Merge of a loop}}
    %u, %u.ctl = Cos(%t) name("u") : (tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = Exit(%l) name("y") : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @next_iteration_ignores_the_condition
// CHECK: tfg.func @f(
// CHECK: %Enter, %ctl = Enter(%x) name("e"){{.*}}parallel_iterations = 4
// CHECK-NEXT: %Merge:2, %ctl_0 = Merge(%Enter, %NextIteration) name("m")
// CHECK-NEXT: %IsFinite, %ctl_1 = IsFinite(%Merge#0) name("p")
// CHECK-NEXT: %LoopCond, %ctl_2 = LoopCond(%IsFinite) name("q")
// CHECK-NEXT: %Switch:2, %ctl_3 = Switch(%Merge#0, %LoopCond) name("l")
// CHECK-NEXT: %Sin, %ctl_4 = Sin(%Merge#0) name("s")
// CHECK-NEXT: %NextIteration, %ctl_5 = NextIteration(%Sin) name("t")
// CHECK-NEXT: %Exit, %ctl_6 = Exit(%Switch#0) name("y")
// CHECK-NEXT: return(%Exit)
// CHECK-NEXT: {{^ *[}]$}}
module @next_iteration_ignores_the_condition {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %e, %e.ctl = Enter(%x) name("e") {frame_name = "w", is_constant = false, parallel_iterations = 4 : i64} : (tensor<f32>) -> (tensor<f32>)
    %m, %i, %m.ctl = Merge(%e, %t) name("m") {N = 2 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    %p, %p.ctl = IsFinite(%m) name("p") : (tensor<f32>) -> (tensor<i1>)
    %q, %q.ctl = LoopCond(%p) name("q") : (tensor<i1>) -> (tensor<i1>)
    %l, %h, %l.ctl = Switch(%m, %q) name("l") : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    %s, %s.ctl = Sin(%m) name("s") : (tensor<f32>) -> (tensor<f32>)
    // expected-remark@below {{not reached exactly when}}
    %t, %t.ctl = NextIteration(%s) name("t") : (tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = Exit(%l) name("y") : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @exit_on_the_true_side
// CHECK: tfg.func @f(
// CHECK: %Enter, %ctl = Enter(%x) name("e"){{.*}}parallel_iterations = 4
// CHECK-NEXT: %Merge:2, %ctl_0 = Merge(%Enter, %NextIteration) name("m")
// CHECK-NEXT: %IsFinite, %ctl_1 = IsFinite(%Merge#0) name("p")
// CHECK-NEXT: %LoopCond, %ctl_2 = LoopCond(%IsFinite) name("q")
// CHECK-NEXT: %Switch:2, %ctl_3 = Switch(%Merge#0, %LoopCond) name("l")
// CHECK-NEXT: %Sin, %ctl_4 = Sin(%Switch#1) name("s")
// CHECK-NEXT: %NextIteration, %ctl_5 = NextIteration(%Sin) name("t")
// CHECK-NEXT: %Exit, %ctl_6 = Exit(%Switch#1) name("y")
// CHECK-NEXT: return(%Exit)
// CHECK-NEXT: {{^ *[}]$}}
module @exit_on_the_true_side {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %e, %e.ctl = Enter(%x) name("e") {frame_name = "w", is_constant = false, parallel_iterations = 4 : i64} : (tensor<f32>) -> (tensor<f32>)
    %m, %i, %m.ctl = Merge(%e, %t) name("m") {N = 2 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    %p, %p.ctl = IsFinite(%m) name("p") : (tensor<f32>) -> (tensor<i1>)
    %q, %q.ctl = LoopCond(%p) name("q") : (tensor<i1>) -> (tensor<i1>)
    %l, %h, %l.ctl = Switch(%m, %q) name("l") : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    %s, %s.ctl = Sin(%h) name("s") : (tensor<f32>) -> (tensor<f32>)
    %t, %t.ctl = NextIteration(%s) name("t") : (tensor<f32>) -> (tensor<f32>)
    // expected-remark@below {{not reached exactly when}}
    %y, %y.ctl = Exit(%h) name("y") : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @value_index_of_a_loop
// CHECK: tfg.func @f(
// CHECK: %Enter, %ctl = Enter(%x) name("e"){{.*}}parallel_iterations = 4
// CHECK-NEXT: %Merge:2, %ctl_0 = Merge(%Enter, %NextIteration) name("m")
// CHECK-NEXT: %IsFinite, %ctl_1 = IsFinite(%Merge#0) name("p")
// CHECK-NEXT: %LoopCond, %ctl_2 = LoopCond(%IsFinite) name("q")
// CHECK-NEXT: %Switch:2, %ctl_3 = Switch(%Merge#0, %LoopCond) name("l")
// CHECK-NEXT: %Neg, %ctl_4 = Neg(%Merge#1) name("i2")
// CHECK-NEXT: %NextIteration, %ctl_5 = NextIteration(%Switch#1) name("t")
// CHECK-NEXT: %Exit, %ctl_6 = Exit(%Switch#0) name("y")
// CHECK-NEXT: return(%Exit)
// CHECK-NEXT: {{^ *[}]$}}
module @value_index_of_a_loop {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %e, %e.ctl = Enter(%x) name("e") {frame_name = "w", is_constant = false, parallel_iterations = 4 : i64} : (tensor<f32>) -> (tensor<f32>)
    // expected-remark@below {{does not just merge an Enter}}
    %m, %i, %m.ctl = Merge(%e, %t) name("m") {N = 2 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    %p, %p.ctl = IsFinite(%m) name("p") : (tensor<f32>) -> (tensor<i1>)
    %q, %q.ctl = LoopCond(%p) name("q") : (tensor<i1>) -> (tensor<i1>)
    %l, %h, %l.ctl = Switch(%m, %q) name("l") : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    %i2, %i2.ctl = Neg(%i) name("i2") : (tensor<i32>) -> (tensor<i32>)
    %t, %t.ctl = NextIteration(%h) name("t") : (tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = Exit(%l) name("y") : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @body_uses_an_effect_of_the_condition
// CHECK: tfg.func @f(
// CHECK: %Enter, %ctl = Enter(%x) name("e"){{.*}}parallel_iterations = 4
// CHECK-NEXT: %Merge:2, %ctl_0 = Merge(%Enter, %NextIteration) name("m")
// CHECK-NEXT: %RandomUniform, %ctl_1 = RandomUniform(%Merge#0) name("r")
// CHECK-NEXT: %IsFinite, %ctl_2 = IsFinite(%RandomUniform) name("p")
// CHECK-NEXT: %LoopCond, %ctl_3 = LoopCond(%IsFinite) name("q")
// CHECK-NEXT: %Switch:2, %ctl_4 = Switch(%Merge#0, %LoopCond) name("l")
// CHECK-NEXT: %Mul, %ctl_5 = Mul(%Switch#1, %RandomUniform) name("s")
// CHECK-NEXT: %NextIteration, %ctl_6 = NextIteration(%Mul) name("t")
// CHECK-NEXT: %Exit, %ctl_7 = Exit(%Switch#0) name("y")
// CHECK-NEXT: return(%Exit)
// CHECK-NEXT: {{^ *[}]$}}
module @body_uses_an_effect_of_the_condition {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %e, %e.ctl = Enter(%x) name("e") {frame_name = "w", is_constant = false, parallel_iterations = 4 : i64} : (tensor<f32>) -> (tensor<f32>)
    %m, %i, %m.ctl = Merge(%e, %t) name("m") {N = 2 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    %r, %r.ctl = RandomUniform(%m) name("r") : (tensor<f32>) -> (tensor<f32>)
    %p, %p.ctl = IsFinite(%r) name("p") : (tensor<f32>) -> (tensor<i1>)
    %q, %q.ctl = LoopCond(%p) name("q") : (tensor<i1>) -> (tensor<i1>)
    %l, %h, %l.ctl = Switch(%m, %q) name("l") : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    // expected-remark@below {{condition computes with effects}}
    %s, %s.ctl = Mul(%h, %r) name("s") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    %t, %t.ctl = NextIteration(%s) name("t") : (tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = Exit(%l) name("y") : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @invariant_that_may_be_dead
// CHECK: tfg.func @f(
// CHECK: %Switch:2, %ctl = Switch(%x, %p0) name("a")
// CHECK-NEXT: %Enter, %ctl_0 = Enter(%Switch#1) name("c"){{.*}}parallel_iterations = 4
// CHECK-NEXT: %Enter_1, %ctl_2 = Enter(%x) name("e"){{.*}}parallel_iterations = 4
// CHECK-NEXT: %Merge:2, %ctl_3 = Merge(%Enter_1, %NextIteration) name("m")
// CHECK-NEXT: %IsFinite, %ctl_4 = IsFinite(%Merge#0) name("p")
// CHECK-NEXT: %LoopCond, %ctl_5 = LoopCond(%IsFinite) name("q")
// CHECK-NEXT: %Switch_6:2, %ctl_7 = Switch(%Merge#0, %LoopCond) name("l")
// CHECK-NEXT: %Mul, %ctl_8 = Mul(%Switch_6#1, %Enter) name("s")
// CHECK-NEXT: %NextIteration, %ctl_9 = NextIteration(%Mul) name("t")
// CHECK-NEXT: %Exit, %ctl_10 = Exit(%Switch_6#0) name("y")
// CHECK-NEXT: return(%Exit)
// CHECK-NEXT: {{^ *[}]$}}
module @invariant_that_may_be_dead {
  tfg.func @f(%p0: tensor<i1> {tfg.name = "p0"}, %x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %a, %b, %a.ctl = Switch(%x, %p0) name("a") : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    // expected-remark@below {{live in other cases}}
    %c, %c.ctl = Enter(%b) name("c") {frame_name = "w", is_constant = true, parallel_iterations = 4 : i64} : (tensor<f32>) -> (tensor<f32>)
    %e, %e.ctl = Enter(%x) name("e") {frame_name = "w", is_constant = false, parallel_iterations = 4 : i64} : (tensor<f32>) -> (tensor<f32>)
    %m, %i, %m.ctl = Merge(%e, %t) name("m") {N = 2 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    %p, %p.ctl = IsFinite(%m) name("p") : (tensor<f32>) -> (tensor<i1>)
    %q, %q.ctl = LoopCond(%p) name("q") : (tensor<i1>) -> (tensor<i1>)
    %l, %h, %l.ctl = Switch(%m, %q) name("l") : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    %s, %s.ctl = Mul(%h, %c) name("s") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    %t, %t.ctl = NextIteration(%s) name("t") : (tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = Exit(%l) name("y") : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @result_feeds_its_own_loop
// CHECK: tfg.func @f(
// CHECK: %Enter, %ctl = Enter(%x) name("e"){{.*}}parallel_iterations = 4
// CHECK-NEXT: %Merge:2, %ctl_0 = Merge(%Enter, %NextIteration) name("m")
// CHECK-NEXT: %IsFinite, %ctl_1 = IsFinite(%Merge#0) name("p")
// CHECK-NEXT: %LoopCond, %ctl_2 = LoopCond(%IsFinite) name("q")
// CHECK-NEXT: %Switch:2, %ctl_3 = Switch(%Merge#0, %LoopCond) name("l")
// CHECK-NEXT: %Sin, %ctl_4 = Sin(%Switch#1) name("s")
// CHECK-NEXT: %NextIteration, %ctl_5 = NextIteration(%Sin) name("t")
// CHECK-NEXT: %Exit, %ctl_6 = Exit(%Switch#0) name("y")
// CHECK-NEXT: %Enter_7, %ctl_8 = Enter(%Exit) name("c"){{.*}}parallel_iterations = 4
// CHECK-NEXT: return(%Exit)
// CHECK-NEXT: {{^ *[}]$}}
module @result_feeds_its_own_loop {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    // expected-remark@below {{feeds the same loop}}
    %e, %e.ctl = Enter(%x) name("e") {frame_name = "w", is_constant = false, parallel_iterations = 4 : i64} : (tensor<f32>) -> (tensor<f32>)
    %m, %i, %m.ctl = Merge(%e, %t) name("m") {N = 2 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    %p, %p.ctl = IsFinite(%m) name("p") : (tensor<f32>) -> (tensor<i1>)
    %q, %q.ctl = LoopCond(%p) name("q") : (tensor<i1>) -> (tensor<i1>)
    %l, %h, %l.ctl = Switch(%m, %q) name("l") : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    %s, %s.ctl = Sin(%h) name("s") : (tensor<f32>) -> (tensor<f32>)
    %t, %t.ctl = NextIteration(%s) name("t") : (tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = Exit(%l) name("y") : (tensor<f32>) -> (tensor<f32>)
    %c, %c.ctl = Enter(%y) name("c") {frame_name = "w", is_constant = true, parallel_iterations = 4 : i64} : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @body_starts_before_the_condition_ends
// CHECK: tfg.func @f(
// CHECK: %Enter, %ctl = Enter(%x) name("e"){{.*}}parallel_iterations = 4
// CHECK-NEXT: %Merge:2, %ctl_0 = Merge(%Enter, %NextIteration) name("m")
// CHECK-NEXT: %IsFinite, %ctl_1 = IsFinite(%Merge#0) name("p")
// CHECK-NEXT: %LoopCond, %ctl_2 = LoopCond(%IsFinite) name("q")
// CHECK-NEXT: %Switch:2, %ctl_3 = Switch(%Merge#0, %LoopCond) name("l")
// CHECK-NEXT: %Sin, %ctl_4 = Sin(%Switch#1) name("s")
// CHECK-NEXT: %NextIteration, %ctl_5 = NextIteration(%Sin) name("t")
// CHECK-NEXT: %Merge_6:2, %ctl_7 = Merge(%Merge#0) [%ctl_4] name("u")
// CHECK-NEXT: %Exit, %ctl_8 = Exit(%Switch#0) name("y")
// CHECK-NEXT: return(%Exit)
// CHECK-NEXT: {{^ *[}]$}}
module @body_starts_before_the_condition_ends {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %e, %e.ctl = Enter(%x) name("e") {frame_name = "w", is_constant = false, parallel_iterations = 4 : i64} : (tensor<f32>) -> (tensor<f32>)
    %m, %i, %m.ctl = Merge(%e, %t) name("m") {N = 2 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    %p, %p.ctl = IsFinite(%m) name("p") : (tensor<f32>) -> (tensor<i1>)
    %q, %q.ctl = LoopCond(%p) name("q") : (tensor<i1>) -> (tensor<i1>)
    %l, %h, %l.ctl = Switch(%m, %q) name("l") : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    %s, %s.ctl = Sin(%h) name("s") : (tensor<f32>) -> (tensor<f32>)
    %t, %t.ctl = NextIteration(%s) name("t") : (tensor<f32>) -> (tensor<f32>)
    // expected-remark@below {{waits for a part of the loop}}
    %u, %i2, %u.ctl = Merge(%m) [%s.ctl] name("u") {N = 1 : i64} : (tensor<f32>) -> (tensor<f32>, tensor<i32>)
    %y, %y.ctl = Exit(%l) name("y") : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @trigger_outlives_the_body
// CHECK: tfg.func @f(
// CHECK: %Enter, %ctl = Enter(%x) name("e"){{.*}}parallel_iterations = 4
// CHECK-NEXT: %Merge:2, %ctl_0 = Merge(%Enter, %NextIteration) name("m")
// CHECK-NEXT: %IsFinite, %ctl_1 = IsFinite(%Merge#0) name("p")
// CHECK-NEXT: %LoopCond, %ctl_2 = LoopCond(%IsFinite) name("q")
// CHECK-NEXT: %Switch:2, %ctl_3 = Switch(%Merge#0, %LoopCond) name("l")
// CHECK-NEXT: %Sin, %ctl_4 = Sin(%Switch#1) name("s")
// CHECK-NEXT: %NextIteration, %ctl_5 = NextIteration(%Sin) name("t")
// CHECK-NEXT: %ctl_6 = ControlTrigger [%ctl_4] name("g")
// CHECK-NEXT: %ctl_7 = PrintV2(%Merge#0) [%ctl_6] name("u")
// CHECK-NEXT: %Exit, %ctl_8 = Exit(%Switch#0) name("y")
// CHECK-NEXT: return(%Exit)
// CHECK-NEXT: {{^ *[}]$}}
module @trigger_outlives_the_body {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %e, %e.ctl = Enter(%x) name("e") {frame_name = "w", is_constant = false, parallel_iterations = 4 : i64} : (tensor<f32>) -> (tensor<f32>)
    %m, %i, %m.ctl = Merge(%e, %t) name("m") {N = 2 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    %p, %p.ctl = IsFinite(%m) name("p") : (tensor<f32>) -> (tensor<i1>)
    %q, %q.ctl = LoopCond(%p) name("q") : (tensor<i1>) -> (tensor<i1>)
    %l, %h, %l.ctl = Switch(%m, %q) name("l") : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    %s, %s.ctl = Sin(%h) name("s") : (tensor<f32>) -> (tensor<f32>)
    %t, %t.ctl = NextIteration(%s) name("t") : (tensor<f32>) -> (tensor<f32>)
    // expected-remark@below {{also triggers a node}}
    %g.ctl = ControlTrigger [%s.ctl] name("g")
    %u.ctl = PrintV2(%m) [%g.ctl] name("u") : (tensor<f32>) -> ()
    %y, %y.ctl = Exit(%l) name("y") : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @graph_that_is_not_lifted
// CHECK-NEXT: tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
// CHECK-NEXT: %Placeholder, %ctl = Placeholder name("p")
// CHECK-NEXT: %Placeholder_0, %ctl_1 = Placeholder name("x")
// CHECK-NEXT: %Switch:2, %ctl_2 = Switch(%Placeholder_0, %Placeholder) name("l")
// CHECK-NEXT: %Merge:2, %ctl_3 = Merge(%Switch#0, %Switch#1) name("y")
// CHECK-NEXT: {{^ *[}]$}}
module @graph_that_is_not_lifted {
  tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
    %p, %p.ctl = Placeholder name("p") : () -> (tensor<i1>)
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    %l, %h, %l.ctl = Switch(%x, %p) name("l") : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    %y, %i, %y.ctl = Merge(%l, %h) name("y") {N = 2 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
  }
}

// -----

// A node that stays must keep the branch that it reads from.
// CHECK-LABEL: module @malformed_user_of_a_branch
// CHECK: Switch(
// CHECK-NOT: If(
module @malformed_user_of_a_branch {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>, tensor<f32>) {
    %a, %b, %a.ctl = Switch(%x, %p) name("a") : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    %s, %s.ctl = Sin(%b) name("s") : (tensor<f32>) -> (tensor<f32>)
    %y, %i, %y.ctl = Merge(%a, %s) name("y") {N = 2 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    // expected-remark@+1 {{its inputs or outputs do not fit its op}}
    %z, %j, %z.ctl = Merge(%x) [%s.ctl] name("z") {N = 2 : i64} : (tensor<f32>) -> (tensor<f32>, tensor<i32>)
    return(%y, %z) : tensor<f32>, tensor<f32>
  }
}
