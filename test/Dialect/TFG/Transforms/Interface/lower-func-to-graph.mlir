// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-lower-func-to-graph | FileCheck %s

// CHECK-LABEL: module @round_trip
// CHECK-NEXT: tfg.graph #tf_type.version<producer = 1000, min_consumer = 0>
// CHECK-NEXT: %[[X:.*]], %[[X_CTL:.*]] = Placeholder name("x") :
// CHECK-NEXT: Neg(%[[X]]) [%[[X_CTL]]] name("y") :
// CHECK-NEXT: {{^ *[}]$}}
module @round_trip {
  tfg.func @_mlir_lifted_graph(%x: tensor<f32> {tfg.lifted_value_attr = ["x", 0 : index]}) -> (tensor<f32>)
      attributes {tfg.lifted_fetches = [["y", 0 : index]], tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %p, %p.ctl = Placeholder name("x") {tfg.fed} : () -> (tensor<f32>)
    %y, %y.ctl = Neg(%x) [%x.ctl] name("y") {_class = ["loc:@gone"]} : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// A control edge from the fed node itself would make it run.
// CHECK-LABEL: module @token_of_inner_feed
// CHECK-NEXT: tfg.graph #tf_type.version<producer = 1000, min_consumer = 0>
// CHECK-NEXT: %[[X:.*]], %{{.*}} = Source name("x")
// CHECK-NEXT: NoOp [%[[FED:.*]]] name("n")
// CHECK-NEXT: %[[FED]] = Identity(%[[X]]) name("x/fed")
// CHECK-NEXT: {{^ *[}]$}}
module @token_of_inner_feed {
  tfg.func @_mlir_lifted_graph(%x: tensor<f32> {tfg.lifted_value_attr = ["x", 0 : index]})
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %p, %p.ctl = Source name("x") {tfg.fed} : () -> (tensor<f32>)
    %n = NoOp [%x.ctl] name("n")
    return
  }
}

// -----

// CHECK-LABEL: module @fed_node_erased
// CHECK-NEXT: tfg.graph #tf_type.version<producer = 1000, min_consumer = 0>
// CHECK-NEXT: %[[X:.*]], %{{.*}} = Placeholder name("x") {dtype = f32, shape = #tf_type.shape<>}
// CHECK-NEXT: Neg(%[[X]]) name("y")
// CHECK-NEXT: {{^ *[}]$}}
module @fed_node_erased {
  tfg.func @_mlir_lifted_graph(%x: tensor<f32> {tfg.lifted_value_attr = ["x", 0 : index]}) -> (tensor<f32>)
      attributes {tfg.lifted_fetches = [["y", 0 : index]], tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %y, %y.ctl = Neg(%x) name("y") : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @fetched_node_erased
// CHECK-NEXT: tfg.graph #tf_type.version<producer = 1000, min_consumer = 0>
// CHECK-NEXT: %[[X:.*]], %[[X_CTL:.*]] = Placeholder
// CHECK-NEXT: Identity(%[[X]]) name("y") {T = f32}
// CHECK-NEXT: IdentityN(%[[X]], %[[X]]) name("z") {T = [f32, f32]}
// CHECK-NEXT: NoOp [%[[X_CTL]]] name("run")
// CHECK-NEXT: {{^ *[}]$}}
module @fetched_node_erased {
  tfg.func @_mlir_lifted_graph(%x: tensor<f32> {tfg.lifted_value_attr = ["x", 0 : index]}) -> (tensor<f32>, tensor<f32>)
      attributes {tfg.lifted_fetches = [["y", 0 : index], ["z", 1 : index], ["run", -1 : index]], tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %p, %p.ctl = Placeholder name("x") {tfg.fed} : () -> (tensor<f32>)
    return(%x, %x) [%p.ctl] : tensor<f32>, tensor<f32>
  }
}

// -----

// The old node gives up its name.
// CHECK-LABEL: module @fetched_node_replaced
// CHECK-NEXT: tfg.graph #tf_type.version<producer = 1000, min_consumer = 0>
// CHECK-NEXT: Source name("y_1")
// CHECK-NEXT: %[[NEW:.*]], %{{.*}} = Neg
// CHECK-NEXT: Identity(%[[NEW]]) name("y")
// CHECK-NEXT: {{^ *[}]$}}
module @fetched_node_replaced {
  tfg.func @_mlir_lifted_graph() -> (tensor<f32>)
      attributes {tfg.lifted_fetches = [["y", 0 : index]], tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %old, %old.ctl = Source name("y") : () -> (tensor<f32>)
    %new, %new.ctl = Neg(%old) name("new") : (tensor<f32>) -> (tensor<f32>)
    return(%new) : tensor<f32>
  }
}

// -----

module @no_version {
  // expected-error @+1 {{FuncToGraph failed: lifted graph func is missing version attribute}}
  tfg.func @_mlir_lifted_graph() {
    return
  }
}

// -----

module @second_graph {
  tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {}
  // expected-error @+1 {{FuncToGraph failed: the module already has a tfg.graph}}
  tfg.func @_mlir_lifted_graph()
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    return
  }
}

// -----

module @malformed_feed {
  // expected-error @+1 {{FuncToGraph failed: arg #0 is missing tfg.lifted_value_attr, can't be lowered}}
  tfg.func @_mlir_lifted_graph(%x: tensor<f32> {tfg.lifted_value_attr = [0, "x"]})
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    return
  }
}

// -----

module @unknown_feed {
  // expected-error @+1 {{FuncToGraph failed: lifted arg can't find the associated operation: x}}
  tfg.func @_mlir_lifted_graph(%x: tensor<f32> {tfg.lifted_value_attr = ["x", 0 : index]})
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    return
  }
}

