// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-prepare-attrs-export | FileCheck %s

// CHECK-LABEL: module @types_become_attributes
module @types_become_attributes {
  // CHECK: tf._input_shapes = [#tf_type.shape<-1>, #tf_type.shape<>]
  tfg.func @f(%a: tensor<?xf32> {tfg.name = "a"}, %p: tensor<i1> {tfg.name = "p"}) -> (tensor<?xf32>)
      attributes {tfg.regenerate_input_shapes} {
    // CHECK: Neg({{.*}}{T = f32, _output_shapes = [#tf_type.shape<-1>]}
    %n, %n.ctl = Neg(%a) name("n") {T = f32, tfg.regenerate_output_shapes} : (tensor<?xf32>) -> (tensor<?xf32>)
    // CHECK-NEXT: Abs({{.*}}{T = f32} :
    %unmarked, %unmarked.ctl = Abs(%n) name("unmarked") {T = f32} : (tensor<?xf32>) -> (tensor<?xf32>)
    // CHECK-NEXT: If({{.*}}{Tcond = i1, Tin = [f32], Tout = [f32], {{.*}}output_shapes = [#tf_type.shape<-1>]
    %y, %y.ctl = If(%p, %n) name("y") {then_branch = #tf_type.func<@g, {}>, else_branch = #tf_type.func<@g, {}>} : (tensor<i1>, tensor<?xf32>) -> (tensor<?xf32>)
    return(%y) : tensor<?xf32>
  }
}
