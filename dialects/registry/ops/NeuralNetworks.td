// Convolutions, matrix products, pooling and normalization.

def AvgPool : PureOp<"pool<4>">;
def AvgPool3D : PureOp<"pool<5>">;
def BatchMatMul : PureOp<"matMul", "matMul", [Contraction]>;
def BatchMatMulV2 : PureOp<"broadcastMatMul", "matMul", [Contraction]>;
def BatchMatMulV3 : PureOp<"broadcastMatMul", "matMul", [Contraction]>;
def BatchNormWithGlobalNormalization : PureOp<"unchanged">;
def BiasAdd : PureOp<"biasAdd", "biasAdd", [AddsBias]>;
def BiasAddV1 : PureOp<"biasAdd", "biasAdd", [AddsBias]>;
def Conv2D : PureOp<"conv<4>", "", [Contraction]>;
def Conv2DBackpropInput : PureOp<"conv2DBackpropInput", "", [Contraction]>;
def Conv3D : PureOp<"conv<5>", "", [Contraction]>;
def Conv3DBackpropInputV2 : PureOp<"getShapeFromOperand<0>", "", [Contraction]>;
def DepthwiseConv2dNative : PureOp<"depthwiseConv", "", [Contraction]>;
def Einsum : PureOp<"einsum">;
def FusedBatchNorm : PureOp<"batchNorm", "", [NormalizesBatch]>;
def FusedBatchNormV2 : PureOp<"batchNorm", "", [NormalizesBatch]>;
def FusedBatchNormV3 : PureOp<"batchNorm", "", [NormalizesBatch]>;
def LRN : PureOp<"unchanged">;
def LogSoftmax : PureOp<"softmax", "", [IgnoresSignOfZero]>;
def MatMul : PureOp<"matMul", "matMul", [Contraction]>;
def MaxPool : PureOp<"pool<4>">;
def MaxPool3D : PureOp<"pool<5>">;
def MaxPoolV2 : PureOp<"pool<4>">;
def Softmax : PureOp<"softmax", "softmax", [NonNegative, IgnoresSignOfZero]>;
def SoftmaxCrossEntropyWithLogits : PureOp<"crossEntropy">;
def SparseSoftmaxCrossEntropyWithLogits : PureOp<"sparseCrossEntropy">;
