// RUN: tfg-opt %s | tfg-opt | FileCheck %s
// RUN: tfg-opt %s --emit-bytecode | tfg-opt | FileCheck %s
// RUN: tfg-opt %s --mlir-print-op-generic | tfg-opt | FileCheck %s

// CHECK-LABEL: tfg.func @If(
// CHECK: %IfRegion, %ctl = IfRegion %p [%i.ctl] then {
// CHECK-NEXT: yield(%i) : tensor<i32>
// CHECK-NEXT: } else {
// CHECK-NEXT: yield(%i) [%p.ctl] : tensor<i32>
// CHECK-NEXT: } {then_attrs = {}} : (tensor<i1>) -> tensor<i32>
tfg.func @If(%p: tensor<i1> {tfg.name = "p"}, %i: tensor<i32> {tfg.name = "i"}) {
  %y, %c = IfRegion %p [%i.ctl] then { yield(%i) : tensor<i32> }
      else { yield(%i) [%p.ctl] : tensor<i32> } {then_attrs = {}} : (tensor<i1>) -> tensor<i32>
  return
}

// CHECK-LABEL: tfg.func @Case(
// CHECK: = CaseRegion %i {
// CHECK-NEXT: yield
// CHECK-NEXT: }, {
// CHECK-NEXT: yield [%p.ctl]
// CHECK-NEXT: } : (tensor<i32>) -> ()
tfg.func @Case(%p: tensor<i1> {tfg.name = "p"}, %i: tensor<i32> {tfg.name = "i"}) {
  %c = CaseRegion %i { yield }, { yield [%p.ctl] } : (tensor<i32>) -> ()
  return
}

// CHECK-LABEL: tfg.func @While(
// CHECK: = WhileRegion(%i) {
// CHECK-NEXT: ^bb0(%[[V:.*]]: tensor<i32>, %[[T:.*]]: !tf_type.control):
// CHECK-NEXT: condition %p : tensor<i1> (%[[V]]) [%[[T]]] : tensor<i32>
// CHECK-NEXT: } do {
// CHECK-NEXT: ^bb0
// CHECK-NEXT: yield(%i) : tensor<i32>
// CHECK-NEXT: } {parallel_iterations = 2 : i64} : (tensor<i32>) -> tensor<i32>
tfg.func @While(%p: tensor<i1> {tfg.name = "p"}, %i: tensor<i32> {tfg.name = "i"}) {
  %y, %c = WhileRegion(%i) {
  ^bb0(%v: tensor<i32>, %t: !tf_type.control):
    condition %p : tensor<i1> (%v) [%t] : tensor<i32>
  } do {
  ^bb0(%v: tensor<i32>, %t: !tf_type.control):
    yield(%i) : tensor<i32>
  } {parallel_iterations = 2} : (tensor<i32>) -> tensor<i32>
  return
}

// CHECK-LABEL: tfg.func @StatelessIf(
// CHECK: %StatelessIfRegion, %ctl = StatelessIfRegion %p [%i.ctl] then {
// CHECK-NEXT: yield(%i) : tensor<i32>
// CHECK-NEXT: } else {
// CHECK-NEXT: yield(%i) [%p.ctl] : tensor<i32>
// CHECK-NEXT: } {then_attrs = {}} : (tensor<i1>) -> tensor<i32>
tfg.func @StatelessIf(%p: tensor<i1> {tfg.name = "p"}, %i: tensor<i32> {tfg.name = "i"}) {
  %y, %c = StatelessIfRegion %p [%i.ctl] then { yield(%i) : tensor<i32> }
      else { yield(%i) [%p.ctl] : tensor<i32> } {then_attrs = {}} : (tensor<i1>) -> tensor<i32>
  return
}

// CHECK-LABEL: tfg.func @StatelessCase(
// CHECK: = StatelessCaseRegion %i {
// CHECK-NEXT: yield
// CHECK-NEXT: }, {
// CHECK-NEXT: yield [%p.ctl]
// CHECK-NEXT: } : (tensor<i32>) -> ()
tfg.func @StatelessCase(%p: tensor<i1> {tfg.name = "p"}, %i: tensor<i32> {tfg.name = "i"}) {
  %c = StatelessCaseRegion %i { yield }, { yield [%p.ctl] } : (tensor<i32>) -> ()
  return
}

