// Passes that apply rewrite rules, each followed by its rules. In those, `a`,
// `b`, `c` and `W` are constants.

def ConstantFolding : TFG_RulePass<"tfg-constant-folding"> {
  let summary = "Compute what does not depend on the inputs";
  let description = [{
    Evaluates nodes whose inputs are constant, and those whose values follow from
    shapes. Decides Select, If and Case on constant conditions, and the mask of a
    dropout that keeps everything.

    A node that would fail is left to fail. No fold may add more than 16 kB of
    constants, beyond those that it frees, and all together no more than 256 kB.
    A repeated value counts once, and may stand for up to 64 kB.

    ```diff
      tfg.func @f() -> (!i32) {
    -   %a:2 = Const name("a") {value = dense<7> : tensor<i32>} : () -> (!i32)
    -   %y:2 = Square(%a) name("y") : (!i32) -> (!i32)
    +   %y:2 = Const name("y") {dtype = i32, value = dense<49> : tensor<i32>} : () -> (!i32)
        return(%y) : !i32
      }
    ```
  }];
  let isSkippable = true;
}
let parent = "ConstantFolding" in {
  def FoldConstants : TFG_Rule<"fold-constants",
      "An op of constants → a constant. A node that would fail is left to fail.">;
  def FoldKnownValues : TFG_Rule<"fold-known-values",
      "`Shape(x)[1]` → a constant, if that size is known. Likewise an empty result.">;
  def FoldFillLike : TFG_Rule<"fold-fill-like",
      "`ZerosLike`, `OnesLike` of a known shape → a constant">;
  def FoldIntoFill : TFG_Rule<"fold-into-fill", "`f(Fill(shape, c))` → `Fill(shape, f(c))`">;
  def FoldCertainDraw : TFG_Rule<"fold-certain-draw",
      "The mask of a dropout that keeps everything → a constant">;
  def FoldSelect : TFG_Rule<"fold-select", "`Select(true, x, y)`, `Select(p, x, x)` → `x`">;
  def FoldBranch : TFG_Rule<"fold-branch",
      "If or Case on a constant → a call of that branch. It is named `NAME/taken` if its nodes "
      "would clash with others under `NAME/`.">;
}

def SimplifyAlgebra : TFG_RulePass<"tfg-simplify-algebra"> {
  let summary = "Apply identities of arithmetic, logic and casts";
  let description = [{
    Without `fast-math`, NaN and Inf stay where they are, constants are not
    regrouped in sums, and `x + 0` stays if a later node tells -0 from +0.

    ```diff
      tfg.func @f(%x: !f32) -> (!f32) {
    -   %a:2 = Neg(%x) name("a") : (!f32) -> (!f32)
    -   %y:2 = Cos(%a) name("y") : (!f32) -> (!f32)
    +   %y:2 = Cos(%x) name("y") {T = f32} : (!f32) -> (!f32)
        return(%y) : !f32
      }
    ```
  }];
  let isSkippable = true;
}
let parent = "SimplifyAlgebra" in {
  def DropNeutralElement : TFG_Rule<"drop-neutral-element",
      "`x + 0`, `x - 0`, `x * 1`, `x / 1`, `x ** 1`, `x and true`, `x or false` → `x`">;
  def DropAbsorbedOperand : TFG_Rule<"drop-absorbed-operand",
      "`x * 0`, `x and false`, `x or true` → the constant">;
  def UseUnaryOp : TFG_Rule<"use-unary-op",
      "`0 - x`, `x * -1` → `-x`, and `1 / x` → `Reciprocal(x)`">;
  def CancelInvolution : TFG_Rule<"cancel-involution", "`f(f(x))` → `x`, as for `Neg`">;
  def DropRepeatedOp : TFG_Rule<"drop-repeated-op",
      "`f(f(x))` → `f(x)`, and `Relu(x)`, `Abs(x)` → `x` if it cannot be negative">;
  def UseRelu6 : TFG_Rule<"use-relu6", "`Minimum(Relu(x), 6)` → `Relu6(x)`">;
  def DropLowerBound : TFG_Rule<"drop-lower-bound",
      "`Maximum(x, 0)` → `x`, if `x` cannot be negative">;
  def DropSignUnderEvenOp : TFG_Rule<"drop-sign-under-even-op",
      "`f(-x)`, `f(Abs(x))` → `f(x)`, if `f` is even">;
  def AbsorbNegation : TFG_Rule<"absorb-negation", "`x + -y` → `x - y`, and `x - -y` → `x + y`">;
  def NegateConstant : TFG_Rule<"negate-constant",
      "`-x * c`, `-(x * c)` → `x * -c`, and `-x - c` → `-c - x`">;
  def NegateDifference : TFG_Rule<"negate-difference",
      "`-(x - y)` → `y - x`, and `-(x + c)` → `-c - x`">;
  def RegroupConstants : TFG_Rule<"regroup-constants",
      "`(x + a) + b` → `x + (a + b)`, and likewise for differences and products">;
  def UseSquare : TFG_Rule<"use-square", "`x * x` → `Square(x)`">;
  def UseSquaredDifference : TFG_Rule<"use-squared-difference",
      "`Square(x - y)` → `SquaredDifference(x, y)`">;
  def ExpandPower : TFG_Rule<"expand-power",
      "`x ** 2`, `3`, `4` or `-1` → products or a reciprocal, and `x ** 0.5` → `Sqrt(x)`">;
  def InvertComparison : TFG_Rule<"invert-comparison", "`not (x == y)` → `x != y`, and so on">;
  def UseLogSoftmax : TFG_Rule<"use-log-softmax", "`Log(Softmax(x))` → `LogSoftmax(x)`">;
  def MergeCasts : TFG_Rule<"merge-casts",
      "A Cast to the same dtype → nothing, and two Casts → one, if the first loses nothing">;
  def MergeBitcasts : TFG_Rule<"merge-bitcasts", "Two Bitcasts → one, or none">;
  def DropLoneSum : TFG_Rule<"drop-lone-sum", "`AddN(x)` → `x`">;
}

