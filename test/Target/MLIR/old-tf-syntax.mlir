// RUN: tfg-opt %s -tf-to-tfg | FileCheck %s

// CHECK: Placeholder name("x") {dtype = f32, shape = #tf_type.shape<2>}
// CHECK: Neg({{.*}}) name("y") {T = f32} :
func @main() -> tensor<2xf32> {
  %x = "tf.Placeholder"() {name = "x", dtype = "tfdtype$DT_FLOAT", shape = "tfshape$dim { size: 2 }"} : () -> tensor<2xf32>
  %y = "tf.Neg"(%x) {name = "y", T = "tfdtype$DT_FLOAT", _output_shapes = ["tfshape$dim { size: 2 }"]} : (tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
