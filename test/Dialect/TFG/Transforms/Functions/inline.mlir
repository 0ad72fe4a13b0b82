// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-inline | FileCheck %s

// CHECK-LABEL: module @nested_calls
module @nested_calls {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    // CHECK: tfg.func
    // CHECK-NOT: PartitionedCall
    // CHECK: Neg({{.*}}name("c/inner/n")
    // CHECK-NOT: PartitionedCall
    // CHECK: Abs({{.*}}name("y")
    %c, %c.ctl = PartitionedCall(%x) name("c") {Tin = [f32], Tout = [f32], f = #tf_type.func<@g, {}>} : (tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = Abs(%c) name("y") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @g(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %inner, %inner.ctl = PartitionedCall(%a) name("inner") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<f32>) -> (tensor<f32>)
    return(%inner) : tensor<f32>
  }
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %n, %n.ctl = Neg(%a) name("n") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%n) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @fetched_legacy_call
module @fetched_legacy_call {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    // CHECK: %[[N:[A-Za-z_0-9]+]], {{.*}} = Neg({{.*}}name("y/n")
    // CHECK-NEXT: %[[Y:[A-Za-z_0-9]+]], {{.*}} = Identity(%[[N]]) name("y")
    // CHECK-NEXT: return(%[[Y]])
    %y, %y.ctl = f(%x) name("y") : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %n, %n.ctl = Neg(%a) name("n") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%n) : tensor<f32>
  }
}

// -----

