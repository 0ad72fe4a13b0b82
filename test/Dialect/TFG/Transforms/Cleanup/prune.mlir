// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-prune | FileCheck %s

// An effect that no fetch needs never ran.
// CHECK-LABEL: module @fan_in_of_fetches
module @fan_in_of_fetches {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[X:.*]], %{{.*}} = Placeholder name("x")
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    %unused, %unused.ctl = Placeholder name("unused") : () -> (tensor<f32>)
    // CHECK-NEXT: %[[NEEDED_CTL:ctl[_0-9]*]] = Effect name("needed")
    %needed.ctl = Effect name("needed")
    %unneeded.ctl = Effect [%needed.ctl] name("unneeded")
    %y, %y.ctl = Neg(%x) [%needed.ctl] name("y") {_class = ["loc:@unused"]} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[Y:.*]], %{{.*}} = Neg(%[[X]]) [%[[NEEDED_CTL]]] name("y") :
    // CHECK-NEXT: return(%[[Y]])
    return(%y) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @fan_in_of_feeds
module @fan_in_of_feeds {
  tfg.func @_mlir_lifted_graph(%a_0: tensor<f32> {tfg.lifted_value_attr = ["a", 0 : index], tfg.name = "a_0"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[X:.*]], %{{.*}} = Placeholder name("x")
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    // CHECK-NEXT: Neg(%[[X]]) name("a")
    %a, %a.ctl = Neg(%x) name("a") {tfg.fed} : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return(%a_0)
    return(%a_0) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @unused_loop
module @unused_loop {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[X:.*]], %{{.*}} = Placeholder name("x")
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    %enter, %enter.ctl = Enter(%x) name("enter") {frame_name = "loop"} : (tensor<f32>) -> (tensor<f32>)
    %m:2, %m.ctl = Merge(%enter, %next) name("m") {N = 2} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>)
    %next, %next.ctl = NextIteration(%m#0) name("next") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return(%[[X]])
    return(%x) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @effects_in_function
module @effects_in_function {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    %unused, %unused.ctl = Neg(%x) name("unused") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[A:.*]], %{{.*}} = Abs(%x) name("a")
    %a, %a.ctl = Abs(%x) name("a") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: CheckNumerics(%[[A]]) name("e")
    %e, %e.ctl = CheckNumerics(%a) name("e") : (tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: Unknown name("u")
    %u, %u.ctl = Unknown name("u") : () -> (tensor<f32>)
    // CHECK-NEXT: return(%x)
    return(%x) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @graph_is_not_lifted
module @graph_is_not_lifted {
  tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
    // CHECK: tfg.graph
    // CHECK-NEXT: Const name("c")
    %c, %c.ctl = Const name("c") {value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    // CHECK-NEXT: {{^ *[}]$}}
  }
}

// -----

// They become control results, so that no later pass drops or renames them.
// CHECK-LABEL: module @table_initializers
module @table_initializers {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[X:.*]], %{{.*}} = Placeholder name("x")
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    // CHECK-NEXT: %[[TABLE:.*]], %{{.*}} = HashTableV2 name("table")
    %table, %table.ctl = HashTableV2 name("table") : () -> (tensor<!tf_type.resource>)
    %other, %other.ctl = HashTableV2 name("other") : () -> (tensor<!tf_type.resource>)
    // CHECK-NEXT: %[[KEYS:.*]], %{{.*}} = Const name("keys")
    %keys, %keys.ctl = Const name("keys") {value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
    // CHECK-NEXT: %[[FILL_CTL:ctl[_0-9]*]] = InitializeTableV2(%[[TABLE]], %[[KEYS]], %[[KEYS]]) name("fill")
    %fill.ctl = InitializeTableV2(%table, %keys, %keys) name("fill") : tensor<!tf_type.resource>, tensor<f32>, tensor<f32>
    %fill_other.ctl = InitializeTableV2(%other, %keys, %keys) name("fill_other") : tensor<!tf_type.resource>, tensor<f32>, tensor<f32>
    %init_all_tables.ctl = NoOp [%fill.ctl, %fill_other.ctl] name("init_all_tables")
    // CHECK-NEXT: %[[INIT_ALL_TABLES_CTL:ctl[_0-9]*]] = NoOp [%[[FILL_CTL]]] name("init_all_tables")
    %e.ctl = Effect name("e")
    %train.ctl = NoOp [%fill.ctl, %e.ctl] name("train")
    // CHECK-NEXT: %[[Y:.*]], %{{.*}} = LookupTableFindV2(%[[TABLE]], %[[X]], %[[X]]) name("y")
    %y, %y.ctl = LookupTableFindV2(%table, %x, %x) name("y") : (tensor<!tf_type.resource>, tensor<f32>, tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
    // CHECK-NEXT: return(%[[Y]]) [%[[FILL_CTL]], %[[INIT_ALL_TABLES_CTL]]]
  }
}

// -----

// An earlier run added the last control result; the other is the user's.
// CHECK-LABEL: module @table_no_longer_read
module @table_no_longer_read {
  tfg.func @_mlir_lifted_graph() attributes {tfg.lifted_initializers = 1 : index} {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[E_CTL:ctl[_0-9]*]] = Effect name("e")
    %e.ctl = Effect name("e")
    %table, %table.ctl = HashTableV2 name("table") : () -> (tensor<!tf_type.resource>)
    %fill.ctl = InitializeTableV2(%table, %table, %table) name("fill") : tensor<!tf_type.resource>, tensor<!tf_type.resource>, tensor<!tf_type.resource>
    return [%e.ctl, %fill.ctl]
    // CHECK-NEXT: return [%[[E_CTL]]]
  }
}

// -----

// CHECK-LABEL: module @initializer_reads_another_table
module @initializer_reads_another_table {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[X:.*]], %{{.*}} = Placeholder name("x")
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    // CHECK-NEXT: %[[INNER:.*]], %{{.*}} = HashTableV2 name("inner")
    %inner, %inner.ctl = HashTableV2 name("inner") : () -> (tensor<!tf_type.resource>)
    // CHECK-NEXT: %[[FILL_INNER_CTL:ctl[_0-9]*]] = InitializeTableV2(%[[INNER]], %[[X]], %[[X]]) name("fill_inner")
    %fill_inner.ctl = InitializeTableV2(%inner, %x, %x) name("fill_inner") : tensor<!tf_type.resource>, tensor<f32>, tensor<f32>
    // CHECK-NEXT: %[[VALUES:.*]], %{{.*}} = LookupTableFindV2(%[[INNER]], %[[X]], %[[X]]) name("values")
    %values, %values.ctl = LookupTableFindV2(%inner, %x, %x) name("values") : (tensor<!tf_type.resource>, tensor<f32>, tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: %[[OUTER:.*]], %{{.*}} = HashTableV2 name("outer")
    %outer, %outer.ctl = HashTableV2 name("outer") : () -> (tensor<!tf_type.resource>)
    // CHECK-NEXT: %[[FILL_OUTER_CTL:ctl[_0-9]*]] = InitializeTableV2(%[[OUTER]], %[[X]], %[[VALUES]]) name("fill_outer")
    %fill_outer.ctl = InitializeTableV2(%outer, %x, %values) name("fill_outer") : tensor<!tf_type.resource>, tensor<f32>, tensor<f32>
    // CHECK-NEXT: %[[Y:.*]], %{{.*}} = LookupTableFindV2(%[[OUTER]], %[[X]], %[[X]]) name("y")
    %y, %y.ctl = LookupTableFindV2(%outer, %x, %x) name("y") : (tensor<!tf_type.resource>, tensor<f32>, tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
    // CHECK-NEXT: return(%[[Y]]) [%[[FILL_INNER_CTL]], %[[FILL_OUTER_CTL]]]
  }
}

// -----

// CHECK-LABEL: module @shared_tables
module @shared_tables {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[X:.*]], %{{.*}} = Placeholder name("x")
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    // CHECK-NEXT: %[[A:.*]], %{{.*}} = HashTableV2 name("a")
    %a, %a.ctl = HashTableV2 name("a") {use_node_name_sharing = true} : () -> (tensor<!tf_type.resource>)
    // CHECK-NEXT: %[[FILL_A_CTL:ctl[_0-9]*]] = InitializeTableV2(%[[A]], %[[X]], %[[X]]) name("fill_a")
    %fill_a.ctl = InitializeTableV2(%a, %x, %x) name("fill_a") : tensor<!tf_type.resource>, tensor<f32>, tensor<f32>
    // CHECK-NEXT: %[[B:.*]], %{{.*}} = HashTableV2 name("b")
    %b, %b.ctl = HashTableV2 name("b") {shared_name = "a"} : () -> (tensor<!tf_type.resource>)
    // CHECK-NEXT: %[[FILL_B_CTL:ctl[_0-9]*]] = InitializeTableV2(%[[B]], %[[X]], %[[X]]) name("fill_b")
    %fill_b.ctl = InitializeTableV2(%b, %x, %x) name("fill_b") : tensor<!tf_type.resource>, tensor<f32>, tensor<f32>
    // CHECK-NEXT: %[[C:.*]], %{{.*}} = HashTableV2 name("c")
    %c, %c.ctl = HashTableV2 name("c") {shared_name = "a"} : () -> (tensor<!tf_type.resource>)
    // CHECK-NEXT: %[[Y:.*]], %{{.*}} = LookupTableFindV2(%[[C]], %[[X]], %[[X]]) name("y")
    %y, %y.ctl = LookupTableFindV2(%c, %x, %x) name("y") : (tensor<!tf_type.resource>, tensor<f32>, tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
    // CHECK-NEXT: return(%[[Y]]) [%[[FILL_A_CTL]], %[[FILL_B_CTL]]]
  }
}

// -----

// CHECK-LABEL: module @restoring_is_not_initializing
module @restoring_is_not_initializing {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[X:.*]], %{{.*}} = Placeholder name("x")
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    // CHECK-NEXT: %[[TABLE:.*]], %{{.*}} = HashTableV2 name("table")
    %table, %table.ctl = HashTableV2 name("table") : () -> (tensor<!tf_type.resource>)
    %saved, %saved.ctl = RestoreV2(%x, %x, %x) name("saved") {dtypes = [f32]} : (tensor<f32>, tensor<f32>, tensor<f32>) -> (tensor<f32>)
    %restore.ctl = LookupTableImportV2(%table, %saved, %saved) name("restore") : tensor<!tf_type.resource>, tensor<f32>, tensor<f32>
    // CHECK-NEXT: %[[Y:.*]], %{{.*}} = LookupTableFindV2(%[[TABLE]], %[[X]], %[[X]]) name("y")
    %y, %y.ctl = LookupTableFindV2(%table, %x, %x) name("y") : (tensor<!tf_type.resource>, tensor<f32>, tensor<f32>) -> (tensor<f32>)
    // CHECK-NEXT: return(%[[Y]])
    return(%y) : tensor<f32>
  }
}

