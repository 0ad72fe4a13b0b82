// RUN: tfg-opt %s --tfg-lift-graph-to-func=fetches=y --tfg-prune | FileCheck %s --implicit-check-not=@unused

// A registered gradient stays with a node that names it, or that is of its type.
// CHECK: tfg.registered_gradients = {{\[\[}}"Named", @named], ["Neg", @by_type]]
// CHECK: tfg.func @named
// CHECK: tfg.func @by_type
module attributes {tfg.registered_gradients = [["Named", @named], ["Gone", @unused], ["Neg", @by_type]]} {
  tfg.graph #tf_type.version<producer = 27, min_consumer = 0> {
    %x, %ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<*xf32>)
    %a, %ctl_0 = Identity(%x) name("a") {T = f32, _gradient_op_type = "Named"} : (tensor<*xf32>) -> (tensor<*xf32>)
    %b, %ctl_1 = Identity(%x) name("b") {T = f32, _gradient_op_type = "Gone"} : (tensor<*xf32>) -> (tensor<*xf32>)
    %y, %ctl_2 = Neg(%a) name("y") {T = f32} : (tensor<*xf32>) -> (tensor<*xf32>)
  }
  tfg.func @named(%x: tensor<*xf32> {tfg.name = "x"}) -> (tensor<*xf32> {tfg.name = "y"}) {
    return(%x) : tensor<*xf32>
  }
  tfg.func @unused(%x: tensor<*xf32> {tfg.name = "x"}) -> (tensor<*xf32> {tfg.name = "y"}) {
    return(%x) : tensor<*xf32>
  }
  tfg.func @by_type(%x: tensor<*xf32> {tfg.name = "x"}) -> (tensor<*xf32> {tfg.name = "y"}) {
    return(%x) : tensor<*xf32>
  }
}
