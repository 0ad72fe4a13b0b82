// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-simplify-layout=explain | FileCheck %s
// RUN: tfg-opt %s -split-input-file -tfg-simplify-layout=skip=drop-shape-no-op | FileCheck %s -check-prefix=SKIP

// CHECK-LABEL: tfg.func @drop_shape_no_op(
// CHECK: return(%x)
// SKIP-LABEL: tfg.func @drop_shape_no_op(
// SKIP: %[[C:.*]], %{{.*}} = Const {{.*}}dense<[-1, 3]> : tensor<2xi32>
// SKIP-NEXT: %[[RESHAPE:.*]], %{{.*}} = Reshape(%x, %[[C]]) name("reshape")
// SKIP-NEXT: return(%[[RESHAPE]])
tfg.func @drop_shape_no_op(%x: tensor<?x3xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[-1, 3]> : tensor<2xi32>} : () -> (tensor<2xi32>)
  %reshape, %reshape.ctl = Reshape(%x, %c) name("reshape") : (tensor<?x3xf32>, tensor<2xi32>) -> (tensor<*xf32>)
  return(%reshape) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @drop_pad_by_zeros(
// CHECK: return(%x)
tfg.func @drop_pad_by_zeros(%x: tensor<*xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[[0, 0]]> : tensor<1x2xi32>} : () -> (tensor<1x2xi32>)
  %pad, %pad.ctl = Pad(%x, %c) name("pad") : (tensor<*xf32>, tensor<1x2xi32>) -> (tensor<*xf32>)
  return(%pad) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @drop_unit_reverse(
// CHECK: return(%x)
tfg.func @drop_unit_reverse(%x: tensor<1x3xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[0]> : tensor<1xi32>} : () -> (tensor<1xi32>)
  %reverse_v2, %reverse_v2.ctl = ReverseV2(%x, %c) name("reverse_v2") : (tensor<1x3xf32>, tensor<1xi32>) -> (tensor<*xf32>)
  return(%reverse_v2) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @real_reverse_stays(
// CHECK: ReverseV2({{.*}}name("reverse_v2")
tfg.func @real_reverse_stays(%x: tensor<1x3xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[1]> : tensor<1xi32>} : () -> (tensor<1xi32>)
  %reverse_v2, %reverse_v2.ctl = ReverseV2(%x, %c) name("reverse_v2") : (tensor<1x3xf32>, tensor<1xi32>) -> (tensor<*xf32>)
  return(%reverse_v2) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @use_size(
// CHECK: %[[PROD:.*]], %{{.*}} = Size(%x) name("prod")
// CHECK-NEXT: return(%[[PROD]])
tfg.func @use_size(%x: tensor<*xf32> {tfg.name = "x"}) -> (tensor<*xi32>) {
  %shape, %shape.ctl = Shape(%x) name("shape") : (tensor<*xf32>) -> (tensor<*xi32>)
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<0> : tensor<i32>} : () -> (tensor<i32>)
  %prod, %prod.ctl = Prod(%shape, %c) name("prod") : (tensor<*xi32>, tensor<i32>) -> (tensor<*xi32>)
  return(%prod) : tensor<*xi32>
}

// -----

// CHECK-LABEL: tfg.func @product_that_keeps_its_axis_stays(
// CHECK: Prod({{.*}}name("prod")
tfg.func @product_that_keeps_its_axis_stays(%x: tensor<*xf32> {tfg.name = "x"}) -> (tensor<*xi32>) {
  %shape, %shape.ctl = Shape(%x) name("shape") : (tensor<*xf32>) -> (tensor<*xi32>)
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<0> : tensor<i32>} : () -> (tensor<i32>)
  %prod, %prod.ctl = Prod(%shape, %c) name("prod") {keep_dims = true} : (tensor<*xi32>, tensor<i32>) -> (tensor<*xi32>)
  return(%prod) : tensor<*xi32>
}

// -----

// CHECK-LABEL: tfg.func @fold_reshape_target(
// CHECK: %[[CONST:.*]], %{{.*}} = Const {{.*}}dense<[-1, 6]> : tensor<2xi32>
// CHECK-NEXT: %[[RESHAPE:.*]], %{{.*}} = Reshape(%x, %[[CONST]]) name("reshape")
// CHECK-NEXT: return(%[[RESHAPE]])
tfg.func @fold_reshape_target(%x: tensor<?x2x3xf32> {tfg.name = "x"}, %n: tensor<i32> {tfg.name = "n"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<6> : tensor<i32>} : () -> (tensor<i32>)
  %pack, %pack.ctl = Pack(%n, %c) name("pack") {N = 2} : (tensor<i32>, tensor<i32>) -> (tensor<*xi32>)
  %reshape, %reshape.ctl = Reshape(%x, %pack) name("reshape") : (tensor<?x2x3xf32>, tensor<*xi32>) -> (tensor<*xf32>)
  return(%reshape) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @two_unknown_sizes_stay(
// CHECK: Reshape({{.*}}name("reshape")
tfg.func @two_unknown_sizes_stay(%x: tensor<?x?xf32> {tfg.name = "x"}, %s: tensor<2xi32> {tfg.name = "s"}) -> (tensor<*xf32>) {
  // expected-remark @below {{fold-reshape-target does not apply: more than one size is unknown}}
  %reshape, %reshape.ctl = Reshape(%x, %s) name("reshape") : (tensor<?x?xf32>, tensor<2xi32>) -> (tensor<*xf32>)
  return(%reshape) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @merge_reshapes(
// CHECK: %[[CONST:.*]], %{{.*}} = Const {{.*}}dense<[1, 6]> : tensor<2xi32>
// CHECK-NEXT: %[[EXPAND_DIMS:.*]], %{{.*}} = Reshape(%x, %[[CONST]]) name("expand_dims")
// CHECK-NEXT: return(%[[EXPAND_DIMS]])
tfg.func @merge_reshapes(%x: tensor<2x3xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[6]> : tensor<1xi32>} : () -> (tensor<1xi32>)
  %reshape, %reshape.ctl = Reshape(%x, %c) name("reshape") : (tensor<2x3xf32>, tensor<1xi32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<0> : tensor<i32>} : () -> (tensor<i32>)
  %expand_dims, %expand_dims.ctl = ExpandDims(%reshape, %c2) name("expand_dims") : (tensor<*xf32>, tensor<i32>) -> (tensor<*xf32>)
  return(%expand_dims) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @reshapes_of_unknown_sizes_stay(
// CHECK: ExpandDims({{.*}}name("expand_dims2")
tfg.func @reshapes_of_unknown_sizes_stay(%x: tensor<?x?xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<0> : tensor<i32>} : () -> (tensor<i32>)
  %expand_dims, %expand_dims.ctl = ExpandDims(%x, %c) name("expand_dims") : (tensor<?x?xf32>, tensor<i32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<0> : tensor<i32>} : () -> (tensor<i32>)
  // expected-remark @below {{merge-reshapes does not apply: more than one size is unknown}}
  %expand_dims2, %expand_dims2.ctl = ExpandDims(%expand_dims, %c2) name("expand_dims2") : (tensor<*xf32>, tensor<i32>) -> (tensor<*xf32>)
  return(%expand_dims2) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @shared_reshape_stays(
// CHECK: ExpandDims({{.*}}name("expand_dims")
tfg.func @shared_reshape_stays(%x: tensor<2x3xf32> {tfg.name = "x"}) -> (tensor<*xf32>, tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[6]> : tensor<1xi32>} : () -> (tensor<1xi32>)
  %reshape, %reshape.ctl = Reshape(%x, %c) name("reshape") : (tensor<2x3xf32>, tensor<1xi32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<0> : tensor<i32>} : () -> (tensor<i32>)
  // expected-remark @below {{merge-reshapes does not apply: the inner node has other users}}
  %expand_dims, %expand_dims.ctl = ExpandDims(%reshape, %c2) name("expand_dims") : (tensor<*xf32>, tensor<i32>) -> (tensor<*xf32>)
  return(%reshape, %expand_dims) : tensor<*xf32>, tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @reshapes_that_may_be_empty_stay(
// CHECK: Reshape({{.*}}name("reshape2")
tfg.func @reshapes_that_may_be_empty_stay(%x: tensor<?x6xf32> {tfg.name = "x"}, %s: tensor<2xi32> {tfg.name = "s"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[-1, 3]> : tensor<2xi32>} : () -> (tensor<2xi32>)
  %reshape, %reshape.ctl = Reshape(%x, %c) name("reshape") : (tensor<?x6xf32>, tensor<2xi32>) -> (tensor<*xf32>)
  // expected-remark @below {{merge-reshapes does not apply: an empty input could get another shape}}
  // expected-remark @below {{fold-reshape-target does not apply: more than one size is unknown}}
  %reshape2, %reshape2.ctl = Reshape(%reshape, %s) name("reshape2") : (tensor<*xf32>, tensor<2xi32>) -> (tensor<*xf32>)
  return(%reshape2) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @merge_reshapes_around_unary(
// CHECK: %[[TANH:.*]], %{{.*}} = Tanh(%x) name("reshape2/Tanh")
// CHECK-NEXT: return(%[[TANH]])
tfg.func @merge_reshapes_around_unary(%x: tensor<2x3xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[6]> : tensor<1xi32>} : () -> (tensor<1xi32>)
  %reshape, %reshape.ctl = Reshape(%x, %c) name("reshape") : (tensor<2x3xf32>, tensor<1xi32>) -> (tensor<*xf32>)
  %tanh, %tanh.ctl = Tanh(%reshape) name("tanh") : (tensor<*xf32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<[2, 3]> : tensor<2xi32>} : () -> (tensor<2xi32>)
  %reshape2, %reshape2.ctl = Reshape(%tanh, %c2) name("reshape2") : (tensor<*xf32>, tensor<2xi32>) -> (tensor<*xf32>)
  return(%reshape2) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @shared_unary_stays(
// CHECK: Reshape({{.*}}name("reshape2")
tfg.func @shared_unary_stays(%x: tensor<2x3xf32> {tfg.name = "x"}) -> (tensor<*xf32>, tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[6]> : tensor<1xi32>} : () -> (tensor<1xi32>)
  %reshape, %reshape.ctl = Reshape(%x, %c) name("reshape") : (tensor<2x3xf32>, tensor<1xi32>) -> (tensor<*xf32>)
  %tanh, %tanh.ctl = Tanh(%reshape) name("tanh") : (tensor<*xf32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<[2, 3]> : tensor<2xi32>} : () -> (tensor<2xi32>)
  // expected-remark @below {{merge-reshapes-around-unary does not apply: an inner node has other users}}
  %reshape2, %reshape2.ctl = Reshape(%tanh, %c2) name("reshape2") : (tensor<*xf32>, tensor<2xi32>) -> (tensor<*xf32>)
  return(%tanh, %reshape2) : tensor<*xf32>, tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @unary_that_may_be_empty_stays(
// CHECK: Reshape({{.*}}name("reshape2")
tfg.func @unary_that_may_be_empty_stays(%x: tensor<?x6xf32> {tfg.name = "x"}, %s: tensor<2xi32> {tfg.name = "s"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[-1, 3]> : tensor<2xi32>} : () -> (tensor<2xi32>)
  %reshape, %reshape.ctl = Reshape(%x, %c) name("reshape") : (tensor<?x6xf32>, tensor<2xi32>) -> (tensor<*xf32>)
  %tanh, %tanh.ctl = Tanh(%reshape) name("tanh") : (tensor<*xf32>) -> (tensor<*xf32>)
  // expected-remark @below {{merge-reshapes-around-unary does not apply: an empty input could get another shape}}
  // expected-remark @below {{fold-reshape-target does not apply: more than one size is unknown}}
  %reshape2, %reshape2.ctl = Reshape(%tanh, %s) name("reshape2") : (tensor<*xf32>, tensor<2xi32>) -> (tensor<*xf32>)
  return(%reshape2) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @merge_transposes(
// CHECK: %[[CONST:.*]], %{{.*}} = Const {{.*}}dense<[1, 0, 2]> : tensor<3xi32>
// CHECK-NEXT: %[[TRANSPOSE2:.*]], %{{.*}} = Transpose(%x, %[[CONST]]) name("transpose2")
// CHECK-NEXT: return(%[[TRANSPOSE2]])
tfg.func @merge_transposes(%x: tensor<2x3x4xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[1, 2, 0]> : tensor<3xi32>} : () -> (tensor<3xi32>)
  %transpose, %transpose.ctl = Transpose(%x, %c) name("transpose") : (tensor<2x3x4xf32>, tensor<3xi32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<[0, 2, 1]> : tensor<3xi32>} : () -> (tensor<3xi32>)
  %transpose2, %transpose2.ctl = Transpose(%transpose, %c2) name("transpose2") : (tensor<*xf32>, tensor<3xi32>) -> (tensor<*xf32>)
  return(%transpose2) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @cancel_transposes(
// CHECK: return(%x)
tfg.func @cancel_transposes(%x: tensor<2x3xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[1, 0]> : tensor<2xi32>} : () -> (tensor<2xi32>)
  %transpose, %transpose.ctl = Transpose(%x, %c) name("transpose") : (tensor<2x3xf32>, tensor<2xi32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<[1, 0]> : tensor<2xi32>} : () -> (tensor<2xi32>)
  %transpose2, %transpose2.ctl = Transpose(%transpose, %c2) name("transpose2") : (tensor<*xf32>, tensor<2xi32>) -> (tensor<*xf32>)
  return(%transpose2) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @reshape_for_transpose(
// CHECK: %[[CONST:.*]], %{{.*}} = Const {{.*}}dense<[-1, 3, 1]> : tensor<3xi32>
// CHECK-NEXT: %[[TRANSPOSE:.*]], %{{.*}} = Reshape(%x, %[[CONST]]) name("transpose")
// CHECK-NEXT: return(%[[TRANSPOSE]])
tfg.func @reshape_for_transpose(%x: tensor<?x1x3xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[0, 2, 1]> : tensor<3xi32>} : () -> (tensor<3xi32>)
  %transpose, %transpose.ctl = Transpose(%x, %c) name("transpose") : (tensor<?x1x3xf32>, tensor<3xi32>) -> (tensor<*xf32>)
  return(%transpose) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @transpose_of_unknown_sizes_stays(
// CHECK: Transpose({{.*}}name("transpose")
tfg.func @transpose_of_unknown_sizes_stays(%x: tensor<?x1x?xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[0, 2, 1]> : tensor<3xi32>} : () -> (tensor<3xi32>)
  // expected-remark @below {{reshape-for-transpose does not apply: more than one size is unknown}}
  %transpose, %transpose.ctl = Transpose(%x, %c) name("transpose") : (tensor<?x1x?xf32>, tensor<3xi32>) -> (tensor<*xf32>)
  return(%transpose) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @sink_transpose(
// CHECK: %[[C2:.*]], %{{.*}} = Const {{.*}}dense<[1, 0]> : tensor<2xi32>
// CHECK-NEXT: %[[ADD:.*]], %{{.*}} = Add(%x, %y) name("add/Add")
// CHECK-NEXT: %[[ADD_:.*]], %{{.*}} = Transpose(%[[ADD]], %[[C2]]) name("add")
// CHECK-NEXT: return(%[[ADD_]])
tfg.func @sink_transpose(%x: tensor<2x3xf32> {tfg.name = "x"}, %y: tensor<2x3xf32> {tfg.name = "y"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[1, 0]> : tensor<2xi32>} : () -> (tensor<2xi32>)
  %transpose, %transpose.ctl = Transpose(%x, %c) name("transpose") : (tensor<2x3xf32>, tensor<2xi32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<[1, 0]> : tensor<2xi32>} : () -> (tensor<2xi32>)
  %transpose2, %transpose2.ctl = Transpose(%y, %c2) name("transpose2") : (tensor<2x3xf32>, tensor<2xi32>) -> (tensor<*xf32>)
  %add, %add.ctl = Add(%transpose, %transpose2) name("add") : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%add) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @sink_shared_transpose_to_its_inverse(
// CHECK: %[[C:.*]], %{{.*}} = Const {{.*}}dense<[1, 0]> : tensor<2xi32>
// CHECK-NEXT: %[[TRANSPOSE:.*]], %{{.*}} = Transpose(%x, %[[C]]) name("transpose")
// CHECK-NEXT: %[[EXP:.*]], %{{.*}} = Exp(%x) name("exp/Exp")
// CHECK-NEXT: return(%[[TRANSPOSE]], %[[EXP]])
tfg.func @sink_shared_transpose_to_its_inverse(%x: tensor<2x3xf32> {tfg.name = "x"}) -> (tensor<*xf32>, tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[1, 0]> : tensor<2xi32>} : () -> (tensor<2xi32>)
  %transpose, %transpose.ctl = Transpose(%x, %c) name("transpose") : (tensor<2x3xf32>, tensor<2xi32>) -> (tensor<*xf32>)
  %exp, %exp.ctl = Exp(%transpose) name("exp") : (tensor<*xf32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<[1, 0]> : tensor<2xi32>} : () -> (tensor<2xi32>)
  %transpose2, %transpose2.ctl = Transpose(%exp, %c2) name("transpose2") : (tensor<*xf32>, tensor<2xi32>) -> (tensor<*xf32>)
  return(%transpose, %transpose2) : tensor<*xf32>, tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @different_transposes_stay(
// CHECK: Add({{.*}}name("add")
tfg.func @different_transposes_stay(%x: tensor<2x2x2xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[1, 0, 2]> : tensor<3xi32>} : () -> (tensor<3xi32>)
  %transpose, %transpose.ctl = Transpose(%x, %c) name("transpose") : (tensor<2x2x2xf32>, tensor<3xi32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<[0, 2, 1]> : tensor<3xi32>} : () -> (tensor<3xi32>)
  %transpose2, %transpose2.ctl = Transpose(%x, %c2) name("transpose2") : (tensor<2x2x2xf32>, tensor<3xi32>) -> (tensor<*xf32>)
  // expected-remark @below {{sink-transpose does not apply: the operands are transposed differently}}
  %add, %add.ctl = Add(%transpose, %transpose2) name("add") : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%add) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @shared_transpose_stays(
// CHECK: ConcatV2({{.*}}name("concat_v2")
tfg.func @shared_transpose_stays(%x: tensor<2x3xf32> {tfg.name = "x"}) -> (tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[1, 0]> : tensor<2xi32>} : () -> (tensor<2xi32>)
  %transpose, %transpose.ctl = Transpose(%x, %c) name("transpose") : (tensor<2x3xf32>, tensor<2xi32>) -> (tensor<*xf32>)
  // expected-remark @below {{sink-transpose does not apply: the Transpose has other users}}
  %exp, %exp.ctl = Exp(%transpose) name("exp") : (tensor<*xf32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<[[1, 0], [0, 0]]> : tensor<2x2xi32>} : () -> (tensor<2x2xi32>)
  // expected-remark @below {{sink-transpose-through-pad does not apply: the Transpose has other users}}
  %pad, %pad.ctl = Pad(%transpose, %c2) name("pad") : (tensor<*xf32>, tensor<2x2xi32>) -> (tensor<*xf32>)
  %c3, %c3.ctl = Const name("c3") {dtype = i32, value = dense<0> : tensor<i32>} : () -> (tensor<i32>)
  // expected-remark @below {{sink-transpose-through-reduction does not apply: the Transpose has other users}}
  %sum, %sum.ctl = Sum(%transpose, %c3) name("sum") {keep_dims = true} : (tensor<*xf32>, tensor<i32>) -> (tensor<*xf32>)
  %c4, %c4.ctl = Const name("c4") {dtype = i32, value = dense<0> : tensor<i32>} : () -> (tensor<i32>)
  // expected-remark @below {{sink-transpose-through-concat does not apply: the Transpose has other users}}
  %concat_v2, %concat_v2.ctl = ConcatV2(%transpose, %transpose, %c4) name("concat_v2") {N = 2} : (tensor<*xf32>, tensor<*xf32>, tensor<i32>) -> (tensor<*xf32>)
  return(%transpose, %exp, %pad, %sum, %concat_v2) : tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @transpose_before_widening_stays(
// CHECK: Cast({{.*}}name("cast")
tfg.func @transpose_before_widening_stays(%x: tensor<2x3xf32> {tfg.name = "x"}) -> (tensor<*xf64>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[1, 0]> : tensor<2xi32>} : () -> (tensor<2xi32>)
  %transpose, %transpose.ctl = Transpose(%x, %c) name("transpose") : (tensor<2x3xf32>, tensor<2xi32>) -> (tensor<*xf32>)
  // expected-remark @below {{sink-transpose does not apply: sinking the Transpose would widen its element type from float32 to float64}}
  %cast, %cast.ctl = Cast(%transpose) name("cast") {SrcT = f32, DstT = f64} : (tensor<*xf32>) -> (tensor<*xf64>)
  return(%cast) : tensor<*xf64>
}

// -----

// CHECK-LABEL: tfg.func @transpose_before_broadcast_stays(
// CHECK: Add({{.*}}name("add")
tfg.func @transpose_before_broadcast_stays(%x: tensor<2x3x1xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[1, 0, 2]> : tensor<3xi32>} : () -> (tensor<3xi32>)
  %transpose, %transpose.ctl = Transpose(%x, %c) name("transpose") : (tensor<2x3x1xf32>, tensor<3xi32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<[1.0, 2.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  // expected-remark @below {{sink-transpose does not apply: the constant would broadcast the input of the Transpose}}
  %add, %add.ctl = Add(%transpose, %c2) name("add") : (tensor<*xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  return(%add) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @transpose_beside_variable_stays(
// CHECK: Add({{.*}}name("add")
tfg.func @transpose_beside_variable_stays(%x: tensor<2x3xf32> {tfg.name = "x"}, %y: tensor<3x2xf32> {tfg.name = "y"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[1, 0]> : tensor<2xi32>} : () -> (tensor<2xi32>)
  %transpose, %transpose.ctl = Transpose(%x, %c) name("transpose") : (tensor<2x3xf32>, tensor<2xi32>) -> (tensor<*xf32>)
  // expected-remark @below {{sink-transpose does not apply: another operand is not transposed}}
  %add, %add.ctl = Add(%transpose, %y) name("add") : (tensor<*xf32>, tensor<3x2xf32>) -> (tensor<*xf32>)
  return(%add) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @transpose_beside_shared_constant_stays(
// CHECK: Add({{.*}}name("add")
tfg.func @transpose_beside_shared_constant_stays(%x: tensor<64x64xf32> {tfg.name = "x"}) -> (tensor<64x64xf32>, tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<2.0> : tensor<64x64xf32>} : () -> (tensor<64x64xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<[1, 0]> : tensor<2xi32>} : () -> (tensor<2xi32>)
  %transpose, %transpose.ctl = Transpose(%x, %c2) name("transpose") : (tensor<64x64xf32>, tensor<2xi32>) -> (tensor<*xf32>)
  // expected-remark @below {{sink-transpose does not apply: the constant has other users}}
  %add, %add.ctl = Add(%transpose, %c) name("add") : (tensor<*xf32>, tensor<64x64xf32>) -> (tensor<*xf32>)
  return(%c, %add) : tensor<64x64xf32>, tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @sink_through_bias(
// CHECK: %[[C:.*]], %{{.*}} = Const {{.*}}dense<[0, 2, 1]> : tensor<3xi32>
// CHECK-NEXT: %[[C2:.*]], %{{.*}} = Const {{.*}}dense<[1.000000e+00, 2.000000e+00]> : tensor<2xf32>
// CHECK-NEXT: %[[BIASADD:.*]], %{{.*}} = BiasAdd(%x, %[[C2]]) name("bias_add/BiasAdd")
// CHECK-NEXT: %[[BIAS_ADD:.*]], %{{.*}} = Transpose(%[[BIASADD]], %[[C]]) name("bias_add")
// CHECK-NEXT: return(%[[BIAS_ADD]])
tfg.func @sink_through_bias(%x: tensor<2x3x2xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[0, 2, 1]> : tensor<3xi32>} : () -> (tensor<3xi32>)
  %transpose, %transpose.ctl = Transpose(%x, %c) name("transpose") : (tensor<2x3x2xf32>, tensor<3xi32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<[1.0, 2.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  %bias_add, %bias_add.ctl = BiasAdd(%transpose, %c2) name("bias_add") {data_format = "NCHW"} : (tensor<*xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  return(%bias_add) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @bias_on_inner_axis_stays(
// CHECK: BiasAdd({{.*}}name("bias_add")
tfg.func @bias_on_inner_axis_stays(%x: tensor<2x3xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[1, 0]> : tensor<2xi32>} : () -> (tensor<2xi32>)
  %transpose, %transpose.ctl = Transpose(%x, %c) name("transpose") : (tensor<2x3xf32>, tensor<2xi32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<[1.0, 2.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  // expected-remark @below {{sink-transpose-through-bias does not apply: the channels would not be last}}
  %bias_add, %bias_add.ctl = BiasAdd(%transpose, %c2) name("bias_add") : (tensor<*xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  return(%bias_add) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @shared_transpose_before_bias_stays(
// CHECK: BiasAdd({{.*}}name("bias_add")
tfg.func @shared_transpose_before_bias_stays(%x: tensor<2x3x2xf32> {tfg.name = "x"}) -> (tensor<*xf32>, tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[1, 0, 2]> : tensor<3xi32>} : () -> (tensor<3xi32>)
  %transpose, %transpose.ctl = Transpose(%x, %c) name("transpose") : (tensor<2x3x2xf32>, tensor<3xi32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<[1.0, 2.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  // expected-remark @below {{sink-transpose-through-bias does not apply: the Transpose has other users}}
  %bias_add, %bias_add.ctl = BiasAdd(%transpose, %c2) name("bias_add") : (tensor<*xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  return(%transpose, %bias_add) : tensor<*xf32>, tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @sink_through_pad(
// CHECK: %[[C:.*]], %{{.*}} = Const {{.*}}dense<[2, 0, 1]> : tensor<3xi32>
// CHECK-NEXT: %[[CONST:.*]], %{{.*}} = Const {{.*}}dense<{{\[\[}}3, 4], [5, 6], [1, 2]]> : tensor<3x2xi32>
// CHECK-NEXT: %[[PAD:.*]], %{{.*}} = Pad(%x, %[[CONST]]) name("pad/Pad")
// CHECK-NEXT: %[[PAD_:.*]], %{{.*}} = Transpose(%[[PAD]], %[[C]]) name("pad")
// CHECK-NEXT: return(%[[PAD_]])
tfg.func @sink_through_pad(%x: tensor<2x3x4xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[2, 0, 1]> : tensor<3xi32>} : () -> (tensor<3xi32>)
  %transpose, %transpose.ctl = Transpose(%x, %c) name("transpose") : (tensor<2x3x4xf32>, tensor<3xi32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<[[1, 2], [3, 4], [5, 6]]> : tensor<3x2xi32>} : () -> (tensor<3x2xi32>)
  %pad, %pad.ctl = Pad(%transpose, %c2) name("pad") : (tensor<*xf32>, tensor<3x2xi32>) -> (tensor<*xf32>)
  return(%pad) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @sink_through_concat(
// CHECK: %[[C:.*]], %{{.*}} = Const {{.*}}dense<[1, 0]> : tensor<2xi32>
// CHECK-NEXT: %[[CONST:.*]], %{{.*}} = Const {{.*}}dense<0> : tensor<i32>
// CHECK-NEXT: %[[CONCATV2:.*]], %{{.*}} = ConcatV2(%x, %y, %[[CONST]]) name("concat_v2/ConcatV2")
// CHECK-NEXT: %[[CONCAT_V2:.*]], %{{.*}} = Transpose(%[[CONCATV2]], %[[C]]) name("concat_v2")
// CHECK-NEXT: return(%[[CONCAT_V2]])
tfg.func @sink_through_concat(%x: tensor<2x3xf32> {tfg.name = "x"}, %y: tensor<2x3xf32> {tfg.name = "y"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[1, 0]> : tensor<2xi32>} : () -> (tensor<2xi32>)
  %transpose, %transpose.ctl = Transpose(%x, %c) name("transpose") : (tensor<2x3xf32>, tensor<2xi32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<[1, 0]> : tensor<2xi32>} : () -> (tensor<2xi32>)
  %transpose2, %transpose2.ctl = Transpose(%y, %c2) name("transpose2") : (tensor<2x3xf32>, tensor<2xi32>) -> (tensor<*xf32>)
  %c3, %c3.ctl = Const name("c3") {dtype = i32, value = dense<-1> : tensor<i32>} : () -> (tensor<i32>)
  %concat_v2, %concat_v2.ctl = ConcatV2(%transpose, %transpose2, %c3) name("concat_v2") {N = 2} : (tensor<*xf32>, tensor<*xf32>, tensor<i32>) -> (tensor<*xf32>)
  return(%concat_v2) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @concat_with_plain_operand_stays(
// CHECK: ConcatV2({{.*}}name("concat_v2")
tfg.func @concat_with_plain_operand_stays(%x: tensor<2x3xf32> {tfg.name = "x"}, %y: tensor<3x2xf32> {tfg.name = "y"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[1, 0]> : tensor<2xi32>} : () -> (tensor<2xi32>)
  %transpose, %transpose.ctl = Transpose(%x, %c) name("transpose") : (tensor<2x3xf32>, tensor<2xi32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<0> : tensor<i32>} : () -> (tensor<i32>)
  // expected-remark @below {{sink-transpose-through-concat does not apply: the operands are transposed differently}}
  %concat_v2, %concat_v2.ctl = ConcatV2(%transpose, %y, %c2) name("concat_v2") {N = 2} : (tensor<*xf32>, tensor<3x2xf32>, tensor<i32>) -> (tensor<*xf32>)
  return(%concat_v2) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @sink_through_reduction(
// CHECK: %[[CONST:.*]], %{{.*}} = Const {{.*}}dense<[1, 2]> : tensor<2xi32>
// CHECK-NEXT: %[[MEAN:.*]], %{{.*}} = Mean(%x, %[[CONST]]) name("mean")
// CHECK-NEXT: return(%[[MEAN]])
tfg.func @sink_through_reduction(%x: tensor<2x3x4x5xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[0, 3, 1, 2]> : tensor<4xi32>} : () -> (tensor<4xi32>)
  %transpose, %transpose.ctl = Transpose(%x, %c) name("transpose") : (tensor<2x3x4x5xf32>, tensor<4xi32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<[2, 3]> : tensor<2xi32>} : () -> (tensor<2xi32>)
  %mean, %mean.ctl = Mean(%transpose, %c2) name("mean") : (tensor<*xf32>, tensor<2xi32>) -> (tensor<*xf32>)
  return(%mean) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @transpose_in_matmul(
// CHECK: %[[MAT_MUL:.*]], %{{.*}} = MatMul(%x, %y) name("mat_mul"){{.*}}transpose_a = true
// CHECK-NEXT: return(%[[MAT_MUL]])
tfg.func @transpose_in_matmul(%x: tensor<2x3xf32> {tfg.name = "x"}, %y: tensor<2x3xf32> {tfg.name = "y"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[1, 0]> : tensor<2xi32>} : () -> (tensor<2xi32>)
  %transpose, %transpose.ctl = Transpose(%x, %c) name("transpose") : (tensor<2x3xf32>, tensor<2xi32>) -> (tensor<*xf32>)
  %mat_mul, %mat_mul.ctl = MatMul(%transpose, %y) name("mat_mul") : (tensor<*xf32>, tensor<2x3xf32>) -> (tensor<*xf32>)
  return(%mat_mul) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @complex_batched_product_stays(
// CHECK: BatchMatMulV2({{.*}}name("batch_mat_mul_v2")
tfg.func @complex_batched_product_stays(%x: tensor<2x2xcomplex<f32>> {tfg.name = "x"}) -> (tensor<*xcomplex<f32>>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[1, 0]> : tensor<2xi32>} : () -> (tensor<2xi32>)
  %transpose, %transpose.ctl = Transpose(%x, %c) name("transpose") : (tensor<2x2xcomplex<f32>>, tensor<2xi32>) -> (tensor<*xcomplex<f32>>)
  // expected-remark @below {{transpose-in-matmul does not apply: a batched product would also conjugate}}
  %batch_mat_mul_v2, %batch_mat_mul_v2.ctl = BatchMatMulV2(%transpose, %x) name("batch_mat_mul_v2") : (tensor<*xcomplex<f32>>, tensor<2x2xcomplex<f32>>) -> (tensor<*xcomplex<f32>>)
  return(%batch_mat_mul_v2) : tensor<*xcomplex<f32>>
}

// -----

// CHECK-LABEL: tfg.func @format_of_a_matrix(
// CHECK-NOT: NCHW
// CHECK: name("matrix")
// CHECK-NOT: NCHW
// CHECK: name("cube") {{.*}}"NCHW"
// CHECK: name("unknown") {{.*}}"NCHW"
tfg.func @format_of_a_matrix(%x: tensor<2x3xf32>, %y: tensor<2x3x4xf32>, %z: tensor<*xf32>, %b: tensor<3xf32>) -> (tensor<*xf32>, tensor<*xf32>, tensor<*xf32>) {
  %matrix:2 = BiasAdd(%x, %b) name("matrix") {data_format = "NCHW"} : (tensor<2x3xf32>, tensor<3xf32>) -> (tensor<*xf32>)
  %cube:2 = BiasAdd(%y, %b) name("cube") {data_format = "NCHW"} : (tensor<2x3x4xf32>, tensor<3xf32>) -> (tensor<*xf32>)
  %unknown:2 = BiasAdd(%z, %b) name("unknown") {data_format = "NCHW"} : (tensor<*xf32>, tensor<3xf32>) -> (tensor<*xf32>)
  return(%matrix, %cube, %unknown) : tensor<*xf32>, tensor<*xf32>, tensor<*xf32>
}
