// RUN: tfg-opt %s --split-input-file --verify-diagnostics

tfg.func @f(%x: tensor<f32>) {
  // expected-error @below {{the node has 1 data inputs, but 0 input types}}
  %c = Sink(%x) : () -> ()
  return
}

// -----

tfg.func @f(%x: tensor<f32>) {
  // expected-error @below {{found non-control input in position #1 after control input in position #0}}
  %c = "tfg.Sink"(%x.ctl, %x) : (!tf_type.control, tensor<f32>) -> !tf_type.control
  return
}

// -----

tfg.func @f() {
  // expected-error @below {{found non-control result in position #1 after control result in position #0}}
  %c, %y = "tfg.Source"() : () -> (!tf_type.control, tensor<f32>)
  return
}

// -----

tfg.func @f() {
  // expected-error @below {{must have one control token, as its last result}}
  %y = "tfg.Source"() : () -> tensor<f32>
  return
}

// -----

tfg.func @f() {
  // expected-error @below {{is not a node of the tfg dialect}}
  %y = builtin.unrealized_conversion_cast to tensor<f32>
  return
}

// -----

tfg.graph #tf_type.version<producer = 1, min_consumer = 0> {
  // expected-error @below {{must have one control token}}
  "tfg.NoOp"() : () -> ()
}

// -----

tfg.graph #tf_type.version<producer = 1, min_consumer = 0> {
  // expected-error @below {{expects parent op 'tfg.func'}}
  return
}

// -----

// expected-error @below {{expected a name for each argument}}
tfg.func @f(tensor<f32>) {
  return
}

// -----

// expected-error @below {{expects a non-empty block}}
"tfg.func"() <{sym_name = "f", function_type = () -> ()}> ({}) : () -> ()

// -----

// expected-error @below {{expects body to be terminated with a tfg.return, but got: tfg.NoOp}}
tfg.func @f() {
  %c = NoOp
}

// -----

// expected-error @below {{expects the block's arguments to match its type}}
"tfg.func"() <{sym_name = "f", function_type = (tensor<f32>) -> ()}> ({
  tfg.return
}) : () -> ()

// -----

// expected-error @below {{expects each argument to be followed by one control token}}
"tfg.func"() <{sym_name = "f", function_type = (tensor<f32>) -> ()}> ({
^bb0(%x: tensor<f32>):
  tfg.return
}) : () -> ()

// -----

// expected-error @below {{expects 1 returned values but tfg.return has 0}}
tfg.func @f() -> (tensor<f32>) {
  return
}

// -----

// expected-error @below {{type mismatch for returned value #0, expected 'tensor<i32>' but got 'tensor<f32>'}}
tfg.func @f(%x: tensor<f32>) -> (tensor<i32>) {
  return(%x) : tensor<f32>
}

// -----

// expected-error @below {{type mismatch for returned value #0, expected 'tensor<3xf32>' but got 'tensor<2xf32>'}}
tfg.func @f(%x: tensor<2xf32>) -> (tensor<3xf32>) {
  return(%x) : tensor<2xf32>
}

// -----

// expected-error @below {{type mismatch for returned value #0, expected 'tensor<!tf_type.resource<tensor<i32>>>' but got 'tensor<!tf_type.resource<tensor<f32>>>'}}
tfg.func @f(%x: tensor<!tf_type.resource<tensor<f32>>>) -> (tensor<!tf_type.resource<tensor<i32>>>) {
  return(%x) : tensor<!tf_type.resource<tensor<f32>>>
}

// -----

// expected-error @below {{expects as many resource_arg_unique_ids_keys as values}}
tfg.func @f() attributes {resource_arg_unique_ids_keys = dense<0> : tensor<1xi32>} {
  return
}

// -----

tfg.func @f(%x: tensor<f32>) {
  // expected-error @below {{expected as many control result attributes as there are control operands}}
  "tfg.return"(%x.ctl) <{control_ret_attrs = []}> : (!tf_type.control) -> ()
}
