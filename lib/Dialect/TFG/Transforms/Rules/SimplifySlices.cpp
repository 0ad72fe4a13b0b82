#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/Transforms/Rules/Rules.h"
#include "Evaluation/Convert.h"
#include "Evaluation/ShapeFunctions/ShapeFunctions.h"

namespace tfgopt {
#define GEN_PASS_DEF_SIMPLIFYSLICES
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

/// Each output of a replaced node needs its own dependencies worked out, and a
/// chain of Concats copies its inputs at each link. This keeps both linear.
static constexpr size_t kMaxPieces = 64;

/// Returns whether two axes of a tensor shaped like `value` are sure to be one.
static bool isSameAxis(std::optional<int64_t> a, std::optional<int64_t> b,
                       Value value, Rewriter &rewriter) {
  const Shape &shape = rewriter.shapeOf(value);
  return a && b &&
         (*a == *b ||
          (shape.hasRank() && std::abs(*a - *b) == shape.getRank()));
}

static std::optional<int64_t> getScalar(Value value, Rewriter &rewriter) {
  std::optional<SmallVector<int64_t>> values = rewriter.matchIntVector(value);
  if (!values || values->size() != 1 || !llvm::isInt<32>(values->front()))
    return std::nullopt;
  return values->front();
}

namespace {
/// The operands of Concat and Split, whose axis is first, and of ConcatV2 and
/// SplitV, whose axis is last.
struct AxisOp {
  OperandRange tensors;
  Value axis;

