// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-merge-functions | FileCheck %s

// Merging the callees makes their callers equal.
// CHECK-LABEL: module @callees_first
module @callees_first {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    %p, %p.ctl = Placeholder name("p") {dtype = i1} : () -> (tensor<i1>)
    // CHECK: else_branch = #tf_type.func<@[[KEPT:[fg]]], {}>, then_branch = #tf_type.func<@[[KEPT]], {}>
    %y, %y.ctl = If(%p, %x) name("y") {Tcond = i1, Tin = [f32], Tout = [f32], then_branch = #tf_type.func<@f, {}>, else_branch = #tf_type.func<@g, {}>} : (tensor<i1>, tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  // CHECK-COUNT-2: tfg.func
  // CHECK-NOT: tfg.func
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %n, %n.ctl = PartitionedCall(%a) name("n") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f2, {}>} : (tensor<f32>) -> (tensor<f32>)
    return(%n) : tensor<f32>
  }
  tfg.func @g(%b: tensor<f32> {tfg.name = "b"}) -> (tensor<f32>) {
    %m, %m.ctl = PartitionedCall(%b) name("m") {Tin = [f32], Tout = [f32], f = #tf_type.func<@g2, {}>} : (tensor<f32>) -> (tensor<f32>)
    return(%m) : tensor<f32>
  }
  tfg.func @f2(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %n, %n.ctl = Neg(%a) name("n") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%n) : tensor<f32>
  }
  tfg.func @g2(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %n, %n.ctl = Neg(%a) name("n") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%n) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @other_op
module @other_op {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    %y, %y.ctl = PartitionedCall(%x) name("y") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<f32>) -> (tensor<f32>)
    %z, %z.ctl = PartitionedCall(%y) name("z") {Tin = [f32], Tout = [f32], f = #tf_type.func<@g, {}>} : (tensor<f32>) -> (tensor<f32>)
    return(%z) : tensor<f32>
  }
  // CHECK: tfg.func @f
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %n, %n.ctl = Neg(%a) name("n") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%n) : tensor<f32>
  }
  // CHECK: tfg.func @g
  tfg.func @g(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %n, %n.ctl = Abs(%a) name("n") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%n) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @other_edges
module @other_edges {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    %y, %y.ctl = PartitionedCall(%x) name("y") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<f32>) -> (tensor<f32>)
    %z, %z.ctl = PartitionedCall(%y) name("z") {Tin = [f32], Tout = [f32], f = #tf_type.func<@g, {}>} : (tensor<f32>) -> (tensor<f32>)
    return(%z) : tensor<f32>
  }
  // CHECK: tfg.func @f
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %n, %n.ctl = Neg(%a) name("n") : (tensor<f32>) -> (tensor<f32>)
    %m, %m.ctl = Sub(%a, %n) name("m") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    return(%m) : tensor<f32>
  }
  // CHECK: tfg.func @g
  tfg.func @g(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %n, %n.ctl = Neg(%a) name("n") : (tensor<f32>) -> (tensor<f32>)
    %m, %m.ctl = Sub(%n, %a) name("m") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    return(%m) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @other_attribute
module @other_attribute {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    %y, %y.ctl = PartitionedCall(%x) name("y") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<f32>) -> (tensor<f32>)
    %z, %z.ctl = PartitionedCall(%y) name("z") {Tin = [f32], Tout = [f32], f = #tf_type.func<@g, {}>} : (tensor<f32>) -> (tensor<f32>)
    return(%z) : tensor<f32>
  }
  // CHECK: tfg.func @f
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %n, %n.ctl = Neg(%a) name("n") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%n) : tensor<f32>
  }
  // CHECK: tfg.func @g
  tfg.func @g(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>)
      attributes {tf._noinline = true} {
    %n, %n.ctl = Neg(%a) name("n") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%n) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @seeded
