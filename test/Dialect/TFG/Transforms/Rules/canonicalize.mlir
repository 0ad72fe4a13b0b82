// RUN: tfg-opt %s -tfg-lift-graph-to-func='feeds=fed fetches=y' -canonicalize -tfg-lower-func-to-graph | FileCheck %s
// RUN: tfg-opt %s -canonicalize | FileCheck %s --check-prefix=NOT-LIFTED

// Any node of a graph that is not lifted may be fetched.
// NOT-LIFTED: name("unused")
// NOT-LIFTED: name("also_unused")

// CHECK-LABEL: module @only_unused_pure_nodes_go
module @only_unused_pure_nodes_go {
  tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
    // CHECK: tfg.graph
    // CHECK-NEXT: %[[X:.*]], %{{.*}} = Placeholder name("x")
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    // CHECK-NEXT: %[[FED:.*]], %{{.*}} = Neg(%[[X]]) name("fed")
    %fed, %fed.ctl = Neg(%x) name("fed") : (tensor<f32>) -> (tensor<f32>)
    %unused, %unused.ctl = Abs(%x) name("unused") : (tensor<f32>) -> (tensor<f32>)
    %also_unused, %also_unused.ctl = Abs(%unused) name("also_unused") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: CheckNumerics(%[[X]]) name("e")
    %e, %e.ctl = CheckNumerics(%x) name("e") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: Unknown(%[[X]]) name("u")
    %u, %u.ctl = Unknown(%x) name("u") : (tensor<f32>) -> (tensor<f32>)
    %y, %y.ctl = Identity(%fed) name("y") {_class = ["loc:@unused"]} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: Identity(%[[FED]]) name("y") :
    // CHECK-NEXT: {{^ *[}]$}}
  }
}
