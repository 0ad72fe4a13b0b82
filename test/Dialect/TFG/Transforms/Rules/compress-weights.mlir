// Folding each Tile makes weights that are large enough.
// RUN: tfg-opt %s -split-input-file -tfg-constant-folding -o %t.mlir
// RUN: tfg-opt %t.mlir -split-input-file -tfg-compress-weights 2>%t.half | FileCheck %s --check-prefixes=CHECK,HALF
// RUN: tfg-opt %t.mlir -split-input-file -tfg-compress-weights=type=int8 2>%t.int8 | FileCheck %s --check-prefixes=CHECK,INT8
// RUN: not tfg-opt %t.mlir -split-input-file -tfg-compress-weights=type=int4 2>%t.int4
// RUN: cat %t.half %t.int8 %t.int4 | FileCheck %s --check-prefix=SAYS

// SAYS: no weights are stored as float16: only float32 constants of rank 2 or more and at least 1024 elements can be
// SAYS-COUNT-2: store-as-float16 does not apply: its values are outside the range of float16
// SAYS: store-as-int8 does not apply: int8 cannot hold its NaN or Inf
// SAYS: store-as-int8 does not apply: its channels are so short
// SAYS: cannot store weights as 'int4': the types are float16 and int8

// CHECK-LABEL: module @matrix
module @matrix {
  tfg.func @f(%x: tensor<*xf32> {tfg.name = "x"}, %i: tensor<*xi32> {tfg.name = "i"}) -> (tensor<*xf32> {tfg.name = "y"}) {
    %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[[1.0, -2.0], [0.5, 4.0]]> : tensor<2x2xf32>} : () -> (tensor<*xf32>)
    %m, %m.ctl = Const name("m") {dtype = i32, value = dense<[16, 16]> : tensor<2xi32>} : () -> (tensor<*xi32>)
    // HALF: %[[W:[A-Za-z_0-9]+]], {{.*}} = Const {{.*}}tensor<32x32xf16>
    // HALF-NEXT: Cast(%[[W]]) name("w") {DstT = f32, SrcT = f16}
    // INT8: %[[W:[A-Za-z_0-9]+]], {{.*}} = Const {{.*}}tensor<32x32xi8>
    // INT8-NEXT: %[[WIDE:[A-Za-z_0-9]+]], {{.*}} = Cast(%[[W]])
    // INT8-NEXT: %[[S:[A-Za-z_0-9]+]], {{.*}} = Const {{.*}}dense<[0.00787401571, 0.0314960629, {{.*}}tensor<32xf32>
    // INT8-NEXT: Mul(%[[WIDE]], %[[S]]) name("w")
    %w, %w.ctl = Tile(%c, %m) name("w") {T = f32, Tmultiples = i32} : (tensor<*xf32>, tensor<*xi32>) -> (tensor<*xf32>)
    return(%w) : tensor<*xf32>
  }
}

// -----

// CHECK-LABEL: module @transposed
module @transposed {
  tfg.func @f(%x: tensor<*xf32> {tfg.name = "x"}, %i: tensor<*xi32> {tfg.name = "i"}) -> (tensor<*xf32> {tfg.name = "y"}) {
    %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[[1.0, -2.0], [0.5, 4.0]]> : tensor<2x2xf32>} : () -> (tensor<*xf32>)
    %m, %m.ctl = Const name("m") {dtype = i32, value = dense<[8, 32]> : tensor<2xi32>} : () -> (tensor<*xi32>)
    // HALF: Cast
    // INT8: Const {{.*}}tensor<16x1xf32>
    %w, %w.ctl = Tile(%c, %m) name("w") {T = f32, Tmultiples = i32} : (tensor<*xf32>, tensor<*xi32>) -> (tensor<*xf32>)
    %y, %y.ctl = MatMul(%x, %w) name("y") {T = f32, transpose_b = true} : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
    return(%y) : tensor<*xf32>
  }
}

// -----

