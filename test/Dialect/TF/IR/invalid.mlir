// RUN: tfg-opt %s -split-input-file -verify-diagnostics

func.func @dtype(%x: tensor<i1>) {
  // expected-error @+1 {{'tf.Exp' op operand #0 must be tensor of f32 or f64 or complex64 or bfloat16 or complex128 or half, but got 'tensor<i1>'}}
  %y = "tf.Exp"(%x) : (tensor<i1>) -> tensor<i1>
  return
}

// -----

func.func @two_dtypes(%x: tensor<f32>, %i: tensor<i32>) {
  // expected-error @+1 {{'tf.AddV2' op has both f32 and i32 for 'T'}}
  %y = "tf.AddV2"(%x, %i) : (tensor<f32>, tensor<i32>) -> tensor<f32>
  return
}

// -----

func.func @operand_shapes(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{'tf.MatMul' op cannot run with these attributes on operands of types ('tensor<2x3xf32>', 'tensor<2x3xf32>')}}
  %y = "tf.MatMul"(%x, %x) : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @result_shape(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{'tf.MatMul' op result #0 is 'tensor<2x2xf32>', not 'tensor<3x3xf32>'}}
  %y = "tf.MatMul"(%x, %x) {transpose_b = true} : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<3x3xf32>
  return
}

// -----

func.func @missing_attribute(%x: tensor<*xf32>) {
  // expected-error @+1 {{'tf.Conv2D' op requires attribute 'padding'}}
  %y = "tf.Conv2D"(%x, %x) {strides = [1, 1, 1, 1]} : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @list_lengths(%x: tensor<f32>) {
  // expected-error @+1 {{'tf.ShapeN' op has both 2 : i64 and 1 : i64 for 'N'}}
  %y = "tf.ShapeN"(%x, %x) : (tensor<f32>, tensor<f32>) -> tensor<0xi32>
  return
}

// -----

func.func @constant() {
  // expected-error @+1 {{'tf.Const' op has a value of type 'tensor<2xi32>', but a result of type 'tensor<3xi32>'}}
  %y = "tf.Const"() {value = dense<1> : tensor<2xi32>} : () -> tensor<3xi32>
  return
}

// -----

func.func @generic_count(%x: tensor<f32>) {
  // expected-error @+1 {{'tf.Zeta' op has 1 operands, but its signature is (x, q)}}
  %y = "tf.Zeta"(%x) : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @generic_dtype(%x: tensor<i32>) {
  // expected-error @+1 {{'tf.Zeta' op operand 'x' cannot be 'tensor<i32>'}}
  %y = "tf.Zeta"(%x, %x) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  return
}

// -----

func.func @generic_missing_attribute(%s: tensor<!tf_type.string>) {
  // expected-error @+1 {{'tf.UnicodeTranscode' op requires attribute 'input_encoding'}}
  %y = "tf.UnicodeTranscode"(%s) : (tensor<!tf_type.string>) -> tensor<!tf_type.string>
  return
}

// -----

func.func @generic_attribute_kind() {
  // expected-error @+1 {{'tf.Abort' op attribute 'error_msg' must be of kind string, not 1 : i64}}
  "tf.Abort"() {error_msg = 1} : () -> ()
  return
}

// -----

func.func @undefined(%x: tensor<f32>) {
  // expected-error @+1 {{'tf.PartitionedCall' op refers to an undefined function @g}}
  "tf.PartitionedCall"(%x) {f = @g} : (tensor<f32>) -> ()
  return
}

// -----

func.func private @g(tensor<i32>) -> tensor<i32>
func.func @arguments(%p: tensor<i1>, %x: tensor<f32>) {
  // expected-error @+1 {{'tf.If' op passes ('tensor<f32>') to @g, which takes ('tensor<i32>')}}
  %y = "tf.If"(%p, %x) {then_branch = @g, else_branch = @g, is_stateless = true} : (tensor<i1>, tensor<f32>) -> tensor<i32>
  return
}

// -----

func.func private @g(tensor<i32>) -> tensor<f32>
func.func @results(%x: tensor<i32>) {
  // expected-error @+1 {{'tf.While' op cannot take the results ('tensor<f32>') of @g}}
  %y = "tf.While"(%x) {cond = @g, body = @g, is_stateless = true} : (tensor<i32>) -> tensor<i32>
  return
}
