// Folding each Tile makes a table that is large enough.
// RUN: tfg-opt %s -split-input-file -tfg-lift-graph-to-func=fetches=y -tfg-constant-folding -tfg-lower-func-to-graph -o %t.mlir
// RUN: tfg-opt %t.mlir -split-input-file -tfg-compress-weights=keep=kept:0 | FileCheck %s --check-prefixes=CHECK,HALF
// RUN: tfg-opt %t.mlir -split-input-file -tfg-compress-weights="type=int8 keep=kept:0" | FileCheck %s --check-prefixes=CHECK,INT8

// CHECK-LABEL: module @rows
// CHECK-NOT: Cast(
// HALF: Gather({{.*}}Tparams = f16
// HALF-NEXT: Cast({{.*}} name("y")
// INT8: GatherV2({{.*}}Tparams = f32
// INT8-NEXT: Gather({{.*}}Tparams = i8
// INT8-NEXT: Cast(
// INT8-NEXT: Mul({{.*}} name("y")
module @rows {
  tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
    %i, %i.ctl = Placeholder name("i") {dtype = i32} : () -> (tensor<*xi32>)
    %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[[1.0, -2.0], [0.5, 4.0]]> : tensor<2x2xf32>} : () -> (tensor<*xf32>)
    %m, %m.ctl = Const name("m") {dtype = i32, value = dense<[8, 32]> : tensor<2xi32>} : () -> (tensor<*xi32>)
    %w, %w.ctl = Tile(%c, %m) name("w") {T = f32, Tmultiples = i32} : (tensor<*xf32>, tensor<*xi32>) -> (tensor<*xf32>)
    %y, %y.ctl = Gather(%w, %i) name("y") {Tindices = i32, Tparams = f32} : (tensor<*xf32>, tensor<*xi32>) -> (tensor<*xf32>)
  }
}

// -----

// CHECK-LABEL: module @fed_or_fetched
// CHECK: name("kept")
// CHECK-NEXT: Gather({{.*}}Tparams = f32
module @fed_or_fetched {
  tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
    %i, %i.ctl = Placeholder name("i") {dtype = i32} : () -> (tensor<*xi32>)
    %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[[1.0, -2.0], [0.5, 4.0]]> : tensor<2x2xf32>} : () -> (tensor<*xf32>)
    %m, %m.ctl = Const name("m") {dtype = i32, value = dense<[8, 32]> : tensor<2xi32>} : () -> (tensor<*xi32>)
    %w, %w.ctl = Tile(%c, %m) name("kept") {T = f32, Tmultiples = i32} : (tensor<*xf32>, tensor<*xi32>) -> (tensor<*xf32>)
    %y, %y.ctl = Gather(%w, %i) name("y") {Tindices = i32, Tparams = f32} : (tensor<*xf32>, tensor<*xi32>) -> (tensor<*xf32>)
  }
}

// -----

// CHECK-LABEL: module @unknown_axis
// HALF: GatherV2({{.*}}Tparams = f16
// INT8: Mul({{.*}} name("w")
// INT8-NEXT: GatherV2({{.*}}Tparams = f32
module @unknown_axis {
  tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
    %i, %i.ctl = Placeholder name("i") {dtype = i32} : () -> (tensor<*xi32>)
    %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[[1.0, -2.0], [0.5, 4.0]]> : tensor<2x2xf32>} : () -> (tensor<*xf32>)
    %m, %m.ctl = Const name("m") {dtype = i32, value = dense<[8, 32]> : tensor<2xi32>} : () -> (tensor<*xi32>)
    %w, %w.ctl = Tile(%c, %m) name("w") {T = f32, Tmultiples = i32} : (tensor<*xf32>, tensor<*xi32>) -> (tensor<*xf32>)
    %y, %y.ctl = GatherV2(%w, %i, %i) name("y") {Taxis = i32, Tindices = i32, Tparams = f32} : (tensor<*xf32>, tensor<*xi32>, tensor<*xi32>) -> (tensor<*xf32>)
  }
}

// -----

// CHECK-LABEL: module @behind_a_call
// CHECK-NOT: Cast(
module @behind_a_call {
  tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
    %i, %i.ctl = Placeholder name("i") {dtype = i32} : () -> (tensor<*xi32>)
    %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[[1.0, -2.0], [0.5, 4.0]]> : tensor<2x2xf32>} : () -> (tensor<*xf32>)
    %m, %m.ctl = Const name("m") {dtype = i32, value = dense<[8, 32]> : tensor<2xi32>} : () -> (tensor<*xi32>)
    %w, %w.ctl = Tile(%c, %m) name("w") {T = f32, Tmultiples = i32} : (tensor<*xf32>, tensor<*xi32>) -> (tensor<*xf32>)
    %y, %y.ctl = PartitionedCall(%w, %i) name("y") {Tin = [f32, i32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<*xf32>, tensor<*xi32>) -> (tensor<*xf32>)
  }
  tfg.func @f(%w: tensor<*xf32>, %i: tensor<*xi32>) -> (tensor<*xf32>) {
    %y, %y.ctl = Gather(%w, %i) name("y") {Tindices = i32, Tparams = f32} : (tensor<*xf32>, tensor<*xi32>) -> (tensor<*xf32>)
    return(%y) : tensor<*xf32>
  }
}