// CHECK-LABEL: module @embedding
module @embedding {
  tfg.func @f(%x: tensor<*xf32> {tfg.name = "x"}, %i: tensor<*xi32> {tfg.name = "i"}) -> (tensor<*xf32> {tfg.name = "y"}) {
    %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[[1.0, -2.0], [0.5, 4.0]]> : tensor<2x2xf32>} : () -> (tensor<*xf32>)
    %m, %m.ctl = Const name("m") {dtype = i32, value = dense<[8, 32]> : tensor<2xi32>} : () -> (tensor<*xi32>)
    // HALF: Cast
    // INT8: Const {{.*}}tensor<16x1xf32>
    %w, %w.ctl = Tile(%c, %m) name("w") {T = f32, Tmultiples = i32} : (tensor<*xf32>, tensor<*xi32>) -> (tensor<*xf32>)
    %y, %y.ctl = Gather(%w, %i) name("y") {Tindices = i32, Tparams = f32} : (tensor<*xf32>, tensor<*xi32>) -> (tensor<*xf32>)
    return(%y) : tensor<*xf32>
  }
}

// -----

// CHECK-LABEL: module @depthwise
module @depthwise {
  tfg.func @f(%x: tensor<*xf32> {tfg.name = "x"}, %i: tensor<*xi32> {tfg.name = "i"}) -> (tensor<*xf32> {tfg.name = "y"}) {
    %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[[[[1.0, -2.0]]]]> : tensor<1x1x1x2xf32>} : () -> (tensor<*xf32>)
    %m, %m.ctl = Const name("m") {dtype = i32, value = dense<[2, 2, 128, 1]> : tensor<4xi32>} : () -> (tensor<*xi32>)
    // HALF: Cast
    // INT8: Const {{.*}}tensor<128x2xf32>
    %w, %w.ctl = Tile(%c, %m) name("w") {T = f32, Tmultiples = i32} : (tensor<*xf32>, tensor<*xi32>) -> (tensor<*xf32>)
    %y, %y.ctl = DepthwiseConv2dNative(%x, %w) name("y") {T = f32, padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
    return(%y) : tensor<*xf32>
  }
}

// -----

// CHECK-LABEL: module @small
module @small {
  tfg.func @f(%x: tensor<*xf32> {tfg.name = "x"}, %i: tensor<*xi32> {tfg.name = "i"}) -> (tensor<*xf32> {tfg.name = "y"}) {
    %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[[1.0, -2.0], [0.5, 4.0]]> : tensor<2x2xf32>} : () -> (tensor<*xf32>)
    %m, %m.ctl = Const name("m") {dtype = i32, value = dense<[15, 17]> : tensor<2xi32>} : () -> (tensor<*xi32>)
    // CHECK-NOT: Cast
    %w, %w.ctl = Tile(%c, %m) name("w") {T = f32, Tmultiples = i32} : (tensor<*xf32>, tensor<*xi32>) -> (tensor<*xf32>)
    return(%w) : tensor<*xf32>
  }
}

// -----

// CHECK-LABEL: module @vector
module @vector {
  tfg.func @f(%x: tensor<*xf32> {tfg.name = "x"}, %i: tensor<*xi32> {tfg.name = "i"}) -> (tensor<*xf32> {tfg.name = "y"}) {
    %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[1.0, -2.0]> : tensor<2xf32>} : () -> (tensor<*xf32>)
    %m, %m.ctl = Const name("m") {dtype = i32, value = dense<[512]> : tensor<1xi32>} : () -> (tensor<*xi32>)
    // CHECK-NOT: Cast
    %w, %w.ctl = Tile(%c, %m) name("w") {T = f32, Tmultiples = i32} : (tensor<*xf32>, tensor<*xi32>) -> (tensor<*xf32>)
    return(%w) : tensor<*xf32>
  }
}

// -----

// CHECK-LABEL: module @splat
module @splat {
  tfg.func @f(%x: tensor<*xf32> {tfg.name = "x"}, %i: tensor<*xi32> {tfg.name = "i"}) -> (tensor<*xf32> {tfg.name = "y"}) {
    %c, %c.ctl = Const name("c") {dtype = f32, value = dense<1.0> : tensor<2x2xf32>} : () -> (tensor<*xf32>)
    %m, %m.ctl = Const name("m") {dtype = i32, value = dense<[16, 16]> : tensor<2xi32>} : () -> (tensor<*xi32>)
    // CHECK-NOT: Cast
    %w, %w.ctl = Tile(%c, %m) name("w") {T = f32, Tmultiples = i32} : (tensor<*xf32>, tensor<*xi32>) -> (tensor<*xf32>)
    return(%w) : tensor<*xf32>
  }
}

// -----

