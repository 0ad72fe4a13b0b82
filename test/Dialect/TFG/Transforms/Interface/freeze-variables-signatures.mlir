// RUN: tfg-opt %s --tfg-lift-graph-to-func=fetches=a,b --tfg-prune --tfg-freeze-variables --tfg-inline --tfg-lower-func-to-graph \
// RUN:   | FileCheck %s --check-prefix=SHARED
// RUN: tfg-opt %s --tfg-lift-graph-to-func=fetches=a,b,read --tfg-prune --tfg-freeze-variables --tfg-lower-func-to-graph \
// RUN:   | FileCheck %s --check-prefix=OUTSIDE
// RUN: tfg-opt %s --tfg-lift-graph-to-func=fetches=a,negated --tfg-prune --tfg-freeze-variables --tfg-lower-func-to-graph \
// RUN:   | FileCheck %s --check-prefix=OUTSIDE

// The weights move into the function that two fetched calls share, and it is not inlined.
// SHARED-NOT: Const
// SHARED-COUNT-2: = PartitionedCall(%{{[^,]*}}) name
// SHARED: tfg.func @scale(%x: tensor<*xf32> {tfg.name = "x"})
// SHARED: Const name("w")

// They stay if another node uses them, or if a call is not fetched.
// OUTSIDE: Const name("w")
// OUTSIDE: tfg.func @scale
// OUTSIDE-NOT: Const

tfg.graph #tf_type.version<producer = 27, min_consumer = 0> {
  %x, %ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<*xf32>)
  %z, %ctl_0 = Placeholder name("z") {dtype = f32} : () -> (tensor<*xf32>)
  %w, %ctl_1 = VarHandleOp name("w") {dtype = f32, shape = #tf_type.shape<1>, tfg.value = dense_resource<w> : tensor<1xf32>} : () -> (tensor<*x!tf_type.resource>)
  %a, %ctl_2 = StatefulPartitionedCall(%x, %w) name("a") {Tin = [f32, !tf_type.resource], Tout = [f32], f = #tf_type.func<@scale, {}>} : (tensor<*xf32>, tensor<*x!tf_type.resource>) -> (tensor<*xf32>)
  %b, %ctl_3 = StatefulPartitionedCall(%z, %w) name("b") {Tin = [f32, !tf_type.resource], Tout = [f32], f = #tf_type.func<@scale, {}>} : (tensor<*xf32>, tensor<*x!tf_type.resource>) -> (tensor<*xf32>)
  %read, %ctl_4 = ReadVariableOp(%w) name("read") {dtype = f32} : (tensor<*x!tf_type.resource>) -> (tensor<*xf32>)
  %negated, %ctl_5 = Neg(%b) name("negated") {T = f32} : (tensor<*xf32>) -> (tensor<*xf32>)
}
tfg.func @scale(%x: tensor<*xf32> {tfg.name = "x"}, %v: tensor<*x!tf_type.resource> {tfg.name = "v"}) -> (tensor<*xf32> {tfg.name = "y"}) attributes {is_stateful} {
  %value, %ctl = ReadVariableOp(%v) name("value") {dtype = f32} : (tensor<*x!tf_type.resource>) -> (tensor<*xf32>)
  %y, %ctl_0 = Mul(%x, %value) name("y") {T = f32} : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%y) : tensor<*xf32>
}

{-#
  dialect_resources: {builtin: {w: "0x0100000000000040"}}
#-}
