// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-dedupe-hoist-constant | FileCheck %s
// RUN: tfg-opt %s -split-input-file -tfg-dedupe-hoist-constant=assume-strict-calls | FileCheck %s --check-prefix=STRICT
// RUN: tfg-opt %s -split-input-file -tfg-dedupe-hoist-constant=max-size=300 | FileCheck %s --check-prefix=LARGE

// CHECK-LABEL: module @equal
// CHECK: tfg.func @f(
// CHECK: %Const, %ctl = Const name("a"){{.*}}dense<1.000000e+00>
// CHECK-NEXT: %ctl_0 = Effect name("e")
// CHECK-NEXT: %Sin, %ctl_1 = Sin(%Const) name("s")
// CHECK-NEXT: %AddV2, %ctl_2 = AddV2(%Const, %Sin) name("y")
// CHECK-NEXT: return(%AddV2)
// CHECK-NEXT: {{^ *[}]$}}
module @equal {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %e.ctl = Effect name("e")
    %a, %a.ctl = Const name("a") {dtype = f32, value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    %b, %b.ctl = Const name("b") {dtype = f32, value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    %s, %s.ctl = Sin(%b) name("s") : (tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = AddV2(%a, %s) name("y") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @user_takes_control_inputs
// CHECK: tfg.func @f(
// CHECK: %Const, %ctl = Const name("a"){{.*}}dense<1.000000e+00>
// CHECK-NEXT: %ctl_0 = Effect name("e")
// CHECK-NEXT: %Sin, %ctl_1 = Sin(%Const) [%ctl_0] name("s")
// CHECK-NEXT: %AddV2, %ctl_2 = AddV2(%Const, %Sin) name("y")
// CHECK-NEXT: return(%AddV2)
// CHECK-NEXT: {{^ *[}]$}}
module @user_takes_control_inputs {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %e.ctl = Effect name("e")
    %a, %a.ctl = Const name("a") {dtype = f32, value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    %b, %b.ctl = Const [%e.ctl] name("b") {dtype = f32, value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    %s, %s.ctl = Sin(%b) name("s") : (tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = AddV2(%a, %s) name("y") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @control_user
// CHECK: tfg.func @f(
// CHECK: %Const, %ctl = Const name("a"){{.*}}dense<1.000000e+00>
// CHECK-NEXT: %ctl_0 = Effect name("e")
// CHECK-NEXT: %Sin, %ctl_1 = Sin(%x) [%ctl_0] name("s")
// CHECK-NEXT: %AddV2, %ctl_2 = AddV2(%Const, %Sin) name("y")
// CHECK-NEXT: return(%AddV2)
// CHECK-NEXT: {{^ *[}]$}}
module @control_user {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %e.ctl = Effect name("e")
    %a, %a.ctl = Const name("a") {dtype = f32, value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    %b, %b.ctl = Const [%e.ctl] name("b") {dtype = f32, value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    %s, %s.ctl = Sin(%x) [%b.ctl] name("s") : (tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = AddV2(%a, %s) name("y") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @call_gets_an_identity
// CHECK: tfg.func @f(
// CHECK: %Const, %ctl = Const name("a"){{.*}}dense<1.000000e+00>
// CHECK-NEXT: %ctl_0 = Effect name("e")
// CHECK-NEXT: %Identity, %ctl_1 = Identity(%Const) [%ctl_0] name("const_dedupe_hoist/b")
// CHECK-NEXT: %PartitionedCall, %ctl_2 = PartitionedCall(%Identity) name("s"){{.*}}@g
// CHECK-NEXT: %AddV2, %ctl_3 = AddV2(%Const, %PartitionedCall) name("y")
// CHECK-NEXT: return(%AddV2)
// CHECK-NEXT: {{^ *[}]$}}
// STRICT-LABEL: module @call_gets_an_identity
// STRICT: tfg.func @f(
// STRICT: %Const, %ctl = Const name("a"){{.*}}dense<1.000000e+00>
// STRICT-NEXT: %ctl_0 = Effect name("e")
// STRICT-NEXT: %PartitionedCall, %ctl_1 = PartitionedCall(%Const) [%ctl_0] name("s"){{.*}}@g
// STRICT-NEXT: %AddV2, %ctl_2 = AddV2(%Const, %PartitionedCall) name("y")
// STRICT-NEXT: return(%AddV2)
// STRICT-NEXT: {{^ *[}]$}}
module @call_gets_an_identity {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %e.ctl = Effect name("e")
    %a, %a.ctl = Const name("a") {dtype = f32, value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    %b, %b.ctl = Const [%e.ctl] name("b") {dtype = f32, value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    %s, %s.ctl = PartitionedCall(%b) name("s") {f = #tf_type.func<@g, {}>} : (tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = AddV2(%a, %s) name("y") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @other_value
// CHECK: tfg.func @f(
// CHECK: %Const, %ctl = Const name("b"){{.*}}dense<2.000000e+00>
// CHECK-NEXT: %Const_0, %ctl_1 = Const [%ctl] name("a"){{.*}}dense<1.000000e+00>
// CHECK-NEXT: %AddV2, %ctl_2 = AddV2(%Const_0, %Const) name("y")
// CHECK-NEXT: return(%AddV2)
// CHECK-NEXT: {{^ *[}]$}}
module @other_value {
  tfg.func @f() -> (tensor<f32>) {
    %b, %b.ctl = Const name("b") {dtype = f32, value = dense<2.0> : tensor<f32>} : () -> (tensor<f32>)
    %a, %a.ctl = Const [%b.ctl] name("a") {dtype = f32, value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    %y, %y.ctl = AddV2(%a, %b) name("y") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @other_device
// CHECK: tfg.func @f(
// CHECK: %Const, %ctl = Const name("a"){{.*}}dense<1.000000e+00>
// CHECK-NEXT: %Const_0, %ctl_1 = Const [%ctl] device("/device:CPU:1") name("b"){{.*}}dense<1.000000e+00>
// CHECK-NEXT: %AddV2, %ctl_2 = AddV2(%Const, %Const_0) name("y")
// CHECK-NEXT: return(%AddV2)
// CHECK-NEXT: {{^ *[}]$}}
module @other_device {
  tfg.func @f() -> (tensor<f32>) {
    %a, %a.ctl = Const name("a") {dtype = f32, value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    %b, %b.ctl = Const [%a.ctl] device("/device:CPU:1") name("b") {dtype = f32, value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    %y, %y.ctl = AddV2(%a, %b) name("y") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @first_one_waits
// CHECK: tfg.func @f(
// CHECK: %ctl = Effect name("e")
// CHECK-NEXT: %Const, %ctl_0 = Const [%ctl] name("a"){{.*}}dense<1.000000e+00>
// CHECK-NEXT: %Const_1, %ctl_2 = Const [%ctl] name("b"){{.*}}dense<1.000000e+00>
// CHECK-NEXT: %AddV2, %ctl_3 = AddV2(%Const, %Const_1) name("y")
// CHECK-NEXT: return(%AddV2)
// CHECK-NEXT: {{^ *[}]$}}
module @first_one_waits {
  tfg.func @f() -> (tensor<f32>) {
    %e.ctl = Effect name("e")
    %a, %a.ctl = Const [%e.ctl] name("a") {dtype = f32, value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    %b, %b.ctl = Const [%e.ctl] name("b") {dtype = f32, value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    %y, %y.ctl = AddV2(%a, %b) name("y") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @large
// CHECK: tfg.func @f(
// CHECK: %Const, %ctl = Const name("big1"){{.*}}dense<1.000000e+00>
// CHECK-NEXT: %Const_0, %ctl_1 = Const name("big2"){{.*}}dense<1.000000e+00>
// CHECK-NEXT: %AddV2, %ctl_2 = AddV2(%Const, %Const_0) name("big")
// CHECK-NEXT: return(%AddV2)
// CHECK-NEXT: {{^ *[}]$}}
// LARGE-LABEL: module @large
// LARGE: tfg.func @f(
// LARGE: %Const, %ctl = Const name("big1"){{.*}}dense<1.000000e+00>
// LARGE-NEXT: %AddV2, %ctl_0 = AddV2(%Const, %Const) name("big")
// LARGE-NEXT: return(%AddV2)
// LARGE-NEXT: {{^ *[}]$}}
module @large {
  tfg.func @f() -> (tensor<300xf32>) {
    %big1, %big1.ctl = Const name("big1") {dtype = f32, value = dense<1.0> : tensor<300xf32>} : () -> (tensor<300xf32>)
    %big2, %big2.ctl = Const name("big2") {dtype = f32, value = dense<1.0> : tensor<300xf32>} : () -> (tensor<300xf32>)
    %big, %big.ctl = AddV2(%big1, %big2) name("big") : (tensor<300xf32>, tensor<300xf32>) -> (tensor<300xf32>)
    return(%big) : tensor<300xf32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @returned
// CHECK: tfg.func @f(
// CHECK: %Const, %ctl = Const name("a"){{.*}}dense<1.000000e+00>
// CHECK-NEXT: %Const_0, %ctl_1 = Const name("b"){{.*}}dense<1.000000e+00>
// CHECK-NEXT: return(%Const, %Const_0)
// CHECK-NEXT: {{^ *[}]$}}
module @returned {
  tfg.func @f() -> (tensor<f32>, tensor<f32>) {
    %a, %a.ctl = Const name("a") {dtype = f32, value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    %b, %b.ctl = Const name("b") {dtype = f32, value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    return(%a, %b) : tensor<f32>, tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @tf1_control_flow
// CHECK: tfg.func @f(
// CHECK: %Const, %ctl = Const name("a"){{.*}}dense<1.000000e+00>
// CHECK-NEXT: %Switch:2, %ctl_0 = Switch(%x, %p) name("l")
// CHECK-NEXT: %Identity, %ctl_1 = Identity(%Switch#1) name("t")
// CHECK-NEXT: %Const_2, %ctl_3 = Const [%ctl_1] name("b"){{.*}}dense<1.000000e+00>
// CHECK-NEXT: %AddV2, %ctl_4 = AddV2(%Const, %Const_2) name("s")
// CHECK-NEXT: %Merge:2, %ctl_5 = Merge(%Switch#0, %AddV2) name("y")
// CHECK-NEXT: return(%Merge#0)
// CHECK-NEXT: {{^ *[}]$}}
module @tf1_control_flow {
  tfg.func @f(%p: tensor<i1> {tfg.name = "p"}, %x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %a, %a.ctl = Const name("a") {dtype = f32, value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    %l, %h, %l.ctl = Switch(%x, %p) name("l") : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    %t, %t.ctl = Identity(%h) name("t") : (tensor<f32>) -> (tensor<f32>)
    %b, %b.ctl = Const [%t.ctl] name("b") {dtype = f32, value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    %s, %s.ctl = AddV2(%a, %b) name("s") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    %y, %i, %y.ctl = Merge(%l, %s) name("y") {N = 2 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    return(%y) : tensor<f32>
  }
}
