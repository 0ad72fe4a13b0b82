module {
  tfg.graph #tf_type.version<producer = 2474, min_consumer = 12> {
    %Placeholder, %ctl = Placeholder name("x") {dtype = f32, shape = #tf_type.shape<-1>} : () -> (tensor<*xf32>)
    %Const, %ctl_0 = Const name("while/Const") {dtype = i32, value = dense<0> : tensor<i32>} : () -> (tensor<*xi32>)
    %Enter, %ctl_1 = Enter(%Const) name("while/Enter") {T = i32, frame_name = "while/while_context", is_constant = false, parallel_iterations = 10 : i64} : (tensor<*xi32>) -> (tensor<*xi32>)
    %Enter_2, %ctl_3 = Enter(%Placeholder) name("while/Enter_1") {T = f32, frame_name = "while/while_context", is_constant = false, parallel_iterations = 10 : i64} : (tensor<*xf32>) -> (tensor<*xf32>)
    %Merge:2, %ctl_4 = Merge(%Enter, %NextIteration) name("while/Merge") {N = 2 : i64, T = i32} : (tensor<*xi32>, tensor<*xi32>) -> (tensor<*xi32>, tensor<*xi32>)
    %Merge_5:2, %ctl_6 = Merge(%Enter_2, %NextIteration_45) name("while/Merge_1") {N = 2 : i64, T = f32} : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>, tensor<*xi32>)
    %Const_7, %ctl_8 = Const [%ctl_4] name("while/Less/y") {dtype = i32, value = dense<4> : tensor<i32>} : () -> (tensor<*xi32>)
    %Less, %ctl_9 = Less(%Merge#0, %Const_7) name("while/Less") {T = i32} : (tensor<*xi32>, tensor<*xi32>) -> (tensor<*xi1>)
    %LoopCond, %ctl_10 = LoopCond(%Less) name("while/LoopCond") : (tensor<*xi1>) -> (tensor<*xi1>)
    %Switch:2, %ctl_11 = Switch(%Merge#0, %LoopCond) name("while/Switch") {T = i32, _class = ["loc:@while/Merge"]} : (tensor<*xi32>, tensor<*xi1>) -> (tensor<*xi32>, tensor<*xi32>)
    %Switch_12:2, %ctl_13 = Switch(%Merge_5#0, %LoopCond) name("while/Switch_1") {T = f32, _class = ["loc:@while/Merge_1"]} : (tensor<*xf32>, tensor<*xi1>) -> (tensor<*xf32>, tensor<*xf32>)
    %Identity, %ctl_14 = Identity(%Switch#1) name("while/Identity") {T = i32} : (tensor<*xi32>) -> (tensor<*xi32>)
    %Identity_15, %ctl_16 = Identity(%Switch_12#1) name("while/Identity_1") {T = f32} : (tensor<*xf32>) -> (tensor<*xf32>)
    %Const_17, %ctl_18 = Const [%ctl_14] name("while/add/y") {dtype = i32, value = dense<1> : tensor<i32>} : () -> (tensor<*xi32>)
    %AddV2, %ctl_19 = AddV2(%Identity, %Const_17) name("while/add") {T = i32} : (tensor<*xi32>, tensor<*xi32>) -> (tensor<*xi32>)
    %Const_20, %ctl_21 = Const [%ctl_14] name("while/Greater/y") {dtype = i32, value = dense<1> : tensor<i32>} : () -> (tensor<*xi32>)
    %Greater, %ctl_22 = Greater(%Identity, %Const_20) name("while/Greater") {T = i32} : (tensor<*xi32>, tensor<*xi32>) -> (tensor<*xi1>)
    %Switch_23:2, %ctl_24 = Switch(%Greater, %Greater) name("while/cond/Switch") {T = i1} : (tensor<*xi1>, tensor<*xi1>) -> (tensor<*xi1>, tensor<*xi1>)
    %Identity_25, %ctl_26 = Identity(%Switch_23#1) name("while/cond/switch_t") {T = i1} : (tensor<*xi1>) -> (tensor<*xi1>)
    %Identity_27, %ctl_28 = Identity(%Switch_23#0) name("while/cond/switch_f") {T = i1} : (tensor<*xi1>) -> (tensor<*xi1>)
    %Identity_29, %ctl_30 = Identity(%Greater) name("while/cond/pred_id") {T = i1} : (tensor<*xi1>) -> (tensor<*xi1>)
    %Const_31, %ctl_32 = Const [%ctl_26] name("while/cond/mul/y") {dtype = f32, value = dense<2.000000e+00> : tensor<f32>} : () -> (tensor<*xf32>)
    %Mul, %ctl_33 = Mul(%Switch_34#1, %Const_31) name("while/cond/mul") {T = f32} : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
    %Switch_34:2, %ctl_35 = Switch(%Identity_15, %Identity_29) name("while/cond/mul/Switch") {T = f32, _class = ["loc:@while/Identity_1"]} : (tensor<*xf32>, tensor<*xi1>) -> (tensor<*xf32>, tensor<*xf32>)
    %Const_36, %ctl_37 = Const [%ctl_28] name("while/cond/add/y") {dtype = f32, value = dense<1.000000e+00> : tensor<f32>} : () -> (tensor<*xf32>)
    %AddV2_38, %ctl_39 = AddV2(%Switch_40#0, %Const_36) name("while/cond/add") {T = f32} : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
    %Switch_40:2, %ctl_41 = Switch(%Identity_15, %Identity_29) name("while/cond/add/Switch") {T = f32, _class = ["loc:@while/Identity_1"]} : (tensor<*xf32>, tensor<*xi1>) -> (tensor<*xf32>, tensor<*xf32>)
    %Merge_42:2, %ctl_43 = Merge(%AddV2_38, %Mul) name("while/cond/Merge") {N = 2 : i64, T = f32} : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>, tensor<*xi32>)
    %NextIteration, %ctl_44 = NextIteration(%AddV2) name("while/NextIteration") {T = i32} : (tensor<*xi32>) -> (tensor<*xi32>)
    %NextIteration_45, %ctl_46 = NextIteration(%Merge_42#0) name("while/NextIteration_1") {T = f32} : (tensor<*xf32>) -> (tensor<*xf32>)
    %Exit, %ctl_47 = Exit(%Switch#0) name("while/Exit") {T = i32} : (tensor<*xi32>) -> (tensor<*xi32>)
    %Exit_48, %ctl_49 = Exit(%Switch_12#0) name("while/Exit_1") {T = f32} : (tensor<*xf32>) -> (tensor<*xf32>)
    %Size, %ctl_50 = Size(%Exit_48) name("Size") {T = f32, out_type = i32} : (tensor<*xf32>) -> (tensor<*xi32>)
    %outs, %ctl_51 = StatelessCase(%Size, %Exit_48) name("y/indexed_case") {Tin = [f32], Tout = [f32], _lower_using_switch_merge = true, _read_only_resource_inputs = [], branches = [#tf_type.func<@y_indexed_case_branch0_173, {}>, #tf_type.func<@y_indexed_case_branch1_174, {}>], output_shapes = [#tf_type.shape<-1>]} : (tensor<*xi32>, tensor<*xf32>) -> (tensor<*xf32>)
    %Identity_52, %ctl_53 = Identity(%outs) name("y/indexed_case/Identity") {T = f32} : (tensor<*xf32>) -> (tensor<*xf32>)
  }
  tfg.func @y_indexed_case_branch0_173(%while_exit_1_0: tensor<*xf32> {tf._output_shapes = [#tf_type.shape<-1>], tf._user_specified_name = "while/Exit_1", tfg.name = "while_exit_1_0"})
       -> (tensor<*xf32> {tfg.name = "while_exit_1"})
   attributes {tf._construction_context = "kEagerRuntime"} {
    return(%while_exit_1_0) : tensor<*xf32>
  }
  tfg.func @y_indexed_case_branch1_174(%neg_while_exit_1: tensor<*xf32> {tf._output_shapes = [#tf_type.shape<-1>], tf._user_specified_name = "while/Exit_1", tfg.name = "neg_while_exit_1"})
       -> (tensor<*xf32> {tfg.name = "neg"})
   attributes {tf._construction_context = "kEagerRuntime"} {
    %Neg, %ctl = Neg(%neg_while_exit_1) name("Neg") {T = f32} : (tensor<*xf32>) -> (tensor<*xf32>)
    return(%Neg) : tensor<*xf32>
  }
}