def SimplifyLayout : TFG_RulePass<"tfg-simplify-layout"> {
  let summary = "Merge and remove Reshapes and Transposes";
  let description = [{
    A Reshape with one unknown size gets a constant target. A Transpose moves down
    through elementwise nodes, BiasAdd, Pad, Concat and reductions until it
    cancels or becomes a flag of MatMul. Its permutation must be constant.

    ```diff
      tfg.func @f(%x: !f32, %w: !f32) -> (!f32) {
    -   %p:2 = Const name("p") {value = dense<[1, 0]> : tensor<2xi32>} : () -> (!i32)
    -   %a:2 = Transpose(%x, %p) name("a") : (!f32, !i32) -> (!f32)
    -   %y:2 = MatMul(%a, %w) name("y") : (!f32, !f32) -> (!f32)
    +   %y:2 = MatMul(%x, %w) name("y") {T = f32, transpose_a = true} : (!f32, !f32) -> (!f32)
        return(%y) : !f32
      }
    ```
  }];
  let isSkippable = true;
}
let parent = "SimplifyLayout" in {
  def DropShapeNoOp : TFG_Rule<"drop-shape-no-op",
      "A Reshape, Tile, Pad, Slice or reduction that keeps the shape → its input">;
  def DropUnitReverse : TFG_Rule<"drop-unit-reverse",
      "`ReverseV2` of dimensions of size 1 → its input">;
  def UseSize : TFG_Rule<"use-size", "`Prod(Shape(x))` → `Size(x)`">;
  def FoldReshapeTarget : TFG_Rule<"fold-reshape-target",
      "`Reshape(x, Pack(Shape(x)[0], 4))` → `Reshape(x, [-1, 4])`">;
  def MergeReshapes : TFG_Rule<"merge-reshapes",
      "A Reshape, Squeeze or ExpandDims of another → one Reshape, or none">;
  def MergeReshapesAroundUnary : TFG_Rule<"merge-reshapes-around-unary",
      "`Reshape(f(Reshape(x)))` → one Reshape and `f`, for an elementwise `f`">;
  def MergeTransposes : TFG_Rule<"merge-transposes", "Two Transposes → one, or none">;
  def ReshapeForTranspose : TFG_Rule<"reshape-for-transpose",
      "A Transpose that only moves dimensions of size 1 → Reshape">;
  def SinkTranspose : TFG_Rule<"sink-transpose",
      "`f(Transpose(x), Transpose(y))` → `Transpose(f(x, y))`, for an elementwise `f`">;
  def SinkTransposeThroughBias : TFG_Rule<"sink-transpose-through-bias",
      "`BiasAdd(Transpose(x), b)` → `Transpose(BiasAdd(x, b))`">;
  def SinkTransposeThroughPad : TFG_Rule<"sink-transpose-through-pad",
      "`Pad(Transpose(x))` → `Transpose(Pad(x))`">;
  def SinkTransposeThroughConcat : TFG_Rule<"sink-transpose-through-concat",
      "`Concat(Transpose(x), Transpose(y))` → `Transpose(Concat(x, y))`">;
  def SinkTransposeThroughReduction : TFG_Rule<"sink-transpose-through-reduction",
      "A reduction of a Transpose → one of its input, transposed if necessary">;
  def TransposeInMatmul : TFG_Rule<"transpose-in-matmul",
      "A Transpose before a matrix product → its flag">;
  def DropMatrixFormat : TFG_Rule<"drop-matrix-format",
      "A channels-first `BiasAdd` of a matrix → channels-last, which TensorFlow needs once it "
      "knows the rank">;
}

