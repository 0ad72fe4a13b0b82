// RUN: tfg-opt %s -split-input-file -tfg-shape-inference | FileCheck %s

// The batch cancels in a Reshape, although it is not known.
// CHECK-LABEL: module @symbols
module @symbols {
  tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
    %x, %x.ctl = Placeholder name("x") {shape = #tf_type.shape<?x4x8>} : () -> (tensor<*xf32>)
    %other, %other.ctl = Placeholder name("other") {shape = #tf_type.shape<?x4x8>} : () -> (tensor<*xf32>)
    %zero, %zero.ctl = Const name("zero") {value = dense<0> : tensor<1xi32>} : () -> (tensor<1xi32>)
    %one, %one.ctl = Const name("one") {value = dense<1> : tensor<1xi32>} : () -> (tensor<1xi32>)
    %rest, %rest.ctl = Const name("rest") {value = dense<-1> : tensor<i32>} : () -> (tensor<i32>)
    // CHECK: name("shape") {{.*}}-> (tensor<3xi32>)
    %shape, %shape.ctl = Shape(%x) name("shape") : (tensor<*xf32>) -> (tensor<*xi32>)
    // CHECK: name("batch") {{.*}}-> (tensor<i32>)
    %batch, %batch.ctl = StridedSlice(%shape, %zero, %one, %one) name("batch") {shrink_axis_mask = 1} : (tensor<*xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> (tensor<*xi32>)
    %target, %target.ctl = Pack(%batch, %rest) name("target") {N = 2} : (tensor<*xi32>, tensor<i32>) -> (tensor<*xi32>)
    // CHECK: name("same_batch") {{.*}}-> (tensor<?x32xf32>)
    %a, %a.ctl = Reshape(%x, %target) name("same_batch") : (tensor<*xf32>, tensor<*xi32>) -> (tensor<*xf32>)
    // CHECK: name("other_batch") {{.*}}-> (tensor<?x?xf32>)
    %b, %b.ctl = Reshape(%other, %target) name("other_batch") : (tensor<*xf32>, tensor<*xi32>) -> (tensor<*xf32>)
  }
}

// -----

// CHECK-LABEL: module @node_that_must_fail
module @node_that_must_fail {
  tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<2xf32>)
    %y, %y.ctl = Placeholder name("y") : () -> (tensor<3xf32>)
    // CHECK: name("sum") {{.*}}-> (tensor<*xf32>)
    %sum, %sum.ctl = Add(%x, %y) name("sum") : (tensor<2xf32>, tensor<3xf32>) -> (tensor<*xf32>)
  }
}

// -----

// Until version 22 an empty shape also meant an unknown one.
// CHECK-LABEL: module @producer_21
module @producer_21 {
  tfg.graph #tf_type.version<producer = 21, min_consumer = 0> {
    // CHECK: name("x") {{.*}}-> (tensor<*xf32>)
    %x, %x.ctl = Placeholder name("x") {shape = #tf_type.shape<>} : () -> (tensor<*xf32>)
  }
}

// -----

// CHECK-LABEL: module @producer_22
module @producer_22 {
  tfg.graph #tf_type.version<producer = 22, min_consumer = 0> {
    // CHECK: name("x") {{.*}}-> (tensor<f32>)
    %x, %x.ctl = Placeholder name("x") {shape = #tf_type.shape<>} : () -> (tensor<*xf32>)
  }
}

// -----

