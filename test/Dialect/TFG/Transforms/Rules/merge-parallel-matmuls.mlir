// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-merge-parallel-matmuls=explain | FileCheck %s
// RUN: tfg-opt %s -split-input-file -tfg-merge-parallel-matmuls=skip=merge-projections | FileCheck %s -check-prefix=SKIP

// CHECK-LABEL: tfg.func @merge_projections(
// CHECK: %[[C:.*]], %{{.*}} = Const {{.*}}dense<{{\[\[}}1.000000e+00, 2.000000e+00]]> : tensor<1x2xf32>
// CHECK-NEXT: %[[C2:.*]], %{{.*}} = Const {{.*}}dense<[5.000000e+00, 6.000000e+00]> : tensor<2xf32>
// CHECK-NEXT: %[[CONST:.*]], %{{.*}} = Const {{.*}}dense<1> : tensor<i32>
// CHECK-NEXT: %[[CONCATV2:.*]], %{{.*}} = ConcatV2(%[[C]], %{{.*}}, %[[CONST]]) name("bias_add/ConcatV2")
// CHECK-NEXT: %[[MATMUL:.*]], %{{.*}} = MatMul(%x, %[[CONCATV2]]) name("bias_add/MatMul")
// CHECK-NEXT: %[[CONST_1:.*]], %{{.*}} = Const {{.*}}dense<0> : tensor<i32>
// CHECK-NEXT: %[[CONCATV2_1:.*]], %{{.*}} = ConcatV2(%[[C2]], %{{.*}}, %[[CONST_1]]) name("bias_add/ConcatV2_1")
// CHECK-NEXT: %[[BIASADD:.*]], %{{.*}} = BiasAdd(%[[MATMUL]], %[[CONCATV2_1]]) name("bias_add/BiasAdd")
// CHECK-NEXT: %[[CONST_2:.*]], %{{.*}} = Const {{.*}}dense<1> : tensor<i32>
// CHECK-NEXT: %[[BIAS_ADD:.*]]:2, %{{.*}} = Split(%[[CONST_2]], %[[BIASADD]]) name("bias_add")
// CHECK-NEXT: %[[C3:.*]], %{{.*}} = Const {{.*}}dense<{{\[\[}}3.000000e+00, 4.000000e+00]]> : tensor<1x2xf32>
// CHECK-NEXT: %[[C4:.*]], %{{.*}} = Const {{.*}}dense<[5.000000e+00, 6.000000e+00]> : tensor<2xf32>
// CHECK-NEXT: %[[SUB:.*]], %{{.*}} = Sub(%[[BIAS_ADD]]#0, %[[BIAS_ADD]]#1) name("sub")
// CHECK-NEXT: return(%[[SUB]])
// SKIP-LABEL: tfg.func @merge_projections(
// SKIP: %[[C:.*]], %{{.*}} = Const {{.*}}dense<{{\[\[}}1.000000e+00, 2.000000e+00]]> : tensor<1x2xf32>
// SKIP-NEXT: %[[MAT_MUL:.*]], %{{.*}} = MatMul(%x, %[[C]]) name("mat_mul")
// SKIP-NEXT: %[[C2:.*]], %{{.*}} = Const {{.*}}dense<[5.000000e+00, 6.000000e+00]> : tensor<2xf32>
// SKIP-NEXT: %[[BIAS_ADD:.*]], %{{.*}} = BiasAdd(%[[MAT_MUL]], %[[C2]]) name("bias_add")
// SKIP-NEXT: %[[C3:.*]], %{{.*}} = Const {{.*}}dense<{{\[\[}}3.000000e+00, 4.000000e+00]]> : tensor<1x2xf32>
// SKIP-NEXT: %[[MAT_MUL2:.*]], %{{.*}} = MatMul(%x, %[[C3]]) name("mat_mul2")
// SKIP-NEXT: %[[C4:.*]], %{{.*}} = Const {{.*}}dense<[5.000000e+00, 6.000000e+00]> : tensor<2xf32>
// SKIP-NEXT: %[[BIAS_ADD2:.*]], %{{.*}} = BiasAdd(%[[MAT_MUL2]], %[[C4]]) name("bias_add2")
// SKIP-NEXT: %[[SUB:.*]], %{{.*}} = Sub(%[[BIAS_ADD]], %[[BIAS_ADD2]]) name("sub")
// SKIP-NEXT: return(%[[SUB]])
tfg.func @merge_projections(%x: tensor<3x1xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[[1.0, 2.0]]> : tensor<1x2xf32>} : () -> (tensor<1x2xf32>)
  %mat_mul, %mat_mul.ctl = MatMul(%x, %c) name("mat_mul") : (tensor<3x1xf32>, tensor<1x2xf32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<[5.0, 6.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  %bias_add, %bias_add.ctl = BiasAdd(%mat_mul, %c2) name("bias_add") : (tensor<*xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  %c3, %c3.ctl = Const name("c3") {dtype = f32, value = dense<[[3.0, 4.0]]> : tensor<1x2xf32>} : () -> (tensor<1x2xf32>)
  %mat_mul2, %mat_mul2.ctl = MatMul(%x, %c3) name("mat_mul2") : (tensor<3x1xf32>, tensor<1x2xf32>) -> (tensor<*xf32>)
  %c4, %c4.ctl = Const name("c4") {dtype = f32, value = dense<[5.0, 6.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  %bias_add2, %bias_add2.ctl = BiasAdd(%mat_mul2, %c4) name("bias_add2") : (tensor<*xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  %sub, %sub.ctl = Sub(%bias_add, %bias_add2) name("sub") : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%sub) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @results_apart_stay(
// CHECK: Sin({{.*}}name("sin")
tfg.func @results_apart_stay(%x: tensor<3x1xf32> {tfg.name = "x"}) -> (tensor<*xf32>, tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[[1.0, 2.0]]> : tensor<1x2xf32>} : () -> (tensor<1x2xf32>)
  %mat_mul, %mat_mul.ctl = MatMul(%x, %c) name("mat_mul") : (tensor<3x1xf32>, tensor<1x2xf32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<[5.0, 6.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  // expected-remark @below {{merge-projections does not apply: the results may be fetched separately}}
  %bias_add, %bias_add.ctl = BiasAdd(%mat_mul, %c2) name("bias_add") : (tensor<*xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  %exp, %exp.ctl = Exp(%bias_add) name("exp") : (tensor<*xf32>) -> (tensor<*xf32>)
  %c3, %c3.ctl = Const name("c3") {dtype = f32, value = dense<[[1.0, 2.0]]> : tensor<1x2xf32>} : () -> (tensor<1x2xf32>)
  %mat_mul2, %mat_mul2.ctl = MatMul(%x, %c3) name("mat_mul2") : (tensor<3x1xf32>, tensor<1x2xf32>) -> (tensor<*xf32>)
  %c4, %c4.ctl = Const name("c4") {dtype = f32, value = dense<[5.0, 6.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  // expected-remark @below {{merge-projections does not apply: the results may be fetched separately}}
  %bias_add2, %bias_add2.ctl = BiasAdd(%mat_mul2, %c4) name("bias_add2") : (tensor<*xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  %sin, %sin.ctl = Sin(%bias_add2) name("sin") : (tensor<*xf32>) -> (tensor<*xf32>)
  return(%exp, %sin) : tensor<*xf32>, tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @other_devices_stay(
// CHECK: Sub({{.*}}name("sub")
tfg.func @other_devices_stay(%x: tensor<3x1xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[[1.0, 2.0]]> : tensor<1x2xf32>} : () -> (tensor<1x2xf32>)
  %mat_mul, %mat_mul.ctl = MatMul(%x, %c) name("mat_mul") : (tensor<3x1xf32>, tensor<1x2xf32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<[5.0, 6.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  %bias_add, %bias_add.ctl = BiasAdd(%mat_mul, %c2) name("bias_add") : (tensor<*xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  %c3, %c3.ctl = Const name("c3") {dtype = f32, value = dense<[[1.0, 2.0]]> : tensor<1x2xf32>} : () -> (tensor<1x2xf32>)
  %mat_mul2, %mat_mul2.ctl = MatMul(%x, %c3) device("/CPU:1") name("mat_mul2") : (tensor<3x1xf32>, tensor<1x2xf32>) -> (tensor<*xf32>)
  %c4, %c4.ctl = Const name("c4") {dtype = f32, value = dense<[5.0, 6.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  %bias_add2, %bias_add2.ctl = BiasAdd(%mat_mul2, %c4) name("bias_add2") : (tensor<*xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  %sub, %sub.ctl = Sub(%bias_add, %bias_add2) name("sub") : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%sub) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @shared_weights_stay(
// CHECK: Sub({{.*}}name("sub")
tfg.func @shared_weights_stay(%x: tensor<3x1xf32> {tfg.name = "x"}) -> (tensor<1x2xf32>, tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[[1.0, 2.0]]> : tensor<1x2xf32>} : () -> (tensor<1x2xf32>)
  %mat_mul, %mat_mul.ctl = MatMul(%x, %c) name("mat_mul") : (tensor<3x1xf32>, tensor<1x2xf32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<[5.0, 6.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  %bias_add, %bias_add.ctl = BiasAdd(%mat_mul, %c2) name("bias_add") : (tensor<*xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  %c3, %c3.ctl = Const name("c3") {dtype = f32, value = dense<[[1.0, 2.0]]> : tensor<1x2xf32>} : () -> (tensor<1x2xf32>)
  %mat_mul2, %mat_mul2.ctl = MatMul(%x, %c3) name("mat_mul2") : (tensor<3x1xf32>, tensor<1x2xf32>) -> (tensor<*xf32>)
  %c4, %c4.ctl = Const name("c4") {dtype = f32, value = dense<[5.0, 6.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  %bias_add2, %bias_add2.ctl = BiasAdd(%mat_mul2, %c4) name("bias_add2") : (tensor<*xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  %sub, %sub.ctl = Sub(%bias_add, %bias_add2) name("sub") : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%c, %sub) : tensor<1x2xf32>, tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @splat_weights_stay(
// CHECK: Sub({{.*}}name("sub")
tfg.func @splat_weights_stay(%x: tensor<3x1xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[[3.0, 3.0]]> : tensor<1x2xf32>} : () -> (tensor<1x2xf32>)
  %mat_mul, %mat_mul.ctl = MatMul(%x, %c) name("mat_mul") : (tensor<3x1xf32>, tensor<1x2xf32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<[5.0, 6.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  %bias_add, %bias_add.ctl = BiasAdd(%mat_mul, %c2) name("bias_add") : (tensor<*xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  %c3, %c3.ctl = Const name("c3") {dtype = f32, value = dense<[[1.0, 2.0]]> : tensor<1x2xf32>} : () -> (tensor<1x2xf32>)
  %mat_mul2, %mat_mul2.ctl = MatMul(%x, %c3) name("mat_mul2") : (tensor<3x1xf32>, tensor<1x2xf32>) -> (tensor<*xf32>)
  %c4, %c4.ctl = Const name("c4") {dtype = f32, value = dense<[5.0, 6.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  %bias_add2, %bias_add2.ctl = BiasAdd(%mat_mul2, %c4) name("bias_add2") : (tensor<*xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  %sub, %sub.ctl = Sub(%bias_add, %bias_add2) name("sub") : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%sub) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @control_inputs_stay(
// CHECK: Sub({{.*}}name("sub")
tfg.func @control_inputs_stay(%x: tensor<3x1xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[[1.0, 2.0]]> : tensor<1x2xf32>} : () -> (tensor<1x2xf32>)
  %mat_mul, %mat_mul.ctl = MatMul(%x, %c) name("mat_mul") : (tensor<3x1xf32>, tensor<1x2xf32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<[5.0, 6.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  %bias_add, %bias_add.ctl = BiasAdd(%mat_mul, %c2) name("bias_add") : (tensor<*xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  %c3, %c3.ctl = Const name("c3") {dtype = f32, value = dense<[[1.0, 2.0]]> : tensor<1x2xf32>} : () -> (tensor<1x2xf32>)
  %effect, %effect.ctl = Effect name("effect") : () -> (tensor<*xf32>)
  %mat_mul2, %mat_mul2.ctl = MatMul(%x, %c3) [%effect.ctl] name("mat_mul2") : (tensor<3x1xf32>, tensor<1x2xf32>) -> (tensor<*xf32>)
  %c4, %c4.ctl = Const name("c4") {dtype = f32, value = dense<[5.0, 6.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  %bias_add2, %bias_add2.ctl = BiasAdd(%mat_mul2, %c4) name("bias_add2") : (tensor<*xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  %sub, %sub.ctl = Sub(%bias_add, %bias_add2) name("sub") : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%sub) : tensor<*xf32>
}
