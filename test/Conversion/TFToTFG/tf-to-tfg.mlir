// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tf-to-tfg | FileCheck %s

// CHECK-LABEL: tfg.graph #tf_type.version<producer = 27, min_consumer = 12>
// CHECK-NEXT: %[[X:.*]], %{{.*}} = Placeholder device("/CPU:0") name("x") {dtype = f32, shape = #tf_type.shape<-1x2>}
// CHECK-NEXT: %[[CAST:.*]], %{{.*}} = Cast(%[[X]]) device("/GPU:0") name("rounded") {DstT = i32, SrcT = f32}
// CHECK-NEXT: %[[PACK:.*]], %{{.*}} = Pack(%[[CAST]], %[[CAST]]) name("y") {N = 2 : i64, T = i32, axis = 1 : i64}
// CHECK-NEXT: Identity(%[[X]]) name("same")
module attributes {tf.versions = {bad_consumers = [], min_consumer = 12 : i32, producer = 27 : i32}} {
  func.func @entry(%x: tensor<?x2xf32> {tf.device = "/CPU:0"}) -> (tensor<*xi32>, tensor<?x2xf32>)
      attributes {tf.entry_function = {inputs = "x:0", outputs = "y,same"}} {
    %a = "tf.Cast"(%x) {device = "/GPU:0"} : (tensor<?x2xf32>) -> tensor<*xi32> loc(fused["Cast:", "rounded@entry"])
    %b = "tf.Pack"(%a, %a) {axis = 1, device = ""} : (tensor<*xi32>, tensor<*xi32>) -> tensor<*xi32>
    return %b, %x : tensor<*xi32>, tensor<?x2xf32>
  }
}

// -----

// Reads wait for the write before them, a write for those reads, and the
// outputs for the last write.
// CHECK-LABEL: tfg.graph
// CHECK: VarHandleOp name("v") {dtype = f32, shape = #tf_type.shape<2>, shared_name = "v"}
// CHECK-NEXT: %[[FIRST:.*]] = AssignVariableOp(%{{.*}}) name("first")
// CHECK-NEXT: %[[A:.*]], %[[A_DONE:.*]] = ReadVariableOp(%{{.*}}) [%[[FIRST]]] name("a")
// CHECK-NEXT: %[[B:.*]], %[[B_DONE:.*]] = ReadVariableOp(%{{.*}}) [%[[FIRST]]] name("y_1")
// CHECK-NEXT: %[[SECOND:.*]] = AssignVariableOp(%{{.*}}) [%[[A_DONE]], %[[B_DONE]]] name("second")
// CHECK-NEXT: Neg(%[[A]]) [%[[SECOND]]] name("z")
// CHECK-NEXT: Identity(%[[B]]) [%[[SECOND]]] name("y")
// CHECK-NEXT: NoOp [%[[SECOND]]] name("train")
func.func @main(%x: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>)
    attributes {tf.entry_function = {inputs = "x", outputs = "y,z", control_outputs = "train"}} {
  %v = "tf.VarHandleOp"() {shared_name = "v"} : () -> tensor<!tf_type.resource<tensor<2xf32>>> loc("v")
  "tf.AssignVariableOp"(%v, %x) : (tensor<!tf_type.resource<tensor<2xf32>>>, tensor<2xf32>) -> () loc("first")
  %a = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<2xf32>>>) -> tensor<2xf32> loc("a")
  %b = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<2xf32>>>) -> tensor<2xf32> loc("y")
  "tf.AssignVariableOp"(%v, %x) : (tensor<!tf_type.resource<tensor<2xf32>>>, tensor<2xf32>) -> () loc("second")
  %z = "tf.Neg"(%a) : (tensor<2xf32>) -> tensor<2xf32>
  return %b, %z : tensor<2xf32>, tensor<2xf32>
}

// -----

