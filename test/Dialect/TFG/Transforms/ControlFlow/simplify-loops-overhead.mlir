// RUN: tfg-opt %s -split-input-file -tfg-simplify-loops | FileCheck %s

// CHECK-LABEL: module @equal_counters_merge
// CHECK: :2, %{{.*}}While(
// CHECK: Less(%i, %i)
module @equal_counters_merge {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>) attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    %m, %m.ctl = Placeholder name("m") : () -> (tensor<i32>)
    %n, %n.ctl = Placeholder name("n") : () -> (tensor<i32>)
    %w:3, %w.ctl = While(%m, %m, %x) name("w") {T = [i32, i32, f32], body = #tf_type.func<@body, {}>, cond = #tf_type.func<@cond, {}>} : (tensor<i32>, tensor<i32>, tensor<f32>) -> (tensor<i32>, tensor<i32>, tensor<f32>)
    %y, %y.ctl = Neg(%w#2) [%w.ctl] name("y") : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @cond(%i: tensor<i32> {tfg.name = "i"}, %j: tensor<i32> {tfg.name = "j"}, %a: tensor<f32> {tfg.name = "a"}) -> (tensor<i1>) {
    %p, %p.ctl = Less(%i, %j) name("p") : (tensor<i32>, tensor<i32>) -> (tensor<i1>)
    return(%p) : tensor<i1>
  }
  tfg.func @body(%i: tensor<i32> {tfg.name = "i"}, %j: tensor<i32> {tfg.name = "j"}, %a: tensor<f32> {tfg.name = "a"}) -> (tensor<i32>, tensor<i32>, tensor<f32>) {
    %one, %one.ctl = Const name("one") {dtype = i32, value = dense<1> : tensor<i32>} : () -> (tensor<i32>)
    %two, %two.ctl = Const name("two") {dtype = i32, value = dense<2> : tensor<i32>} : () -> (tensor<i32>)
    %b, %b.ctl = Sin(%a) name("b") : (tensor<f32>) -> (tensor<f32>)
    %i1, %i1.ctl = AddV2(%i, %one) name("i1") : (tensor<i32>, tensor<i32>) -> (tensor<i32>)
    %j1, %j1.ctl = AddV2(%j, %one) name("j1") : (tensor<i32>, tensor<i32>) -> (tensor<i32>)
    return(%i1, %j1, %b) : tensor<i32>, tensor<i32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @other_start_stays
// CHECK: :3, %{{.*}}While(
module @other_start_stays {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>) attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    %m, %m.ctl = Placeholder name("m") : () -> (tensor<i32>)
    %n, %n.ctl = Placeholder name("n") : () -> (tensor<i32>)
    %w:3, %w.ctl = While(%m, %n, %x) name("w") {T = [i32, i32, f32], body = #tf_type.func<@body, {}>, cond = #tf_type.func<@cond, {}>} : (tensor<i32>, tensor<i32>, tensor<f32>) -> (tensor<i32>, tensor<i32>, tensor<f32>)
    %y, %y.ctl = Neg(%w#2) [%w.ctl] name("y") : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @cond(%i: tensor<i32> {tfg.name = "i"}, %j: tensor<i32> {tfg.name = "j"}, %a: tensor<f32> {tfg.name = "a"}) -> (tensor<i1>) {
    %p, %p.ctl = Less(%i, %j) name("p") : (tensor<i32>, tensor<i32>) -> (tensor<i1>)
    return(%p) : tensor<i1>
  }
  tfg.func @body(%i: tensor<i32> {tfg.name = "i"}, %j: tensor<i32> {tfg.name = "j"}, %a: tensor<f32> {tfg.name = "a"}) -> (tensor<i32>, tensor<i32>, tensor<f32>) {
    %one, %one.ctl = Const name("one") {dtype = i32, value = dense<1> : tensor<i32>} : () -> (tensor<i32>)
    %two, %two.ctl = Const name("two") {dtype = i32, value = dense<2> : tensor<i32>} : () -> (tensor<i32>)
    %b, %b.ctl = Sin(%a) name("b") : (tensor<f32>) -> (tensor<f32>)
    %i1, %i1.ctl = AddV2(%i, %one) name("i1") : (tensor<i32>, tensor<i32>) -> (tensor<i32>)
    %j1, %j1.ctl = AddV2(%j, %one) name("j1") : (tensor<i32>, tensor<i32>) -> (tensor<i32>)
    return(%i1, %j1, %b) : tensor<i32>, tensor<i32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @other_step_stays
// CHECK: :3, %{{.*}}While(
module @other_step_stays {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>) attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    %m, %m.ctl = Placeholder name("m") : () -> (tensor<i32>)
    %n, %n.ctl = Placeholder name("n") : () -> (tensor<i32>)
    %w:3, %w.ctl = While(%m, %m, %x) name("w") {T = [i32, i32, f32], body = #tf_type.func<@body, {}>, cond = #tf_type.func<@cond, {}>} : (tensor<i32>, tensor<i32>, tensor<f32>) -> (tensor<i32>, tensor<i32>, tensor<f32>)
    %y, %y.ctl = Neg(%w#2) [%w.ctl] name("y") : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @cond(%i: tensor<i32> {tfg.name = "i"}, %j: tensor<i32> {tfg.name = "j"}, %a: tensor<f32> {tfg.name = "a"}) -> (tensor<i1>) {
    %p, %p.ctl = Less(%i, %j) name("p") : (tensor<i32>, tensor<i32>) -> (tensor<i1>)
    return(%p) : tensor<i1>
  }
  tfg.func @body(%i: tensor<i32> {tfg.name = "i"}, %j: tensor<i32> {tfg.name = "j"}, %a: tensor<f32> {tfg.name = "a"}) -> (tensor<i32>, tensor<i32>, tensor<f32>) {
    %one, %one.ctl = Const name("one") {dtype = i32, value = dense<1> : tensor<i32>} : () -> (tensor<i32>)
    %two, %two.ctl = Const name("two") {dtype = i32, value = dense<2> : tensor<i32>} : () -> (tensor<i32>)
    %b, %b.ctl = Sin(%a) name("b") : (tensor<f32>) -> (tensor<f32>)
    %i1, %i1.ctl = AddV2(%i, %one) name("i1") : (tensor<i32>, tensor<i32>) -> (tensor<i32>)
    %j1, %j1.ctl = AddV2(%j, %two) name("j1") : (tensor<i32>, tensor<i32>) -> (tensor<i32>)
    return(%i1, %j1, %b) : tensor<i32>, tensor<i32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @waiting_counter_stays
// CHECK: :3, %{{.*}}While(
module @waiting_counter_stays {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>) attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    %m, %m.ctl = Placeholder name("m") : () -> (tensor<i32>)
    %n, %n.ctl = Placeholder name("n") : () -> (tensor<i32>)
    %w:3, %w.ctl = While(%m, %m, %x) name("w") {T = [i32, i32, f32], body = #tf_type.func<@body, {}>, cond = #tf_type.func<@cond, {}>} : (tensor<i32>, tensor<i32>, tensor<f32>) -> (tensor<i32>, tensor<i32>, tensor<f32>)
    %y, %y.ctl = Neg(%w#2) [%w.ctl] name("y") : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @cond(%i: tensor<i32> {tfg.name = "i"}, %j: tensor<i32> {tfg.name = "j"}, %a: tensor<f32> {tfg.name = "a"}) -> (tensor<i1>) {
    %p, %p.ctl = Less(%i, %j) name("p") : (tensor<i32>, tensor<i32>) -> (tensor<i1>)
    return(%p) : tensor<i1>
  }
  tfg.func @body(%i: tensor<i32> {tfg.name = "i"}, %j: tensor<i32> {tfg.name = "j"}, %a: tensor<f32> {tfg.name = "a"}) -> (tensor<i32>, tensor<i32>, tensor<f32>) {
    %one, %one.ctl = Const name("one") {dtype = i32, value = dense<1> : tensor<i32>} : () -> (tensor<i32>)
    %two, %two.ctl = Const name("two") {dtype = i32, value = dense<2> : tensor<i32>} : () -> (tensor<i32>)
    %b, %b.ctl = Sin(%a) name("b") : (tensor<f32>) -> (tensor<f32>)
    %i1, %i1.ctl = AddV2(%i, %one) name("i1") : (tensor<i32>, tensor<i32>) -> (tensor<i32>)
    %j1, %j1.ctl = AddV2(%j, %one) [%b.ctl] name("j1") : (tensor<i32>, tensor<i32>) -> (tensor<i32>)
    return(%i1, %j1, %b) : tensor<i32>, tensor<i32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @user_waits_for_the_inputs
// CHECK: %[[X:[^ ]*]] = Placeholder name("x")
// CHECK: %[[M:[^ ]*]] = Placeholder name("m")
// CHECK: %[[N:[^ ]*]] = Placeholder name("n")
// CHECK: Neg(%{{.*}}#2) [%[[M]], %[[N]], %[[X]]] name("y")
module @user_waits_for_the_inputs {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>) attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    %m, %m.ctl = Placeholder name("m") : () -> (tensor<i32>)
    %n, %n.ctl = Placeholder name("n") : () -> (tensor<i32>)
    %w:3, %w.ctl = While(%m, %n, %x) name("w") {T = [i32, i32, f32], body = #tf_type.func<@body, {}>, cond = #tf_type.func<@cond, {}>} : (tensor<i32>, tensor<i32>, tensor<f32>) -> (tensor<i32>, tensor<i32>, tensor<f32>)
    %y, %y.ctl = Neg(%w#2) [%w.ctl] name("y") : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @cond(%i: tensor<i32> {tfg.name = "i"}, %j: tensor<i32> {tfg.name = "j"}, %a: tensor<f32> {tfg.name = "a"}) -> (tensor<i1>) {
    %p, %p.ctl = Less(%i, %j) name("p") : (tensor<i32>, tensor<i32>) -> (tensor<i1>)
    return(%p) : tensor<i1>
  }
  tfg.func @body(%i: tensor<i32> {tfg.name = "i"}, %j: tensor<i32> {tfg.name = "j"}, %a: tensor<f32> {tfg.name = "a"}) -> (tensor<i32>, tensor<i32>, tensor<f32>) {
    %one, %one.ctl = Const name("one") {dtype = i32, value = dense<1> : tensor<i32>} : () -> (tensor<i32>)
    %two, %two.ctl = Const name("two") {dtype = i32, value = dense<2> : tensor<i32>} : () -> (tensor<i32>)
    %b, %b.ctl = Sin(%a) name("b") : (tensor<f32>) -> (tensor<f32>)
    %i1, %i1.ctl = AddV2(%i, %one) name("i1") : (tensor<i32>, tensor<i32>) -> (tensor<i32>)
    %j1, %j1.ctl = AddV2(%j, %one) name("j1") : (tensor<i32>, tensor<i32>) -> (tensor<i32>)
    return(%i1, %j1, %b) : tensor<i32>, tensor<i32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @wait_for_an_effect_stays
// CHECK: %[[LOOP:[^ ]*]] = While(
// CHECK: Neg(%{{.*}}#2) [%[[LOOP]]] name("y")
module @wait_for_an_effect_stays {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>) attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    %m, %m.ctl = Placeholder name("m") : () -> (tensor<i32>)
    %n, %n.ctl = Placeholder name("n") : () -> (tensor<i32>)
    %w:3, %w.ctl = While(%m, %n, %x) name("w") {T = [i32, i32, f32], body = #tf_type.func<@body, {}>, cond = #tf_type.func<@cond, {}>} : (tensor<i32>, tensor<i32>, tensor<f32>) -> (tensor<i32>, tensor<i32>, tensor<f32>)
    %y, %y.ctl = Neg(%w#2) [%w.ctl] name("y") : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
  tfg.func @cond(%i: tensor<i32> {tfg.name = "i"}, %j: tensor<i32> {tfg.name = "j"}, %a: tensor<f32> {tfg.name = "a"}) -> (tensor<i1>) {
    %p, %p.ctl = Less(%i, %j) name("p") : (tensor<i32>, tensor<i32>) -> (tensor<i1>)
    return(%p) : tensor<i1>
  }
  tfg.func @body(%i: tensor<i32> {tfg.name = "i"}, %j: tensor<i32> {tfg.name = "j"}, %a: tensor<f32> {tfg.name = "a"}) -> (tensor<i32>, tensor<i32>, tensor<f32>) {
    %one, %one.ctl = Const name("one") {dtype = i32, value = dense<1> : tensor<i32>} : () -> (tensor<i32>)
    %two, %two.ctl = Const name("two") {dtype = i32, value = dense<2> : tensor<i32>} : () -> (tensor<i32>)
    %b, %b.ctl = CheckNumerics(%a) name("b") : (tensor<f32>) -> (tensor<f32>)
    %i1, %i1.ctl = AddV2(%i, %one) name("i1") : (tensor<i32>, tensor<i32>) -> (tensor<i32>)
    %j1, %j1.ctl = AddV2(%j, %one) name("j1") : (tensor<i32>, tensor<i32>) -> (tensor<i32>)
    return(%i1, %j1, %b) : tensor<i32>, tensor<i32>, tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @wait_without_a_use_stays
// CHECK: %[[LOOP:[^ ]*]] = {{.*}}While(
// CHECK: Neg(%Placeholder) [%[[LOOP]]] name("y")
module @wait_without_a_use_stays {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>) attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    %m, %m.ctl = Placeholder name("m") : () -> (tensor<i32>)
    %n, %n.ctl = Placeholder name("n") : () -> (tensor<i32>)
    %w:3, %w.ctl = While(%m, %n, %x) name("w") {T = [i32, i32, f32], body = #tf_type.func<@body, {}>, cond = #tf_type.func<@cond, {}>} : (tensor<i32>, tensor<i32>, tensor<f32>) -> (tensor<i32>, tensor<i32>, tensor<f32>)
    %y, %y.ctl = Neg(%x) [%w.ctl] name("y") : (tensor<f32>) -> (tensor<f32>)
    %z, %z.ctl = Mul(%y, %w#2) name("z") : (tensor<f32>, tensor<f32>) -> (tensor<f32>)
    return(%z) : tensor<f32>
  }
  tfg.func @cond(%i: tensor<i32> {tfg.name = "i"}, %j: tensor<i32> {tfg.name = "j"}, %a: tensor<f32> {tfg.name = "a"}) -> (tensor<i1>) {
    %p, %p.ctl = Less(%i, %j) name("p") : (tensor<i32>, tensor<i32>) -> (tensor<i1>)
    return(%p) : tensor<i1>
  }
  tfg.func @body(%i: tensor<i32> {tfg.name = "i"}, %j: tensor<i32> {tfg.name = "j"}, %a: tensor<f32> {tfg.name = "a"}) -> (tensor<i32>, tensor<i32>, tensor<f32>) {
    %one, %one.ctl = Const name("one") {dtype = i32, value = dense<1> : tensor<i32>} : () -> (tensor<i32>)
    %two, %two.ctl = Const name("two") {dtype = i32, value = dense<2> : tensor<i32>} : () -> (tensor<i32>)
    %b, %b.ctl = Sin(%a) name("b") : (tensor<f32>) -> (tensor<f32>)
    %i1, %i1.ctl = AddV2(%i, %one) name("i1") : (tensor<i32>, tensor<i32>) -> (tensor<i32>)
    %j1, %j1.ctl = AddV2(%j, %one) name("j1") : (tensor<i32>, tensor<i32>) -> (tensor<i32>)
    return(%i1, %j1, %b) : tensor<i32>, tensor<i32>, tensor<f32>
  }
}
