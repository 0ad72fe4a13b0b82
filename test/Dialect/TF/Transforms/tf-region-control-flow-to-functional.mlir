// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tf-region-control-flow-to-functional | FileCheck %s

!t = tensor<2xf32>
// CHECK-LABEL: func @nested
// CHECK: "tf.Case"(%arg1, %arg0, %arg2) <{branches = [@CaseRegion_branch, @[[OTHER:.*]]], is_stateless = false}> {_kept} :
// CHECK: func private @IfRegion_then_branch(%arg0: tensor<2xf32>)
// CHECK: func private @IfRegion_else_branch(%arg0: tensor<2xf32>)
// CHECK-NEXT: "tf.Const"
// CHECK: func private @CaseRegion_branch(%arg0: tensor<i1>, %arg1: tensor<2xf32>)
// CHECK-NEXT: "tf.If"(%arg0, %arg1) <{else_branch = @IfRegion_else_branch, is_stateless = true, then_branch = @IfRegion_then_branch}>
// CHECK: func private @[[OTHER]](
func.func @nested(%p: tensor<i1>, %i: tensor<i32>, %x: !t) -> !t {
  %one = "tf.Const"() {value = dense<1.0> : !t} : () -> !t
  %y = "tf.CaseRegion"(%i) ({
    %z = "tf.IfRegion"(%p) <{is_stateless = true}> ({
      "tf.Yield"(%x) : (!t) -> ()
    }, {
      "tf.Yield"(%one) : (!t) -> ()
    }) : (tensor<i1>) -> !t
    "tf.Yield"(%z) : (!t) -> ()
  }, {
    "tf.Yield"(%x) : (!t) -> ()
  }) {is_stateless = false, _kept, Tin = [], output_shapes = []} : (tensor<i32>) -> !t
  return %y : !t
}

// -----

!t = tensor<2xf32>
// CHECK-LABEL: func @loop
// CHECK-NEXT: %[[Y:.*]]:2 = "tf.While"(%arg1, %arg0)
// CHECK-NEXT: return %[[Y]]#0
// CHECK: func private @WhileRegion_cond
// CHECK-NEXT: return %arg1 :
// CHECK: func private @WhileRegion_body
// CHECK-NEXT: return %arg0, %arg1 :
func.func @loop(%p: tensor<i1>, %x: !t) -> !t {
  %y = "tf.WhileRegion"(%x) ({
  ^bb0(%v: !t):
    "tf.Yield"(%p, %v) : (tensor<i1>, !t) -> ()
  }, {
  ^bb0(%v: !t):
    "tf.Yield"(%v) : (!t) -> ()
  }) {is_stateless = true} : (!t) -> !t
  return %y : !t
}

// -----

func.func @condition_changes_a_value(%p: tensor<i1>) {
  // expected-error @below {{then nothing or its own arguments}}
  %y = "tf.WhileRegion"(%p) ({
  ^bb0(%v: tensor<i1>):
    "tf.Yield"(%v, %p) : (tensor<i1>, tensor<i1>) -> ()
  }, {
  ^bb0(%v: tensor<i1>):
    "tf.Yield"(%v) : (tensor<i1>) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> tensor<i1>
  return
}

// -----

func.func @one_branch(%p: tensor<i1>) {
  // expected-error @below {{cannot have 1 regions}}
  "tf.IfRegion"(%p) ({ "tf.Yield"() : () -> () }) {is_stateless = true} : (tensor<i1>) -> ()
  return
}

// -----

func.func @no_predicate() {
  // expected-error @below {{must have one operand}}
  "tf.CaseRegion"() ({ "tf.Yield"() : () -> () }) {is_stateless = true} : () -> ()
  return
}

// -----

func.func @empty_branch(%i: tensor<i32>) {
  // expected-error @below {{ends in tf.Yield}}
  "tf.CaseRegion"(%i) ({}) {is_stateless = true} : (tensor<i32>) -> ()
  return
}

// -----

func.func @too_many_results(%i: tensor<i32>) {
  // expected-error @below {{cannot take the results}}
  "tf.CaseRegion"(%i) ({ "tf.Yield"(%i) : (tensor<i32>) -> () }) {is_stateless = true} : (tensor<i32>) -> ()
  return
}
