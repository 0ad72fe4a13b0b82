// RUN: tfg-opt %s --split-input-file --verify-diagnostics

tfg.func @f(%x: tensor<f32>) {
  // expected-error @below {{attribute 'then_branch' failed to satisfy constraint}}
  %c = If(%x) {then_branch = 1, else_branch = #tf_type.func<@absent, {}>} : tensor<f32>
  return
}

// -----

tfg.func @f(%x: tensor<f32>) {
  // expected-error @below {{requires attribute 'else_branch'}}
  %c = If(%x) {then_branch = #tf_type.func<@absent, {}>} : tensor<f32>
  return
}

// -----

tfg.func @f(%x: tensor<f32>) {
  // expected-error @below {{has 0 arguments but 1 argument types}}
  %c = If(%x) {Tin = [f32], then_branch = #tf_type.func<@absent, {}>, else_branch = #tf_type.func<@absent, {}>} : tensor<f32>
  return
}

// -----

tfg.func @f(%x: tensor<f32>, %i: tensor<i32>) {
  // expected-error @below {{has 0 results but 1 result types}}
  %c = Case(%i) {Tout = [f32], branches = []} : tensor<i32>
  return
}

// -----

tfg.func @f(%x: tensor<f32>) {
  // expected-error @below {{operand #0 must be}}
  %c = Case(%x) {branches = []} : tensor<f32>
  return
}

// -----

tfg.func @f(%x: tensor<f32>) {
  // expected-error @below {{argument #0 is incompatible with dtype 'i32', got: 'tensor<f32>'}}
  %y, %c = While(%x) {T = [i32], cond = #tf_type.func<@absent, {}>, body = #tf_type.func<@absent, {}>} : (tensor<f32>) -> tensor<i32>
  return
}

// -----

tfg.func @f(%x: tensor<f32>, %i: tensor<i32>) {
  // expected-error @below {{result #0 is incompatible with dtype 'f32', got: 'tensor<i32>'}}
  %y, %c = For(%i, %i, %i, %x) {T = [f32], body = #tf_type.func<@absent, {}>}
      : (tensor<i32>, tensor<i32>, tensor<i32>, tensor<f32>) -> tensor<i32>
  return
}

// -----

// expected-note @below {{see referenced function}}
tfg.func @g(%x: tensor<f32>) -> (tensor<f32>) {
  return(%x) : tensor<f32>
}
tfg.func @f(%x: tensor<f32>) {
  // expected-error @below {{then function has 1 arguments but was provided 0}}
  %c = If(%x) {then_branch = #tf_type.func<@g, {}>, else_branch = #tf_type.func<@absent, {}>} : tensor<f32>
  return
}

// -----

// expected-note @below {{see referenced function}}
tfg.func @g(%x: tensor<f32>) -> (tensor<f32>) {
  return(%x) : tensor<f32>
}
tfg.func @f(%x: tensor<f32>) {
  // expected-error @below {{else function has 1 results but expected 0}}
  %c = If(%x, %x) {then_branch = #tf_type.func<@absent, {}>, else_branch = #tf_type.func<@g, {}>} : tensor<f32>, tensor<f32>
  return
}

// -----

// expected-note @below {{see referenced function}}
tfg.func @g(%x: tensor<f32>) -> (tensor<f32>) {
  return(%x) : tensor<f32>
}
tfg.func @f(%x: tensor<f32>, %i: tensor<i32>) {
  // expected-error @below {{branch #1 function argument #0 type 'tensor<f32>' is not compatible with the operand's type 'tensor<i32>'}}
  %y, %c = Case(%i, %i) {branches = [#tf_type.func<@absent, {}>, #tf_type.func<@g, {}>]} : (tensor<i32>, tensor<i32>) -> tensor<f32>
  return
}

// -----

// expected-note @below {{see referenced function}}
tfg.func @g(%x: tensor<f32>) -> (tensor<f32>) {
  return(%x) : tensor<f32>
}
tfg.func @f() {
  // expected-error @below {{cond function has 1 arguments but was provided 0}}
  %c = While {cond = #tf_type.func<@g, {}>, body = #tf_type.func<@absent, {}>}
  return
}

// -----

// expected-note @below {{see referenced function}}
tfg.func @g(%x: tensor<f32>) -> (tensor<f32>) {
  return(%x) : tensor<f32>
}
tfg.func @f(%x: tensor<f32>) {
  // expected-error @below {{body function result #0 type 'tensor<f32>' is not compatible with the result's type 'tensor<i32>'}}
  %y, %c = While(%x) {cond = #tf_type.func<@absent, {}>, body = #tf_type.func<@g, {}>} : (tensor<f32>) -> tensor<i32>
  return
}

// -----

// expected-note @below {{see referenced function}}
tfg.func @g(%x: tensor<f32>) -> (tensor<f32>) {
  return(%x) : tensor<f32>
}
tfg.func @f(%x: tensor<f32>, %i: tensor<i32>) {
  // expected-error @below {{body function argument #0 type}}
  %y, %c = For(%i, %i, %i) {body = #tf_type.func<@g, {}>} : (tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<f32>
  return
}