module @seeded {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    %y, %y.ctl = PartitionedCall(%x) name("y") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<f32>) -> (tensor<f32>)
    %z, %z.ctl = PartitionedCall(%y) name("z") {Tin = [f32], Tout = [f32], f = #tf_type.func<@g, {}>} : (tensor<f32>) -> (tensor<f32>)
    return(%z) : tensor<f32>
  }
  // CHECK: tfg.func @f
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %k, %k.ctl = Const name("k") {dtype = i32, value = dense<> : tensor<0xi32>} : () -> (tensor<0xi32>)
    %n, %n.ctl = RandomUniform(%k) name("n") {T = i32, dtype = f32, seed = 7 : i64} : (tensor<0xi32>) -> (tensor<f32>)
    return(%n) : tensor<f32>
  }
  // CHECK: tfg.func @g
  tfg.func @g(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %k, %k.ctl = Const name("k") {dtype = i32, value = dense<> : tensor<0xi32>} : () -> (tensor<0xi32>)
    %n, %n.ctl = RandomUniform(%k) name("n") {T = i32, dtype = f32, seed = 7 : i64} : (tensor<0xi32>) -> (tensor<f32>)
    return(%n) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @seeded_callee
module @seeded_callee {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    %y, %y.ctl = PartitionedCall(%x) name("y") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<f32>) -> (tensor<f32>)
    %z, %z.ctl = PartitionedCall(%y) name("z") {Tin = [f32], Tout = [f32], f = #tf_type.func<@g, {}>} : (tensor<f32>) -> (tensor<f32>)
    return(%z) : tensor<f32>
  }
  // CHECK: tfg.func @f
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %n, %n.ctl = PartitionedCall(%a) name("n") {Tin = [f32], Tout = [f32], f = #tf_type.func<@h, {}>} : (tensor<f32>) -> (tensor<f32>)
    return(%n) : tensor<f32>
  }
  // CHECK: tfg.func @g
  tfg.func @g(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %n, %n.ctl = PartitionedCall(%a) name("n") {Tin = [f32], Tout = [f32], f = #tf_type.func<@h, {}>} : (tensor<f32>) -> (tensor<f32>)
    return(%n) : tensor<f32>
  }
  tfg.func @h(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %k, %k.ctl = Const name("k") {dtype = i32, value = dense<> : tensor<0xi32>} : () -> (tensor<0xi32>)
    %n, %n.ctl = RandomUniform(%k) name("n") {T = i32, dtype = f32, seed = 7 : i64} : (tensor<0xi32>) -> (tensor<f32>)
    return(%n) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @known_implementations
module @known_implementations {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    %y, %y.ctl = PartitionedCall(%x) name("y") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<f32>) -> (tensor<f32>)
    %z, %z.ctl = PartitionedCall(%y) name("z") {Tin = [f32], Tout = [f32], f = #tf_type.func<@g, {}>} : (tensor<f32>) -> (tensor<f32>)
    return(%z) : tensor<f32>
  }
  // CHECK: tfg.func @f
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>)
      attributes {tf.api_implements = "lstm"} {
    %n, %n.ctl = Neg(%a) name("n") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%n) : tensor<f32>
  }
  // CHECK: tfg.func @g
  tfg.func @g(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>)
      attributes {tf.api_implements = "lstm"} {
    %n, %n.ctl = Neg(%a) name("n") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%n) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @legacy_calls
module @legacy_calls {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    %y, %y.ctl = f(%x) name("y") : (tensor<f32>) -> (tensor<f32>)
    %z, %z.ctl = g(%y) name("z") : (tensor<f32>) -> (tensor<f32>)
    return(%z) : tensor<f32>
  }
  // CHECK: tfg.func @f
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %n, %n.ctl = Neg(%a) name("n") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%n) : tensor<f32>
  }
  // CHECK: tfg.func @g
  tfg.func @g(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %n, %n.ctl = Neg(%a) name("n") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%n) : tensor<f32>
  }
}
