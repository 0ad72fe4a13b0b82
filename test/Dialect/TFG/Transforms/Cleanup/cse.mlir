// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-cse | FileCheck %s

// CHECK-LABEL: module @cascade
module @cascade {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>, tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[A:.*]], %{{.*}} = Neg(%x) name("a")
    %a, %a.ctl = Neg(%x) name("a") : (tensor<f32>) -> (tensor<f32>)
    %b, %b.ctl = Neg(%x) name("b") {_output_shapes = [#tf_type.shape<>]} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[C:.*]], %{{.*}} = Abs(%[[A]]) name("c")
    %c, %c.ctl = Abs(%a) name("c") : (tensor<f32>) -> (tensor<f32>)
    %d, %d.ctl = Abs(%b) name("d") : (tensor<f32>) -> (tensor<f32>)
    return(%c, %d) : tensor<f32>, tensor<f32>
    // CHECK-NEXT: return(%[[C]], %[[C]])
  }
}

// -----

// CHECK-LABEL: module @commutative
module @commutative {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}, %z: tensor<f32> {tfg.name = "z"}) -> (tensor<f32>, tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[A:.*]], %{{.*}} = Mul(%x, %z) name("a")
    %a, %a.ctl = Mul(%x, %z) name("a") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    %b, %b.ctl = Mul(%z, %x) name("b") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    return(%a, %b) : tensor<f32>, tensor<f32>
    // CHECK-NEXT: return(%[[A]], %[[A]])
  }
}

// -----

// CHECK-LABEL: module @not_commutative
module @not_commutative {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}, %z: tensor<f32> {tfg.name = "z"}) -> (tensor<f32>, tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[A:.*]], %{{.*}} = Sub(%x, %z) name("a")
    %a, %a.ctl = Sub(%x, %z) name("a") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[B:.*]], %{{.*}} = Sub(%z, %x) name("b")
    %b, %b.ctl = Sub(%z, %x) name("b") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return(%[[A]], %[[B]])
    return(%a, %b) : tensor<f32>, tensor<f32>
  }
}

// -----

// Another order would round differently.
// CHECK-LABEL: module @three_summands
module @three_summands {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}, %z: tensor<f32> {tfg.name = "z"}, %w: tensor<f32> {tfg.name = "w"}) -> (tensor<f32>, tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[A:.*]], %{{.*}} = AddN(%x, %z, %w) name("a")
    %a, %a.ctl = AddN(%x, %z, %w) name("a") {N = 3} : (tensor<f32>, tensor<f32>, tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[B:.*]], %{{.*}} = AddN(%w, %z, %x) name("b")
    %b, %b.ctl = AddN(%w, %z, %x) name("b") {N = 3} : (tensor<f32>, tensor<f32>, tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return(%[[A]], %[[B]])
    return(%a, %b) : tensor<f32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @order_of_control_inputs
module @order_of_control_inputs {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>, tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[E_CTL:ctl[_0-9]*]] = Effect name("e")
    %e.ctl = Effect name("e")
    // CHECK-NEXT: %[[F_CTL:ctl[_0-9]*]] = Effect name("f")
    %f.ctl = Effect name("f")
    // CHECK-NEXT: %[[A:.*]], %{{.*}} = Neg(%x) [%[[E_CTL]], %[[F_CTL]]] name("a")
    %a, %a.ctl = Neg(%x) [%e.ctl, %f.ctl] name("a") : (tensor<f32>) -> (tensor<f32>)
    %b, %b.ctl = Neg(%x) [%f.ctl, %e.ctl, %f.ctl] name("b") : (tensor<f32>) -> (tensor<f32>)
    return(%a, %b) : tensor<f32>, tensor<f32>
    // CHECK-NEXT: return(%[[A]], %[[A]])
  }
}

// -----

// CHECK-LABEL: module @other_control_inputs
module @other_control_inputs {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>, tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[E_CTL:ctl[_0-9]*]] = Effect name("e")
    %e.ctl = Effect name("e")
    // CHECK-NEXT: %[[A:.*]], %{{.*}} = Neg(%x) [%[[E_CTL]]] name("a")
    %a, %a.ctl = Neg(%x) [%e.ctl] name("a") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[B:.*]], %{{.*}} = Neg(%x) name("b")
    %b, %b.ctl = Neg(%x) name("b") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return(%[[A]], %[[B]])
    return(%a, %b) : tensor<f32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @other_attribute_or_device