// With nothing that writes, no order matters.
// CHECK-LABEL: tfg.func @only_reads(%arg0: tensor<!tf_type.resource<tensor<f32>>> {tfg.handle_data = [tensor<f32>], tfg.name = "arg0"})
// CHECK-NOT: [%
// CHECK: return(%{{.*}}) :
func.func @only_reads(%v: tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32> {
  %a = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  return %a : tensor<f32>
}

// -----

// CHECK-LABEL: tfg.func @checks(%p: tensor<i1> {tfg.name = "p"})
// CHECK-NEXT: -> (tensor<i1> {tfg.name = "output0"})
// CHECK-NEXT: attributes {is_stateful}
// CHECK-NEXT: %[[DONE:.*]] = Assert(%p, %p) name("Assert") {T = [i1]}
// CHECK-NEXT: %[[LATE:.*]], %{{.*}} = Identity(%p) [%[[DONE]]]
// CHECK-NEXT: return(%[[LATE]]) [%[[DONE]] {tfg.name = "Assert"}]
func.func private @checks(%p: tensor<i1> {tf._name = "p"}) -> tensor<i1> {
  "tf.Assert"(%p, %p) : (tensor<i1>, tensor<i1>) -> ()
  return %p : tensor<i1>
}
func.func private @id(%p: tensor<i1>) -> tensor<i1> {
  return %p : tensor<i1>
}
// CHECK-LABEL: tfg.func @calls
// CHECK: %{{.*}}, %[[FIRST:.*]] = checks(%arg0) name("checks")
// CHECK-NEXT: StatelessIf(%arg0, %arg0) name("StatelessIf") {Tcond = i1, Tin = [i1], Tout = [i1], else_branch = #tf_type.func<@id, {}>, then_branch = #tf_type.func<@id, {}>}
// CHECK-NEXT: StatefulPartitionedCall(%arg0) [%[[FIRST]]] {{.*}}f = #tf_type.func<@checks, {}>
func.func @calls(%p: tensor<i1>) {
  %a = "tf.LegacyCall"(%p) {f = @checks} : (tensor<i1>) -> tensor<i1>
  %b = "tf.If"(%p, %p) {then_branch = @id, else_branch = @id, is_stateless = true} : (tensor<i1>, tensor<i1>) -> tensor<i1>
  %c = func.call @checks(%p) : (tensor<i1>) -> tensor<i1>
  return
}

// -----

// CHECK-LABEL: tfg.graph
// CHECK: %[[BACK:.*]], %{{.*}} = NextIteration(%[[OUT:[A-Za-z_0-9]*]]) name("next") {T = i1}
// CHECK-NEXT: %[[ENTER:.*]], %[[ENTERED:.*]] = Enter({{.*}} {T = i1, frame_name = "w", is_constant = true}
// CHECK-NEXT: Merge(%[[ENTER]], %[[BACK]]) {{.*}} {N = 2 : i64, T = i1}
// CHECK-NEXT: %[[ONE:.*]] = Assert({{.*}}) [%[[ENTERED]]] name("one")
// CHECK-NEXT: %[[TWO:.*]] = Assert({{.*}}) [%[[ENTERED]], %[[ONE]]] name("two")
// CHECK-NEXT: %[[OUT]], %{{.*}} = Identity({{.*}}) [%[[ENTERED]], %[[ONE]], %[[TWO]]] name("island")
func.func @main(%p: tensor<i1>) {
  tf_executor.graph {
    %back, %token, %c0 = tf_executor.NextIteration.Source : tensor<i1> loc("next")
    %e, %entered = tf_executor.Enter %p frame "w" constant : tensor<i1>
    %m:3 = tf_executor.Merge %e, %back : tensor<i1>
    %out, %c1 = tf_executor.island(%entered) {
      "tf.Assert"(%m#0, %m#0) : (tensor<i1>, tensor<i1>) -> () loc("one")
      "tf.Assert"(%m#0, %m#0) : (tensor<i1>, tensor<i1>) -> () loc("two")
      tf_executor.yield %m#0 : tensor<i1>
    } loc("island")
    tf_executor.NextIteration.Sink [%token] %out : tensor<i1>
  }
  return
}

// -----

func.func @foreign(%x: tensor<f32>) {
  // expected-error @+1 {{'builtin.unrealized_conversion_cast' op is not a TensorFlow op}}
  %y = builtin.unrealized_conversion_cast %x : tensor<f32> to i32
  return
}

// -----

// expected-error @+1 {{must have a body of one block}}
func.func private @declared()

// -----

// expected-error @+1 {{becomes the graph, so it cannot be called}}
func.func @main() {
  func.call @main() : () -> ()
  return
}

// -----

// Each result is a node without users, and each name is one that TensorFlow takes.
// CHECK-LABEL: tfg.graph
// CHECK: %[[C:[^,]*]], %{{.*}} = Const name(".one.1") {dtype = f32, value = dense<1.0
// CHECK: AddV2(%{{.*}}, %[[C]]) name("a.b/c")
// CHECK-NEXT: Identity(%Placeholder) name("output0")
// CHECK-NEXT: Identity(%[[C]]) name("output1")
// CHECK-NOT: Identity
func.func @main(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>, tensor<f32>) {
  %one = arith.constant dense<1.0> : tensor<f32> loc("^one:1")
  %y = "tf.AddV2"(%x, %one) : (tensor<f32>, tensor<f32>) -> tensor<f32> loc("a;b/c")
  return %x, %one, %y : tensor<f32>, tensor<f32>, tensor<f32>
}

// -----

// The first name that is tried for the repeated one is taken too.
// CHECK-LABEL: tfg.graph
// CHECK-NEXT: Placeholder name("x")
// CHECK-NEXT: Placeholder name("x_2")
// CHECK-NEXT: Placeholder name("x_3")
func.func @main(%a: tensor<f32>, %b: tensor<f32>, %c: tensor<f32>)
    attributes {tf.entry_function = {inputs = "x,x:2,x"}} {
  return
}