// A write waits for all the call's inputs, and the output for the write.
// CHECK-LABEL: module @effects
module @effects {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    %v, %v.ctl = VarHandleOp name("v") {dtype = f32, shape = #tf_type.shape<>} : () -> (tensor<!tf_type.resource>)
    // CHECK: %[[FIRST:[A-Za-z_0-9]+]] = AssignVariableOp({{.*}}name("first")
    %first.ctl = AssignVariableOp(%v, %x) name("first") {dtype = f32} : tensor<!tf_type.resource>, tensor<f32>
    // CHECK: %[[WRITE:[A-Za-z_0-9]+]] = AssignAddVariableOp({{.*}}) [%[[FIRST]]] name("y/write")
    // CHECK: %[[DONE:[A-Za-z_0-9]+]] = NoOp [%[[FIRST]], %[[WRITE]]{{.*}}] name("y/finished")
    // CHECK-NEXT: Identity({{.*}}) [%[[DONE]]] name("y")
    %y, %y.ctl = StatefulPartitionedCall(%v, %x) [%first.ctl] name("y") {Tin = [!tf_type.resource, f32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<!tf_type.resource>, tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @f(%h: tensor<!tf_type.resource> {tfg.name = "h"}, %a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %write.ctl = AssignAddVariableOp(%h, %a) name("write") {dtype = f32} : tensor<!tf_type.resource>, tensor<f32>
    return(%a) [%write.ctl {tfg.name = "write"}] : tensor<f32>
  }
}

// -----

// An output waits only for the effects that it needs.
// CHECK-LABEL: module @lowered_by_tensorflow
module @lowered_by_tensorflow {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    // CHECK: %[[OUT:[A-Za-z_0-9]+]], {{.*}} = Identity(%{{[A-Za-z_0-9]+}}) name("c/output_0")
    // CHECK-NEXT: Neg(%[[OUT]])
    %c, %c.ctl = StatefulPartitionedCall(%x) name("c") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>, _lower_as_multi_device_function = true} : (tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = Neg(%c) name("y") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %check, %check.ctl = CheckNumerics(%a) name("check") {T = f32, message = ""} : (tensor<f32>) -> (tensor<f32>)
    return(%a) [%check.ctl {tfg.name = "check"}] : tensor<f32>
  }
}

// -----

// The constant must be dead when the call is.
// CHECK-LABEL: module @in_a_branch
module @in_a_branch {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    %p, %p.ctl = Placeholder name("p") {dtype = i1} : () -> (tensor<i1>)
    %s:2, %s.ctl = Switch(%x, %p) name("s") {T = f32} : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    // CHECK: %[[PIVOT:[A-Za-z_0-9]+]] = Identity({{.*}}#1) name("y/pivot")
    // CHECK: Const [%[[PIVOT]]] name("y/c")
    %y, %y.ctl = PartitionedCall(%s#1) name("y") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %c, %c.ctl = Const name("c") {dtype = f32, value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    return(%c) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @device_and_annotations
module @device_and_annotations {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    // CHECK: Neg({{.*}}) device("/CPU:0") name("y/n") {T = f32}
    %y, %y.ctl = PartitionedCall(%x) device("/CPU:0") name("y") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %n, %n.ctl = Neg(%a) name("n") {T = f32, _class = ["loc:a"], _output_shapes = [#tf_type.shape<3>]} : (tensor<f32>) -> (tensor<f32>)
    return(%n) : tensor<f32>
  }
}

// -----

// TensorFlow drops an unused stateless call, but not an Assert.
// CHECK-LABEL: module @call_never_runs
module @call_never_runs {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    // expected-remark@below {{the function is marked _noinline}}
    %y, %y.ctl = PartitionedCall(%x) name("y") {Tin = [f32], Tout = [f32], f = #tf_type.func<@g, {}>} : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @g(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>)
      attributes {tf._noinline = true} {
    // CHECK: PartitionedCall({{.*}}name("unused")
    %unused, %unused.ctl = PartitionedCall(%a) name("unused") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<f32>) -> (tensor<f32>)
    return(%a) : tensor<f32>
  }
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %no, %no.ctl = Const name("no") {dtype = i1, value = dense<false> : tensor<i1>} : () -> (tensor<i1>)
    %check.ctl = Assert(%no, %a) name("check") {T = [f32]} : tensor<i1>, tensor<f32>
    return(%a) : tensor<f32>
  }
}

// -----

// Equal constants merge afterwards.
// CHECK-LABEL: module @weights_in_one_body
module @weights_in_one_body {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    // CHECK-NOT: PartitionedCall
    // CHECK: return
    %y, %y.ctl = PartitionedCall(%x) name("y") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<f32>) -> (tensor<f32>)
    %z, %z.ctl = PartitionedCall(%y) name("z") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<f32>) -> (tensor<f32>)
    return(%z) : tensor<f32>
  }
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %c, %c.ctl = Const name("c") {dtype = f32, value = dense_resource<weights> : tensor<256xf32>} : () -> (tensor<256xf32>)
    %n, %n.ctl = Sum(%c, %a) name("n") {T = f32} : (tensor<256xf32>, tensor<f32>) -> (tensor<f32>)
    return(%n) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @weights_in_two_bodies
module @weights_in_two_bodies {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    %p, %p.ctl = Placeholder name("p") {dtype = i1} : () -> (tensor<i1>)
    // CHECK: PartitionedCall({{.*}}name("y")
    // expected-remark@below {{the function's weights would be duplicated}}
    %y, %y.ctl = PartitionedCall(%x) name("y") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<f32>) -> (tensor<f32>)
    %z, %z.ctl = If(%p, %y) name("z") {Tcond = i1, Tin = [f32], Tout = [f32], then_branch = #tf_type.func<@f, {}>, else_branch = #tf_type.func<@f, {}>} : (tensor<i1>, tensor<f32>) -> (tensor<f32>)
    return(%z) : tensor<f32>
  }
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %c, %c.ctl = Const name("c") {dtype = f32, value = dense_resource<weights> : tensor<256xf32>} : () -> (tensor<256xf32>)
    %n, %n.ctl = Sum(%c, %a) name("n") {T = f32} : (tensor<256xf32>, tensor<f32>) -> (tensor<f32>)
    return(%n) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @weights_in_a_branch
module @weights_in_a_branch {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    %p, %p.ctl = Placeholder name("p") {dtype = i1} : () -> (tensor<i1>)
    // CHECK: PartitionedCall({{.*}}name("y")
    // expected-remark@below {{the function's weights would be duplicated (also at 1 other nodes)}}
    %y, %y.ctl = PartitionedCall(%x) name("y") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<f32>) -> (tensor<f32>)
    %s:2, %s.ctl = Switch(%y, %p) name("s") {T = f32} : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    // CHECK: PartitionedCall({{.*}}name("z")
    %z, %z.ctl = PartitionedCall(%s#1) name("z") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<f32>) -> (tensor<f32>)
    return(%z) : tensor<f32>
  }
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %c, %c.ctl = Const name("c") {dtype = f32, value = dense_resource<weights> : tensor<256xf32>} : () -> (tensor<256xf32>)
    %n, %n.ctl = Sum(%c, %a) name("n") {T = f32} : (tensor<256xf32>, tensor<f32>) -> (tensor<f32>)
    return(%n) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @no_inline
module @no_inline {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    // CHECK: PartitionedCall({{.*}}name("y")
    // expected-remark@below {{the function is marked _noinline}}
    %y, %y.ctl = PartitionedCall(%x) name("y") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>)
      attributes {tf._noinline = true} {
    %n, %n.ctl = Neg(%a) name("n") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%n) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @compiled
module @compiled {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    // CHECK: PartitionedCall({{.*}}name("y")
    // expected-remark@below {{the function is marked for XLA}}
    %y, %y.ctl = PartitionedCall(%x) name("y") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>)
      attributes {tf._XlaMustCompile = true} {
    %n, %n.ctl = Neg(%a) name("n") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%n) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @known_implementation
module @known_implementation {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    // CHECK: PartitionedCall({{.*}}name("y")
    // expected-remark@below {{or as a known implementation}}
    %y, %y.ctl = PartitionedCall(%x) name("y") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>)
      attributes {tf.api_implements = "lstm"} {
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
    // CHECK: PartitionedCall({{.*}}name("y")
    // expected-remark@below {{the call is marked}}
    %y, %y.ctl = PartitionedCall(%x) name("y") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>, _tpu_replicate = "cluster"} : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %n, %n.ctl = Neg(%a) name("n") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%n) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @other_executor
module @other_executor {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    // CHECK: PartitionedCall({{.*}}name("y")
    // expected-remark@below {{or another executor}}
    %y, %y.ctl = PartitionedCall(%x) name("y") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>, executor_type = "SINGLE_THREADED_EXECUTOR"} : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %n, %n.ctl = Neg(%a) name("n") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%n) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @fed_call