// CHECK-LABEL: module @variables
module @variables {
  tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
    // CHECK: name("legacy") {{.*}}-> (tensor<*x!tf_type.f32ref>)
    %legacy, %legacy.ctl = Variable name("legacy") {dtype = f32, shape = #tf_type.shape<>} : () -> (tensor<*x!tf_type.f32ref>)
    // CHECK: name("ref") {{.*}}-> (tensor<!tf_type.f32ref>)
    %ref, %ref.ctl = VariableV2 name("ref") {dtype = f32, shape = #tf_type.shape<>} : () -> (tensor<*x!tf_type.f32ref>)
    %handle, %handle.ctl = VarHandleOp name("handle") {dtype = f32, shape = #tf_type.shape<3x?>} : () -> (tensor<*x!tf_type.resource>)
    // CHECK: name("read") {{.*}}-> (tensor<3x?xf32>)
    %read, %read.ctl = ReadVariableOp(%handle) name("read") {dtype = f32} : (tensor<*x!tf_type.resource>) -> (tensor<*xf32>)
  }
}

// -----

// CHECK-LABEL: module @switch_and_merge
module @switch_and_merge {
  tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
    %p, %p.ctl = Placeholder name("p") : () -> (tensor<i1>)
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<2x3xf32>)
    %axis, %axis.ctl = Const name("axis") {value = dense<0> : tensor<i32>} : () -> (tensor<i32>)
    // CHECK: name("switch") {{.*}}-> (tensor<2x3xf32>, tensor<2x3xf32>)
    %s:2, %s.ctl = Switch(%x, %p) name("switch") : (tensor<2x3xf32>, tensor<i1>) -> (tensor<*xf32>, tensor<*xf32>)
    %twice, %twice.ctl = ConcatV2(%s#1, %s#1, %axis) name("twice") {N = 2} : (tensor<*xf32>, tensor<*xf32>, tensor<i32>) -> (tensor<*xf32>)
    // CHECK: name("merge") {{.*}}-> (tensor<?x3xf32>, tensor<i32>)
    %m:2, %m.ctl = Merge(%s#0, %twice) name("merge") {N = 2} : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>, tensor<*xi32>)
  }
}

// -----

// Only the size that grows is given up.
// CHECK-LABEL: module @v1_loop
module @v1_loop {
  tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
    %p, %p.ctl = Placeholder name("p") : () -> (tensor<i1>)
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<2x3xf32>)
    %axis, %axis.ctl = Const name("axis") {value = dense<0> : tensor<i32>} : () -> (tensor<i32>)
    %enter, %enter.ctl = Enter(%x) name("enter") {frame_name = "loop"} : (tensor<2x3xf32>) -> (tensor<*xf32>)
    // CHECK: name("merge") {{.*}}-> (tensor<?x3xf32>, tensor<i32>)
    %m:2, %m.ctl = Merge(%enter, %next) name("merge") {N = 2} : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>, tensor<*xi32>)
    %s:2, %s.ctl = Switch(%m#0, %p) name("switch") : (tensor<*xf32>, tensor<i1>) -> (tensor<*xf32>, tensor<*xf32>)
    %twice, %twice.ctl = ConcatV2(%s#1, %s#1, %axis) name("twice") {N = 2} : (tensor<*xf32>, tensor<*xf32>, tensor<i32>) -> (tensor<*xf32>)
    %next, %next.ctl = NextIteration(%twice) name("next") : (tensor<*xf32>) -> (tensor<*xf32>)
    // CHECK: name("exit") {{.*}}-> (tensor<?x3xf32>)
    %exit, %exit.ctl = Exit(%s#0) name("exit") : (tensor<*xf32>) -> (tensor<*xf32>)
  }
}

// -----

// CHECK-LABEL: module @functions
module @functions {
  tfg.graph #tf_type.version<producer = 1000, min_consumer = 0> {
    %p, %p.ctl = Placeholder name("p") : () -> (tensor<i1>)
    %x, %x.ctl = Placeholder name("x") : () -> (tensor<2x3xf32>)
    %y, %y.ctl = Placeholder name("y") : () -> (tensor<5x3xf32>)
    // Each call has the shapes that follow from its own arguments.
    // CHECK: name("call_x") {{.*}}-> (tensor<4x3xf32>)
    %a, %a.ctl = PartitionedCall(%x) name("call_x") {Tin = [f32], Tout = [f32], f = #tf_type.func<@twice, {}>} : (tensor<2x3xf32>) -> (tensor<*xf32>)
    // CHECK: name("call_y") {{.*}}-> (tensor<10x3xf32>)
    %b, %b.ctl = twice(%y) name("call_y") : (tensor<5x3xf32>) -> (tensor<*xf32>)
    // CHECK: name("if") {{.*}}-> (tensor<?x3xf32>)
    %c, %c.ctl = If(%p, %x) name("if") {Tcond = i1, Tin = [f32], Tout = [f32], then_branch = #tf_type.func<@twice, {}>, else_branch = #tf_type.func<@negate, {}>} : (tensor<i1>, tensor<2x3xf32>) -> (tensor<*xf32>)
    // CHECK: name("growing_loop") {{.*}}-> (tensor<?x3xf32>)
    %d, %d.ctl = While(%x) name("growing_loop") {T = [f32], cond = #tf_type.func<@condition, {}>, body = #tf_type.func<@twice, {}>} : (tensor<2x3xf32>) -> (tensor<*xf32>)
    // CHECK: name("steady_loop") {{.*}}-> (tensor<2x3xf32>)
    %e, %e.ctl = While(%x) name("steady_loop") {T = [f32], cond = #tf_type.func<@condition, {}>, body = #tf_type.func<@negate, {}>} : (tensor<2x3xf32>) -> (tensor<*xf32>)
  }

  // A body has the shapes that all its callers share.
  // CHECK: tfg.func @twice(%{{.*}}: tensor<?x3xf32>
  tfg.func @twice(%x: tensor<*xf32> {tfg.name = "x"}) -> (tensor<*xf32> {tfg.name = "y"}) {
    %axis, %axis.ctl = Const name("axis") {value = dense<0> : tensor<i32>} : () -> (tensor<i32>)
    %y, %y.ctl = ConcatV2(%x, %x, %axis) name("y") {N = 2} : (tensor<*xf32>, tensor<*xf32>, tensor<i32>) -> (tensor<*xf32>)
    return(%y) : tensor<*xf32>
  }
  // CHECK: tfg.func @negate(%{{.*}}: tensor<2x3xf32>
  tfg.func @negate(%x: tensor<*xf32> {tfg.name = "x"}) -> (tensor<*xf32> {tfg.name = "y"}) {
    %y, %y.ctl = Neg(%x) name("y") : (tensor<*xf32>) -> (tensor<*xf32>)
    return(%y) : tensor<*xf32>
  }
  tfg.func @condition(%x: tensor<*xf32> {tfg.name = "x"}) -> (tensor<*xi1> {tfg.name = "y"}) {
    %y, %y.ctl = Decide(%x) name("y") : (tensor<*xf32>) -> (tensor<*xi1>)
    return(%y) : tensor<*xi1>
  }
}