def SimplifySlices : TFG_RulePass<"tfg-simplify-slices"> {
  let summary = "Cancel and merge Slice, Concat, Split, Pack and Unpack";
  let description = [{
    Ops cancel only if their axes and sizes are known to agree. An inner Slice must
    have no other user. A product with a OneHot becomes a Gather if the OneHot has
    no other user and the table is a finite constant.

    ```diff
      tfg.func @f(%x: !f32, %w: !f32) -> (!f32) {
    -   %a:2 = Pack(%x, %w) name("a") {N = 2} : (!f32, !f32) -> (!f32)
    -   %b:3 = Unpack(%a) name("b") {num = 2} : (!f32) -> (!f32, !f32)
    -   %y:2 = Neg(%b#1) name("y") : (!f32) -> (!f32)
    +   %y:2 = Neg(%w) name("y") : (!f32) -> (!f32)
        return(%y) : !f32
      }
    ```
  }];
  let isSkippable = true;
}
let parent = "SimplifySlices" in {
  def DropWholeSlice : TFG_Rule<"drop-whole-slice",
      "A StridedSlice that takes everything, in order → its input">;
  def MergeSlices : TFG_Rule<"merge-slices", "Two Slices → one">;
  def PickFromPack : TFG_Rule<"pick-from-pack", "`Pack(x, y, z)[1]` → `y`">;
  def CancelUnpackOfPack : TFG_Rule<"cancel-unpack-of-pack", "`Unpack(Pack(xs))` → `xs`">;
  def CancelPackOfUnpack : TFG_Rule<"cancel-pack-of-unpack", "`Pack(Unpack(x))` → `x`">;
  def CancelSplit : TFG_Rule<"cancel-split",
      "A Split into one piece → its input, and `Split(Concat(xs))` → `xs`">;
  def CancelConcatOfSplit : TFG_Rule<"cancel-concat-of-split", "`Concat(Split(x))` → `x`">;
  def FlattenConcat : TFG_Rule<"flatten-concat",
      "`Concat(x, Concat(y, z), empty)` → `Concat(x, y, z)`">;
  def GatherForOneHot : TFG_Rule<"gather-for-one-hot", "`MatMul(OneHot(i), W)` → `Gather(W, i)`">;
}