// CHECK-LABEL: tfg.func @StatelessWhile(
// CHECK: = StatelessWhileRegion(%i) {
// CHECK-NEXT: ^bb0(%[[V:.*]]: tensor<i32>, %[[T:.*]]: !tf_type.control):
// CHECK-NEXT: condition %p : tensor<i1> (%[[V]]) [%[[T]]] : tensor<i32>
// CHECK-NEXT: } do {
// CHECK-NEXT: ^bb0
// CHECK-NEXT: yield(%i) : tensor<i32>
// CHECK-NEXT: } {parallel_iterations = 2 : i64} : (tensor<i32>) -> tensor<i32>
tfg.func @StatelessWhile(%p: tensor<i1> {tfg.name = "p"}, %i: tensor<i32> {tfg.name = "i"}) {
  %y, %c = StatelessWhileRegion(%i) {
  ^bb0(%v: tensor<i32>, %t: !tf_type.control):
    condition %p : tensor<i1> (%v) [%t] : tensor<i32>
  } do {
  ^bb0(%v: tensor<i32>, %t: !tf_type.control):
    yield(%i) : tensor<i32>
  } {parallel_iterations = 2} : (tensor<i32>) -> tensor<i32>
  return
}

// CHECK-LABEL: tfg.func @StatefulIf(
// CHECK: %StatefulIfRegion, %ctl = StatefulIfRegion %p [%i.ctl] then {
// CHECK-NEXT: yield(%i) : tensor<i32>
// CHECK-NEXT: } else {
// CHECK-NEXT: yield(%i) [%p.ctl] : tensor<i32>
// CHECK-NEXT: } {then_attrs = {}} : (tensor<i1>) -> tensor<i32>
tfg.func @StatefulIf(%p: tensor<i1> {tfg.name = "p"}, %i: tensor<i32> {tfg.name = "i"}) {
  %y, %c = StatefulIfRegion %p [%i.ctl] then { yield(%i) : tensor<i32> }
      else { yield(%i) [%p.ctl] : tensor<i32> } {then_attrs = {}} : (tensor<i1>) -> tensor<i32>
  return
}

// CHECK-LABEL: tfg.func @StatefulCase(
// CHECK: = StatefulCaseRegion %i {
// CHECK-NEXT: yield
// CHECK-NEXT: }, {
// CHECK-NEXT: yield [%p.ctl]
// CHECK-NEXT: } : (tensor<i32>) -> ()
tfg.func @StatefulCase(%p: tensor<i1> {tfg.name = "p"}, %i: tensor<i32> {tfg.name = "i"}) {
  %c = StatefulCaseRegion %i { yield }, { yield [%p.ctl] } : (tensor<i32>) -> ()
  return
}

// CHECK-LABEL: tfg.func @StatefulWhile(
// CHECK: = StatefulWhileRegion(%i) {
// CHECK-NEXT: ^bb0(%[[V:.*]]: tensor<i32>, %[[T:.*]]: !tf_type.control):
// CHECK-NEXT: condition %p : tensor<i1> (%[[V]]) [%[[T]]] : tensor<i32>
// CHECK-NEXT: } do {
// CHECK-NEXT: ^bb0
// CHECK-NEXT: yield(%i) : tensor<i32>
// CHECK-NEXT: } {parallel_iterations = 2 : i64} : (tensor<i32>) -> tensor<i32>
tfg.func @StatefulWhile(%p: tensor<i1> {tfg.name = "p"}, %i: tensor<i32> {tfg.name = "i"}) {
  %y, %c = StatefulWhileRegion(%i) {
  ^bb0(%v: tensor<i32>, %t: !tf_type.control):
    condition %p : tensor<i1> (%v) [%t] : tensor<i32>
  } do {
  ^bb0(%v: tensor<i32>, %t: !tf_type.control):
    yield(%i) : tensor<i32>
  } {parallel_iterations = 2} : (tensor<i32>) -> tensor<i32>
  return
}

// CHECK-LABEL: tfg.func @For(
// CHECK: = ForRegion(%p) [%i.ctl] from %i to %i by %i {
// CHECK-NEXT: ^bb0(%{{.*}}: tensor<i32>, %[[V:.*]]: tensor<i1>,
// CHECK-NEXT: yield(%[[V]]) : tensor<i1>
// CHECK-NEXT: } : (tensor<i32>, tensor<i32>, tensor<i32>, tensor<i1>) -> (tensor<i1>)
tfg.func @For(%p: tensor<i1> {tfg.name = "p"}, %i: tensor<i32> {tfg.name = "i"}) {
  %y, %c = ForRegion(%p) [%i.ctl] from %i to %i by %i {
  ^bb0(%n: tensor<i32>, %v: tensor<i1>, %t0: !tf_type.control, %t1: !tf_type.control):
    yield(%v) : tensor<i1>
  } : (tensor<i32>, tensor<i32>, tensor<i32>, tensor<i1>) -> (tensor<i1>)
  return
}