module @other_attribute_or_device {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>, tensor<f32>, tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[A:.*]], %{{.*}} = LeakyRelu(%x) name("a")
    %a, %a.ctl = LeakyRelu(%x) name("a") {alpha = 0.5 : f32} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[B:.*]], %{{.*}} = LeakyRelu(%x) name("b")
    %b, %b.ctl = LeakyRelu(%x) name("b") {alpha = 0.25 : f32} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[C:.*]], %{{.*}} = LeakyRelu(%x) device("/GPU:0") name("c")
    %c, %c.ctl = LeakyRelu(%x) device("/GPU:0") name("c") {alpha = 0.5 : f32} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return(%[[A]], %[[B]], %[[C]])
    return(%a, %b, %c) : tensor<f32>, tensor<f32>, tensor<f32>
  }
}

// -----

// TensorFlow marks only the first of these as stateful.
// CHECK-LABEL: module @not_pure
module @not_pure {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[A:.*]], %{{.*}} = RandomUniform(%x) name("a")
    %a, %a.ctl = RandomUniform(%x) name("a") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[B:.*]], %{{.*}} = RandomUniform(%x) name("b")
    %b, %b.ctl = RandomUniform(%x) name("b") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[C:.*]], %{{.*}} = ReadFile(%x) name("c")
    %c, %c.ctl = ReadFile(%x) name("c") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[D:.*]], %{{.*}} = ReadFile(%x) name("d")
    %d, %d.ctl = ReadFile(%x) name("d") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[E:.*]], %{{.*}} = Placeholder name("e")
    %e, %e.ctl = Placeholder name("e") : () -> (tensor<f32>)
    // CHECK-NEXT: %[[F:.*]], %{{.*}} = Placeholder name("f")
    %f, %f.ctl = Placeholder name("f") : () -> (tensor<f32>)
    // CHECK-NEXT: %[[G:.*]], %{{.*}} = Unknown(%x) name("g")
    %g, %g.ctl = Unknown(%x) name("g") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[H:.*]], %{{.*}} = Unknown(%x) name("h")
    %h, %h.ctl = Unknown(%x) name("h") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return(%[[A]], %[[B]], %[[C]], %[[D]], %[[E]], %[[F]], %[[G]], %[[H]])
    return(%a, %b, %c, %d, %e, %f, %g, %h) : tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @fetched_name_moves
module @fetched_name_moves {
  tfg.func @_mlir_lifted_graph(%x_0: tensor<f32> {tfg.lifted_value_attr = ["x", 0 : index], tfg.name = "x_0"}) -> (tensor<f32>, tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    %a, %a.ctl = Neg(%x_0) name("a") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[Y:.*]], %{{.*}} = Neg(%x_0) name("y")
    %z, %z.ctl = Abs(%a) name("z") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[Z:.*]], %{{.*}} = Abs(%[[Y]]) name("z")
    %y, %y.ctl = Neg(%x_0) name("y") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return(%[[Y]], %[[Z]])
    return(%y, %z) : tensor<f32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @both_fetched
module @both_fetched {
  tfg.func @_mlir_lifted_graph(%x_0: tensor<f32> {tfg.lifted_value_attr = ["x", 0 : index], tfg.name = "x_0"}) -> (tensor<f32>, tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[Y:.*]], %{{.*}} = Neg(%x_0) name("y")
    %y, %y.ctl = Neg(%x_0) name("y") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[Z:.*]], %{{.*}} = Neg(%x_0) name("z")
    %z, %z.ctl = Neg(%x_0) name("z") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return(%[[Y]], %[[Z]])
    return(%y, %z) : tensor<f32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @fed
