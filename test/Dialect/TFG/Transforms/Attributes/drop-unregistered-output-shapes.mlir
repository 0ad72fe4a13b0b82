// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-drop-unregistered-output-shapes=skip=tfg.Placeholder | FileCheck %s

// The option spares the Placeholder.
// CHECK-LABEL: module @in_graph
module @in_graph {
  tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
    // CHECK: tfg.graph
    %x, %x.ctl = Placeholder name("x") {_output_shapes = [#tf_type.shape<>]} : () -> (tensor<f32>)
    // CHECK-NEXT: %[[X:.*]], %{{.*}} = Placeholder name("x") {_output_shapes = [#tf_type.shape<>]}
    %y, %y.ctl = Neg(%x) name("y") {_output_shapes = [#tf_type.shape<>]} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: Neg(%[[X]]) name("y") :
    // CHECK-NEXT: {{^ *[}]$}}
  }
}

// -----

// CHECK-LABEL: module @in_function
module @in_function {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    %y, %y.ctl = Unknown(%x) name("y") {_output_shapes = [#tf_type.shape<>], output_shapes = [#tf_type.shape<>]} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[Y:.*]], %{{.*}} = Unknown(%x) name("y") {output_shapes = [#tf_type.shape<>]}
    // CHECK-NEXT: return(%[[Y]])
    return(%y) : tensor<f32>
  }
}
