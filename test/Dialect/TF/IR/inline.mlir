// RUN: tfg-opt %s -split-input-file -inline | FileCheck %s

// CHECK-LABEL: func @calls
// CHECK-NEXT: %[[WIDE:.*]] = "tf.Cast"(%arg0) : (tensor<2xf32>) -> tensor<*xf32>
// CHECK-NEXT: %[[A:.*]] = "tf.Exp"(%[[WIDE]])
// CHECK-NEXT: %[[B:.*]] = "tf.Exp"(%[[A]])
// CHECK-NEXT: %[[C:.*]] = "tf.Exp"(%[[B]])
// CHECK-NEXT: %[[D:.*]] = "tf.Exp"(%[[C]])
// CHECK-NEXT: return %[[D]]
// CHECK-NOT: func
func.func @calls(%x: tensor<2xf32>) -> tensor<*xf32> {
  %a = "tf.PartitionedCall"(%x) {f = @exp} : (tensor<2xf32>) -> tensor<*xf32>
  %b = "tf.StatefulPartitionedCall"(%a) {f = @exp, device = ""} : (tensor<*xf32>) -> tensor<*xf32>
  %c = "tf.LegacyCall"(%b) {f = @exp} : (tensor<*xf32>) -> tensor<*xf32>
  %d = func.call @exp(%c) : (tensor<*xf32>) -> tensor<*xf32>
  return %d : tensor<*xf32>
}
func.func private @exp(%x: tensor<*xf32>) -> tensor<*xf32> {
  %y = "tf.Exp"(%x) : (tensor<*xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}
// CHECK: -----

// -----

// CHECK-LABEL: func @marked
// CHECK-NEXT: f = @plain}> {device = "/GPU:0"}
// CHECK-NEXT: f = @plain}> {_XlaMustCompile = true}
// CHECK-NEXT: f = @noinline
// CHECK-NEXT: f = @implements
func.func @marked() {
  "tf.PartitionedCall"() {f = @plain, device = "/GPU:0"} : () -> ()
  "tf.PartitionedCall"() {f = @plain, _XlaMustCompile = true} : () -> ()
  "tf.PartitionedCall"() {f = @noinline} : () -> ()
  "tf.PartitionedCall"() {f = @implements} : () -> ()
  return
}
func.func private @plain() { return }
func.func private @noinline() attributes {tf._noinline = true} { return }
func.func private @implements() attributes {tf._implements = "lstm"} { return }

// -----

// Each copy would draw the same numbers.
// CHECK-LABEL: func @seeded
// CHECK-COUNT-2: "tf.StatefulPartitionedCall"
func.func @seeded(%n: tensor<0xi32>) -> (tensor<f32>, tensor<f32>) {
  %a = "tf.StatefulPartitionedCall"(%n) {f = @draw} : (tensor<0xi32>) -> tensor<f32>
  %b = "tf.StatefulPartitionedCall"(%n) {f = @draw} : (tensor<0xi32>) -> tensor<f32>
  return %a, %b : tensor<f32>, tensor<f32>
}
func.func private @draw(%n: tensor<0xi32>) -> tensor<f32> {
  %y = "tf.RandomUniform"(%n) {seed = 1} : (tensor<0xi32>) -> tensor<f32>
  return %y : tensor<f32>
}