def SimplifyConvolutions : TFG_RulePass<"tfg-simplify-convolutions"> {
  let summary = "Merge padding and dilation into a convolution, and pool before it";
  let description = [{
    Paddings, blocks and crops must be constant, and the inner nodes must have no
    other user. A Pad merges into a `VALID` convolution if it pads only spatial
    dimensions, and the filter is known to be finite or `fast-math` is set. Only
    Conv2D takes a padding other than `SAME`.

    ```diff
      tfg.func @f(%x: tensor<1x8x8x1xf32>) -> (!f32) {
        %w:2 = Const name("w") {value = dense<1.0> : tensor<3x3x1x1xf32>} : () -> (!f32)
    -   %p:2 = Const name("p") {value = dense<[[0, 0], [1, 1], [1, 1], [0, 0]]> : tensor<4x2xi32>}
    -       : () -> (!i32)
    -   %a:2 = Pad(%x, %p) name("a") : (tensor<1x8x8x1xf32>, !i32) -> (!f32)
    -   %y:2 = Conv2D(%a, %w) name("y") {padding = "VALID", strides = [1, 1, 1, 1]}
    -       : (!f32, !f32) -> (!f32)
    +   %y:2 = Conv2D(%x, %w) name("y") {T = f32, padding = "SAME", strides = [1, 1, 1, 1]}
    +       : (tensor<1x8x8x1xf32>, !f32) -> (!f32)
        return(%y) : !f32
      }
    ```
  }];
  let isSkippable = true;
}
let parent = "SimplifyConvolutions" in {
  def PadInConvolution : TFG_Rule<"pad-in-convolution",
      "A Pad before a convolution → its `padding`, if it is narrower than the filter">;
  def DilateConvolution : TFG_Rule<"dilate-convolution",
      "`BatchToSpaceND(Conv2D(SpaceToBatchND(x)))` → `Conv2D` with `dilations`">;
  def PoolBeforeConvolution : TFG_Rule<"pool-before-convolution",
      "`AvgPool(Conv2D(x))` → `Conv2D(AvgPool(x))`, for a 1x1 filter with enough outputs, unless "
      "the floats have 16 bits">;
}

def FoldIntoWeights : TFG_RulePass<"tfg-fold-into-weights"> {
  let summary = "Fold batch norm, scales and shifts into weights and biases";
  let description = [{
    Works on Conv2D, Conv3D, depthwise and transposed convolutions and matrix
    products, in either layout. The weights must be constant and have no other
    user, and the results must be finite in the weights' dtype. A shift before
    the layer needs `fast-math`, and no padding.

    ```diff
      tfg.func @f(%x: !f32) -> (!f32) {
    -   %w:2 = Const name("w") {value = dense<3.0> : tensor<4x2xf32>} : () -> (!f32)
    -   %c:2 = Const name("c") {value = dense<2.0> : tensor<f32>} : () -> (!f32)
    +   %w:2 = Const name("w") {value = dense<6.0> : tensor<4x2xf32>} : () -> (!f32)
        %a:2 = MatMul(%x, %w) name("a") : (!f32, !f32) -> (!f32)
    -   %y:2 = Mul(%a, %c) name("y") : (!f32, !f32) -> (!f32)
    -   return(%y) : !f32
    +   return(%a) : !f32
      }
    ```
  }];
  let isSkippable = true;
}
let parent = "FoldIntoWeights" in {
  def FoldBatchNorm : TFG_Rule<"fold-batch-norm",
      "`BatchNorm(Conv(x, W))` → `BiasAdd(Conv(x, W * c), b)`">;
  def FoldScale : TFG_Rule<"fold-scale", "`Conv(x, W) * c` → `Conv(x, W * c)`, through a bias">;
  def FoldShift : TFG_Rule<"fold-shift",
      "`Conv(x, W) + c` → a `BiasAdd`, merged with any before it">;
  def FoldInputScale : TFG_Rule<"fold-input-scale", "`Conv(x * c, W)` → `Conv(x, W * c)`">;
  def FoldInputShift : TFG_Rule<"fold-input-shift",
      "`Conv(x + c, W)` → `BiasAdd(Conv(x, W), b)`, with `--fast-math` and no padding">;
}

