// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-to-tf -mlir-print-debuginfo -mlir-print-local-scope | FileCheck %s

// CHECK: module attributes {tf.versions = {bad_consumers = [], min_consumer = 12 : i32, producer = 27 : i32}}
// CHECK-LABEL: func.func @main(%arg0: tensor<?x2xf32> {tf.device = "/CPU:0"}
// CHECK-SAME: tf.entry_function = {control_outputs = "done", inputs = "x", outputs = "halves,halves:1"}
// CHECK-NEXT: %[[AXIS:.*]] = "tf.Const"() <{value = dense<1> : tensor<i32>}> : () -> tensor<i32> loc("axis"
// CHECK-NEXT: %[[Y:.*]] = "tf.LeakyRelu"(%arg0) <{alpha = 5.000000e-01 : f32}> {_mark, device = "/GPU:0"} : {{.*}} loc("y"
// CHECK-NEXT: %[[HALVES:.*]]:2 = "tf.Split"(%[[AXIS]], %[[Y]]) : {{.*}} loc("halves"
// CHECK-NEXT: "tf.NoOp"() : () -> () loc("done"
// CHECK-NEXT: return %[[HALVES]]#0, %[[HALVES]]#1
tfg.graph #tf_type.version<producer = 27, min_consumer = 12> {
  %axis, %c0 = Const name("axis") {dtype = i32, value = dense<1> : tensor<i32>} : () -> (tensor<*xi32>)
  %halves:2, %c1 = Split(%axis, %y) name("halves") {T = f32, num_split = 2} : (tensor<*xi32>, tensor<*xf32>) -> (tensor<*xf32>, tensor<*xf32>)
  %y, %c2 = LeakyRelu(%x) device("/GPU:0") name("y") {T = f32, _mark, alpha = 0.5 : f32} : (tensor<*xf32>) -> (tensor<*xf32>)
  %x, %c3 = Placeholder device("/CPU:0") name("x") {dtype = f32, shape = #tf_type.shape<?x2>} : () -> (tensor<*xf32>)
  %c4 = NoOp [%c2] name("done")
}

// -----

// A control edge becomes the order of the ops.
// CHECK-LABEL: func.func @main
// CHECK-NEXT: %[[V:.*]] = "tf.VarHandleOp"() <{shared_name = "v"}> : () -> tensor<!tf_type.resource<tensor<2xf32>>>
// CHECK-NEXT: "tf.AssignVariableOp"(%[[V]], %arg0)
// CHECK-NEXT: "tf.ReadVariableOp"(%[[V]])
tfg.graph #tf_type.version<producer = 27, min_consumer = 0> {
  %v, %c0 = VarHandleOp name("v") {dtype = f32, shape = #tf_type.shape<2>, shared_name = "v"} : () -> (tensor<*x!tf_type.resource>)
  %y, %c1 = ReadVariableOp(%v) [%written] name("y") {dtype = f32} : (tensor<*x!tf_type.resource>) -> (tensor<*xf32>)
  %x, %c2 = Placeholder name("x") {dtype = f32} : () -> (tensor<*xf32>)
  %written = AssignVariableOp(%v, %x) name("write") {dtype = f32} : tensor<*x!tf_type.resource>, tensor<*xf32>
}

// -----

// Fetching y must not start to run the write.
// CHECK-LABEL: func.func @main
// CHECK-SAME: control_outputs = "write"
// CHECK-NEXT: tf_executor.graph
// CHECK: tf_executor.island wraps "tf.ReadVariableOp"
// CHECK: %[[TOKEN:.*]] = tf_executor.island wraps "tf.Identity"(%arg0)
// CHECK: tf_executor.island(%control{{.*}}) wraps "tf.AssignVariableOp"
tfg.graph #tf_type.version<producer = 27, min_consumer = 0> {
  %v, %c0 = VarHandleOp name("v") {dtype = f32, shape = #tf_type.shape<2>} : () -> (tensor<*x!tf_type.resource>)
  %y, %c1 = ReadVariableOp(%v) name("y") {dtype = f32} : (tensor<*x!tf_type.resource>) -> (tensor<*xf32>)
  %x, %c2 = Placeholder name("x") {dtype = f32} : () -> (tensor<*xf32>)
  %c3 = AssignVariableOp(%v, %x) [%c2] name("write") {dtype = f32} : tensor<*x!tf_type.resource>, tensor<*xf32>
}

// -----

// The Neg must read the buffer before the Assign overwrites it.
// CHECK-LABEL: func.func @main
// CHECK-NEXT: tf_executor.graph
// CHECK: "tf.VariableV2"() <{shape = #tf_type.shape<>}> : () -> tensor<*x!tf_type.f32ref>
tfg.graph #tf_type.version<producer = 27, min_consumer = 0> {
  %v, %c0 = VariableV2 name("v") {dtype = f32, shape = #tf_type.shape<>} : () -> (tensor<*xf32>)
  %n, %c1 = Neg(%v) name("n") {T = f32} : (tensor<*xf32>) -> (tensor<*xf32>)
  %y, %c2 = Assign(%v, %n) name("y") {T = f32} : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
}

// -----