module @fed_call {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    // CHECK: PartitionedCall({{.*}}name("y")
    // expected-remark@below {{the call is fed}}
    %y, %y.ctl = PartitionedCall(%x) name("y") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>, tfg.fed} : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %n, %n.ctl = Neg(%a) name("n") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%n) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @recursive
module @recursive {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    // CHECK: PartitionedCall({{.*}}name("y")
    // expected-remark@below {{the function is recursive}}
    %y, %y.ctl = PartitionedCall(%x) name("y") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %n, %n.ctl = PartitionedCall(%a) name("n") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<f32>) -> (tensor<f32>)
    return(%n) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @unknown_op
module @unknown_op {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    // CHECK: PartitionedCall({{.*}}name("y")
    // expected-remark@below {{an op that TensorFlow does not know}}
    %y, %y.ctl = PartitionedCall(%x) name("y") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %n, %n.ctl = Custom(%a) name("n") : (tensor<f32>) -> (tensor<f32>)
    return(%a) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @tf1_control_flow
module @tf1_control_flow {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    // CHECK: PartitionedCall({{.*}}name("y")
    // expected-remark@below {{the function has TF1 control flow}}
    %y, %y.ctl = PartitionedCall(%x) name("y") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %n:2, %n.ctl = Merge(%a) name("n") {N = 1 : i64, T = f32} : (tensor<f32>) -> (tensor<f32>, tensor<i32>)
    return(%n#0) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @named_resource
module @named_resource {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    // CHECK: PartitionedCall({{.*}}name("y")
    // expected-remark@below {{a resource that is found by name}}
    %y, %y.ctl = PartitionedCall(%x) name("y") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %v, %v.ctl = VarHandleOp name("v") {dtype = f32, shape = #tf_type.shape<>} : () -> (tensor<!tf_type.resource>)
    return(%a) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @ref_argument
module @ref_argument {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    // CHECK: PartitionedCall({{.*}}name("y")
    // expected-remark@below {{the function takes a ref}}
    %y, %y.ctl = PartitionedCall(%x) name("y") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @f(%a: tensor<!tf_type.f32ref> {tfg.name = "a"}) -> (tensor<f32>) {
    %n, %n.ctl = Identity(%a) name("n") {T = f32} : (tensor<!tf_type.f32ref>) -> (tensor<f32>)
    return(%n) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @own_gradient
module @own_gradient {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    // CHECK: PartitionedCall({{.*}}name("y")
    // expected-remark@below {{a gradient of its own}}
    %y, %y.ctl = PartitionedCall(%x) name("y") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>)
      attributes {gradient = @g} {
    %n, %n.ctl = Neg(%a) name("n") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%n) : tensor<f32>
  }
  tfg.func @g(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %n, %n.ctl = SymbolicGradient(%a, %a) name("n") {Tin = [f32, f32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    return(%n) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @seeded
module @seeded {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
    // CHECK: PartitionedCall({{.*}}name("y")
    // expected-remark@below {{share a seeded generator}}
    %y, %y.ctl = PartitionedCall(%x) name("y") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<f32>) -> (tensor<f32>)
    %z, %z.ctl = PartitionedCall(%y) name("z") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<f32>) -> (tensor<f32>)
    return(%z) : tensor<f32>
  }
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %k, %k.ctl = Const name("k") {dtype = i32, value = dense<> : tensor<0xi32>} : () -> (tensor<0xi32>)
    %n, %n.ctl = RandomUniform(%k) name("n") {T = i32, dtype = f32, seed = 7 : i64} : (tensor<0xi32>) -> (tensor<f32>)
    return(%n) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @exported
module @exported attributes {tfg.exported_functions = [@f]} {
  tfg.func @_mlir_lifted_graph(%x: tensor<f32>) -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    // CHECK: PartitionedCall({{.*}}name("y")
    %y, %y.ctl = PartitionedCall(%x) name("y") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %n, %n.ctl = Neg(%a) name("n") {T = f32} : (tensor<f32>) -> (tensor<f32>)
    return(%n) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @equal_signatures
module @equal_signatures {
  tfg.func @_mlir_lifted_graph(%a: tensor<f32>, %b: tensor<f32>) -> (tensor<f32>, tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    // CHECK-COUNT-2: PartitionedCall
    %y, %y.ctl = PartitionedCall(%a) name("y") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<f32>) -> (tensor<f32>)
    // expected-remark@above {{equal signatures share the function and its weights}}
    %z, %z.ctl = PartitionedCall(%b) name("z") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<f32>) -> (tensor<f32>)
    return(%y, %z) : tensor<f32>, tensor<f32>
  }
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %c, %c.ctl = Const name("c") {dtype = f32, value = dense_resource<weights> : tensor<256xf32>} : () -> (tensor<256xf32>)
    %n, %n.ctl = Sum(%c, %a) name("n") {T = f32} : (tensor<256xf32>, tensor<f32>) -> (tensor<f32>)
    return(%n) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @default_is_no_new_input
module @default_is_no_new_input {
  tfg.func @_mlir_lifted_graph(%x: tensor<f32>) -> (tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    // CHECK: %[[INPUT:.*]], %{{.*}} = Identity(%arg0) name("y/input_0")
    // CHECK-NEXT: Identity(%[[INPUT]]) name("y/n")
    %y, %y.ctl = PartitionedCall(%x) name("y") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @f(%a: tensor<f32> {tfg.name = "a"}) -> (tensor<f32>) {
    %n, %n.ctl = PlaceholderWithDefault(%a) name("n") {dtype = f32, shape = #tf_type.shape<>} : (tensor<f32>) -> (tensor<f32>)
    return(%n) : tensor<f32>
  }
}
