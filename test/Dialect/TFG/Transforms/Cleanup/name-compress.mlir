// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-name-compress | FileCheck %s

// CHECK-LABEL: tfg.func @signature
// CHECK-SAME: tfg.name = "A"
// CHECK-NEXT: tfg.name = "B"
tfg.func @signature(%x: tensor<f32> {tfg.name = "input"}) -> (tensor<f32> {tfg.name = "output"}) {
  // CHECK: name("D") {_class = ["loc:@A", "loc:@E"]}
  %a, %a.ctl = Neg(%x) name("first") {_class = ["loc:@input", "loc:@second", "loc:@gone"]} : (tensor<f32>) -> (tensor<f32>)
  // CHECK-NEXT: name("E")
  %b = Effect name("second")
  // CHECK-NEXT: {tfg.name = "C"}
  return(%a) [%b {tfg.name = "effect"}] : tensor<f32>
}

// -----

// Callers in other functions refer to these results by name.
// CHECK-LABEL: tfg.func @results_used_by_name
// CHECK-SAME: tfg.name = "A"
// CHECK-NEXT: tfg.name = "output"
tfg.func @results_used_by_name(%x: tensor<f32> {tfg.name = "input"}) -> (tensor<f32> {tfg.name = "output"})
    attributes {tfg.results_used_by_name} {
  return(%x) : tensor<f32>
}

// -----

// New names avoid those that stay.
// CHECK-LABEL: module @state_found_by_name
module @state_found_by_name {
  tfg.func @f() {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: VarHandleOp name("A")
    %A, %A.ctl = VarHandleOp name("A") : () -> (tensor<!tf_type.resource>)
    // CHECK-NEXT: %[[SCRATCH:.*]], %{{.*}} = TemporaryVariable name("scratch")
    %scratch, %scratch.ctl = TemporaryVariable name("scratch") : () -> (tensor<f32>)
    %taken, %taken.ctl = DestroyTemporaryVariable(%scratch) name("taken") {var_name = "scratch"} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[TAKEN:.*]], %{{.*}} = DestroyTemporaryVariable(%[[SCRATCH]]) name("taken") {var_name = "scratch"}
    %long, %long.ctl = Neg(%taken) name("long") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: Neg(%[[TAKEN]]) name("B")
    // CHECK-NEXT: return
    return
  }
}

// -----

// The result takes the name A.
// CHECK-LABEL: module @interface_of_lifted_graph
module @interface_of_lifted_graph {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[X:.*]], %{{.*}} = Placeholder name("x")
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    // CHECK-NEXT: %[[D:.*]], %{{.*}} = PlaceholderWithDefault(%[[X]]) name("d")
    %d, %d.ctl = PlaceholderWithDefault(%x) name("d") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[FED:.*]], %{{.*}} = Neg(%[[D]]) name("fed")
    %fed, %fed.ctl = Neg(%d) name("fed") {tfg.fed} : (tensor<f32>) -> (tensor<f32>)
    %inner, %inner.ctl = Abs(%fed) name("inner") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[B:.*]], %{{.*}} = Abs(%[[FED]]) name("B")
    %y, %y.ctl = Neg(%inner) name("y") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[Y:.*]], %{{.*}} = Neg(%[[B]]) name("y")
    // CHECK-NEXT: return(%[[Y]])
    return(%y) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @nodes_that_are_run_by_name
module @nodes_that_are_run_by_name {
  tfg.func @_mlir_lifted_graph() {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[TABLE:.*]], %{{.*}} = HashTableV2 name("table")
    %table, %table.ctl = HashTableV2 name("table") : () -> (tensor<!tf_type.resource>)
    %fill.ctl = InitializeTableV2(%table, %table, %table) name("fill") : tensor<!tf_type.resource>, tensor<!tf_type.resource>, tensor<!tf_type.resource>
    // CHECK-NEXT: %[[A_CTL:ctl[_0-9]*]] = InitializeTableV2(%[[TABLE]], %[[TABLE]], %[[TABLE]]) name("A")
    %init_all_tables.ctl = NoOp [%fill.ctl] name("init_all_tables")
    // CHECK-NEXT: %[[INIT_ALL_TABLES_CTL:ctl[_0-9]*]] = NoOp [%[[A_CTL]]] name("init_all_tables")
    // CHECK-NEXT: NoOp [%[[INIT_ALL_TABLES_CTL]]] name("main_op")
    %main_op.ctl = NoOp [%init_all_tables.ctl] name("main_op")
    // CHECK-NEXT: return
    return
  }
}

// -----

// CHECK-LABEL: module @graph_is_not_lifted
module @graph_is_not_lifted {
  tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
    // CHECK: tfg.graph
    // CHECK-NEXT: Const name("constant")
    %constant, %constant.ctl = Const name("constant") {value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    // CHECK-NEXT: {{^ *[}]$}}
  }
}
