// RUN: tfg-opt %s --split-input-file --verify-diagnostics

tfg.func @f(%p: tensor<i1>) {
  // expected-error @below {{then region must be terminated by a 'tfg.yield'}}
  %c = IfRegion %p then { %n = NoOp } else { yield } : (tensor<i1>) -> ()
  return
}

// -----

tfg.func @f(%p: tensor<i1>) {
  // expected-error @below {{else region must be terminated by a 'tfg.yield'}}
  %c = IfRegion %p then { yield } else { %n = NoOp } : (tensor<i1>) -> ()
  return
}

// -----

tfg.func @f(%p: tensor<i1>) {
  // expected-error @below {{the terminator of region #0 has 0 values but expected 1}}
  %y, %c = IfRegion %p then { yield } else { yield } : (tensor<i1>) -> tensor<f32>
  return
}

// -----

tfg.func @f(%i: tensor<i32>) {
  // expected-error @below {{the terminator of region #0 has 'tensor<i32>' as value #0 but expected 'tensor<f32>'}}
  %y, %c = CaseRegion %i { yield(%i) : tensor<i32> } : (tensor<i32>) -> tensor<f32>
  return
}

// -----

tfg.func @f(%p: tensor<i1>) {
  // expected-error @below {{region #0 has 0 argument(s) but preserved attributes has 1}}
  %c = IfRegion %p then { yield } else { yield }
      {then_region_attrs = #tfg.region_attrs<{} [{}] []>} : (tensor<i1>) -> ()
  return
}

// -----

tfg.func @f(%p: tensor<i1>) {
  // expected-error @below {{region #0 has 1 result(s) but preserved attributes has 0}}
  %c = WhileRegion { condition %p : tensor<i1> } do { yield }
      {parallel_iterations = 1, cond_region_attrs = #tfg.region_attrs<{} [] []>}
  return
}

// -----

tfg.func @f(%i: tensor<i32>) {
  // expected-error @below {{has 1 regions but 0 branch function attributes}}
  %c = CaseRegion %i { yield } {branch_attrs = []} : (tensor<i32>) -> ()
  return
}

// -----

tfg.func @f(%i: tensor<i32>) {
  // expected-error @below {{expected 1 region attribute(s) but got 0}}
  %c = CaseRegion %i { yield } {region_attrs = []} : (tensor<i32>) -> ()
  return
}

// -----

tfg.func @f(%i: tensor<i32>) {
  // expected-error @below {{branch region #1 is not terminated by a 'tfg.yield'}}
  %c = CaseRegion %i { yield }, { %n = NoOp } : (tensor<i32>) -> ()
  return
}

// -----

tfg.func @f() {
  // expected-error @below {{condition region must be terminated by a 'tfg.condition'}}
  %c = WhileRegion { yield } do { yield } {parallel_iterations = 1}
  return
}

// -----

tfg.func @f(%p: tensor<i1>) {
  // expected-error @below {{body region must be terminated by a 'tfg.yield'}}
  %c = WhileRegion { condition %p : tensor<i1> } do { condition %p : tensor<i1> } {parallel_iterations = 1}
  return
}

// -----

tfg.func @f(%p: tensor<i1>) {
  // expected-error @below {{the entry of region #0 has 0 values but expected 1}}
  %c = WhileRegion(%p) { condition %p : tensor<i1> } do { yield }
      {parallel_iterations = 1} : (tensor<i1>) -> ()
  return
}

// -----

tfg.func @f(%p: tensor<i1>) {
  // expected-error @below {{region #1 argument #0 should not be a control token}}
  %c = WhileRegion { condition %p : tensor<i1> } do {
  ^bb0(%t: !tf_type.control, %v: tensor<f32>):
    yield
  } {parallel_iterations = 1}
  return
}

// -----

tfg.func @f(%i: tensor<i32>) {
  // expected-error @below {{body region must be terminated by a 'tfg.yield'}}
  %c = ForRegion from %i to %i by %i { %n = NoOp } : (tensor<i32>, tensor<i32>, tensor<i32>)
  return
}

// -----

tfg.func @f(%i: tensor<i32>) {
  // expected-error @below {{loop index as an argument}}
  %c = ForRegion from %i to %i by %i { yield } : (tensor<i32>, tensor<i32>, tensor<i32>)
  return
}

// -----

tfg.func @f(%i: tensor<i32>) {
  // expected-error @below {{expected first body block argument to be an i32 tensor}}
  %c = ForRegion from %i to %i by %i {
  ^bb0(%n: tensor<f32>, %t: !tf_type.control):
    yield
  } : (tensor<i32>, tensor<i32>, tensor<i32>)
  return
}

// -----

tfg.func @f(%i: tensor<i32>) {
  // expected-error @below {{region #0 expected same number of data values and control tokens (1 vs. 0)}}
  %c = ForRegion from %i to %i by %i {
  ^bb0(%n: tensor<i32>):
    yield
  } : (tensor<i32>, tensor<i32>, tensor<i32>)
  return
}
