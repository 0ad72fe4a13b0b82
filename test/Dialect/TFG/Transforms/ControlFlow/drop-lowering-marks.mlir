// RUN: tfg-opt %s -split-input-file -verify-diagnostics -tfg-drop-lowering-marks | FileCheck %s
// RUN: tfg-opt %s -split-input-file -tfg-optimize='skip=lowering-marks,inline fetches=if' 2>/dev/null | FileCheck %s

// CHECK-LABEL: module @no_effect
// CHECK: name("if")
// CHECK-NOT: _lower_using_switch_merge
module @no_effect {
  tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
    %p, %p.ctl = Placeholder name("p") {dtype = i1} : () -> (tensor<*xi1>)
    %if, %if.ctl = If(%p, %p) name("if") {Tcond = i1, Tin = [i1], Tout = [i1], _lower_using_switch_merge = true, else_branch = #tf_type.func<@keep, {}>, output_shapes = [], then_branch = #tf_type.func<@negate, {}>} : (tensor<*xi1>, tensor<*xi1>) -> (tensor<*xi1>)
  }
  tfg.func @keep(%x: tensor<*xi1> {tfg.name = "x"}) -> (tensor<*xi1> {tfg.name = "y"}) {
    return(%x) : tensor<*xi1>
  }
  tfg.func @negate(%x: tensor<*xi1> {tfg.name = "x"}) -> (tensor<*xi1> {tfg.name = "y"}) {
    %not, %not.ctl = LogicalNot(%x) name("not") : (tensor<*xi1>) -> (tensor<*xi1>)
    return(%not) : tensor<*xi1>
  }
}

// -----

// CHECK-LABEL: module @effect
// CHECK: name("if") {{.*}}_lower_using_switch_merge = true
module @effect {
  tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
    %p, %p.ctl = Placeholder name("p") {dtype = i1} : () -> (tensor<*xi1>)
    // expected-remark @below {{stays marked for lowering: 'custom' may have an effect}}
    %if, %if.ctl = If(%p, %p) name("if") {Tcond = i1, Tin = [i1], Tout = [i1], _lower_using_switch_merge = true, else_branch = #tf_type.func<@keep, {}>, output_shapes = [], then_branch = #tf_type.func<@custom, {}>} : (tensor<*xi1>, tensor<*xi1>) -> (tensor<*xi1>)
  }
  tfg.func @keep(%x: tensor<*xi1> {tfg.name = "x"}) -> (tensor<*xi1> {tfg.name = "y"}) {
    return(%x) : tensor<*xi1>
  }
  tfg.func @custom(%x: tensor<*xi1> {tfg.name = "x"}) -> (tensor<*xi1> {tfg.name = "y"}) {
    %custom, %custom.ctl = Custom(%x) name("custom") : (tensor<*xi1>) -> (tensor<*xi1>)
    return(%custom) : tensor<*xi1>
  }
}
