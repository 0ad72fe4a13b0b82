// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-simplify-slices=explain | FileCheck %s
// RUN: tfg-opt %s -split-input-file -tfg-simplify-slices=skip=drop-whole-slice | FileCheck %s -check-prefix=SKIP

// CHECK-LABEL: tfg.func @drop_whole_slice(
// CHECK: return(%x)
// SKIP-LABEL: tfg.func @drop_whole_slice(
// SKIP: %[[C:.*]], %{{.*}} = Const {{.*}}dense<0> : tensor<1xi32>
// SKIP-NEXT: %[[C2:.*]], %{{.*}} = Const {{.*}}dense<0> : tensor<1xi32>
// SKIP-NEXT: %[[C3:.*]], %{{.*}} = Const {{.*}}dense<1> : tensor<1xi32>
// SKIP-NEXT: %[[STRIDED_SLICE:.*]], %{{.*}} = StridedSlice(%x, %[[C]], %[[C2]], %[[C3]]) name("strided_slice")
// SKIP-NEXT: return(%[[STRIDED_SLICE]])
tfg.func @drop_whole_slice(%x: tensor<?xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[0]> : tensor<1xi32>} : () -> (tensor<1xi32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<[0]> : tensor<1xi32>} : () -> (tensor<1xi32>)
  %c3, %c3.ctl = Const name("c3") {dtype = i32, value = dense<[1]> : tensor<1xi32>} : () -> (tensor<1xi32>)
  %strided_slice, %strided_slice.ctl = StridedSlice(%x, %c, %c2, %c3) name("strided_slice") {begin_mask = 1, end_mask = 1} : (tensor<?xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> (tensor<*xf32>)
  return(%strided_slice) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @reversing_slice_stays(
// CHECK: StridedSlice({{.*}}name("strided_slice")
tfg.func @reversing_slice_stays(%x: tensor<2xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[0]> : tensor<1xi32>} : () -> (tensor<1xi32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<[0]> : tensor<1xi32>} : () -> (tensor<1xi32>)
  %c3, %c3.ctl = Const name("c3") {dtype = i32, value = dense<[-1]> : tensor<1xi32>} : () -> (tensor<1xi32>)
  %strided_slice, %strided_slice.ctl = StridedSlice(%x, %c, %c2, %c3) name("strided_slice") {begin_mask = 1, end_mask = 1} : (tensor<2xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> (tensor<*xf32>)
  return(%strided_slice) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @merge_slices(
// CHECK: %[[CONST:.*]], %{{.*}} = Const {{.*}}dense<3> : tensor<1xi32>
// CHECK-NEXT: %[[CONST_1:.*]], %{{.*}} = Const {{.*}}dense<4> : tensor<1xi32>
// CHECK-NEXT: %[[SLICE2:.*]], %{{.*}} = Slice(%x, %[[CONST]], %[[CONST_1]]) name("slice2")
// CHECK-NEXT: return(%[[SLICE2]])
tfg.func @merge_slices(%x: tensor<9xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[1]> : tensor<1xi32>} : () -> (tensor<1xi32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<[6]> : tensor<1xi32>} : () -> (tensor<1xi32>)
  %slice, %slice.ctl = Slice(%x, %c, %c2) name("slice") : (tensor<9xf32>, tensor<1xi32>, tensor<1xi32>) -> (tensor<*xf32>)
  %c3, %c3.ctl = Const name("c3") {dtype = i32, value = dense<[2]> : tensor<1xi32>} : () -> (tensor<1xi32>)
  %c4, %c4.ctl = Const name("c4") {dtype = i32, value = dense<[-1]> : tensor<1xi32>} : () -> (tensor<1xi32>)
  %slice2, %slice2.ctl = Slice(%slice, %c3, %c4) name("slice2") : (tensor<*xf32>, tensor<1xi32>, tensor<1xi32>) -> (tensor<*xf32>)
  return(%slice2) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @shared_slice_stays(
// CHECK: Slice({{.*}}name("slice2")
tfg.func @shared_slice_stays(%x: tensor<9xf32> {tfg.name = "x"}) -> (tensor<*xf32>, tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[1]> : tensor<1xi32>} : () -> (tensor<1xi32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<[6]> : tensor<1xi32>} : () -> (tensor<1xi32>)
  %slice, %slice.ctl = Slice(%x, %c, %c2) name("slice") : (tensor<9xf32>, tensor<1xi32>, tensor<1xi32>) -> (tensor<*xf32>)
  %c3, %c3.ctl = Const name("c3") {dtype = i32, value = dense<[2]> : tensor<1xi32>} : () -> (tensor<1xi32>)
  %c4, %c4.ctl = Const name("c4") {dtype = i32, value = dense<[1]> : tensor<1xi32>} : () -> (tensor<1xi32>)
  // expected-remark @below {{merge-slices does not apply: the inner Slice has other users}}
  %slice2, %slice2.ctl = Slice(%slice, %c3, %c4) name("slice2") : (tensor<*xf32>, tensor<1xi32>, tensor<1xi32>) -> (tensor<*xf32>)
  return(%slice, %slice2) : tensor<*xf32>, tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @pick_from_pack(
// CHECK: return(%y)
tfg.func @pick_from_pack(%x: tensor<2xf32> {tfg.name = "x"}, %y: tensor<2xf32> {tfg.name = "y"}) -> (tensor<*xf32>) {
  %pack, %pack.ctl = Pack(%x, %y) name("pack") {N = 2} : (tensor<2xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[-1]> : tensor<1xi32>} : () -> (tensor<1xi32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<[0]> : tensor<1xi32>} : () -> (tensor<1xi32>)
  %c3, %c3.ctl = Const name("c3") {dtype = i32, value = dense<[1]> : tensor<1xi32>} : () -> (tensor<1xi32>)
  %strided_slice, %strided_slice.ctl = StridedSlice(%pack, %c, %c2, %c3) name("strided_slice") {shrink_axis_mask = 1} : (tensor<*xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> (tensor<*xf32>)
  return(%strided_slice) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @pick_across_pack_stays(
// CHECK: StridedSlice({{.*}}name("strided_slice")
tfg.func @pick_across_pack_stays(%x: tensor<2xf32> {tfg.name = "x"}, %y: tensor<2xf32> {tfg.name = "y"}) -> (tensor<*xf32>) {
  %pack, %pack.ctl = Pack(%x, %y) name("pack") {axis = 1, N = 2} : (tensor<2xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[0]> : tensor<1xi32>} : () -> (tensor<1xi32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<[1]> : tensor<1xi32>} : () -> (tensor<1xi32>)
  %c3, %c3.ctl = Const name("c3") {dtype = i32, value = dense<[1]> : tensor<1xi32>} : () -> (tensor<1xi32>)
  %strided_slice, %strided_slice.ctl = StridedSlice(%pack, %c, %c2, %c3) name("strided_slice") {shrink_axis_mask = 1} : (tensor<*xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> (tensor<*xf32>)
  return(%strided_slice) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @cancel_unpack_of_pack(
// CHECK: return(%x, %y)
tfg.func @cancel_unpack_of_pack(%x: tensor<2xf32> {tfg.name = "x"}, %y: tensor<2xf32> {tfg.name = "y"}) -> (tensor<*xf32>, tensor<*xf32>) {
  %pack, %pack.ctl = Pack(%x, %y) name("pack") {axis = 1, N = 2} : (tensor<2xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  %unpack:2, %unpack.ctl = Unpack(%pack) name("unpack") {axis = -1, num = 2} : (tensor<*xf32>) -> (tensor<*xf32>, tensor<*xf32>)
  return(%unpack#0, %unpack#1) : tensor<*xf32>, tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @unpack_on_other_axis_stays(
// CHECK: Unpack({{.*}}name("unpack")
tfg.func @unpack_on_other_axis_stays(%x: tensor<2xf32> {tfg.name = "x"}, %y: tensor<2xf32> {tfg.name = "y"}) -> (tensor<*xf32>, tensor<*xf32>) {
  %pack, %pack.ctl = Pack(%x, %y) name("pack") {N = 2} : (tensor<2xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  // expected-remark @below {{cancel-unpack-of-pack does not apply: the axes differ}}
  %unpack:2, %unpack.ctl = Unpack(%pack) name("unpack") {axis = 1, num = 2} : (tensor<*xf32>) -> (tensor<*xf32>, tensor<*xf32>)
  return(%unpack#0, %unpack#1) : tensor<*xf32>, tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @cancel_pack_of_unpack(
// CHECK: return(%x)
tfg.func @cancel_pack_of_unpack(%x: tensor<2x3xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %unpack:2, %unpack.ctl = Unpack(%x) name("unpack") {num = 2} : (tensor<2x3xf32>) -> (tensor<*xf32>, tensor<*xf32>)
  %pack, %pack.ctl = Pack(%unpack#0, %unpack#1) name("pack") {N = 2} : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%pack) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @pack_on_other_axis_stays(
// CHECK: Pack({{.*}}name("pack")
tfg.func @pack_on_other_axis_stays(%x: tensor<2x3xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %unpack:2, %unpack.ctl = Unpack(%x) name("unpack") {num = 2} : (tensor<2x3xf32>) -> (tensor<*xf32>, tensor<*xf32>)
  // expected-remark @below {{cancel-pack-of-unpack does not apply: the axes differ}}
  %pack, %pack.ctl = Pack(%unpack#0, %unpack#1) name("pack") {axis = 1, N = 2} : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%pack) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @cancel_split(
// CHECK: return(%x, %y)
tfg.func @cancel_split(%x: tensor<2xf32> {tfg.name = "x"}, %y: tensor<2xf32> {tfg.name = "y"}) -> (tensor<*xf32>, tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<0> : tensor<i32>} : () -> (tensor<i32>)
  %concat_v2, %concat_v2.ctl = ConcatV2(%x, %y, %c) name("concat_v2") {N = 2} : (tensor<2xf32>, tensor<2xf32>, tensor<i32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<0> : tensor<i32>} : () -> (tensor<i32>)
  %split:2, %split.ctl = Split(%c2, %concat_v2) name("split") {num_split = 2} : (tensor<i32>, tensor<*xf32>) -> (tensor<*xf32>, tensor<*xf32>)
  return(%split#0, %split#1) : tensor<*xf32>, tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @split_into_other_sizes_stays(
// CHECK: Split({{.*}}name("split")
tfg.func @split_into_other_sizes_stays(%x: tensor<1xf32> {tfg.name = "x"}, %y: tensor<3xf32> {tfg.name = "y"}) -> (tensor<*xf32>, tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<0> : tensor<i32>} : () -> (tensor<i32>)
  %concat_v2, %concat_v2.ctl = ConcatV2(%x, %y, %c) name("concat_v2") {N = 2} : (tensor<1xf32>, tensor<3xf32>, tensor<i32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<0> : tensor<i32>} : () -> (tensor<i32>)
  // expected-remark @below {{cancel-split does not apply: the pieces may have other sizes}}
  %split:2, %split.ctl = Split(%c2, %concat_v2) name("split") {num_split = 2} : (tensor<i32>, tensor<*xf32>) -> (tensor<*xf32>, tensor<*xf32>)
  return(%split#0, %split#1) : tensor<*xf32>, tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @cancel_concat_of_split(
// CHECK: return(%x)
tfg.func @cancel_concat_of_split(%x: tensor<2x3xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<0> : tensor<i32>} : () -> (tensor<i32>)
  %split:2, %split.ctl = Split(%c, %x) name("split") {num_split = 2} : (tensor<i32>, tensor<2x3xf32>) -> (tensor<*xf32>, tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<-2> : tensor<i32>} : () -> (tensor<i32>)
  %concat_v2, %concat_v2.ctl = ConcatV2(%split#0, %split#1, %c2) name("concat_v2") {N = 2} : (tensor<*xf32>, tensor<*xf32>, tensor<i32>) -> (tensor<*xf32>)
  return(%concat_v2) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @concat_on_other_axis_stays(
// CHECK: ConcatV2({{.*}}name("concat_v2")
tfg.func @concat_on_other_axis_stays(%x: tensor<2x3xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<0> : tensor<i32>} : () -> (tensor<i32>)
  %split:2, %split.ctl = Split(%c, %x) name("split") {num_split = 2} : (tensor<i32>, tensor<2x3xf32>) -> (tensor<*xf32>, tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<1> : tensor<i32>} : () -> (tensor<i32>)
  // expected-remark @below {{cancel-concat-of-split does not apply: the axes differ}}
  %concat_v2, %concat_v2.ctl = ConcatV2(%split#0, %split#1, %c2) name("concat_v2") {N = 2} : (tensor<*xf32>, tensor<*xf32>, tensor<i32>) -> (tensor<*xf32>)
  return(%concat_v2) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @flatten_concat(
// CHECK: %[[C2:.*]], %{{.*}} = Const {{.*}}dense<0> : tensor<i32>
// CHECK-NEXT: %[[CONCAT_V22:.*]], %{{.*}} = ConcatV2(%x, %y, %x, %[[C2]]) name("concat_v22")
// CHECK-NEXT: return(%[[CONCAT_V22]])
tfg.func @flatten_concat(%x: tensor<2xf32> {tfg.name = "x"}, %y: tensor<2xf32> {tfg.name = "y"}, %e: tensor<0xf32> {tfg.name = "e"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<0> : tensor<i32>} : () -> (tensor<i32>)
  %concat_v2, %concat_v2.ctl = ConcatV2(%y, %x, %c) name("concat_v2") {N = 2} : (tensor<2xf32>, tensor<2xf32>, tensor<i32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<0> : tensor<i32>} : () -> (tensor<i32>)
  %concat_v22, %concat_v22.ctl = ConcatV2(%x, %concat_v2, %e, %c2) name("concat_v22") {N = 3} : (tensor<2xf32>, tensor<*xf32>, tensor<0xf32>, tensor<i32>) -> (tensor<*xf32>)
  return(%concat_v22) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @shared_concat_stays(
// CHECK: ConcatV2({{.*}}name("concat_v22")
tfg.func @shared_concat_stays(%x: tensor<2xf32> {tfg.name = "x"}, %y: tensor<2xf32> {tfg.name = "y"}) -> (tensor<*xf32>, tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<0> : tensor<i32>} : () -> (tensor<i32>)
  %concat_v2, %concat_v2.ctl = ConcatV2(%x, %y, %c) name("concat_v2") {N = 2} : (tensor<2xf32>, tensor<2xf32>, tensor<i32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<0> : tensor<i32>} : () -> (tensor<i32>)
  %concat_v22, %concat_v22.ctl = ConcatV2(%x, %concat_v2, %c2) name("concat_v22") {N = 2} : (tensor<2xf32>, tensor<*xf32>, tensor<i32>) -> (tensor<*xf32>)
  return(%concat_v2, %concat_v22) : tensor<*xf32>, tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @gather_for_one_hot(
// CHECK: %[[CONST:.*]], %{{.*}} = Const {{.*}}dense<-1> : tensor<i32>
// CHECK-NEXT: %[[MAXIMUM:.*]], %{{.*}} = Maximum(%i, %[[CONST]]) name("mat_mul/Maximum")
// CHECK-NEXT: %[[CONST_1:.*]], %{{.*}} = Const {{.*}}dense<2> : tensor<i32>
// CHECK-NEXT: %[[MINIMUM:.*]], %{{.*}} = Minimum(%[[MAXIMUM]], %[[CONST_1]]) name("mat_mul/Minimum")
// CHECK-NEXT: %[[CONST_2:.*]], %{{.*}} = Const {{.*}}dense<3> : tensor<i32>
// CHECK-NEXT: %[[FLOORMOD:.*]], %{{.*}} = FloorMod(%[[MINIMUM]], %[[CONST_2]]) name("mat_mul/FloorMod")
// CHECK-NEXT: %[[CONST_3:.*]], %{{.*}} = Const {{.*}}dense<{{\[\[}}1.000000e+00], [2.000000e+00], [0.000000e+00]]> : tensor<3x1xf32>
// CHECK-NEXT: %[[MAT_MUL:.*]], %{{.*}} = Gather(%[[CONST_3]], %[[FLOORMOD]]) name("mat_mul")
// CHECK-NEXT: return(%[[MAT_MUL]])
tfg.func @gather_for_one_hot(%i: tensor<3xi32> {tfg.name = "i"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<2> : tensor<i32>} : () -> (tensor<i32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
  %c3, %c3.ctl = Const name("c3") {dtype = f32, value = dense<0.0> : tensor<f32>} : () -> (tensor<f32>)
  %one_hot, %one_hot.ctl = OneHot(%i, %c, %c2, %c3) name("one_hot") : (tensor<3xi32>, tensor<i32>, tensor<f32>, tensor<f32>) -> (tensor<*xf32>)
  %c4, %c4.ctl = Const name("c4") {dtype = f32, value = dense<[[1.0], [2.0]]> : tensor<2x1xf32>} : () -> (tensor<2x1xf32>)
  %mat_mul, %mat_mul.ctl = MatMul(%one_hot, %c4) name("mat_mul") : (tensor<*xf32>, tensor<2x1xf32>) -> (tensor<*xf32>)
  return(%mat_mul) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @gather_in_range(
// CHECK: %[[C:.*]], %{{.*}} = Const {{.*}}dense<2> : tensor<i32>
// CHECK-NEXT: %[[FLOOR_MOD:.*]], %{{.*}} = FloorMod(%i, %[[C]]) name("floor_mod")
// CHECK-NEXT: %[[C5:.*]], %{{.*}} = Const {{.*}}dense<{{\[\[}}1.000000e+00], [2.000000e+00]]> : tensor<2x1xf32>
// CHECK-NEXT: %[[MAT_MUL:.*]], %{{.*}} = Gather(%[[C5]], %[[FLOOR_MOD]]) name("mat_mul")
// CHECK-NEXT: return(%[[MAT_MUL]])
tfg.func @gather_in_range(%i: tensor<3xi32> {tfg.name = "i"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<2> : tensor<i32>} : () -> (tensor<i32>)
  %floor_mod, %floor_mod.ctl = FloorMod(%i, %c) name("floor_mod") : (tensor<3xi32>, tensor<i32>) -> (tensor<*xi32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<2> : tensor<i32>} : () -> (tensor<i32>)
  %c3, %c3.ctl = Const name("c3") {dtype = f32, value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
  %c4, %c4.ctl = Const name("c4") {dtype = f32, value = dense<0.0> : tensor<f32>} : () -> (tensor<f32>)
  %one_hot, %one_hot.ctl = OneHot(%floor_mod, %c2, %c3, %c4) name("one_hot") : (tensor<*xi32>, tensor<i32>, tensor<f32>, tensor<f32>) -> (tensor<*xf32>)
  %c5, %c5.ctl = Const name("c5") {dtype = f32, value = dense<[[1.0], [2.0]]> : tensor<2x1xf32>} : () -> (tensor<2x1xf32>)
  %mat_mul, %mat_mul.ctl = MatMul(%one_hot, %c5) name("mat_mul") : (tensor<*xf32>, tensor<2x1xf32>) -> (tensor<*xf32>)
  return(%mat_mul) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @smoothed_one_hot_stays(
// CHECK: MatMul({{.*}}name("mat_mul")
tfg.func @smoothed_one_hot_stays(%i: tensor<3xi32> {tfg.name = "i"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<2> : tensor<i32>} : () -> (tensor<i32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
  %c3, %c3.ctl = Const name("c3") {dtype = f32, value = dense<0.5> : tensor<f32>} : () -> (tensor<f32>)
  %one_hot, %one_hot.ctl = OneHot(%i, %c, %c2, %c3) name("one_hot") : (tensor<3xi32>, tensor<i32>, tensor<f32>, tensor<f32>) -> (tensor<*xf32>)
  %c4, %c4.ctl = Const name("c4") {dtype = f32, value = dense<[[1.0], [2.0]]> : tensor<2x1xf32>} : () -> (tensor<2x1xf32>)
  // expected-remark @below {{gather-for-one-hot does not apply: it is not a plain lookup of rows}}
  %mat_mul, %mat_mul.ctl = MatMul(%one_hot, %c4) name("mat_mul") : (tensor<*xf32>, tensor<2x1xf32>) -> (tensor<*xf32>)
  return(%mat_mul) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @table_with_infinity_stays(
// CHECK: MatMul({{.*}}name("mat_mul")
tfg.func @table_with_infinity_stays(%i: tensor<3xi32> {tfg.name = "i"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<2> : tensor<i32>} : () -> (tensor<i32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
  %c3, %c3.ctl = Const name("c3") {dtype = f32, value = dense<0.0> : tensor<f32>} : () -> (tensor<f32>)
  %one_hot, %one_hot.ctl = OneHot(%i, %c, %c2, %c3) name("one_hot") : (tensor<3xi32>, tensor<i32>, tensor<f32>, tensor<f32>) -> (tensor<*xf32>)
  %c4, %c4.ctl = Const name("c4") {dtype = f32, value = dense<[[1.0], [0x7F800000]]> : tensor<2x1xf32>} : () -> (tensor<2x1xf32>)
  // expected-remark @below {{gather-for-one-hot does not apply: the table may hold NaN or Inf, which spread to all rows}}
  %mat_mul, %mat_mul.ctl = MatMul(%one_hot, %c4) name("mat_mul") : (tensor<*xf32>, tensor<2x1xf32>) -> (tensor<*xf32>)
  return(%mat_mul) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @shared_one_hot_stays(
// CHECK: MatMul({{.*}}name("mat_mul")
tfg.func @shared_one_hot_stays(%i: tensor<3xi32> {tfg.name = "i"}) -> (tensor<*xf32>, tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<2> : tensor<i32>} : () -> (tensor<i32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
  %c3, %c3.ctl = Const name("c3") {dtype = f32, value = dense<0.0> : tensor<f32>} : () -> (tensor<f32>)
  %one_hot, %one_hot.ctl = OneHot(%i, %c, %c2, %c3) name("one_hot") : (tensor<3xi32>, tensor<i32>, tensor<f32>, tensor<f32>) -> (tensor<*xf32>)
  %c4, %c4.ctl = Const name("c4") {dtype = f32, value = dense<[[1.0], [2.0]]> : tensor<2x1xf32>} : () -> (tensor<2x1xf32>)
  // expected-remark @below {{gather-for-one-hot does not apply: the OneHot has other users}}
  %mat_mul, %mat_mul.ctl = MatMul(%one_hot, %c4) name("mat_mul") : (tensor<*xf32>, tensor<2x1xf32>) -> (tensor<*xf32>)
  return(%one_hot, %mat_mul) : tensor<*xf32>, tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @lookup_before_division_stays(
// CHECK: Reciprocal({{.*}}name("reciprocal")
tfg.func @lookup_before_division_stays(%i: tensor<3xi32> {tfg.name = "i"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<2> : tensor<i32>} : () -> (tensor<i32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
  %c3, %c3.ctl = Const name("c3") {dtype = f32, value = dense<0.0> : tensor<f32>} : () -> (tensor<f32>)
  %one_hot, %one_hot.ctl = OneHot(%i, %c, %c2, %c3) name("one_hot") : (tensor<3xi32>, tensor<i32>, tensor<f32>, tensor<f32>) -> (tensor<*xf32>)
  %c4, %c4.ctl = Const name("c4") {dtype = f32, value = dense<[[1.0], [-0.0]]> : tensor<2x1xf32>} : () -> (tensor<2x1xf32>)
  // expected-remark @below {{gather-for-one-hot does not apply: it may turn -0 into +0, which a later node can tell apart}}
  %mat_mul, %mat_mul.ctl = MatMul(%one_hot, %c4) name("mat_mul") : (tensor<*xf32>, tensor<2x1xf32>) -> (tensor<*xf32>)
  %reciprocal, %reciprocal.ctl = Reciprocal(%mat_mul) name("reciprocal") : (tensor<*xf32>) -> (tensor<*xf32>)
  return(%reciprocal) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @large_shared_table_stays(
// CHECK: MatMul({{.*}}name("mat_mul")
tfg.func @large_shared_table_stays(%i: tensor<3xi32> {tfg.name = "i"}) -> (tensor<2x4096xf32>, tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<1.0> : tensor<2x4096xf32>} : () -> (tensor<2x4096xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<2> : tensor<i32>} : () -> (tensor<i32>)
  %c3, %c3.ctl = Const name("c3") {dtype = f32, value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
  %c4, %c4.ctl = Const name("c4") {dtype = f32, value = dense<0.0> : tensor<f32>} : () -> (tensor<f32>)
  %one_hot, %one_hot.ctl = OneHot(%i, %c2, %c3, %c4) name("one_hot") : (tensor<3xi32>, tensor<i32>, tensor<f32>, tensor<f32>) -> (tensor<*xf32>)
  // expected-remark @below {{gather-for-one-hot does not apply: the table has other users, and an index may be out of range}}
  %mat_mul, %mat_mul.ctl = MatMul(%one_hot, %c) name("mat_mul") : (tensor<*xf32>, tensor<2x4096xf32>) -> (tensor<*xf32>)
  return(%c, %mat_mul) : tensor<2x4096xf32>, tensor<*xf32>
}
