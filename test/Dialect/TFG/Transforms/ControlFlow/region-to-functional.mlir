// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-region-to-functional | FileCheck %s
// RUN: tfg-opt %s -split-input-file -tfg-region-to-functional=force-control-capture | FileCheck %s --check-prefix=FORCE

// CHECK-LABEL: module @if
// CHECK: tfg.func @f(
// CHECK: %outs, %ctl = If(%p, %x, %z) name("y"){{.*}}@y_else_function{{.*}}@y_then_function
// CHECK-NEXT: return(%outs)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @y_then_function(
// CHECK: %Sin, %ctl = Sin(%x) name("a")
// CHECK-NEXT: return(%Sin)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @y_else_function(
// CHECK: return(%z)
// CHECK-NEXT: {{^ *[}]$}}
module @if {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %x: tensor<f32> {tfg.name = "x"}, %z: tensor<f32> {tfg.name = "z"}) -> (tensor<f32>) {
    %y, %y.ctl = IfRegion %p then {
      %a, %a.ctl = Sin(%x) name("a") : (tensor<f32>) -> (tensor<f32>)
      yield(%a) : tensor<f32>
    } else {
      yield(%z) : tensor<f32>
    } {_mlir_name = "y"} : (tensor<i1>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @case
// CHECK: tfg.func @f(
// CHECK: %outs, %ctl = Case(%k, %x) name("y"){{.*}}@y_branch_function{{.*}}@y_branch_function_0
// CHECK-NEXT: return(%outs)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @y_branch_function(
// CHECK: return(%x)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @y_branch_function_0(
// CHECK: %Sin, %ctl = Sin(%x) name("a")
// CHECK-NEXT: return(%Sin)
// CHECK-NEXT: {{^ *[}]$}}
module @case {
  tfg.func @f(%k: tensor<i32> {tfg.name = "k"}, %x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %y, %y.ctl = CaseRegion %k {
      yield(%x) : tensor<f32>
    }, {
      %a, %a.ctl = Sin(%x) name("a") : (tensor<f32>) -> (tensor<f32>)
      yield(%a) : tensor<f32>
    } {_mlir_name = "y"} : (tensor<i32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @loop_passes_captures_on
// CHECK: tfg.func @f(
// CHECK: %outs:4, %ctl = While(%x, %z, %p, %x) name("u"){{.*}}@u_body_function{{.*}}@u_cond_function{{.*}}parallel_iterations = 4
// CHECK-NEXT: return(%outs#0, %outs#1)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @u_cond_function(
// CHECK: return(%p)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @u_body_function(
// CHECK: %Mul, %ctl = Mul(%x, %x_0) name("s")
// CHECK-NEXT: return(%Mul, %z, %p, %x_0)
// CHECK-NEXT: {{^ *[}]$}}
module @loop_passes_captures_on {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %x: tensor<f32> {tfg.name = "x"}, %z: tensor<f32> {tfg.name = "z"}) -> (tensor<f32>, tensor<f32>) {
    %u, %v, %u.ctl = WhileRegion(%x, %z) {
    ^bb0(%a: tensor<f32>, %b: tensor<f32>, %a.ctl: !tf_type.control, %b.ctl: !tf_type.control):
      condition %p : tensor<i1> (%a, %b) : tensor<f32>, tensor<f32>
    } do {
    ^bb0(%a: tensor<f32>, %b: tensor<f32>, %a.ctl: !tf_type.control, %b.ctl: !tf_type.control):
      %s, %s.ctl = Mul(%a, %x) name("s") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
      yield(%s, %b) : tensor<f32>, tensor<f32>
    } {_mlir_name = "u", parallel_iterations = 4 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    return(%u, %v) : tensor<f32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @for
// CHECK: tfg.func @f(
// CHECK: %outs:2, %ctl = For(%n, %n, %n, %x, %z) name("u"){{.*}}@u_body_function
// CHECK-NEXT: return(%outs#0)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @u_body_function(
// CHECK: %Mul, %ctl = Mul(%x, %z) name("s")
// CHECK-NEXT: return(%Mul, %z)
// CHECK-NEXT: {{^ *[}]$}}
module @for {
  tfg.func @f(%n: tensor<i32> {tfg.name = "n"}, %x: tensor<f32> {tfg.name = "x"}, %z: tensor<f32> {tfg.name = "z"}) -> (tensor<f32>) {
    %u, %u.ctl = ForRegion(%x) from %n to %n by %n {
    ^bb0(%i: tensor<i32>, %a: tensor<f32>, %i.ctl: !tf_type.control, %a.ctl: !tf_type.control):
      %s, %s.ctl = Mul(%a, %z) name("s") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
      yield(%s) : tensor<f32>
    } {_mlir_name = "u"} : (tensor<i32>, tensor<i32>, tensor<i32>, tensor<f32>) -> (tensor<f32>)
    return(%u) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @nested
// CHECK: tfg.func @f(
// CHECK: %outs, %ctl = If(%p, %q, %x) name("y"){{.*}}@y_else_function{{.*}}@y_then_function
// CHECK-NEXT: return(%outs)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @w_then_function(
// CHECK: return(%x)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @w_else_function(
// CHECK: %Sin, %ctl = Sin(%x) name("a")
// CHECK-NEXT: return(%Sin)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @y_then_function(
// CHECK: %outs, %ctl = If(%q, %x) name("w"){{.*}}@w_else_function{{.*}}@w_then_function
// CHECK-NEXT: return(%outs)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @y_else_function(
// CHECK: return(%x)
// CHECK-NEXT: {{^ *[}]$}}
module @nested {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %q: tensor<i1> {tfg.name = "q"}, %x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %y, %y.ctl = IfRegion %p then {
      %w, %w.ctl = IfRegion %q then {
        yield(%x) : tensor<f32>
      } else {
        %a, %a.ctl = Sin(%x) name("a") : (tensor<f32>) -> (tensor<f32>)
        yield(%a) : tensor<f32>
      } {_mlir_name = "w"} : (tensor<i1>) -> (tensor<f32>)
      yield(%w) : tensor<f32>
    } else {
      yield(%x) : tensor<f32>
    } {_mlir_name = "y"} : (tensor<i1>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @token_is_passed_as_its_value
// CHECK: tfg.func @f(
// CHECK: %Cos, %ctl = Cos(%x) name("c")
// CHECK-NEXT: %outs, %ctl_0 = If(%p, %x, %Cos) name("y"){{.*}}@y_else_function{{.*}}@y_then_function
// CHECK-NEXT: return(%outs)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @y_then_function(
// CHECK: %Sin, %ctl = Sin(%x) [%c_tfg_result_0.ctl] name("a")
// CHECK-NEXT: return(%Sin)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @y_else_function(
// CHECK: return(%x)
// CHECK-NEXT: {{^ *[}]$}}
module @token_is_passed_as_its_value {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %c, %c.ctl = Cos(%x) name("c") : (tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = IfRegion %p then {
      %a, %a.ctl = Sin(%x) [%c.ctl] name("a") : (tensor<f32>) -> (tensor<f32>)
      yield(%a) : tensor<f32>
    } else {
      yield(%x) : tensor<f32>
    } {_mlir_name = "y"} : (tensor<i1>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @token_without_a_value
// CHECK: tfg.func @f(
// CHECK: %ctl = Effect name("e")
// CHECK-NEXT: %IfRegion, %ctl_0 = IfRegion %p then {
// CHECK-NEXT: %Sin, %ctl_1 = Sin(%x) [%ctl] name("a")
// CHECK-NEXT: yield(%Sin)
// CHECK-NEXT: } else {
// CHECK-NEXT: yield(%x)
// CHECK-NEXT: }
// CHECK-NEXT: return(%IfRegion)
// CHECK-NEXT: {{^ *[}]$}}
// FORCE-LABEL: module @token_without_a_value
// FORCE: tfg.func @f(
// FORCE: %ctl = Effect name("e")
// FORCE-NEXT: %outs, %ctl_0 = If(%p, %x) [%ctl] name("y"){{.*}}@y_else_function{{.*}}@y_then_function
// FORCE-NEXT: return(%outs)
// FORCE-NEXT: {{^ *[}]$}}
// FORCE: tfg.func @y_then_function(
// FORCE: %Sin, %ctl = Sin(%x) name("a")
// FORCE-NEXT: return(%Sin)
// FORCE-NEXT: {{^ *[}]$}}
// FORCE: tfg.func @y_else_function(
// FORCE: return(%x)
// FORCE-NEXT: {{^ *[}]$}}
module @token_without_a_value {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %e.ctl = Effect name("e")
    %y, %y.ctl = IfRegion %p then {
      %a, %a.ctl = Sin(%x) [%e.ctl] name("a") : (tensor<f32>) -> (tensor<f32>)
      yield(%a) : tensor<f32>
    } else {
      yield(%x) : tensor<f32>
    } {_mlir_name = "y"} : (tensor<i1>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @inner_op_stays
// CHECK: tfg.func @f(
// CHECK: %IfRegion, %ctl = IfRegion %p then {
// CHECK-NEXT: %ctl_0 = Effect name("e")
// CHECK-NEXT: %IfRegion_1, %ctl_2 = IfRegion %q then {
// CHECK-NEXT: yield(%x)
// CHECK-NEXT: } else {
// CHECK-NEXT: %Sin, %ctl_3 = Sin(%x) [%ctl_0] name("a")
// CHECK-NEXT: yield(%Sin)
// CHECK-NEXT: }
// CHECK-NEXT: yield(%IfRegion_1)
// CHECK-NEXT: } else {
// CHECK-NEXT: yield(%x)
// CHECK-NEXT: }
// CHECK-NEXT: return(%IfRegion)
// CHECK-NEXT: {{^ *[}]$}}
module @inner_op_stays {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %q: tensor<i1> {tfg.name = "q"}, %x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %y, %y.ctl = IfRegion %p then {
      %e.ctl = Effect name("e")
      %w, %w.ctl = IfRegion %q then {
        yield(%x) : tensor<f32>
      } else {
        %a, %a.ctl = Sin(%x) [%e.ctl] name("a") : (tensor<f32>) -> (tensor<f32>)
        yield(%a) : tensor<f32>
      } {_mlir_name = "w"} : (tensor<i1>) -> (tensor<f32>)
      yield(%w) : tensor<f32>
    } else {
      yield(%x) : tensor<f32>
    } {_mlir_name = "y"} : (tensor<i1>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @condition_changes_a_variable
// CHECK: tfg.func @f(
// CHECK: %WhileRegion:2, %ctl = WhileRegion(%x, %z) {
// CHECK-NEXT: ^bb0(%arg0:{{.*}}%arg1:{{.*}}%arg2:{{.*}}%arg3:
// CHECK-NEXT: condition %p : tensor<i1> (%arg1, %arg0)
// CHECK-NEXT: } do {
// CHECK-NEXT: ^bb0(%arg0:{{.*}}%arg1:{{.*}}%arg2:{{.*}}%arg3:
// CHECK-NEXT: yield(%arg0, %arg1)
// CHECK-NEXT: }{{.*}}parallel_iterations = 4
// CHECK-NEXT: return(%WhileRegion#0, %WhileRegion#1)
// CHECK-NEXT: {{^ *[}]$}}
module @condition_changes_a_variable {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %x: tensor<f32> {tfg.name = "x"}, %z: tensor<f32> {tfg.name = "z"}) -> (tensor<f32>, tensor<f32>) {
    %u, %v, %u.ctl = WhileRegion(%x, %z) {
    ^bb0(%a: tensor<f32>, %b: tensor<f32>, %a.ctl: !tf_type.control, %b.ctl: !tf_type.control):
      condition %p : tensor<i1> (%b, %a) : tensor<f32>, tensor<f32>
    } do {
    ^bb0(%a: tensor<f32>, %b: tensor<f32>, %a.ctl: !tf_type.control, %b.ctl: !tf_type.control):
      yield(%a, %b) : tensor<f32>, tensor<f32>
    } {_mlir_name = "u", parallel_iterations = 4 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    return(%u, %v) : tensor<f32>, tensor<f32>
  }
}
