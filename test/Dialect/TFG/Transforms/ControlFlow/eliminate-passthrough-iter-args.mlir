// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-eliminate-passthrough-iter-args | FileCheck %s

// CHECK-LABEL: module @while
// CHECK: tfg.func @f(
// CHECK: %WhileRegion, %ctl = WhileRegion(%x) {
// CHECK-NEXT: ^bb0(%arg0:{{.*}}%arg1:
// CHECK-NEXT: condition %p : tensor<i1> (%arg0)
// CHECK-NEXT: } do {
// CHECK-NEXT: ^bb0(%arg0:{{.*}}%arg1:
// CHECK-NEXT: %Mul, %ctl_0 = Mul(%arg0, %z) name("s")
// CHECK-NEXT: yield(%Mul)
// CHECK-NEXT: }{{.*}}parallel_iterations = 4
// CHECK-NEXT: return(%WhileRegion, %z)
// CHECK-NEXT: {{^ *[}]$}}
module @while {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %x: tensor<f32> {tfg.name = "x"}, %z: tensor<f32> {tfg.name = "z"}) -> (tensor<f32>, tensor<f32>) {
    %u, %v, %u.ctl = WhileRegion(%x, %z) {
    ^bb0(%a: tensor<f32>, %b: tensor<f32>, %a.ctl: !tf_type.control, %b.ctl: !tf_type.control):
      condition %p : tensor<i1> (%a, %b) : tensor<f32>, tensor<f32>
    } do {
    ^bb0(%a: tensor<f32>, %b: tensor<f32>, %a.ctl: !tf_type.control, %b.ctl: !tf_type.control):
      %s, %s.ctl = Mul(%a, %b) name("s") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
      yield(%s, %b) : tensor<f32>, tensor<f32>
    } {_mlir_name = "u", parallel_iterations = 4 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    return(%u, %v) : tensor<f32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @through_an_identity
// CHECK: tfg.func @f(
// CHECK: %WhileRegion, %ctl = WhileRegion(%x) {
// CHECK-NEXT: ^bb0(%arg0:{{.*}}%arg1:
// CHECK-NEXT: condition %p : tensor<i1> (%arg0)
// CHECK-NEXT: } do {
// CHECK-NEXT: ^bb0(%arg0:{{.*}}%arg1:
// CHECK-NEXT: %Identity, %ctl_0 = Identity(%z) name("c")
// CHECK-NEXT: %Mul, %ctl_1 = Mul(%arg0, %Identity) name("s")
// CHECK-NEXT: yield(%Mul)
// CHECK-NEXT: }{{.*}}parallel_iterations = 4
// CHECK-NEXT: return(%WhileRegion, %z)
// CHECK-NEXT: {{^ *[}]$}}
module @through_an_identity {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %x: tensor<f32> {tfg.name = "x"}, %z: tensor<f32> {tfg.name = "z"}) -> (tensor<f32>, tensor<f32>) {
    %u, %v, %u.ctl = WhileRegion(%x, %z) {
    ^bb0(%a: tensor<f32>, %b: tensor<f32>, %a.ctl: !tf_type.control, %b.ctl: !tf_type.control):
      condition %p : tensor<i1> (%a, %b) : tensor<f32>, tensor<f32>
    } do {
    ^bb0(%a: tensor<f32>, %b: tensor<f32>, %a.ctl: !tf_type.control, %b.ctl: !tf_type.control):
      %c, %c.ctl = Identity(%b) name("c") : (tensor<f32>) -> (tensor<f32>)
      %s, %s.ctl = Mul(%a, %c) name("s") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
      yield(%s, %c) : tensor<f32>, tensor<f32>
    } {_mlir_name = "u", parallel_iterations = 4 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    return(%u, %v) : tensor<f32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @token_of_the_variable
// CHECK: tfg.func @f(
// CHECK: %WhileRegion, %ctl = WhileRegion(%x) {
// CHECK-NEXT: ^bb0(%arg0:{{.*}}%arg1:
// CHECK-NEXT: condition %p : tensor<i1> (%arg0)
// CHECK-NEXT: } do {
// CHECK-NEXT: ^bb0(%arg0:{{.*}}%arg1:
// CHECK-NEXT: %Sin, %ctl_0 = Sin(%arg0) [%z.ctl] name("s")
// CHECK-NEXT: yield(%Sin)
// CHECK-NEXT: }{{.*}}parallel_iterations = 4
// CHECK-NEXT: return(%WhileRegion, %z)
// CHECK-NEXT: {{^ *[}]$}}
module @token_of_the_variable {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %x: tensor<f32> {tfg.name = "x"}, %z: tensor<f32> {tfg.name = "z"}) -> (tensor<f32>, tensor<f32>) {
    %u, %v, %u.ctl = WhileRegion(%x, %z) {
    ^bb0(%a: tensor<f32>, %b: tensor<f32>, %a.ctl: !tf_type.control, %b.ctl: !tf_type.control):
      condition %p : tensor<i1> (%a, %b) : tensor<f32>, tensor<f32>
    } do {
    ^bb0(%a: tensor<f32>, %b: tensor<f32>, %a.ctl: !tf_type.control, %b.ctl: !tf_type.control):
      %s, %s.ctl = Sin(%a) [%b.ctl] name("s") : (tensor<f32>) -> (tensor<f32>)
      yield(%s, %b) : tensor<f32>, tensor<f32>
    } {_mlir_name = "u", parallel_iterations = 4 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    return(%u, %v) : tensor<f32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @for
// CHECK: tfg.func @f(
// CHECK: %ForRegion, %ctl = ForRegion(%z) from %n to %n by %n {
// CHECK-NEXT: ^bb0(%arg0:{{.*}}%arg1:{{.*}}%arg2:{{.*}}%arg3:
// CHECK-NEXT: %Mul, %ctl_0 = Mul(%x, %arg1) name("s")
// CHECK-NEXT: yield(%Mul)
// CHECK-NEXT: }
// CHECK-NEXT: return(%x, %ForRegion)
// CHECK-NEXT: {{^ *[}]$}}
module @for {
  tfg.func @f(%n: tensor<i32> {tfg.name = "n"}, %x: tensor<f32> {tfg.name = "x"}, %z: tensor<f32> {tfg.name = "z"}) -> (tensor<f32>, tensor<f32>) {
    %u, %v, %u.ctl = ForRegion(%x, %z) from %n to %n by %n {
    ^bb0(%i: tensor<i32>, %a: tensor<f32>, %b: tensor<f32>, %i.ctl: !tf_type.control, %a.ctl: !tf_type.control, %b.ctl: !tf_type.control):
      %s, %s.ctl = Mul(%a, %b) name("s") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
      yield(%a, %s) : tensor<f32>, tensor<f32>
    } {_mlir_name = "u"} : (tensor<i32>, tensor<i32>, tensor<i32>, tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    return(%u, %v) : tensor<f32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @result_waits_for_effects
// CHECK: tfg.func @f(
// CHECK: %WhileRegion, %ctl = WhileRegion(%x) {
// CHECK-NEXT: ^bb0(%arg0:{{.*}}%arg1:
// CHECK-NEXT: condition %p : tensor<i1> (%arg0)
// CHECK-NEXT: } do {
// CHECK-NEXT: ^bb0(%arg0:{{.*}}%arg1:
// CHECK-NEXT: %ctl_1 = PrintV2(%z) name("e")
// CHECK-NEXT: %Sin, %ctl_2 = Sin(%arg0) name("s")
// CHECK-NEXT: yield(%Sin) [%ctl_1]
// CHECK-NEXT: }{{.*}}parallel_iterations = 4
// CHECK-NEXT: %Identity, %ctl_0 = Identity(%z) [%ctl]
// CHECK-NEXT: return(%WhileRegion, %Identity)
// CHECK-NEXT: {{^ *[}]$}}
module @result_waits_for_effects {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %x: tensor<f32> {tfg.name = "x"}, %z: tensor<f32> {tfg.name = "z"}) -> (tensor<f32>, tensor<f32>) {
    %u, %v, %u.ctl = WhileRegion(%x, %z) {
    ^bb0(%a: tensor<f32>, %b: tensor<f32>, %a.ctl: !tf_type.control, %b.ctl: !tf_type.control):
      condition %p : tensor<i1> (%a, %b) : tensor<f32>, tensor<f32>
    } do {
    ^bb0(%a: tensor<f32>, %b: tensor<f32>, %a.ctl: !tf_type.control, %b.ctl: !tf_type.control):
      %e.ctl = PrintV2(%b) name("e") : (tensor<f32>) -> ()
      %s, %s.ctl = Sin(%a) name("s") : (tensor<f32>) -> (tensor<f32>)
      yield(%s, %b) [%e.ctl] : tensor<f32>, tensor<f32>
    } {_mlir_name = "u", parallel_iterations = 4 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    return(%u, %v) : tensor<f32>, tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @effects_wait_for_an_unused_variable
// CHECK: tfg.func @f(
// CHECK: %WhileRegion:2, %ctl = WhileRegion(%x, %z) {
// CHECK-NEXT: ^bb0(%arg0:{{.*}}%arg1:{{.*}}%arg2:{{.*}}%arg3:
// CHECK-NEXT: condition %p : tensor<i1> (%arg0, %arg1)
// CHECK-NEXT: } do {
// CHECK-NEXT: ^bb0(%arg0:{{.*}}%arg1:{{.*}}%arg2:{{.*}}%arg3:
// CHECK-NEXT: %ctl_0 = PrintV2(%arg0) name("e")
// CHECK-NEXT: %Sin, %ctl_1 = Sin(%arg0) name("s")
// CHECK-NEXT: yield(%Sin, %arg1) [%ctl_0]
// CHECK-NEXT: }{{.*}}parallel_iterations = 4
// CHECK-NEXT: return(%WhileRegion#0, %WhileRegion#1)
// CHECK-NEXT: {{^ *[}]$}}
module @effects_wait_for_an_unused_variable {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %x: tensor<f32> {tfg.name = "x"}, %z: tensor<f32> {tfg.name = "z"}) -> (tensor<f32>, tensor<f32>) {
    %u, %v, %u.ctl = WhileRegion(%x, %z) {
    ^bb0(%a: tensor<f32>, %b: tensor<f32>, %a.ctl: !tf_type.control, %b.ctl: !tf_type.control):
      condition %p : tensor<i1> (%a, %b) : tensor<f32>, tensor<f32>
    } do {
    ^bb0(%a: tensor<f32>, %b: tensor<f32>, %a.ctl: !tf_type.control, %b.ctl: !tf_type.control):
      %e.ctl = PrintV2(%a) name("e") : (tensor<f32>) -> ()
      %s, %s.ctl = Sin(%a) name("s") : (tensor<f32>) -> (tensor<f32>)
      yield(%s, %b) [%e.ctl] : tensor<f32>, tensor<f32>
    } {_mlir_name = "u", parallel_iterations = 4 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    return(%u, %v) : tensor<f32>, tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @swapped
// CHECK: tfg.func @f(
// CHECK: %WhileRegion:2, %ctl = WhileRegion(%x, %z) {
// CHECK-NEXT: ^bb0(%arg0:{{.*}}%arg1:{{.*}}%arg2:{{.*}}%arg3:
// CHECK-NEXT: condition %p : tensor<i1> (%arg0, %arg1)
// CHECK-NEXT: } do {
// CHECK-NEXT: ^bb0(%arg0:{{.*}}%arg1:{{.*}}%arg2:{{.*}}%arg3:
// CHECK-NEXT: yield(%arg1, %arg0)
// CHECK-NEXT: }{{.*}}parallel_iterations = 4
// CHECK-NEXT: return(%WhileRegion#0, %WhileRegion#1)
// CHECK-NEXT: {{^ *[}]$}}
module @swapped {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %x: tensor<f32> {tfg.name = "x"}, %z: tensor<f32> {tfg.name = "z"}) -> (tensor<f32>, tensor<f32>) {
    %u, %v, %u.ctl = WhileRegion(%x, %z) {
    ^bb0(%a: tensor<f32>, %b: tensor<f32>, %a.ctl: !tf_type.control, %b.ctl: !tf_type.control):
      condition %p : tensor<i1> (%a, %b) : tensor<f32>, tensor<f32>
    } do {
    ^bb0(%a: tensor<f32>, %b: tensor<f32>, %a.ctl: !tf_type.control, %b.ctl: !tf_type.control):
      yield(%b, %a) : tensor<f32>, tensor<f32>
    } {_mlir_name = "u", parallel_iterations = 4 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    return(%u, %v) : tensor<f32>, tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @identity_that_waits
// CHECK: tfg.func @f(
// CHECK: %WhileRegion:2, %ctl = WhileRegion(%x, %z) {
// CHECK-NEXT: ^bb0(%arg0:{{.*}}%arg1:{{.*}}%arg2:{{.*}}%arg3:
// CHECK-NEXT: condition %p : tensor<i1> (%arg0, %arg1)
// CHECK-NEXT: } do {
// CHECK-NEXT: ^bb0(%arg0:{{.*}}%arg1:{{.*}}%arg2:{{.*}}%arg3:
// CHECK-NEXT: %Sin, %ctl_0 = Sin(%arg0) name("s")
// CHECK-NEXT: %Identity, %ctl_1 = Identity(%arg1) [%ctl_0] name("c")
// CHECK-NEXT: yield(%Sin, %Identity)
// CHECK-NEXT: }{{.*}}parallel_iterations = 4
// CHECK-NEXT: return(%WhileRegion#0, %WhileRegion#1)
// CHECK-NEXT: {{^ *[}]$}}
module @identity_that_waits {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %x: tensor<f32> {tfg.name = "x"}, %z: tensor<f32> {tfg.name = "z"}) -> (tensor<f32>, tensor<f32>) {
    %u, %v, %u.ctl = WhileRegion(%x, %z) {
    ^bb0(%a: tensor<f32>, %b: tensor<f32>, %a.ctl: !tf_type.control, %b.ctl: !tf_type.control):
      condition %p : tensor<i1> (%a, %b) : tensor<f32>, tensor<f32>
    } do {
    ^bb0(%a: tensor<f32>, %b: tensor<f32>, %a.ctl: !tf_type.control, %b.ctl: !tf_type.control):
      %s, %s.ctl = Sin(%a) name("s") : (tensor<f32>) -> (tensor<f32>)
      %c, %c.ctl = Identity(%b) [%s.ctl] name("c") : (tensor<f32>) -> (tensor<f32>)
      yield(%s, %c) : tensor<f32>, tensor<f32>
    } {_mlir_name = "u", parallel_iterations = 4 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    return(%u, %v) : tensor<f32>, tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @condition_changes_it
// CHECK: tfg.func @f(
// CHECK: %WhileRegion:2, %ctl = WhileRegion(%x, %z) {
// CHECK-NEXT: ^bb0(%arg0:{{.*}}%arg1:{{.*}}%arg2:{{.*}}%arg3:
// CHECK-NEXT: %Cos, %ctl_0 = Cos(%arg1) name("c")
// CHECK-NEXT: condition %p : tensor<i1> (%arg0, %Cos)
// CHECK-NEXT: } do {
// CHECK-NEXT: ^bb0(%arg0:{{.*}}%arg1:{{.*}}%arg2:{{.*}}%arg3:
// CHECK-NEXT: %Sin, %ctl_0 = Sin(%arg0) name("s")
// CHECK-NEXT: yield(%Sin, %arg1)
// CHECK-NEXT: }{{.*}}parallel_iterations = 4
// CHECK-NEXT: return(%WhileRegion#0, %WhileRegion#1)
// CHECK-NEXT: {{^ *[}]$}}
module @condition_changes_it {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %x: tensor<f32> {tfg.name = "x"}, %z: tensor<f32> {tfg.name = "z"}) -> (tensor<f32>, tensor<f32>) {
    %u, %v, %u.ctl = WhileRegion(%x, %z) {
    ^bb0(%a: tensor<f32>, %b: tensor<f32>, %a.ctl: !tf_type.control, %b.ctl: !tf_type.control):
      %c, %c.ctl = Cos(%b) name("c") : (tensor<f32>) -> (tensor<f32>)
      condition %p : tensor<i1> (%a, %c) : tensor<f32>, tensor<f32>
    } do {
    ^bb0(%a: tensor<f32>, %b: tensor<f32>, %a.ctl: !tf_type.control, %b.ctl: !tf_type.control):
      %s, %s.ctl = Sin(%a) name("s") : (tensor<f32>) -> (tensor<f32>)
      yield(%s, %b) : tensor<f32>, tensor<f32>
    } {_mlir_name = "u", parallel_iterations = 4 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    return(%u, %v) : tensor<f32>, tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @starts_as_a_ref
// CHECK: tfg.func @f(
// CHECK: %VariableV2, %ctl = VariableV2 name("ref")
// CHECK-NEXT: %WhileRegion:2, %ctl_0 = WhileRegion(%x, %VariableV2) {
// CHECK-NEXT: ^bb0(%arg0:{{.*}}%arg1:{{.*}}%arg2:{{.*}}%arg3:
// CHECK-NEXT: condition %p : tensor<i1> (%arg0, %arg1)
// CHECK-NEXT: } do {
// CHECK-NEXT: ^bb0(%arg0:{{.*}}%arg1:{{.*}}%arg2:{{.*}}%arg3:
// CHECK-NEXT: %Mul, %ctl_1 = Mul(%arg0, %arg1) name("s")
// CHECK-NEXT: yield(%Mul, %arg1)
// CHECK-NEXT: }{{.*}}parallel_iterations = 4
// CHECK-NEXT: return(%WhileRegion#0, %WhileRegion#1)
// CHECK-NEXT: {{^ *[}]$}}
module @starts_as_a_ref {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %x: tensor<f32> {tfg.name = "x"}, %z: tensor<f32> {tfg.name = "z"}) -> (tensor<f32>, tensor<f32>) {
    %ref, %ref.ctl = VariableV2 name("ref") : () -> (tensor<!tf_type.f32ref>)
    %u, %v, %u.ctl = WhileRegion(%x, %ref) {
    ^bb0(%a: tensor<f32>, %b: tensor<f32>, %a.ctl: !tf_type.control, %b.ctl: !tf_type.control):
      condition %p : tensor<i1> (%a, %b) : tensor<f32>, tensor<f32>
    } do {
    ^bb0(%a: tensor<f32>, %b: tensor<f32>, %a.ctl: !tf_type.control, %b.ctl: !tf_type.control):
      %s, %s.ctl = Mul(%a, %b) name("s") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
      yield(%s, %b) : tensor<f32>, tensor<f32>
    } {_mlir_name = "u", parallel_iterations = 4 : i64} : (tensor<f32>, tensor<!tf_type.f32ref>) -> (tensor<f32>, tensor<f32>)
    return(%u, %v) : tensor<f32>, tensor<f32>
  }
}
