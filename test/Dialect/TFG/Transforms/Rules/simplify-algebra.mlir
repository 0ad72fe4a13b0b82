// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-simplify-algebra=explain | FileCheck %s
// RUN: tfg-opt %s -split-input-file -tfg-simplify-algebra=fast-math | FileCheck %s -check-prefix=FAST
// RUN: tfg-opt %s -split-input-file -tfg-simplify-algebra=skip=drop-neutral-element | FileCheck %s -check-prefix=SKIP

// CHECK-LABEL: tfg.func @drop_neutral_element(
// CHECK: return(%x)
// SKIP-LABEL: tfg.func @drop_neutral_element(
// SKIP: %[[C:.*]], %{{.*}} = Const {{.*}}dense<1.000000e+00> : tensor<f32>
// SKIP-NEXT: %[[MUL:.*]], %{{.*}} = Mul(%[[C]], %x) name("mul")
// SKIP-NEXT: return(%[[MUL]])
tfg.func @drop_neutral_element(%x: tensor<2xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
  %mul, %mul.ctl = Mul(%c, %x) name("mul") : (tensor<f32>, tensor<2xf32>) -> (tensor<*xf32>)
  return(%mul) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @drop_zero_bias(
// CHECK: return(%x)
tfg.func @drop_zero_bias(%x: tensor<2x3xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[0.0, 0.0, 0.0]> : tensor<3xf32>} : () -> (tensor<3xf32>)
  %bias_add, %bias_add.ctl = BiasAdd(%x, %c) name("bias_add") : (tensor<2x3xf32>, tensor<3xf32>) -> (tensor<*xf32>)
  return(%bias_add) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @dropped_node_keeps_control_inputs(
// CHECK: %[[EFFECT:.*]], %[[EFFECT_CTL:.*]] = Effect name("effect")
// CHECK-NEXT: %[[ADD:.*]], %{{.*}} = Identity(%x) {{\[}}%[[EFFECT_CTL]]] name("add")
// CHECK-NEXT: return(%[[ADD]])
tfg.func @dropped_node_keeps_control_inputs(%x: tensor<2xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %effect, %effect.ctl = Effect name("effect") : () -> (tensor<*xf32>)
  %c, %c.ctl = Const [%effect.ctl] name("c") {dtype = f32, value = dense<0.0> : tensor<f32>} : () -> (tensor<f32>)
  %add, %add.ctl = Add(%x, %c) name("add") : (tensor<2xf32>, tensor<f32>) -> (tensor<*xf32>)
  return(%add) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @broadcasting_neutral_element_stays(
// CHECK: Add({{.*}}name("add")
tfg.func @broadcasting_neutral_element_stays(%x: tensor<?xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[0.0, 0.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  // expected-remark @below {{drop-neutral-element does not apply: the constant may broadcast the other operand}}
  %add, %add.ctl = Add(%x, %c) name("add") : (tensor<?xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  return(%add) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @zero_before_division_stays(
// CHECK: Reciprocal({{.*}}name("reciprocal")
// FAST-LABEL: tfg.func @zero_before_division_stays(
// FAST: %[[RECIPROCAL:.*]], %{{.*}} = Reciprocal(%x) name("reciprocal")
// FAST-NEXT: return(%[[RECIPROCAL]])
tfg.func @zero_before_division_stays(%x: tensor<2xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<0.0> : tensor<f32>} : () -> (tensor<f32>)
  // expected-remark @below {{drop-neutral-element does not apply: it may turn -0 into +0, which a later node can tell apart}}
  %add, %add.ctl = Add(%x, %c) name("add") : (tensor<2xf32>, tensor<f32>) -> (tensor<*xf32>)
  %reciprocal, %reciprocal.ctl = Reciprocal(%add) name("reciprocal") : (tensor<*xf32>) -> (tensor<*xf32>)
  return(%reciprocal) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @zero_before_variable_stays(
// CHECK: Add({{.*}}name("add")
tfg.func @zero_before_variable_stays(%x: tensor<2xf32> {tfg.name = "x"}, %v: tensor<!tf_type.resource> {tfg.name = "v"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<0.0> : tensor<f32>} : () -> (tensor<f32>)
  // expected-remark @below {{drop-neutral-element does not apply: it may turn -0 into +0, which a later node can tell apart}}
  %add, %add.ctl = Add(%x, %c) name("add") : (tensor<2xf32>, tensor<f32>) -> (tensor<*xf32>)
  %write.ctl = AssignVariableOp(%v, %add) name("write") {dtype = f32} : tensor<!tf_type.resource>, tensor<*xf32>
  %read, %read.ctl = ReadVariableOp(%v) [%write.ctl] name("read") {dtype = f32} : (tensor<!tf_type.resource>) -> (tensor<*xf32>)
  %reciprocal, %reciprocal.ctl = Reciprocal(%read) name("reciprocal") : (tensor<*xf32>) -> (tensor<*xf32>)
  return(%reciprocal) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @drop_absorbed_operand(
// CHECK: %[[MUL:.*]], %{{.*}} = ZerosLike(%x) name("mul")
// CHECK-NEXT: return(%[[MUL]])
tfg.func @drop_absorbed_operand(%x: tensor<2xi32> {tfg.name = "x"}) -> (tensor<*xi32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<0> : tensor<i32>} : () -> (tensor<i32>)
  %mul, %mul.ctl = Mul(%x, %c) name("mul") : (tensor<2xi32>, tensor<i32>) -> (tensor<*xi32>)
  return(%mul) : tensor<*xi32>
}

// -----

// CHECK-LABEL: tfg.func @float_times_zero_stays(
// CHECK: Mul({{.*}}name("mul")
// FAST-LABEL: tfg.func @float_times_zero_stays(
// FAST: %[[MUL:.*]], %{{.*}} = ZerosLike(%x) name("mul")
// FAST-NEXT: return(%[[MUL]])
tfg.func @float_times_zero_stays(%x: tensor<2xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<0.0> : tensor<f32>} : () -> (tensor<f32>)
  // expected-remark @below {{drop-absorbed-operand does not apply: it may move a NaN or an infinity, or lose precision; see --fast-math}}
  %mul, %mul.ctl = Mul(%x, %c) name("mul") : (tensor<2xf32>, tensor<f32>) -> (tensor<*xf32>)
  return(%mul) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @broadcasting_zero_stays(
// CHECK: Mul({{.*}}name("mul")
tfg.func @broadcasting_zero_stays(%x: tensor<2xi32> {tfg.name = "x"}) -> (tensor<*xi32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[[0], [0]]> : tensor<2x1xi32>} : () -> (tensor<2x1xi32>)
  // expected-remark @below {{drop-absorbed-operand does not apply: the constant may broadcast the other operand}}
  %mul, %mul.ctl = Mul(%x, %c) name("mul") : (tensor<2xi32>, tensor<2x1xi32>) -> (tensor<*xi32>)
  return(%mul) : tensor<*xi32>
}

// -----

// CHECK-LABEL: tfg.func @use_neg(
// CHECK: %[[SUB:.*]], %{{.*}} = Neg(%x) name("sub")
// CHECK-NEXT: return(%[[SUB]])
tfg.func @use_neg(%x: tensor<2xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<0.0> : tensor<f32>} : () -> (tensor<f32>)
  %sub, %sub.ctl = Sub(%c, %x) name("sub") : (tensor<f32>, tensor<2xf32>) -> (tensor<*xf32>)
  return(%sub) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @use_reciprocal(
// CHECK: %[[REAL_DIV:.*]], %{{.*}} = Reciprocal(%x) name("real_div")
// CHECK-NEXT: return(%[[REAL_DIV]])
tfg.func @use_reciprocal(%x: tensor<2xf64> {tfg.name = "x"}) -> (tensor<*xf64>) {
  %c, %c.ctl = Const name("c") {dtype = f64, value = dense<1.0> : tensor<f64>} : () -> (tensor<f64>)
  %real_div, %real_div.ctl = RealDiv(%c, %x) name("real_div") : (tensor<f64>, tensor<2xf64>) -> (tensor<*xf64>)
  return(%real_div) : tensor<*xf64>
}

// -----

// CHECK-LABEL: tfg.func @float32_quotient_stays(
// CHECK: RealDiv({{.*}}name("real_div")
// FAST-LABEL: tfg.func @float32_quotient_stays(
// FAST: Reciprocal(%x) name("real_div")
tfg.func @float32_quotient_stays(%x: tensor<2xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<1.0> : tensor<f32>} : () -> (tensor<f32>)
  // expected-remark @below {{use-unary-op does not apply: it may move a NaN or an infinity, or lose precision}}
  %real_div, %real_div.ctl = RealDiv(%c, %x) name("real_div") : (tensor<f32>, tensor<2xf32>) -> (tensor<*xf32>)
  return(%real_div) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @broadcasting_minus_one_stays(
// CHECK: Mul({{.*}}name("mul")
tfg.func @broadcasting_minus_one_stays(%x: tensor<2xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[[-1.0]]> : tensor<1x1xf32>} : () -> (tensor<1x1xf32>)
  // expected-remark @below {{use-unary-op does not apply: the constant may broadcast the other operand}}
  %mul, %mul.ctl = Mul(%x, %c) name("mul") : (tensor<2xf32>, tensor<1x1xf32>) -> (tensor<*xf32>)
  return(%mul) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @zero_minus_before_division_stays(
// CHECK: Rsqrt({{.*}}name("rsqrt")
tfg.func @zero_minus_before_division_stays(%x: tensor<2xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<0.0> : tensor<f32>} : () -> (tensor<f32>)
  // expected-remark @below {{use-unary-op does not apply: it may turn -0 into +0, which a later node can tell apart}}
  %sub, %sub.ctl = Sub(%c, %x) name("sub") : (tensor<f32>, tensor<2xf32>) -> (tensor<*xf32>)
  %rsqrt, %rsqrt.ctl = Rsqrt(%sub) name("rsqrt") : (tensor<*xf32>) -> (tensor<*xf32>)
  return(%rsqrt) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @cancel_involution(
// CHECK: return(%x)
tfg.func @cancel_involution(%x: tensor<2xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %neg, %neg.ctl = Neg(%x) name("neg") : (tensor<2xf32>) -> (tensor<*xf32>)
  %neg2, %neg2.ctl = Neg(%neg) name("neg2") : (tensor<*xf32>) -> (tensor<*xf32>)
  return(%neg2) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @reciprocals_stay(
// CHECK: Reciprocal({{.*}}name("reciprocal2")
// FAST-LABEL: tfg.func @reciprocals_stay(
// FAST: return(%x)
tfg.func @reciprocals_stay(%x: tensor<2xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %reciprocal, %reciprocal.ctl = Reciprocal(%x) name("reciprocal") : (tensor<2xf32>) -> (tensor<*xf32>)
  // expected-remark @below {{cancel-involution does not apply: it may move a NaN or an infinity, or lose precision; see --fast-math}}
  %reciprocal2, %reciprocal2.ctl = Reciprocal(%reciprocal) name("reciprocal2") : (tensor<*xf32>) -> (tensor<*xf32>)
  return(%reciprocal2) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @drop_repeated_op(
// CHECK: %[[FLOOR:.*]], %{{.*}} = Floor(%x) name("floor")
// CHECK-NEXT: return(%[[FLOOR]])
tfg.func @drop_repeated_op(%x: tensor<2xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %floor, %floor.ctl = Floor(%x) name("floor") : (tensor<2xf32>) -> (tensor<*xf32>)
  %floor2, %floor2.ctl = Floor(%floor) name("floor2") : (tensor<*xf32>) -> (tensor<*xf32>)
  return(%floor2) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @drop_relu_of_non_negative(
// CHECK: %[[EXP:.*]], %{{.*}} = Exp(%x) name("exp")
// CHECK-NEXT: return(%[[EXP]])
tfg.func @drop_relu_of_non_negative(%x: tensor<2xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %exp, %exp.ctl = Exp(%x) name("exp") : (tensor<2xf32>) -> (tensor<*xf32>)
  %relu, %relu.ctl = Relu(%exp) name("relu") : (tensor<*xf32>) -> (tensor<*xf32>)
  return(%relu) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @abs_before_division_stays(
// CHECK: Reciprocal({{.*}}name("reciprocal")
tfg.func @abs_before_division_stays(%x: tensor<2xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %relu, %relu.ctl = Relu(%x) name("relu") : (tensor<2xf32>) -> (tensor<*xf32>)
  // expected-remark @below {{drop-repeated-op does not apply: it may turn -0 into +0, which a later node can tell apart}}
  %abs, %abs.ctl = Abs(%relu) name("abs") : (tensor<*xf32>) -> (tensor<*xf32>)
  %reciprocal, %reciprocal.ctl = Reciprocal(%abs) name("reciprocal") : (tensor<*xf32>) -> (tensor<*xf32>)
  return(%reciprocal) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @relu_of_max_pool_stays(
// CHECK: Relu({{.*}}name("relu2")
tfg.func @relu_of_max_pool_stays(%x: tensor<1x2x2x1xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %relu, %relu.ctl = Relu(%x) name("relu") : (tensor<1x2x2x1xf32>) -> (tensor<*xf32>)
  %max_pool, %max_pool.ctl = MaxPool(%relu) name("max_pool") {ksize = [1, 2, 2, 1], strides = [1, 1, 1, 1], padding = "VALID"} : (tensor<*xf32>) -> (tensor<*xf32>)
  %relu2, %relu2.ctl = Relu(%max_pool) name("relu2") : (tensor<*xf32>) -> (tensor<*xf32>)
  return(%relu2) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @use_relu6(
// CHECK: %[[MINIMUM:.*]], %{{.*}} = Relu6(%x) name("minimum")
// CHECK-NEXT: return(%[[MINIMUM]])
tfg.func @use_relu6(%x: tensor<2xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %relu, %relu.ctl = Relu(%x) name("relu") : (tensor<2xf32>) -> (tensor<*xf32>)
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<6.0> : tensor<f32>} : () -> (tensor<f32>)
  %minimum, %minimum.ctl = Minimum(%relu, %c) name("minimum") : (tensor<*xf32>, tensor<f32>) -> (tensor<*xf32>)
  return(%minimum) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @broadcasting_bounds_stay(
// CHECK: Maximum({{.*}}name("maximum")
tfg.func @broadcasting_bounds_stay(%x: tensor<2xf32> {tfg.name = "x"}) -> (tensor<*xf32>, tensor<*xf32>) {
  %relu, %relu.ctl = Relu(%x) name("relu") : (tensor<2xf32>) -> (tensor<*xf32>)
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[[6.0]]> : tensor<1x1xf32>} : () -> (tensor<1x1xf32>)
  // expected-remark @below {{use-relu6 does not apply: the constant may broadcast the other operand}}
  %minimum, %minimum.ctl = Minimum(%relu, %c) name("minimum") : (tensor<*xf32>, tensor<1x1xf32>) -> (tensor<*xf32>)
  %exp, %exp.ctl = Exp(%x) name("exp") : (tensor<2xf32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<[[0.0]]> : tensor<1x1xf32>} : () -> (tensor<1x1xf32>)
  // expected-remark @below {{drop-lower-bound does not apply: the constant may broadcast the other operand}}
  %maximum, %maximum.ctl = Maximum(%exp, %c2) name("maximum") : (tensor<*xf32>, tensor<1x1xf32>) -> (tensor<*xf32>)
  return(%minimum, %maximum) : tensor<*xf32>, tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @drop_lower_bound(
// CHECK: %[[RELU6:.*]], %{{.*}} = Relu6(%x) name("relu6")
// CHECK-NEXT: return(%[[RELU6]])
tfg.func @drop_lower_bound(%x: tensor<2xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %relu6, %relu6.ctl = Relu6(%x) name("relu6") : (tensor<2xf32>) -> (tensor<*xf32>)
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<0.0> : tensor<f32>} : () -> (tensor<f32>)
  %maximum, %maximum.ctl = Maximum(%relu6, %c) name("maximum") : (tensor<*xf32>, tensor<f32>) -> (tensor<*xf32>)
  return(%maximum) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @lower_bound_before_division_stays(
// CHECK: Reciprocal({{.*}}name("reciprocal")
tfg.func @lower_bound_before_division_stays(%x: tensor<2xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %relu6, %relu6.ctl = Relu6(%x) name("relu6") : (tensor<2xf32>) -> (tensor<*xf32>)
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<0.0> : tensor<f32>} : () -> (tensor<f32>)
  // expected-remark @below {{drop-lower-bound does not apply: it may turn -0 into +0, which a later node can tell apart}}
  %maximum, %maximum.ctl = Maximum(%relu6, %c) name("maximum") : (tensor<*xf32>, tensor<f32>) -> (tensor<*xf32>)
  %reciprocal, %reciprocal.ctl = Reciprocal(%maximum) name("reciprocal") : (tensor<*xf32>) -> (tensor<*xf32>)
  return(%reciprocal) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @drop_sign_under_even_op(
// CHECK: %[[COS:.*]], %{{.*}} = Cos(%x) name("cos")
// CHECK-NEXT: return(%[[COS]])
tfg.func @drop_sign_under_even_op(%x: tensor<2xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %neg, %neg.ctl = Neg(%x) name("neg") : (tensor<2xf32>) -> (tensor<*xf32>)
  %cos, %cos.ctl = Cos(%neg) name("cos") : (tensor<*xf32>) -> (tensor<*xf32>)
  return(%cos) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @absorb_negation(
// CHECK: %[[ADD:.*]], %{{.*}} = Sub(%x, %y) name("add")
// CHECK-NEXT: return(%[[ADD]])
tfg.func @absorb_negation(%x: tensor<2xf32> {tfg.name = "x"}, %y: tensor<2xf32> {tfg.name = "y"}) -> (tensor<*xf32>) {
  %neg, %neg.ctl = Neg(%y) name("neg") : (tensor<2xf32>) -> (tensor<*xf32>)
  %add, %add.ctl = Add(%neg, %x) name("add") : (tensor<*xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  return(%add) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @negate_constant(
// CHECK: %[[C:.*]], %{{.*}} = Const {{.*}}dense<3.000000e+00> : tensor<f32>
// CHECK-NEXT: %[[NEG:.*]], %{{.*}} = Neg(%[[C]]) name("neg/Neg")
// CHECK-NEXT: %[[NEG_:.*]], %{{.*}} = Mul(%x, %[[NEG]]) name("neg")
// CHECK-NEXT: return(%[[NEG_]])
tfg.func @negate_constant(%x: tensor<2xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<3.0> : tensor<f32>} : () -> (tensor<f32>)
  %mul, %mul.ctl = Mul(%x, %c) name("mul") : (tensor<2xf32>, tensor<f32>) -> (tensor<*xf32>)
  %neg, %neg.ctl = Neg(%mul) name("neg") : (tensor<*xf32>) -> (tensor<*xf32>)
  return(%neg) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @shared_product_stays(
// CHECK: Neg({{.*}}name("neg")
tfg.func @shared_product_stays(%x: tensor<2xf32> {tfg.name = "x"}) -> (tensor<*xf32>, tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<3.0> : tensor<f32>} : () -> (tensor<f32>)
  %mul, %mul.ctl = Mul(%x, %c) name("mul") : (tensor<2xf32>, tensor<f32>) -> (tensor<*xf32>)
  // expected-remark @below {{negate-constant does not apply: the inner node has other users}}
  %neg, %neg.ctl = Neg(%mul) name("neg") : (tensor<*xf32>) -> (tensor<*xf32>)
  return(%mul, %neg) : tensor<*xf32>, tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @negate_difference(
// CHECK: %[[NEG:.*]], %{{.*}} = Sub(%y, %x) name("neg")
// CHECK-NEXT: return(%[[NEG]])
tfg.func @negate_difference(%x: tensor<2xf32> {tfg.name = "x"}, %y: tensor<2xf32> {tfg.name = "y"}) -> (tensor<*xf32>) {
  %sub, %sub.ctl = Sub(%x, %y) name("sub") : (tensor<2xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  %neg, %neg.ctl = Neg(%sub) name("neg") : (tensor<*xf32>) -> (tensor<*xf32>)
  return(%neg) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @shared_difference_stays(
// CHECK: Square({{.*}}name("square")
tfg.func @shared_difference_stays(%x: tensor<2xf32> {tfg.name = "x"}, %y: tensor<2xf32> {tfg.name = "y"}) -> (tensor<*xf32>, tensor<*xf32>, tensor<*xf32>) {
  %sub, %sub.ctl = Sub(%x, %y) name("sub") : (tensor<2xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  // expected-remark @below {{negate-difference does not apply: the inner node has other users}}
  %neg, %neg.ctl = Neg(%sub) name("neg") : (tensor<*xf32>) -> (tensor<*xf32>)
  // expected-remark @below {{use-squared-difference does not apply: the difference has other users}}
  %square, %square.ctl = Square(%sub) name("square") : (tensor<*xf32>) -> (tensor<*xf32>)
  return(%sub, %neg, %square) : tensor<*xf32>, tensor<*xf32>, tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @difference_before_division_stays(
// CHECK: Reciprocal({{.*}}name("reciprocal")
tfg.func @difference_before_division_stays(%x: tensor<2xf32> {tfg.name = "x"}, %y: tensor<2xf32> {tfg.name = "y"}) -> (tensor<*xf32>) {
  %sub, %sub.ctl = Sub(%x, %y) name("sub") : (tensor<2xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  // expected-remark @below {{negate-difference does not apply: it may turn -0 into +0, which a later node can tell apart}}
  %neg, %neg.ctl = Neg(%sub) name("neg") : (tensor<*xf32>) -> (tensor<*xf32>)
  %reciprocal, %reciprocal.ctl = Reciprocal(%neg) name("reciprocal") : (tensor<*xf32>) -> (tensor<*xf32>)
  return(%reciprocal) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @regroup_integers(
// CHECK: %[[C:.*]], %{{.*}} = Const {{.*}}dense<3> : tensor<i32>
// CHECK-NEXT: %[[C2:.*]], %{{.*}} = Const {{.*}}dense<5> : tensor<i32>
// CHECK-NEXT: %[[SUB:.*]], %{{.*}} = Add(%[[C2]], %[[C]]) name("sub2/Sub")
// CHECK-NEXT: %[[SUB2:.*]], %{{.*}} = Sub(%[[SUB]], %x) name("sub2")
// CHECK-NEXT: return(%[[SUB2]])
tfg.func @regroup_integers(%x: tensor<2xi32> {tfg.name = "x"}) -> (tensor<*xi32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<3> : tensor<i32>} : () -> (tensor<i32>)
  %sub, %sub.ctl = Sub(%x, %c) name("sub") : (tensor<2xi32>, tensor<i32>) -> (tensor<*xi32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<5> : tensor<i32>} : () -> (tensor<i32>)
  %sub2, %sub2.ctl = Sub(%c2, %sub) name("sub2") : (tensor<i32>, tensor<*xi32>) -> (tensor<*xi32>)
  return(%sub2) : tensor<*xi32>
}

// -----

// CHECK-LABEL: tfg.func @regroup_scales(
// CHECK: %[[C:.*]], %{{.*}} = Const {{.*}}dense<2.000000e+00> : tensor<f32>
// CHECK-NEXT: %[[C2:.*]], %{{.*}} = Const {{.*}}dense<3.000000e+00> : tensor<f32>
// CHECK-NEXT: %[[MUL:.*]], %{{.*}} = Mul(%[[C]], %[[C2]]) name("mul2/Mul")
// CHECK-NEXT: %[[MUL2:.*]], %{{.*}} = Mul(%x, %[[MUL]]) name("mul2")
// CHECK-NEXT: return(%[[MUL2]])
tfg.func @regroup_scales(%x: tensor<2xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<2.0> : tensor<f32>} : () -> (tensor<f32>)
  %mul, %mul.ctl = Mul(%x, %c) name("mul") : (tensor<2xf32>, tensor<f32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<3.0> : tensor<f32>} : () -> (tensor<f32>)
  %mul2, %mul2.ctl = Mul(%mul, %c2) name("mul2") : (tensor<*xf32>, tensor<f32>) -> (tensor<*xf32>)
  return(%mul2) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @float_sums_stay(
// CHECK: Add({{.*}}name("add2")
// FAST-LABEL: tfg.func @float_sums_stay(
// FAST: %[[C:.*]], %{{.*}} = Const {{.*}}dense<2.000000e+00> : tensor<f32>
// FAST-NEXT: %[[C2:.*]], %{{.*}} = Const {{.*}}dense<3.000000e+00> : tensor<f32>
// FAST-NEXT: %[[ADD:.*]], %{{.*}} = Add(%[[C]], %[[C2]]) name("add2/Add")
// FAST-NEXT: %[[ADD2:.*]], %{{.*}} = Add(%x, %[[ADD]]) name("add2")
// FAST-NEXT: return(%[[ADD2]])
tfg.func @float_sums_stay(%x: tensor<2xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<2.0> : tensor<f32>} : () -> (tensor<f32>)
  %add, %add.ctl = Add(%x, %c) name("add") : (tensor<2xf32>, tensor<f32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<3.0> : tensor<f32>} : () -> (tensor<f32>)
  // expected-remark @below {{regroup-constants does not apply: it may move a NaN or an infinity, or lose precision; see --fast-math}}
  %add2, %add2.ctl = Add(%add, %c2) name("add2") : (tensor<*xf32>, tensor<f32>) -> (tensor<*xf32>)
  return(%add2) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @opposed_scales_stay(
// CHECK: Mul({{.*}}name("mul2")
tfg.func @opposed_scales_stay(%x: tensor<2xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<1024.0> : tensor<f32>} : () -> (tensor<f32>)
  %mul, %mul.ctl = Mul(%x, %c) name("mul") : (tensor<2xf32>, tensor<f32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<0.25> : tensor<f32>} : () -> (tensor<f32>)
  // expected-remark @below {{regroup-constants does not apply: it may move a NaN or an infinity, or lose precision; see --fast-math}}
  %mul2, %mul2.ctl = Mul(%mul, %c2) name("mul2") : (tensor<*xf32>, tensor<f32>) -> (tensor<*xf32>)
  return(%mul2) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @scaled_vector_before_add_stays(
// CHECK: Mul({{.*}}name("mul")
// CHECK: Mul({{.*}}name("mul2")
tfg.func @scaled_vector_before_add_stays(%x: tensor<2xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[0.25, 0.75]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  %mul, %mul.ctl = Mul(%x, %c) name("mul") : (tensor<2xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  %c2, %c2.ctl = Const name("c2") {dtype = f32, value = dense<0.5> : tensor<f32>} : () -> (tensor<f32>)
  // expected-remark @below {{regroup-constants does not apply: OpenCV could not read the sum that follows}}
  %mul2, %mul2.ctl = Mul(%mul, %c2) name("mul2") : (tensor<*xf32>, tensor<f32>) -> (tensor<*xf32>)
  %add, %add.ctl = Add(%x, %mul2) name("add") : (tensor<2xf32>, tensor<*xf32>) -> (tensor<*xf32>)
  return(%add) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @shared_sum_stays(
// CHECK: Add({{.*}}name("add2")
tfg.func @shared_sum_stays(%x: tensor<2xi32> {tfg.name = "x"}) -> (tensor<*xi32>, tensor<*xi32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<2> : tensor<i32>} : () -> (tensor<i32>)
  %add, %add.ctl = Add(%x, %c) name("add") : (tensor<2xi32>, tensor<i32>) -> (tensor<*xi32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<3> : tensor<i32>} : () -> (tensor<i32>)
  // expected-remark @below {{regroup-constants does not apply: the inner node has other users}}
  %add2, %add2.ctl = Add(%add, %c2) name("add2") : (tensor<*xi32>, tensor<i32>) -> (tensor<*xi32>)
  return(%add, %add2) : tensor<*xi32>, tensor<*xi32>
}

// -----

// CHECK-LABEL: tfg.func @constants_that_broadcast_stay(
// CHECK: Add({{.*}}name("add2")
tfg.func @constants_that_broadcast_stay(%x: tensor<2xi32> {tfg.name = "x"}) -> (tensor<*xi32>) {
  %c, %c.ctl = Const name("c") {dtype = i32, value = dense<[1, 2]> : tensor<2xi32>} : () -> (tensor<2xi32>)
  %add, %add.ctl = Add(%x, %c) name("add") : (tensor<2xi32>, tensor<2xi32>) -> (tensor<*xi32>)
  %c2, %c2.ctl = Const name("c2") {dtype = i32, value = dense<[[3], [4]]> : tensor<2x1xi32>} : () -> (tensor<2x1xi32>)
  // expected-remark @below {{regroup-constants does not apply: the constants would broadcast each other}}
  %add2, %add2.ctl = Add(%add, %c2) name("add2") : (tensor<*xi32>, tensor<2x1xi32>) -> (tensor<*xi32>)
  return(%add2) : tensor<*xi32>
}

// -----

// CHECK-LABEL: tfg.func @use_square(
// CHECK: %[[MUL:.*]], %{{.*}} = Square(%x) name("mul")
// CHECK-NEXT: return(%[[MUL]])
tfg.func @use_square(%x: tensor<2xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %mul, %mul.ctl = Mul(%x, %x) name("mul") : (tensor<2xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  return(%mul) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @use_squared_difference(
// CHECK: %[[SQUARE:.*]], %{{.*}} = SquaredDifference(%x, %y) name("square")
// CHECK-NEXT: return(%[[SQUARE]])
tfg.func @use_squared_difference(%x: tensor<2xf32> {tfg.name = "x"}, %y: tensor<2xf32> {tfg.name = "y"}) -> (tensor<*xf32>) {
  %sub, %sub.ctl = Sub(%x, %y) name("sub") : (tensor<2xf32>, tensor<2xf32>) -> (tensor<*xf32>)
  %square, %square.ctl = Square(%sub) name("square") : (tensor<*xf32>) -> (tensor<*xf32>)
  return(%square) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @expand_power(
// CHECK: %[[SQUARE:.*]], %{{.*}} = Square(%x) name("pow/Square")
// CHECK-NEXT: %[[POW:.*]], %{{.*}} = Mul(%x, %[[SQUARE]]) name("pow")
// CHECK-NEXT: return(%[[POW]])
tfg.func @expand_power(%x: tensor<2xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<3.0> : tensor<f32>} : () -> (tensor<f32>)
  %pow, %pow.ctl = Pow(%x, %c) name("pow") : (tensor<2xf32>, tensor<f32>) -> (tensor<*xf32>)
  return(%pow) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @broadcasting_power_stays(
// CHECK: Pow({{.*}}name("pow")
tfg.func @broadcasting_power_stays(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<[2.0, 2.0]> : tensor<2xf32>} : () -> (tensor<2xf32>)
  // expected-remark @below {{expand-power does not apply: the constant may broadcast the other operand}}
  %pow, %pow.ctl = Pow(%x, %c) name("pow") : (tensor<f32>, tensor<2xf32>) -> (tensor<*xf32>)
  return(%pow) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @root_stays(
// CHECK: Pow({{.*}}name("pow")
// FAST-LABEL: tfg.func @root_stays(
// FAST: %[[POW:.*]], %{{.*}} = Sqrt(%x) name("pow")
// FAST-NEXT: return(%[[POW]])
tfg.func @root_stays(%x: tensor<2xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %c, %c.ctl = Const name("c") {dtype = f32, value = dense<0.5> : tensor<f32>} : () -> (tensor<f32>)
  // expected-remark @below {{expand-power does not apply: it may move a NaN or an infinity, or lose precision; see --fast-math}}
  %pow, %pow.ctl = Pow(%x, %c) name("pow") : (tensor<2xf32>, tensor<f32>) -> (tensor<*xf32>)
  return(%pow) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @invert_comparison(
// CHECK: %[[LOGICAL_NOT:.*]], %{{.*}} = GreaterEqual(%x, %y) name("logical_not")
// CHECK-NEXT: return(%[[LOGICAL_NOT]])
tfg.func @invert_comparison(%x: tensor<2xi32> {tfg.name = "x"}, %y: tensor<2xi32> {tfg.name = "y"}) -> (tensor<*xi1>) {
  %less, %less.ctl = Less(%x, %y) name("less") : (tensor<2xi32>, tensor<2xi32>) -> (tensor<*xi1>)
  %logical_not, %logical_not.ctl = LogicalNot(%less) name("logical_not") : (tensor<*xi1>) -> (tensor<*xi1>)
  return(%logical_not) : tensor<*xi1>
}

// -----

// CHECK-LABEL: tfg.func @float_comparison_stays(
// CHECK: LogicalNot({{.*}}name("logical_not")
// FAST-LABEL: tfg.func @float_comparison_stays(
// FAST: %[[LOGICAL_NOT:.*]], %{{.*}} = GreaterEqual(%x, %y) name("logical_not")
// FAST-NEXT: return(%[[LOGICAL_NOT]])
tfg.func @float_comparison_stays(%x: tensor<2xf32> {tfg.name = "x"}, %y: tensor<2xf32> {tfg.name = "y"}) -> (tensor<*xi1>) {
  %less, %less.ctl = Less(%x, %y) name("less") : (tensor<2xf32>, tensor<2xf32>) -> (tensor<*xi1>)
  // expected-remark @below {{invert-comparison does not apply: it may move a NaN or an infinity, or lose precision; see --fast-math}}
  %logical_not, %logical_not.ctl = LogicalNot(%less) name("logical_not") : (tensor<*xi1>) -> (tensor<*xi1>)
  return(%logical_not) : tensor<*xi1>
}

// -----

// CHECK-LABEL: tfg.func @shared_comparison_stays(
// CHECK: LogicalNot({{.*}}name("logical_not")
tfg.func @shared_comparison_stays(%x: tensor<2xf32> {tfg.name = "x"}, %y: tensor<2xf32> {tfg.name = "y"}) -> (tensor<*xi1>, tensor<*xi1>) {
  %equal, %equal.ctl = Equal(%x, %y) name("equal") : (tensor<2xf32>, tensor<2xf32>) -> (tensor<*xi1>)
  // expected-remark @below {{invert-comparison does not apply: the comparison has other users}}
  %logical_not, %logical_not.ctl = LogicalNot(%equal) name("logical_not") : (tensor<*xi1>) -> (tensor<*xi1>)
  return(%equal, %logical_not) : tensor<*xi1>, tensor<*xi1>
}

// -----

// CHECK-LABEL: tfg.func @log_of_softmax_stays(
// CHECK: Log({{.*}}name("log")
// FAST-LABEL: tfg.func @log_of_softmax_stays(
// FAST: %[[LOG:.*]], %{{.*}} = LogSoftmax(%x) name("log")
// FAST-NEXT: return(%[[LOG]])
tfg.func @log_of_softmax_stays(%x: tensor<2x3xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %softmax, %softmax.ctl = Softmax(%x) name("softmax") : (tensor<2x3xf32>) -> (tensor<*xf32>)
  // expected-remark @below {{use-log-softmax does not apply: it may move a NaN or an infinity, or lose precision; see --fast-math}}
  %log, %log.ctl = Log(%softmax) name("log") : (tensor<*xf32>) -> (tensor<*xf32>)
  return(%log) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @merge_casts(
// CHECK: %[[CAST2:.*]], %{{.*}} = Cast(%x) name("cast2")
// CHECK-NEXT: return(%[[CAST2]])
tfg.func @merge_casts(%x: tensor<2xf16> {tfg.name = "x"}) -> (tensor<*xf64>) {
  %cast, %cast.ctl = Cast(%x) name("cast") {SrcT = f16, DstT = f32} : (tensor<2xf16>) -> (tensor<*xf32>)
  %cast2, %cast2.ctl = Cast(%cast) name("cast2") {SrcT = f32, DstT = f64} : (tensor<*xf32>) -> (tensor<*xf64>)
  return(%cast2) : tensor<*xf64>
}

// -----

// CHECK-LABEL: tfg.func @narrowing_cast_stays(
// CHECK: Cast({{.*}}name("cast2")
tfg.func @narrowing_cast_stays(%x: tensor<2xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %cast, %cast.ctl = Cast(%x) name("cast") {SrcT = f32, DstT = f16} : (tensor<2xf32>) -> (tensor<*xf16>)
  // expected-remark @below {{merge-casts does not apply: the first cast may change a value}}
  %cast2, %cast2.ctl = Cast(%cast) name("cast2") {SrcT = f16, DstT = f32} : (tensor<*xf16>) -> (tensor<*xf32>)
  return(%cast2) : tensor<*xf32>
}

// -----

// CHECK-LABEL: tfg.func @merge_bitcasts(
// CHECK: %[[BITCAST2:.*]], %{{.*}} = Bitcast(%x) name("bitcast2")
// CHECK-NEXT: return(%[[BITCAST2]])
tfg.func @merge_bitcasts(%x: tensor<2xf32> {tfg.name = "x"}) -> (tensor<*xui32>) {
  %bitcast, %bitcast.ctl = Bitcast(%x) name("bitcast") {type = i32} : (tensor<2xf32>) -> (tensor<*xi32>)
  %bitcast2, %bitcast2.ctl = Bitcast(%bitcast) name("bitcast2") {type = ui32} : (tensor<*xi32>) -> (tensor<*xui32>)
  return(%bitcast2) : tensor<*xui32>
}

// -----

// CHECK-LABEL: tfg.func @resizing_bitcast_stays(
// CHECK: Bitcast({{.*}}name("bitcast2")
tfg.func @resizing_bitcast_stays(%x: tensor<2xf32> {tfg.name = "x"}) -> (tensor<*xi32>) {
  %bitcast, %bitcast.ctl = Bitcast(%x) name("bitcast") {type = i8} : (tensor<2xf32>) -> (tensor<*xi8>)
  // expected-remark @below {{merge-bitcasts does not apply: the first Bitcast changes the shape}}
  %bitcast2, %bitcast2.ctl = Bitcast(%bitcast) name("bitcast2") {type = i32} : (tensor<*xi8>) -> (tensor<*xi32>)
  return(%bitcast2) : tensor<*xi32>
}

// -----

// CHECK-LABEL: tfg.func @drop_lone_sum(
// CHECK: return(%x)
tfg.func @drop_lone_sum(%x: tensor<2xf32> {tfg.name = "x"}) -> (tensor<*xf32>) {
  %add_n, %add_n.ctl = AddN(%x) name("add_n") {N = 1} : (tensor<2xf32>) -> (tensor<*xf32>)
  return(%add_n) : tensor<*xf32>
}

// -----

// A Merge that reads an Enter would be taken for the head of a loop.
// CHECK-LABEL: tfg.func @merge_does_not_read_enter(
// CHECK: %[[ENTER:.*]], %{{.*}} = Enter(%x)
// CHECK-NEXT: %[[COPY:.*]], %{{.*}} = Identity(%[[ENTER]])
// CHECK-NEXT: Merge(%[[COPY]])
tfg.func @merge_does_not_read_enter(%x: tensor<f32> {tfg.name = "x"}) -> (tensor<f32>) {
  %enter, %enter.ctl = Enter(%x) name("enter") {frame_name = "loop", is_constant = true} : (tensor<f32>) -> (tensor<f32>)
  %sum, %sum.ctl = AddN(%enter) name("sum") {N = 1} : (tensor<f32>) -> (tensor<f32>)
  %merge:2, %merge.ctl = Merge(%sum) name("merge") {N = 1} : (tensor<f32>) -> (tensor<f32>, tensor<i32>)
  return(%merge#0) : tensor<f32>
}
