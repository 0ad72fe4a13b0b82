// RUN: split-file %s %t
// RUN: tfg-opt %t/graph.mlir -tfg-lift-graph-to-func='feeds=x,pair:1 fetches=run,y,y:0,pair control_rets=x' | FileCheck %s
// RUN: tfg-opt %t/graph.mlir -tfg-lift-graph-to-func='feeds=v fetches=v,^y' | FileCheck %s --check-prefix=REF
// RUN: tfg-opt %t/sinks.mlir -split-input-file -tfg-lift-graph-to-func=fetch-sinks | FileCheck %s --check-prefix=SINKS
// RUN: tfg-opt %t/names.mlir -verify-diagnostics -tfg-lift-graph-to-func='feeds=imagee,nothing_like_it fetches=logits,image:1'
// RUN: tfg-opt %t/count.mlir -split-input-file -verify-diagnostics -tfg-lift-graph-to-func | FileCheck %s --check-prefix=NONE

//--- graph.mlir
// Repeated names count once, and control results come last.
// CHECK: tfg.func @_mlir_lifted_graph(%x_0: tensor<f32> {tfg.lifted_value_attr = ["x", 0 : index], tfg.name = "x_0"},
// CHECK-NEXT: %pair_1: tensor<f32> {tfg.lifted_value_attr = ["pair", 1 : index], tfg.name = "pair_1"})
// CHECK: tfg.lifted_fetches = {{\[}}["y", 0 : index], ["pair", 0 : index], ["pair", 1 : index], ["run", -1 : index], ["x", -1 : index]]
// CHECK-SAME: tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>

// REF: %v_0: tensor<f32> {tfg.is_ref,
// REF: %[[Y:ctl[_0-9]*]] = Sub
// REF: return(%v_0) [%[[Y]]]
tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
  // CHECK-NEXT: %[[X:ctl[_0-9]*]] = Placeholder name("x") {tfg.fed}
  %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
  // CHECK-NEXT: %[[PAIR:.*]]:2, %{{.*}} = Unpack(%x_0) name("pair") {num = 2 : i64, tfg.fed}
  %pair:2, %pair.ctl = Unpack(%x) name("pair") {num = 2} : (tensor<f32>) -> (tensor<f32>, tensor<f32>)
  // CHECK-NEXT: %[[Y:.*]], %{{.*}} = Sub(%[[PAIR]]#0, %pair_1)
  %y, %y.ctl = Sub(%pair#0, %pair#1) name("y") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
  // CHECK-NEXT: %[[RUN_CTL:.*]] = NoOp [%[[X]]]
  %run = NoOp [%x.ctl] name("run")
  // CHECK-NEXT: name("v")
  %v, %v.ctl = VariableV2 name("v") : () -> (tensor<f32>)
  // CHECK-NEXT: return(%[[Y]], %[[PAIR]]#0, %pair_1) [%[[RUN_CTL]], %[[X]]]
}

//--- sinks.mlir
// Nodes inside a branch cannot be fetched, but the Merge after them can.
// SINKS: tfg.lifted_fetches = {{\[}}["m", 0 : index], ["m", 1 : index], ["run", -1 : index]]
tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
  %p, %p.ctl = Placeholder name("p") : () -> (tensor<i1>)
  %s:2, %s.ctl = Switch(%p, %p) name("s") : (tensor<i1>, tensor<i1>) -> (tensor<i1>, tensor<i1>)
  %pivot, %pivot.ctl = Identity(%s#1) name("pivot") : (tensor<i1>) -> (tensor<i1>)
  %tied = NoOp [%pivot.ctl] name("tied")
  %m:2, %m.ctl = Merge(%s#0, %s#1) name("m") {N = 2} : (tensor<i1>, tensor<i1>) -> (tensor<i1>, tensor<i32>)
  %run = NoOp [%s.ctl] name("run")
}

// -----

// SINKS: tfg.lifted_fetches = {{\[}}["exit", 0 : index]]
tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
  %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
  %enter, %enter.ctl = Enter(%x) name("enter") {frame_name = "loop"} : (tensor<f32>) -> (tensor<f32>)
  %inside, %inside.ctl = Neg(%enter) name("inside") : (tensor<f32>) -> (tensor<f32>)
  %exit, %exit.ctl = Exit(%enter) name("exit") : (tensor<f32>) -> (tensor<f32>)
}

// -----

// With no sink to fetch, nothing may be lost.
// SINKS: tfg.lifted_fetches = {{\[}}["x", 0 : index], ["enter", 0 : index]]
tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
  %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
  %enter, %enter.ctl = Enter(%x) name("enter") {frame_name = "loop"} : (tensor<f32>) -> (tensor<f32>)
}

//--- names.mlir
// expected-error @+3 {{unknown input 'imagee': the graph has no node 'imagee'; did you mean 'image'?}}
// expected-error-re @+2 {{unknown input 'nothing_like_it': the graph has no node 'nothing_like_it'{{$}}}}
// expected-error @+1 {{unknown output 'logits': the graph has no node 'logits'; did you mean 'model/head/logits'?}}
tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
  // expected-error @+1 {{unknown output 'image:1': Placeholder has 1 outputs}}
  %x, %x.ctl = Placeholder name("image") : () -> (tensor<f32>)
  %y, %y.ctl = Neg(%x) name("model/head/logits") : (tensor<f32>) -> (tensor<f32>)
}

//--- count.mlir
// NONE-NOT: _mlir_lifted_graph
// NONE: tfg.func @no_graph
// NONE-NOT: _mlir_lifted_graph
tfg.func @no_graph() { return }

// -----

tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {}
// expected-error @+1 {{expects a single GraphOp in the module}}
tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {}

// -----

tfg.func @_mlir_lifted_graph() { return }
// expected-error @+1 {{expects a single GraphOp in the module}}
tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {}
