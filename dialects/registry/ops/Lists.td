// TensorLists, which are values, and TF1's TensorArrays, which are resources.

// Not pure, so that equal ones stay apart: tf2onnx needs one for each loop
// variable, in the body that holds the loop.
def TensorListReserve : TFOp<[], "scalar">;

def TensorListGather : PureOp;
def TensorListGetItem : PureOp<"tensorListItem">;
def TensorListScatterIntoExistingList : PureOp<"scalar">;
def TensorListSetItem : PureOp<"scalar">;
def TensorListStack : PureOp<"tensorListStack">;

def TensorArrayGatherV3 : TFOp<[], "tensorArrayGather">;
def TensorArrayReadV3 : TFOp<[]>;
def TensorArrayScatterV3 : TFOp<[]>;
def TensorArraySizeV3 : TFOp<[], "scalar">;
def TensorArrayV3 : TFOp<[]>;
def TensorArrayWriteV3 : TFOp<[]>;
