// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-lower-control-flow | FileCheck %s

// CHECK-LABEL: tfg.func @_mlir_lifted_graph
// CHECK: Switch({{.*}} device("/CPU:0")
// CHECK: Neg({{.*}} device("/CPU:0") name("if/neg")
// CHECK: Merge(
// CHECK-NOT: If(
tfg.func @_mlir_lifted_graph(%p: tensor<i1>, %x: tensor<f32>) -> (tensor<f32>)
    attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
  %y, %ctl = If(%p, %x) device("/CPU:0") name("if") {Tcond = i1, Tin = [f32], Tout = [f32], output_shapes = [#tf_type.shape<>], then_branch = #tf_type.func<@negate, {}>, else_branch = #tf_type.func<@negate, {}>} : (tensor<i1>, tensor<f32>) -> (tensor<f32>)
  return(%y) : tensor<f32>
}
tfg.func @negate(%x: tensor<f32>) -> (tensor<f32>) {
  %y, %ctl = Neg(%x) name("neg") {T = f32} : (tensor<f32>) -> (tensor<f32>)
  return(%y) : tensor<f32>
}

// -----

// CHECK-LABEL: tfg.func @_mlir_lifted_graph
// CHECK-DAG: Enter({{.*}}frame_name = "w", is_constant = true, parallel_iterations = 3
// CHECK-DAG: Enter({{.*}}frame_name = "w", is_constant = false, parallel_iterations = 3
// CHECK-DAG: LoopCond(
// CHECK-DAG: NextIteration(
// CHECK-DAG: Exit(
tfg.func @_mlir_lifted_graph(%x: tensor<f32>) -> (tensor<f32>)
    attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
  %y:2, %ctl = While(%x, %x) name("w") {T = [f32, f32], output_shapes = [#tf_type.shape<>, #tf_type.shape<>], cond = #tf_type.func<@less, {}>, body = #tf_type.func<@add, {}>, parallel_iterations = 3 : i64} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
  return(%y#0) : tensor<f32>
}
tfg.func @less(%a: tensor<f32>, %b: tensor<f32>) -> (tensor<i1>) {
  %y, %ctl = Less(%a, %b) name("less") {T = f32} : (tensor<f32>, tensor<f32>) -> (tensor<i1>)
  return(%y) : tensor<i1>
}
tfg.func @add(%a: tensor<f32>, %b: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %y, %ctl = AddV2(%a, %b) name("add") {T = f32} : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
  return(%y, %b) : tensor<f32>, tensor<f32>
}

// -----

// CHECK-LABEL: tfg.func @_mlir_lifted_graph
// CHECK-NOT: Switch
// CHECK: tfg.func @empty
tfg.func @_mlir_lifted_graph(%p: tensor<i1>, %h: tensor<f16>)
    attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
  // expected-remark@+1 {{marked for XLA or a TPU}}
  %xla = If(%p) name("xla") {Tcond = i1, Tin = [], Tout = [], then_branch = #tf_type.func<@for_xla, {}>, else_branch = #tf_type.func<@for_xla, {}>, _XlaMustCompile = true} : (tensor<i1>) -> ()
  // expected-remark@+1 {{XLA, a dataset or another executor}}
  %shared = If(%p) name("shared") {Tcond = i1, Tin = [], Tout = [], then_branch = #tf_type.func<@for_xla, {}>, else_branch = #tf_type.func<@for_xla, {}>} : (tensor<i1>) -> ()
  // expected-remark@+1 {{it is fed}}
  %fed = If(%p) name("fed") {Tcond = i1, Tin = [], Tout = [], then_branch = #tf_type.func<@empty, {}>, else_branch = #tf_type.func<@empty, {}>, tfg.fed} : (tensor<i1>) -> ()
  // expected-remark@+1 {{neither true nor false}}
  %half = If(%h) name("half") {Tcond = f16, Tin = [], Tout = [], then_branch = #tf_type.func<@empty, {}>, else_branch = #tf_type.func<@empty, {}>} : (tensor<f16>) -> ()
  // expected-remark@+1 {{its functions are missing}}
  %missing = If(%p) name("missing") {Tcond = i1, Tin = [], Tout = [], then_branch = #tf_type.func<@absent, {}>, else_branch = #tf_type.func<@absent, {}>} : (tensor<i1>) -> ()
  // expected-remark@+1 {{has TF1 control flow}}
  %v1 = If(%p) name("v1") {Tcond = i1, Tin = [], Tout = [], then_branch = #tf_type.func<@triggers, {}>, else_branch = #tf_type.func<@triggers, {}>} : (tensor<i1>) -> ()
  // expected-remark@+1 {{found by name}}
  %resource = If(%p) name("resource") {Tcond = i1, Tin = [], Tout = [], then_branch = #tf_type.func<@holds_table, {}>, else_branch = #tf_type.func<@holds_table, {}>} : (tensor<i1>) -> ()
  // expected-remark@+1 {{shares a seeded generator}}
  %seeded = If(%p) name("seeded") {Tcond = i1, Tin = [], Tout = [], then_branch = #tf_type.func<@draws, {}>, else_branch = #tf_type.func<@draws, {}>} : (tensor<i1>) -> ()
  // expected-remark@+1 {{generic or recursive}}
  %recursive = If(%p) name("recursive") {Tcond = i1, Tin = [], Tout = [], then_branch = #tf_type.func<@recurses, {}>, else_branch = #tf_type.func<@recurses, {}>} : (tensor<i1>) -> ()
  // expected-remark@+1 {{a TF1 loop needs a variable}}
  %serial, %ctl = While(%p) name("serial") {T = [i1], cond = #tf_type.func<@test, {}>, body = #tf_type.func<@same, {}>, parallel_iterations = 0 : i64} : (tensor<i1>) -> (tensor<i1>)
  // expected-remark@+1 {{also called for its value}}
  %both, %ctl2 = While(%p) name("both") {T = [i1], cond = #tf_type.func<@same, {}>, body = #tf_type.func<@same, {}>} : (tensor<i1>) -> (tensor<i1>)
  return
}
tfg.func @empty() {
  return
}
tfg.func @for_xla() {
  return
}
tfg.func @triggers() {
  %ctl = ControlTrigger name("trigger")
  return
}
tfg.func @holds_table() {
  %table, %ctl = HashTableV2 name("table") {key_dtype = i64, value_dtype = i64} : () -> (tensor<*x!tf_type.resource>)
  return
}
tfg.func @draws() {
  %shape, %ctl = Const name("shape") {dtype = i32, value = dense<1> : tensor<1xi32>} : () -> (tensor<1xi32>)
  %y, %ctl2 = RandomUniform(%shape) name("draw") {T = i32, dtype = f32, seed = 1 : i64} : (tensor<1xi32>) -> (tensor<1xf32>)
  return
}
tfg.func @recurses() {
  %ctl = PartitionedCall name("again") {Tin = [], Tout = [], f = #tf_type.func<@recurses, {}>}
  return
}
tfg.func @test(%p: tensor<i1>) -> (tensor<i1>) {
  return(%p) : tensor<i1>
}
tfg.func @same(%p: tensor<i1>) -> (tensor<i1>) {
  return(%p) : tensor<i1>
}

// -----

// CHECK: For({{.*}}name("for")
// CHECK: If({{.*}}name("gradient")
// CHECK-LABEL: tfg.func @has_regions(
// CHECK: If({{.*}}name("beside")
tfg.func @_mlir_lifted_graph(%p: tensor<i1>, %n: tensor<i32>)
    attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
  // expected-remark@+1 {{only If, Case and While are lowered}}
  %for = For(%n, %n, %n) name("for") {T = [], body = #tf_type.func<@step, {}>} : (tensor<i32>, tensor<i32>, tensor<i32>) -> ()
  // expected-remark@+1 {{a gradient of its own}}
  %gradient = If(%p) name("gradient") {Tcond = i1, Tin = [], Tout = [], then_branch = #tf_type.func<@differentiable, {}>, else_branch = #tf_type.func<@differentiable, {}>} : (tensor<i1>) -> ()
  return
}
tfg.func @has_regions(%p: tensor<i1>) {
  // expected-remark@+1 {{already has region ops}}
  %beside = If(%p) name("beside") {Tcond = i1, Tin = [], Tout = [], then_branch = #tf_type.func<@empty, {}>, else_branch = #tf_type.func<@empty, {}>} : (tensor<i1>) -> ()
  // expected-remark@+1 {{already has region ops}}
  %region = IfRegion %p then {
    yield
  } else {
    yield
  } : (tensor<i1>) -> ()
  return
}
tfg.func @step(%i: tensor<i32>) {
  return
}
tfg.func @differentiable() attributes {gradient = @empty} {
  return
}
tfg.func @empty() {
  return
}
