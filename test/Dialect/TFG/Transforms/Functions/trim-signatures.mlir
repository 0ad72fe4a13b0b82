// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-trim-signatures | FileCheck %s

// CHECK-LABEL: module @call
module @call {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    // CHECK: %[[X:[A-Za-z_0-9]+]], {{.*}} = Placeholder
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    // CHECK-NEXT: %[[C:[A-Za-z_0-9]+]], {{.*}} = PartitionedCall(%[[X]]) name("c") {Tin = [f32], Tout = [f32], _output_shapes = [#tf_type.shape<>], f =
    %c:2, %c.ctl = PartitionedCall(%x, %x) name("c") {Tin = [f32, f32], Tout = [f32, f32], f = #tf_type.func<@f, {}>, _output_shapes = [#tf_type.shape<*>, #tf_type.shape<>]} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    // CHECK-NEXT: Neg(%[[C]])
    %y, %y.ctl = Neg(%c#1) name("y") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  // CHECK: tfg.func @f(%a: tensor<f32> {tfg.name = "a"})
  // CHECK-NOT: Neg
  // CHECK: %[[M:[A-Za-z_0-9]+]], {{.*}} = Abs(%a)
  // CHECK-NEXT: return(%[[M]])
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<f32>, tensor<f32>) {
    %n, %n.ctl = Neg(%a) name("n") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    %m, %m.ctl = Abs(%a) name("m") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%n, %m) : tensor<f32>, tensor<f32>
  }
}

// -----

