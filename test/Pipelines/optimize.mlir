// RUN: tfg-opt %s -tfg-optimize='feeds=hidden fetches=y' | FileCheck %s --check-prefixes=CHECK,CUT --implicit-check-not='name("x")' --implicit-check-not=debug --implicit-check-not=tfg.fed
// RUN: tfg-opt %s -tfg-optimize='kept-feeds=hidden fetches=y' | FileCheck %s --check-prefixes=CHECK,KEPT --implicit-check-not=debug --implicit-check-not=tfg.fed
// RUN: tfg-opt %s -tfg-optimize | FileCheck %s --check-prefix=SINKS
// RUN: not tfg-opt %s -tfg-optimize=fetches=missing 2>&1 | FileCheck %s --check-prefix=ERROR

// Optimizing twice changes nothing.
// RUN: tfg-opt %s -tfg-optimize='feeds=hidden fetches=y' -o %t.once
// RUN: tfg-opt %t.once -tfg-optimize='feeds=hidden fetches=y' -o %t.twice
// RUN: diff %t.once %t.twice

// CHECK: tfg.graph #tf_type.version<producer = 1000, min_consumer = 0>
// CUT: %[[HIDDEN:.*]], %{{.*}} = Placeholder name("hidden")
// KEPT: Placeholder name("x")
// KEPT: %[[HIDDEN:.*]], %{{.*}} = Exp({{.*}}) name("hidden")
// CHECK: %[[EFFECT:ctl[_0-9]*]] = CheckNumerics(%[[HIDDEN]])
// CHECK: [%[[EFFECT]]] name("y")

// SINKS-DAG: name("y")
// SINKS-DAG: name("debug")

// ERROR: unknown output 'missing'
tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
  %y, %y.ctl = Identity(%hidden) [%check.ctl] name("y") {T = f32} : (tensor<f32>) -> (tensor<f32>)
  %x, %x.ctl = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
  %hidden, %hidden.ctl = Exp(%x) name("hidden") {T = f32} : (tensor<f32>) -> (tensor<f32>)
  %check, %check.ctl = CheckNumerics(%hidden) name("check") {T = f32, message = ""} : (tensor<f32>) -> (tensor<f32>)
  %debug, %debug.ctl = Neg(%x) name("debug") {T = f32} : (tensor<f32>) -> (tensor<f32>)
}
