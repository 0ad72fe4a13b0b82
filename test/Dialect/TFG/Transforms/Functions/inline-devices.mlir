// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-inline | FileCheck %s

// CHECK-LABEL: module @cpu
// CHECK: device("/device:CPU:0") name("y/n")
module @cpu {
  tfg.func @_mlir_lifted_graph(%x: tensor<*xf32>) -> (tensor<*xf32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %y, %y.ctl = PartitionedCall(%x) name("y") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<*xf32>) -> (tensor<*xf32>)
    return(%y) : tensor<*xf32>
  }
  tfg.func @f(%a: tensor<*xf32>) -> (tensor<*xf32>) {
    %n, %n.ctl = Neg(%a) device("/device:CPU:0") name("n") {T = f32} : (tensor<*xf32>) -> (tensor<*xf32>)
    return(%n) : tensor<*xf32>
  }
}

// -----

// CHECK-LABEL: module @default_gpu
// CHECK: Neg(%{{[^ ]*}}) name("y/n")
module @default_gpu {
  tfg.func @_mlir_lifted_graph(%x: tensor<*xf32>) -> (tensor<*xf32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %y, %y.ctl = PartitionedCall(%x) name("y") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<*xf32>) -> (tensor<*xf32>)
    return(%y) : tensor<*xf32>
  }
  tfg.func @f(%a: tensor<*xf32>) -> (tensor<*xf32>) {
    %n, %n.ctl = Neg(%a) device("/job:localhost/replica:0/task:0/device:GPU:0") name("n") {T = f32} : (tensor<*xf32>) -> (tensor<*xf32>)
    return(%n) : tensor<*xf32>
  }
}

// -----

// CHECK-LABEL: module @call_on_default_gpu
// CHECK: Neg(%{{[^ ]*}}) name("y/n")
module @call_on_default_gpu {
  tfg.func @_mlir_lifted_graph(%x: tensor<*xf32>) -> (tensor<*xf32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %y, %y.ctl = PartitionedCall(%x) device("/gpu:0") name("y") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<*xf32>) -> (tensor<*xf32>)
    return(%y) : tensor<*xf32>
  }
  tfg.func @f(%a: tensor<*xf32>) -> (tensor<*xf32>) {
    %n, %n.ctl = Neg(%a) name("n") {T = f32} : (tensor<*xf32>) -> (tensor<*xf32>)
    return(%n) : tensor<*xf32>
  }
}

// -----

// CHECK-LABEL: module @lowered_call
// CHECK: device("/GPU:1") name("y/n")
module @lowered_call {
  tfg.func @_mlir_lifted_graph(%x: tensor<*xf32>) -> (tensor<*xf32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %y, %y.ctl = PartitionedCall(%x) name("y") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>, _lower_as_multi_device_function = true} : (tensor<*xf32>) -> (tensor<*xf32>)
    return(%y) : tensor<*xf32>
  }
  tfg.func @f(%a: tensor<*xf32>) -> (tensor<*xf32>) {
    %n, %n.ctl = Neg(%a) device("/GPU:1") name("n") {T = f32} : (tensor<*xf32>) -> (tensor<*xf32>)
    return(%n) : tensor<*xf32>
  }
}

// -----

// CHECK-LABEL: module @second_gpu
// CHECK: PartitionedCall
module @second_gpu {
  tfg.func @_mlir_lifted_graph(%x: tensor<*xf32>) -> (tensor<*xf32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    // expected-remark @below {{preferred devices would become required}}
    %y, %y.ctl = PartitionedCall(%x) name("y") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<*xf32>) -> (tensor<*xf32>)
    return(%y) : tensor<*xf32>
  }
  tfg.func @f(%a: tensor<*xf32>) -> (tensor<*xf32>) {
    %n, %n.ctl = Neg(%a) device("/GPU:1") name("n") {T = f32} : (tensor<*xf32>) -> (tensor<*xf32>)
    return(%n) : tensor<*xf32>
  }
}

// -----

// CHECK-LABEL: module @remote_cpu
// CHECK: PartitionedCall
module @remote_cpu {
  tfg.func @_mlir_lifted_graph(%x: tensor<*xf32>) -> (tensor<*xf32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    // expected-remark @below {{preferred devices would become required}}
    %y, %y.ctl = PartitionedCall(%x) name("y") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<*xf32>) -> (tensor<*xf32>)
    return(%y) : tensor<*xf32>
  }
  tfg.func @f(%a: tensor<*xf32>) -> (tensor<*xf32>) {
    %n, %n.ctl = Neg(%a) device("/job:worker/CPU:0") name("n") {T = f32} : (tensor<*xf32>) -> (tensor<*xf32>)
    return(%n) : tensor<*xf32>
  }
}

// -----

// CHECK-LABEL: module @call_on_second_gpu
// CHECK: PartitionedCall
module @call_on_second_gpu {
  tfg.func @_mlir_lifted_graph(%x: tensor<*xf32>) -> (tensor<*xf32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    // expected-remark @below {{preferred devices would become required}}
    %y, %y.ctl = PartitionedCall(%x) device("/GPU:1") name("y") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<*xf32>) -> (tensor<*xf32>)
    return(%y) : tensor<*xf32>
  }
  tfg.func @f(%a: tensor<*xf32>) -> (tensor<*xf32>) {
    %n, %n.ctl = Neg(%a) name("n") {T = f32} : (tensor<*xf32>) -> (tensor<*xf32>)
    return(%n) : tensor<*xf32>
  }
}

// -----

// CHECK-LABEL: module @gpu_in_call_on_cpu
// CHECK: PartitionedCall
// CHECK: device("/GPU:0") name("n")
module @gpu_in_call_on_cpu {
  tfg.func @_mlir_lifted_graph(%x: tensor<*xf32>) -> (tensor<*xf32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    // expected-remark @below {{preferred devices would become required}}
    %y, %y.ctl = PartitionedCall(%x) device("/CPU:0") name("y") {Tin = [f32], Tout = [f32], f = #tf_type.func<@f, {}>} : (tensor<*xf32>) -> (tensor<*xf32>)
    return(%y) : tensor<*xf32>
  }
  tfg.func @f(%a: tensor<*xf32>) -> (tensor<*xf32>) {
    %n, %n.ctl = Neg(%a) device("/GPU:0") name("n") {T = f32} : (tensor<*xf32>) -> (tensor<*xf32>)
    return(%n) : tensor<*xf32>
  }
}
