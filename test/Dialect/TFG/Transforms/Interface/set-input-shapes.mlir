// RUN: tfg-opt %s -tfg-set-input-shapes='shapes=x=8x?x?,z:0=2' | FileCheck %s
// RUN: not tfg-opt %s -tfg-set-input-shapes='shapes=x=wide' 2>&1 | FileCheck %s -check-prefix=SYNTAX
// RUN: not tfg-opt %s -tfg-set-input-shapes='shapes=x=1x1x4' 2>&1 | FileCheck %s -check-prefix=SIZE
// RUN: not tfg-opt %s -tfg-set-input-shapes='shapes=z=3' 2>&1 | FileCheck %s -check-prefix=DEFAULT
// RUN: not tfg-opt %s -tfg-set-input-shapes='shapes=y=1' 2>&1 | FileCheck %s -check-prefix=NAME

// SYNTAX: 'wide' is not a shape, such as 1,?,3
// SIZE: its shape is [?,?,3], which [1,1,4] contradicts
// DEFAULT: its default is a 'tensor<2xf32>', which [3] contradicts
// NAME: cannot set the shape of 'y': the inputs are: x, z

// CHECK-LABEL: module @inputs
module @inputs {
  tfg.func @_mlir_lifted_graph() -> (tensor<*xf32>, tensor<*xf32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    // CHECK: name("x") {dtype = f32, shape = #tf_type.shape<8x-1x3>}
    %x, %x.ctl = Placeholder name("x") {dtype = f32, shape = #tf_type.shape<?x?x3>, _output_shapes = [#tf_type.shape<1x?x3>]} : () -> (tensor<*xf32>)
    // What followed from the old `_output_shapes` would contradict the new shape.
    // CHECK-NEXT: name("y") {T = f32}
    %y, %y.ctl = Neg(%x) name("y") {T = f32, _output_shapes = [#tf_type.shape<1x?x3>]} : (tensor<*xf32>) -> (tensor<*xf32>)
    %c, %c.ctl = Const name("c") {dtype = f32, value = dense<0.0> : tensor<2xf32>} : () -> (tensor<*xf32>)
    // CHECK: name("z") {dtype = f32, shape = #tf_type.shape<2>}
    %z, %z.ctl = PlaceholderWithDefault(%c) name("z") {dtype = f32, shape = #tf_type.shape<*>} : (tensor<*xf32>) -> (tensor<*xf32>)
    return(%y, %z) : tensor<*xf32>, tensor<*xf32>
  }
}
