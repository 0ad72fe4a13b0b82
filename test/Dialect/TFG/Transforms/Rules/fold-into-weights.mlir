// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-fold-into-weights=explain | FileCheck %s
// RUN: tfg-opt %s -split-input-file -tfg-fold-into-weights=fast-math | FileCheck %s -check-prefix=FAST
// RUN: tfg-opt %s -split-input-file -tfg-fold-into-weights=skip=fold-scale | FileCheck %s -check-prefix=SKIP

// CHECK-LABEL: tfg.func @fold_scale(
// CHECK: %[[C:.*]], %{{.*}} = Const {{.*}}dense<{{\[\[}}2.000000e+00, 8.000000e+00]]> : tensor<1x2xf32>
// CHECK-NEXT: %[[MAT_MUL:.*]], %{{.*}} = MatMul(%x, %[[C]]) name("mat_mul")
// CHECK-NEXT: %[[C2:.*]], %{{.*}} = Const {{.*}}dense<[2.000000e+00, 1.200000e+01]> : tensor<2xf32>
// CHECK-NEXT: %[[BIAS_ADD:.*]], %{{.*}} = BiasAdd(%[[MAT_MUL]], %[[C2]]) name("bias_add")
// CHECK-NEXT: return(%[[BIAS_ADD]])
// SKIP-LABEL: tfg.func @fold_scale(
// SKIP: %[[C:.*]], %{{.*}} = Const {{.*}}dense<{{\[\[}}1.000000e+00, 2.000000e+00]]> : tensor<1x2xf32>
// SKIP-NEXT: %[[MAT_MUL:.*]], %{{.*}} = MatMul(%x, %[[C]]) name("mat_mul")
// SKIP-NEXT: %[[C2:.*]], %{{.*}} = Const {{.*}}dense<[1.000000e+00, 3.000000e+00]> : tensor<2xf32>
// SKIP-NEXT: %[[BIAS_ADD:.*]], %{{.*}} = BiasAdd(%[[MAT_MUL]], %[[C2]]) name("bias_add")
// SKIP-NEXT: %[[C3:.*]], %{{.*}} = Const {{.*}}dense<[2.000000e+00, 4.000000e+00]> : tensor<2xf32>
// SKIP-NEXT: %[[MUL:.*]], %{{.*}} = Mul(%[[BIAS_ADD]], %[[C3]]) name("mul")
// SKIP-NEXT: return(%[[MUL]])
tfg.func @fold_scale(%x: tensor<3x1xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[[1.0, 2.0]]> : tensor<1x2xf32>} : () -> (tensor<1x2xf32>)
  %mat_mul, %mat_mul.ctl = MatMul(%x, %c) name("mat_mul") : (tensor<3x1xf32>, tensor<1x2xf32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<[1.0, 3.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  %bias_add, %bias_add.ctl = BiasAdd(%mat_mul, %c2) name("bias_add") : (tensor<*xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  %c3, %c3.ctl = Const name("c3") {dtype = f32, value = dense<[2.0, 4.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  %mul, %mul.ctl = Mul(%bias_add, %c3) name("mul") : (tensor<*xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  return(%mul) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @fold_depthwise_scale(
// CHECK: %[[C:.*]], %{{.*}} = Const {{.*}}dense<{{\[\[\[\[}}1.000000e+00, 2.000000e+01], [3.000000e+02, 4.000000e+03]]]]> : tensor<1x1x2x2xf32>
// CHECK-NEXT: %[[DEPTHWISE_CONV2D_NATIVE:.*]], %{{.*}} = DepthwiseConv2dNative(%x, %[[C]]) name("depthwise_conv2d_native"){{.*}}padding = "VALID"
// CHECK-NEXT: return(%[[DEPTHWISE_CONV2D_NATIVE]])
tfg.func @fold_depthwise_scale(%x: tensor<1x2x2x2xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[[[[1.0, 2.0], [3.0, 4.0]]]]> : tensor<1x1x2x2xf32>} : () -> (tensor<1x1x2x2xf32>)
  %depthwise_conv2d_native, %depthwise_conv2d_native.ctl = DepthwiseConv2dNative(%x, %c) name("depthwise_conv2d_native") {strides = [1, 1, 1, 1], padding = "VALID"} : (tensor<1x2x2x2xf32>, tensor<1x1x2x2xf32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<[1.0, 10.0, 100.0, 1000.0]> : tensor<4xf32>} : () -> (tensor<4xf32>)
  %mul, %mul.ctl = Mul(%depthwise_conv2d_native, %c2) name("mul") : (tensor<*xf32>, tensor<4xf32>) -> (tensor<*xf32>)
  return(%mul) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @fold_scale_through_product(
// CHECK: %[[C:.*]], %{{.*}} = Const {{.*}}dense<{{\[\[}}5.000000e-01, 1.000000e+00]]> : tensor<1x2xf32>
// CHECK-NEXT: %[[MAT_MUL:.*]], %{{.*}} = MatMul(%x, %[[C]]) name("mat_mul")
// CHECK-NEXT: %[[MAT_MUL2:.*]], %{{.*}} = MatMul(%[[MAT_MUL]], %y) name("mat_mul2")
// CHECK-NEXT: return(%[[MAT_MUL2]])
tfg.func @fold_scale_through_product(%x: tensor<3x1xf32> {tfg.name = "x"}, %y: tensor<2x2xf32> {tfg.name = "y"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[[1.0, 2.0]]> : tensor<1x2xf32>} : () -> (tensor<1x2xf32>)
  %mat_mul, %mat_mul.ctl = MatMul(%x, %c) name("mat_mul") : (tensor<3x1xf32>, tensor<1x2xf32>) -> (tensor<*xf32>)
  %mat_mul2, %mat_mul2.ctl = MatMul(%mat_mul, %y) name("mat_mul2") : (tensor<*xf32>, tensor<2x2xf32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<2.0> : tensor<f32>} : () -> (tensor<f32>)
  %real_div, %real_div.ctl = RealDiv(%mat_mul2, %c2) name("real_div") : (tensor<*xf32>, tensor<f32>) -> (tensor<*xf32>)
  return(%real_div) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @large_scale_after_product_stays(
// CHECK: Mul({{.*}}name("mul")
tfg.func @large_scale_after_product_stays(%x: tensor<3x1xf32> {tfg.name = "x"}, %y: tensor<2x2xf32> {tfg.name = "y"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[[1.0, 2.0]]> : tensor<1x2xf32>} : () -> (tensor<1x2xf32>)
  %mat_mul, %mat_mul.ctl = MatMul(%x, %c) name("mat_mul") : (tensor<3x1xf32>, tensor<1x2xf32>) -> (tensor<*xf32>)
  %mat_mul2, %mat_mul2.ctl = MatMul(%mat_mul, %y) name("mat_mul2") : (tensor<*xf32>, tensor<2x2xf32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<1024.0> : tensor<f32>} : () -> (tensor<f32>)
  %mul, %mul.ctl = Mul(%mat_mul2, %c2) name("mul") : (tensor<*xf32>, tensor<f32>) -> (tensor<*xf32>)
  return(%mul) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @scale_of_rows_stays(
// CHECK: Mul({{.*}}name("mul")
tfg.func @scale_of_rows_stays(%x: tensor<3x1xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[[1.0, 2.0]]> : tensor<1x2xf32>} : () -> (tensor<1x2xf32>)
  %mat_mul, %mat_mul.ctl = MatMul(%x, %c) name("mat_mul") : (tensor<3x1xf32>, tensor<1x2xf32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<[[1.0], [2.0], [3.0]]> : tensor<3x1xf32>} : () -> (tensor<3x1xf32>)
  // expected-remark @below {{fold-scale does not apply: the constant varies along more than the channels, or adds dimensions}}
  %mul, %mul.ctl = Mul(%mat_mul, %c2) name("mul") : (tensor<*xf32>, tensor<3x1xf32>) -> (tensor<*xf32>)
  return(%mul) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @shared_weights_stay(
// CHECK: Mul({{.*}}name("mul")
tfg.func @shared_weights_stay(%x: tensor<3x1xf32> {tfg.name = "x"}) -> (tensor<1x2xf32>, tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[[1.0, 2.0]]> : tensor<1x2xf32>} : () -> (tensor<1x2xf32>)
  %mat_mul, %mat_mul.ctl = MatMul(%x, %c) name("mat_mul") : (tensor<3x1xf32>, tensor<1x2xf32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<2.0> : tensor<f32>} : () -> (tensor<f32>)
  // expected-remark @below {{fold-scale does not apply: the weights have other users}}
  %mul, %mul.ctl = Mul(%mat_mul, %c2) name("mul") : (tensor<*xf32>, tensor<f32>) -> (tensor<*xf32>)
  return(%c, %mul) : tensor<1x2xf32>, tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @shared_output_stays(
// CHECK: Mul({{.*}}name("mul")
tfg.func @shared_output_stays(%x: tensor<3x1xf32> {tfg.name = "x"}) -> (tensor<*xf32>, tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[[1.0, 2.0]]> : tensor<1x2xf32>} : () -> (tensor<1x2xf32>)
  %mat_mul, %mat_mul.ctl = MatMul(%x, %c) name("mat_mul") : (tensor<3x1xf32>, tensor<1x2xf32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<2.0> : tensor<f32>} : () -> (tensor<f32>)
  // expected-remark @below {{fold-scale does not apply: the layer's output has other users}}
  %mul, %mul.ctl = Mul(%mat_mul, %c2) name("mul") : (tensor<*xf32>, tensor<f32>) -> (tensor<*xf32>)
  return(%mat_mul, %mul) : tensor<*xf32>, tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @splat_weights_stay(
// CHECK: Mul({{.*}}name("mul")
tfg.func @splat_weights_stay(%x: tensor<3x4096xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<1.0> : tensor<4096x2xf32>} : () -> (tensor<4096x2xf32>)
  %mat_mul, %mat_mul.ctl = MatMul(%x, %c) name("mat_mul") : (tensor<3x4096xf32>, tensor<4096x2xf32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<[2.0, 3.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  // expected-remark @below {{fold-scale does not apply: the weights would have to be written out in full}}
  %mul, %mul.ctl = Mul(%mat_mul, %c2) name("mul") : (tensor<*xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  return(%mul) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @overflowing_weights_stay(
// CHECK: Mul({{.*}}name("mul")
tfg.func @overflowing_weights_stay(%x: tensor<3x1xf16> {tfg.name = "x"}) -> (tensor<*xf16>) {
  %c, %c.ctl = Const name("c") {dtype = f16, value = dense<[[1.0, 2.0]]> : tensor<1x2xf16>} : () -> (tensor<1x2xf16>)
  %mat_mul, %mat_mul.ctl = MatMul(%x, %c) name("mat_mul") : (tensor<3x1xf16>, tensor<1x2xf16>) -> (tensor<*xf16>)
  %c2, %c2.ctl = Const name("c2") {dtype = f16, value = dense<60000.0> : tensor<f16>} : () -> (tensor<f16>)
  // expected-remark @below {{fold-scale does not apply: the weights would not be finite, or would be too small for their dtype}}
  %mul, %mul.ctl = Mul(%mat_mul, %c2) name("mul") : (tensor<*xf16>, tensor<f16>) -> (tensor<*xf16>)
  return(%mul) : tensor<*xf16>
}

// -----

// CHECK-LABEL: tfg.func @negative_scale_before_division_stays(
// CHECK: Reciprocal({{.*}}name("reciprocal")
tfg.func @negative_scale_before_division_stays(%x: tensor<3x1xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[[1.0, 2.0]]> : tensor<1x2xf32>} : () -> (tensor<1x2xf32>)
  %mat_mul, %mat_mul.ctl = MatMul(%x, %c) name("mat_mul") : (tensor<3x1xf32>, tensor<1x2xf32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<-2.0> : tensor<f32>} : () -> (tensor<f32>)
  // expected-remark @below {{fold-scale does not apply: it may turn -0 into +0, which a later node can tell apart}}
  %mul, %mul.ctl = Mul(%mat_mul, %c2) name("mul") : (tensor<*xf32>, tensor<f32>) -> (tensor<*xf32>)
  %reciprocal, %reciprocal.ctl = Reciprocal(%mul) name("reciprocal") : (tensor<*xf32>) -> (tensor<*xf32>)
  return(%reciprocal) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @fold_shift(
// CHECK: %[[C:.*]], %{{.*}} = Const {{.*}}dense<{{\[\[}}1.000000e+00, 2.000000e+00]]> : tensor<1x2xf32>
// CHECK-NEXT: %[[MAT_MUL:.*]], %{{.*}} = MatMul(%x, %[[C]]) name("mat_mul")
// CHECK-NEXT: %[[CONST:.*]], %{{.*}} = Const {{.*}}dense<[-1.000000e+00, -3.000000e+00]> : tensor<2xf32>
// CHECK-NEXT: %[[SUB:.*]], %{{.*}} = BiasAdd(%[[MAT_MUL]], %[[CONST]]) name("sub")
// CHECK-NEXT: return(%[[SUB]])
tfg.func @fold_shift(%x: tensor<3x1xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[[1.0, 2.0]]> : tensor<1x2xf32>} : () -> (tensor<1x2xf32>)
  %mat_mul, %mat_mul.ctl = MatMul(%x, %c) name("mat_mul") : (tensor<3x1xf32>, tensor<1x2xf32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<[[1.0, 3.0]]> : tensor<1x2xf32>} : () -> (tensor<1x2xf32>)
  %sub, %sub.ctl = Sub(%mat_mul, %c2) name("sub") : (tensor<*xf32>, tensor<1x2xf32>) -> (tensor<*xf32>)
  return(%sub) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @fold_shift_into_shared_bias(
// CHECK: %[[C:.*]], %{{.*}} = Const {{.*}}dense<[1.000000e+00, 3.000000e+00]> : tensor<2xf32>
// CHECK-NEXT: %[[C_1:.*]], %{{.*}} = Const {{.*}}dense<[3.000000e+00, 5.000000e+00]> : tensor<2xf32>
// CHECK-NEXT: %[[C2:.*]], %{{.*}} = Const {{.*}}dense<{{\[\[}}1.000000e+00, 2.000000e+00]]> : tensor<1x2xf32>
// CHECK-NEXT: %[[MAT_MUL:.*]], %{{.*}} = MatMul(%x, %[[C2]]) name("mat_mul")
// CHECK-NEXT: %[[BIAS_ADD:.*]], %{{.*}} = BiasAdd(%[[MAT_MUL]], %[[C_1]]) name("bias_add")
// CHECK-NEXT: return(%[[C]], %[[BIAS_ADD]])
tfg.func @fold_shift_into_shared_bias(%x: tensor<3x1xf32> {tfg.name = "x"}) -> (tensor<2xf32>, tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[1.0, 3.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<[[1.0, 2.0]]> : tensor<1x2xf32>} : () -> (tensor<1x2xf32>)
  %mat_mul, %mat_mul.ctl = MatMul(%x, %c2) name("mat_mul") : (tensor<3x1xf32>, tensor<1x2xf32>) -> (tensor<*xf32>)
  %bias_add, %bias_add.ctl = BiasAdd(%mat_mul, %c) name("bias_add") : (tensor<*xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  %c3, %c3.ctl = Const name("c3") {dtype = f32, value = dense<2.0> : tensor<f32>} : () -> (tensor<f32>)
  %add, %add.ctl = Add(%bias_add, %c3) name("add") : (tensor<*xf32>, tensor<f32>) -> (tensor<*xf32>)
  return(%c, %add) : tensor<2xf32>, tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @shift_of_rows_stays(
// CHECK: Add({{.*}}name("add")
tfg.func @shift_of_rows_stays(%x: tensor<3x1xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[[1.0, 2.0]]> : tensor<1x2xf32>} : () -> (tensor<1x2xf32>)
  %mat_mul, %mat_mul.ctl = MatMul(%x, %c) name("mat_mul") : (tensor<3x1xf32>, tensor<1x2xf32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<[[1.0], [2.0], [3.0]]> : tensor<3x1xf32>} : () -> (tensor<3x1xf32>)
  // expected-remark @below {{fold-shift does not apply: the constant varies along more than the channels, or adds dimensions}}
  %add, %add.ctl = Add(%mat_mul, %c2) name("add") : (tensor<*xf32>, tensor<3x1xf32>) -> (tensor<*xf32>)
  return(%add) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @infinite_shift_stays(
// CHECK: Add({{.*}}name("add")
tfg.func @infinite_shift_stays(%x: tensor<3x1xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[[1.0, 2.0]]> : tensor<1x2xf32>} : () -> (tensor<1x2xf32>)
  %mat_mul, %mat_mul.ctl = MatMul(%x, %c) name("mat_mul") : (tensor<3x1xf32>, tensor<1x2xf32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<0x7F800000> : tensor<f32>} : () -> (tensor<f32>)
  // expected-remark @below {{fold-shift does not apply: the weights would not be finite, or would be too small for their dtype}}
  %add, %add.ctl = Add(%mat_mul, %c2) name("add") : (tensor<*xf32>, tensor<f32>) -> (tensor<*xf32>)
  return(%add) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @epsilon_stays(
// CHECK: Add({{.*}}name("add")
// FAST-LABEL: tfg.func @epsilon_stays(
// FAST: %[[C:.*]], %{{.*}} = Const {{.*}}dense<{{\[\[}}1.000000e+00, 2.000000e+00]]> : tensor<1x2xf32>
// FAST-NEXT: %[[MAT_MUL:.*]], %{{.*}} = MatMul(%x, %[[C]]) name("mat_mul")
// FAST-NEXT: %[[C2:.*]], %{{.*}} = Const {{.*}}dense<[1.000000e+00, 3.000000e+00]> : tensor<2xf32>
// FAST-NEXT: %[[BIAS_ADD:.*]], %{{.*}} = BiasAdd(%[[MAT_MUL]], %[[C2]]) name("bias_add")
// FAST-NEXT: return(%[[BIAS_ADD]])
tfg.func @epsilon_stays(%x: tensor<3x1xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[[1.0, 2.0]]> : tensor<1x2xf32>} : () -> (tensor<1x2xf32>)
  %mat_mul, %mat_mul.ctl = MatMul(%x, %c) name("mat_mul") : (tensor<3x1xf32>, tensor<1x2xf32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<[1.0, 3.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  %bias_add, %bias_add.ctl = BiasAdd(%mat_mul, %c2) name("bias_add") : (tensor<*xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  %c3, %c3.ctl = Const name("c3") {dtype = f32, value = dense<1.0e-09> : tensor<f32>} : () -> (tensor<f32>)
  // expected-remark @below {{fold-shift does not apply: adding 1.0e-09 to the bias has no effect in float32; pass --fast-math to fold it}}
  %add, %add.ctl = Add(%bias_add, %c3) name("add") : (tensor<*xf32>, tensor<f32>) -> (tensor<*xf32>)
  return(%add) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @fold_batch_norm(
// CHECK: %[[C:.*]], %{{.*}} = Const {{.*}}dense<{{\[\[\[\[}}1.000000e+00, 6.000000e+00]]]]> : tensor<1x1x1x2xf32>
// CHECK-NEXT: %[[CONV2D:.*]], %{{.*}} = Conv2D(%x, %[[C]]) name("conv2d"){{.*}}padding = "VALID"
// CHECK-NEXT: %[[CONST:.*]], %{{.*}} = Const {{.*}}dense<[-2.000000e+00, -1.100000e+01]> : tensor<2xf32>
// CHECK-NEXT: %[[FUSED_BATCH_NORM:.*]], %{{.*}} = BiasAdd(%[[CONV2D]], %[[CONST]]) name("fused_batch_norm")
// CHECK-NEXT: return(%[[FUSED_BATCH_NORM]])
tfg.func @fold_batch_norm(%x: tensor<1x2x2x1xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[[[[1.0, 2.0]]]]> : tensor<1x1x1x2xf32>} : () -> (tensor<1x1x1x2xf32>)
  %conv2d, %conv2d.ctl = Conv2D(%x, %c) name("conv2d") {strides = [1, 1, 1, 1], padding = "VALID"} : (tensor<1x2x2x1xf32>, tensor<1x1x1x2xf32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<[2.0, 6.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  %c3, %c3.ctl = Const name("c3") {dtype = f32, value = dense<[1.0, 1.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  %c4, %c4.ctl = Const name("c4") {dtype = f32, value = dense<[3.0, 4.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  %c5, %c5.ctl = Const name("c5") {dtype = f32, value = dense<[3.0, 3.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  %fused_batch_norm:5, %fused_batch_norm.ctl = FusedBatchNorm(%conv2d, %c2, %c3, %c4, %c5) name("fused_batch_norm") {epsilon = 1.0 : f32, is_training = false} : (tensor<*xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>)
  return(%fused_batch_norm#0) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @fold_channels_first_batch_norm(
// CHECK: %[[C:.*]], %{{.*}} = Const {{.*}}dense<{{\[\[\[\[}}1.000000e+00, 6.000000e+00]]]]> : tensor<1x1x1x2xf32>
// CHECK-NEXT: %[[CONV2D:.*]], %{{.*}} = Conv2D(%x, %[[C]]) name("conv2d"){{.*}}data_format = "NCHW"{{.*}}padding = "VALID"
// CHECK-NEXT: %[[CONST:.*]], %{{.*}} = Const {{.*}}dense<[-2.000000e+00, -1.100000e+01]> : tensor<2xf32>
// CHECK-NEXT: %[[FUSED_BATCH_NORM:.*]], %{{.*}} = BiasAdd(%[[CONV2D]], %[[CONST]]) name("fused_batch_norm"){{.*}}data_format = "NCHW"
// CHECK-NEXT: return(%[[FUSED_BATCH_NORM]])
tfg.func @fold_channels_first_batch_norm(%x: tensor<1x1x3x3xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[[[[1.0, 2.0]]]]> : tensor<1x1x1x2xf32>} : () -> (tensor<1x1x1x2xf32>)
  %conv2d, %conv2d.ctl = Conv2D(%x, %c) name("conv2d") {data_format = "NCHW", strides = [1, 1, 1, 1], padding = "VALID"} : (tensor<1x1x3x3xf32>, tensor<1x1x1x2xf32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<[2.0, 6.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  %c3, %c3.ctl = Const name("c3") {dtype = f32, value = dense<[1.0, 1.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  %c4, %c4.ctl = Const name("c4") {dtype = f32, value = dense<[3.0, 4.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  %c5, %c5.ctl = Const name("c5") {dtype = f32, value = dense<[3.0, 3.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  %fused_batch_norm:5, %fused_batch_norm.ctl = FusedBatchNorm(%conv2d, %c2, %c3, %c4, %c5) name("fused_batch_norm") {epsilon = 1.0 : f32, is_training = false, data_format = "NCHW"} : (tensor<*xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>)
  return(%fused_batch_norm#0) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @training_stays(
// CHECK: FusedBatchNorm({{.*}}name("fused_batch_norm")
tfg.func @training_stays(%x: tensor<1x2x2x1xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[[[[1.0, 2.0]]]]> : tensor<1x1x1x2xf32>} : () -> (tensor<1x1x1x2xf32>)
  %conv2d, %conv2d.ctl = Conv2D(%x, %c) name("conv2d") {strides = [1, 1, 1, 1], padding = "VALID"} : (tensor<1x2x2x1xf32>, tensor<1x1x1x2xf32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<[2.0, 6.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  %c3, %c3.ctl = Const name("c3") {dtype = f32, value = dense<[1.0, 1.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  %c4, %c4.ctl = Const name("c4") {dtype = f32, value = dense<[3.0, 4.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  %c5, %c5.ctl = Const name("c5") {dtype = f32, value = dense<[3.0, 3.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  // expected-remark @below {{fold-batch-norm does not apply: it is in training mode}}
  %fused_batch_norm:5, %fused_batch_norm.ctl = FusedBatchNorm(%conv2d, %c2, %c3, %c4, %c5) name("fused_batch_norm") {epsilon = 1.0 : f32, is_training = true} : (tensor<*xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>)
  return(%fused_batch_norm#0) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @used_statistics_stay(
// CHECK: FusedBatchNorm({{.*}}name("fused_batch_norm")
tfg.func @used_statistics_stay(%x: tensor<1x2x2x1xf32> {tfg.name = "x"}) -> (tensor<*xf32>, tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[[[[1.0, 2.0]]]]> : tensor<1x1x1x2xf32>} : () -> (tensor<1x1x1x2xf32>)
  %conv2d, %conv2d.ctl = Conv2D(%x, %c) name("conv2d") {strides = [1, 1, 1, 1], padding = "VALID"} : (tensor<1x2x2x1xf32>, tensor<1x1x1x2xf32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<[2.0, 6.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  %c3, %c3.ctl = Const name("c3") {dtype = f32, value = dense<[1.0, 1.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  %c4, %c4.ctl = Const name("c4") {dtype = f32, value = dense<[3.0, 4.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  %c5, %c5.ctl = Const name("c5") {dtype = f32, value = dense<[3.0, 3.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  // expected-remark @below {{fold-batch-norm does not apply: its statistics are used}}
  %fused_batch_norm:5, %fused_batch_norm.ctl = FusedBatchNorm(%conv2d, %c2, %c3, %c4, %c5) name("fused_batch_norm") {epsilon = 1.0 : f32, is_training = false} : (tensor<*xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>)
  return(%fused_batch_norm#0, %fused_batch_norm#1) : tensor<*xf32>, tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @other_channels_stay(
// CHECK: FusedBatchNorm({{.*}}name("fused_batch_norm")
tfg.func @other_channels_stay(%x: tensor<1x2x2x1xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[[[[1.0, 2.0]]]]> : tensor<1x1x1x2xf32>} : () -> (tensor<1x1x1x2xf32>)
  %conv2d, %conv2d.ctl = Conv2D(%x, %c) name("conv2d") {strides = [1, 1, 1, 1], padding = "VALID"} : (tensor<1x2x2x1xf32>, tensor<1x1x1x2xf32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<[2.0, 6.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  %c3, %c3.ctl = Const name("c3") {dtype = f32, value = dense<[1.0, 1.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  %c4, %c4.ctl = Const name("c4") {dtype = f32, value = dense<[3.0, 4.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  %c5, %c5.ctl = Const name("c5") {dtype = f32, value = dense<[3.0, 3.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  // expected-remark @below {{fold-batch-norm does not apply: its channels are not those of the layer}}
  %fused_batch_norm:5, %fused_batch_norm.ctl = FusedBatchNorm(%conv2d, %c2, %c3, %c4, %c5) name("fused_batch_norm") {epsilon = 1.0 : f32, is_training = false, data_format = "NCHW"} : (tensor<*xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>)
  return(%fused_batch_norm#0) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @variable_parameters_stay(
// CHECK: FusedBatchNorm({{.*}}name("fused_batch_norm")
tfg.func @variable_parameters_stay(%x: tensor<1x2x2x1xf32> {tfg.name = "x"}, %g: tensor<2xf32> {tfg.name = "g"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[[[[1.0, 2.0]]]]> : tensor<1x1x1x2xf32>} : () -> (tensor<1x1x1x2xf32>)
  %conv2d, %conv2d.ctl = Conv2D(%x, %c) name("conv2d") {strides = [1, 1, 1, 1], padding = "VALID"} : (tensor<1x2x2x1xf32>, tensor<1x1x1x2xf32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<[1.0, 1.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  %c3, %c3.ctl = Const name("c3") {dtype = f32, value = dense<[3.0, 4.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  %c4, %c4.ctl = Const name("c4") {dtype = f32, value = dense<[3.0, 3.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  // expected-remark @below {{fold-batch-norm does not apply: its parameters are not constant}}
  %fused_batch_norm:5, %fused_batch_norm.ctl = FusedBatchNorm(%conv2d, %g, %c2, %c3, %c4) name("fused_batch_norm") {epsilon = 1.0 : f32, is_training = false} : (tensor<*xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>)
  return(%fused_batch_norm#0) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @fold_input_scale(
// CHECK: %[[C2:.*]], %{{.*}} = Const {{.*}}dense<{{\[\[}}2.000000e+00, 4.000000e+00], [3.000000e+01, 4.000000e+01]]> : tensor<2x2xf32>
// CHECK-NEXT: %[[MAT_MUL:.*]], %{{.*}} = MatMul(%x, %[[C2]]) name("mat_mul")
// CHECK-NEXT: return(%[[MAT_MUL]])
tfg.func @fold_input_scale(%x: tensor<3x2xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[2.0, 10.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  %mul, %mul.ctl = Mul(%x, %c) name("mul") : (tensor<3x2xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>} : () -> (tensor<2x2xf32>)
  %mat_mul, %mat_mul.ctl = MatMul(%mul, %c2) name("mat_mul") : (tensor<*xf32>, tensor<2x2xf32>) -> (tensor<*xf32>)
  return(%mat_mul) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @broadcasting_input_scale_stays(
// CHECK: MatMul({{.*}}name("mat_mul")
tfg.func @broadcasting_input_scale_stays(%x: tensor<3x1xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[2.0, 10.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  // expected-remark @below {{fold-input-scale does not apply: the constant varies along more than the channels, or adds dimensions}}
  %mul, %mul.ctl = Mul(%x, %c) name("mul") : (tensor<3x1xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>} : () -> (tensor<2x2xf32>)
  %mat_mul, %mat_mul.ctl = MatMul(%mul, %c2) name("mat_mul") : (tensor<*xf32>, tensor<2x2xf32>) -> (tensor<*xf32>)
  return(%mat_mul) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @input_shift_stays(
// CHECK: MatMul({{.*}}name("mat_mul")
// FAST-LABEL: tfg.func @input_shift_stays(
// FAST: %[[C2:.*]], %{{.*}} = Const {{.*}}dense<{{\[\[}}1.000000e+00, 2.000000e+00], [3.000000e+00, 4.000000e+00]]> : tensor<2x2xf32>
// FAST-NEXT: %[[MATMUL:.*]], %{{.*}} = MatMul(%x, %[[C2]]) name("mat_mul/MatMul")
// FAST-NEXT: %[[CONST:.*]], %{{.*}} = Const {{.*}}dense<[-7.000000e+00, -1.000000e+01]> : tensor<2xf32>
// FAST-NEXT: %[[MAT_MUL:.*]], %{{.*}} = BiasAdd(%[[MATMUL]], %[[CONST]]) name("mat_mul")
// FAST-NEXT: return(%[[MAT_MUL]])
tfg.func @input_shift_stays(%x: tensor<3x2xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[1.0, 2.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  %sub, %sub.ctl = Sub(%x, %c) name("sub") : (tensor<3x2xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>} : () -> (tensor<2x2xf32>)
  // expected-remark @below {{fold-input-shift does not apply: the products could cancel catastrophically; see --fast-math}}
  %mat_mul, %mat_mul.ctl = MatMul(%sub, %c2) name("mat_mul") : (tensor<*xf32>, tensor<2x2xf32>) -> (tensor<*xf32>)
  return(%mat_mul) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @shift_before_padding_stays(
// CHECK: Conv2D({{.*}}name("conv2d")
// FAST-LABEL: tfg.func @shift_before_padding_stays(
// FAST: %[[C:.*]], %{{.*}} = Const {{.*}}dense<1.000000e+00> : tensor<f32>
// FAST-NEXT: %[[SUB:.*]], %{{.*}} = Sub(%x, %[[C]]) name("sub")
// FAST-NEXT: %[[C2:.*]], %{{.*}} = Const {{.*}}dense<{{\[\[\[\[}}1.000000e+00]]], {{\[\[\[}}2.000000e+00]]]]> : tensor<2x1x1x1xf32>
// FAST-NEXT: %[[CONV2D:.*]], %{{.*}} = Conv2D(%[[SUB]], %[[C2]]) name("conv2d"){{.*}}padding = "SAME"
// FAST-NEXT: return(%[[CONV2D]])
tfg.func @shift_before_padding_stays(%x: tensor<1x2x2x1xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
  %sub, %sub.ctl = Sub(%x, %c) name("sub") : (tensor<1x2x2x1xf32>, tensor<f32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<[[[[1.0]]], [[[2.0]]]]> : tensor<2x1x1x1xf32>} : () -> (tensor<2x1x1x1xf32>)
  // expected-remark @below {{fold-input-shift does not apply: the products could cancel catastrophically; see --fast-math}}
  %conv2d, %conv2d.ctl = Conv2D(%sub, %c2) name("conv2d") {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<*xf32>, tensor<2x1x1x1xf32>) -> (tensor<*xf32>)
  return(%conv2d) : tensor<*xf32>
}

// -----

// With groups, there are more channels than the filter has.
// CHECK-LABEL: tfg.func @scalar_shift_of_unknown_channels_stays(
// CHECK: AddV2({{.*}}name("add")
tfg.func @scalar_shift_of_unknown_channels_stays(%sizes: tensor<4xi32> {tfg.name = "sizes"}, %x: tensor<1x2x2x2xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %w, %w.ctl = Const name("w") {dtype = f32, value = dense<[[[[1.0, 2.0]]]]> : tensor<1x1x1x2xf32>} : () -> (tensor<1x1x1x2xf32>)
  %conv, %conv.ctl = Conv2DBackpropInput(%sizes, %w, %x) name("conv") {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<4xi32>, tensor<1x1x1x2xf32>, tensor<1x2x2x2xf32>) -> (tensor<*xf32>)
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
  // expected-remark @below {{fold-shift does not apply: the number of channels is not known}}
  %add, %add.ctl = AddV2(%conv, %c) name("add") : (tensor<*xf32>, tensor<f32>) -> (tensor<*xf32>)
  return(%add) : tensor<*xf32>
}
