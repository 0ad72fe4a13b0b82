// RUN: tfg-opt %s -split-input-file -verify-diagnostics | FileCheck %s

// CHECK: tf.mesh = #dtensor.mesh<m|x=2|0,1|0,1|/job:a/device:CPU:0,/job:a/device:CPU:1>
// CHECK: layout = #dtensor.layout<sharding_specs:x,unsharded, mesh:|x=2|0,1|0,1|/device:CPU:0,/device:CPU:1>
// CHECK: layout = #dtensor.layout<maximal:true, mesh:/device:CPU:0>
func.func @text(%x: tensor<4x3xf32>) attributes {tf.mesh = #dtensor.mesh<m|x=2|0,1|0,1|/job:a/device:CPU:0,/job:a/device:CPU:1>} {
  %a = "tf.DTensorLayout"(%x) {global_shape = #tf_type.shape<4x3>, layout = #dtensor.layout<sharding_specs:x,unsharded, mesh:|x=2|0,1|0,1|/device:CPU:0,/device:CPU:1>} : (tensor<4x3xf32>) -> tensor<4x3xf32>
  %b = "tf.DTensorLayout"(%x) {global_shape = #tf_type.shape<4x3>, layout = #dtensor.layout<maximal:true, mesh:/device:CPU:0>} : (tensor<4x3xf32>) -> tensor<4x3xf32>
  return
}

// -----

func.func @rank(%x: tensor<4x3xf32>) {
  // expected-error @+1 {{has 1 sharding specs for a tensor of rank 2}}
  %a = "tf.DTensorLayout"(%x) {global_shape = #tf_type.shape<4x3>, layout = #dtensor.layout<sharding_specs:x, mesh:|x=2|0,1|0,1|a,b>} : (tensor<4x3xf32>) -> tensor<4x3xf32>
  return
}

// -----

func.func @uneven(%x: tensor<3xf32>) {
  // expected-error @+1 {{cannot split dimension 0, of size 3, into 2 shards}}
  %a = "tf.DTensorLayout"(%x) {global_shape = #tf_type.shape<3>, layout = #dtensor.layout<sharding_specs:x, mesh:|x=2|0,1|0,1|a,b>} : (tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

// expected-error @+1 {{the mesh has no dimension 'y'}}
module attributes {tf.layout = #dtensor.layout<sharding_specs:y, mesh:|x=2|0,1|0,1|a,b>} {}

// -----

// expected-error @+1 {{expected a mesh}}
module attributes {tf.mesh = #dtensor.mesh<|x=two|0,1|0,1|a,b>} {}
