module {
  tfg.graph #tf_type.version<producer = 2474, min_consumer = 12> {
    %Placeholder, %ctl = Placeholder name("x") {dtype = f32, shape = #tf_type.shape<-1>} : () -> (tensor<*xf32>)
    %Const, %ctl_0 = Const name("Const") {dtype = i32, value = dense<0> : tensor<i32>} : () -> (tensor<*xi32>)
    %Const_1, %ctl_2 = Const name("while/maximum_iterations") {dtype = i32, value = dense<-1> : tensor<i32>} : () -> (tensor<*xi32>)
    %Const_3, %ctl_4 = Const name("while/loop_counter") {dtype = i32, value = dense<0> : tensor<i32>} : () -> (tensor<*xi32>)
    %outs:4, %ctl_5 = StatelessWhile(%Const_3, %Const_1, %Const, %Placeholder) name("while") {T = [i32, i32, i32, f32], _lower_using_switch_merge = true, _num_original_outputs = 4 : i64, _read_only_resource_inputs = [], body = #tf_type.func<@while_body_5, {}>, cond = #tf_type.func<@while_cond_4, {}>, output_shapes = [#tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<-1>], parallel_iterations = 10 : i64} : (tensor<*xi32>, tensor<*xi32>, tensor<*xi32>, tensor<*xf32>) -> (tensor<*xi32>, tensor<*xi32>, tensor<*xi32>, tensor<*xf32>)
    %Identity, %ctl_6 = Identity(%outs#0) name("while/Identity") {T = i32} : (tensor<*xi32>) -> (tensor<*xi32>)
    %Identity_7, %ctl_8 = Identity(%outs#1) name("while/Identity_1") {T = i32} : (tensor<*xi32>) -> (tensor<*xi32>)
    %Identity_9, %ctl_10 = Identity(%outs#2) name("while/Identity_2") {T = i32} : (tensor<*xi32>) -> (tensor<*xi32>)
    %Identity_11, %ctl_12 = Identity(%outs#3) name("while/Identity_3") {T = f32} : (tensor<*xf32>) -> (tensor<*xf32>)
    %Size, %ctl_13 = Size(%Identity_11) name("Size") {T = f32, out_type = i32} : (tensor<*xf32>) -> (tensor<*xi32>)
    %outs_14, %ctl_15 = StatelessCase(%Size, %Identity_11) name("y/indexed_case") {Tin = [f32], Tout = [f32], _lower_using_switch_merge = true, _read_only_resource_inputs = [], branches = [#tf_type.func<@y_indexed_case_branch0_47, {}>, #tf_type.func<@y_indexed_case_branch1_48, {}>], output_shapes = [#tf_type.shape<-1>]} : (tensor<*xi32>, tensor<*xf32>) -> (tensor<*xf32>)
    %Identity_16, %ctl_17 = Identity(%outs_14) name("y/indexed_case/Identity") {T = f32} : (tensor<*xf32>) -> (tensor<*xf32>)
  }
  tfg.func @while_body_5(%while_loop_counter: tensor<*xi32> {tf._output_shapes = [#tf_type.shape<>], tf._user_specified_name = "while/loop_counter", tfg.name = "while_loop_counter"}, 
                         %while_maximum_iterations_0: tensor<*xi32> {tf._output_shapes = [#tf_type.shape<>], tf._user_specified_name = "while/maximum_iterations", tfg.name = "while_maximum_iterations_0"}, 
                         %placeholder: tensor<*xi32> {tf._output_shapes = [#tf_type.shape<>], tfg.name = "placeholder"}, 
                         %placeholder_1: tensor<*xf32> {tf._output_shapes = [#tf_type.shape<-1>], tfg.name = "placeholder_1"})
       -> (tensor<*xi32> {tfg.name = "add_1"}, 
           tensor<*xi32> {tfg.name = "while_maximum_iterations"}, 
           tensor<*xi32> {tfg.name = "add"}, 
           tensor<*xf32> {tfg.name = "cond_identity"})
   attributes {tf._construction_context = "kEagerRuntime"} {
    %Const, %ctl = Const name("add/y") {dtype = i32, value = dense<1> : tensor<i32>} : () -> (tensor<*xi32>)
    %AddV2, %ctl_0 = AddV2(%placeholder, %Const) name("add_0") {T = i32} : (tensor<*xi32>, tensor<*xi32>) -> (tensor<*xi32>)
    %Const_1, %ctl_2 = Const name("Greater/y") {dtype = i32, value = dense<1> : tensor<i32>} : () -> (tensor<*xi32>)
    %Greater, %ctl_3 = Greater(%placeholder, %Const_1) name("Greater") {T = i32} : (tensor<*xi32>, tensor<*xi32>) -> (tensor<*xi1>)
    %outs, %ctl_4 = StatelessIf(%Greater, %placeholder_1) name("cond") {Tcond = i1, Tin = [f32], Tout = [f32], _lower_using_switch_merge = true, _read_only_resource_inputs = [], else_branch = #tf_type.func<@cond_false_25, {}>, output_shapes = [#tf_type.shape<-1>], then_branch = #tf_type.func<@cond_true_24, {}>} : (tensor<*xi1>, tensor<*xf32>) -> (tensor<*xf32>)
    %Identity, %ctl_5 = Identity(%outs) name("cond/Identity") {T = f32} : (tensor<*xf32>) -> (tensor<*xf32>)
    %Const_6, %ctl_7 = Const name("add_1/y") {dtype = i32, value = dense<1> : tensor<i32>} : () -> (tensor<*xi32>)
    %AddV2_8, %ctl_9 = AddV2(%while_loop_counter, %Const_6) name("add_1_0") {T = i32} : (tensor<*xi32>, tensor<*xi32>) -> (tensor<*xi32>)
    return(%AddV2_8, %while_maximum_iterations_0, %AddV2, %Identity) : tensor<*xi32>, tensor<*xi32>, tensor<*xi32>, tensor<*xf32>
  }
  tfg.func @y_indexed_case_branch1_48(%neg_while_identity_3: tensor<*xf32> {tf._output_shapes = [#tf_type.shape<-1>], tf._user_specified_name = "while/Identity_3", tfg.name = "neg_while_identity_3"})
       -> (tensor<*xf32> {tfg.name = "neg"})
   attributes {tf._construction_context = "kEagerRuntime"} {
    %Neg, %ctl = Neg(%neg_while_identity_3) name("Neg") {T = f32} : (tensor<*xf32>) -> (tensor<*xf32>)
    return(%Neg) : tensor<*xf32>
  }
  tfg.func @while_cond_4(%while_loop_counter: tensor<*xi32> {tf._output_shapes = [#tf_type.shape<>], tf._user_specified_name = "while/loop_counter", tfg.name = "while_loop_counter"}, 
                         %while_maximum_iterations: tensor<*xi32> {tf._output_shapes = [#tf_type.shape<>], tf._user_specified_name = "while/maximum_iterations", tfg.name = "while_maximum_iterations"}, 
                         %placeholder: tensor<*xi32> {tf._output_shapes = [#tf_type.shape<>], tfg.name = "placeholder"}, 
                         %placeholder_1: tensor<*xf32> {tf._output_shapes = [#tf_type.shape<-1>], tfg.name = "placeholder_1"})
       -> (tensor<*xi1> {tfg.name = "less"})
   attributes {tf._construction_context = "kEagerRuntime"} {
    %Const, %ctl = Const name("Less/y") {dtype = i32, value = dense<4> : tensor<i32>} : () -> (tensor<*xi32>)
    %Less, %ctl_0 = Less(%placeholder, %Const) name("Less") {T = i32} : (tensor<*xi32>, tensor<*xi32>) -> (tensor<*xi1>)
    return(%Less) : tensor<*xi1>
  }
  tfg.func @cond_true_24(%mul_placeholder_1: tensor<*xf32> {tf._output_shapes = [#tf_type.shape<-1>], tf._user_specified_name = "Placeholder_1", tfg.name = "mul_placeholder_1"})
       -> (tensor<*xf32> {tfg.name = "mul"})
   attributes {tf._construction_context = "kEagerRuntime"} {
    %Const, %ctl = Const name("mul/y") {dtype = f32, value = dense<2.000000e+00> : tensor<f32>} : () -> (tensor<*xf32>)
    %Mul, %ctl_0 = Mul(%mul_placeholder_1, %Const) name("mul_0") {T = f32} : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
    return(%Mul) : tensor<*xf32>
  }
  tfg.func @y_indexed_case_branch0_47(%while_identity_3_0: tensor<*xf32> {tf._output_shapes = [#tf_type.shape<-1>], tf._user_specified_name = "while/Identity_3", tfg.name = "while_identity_3_0"})
       -> (tensor<*xf32> {tfg.name = "while_identity_3"})
   attributes {tf._construction_context = "kEagerRuntime"} {
    return(%while_identity_3_0) : tensor<*xf32>
  }
  tfg.func @cond_false_25(%add_placeholder_1: tensor<*xf32> {tf._output_shapes = [#tf_type.shape<-1>], tf._user_specified_name = "Placeholder_1", tfg.name = "add_placeholder_1"})
       -> (tensor<*xf32> {tfg.name = "add"})
   attributes {tf._construction_context = "kEagerRuntime"} {
    %Const, %ctl = Const name("add/y") {dtype = f32, value = dense<1.000000e+00> : tensor<f32>} : () -> (tensor<*xf32>)
    %AddV2, %ctl_0 = AddV2(%add_placeholder_1, %Const) name("add_0") {T = f32} : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
    return(%AddV2) : tensor<*xf32>
  }
}
