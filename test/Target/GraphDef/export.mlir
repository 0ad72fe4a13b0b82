// RUN: tfg-translate --mlir-to-graphdef %s | FileCheck %s

tfg.graph #tf_type.version<producer = 5, min_consumer = 0> {
  // A node with no name gets one that is free.
  // CHECK: name: "[[MADE:Pair.+]]"
  // CHECK-NEXT: op: "Pair"
  %a, %b, %c0 = Pair : () -> (tensor<f32>, tensor<f32>)

  // CHECK: name: "Pair"
  // CHECK-NEXT: op: "Sink"
  // CHECK-NEXT: input: "[[MADE]]"
  // CHECK-NEXT: input: "[[MADE]]:1"
  // CHECK-NEXT: input: "^[[MADE]]"
  // CHECK-NEXT: }
  %c1 = Sink(%a, %b) [%c0] name("Pair") {tfg.ours} : tensor<f32>, tensor<f32>

  // Only a small splat is written in full.
  // CHECK: key: "large"
  // CHECK: int_val: 1
  // CHECK-NEXT: }
  // CHECK: key: "small"
  // CHECK: tensor_content: "\001\001"
  %c2 = NoOp name("splats") {large = dense<1> : tensor<99xi8>, small = dense<1> : tensor<2xi8>}
}

// In a function, outputs are named after the op's signature.
// CHECK: library {
// CHECK-DAG: value: "top:indices:0"
// CHECK-DAG: input: "x"
tfg.func @f(%x: tensor<*xi32> {tfg.name = "x"}) -> (tensor<*xi32> {tfg.name = "r"}) {
  %values, %indices, %c = TopKV2(%x, %x) name("top") {T = i32}
      : (tensor<*xi32>, tensor<*xi32>) -> (tensor<*xi32>, tensor<*xi32>)
  return(%indices) : tensor<*xi32>
}

// CHECK: producer: 5
