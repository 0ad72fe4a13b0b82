// TensorFlow's private fused ops, which tfg-remapper makes.

def _FusedConv2D : PureOp;
def _FusedMatMul : PureOp;
