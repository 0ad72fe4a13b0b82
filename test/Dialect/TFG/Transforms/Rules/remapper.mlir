// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-remapper=explain | FileCheck %s

// CHECK-LABEL: tfg.func @fuse_bias(
// CHECK: %[[BIAS_ADD:.*]], %{{.*}} = _FusedMatMul(%x, %w, %b) name("bias_add"){{.*}}fused_ops = ["BiasAdd"]{{.*}}transpose_b = true
// CHECK-NEXT: return(%[[BIAS_ADD]])
tfg.func @fuse_bias(%x: tensor<3x2xf32> {tfg.name = "x"}, %w: tensor<2x2xf32> {tfg.name = "w"}, %b: tensor<2xf32> {tfg.name = "b"}) -> (tensor<*xf32>) {
  %mat_mul, %mat_mul.ctl = MatMul(%x, %w) name("mat_mul") {transpose_b = true} : (tensor<3x2xf32>, tensor<2x2xf32>) -> (tensor<*xf32>)
  %bias_add, %bias_add.ctl = BiasAdd(%mat_mul, %b) name("bias_add") : (tensor<*xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  return(%bias_add) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @fuse_activation(
// CHECK: %[[LEAKY_RELU:.*]], %{{.*}} = _FusedConv2D(%x, %w, %b) name("leaky_relu"){{.*}}fused_ops = ["BiasAdd", "LeakyRelu"]{{.*}}leakyrelu_alpha = 5.000000e-01 : f32{{.*}}padding = "VALID"
// CHECK-NEXT: return(%[[LEAKY_RELU]])
tfg.func @fuse_activation(%x: tensor<1x2x2x2xf32> {tfg.name = "x"}, %w: tensor<1x1x2x2xf32> {tfg.name = "w"}, %b: tensor<2xf32> {tfg.name = "b"}) -> (tensor<*xf32>) {
  %conv2d, %conv2d.ctl = Conv2D(%x, %w) name("conv2d") {strides = [1, 1, 1, 1], padding = "VALID"} : (tensor<1x2x2x2xf32>, tensor<1x1x2x2xf32>) -> (tensor<*xf32>)
  %bias_add, %bias_add.ctl = BiasAdd(%conv2d, %b) name("bias_add") : (tensor<*xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  %leaky_relu, %leaky_relu.ctl = LeakyRelu(%bias_add) name("leaky_relu") {alpha = 0.5 : f32} : (tensor<*xf32>) -> (tensor<*xf32>)
  return(%leaky_relu) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @shared_product_stays(
// CHECK: BiasAdd({{.*}}name("bias_add")
tfg.func @shared_product_stays(%x: tensor<3x2xf32> {tfg.name = "x"}, %w: tensor<2x2xf32> {tfg.name = "w"}, %b: tensor<2xf32> {tfg.name = "b"}) -> (tensor<*xf32>, tensor<*xf32>) {
  %mat_mul, %mat_mul.ctl = MatMul(%x, %w) name("mat_mul") : (tensor<3x2xf32>, tensor<2x2xf32>) -> (tensor<*xf32>)
  // expected-remark @below {{fuse-bias does not apply: the product has other users}}
  %bias_add, %bias_add.ctl = BiasAdd(%mat_mul, %b) name("bias_add") : (tensor<*xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  return(%mat_mul, %bias_add) : tensor<*xf32>, tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @shared_sum_keeps_its_activation(
// CHECK: %[[BIAS_ADD:.*]], %{{.*}} = _FusedMatMul(%x, %w, %b) name("bias_add"){{.*}}fused_ops = ["BiasAdd"]
// CHECK-NEXT: %[[RELU:.*]], %{{.*}} = Relu(%[[BIAS_ADD]]) name("relu")
// CHECK-NEXT: return(%[[BIAS_ADD]], %[[RELU]])
tfg.func @shared_sum_keeps_its_activation(%x: tensor<3x2xf32> {tfg.name = "x"}, %w: tensor<2x2xf32> {tfg.name = "w"}, %b: tensor<2xf32> {tfg.name = "b"}) -> (tensor<*xf32>, tensor<*xf32>) {
  %mat_mul, %mat_mul.ctl = MatMul(%x, %w) name("mat_mul") : (tensor<3x2xf32>, tensor<2x2xf32>) -> (tensor<*xf32>)
  %bias_add, %bias_add.ctl = BiasAdd(%mat_mul, %b) name("bias_add") : (tensor<*xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  // expected-remark @below {{fuse-activation does not apply: the biased product has other users}}
  %relu, %relu.ctl = Relu(%bias_add) name("relu") : (tensor<*xf32>) -> (tensor<*xf32>)
  return(%bias_add, %relu) : tensor<*xf32>, tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @doubles_stay(
// CHECK: BiasAdd({{.*}}name("bias_add")
tfg.func @doubles_stay(%x: tensor<3x2xf64> {tfg.name = "x"}, %w: tensor<2x2xf64> {tfg.name = "w"}, %b: tensor<2xf64> {tfg.name = "b"}) -> (tensor<*xf64>) {
  %mat_mul, %mat_mul.ctl = MatMul(%x, %w) name("mat_mul") : (tensor<3x2xf64>, tensor<2x2xf64>) -> (tensor<*xf64>)
  // expected-remark @below {{fuse-bias does not apply: the fused kernels take only channels-last floats on the CPU}}
  %bias_add, %bias_add.ctl = BiasAdd(%mat_mul, %b) name("bias_add") : (tensor<*xf64>, tensor<2xf64>) -> (tensor<*xf64>)
  return(%bias_add) : tensor<*xf64>
}

// -----

// CHECK-LABEL: tfg.func @gpu_stays(
// CHECK: BiasAdd({{.*}}name("bias_add")
tfg.func @gpu_stays(%x: tensor<3x2xf32> {tfg.name = "x"}, %w: tensor<2x2xf32> {tfg.name = "w"}, %b: tensor<2xf32> {tfg.name = "b"}) -> (tensor<*xf32>) {
  %mat_mul, %mat_mul.ctl = MatMul(%x, %w) device("/GPU:0") name("mat_mul") : (tensor<3x2xf32>, tensor<2x2xf32>) -> (tensor<*xf32>)
  // expected-remark @below {{fuse-bias does not apply: the fused kernels take only channels-last floats on the CPU}}
  %bias_add, %bias_add.ctl = BiasAdd(%mat_mul, %b) name("bias_add") : (tensor<*xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  return(%bias_add) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @channels_first_stays(
// CHECK: BiasAdd({{.*}}name("bias_add")
tfg.func @channels_first_stays(%x: tensor<1x2x2x2xf32> {tfg.name = "x"}, %w: tensor<1x1x2x2xf32> {tfg.name = "w"}, %b: tensor<2xf32> {tfg.name = "b"}) -> (tensor<*xf32>) {
  %conv2d, %conv2d.ctl = Conv2D(%x, %w) name("conv2d") {data_format = "NCHW", strides = [1, 1, 1, 1], padding = "VALID"} : (tensor<1x2x2x2xf32>, tensor<1x1x2x2xf32>) -> (tensor<*xf32>)
  // expected-remark @below {{fuse-bias does not apply: the fused kernels take only channels-last floats on the CPU}}
  %bias_add, %bias_add.ctl = BiasAdd(%conv2d, %b) name("bias_add") {data_format = "NCHW"} : (tensor<*xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  return(%bias_add) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @possible_groups_stay(
// CHECK: BiasAdd({{.*}}name("bias_add")
tfg.func @possible_groups_stay(%x: tensor<1x2x2x?xf32> {tfg.name = "x"}, %w: tensor<1x1x1x2xf32> {tfg.name = "w"}, %b: tensor<2xf32> {tfg.name = "b"}) -> (tensor<*xf32>) {
  %conv2d, %conv2d.ctl = Conv2D(%x, %w) name("conv2d") {strides = [1, 1, 1, 1], padding = "VALID"} : (tensor<1x2x2x?xf32>, tensor<1x1x1x2xf32>) -> (tensor<*xf32>)
  // expected-remark @below {{fuse-bias does not apply: the convolution may have groups, which the fused one lacks}}
  %bias_add, %bias_add.ctl = BiasAdd(%conv2d, %b) name("bias_add") : (tensor<*xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  return(%bias_add) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @empty_sum_stays(
// CHECK: BiasAdd({{.*}}name("bias_add")
tfg.func @empty_sum_stays(%x: tensor<3x0xf32> {tfg.name = "x"}, %w: tensor<0x2xf32> {tfg.name = "w"}, %b: tensor<2xf32> {tfg.name = "b"}) -> (tensor<*xf32>) {
  %mat_mul, %mat_mul.ctl = MatMul(%x, %w) name("mat_mul") : (tensor<3x0xf32>, tensor<0x2xf32>) -> (tensor<*xf32>)
  // expected-remark @below {{fuse-bias does not apply: the fused kernels skip the bias of an empty sum}}
  %bias_add, %bias_add.ctl = BiasAdd(%mat_mul, %b) name("bias_add") : (tensor<*xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  return(%bias_add) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @sum_that_may_be_empty_stays(
// CHECK: BiasAdd({{.*}}name("bias_add")
tfg.func @sum_that_may_be_empty_stays(%x: tensor<3x?xf32> {tfg.name = "x"}, %w: tensor<?x2xf32> {tfg.name = "w"}, %b: tensor<2xf32> {tfg.name = "b"}) -> (tensor<*xf32>) {
  %mat_mul, %mat_mul.ctl = MatMul(%x, %w) name("mat_mul") : (tensor<3x?xf32>, tensor<?x2xf32>) -> (tensor<*xf32>)
  // expected-remark @below {{fuse-bias does not apply: the fused kernels skip the bias of an empty sum}}
  %bias_add, %bias_add.ctl = BiasAdd(%mat_mul, %b) name("bias_add") : (tensor<*xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  return(%bias_add) : tensor<*xf32>
}
