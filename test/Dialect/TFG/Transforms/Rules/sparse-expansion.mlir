// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-sparse-expansion=explain | FileCheck %s
// RUN: tfg-opt %s -split-input-file -tfg-sparse-expansion=fast-math | FileCheck %s -check-prefix=FAST

// CHECK-LABEL: tfg.func @left(
// CHECK-NOT: SparseToDense
// CHECK: SparseTensorDenseMatMul(%arg0, %arg2, %{{.*}}) name("y") {T = f32, Tindices = i64}
tfg.func @left(%i: tensor<?x2xi64>, %v: tensor<?xf32>) -> (tensor<*xf32>) {
  %shape:2 = Const name("shape") {value = dense<[4, 100000]> : tensor<2xi64>} : () -> (tensor<*xi64>)
  %zero:2 = Const name("zero") {value = dense<0.0> : tensor<f32>} : () -> (tensor<*xf32>)
  %x:2 = SparseToDense(%i, %shape, %v, %zero) name("x") : (tensor<?x2xi64>, tensor<*xi64>, tensor<?xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %w:2 = Const name("w") {value = dense<0.5> : tensor<100000x32xf32>} : () -> (tensor<*xf32>)
  %y:2 = MatMul(%x, %w) name("y") : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @right(
// CHECK-NOT: SparseToDense
// CHECK: %[[P:.*]], %{{.*}} = SparseTensorDenseMatMul(
// CHECK: Transpose(%[[P]], %{{.*}}) name("y")
tfg.func @right(%i: tensor<?x2xi64>, %v: tensor<?xf32>) -> (tensor<*xf32>) {
  %shape:2 = Const name("shape") {value = dense<[4, 100000]> : tensor<2xi64>} : () -> (tensor<*xi64>)
  %zero:2 = Const name("zero") {value = dense<0.0> : tensor<f32>} : () -> (tensor<*xf32>)
  %x:2 = SparseToDense(%i, %shape, %v, %zero) name("x") : (tensor<?x2xi64>, tensor<*xi64>, tensor<?xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %w:2 = Const name("w") {value = dense<0.5> : tensor<100000x32xf32>} : () -> (tensor<*xf32>)
  %y:2 = MatMul(%w, %x) name("y") {transpose_a = true, transpose_b = true} : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @transposed(
// CHECK-NOT: SparseToDense
// CHECK: SparseTensorDenseMatMul({{.*}}adjoint_a = true
tfg.func @transposed(%i: tensor<?x2xi64>, %v: tensor<?xf32>) -> (tensor<*xf32>) {
  %shape:2 = Const name("shape") {value = dense<[4, 100000]> : tensor<2xi64>} : () -> (tensor<*xi64>)
  %zero:2 = Const name("zero") {value = dense<0.0> : tensor<f32>} : () -> (tensor<*xf32>)
  %x:2 = SparseToDense(%i, %shape, %v, %zero) name("x") : (tensor<?x2xi64>, tensor<*xi64>, tensor<?xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %w:2 = Const name("w") {value = dense<0.5> : tensor<4x32xf32>} : () -> (tensor<*xf32>)
  %y:2 = MatMul(%x, %w) name("y") {transpose_a = true} : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @int32_indices_and_scalar_values(
// CHECK-NOT: SparseToDense
// CHECK: %[[V:.*]], %{{.*}} = BroadcastTo(%arg2,
// CHECK: %[[S:.*]], %{{.*}} = Cast({{.*}}DstT = i64
// CHECK: SparseTensorDenseMatMul(%arg0, %[[V]], %[[S]],
tfg.func @int32_indices_and_scalar_values(%i: tensor<?x2xi32>, %v: tensor<f32>) -> (tensor<*xf32>) {
  %shape:2 = Const name("shape") {value = dense<[4, 100000]> : tensor<2xi32>} : () -> (tensor<*xi32>)
  %zero:2 = Const name("zero") {value = dense<0.0> : tensor<f32>} : () -> (tensor<*xf32>)
  %x:2 = SparseToDense(%i, %shape, %v, %zero) name("x") : (tensor<?x2xi32>, tensor<*xi32>, tensor<f32>, tensor<*xf32>) -> (tensor<*xf32>)
  %w:2 = Const name("w") {value = dense<0.5> : tensor<100000x32xf32>} : () -> (tensor<*xf32>)
  %y:2 = MatMul(%x, %w) name("y") : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @scaled(
// CHECK-NOT: SparseToDense
// CHECK: %[[D:.*]], %{{.*}} = Mul(%arg2,
// CHECK: %[[N:.*]], %{{.*}} = Neg(%[[D]])
// CHECK: SparseTensorDenseMatMul(%arg0, %[[N]],
tfg.func @scaled(%i: tensor<?x2xi64>, %v: tensor<?xf32>) -> (tensor<*xf32>) {
  %shape:2 = Const name("shape") {value = dense<[4, 100000]> : tensor<2xi64>} : () -> (tensor<*xi64>)
  %zero:2 = Const name("zero") {value = dense<0.0> : tensor<f32>} : () -> (tensor<*xf32>)
  %x:2 = SparseToDense(%i, %shape, %v, %zero) name("x") : (tensor<?x2xi64>, tensor<*xi64>, tensor<?xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %w:2 = Const name("w") {value = dense<0.5> : tensor<100000x32xf32>} : () -> (tensor<*xf32>)
  %c:2 = Const name("c") {value = dense<4.0> : tensor<f32>} : () -> (tensor<*xf32>)
  %z:2 = Mul(%c, %x) name("z") : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %n:2 = Neg(%z) name("n") : (tensor<*xf32>) -> (tensor<*xf32>)
  %y:2 = MatMul(%n, %w) name("y") : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @moved(
// CHECK-NOT: SparseToDense
// CHECK: SparseReshape(%arg0,
// CHECK-COUNT-2: GatherV2(
// CHECK: SparseTensorDenseMatMul(
tfg.func @moved(%i: tensor<?x2xi64>, %v: tensor<?xf32>) -> (tensor<*xf32>) {
  %shape:2 = Const name("shape") {value = dense<[4, 100000]> : tensor<2xi64>} : () -> (tensor<*xi64>)
  %zero:2 = Const name("zero") {value = dense<0.0> : tensor<f32>} : () -> (tensor<*xf32>)
  %x:2 = SparseToDense(%i, %shape, %v, %zero) name("x") : (tensor<?x2xi64>, tensor<*xi64>, tensor<?xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %w:2 = Const name("w") {value = dense<0.5> : tensor<8x32xf32>} : () -> (tensor<*xf32>)
  %to:2 = Const name("to") {value = dense<[-1, 50000]> : tensor<2xi32>} : () -> (tensor<*xi32>)
  %perm:2 = Const name("perm") {value = dense<[1, 0]> : tensor<2xi32>} : () -> (tensor<*xi32>)
  %r:2 = Reshape(%x, %to) name("r") : (tensor<*xf32>, tensor<*xi32>) -> (tensor<*xf32>)
  %t:2 = Transpose(%r, %perm) name("t") : (tensor<*xf32>, tensor<*xi32>) -> (tensor<*xf32>)
  %y:2 = MatMul(%t, %w) name("y") : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @row_sums(
// CHECK-NOT: SparseToDense
// CHECK: ScatterNd(
// CHECK: ExpandDims({{.*}}) name("y")
tfg.func @row_sums(%i: tensor<?x2xi64>, %v: tensor<?xf32>) -> (tensor<*xf32>) {
  %shape:2 = Const name("shape") {value = dense<[4, 100000]> : tensor<2xi64>} : () -> (tensor<*xi64>)
  %zero:2 = Const name("zero") {value = dense<0.0> : tensor<f32>} : () -> (tensor<*xf32>)
  %x:2 = SparseToDense(%i, %shape, %v, %zero) name("x") : (tensor<?x2xi64>, tensor<*xi64>, tensor<?xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %axes:2 = Const name("axes") {value = dense<[1]> : tensor<1xi32>} : () -> (tensor<*xi32>)
  %y:2 = Sum(%x, %axes) name("y") {keep_dims = true} : (tensor<*xf32>, tensor<*xi32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @vector_sum(
// CHECK-NOT: SparseToDense
// CHECK: Sum(%arg2, %{{.*}}) name("y")
tfg.func @vector_sum(%i: tensor<?xi64>, %v: tensor<?xf32>) -> (tensor<*xf32>) {
  %shape:2 = Const name("shape") {value = dense<[100000]> : tensor<1xi64>} : () -> (tensor<*xi64>)
  %zero:2 = Const name("zero") {value = dense<0.0> : tensor<f32>} : () -> (tensor<*xf32>)
  %x:2 = SparseToDense(%i, %shape, %v, %zero) name("x") : (tensor<?xi64>, tensor<*xi64>, tensor<?xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %axes:2 = Const name("axes") {value = dense<[0]> : tensor<1xi32>} : () -> (tensor<*xi32>)
  %y:2 = Sum(%x, %axes) name("y") : (tensor<*xf32>, tensor<*xi32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @control_edges(
// CHECK: %[[OK:.*]] = Assert
// CHECK: SparseTensorDenseMatMul({{.*}}) [%[[OK]]] name("y")
tfg.func @control_edges(%i: tensor<?x2xi64>, %v: tensor<?xf32>, %p: tensor<i1>) -> (tensor<*xf32>) {
  %shape:2 = Const name("shape") {value = dense<[4, 100000]> : tensor<2xi64>} : () -> (tensor<*xi64>)
  %zero:2 = Const name("zero") {value = dense<0.0> : tensor<f32>} : () -> (tensor<*xf32>)
  %x:2 = SparseToDense(%i, %shape, %v, %zero) name("x") : (tensor<?x2xi64>, tensor<*xi64>, tensor<?xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %w:2 = Const name("w") {value = dense<0.5> : tensor<100000x32xf32>} : () -> (tensor<*xf32>)
  %ok = Assert(%p, %p) name("ok") {T = [i1]} : tensor<i1>, tensor<i1>
  %z:2 = Identity(%x) [%ok] name("z") : (tensor<*xf32>) -> (tensor<*xf32>)
  %y:2 = MatMul(%z, %w) name("y") : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @two_sparse_operands(
// CHECK: = MatMul(
tfg.func @two_sparse_operands(%i: tensor<?x2xi64>, %v: tensor<?xf32>) -> (tensor<*xf32>) {
  %shape:2 = Const name("shape") {value = dense<[4, 100000]> : tensor<2xi64>} : () -> (tensor<*xi64>)
  %zero:2 = Const name("zero") {value = dense<0.0> : tensor<f32>} : () -> (tensor<*xf32>)
  %x:2 = SparseToDense(%i, %shape, %v, %zero) name("x") : (tensor<?x2xi64>, tensor<*xi64>, tensor<?xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %y:2 = MatMul(%x, %x) name("y") {transpose_b = true} : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @default_of_one(
// CHECK: = MatMul(
tfg.func @default_of_one(%i: tensor<?x2xi64>, %v: tensor<?xf32>) -> (tensor<*xf32>) {
  %shape:2 = Const name("shape") {value = dense<[4, 100000]> : tensor<2xi64>} : () -> (tensor<*xi64>)
  %zero:2 = Const name("zero") {value = dense<1.0> : tensor<f32>} : () -> (tensor<*xf32>)
  %x:2 = SparseToDense(%i, %shape, %v, %zero) name("x") : (tensor<?x2xi64>, tensor<*xi64>, tensor<?xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %w:2 = Const name("w") {value = dense<0.5> : tensor<100000x32xf32>} : () -> (tensor<*xf32>)
  // expected-remark @+1 {{the default value is not a constant zero}}
  %y:2 = MatMul(%x, %w) name("y") : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @default_of_minus_zero(
// CHECK: = MatMul(
tfg.func @default_of_minus_zero(%i: tensor<?x2xi64>, %v: tensor<?xf32>) -> (tensor<*xf32>) {
  %shape:2 = Const name("shape") {value = dense<[4, 100000]> : tensor<2xi64>} : () -> (tensor<*xi64>)
  %zero:2 = Const name("zero") {value = dense<-0.0> : tensor<f32>} : () -> (tensor<*xf32>)
  %x:2 = SparseToDense(%i, %shape, %v, %zero) name("x") : (tensor<?x2xi64>, tensor<*xi64>, tensor<?xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %w:2 = Const name("w") {value = dense<0.5> : tensor<100000x32xf32>} : () -> (tensor<*xf32>)
  // expected-remark @+1 {{the default value is not a constant zero}}
  %y:2 = MatMul(%x, %w) name("y") : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @duplicates(
// CHECK: = MatMul(
tfg.func @duplicates(%i: tensor<?x2xi64>, %v: tensor<?xf32>) -> (tensor<*xf32>) {
  %shape:2 = Const name("shape") {value = dense<[4, 100000]> : tensor<2xi64>} : () -> (tensor<*xi64>)
  %zero:2 = Const name("zero") {value = dense<0.0> : tensor<f32>} : () -> (tensor<*xf32>)
  %x:2 = SparseToDense(%i, %shape, %v, %zero) name("x") {validate_indices = false} : (tensor<?x2xi64>, tensor<*xi64>, tensor<?xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %w:2 = Const name("w") {value = dense<0.5> : tensor<100000x32xf32>} : () -> (tensor<*xf32>)
  // expected-remark @+1 {{the indices are not validated}}
  %y:2 = MatMul(%x, %w) name("y") : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @infinite_weight(
// CHECK: = MatMul(
tfg.func @infinite_weight(%i: tensor<?x2xi64>, %v: tensor<?xf32>) -> (tensor<*xf32>) {
  %shape:2 = Const name("shape") {value = dense<[4, 100000]> : tensor<2xi64>} : () -> (tensor<*xi64>)
  %zero:2 = Const name("zero") {value = dense<0.0> : tensor<f32>} : () -> (tensor<*xf32>)
  %x:2 = SparseToDense(%i, %shape, %v, %zero) name("x") : (tensor<?x2xi64>, tensor<*xi64>, tensor<?xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %w:2 = Const name("w") {value = dense<0x7F800000> : tensor<100000x32xf32>} : () -> (tensor<*xf32>)
  // expected-remark @+1 {{the dense operand may hold Inf or NaN}}
  %y:2 = MatMul(%x, %w) name("y") : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @unknown_weight(
// CHECK: = MatMul(
// FAST-LABEL: tfg.func @unknown_weight(
// FAST: SparseTensorDenseMatMul(
// FAST-LABEL: tfg.func @int64(
tfg.func @unknown_weight(%i: tensor<?x2xi64>, %v: tensor<?xf32>, %any: tensor<?x?xf32>) -> (tensor<*xf32>) {
  %shape:2 = Const name("shape") {value = dense<[4, 100000]> : tensor<2xi64>} : () -> (tensor<*xi64>)
  %zero:2 = Const name("zero") {value = dense<0.0> : tensor<f32>} : () -> (tensor<*xf32>)
  %x:2 = SparseToDense(%i, %shape, %v, %zero) name("x") : (tensor<?x2xi64>, tensor<*xi64>, tensor<?xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  // expected-remark @+1 {{the dense operand may hold Inf or NaN}}
  %y:2 = MatMul(%x, %any) name("y") : (tensor<*xf32>, tensor<?x?xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @int64(
// CHECK: = MatMul(
tfg.func @int64(%i: tensor<?x2xi64>, %v: tensor<?xi64>) -> (tensor<*xi64>) {
  %shape:2 = Const name("shape") {value = dense<[4, 100000]> : tensor<2xi64>} : () -> (tensor<*xi64>)
  %zero:2 = Const name("zero") {value = dense<0> : tensor<i64>} : () -> (tensor<*xi64>)
  %x:2 = SparseToDense(%i, %shape, %v, %zero) name("x") : (tensor<?x2xi64>, tensor<*xi64>, tensor<?xi64>, tensor<*xi64>) -> (tensor<*xi64>)
  %w:2 = Const name("w") {value = dense<1> : tensor<100000x32xi64>} : () -> (tensor<*xi64>)
  // expected-remark @+1 {{no kernel for its dtype}}
  %y:2 = MatMul(%x, %w) name("y") : (tensor<*xi64>, tensor<*xi64>) -> (tensor<*xi64>)
  return(%y) : tensor<*xi64>
}

// -----

// CHECK-LABEL: tfg.func @bfloat16(
// CHECK: = MatMul(
tfg.func @bfloat16(%i: tensor<?x2xi64>, %v: tensor<?xbf16>) -> (tensor<*xbf16>) {
  %shape:2 = Const name("shape") {value = dense<[4, 100000]> : tensor<2xi64>} : () -> (tensor<*xi64>)
  %zero:2 = Const name("zero") {value = dense<0.0> : tensor<bf16>} : () -> (tensor<*xbf16>)
  %x:2 = SparseToDense(%i, %shape, %v, %zero) name("x") : (tensor<?x2xi64>, tensor<*xi64>, tensor<?xbf16>, tensor<*xbf16>) -> (tensor<*xbf16>)
  %w:2 = Const name("w") {value = dense<0.5> : tensor<100000x32xbf16>} : () -> (tensor<*xbf16>)
  // expected-remark @+1 {{would add in 16 bits}}
  %y:2 = MatMul(%x, %w) name("y") : (tensor<*xbf16>, tensor<*xbf16>) -> (tensor<*xbf16>)
  return(%y) : tensor<*xbf16>
}

// -----

// CHECK-LABEL: tfg.func @complex_transpose(
// CHECK: = MatMul(
tfg.func @complex_transpose(%i: tensor<?x2xi64>, %v: tensor<?xcomplex<f32>>) -> (tensor<*xcomplex<f32>>) {
  %shape:2 = Const name("shape") {value = dense<[4, 100000]> : tensor<2xi64>} : () -> (tensor<*xi64>)
  %zero:2 = Const name("zero") {value = dense<(0.0, 0.0)> : tensor<complex<f32>>} : () -> (tensor<*xcomplex<f32>>)
  %x:2 = SparseToDense(%i, %shape, %v, %zero) name("x") : (tensor<?x2xi64>, tensor<*xi64>, tensor<?xcomplex<f32>>, tensor<*xcomplex<f32>>) -> (tensor<*xcomplex<f32>>)
  %w:2 = Const name("w") {value = dense<(1.0, 1.0)> : tensor<4x32xcomplex<f32>>} : () -> (tensor<*xcomplex<f32>>)
  // expected-remark @+1 {{would conjugate}}
  %y:2 = MatMul(%x, %w) name("y") {transpose_a = true} : (tensor<*xcomplex<f32>>, tensor<*xcomplex<f32>>) -> (tensor<*xcomplex<f32>>)
  return(%y) : tensor<*xcomplex<f32>>
}

// -----

// CHECK-LABEL: tfg.func @narrow(
// CHECK: = MatMul(
tfg.func @narrow(%i: tensor<?x2xi64>, %v: tensor<?xf32>) -> (tensor<*xf32>) {
  %shape:2 = Const name("shape") {value = dense<[4, 1000]> : tensor<2xi64>} : () -> (tensor<*xi64>)
  %zero:2 = Const name("zero") {value = dense<0.0> : tensor<f32>} : () -> (tensor<*xf32>)
  %x:2 = SparseToDense(%i, %shape, %v, %zero) name("x") : (tensor<?x2xi64>, tensor<*xi64>, tensor<?xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %w:2 = Const name("w") {value = dense<0.5> : tensor<1000x32xf32>} : () -> (tensor<*xf32>)
  // expected-remark @+1 {{not known to be sparse enough}}
  %y:2 = MatMul(%x, %w) name("y") : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @many_indices(
// CHECK: = MatMul(
tfg.func @many_indices(%i: tensor<40000x2xi64>, %v: tensor<?xf32>) -> (tensor<*xf32>) {
  %shape:2 = Const name("shape") {value = dense<[4, 100000]> : tensor<2xi64>} : () -> (tensor<*xi64>)
  %zero:2 = Const name("zero") {value = dense<0.0> : tensor<f32>} : () -> (tensor<*xf32>)
  %x:2 = SparseToDense(%i, %shape, %v, %zero) name("x") : (tensor<40000x2xi64>, tensor<*xi64>, tensor<?xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %w:2 = Const name("w") {value = dense<0.5> : tensor<100000x32xf32>} : () -> (tensor<*xf32>)
  // expected-remark @+1 {{not known to be sparse enough}}
  %y:2 = MatMul(%x, %w) name("y") : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @infinite_scale(
// CHECK: = MatMul(
tfg.func @infinite_scale(%i: tensor<?x2xi64>, %v: tensor<?xf32>) -> (tensor<*xf32>) {
  %shape:2 = Const name("shape") {value = dense<[4, 100000]> : tensor<2xi64>} : () -> (tensor<*xi64>)
  %zero:2 = Const name("zero") {value = dense<0.0> : tensor<f32>} : () -> (tensor<*xf32>)
  %x:2 = SparseToDense(%i, %shape, %v, %zero) name("x") : (tensor<?x2xi64>, tensor<*xi64>, tensor<?xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %w:2 = Const name("w") {value = dense<0.5> : tensor<100000x32xf32>} : () -> (tensor<*xf32>)
  %c:2 = Const name("c") {value = dense<0x7F800000> : tensor<f32>} : () -> (tensor<*xf32>)
  %z:2 = Mul(%x, %c) name("z") : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  // expected-remark @+1 {{scaling its zeros may give NaN}}
  %y:2 = MatMul(%z, %w) name("y") : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @division_by_zero(
// CHECK: = MatMul(
tfg.func @division_by_zero(%i: tensor<?x2xi64>, %v: tensor<?xf32>) -> (tensor<*xf32>) {
  %shape:2 = Const name("shape") {value = dense<[4, 100000]> : tensor<2xi64>} : () -> (tensor<*xi64>)
  %zero:2 = Const name("zero") {value = dense<0.0> : tensor<f32>} : () -> (tensor<*xf32>)
  %x:2 = SparseToDense(%i, %shape, %v, %zero) name("x") : (tensor<?x2xi64>, tensor<*xi64>, tensor<?xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %w:2 = Const name("w") {value = dense<0.5> : tensor<100000x32xf32>} : () -> (tensor<*xf32>)
  %c:2 = Const name("c") {value = dense<0.0> : tensor<f32>} : () -> (tensor<*xf32>)
  %z:2 = RealDiv(%x, %c) name("z") : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  // expected-remark @+1 {{scaling its zeros may give NaN}}
  %y:2 = MatMul(%z, %w) name("y") : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @unknown_permutation(
// CHECK: = MatMul(
tfg.func @unknown_permutation(%i: tensor<?x2xi64>, %v: tensor<?xf32>, %perm: tensor<2xi32>) -> (tensor<*xf32>) {
  %shape:2 = Const name("shape") {value = dense<[4, 100000]> : tensor<2xi64>} : () -> (tensor<*xi64>)
  %zero:2 = Const name("zero") {value = dense<0.0> : tensor<f32>} : () -> (tensor<*xf32>)
  %x:2 = SparseToDense(%i, %shape, %v, %zero) name("x") : (tensor<?x2xi64>, tensor<*xi64>, tensor<?xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %w:2 = Const name("w") {value = dense<0.5> : tensor<100000x32xf32>} : () -> (tensor<*xf32>)
  %t:2 = Transpose(%x, %perm) name("t") : (tensor<*xf32>, tensor<2xi32>) -> (tensor<*xf32>)
  // expected-remark @+1 {{its permutation is not a constant}}
  %y:2 = MatMul(%t, %w) name("y") : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @unknown_reshape(
// CHECK: = MatMul(
tfg.func @unknown_reshape(%i: tensor<?x2xi64>, %v: tensor<?xf32>, %to: tensor<2xi32>) -> (tensor<*xf32>) {
  %shape:2 = Const name("shape") {value = dense<[4, 100000]> : tensor<2xi64>} : () -> (tensor<*xi64>)
  %zero:2 = Const name("zero") {value = dense<0.0> : tensor<f32>} : () -> (tensor<*xf32>)
  %x:2 = SparseToDense(%i, %shape, %v, %zero) name("x") : (tensor<?x2xi64>, tensor<*xi64>, tensor<?xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %w:2 = Const name("w") {value = dense<0.5> : tensor<100000x32xf32>} : () -> (tensor<*xf32>)
  %r:2 = Reshape(%x, %to) name("r") : (tensor<*xf32>, tensor<2xi32>) -> (tensor<*xf32>)
  // expected-remark @+1 {{SparseReshape may not take its new shape}}
  %y:2 = MatMul(%r, %w) name("y") : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @marked(
// CHECK: = MatMul(
tfg.func @marked(%i: tensor<?x2xi64>, %v: tensor<?xf32>) -> (tensor<*xf32>) {
  %shape:2 = Const name("shape") {value = dense<[4, 100000]> : tensor<2xi64>} : () -> (tensor<*xi64>)
  %zero:2 = Const name("zero") {value = dense<0.0> : tensor<f32>} : () -> (tensor<*xf32>)
  %x:2 = SparseToDense(%i, %shape, %v, %zero) name("x") {_tpu_replicate = "cluster"} : (tensor<?x2xi64>, tensor<*xi64>, tensor<?xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %w:2 = Const name("w") {value = dense<0.5> : tensor<100000x32xf32>} : () -> (tensor<*xf32>)
  // expected-remark @+1 {{marked for another runtime}}
  %y:2 = MatMul(%x, %w) name("y") : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @unknown_axes(
// CHECK: = Sum(
tfg.func @unknown_axes(%i: tensor<?x2xi64>, %v: tensor<?xf32>, %axes: tensor<1xi32>) -> (tensor<*xf32>) {
  %shape:2 = Const name("shape") {value = dense<[4, 100000]> : tensor<2xi64>} : () -> (tensor<*xi64>)
  %zero:2 = Const name("zero") {value = dense<0.0> : tensor<f32>} : () -> (tensor<*xf32>)
  %x:2 = SparseToDense(%i, %shape, %v, %zero) name("x") : (tensor<?x2xi64>, tensor<*xi64>, tensor<?xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  // expected-remark @+1 {{the axes that it sums are not known}}
  %y:2 = Sum(%x, %axes) name("y") : (tensor<*xf32>, tensor<1xi32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @narrow_sum(
// CHECK: = Sum(
tfg.func @narrow_sum(%i: tensor<?x2xi64>, %v: tensor<?xf32>) -> (tensor<*xf32>) {
  %shape:2 = Const name("shape") {value = dense<[4, 1000]> : tensor<2xi64>} : () -> (tensor<*xi64>)
  %zero:2 = Const name("zero") {value = dense<0.0> : tensor<f32>} : () -> (tensor<*xf32>)
  %x:2 = SparseToDense(%i, %shape, %v, %zero) name("x") : (tensor<?x2xi64>, tensor<*xi64>, tensor<?xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %axes:2 = Const name("axes") {value = dense<[1]> : tensor<1xi32>} : () -> (tensor<*xi32>)
  // expected-remark @+1 {{not known to be sparse enough}}
  %y:2 = Sum(%x, %axes) name("y") : (tensor<*xf32>, tensor<*xi32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @half_sum(
// CHECK: = Sum(
tfg.func @half_sum(%i: tensor<?x2xi64>, %v: tensor<?xf16>) -> (tensor<*xf16>) {
  %shape:2 = Const name("shape") {value = dense<[4, 100000]> : tensor<2xi64>} : () -> (tensor<*xi64>)
  %zero:2 = Const name("zero") {value = dense<0.0> : tensor<f16>} : () -> (tensor<*xf16>)
  %x:2 = SparseToDense(%i, %shape, %v, %zero) name("x") : (tensor<?x2xi64>, tensor<*xi64>, tensor<?xf16>, tensor<*xf16>) -> (tensor<*xf16>)
  %axes:2 = Const name("axes") {value = dense<[1]> : tensor<1xi32>} : () -> (tensor<*xi32>)
  // expected-remark @+1 {{would add in 16 bits}}
  %y:2 = Sum(%x, %axes) name("y") : (tensor<*xf16>, tensor<*xi32>) -> (tensor<*xf16>)
  return(%y) : tensor<*xf16>
}

// -----

// CHECK-LABEL: tfg.func @sign_of_zero(
// CHECK: = MatMul(
tfg.func @sign_of_zero(%i: tensor<?x2xi64>, %v: tensor<?xf32>) -> (tensor<*xf32>) {
  %shape:2 = Const name("shape") {value = dense<[4, 100000]> : tensor<2xi64>} : () -> (tensor<*xi64>)
  %zero:2 = Const name("zero") {value = dense<0.0> : tensor<f32>} : () -> (tensor<*xf32>)
  %x:2 = SparseToDense(%i, %shape, %v, %zero) name("x") : (tensor<?x2xi64>, tensor<*xi64>, tensor<?xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %w:2 = Const name("w") {value = dense<0.5> : tensor<100000x32xf32>} : () -> (tensor<*xf32>)
  // expected-remark @+1 {{it may turn -0 into +0}}
  %m:2 = MatMul(%x, %w) name("m") : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %y:2 = Reciprocal(%m) name("y") : (tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @indicator(
// CHECK-NOT: SparseToDense
// CHECK: %[[I:.*]]:2, %{{.*}} = UniqueV2(%arg0,
// CHECK: SparseTensorDenseMatMul(%[[I]]
tfg.func @indicator(%i: tensor<?x2xi64>, %n: tensor<1xi32>, %shape: tensor<2xi64>) -> (tensor<*xf32>) {
  %zero:2 = Const name("zero") {value = dense<0.0> : tensor<f32>} : () -> (tensor<*xf32>)
  %w:2 = Const name("w") {value = dense<0.5> : tensor<100000x32xf32>} : () -> (tensor<*xf32>)
  %one:2 = Const name("one") {value = dense<1.0> : tensor<f32>} : () -> (tensor<*xf32>)
  %v:2 = Fill(%n, %one) name("v") : (tensor<1xi32>, tensor<*xf32>) -> (tensor<*xf32>)
  %x:2 = SparseToDense(%i, %shape, %v, %zero) name("x") {validate_indices = false} : (tensor<?x2xi64>, tensor<2xi64>, tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  %same:2 = EnsureShape(%x) name("same") {shape = #tf_type.shape<?x100000>} : (tensor<*xf32>) -> (tensor<*xf32>)
  %y:2 = MatMul(%same, %w) name("y") : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @compiled(
// CHECK: SparseToDense
tfg.func @compiled(%i: tensor<?x2xi64>, %v: tensor<?xf32>, %shape: tensor<2xi64>) -> (tensor<*xf32>) attributes {tf._XlaMustCompile = true} {
  %zero:2 = Const name("zero") {value = dense<0.0> : tensor<f32>} : () -> (tensor<*xf32>)
  %w:2 = Const name("w") {value = dense<0.5> : tensor<100000x32xf32>} : () -> (tensor<*xf32>)
  %x:2 = SparseToDense(%i, %shape, %v, %zero) name("x") : (tensor<?x2xi64>, tensor<2xi64>, tensor<?xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  // expected-remark @below {{XLA, which may compile its function, has no sparse ops}}
  %y:2 = MatMul(%x, %w) name("y") : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}