// -----

module @feed_selects_token {
  // expected-error @+1 {{FuncToGraph failed: result index out of bound: seeing index 1 from lifted_value_attr of arg #0, but op only has 2 results}}
  tfg.func @_mlir_lifted_graph(%x: tensor<f32> {tfg.lifted_value_attr = ["x", 1 : index]})
      attributes {tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %p, %p.ctl = Placeholder name("x") {tfg.fed} : () -> (tensor<f32>)
    return
  }
}

// -----

module @fetch_lost {
  // expected-error @+1 {{FuncToGraph failed: the function returns 0 values, but the graph had 1 fetches}}
  tfg.func @_mlir_lifted_graph()
      attributes {tfg.lifted_fetches = [["y", 0 : index]], tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    return
  }
}

// -----

module @malformed_fetch {
  // expected-error @+1 {{FuncToGraph failed: tfg.lifted_fetches is malformed}}
  tfg.func @_mlir_lifted_graph(%x: tensor<f32> {tfg.lifted_value_attr = ["x", 0 : index]}) -> (tensor<f32>)
      attributes {tfg.lifted_fetches = [["x", -1 : index]], tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %p, %p.ctl = Placeholder name("x") {tfg.fed} : () -> (tensor<f32>)
    return(%x) : tensor<f32>
  }
}

// -----

module @fed_and_fetched_node_replaced {
  // expected-error @+1 {{FuncToGraph failed: a pass replaced an output of "x", which is both fed and fetched}}
  tfg.func @_mlir_lifted_graph(%x: tensor<f32> {tfg.lifted_value_attr = ["x", 0 : index]}) -> (tensor<f32>)
      attributes {tfg.lifted_fetches = [["x", 0 : index]], tfg.lifted_graph_version = #tf_type.version<producer = 1000, min_consumer = 0>} {
    %p, %p.ctl = Placeholder name("x") {tfg.fed} : () -> (tensor<f32>)
    %y, %y.ctl = Neg(%x) name("y") : (tensor<f32>) -> (tensor<f32>)
    return(%y) : tensor<f32>
  }
}

// -----

// CHECK-LABEL: module @nothing_is_lifted
module @nothing_is_lifted {
  tfg.func @f(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
    // CHECK: tfg.func
    // CHECK: {{[{]$}}
    // CHECK-NEXT: return(%x)
    return(%x) : tensor<f32>
  }
}