def SparseExpansion : TFG_RulePass<"tfg-sparse-expansion"> {
  let summary = "Compute products and sums from the components of sparse values";
  let description = [{
    A MatMul or Sum of a SparseToDense, which may first be cast, scaled,
    reshaped or transposed, takes its indices and values instead. The default
    value must be zero, the indices unique, and the other operand of a product a
    finite constant. The value must also be sparse enough for this to be faster.

    ```diff
      tfg.func @f(%i: tensor<?x2xi64>, %v: tensor<?xf32>) -> (!f32) {
        %w:2 = Const name("w") {value = dense<0.5> : tensor<100000x32xf32>} : () -> (!f32)
        %shape:2 = Const name("shape") {value = dense<[4, 100000]> : tensor<2xi64>} : () -> (!i64)
    -   %zero:2 = Const name("zero") {value = dense<0.0> : tensor<f32>} : () -> (!f32)
    -   %x:2 = SparseToDense(%i, %shape, %v, %zero) name("x")
    -       : (tensor<?x2xi64>, !i64, tensor<?xf32>, !f32) -> (!f32)
    -   %y:2 = MatMul(%x, %w) name("y") : (!f32, !f32) -> (!f32)
    +   %y:2 = SparseTensorDenseMatMul(%i, %v, %shape, %w) name("y") {T = f32, Tindices = i64}
    +       : (tensor<?x2xi64>, tensor<?xf32>, !i64, !f32) -> (!f32)
        return(%y) : !f32
      }
    ```
  }];
  let isSkippable = true;
}
let parent = "SparseExpansion" in {
  def SparseMatmul : TFG_Rule<"sparse-matmul",
      "`MatMul(SparseToDense(...), W)` → `SparseTensorDenseMatMul`, on either side">;
  def SparseSum : TFG_Rule<"sparse-sum",
      "`Sum(SparseToDense(...))` → a `Sum` or `ScatterNd` of the values">;
}

def MergeParallelMatMuls : TFG_RulePass<"tfg-merge-parallel-matmuls"> {
  let summary = "Compute dense layers on one input, such as Q, K and V, as one";
  let description = [{
    Each layer must be a MatMul and a BiasAdd with no control edges. The weights
    must be constants of one shape, with no other user and more than one value. The
    results must meet again within 12 nodes, so that no fetch computes more than it
    did.

    ```diff
      tfg.func @f(%x: !f32) -> (!f32) {
        %wq:2 = Const name("wq") {value = dense<[[1.0, 2.0]]> : tensor<1x2xf32>} : () -> (!f32)
        %wk:2 = Const name("wk") {value = dense<[[3.0, 4.0]]> : tensor<1x2xf32>} : () -> (!f32)
        %b:2 = Const name("b") {value = dense<5.0> : tensor<2xf32>} : () -> (!f32)
    -   %q:2 = MatMul(%x, %wq) name("q") : (!f32, !f32) -> (!f32)
    -   %k:2 = MatMul(%x, %wk) name("k") : (!f32, !f32) -> (!f32)
    -   %qb:2 = BiasAdd(%q, %b) name("qb") : (!f32, !f32) -> (!f32)
    -   %kb:2 = BiasAdd(%k, %b) name("kb") : (!f32, !f32) -> (!f32)
    -   %y:2 = Mul(%qb, %kb) name("y") : (!f32, !f32) -> (!f32)
    +   %const:2 = Const name("qb/Const") {dtype = i32, value = dense<1> : tensor<i32>}
    +       : () -> (!i32)
    +   %concatv2:2 = ConcatV2(%wq, %wk, %const) name("qb/ConcatV2") {N = 2, T = f32, Tidx = i32}
    +       : (!f32, !f32, !i32) -> (!f32)
    +   %matmul:2 = MatMul(%x, %concatv2) name("qb/MatMul") {T = f32} : (!f32, !f32) -> (!f32)
    +   %const_1:2 = Const name("qb/Const_1") {dtype = i32, value = dense<0> : tensor<i32>}
    +       : () -> (!i32)
    +   %concatv2_1:2 = ConcatV2(%b, %b, %const_1) name("qb/ConcatV2_1")
    +       {N = 2, T = f32, Tidx = i32} : (!f32, !f32, !i32) -> (!f32)
    +   %biasadd:2 = BiasAdd(%matmul, %concatv2_1) name("qb/BiasAdd") {T = f32}
    +       : (!f32, !f32) -> (!f32)
    +   %const_2:2 = Const name("qb/Const_2") {dtype = i32, value = dense<1> : tensor<i32>}
    +       : () -> (!i32)
    +   %qb:3 = Split(%const_2, %biasadd) name("qb") {T = f32, num_split = 2}
    +       : (!i32, !f32) -> (!f32, !f32)
    +   %y:2 = Mul(%qb, %qb#1) name("y") : (!f32, !f32) -> (!f32)
        return(%y) : !f32
      }
    ```
  }];
  let isSkippable = true;
}
let parent = "MergeParallelMatMuls" in {
  def MergeProjections : TFG_Rule<"merge-projections",
      "Dense layers on one input, such as Q, K and V → one layer and a Split">;
}

