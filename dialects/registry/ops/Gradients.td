// The ops that TensorFlow adds to compute gradients.

foreach op = ["EluGrad", "LeakyReluGrad", "MaxPoolGrad", "ReciprocalGrad",
              "Relu6Grad", "ReluGrad", "RsqrtGrad", "SeluGrad", "SigmoidGrad",
              "SoftplusGrad", "SoftsignGrad", "SqrtGrad", "TanhGrad"] in
  def op : PureOp<"unchanged">;

foreach op = ["AvgPoolGrad", "DepthwiseConv2dNativeBackpropInput"] in
  def op : PureOp<"getShapeFromOperand<0>">;

foreach op = ["Conv2DBackpropFilter", "DepthwiseConv2dNativeBackpropFilter"] in
  def op : PureOp<"getShapeFromOperand<1>">;

def BiasAddGrad : PureOp<"biasAddGrad">;

foreach op = ["AvgPool3DGrad", "Conv3DBackpropFilterV2", "CropAndResizeGradBoxes",
              "CropAndResizeGradImage", "FakeQuantWithMinMaxArgsGradient",
              "FakeQuantWithMinMaxVarsGradient", "FusedBatchNormGrad",
              "FusedBatchNormGradV2", "FusedBatchNormGradV3", "LRNGrad",
              "MaxPool3DGrad", "MaxPoolGradV2", "ResizeBilinearGrad",
              "ResizeNearestNeighborGrad"] in
  def op : PureOp;
