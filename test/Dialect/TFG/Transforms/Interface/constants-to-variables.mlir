// RUN: tfg-opt %s -split-input-file -tfg-constants-to-variables=max-bytes=4 | FileCheck %s

// Equal constants share a variable whose name no other has, and keep their own names.
// CHECK-LABEL: module @shared
// CHECK: %[[V:.*]], %{{.*}} = VarHandleOp name("a/variable_1") {{.*}}shared_name = "a/variable_1", tfg.value = dense<[1, 2]>
// CHECK-NEXT: ReadVariableOp(%[[V]]) name("a")
// CHECK-NEXT: ReadVariableOp(%[[V]]) name("b")
// CHECK-NEXT: Const device("/GPU:0") name("other_device")
module @shared {
  tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
    %a:2 = Const name("a") {dtype = i32, value = dense<[1, 2]> : tensor<2xi32>} : () -> (tensor<*xi32>)
    %b:2 = Const name("b") {dtype = i32, value = dense<[1, 2]> : tensor<2xi32>} : () -> (tensor<*xi32>)
    %c:2 = Const device("/GPU:0") name("other_device") {dtype = i32, value = dense<[1, 2]> : tensor<2xi32>} : () -> (tensor<*xi32>)
    %v:2 = VarHandleOp name("v") {dtype = i32, shape = #tf_type.shape<>, shared_name = "a/variable"} : () -> (tensor<*x!tf_type.resource>)
  }
}

// -----

// CHECK-LABEL: module @stay_constant
// CHECK-NOT: Variable
module @stay_constant {
  tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
    %small:2 = Const name("small") {dtype = i8, value = dense<[1, 2, 3, 4]> : tensor<4xi8>} : () -> (tensor<*xi8>)
    %splat:2 = Const name("splat") {dtype = i32, value = dense<1> : tensor<9xi32>} : () -> (tensor<*xi32>)
    %text:2 = Const name("text") {dtype = !tf_type.string, value = dense<["abcde", "f"]> : tensor<2x!tf_type.string>} : () -> (tensor<*x!tf_type.string>)
    %later:2 = Const [%small#1] name("later") {dtype = i32, value = dense<[1, 2]> : tensor<2xi32>} : () -> (tensor<*xi32>)
    %folded:2 = Const name("folded") {dtype = i32, value = dense<[3, 4]> : tensor<2xi32>} : () -> (tensor<*xi32>)
    %cast:2 = Cast(%folded) name("cast") {SrcT = i32, DstT = f32} : (tensor<*xi32>) -> (tensor<*xf32>)
  }
}

// -----