  explicit AxisOp(Node node) : tensors(node.getInputs()) {
    bool isFirst = shape::findAxisAndValue(viewOf(node)).value == 1;
    axis = isFirst ? tensors.front() : tensors.back();
    tensors = isFirst ? tensors.drop_front() : tensors.drop_back();
  }
};
} // namespace

static bool isConcat(Node node) {
  return node.is(tfop::Concat) || node.is(tfop::ConcatV2);
}

static bool isSplit(Node node) {
  return node.is(tfop::Split) || node.is(tfop::SplitV);
}

/// A StridedSlice that takes everything, in order -> its input
static LogicalResult dropWholeSlice(Node node, Rewriter &rewriter) {
  Value x = node->getOperand(0);
  OpView view = viewOf(node);
  if (!rewriter.haveSameShape(x, node->getResult(0)) ||
      rewriter.matchSplat(node->getOperand(3)) != 1.0 ||
      view.getInt("new_axis_mask") != 0 || view.getInt("shrink_axis_mask") != 0)
    return failure();
  (void)rewriter.matchConstant(node->getOperand(1));
  (void)rewriter.matchConstant(node->getOperand(2));
  return rewriter.replace(x);
}

/// Slice(Slice(x)) -> Slice(x)
static LogicalResult mergeSlices(Node node, Rewriter &rewriter) {
  Node inner = rewriter.matchProducer(node->getOperand(0), tfop::Slice);
  if (!inner)
    return failure();
  auto begin = rewriter.matchIntVector(node->getOperand(1)),
       size = rewriter.matchIntVector(node->getOperand(2));
  auto innerBegin = rewriter.matchIntVector(inner->getOperand(1)),
       innerSize = rewriter.matchIntVector(inner->getOperand(2));
  for (auto *list : {&begin, &size, &innerBegin, &innerSize})
    if (!*list || (*list)->size() != begin->size() ||
        !llvm::all_of(**list, llvm::isInt<31>))
      return failure();
  if (!rewriter.hasOneUse(inner))
    return rewriter.notifyMatchFailure("the inner Slice has other users");
  for (auto [b, s, outerB, outerS] :
       llvm::zip(*innerBegin, *innerSize, *begin, *size)) {
    b += outerB;
    s = outerS != -1 || s == -1 ? outerS : s - outerB;
  }
  return rewriter.replace(rewriter.recreate(
      node, {inner->getOperand(0), rewriter.createInts(*innerBegin),
             rewriter.createInts(*innerSize)}));
}

/// Pack(a, b, c)[1] -> b
static LogicalResult pickFromPack(Node node, Rewriter &rewriter) {
  Node pack = rewriter.matchProducer(node->getOperand(0), tfop::Pack);
  OpView view = viewOf(node);
  if (!pack || view.getInt("shrink_axis_mask") != 1 ||
      view.getInt("ellipsis_mask") != 0 || view.getInt("new_axis_mask") != 0 ||
      !isSameAxis(viewOf(pack).getInt("axis"), 0, pack->getResult(0), rewriter))
    return failure();
  std::optional<int64_t> index = getScalar(node->getOperand(1), rewriter);
  int64_t count = pack.getInputs().size();
  if (!index || *index < -count || *index >= count ||
      getScalar(node->getOperand(3), rewriter) != 1)
    return failure();
  (void)rewriter.matchConstant(node->getOperand(2));
  return rewriter.replace(pack->getOperand((*index + count) % count));
}

/// Unpack(Pack(xs...)) -> xs
static LogicalResult cancelUnpackOfPack(Node node, Rewriter &rewriter) {
  Node pack = rewriter.matchProducer(node->getOperand(0), tfop::Pack);
  if (!pack || pack.getInputs().size() != node.getOutputs().size() ||
      node.getOutputs().size() > kMaxPieces)
    return failure();
  if (!isSameAxis(viewOf(pack).getInt("axis"), viewOf(node).getInt("axis"),
                  pack->getResult(0), rewriter))
    return rewriter.notifyMatchFailure("the axes differ");
  return rewriter.replace(SmallVector<Value>(pack.getInputs()));
}

/// Pack(Unpack(x)...) -> x
static LogicalResult cancelPackOfUnpack(Node node, Rewriter &rewriter) {
  Node unpack = node.getInputs().empty()
                    ? Node()
                    : rewriter.matchProducer(node->getOperand(0), tfop::Unpack);
  if (!unpack || !llvm::equal(node.getInputs(), unpack.getOutputs()))
    return failure();
  if (!isSameAxis(viewOf(unpack).getInt("axis"), viewOf(node).getInt("axis"),
                  node->getResult(0), rewriter))
    return rewriter.notifyMatchFailure("the axes differ");
  return rewriter.replace(unpack->getOperand(0));
}

/// Split(x) into one piece -> x, and Split(Concat(xs...)) -> xs if the sizes
/// agree
static LogicalResult cancelSplit(Node node, Rewriter &rewriter) {
  AxisOp split(node);
  Value whole = split.tensors.front();
  std::optional<int64_t> axis = getScalar(split.axis, rewriter);
  if (node.getOutputs().size() == 1)
    return rewriter.replace(whole);
  Node inner = rewriter.matchProducer(whole);
  if (!isConcat(inner) || node.getOutputs().size() > kMaxPieces)
    return failure();
  AxisOp concat(inner);
  if (concat.tensors.size() != node.getOutputs().size() ||
      !isSameAxis(axis, getScalar(concat.axis, rewriter), whole, rewriter))
    return failure();
  for (auto [input, output] : llvm::zip(concat.tensors, node.getOutputs()))
    if (!isSame(rewriter.shapeOf(input)[*axis],
                rewriter.shapeOf(output)[*axis]))
      return rewriter.notifyMatchFailure("the pieces may have other sizes");
  return rewriter.replace(SmallVector<Value>(concat.tensors));
}

/// Concat(Split(x)...) -> x
static LogicalResult cancelConcatOfSplit(Node node, Rewriter &rewriter) {
  AxisOp concat(node);
  Node inner = concat.tensors.empty()
                   ? Node()
                   : rewriter.matchProducer(concat.tensors.front());
  if (!isSplit(inner) || !llvm::equal(concat.tensors, inner.getOutputs()))
    return failure();
  AxisOp split(inner);
  if (!isSameAxis(getScalar(concat.axis, rewriter),
                  getScalar(split.axis, rewriter), node->getResult(0),
                  rewriter))
    return rewriter.notifyMatchFailure("the axes differ");
  return rewriter.replace(split.tensors.front());
}

/// Concat(a, Concat(b, c), empty) -> Concat(a, b, c)
static LogicalResult flattenConcat(Node node, Rewriter &rewriter) {
  AxisOp concat(node);
  Value result = node->getResult(0);
  std::optional<int64_t> axis = getScalar(concat.axis, rewriter);
  if (!axis)
    return failure();
  SmallVector<Value> pieces;
  for (Value piece : concat.tensors) {
    Node inner = rewriter.matchProducer(piece);
    if (rewriter.shapeOf(piece)[*axis] == 0)
      continue;
    if (isConcat(inner) && rewriter.hasOneUse(inner) &&
        concat.tensors.size() + inner->getNumOperands() <= kMaxPieces &&
        isSameAxis(axis, getScalar(AxisOp(inner).axis, rewriter), result,
                   rewriter))
      llvm::append_range(pieces, AxisOp(inner).tensors);
    else
      pieces.push_back(piece);
  }
  if (pieces.size() == 1)
    return rewriter.replace(pieces);
  if (pieces.empty() || llvm::equal(pieces, concat.tensors))
    return failure();
  pieces.insert(node.is(tfop::Concat) ? pieces.begin() : pieces.end(),
                concat.axis);
  return rewriter.replace(rewriter.recreate(node, pieces));
}

/// Returns whether every element of `indices` is in [0, depth).
static bool areInRange(Value indices, int64_t depth, Rewriter &rewriter) {
  Node source = Node::producing(indices);
  if (!source || !source.isPure())
    return false;
  if (source.is(tfop::FloorMod))
    return rewriter.matchSplat(source->getOperand(1)) == double(depth);
  std::optional<int64_t> axis =
      source.is(tfop::ArgMax) || source.is(tfop::ArgMin)
          ? getScalar(source->getOperand(1), rewriter)
          : std::nullopt;
  return axis && rewriter.shapeOf(source->getOperand(0))[*axis] == depth;
}

/// MatMul(OneHot(i), table) -> Gather(table, i)
///
/// OneHot gives zeros for an index out of range, where Gather fails. Unless
/// none can be, the table gets a row of zeros and such an index is sent there.
static LogicalResult gatherForOneHot(Node node, Rewriter &rewriter) {
  Node oneHot = rewriter.matchProducer(node->getOperand(0), tfop::OneHot);
  if (!oneHot)
    return failure();
  Value indices = oneHot->getOperand(0), weights = node->getOperand(1);
  std::optional<int64_t> axis = viewOf(oneHot).getInt("axis");
  std::optional<Tensor> table = rewriter.matchConstant(weights);
  DType indexType = dtypeOf(indices);
  if (viewOf(node).getBool("transpose_a") ||
      viewOf(node).getBool("transpose_b") || (axis != -1 && axis != 1) ||
      rewriter.matchSplat(oneHot->getOperand(2)) != 1.0 ||
      rewriter.matchSplat(oneHot->getOperand(3)) != 0.0 ||
      !contains(kIndices, indexType))
    return rewriter.notifyMatchFailure("it is not a plain lookup of rows");
  if (!table || table->getRank() != 2 || table->size() == 0 ||
      !(isInteger(table->getDType()) || isAllFinite(*table)))
    return rewriter.notifyMatchFailure(
        "the table may hold NaN or Inf, which spread to all rows");
  if (!rewriter.hasOneUse(oneHot))
    return rewriter.notifyMatchFailure("the OneHot has other users");
  if (rewriter.signOfZeroMatters())
    return rewriter.notifyMatchFailure(kSignOfZero);
  (void)rewriter.matchConstant(oneHot->getOperand(1));

  int64_t depth = table->getShape()[0];
  if (areInRange(indices, depth, rewriter))
    return rewriter.replace(rewriter.create(tfop::Gather, {weights, indices}));
  int64_t rowSize = table->getByteSize() / depth;
  if (!rewriter.tryReserveConstantBytes(table->getByteSize() + rowSize -
                                        rewriter.getFreedBytes(weights, node)))
    return rewriter.notifyMatchFailure(
        "the table has other users, and an index may be out of range");
  Tensor padded =
      Tensor::allocate(table->getDType(), {depth + 1, table->getShape()[1]});
  Tensor rows = table->isSplat() ? table->materialize() : *table;
  std::fill_n(llvm::copy(rows.getBytes(), padded.mutableData<char>()), rowSize,
              0);

  // Clamped to [-1, depth], both ends are `depth` modulo depth + 1.
  indices = rewriter.create(tfop::Maximum,
                            {indices, rewriter.createScalar(indexType, -1)});
  indices = rewriter.create(tfop::Minimum,
                            {indices, rewriter.createScalar(indexType, depth)});
  indices = rewriter.create(
      tfop::FloorMod, {indices, rewriter.createScalar(indexType, depth + 1)});
  return rewriter.replace(rewriter.create(
      tfop::Gather, {rewriter.createConstant(padded), indices}));
}

ArrayRef<Rule> tfgopt::getSliceRules() {
  static constexpr Rule rules[] = {
      {step::DropWholeSlice, on<tfop::StridedSlice>, dropWholeSlice},
      {step::MergeSlices, on<tfop::Slice>, mergeSlices},
      {step::PickFromPack, on<tfop::StridedSlice>, pickFromPack},
      {step::CancelUnpackOfPack, on<tfop::Unpack>, cancelUnpackOfPack},
      {step::CancelPackOfUnpack, on<tfop::Pack>, cancelPackOfUnpack},
      {step::CancelSplit, on<tfop::Split, tfop::SplitV>, cancelSplit},
      {step::CancelConcatOfSplit, on<tfop::Concat, tfop::ConcatV2>,
       cancelConcatOfSplit},
      {step::FlattenConcat, on<tfop::Concat, tfop::ConcatV2>, flattenConcat},
      {step::GatherForOneHot, on<tfop::MatMul>, gatherForOneHot},
  };
  return rules;
}

namespace {
struct SimplifySlicesPass
    : RulePass<tfgopt::impl::SimplifySlicesBase<SimplifySlicesPass>,
               getSliceRules> {
  using RulePass::RulePass;
};
} // namespace
