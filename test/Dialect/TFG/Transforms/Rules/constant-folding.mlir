// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-constant-folding=explain | FileCheck %s
// RUN: tfg-opt %s -split-input-file -tfg-constant-folding=skip=fold-constants | FileCheck %s -check-prefix=SKIP

// CHECK-LABEL: tfg.func @fold_constants(
// CHECK: %[[ADD:.*]], %{{.*}} = Const {{.*}}dense<[3.000000e+00, 5.000000e+00]> : tensor<2xf32>
// CHECK-NEXT: return(%[[ADD]])
// SKIP-LABEL: tfg.func @fold_constants(
// SKIP: %[[C:.*]], %{{.*}} = Const {{.*}}dense<2.000000e+00> : tensor<f32>
// SKIP-NEXT: %[[C2:.*]], %{{.*}} = Const {{.*}}dense<[1.000000e+00, 3.000000e+00]> : tensor<2xf32>
// SKIP-NEXT: %[[ADD:.*]], %{{.*}} = Add(%[[C]], %[[C2]]) name("add")
// SKIP-NEXT: return(%[[ADD]])
tfg.func @fold_constants() -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<2.0> : tensor<f32>} : () -> (tensor<f32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<[1.0, 3.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  %add, %add.ctl = Add(%c, %c2) name("add") : (tensor<f32>, tensor<2xf32>) -> (tensor<*xf32>)
  return(%add) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @fold_keeps_control_inputs(
// CHECK: %[[EFFECT:.*]], %[[EFFECT_CTL:.*]] = Effect name("effect")
// CHECK-NEXT: %[[NEG:.*]], %{{.*}} = Const {{\[}}%[[EFFECT_CTL]]] {{.*}}dense<-2.000000e+00> : tensor<f32>
// CHECK-NEXT: return(%[[NEG]])
tfg.func @fold_keeps_control_inputs() -> (tensor<*xf32>) {
  %effect, %effect.ctl = Effect name("effect") : () -> (tensor<*xf32>)
  %c, %c.ctl = Const [%effect.ctl] name("c") {dtype = f32, value = dense<2.0> : tensor<f32>} : () -> (tensor<f32>)
  %neg, %neg.ctl = Neg(%c) name("neg") : (tensor<f32>) -> (tensor<*xf32>)
  return(%neg) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @fold_several_outputs(
// CHECK: %[[UNPACK:.*]], %{{.*}} = Const {{.*}}dense<1> : tensor<i32>
// CHECK-NEXT: %[[CONST:.*]], %{{.*}} = Const {{.*}}dense<2> : tensor<i32>
// CHECK-NEXT: return(%[[UNPACK]], %[[CONST]])
tfg.func @fold_several_outputs() -> (tensor<*xi32>, tensor<*xi32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[1, 2]> : tensor<2xi32>} : () -> (tensor<2xi32>)
  %unpack:2, %unpack.ctl = Unpack(%c) name("unpack") {num = 2} : (tensor<2xi32>) -> (tensor<*xi32>, tensor<*xi32>)
  return(%unpack#0, %unpack#1) : tensor<*xi32>, tensor<*xi32>
}

// -----

// CHECK-LABEL: tfg.func @large_result_stays(
// CHECK: Tile({{.*}}name("tile")
tfg.func @large_result_stays() -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[1.0, 2.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<[100000]> : tensor<1xi32>} : () -> (tensor<1xi32>)
  // expected-remark @below {{fold-constants does not apply: the result would enlarge the model}}
  %tile, %tile.ctl = Tile(%c, %c2) name("tile") : (tensor<2xf32>, tensor<1xi32>) -> (tensor<*xf32>)
  return(%tile) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @growth_over_budget_stays(
// CHECK: Tile({{.*}}name("tile")
tfg.func @growth_over_budget_stays() -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[1.0, 2.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<[4000]> : tensor<1xi32>} : () -> (tensor<1xi32>)
  // expected-remark @below {{fold-constants does not apply: the result would enlarge the model}}
  %tile, %tile.ctl = Tile(%c, %c2) name("tile") : (tensor<2xf32>, tensor<1xi32>) -> (tensor<*xf32>)
  return(%tile) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @large_splat_input_stays(
// CHECK: Sum({{.*}}name("sum")
tfg.func @large_splat_input_stays() -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<1.0> : tensor<10000000xf32>} : () -> (tensor<10000000xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<0> : tensor<i32>} : () -> (tensor<i32>)
  // expected-remark @below {{fold-constants does not apply: an input is too large to expand}}
  %sum, %sum.ctl = Sum(%c, %c2) name("sum") : (tensor<10000000xf32>, tensor<i32>) -> (tensor<*xf32>)
  return(%sum) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @failing_node_stays(
// CHECK: FloorDiv({{.*}}name("floor_div")
tfg.func @failing_node_stays() -> (tensor<*xi32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<1> : tensor<i32>} : () -> (tensor<i32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<0> : tensor<i32>} : () -> (tensor<i32>)
  // expected-remark @below {{fold-constants does not apply: it would fail, or TensorFlow's result is not certain}}
  %floor_div, %floor_div.ctl = FloorDiv(%c, %c2) name("floor_div") : (tensor<i32>, tensor<i32>) -> (tensor<*xi32>)
  return(%floor_div) : tensor<*xi32>
}

// -----

// CHECK-LABEL: tfg.func @random_draw_stays(
// CHECK: RandomUniform({{.*}}name("random_uniform")
tfg.func @random_draw_stays() -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[2]> : tensor<1xi32>} : () -> (tensor<1xi32>)
  %random_uniform, %random_uniform.ctl = RandomUniform(%c) name("random_uniform") {dtype = f32} : (tensor<1xi32>) -> (tensor<*xf32>)
  return(%random_uniform) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @foreign_attribute_stays(
// CHECK: Neg({{.*}}name("neg")
tfg.func @foreign_attribute_stays() -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
  %neg, %neg.ctl = Neg(%c) name("neg") {_XlaCompile = true} : (tensor<f32>) -> (tensor<*xf32>)
  return(%neg) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @fold_known_size(
// CHECK: %[[STRIDED_SLICE:.*]], %{{.*}} = Const {{.*}}dense<3> : tensor<i32>
// CHECK-NEXT: return(%[[STRIDED_SLICE]])
tfg.func @fold_known_size(%x: tensor<?x3xf32> {tfg.name = "x"}) -> (tensor<*xi32>) {
  %shape, %shape.ctl = Shape(%x) name("shape") : (tensor<?x3xf32>) -> (tensor<*xi32>)
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[1]> : tensor<1xi32>} : () -> (tensor<1xi32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<[2]> : tensor<1xi32>} : () -> (tensor<1xi32>)
  %c3, %c3.ctl = Const name("c3") {dtype = i32, value = dense<[1]> : tensor<1xi32>} : () -> (tensor<1xi32>)
  %strided_slice, %strided_slice.ctl = StridedSlice(%shape, %c, %c2, %c3) name("strided_slice") {shrink_axis_mask = 1} : (tensor<*xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> (tensor<*xi32>)
  return(%strided_slice) : tensor<*xi32>
}

// -----

// CHECK-LABEL: tfg.func @fold_empty_result(
// CHECK: %[[EXP:.*]], %{{.*}} = Const {{.*}}dense<> : tensor<0x3xf32>
// CHECK-NEXT: return(%[[EXP]])
tfg.func @fold_empty_result(%x: tensor<0x3xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %exp, %exp.ctl = Exp(%x) name("exp") : (tensor<0x3xf32>) -> (tensor<*xf32>)
  return(%exp) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @dynamic_shape_stays(
// CHECK: Shape({{.*}}name("shape")
tfg.func @dynamic_shape_stays(%x: tensor<?x3xf32> {tfg.name = "x"}) -> (tensor<*xi32>) {
  %shape, %shape.ctl = Shape(%x) name("shape") : (tensor<?x3xf32>) -> (tensor<*xi32>)
  return(%shape) : tensor<*xi32>
}

// -----

// CHECK-LABEL: tfg.func @fold_fill_like(
// CHECK: %[[ONES_LIKE:.*]], %{{.*}} = Const {{.*}}dense<1.000000e+00> : tensor<2xf32>
// CHECK-NEXT: return(%[[ONES_LIKE]])
tfg.func @fold_fill_like(%x: tensor<2xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %ones_like, %ones_like.ctl = OnesLike(%x) name("ones_like") : (tensor<2xf32>) -> (tensor<*xf32>)
  return(%ones_like) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @large_fill_like_stays(
// CHECK: ZerosLike({{.*}}name("zeros_like")
tfg.func @large_fill_like_stays(%x: tensor<100000xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  // expected-remark @below {{fold-fill-like does not apply: the result would enlarge the model}}
  %zeros_like, %zeros_like.ctl = ZerosLike(%x) name("zeros_like") : (tensor<100000xf32>) -> (tensor<*xf32>)
  return(%zeros_like) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @fold_into_fill(
// CHECK: %[[NEG:.*]], %{{.*}} = Const {{.*}}dense<-2.000000e+00> : tensor<f32>
// CHECK-NEXT: %[[NEG_:.*]], %{{.*}} = Fill(%s, %[[NEG]]) name("neg")
// CHECK-NEXT: return(%[[NEG_]])
tfg.func @fold_into_fill(%s: tensor<2xi32> {tfg.name = "s"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<2.0> : tensor<f32>} : () -> (tensor<f32>)
  %fill, %fill.ctl = Fill(%s, %c) name("fill") : (tensor<2xi32>, tensor<f32>) -> (tensor<*xf32>)
  %neg, %neg.ctl = Neg(%fill) name("neg") : (tensor<*xf32>) -> (tensor<*xf32>)
  return(%neg) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @fold_certain_floor(
// CHECK: %[[RANDOM_UNIFORM:.*]], %{{.*}} = RandomUniform(%s) name("random_uniform")
// CHECK-NEXT: %[[CONST:.*]], %{{.*}} = Const {{.*}}dense<1.000000e+00> : tensor<f32>
// CHECK-NEXT: %[[FLOOR:.*]], %{{.*}} = Fill(%s, %[[CONST]]) name("floor")
// CHECK-NEXT: return(%[[FLOOR]])
tfg.func @fold_certain_floor(%s: tensor<2xi32> {tfg.name = "s"}) -> (tensor<*xf32>) {
  %random_uniform, %random_uniform.ctl = RandomUniform(%s) name("random_uniform") {dtype = f32} : (tensor<2xi32>) -> (tensor<*xf32>)
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
  %add, %add.ctl = Add(%c, %random_uniform) name("add") : (tensor<f32>, tensor<*xf32>) -> (tensor<*xf32>)
  %floor, %floor.ctl = Floor(%add) name("floor") : (tensor<*xf32>) -> (tensor<*xf32>)
  return(%floor) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @fold_certain_comparison(
// CHECK: %[[RANDOM_UNIFORM:.*]], %{{.*}} = RandomUniform(%s) name("random_uniform")
// CHECK-NEXT: %[[CONST:.*]], %{{.*}} = Const {{.*}}dense<true> : tensor<i1>
// CHECK-NEXT: %[[GREATER_EQUAL:.*]], %{{.*}} = Fill(%s, %[[CONST]]) name("greater_equal")
// CHECK-NEXT: return(%[[GREATER_EQUAL]])
tfg.func @fold_certain_comparison(%s: tensor<2xi32> {tfg.name = "s"}) -> (tensor<*xi1>) {
  %random_uniform, %random_uniform.ctl = RandomUniform(%s) name("random_uniform") {dtype = f32} : (tensor<2xi32>) -> (tensor<*xf32>)
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<0.0> : tensor<f32>} : () -> (tensor<f32>)
  %greater_equal, %greater_equal.ctl = GreaterEqual(%random_uniform, %c) name("greater_equal") : (tensor<*xf32>, tensor<f32>) -> (tensor<*xi1>)
  return(%greater_equal) : tensor<*xi1>
}

// -----

// CHECK-LABEL: tfg.func @uncertain_draw_stays(
// CHECK: GreaterEqual({{.*}}name("greater_equal")
tfg.func @uncertain_draw_stays(%s: tensor<2xi32> {tfg.name = "s"}) -> (tensor<*xi1>) {
  %random_uniform, %random_uniform.ctl = RandomUniform(%s) name("random_uniform") {dtype = f32} : (tensor<2xi32>) -> (tensor<*xf32>)
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<0.5> : tensor<f32>} : () -> (tensor<f32>)
  %greater_equal, %greater_equal.ctl = GreaterEqual(%random_uniform, %c) name("greater_equal") : (tensor<*xf32>, tensor<f32>) -> (tensor<*xi1>)
  return(%greater_equal) : tensor<*xi1>
}

// -----

// CHECK-LABEL: tfg.func @fold_select(
// CHECK: return(%y)
tfg.func @fold_select(%x: tensor<2xf32> {tfg.name = "x"}, %y: tensor<2xf32> {tfg.name = "y"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i1, value = dense<false> : tensor<i1>} : () -> (tensor<i1>)
  %select_v2, %select_v2.ctl = SelectV2(%c, %x, %y) name("select_v2") : (tensor<i1>, tensor<2xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  return(%select_v2) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @fold_select_of_twins(
// CHECK: return(%x)
tfg.func @fold_select_of_twins(%p: tensor<2xi1> {tfg.name = "p"}, %x: tensor<2xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %select, %select.ctl = Select(%p, %x, %x) name("select") : (tensor<2xi1>, tensor<2xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  return(%select) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @broadcasting_select_stays(
// CHECK: SelectV2({{.*}}name("select_v2")
tfg.func @broadcasting_select_stays(%x: tensor<1xf32> {tfg.name = "x"}, %y: tensor<2xf32> {tfg.name = "y"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i1, value = dense<true> : tensor<i1>} : () -> (tensor<i1>)
  // expected-remark @below {{fold-select does not apply: the other operands may broadcast the chosen one}}
  %select_v2, %select_v2.ctl = SelectV2(%c, %x, %y) name("select_v2") : (tensor<i1>, tensor<1xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  return(%select_v2) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @fold_branch(
// CHECK: %[[STATELESS_IF:.*]], %{{.*}} = PartitionedCall(%x) name("stateless_if"){{.*}}f = #tf_type.func<@no
// CHECK-NEXT: return(%[[STATELESS_IF]])
tfg.func @fold_branch(%x: tensor<2xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i1, value = dense<false> : tensor<i1>} : () -> (tensor<i1>)
  %stateless_if, %stateless_if.ctl = StatelessIf(%c, %x) name("stateless_if") {Tcond = i1, Tin = [f32], Tout = [f32], then_branch = #tf_type.func<@yes, {}>, else_branch = #tf_type.func<@no, {}>, output_shapes = [#tf_type.shape<*>]} : (tensor<i1>, tensor<2xf32>) -> (tensor<*xf32>)
  return(%stateless_if) : tensor<*xf32>
}
tfg.func @yes(%x: tensor<2xf32>) -> (tensor<2xf32>) {
  return(%x) : tensor<2xf32>
}
tfg.func @no(%x: tensor<2xf32>) -> (tensor<2xf32>) {
  return(%x) : tensor<2xf32>
}

// -----

// CHECK-LABEL: tfg.func @call_avoids_a_clash(
// CHECK: PartitionedCall(%x) name("a/taken")
tfg.func @call_avoids_a_clash(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
  %c, %c.ctl = Const name("c") {dtype = i1, value = dense<true> : tensor<i1>} : () -> (tensor<i1>)
  %a, %a.ctl = StatelessIf(%c, %x) name("a") {Tcond = i1, Tin = [f32], Tout = [f32], _lower_using_switch_merge = true, then_branch = #tf_type.func<@sine, {}>, else_branch = #tf_type.func<@sine, {}>, output_shapes = []} : (tensor<i1>, tensor<f32>) -> (tensor<f32>)
  %y, %y.ctl = Cos(%a) name("a/n") : (tensor<f32>) -> (tensor<f32>)
  return(%y) : tensor<f32>
}
tfg.func @sine(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
  %n, %n.ctl = Sin(%x) name("n") : (tensor<f32>) -> (tensor<f32>)
  return(%n) : tensor<f32>
}

// -----

// CHECK-LABEL: module @fetched_if_with_a_clash_stays
// CHECK: StatelessIf(
module @fetched_if_with_a_clash_stays {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>, tensor<f32>) attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    %c, %c.ctl = Const name("c") {dtype = i1, value = dense<true> : tensor<i1>} : () -> (tensor<i1>)
    // expected-remark@+1 {{names would clash}}
    %a, %a.ctl = StatelessIf(%c, %x) name("a") {Tcond = i1, Tin = [f32], Tout = [f32], _lower_using_switch_merge = true, then_branch = #tf_type.func<@sine, {}>, else_branch = #tf_type.func<@sine, {}>, output_shapes = []} : (tensor<i1>, tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = Cos(%a) name("a/n") : (tensor<f32>) -> (tensor<f32>)
    return(%y, %a) : tensor<f32>, tensor<f32>
  }
  tfg.func @sine(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    %n, %n.ctl = Sin(%x) name("n") : (tensor<f32>) -> (tensor<f32>)
    return(%n) : tensor<f32>
  }
}