// An argument goes only if no branch uses it.
// CHECK-LABEL: module @branches
module @branches {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    %p, %p.ctl = Placeholder name("p") {dtype = i1} : () -> (tensor<i1>)
    // CHECK: If({{.*}}Tin = [f32, f32], Tout
    %y, %y.ctl = If(%p, %x, %x, %x) name("y") {Tcond = i1, Tin = [f32, f32, f32], Tout = [f32], then_branch = #tf_type.func<@f, {}>, else_branch = #tf_type.func<@g, {}>} : (tensor<i1>, tensor<f32>, tensor<f32>, tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  // CHECK: tfg.func @f(%a
  // CHECK-NEXT: %c: {{.*}}})
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}, %c: tensor<f32> {tfg.name = "c"}) -> (tensor<f32>) {
    return(%a) : tensor<f32>
  }
  // CHECK: tfg.func @g(%a
  // CHECK-NEXT: %c: {{.*}}})
  tfg.func @g(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}, %c: tensor<f32> {tfg.name = "c"}) -> (tensor<f32>) {
    return(%c) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @effect_behind_argument
module @effect_behind_argument {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    // CHECK: %[[CTL:[A-Za-z_0-9]+]] = CheckNumerics
    %checked, %checked.ctl = CheckNumerics(%x) name("checked") {T = f32, message = ""} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: PartitionedCall(%{{[A-Za-z]+}}) [%[[CTL]]] name("y")
    %y, %y.ctl = PartitionedCall(%x, %checked) name("y") {Tin = [f32, f32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<f32>) {
    return(%a) : tensor<f32>
  }
}

// -----

// It runs only if a branch needs it.
// CHECK-LABEL: module @effect_behind_argument_of_lowered_if
module @effect_behind_argument_of_lowered_if {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    %p, %p.ctl = Placeholder name("p") {dtype = i1} : () -> (tensor<i1>)
    %checked, %checked.ctl = CheckNumerics(%x) name("checked") {T = f32, message = ""} : (tensor<f32>) -> (tensor<f32>)
    // CHECK: If({{.*}}Tin = [f32, f32]
    %y, %y.ctl = If(%p, %x, %checked) name("y") {Tcond = i1, Tin = [f32, f32], Tout = [f32], _lower_using_switch_merge = true, then_branch = #tf_type.func<@f, {}>, else_branch = #tf_type.func<@f, {}>} : (tensor<i1>, tensor<f32>, tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<f32>) {
    return(%a) : tensor<f32>
  }
}

// -----

// A fetch names an output by its number.
// CHECK-LABEL: module @fetched_call
module @fetched_call {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    // CHECK: Tin = [f32], Tout = [f32, f32]
    %c:2, %c.ctl = PartitionedCall(%x, %x) name("c") {Tin = [f32, f32], Tout = [f32, f32], f = #tf_type.func<@f, {}>} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    return(%c#1) : tensor<f32>
  }
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<f32>, tensor<f32>) {
    %n, %n.ctl = Neg(%a) name("n") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    %m, %m.ctl = Abs(%a) name("m") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%n, %m) : tensor<f32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @loop
module @loop {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    // CHECK: While({{.*}}T = [f32, f32]
    %c:2, %c.ctl = While(%x, %x) name("c") {T = [f32, f32], cond = #tf_type.func<@more, {}>, body = #tf_type.func<@f, {}>, output_shapes = [], parallel_iterations = 1 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    %y, %y.ctl = Neg(%c#0) name("y") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @more(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<f32>) {
    return(%a) : tensor<f32>
  }
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<f32>, tensor<f32>) {
    %n, %n.ctl = Neg(%a) name("n") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    %m, %m.ctl = Abs(%a) name("m") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%n, %m) : tensor<f32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @effect_behind_result
module @effect_behind_result {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    // CHECK: Tin = [f32, f32], Tout = [f32, f32]
    %c:2, %c.ctl = PartitionedCall(%x, %x) name("c") {Tin = [f32, f32], Tout = [f32, f32], f = #tf_type.func<@f, {}>} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    %y, %y.ctl = Neg(%c#0) name("y") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<f32>, tensor<f32>) {
    %m, %m.ctl = CheckNumerics(%b) name("m") {T = f32, message = ""} : (tensor<f32>) -> (tensor<f32>)
    return(%a, %m) : tensor<f32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @compiled
module @compiled {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    // CHECK: Tin = [f32, f32], Tout = [f32, f32]
    %c:2, %c.ctl = PartitionedCall(%x, %x) name("c") {Tin = [f32, f32], Tout = [f32, f32], f = #tf_type.func<@f, {}>} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    %y, %y.ctl = Neg(%c#0) name("y") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<f32>, tensor<f32>)
      attributes {tf._XlaMustCompile = true} {
    %n, %n.ctl = Neg(%a) name("n") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    %m, %m.ctl = Abs(%a) name("m") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%n, %m) : tensor<f32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @with_gradient
module @with_gradient {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    // CHECK: Tin = [f32, f32], Tout = [f32, f32]
    %c:2, %c.ctl = PartitionedCall(%x, %x) name("c") {Tin = [f32, f32], Tout = [f32, f32], f = #tf_type.func<@f, {}>} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    %y, %y.ctl = Neg(%c#0) name("y") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<f32>, tensor<f32>)
      attributes {gradient = @g} {
    %n, %n.ctl = Neg(%a) name("n") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    %m, %m.ctl = Abs(%a) name("m") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%n, %m) : tensor<f32>, tensor<f32>
  }
  tfg.func @g(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %n, %n.ctl = Neg(%a) name("n") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%n) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @marked_call
module @marked_call {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    // CHECK: Tin = [f32, f32], Tout = [f32, f32]
    %c:2, %c.ctl = PartitionedCall(%x, %x) name("c") {Tin = [f32, f32], Tout = [f32, f32], f = #tf_type.func<@f, {}>, _tpu_replicate = "cluster"} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    %y, %y.ctl = Neg(%c#0) name("y") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<f32>, tensor<f32>) {
    %n, %n.ctl = Neg(%a) name("n") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    %m, %m.ctl = Abs(%a) name("m") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%n, %m) : tensor<f32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @fed_call
module @fed_call {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    // CHECK: Tin = [f32, f32], Tout = [f32, f32]
    %c:2, %c.ctl = PartitionedCall(%x, %x) name("c") {Tin = [f32, f32], Tout = [f32, f32], f = #tf_type.func<@f, {}>, tfg.fed} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    %y, %y.ctl = Neg(%c#0) name("y") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<f32>, tensor<f32>) {
    %n, %n.ctl = Neg(%a) name("n") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    %m, %m.ctl = Abs(%a) name("m") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%n, %m) : tensor<f32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @named_by_another_op
module @named_by_another_op {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    // CHECK: Tin = [f32, f32], Tout = [f32, f32]
    %c:2, %c.ctl = PartitionedCall(%x, %x) name("c") {Tin = [f32, f32], Tout = [f32, f32], f = #tf_type.func<@f, {}>} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    %d, %d.ctl = Custom(%x) name("d") {function = #tf_type.func<@f, {}>} : (tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = Neg(%c#0) name("y") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<f32>, tensor<f32>) {
    %n, %n.ctl = Neg(%a) name("n") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    %m, %m.ctl = Abs(%a) name("m") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%n, %m) : tensor<f32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @named_by_another_call
module @named_by_another_call {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    // CHECK: Tin = [f32, f32], Tout = [f32, f32]
    %c:2, %c.ctl = PartitionedCall(%x, %x) name("c") {Tin = [f32, f32], Tout = [f32, f32], f = #tf_type.func<@f, {}>} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    %d, %d.ctl = PartitionedCall(%x) name("d") {Tin = [f32], Tout = [f32], f = #tf_type.func<@g, {}>, _hook = #tf_type.func<@f, {}>} : (tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = Neg(%c#0) name("y") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}, %b: tensor<f32> {tfg.name = "b"}) -> (tensor<f32>, tensor<f32>) {
    %n, %n.ctl = Neg(%a) name("n") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    %m, %m.ctl = Abs(%a) name("m") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%n, %m) : tensor<f32>, tensor<f32>
  }
  tfg.func @g(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %n, %n.ctl = Neg(%a) name("n") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%n) : tensor<f32>
  }
}
