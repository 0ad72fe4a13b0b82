// RUN: tfg-opt %s | tfg-opt | FileCheck %s
// RUN: tfg-opt %s --emit-bytecode | tfg-opt | FileCheck %s
// RUN: tfg-opt %s --mlir-print-op-generic | tfg-opt | FileCheck %s

// CHECK: tfg.graph #tf_type.version<producer = 1, min_consumer = 0> attributes {note} {
tfg.graph #tf_type.version<producer = 1, min_consumer = 0> attributes {note} {
  // A use may come before its definition.
  // CHECK-NEXT: %[[SPLIT:.*]]:2, %[[CTL:.*]] = Unpack(%Placeholder) name("split") {num = 2 : i64} : (tensor<2xf32>) -> (tensor<f32>, tensor<f32>)
  %a, %b, %c0 = Unpack(%x) name("split") {num = 2} : (tensor<2xf32>) -> (tensor<f32>, tensor<f32>)
  // CHECK-NEXT: = Placeholder device("/GPU:0") assigned_device("/CPU:0") name("x") : () -> (tensor<2xf32>)
  %x, %c1 = Placeholder {_mlir_name = "x", _mlir_assigned_device = "/CPU:0", _mlir_device = "/GPU:0"} : () -> tensor<2xf32>
  // CHECK-NEXT: = Sink(%[[SPLIT]]#1) [%[[CTL]]] name("a\22b") : tensor<f32>
  %c2 = Sink(%b) [%c0] device("") name("a\"b") : tensor<f32>
  // CHECK-NEXT: %[[LOOP:.*]] = NoOp [%[[LOOP]]]
  %c3 = NoOp [%c3]
  // CHECK-NEXT: "tfg.not-a-word"() : () -> !tf_type.control
  %c4 = "tfg.not-a-word"() : () -> !tf_type.control
  // CHECK-NEXT: = If$ name("unchecked")
  %c5 = If$ name("unchecked")
}
