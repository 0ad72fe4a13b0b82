// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-simplify-convolutions=explain | FileCheck %s
// RUN: tfg-opt %s -split-input-file -tfg-simplify-convolutions=fast-math | FileCheck %s -check-prefix=FAST
// RUN: tfg-opt %s -split-input-file -tfg-simplify-convolutions=skip=pad-in-convolution | FileCheck %s -check-prefix=SKIP

// CHECK-LABEL: tfg.func @pad_becomes_same(
// CHECK: %[[C2:.*]], %{{.*}} = Const {{.*}}dense<2.000000e+00> : tensor<3x3x1x1xf32>
// CHECK-NEXT: %[[CONV2D:.*]], %{{.*}} = Conv2D(%x, %[[C2]]) name("conv2d"){{.*}}padding = "SAME"
// CHECK-NEXT: return(%[[CONV2D]])
// SKIP-LABEL: tfg.func @pad_becomes_same(
// SKIP: %[[C:.*]], %{{.*}} = Const {{.*}}dense<{{\[\[}}0, 0], [1, 1], [1, 1], [0, 0]]> : tensor<4x2xi32>
// SKIP-NEXT: %[[PAD:.*]], %{{.*}} = Pad(%x, %[[C]]) name("pad")
// SKIP-NEXT: %[[C2:.*]], %{{.*}} = Const {{.*}}dense<2.000000e+00> : tensor<3x3x1x1xf32>
// SKIP-NEXT: %[[CONV2D:.*]], %{{.*}} = Conv2D(%[[PAD]], %[[C2]]) name("conv2d"){{.*}}padding = "VALID"
// SKIP-NEXT: return(%[[CONV2D]])
tfg.func @pad_becomes_same(%x: tensor<1x4x4x1xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[[0, 0], [1, 1], [1, 1], [0, 0]]> : tensor<4x2xi32>} : () -> (tensor<4x2xi32>)
  %pad, %pad.ctl = Pad(%x, %c) name("pad") : (tensor<1x4x4x1xf32>, tensor<4x2xi32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<2.0> : tensor<3x3x1x1xf32>} : () -> (tensor<3x3x1x1xf32>)
  %conv2d, %conv2d.ctl = Conv2D(%pad, %c2) name("conv2d") {strides = [1, 1, 1, 1], padding = "VALID"} : (tensor<*xf32>, tensor<3x3x1x1xf32>) -> (tensor<*xf32>)
  return(%conv2d) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @pad_becomes_explicit(
// CHECK: %[[C2:.*]], %{{.*}} = Const {{.*}}dense<2.000000e+00> : tensor<3x3x1x1xf32>
// CHECK-NEXT: %[[CONV2D:.*]], %{{.*}} = Conv2D(%x, %[[C2]]) name("conv2d"){{.*}}explicit_paddings = [0, 0, 2, 0, 0, 1, 0, 0]{{.*}}padding = "EXPLICIT"
// CHECK-NEXT: return(%[[CONV2D]])
tfg.func @pad_becomes_explicit(%x: tensor<1x4x4x1xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[[0, 0], [2, 0], [0, 1], [0, 0]]> : tensor<4x2xi32>} : () -> (tensor<4x2xi32>)
  %pad, %pad.ctl = Pad(%x, %c) name("pad") : (tensor<1x4x4x1xf32>, tensor<4x2xi32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<2.0> : tensor<3x3x1x1xf32>} : () -> (tensor<3x3x1x1xf32>)
  %conv2d, %conv2d.ctl = Conv2D(%pad, %c2) name("conv2d") {strides = [1, 1, 1, 1], padding = "VALID"} : (tensor<*xf32>, tensor<3x3x1x1xf32>) -> (tensor<*xf32>)
  return(%conv2d) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @wide_pad_stays(
// CHECK: %[[PAD:.*]], %{{.*}} = Pad(
// CHECK: Conv2D(%[[PAD]], {{.*}}padding = "VALID"
tfg.func @wide_pad_stays(%x: tensor<1x4x4x1xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[[0, 0], [3, 0], [0, 1], [0, 0]]> : tensor<4x2xi32>} : () -> (tensor<4x2xi32>)
  %pad, %pad.ctl = Pad(%x, %c) name("pad") : (tensor<1x4x4x1xf32>, tensor<4x2xi32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<2.0> : tensor<3x3x1x1xf32>} : () -> (tensor<3x3x1x1xf32>)
  // expected-remark@+1 {{as wide as the filter}}
  %conv2d, %conv2d.ctl = Conv2D(%pad, %c2) name("conv2d") {strides = [1, 1, 1, 1], padding = "VALID"} : (tensor<*xf32>, tensor<3x3x1x1xf32>) -> (tensor<*xf32>)
  return(%conv2d) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @explicit_depthwise_stays(
// CHECK: DepthwiseConv2dNative({{.*}}name("depthwise_conv2d_native")
tfg.func @explicit_depthwise_stays(%x: tensor<1x4x4x1xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[[0, 0], [2, 0], [0, 1], [0, 0]]> : tensor<4x2xi32>} : () -> (tensor<4x2xi32>)
  %pad, %pad.ctl = Pad(%x, %c) name("pad") : (tensor<1x4x4x1xf32>, tensor<4x2xi32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<2.0> : tensor<3x3x1x1xf32>} : () -> (tensor<3x3x1x1xf32>)
  // expected-remark @below {{pad-in-convolution does not apply: the padding is not SAME, and cannot be explicit}}
  %depthwise_conv2d_native, %depthwise_conv2d_native.ctl = DepthwiseConv2dNative(%pad, %c2) name("depthwise_conv2d_native") {strides = [1, 1, 1, 1], padding = "VALID"} : (tensor<*xf32>, tensor<3x3x1x1xf32>) -> (tensor<*xf32>)
  return(%depthwise_conv2d_native) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @unknown_filter_stays(
// CHECK: Conv2D({{.*}}name("conv2d")
// FAST-LABEL: tfg.func @unknown_filter_stays(
// FAST: %[[CONV2D:.*]], %{{.*}} = Conv2D(%x, %w) name("conv2d"){{.*}}padding = "SAME"
// FAST-NEXT: return(%[[CONV2D]])
tfg.func @unknown_filter_stays(%x: tensor<1x4x4x1xf32> {tfg.name = "x"}, %w: tensor<3x3x1x1xf32> {tfg.name = "w"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[[0, 0], [1, 1], [1, 1], [0, 0]]> : tensor<4x2xi32>} : () -> (tensor<4x2xi32>)
  %pad, %pad.ctl = Pad(%x, %c) name("pad") : (tensor<1x4x4x1xf32>, tensor<4x2xi32>) -> (tensor<*xf32>)
  // expected-remark @below {{pad-in-convolution does not apply: the filter may hold NaN or Inf}}
  %conv2d, %conv2d.ctl = Conv2D(%pad, %w) name("conv2d") {strides = [1, 1, 1, 1], padding = "VALID"} : (tensor<*xf32>, tensor<3x3x1x1xf32>) -> (tensor<*xf32>)
  return(%conv2d) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @shared_pad_stays(
// CHECK: Conv2D({{.*}}name("conv2d")
tfg.func @shared_pad_stays(%x: tensor<1x4x4x1xf32> {tfg.name = "x"}) -> (tensor<*xf32>, tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[[0, 0], [1, 1], [1, 1], [0, 0]]> : tensor<4x2xi32>} : () -> (tensor<4x2xi32>)
  %pad, %pad.ctl = Pad(%x, %c) name("pad") : (tensor<1x4x4x1xf32>, tensor<4x2xi32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<2.0> : tensor<3x3x1x1xf32>} : () -> (tensor<3x3x1x1xf32>)
  // expected-remark @below {{pad-in-convolution does not apply: the Pad has other users}}
  %conv2d, %conv2d.ctl = Conv2D(%pad, %c2) name("conv2d") {strides = [1, 1, 1, 1], padding = "VALID"} : (tensor<*xf32>, tensor<3x3x1x1xf32>) -> (tensor<*xf32>)
  return(%pad, %conv2d) : tensor<*xf32>, tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @padded_batch_stays(
// CHECK: Conv2D({{.*}}name("conv2d")
tfg.func @padded_batch_stays(%x: tensor<1x4x4x1xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[[1, 0], [1, 1], [1, 1], [0, 0]]> : tensor<4x2xi32>} : () -> (tensor<4x2xi32>)
  %pad, %pad.ctl = Pad(%x, %c) name("pad") : (tensor<1x4x4x1xf32>, tensor<4x2xi32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<2.0> : tensor<3x3x1x1xf32>} : () -> (tensor<3x3x1x1xf32>)
  // expected-remark @below {{pad-in-convolution does not apply: the batch or the channels are padded}}
  %conv2d, %conv2d.ctl = Conv2D(%pad, %c2) name("conv2d") {strides = [1, 1, 1, 1], padding = "VALID"} : (tensor<*xf32>, tensor<3x3x1x1xf32>) -> (tensor<*xf32>)
  return(%conv2d) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @pad_with_ones_stays(
// CHECK: Conv2D({{.*}}name("conv2d")
tfg.func @pad_with_ones_stays(%x: tensor<1x4x4x1xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[[0, 0], [1, 1], [1, 1], [0, 0]]> : tensor<4x2xi32>} : () -> (tensor<4x2xi32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
  %pad_v2, %pad_v2.ctl = PadV2(%x, %c, %c2) name("pad_v2") : (tensor<1x4x4x1xf32>, tensor<4x2xi32>, tensor<f32>) -> (tensor<*xf32>)
  %c3, %c3.ctl = Const name("c3") {dtype = f32, value = dense<2.0> : tensor<3x3x1x1xf32>} : () -> (tensor<3x3x1x1xf32>)
  %conv2d, %conv2d.ctl = Conv2D(%pad_v2, %c3) name("conv2d") {strides = [1, 1, 1, 1], padding = "VALID"} : (tensor<*xf32>, tensor<3x3x1x1xf32>) -> (tensor<*xf32>)
  return(%conv2d) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @dilate_convolution(
// CHECK: %[[C3:.*]], %{{.*}} = Const {{.*}}dense<2.000000e+00> : tensor<3x3x1x1xf32>
// CHECK-NEXT: %[[BATCH_TO_SPACE_ND:.*]], %{{.*}} = Conv2D(%x, %[[C3]]) name("batch_to_space_nd"){{.*}}dilations = [1, 2, 2, 1]{{.*}}padding = "SAME"
// CHECK-NEXT: return(%[[BATCH_TO_SPACE_ND]])
tfg.func @dilate_convolution(%x: tensor<1x4x4x1xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[2, 2]> : tensor<2xi32>} : () -> (tensor<2xi32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<[[2, 2], [2, 2]]> : tensor<2x2xi32>} : () -> (tensor<2x2xi32>)
  %space_to_batch_nd, %space_to_batch_nd.ctl = SpaceToBatchND(%x, %c, %c2) name("space_to_batch_nd") : (tensor<1x4x4x1xf32>, tensor<2xi32>, tensor<2x2xi32>) -> (tensor<*xf32>)
  %c3, %c3.ctl = Const name("c3") {dtype = f32, value = dense<2.0> : tensor<3x3x1x1xf32>} : () -> (tensor<3x3x1x1xf32>)
  %conv2d, %conv2d.ctl = Conv2D(%space_to_batch_nd, %c3) name("conv2d") {strides = [1, 1, 1, 1], padding = "VALID"} : (tensor<*xf32>, tensor<3x3x1x1xf32>) -> (tensor<*xf32>)
  %c4, %c4.ctl = Const name("c4") {dtype = i32, value = dense<[2, 2]> : tensor<2xi32>} : () -> (tensor<2xi32>)
  %c5, %c5.ctl = Const name("c5") {dtype = i32, value = dense<[[0, 0], [0, 0]]> : tensor<2x2xi32>} : () -> (tensor<2x2xi32>)
  %batch_to_space_nd, %batch_to_space_nd.ctl = BatchToSpaceND(%conv2d, %c4, %c5) name("batch_to_space_nd") : (tensor<*xf32>, tensor<2xi32>, tensor<2x2xi32>) -> (tensor<*xf32>)
  return(%batch_to_space_nd) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @dilated_depthwise_stays(
// CHECK: BatchToSpaceND({{.*}}name("batch_to_space_nd")
tfg.func @dilated_depthwise_stays(%x: tensor<1x4x4x1xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[2, 2]> : tensor<2xi32>} : () -> (tensor<2xi32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<[[2, 2], [2, 2]]> : tensor<2x2xi32>} : () -> (tensor<2x2xi32>)
  %space_to_batch_nd, %space_to_batch_nd.ctl = SpaceToBatchND(%x, %c, %c2) name("space_to_batch_nd") : (tensor<1x4x4x1xf32>, tensor<2xi32>, tensor<2x2xi32>) -> (tensor<*xf32>)
  %c3, %c3.ctl = Const name("c3") {dtype = f32, value = dense<2.0> : tensor<3x3x1x1xf32>} : () -> (tensor<3x3x1x1xf32>)
  %depthwise_conv2d_native, %depthwise_conv2d_native.ctl = DepthwiseConv2dNative(%space_to_batch_nd, %c3) name("depthwise_conv2d_native") {strides = [1, 1, 1, 1], padding = "VALID"} : (tensor<*xf32>, tensor<3x3x1x1xf32>) -> (tensor<*xf32>)
  %c4, %c4.ctl = Const name("c4") {dtype = i32, value = dense<[2, 2]> : tensor<2xi32>} : () -> (tensor<2xi32>)
  %c5, %c5.ctl = Const name("c5") {dtype = i32, value = dense<[[0, 0], [0, 0]]> : tensor<2x2xi32>} : () -> (tensor<2x2xi32>)
  // expected-remark @below {{dilate-convolution does not apply: TensorFlow's CPU kernel for this op cannot dilate}}
  %batch_to_space_nd, %batch_to_space_nd.ctl = BatchToSpaceND(%depthwise_conv2d_native, %c4, %c5) name("batch_to_space_nd") : (tensor<*xf32>, tensor<2xi32>, tensor<2x2xi32>) -> (tensor<*xf32>)
  return(%batch_to_space_nd) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @other_blocks_stay(
// CHECK: BatchToSpaceND({{.*}}name("batch_to_space_nd")
tfg.func @other_blocks_stay(%x: tensor<1x4x4x1xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[2, 2]> : tensor<2xi32>} : () -> (tensor<2xi32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<[[2, 2], [2, 2]]> : tensor<2x2xi32>} : () -> (tensor<2x2xi32>)
  %space_to_batch_nd, %space_to_batch_nd.ctl = SpaceToBatchND(%x, %c, %c2) name("space_to_batch_nd") : (tensor<1x4x4x1xf32>, tensor<2xi32>, tensor<2x2xi32>) -> (tensor<*xf32>)
  %c3, %c3.ctl = Const name("c3") {dtype = f32, value = dense<2.0> : tensor<3x3x1x1xf32>} : () -> (tensor<3x3x1x1xf32>)
  %conv2d, %conv2d.ctl = Conv2D(%space_to_batch_nd, %c3) name("conv2d") {strides = [1, 1, 1, 1], padding = "VALID"} : (tensor<*xf32>, tensor<3x3x1x1xf32>) -> (tensor<*xf32>)
  %c4, %c4.ctl = Const name("c4") {dtype = i32, value = dense<[4, 1]> : tensor<2xi32>} : () -> (tensor<2xi32>)
  %c5, %c5.ctl = Const name("c5") {dtype = i32, value = dense<[[0, 0], [0, 0]]> : tensor<2x2xi32>} : () -> (tensor<2x2xi32>)
  // expected-remark @below {{dilate-convolution does not apply: the blocks, paddings or crops are not matching constants}}
  %batch_to_space_nd, %batch_to_space_nd.ctl = BatchToSpaceND(%conv2d, %c4, %c5) name("batch_to_space_nd") : (tensor<*xf32>, tensor<2xi32>, tensor<2x2xi32>) -> (tensor<*xf32>)
  return(%batch_to_space_nd) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @shared_convolution_stays(
// CHECK: BatchToSpaceND({{.*}}name("batch_to_space_nd")
tfg.func @shared_convolution_stays(%x: tensor<1x4x4x1xf32> {tfg.name = "x"}) -> (tensor<*xf32>, tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[2, 2]> : tensor<2xi32>} : () -> (tensor<2xi32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<[[2, 2], [2, 2]]> : tensor<2x2xi32>} : () -> (tensor<2x2xi32>)
  %space_to_batch_nd, %space_to_batch_nd.ctl = SpaceToBatchND(%x, %c, %c2) name("space_to_batch_nd") : (tensor<1x4x4x1xf32>, tensor<2xi32>, tensor<2x2xi32>) -> (tensor<*xf32>)
  %c3, %c3.ctl = Const name("c3") {dtype = f32, value = dense<2.0> : tensor<3x3x1x1xf32>} : () -> (tensor<3x3x1x1xf32>)
  %conv2d, %conv2d.ctl = Conv2D(%space_to_batch_nd, %c3) name("conv2d") {strides = [1, 1, 1, 1], padding = "VALID"} : (tensor<*xf32>, tensor<3x3x1x1xf32>) -> (tensor<*xf32>)
  %c4, %c4.ctl = Const name("c4") {dtype = i32, value = dense<[2, 2]> : tensor<2xi32>} : () -> (tensor<2xi32>)
  %c5, %c5.ctl = Const name("c5") {dtype = i32, value = dense<[[0, 0], [0, 0]]> : tensor<2x2xi32>} : () -> (tensor<2x2xi32>)
  // expected-remark @below {{dilate-convolution does not apply: the convolution has other users}}
  %batch_to_space_nd, %batch_to_space_nd.ctl = BatchToSpaceND(%conv2d, %c4, %c5) name("batch_to_space_nd") : (tensor<*xf32>, tensor<2xi32>, tensor<2x2xi32>) -> (tensor<*xf32>)
  return(%conv2d, %batch_to_space_nd) : tensor<*xf32>, tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @strided_convolution_stays(
// CHECK: BatchToSpaceND({{.*}}name("batch_to_space_nd")
tfg.func @strided_convolution_stays(%x: tensor<1x4x4x1xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[2, 2]> : tensor<2xi32>} : () -> (tensor<2xi32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<[[2, 2], [2, 2]]> : tensor<2x2xi32>} : () -> (tensor<2x2xi32>)
  %space_to_batch_nd, %space_to_batch_nd.ctl = SpaceToBatchND(%x, %c, %c2) name("space_to_batch_nd") : (tensor<1x4x4x1xf32>, tensor<2xi32>, tensor<2x2xi32>) -> (tensor<*xf32>)
  %c3, %c3.ctl = Const name("c3") {dtype = f32, value = dense<2.0> : tensor<3x3x1x1xf32>} : () -> (tensor<3x3x1x1xf32>)
  %conv2d, %conv2d.ctl = Conv2D(%space_to_batch_nd, %c3) name("conv2d") {strides = [1, 2, 2, 1], padding = "VALID"} : (tensor<*xf32>, tensor<3x3x1x1xf32>) -> (tensor<*xf32>)
  %c4, %c4.ctl = Const name("c4") {dtype = i32, value = dense<[2, 2]> : tensor<2xi32>} : () -> (tensor<2xi32>)
  %c5, %c5.ctl = Const name("c5") {dtype = i32, value = dense<[[0, 0], [0, 0]]> : tensor<2x2xi32>} : () -> (tensor<2x2xi32>)
  // expected-remark @below {{dilate-convolution does not apply: the convolution has strides or dilations of its own}}
  %batch_to_space_nd, %batch_to_space_nd.ctl = BatchToSpaceND(%conv2d, %c4, %c5) name("batch_to_space_nd") : (tensor<*xf32>, tensor<2xi32>, tensor<2x2xi32>) -> (tensor<*xf32>)
  return(%batch_to_space_nd) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @deep_crop_stays(
// CHECK: BatchToSpaceND({{.*}}name("batch_to_space_nd")
tfg.func @deep_crop_stays(%x: tensor<1x4x4x1xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[2, 2]> : tensor<2xi32>} : () -> (tensor<2xi32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<[[2, 2], [2, 2]]> : tensor<2x2xi32>} : () -> (tensor<2x2xi32>)
  %space_to_batch_nd, %space_to_batch_nd.ctl = SpaceToBatchND(%x, %c, %c2) name("space_to_batch_nd") : (tensor<1x4x4x1xf32>, tensor<2xi32>, tensor<2x2xi32>) -> (tensor<*xf32>)
  %c3, %c3.ctl = Const name("c3") {dtype = f32, value = dense<2.0> : tensor<3x3x1x1xf32>} : () -> (tensor<3x3x1x1xf32>)
  %conv2d, %conv2d.ctl = Conv2D(%space_to_batch_nd, %c3) name("conv2d") {strides = [1, 1, 1, 1], padding = "VALID"} : (tensor<*xf32>, tensor<3x3x1x1xf32>) -> (tensor<*xf32>)
  %c4, %c4.ctl = Const name("c4") {dtype = i32, value = dense<[2, 2]> : tensor<2xi32>} : () -> (tensor<2xi32>)
  %c5, %c5.ctl = Const name("c5") {dtype = i32, value = dense<[[3, 0], [0, 0]]> : tensor<2x2xi32>} : () -> (tensor<2x2xi32>)
  // expected-remark @below {{dilate-convolution does not apply: more is cropped than was padded}}
  %batch_to_space_nd, %batch_to_space_nd.ctl = BatchToSpaceND(%conv2d, %c4, %c5) name("batch_to_space_nd") : (tensor<*xf32>, tensor<2xi32>, tensor<2x2xi32>) -> (tensor<*xf32>)
  return(%batch_to_space_nd) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @pool_goes_first(
// CHECK: %[[POOL:.*]], %{{.*}} = AvgPool(%x)
// CHECK-NEXT: %[[CONV:.*]], %{{.*}} = Conv2D(%[[POOL]], {{.*}}name("y")
// CHECK-NEXT: return(%[[CONV]])
tfg.func @pool_goes_first(%x: tensor<*xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %w, %w.ctl = Const name("w") {dtype = f32, value = dense<2.0> : tensor<1x1x2x32xf32>} : () -> (tensor<*xf32>)
  %c, %c.ctl = Conv2D(%x, %w) name("c") {strides = [1, 1, 1, 1], padding = "VALID"} : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %y, %y.ctl = AvgPool(%c) name("y") {ksize = [1, 2, 2, 1], strides = [1, 2, 2, 1], padding = "SAME"} : (tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @pool_after_wide_filter_stays(
// CHECK: Conv2D(%x, {{.*}}name("c")
// CHECK-NEXT: AvgPool({{.*}}name("y")
tfg.func @pool_after_wide_filter_stays(%x: tensor<*xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %w, %w.ctl = Const name("w") {dtype = f32, value = dense<2.0> : tensor<1x3x2x32xf32>} : () -> (tensor<*xf32>)
  %c, %c.ctl = Conv2D(%x, %w) name("c") {strides = [1, 1, 1, 1], padding = "VALID"} : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %y, %y.ctl = AvgPool(%c) name("y") {ksize = [1, 2, 2, 1], strides = [1, 2, 2, 1], padding = "SAME"} : (tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @pool_after_strides_stays(
// CHECK: Conv2D(%x, {{.*}}name("c")
// CHECK-NEXT: AvgPool({{.*}}name("y")
tfg.func @pool_after_strides_stays(%x: tensor<*xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %w, %w.ctl = Const name("w") {dtype = f32, value = dense<2.0> : tensor<1x1x2x32xf32>} : () -> (tensor<*xf32>)
  %c, %c.ctl = Conv2D(%x, %w) name("c") {strides = [1, 2, 1, 1], padding = "VALID"} : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %y, %y.ctl = AvgPool(%c) name("y") {ksize = [1, 2, 2, 1], strides = [1, 2, 2, 1], padding = "SAME"} : (tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @pool_after_padding_stays(
// CHECK: Conv2D(%x, {{.*}}name("c")
// CHECK-NEXT: AvgPool({{.*}}name("y")
tfg.func @pool_after_padding_stays(%x: tensor<*xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %w, %w.ctl = Const name("w") {dtype = f32, value = dense<2.0> : tensor<1x1x2x32xf32>} : () -> (tensor<*xf32>)
  %c, %c.ctl = Conv2D(%x, %w) name("c") {strides = [1, 1, 1, 1], padding = "EXPLICIT", explicit_paddings = [0, 0, 1, 1, 0, 0, 0, 0]} : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %y, %y.ctl = AvgPool(%c) name("y") {ksize = [1, 2, 2, 1], strides = [1, 2, 2, 1], padding = "SAME"} : (tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @pool_in_another_layout_stays(
// CHECK: Conv2D(%x, {{.*}}name("c")
// CHECK-NEXT: AvgPool({{.*}}name("y")
tfg.func @pool_in_another_layout_stays(%x: tensor<*xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %w, %w.ctl = Const name("w") {dtype = f32, value = dense<2.0> : tensor<1x1x2x32xf32>} : () -> (tensor<*xf32>)
  %c, %c.ctl = Conv2D(%x, %w) name("c") {strides = [1, 1, 1, 1], padding = "VALID", data_format = "NCHW"} : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %y, %y.ctl = AvgPool(%c) name("y") {ksize = [1, 2, 2, 1], strides = [1, 2, 2, 1], padding = "SAME"} : (tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @pool_of_few_channels_stays(
// CHECK: Conv2D(%x, {{.*}}name("c")
// CHECK-NEXT: AvgPool({{.*}}name("y")
tfg.func @pool_of_few_channels_stays(%x: tensor<*xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %w, %w.ctl = Const name("w") {dtype = f32, value = dense<2.0> : tensor<1x1x2x4xf32>} : () -> (tensor<*xf32>)
  %c, %c.ctl = Conv2D(%x, %w) name("c") {strides = [1, 1, 1, 1], padding = "VALID"} : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  // expected-remark@+1 {{cost more than it saves}}
  %y, %y.ctl = AvgPool(%c) name("y") {ksize = [1, 2, 2, 1], strides = [1, 2, 2, 1], padding = "SAME"} : (tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @pool_without_strides_stays(
// CHECK: Conv2D(%x, {{.*}}name("c")
// CHECK-NEXT: AvgPool({{.*}}name("y")
tfg.func @pool_without_strides_stays(%x: tensor<*xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %w, %w.ctl = Const name("w") {dtype = f32, value = dense<2.0> : tensor<1x1x2x32xf32>} : () -> (tensor<*xf32>)
  %c, %c.ctl = Conv2D(%x, %w) name("c") {strides = [1, 1, 1, 1], padding = "VALID"} : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  // expected-remark@+1 {{cost more than it saves}}
  %y, %y.ctl = AvgPool(%c) name("y") {ksize = [1, 2, 2, 1], strides = [1, 1, 1, 1], padding = "SAME"} : (tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @pool_of_shared_convolution_stays(
// CHECK: Conv2D(%x, {{.*}}name("c")
// CHECK-NEXT: AvgPool({{.*}}name("y")
tfg.func @pool_of_shared_convolution_stays(%x: tensor<*xf32> {tfg.name = "x"}) -> (tensor<*xf32>, tensor<*xf32>) {
  %w, %w.ctl = Const name("w") {dtype = f32, value = dense<2.0> : tensor<1x1x2x32xf32>} : () -> (tensor<*xf32>)
  %c, %c.ctl = Conv2D(%x, %w) name("c") {strides = [1, 1, 1, 1], padding = "VALID"} : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  // expected-remark@+1 {{has other users}}
  %y, %y.ctl = AvgPool(%c) name("y") {ksize = [1, 2, 2, 1], strides = [1, 2, 2, 1], padding = "SAME"} : (tensor<*xf32>) -> (tensor<*xf32>)
  return(%y, %c) : tensor<*xf32>, tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @pool_of_half_stays(
// CHECK: Conv2D(%x, {{.*}}name("c")
// CHECK-NEXT: AvgPool({{.*}}name("y")
tfg.func @pool_of_half_stays(%x: tensor<*xf16> {tfg.name = "x"}) -> (tensor<*xf16>) {
  %w, %w.ctl = Const name("w") {dtype = f16, value = dense<2.0> : tensor<1x1x2x32xf16>} : () -> (tensor<*xf16>)
  %c, %c.ctl = Conv2D(%x, %w) name("c") {strides = [1, 1, 1, 1], padding = "VALID"} : (tensor<*xf16>, tensor<*xf16>) -> (tensor<*xf16>)
  // expected-remark@+1 {{could overflow}}
  %y, %y.ctl = AvgPool(%c) name("y") {ksize = [1, 2, 2, 1], strides = [1, 2, 2, 1], padding = "SAME"} : (tensor<*xf16>) -> (tensor<*xf16>)
  return(%y) : tensor<*xf16>
}

// -----

// CHECK-LABEL: tfg.func @pool_after_infinite_filter_stays(
// CHECK: Conv2D(%x, {{.*}}name("c")
// CHECK-NEXT: AvgPool({{.*}}name("y")
// FAST-LABEL: tfg.func @pool_after_infinite_filter_stays(
// FAST: AvgPool(%x)
tfg.func @pool_after_infinite_filter_stays(%x: tensor<*xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %w, %w.ctl = Const name("w") {dtype = f32, value = dense<0x7F800000> : tensor<1x1x2x32xf32>} : () -> (tensor<*xf32>)
  %c, %c.ctl = Conv2D(%x, %w) name("c") {strides = [1, 1, 1, 1], padding = "VALID"} : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  // expected-remark@+1 {{may hold NaN or Inf}}
  %y, %y.ctl = AvgPool(%c) name("y") {ksize = [1, 2, 2, 1], strides = [1, 2, 2, 1], padding = "SAME"} : (tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}
