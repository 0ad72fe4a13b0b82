// RUN: tfg-opt %s | tfg-opt | FileCheck %s
// RUN: tfg-opt %s --emit-bytecode | tfg-opt | FileCheck %s
// RUN: tfg-opt %s --mlir-print-op-generic | tfg-opt | FileCheck %s

// CHECK-LABEL: tfg.func private @named(%left: tensor<f32> {tfg.name = "left"},
// CHECK-NEXT: %_0: tensor<f32> {tfg.name = "0"})
// CHECK-NEXT: -> (tensor<*xf32> {tfg.name = "sum"})
// CHECK-NEXT: attributes {gradient = @nothing, is_stateful} {
// CHECK-NEXT: %AddV2, %ctl = AddV2(%left, %_0) [%left.ctl]
// CHECK-NEXT: return(%AddV2) [%ctl {tfg.name = "done"}, %_0.ctl] : tensor<f32>
tfg.func private @named(%a: tensor<f32> {tfg.name = "left"}, %b: tensor<f32> {tfg.name = "0"})
    -> (tensor<*xf32> {tfg.name = "sum"}) attributes {is_stateful, gradient = @nothing} {
  %sum, %c = AddV2(%a, %b) [%a.ctl] : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return(%sum) [%c {tfg.name = "done"}, %b.ctl] : tensor<f32>
}

// CHECK-LABEL: tfg.func @nothing()
// CHECK: return{{$}}
tfg.func @nothing() {
  return : () -> ()
}

// CHECK-LABEL: tfg.func generic @any_type(
// CHECK: %[[PART:.*]] = get_result(%Split) "output" : 1
// CHECK-NEXT: return(%[[PART]]) : !tf_type.tensor
tfg.func generic @any_type(%x: !tf_type.tensor) -> (!tf_type.tensor) {
  %all, %c = Split(%x) {T = #tf_type.placeholder<"T">} : (!tf_type.tensor) -> !tf_type.tensor
  %part = get_result(%all) "output" : 1
  return(%part) : !tf_type.tensor
}

// A returned type need only be compatible with the signature's.
// CHECK-LABEL: tfg.func @compatible(
tfg.func @compatible(%shape: tensor<2x?xf32>, %ref: tensor<!tf_type.f32ref>,
                     %handle: tensor<!tf_type.resource>, %list: tensor<!tf_type.variant<tensor<f32>>>)
    -> (tensor<?x3xf32>, tensor<f32>, tensor<!tf_type.resource<tensor<f32>>>,
        tensor<!tf_type.variant<tensor<i32>>>) {
  return(%shape, %ref, %handle, %list) : tensor<2x?xf32>, tensor<!tf_type.f32ref>,
      tensor<!tf_type.resource>, tensor<!tf_type.variant<tensor<f32>>>
}
