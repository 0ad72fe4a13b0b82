// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-simplify-loops | FileCheck %s

// CHECK-LABEL: module @dead_variable
// CHECK: tfg.func @_mlir_lifted_graph(
// CHECK: %Placeholder, %ctl = Placeholder name("x")
// CHECK-NEXT: %Placeholder_0, %ctl_1 = Placeholder name("z")
// CHECK-NEXT: %outs, %ctl_2 = StatelessWhile(%Placeholder) [%ctl_1] name("u"){{.*}}@body{{.*}}@cond{{.*}}parallel_iterations = 4
// CHECK-NEXT: %Identity, %ctl_3 = Identity(%outs) name("u1")
// CHECK-NEXT: return(%Identity)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @cond(
// CHECK: %IsFinite, %ctl = IsFinite(%a) name("p")
// CHECK-NEXT: return(%IsFinite)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @body(
// CHECK: %Sin, %ctl = Sin(%a) name("s")
// CHECK-NEXT: return(%Sin)
// CHECK-NEXT: {{^ *[}]$}}
module @dead_variable {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>) attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    %z, %z.ctl = Placeholder name("z") : () -> (tensor<f32>)
    %u, %v, %u.ctl = While(%x, %z) name("u") {T = [f32, f32], body = #tf_type.func<@body, {}>, cond = #tf_type.func<@cond, {}>, parallel_iterations = 4 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    %u1, %u1.ctl = Identity(%u) name("u1") : (tensor<f32>) -> (tensor<f32>)
    return(%u1) : tensor<f32>
  }
  tfg.func @cond(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<i1>) {
    %p, %p.ctl = IsFinite(%a) name("p") : (tensor<f32>) -> (tensor<i1>)
    return(%p) : tensor<i1>
  }
  tfg.func @body(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<f32>, tensor<f32>) {
    %s, %s.ctl = Sin(%a) name("s") : (tensor<f32>) -> (tensor<f32>)
    %t, %t.ctl = Cos(%b) name("t") : (tensor<f32>) -> (tensor<f32>)
    return(%s, %t) : tensor<f32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @never_runs
// CHECK: tfg.func @_mlir_lifted_graph(
// CHECK: %Placeholder, %ctl = Placeholder name("x")
// CHECK-NEXT: %Placeholder_0, %ctl_1 = Placeholder name("z")
// CHECK-NEXT: %Const, %ctl_2 = Const name("c"){{.*}}dense<2.000000e+00>
// CHECK-NEXT: %IdentityN:2, %ctl_3 = IdentityN(%Const, %Placeholder_0) name("u")
// CHECK-NEXT: %Identity, %ctl_4 = Identity(%IdentityN#0) name("u1")
// CHECK-NEXT: %Identity_5, %ctl_6 = Identity(%IdentityN#1) name("v1")
// CHECK-NEXT: return(%Identity, %Identity_5)
// CHECK-NEXT: {{^ *[}]$}}
module @never_runs {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>, tensor<f32>) attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    %z, %z.ctl = Placeholder name("z") : () -> (tensor<f32>)
    %c, %c.ctl = Const name("c") {dtype = f32, value = dense<2.0> : tensor<f32>} : () -> (tensor<f32>)
    %u, %v, %u.ctl = While(%c, %z) name("u") {T = [f32, f32], body = #tf_type.func<@body, {}>, cond = #tf_type.func<@cond, {}>, parallel_iterations = 4 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    %u1, %u1.ctl = Identity(%u) name("u1") : (tensor<f32>) -> (tensor<f32>)
    %v1, %v1.ctl = Identity(%v) name("v1") : (tensor<f32>) -> (tensor<f32>)
    return(%u1, %v1) : tensor<f32>, tensor<f32>
  }
  tfg.func @cond(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<i1>) {
    %l, %l.ctl = Const name("l") {dtype = f32, value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    %p, %p.ctl = Less(%a, %l) name("p") : (tensor<f32>, tensor<f32>) -> (tensor<i1>)
    return(%p) : tensor<i1>
  }
  tfg.func @body(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<f32>, tensor<f32>) {
    %s, %s.ctl = Sin(%a) name("s") : (tensor<f32>) -> (tensor<f32>)
    %t, %t.ctl = Cos(%b) name("t") : (tensor<f32>) -> (tensor<f32>)
    return(%s, %t) : tensor<f32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @hoists_what_cannot_fail
// CHECK: tfg.func @_mlir_lifted_graph(
// CHECK: %Placeholder, %ctl = Placeholder name("x")
// CHECK-NEXT: %Placeholder_0, %ctl_1 = Placeholder name("z")
// CHECK-NEXT: %Cos, %ctl_2 = Cos(%Placeholder_0) name("c")
// CHECK-NEXT: %outs:2, %ctl_3 = StatelessWhile(%Placeholder, %Cos) name("u"){{.*}}@body{{.*}}@cond{{.*}}parallel_iterations = 4
// CHECK-NEXT: %Identity, %ctl_4 = Identity(%outs#0) name("u1")
// CHECK-NEXT: return(%Identity)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @cond(
// CHECK: %IsFinite, %ctl = IsFinite(%a) name("p")
// CHECK-NEXT: return(%IsFinite)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @body(
// CHECK: %Mul, %ctl = Mul(%a, %c) name("s")
// CHECK-NEXT: return(%Mul, %c)
// CHECK-NEXT: {{^ *[}]$}}
module @hoists_what_cannot_fail {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>) attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    %z, %z.ctl = Placeholder name("z") : () -> (tensor<f32>)
    %u, %v, %u.ctl = While(%x, %z) name("u") {T = [f32, f32], body = #tf_type.func<@body, {}>, cond = #tf_type.func<@cond, {}>, parallel_iterations = 4 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    %u1, %u1.ctl = Identity(%u) name("u1") : (tensor<f32>) -> (tensor<f32>)
    return(%u1) : tensor<f32>
  }
  tfg.func @cond(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<i1>) {
    %p, %p.ctl = IsFinite(%a) name("p") : (tensor<f32>) -> (tensor<i1>)
    return(%p) : tensor<i1>
  }
  tfg.func @body(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<f32>, tensor<f32>) {
    %c, %c.ctl = Cos(%b) name("c") : (tensor<f32>) -> (tensor<f32>)
    %s, %s.ctl = Mul(%a, %c) name("s") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    return(%s, %b) : tensor<f32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @hoists_all_if_sure_to_run
// CHECK: tfg.func @_mlir_lifted_graph(
// CHECK: %Placeholder, %ctl = Placeholder name("x")
// CHECK-NEXT: %Placeholder_0, %ctl_1 = Placeholder name("z")
// CHECK-NEXT: %Const, %ctl_2 = Const name("c"){{.*}}dense<0.000000e+00>
// CHECK-NEXT: %MatMul, %ctl_3 = MatMul(%Placeholder_0, %Placeholder_0) name("d")
// CHECK-NEXT: %outs:2, %ctl_4 = StatelessWhile(%Const, %MatMul) name("u"){{.*}}@body{{.*}}@cond{{.*}}parallel_iterations = 4
// CHECK-NEXT: %Identity, %ctl_5 = Identity(%outs#0) name("u1")
// CHECK-NEXT: return(%Identity)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @cond(
// CHECK: %Const, %ctl = Const name("l"){{.*}}dense<1.000000e+00>
// CHECK-NEXT: %Less, %ctl_0 = Less(%a, %Const) name("p")
// CHECK-NEXT: return(%Less)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @body(
// CHECK: %Mul, %ctl = Mul(%a, %d) name("s")
// CHECK-NEXT: return(%Mul, %d)
// CHECK-NEXT: {{^ *[}]$}}
module @hoists_all_if_sure_to_run {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>) attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    %z, %z.ctl = Placeholder name("z") : () -> (tensor<f32>)
    %c, %c.ctl = Const name("c") {dtype = f32, value = dense<0.0> : tensor<f32>} : () -> (tensor<f32>)
    %u, %v, %u.ctl = While(%c, %z) name("u") {T = [f32, f32], body = #tf_type.func<@body, {}>, cond = #tf_type.func<@cond, {}>, parallel_iterations = 4 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    %u1, %u1.ctl = Identity(%u) name("u1") : (tensor<f32>) -> (tensor<f32>)
    return(%u1) : tensor<f32>
  }
  tfg.func @cond(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<i1>) {
    %l, %l.ctl = Const name("l") {dtype = f32, value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    %p, %p.ctl = Less(%a, %l) name("p") : (tensor<f32>, tensor<f32>) -> (tensor<i1>)
    return(%p) : tensor<i1>
  }
  tfg.func @body(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<f32>, tensor<f32>) {
    %d, %d.ctl = MatMul(%b, %b) name("d") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    %s, %s.ctl = Mul(%a, %d) name("s") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    return(%s, %b) : tensor<f32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @sinks_into_a_branch
// CHECK: tfg.func @_mlir_lifted_graph(
// CHECK: %Placeholder, %ctl = Placeholder name("p")
// CHECK-NEXT: %Placeholder_0, %ctl_1 = Placeholder name("x")
// CHECK-NEXT: %outs, %ctl_2 = StatelessIf(%Placeholder, %Placeholder_0) name("y"){{.*}}@h{{.*}}@g
// CHECK-NEXT: %Identity, %ctl_3 = Identity(%outs) name("y1")
// CHECK-NEXT: return(%Identity)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @g(
// CHECK: %Sin, %ctl = Sin(%x) name("a")
// CHECK-NEXT: %Mul, %ctl_0 = Mul(%x, %Sin) name("s")
// CHECK-NEXT: return(%Mul)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @h(
// CHECK: return(%x)
// CHECK-NEXT: {{^ *[}]$}}
module @sinks_into_a_branch {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>) attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %p, %p.ctl = Placeholder name("p") : () -> (tensor<i1>)
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    %a, %a.ctl = Sin(%x) name("a") : (tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = If(%p, %x, %a) name("y") {Tcond = i1, Tin = [f32, f32], Tout = [f32], else_branch = #tf_type.func<@h, {}>, then_branch = #tf_type.func<@g, {}>} : (tensor<i1>, tensor<f32>, tensor<f32>) -> (tensor<f32>)
    %y1, %y1.ctl = Identity(%y) name("y1") : (tensor<f32>) -> (tensor<f32>)
    return(%y1) : tensor<f32>
  }
  tfg.func @g(%x: tensor<f32> {tfg.name = "x"}, %a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %s, %s.ctl = Mul(%x, %a) name("s") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    return(%s) : tensor<f32>
  }
  tfg.func @h(%x: tensor<f32> {tfg.name = "x"}, %a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    return(%x) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @copies_a_small_constant
// CHECK: tfg.func @_mlir_lifted_graph(
// CHECK: %Placeholder, %ctl = Placeholder name("p")
// CHECK-NEXT: %Placeholder_0, %ctl_1 = Placeholder name("x")
// CHECK-NEXT: %Const, %ctl_2 = Const name("a"){{.*}}dense<2.000000e+00>
// CHECK-NEXT: %outs, %ctl_3 = StatelessIf(%Placeholder, %Placeholder_0) name("y"){{.*}}@h{{.*}}@g
// CHECK-NEXT: %Identity, %ctl_4 = Identity(%outs) name("y1")
// CHECK-NEXT: return(%Identity)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @g(
// CHECK: %Const, %ctl = Const name("a"){{.*}}dense<2.000000e+00>
// CHECK-NEXT: %Mul, %ctl_0 = Mul(%x, %Const) name("s")
// CHECK-NEXT: return(%Mul)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @h(
// CHECK: %Const, %ctl = Const name("a"){{.*}}dense<2.000000e+00>
// CHECK-NEXT: %Sub, %ctl_0 = Sub(%x, %Const) name("s")
// CHECK-NEXT: return(%Sub)
// CHECK-NEXT: {{^ *[}]$}}
module @copies_a_small_constant {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>) attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %p, %p.ctl = Placeholder name("p") : () -> (tensor<i1>)
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    %a, %a.ctl = Const name("a") {dtype = f32, value = dense<2.0> : tensor<f32>} : () -> (tensor<f32>)
    %y, %y.ctl = If(%p, %x, %a) name("y") {Tcond = i1, Tin = [f32, f32], Tout = [f32], else_branch = #tf_type.func<@h, {}>, then_branch = #tf_type.func<@g, {}>} : (tensor<i1>, tensor<f32>, tensor<f32>) -> (tensor<f32>)
    %y1, %y1.ctl = Identity(%y) name("y1") : (tensor<f32>) -> (tensor<f32>)
    return(%y1) : tensor<f32>
  }
  tfg.func @g(%x: tensor<f32> {tfg.name = "x"}, %a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %s, %s.ctl = Mul(%x, %a) name("s") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    return(%s) : tensor<f32>
  }
  tfg.func @h(%x: tensor<f32> {tfg.name = "x"}, %a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %s, %s.ctl = Sub(%x, %a) name("s") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    return(%s) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @moves_a_large_constant
// CHECK: tfg.func @_mlir_lifted_graph(
// CHECK: %Placeholder, %ctl = Placeholder name("p")
// CHECK-NEXT: %Placeholder_0, %ctl_1 = Placeholder name("x")
// CHECK-NEXT: %outs, %ctl_2 = StatelessIf(%Placeholder, %Placeholder_0) name("y"){{.*}}@h{{.*}}@g
// CHECK-NEXT: %Identity, %ctl_3 = Identity(%outs) name("y1")
// CHECK-NEXT: return(%Identity)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @g(
// CHECK: %Const, %ctl = Const name("big"){{.*}}dense<2.000000e+00>
// CHECK-NEXT: %Sum, %ctl_0 = Sum(%Const, %x) name("s")
// CHECK-NEXT: return(%Sum)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @h(
// CHECK: return(%x)
// CHECK-NEXT: {{^ *[}]$}}
module @moves_a_large_constant {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>) attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %p, %p.ctl = Placeholder name("p") : () -> (tensor<i1>)
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    %big, %big.ctl = Const name("big") {dtype = f32, value = dense<2.0> : tensor<300xf32>} : () -> (tensor<300xf32>)
    %y, %y.ctl = If(%p, %x, %big) name("y") {Tcond = i1, Tin = [f32, f32], Tout = [f32], else_branch = #tf_type.func<@h, {}>, then_branch = #tf_type.func<@g, {}>} : (tensor<i1>, tensor<f32>, tensor<300xf32>) -> (tensor<f32>)
    %y1, %y1.ctl = Identity(%y) name("y1") : (tensor<f32>) -> (tensor<f32>)
    return(%y1) : tensor<f32>
  }
  tfg.func @g(%x: tensor<f32> {tfg.name = "x"}, %big: tensor<300xf32> {tfg.name = "big"}) -> (tensor<f32>) {
    %s, %s.ctl = Sum(%big, %x) name("s") : (tensor<300xf32>, tensor<f32>) -> (tensor<f32>)
    return(%s) : tensor<f32>
  }
  tfg.func @h(%x: tensor<f32> {tfg.name = "x"}, %big: tensor<300xf32> {tfg.name = "big"}) -> (tensor<f32>) {
    return(%x) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @keeps_a_large_constant_single
// CHECK: tfg.func @_mlir_lifted_graph(
// CHECK: %Placeholder, %ctl = Placeholder name("p")
// CHECK-NEXT: %Placeholder_0, %ctl_1 = Placeholder name("x")
// CHECK-NEXT: %Const, %ctl_2 = Const name("big"){{.*}}dense<2.000000e+00>
// CHECK-NEXT: %outs, %ctl_3 = StatelessIf(%Placeholder, %Const, %Placeholder_0) name("y"){{.*}}@h{{.*}}@g
// CHECK-NEXT: %Identity, %ctl_4 = Identity(%outs) name("y1")
// CHECK-NEXT: return(%Identity)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @g(
// CHECK: %Sum, %ctl = Sum(%big, %x) name("s")
// CHECK-NEXT: return(%Sum)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @h(
// CHECK: %Max, %ctl = Max(%big, %x) name("s")
// CHECK-NEXT: return(%Max)
// CHECK-NEXT: {{^ *[}]$}}
module @keeps_a_large_constant_single {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>) attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %p, %p.ctl = Placeholder name("p") : () -> (tensor<i1>)
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    %big, %big.ctl = Const name("big") {dtype = f32, value = dense<2.0> : tensor<300xf32>} : () -> (tensor<300xf32>)
    %y, %y.ctl = If(%p, %x, %big) name("y") {Tcond = i1, Tin = [f32, f32], Tout = [f32], else_branch = #tf_type.func<@h, {}>, then_branch = #tf_type.func<@g, {}>} : (tensor<i1>, tensor<f32>, tensor<300xf32>) -> (tensor<f32>)
    %y1, %y1.ctl = Identity(%y) name("y1") : (tensor<f32>) -> (tensor<f32>)
    return(%y1) : tensor<f32>
  }
  tfg.func @g(%x: tensor<f32> {tfg.name = "x"}, %big: tensor<300xf32> {tfg.name = "big"}) -> (tensor<f32>) {
    %s, %s.ctl = Sum(%big, %x) name("s") : (tensor<300xf32>, tensor<f32>) -> (tensor<f32>)
    return(%s) : tensor<f32>
  }
  tfg.func @h(%x: tensor<f32> {tfg.name = "x"}, %big: tensor<300xf32> {tfg.name = "big"}) -> (tensor<f32>) {
    %s, %s.ctl = Max(%big, %x) name("s") : (tensor<300xf32>, tensor<f32>) -> (tensor<f32>)
    return(%s) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @keeps_what_may_fail
// CHECK: tfg.func @_mlir_lifted_graph(
// CHECK: %Placeholder, %ctl = Placeholder name("x")
// CHECK-NEXT: %Placeholder_0, %ctl_1 = Placeholder name("z")
// CHECK-NEXT: %outs:2, %ctl_2 = StatelessWhile(%Placeholder, %Placeholder_0) name("u"){{.*}}@body{{.*}}@cond{{.*}}parallel_iterations = 4
// CHECK-NEXT: %Identity, %ctl_3 = Identity(%outs#0) name("u1")
// CHECK-NEXT: return(%Identity)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @cond(
// CHECK: %IsFinite, %ctl = IsFinite(%a) name("p")
// CHECK-NEXT: return(%IsFinite)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @body(
// CHECK: %MatMul, %ctl = MatMul(%z, %z) name("d")
// CHECK-NEXT: %Mul, %ctl_0 = Mul(%a, %MatMul) name("s")
// CHECK-NEXT: return(%Mul, %z)
// CHECK-NEXT: {{^ *[}]$}}
module @keeps_what_may_fail {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>) attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    %z, %z.ctl = Placeholder name("z") : () -> (tensor<f32>)
    %u, %v, %u.ctl = While(%x, %z) name("u") {T = [f32, f32], body = #tf_type.func<@body, {}>, cond = #tf_type.func<@cond, {}>, parallel_iterations = 4 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    %u1, %u1.ctl = Identity(%u) name("u1") : (tensor<f32>) -> (tensor<f32>)
    return(%u1) : tensor<f32>
  }
  tfg.func @cond(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<i1>) {
    %p, %p.ctl = IsFinite(%a) name("p") : (tensor<f32>) -> (tensor<i1>)
    return(%p) : tensor<i1>
  }
  tfg.func @body(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<f32>, tensor<f32>) {
    %d, %d.ctl = MatMul(%b, %b) name("d") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    %s, %s.ctl = Mul(%a, %d) name("s") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    return(%s, %b) : tensor<f32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @keeps_a_variable_of_an_effect
// CHECK: tfg.func @_mlir_lifted_graph(
// CHECK: %Placeholder, %ctl = Placeholder name("x")
// CHECK-NEXT: %Placeholder_0, %ctl_1 = Placeholder name("z")
// CHECK-NEXT: %outs:2, %ctl_2 = While(%Placeholder, %Placeholder_0) name("u"){{.*}}@body{{.*}}@cond{{.*}}parallel_iterations = 4
// CHECK-NEXT: %Identity, %ctl_3 = Identity(%outs#0) name("u1")
// CHECK-NEXT: return(%Identity)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @cond(
// CHECK: %IsFinite, %ctl = IsFinite(%a) name("p")
// CHECK-NEXT: return(%IsFinite)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @body(
// CHECK: %ctl = PrintV2(%b) name("e")
// CHECK-NEXT: %Sin, %ctl_0 = Sin(%a) name("s")
// CHECK-NEXT: %Cos, %ctl_1 = Cos(%b) name("t")
// CHECK-NEXT: return(%Sin, %Cos) [%ctl{{.*}}]
// CHECK-NEXT: {{^ *[}]$}}
module @keeps_a_variable_of_an_effect {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>) attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    %z, %z.ctl = Placeholder name("z") : () -> (tensor<f32>)
    %u, %v, %u.ctl = While(%x, %z) name("u") {T = [f32, f32], body = #tf_type.func<@body, {}>, cond = #tf_type.func<@cond, {}>, parallel_iterations = 4 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    %u1, %u1.ctl = Identity(%u) name("u1") : (tensor<f32>) -> (tensor<f32>)
    return(%u1) : tensor<f32>
  }
  tfg.func @cond(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<i1>) {
    %p, %p.ctl = IsFinite(%a) name("p") : (tensor<f32>) -> (tensor<i1>)
    return(%p) : tensor<i1>
  }
  tfg.func @body(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<f32>, tensor<f32>) {
    %e.ctl = PrintV2(%b) name("e") : (tensor<f32>) -> ()
    %s, %s.ctl = Sin(%a) name("s") : (tensor<f32>) -> (tensor<f32>)
    %t, %t.ctl = Cos(%b) name("t") : (tensor<f32>) -> (tensor<f32>)
    return(%s, %t) [%e.ctl {tfg.name = "e"}] : tensor<f32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @keeps_a_variable_of_the_condition
// CHECK: tfg.func @_mlir_lifted_graph(
// CHECK: %Placeholder, %ctl = Placeholder name("x")
// CHECK-NEXT: %Placeholder_0, %ctl_1 = Placeholder name("z")
// CHECK-NEXT: %outs:2, %ctl_2 = StatelessWhile(%Placeholder, %Placeholder_0) name("u"){{.*}}@body{{.*}}@cond{{.*}}parallel_iterations = 4
// CHECK-NEXT: %Identity, %ctl_3 = Identity(%outs#1) name("v1")
// CHECK-NEXT: return(%Identity)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @cond(
// CHECK: %IsFinite, %ctl = IsFinite(%a) name("p")
// CHECK-NEXT: return(%IsFinite)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @body(
// CHECK: %Sin, %ctl = Sin(%a) name("s")
// CHECK-NEXT: %Cos, %ctl_0 = Cos(%b) name("t")
// CHECK-NEXT: return(%Sin, %Cos)
// CHECK-NEXT: {{^ *[}]$}}
module @keeps_a_variable_of_the_condition {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>) attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    %z, %z.ctl = Placeholder name("z") : () -> (tensor<f32>)
    %u, %v, %u.ctl = While(%x, %z) name("u") {T = [f32, f32], body = #tf_type.func<@body, {}>, cond = #tf_type.func<@cond, {}>, parallel_iterations = 4 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    %v1, %v1.ctl = Identity(%v) name("v1") : (tensor<f32>) -> (tensor<f32>)
    return(%v1) : tensor<f32>
  }
  tfg.func @cond(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<i1>) {
    %p, %p.ctl = IsFinite(%a) name("p") : (tensor<f32>) -> (tensor<i1>)
    return(%p) : tensor<i1>
  }
  tfg.func @body(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<f32>, tensor<f32>) {
    %s, %s.ctl = Sin(%a) name("s") : (tensor<f32>) -> (tensor<f32>)
    %t, %t.ctl = Cos(%b) name("t") : (tensor<f32>) -> (tensor<f32>)
    return(%s, %t) : tensor<f32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @keeps_a_condition_with_an_effect
// CHECK: tfg.func @_mlir_lifted_graph(
// CHECK: %Placeholder, %ctl = Placeholder name("x")
// CHECK-NEXT: %Placeholder_0, %ctl_1 = Placeholder name("z")
// CHECK-NEXT: %Const, %ctl_2 = Const name("c"){{.*}}dense<2.000000e+00>
// CHECK-NEXT: %outs:2, %ctl_3 = While(%Const, %Placeholder_0) name("u"){{.*}}@body{{.*}}@cond{{.*}}parallel_iterations = 4
// CHECK-NEXT: %Identity, %ctl_4 = Identity(%outs#0) name("u1")
// CHECK-NEXT: %Identity_5, %ctl_6 = Identity(%outs#1) name("v1")
// CHECK-NEXT: return(%Identity, %Identity_5)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @cond(
// CHECK: %ctl = PrintV2(%b) name("e")
// CHECK-NEXT: %Const, %ctl_0 = Const name("l"){{.*}}dense<1.000000e+00>
// CHECK-NEXT: %Less, %ctl_1 = Less(%a, %Const) name("p")
// CHECK-NEXT: return(%Less) [%ctl {{.*}}]
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @body(
// CHECK: %Sin, %ctl = Sin(%a) name("s")
// CHECK-NEXT: %Cos, %ctl_0 = Cos(%b) name("t")
// CHECK-NEXT: return(%Sin, %Cos)
// CHECK-NEXT: {{^ *[}]$}}
module @keeps_a_condition_with_an_effect {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>, tensor<f32>) attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    %z, %z.ctl = Placeholder name("z") : () -> (tensor<f32>)
    %c, %c.ctl = Const name("c") {dtype = f32, value = dense<2.0> : tensor<f32>} : () -> (tensor<f32>)
    %u, %v, %u.ctl = While(%c, %z) name("u") {T = [f32, f32], body = #tf_type.func<@body, {}>, cond = #tf_type.func<@cond, {}>, parallel_iterations = 4 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    %u1, %u1.ctl = Identity(%u) name("u1") : (tensor<f32>) -> (tensor<f32>)
    %v1, %v1.ctl = Identity(%v) name("v1") : (tensor<f32>) -> (tensor<f32>)
    return(%u1, %v1) : tensor<f32>, tensor<f32>
  }
  tfg.func @cond(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<i1>) {
    %e.ctl = PrintV2(%b) name("e") : (tensor<f32>) -> ()
    %l, %l.ctl = Const name("l") {dtype = f32, value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    %p, %p.ctl = Less(%a, %l) name("p") : (tensor<f32>, tensor<f32>) -> (tensor<i1>)
    return(%p) [%e.ctl {tfg.name = "e"}] : tensor<i1>
  }
  tfg.func @body(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<f32>, tensor<f32>) {
    %s, %s.ctl = Sin(%a) name("s") : (tensor<f32>) -> (tensor<f32>)
    %t, %t.ctl = Cos(%b) name("t") : (tensor<f32>) -> (tensor<f32>)
    return(%s, %t) : tensor<f32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @keeps_the_effects_of_a_lowered_loop_lazy
// CHECK: tfg.func @_mlir_lifted_graph(
// CHECK: %Placeholder, %ctl = Placeholder name("x")
// CHECK-NEXT: %Placeholder_0, %ctl_1 = Placeholder name("z")
// CHECK-NEXT: %ctl_2 = PrintV2(%Placeholder_0) name("e")
// CHECK-NEXT: %Identity, %ctl_3 = Identity(%Placeholder_0) [%ctl_2] name("r")
// CHECK-NEXT: %outs:2, %ctl_4 = StatelessWhile(%Placeholder, %Identity) name("u"){{.*}}@body{{.*}}@cond{{.*}}parallel_iterations = 4
// CHECK-NEXT: %Identity_5, %ctl_6 = Identity(%outs#0) name("u1")
// CHECK-NEXT: return(%Identity_5)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @cond(
// CHECK: %IsFinite, %ctl = IsFinite(%a) name("p")
// CHECK-NEXT: return(%IsFinite)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @body(
// CHECK: %Sin, %ctl = Sin(%a) name("s")
// CHECK-NEXT: %Cos, %ctl_0 = Cos(%b) name("t")
// CHECK-NEXT: return(%Sin, %Cos)
// CHECK-NEXT: {{^ *[}]$}}
module @keeps_the_effects_of_a_lowered_loop_lazy {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>) attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    %z, %z.ctl = Placeholder name("z") : () -> (tensor<f32>)
    %e.ctl = PrintV2(%z) name("e") : (tensor<f32>) -> ()
    %r, %r.ctl = Identity(%z) [%e.ctl] name("r") : (tensor<f32>) -> (tensor<f32>)
    %u, %v, %u.ctl = While(%x, %r) name("u") {T = [f32, f32], body = #tf_type.func<@body, {}>, cond = #tf_type.func<@cond, {}>, parallel_iterations = 4 : i64, _lower_using_switch_merge = true} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    %u1, %u1.ctl = Identity(%u) name("u1") : (tensor<f32>) -> (tensor<f32>)
    return(%u1) : tensor<f32>
  }
  tfg.func @cond(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<i1>) {
    %p, %p.ctl = IsFinite(%a) name("p") : (tensor<f32>) -> (tensor<i1>)
    return(%p) : tensor<i1>
  }
  tfg.func @body(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<f32>, tensor<f32>) {
    %s, %s.ctl = Sin(%a) name("s") : (tensor<f32>) -> (tensor<f32>)
    %t, %t.ctl = Cos(%b) name("t") : (tensor<f32>) -> (tensor<f32>)
    return(%s, %t) : tensor<f32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @keeps_all_in_place_if_a_ref_is_written
// CHECK: tfg.func @_mlir_lifted_graph(
// CHECK: %Placeholder, %ctl = Placeholder name("x")
// CHECK-NEXT: %Placeholder_0, %ctl_1 = Placeholder name("z")
// CHECK-NEXT: %VariableV2, %ctl_2 = VariableV2 name("ref")
// CHECK-NEXT: %Assign, %ctl_3 = Assign(%VariableV2, %Placeholder) name("ref1")
// CHECK-NEXT: %outs:2, %ctl_4 = StatelessWhile(%Placeholder, %Placeholder_0) name("u"){{.*}}@body{{.*}}@cond{{.*}}parallel_iterations = 4
// CHECK-NEXT: %Identity, %ctl_5 = Identity(%outs#0) name("u1")
// CHECK-NEXT: return(%Identity) [%ctl_3{{.*}}]
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @cond(
// CHECK: %IsFinite, %ctl = IsFinite(%a) name("p")
// CHECK-NEXT: return(%IsFinite)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @body(
// CHECK: %Cos, %ctl = Cos(%z) name("c")
// CHECK-NEXT: %Mul, %ctl_0 = Mul(%a, %Cos) name("s")
// CHECK-NEXT: return(%Mul, %z)
// CHECK-NEXT: {{^ *[}]$}}
module @keeps_all_in_place_if_a_ref_is_written {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>) attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    %z, %z.ctl = Placeholder name("z") : () -> (tensor<f32>)
    %ref, %ref.ctl = VariableV2 name("ref") : () -> (tensor<!tf_type.f32ref>)
    %ref1, %ref1.ctl = Assign(%ref, %x) name("ref1") : (tensor<!tf_type.f32ref>, tensor<f32>) -> (tensor<!tf_type.f32ref>)
    %u, %v, %u.ctl = While(%x, %z) name("u") {T = [f32, f32], body = #tf_type.func<@body, {}>, cond = #tf_type.func<@cond, {}>, parallel_iterations = 4 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    %u1, %u1.ctl = Identity(%u) name("u1") : (tensor<f32>) -> (tensor<f32>)
    return(%u1) [%ref1.ctl {tfg.name = "ref1"}] : tensor<f32>
  }
  tfg.func @cond(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<i1>) {
    %p, %p.ctl = IsFinite(%a) name("p") : (tensor<f32>) -> (tensor<i1>)
    return(%p) : tensor<i1>
  }
  tfg.func @body(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<f32>, tensor<f32>) {
    %c, %c.ctl = Cos(%b) name("c") : (tensor<f32>) -> (tensor<f32>)
    %s, %s.ctl = Mul(%a, %c) name("s") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    return(%s, %b) : tensor<f32>, tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @shared_body
// CHECK: tfg.func @_mlir_lifted_graph(
// CHECK: %Placeholder, %ctl = Placeholder name("x")
// CHECK-NEXT: %Placeholder_0, %ctl_1 = Placeholder name("z")
// CHECK-NEXT: %outs:2, %ctl_2 = While(%Placeholder, %Placeholder_0) name("u"){{.*}}@body{{.*}}@cond{{.*}}parallel_iterations = 4
// CHECK-NEXT: %outs_3:2, %ctl_4 = While(%outs#0, %Placeholder_0) name("w"){{.*}}@body{{.*}}@cond{{.*}}parallel_iterations = 4
// CHECK-NEXT: %Identity, %ctl_5 = Identity(%outs_3#0) name("w1")
// CHECK-NEXT: return(%Identity)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @cond(
// CHECK: %IsFinite, %ctl = IsFinite(%a) name("p")
// CHECK-NEXT: return(%IsFinite)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @body(
// CHECK: %Sin, %ctl = Sin(%a) name("s")
// CHECK-NEXT: %Cos, %ctl_0 = Cos(%b) name("t")
// CHECK-NEXT: return(%Sin, %Cos)
// CHECK-NEXT: {{^ *[}]$}}
module @shared_body {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>) attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    %z, %z.ctl = Placeholder name("z") : () -> (tensor<f32>)
    %u, %v, %u.ctl = While(%x, %z) name("u") {T = [f32, f32], body = #tf_type.func<@body, {}>, cond = #tf_type.func<@cond, {}>, parallel_iterations = 4 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    %w, %w2, %w.ctl = While(%u, %z) name("w") {T = [f32, f32], body = #tf_type.func<@body, {}>, cond = #tf_type.func<@cond, {}>, parallel_iterations = 4 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    %w1, %w1.ctl = Identity(%w) name("w1") : (tensor<f32>) -> (tensor<f32>)
    return(%w1) : tensor<f32>
  }
  tfg.func @cond(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<i1>) {
    %p, %p.ctl = IsFinite(%a) name("p") : (tensor<f32>) -> (tensor<i1>)
    return(%p) : tensor<i1>
  }
  tfg.func @body(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<f32>, tensor<f32>) {
    %s, %s.ctl = Sin(%a) name("s") : (tensor<f32>) -> (tensor<f32>)
    %t, %t.ctl = Cos(%b) name("t") : (tensor<f32>) -> (tensor<f32>)
    return(%s, %t) : tensor<f32>, tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @tf1_control_flow_in_the_body
// CHECK: tfg.func @_mlir_lifted_graph(
// CHECK: %Placeholder, %ctl = Placeholder name("x")
// CHECK-NEXT: %Placeholder_0, %ctl_1 = Placeholder name("z")
// CHECK-NEXT: %outs:2, %ctl_2 = While(%Placeholder, %Placeholder_0) name("u"){{.*}}@body{{.*}}@cond{{.*}}parallel_iterations = 4
// CHECK-NEXT: %Identity, %ctl_3 = Identity(%outs#0) name("u1")
// CHECK-NEXT: return(%Identity)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @cond(
// CHECK: %IsFinite, %ctl = IsFinite(%a) name("p")
// CHECK-NEXT: return(%IsFinite)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @body(
// CHECK: %IsFinite, %ctl = IsFinite(%a) name("p")
// CHECK-NEXT: %Switch:2, %ctl_0 = Switch(%a, %IsFinite) name("l")
// CHECK-NEXT: %Merge:2, %ctl_1 = Merge(%Switch#0, %Switch#1) name("s")
// CHECK-NEXT: %Cos, %ctl_2 = Cos(%b) name("t")
// CHECK-NEXT: return(%Merge#0, %Cos)
// CHECK-NEXT: {{^ *[}]$}}
module @tf1_control_flow_in_the_body {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>) attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    %z, %z.ctl = Placeholder name("z") : () -> (tensor<f32>)
    %u, %v, %u.ctl = While(%x, %z) name("u") {T = [f32, f32], body = #tf_type.func<@body, {}>, cond = #tf_type.func<@cond, {}>, parallel_iterations = 4 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    %u1, %u1.ctl = Identity(%u) name("u1") : (tensor<f32>) -> (tensor<f32>)
    return(%u1) : tensor<f32>
  }
  tfg.func @cond(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<i1>) {
    %p, %p.ctl = IsFinite(%a) name("p") : (tensor<f32>) -> (tensor<i1>)
    return(%p) : tensor<i1>
  }
  tfg.func @body(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<f32>, tensor<f32>) {
    %p, %p.ctl = IsFinite(%a) name("p") : (tensor<f32>) -> (tensor<i1>)
    %l, %h, %l.ctl = Switch(%a, %p) name("l") : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    %s, %i, %s.ctl = Merge(%l, %h) name("s") {N = 2 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    %t, %t.ctl = Cos(%b) name("t") : (tensor<f32>) -> (tensor<f32>)
    return(%s, %t) : tensor<f32>, tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @lowered_branch_with_an_unused_argument
// CHECK: tfg.func @_mlir_lifted_graph(
// CHECK: %Placeholder, %ctl = Placeholder name("p")
// CHECK-NEXT: %Placeholder_0, %ctl_1 = Placeholder name("x")
// CHECK-NEXT: %Sin, %ctl_2 = Sin(%Placeholder_0) name("a")
// CHECK-NEXT: %outs, %ctl_3 = If(%Placeholder, %Placeholder_0, %Sin) name("y"){{.*}}@h{{.*}}@g
// CHECK-NEXT: %Identity, %ctl_4 = Identity(%outs) name("y1")
// CHECK-NEXT: return(%Identity)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @g(
// CHECK: return(%x)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @h(
// CHECK: return(%x)
// CHECK-NEXT: {{^ *[}]$}}
module @lowered_branch_with_an_unused_argument {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>) attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %p, %p.ctl = Placeholder name("p") : () -> (tensor<i1>)
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    %a, %a.ctl = Sin(%x) name("a") : (tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = If(%p, %x, %a) name("y") {Tcond = i1, Tin = [f32, f32], Tout = [f32], else_branch = #tf_type.func<@h, {}>, then_branch = #tf_type.func<@g, {}>, _lower_using_switch_merge = true} : (tensor<i1>, tensor<f32>, tensor<f32>) -> (tensor<f32>)
    %y1, %y1.ctl = Identity(%y) name("y1") : (tensor<f32>) -> (tensor<f32>)
    return(%y1) : tensor<f32>
  }
  tfg.func @g(%x: tensor<f32> {tfg.name = "x"}, %a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    return(%x) : tensor<f32>
  }
  tfg.func @h(%x: tensor<f32> {tfg.name = "x"}, %a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    return(%x) : tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @fetched_loop
// CHECK: tfg.func @_mlir_lifted_graph(
// CHECK: %Placeholder, %ctl = Placeholder name("x")
// CHECK-NEXT: %Placeholder_0, %ctl_1 = Placeholder name("z")
// CHECK-NEXT: %outs:2, %ctl_2 = While(%Placeholder, %Placeholder_0) name("u"){{.*}}@body{{.*}}@cond{{.*}}parallel_iterations = 4
// CHECK-NEXT: return(%outs#0)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @cond(
// CHECK: %IsFinite, %ctl = IsFinite(%a) name("p")
// CHECK-NEXT: return(%IsFinite)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @body(
// CHECK: %Sin, %ctl = Sin(%a) name("s")
// CHECK-NEXT: %Cos, %ctl_0 = Cos(%b) name("t")
// CHECK-NEXT: return(%Sin, %Cos)
// CHECK-NEXT: {{^ *[}]$}}
module @fetched_loop {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>) attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    %z, %z.ctl = Placeholder name("z") : () -> (tensor<f32>)
    %u, %v, %u.ctl = While(%x, %z) name("u") {T = [f32, f32], body = #tf_type.func<@body, {}>, cond = #tf_type.func<@cond, {}>, parallel_iterations = 4 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    return(%u) : tensor<f32>
  }
  tfg.func @cond(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<i1>) {
    %p, %p.ctl = IsFinite(%a) name("p") : (tensor<f32>) -> (tensor<i1>)
    return(%p) : tensor<i1>
  }
  tfg.func @body(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<f32>, tensor<f32>) {
    %s, %s.ctl = Sin(%a) name("s") : (tensor<f32>) -> (tensor<f32>)
    %t, %t.ctl = Cos(%b) name("t") : (tensor<f32>) -> (tensor<f32>)
    return(%s, %t) : tensor<f32>, tensor<f32>
  }
}

// -----

// Unchanged.
// CHECK-LABEL: module @callers_are_unknown
// CHECK: tfg.func @f(
// CHECK: %outs:2, %ctl = While(%x, %z) name("u"){{.*}}@body{{.*}}@cond{{.*}}parallel_iterations = 4
// CHECK-NEXT: return(%outs#0)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @cond(
// CHECK: %IsFinite, %ctl = IsFinite(%a) name("p")
// CHECK-NEXT: return(%IsFinite)
// CHECK-NEXT: {{^ *[}]$}}
// CHECK: tfg.func @body(
// CHECK: %Sin, %ctl = Sin(%a) name("s")
// CHECK-NEXT: %Cos, %ctl_0 = Cos(%b) name("t")
// CHECK-NEXT: return(%Sin, %Cos)
// CHECK-NEXT: {{^ *[}]$}}
module @callers_are_unknown {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}, %z: tensor<f32> {tfg.name = "z"}) -> (tensor<f32>) {
    %u, %v, %u.ctl = While(%x, %z) name("u") {T = [f32, f32], body = #tf_type.func<@body, {}>, cond = #tf_type.func<@cond, {}>, parallel_iterations = 4 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    return(%u) : tensor<f32>
  }
  tfg.func @cond(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<i1>) {
    %p, %p.ctl = IsFinite(%a) name("p") : (tensor<f32>) -> (tensor<i1>)
    return(%p) : tensor<i1>
  }
  tfg.func @body(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<f32>, tensor<f32>) {
    %s, %s.ctl = Sin(%a) name("s") : (tensor<f32>) -> (tensor<f32>)
    %t, %t.ctl = Cos(%b) name("t") : (tensor<f32>) -> (tensor<f32>)
    return(%s, %t) : tensor<f32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @result_keeps_its_name
// CHECK: Exp(%Placeholder) name("y_1")
// CHECK: StatelessWhile(
// CHECK: Sin({{.*}}) name("y")
module @result_keeps_its_name {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>) attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    %w:2, %w.ctl = StatelessWhile(%x, %x) name("w") {T = [f32, f32], body = #tf_type.func<@body, {}>, cond = #tf_type.func<@cond, {}>, output_shapes = [], parallel_iterations = 10 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    %y, %y.ctl = Sin(%w#0) name("y") : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @cond(%v: tensor<f32> {tfg.name = "v"}, %c: tensor<f32> {tfg.name = "c"}) -> (tensor<i1>) {
    %p, %p.ctl = IsFinite(%v) name("p") : (tensor<f32>) -> (tensor<i1>)
    return(%p) : tensor<i1>
  }
  tfg.func @body(%v: tensor<f32> {tfg.name = "v"}, %c: tensor<f32> {tfg.name = "c"}) -> (tensor<f32>, tensor<f32>) {
    %e, %e.ctl = Exp(%c) name("y") : (tensor<f32>) -> (tensor<f32>)
    %m, %m.ctl = Mul(%v, %e) name("m") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    return(%m, %c) : tensor<f32>, tensor<f32>
  }
}