def Remapper : TFG_Pass<"tfg-remapper"> {
  let summary = "Fuse Conv2D and MatMul with their bias and activation";
  let description = [{
    Makes `_FusedConv2D` and `_FusedMatMul`, for channels-last floats on the CPU.
    These ops are private: TensorFlow runs them, but converters reject them. In a
    graph that is not lifted the inner nodes stay, since they may be fetched.
    With oneDNN, a fused Relu or Relu6 gives 0 for NaN, as it does when
    TensorFlow fuses the graph on loading.

    ```diff
      tfg.func @f(%x: !f32, %w: tensor<4x2xf32>, %b: !f32) -> (!f32) {
    -   %a:2 = MatMul(%x, %w) name("a") : (!f32, tensor<4x2xf32>) -> (!f32)
    -   %y:2 = BiasAdd(%a, %b) name("y") : (!f32, !f32) -> (!f32)
    +   %y:2 = _FusedMatMul(%x, %w, %b) name("y") {T = f32, fused_ops = ["BiasAdd"], num_args = 1}
    +       : (!f32, tensor<4x2xf32>, !f32) -> (!f32)
        return(%y) : !f32
      }
    ```
  }];
  let options = [
    explainOption,
    Option<"target", "target", "std::string", "\"tensorflow\"", "The target to ask for fused ops">
  ];
}
let parent = "Remapper", isSkippable = false in {
  def FuseBias : TFG_Rule<"fuse-bias",
      "`BiasAdd(Conv2D(x, W), b)` → `_FusedConv2D`, and likewise `_FusedMatMul`">;
  def FuseActivation : TFG_Rule<"fuse-activation",
      "An activation of a fused op → one of its `fused_ops`">;
}

def CompressWeights : TFG_Pass<"tfg-compress-weights"> {
  let summary = "Store float32 weights as float16 or int8";
  let description = [{
    Applies to constants of rank 2 or more with at least 1,024 elements, not all
    equal. Each becomes a smaller constant and a Cast. For int8, a Mul then applies
    one scale to each output channel, or to each row of an embedding. The last of
    these nodes takes the constant's name. This loses precision. Weights that the
    type cannot hold stay, with a remark.

    A lookup gathers from the smaller constant, and expands only its result. A
    table that only lookups read stays, with a remark, if one of them is behind a
    call or control flow, since each run would expand all of it.

    ```diff
    - %w:2 = Const name("w") {value = dense_resource<__elided__> : tensor<32x32xf32>} : () -> (!f32)
    + %const:2 = Const name("w/Const") {dtype = f16, value = dense_resource<w0> : tensor<32x32xf16>}
    +     : () -> (tensor<*xf16>)
    + %w:2 = Cast(%const) name("w") {DstT = f32, SrcT = f16} : (tensor<*xf16>) -> (!f32)
    ```
  }];
  let options = [
    Option<"type", "type", "std::string", "\"float16\"", "`float16` or `int8`">,
    ListOption<"keep", "keep", "std::string", "Fed or fetched tensors, which no lookup bypasses">
  ];
}
let parent = "CompressWeights", isSkippable = false in {
  def StoreAsFloat16 : TFG_Rule<"store-as-float16", "`W` → `Cast(W16)`">;
  def StoreAsInt8 : TFG_Rule<"store-as-int8", "`W` → `Cast(W8) * scale`">;
  def GatherBeforeExpanding : TFG_Rule<"gather-before-expanding",
      "`Gather(Cast(W8) * scale, i)` → `Cast(Gather(W8, i)) * Gather(scale, i)`, and likewise "
      "for float16">;
}
