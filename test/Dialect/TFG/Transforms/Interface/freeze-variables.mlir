// RUN: tfg-opt %s --split-input-file --tfg-lift-graph-to-func=fetches=y --tfg-freeze-variables --tfg-lower-func-to-graph \
// RUN:   | FileCheck %s --implicit-check-not=tfg.value

// CHECK-LABEL: tfg.graph
tfg.graph #tf_type.version<producer = 27, min_consumer = 0> {
  %i, %ctl = Placeholder name("i") {dtype = i32} : () -> (tensor<*xi32>)
  // CHECK: %[[V:.*]], %{{.*}} = Const device("/cpu:0") name("v") {dtype = f32, value = dense<[1.000000e+00, 2.000000e+00]> : tensor<2xf32>}
  %v, %ctl_0 = VarHandleOp device("/cpu:0") name("v") {dtype = f32, shape = #tf_type.shape<2>, tfg.value = dense<[1.0, 2.0]> : tensor<2xf32>} : () -> (tensor<*x!tf_type.resource>)
  // CHECK: %[[COPY:.*]], %{{.*}} = Identity(%[[V]]) name("copy") {T = f32}
  %copy, %ctl_1 = Identity(%v) name("copy") {T = !tf_type.resource} : (tensor<*x!tf_type.resource>) -> (tensor<*x!tf_type.resource>)
  // CHECK: Identity(%[[COPY]]) [%{{.*}}] name("y") {T = f32}
  %y, %ctl_2 = ReadVariableOp(%copy) [%ctl] name("y") {dtype = f32} : (tensor<*x!tf_type.resource>) -> (tensor<*xf32>)
  // CHECK: %[[AXIS:.*]], %{{.*}} = Const {{.*}}name("gather/axis") {dtype = i32, value = dense<1> : tensor<i32>}
  // CHECK: GatherV2(%[[V]], %{{.*}}, %[[AXIS]]) name("gather") {Taxis = i32, Tindices = i32, Tparams = f32, batch_dims = 1 : i64}
  %gather, %ctl_3 = ResourceGather(%v, %i) name("gather") {Tindices = i32, batch_dims = 1 : i64, dtype = f32} : (tensor<*x!tf_type.resource>, tensor<*xi32>) -> (tensor<*xf32>)
  // CHECK: GatherNd(%[[V]], %{{.*}}) name("nd") {Tindices = i32, Tparams = f32}
  %nd, %ctl_4 = ResourceGatherNd(%v, %i) name("nd") {Tindices = i32, dtype = f32} : (tensor<*x!tf_type.resource>, tensor<*xi32>) -> (tensor<*xf32>)
  // CHECK: Shape(%[[V]]) name("shape") {T = f32, out_type = i64}
  %shape, %ctl_5 = VariableShape(%v) name("shape") {out_type = i64} : (tensor<*x!tf_type.resource>) -> (tensor<*xi64>)
  // CHECK: Const {{.*}}name("ready") {dtype = i1, value = dense<true> : tensor<i1>}
  %ready, %ctl_6 = VarIsInitializedOp(%v) name("ready") : (tensor<*x!tf_type.resource>) -> (tensor<*xi1>)
}

// -----

