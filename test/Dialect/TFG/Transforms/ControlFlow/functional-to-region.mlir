// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-functional-to-region | FileCheck %s

// CHECK-LABEL: module @if
// CHECK: tfg.func @f(
// CHECK: %IfRegion, %ctl = IfRegion %p then {
// CHECK-NEXT: %Sin, %ctl_0 = Sin(%x) name("s_tfg_inlined_y_0")
// CHECK-NEXT: yield(%Sin)
// CHECK-NEXT: } else {
// CHECK-NEXT: yield(%x)
// CHECK-NEXT: }
// CHECK-NEXT: return(%IfRegion)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @g(
// CHECK: %Sin, %ctl = Sin(%x) name("s")
// CHECK-NEXT: return(%Sin)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @h(
// CHECK: return(%x)
// CHECK-NEXT: {{^ *[}]$}}
module @if {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %y, %y.ctl = If(%p, %x) name("y") {Tcond = i1, Tin = [f32], Tout = [f32], else_branch = #tf_type.func<@h, {}>, then_branch = #tf_type.func<@g, {}>} : (tensor<i1>, tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @g(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %s, %s.ctl = Sin(%x) name("s") : (tensor<f32>) -> (tensor<f32>)
    return(%s) : tensor<f32>
  }
  tfg.func @h(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    return(%x) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @case
// CHECK: tfg.func @f(
// CHECK: %StatelessCaseRegion, %ctl = StatelessCaseRegion %k {
// CHECK-NEXT: %Sin, %ctl_0 = Sin(%x) name("s_tfg_inlined_y_0")
// CHECK-NEXT: yield(%Sin)
// CHECK-NEXT: }, {
// CHECK-NEXT: yield(%x)
// CHECK-NEXT: }
// CHECK-NEXT: return(%StatelessCaseRegion)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @g(
// CHECK: %Sin, %ctl = Sin(%x) name("s")
// CHECK-NEXT: return(%Sin)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @h(
// CHECK: return(%x)
// CHECK-NEXT: {{^ *[}]$}}
module @case {
  tfg.func @f(%k: tensor<i32> {tfg.name = "k"}, %x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %y, %y.ctl = StatelessCase(%k, %x) name("y") {branches = [#tf_type.func<@g, {}>, #tf_type.func<@h, {}>]} : (tensor<i32>, tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @g(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %s, %s.ctl = Sin(%x) name("s") : (tensor<f32>) -> (tensor<f32>)
    return(%s) : tensor<f32>
  }
  tfg.func @h(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    return(%x) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @while
// CHECK: tfg.func @f(
// CHECK: %WhileRegion, %ctl = WhileRegion(%x) {
// CHECK-NEXT: ^bb0(%arg0:{{.*}}%arg1:
// CHECK-NEXT: %IsFinite, %ctl_0 = IsFinite(%arg0) name("p_tfg_inlined_y_0")
// CHECK-NEXT: condition %IsFinite : tensor<i1> (%arg0)
// CHECK-NEXT: } do {
// CHECK-NEXT: ^bb0(%arg0:{{.*}}%arg1:
// CHECK-NEXT: %Sin, %ctl_0 = Sin(%arg0) name("s_tfg_inlined_y_1")
// CHECK-NEXT: yield(%Sin)
// CHECK-NEXT: }{{.*}}parallel_iterations = 4
// CHECK-NEXT: return(%WhileRegion)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @c(
// CHECK: %IsFinite, %ctl = IsFinite(%x) name("p")
// CHECK-NEXT: return(%IsFinite)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @g(
// CHECK: %Sin, %ctl = Sin(%x) name("s")
// CHECK-NEXT: return(%Sin)
// CHECK-NEXT: {{^ *[}]$}}
module @while {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %y, %y.ctl = While(%x) name("y") {T = [f32], body = #tf_type.func<@g, {}>, cond = #tf_type.func<@c, {}>, parallel_iterations = 4 : i64} : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @c(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<i1>) {
    %p, %p.ctl = IsFinite(%x) name("p") : (tensor<f32>) -> (tensor<i1>)
    return(%p) : tensor<i1>
  }
  tfg.func @g(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %s, %s.ctl = Sin(%x) name("s") : (tensor<f32>) -> (tensor<f32>)
    return(%s) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @for
// CHECK: tfg.func @f(
// CHECK: %ForRegion, %ctl = ForRegion(%x) from %n to %n by %n {
// CHECK-NEXT: ^bb0(%arg0:{{.*}}%arg1:{{.*}}%arg2:{{.*}}%arg3:
// CHECK-NEXT: %Sin, %ctl_0 = Sin(%arg1) [%arg2] name("s_tfg_inlined_y_0")
// CHECK-NEXT: yield(%Sin)
// CHECK-NEXT: }
// CHECK-NEXT: return(%ForRegion)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @g(
// CHECK: %Sin, %ctl = Sin(%x) [%i.ctl] name("s")
// CHECK-NEXT: return(%Sin)
// CHECK-NEXT: {{^ *[}]$}}
module @for {
  tfg.func @f(%n: tensor<i32> {tfg.name = "n"}, %x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %y, %y.ctl = For(%n, %n, %n, %x) name("y") {body = #tf_type.func<@g, {}>} : (tensor<i32>, tensor<i32>, tensor<i32>, tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @g(%i: tensor<i32> {tfg.name = "i"}, %x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %s, %s.ctl = Sin(%x) [%i.ctl] name("s") : (tensor<f32>) -> (tensor<f32>)
    return(%s) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @control_results
// CHECK: tfg.func @f(
// CHECK: %IfRegion, %ctl = IfRegion %p then {
// CHECK-NEXT: %ctl_0 = Effect [%x.ctl] name("e_tfg_inlined_y_0")
// CHECK-NEXT: yield(%x) [%ctl_0]
// CHECK-NEXT: } else {
// CHECK-NEXT: yield(%x)
// CHECK-NEXT: }
// CHECK-NEXT: return(%IfRegion)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @g(
// CHECK: %ctl = Effect [%x.ctl] name("e")
// CHECK-NEXT: return(%x) [%ctl{{.*}}]
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @h(
// CHECK: return(%x)
// CHECK-NEXT: {{^ *[}]$}}
module @control_results {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %y, %y.ctl = If(%p, %x) name("y") {Tcond = i1, Tin = [f32], Tout = [f32], else_branch = #tf_type.func<@h, {}>, then_branch = #tf_type.func<@g, {}>} : (tensor<i1>, tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @g(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %e.ctl = Effect [%x.ctl] name("e")
    return(%x) [%e.ctl {tfg.name = "e"}] : tensor<f32>
  }
  tfg.func @h(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    return(%x) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @missing_function
// CHECK: tfg.func @f(
// CHECK: %outs, %ctl = If(%p, %x) name("y"){{.*}}@h{{.*}}@absent
// CHECK-NEXT: return(%outs)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @g(
// CHECK: %Sin, %ctl = Sin(%x) name("s")
// CHECK-NEXT: return(%Sin)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @h(
// CHECK: return(%x)
// CHECK-NEXT: {{^ *[}]$}}
module @missing_function {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %y, %y.ctl = If(%p, %x) name("y") {Tcond = i1, Tin = [f32], Tout = [f32], else_branch = #tf_type.func<@h, {}>, then_branch = #tf_type.func<@absent, {}>} : (tensor<i1>, tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @g(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %s, %s.ctl = Sin(%x) name("s") : (tensor<f32>) -> (tensor<f32>)
    return(%s) : tensor<f32>
  }
  tfg.func @h(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    return(%x) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @own_gradient
// CHECK: tfg.func @f(
// CHECK: %outs, %ctl = If(%p, %x) name("y"){{.*}}@h{{.*}}@g
// CHECK-NEXT: return(%outs)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @g(
// CHECK: %Sin, %ctl = Sin(%x) name("s")
// CHECK-NEXT: return(%Sin)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @h(
// CHECK: return(%x)
// CHECK-NEXT: {{^ *[}]$}}
module @own_gradient {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %y, %y.ctl = If(%p, %x) name("y") {Tcond = i1, Tin = [f32], Tout = [f32], else_branch = #tf_type.func<@h, {}>, then_branch = #tf_type.func<@g, {}>} : (tensor<i1>, tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @g(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) attributes {gradient = @h} {
    %s, %s.ctl = Sin(%x) name("s") : (tensor<f32>) -> (tensor<f32>)
    return(%s) : tensor<f32>
  }
  tfg.func @h(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    return(%x) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @marked_for_a_compiler
// CHECK: tfg.func @f(
// CHECK: %outs, %ctl = If(%p, %x) name("y"){{.*}}@h{{.*}}@g
// CHECK-NEXT: return(%outs)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @g(
// CHECK: %Sin, %ctl = Sin(%x) name("s")
// CHECK-NEXT: return(%Sin)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @h(
// CHECK: return(%x)
// CHECK-NEXT: {{^ *[}]$}}
module @marked_for_a_compiler {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %y, %y.ctl = If(%p, %x) name("y") {Tcond = i1, Tin = [f32], Tout = [f32], else_branch = #tf_type.func<@h, {}>, then_branch = #tf_type.func<@g, {}>} : (tensor<i1>, tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @g(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) attributes {tf._XlaMustCompile = true} {
    %s, %s.ctl = Sin(%x) name("s") : (tensor<f32>) -> (tensor<f32>)
    return(%s) : tensor<f32>
  }
  tfg.func @h(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    return(%x) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @recursive
// CHECK: tfg.func @f(
// CHECK: %outs, %ctl = If(%p, %p, %x) name("y"){{.*}}@f{{.*}}@f
// CHECK-NEXT: return(%outs)
// CHECK-NEXT: {{^ *[}]$}}
module @recursive {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %y, %y.ctl = If(%p, %p, %x) name("y") {Tcond = i1, Tin = [i1, f32], Tout = [f32], else_branch = #tf_type.func<@f, {}>, then_branch = #tf_type.func<@f, {}>} : (tensor<i1>, tensor<i1>, tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @predicate_is_not_bool
// CHECK: tfg.func @f(
// CHECK: %outs, %ctl = If(%text, %x) name("y"){{.*}}@h{{.*}}@g
// CHECK-NEXT: return(%outs)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @g(
// CHECK: %Sin, %ctl = Sin(%x) name("s")
// CHECK-NEXT: return(%Sin)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @h(
// CHECK: return(%x)
// CHECK-NEXT: {{^ *[}]$}}
module @predicate_is_not_bool {
  tfg.func @f(%text: tensor<!tf_type.string> {tfg.name = "text"}, %x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %y, %y.ctl = If(%text, %x) name("y") {Tcond = !tf_type.string, Tin = [f32], Tout = [f32], else_branch = #tf_type.func<@h, {}>, then_branch = #tf_type.func<@g, {}>} : (tensor<!tf_type.string>, tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @g(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %s, %s.ctl = Sin(%x) name("s") : (tensor<f32>) -> (tensor<f32>)
    return(%s) : tensor<f32>
  }
  tfg.func @h(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    return(%x) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @condition_is_not_bool
// CHECK: tfg.func @f(
// CHECK: %outs, %ctl = While(%x) name("y"){{.*}}@g{{.*}}@h{{.*}}parallel_iterations = 4
// CHECK-NEXT: return(%outs)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @g(
// CHECK: %Sin, %ctl = Sin(%x) name("s")
// CHECK-NEXT: return(%Sin)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @h(
// CHECK: return(%x)
// CHECK-NEXT: {{^ *[}]$}}
module @condition_is_not_bool {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %y, %y.ctl = While(%x) name("y") {T = [f32], body = #tf_type.func<@g, {}>, cond = #tf_type.func<@h, {}>, parallel_iterations = 4 : i64} : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @g(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %s, %s.ctl = Sin(%x) name("s") : (tensor<f32>) -> (tensor<f32>)
    return(%s) : tensor<f32>
  }
  tfg.func @h(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    return(%x) : tensor<f32>
  }
}
