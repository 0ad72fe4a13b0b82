module {
  tfg.graph #tf_type.version<producer = 2474, min_consumer = 12> {
    %Placeholder, %ctl = Placeholder name("x") {_output_shapes = [#tf_type.shape<-1x2>], _user_specified_name = "x", dtype = f32, shape = #tf_type.shape<-1x2>} : () -> (tensor<*xf32>)
    %Shape, %ctl_0 = Shape(%Placeholder) name("map/Shape") {T = f32, _mlir_fulltype = #tf_type.full_type<product<shape_tensor<int32>>>, _output_shapes = [#tf_type.shape<2>], out_type = i32} : (tensor<*xf32>) -> (tensor<*xi32>)
    %Const, %ctl_1 = Const name("map/strided_slice/stack") {_output_shapes = [#tf_type.shape<1>], dtype = i32, value = dense<0> : tensor<1xi32>} : () -> (tensor<*xi32>)
    %Const_2, %ctl_3 = Const name("map/strided_slice/stack_1") {_output_shapes = [#tf_type.shape<1>], dtype = i32, value = dense<1> : tensor<1xi32>} : () -> (tensor<*xi32>)
    %Const_4, %ctl_5 = Const name("map/strided_slice/stack_2") {_output_shapes = [#tf_type.shape<1>], dtype = i32, value = dense<1> : tensor<1xi32>} : () -> (tensor<*xi32>)
    %StridedSlice, %ctl_6 = StridedSlice(%Shape, %Const, %Const_2, %Const_4) name("map/strided_slice") {Index = i32, T = i32, _output_shapes = [#tf_type.shape<>], begin_mask = 0 : i64, ellipsis_mask = 0 : i64, end_mask = 0 : i64, new_axis_mask = 0 : i64, shrink_axis_mask = 1 : i64} : (tensor<*xi32>, tensor<*xi32>, tensor<*xi32>, tensor<*xi32>) -> (tensor<*xi32>)
    %Const_7, %ctl_8 = Const name("map/TensorArrayV2/element_shape") {_output_shapes = [#tf_type.shape<>], dtype = i32, value = dense<-1> : tensor<i32>} : () -> (tensor<*xi32>)
    %TensorListReserve, %ctl_9 = TensorListReserve(%Const_7, %StridedSlice) name("map/TensorArrayV2") {_mlir_fulltype = #tf_type.full_type<product<array<tensor<float>>>>, _output_shapes = [#tf_type.shape<>], element_dtype = f32, shape_type = i32} : (tensor<*xi32>, tensor<*xi32>) -> (tensor<*x!tf_type.variant>)
    %Const_10, %ctl_11 = Const name("map/TensorArrayUnstack/TensorListFromTensor/element_shape") {_output_shapes = [#tf_type.shape<1>], dtype = i32, value = dense<2> : tensor<1xi32>} : () -> (tensor<*xi32>)
    %TensorListFromTensor, %ctl_12 = TensorListFromTensor(%Placeholder, %Const_10) name("map/TensorArrayUnstack/TensorListFromTensor") {_mlir_fulltype = #tf_type.full_type<product<array<tensor<float>>>>, _output_shapes = [#tf_type.shape<>], element_dtype = f32, shape_type = i32} : (tensor<*xf32>, tensor<*xi32>) -> (tensor<*x!tf_type.variant>)
    %Const_13, %ctl_14 = Const name("map/Const") {_output_shapes = [#tf_type.shape<>], dtype = i32, value = dense<0> : tensor<i32>} : () -> (tensor<*xi32>)
    %Const_15, %ctl_16 = Const name("map/TensorArrayV2_1/element_shape") {_output_shapes = [#tf_type.shape<>], dtype = i32, value = dense<-1> : tensor<i32>} : () -> (tensor<*xi32>)
    %TensorListReserve_17, %ctl_18 = TensorListReserve(%Const_15, %StridedSlice) name("map/TensorArrayV2_1") {_mlir_fulltype = #tf_type.full_type<product<array<tensor<float>>>>, _output_shapes = [#tf_type.shape<>], element_dtype = f32, shape_type = i32} : (tensor<*xi32>, tensor<*xi32>) -> (tensor<*x!tf_type.variant>)
    %Const_19, %ctl_20 = Const name("map/while/loop_counter") {_output_shapes = [#tf_type.shape<>], dtype = i32, value = dense<0> : tensor<i32>} : () -> (tensor<*xi32>)
    %Placeholder_21, %ctl_22 = Placeholder name("map/while/input_6") {_output_shapes = [#tf_type.shape<>], _user_specified_name = "input_6", dtype = !tf_type.resource, shape = #tf_type.shape<>} : () -> (tensor<*x!tf_type.resource>)
    %outs:7, %ctl_23 = While(%Const_19, %StridedSlice, %Const_13, %TensorListReserve_17, %StridedSlice, %TensorListFromTensor, %Placeholder_21) name("map/while") {T = [i32, i32, i32, !tf_type.variant, i32, !tf_type.variant, !tf_type.resource], _lower_using_switch_merge = true, _num_original_outputs = 7 : i64, _output_shapes = [#tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>], _read_only_resource_inputs = [], body = #tf_type.func<@map_while_body_74, {}>, cond = #tf_type.func<@map_while_cond_73, {}>, output_shapes = [#tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>], parallel_iterations = 10 : i64} : (tensor<*xi32>, tensor<*xi32>, tensor<*xi32>, tensor<*x!tf_type.variant>, tensor<*xi32>, tensor<*x!tf_type.variant>, tensor<*x!tf_type.resource>) -> (tensor<*xi32>, tensor<*xi32>, tensor<*xi32>, tensor<*x!tf_type.variant>, tensor<*xi32>, tensor<*x!tf_type.variant>, tensor<*x!tf_type.resource>)
    %Const_24, %ctl_25 = Const name("map/TensorArrayV2Stack/TensorListStack/element_shape") {_output_shapes = [#tf_type.shape<1>], dtype = i32, value = dense<1> : tensor<1xi32>} : () -> (tensor<*xi32>)
    %TensorListStack, %ctl_26 = TensorListStack(%outs#3, %Const_24) name("map/TensorArrayV2Stack/TensorListStack") {_output_shapes = [#tf_type.shape<-1x1>], element_dtype = f32, num_elements = -1 : i64} : (tensor<*x!tf_type.variant>, tensor<*xi32>) -> (tensor<*xf32>)
    %Identity, %ctl_27 = Identity(%TensorListStack) [%ctl_28] name("Identity") {T = f32, _output_shapes = [#tf_type.shape<-1x1>]} : (tensor<*xf32>) -> (tensor<*xf32>)
    %ctl_28 = NoOp [%ctl_23] name("NoOp")
  }
  tfg.func @map_while_body_74(%map_while_map_while_loop_counter: tensor<*xi32> {tf._output_shapes = [#tf_type.shape<>], tf._user_specified_name = "map/while/loop_counter", tfg.name = "map_while_map_while_loop_counter"}, 
                              %map_while_map_strided_slice: tensor<*xi32> {tf._output_shapes = [#tf_type.shape<>], tf._user_specified_name = "map/strided_slice", tfg.name = "map_while_map_strided_slice"}, 
                              %map_while_placeholder: tensor<*xi32> {tf._output_shapes = [#tf_type.shape<>], tfg.name = "map_while_placeholder"}, 
                              %map_while_placeholder_1: tensor<*x!tf_type.variant> {tf._output_shapes = [#tf_type.shape<>], tfg.name = "map_while_placeholder_1"}, 
                              %map_while_map_strided_slice_1_0: tensor<*xi32> {tf._output_shapes = [#tf_type.shape<>], tf._user_specified_name = "map/strided_slice", tfg.name = "map_while_map_strided_slice_1_0"}, 
                              %map_while_tensorarrayv2read_tensorlistgetitem_map_tensorarrayunstack_tensorlistfromtensor_0: tensor<*x!tf_type.variant> {tf._output_shapes = [#tf_type.shape<>], tf._user_specified_name = "map/TensorArrayUnstack/TensorListFromTensor", tfg.name = "map_while_tensorarrayv2read_tensorlistgetitem_map_tensorarrayunstack_tensorlistfromtensor_0"}, 
                              %map_while_103_0: tensor<*x!tf_type.resource> {tf._user_specified_name = "103", tfg.handle_data = [tensor<2xf32>], tfg.name = "map_while_103_0"})
       -> (tensor<*xi32> {tfg.name = "map_while_identity"}, 
           tensor<*xi32> {tfg.name = "map_while_identity_1"}, 
           tensor<*xi32> {tfg.name = "map_while_identity_2"}, 
           tensor<*x!tf_type.variant> {tfg.name = "map_while_identity_3"}, 
           tensor<*xi32> {tfg.name = "map_while_map_strided_slice_1"}, 
           tensor<*x!tf_type.variant> {tfg.name = "map_while_tensorarrayv2read_tensorlistgetitem_map_tensorarrayunstack_tensorlistfromtensor"}, 
           tensor<*x!tf_type.resource> {tfg.handle_data = [tensor<2xf32>], tfg.name = "map_while_103"})
   attributes {is_stateful, tf._construction_context = "kEagerRuntime", tf._input_shapes = [#tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>]} {
    %Const, %ctl = Const name("map/while/TensorArrayV2Read/TensorListGetItem/element_shape") {_output_shapes = [#tf_type.shape<1>], dtype = i32, value = dense<2> : tensor<1xi32>} : () -> (tensor<*xi32>)
    %TensorListGetItem, %ctl_0 = TensorListGetItem(%map_while_tensorarrayv2read_tensorlistgetitem_map_tensorarrayunstack_tensorlistfromtensor_0, %map_while_placeholder, %Const) name("map/while/TensorArrayV2Read/TensorListGetItem") {Tshape = i32, _output_shapes = [#tf_type.shape<2>], element_dtype = f32} : (tensor<*x!tf_type.variant>, tensor<*xi32>, tensor<*xi32>) -> (tensor<*xf32>)
    %StatefulPartitionedCall, %ctl_1 = StatefulPartitionedCall(%TensorListGetItem, %map_while_103_0) name("map/while/StatefulPartitionedCall") {Tin = [f32, !tf_type.resource], Tout = [f32], _collective_manager_ids = [], _output_shapes = [#tf_type.shape<1>], _read_only_resource_inputs = [], config = "", config_proto = "\0A\07\0A\03CPU\10\01\0A\07\0A\03GPU\10\002\02J\008\01\82\01\00\92\01\02J\00", executor_type = "", f = #tf_type.func<@__inference_step_102, {}>} : (tensor<*xf32>, tensor<*x!tf_type.resource>) -> (tensor<*xf32>)
    %Const_2, %ctl_3 = Const name("map/while/add/y") {_output_shapes = [#tf_type.shape<>], dtype = f32, value = dense<1.000000e+00> : tensor<f32>} : () -> (tensor<*xf32>)
    %AddV2, %ctl_4 = AddV2(%StatefulPartitionedCall, %Const_2) name("map/while/add") {T = f32, _output_shapes = [#tf_type.shape<1>]} : (tensor<*xf32>, tensor<*xf32>) -> (tensor<*xf32>)
    %TensorListSetItem, %ctl_5 = TensorListSetItem(%map_while_placeholder_1, %map_while_placeholder, %AddV2) name("map/while/TensorArrayV2Write/TensorListSetItem") {_mlir_fulltype = #tf_type.full_type<product<array<tensor<float>>>>, _output_shapes = [#tf_type.shape<>], element_dtype = f32, resize_if_index_out_of_bounds = false} : (tensor<*x!tf_type.variant>, tensor<*xi32>, tensor<*xf32>) -> (tensor<*x!tf_type.variant>)
    %Const_6, %ctl_7 = Const name("map/while/add_1/y") {_output_shapes = [#tf_type.shape<>], dtype = i32, value = dense<1> : tensor<i32>} : () -> (tensor<*xi32>)
    %AddV2_8, %ctl_9 = AddV2(%map_while_placeholder, %Const_6) name("map/while/add_1") {T = i32, _output_shapes = [#tf_type.shape<>]} : (tensor<*xi32>, tensor<*xi32>) -> (tensor<*xi32>)
    %Const_10, %ctl_11 = Const name("map/while/add_2/y") {_output_shapes = [#tf_type.shape<>], dtype = i32, value = dense<1> : tensor<i32>} : () -> (tensor<*xi32>)
    %AddV2_12, %ctl_13 = AddV2(%map_while_map_while_loop_counter, %Const_10) name("map/while/add_2") {T = i32, _output_shapes = [#tf_type.shape<>]} : (tensor<*xi32>, tensor<*xi32>) -> (tensor<*xi32>)
    %Identity, %ctl_14 = Identity(%AddV2_12) [%ctl_21] name("map/while/Identity") {T = i32, _output_shapes = [#tf_type.shape<>]} : (tensor<*xi32>) -> (tensor<*xi32>)
    %Identity_15, %ctl_16 = Identity(%map_while_map_strided_slice) [%ctl_21] name("map/while/Identity_1") {T = i32, _output_shapes = [#tf_type.shape<>]} : (tensor<*xi32>) -> (tensor<*xi32>)
    %Identity_17, %ctl_18 = Identity(%AddV2_8) [%ctl_21] name("map/while/Identity_2") {T = i32, _output_shapes = [#tf_type.shape<>]} : (tensor<*xi32>) -> (tensor<*xi32>)
    %Identity_19, %ctl_20 = Identity(%TensorListSetItem) [%ctl_21] name("map/while/Identity_3") {T = !tf_type.variant, _output_shapes = [#tf_type.shape<>]} : (tensor<*x!tf_type.variant>) -> (tensor<*x!tf_type.variant>)
    %ctl_21 = NoOp [%ctl_1] name("map/while/NoOp") {_output_shapes = []}
    return(%Identity, %Identity_15, %Identity_17, %Identity_19, %map_while_map_strided_slice_1_0, %map_while_tensorarrayv2read_tensorlistgetitem_map_tensorarrayunstack_tensorlistfromtensor_0, %map_while_103_0) [%ctl_1 {tfg.name = "map/while/StatefulPartitionedCall"}] : tensor<*xi32>, tensor<*xi32>, tensor<*xi32>, tensor<*x!tf_type.variant>, tensor<*xi32>, tensor<*x!tf_type.variant>, tensor<*x!tf_type.resource>
  }
  tfg.func @__inference_step_102(%x: tensor<*xf32> {tf._output_shapes = [#tf_type.shape<2>], tf._user_specified_name = "x", tfg.name = "x"}, 
                                 %assignaddvariableop_resource: tensor<*x!tf_type.resource> {tf._user_specified_name = "resource", tfg.handle_data = [tensor<2xf32>], tfg.name = "assignaddvariableop_resource"})
       -> (tensor<*xf32> {tfg.name = "identity"})
   attributes {is_stateful, tf._construction_context = "kEagerRuntime", tf._input_shapes = [#tf_type.shape<2>, #tf_type.shape<>]} {
    %ctl = AssignAddVariableOp(%assignaddvariableop_resource, %x) name("AssignAddVariableOp") {_output_shapes = [], dtype = f32} : tensor<*x!tf_type.resource>, tensor<*xf32>
    %Const, %ctl_0 = Const name("split/split_dim") {_output_shapes = [#tf_type.shape<>], dtype = i32, value = dense<0> : tensor<i32>} : () -> (tensor<*xi32>)
    %Split:2, %ctl_1 = Split(%Const, %x) name("split") {T = f32, _output_shapes = [#tf_type.shape<1>, #tf_type.shape<1>], num_split = 2 : i64} : (tensor<*xi32>, tensor<*xf32>) -> (tensor<*xf32>, tensor<*xf32>)
    %Identity, %ctl_2 = Identity(%Split#1) [%ctl_3] name("Identity") {T = f32, _output_shapes = [#tf_type.shape<1>]} : (tensor<*xf32>) -> (tensor<*xf32>)
    %ctl_3 = NoOp [%ctl] name("NoOp") {_output_shapes = []}
    return(%Identity) [%ctl {tfg.name = "AssignAddVariableOp"}] : tensor<*xf32>
  }
  tfg.func @map_while_cond_73(%map_while_map_while_loop_counter: tensor<*xi32> {tf._output_shapes = [#tf_type.shape<>], tf._user_specified_name = "map/while/loop_counter", tfg.name = "map_while_map_while_loop_counter"}, 
                              %map_while_map_strided_slice: tensor<*xi32> {tf._output_shapes = [#tf_type.shape<>], tf._user_specified_name = "map/strided_slice", tfg.name = "map_while_map_strided_slice"}, 
                              %map_while_placeholder: tensor<*xi32> {tf._output_shapes = [#tf_type.shape<>], tfg.name = "map_while_placeholder"}, 
                              %map_while_placeholder_1: tensor<*x!tf_type.variant> {tf._output_shapes = [#tf_type.shape<>], tfg.name = "map_while_placeholder_1"}, 
                              %map_while_less_map_strided_slice: tensor<*xi32> {tf._output_shapes = [#tf_type.shape<>], tf._user_specified_name = "map/strided_slice", tfg.name = "map_while_less_map_strided_slice"}, 
                              %map_while_map_while_cond_73___redundant_placeholder0: tensor<*x!tf_type.variant> {tf._output_shapes = [#tf_type.shape<*>], tfg.name = "map_while_map_while_cond_73___redundant_placeholder0"}, 
                              %map_while_map_while_cond_73___redundant_placeholder1: tensor<*x!tf_type.resource> {tfg.name = "map_while_map_while_cond_73___redundant_placeholder1"})
       -> (tensor<*xi1> {tfg.name = "map_while_identity"})
   attributes {tf._construction_context = "kEagerRuntime", tf._input_shapes = [#tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<*>, #tf_type.shape<*>]} {
    %Less, %ctl = Less(%map_while_placeholder, %map_while_less_map_strided_slice) name("map/while/Less") {T = i32, _output_shapes = [#tf_type.shape<>]} : (tensor<*xi32>, tensor<*xi32>) -> (tensor<*xi1>)
    %Less_0, %ctl_1 = Less(%map_while_map_while_loop_counter, %map_while_map_strided_slice) name("map/while/Less_1") {T = i32, _output_shapes = [#tf_type.shape<>]} : (tensor<*xi32>, tensor<*xi32>) -> (tensor<*xi1>)
    %LogicalAnd, %ctl_2 = LogicalAnd(%Less_0, %Less) name("map/while/LogicalAnd") {_output_shapes = [#tf_type.shape<>]} : (tensor<*xi1>, tensor<*xi1>) -> (tensor<*xi1>)
    %Identity, %ctl_3 = Identity(%LogicalAnd) name("map/while/Identity") {T = i1, _output_shapes = [#tf_type.shape<>]} : (tensor<*xi1>) -> (tensor<*xi1>)
    return(%Identity) : tensor<*xi1>
  }
}