// CHECK-LABEL: tfg.graph
tfg.graph #tf_type.version<producer = 27, min_consumer = 0> {
  %p, %ctl = Placeholder name("p") {dtype = i1} : () -> (tensor<*xi1>)
  // CHECK: %[[V:.*]], %{{.*}} = Const name("ref")
  %v, %ctl_0 = VariableV2 name("ref") {dtype = f32, shape = #tf_type.shape<>, tfg.value = dense<1.0> : tensor<f32>} : () -> (tensor<*xf32>)
  // CHECK: = Switch(%[[V]], %{{.*}}) name("switch") {T = f32}
  %switch:2, %ctl_1 = RefSwitch(%v, %p) name("switch") {T = f32} : (tensor<*xf32>, tensor<*xi1>) -> (tensor<*xf32>, tensor<*xf32>)
  %y:2, %ctl_2 = Merge(%switch#0, %switch#1) name("y") {N = 2 : i64, T = f32} : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>, tensor<*xi32>)
}

// -----

// CHECK-LABEL: tfg.graph
tfg.graph #tf_type.version<producer = 27, min_consumer = 0> {
  %v, %ctl = VarHandleOp name("v") {dtype = f32, shape = #tf_type.shape<>, tfg.value = dense<1.0> : tensor<f32>} : () -> (tensor<*x!tf_type.resource>)
  // CHECK: = PartitionedCall(%{{.*}}) name("y") {Tin = [f32], Tout = [f32], f =
  %y, %ctl_0 = StatefulPartitionedCall(%v) name("y") {Tin = [!tf_type.resource], Tout = [f32], _read_only_resource_inputs = [0], f = #tf_type.func<@read, {}>} : (tensor<*x!tf_type.resource>) -> (tensor<*xf32>)
}
// CHECK: tfg.func @read(%v: tensor<*xf32> {tfg.name = "v"})
// CHECK-NOT: is_stateful
// CHECK: Identity(%v) name("read")
tfg.func @read(%v: tensor<*x!tf_type.resource> {tfg.name = "v", tfg.handle_data = [tensor<f32>]}) -> (tensor<*xf32> {tfg.name = "y"}) attributes {is_stateful} {
  %y, %ctl = ReadVariableOp(%v) name("read") {dtype = f32} : (tensor<*x!tf_type.resource>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// Each of these stays.

// CHECK-LABEL: tfg.graph
tfg.graph #tf_type.version<producer = 27, min_consumer = 0> {
  %x, %ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<*xf32>)
  %i, %ctl_i = Placeholder name("i") {dtype = i32} : () -> (tensor<*xi32>)
  %p, %ctl_p = Placeholder name("p") {dtype = i1} : () -> (tensor<*xi1>)
  // CHECK: VarHandleOp name("y")
  %y, %ctl_0 = VarHandleOp name("y") {dtype = f32, shape = #tf_type.shape<>, tfg.value = dense<1.0> : tensor<f32>} : () -> (tensor<*x!tf_type.resource>)
  // CHECK: VarHandleOp name("no_value")
  %none, %ctl_1 = VarHandleOp name("no_value") {dtype = f32, shape = #tf_type.shape<>} : () -> (tensor<*x!tf_type.resource>)
  // CHECK: VarHandleOp name("shares_a_function")
  %shares, %ctl_2 = VarHandleOp name("shares_a_function") {dtype = f32, shape = #tf_type.shape<>, tfg.value = dense<1.0> : tensor<f32>} : () -> (tensor<*x!tf_type.resource>)
  %a, %ctl_3 = StatefulPartitionedCall(%none) name("a") {Tin = [!tf_type.resource], Tout = [f32], f = #tf_type.func<@read, {}>} : (tensor<*x!tf_type.resource>) -> (tensor<*xf32>)
  %b, %ctl_4 = StatefulPartitionedCall(%shares) name("b") {Tin = [!tf_type.resource], Tout = [f32], f = #tf_type.func<@read, {}>} : (tensor<*x!tf_type.resource>) -> (tensor<*xf32>)
  // CHECK: VariableV2 name("written_in_a_branch")
  %ref, %ctl_5 = VariableV2 name("written_in_a_branch") {dtype = f32, shape = #tf_type.shape<>, tfg.value = dense<1.0> : tensor<f32>} : () -> (tensor<*xf32>)
  %switch:2, %ctl_6 = RefSwitch(%ref, %p) name("switch") {T = f32} : (tensor<*xf32>, tensor<*xi1>) -> (tensor<*xf32>, tensor<*xf32>)
  %less, %ctl_7 = AssignSub(%switch#1, %x) name("less") {T = f32} : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  // CHECK: VarHandleOp name("written_by_an_alias")
  %aliased, %ctl_8 = VarHandleOp name("written_by_an_alias") {dtype = f32, shape = #tf_type.shape<>, shared_name = "s", tfg.value = dense<1.0> : tensor<f32>} : () -> (tensor<*x!tf_type.resource>)
  %alias, %ctl_9 = VarHandleOp name("alias") {dtype = f32, shape = #tf_type.shape<>, shared_name = "s", tfg.value = dense<1.0> : tensor<f32>} : () -> (tensor<*x!tf_type.resource>)
  %ctl_10 = AssignVariableOp(%alias, %x) name("assign") {dtype = f32} : tensor<*x!tf_type.resource>, tensor<*xf32>
  // CHECK: VariableV2 name("given_to_an_unknown_op")
  %unknown, %ctl_11 = VariableV2 name("given_to_an_unknown_op") {dtype = f32, shape = #tf_type.shape<>, tfg.value = dense<1.0> : tensor<f32>} : () -> (tensor<*xf32>)
  %ctl_12 = Mystery(%unknown) name("mystery") : tensor<*xf32>
  // CHECK: VarHandleOp name("read_as_another_dtype")
  %other, %ctl_13 = VarHandleOp name("read_as_another_dtype") {dtype = f32, shape = #tf_type.shape<>, tfg.value = dense<1.0> : tensor<f32>} : () -> (tensor<*x!tf_type.resource>)
  %int, %ctl_14 = ReadVariableOp(%other) name("int") {dtype = i32} : (tensor<*x!tf_type.resource>) -> (tensor<*xi32>)
  // CHECK: VarHandleOp name("negative_batch_dims")
  %table, %ctl_15 = VarHandleOp name("negative_batch_dims") {dtype = f32, shape = #tf_type.shape<2>, tfg.value = dense<1.0> : tensor<2xf32>} : () -> (tensor<*x!tf_type.resource>)
  %gather, %ctl_16 = ResourceGather(%table, %i) name("gather") {Tindices = i32, batch_dims = -1 : i64, dtype = f32} : (tensor<*x!tf_type.resource>, tensor<*xi32>) -> (tensor<*xf32>)
  // CHECK: VarHandleOp name("merged_with_an_input")
  %merged, %ctl_17 = VarHandleOp name("merged_with_an_input") {dtype = f32, shape = #tf_type.shape<>, tfg.value = dense<1.0> : tensor<f32>} : () -> (tensor<*x!tf_type.resource>)
  %given, %ctl_18 = Placeholder name("given") {dtype = !tf_type.resource} : () -> (tensor<*x!tf_type.resource>)
  %either:2, %ctl_19 = Merge(%merged, %given) name("either") {N = 2 : i64, T = !tf_type.resource} : (tensor<*x!tf_type.resource>, tensor<*x!tf_type.resource>) -> (tensor<*x!tf_type.resource>, tensor<*xi32>)
}
tfg.func @read(%v: tensor<*x!tf_type.resource> {tfg.name = "v"}) -> (tensor<*xf32> {tfg.name = "y"}) attributes {is_stateful} {
  %y, %ctl = ReadVariableOp(%v) name("read") {dtype = f32} : (tensor<*x!tf_type.resource>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}