// -----

// As TF2 saves it: the NoOp also assigns the variable that holds the asset's
// path.
// CHECK-LABEL: module @initializer_in_function
module @initializer_in_function {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[X:.*]], %{{.*}} = Placeholder name("x")
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<f32>)
    // CHECK-NEXT: %[[TABLE:.*]], %{{.*}} = HashTableV2 name("table")
    %table, %table.ctl = HashTableV2 name("table") : () -> (tensor<!tf_type.resource>)
    // CHECK-NEXT: %[[ASSET:.*]], %{{.*}} = VarHandleOp name("asset")
    %asset, %asset.ctl = VarHandleOp name("asset") : () -> (tensor<!tf_type.resource>)
    // CHECK-NEXT: %[[ASSIGN_CTL:ctl[_0-9]*]] = AssignVariableOp(%[[ASSET]], %[[X]]) name("assign")
    %assign.ctl = AssignVariableOp(%asset, %x) name("assign") : tensor<!tf_type.resource>, tensor<f32>
    // CHECK-NEXT: %[[PATH:.*]], %{{.*}} = ReadVariableOp(%[[ASSET]]) [%[[ASSIGN_CTL]]] name("path")
    %path, %path.ctl = ReadVariableOp(%asset) [%assign.ctl] name("path") : (tensor<!tf_type.resource>) -> (tensor<f32>)
    // CHECK-NEXT: %[[CALL_CTL:ctl[_0-9]*]] = StatefulPartitionedCall(%[[TABLE]], %[[PATH]]) name("call")
    %call.ctl = StatefulPartitionedCall(%table, %path) name("call") {Tin = [!tf_type.resource, f32], Tout = [], f = #tf_type.func<@fill, {}>} : tensor<!tf_type.resource>, tensor<f32>
    // CHECK-NEXT: %[[INIT_CTL:ctl[_0-9]*]] = NoOp [%[[CALL_CTL]], %[[ASSIGN_CTL]]] name("init")
    %init.ctl = NoOp [%call.ctl, %assign.ctl] name("init")
    // CHECK-NEXT: %[[Y:.*]], %{{.*}} = LookupTableFindV2(%[[TABLE]], %[[X]], %[[X]]) name("y")
    %y, %y.ctl = LookupTableFindV2(%table, %x, %x) name("y") : (tensor<!tf_type.resource>, tensor<f32>, tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
    // CHECK-NEXT: return(%[[Y]]) [%[[CALL_CTL]], %[[INIT_CTL]]]
  }
  tfg.func @fill(%table: tensor<!tf_type.resource> {tfg.name = "table"}, %path: tensor<f32> {tfg.name = "path"}) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: %[[FILL_CTL:ctl[_0-9]*]] = LookupTableImportV2(%table, %path, %path) name("fill")
    %fill.ctl = LookupTableImportV2(%table, %path, %path) name("fill") : tensor<!tf_type.resource>, tensor<f32>, tensor<f32>
    // CHECK-NEXT: return [%[[FILL_CTL]]]
    return [%fill.ctl]
  }
}

