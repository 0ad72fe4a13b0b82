// RUN: tfg-opt %s --split-input-file --tfg-lift-graph-to-func=fetches=y --tfg-freeze-variables --tfg-lower-func-to-graph \
// RUN:   | FileCheck %s

// In a loop that TensorFlow lowers, the handles are invariant.
// CHECK-LABEL: tfg.graph
// CHECK-NOT: VarHandleOp
// CHECK: return(%a, %b)
tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
  %u, %u.ctl = VarHandleOp name("u") {dtype = f32, shape = #tf_type.shape<>, tfg.value = dense<1.0> : tensor<f32>} : () -> (tensor<*x!tf_type.resource>)
  %v, %v.ctl = VarHandleOp name("v") {dtype = f32, shape = #tf_type.shape<>, tfg.value = dense<2.0> : tensor<f32>} : () -> (tensor<*x!tf_type.resource>)
  %loop:2, %loop.ctl = While(%u, %v) name("loop") {T = [!tf_type.resource, !tf_type.resource], body = #tf_type.func<@body, {}>, cond = #tf_type.func<@cond, {}>, output_shapes = [#tf_type.shape<*>, #tf_type.shape<*>], parallel_iterations = 1 : i64, _lower_using_switch_merge = true} : (tensor<*x!tf_type.resource>, tensor<*x!tf_type.resource>) -> (tensor<*x!tf_type.resource>, tensor<*x!tf_type.resource>)
  %y, %ctl = ReadVariableOp(%loop#0) name("y") {dtype = f32} : (tensor<*x!tf_type.resource>) -> (tensor<*xf32>)
}
tfg.func @cond(%a: tensor<*x!tf_type.resource>, %b: tensor<*x!tf_type.resource>) -> (tensor<i1>) {
  %p, %ctl = Const name("p") {dtype = i1, value = dense<true> : tensor<i1>} : () -> (tensor<i1>)
  return(%p) : tensor<i1>
}
tfg.func @body(%a: tensor<*x!tf_type.resource> {tfg.name = "a"}, %b: tensor<*x!tf_type.resource> {tfg.name = "b"}) -> (tensor<*x!tf_type.resource>, tensor<*x!tf_type.resource>) {
  return(%b, %a) : tensor<*x!tf_type.resource>, tensor<*x!tf_type.resource>
}

// -----

// In any other loop they move, as values do.
// CHECK-LABEL: tfg.graph
// CHECK-NOT: VarHandleOp
// CHECK: return(%b, %a)
tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
  %u, %u.ctl = VarHandleOp name("u") {dtype = f32, shape = #tf_type.shape<>, tfg.value = dense<1.0> : tensor<f32>} : () -> (tensor<*x!tf_type.resource>)
  %v, %v.ctl = VarHandleOp name("v") {dtype = f32, shape = #tf_type.shape<>, tfg.value = dense<2.0> : tensor<f32>} : () -> (tensor<*x!tf_type.resource>)
  %loop:2, %loop.ctl = While(%u, %v) name("loop") {T = [!tf_type.resource, !tf_type.resource], body = #tf_type.func<@body, {}>, cond = #tf_type.func<@cond, {}>, output_shapes = [#tf_type.shape<*>, #tf_type.shape<*>], parallel_iterations = 1 : i64} : (tensor<*x!tf_type.resource>, tensor<*x!tf_type.resource>) -> (tensor<*x!tf_type.resource>, tensor<*x!tf_type.resource>)
  %y, %ctl = ReadVariableOp(%loop#0) name("y") {dtype = f32} : (tensor<*x!tf_type.resource>) -> (tensor<*xf32>)
}
tfg.func @cond(%a: tensor<*x!tf_type.resource>, %b: tensor<*x!tf_type.resource>) -> (tensor<i1>) {
  %p, %ctl = Const name("p") {dtype = i1, value = dense<true> : tensor<i1>} : () -> (tensor<i1>)
  return(%p) : tensor<i1>
}
tfg.func @body(%a: tensor<*x!tf_type.resource> {tfg.name = "a"}, %b: tensor<*x!tf_type.resource> {tfg.name = "b"}) -> (tensor<*x!tf_type.resource>, tensor<*x!tf_type.resource>) {
  return(%b, %a) : tensor<*x!tf_type.resource>, tensor<*x!tf_type.resource>
}

// -----

// A body that runs in both ways is not frozen.
// CHECK-LABEL: tfg.graph
// CHECK-COUNT-2: VarHandleOp
// CHECK: return(%b, %a)
tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
  %u, %u.ctl = VarHandleOp name("u") {dtype = f32, shape = #tf_type.shape<>, tfg.value = dense<1.0> : tensor<f32>} : () -> (tensor<*x!tf_type.resource>)
  %v, %v.ctl = VarHandleOp name("v") {dtype = f32, shape = #tf_type.shape<>, tfg.value = dense<2.0> : tensor<f32>} : () -> (tensor<*x!tf_type.resource>)
  %loop:2, %loop.ctl = While(%u, %v) name("loop") {T = [!tf_type.resource, !tf_type.resource], body = #tf_type.func<@body, {}>, cond = #tf_type.func<@cond, {}>, output_shapes = [#tf_type.shape<*>, #tf_type.shape<*>], parallel_iterations = 1 : i64, _lower_using_switch_merge = true} : (tensor<*x!tf_type.resource>, tensor<*x!tf_type.resource>) -> (tensor<*x!tf_type.resource>, tensor<*x!tf_type.resource>)
  %other:2, %other.ctl = While(%u, %v) name("other") {T = [!tf_type.resource, !tf_type.resource], body = #tf_type.func<@body, {}>, cond = #tf_type.func<@cond, {}>, output_shapes = [#tf_type.shape<*>, #tf_type.shape<*>], parallel_iterations = 1 : i64} : (tensor<*x!tf_type.resource>, tensor<*x!tf_type.resource>) -> (tensor<*x!tf_type.resource>, tensor<*x!tf_type.resource>)
  %y, %ctl = ReadVariableOp(%loop#0) name("y") {dtype = f32} : (tensor<*x!tf_type.resource>) -> (tensor<*xf32>)
}
tfg.func @cond(%a: tensor<*x!tf_type.resource>, %b: tensor<*x!tf_type.resource>) -> (tensor<i1>) {
  %p, %ctl = Const name("p") {dtype = i1, value = dense<true> : tensor<i1>} : () -> (tensor<i1>)
  return(%p) : tensor<i1>
}
tfg.func @body(%a: tensor<*x!tf_type.resource> {tfg.name = "a"}, %b: tensor<*x!tf_type.resource> {tfg.name = "b"}) -> (tensor<*x!tf_type.resource>, tensor<*x!tf_type.resource>) {
  return(%b, %a) : tensor<*x!tf_type.resource>, tensor<*x!tf_type.resource>
}
