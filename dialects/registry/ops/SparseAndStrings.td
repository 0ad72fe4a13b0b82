// Sparse and ragged tensors, strings and parsing.

def SparseToDense : PureOp<"getShapeFromOperand<1>">;
def SparseTensorDenseMatMul : PureOp<"sparseMatMul">;
def SparseReshape : PureOp<"sparseReshape">;
// Has a record so that passes can name it.
def DynamicEnqueueTPUEmbeddingArbitraryTensorBatch : TFOp<[]>;

foreach op = ["DenseBincount", "RaggedGather", "RaggedRange",
              "RaggedTensorToSparse", "RaggedTensorToTensor", "SparseAdd",
              "SparseConcat", "SparseCross", "SparseFillEmptyRows",
              "SparseReduceSum", "SparseReorder",
              "SparseSegmentMean", "SparseSegmentSqrtN", "SparseSegmentSum",
              "SparseSlice", "SparseTensorDenseAdd"] in
  def op : PureOp;

def AsString : PureOp<"unchanged", "", [ReadsSignOfZero]>;

foreach op = ["StaticRegexFullMatch", "StaticRegexReplace",
              "StringLength", "StringLower", "StringStrip", "StringToHashBucket",
              "StringToHashBucketFast", "StringToHashBucketStrong",
              "StringToNumber", "StringUpper"] in
  def op : PureOp<"unchanged">;

foreach op = ["DecodeBase64", "DecodeCSV", "DecodeRaw", "EncodeBase64",
              "ParseExample", "ParseExampleV2", "ParseSingleExample", "ReduceJoin",
              "RegexFullMatch", "RegexReplace", "ShardedFilename", "StringJoin",
              "StringSplit", "StringSplitV2", "Substr"] in
  def op : PureOp;
