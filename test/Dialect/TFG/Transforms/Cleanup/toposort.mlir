// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-toposort | FileCheck %s

// A node that has to wait follows its last producer at once.
// CHECK-LABEL: module @producers_first
module @producers_first {
  tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
    // CHECK: tfg.graph
    %y, %y.ctl = Neg(%x) [%e.ctl] name("y") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[X:.*]], %{{.*}} = Placeholder name("x")
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    // CHECK-NEXT: %[[E_CTL:ctl[_0-9]*]] = Effect name("e")
    %e.ctl = Effect name("e")
    // CHECK-NEXT: Neg(%[[X]]) [%[[E_CTL]]] name("y")
    // CHECK-NEXT: Const name("z")
    %z, %z.ctl = Const name("z") {value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    // CHECK-NEXT: {{^ *[}]$}}
  }
}

// -----

// CHECK-LABEL: module @sorted
module @sorted {
  tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
    // CHECK: tfg.graph
    // CHECK-NEXT: Const name("z")
    %z, %z.ctl = Const name("z") {value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    // CHECK-NEXT: %[[X:.*]], %{{.*}} = Placeholder name("x")
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    // CHECK-NEXT: Neg(%[[X]]) name("y")
    %y, %y.ctl = Neg(%x) name("y") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: {{^ *[}]$}}
  }
}

// -----

// CHECK-LABEL: module @back_edge
module @back_edge {
  tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
    // CHECK: tfg.graph
    %next, %next.ctl = NextIteration(%m#0) name("next") : (tensor<f32>) -> (tensor<f32>)
    %m:2, %m.ctl = Merge(%enter, %next) name("m") {N = 2} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    // CHECK-NEXT: %[[X:.*]], %{{.*}} = Placeholder name("x")
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    // CHECK-NEXT: %[[ENTER:.*]], %{{.*}} = Enter(%[[X]]) name("enter")
    %enter, %enter.ctl = Enter(%x) name("enter") {frame_name = "loop"} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[M:.*]]:2, %{{.*}} = Merge(%[[ENTER]], %{{.*}}) name("m")
    // CHECK-NEXT: %[[NEXT:.*]], %{{.*}} = NextIteration(%[[M]]#0) name("next")
    // CHECK-NEXT: {{^ *[}]$}}
  }
}

// -----

// CHECK-LABEL: module @other_cycle_comes_last
module @other_cycle_comes_last {
  tfg.func @f() -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: Const name("c")
    // CHECK-NEXT: %[[A:.*]], %{{.*}} = Neg(%{{.*}}) name("a")
    %a, %a.ctl = Neg(%b) name("a") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[B:.*]], %{{.*}} = Abs(%[[A]]) name("b")
    %b, %b.ctl = Abs(%a) name("b") : (tensor<f32>) -> (tensor<f32>)
    %c, %c.ctl = Const name("c") {value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    // CHECK-NEXT: return(%[[B]])
    return(%b) : tensor<f32>
  }
}

// -----

// A value used inside a region counts as an input of the region's op.
// CHECK-LABEL: tfg.func @regions
// CHECK: name("outer")
// CHECK: StatelessCaseRegion
// CHECK-NEXT: name("first")
// CHECK-NEXT: name("second")
// CHECK-NEXT: yield
tfg.func @regions(%i: tensor<i32>) -> (tensor<f32>) {
  %case, %case.ctl = StatelessCaseRegion %i {
    %second, %second.ctl = Abs(%first) name("second") : (tensor<f32>) -> (tensor<f32>)
    %first, %first.ctl = Neg(%outer) name("first") : (tensor<f32>) -> (tensor<f32>)
    yield(%second) : tensor<f32>
  } : (tensor<i32>) -> (tensor<f32>)
  %outer, %outer.ctl = Source name("outer") : () -> (tensor<f32>)
  return(%case) : tensor<f32>
}