// -----

// CHECK-LABEL: module @functions
module @functions {
  tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
    %a = PartitionedCall name("a") {Tin = [], Tout = [], f = #tf_type.func<@called, {}>}
    %b = by_op_type name("b")
    %c = Unknown name("c") {segment = "by_string"}
    %d = NoOp name("unused")
  }
  // CHECK-NOT: @unused
  tfg.func @unused() {
    %a = unused name("a")
    return
  }
  // CHECK: tfg.func @called
  tfg.func @called() attributes {gradient = @gradient, tf.api_implements = "lstm"} {
    %a = nested name("a")
    return
  }
  // CHECK: tfg.func @nested
  tfg.func @nested() { return }
  // CHECK: tfg.func @by_op_type
  tfg.func @by_op_type() { return }
  // CHECK: tfg.func @by_string
  tfg.func @by_string() { return }
  // CHECK: tfg.func @gradient
  tfg.func @gradient() { return }
  // CHECK: tfg.func @same_interface
  tfg.func @same_interface() attributes {tf.api_implements = "lstm"} { return }
  // CHECK-NOT: @other_interface
  tfg.func @other_interface() attributes {tf.api_implements = "gru"} { return }
}

// -----

// CHECK-LABEL: module @library_with_no_graph
module @library_with_no_graph {
  tfg.func @kept(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: return(%x)
    return(%x) : tensor<f32>
  }
}