// CHECK-LABEL: module @doubles
module @doubles {
  tfg.func @f(%x: tensor<*xf32> {tfg.name = "x"}, %i: tensor<*xi32> {tfg.name = "i"}) -> (tensor<*xf64> {tfg.name = "y"}) {
    %c, %c.ctl = Const name("c") {dtype = f64, value = dense<[[1.0, -2.0], [0.5, 4.0]]> : tensor<2x2xf64>} : () -> (tensor<*xf64>)
    %m, %m.ctl = Const name("m") {dtype = i32, value = dense<[16, 16]> : tensor<2xi32>} : () -> (tensor<*xi32>)
    // CHECK-NOT: Cast
    %w, %w.ctl = Tile(%c, %m) name("w") {T = f64, Tmultiples = i32} : (tensor<*xf64>, tensor<*xi32>) -> (tensor<*xf64>)
    return(%w) : tensor<*xf64>
  }
}

// -----

// CHECK-LABEL: module @huge
module @huge {
  tfg.func @f(%x: tensor<*xf32> {tfg.name = "x"}, %i: tensor<*xi32> {tfg.name = "i"}) -> (tensor<*xf32> {tfg.name = "y"}) {
    %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[[1.0, 7.0e4]]> : tensor<1x2xf32>} : () -> (tensor<*xf32>)
    %m, %m.ctl = Const name("m") {dtype = i32, value = dense<[32, 16]> : tensor<2xi32>} : () -> (tensor<*xi32>)
    // HALF-NOT: Cast
    // INT8: Cast
    %w, %w.ctl = Tile(%c, %m) name("w") {T = f32, Tmultiples = i32} : (tensor<*xf32>, tensor<*xi32>) -> (tensor<*xf32>)
    return(%w) : tensor<*xf32>
  }
}

// -----

// CHECK-LABEL: module @tiny
module @tiny {
  tfg.func @f(%x: tensor<*xf32> {tfg.name = "x"}, %i: tensor<*xi32> {tfg.name = "i"}) -> (tensor<*xf32> {tfg.name = "y"}) {
    %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[[1.0e-5, 2.0e-5]]> : tensor<1x2xf32>} : () -> (tensor<*xf32>)
    %m, %m.ctl = Const name("m") {dtype = i32, value = dense<[32, 16]> : tensor<2xi32>} : () -> (tensor<*xi32>)
    // HALF-NOT: Cast
    // INT8: Cast
    %w, %w.ctl = Tile(%c, %m) name("w") {T = f32, Tmultiples = i32} : (tensor<*xf32>, tensor<*xi32>) -> (tensor<*xf32>)
    return(%w) : tensor<*xf32>
  }
}

// -----

// CHECK-LABEL: module @infinite
module @infinite {
  tfg.func @f(%x: tensor<*xf32> {tfg.name = "x"}, %i: tensor<*xi32> {tfg.name = "i"}) -> (tensor<*xf32> {tfg.name = "y"}) {
    %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[[1.0, 0x7F800000]]> : tensor<1x2xf32>} : () -> (tensor<*xf32>)
    %m, %m.ctl = Const name("m") {dtype = i32, value = dense<[32, 16]> : tensor<2xi32>} : () -> (tensor<*xi32>)
    // HALF: Cast
    // INT8-NOT: Cast
    %w, %w.ctl = Tile(%c, %m) name("w") {T = f32, Tmultiples = i32} : (tensor<*xf32>, tensor<*xi32>) -> (tensor<*xf32>)
    return(%w) : tensor<*xf32>
  }
}

// -----

// CHECK-LABEL: module @short_channels
module @short_channels {
  tfg.func @f(%x: tensor<*xf32> {tfg.name = "x"}, %i: tensor<*xi32> {tfg.name = "i"}) -> (tensor<*xf32> {tfg.name = "y"}) {
    %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[[1.0, -2.0], [0.5, 4.0]]> : tensor<2x2xf32>} : () -> (tensor<*xf32>)
    %m, %m.ctl = Const name("m") {dtype = i32, value = dense<[1, 256]> : tensor<2xi32>} : () -> (tensor<*xi32>)
    // HALF: Cast
    // INT8-NOT: Cast
    %w, %w.ctl = Tile(%c, %m) name("w") {T = f32, Tmultiples = i32} : (tensor<*xf32>, tensor<*xi32>) -> (tensor<*xf32>)
    return(%w) : tensor<*xf32>
  }
}
