// Reductions, scans and sorting.

def All : PureOp<"reduce", "all", [NoOpIfSameShape]>;
def Any : PureOp<"reduce", "any", [NoOpIfSameShape]>;
def ArgMax : PureOp<"argReduce", "argMax", [IgnoresSignOfZero]>;
def ArgMin : PureOp<"argReduce", "argMin", [IgnoresSignOfZero]>;
def Bincount : PureOp;
def Cumprod : PureOp<"scan", "cumprod">;
def Cumsum : PureOp<"scan", "cumsum">;
def InTopK : PureOp<"like<1>">;
def InTopKV2 : PureOp<"like<1>">;
def L2Loss : PureOp<"scalar">;
def LowerBound : PureOp<"like<1>">;
def Max : PureOp<"reduce", "max", [NoOpIfSameShape]>;
def Mean : PureOp<"reduce", "mean", [NoOpIfSameShape]>;
def Min : PureOp<"reduce", "min", [NoOpIfSameShape]>;
def Prod : PureOp<"prod", "prod", [NoOpIfSameShape]>;
def SegmentMax : PureOp<"segmentReduce">;
def SegmentMean : PureOp<"segmentReduce">;
def SegmentMin : PureOp<"segmentReduce">;
def SegmentProd : PureOp<"segmentReduce">;
def SegmentSum : PureOp<"segmentReduce">;
def Sum : PureOp<"reduce", "sum", [NoOpIfSameShape]>;
def TopKV2 : PureOp<"topK">;
def UnsortedSegmentMax : PureOp<"unsortedSegmentReduce">;
def UnsortedSegmentMin : PureOp<"unsortedSegmentReduce">;
def UnsortedSegmentProd : PureOp<"unsortedSegmentReduce">;
def UnsortedSegmentSum : PureOp<"unsortedSegmentReduce">;
def UpperBound : PureOp<"like<1>">;
