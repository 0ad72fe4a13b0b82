#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/Transforms/Rules/Rules.h"
#include "Evaluation/ShapeFunctions/ShapeFunctions.h"

namespace tfgopt {
#define GEN_PASS_DEF_SIMPLIFYLAYOUT
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

using Permutation = SmallVector<int64_t>;

/// Returns the constant that makes Reshape produce `shape`, or nullopt if that
/// needs two -1s, or a -1 and a 0.
static std::optional<SmallVector<int64_t>>
getReshapeTarget(const Shape &shape) {
  size_t numUnknown = llvm::count_if(shape.getDims(), std::not_fn(isKnown));
  if (!shape.hasRank() || numUnknown > 1 ||
      (numUnknown && llvm::is_contained(shape.getDims(), 0)))
    return std::nullopt;
  return llvm::map_to_vector(shape.getDims(),
                             [](Dim dim) { return isKnown(dim) ? dim : -1; });
}

static constexpr StringLiteral kNoTarget = "more than one size is unknown";

/// Returns whether a constant operand makes `node` a no-op for any shape.
static bool hasNeutralParameter(Node node, Rewriter &rewriter) {
  if (node.getInputs().size() < 2)
    return false;
  Value parameter = node->getOperand(1);
  if (node.is(tfop::Tile))
    return rewriter.matchSplat(parameter) == 1.0;
  if (node.getInfo()->inputs[1].name == "paddings")
    return rewriter.matchSplat(parameter) == 0.0;
  return node.getInfo()->inputs[1].name == "reduction_indices" &&
         rewriter.shapeOf(parameter).getNumElements() == 0;
}

/// A Reshape, Tile, Pad, Slice or reduction that keeps the shape -> its input
static LogicalResult dropShapeNoOp(Node node, Rewriter &rewriter) {
  Value x = node->getOperand(0);
  if (!rewriter.haveSameShape(x, node->getResult(0)) &&
      !hasNeutralParameter(node, rewriter))
    return failure();
  for (Value parameter : node.getInputs().drop_front())
    (void)rewriter.matchConstant(parameter);
  return rewriter.replace(x);
}

/// ReverseV2 of dimensions of size 1 -> its input
static LogicalResult dropUnitReverse(Node node, Rewriter &rewriter) {
  Value x = node->getOperand(0);
  std::optional<SmallVector<int64_t>> axes =
      rewriter.matchIntVector(node->getOperand(1));
  if (!axes || llvm::any_of(*axes, [&](int64_t axis) {
        return rewriter.shapeOf(x)[axis] != 1;
      }))
    return failure();
  return rewriter.replace(x);
}

/// Prod(Shape(x), 0) -> Size(x)
static LogicalResult useSize(Node node, Rewriter &rewriter) {
  Node shape = rewriter.matchProducer(node->getOperand(0), tfop::Shape);
  if (!shape || !rewriter.shapeOf(node->getResult(0)).hasRank(0))
    return failure();
  (void)rewriter.matchConstant(node->getOperand(1));
  return rewriter.replace(
      rewriter.create(tfop::Size, shape->getOperand(0),
                      rewriter.named("out_type", shape.getAttr("out_type"))));
}

/// Reshape(x, Pack(Shape(x)[0], 4)) -> Reshape(x, [-1, 4])
static LogicalResult foldReshapeTarget(Node node, Rewriter &rewriter) {
  if (rewriter.getKnowledge(node->getOperand(1)).constant)
    return failure();
  auto target = getReshapeTarget(rewriter.shapeOf(node->getResult(0)));
  if (!target)
    return rewriter.notifyMatchFailure(kNoTarget);
  // The shape computation need not stay only for its control dependencies.
  SmallVector<Value> parts{node->getOperand(1)};
  for (size_t i = 0; i < parts.size() && i < 4 * kMaxTrackedElements; ++i)
    if (parts[i] != node->getOperand(0) &&
        rewriter.getKnowledge(parts[i]).elements)
      if (Node part = rewriter.matchProducer(parts[i]))
        llvm::append_range(parts, part.getInputs());
  return rewriter.replace(rewriter.recreate(
      node, {node->getOperand(0), rewriter.createInts(*target)}));
}

/// Whether the result of `reshape` depends on more than the number of elements
/// in its input. Beside a 0, TensorFlow infers a -1 from the input's sizes.
static bool mayReadInputSizes(Node reshape, Rewriter &rewriter) {
  Dim count = rewriter.shapeOf(reshape->getOperand(0)).getNumElements();
  if (isKnown(count) && count != 0)
    return false;
  const std::optional<Dims> &target =
      rewriter.getKnowledge(reshape->getOperand(1)).elements;
  return !target || shape::mayInferBesideZero(*target);
}

static constexpr StringLiteral kReadsInputSizes =
    "an empty input could get another shape";

/// Reshape, Squeeze or ExpandDims of another -> one Reshape, or none
static LogicalResult mergeReshapes(Node node, Rewriter &rewriter) {
  Node inner = rewriter.matchProducer(node->getOperand(0), trait::Reshapes);
  if (!inner)
    return failure();
  Value x = inner->getOperand(0);
  for (Node reshape : {inner, node})
    for (Value parameter : reshape.getInputs().drop_front())
      (void)rewriter.matchConstant(parameter);
  if (rewriter.haveSameShape(x, node->getResult(0)))
    return rewriter.replace(x);
  if (node.is(tfop::Reshape)) {
    if (inner.is(tfop::Reshape) && mayReadInputSizes(node, rewriter))
      return rewriter.notifyMatchFailure(kReadsInputSizes);
    return rewriter.replace(rewriter.recreate(node, {x, node->getOperand(1)}));
  }
  auto target = getReshapeTarget(rewriter.shapeOf(node->getResult(0)));
  if (!target)
    return rewriter.notifyMatchFailure(kNoTarget);
  if (!rewriter.hasOneUse(inner))
    return rewriter.notifyMatchFailure("the inner node has other users");
  return rewriter.replace(
      rewriter.create(tfop::Reshape, {x, rewriter.createInts(*target)}));
}

/// Reshape(f(Reshape(x))) -> Reshape(f(x)), for a unary elementwise f
static LogicalResult mergeReshapesAroundUnary(Node node, Rewriter &rewriter) {
  Node unary = rewriter.matchProducer(node->getOperand(0), trait::Elementwise);
  Node inner =
      unary && unary.getInputs().size() == 1
          ? rewriter.matchProducer(unary->getOperand(0), trait::Reshapes)
          : Node();
  if (!inner)
    return failure();
  if (!rewriter.hasOneUse(unary) || !rewriter.hasOneUse(inner))
    return rewriter.notifyMatchFailure("an inner node has other users");
  if (inner.is(tfop::Reshape) && mayReadInputSizes(node, rewriter))
    return rewriter.notifyMatchFailure(kReadsInputSizes);
  for (Value parameter : inner.getInputs().drop_front())
    (void)rewriter.matchConstant(parameter);
  return rewriter.replace(
      rewriter.recreate(node, {rewriter.recreate(unary, inner->getOperand(0)),
                               node->getOperand(1)}));
}

/// Returns the permutation of a Transpose, if it is a valid constant.
static std::optional<Permutation> getPermutation(Node transpose,
                                                 Rewriter &rewriter) {
  std::optional<Permutation> order =
      transpose ? rewriter.matchIntVector(transpose->getOperand(1))
                : std::nullopt;
  if (!order)
    return std::nullopt;
  Permutation sorted = *order;
  llvm::sort(sorted);
  return llvm::equal(sorted, llvm::seq<int64_t>(sorted.size())) ? order
                                                                : std::nullopt;
}

/// Transpose(Transpose(x)) -> Transpose(x) or x
static LogicalResult mergeTransposes(Node node, Rewriter &rewriter) {
  std::optional<Permutation> order = getPermutation(node, rewriter);
  if (!order)
    return failure();
  if (llvm::is_sorted(*order))
    return rewriter.replace(node->getOperand(0));
  Node inner = rewriter.matchProducer(node->getOperand(0), tfop::Transpose);
  std::optional<Permutation> first = getPermutation(inner, rewriter);
  if (!first || first->size() != order->size())
    return failure();
  for (int64_t &axis : *order)
    axis = (*first)[axis];
  if (llvm::is_sorted(*order))
    return rewriter.replace(inner->getOperand(0));
  return rewriter.replace(rewriter.recreate(
      node, {inner->getOperand(0), rewriter.createInts(*order)}));
}

/// A Transpose that only moves dimensions of size 1 -> Reshape
static LogicalResult reshapeForTranspose(Node node, Rewriter &rewriter) {
  Value x = node->getOperand(0);
  std::optional<Permutation> order = getPermutation(node, rewriter);
  if (!order)
    return failure();
  llvm::erase_if(*order,
                 [&](int64_t axis) { return rewriter.shapeOf(x)[axis] == 1; });
  if (!llvm::is_sorted(*order))
    return failure();
  auto target = getReshapeTarget(rewriter.shapeOf(node->getResult(0)));
  if (!target)
    return rewriter.notifyMatchFailure(kNoTarget);
  return rewriter.replace(
      rewriter.create(tfop::Reshape, {x, rewriter.createInts(*target)}));
}

static constexpr StringLiteral kSharedTranspose =
    "the Transpose has other users";

/// Returns whether moving `transpose` below its user `node` adds no Transpose:
/// the old one goes, or the new one merges with the next.
static bool canSink(Node transpose, Node node, Rewriter &rewriter) {
  if (rewriter.hasOneUse(transpose))
    return true;
  Node next = rewriter.hasOneUse(node)
                  ? rewriter.getSingleUser(node->getResult(0))
                  : Node();
  return next.is(tfop::Transpose) &&
         Node::producing(next->getOperand(1)).has(trait::Constant);
}

/// The constant `value` as it must be before a Transpose by `order`.
static Value untranspose(Value value, const Tensor &tensor,
                         const Permutation &order, Rewriter &rewriter) {
  if (tensor.size() == 1)
    return value;
  SmallVector<int64_t> shape(order.size() - tensor.getRank(), 1);
  llvm::append_range(shape, tensor.getShape());
  Permutation inverse(order.size());
  for (auto [i, axis] : llvm::enumerate(order))
    inverse[axis] = i;
  Value expanded =
      rewriter.create(tfop::Reshape, {value, rewriter.createInts(shape)});
  return rewriter.create(tfop::Transpose,
                         {expanded, rewriter.createInts(inverse)});
}

/// f(Transpose(x), Transpose(y)) -> Transpose(f(x, y)), for an elementwise f.
/// The Transpose moves down until it meets its inverse or a MatMul.
static LogicalResult sinkTranspose(Node node, Rewriter &rewriter) {
  constexpr int64_t kMaxCopiedBytes = 4 << 10;
  std::optional<Permutation> order;
  Node sunk;
  SmallVector<Value, 3> operands(node.getInputs());
  SmallVector<Value *, 2> others;
  for (Value &operand : operands) {
    Node transpose = rewriter.matchProducer(operand, tfop::Transpose);
    std::optional<Permutation> own = getPermutation(transpose, rewriter);
    if (!own || rewriter.getKnowledge(transpose->getOperand(0)).constant) {
      others.push_back(&operand);
      continue;
    }
    if (order && order != own)
      return rewriter.notifyMatchFailure(
          "the operands are transposed differently");
    order = own;
    if (!sunk || rewriter.hasOneUse(transpose))
      sunk = transpose;
    operand = transpose->getOperand(0);
  }
  if (!sunk)
    return failure();
  if (!canSink(sunk, node, rewriter))
    return rewriter.notifyMatchFailure(kSharedTranspose);
  Value before = sunk->getResult(0), after = node->getResult(0);
  if (getElementSize(dtypeOf(after)) > getElementSize(dtypeOf(before)))
    return rewriter.notifyMatchFailure(
        "sinking the Transpose would widen its element type from {0} to {1}",
        tf_type::getDTypeName(dtypeOf(before)),
        tf_type::getDTypeName(dtypeOf(after)));
  if (!rewriter.shapeOf(after).hasRank(order->size()))
    return rewriter.notifyMatchFailure(
        "the result is not known to have the rank of the Transpose, {0}",
        order->size());

  for (Value *operand : others) {
    if (rewriter.shapeOf(*operand).hasRank(0))
      continue;
    std::optional<Tensor> tensor = rewriter.matchConstant(*operand);
    if (!tensor || !rewriter.matchProducer(*operand, trait::Constant))
      return rewriter.notifyMatchFailure("another operand is not transposed");
    for (int64_t i = -tensor->getRank(); i < 0; ++i)
      if (rewriter.shapeOf(*operand)[i] != 1 &&
          rewriter.shapeOf(before)[i] == 1)
        return rewriter.notifyMatchFailure(
            "the constant would broadcast the input of the Transpose");
    if (tensor->getByteSize() - rewriter.getFreedBytes(*operand, node) >
        kMaxCopiedBytes)
      return rewriter.notifyMatchFailure("the constant has other users");
    *operand = untranspose(*operand, *tensor, *order, rewriter);
  }
  return rewriter.replace(rewriter.recreate(
      sunk, {rewriter.recreate(node, operands), sunk->getOperand(1)}));
}

/// BiasAdd(Transpose(x), b) -> Transpose(BiasAdd(x, b)), if x has the channels
/// last
static LogicalResult sinkTransposeThroughBias(Node node, Rewriter &rewriter) {
  Node transpose = rewriter.matchProducer(node->getOperand(0), tfop::Transpose);
  std::optional<Permutation> order = getPermutation(transpose, rewriter);
  if (!order || order->size() < 2)
    return failure();
  int64_t last = order->size() - 1;
  if ((*order)[viewOf(node).getString("data_format") == "NCHW" ? 1 : last] !=
      last)
    return rewriter.notifyMatchFailure("the channels would not be last");
  if (!canSink(transpose, node, rewriter))
    return rewriter.notifyMatchFailure(kSharedTranspose);
  Value sum = rewriter.create(tfop::BiasAdd,
                              {transpose->getOperand(0), node->getOperand(1)});
  return rewriter.replace(
      rewriter.recreate(transpose, {sum, transpose->getOperand(1)}));
}

/// Pad(Transpose(x)) -> Transpose(Pad(x))
static LogicalResult sinkTransposeThroughPad(Node node, Rewriter &rewriter) {
  Node transpose = rewriter.matchProducer(node->getOperand(0), tfop::Transpose);
  std::optional<Permutation> order = getPermutation(transpose, rewriter);
  std::optional<SmallVector<int64_t>> paddings =
      rewriter.matchIntVector(node->getOperand(1));
  if (!order || !paddings || paddings->size() != 2 * order->size())
    return failure();
  if (!canSink(transpose, node, rewriter))
    return rewriter.notifyMatchFailure(kSharedTranspose);
  SmallVector<int64_t> moved(paddings->size());
  for (auto [i, axis] : llvm::enumerate(*order))
    std::copy_n(&(*paddings)[2 * i], 2, &moved[2 * axis]);
  SmallVector<Value, 3> operands(node.getInputs());
  operands[0] = transpose->getOperand(0);
  operands[1] = rewriter.createConstant(Tensor::fromInts(
      dtypeOf(operands[1]), {int64_t(order->size()), 2}, moved));
  return rewriter.replace(
      rewriter.recreate(transpose, {rewriter.recreate(node, operands),
                                    transpose->getOperand(1)}));
}

/// Concat(Transpose(x), Transpose(y)) -> Transpose(Concat(x, y))
static LogicalResult sinkTransposeThroughConcat(Node node, Rewriter &rewriter) {
  SmallVector<Value> operands(node.getInputs().drop_back());
  Node first = operands.empty()
                   ? Node()
                   : rewriter.matchProducer(operands[0], tfop::Transpose);
  std::optional<Permutation> order = getPermutation(first, rewriter);
  std::optional<SmallVector<int64_t>> axes =
      rewriter.matchIntVector(node.getInputs().back());
  std::optional<int64_t> axis = order && axes && axes->size() == 1
                                    ? wrapAxis(axes->front(), order->size())
                                    : std::nullopt;
  if (!axis)
    return failure();
  bool anyCanSink = false;
  for (Value &operand : operands) {
    Node transpose = rewriter.matchProducer(operand, tfop::Transpose);
    if (getPermutation(transpose, rewriter) != order)
      return rewriter.notifyMatchFailure(
          "the operands are transposed differently");
    anyCanSink |= canSink(transpose, node, rewriter);
    operand = transpose->getOperand(0);
  }
  if (!anyCanSink)
    return rewriter.notifyMatchFailure(kSharedTranspose);
  operands.push_back(rewriter.createScalar(DType::Int32, (*order)[*axis]));
  return rewriter.replace(rewriter.recreate(
      first, {rewriter.recreate(node, operands), first->getOperand(1)}));
}

/// Mean(Transpose(x), axes) -> Transpose(Mean(x, axes')), which is often no
/// Transpose at all
static LogicalResult sinkTransposeThroughReduction(Node node,
                                                   Rewriter &rewriter) {
  Node transpose = rewriter.matchProducer(node->getOperand(0), tfop::Transpose);
  std::optional<Permutation> order = getPermutation(transpose, rewriter);
  std::optional<SmallVector<int64_t>> axes =
      rewriter.matchIntVector(node->getOperand(1));
  if (!order || !axes)
    return failure();
  for (int64_t &axis : *axes) {
    std::optional<int64_t> wrapped = wrapAxis(axis, order->size());
    if (!wrapped)
      return failure();
    axis = (*order)[*wrapped];
  }
  Permutation rest = *order;
  if (!viewOf(node).getBool("keep_dims")) {
    llvm::erase_if(
        rest, [&](int64_t axis) { return llvm::is_contained(*axes, axis); });
    Permutation kept = rest;
    for (int64_t &axis : rest)
      axis = llvm::count_if(kept, [&](int64_t other) { return other < axis; });
  }
  if (!llvm::is_sorted(rest) && !canSink(transpose, node, rewriter))
    return rewriter.notifyMatchFailure(kSharedTranspose);
  Value reduced = rewriter.recreate(
      node, {transpose->getOperand(0), rewriter.createInts(*axes)});
  return rewriter.replace(
      llvm::is_sorted(rest)
          ? reduced
          : rewriter.recreate(transpose, {reduced, rewriter.createInts(rest)}));
}

/// MatMul(Transpose(a), b) -> MatMul(a, b, transpose_a), likewise for b and
/// batches
static LogicalResult transposeInMatMul(Node node, Rewriter &rewriter) {
  for (unsigned i : {0, 1}) {
    Node transpose =
        rewriter.matchProducer(node->getOperand(i), tfop::Transpose);
    std::optional<Permutation> order = getPermutation(transpose, rewriter);
    if (!order || order->size() < 2)
      continue;
    std::swap(order->end()[-1], order->end()[-2]);
    if (!llvm::is_sorted(*order))
      continue;
    if (!node.is(tfop::MatMul) && isComplex(dtypeOf(node->getOperand(i))))
      return rewriter.notifyMatchFailure(
          "a batched product would also conjugate");
    StringRef flag = shape::getTransposeFlag(viewOf(node), i);
    SmallVector<Value, 2> operands(node.getInputs());
    operands[i] = transpose->getOperand(0);
    return rewriter.replace(rewriter.recreate(
        node, operands,
        rewriter.named(flag, rewriter.getBuilder().getBoolAttr(
                                 !viewOf(node).getBool(flag)))));
  }
  return failure();
}

/// A matrix has its channels last in either format. TensorFlow runs "NCHW" on
/// one, but fails to load it once inlining shows the rank.
static LogicalResult dropMatrixFormat(Node node, Rewriter &rewriter) {
  if (viewOf(node).getString("data_format") != "NCHW" ||
      !rewriter.shapeOf(node->getOperand(0)).hasRank(2))
    return failure();
  return rewriter.replace(rewriter.create(tfop::BiasAdd, node.getInputs()));
}

ArrayRef<Rule> tfgopt::getLayoutRules() {
  static constexpr Rule rules[] = {
      {step::DropShapeNoOp, on<trait::NoOpIfSameShape>, dropShapeNoOp},
      {step::DropUnitReverse, on<tfop::ReverseV2>, dropUnitReverse},
      {step::UseSize, on<tfop::Prod>, useSize},
      {step::FoldReshapeTarget, on<tfop::Reshape>, foldReshapeTarget},
      {step::MergeReshapes, on<trait::Reshapes>, mergeReshapes},
      {step::MergeReshapesAroundUnary, on<tfop::Reshape>,
       mergeReshapesAroundUnary},
      {step::MergeTransposes, on<tfop::Transpose>, mergeTransposes},
      {step::ReshapeForTranspose, on<tfop::Transpose>, reshapeForTranspose},
      {step::SinkTranspose, on<trait::Elementwise>, sinkTranspose},
      {step::SinkTransposeThroughBias, on<trait::AddsBias>,
       sinkTransposeThroughBias},
      {step::SinkTransposeThroughPad,
       on<tfop::Pad, tfop::PadV2, tfop::MirrorPad>, sinkTransposeThroughPad},
      {step::SinkTransposeThroughConcat, on<tfop::ConcatV2>,
       sinkTransposeThroughConcat},
      {step::SinkTransposeThroughReduction,
       on<tfop::Sum, tfop::Mean, tfop::Max, tfop::Min, tfop::All, tfop::Any>,
       sinkTransposeThroughReduction},
      {step::TransposeInMatmul,
       on<tfop::MatMul, tfop::BatchMatMul, tfop::BatchMatMulV2,
          tfop::BatchMatMulV3>,
       transposeInMatMul},
      {step::DropMatrixFormat, on<tfop::BiasAdd>, dropMatrixFormat},
  };
  return rules;
}

namespace {
struct SimplifyLayoutPass
    : RulePass<tfgopt::impl::SimplifyLayoutBase<SimplifyLayoutPass>,
               getLayoutRules> {
  using RulePass::RulePass;
};
} // namespace
