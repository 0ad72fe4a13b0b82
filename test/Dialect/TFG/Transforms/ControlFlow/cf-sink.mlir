// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-cf-sink | FileCheck %s

// CHECK-LABEL: module @chain
// CHECK: tfg.func @f(
// CHECK: %IfRegion, %ctl = IfRegion %p then {
// CHECK-NEXT: %Sin, %ctl_0 = Sin(%x) name("s_tfg_cf_sunk_y")
// CHECK-NEXT: %Cos, %ctl_1 = Cos(%Sin) name("a_tfg_cf_sunk_y")
// CHECK-NEXT: yield(%Cos)
// CHECK-NEXT: } else {
// CHECK-NEXT: yield(%x)
// CHECK-NEXT: }
// CHECK-NEXT: return(%IfRegion)
// CHECK-NEXT: {{^ *[}]$}}
module @chain {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %s, %s.ctl = Sin(%x) name("s") : (tensor<f32>) -> (tensor<f32>)
    %a, %a.ctl = Cos(%s) name("a") : (tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = IfRegion %p then {
      yield(%a) : tensor<f32>
    } else {
      yield(%x) : tensor<f32>
    } {_mlir_name = "y"} : (tensor<i1>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @each_to_its_branch
// CHECK: tfg.func @f(
// CHECK: %IfRegion, %ctl = IfRegion %p then {
// CHECK-NEXT: %Sin, %ctl_0 = Sin(%x) name("a_tfg_cf_sunk_y")
// CHECK-NEXT: yield(%Sin)
// CHECK-NEXT: } else {
// CHECK-NEXT: %Cos, %ctl_0 = Cos(%x) name("b_tfg_cf_sunk_y")
// CHECK-NEXT: yield(%Cos)
// CHECK-NEXT: }
// CHECK-NEXT: return(%IfRegion)
// CHECK-NEXT: {{^ *[}]$}}
module @each_to_its_branch {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %a, %a.ctl = Sin(%x) name("a") : (tensor<f32>) -> (tensor<f32>)
    %b, %b.ctl = Cos(%x) name("b") : (tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = IfRegion %p then {
      yield(%a) : tensor<f32>
    } else {
      yield(%b) : tensor<f32>
    } {_mlir_name = "y"} : (tensor<i1>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @case
// CHECK: tfg.func @f(
// CHECK: %CaseRegion, %ctl = CaseRegion %k {
// CHECK-NEXT: yield(%x)
// CHECK-NEXT: }, {
// CHECK-NEXT: %Sin, %ctl_0 = Sin(%x) name("a_tfg_cf_sunk_y")
// CHECK-NEXT: yield(%Sin)
// CHECK-NEXT: }
// CHECK-NEXT: return(%CaseRegion)
// CHECK-NEXT: {{^ *[}]$}}
module @case {
  tfg.func @f(%k: tensor<i32> {tfg.name = "k"}, %x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %a, %a.ctl = Sin(%x) name("a") : (tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = CaseRegion %k {
      yield(%x) : tensor<f32>
    }, {
      yield(%a) : tensor<f32>
    } {_mlir_name = "y"} : (tensor<i32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @nested
// CHECK: tfg.func @f(
// CHECK: %IfRegion, %ctl = IfRegion %p then {
// CHECK-NEXT: %IfRegion_0, %ctl_1 = IfRegion %q then {
// CHECK-NEXT: yield(%x)
// CHECK-NEXT: } else {
// CHECK-NEXT: %Sin, %ctl_2 = Sin(%x) name("a_tfg_cf_sunk_y_tfg_cf_sunk_w")
// CHECK-NEXT: yield(%Sin)
// CHECK-NEXT: }
// CHECK-NEXT: yield(%IfRegion_0)
// CHECK-NEXT: } else {
// CHECK-NEXT: yield(%x)
// CHECK-NEXT: }
// CHECK-NEXT: return(%IfRegion)
// CHECK-NEXT: {{^ *[}]$}}
module @nested {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %q: tensor<i1> {tfg.name = "q"}, %x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %a, %a.ctl = Sin(%x) name("a") : (tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = IfRegion %p then {
      %w, %w.ctl = IfRegion %q then {
        yield(%x) : tensor<f32>
      } else {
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

// CHECK-LABEL: module @stops_before_a_loop
// CHECK: tfg.func @f(
// CHECK: %IfRegion, %ctl = IfRegion %p then {
// CHECK-NEXT: %Sin, %ctl_0 = Sin(%x) name("a_tfg_cf_sunk_y")
// CHECK-NEXT: %ForRegion, %ctl_1 = ForRegion(%x) from %n to %n by %n {
// CHECK-NEXT: ^bb0(%arg0:{{.*}}%arg1:{{.*}}%arg2:{{.*}}%arg3:
// CHECK-NEXT: yield(%Sin)
// CHECK-NEXT: }
// CHECK-NEXT: yield(%ForRegion)
// CHECK-NEXT: } else {
// CHECK-NEXT: yield(%x)
// CHECK-NEXT: }
// CHECK-NEXT: return(%IfRegion)
// CHECK-NEXT: {{^ *[}]$}}
module @stops_before_a_loop {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %n: tensor<i32> {tfg.name = "n"}, %x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %a, %a.ctl = Sin(%x) name("a") : (tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = IfRegion %p then {
      %w, %w.ctl = ForRegion(%x) from %n to %n by %n {
      ^bb0(%i: tensor<i32>, %b: tensor<f32>, %i.ctl: !tf_type.control, %b.ctl: !tf_type.control):
        yield(%a) : tensor<f32>
      } {_mlir_name = "w"} : (tensor<i32>, tensor<i32>, tensor<i32>, tensor<f32>) -> (tensor<f32>)
      yield(%w) : tensor<f32>
    } else {
      yield(%x) : tensor<f32>
    } {_mlir_name = "y"} : (tensor<i1>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @used_by_both
// CHECK: tfg.func @f(
// CHECK: %Sin, %ctl = Sin(%x) name("a")
// CHECK-NEXT: %IfRegion, %ctl_0 = IfRegion %p then {
// CHECK-NEXT: yield(%Sin)
// CHECK-NEXT: } else {
// CHECK-NEXT: yield(%Sin)
// CHECK-NEXT: }
// CHECK-NEXT: return(%IfRegion)
// CHECK-NEXT: {{^ *[}]$}}
module @used_by_both {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %a, %a.ctl = Sin(%x) name("a") : (tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = IfRegion %p then {
      yield(%a) : tensor<f32>
    } else {
      yield(%a) : tensor<f32>
    } {_mlir_name = "y"} : (tensor<i1>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @used_outside
// CHECK: tfg.func @f(
// CHECK: %Sin, %ctl = Sin(%x) name("a")
// CHECK-NEXT: %IfRegion, %ctl_0 = IfRegion %p then {
// CHECK-NEXT: yield(%Sin)
// CHECK-NEXT: } else {
// CHECK-NEXT: yield(%x)
// CHECK-NEXT: }
// CHECK-NEXT: %AddV2, %ctl_1 = AddV2(%Sin, %IfRegion) name("b")
// CHECK-NEXT: return(%AddV2)
// CHECK-NEXT: {{^ *[}]$}}
module @used_outside {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %a, %a.ctl = Sin(%x) name("a") : (tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = IfRegion %p then {
      yield(%a) : tensor<f32>
    } else {
      yield(%x) : tensor<f32>
    } {_mlir_name = "y"} : (tensor<i1>) -> (tensor<f32>)
    %b, %b.ctl = AddV2(%a, %y) name("b") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    return(%b) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @is_the_predicate
// CHECK: tfg.func @f(
// CHECK: %LogicalNot, %ctl = LogicalNot(%q) name("p")
// CHECK-NEXT: %IfRegion, %ctl_0 = IfRegion %LogicalNot then {
// CHECK-NEXT: yield(%LogicalNot)
// CHECK-NEXT: } else {
// CHECK-NEXT: yield(%q)
// CHECK-NEXT: }
// CHECK-NEXT: return(%IfRegion)
// CHECK-NEXT: {{^ *[}]$}}
module @is_the_predicate {
  tfg.func @f(%q: tensor<i1> {tfg.name = "q"}) -> (tensor<i1>) {
    %p, %p.ctl = LogicalNot(%q) name("p") : (tensor<i1>) -> (tensor<i1>)
    %p1, %p1.ctl = IfRegion %p then {
      yield(%p) : tensor<i1>
    } else {
      yield(%q) : tensor<i1>
    } {_mlir_name = "p1"} : (tensor<i1>) -> (tensor<i1>)
    return(%p1) : tensor<i1>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @effect
// CHECK: tfg.func @f(
// CHECK: %RandomUniform, %ctl = RandomUniform(%n) name("a")
// CHECK-NEXT: %IfRegion, %ctl_0 = IfRegion %p then {
// CHECK-NEXT: yield(%RandomUniform)
// CHECK-NEXT: } else {
// CHECK-NEXT: yield(%x)
// CHECK-NEXT: }
// CHECK-NEXT: return(%IfRegion)
// CHECK-NEXT: {{^ *[}]$}}
module @effect {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %n: tensor<i32> {tfg.name = "n"}, %x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %a, %a.ctl = RandomUniform(%n) name("a") : (tensor<i32>) -> (tensor<f32>)
    %y, %y.ctl = IfRegion %p then {
      yield(%a) : tensor<f32>
    } else {
      yield(%x) : tensor<f32>
    } {_mlir_name = "y"} : (tensor<i1>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @unknown_op
// CHECK: tfg.func @f(
// CHECK: %Unknown, %ctl = Unknown(%x) name("a")
// CHECK-NEXT: %IfRegion, %ctl_0 = IfRegion %p then {
// CHECK-NEXT: yield(%Unknown)
// CHECK-NEXT: } else {
// CHECK-NEXT: yield(%x)
// CHECK-NEXT: }
// CHECK-NEXT: return(%IfRegion)
// CHECK-NEXT: {{^ *[}]$}}
module @unknown_op {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %a, %a.ctl = Unknown(%x) name("a") : (tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = IfRegion %p then {
      yield(%a) : tensor<f32>
    } else {
      yield(%x) : tensor<f32>
    } {_mlir_name = "y"} : (tensor<i1>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @control_input
// CHECK: tfg.func @f(
// CHECK: %ctl = Effect name("e")
// CHECK-NEXT: %Sin, %ctl_0 = Sin(%x) [%ctl] name("a")
// CHECK-NEXT: %IfRegion, %ctl_1 = IfRegion %p then {
// CHECK-NEXT: yield(%Sin)
// CHECK-NEXT: } else {
// CHECK-NEXT: yield(%x)
// CHECK-NEXT: }
// CHECK-NEXT: return(%IfRegion)
// CHECK-NEXT: {{^ *[}]$}}
module @control_input {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %e.ctl = Effect name("e")
    %a, %a.ctl = Sin(%x) [%e.ctl] name("a") : (tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = IfRegion %p then {
      yield(%a) : tensor<f32>
    } else {
      yield(%x) : tensor<f32>
    } {_mlir_name = "y"} : (tensor<i1>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @control_user
// CHECK: tfg.func @f(
// CHECK: %Sin, %ctl = Sin(%x) name("a")
// CHECK-NEXT: %IfRegion, %ctl_0 = IfRegion %p then {
// CHECK-NEXT: yield(%Sin) [%ctl]
// CHECK-NEXT: } else {
// CHECK-NEXT: yield(%x)
// CHECK-NEXT: }
// CHECK-NEXT: return(%IfRegion)
// CHECK-NEXT: {{^ *[}]$}}
module @control_user {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %a, %a.ctl = Sin(%x) name("a") : (tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = IfRegion %p then {
      yield(%a) [%a.ctl] : tensor<f32>
    } else {
      yield(%x) : tensor<f32>
    } {_mlir_name = "y"} : (tensor<i1>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @reads_a_ref
// CHECK: tfg.func @f(
// CHECK: %VariableV2, %ctl = VariableV2 name("ref")
// CHECK-NEXT: %Sin, %ctl_0 = Sin(%VariableV2) name("a")
// CHECK-NEXT: %IfRegion, %ctl_1 = IfRegion %p then {
// CHECK-NEXT: yield(%Sin)
// CHECK-NEXT: } else {
// CHECK-NEXT: yield(%x)
// CHECK-NEXT: }
// CHECK-NEXT: return(%IfRegion)
// CHECK-NEXT: {{^ *[}]$}}
module @reads_a_ref {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %ref, %ref.ctl = VariableV2 name("ref") : () -> (tensor<!tf_type.f32ref>)
    %a, %a.ctl = Sin(%ref) name("a") : (tensor<!tf_type.f32ref>) -> (tensor<f32>)
    %y, %y.ctl = IfRegion %p then {
      yield(%a) : tensor<f32>
    } else {
      yield(%x) : tensor<f32>
    } {_mlir_name = "y"} : (tensor<i1>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @loop
// CHECK: tfg.func @f(
// CHECK: %Sin, %ctl = Sin(%x) name("s")
// CHECK-NEXT: %WhileRegion:2, %ctl_0 = WhileRegion(%x, %z) {
// CHECK-NEXT: ^bb0(%arg0:{{.*}}%arg1:{{.*}}%arg2:{{.*}}%arg3:
// CHECK-NEXT: condition %p : tensor<i1> (%arg0, %arg1)
// CHECK-NEXT: } do {
// CHECK-NEXT: ^bb0(%arg0:{{.*}}%arg1:{{.*}}%arg2:{{.*}}%arg3:
// CHECK-NEXT: yield(%Sin, %arg1)
// CHECK-NEXT: }{{.*}}parallel_iterations = 4
// CHECK-NEXT: return(%WhileRegion#0, %WhileRegion#1)
// CHECK-NEXT: {{^ *[}]$}}
module @loop {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %x: tensor<f32> {tfg.name = "x"}, %z: tensor<f32> {tfg.name = "z"}) -> (tensor<f32>, tensor<f32>) {
    %s, %s.ctl = Sin(%x) name("s") : (tensor<f32>) -> (tensor<f32>)
    %u, %v, %u.ctl = WhileRegion(%x, %z) {
    ^bb0(%a: tensor<f32>, %b: tensor<f32>, %a.ctl: !tf_type.control, %b.ctl: !tf_type.control):
      condition %p : tensor<i1> (%a, %b) : tensor<f32>, tensor<f32>
    } do {
    ^bb0(%a: tensor<f32>, %b: tensor<f32>, %a.ctl: !tf_type.control, %b.ctl: !tf_type.control):
      yield(%s, %b) : tensor<f32>, tensor<f32>
    } {_mlir_name = "u", parallel_iterations = 4 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    return(%u, %v) : tensor<f32>, tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @graph
// CHECK-NEXT: tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
// CHECK-NEXT: %Placeholder, %ctl = Placeholder name("p")
// CHECK-NEXT: %Placeholder_0, %ctl_1 = Placeholder name("x")
// CHECK-NEXT: %Sin, %ctl_2 = Sin(%Placeholder_0) name("a")
// CHECK-NEXT: %IfRegion, %ctl_3 = IfRegion %Placeholder then {
// CHECK-NEXT: yield(%Sin)
// CHECK-NEXT: } else {
// CHECK-NEXT: yield(%Placeholder_0)
// CHECK-NEXT: }
// CHECK-NEXT: {{^ *[}]$}}
module @graph {
  tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
    %p, %p.ctl = Placeholder name("p") : () -> (tensor<i1>)
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    %a, %a.ctl = Sin(%x) name("a") : (tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = IfRegion %p then {
      yield(%a) : tensor<f32>
    } else {
      yield(%x) : tensor<f32>
    } {_mlir_name = "y"} : (tensor<i1>) -> (tensor<f32>)
  }
}

// -----

// CHECK-LABEL: module @convolution_and_lowered_branch
// CHECK: IfRegion %p then {
// CHECK-NEXT: Conv2D(
module @convolution_and_lowered_branch {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %x: tensor<*xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
    %a, %a.ctl = Conv2D(%x, %x) name("a") {data_format = "NCHW"} : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
    %y, %y.ctl = IfRegion %p then {
      yield(%a) : tensor<*xf32>
    } else {
      yield(%x) : tensor<*xf32>
    } {_lower_using_switch_merge = true, _mlir_name = "y"} : (tensor<i1>) -> (tensor<*xf32>)
    return(%y) : tensor<*xf32>
  }
}

// -----

// CHECK-LABEL: module @convolution_and_plain_branch
// CHECK: Conv2D(%x, %x) name("a")
// CHECK-NEXT: IfRegion %p then {
module @convolution_and_plain_branch {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %x: tensor<*xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
    %a, %a.ctl = Conv2D(%x, %x) name("a") {data_format = "NCHW"} : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
    %y, %y.ctl = IfRegion %p then {
      yield(%a) : tensor<*xf32>
    } else {
      yield(%x) : tensor<*xf32>
    } {_mlir_name = "y"} : (tensor<i1>) -> (tensor<*xf32>)
    return(%y) : tensor<*xf32>
  }
}