module @fed {
  tfg.func @_mlir_lifted_graph(%a_0: tensor<f32> {tfg.lifted_value_attr = ["a", 0 : index], tfg.name = "a_0"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[X:.*]], %{{.*}} = Placeholder name("x")
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    // CHECK-NEXT: Neg(%[[X]]) name("a")
    %a, %a.ctl = Neg(%x) name("a") {tfg.fed} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[B:.*]], %{{.*}} = Neg(%[[X]]) name("b")
    %b, %b.ctl = Neg(%x) name("b") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[Y:.*]], %{{.*}} = Sub(%a_0, %[[B]]) name("y")
    %y, %y.ctl = Sub(%a_0, %b) name("y") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return(%[[Y]])
    return(%y) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @tensor_is_overwritten
module @tensor_is_overwritten {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>, tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[A:.*]], %{{.*}} = Neg(%x) name("a")
    %a, %a.ctl = Neg(%x) name("a") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[B:.*]], %{{.*}} = Neg(%x) name("b")
    %b, %b.ctl = Neg(%x) name("b") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[WRITE:.*]], %{{.*}} = InplaceAdd(%[[A]], %x, %x) name("write")
    %write, %write.ctl = InplaceAdd(%a, %x, %x) name("write") : (tensor<f32>, tensor<f32>, tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return(%[[WRITE]], %[[B]])
    return(%write, %b) : tensor<f32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @switches
module @switches {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}, %p: tensor<i1> {tfg.name = "p"}, %q: tensor<i1> {tfg.name = "q"}) -> (tensor<f32>, tensor<f32>, tensor<f32>) {
    // CHECK: %[[A:[A-Za-z_0-9]+]]:2, {{.*}} = Switch(%x, %p)
    %a:2, %a.ctl = Switch(%x, %p) name("a") {T = f32} : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    %b:2, %b.ctl = Switch(%x, %p) name("b") {T = f32} : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    // CHECK-NEXT: %[[C:[A-Za-z_0-9]+]]:2, {{.*}} = Switch(%x, %q)
    %c:2, %c.ctl = Switch(%x, %q) name("c") {T = f32} : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    // CHECK-NEXT: return(%[[A]]#0, %[[A]]#1, %[[C]]#1)
    return(%a#0, %b#1, %c#1) : tensor<f32>, tensor<f32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @ref_switches
module @ref_switches {
  tfg.func @f(%x: tensor<!tf_type.f32ref> {tfg.name = "x"}, %p: tensor<i1> {tfg.name = "p"}) -> (tensor<f32>, tensor<f32>) {
    // CHECK-COUNT-2: RefSwitch(%x, %p)
    %a:2, %a.ctl = RefSwitch(%x, %p) name("a") {T = f32} : (tensor<!tf_type.f32ref>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    %b:2, %b.ctl = RefSwitch(%x, %p) name("b") {T = f32} : (tensor<!tf_type.f32ref>, tensor<i1>) -> (tensor<f32>, tensor<f32>)
    return(%a#0, %b#1) : tensor<f32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @loop_invariants
module @loop_invariants {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>, tensor<f32>, tensor<f32>) {
    // CHECK: %[[A:[A-Za-z_0-9]+]], {{.*}} = Enter(%x) name("a")
    %a, %a.ctl = Enter(%x) name("a") {T = f32, frame_name = "loop", is_constant = true} : (tensor<f32>) -> (tensor<f32>)
    %b, %b.ctl = Enter(%x) name("b") {T = f32, frame_name = "loop", is_constant = true} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[C:[A-Za-z_0-9]+]], {{.*}} = Enter(%x) name("other_loop")
    %other_loop, %other_loop.ctl = Enter(%x) name("other_loop") {T = f32, frame_name = "other", is_constant = true} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return(%[[A]], %[[A]], %[[C]])
    return(%a, %b, %other_loop) : tensor<f32>, tensor<f32>, tensor<f32>
  }
}

// -----

// They only start out equal.
// CHECK-LABEL: module @loop_variables
module @loop_variables {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>, tensor<f32>) {
    // CHECK-COUNT-2: Enter(%x)
    %a, %a.ctl = Enter(%x) name("a") {T = f32, frame_name = "loop"} : (tensor<f32>) -> (tensor<f32>)
    %b, %b.ctl = Enter(%x) name("b") {T = f32, frame_name = "loop"} : (tensor<f32>) -> (tensor<f32>)
    return(%a, %b) : tensor<f32>, tensor<f32>
  }
}
