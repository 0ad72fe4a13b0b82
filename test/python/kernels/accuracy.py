"""The ops whose results TensorFlow does not fix to the last bit."""

# TensorFlow's own results differ by this much between its vectorized and scalar loops.
ULPS = 8
APPROXIMATE = [
    *("Acos", "Acosh", "Asin", "Asinh", "Atan", "Atan2", "Atanh", "Cos", "Cosh", "Sin", "Sinh"),
    *("Tan", "Tanh", "Erf", "Erfc", "Exp", "Expm1", "Log", "Log1p", "Xlog1py", "Xlogy", "Pow"),
    *("Inv", "Reciprocal", "Rsqrt", "Sqrt", "Sigmoid", "Softmax", "Softplus", "Softsign", "Prod"),
]
# Their error is relative to the terms, which may cancel.
CANCELLING = [
    *("AddN", "Sum", "Mean", "Range", "LinSpace", "Elu", "Selu"),
    *("MatMul", "BatchMatMul", "BatchMatMulV2", "BatchMatMulV3"),
]
# Which of two zeros they give depends on the place of the element.
ANY_ZERO = ["ClipByValue", "Max", "Maximum", "Min", "Minimum", "Relu", "Relu6", "Xdivy"]
