// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-optimize=fetches=y | FileCheck %s

tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
  // expected-error @+1 {{is on or after a cycle that does not go from a NextIteration to a Merge}}
  %enter, %enter.ctl = Enter(%next) name("enter") {T = f32, frame_name = "loop"} : (tensor<f32>) -> (tensor<f32>)
  %next, %next.ctl = NextIteration(%enter) name("y") {T = f32} : (tensor<f32>) -> (tensor<f32>)
}

// -----

tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
  // expected-error @+1 {{is on or after a cycle}}
  %y = NoOp [%y] name("y")
}

// -----

// A cycle that the outputs do not need is pruned.
// CHECK-NOT: name("cycle")
// CHECK: name("y")
// CHECK-NOT: name("cycle")
tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
  %cycle = NoOp [%cycle] name("cycle")
  %y = NoOp name("y")
}