// CHECK-LABEL: module @hoisted
// CHECK: VarHandleOp
// CHECK-NEXT: %[[W:.*]], %{{.*}} = ReadVariableOp
// CHECK-NEXT: PartitionedCall(%[[W]]) name("first") {Tin = [i32]
// CHECK-NEXT: PartitionedCall(%[[W]]) name("second") {Tin = [i32]
// CHECK: tfg.func @outer(%[[OUTER:[a-z_0-9]*]]:
// CHECK: PartitionedCall(%[[OUTER]]) name("call") {Tin = [i32]
// CHECK: tfg.func @inner(%[[INNER:[a-z_0-9]*]]: tensor<*xi32> {tf._output_shapes = [#tf_type.shape<2>], tfg.name = "weights"})
// CHECK: return(%[[INNER]])
module @hoisted {
  tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
    %first:2 = PartitionedCall name("first") {Tin = [], Tout = [i32], f = #tf_type.func<@outer, {}>} : () -> (tensor<*xi32>)
    %second:2 = PartitionedCall name("second") {Tin = [], Tout = [i32], f = #tf_type.func<@outer, {}>} : () -> (tensor<*xi32>)
  }
  tfg.func @outer() -> (tensor<*xi32> {tfg.name = "y"}) {
    %call:2 = PartitionedCall name("call") {Tin = [], Tout = [i32], f = #tf_type.func<@inner, {}>} : () -> (tensor<*xi32>)
    return(%call) : tensor<*xi32>
  }
  tfg.func @inner() -> (tensor<*xi32> {tfg.name = "y"}) {
    %w:2 = Const name("w") {dtype = i32, value = dense<[1, 2]> : tensor<2xi32>} : () -> (tensor<*xi32>)
    return(%w) : tensor<*xi32>
  }
}

// -----

// CHECK-LABEL: module @loop
// CHECK: %[[W:.*]], %{{.*}} = ReadVariableOp
// CHECK-NEXT: While(%{{.*}}, %[[W]]) name("while") {T = [i32, i32]{{.*}}output_shapes = [#tf_type.shape<2>, #tf_type.shape<2>]
// CHECK: tfg.func @cond
// CHECK-NEXT: tfg.name = "weights"
// CHECK: return(%{{[^,]*}})
// CHECK: tfg.func @body
// CHECK: %[[SUM:.*]], %{{.*}} = AddV2(%x, %weights)
// CHECK-NEXT: return(%[[SUM]], %weights)
module @loop {
  tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
    %x:2 = Placeholder name("x") {dtype = i32} : () -> (tensor<*xi32>)
    %while:2 = While(%x) name("while") {T = [i32], body = #tf_type.func<@body, {}>, cond = #tf_type.func<@cond, {}>, output_shapes = [#tf_type.shape<2>]} : (tensor<*xi32>) -> (tensor<*xi32>)
  }
  tfg.func @cond(%x: tensor<*xi32> {tfg.name = "x"}) -> (tensor<*xi32> {tfg.name = "y"}) {
    return(%x) : tensor<*xi32>
  }
  tfg.func @body(%x: tensor<*xi32> {tfg.name = "x"}) -> (tensor<*xi32> {tfg.name = "y"}) {
    %w:2 = Const name("w") {dtype = i32, value = dense<[1, 2]> : tensor<2xi32>} : () -> (tensor<*xi32>)
    %sum:2 = AddV2(%x, %w) name("sum") {T = i32} : (tensor<*xi32>, tensor<*xi32>) -> (tensor<*xi32>)
    return(%sum) : tensor<*xi32>
  }
}

// -----

// CHECK-LABEL: module @stay_in_functions
// CHECK-NOT: {{Variable|weights}}
module @stay_in_functions {
  tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
    %custom:2 = Custom name("custom") {f = #tf_type.func<@escaping, {}>} : () -> (tensor<*xi32>)
    %xla:2 = PartitionedCall name("xla") {Tin = [], Tout = [i32], _XlaMustCompile = true, f = #tf_type.func<@compiled, {}>} : () -> (tensor<*xi32>)
  }
  tfg.func @escaping() -> (tensor<*xi32> {tfg.name = "y"}) {
    %call:2 = PartitionedCall name("call") {Tin = [], Tout = [i32], f = #tf_type.func<@behind_escaping, {}>} : () -> (tensor<*xi32>)
    return(%call) : tensor<*xi32>
  }
  tfg.func @behind_escaping() -> (tensor<*xi32> {tfg.name = "y"}) {
    %w:2 = Const name("w") {dtype = i32, value = dense<[1, 2]> : tensor<2xi32>} : () -> (tensor<*xi32>)
    return(%w) : tensor<*xi32>
  }
  tfg.func @compiled() -> (tensor<*xi32> {tfg.name = "y"}) {
    %w:2 = Const name("w") {dtype = i32, value = dense<[1, 2]> : tensor<2xi32>} : () -> (tensor<*xi32>)
    return(%w) : tensor<*xi32>
  }
  tfg.func @unused() -> (tensor<*xi32> {tfg.name = "y"}) {
    %w:2 = Const name("w") {dtype = i32, value = dense<[1, 2]> : tensor<2xi32>} : () -> (tensor<*xi32>)
    return(%w) : tensor<*xi32>
  }
}

// -----

// CHECK-LABEL: module @called_in_a_frame
// CHECK-NOT: {{Variable|weights}}
module @called_in_a_frame {
  tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
    %x:2 = Placeholder name("x") {dtype = i32} : () -> (tensor<*xi32>)
    %enter:2 = Enter(%x) name("enter") {T = i32, frame_name = "loop"} : (tensor<*xi32>) -> (tensor<*xi32>)
    %call:2 = PartitionedCall [%enter#1] name("call") {Tin = [], Tout = [i32], f = #tf_type.func<@f, {}>} : () -> (tensor<*xi32>)
  }
  tfg.func @f() -> (tensor<*xi32> {tfg.name = "y"}) {
    %w:2 = Const name("w") {dtype = i32, value = dense<[1, 2]> : tensor<2xi32>} : () -> (tensor<*xi32>)
    return(%w) : tensor<*xi32>
  }
}
