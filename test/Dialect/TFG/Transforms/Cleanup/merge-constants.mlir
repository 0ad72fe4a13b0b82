// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-merge-constants | FileCheck %s

// CHECK-LABEL: module @equal
module @equal {
  tfg.func @f() -> (tensor<f32>, tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[A:.*]], %{{.*}} = Const name("a")
    %a, %a.ctl = Const name("a") {value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    %b, %b.ctl = Const name("b") {value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    return(%a, %b) : tensor<f32>, tensor<f32>
    // CHECK-NEXT: return(%[[A]], %[[A]])
  }
}

// -----

// CHECK-LABEL: module @only_constants
module @only_constants {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>, tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[A:.*]], %{{.*}} = Neg(%x) name("a")
    %a, %a.ctl = Neg(%x) name("a") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[B:.*]], %{{.*}} = Neg(%x) name("b")
    %b, %b.ctl = Neg(%x) name("b") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return(%[[A]], %[[B]])
    return(%a, %b) : tensor<f32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @signed_zeros
module @signed_zeros {
  tfg.func @f() -> (tensor<f32>, tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[A:.*]], %{{.*}} = Const name("a")
    %a, %a.ctl = Const name("a") {value = dense<0.0> : tensor<f32>} : () -> (tensor<f32>)
    // CHECK-NEXT: %[[B:.*]], %{{.*}} = Const name("b")
    %b, %b.ctl = Const name("b") {value = dense<-0.0> : tensor<f32>} : () -> (tensor<f32>)
    // CHECK-NEXT: return(%[[A]], %[[B]])
    return(%a, %b) : tensor<f32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @other_device
module @other_device {
  tfg.func @f() -> (tensor<f32>, tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[A:.*]], %{{.*}} = Const device("/CPU:0") name("a")
    %a, %a.ctl = Const device("/CPU:0") name("a") {value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    // CHECK-NEXT: %[[B:.*]], %{{.*}} = Const device("/GPU:0") name("b")
    %b, %b.ctl = Const device("/GPU:0") name("b") {value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    // CHECK-NEXT: return(%[[A]], %[[B]])
    return(%a, %b) : tensor<f32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @other_branch
module @other_branch {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}, %p: tensor<i1> {tfg.name = "p"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[S:.*]]:2, %{{.*}} = Switch(%x, %p) name("s")
    %s:2, %s.ctl = Switch(%x, %p) name("s") : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    // CHECK-NEXT: %[[ELSE_CTL:ctl[_0-9]*]] = Identity(%[[S]]#0) name("else")
    %else, %else.ctl = Identity(%s#0) name("else") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[THEN_CTL:ctl[_0-9]*]] = Identity(%[[S]]#1) name("then")
    %then, %then.ctl = Identity(%s#1) name("then") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[A:.*]], %{{.*}} = Const [%[[ELSE_CTL]]] name("a")
    %a, %a.ctl = Const [%else.ctl] name("a") {value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    // CHECK-NEXT: %[[B:.*]], %{{.*}} = Const [%[[THEN_CTL]]] name("b")
    %b, %b.ctl = Const [%then.ctl] name("b") {value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    // CHECK-NEXT: %[[M:.*]]:2, %{{.*}} = Merge(%[[A]], %[[B]]) name("m")
    %m:2, %m.ctl = Merge(%a, %b) name("m") {N = 2} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    // CHECK-NEXT: return(%[[M]]#0)
    return(%m#0) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @fed
module @fed {
  tfg.func @_mlir_lifted_graph(%a_0: tensor<f32> {tfg.lifted_value_attr = ["a", 0 : index], tfg.name = "a_0"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: Const name("a")
    %a, %a.ctl = Const name("a") {tfg.fed, value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    // CHECK-NEXT: %[[B:.*]], %{{.*}} = Const name("b")
    %b, %b.ctl = Const name("b") {value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    // CHECK-NEXT: %[[Y:.*]], %{{.*}} = Sub(%a_0, %[[B]]) name("y")
    %y, %y.ctl = Sub(%a_0, %b) name("y") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return(%[[Y]])
    return(%y) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @blobs
module @blobs {
  tfg.func @f() -> (tensor<2xi8>, tensor<2xi8>, tensor<2xi8>, tensor<1x2xi8>, tensor<2xi8>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[A:.*]], %{{.*}} = Const name("a")
    %a, %a.ctl = Const name("a") {value = dense_resource<first> : tensor<2xi8>} : () -> (tensor<2xi8>)
    %b, %b.ctl = Const name("b") {value = dense_resource<same> : tensor<2xi8>} : () -> (tensor<2xi8>)
    // CHECK-NEXT: %[[C:.*]], %{{.*}} = Const name("c")
    %c, %c.ctl = Const name("c") {value = dense_resource<other> : tensor<2xi8>} : () -> (tensor<2xi8>)
    // CHECK-NEXT: %[[D:.*]], %{{.*}} = Const name("d")
    %d, %d.ctl = Const name("d") {value = dense_resource<same> : tensor<1x2xi8>} : () -> (tensor<1x2xi8>)
    // CHECK-NEXT: %[[E:.*]], %{{.*}} = Const name("e")
    %e, %e.ctl = Const name("e") {value = dense_resource<elided> : tensor<2xi8>} : () -> (tensor<2xi8>)
    return(%a, %b, %c, %d, %e) : tensor<2xi8>, tensor<2xi8>, tensor<2xi8>, tensor<1x2xi8>, tensor<2xi8>
    // CHECK-NEXT: return(%[[A]], %[[A]], %[[C]], %[[D]], %[[E]])
  }
}

{-#
  dialect_resources: {
    builtin: {first: "0x010000000102", same: "0x010000000102", other: "0x010000000103"}
  }
#-}
