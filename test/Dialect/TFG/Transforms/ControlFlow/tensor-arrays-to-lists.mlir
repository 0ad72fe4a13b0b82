// RUN: tfg-opt %s -split-input-file -tfg-tensor-arrays-to-lists | FileCheck %s

// CHECK-LABEL: tfg.func @input_is_a_tensor(
// CHECK-NOT: TensorList
// CHECK: %[[W:.*]], %{{.*}} = Identity(%x) {{.*}}name("w")
// CHECK: GatherV2(%[[W]], %n, %{{.*}}) name("y")
tfg.func @input_is_a_tensor(%x: tensor<?x3xf32> {tfg.name = "x"}, %n: tensor<i32> {tfg.name = "n"}, %i: tensor<?xi32> {tfg.name = "i"}, %p: tensor<i1> {tfg.name = "p"}) -> (tensor<*xf32>) {
  %a:2, %a.ctl = TensorArrayV3(%n) name("a") {dtype = f32} : (tensor<i32>) -> (tensor<*x!tf_type.resource>, tensor<*xf32>)
  %zero, %zero.ctl = Const name("zero") {dtype = i32, value = dense<0> : tensor<i32>} : () -> (tensor<i32>)
  %one, %one.ctl = Const name("one") {dtype = i32, value = dense<1> : tensor<i32>} : () -> (tensor<i32>)
  %all, %all.ctl = Range(%zero, %n, %one) name("all") : (tensor<i32>, tensor<i32>, tensor<i32>) -> (tensor<?xi32>)
  %w, %w.ctl = TensorArrayScatterV3(%a#0, %all, %x, %a#1) name("w") : (tensor<*x!tf_type.resource>, tensor<?xi32>, tensor<?x3xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %y, %y.ctl = TensorArrayReadV3(%a#0, %n, %w) name("y") : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @other_scatter_needs_a_list(
// CHECK: %[[A:.*]], %{{.*}} = TensorListReserve(
// CHECK: %[[W:.*]], %{{.*}} = TensorListScatterIntoExistingList(%[[A]], %x, %i) name("w")
// CHECK: TensorListGather(%[[W]], %i, %{{.*}}) name("y")
tfg.func @other_scatter_needs_a_list(%x: tensor<?x3xf32> {tfg.name = "x"}, %n: tensor<i32> {tfg.name = "n"}, %i: tensor<?xi32> {tfg.name = "i"}, %p: tensor<i1> {tfg.name = "p"}) -> (tensor<*xf32>) {
  %a:2, %a.ctl = TensorArrayV3(%n) name("a") {dtype = f32} : (tensor<i32>) -> (tensor<*x!tf_type.resource>, tensor<*xf32>)
  %w, %w.ctl = TensorArrayScatterV3(%a#0, %i, %x, %a#1) name("w") : (tensor<*x!tf_type.resource>, tensor<?xi32>, tensor<?x3xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %y, %y.ctl = TensorArrayGatherV3(%a#0, %i, %w) name("y") : (tensor<*x!tf_type.resource>, tensor<?xi32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @output_with_a_dynamic_batch(
// CHECK: Shape(%x)
// CHECK: %[[SHAPE:.*]], %{{.*}} = Pack(
// CHECK-NEXT: %[[A:.*]], %{{.*}} = TensorListReserve(%[[SHAPE]], %{{.*}}) name("a")
// CHECK-NEXT: %[[LOOP:.*]], %{{.*}} = WhileRegion(%[[A]])
// CHECK: TensorListSetItem({{.*}}name("w")
// CHECK: TensorListStack(%[[LOOP]], %[[SHAPE]]) name("y")
tfg.func @output_with_a_dynamic_batch(%x: tensor<?x3xf32> {tfg.name = "x"}, %n: tensor<i32> {tfg.name = "n"}, %i: tensor<?xi32> {tfg.name = "i"}, %p: tensor<i1> {tfg.name = "p"}) -> (tensor<*xf32>) {
  %a:2, %a.ctl = TensorArrayV3(%n) name("a") {dtype = f32} : (tensor<i32>) -> (tensor<*x!tf_type.resource>, tensor<*xf32>)
  %less, %less.ctl = Less(%n, %n) name("less") : (tensor<i32>, tensor<i32>) -> (tensor<i1>)
  %loop, %loop.ctl = WhileRegion(%a#1) {
  ^bb0(%f: tensor<*xf32>, %f.ctl: !tf_type.control):
    condition %less : tensor<i1> (%f) : tensor<*xf32>
  } do {
  ^bb0(%f: tensor<*xf32>, %f.ctl: !tf_type.control):
    %w, %w.ctl = TensorArrayWriteV3(%a#0, %n, %x, %f) name("w") : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<?x3xf32>, tensor<*xf32>) -> (tensor<*xf32>)
    yield(%w) : tensor<*xf32>
  } {parallel_iterations = 1} : (tensor<*xf32>) -> tensor<*xf32>
  %zero, %zero.ctl = Const name("zero") {dtype = i32, value = dense<0> : tensor<i32>} : () -> (tensor<i32>)
  %one, %one.ctl = Const name("one") {dtype = i32, value = dense<1> : tensor<i32>} : () -> (tensor<i32>)
  %all, %all.ctl = Range(%zero, %n, %one) name("all") : (tensor<i32>, tensor<i32>, tensor<i32>) -> (tensor<?xi32>)
  %y, %y.ctl = TensorArrayGatherV3(%a#0, %all, %loop) name("y") : (tensor<*x!tf_type.resource>, tensor<?xi32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @loop_that_may_stop_early_is_padded(
// CHECK: TensorListStack(
// CHECK: Fill(
// CHECK: Reshape({{.*}}name("y")
tfg.func @loop_that_may_stop_early_is_padded(%x: tensor<?x3xf32> {tfg.name = "x"}, %n: tensor<i32> {tfg.name = "n"}, %i: tensor<?xi32> {tfg.name = "i"}, %p: tensor<i1> {tfg.name = "p"}) -> (tensor<*xf32>) {
  %a:2, %a.ctl = TensorArrayV3(%n) name("a") {dtype = f32} : (tensor<i32>) -> (tensor<*x!tf_type.resource>, tensor<*xf32>)
  %loop, %loop.ctl = WhileRegion(%a#1) {
  ^bb0(%f: tensor<*xf32>, %f.ctl: !tf_type.control):
    condition %p : tensor<i1> (%f) : tensor<*xf32>
  } do {
  ^bb0(%f: tensor<*xf32>, %f.ctl: !tf_type.control):
    %w, %w.ctl = TensorArrayWriteV3(%a#0, %n, %x, %f) name("w") : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<?x3xf32>, tensor<*xf32>) -> (tensor<*xf32>)
    yield(%w) : tensor<*xf32>
  } {parallel_iterations = 1} : (tensor<*xf32>) -> tensor<*xf32>
  %zero, %zero.ctl = Const name("zero") {dtype = i32, value = dense<0> : tensor<i32>} : () -> (tensor<i32>)
  %one, %one.ctl = Const name("one") {dtype = i32, value = dense<1> : tensor<i32>} : () -> (tensor<i32>)
  %all, %all.ctl = Range(%zero, %n, %one) name("all") : (tensor<i32>, tensor<i32>, tensor<i32>) -> (tensor<?xi32>)
  %y, %y.ctl = TensorArrayGatherV3(%a#0, %all, %loop) name("y") : (tensor<*x!tf_type.resource>, tensor<?xi32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @size_waits_for_the_flow(
// CHECK: Identity(%n) [%{{.*}}] name("y")
tfg.func @size_waits_for_the_flow(%x: tensor<?x3xf32> {tfg.name = "x"}, %n: tensor<i32> {tfg.name = "n"}, %i: tensor<?xi32> {tfg.name = "i"}, %p: tensor<i1> {tfg.name = "p"}) -> (tensor<i32>) {
  %a:2, %a.ctl = TensorArrayV3(%n) name("a") {dtype = f32} : (tensor<i32>) -> (tensor<*x!tf_type.resource>, tensor<*xf32>)
  %w, %w.ctl = TensorArrayWriteV3(%a#0, %n, %x, %a#1) name("w") : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<?x3xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %y, %y.ctl = TensorArraySizeV3(%a#0, %w) name("y") : (tensor<*x!tf_type.resource>, tensor<*xf32>) -> (tensor<i32>)
  return(%y) : tensor<i32>
}

// -----

// CHECK-LABEL: tfg.func @write_waits_for_a_read(
// CHECK: TensorListGetItem({{.*}}name("r") {element_dtype = f32}
// CHECK: TensorListSetItem({{.*}}name("w2")
tfg.func @write_waits_for_a_read(%x: tensor<?x3xf32> {tfg.name = "x"}, %n: tensor<i32> {tfg.name = "n"}, %i: tensor<?xi32> {tfg.name = "i"}, %p: tensor<i1> {tfg.name = "p"}) -> (tensor<*xf32>) {
  %a:2, %a.ctl = TensorArrayV3(%n) name("a") {dtype = f32} : (tensor<i32>) -> (tensor<*x!tf_type.resource>, tensor<*xf32>)
  %w, %w.ctl = TensorArrayWriteV3(%a#0, %n, %x, %a#1) name("w") : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<?x3xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %r, %r.ctl = TensorArrayReadV3(%a#0, %n, %w) name("r") : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<*xf32>) -> (tensor<*xf32>)
  %w2, %w2.ctl = TensorArrayWriteV3(%a#0, %n, %r, %w) name("w2") : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %y, %y.ctl = TensorArrayReadV3(%a#0, %n, %w2) name("y") : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @dynamic_size_stays(
// CHECK: TensorArrayV3(
tfg.func @dynamic_size_stays(%x: tensor<?x3xf32> {tfg.name = "x"}, %n: tensor<i32> {tfg.name = "n"}, %i: tensor<?xi32> {tfg.name = "i"}, %p: tensor<i1> {tfg.name = "p"}) -> (tensor<*xf32>) {
  %a:2, %a.ctl = TensorArrayV3(%n) name("a") {dtype = f32, dynamic_size = true} : (tensor<i32>) -> (tensor<*x!tf_type.resource>, tensor<*xf32>)
  %w, %w.ctl = TensorArrayWriteV3(%a#0, %n, %x, %a#1) name("w") : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<?x3xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %y, %y.ctl = TensorArrayReadV3(%a#0, %n, %w) name("y") : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @variants_stay(
// CHECK: TensorArrayV3(
tfg.func @variants_stay(%x: tensor<?x3xf32> {tfg.name = "x"}, %n: tensor<i32> {tfg.name = "n"}, %i: tensor<?xi32> {tfg.name = "i"}, %p: tensor<i1> {tfg.name = "p"}) -> (tensor<*x!tf_type.variant>) {
  %a:2, %a.ctl = TensorArrayV3(%n) name("a") {dtype = !tf_type.variant} : (tensor<i32>) -> (tensor<*x!tf_type.resource>, tensor<*xf32>)
  %y, %y.ctl = TensorArrayReadV3(%a#0, %n, %a#1) name("y") : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<*xf32>) -> (tensor<*x!tf_type.variant>)
  return(%y) : tensor<*x!tf_type.variant>
}

// -----

// CHECK-LABEL: tfg.func @other_dtype_stays(
// CHECK: TensorArrayV3(
tfg.func @other_dtype_stays(%x: tensor<?x3xf32> {tfg.name = "x"}, %n: tensor<i32> {tfg.name = "n"}, %i: tensor<?xi32> {tfg.name = "i"}, %p: tensor<i1> {tfg.name = "p"}) -> (tensor<*xf32>) {
  %a:2, %a.ctl = TensorArrayV3(%n) name("a") {dtype = i32} : (tensor<i32>) -> (tensor<*x!tf_type.resource>, tensor<*xf32>)
  %w, %w.ctl = TensorArrayWriteV3(%a#0, %n, %x, %a#1) name("w") : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<?x3xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %y, %y.ctl = TensorArrayReadV3(%a#0, %n, %w) name("y") : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @size_in_a_variable_stays(
// CHECK: TensorArrayV3(
tfg.func @size_in_a_variable_stays(%x: tensor<?x3xf32> {tfg.name = "x"}, %n: tensor<i32> {tfg.name = "n"}, %i: tensor<?xi32> {tfg.name = "i"}, %p: tensor<i1> {tfg.name = "p"}) -> (tensor<*xf32>) {
  %v, %v.ctl = VariableV2 name("v") {dtype = i32, shape = #tf_type.shape<>} : () -> (tensor<i32>)
  %a:2, %a.ctl = TensorArrayV3(%v) name("a") {dtype = f32} : (tensor<i32>) -> (tensor<*x!tf_type.resource>, tensor<*xf32>)
  %w, %w.ctl = TensorArrayWriteV3(%a#0, %n, %x, %a#1) name("w") : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<?x3xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %y, %y.ctl = TensorArrayReadV3(%a#0, %n, %w) name("y") : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @fed_flow_stays(
// CHECK: TensorArrayV3(
tfg.func @fed_flow_stays(%x: tensor<?x3xf32> {tfg.name = "x"}, %n: tensor<i32> {tfg.name = "n"}, %i: tensor<?xi32> {tfg.name = "i"}, %p: tensor<i1> {tfg.name = "p"}) -> (tensor<*xf32>) {
  %a:2, %a.ctl = TensorArrayV3(%n) name("a") {dtype = f32} : (tensor<i32>) -> (tensor<*x!tf_type.resource>, tensor<*xf32>)
  %w, %w.ctl = TensorArrayWriteV3(%a#0, %n, %x, %a#1) name("w") {tfg.fed} : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<?x3xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %y, %y.ctl = TensorArrayReadV3(%a#0, %n, %w) name("y") : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @fetched_handle_stays(
// CHECK: TensorArrayV3(
tfg.func @fetched_handle_stays(%x: tensor<?x3xf32> {tfg.name = "x"}, %n: tensor<i32> {tfg.name = "n"}, %i: tensor<?xi32> {tfg.name = "i"}, %p: tensor<i1> {tfg.name = "p"}) -> (tensor<*x!tf_type.resource>) {
  %a:2, %a.ctl = TensorArrayV3(%n) name("a") {dtype = f32} : (tensor<i32>) -> (tensor<*x!tf_type.resource>, tensor<*xf32>)
  return(%a#0) : tensor<*x!tf_type.resource>
}

// -----

// CHECK-LABEL: tfg.func @fetched_flow_stays(
// CHECK: TensorArrayV3(
tfg.func @fetched_flow_stays(%x: tensor<?x3xf32> {tfg.name = "x"}, %n: tensor<i32> {tfg.name = "n"}, %i: tensor<?xi32> {tfg.name = "i"}, %p: tensor<i1> {tfg.name = "p"}) -> (tensor<*xf32>) {
  %a:2, %a.ctl = TensorArrayV3(%n) name("a") {dtype = f32} : (tensor<i32>) -> (tensor<*x!tf_type.resource>, tensor<*xf32>)
  %w, %w.ctl = TensorArrayWriteV3(%a#0, %n, %x, %a#1) name("w") : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<?x3xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%w) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @gradient_stays(
// CHECK: TensorArrayV3(
tfg.func @gradient_stays(%x: tensor<?x3xf32> {tfg.name = "x"}, %n: tensor<i32> {tfg.name = "n"}, %i: tensor<?xi32> {tfg.name = "i"}, %p: tensor<i1> {tfg.name = "p"}) -> (tensor<*xf32>) {
  %a:2, %a.ctl = TensorArrayV3(%n) name("a") {dtype = f32} : (tensor<i32>) -> (tensor<*x!tf_type.resource>, tensor<*xf32>)
  %w, %w.ctl = TensorArrayWriteV3(%a#0, %n, %x, %a#1) name("w") : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<?x3xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %y, %y.ctl = TensorArrayReadV3(%a#0, %n, %w) name("y") : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<*xf32>) -> (tensor<*xf32>)
  %g:2, %g.ctl = TensorArrayGradV3(%a#0, %w) name("g") {source = "s"} : (tensor<*x!tf_type.resource>, tensor<*xf32>) -> (tensor<*x!tf_type.resource>, tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @concat_stays(
// CHECK: TensorArrayV3(
tfg.func @concat_stays(%x: tensor<?x3xf32> {tfg.name = "x"}, %n: tensor<i32> {tfg.name = "n"}, %i: tensor<?xi32> {tfg.name = "i"}, %p: tensor<i1> {tfg.name = "p"}) -> (tensor<*xf32>) {
  %a:2, %a.ctl = TensorArrayV3(%n) name("a") {dtype = f32} : (tensor<i32>) -> (tensor<*x!tf_type.resource>, tensor<*xf32>)
  %w, %w.ctl = TensorArrayWriteV3(%a#0, %n, %x, %a#1) name("w") : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<?x3xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %y:2, %y.ctl = TensorArrayConcatV3(%a#0, %w) name("y") : (tensor<*x!tf_type.resource>, tensor<*xf32>) -> (tensor<*xf32>, tensor<*xi64>)
  return(%y#0) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @split_stays(
// CHECK: TensorArrayV3(
tfg.func @split_stays(%x: tensor<?x3xf32> {tfg.name = "x"}, %n: tensor<i32> {tfg.name = "n"}, %i: tensor<?xi32> {tfg.name = "i"}, %p: tensor<i1> {tfg.name = "p"}) -> (tensor<*xf32>) {
  %a:2, %a.ctl = TensorArrayV3(%n) name("a") {dtype = f32} : (tensor<i32>) -> (tensor<*x!tf_type.resource>, tensor<*xf32>)
  %l, %l.ctl = Cast(%i) name("l") : (tensor<?xi32>) -> (tensor<?xi64>)
  %w, %w.ctl = TensorArraySplitV3(%a#0, %x, %l, %a#1) name("w") : (tensor<*x!tf_type.resource>, tensor<?x3xf32>, tensor<?xi64>, tensor<*xf32>) -> (tensor<*xf32>)
  %y, %y.ctl = TensorArrayReadV3(%a#0, %n, %w) name("y") : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @flow_as_an_element_stays(
// CHECK: TensorArrayV3(
tfg.func @flow_as_an_element_stays(%x: tensor<?x3xf32> {tfg.name = "x"}, %n: tensor<i32> {tfg.name = "n"}, %i: tensor<?xi32> {tfg.name = "i"}, %p: tensor<i1> {tfg.name = "p"}) -> (tensor<*xf32>) {
  %a:2, %a.ctl = TensorArrayV3(%n) name("a") {dtype = f32} : (tensor<i32>) -> (tensor<*x!tf_type.resource>, tensor<*xf32>)
  %w, %w.ctl = TensorArrayWriteV3(%a#0, %n, %a#1, %a#1) name("w") : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %y, %y.ctl = TensorArrayReadV3(%a#0, %n, %w) name("y") : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @foreign_flow_stays(
// CHECK: TensorArrayV3(
tfg.func @foreign_flow_stays(%x: tensor<?x3xf32> {tfg.name = "x"}, %n: tensor<i32> {tfg.name = "n"}, %i: tensor<?xi32> {tfg.name = "i"}, %p: tensor<i1> {tfg.name = "p"}) -> (tensor<*xf32>) {
  %a:2, %a.ctl = TensorArrayV3(%n) name("a") {dtype = f32} : (tensor<i32>) -> (tensor<*x!tf_type.resource>, tensor<*xf32>)
  %w, %w.ctl = TensorArrayWriteV3(%a#0, %n, %x, %a#1) name("w") : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<?x3xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %f, %f.ctl = Neg(%x) name("f") : (tensor<?x3xf32>) -> (tensor<*xf32>)
  %y, %y.ctl = TensorArrayReadV3(%a#0, %n, %f) name("y") : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @forked_writes_stay(
// CHECK: TensorArrayV3(
tfg.func @forked_writes_stay(%x: tensor<?x3xf32> {tfg.name = "x"}, %n: tensor<i32> {tfg.name = "n"}, %i: tensor<?xi32> {tfg.name = "i"}, %p: tensor<i1> {tfg.name = "p"}) -> (tensor<*xf32>) {
  %a:2, %a.ctl = TensorArrayV3(%n) name("a") {dtype = f32} : (tensor<i32>) -> (tensor<*x!tf_type.resource>, tensor<*xf32>)
  %w, %w.ctl = TensorArrayWriteV3(%a#0, %n, %x, %a#1) name("w") : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<?x3xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %w2, %w2.ctl = TensorArrayWriteV3(%a#0, %n, %x, %a#1) name("w2") : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<?x3xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %y, %y.ctl = TensorArrayReadV3(%a#0, %n, %w) name("y") : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @overtaken_read_stays(
// CHECK: TensorArrayV3(
tfg.func @overtaken_read_stays(%x: tensor<?x3xf32> {tfg.name = "x"}, %n: tensor<i32> {tfg.name = "n"}, %i: tensor<?xi32> {tfg.name = "i"}, %p: tensor<i1> {tfg.name = "p"}) -> (tensor<*xf32>) {
  %a:2, %a.ctl = TensorArrayV3(%n) name("a") {dtype = f32} : (tensor<i32>) -> (tensor<*x!tf_type.resource>, tensor<*xf32>)
  %w, %w.ctl = TensorArrayWriteV3(%a#0, %n, %x, %a#1) name("w") : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<?x3xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %y, %y.ctl = TensorArrayReadV3(%a#0, %n, %a#1) name("y") : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @captured_flow_written_stays(
// CHECK: TensorArrayV3(
tfg.func @captured_flow_written_stays(%x: tensor<?x3xf32> {tfg.name = "x"}, %n: tensor<i32> {tfg.name = "n"}, %i: tensor<?xi32> {tfg.name = "i"}, %p: tensor<i1> {tfg.name = "p"}) -> (tensor<*xf32>) {
  %a:2, %a.ctl = TensorArrayV3(%n) name("a") {dtype = f32} : (tensor<i32>) -> (tensor<*x!tf_type.resource>, tensor<*xf32>)
  %loop, %loop.ctl = WhileRegion(%a#1) {
  ^bb0(%f: tensor<*xf32>, %f.ctl: !tf_type.control):
    condition %p : tensor<i1> (%f) : tensor<*xf32>
  } do {
  ^bb0(%f: tensor<*xf32>, %f.ctl: !tf_type.control):
    %w, %w.ctl = TensorArrayWriteV3(%a#0, %n, %x, %a#1) name("w") : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<?x3xf32>, tensor<*xf32>) -> (tensor<*xf32>)
    yield(%w) : tensor<*xf32>
  } {parallel_iterations = 1} : (tensor<*xf32>) -> tensor<*xf32>
  %y, %y.ctl = TensorArrayReadV3(%a#0, %n, %loop) name("y") : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @write_that_is_not_yielded_stays(
// CHECK: TensorArrayV3(
tfg.func @write_that_is_not_yielded_stays(%x: tensor<?x3xf32> {tfg.name = "x"}, %n: tensor<i32> {tfg.name = "n"}, %i: tensor<?xi32> {tfg.name = "i"}, %p: tensor<i1> {tfg.name = "p"}) -> (tensor<*xf32>) {
  %a:2, %a.ctl = TensorArrayV3(%n) name("a") {dtype = f32} : (tensor<i32>) -> (tensor<*x!tf_type.resource>, tensor<*xf32>)
  %loop, %loop.ctl = WhileRegion(%a#1) {
  ^bb0(%f: tensor<*xf32>, %f.ctl: !tf_type.control):
    condition %p : tensor<i1> (%f) : tensor<*xf32>
  } do {
  ^bb0(%f: tensor<*xf32>, %f.ctl: !tf_type.control):
    %w, %w.ctl = TensorArrayWriteV3(%a#0, %n, %x, %f) name("w") : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<?x3xf32>, tensor<*xf32>) -> (tensor<*xf32>)
    yield(%a#1) : tensor<*xf32>
  } {parallel_iterations = 1} : (tensor<*xf32>) -> tensor<*xf32>
  %y, %y.ctl = TensorArrayReadV3(%a#0, %n, %loop) name("y") : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @read_in_a_condition_stays(
// CHECK: TensorArrayV3(
tfg.func @read_in_a_condition_stays(%x: tensor<?x3xf32> {tfg.name = "x"}, %n: tensor<i32> {tfg.name = "n"}, %i: tensor<?xi32> {tfg.name = "i"}, %p: tensor<i1> {tfg.name = "p"}) -> (tensor<*xf32>) {
  %a:2, %a.ctl = TensorArrayV3(%n) name("a") {dtype = f32} : (tensor<i32>) -> (tensor<*x!tf_type.resource>, tensor<*xf32>)
  %loop, %loop.ctl = WhileRegion(%a#1) {
  ^bb0(%f: tensor<*xf32>, %f.ctl: !tf_type.control):
    %r, %r.ctl = TensorArrayReadV3(%a#0, %n, %f) name("r") : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<*xf32>) -> (tensor<*xf32>)
    condition %p : tensor<i1> (%f) : tensor<*xf32>
  } do {
  ^bb0(%f: tensor<*xf32>, %f.ctl: !tf_type.control):
    %w, %w.ctl = TensorArrayWriteV3(%a#0, %n, %x, %f) name("w") : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<?x3xf32>, tensor<*xf32>) -> (tensor<*xf32>)
    yield(%w) : tensor<*xf32>
  } {parallel_iterations = 1} : (tensor<*xf32>) -> tensor<*xf32>
  %y, %y.ctl = TensorArrayReadV3(%a#0, %n, %loop) name("y") : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @conflicting_shapes_stay(
// CHECK: TensorArrayV3(
tfg.func @conflicting_shapes_stay(%x: tensor<?x3xf32> {tfg.name = "x"}, %n: tensor<i32> {tfg.name = "n"}, %i: tensor<?xi32> {tfg.name = "i"}, %p: tensor<i1> {tfg.name = "p"}) -> (tensor<*xf32>) {
  %a:2, %a.ctl = TensorArrayV3(%n) name("a") {dtype = f32, element_shape = #tf_type.shape<2x4>} : (tensor<i32>) -> (tensor<*x!tf_type.resource>, tensor<*xf32>)
  %w, %w.ctl = TensorArrayWriteV3(%a#0, %n, %x, %a#1) name("w") : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<?x3xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %y, %y.ctl = TensorArrayReadV3(%a#0, %n, %w) name("y") : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @partial_gather_of_unknown_shape_stays(
// CHECK: TensorArrayV3(
tfg.func @partial_gather_of_unknown_shape_stays(%x: tensor<?x3xf32> {tfg.name = "x"}, %n: tensor<i32> {tfg.name = "n"}, %i: tensor<?xi32> {tfg.name = "i"}, %p: tensor<i1> {tfg.name = "p"}) -> (tensor<*xf32>) {
  %a:2, %a.ctl = TensorArrayV3(%n) name("a") {dtype = f32} : (tensor<i32>) -> (tensor<*x!tf_type.resource>, tensor<*xf32>)
  %u, %u.ctl = Unknown name("u") : () -> (tensor<*xf32>)
  %w, %w.ctl = TensorArrayWriteV3(%a#0, %n, %u, %a#1) name("w") : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %y, %y.ctl = TensorArrayGatherV3(%a#0, %i, %w) name("y") : (tensor<*x!tf_type.resource>, tensor<?xi32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @beside_tf1_control_flow_stays(
// CHECK: TensorArrayV3(
tfg.func @beside_tf1_control_flow_stays(%x: tensor<?x3xf32> {tfg.name = "x"}, %n: tensor<i32> {tfg.name = "n"}, %i: tensor<?xi32> {tfg.name = "i"}, %p: tensor<i1> {tfg.name = "p"}) -> (tensor<*xf32>) {
  %a:2, %a.ctl = TensorArrayV3(%n) name("a") {dtype = f32} : (tensor<i32>) -> (tensor<*x!tf_type.resource>, tensor<*xf32>)
  %w, %w.ctl = TensorArrayWriteV3(%a#0, %n, %x, %a#1) name("w") : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<?x3xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %y, %y.ctl = TensorArrayReadV3(%a#0, %n, %w) name("y") : (tensor<*x!tf_type.resource>, tensor<i32>, tensor<*xf32>) -> (tensor<*xf32>)
  %s:2, %s.ctl = Switch(%y, %p) name("s") : (tensor<*xf32>, tensor<i1>) -> (tensor<*xf32>, tensor<*xf32>)
  return(%s#0) : tensor<*xf32>
}
