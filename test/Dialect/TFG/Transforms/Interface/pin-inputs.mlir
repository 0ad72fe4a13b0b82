// RUN: tfg-opt %s -tfg-pin-inputs='values=x=1.5,p:0=False' | FileCheck %s
// RUN: not tfg-opt %s -tfg-pin-inputs='values=p=2' 2>&1 | FileCheck %s -check-prefix=DTYPE
// RUN: not tfg-opt %s -tfg-pin-inputs='values=x=[1]' 2>&1 | FileCheck %s -check-prefix=SHAPE
// RUN: not tfg-opt %s -tfg-pin-inputs='values=write=1' 2>&1 | FileCheck %s -check-prefix=NAME
// RUN: not tfg-opt %s -tfg-pin-inputs='values=x=1,x=2' 2>&1 | FileCheck %s -check-prefix=TWICE
// RUN: not tfg-opt %s -tfg-pin-inputs='values=v=1' 2>&1 | FileCheck %s -check-prefix=REF
// RUN: not tfg-opt %s -tfg-pin-inputs='values=e=1' 2>&1 | FileCheck %s -check-prefix=LOOP

// DTYPE: cannot be set to '2': that is not a scalar or list of 'i1'
// SHAPE: cannot be set to '[1]': its shape is [2]
// NAME: cannot set 'write=1': expected name=value, once, for a tensor that is fed
// TWICE: cannot set 'x=2': expected name=value, once
// REF: cannot be set: 'write' needs it to be a variable
// LOOP: cannot be set: it is inside a loop

// CHECK-LABEL: module @inputs
module @inputs {
  // CHECK: tfg.func @_mlir_lifted_graph(%v_0
  tfg.func @_mlir_lifted_graph(%x_0: tensor<*xf32> {tfg.lifted_value_attr = ["x", 0 : index], tfg.name = "x_0"}, %p_0: tensor<i1> {tfg.lifted_value_attr = ["p", 0 : index], tfg.name = "p_0"}, %v_0: tensor<f32> {tfg.is_ref, tfg.lifted_value_attr = ["v", 0 : index], tfg.name = "v_0"}, %e_0: tensor<f32> {tfg.lifted_value_attr = ["e", 0 : index], tfg.name = "e_0"}) -> (tensor<*xf32>, tensor<i1>, tensor<f32>)
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>} {
    // CHECK: %[[X:[A-Za-z_0-9]+]], {{.*}} = Const name("x") {{.*}}dense<1.5{{.*}}> : tensor<2xf32>
    %x, %x.ctl = Placeholder name("x") {dtype = f32, shape = #tf_type.shape<2>, tfg.fed} : () -> (tensor<*xf32>)
    %t, %t.ctl = Const name("t") {dtype = i1, value = dense<true> : tensor<i1>} : () -> (tensor<i1>)
    // CHECK-NEXT: %[[P:[A-Za-z_0-9]+]], {{.*}} = Const name("p") {{.*}}dense<false>
    %p, %p.ctl = PlaceholderWithDefault(%t) name("p") {dtype = i1, shape = #tf_type.shape<>, tfg.fed} : (tensor<i1>) -> (tensor<i1>)
    // CHECK-NOT: PlaceholderWithDefault
    %v, %v.ctl = VariableV2 name("v") {dtype = f32, shape = #tf_type.shape<>, tfg.fed} : () -> (tensor<f32>)
    %write, %write.ctl = Assign(%v_0, %v_0) name("write") {T = f32} : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    %e, %e.ctl = Enter(%write) name("e") {T = f32, frame_name = "loop", tfg.fed} : (tensor<f32>) -> (tensor<f32>)
    // CHECK: return(%[[X]], %[[P]],
    return(%x_0, %p_0, %write) : tensor<*xf32>, tensor<i1>, tensor<f32>
  }
}