// CHECK-LABEL: func.func @main
// CHECK: %[[BACK:.*]], %[[TOKEN:.*]], %{{.*}} = tf_executor.NextIteration.Source
// CHECK: tf_executor.Enter %arg0 frame "w"
// CHECK: tf_executor.Merge %{{.*}}, %[[BACK]]
// CHECK: tf_executor.LoopCond
// CHECK: tf_executor.Switch
// CHECK: tf_executor.NextIteration.Sink[%[[TOKEN]]] %trueOutput
// CHECK: tf_executor.Exit %falseOutput
tfg.graph #tf_type.version<producer = 27, min_consumer = 0> {
  %x, %c0 = Placeholder name("x") {dtype = i1} : () -> (tensor<*xi1>)
  %e, %c1 = Enter(%x) name("e") {T = i1, frame_name = "w"} : (tensor<*xi1>) -> (tensor<*xi1>)
  %m:2, %c2 = Merge(%e, %n) name("m") {N = 2, T = i1} : (tensor<*xi1>, tensor<*xi1>) -> (tensor<*xi1>, tensor<*xi32>)
  %l, %c3 = LoopCond(%m#0) name("l") : (tensor<*xi1>) -> (tensor<*xi1>)
  %s:2, %c4 = Switch(%m#0, %l) name("s") {T = i1} : (tensor<*xi1>, tensor<*xi1>) -> (tensor<*xi1>, tensor<*xi1>)
  %n, %c5 = NextIteration(%s#1) name("n") {T = i1} : (tensor<*xi1>) -> (tensor<*xi1>)
  %y, %c6 = Exit(%s#0) name("y") {T = i1} : (tensor<*xi1>) -> (tensor<*xi1>)
}

// -----

// CHECK-LABEL: func.func private @f(%arg0: tensor<*xi1> {tf._name = "p"}
// CHECK-SAME: -> (tensor<*xi1> {tf._name = "q"}) attributes {tf._noinline = true, tf.signature.is_stateful}
// CHECK-NEXT: "tf.If"(%arg0, %arg0) <{else_branch = @g, is_stateless = true, then_branch = @g}> :
// CHECK-NEXT: "tf.LegacyCall"(%{{.*}}) <{f = @g}>
// CHECK-NEXT: "tf.PartitionedCall"(%{{.*}}) <{config = "", config_proto = "", executor_type = "", f = @g}> {f._mark = 1 : i64}
tfg.func @f(%p: tensor<*xi1> {tfg.name = "p"}) -> (tensor<*xi1> {tfg.name = "q"}) attributes {is_stateful, tf._noinline = true} {
  %a, %c0 = StatelessIf(%p, %p) name("a") {Tcond = i1, Tin = [i1], Tout = [i1], then_branch = #tf_type.func<@g, {}>, else_branch = #tf_type.func<@g, {}>} : (tensor<*xi1>, tensor<*xi1>) -> (tensor<*xi1>)
  %b, %c1 = g(%a) name("b") : (tensor<*xi1>) -> (tensor<*xi1>)
  %c, %c2 = PartitionedCall(%b) name("c") {Tin = [i1], Tout = [i1], f = #tf_type.func<@g, {_mark = 1}>} : (tensor<*xi1>) -> (tensor<*xi1>)
  return(%c) : tensor<*xi1>
}
tfg.func @g(%p: tensor<*xi1> {tfg.name = "p"}) -> (tensor<*xi1> {tfg.name = "q"}) {
  return(%p) : tensor<*xi1>
}

// -----

// TensorFlow lowers this call, so its assertion runs only if output 0 is needed.
// CHECK-LABEL: func.func private @lazy
// CHECK-NEXT: tf_executor.graph
tfg.func @lazy(%p: tensor<*xi1> {tfg.name = "p"}) -> (tensor<*xi1>, tensor<*xi1>) {
  %checked = Assert(%p, %p) name("assert") {T = [i1]} : tensor<*xi1>, tensor<*xi1>
  %a, %c0 = Identity(%p) [%checked] name("a") {T = i1} : (tensor<*xi1>) -> (tensor<*xi1>)
  return(%a, %p) [%checked] : tensor<*xi1>, tensor<*xi1>
}
tfg.func @caller(%p: tensor<*xi1> {tfg.name = "p"}) -> (tensor<*xi1>) {
  %a:2, %c0 = StatefulPartitionedCall(%p) name("a") {Tin = [i1], Tout = [i1, i1], _lower_as_multi_device_function = true, f = #tf_type.func<@lazy, {}>} : (tensor<*xi1>) -> (tensor<*xi1>, tensor<*xi1>)
  return(%a#1) : tensor<*xi1>
}

// -----

tfg.graph #tf_type.version<producer = 27, min_consumer = 0> {
  // expected-error @+1 {{is on or after a cycle that has no NextIteration}}
  %a, %c0 = Neg(%b) name("a") {T = f32} : (tensor<*xf32>) -> (tensor<*xf32>)
  %b, %c1 = Neg(%a) name("b") {T = f32} : (tensor<*xf32>) -> (tensor<*xf32>)
}

// -----

tfg.func @wrong_kind(%x: tensor<*xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  // expected-error @+1 {{attribute "alpha" is not of the kind that LeakyRelu takes}}
  %y, %c = LeakyRelu(%x) name("y") {T = f32, alpha = "half"} : (tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

// -----

// expected-error @+1 {{is generic, so its values have no types for the tf dialect}}
tfg.func generic @any(%x: !tf_type.tensor {tfg.name = "x"}) -> (!tf_type.tensor {tfg.name = "y"}) {
  return(%x) : !tf_type.tensor
}
