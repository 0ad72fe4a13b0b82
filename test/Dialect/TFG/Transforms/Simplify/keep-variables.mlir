// RUN: tfg-opt %s -tfg-optimize="fetches=y keep-variables" | FileCheck %s --check-prefix=KEPT --implicit-check-not=keeps_gradients
// RUN: tfg-opt %s -tfg-optimize=fetches=y | FileCheck %s --implicit-check-not=Gradient

tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
  %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<*xf32>)
  // KEPT: StopGradient(
  %a, %a.ctl = StopGradient(%x) name("a") {T = f32} : (tensor<*xf32>) -> (tensor<*xf32>)
  // KEPT: PreventGradient(
  %b, %b.ctl = PreventGradient(%a) name("b") {T = f32} : (tensor<*xf32>) -> (tensor<*xf32>)
  // KEPT: _gradient_op_type = "CustomGradient"
  %c, %c.ctl = Identity(%b) name("c") {T = f32, _gradient_op_type = "CustomGradient"} : (tensor<*xf32>) -> (tensor<*xf32>)
  // KEPT: Relu(
  %d, %d.ctl = Relu(%c) name("d") {T = f32} : (tensor<*xf32>) -> (tensor<*xf32>)
  %m, %m.ctl = Const name("m") {dtype = f32, value = dense<-6.0> : tensor<f32>} : () -> (tensor<*xf32>)
  // KEPT-NOT: Neg(
  %six, %six.ctl = Neg(%m) name("six") {T = f32} : (tensor<*xf32>) -> (tensor<*xf32>)
  // KEPT: Minimum(
  // CHECK: Relu6(
  %y, %y.ctl = Minimum(%d, %six) name("y") {T = f32} : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
}
