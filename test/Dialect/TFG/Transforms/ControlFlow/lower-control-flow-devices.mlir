// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-lower-control-flow | FileCheck %s

// CHECK-LABEL: module @default_gpu
// CHECK-NOT: GPU
// CHECK: Merge(
// CHECK-NOT: GPU
module @default_gpu {
  tfg.func @_mlir_lifted_graph(%p: tensor<i1>, %x: tensor<*xf32>) -> (tensor<*xf32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %y, %ctl = If(%p, %x) name("if") {Tcond = i1, Tin = [f32], Tout = [f32], output_shapes = [#tf_type.shape<*>], then_branch = #tf_type.func<@f, {}>, else_branch = #tf_type.func<@f, {}>} : (tensor<i1>, tensor<*xf32>) -> (tensor<*xf32>)
    return(%y) : tensor<*xf32>
  }
  tfg.func @f(%a: tensor<*xf32>) -> (tensor<*xf32>) {
    %n, %n.ctl = Neg(%a) device("/GPU:0") name("n") {T = f32} : (tensor<*xf32>) -> (tensor<*xf32>)
    return(%n) : tensor<*xf32>
  }
}

// -----

// CHECK-LABEL: module @lowered_by_tensorflow
// CHECK: device("/GPU:1") name("if/n")
module @lowered_by_tensorflow {
  tfg.func @_mlir_lifted_graph(%p: tensor<i1>, %x: tensor<*xf32>) -> (tensor<*xf32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %y, %ctl = If(%p, %x) name("if") {Tcond = i1, Tin = [f32], Tout = [f32], output_shapes = [#tf_type.shape<*>], then_branch = #tf_type.func<@f, {}>, else_branch = #tf_type.func<@f, {}>, _lower_using_switch_merge = true} : (tensor<i1>, tensor<*xf32>) -> (tensor<*xf32>)
    return(%y) : tensor<*xf32>
  }
  tfg.func @f(%a: tensor<*xf32>) -> (tensor<*xf32>) {
    %n, %n.ctl = Neg(%a) device("/GPU:1") name("n") {T = f32} : (tensor<*xf32>) -> (tensor<*xf32>)
    return(%n) : tensor<*xf32>
  }
}

// -----

// CHECK-LABEL: module @second_gpu
// CHECK: If(
module @second_gpu {
  tfg.func @_mlir_lifted_graph(%p: tensor<i1>, %x: tensor<*xf32>) -> (tensor<*xf32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    // expected-remark @below {{preferred devices would become required}}
    %y, %ctl = If(%p, %x) name("if") {Tcond = i1, Tin = [f32], Tout = [f32], output_shapes = [#tf_type.shape<*>], then_branch = #tf_type.func<@f, {}>, else_branch = #tf_type.func<@f, {}>} : (tensor<i1>, tensor<*xf32>) -> (tensor<*xf32>)
    return(%y) : tensor<*xf32>
  }
  tfg.func @f(%a: tensor<*xf32>) -> (tensor<*xf32>) {
    %n, %n.ctl = Neg(%a) device("/GPU:1") name("n") {T = f32} : (tensor<*xf32>) -> (tensor<*xf32>)
    return(%n) : tensor<*xf32>
  }
}

// -----

// CHECK-LABEL: module @in_a_call_that_stays
// CHECK: If(
module @in_a_call_that_stays {
  tfg.func @_mlir_lifted_graph(%p: tensor<i1>, %x: tensor<*xf32>) -> (tensor<*xf32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %y, %ctl = PartitionedCall(%p, %x) name("y") {Tin = [i1, f32], Tout = [f32], f = #tf_type.func<@g, {}>} : (tensor<i1>, tensor<*xf32>) -> (tensor<*xf32>)
    return(%y) : tensor<*xf32>
  }
  tfg.func @g(%p: tensor<i1>, %x: tensor<*xf32>) -> (tensor<*xf32>) {
    // expected-remark @below {{preferred devices would become required}}
    %y, %ctl = If(%p, %x) name("if") {Tcond = i1, Tin = [f32], Tout = [f32], output_shapes = [#tf_type.shape<*>], then_branch = #tf_type.func<@f, {}>, else_branch = #tf_type.func<@f, {}>, _lower_using_switch_merge = true} : (tensor<i1>, tensor<*xf32>) -> (tensor<*xf32>)
    return(%y) : tensor<*xf32>
  }
  tfg.func @f(%a: tensor<*xf32>) -> (tensor<*xf32>) {
    %n, %n.ctl = Neg(%a) device("/GPU:1") name("n") {T = f32} : (tensor<*xf32>) -> (tensor<*xf32>)
    return(%n) : tensor<*xf32>
  }
}
