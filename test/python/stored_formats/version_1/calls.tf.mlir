module {
  func.func @main(%arg0: tensor<?x2xf32> {tf._user_specified_name = "x"}) -> tensor<?x2xf32> attributes {tf.entry_function = {inputs = "x", outputs = "y"}} {
    %0 = call @scale(%arg0) : (tensor<?x2xf32>) -> tensor<?x2xf32>
    %1 = "tf.Relu"(%0) : (tensor<?x2xf32>) -> tensor<?x2xf32>
    return %1 : tensor<?x2xf32>
  }
  func.func private @scale(%arg0: tensor<?x2xf32> {tf._user_specified_name = "v"}) -> tensor<?x2xf32> {
    %cst = "tf.Const"() <{value = dense<[2.000000e+00, 3.000000e+00]> : tensor<2xf32>}> : () -> tensor<2xf32>
    %0 = "tf.Mul"(%arg0, %cst) : (tensor<?x2xf32>, tensor<2xf32>) -> tensor<?x2xf32>
    return %0 : tensor<?x2xf32>
  }
}

