// RUN: tfg-opt %s -cse | FileCheck %s

// CHECK-LABEL: func @pure
// CHECK-NEXT: %[[A:.*]] = "tf.LeakyRelu"
// CHECK-NEXT: %[[C:.*]] = "tf.LeakyRelu"
// CHECK-NEXT: return %[[A]], %[[A]], %[[C]]
func.func @pure(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>, tensor<f32>) {
  %a = "tf.LeakyRelu"(%x) {alpha = 0.5 : f32} : (tensor<f32>) -> tensor<f32>
  %b = "tf.LeakyRelu"(%x) {alpha = 0.5 : f32} : (tensor<f32>) -> tensor<f32>
  %c = "tf.LeakyRelu"(%x) {alpha = 0.1 : f32} : (tensor<f32>) -> tensor<f32>
  return %a, %b, %c : tensor<f32>, tensor<f32>, tensor<f32>
}

// CHECK-LABEL: func @reads
// CHECK-NEXT: %[[A:.*]] = "tf.ReadVariableOp"
// CHECK-NEXT: "tf.AssignAddVariableOp"(%arg0, %[[A]])
// CHECK-NEXT: %[[C:.*]] = "tf.ReadVariableOp"
// CHECK-NEXT: return %[[A]], %[[C]]
func.func @reads(%v: tensor<!tf_type.resource>) -> (tensor<f32>, tensor<f32>) {
  %a = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource>) -> tensor<f32>
  %b = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource>) -> tensor<f32>
  "tf.AssignAddVariableOp"(%v, %b) : (tensor<!tf_type.resource>, tensor<f32>) -> ()
  %c = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource>) -> tensor<f32>
  return %a, %c : tensor<f32>, tensor<f32>
}

// CHECK-LABEL: func @refs
// CHECK-COUNT-2: "tf.Neg"
func.func @refs(%v: tensor<!tf_type.f32ref>) -> tensor<f32> {
  %a = "tf.Neg"(%v) : (tensor<!tf_type.f32ref>) -> tensor<f32>
  %w = "tf.Assign"(%v, %a) : (tensor<!tf_type.f32ref>, tensor<f32>) -> tensor<!tf_type.f32ref>
  %b = "tf.Neg"(%v) : (tensor<!tf_type.f32ref>) -> tensor<f32>
  return %b : tensor<f32>
}

// CHECK-LABEL: func @sources
// CHECK-COUNT-2: "tf.RandomUniform"
// CHECK-COUNT-2: "tf.Placeholder"
func.func @sources(%n: tensor<0xi32>) -> (tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>) {
  %a = "tf.RandomUniform"(%n) : (tensor<0xi32>) -> tensor<f32>
  %b = "tf.RandomUniform"(%n) : (tensor<0xi32>) -> tensor<f32>
  %c = "tf.Placeholder"() : () -> tensor<f32>
  %d = "tf.Placeholder"() : () -> tensor<f32>
  return %a, %b, %c, %d : tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>
}
