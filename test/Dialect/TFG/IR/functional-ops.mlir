// RUN: tfg-opt %s | tfg-opt | FileCheck %s
// RUN: tfg-opt %s --emit-bytecode | tfg-opt | FileCheck %s
// RUN: tfg-opt %s --mlir-print-op-generic | tfg-opt | FileCheck %s

tfg.func @same(%x: tensor<f32>) -> (tensor<f32>) {
  return(%x) : tensor<f32>
}

tfg.func @step(%i: tensor<i32>, %x: tensor<f32>) -> (tensor<f32>) {
  return(%x) : tensor<f32>
}

// CHECK-LABEL: tfg.func @ifs(
// CHECK: %outs{{.*}} = If(%p, %x) [%x.ctl] {Tin = [f32], else_branch = #tf_type.func<@absent, {}>, then_branch = #tf_type.func<@same, {}>} : (tensor<!tf_type.string>, tensor<f32>) -> (tensor<f32>)
// CHECK-NEXT: %outs{{.*}} = StatelessIf(%p, %x) [%x.ctl] {Tin = [f32], else_branch = #tf_type.func<@absent, {}>, then_branch = #tf_type.func<@same, {}>} : (tensor<!tf_type.string>, tensor<f32>) -> (tensor<f32>)
// CHECK-NEXT: %outs{{.*}} = StatefulIf(%p, %x) [%x.ctl] {Tin = [f32], else_branch = #tf_type.func<@absent, {}>, then_branch = #tf_type.func<@same, {}>} : (tensor<!tf_type.string>, tensor<f32>) -> (tensor<f32>)
tfg.func @ifs(%p: tensor<!tf_type.string> {tfg.name = "p"}, %x: tensor<f32> {tfg.name = "x"}) {
  %y0, %c0 = If(%p, %x) [%x.ctl] {Tin = [f32], else_branch = #tf_type.func<@absent, {}>, then_branch = #tf_type.func<@same, {}>} : (tensor<!tf_type.string>, tensor<f32>) -> (tensor<f32>)
  %y1, %c1 = StatelessIf(%p, %x) [%x.ctl] {Tin = [f32], else_branch = #tf_type.func<@absent, {}>, then_branch = #tf_type.func<@same, {}>} : (tensor<!tf_type.string>, tensor<f32>) -> (tensor<f32>)
  %y2, %c2 = StatefulIf(%p, %x) [%x.ctl] {Tin = [f32], else_branch = #tf_type.func<@absent, {}>, then_branch = #tf_type.func<@same, {}>} : (tensor<!tf_type.string>, tensor<f32>) -> (tensor<f32>)
  return
}

// CHECK-LABEL: tfg.func @cases(
// CHECK: %outs{{.*}} = Case(%i, %x) {Tout = [f32], branches = [#tf_type.func<@same, {}>]} : (tensor<i32>, tensor<f32>) -> (tensor<f32>)
// CHECK-NEXT: %outs{{.*}} = StatelessCase(%i, %x) {Tout = [f32], branches = [#tf_type.func<@same, {}>]} : (tensor<i32>, tensor<f32>) -> (tensor<f32>)
// CHECK-NEXT: %outs{{.*}} = StatefulCase(%i, %x) {Tout = [f32], branches = [#tf_type.func<@same, {}>]} : (tensor<i32>, tensor<f32>) -> (tensor<f32>)
tfg.func @cases(%i: tensor<i32> {tfg.name = "i"}, %x: tensor<f32> {tfg.name = "x"}) {
  %y0, %c0 = Case(%i, %x) {Tout = [f32], branches = [#tf_type.func<@same, {}>]} : (tensor<i32>, tensor<f32>) -> (tensor<f32>)
  %y1, %c1 = StatelessCase(%i, %x) {Tout = [f32], branches = [#tf_type.func<@same, {}>]} : (tensor<i32>, tensor<f32>) -> (tensor<f32>)
  %y2, %c2 = StatefulCase(%i, %x) {Tout = [f32], branches = [#tf_type.func<@same, {}>]} : (tensor<i32>, tensor<f32>) -> (tensor<f32>)
  return
}

// CHECK-LABEL: tfg.func @whiles(
// CHECK: %outs{{.*}} = While(%x) {T = [f32], body = #tf_type.func<@same, {}>, cond = #tf_type.func<@same, {}>, parallel_iterations = 3 : i64} : (tensor<f32>) -> (tensor<f32>)
// CHECK-NEXT: %outs{{.*}} = StatelessWhile(%x) {T = [f32], body = #tf_type.func<@same, {}>, cond = #tf_type.func<@same, {}>, parallel_iterations = 3 : i64} : (tensor<f32>) -> (tensor<f32>)
// CHECK-NEXT: %outs{{.*}} = StatefulWhile(%x) {T = [f32], body = #tf_type.func<@same, {}>, cond = #tf_type.func<@same, {}>, parallel_iterations = 3 : i64} : (tensor<f32>) -> (tensor<f32>)
tfg.func @whiles(%x: tensor<f32> {tfg.name = "x"}) {
  %y0, %c0 = While(%x) {T = [f32], body = #tf_type.func<@same, {}>, cond = #tf_type.func<@same, {}>, parallel_iterations = 3 : i64} : (tensor<f32>) -> (tensor<f32>)
  %y1, %c1 = StatelessWhile(%x) {T = [f32], body = #tf_type.func<@same, {}>, cond = #tf_type.func<@same, {}>, parallel_iterations = 3 : i64} : (tensor<f32>) -> (tensor<f32>)
  %y2, %c2 = StatefulWhile(%x) {T = [f32], body = #tf_type.func<@same, {}>, cond = #tf_type.func<@same, {}>, parallel_iterations = 3 : i64} : (tensor<f32>) -> (tensor<f32>)
  return
}

// CHECK-LABEL: tfg.func @for(
// CHECK: %outs{{.*}} = For(%i, %i, %i, %x) {T = [f32], body = #tf_type.func<@step, {}>} : (tensor<i32>, tensor<i32>, tensor<i32>, tensor<f32>) -> (tensor<f32>)
tfg.func @for(%i: tensor<i32> {tfg.name = "i"}, %x: tensor<f32> {tfg.name = "x"}) {
  %y0, %c0 = For(%i, %i, %i, %x) {T = [f32], body = #tf_type.func<@step, {}>} : (tensor<i32>, tensor<i32>, tensor<i32>, tensor<f32>) -> (tensor<f32>)
  return
}

// CHECK-LABEL: tfg.func @default_iterations(
// CHECK: parallel_iterations = 10 : i64, tfg.default_parallel_iterations}
tfg.func @default_iterations() {
  %c = While {body = #tf_type.func<@absent, {}>, cond = #tf_type.func<@absent, {}>}
  return
}
