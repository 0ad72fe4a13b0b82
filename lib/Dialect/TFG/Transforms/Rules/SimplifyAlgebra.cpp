#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/Transforms/Rules/Rules.h"
#include "Evaluation/Convert.h"

#include <cmath>

namespace tfgopt {
#define GEN_PASS_DEF_SIMPLIFYALGEBRA
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

static constexpr StringLiteral kNeedsFastMath =
    "it may move a NaN or an infinity, or lose precision; see --fast-math";
static constexpr StringLiteral kMayBroadcast =
    "the constant may broadcast the other operand";
static constexpr StringLiteral kSharedInner = "the inner node has other users";

static bool isInexact(Value value) {
  return isFloat(dtypeOf(value)) || isComplex(dtypeOf(value));
}

/// Returns the operand of a binary node whose other operand is all `value`.
static Value findOperandBeside(Node node, double value, Rewriter &rewriter) {
  if (rewriter.matchSplat(node->getOperand(1)) == value)
    return node->getOperand(0);
  if (commutes(node) && rewriter.matchSplat(node->getOperand(0)) == value)
    return node->getOperand(1);
  return {};
}

static bool canCreate(tfop::Id id, Value operand) {
  // Signatures list some dtypes that have no kernel, but all have these.
  DType dtype = dtypeOf(operand);
  return getOpInfo(id).allows("T", dtype) &&
         contains(kFloats | kIndices, dtype);
}

/// x + 0, x - 0, x * 1, x / 1, x ** 1, x && true, x || false -> x
static LogicalResult dropNeutralElement(Node node, Rewriter &rewriter) {
  bool isSum =
      node.has(trait::Adds) || node.has(trait::AddsBias) || node.is(tfop::Sub);
  Value x = findOperandBeside(node, isSum || node.is(tfop::LogicalOr) ? 0 : 1,
                              rewriter);
  if (!x)
    return failure();
  if (!node.has(trait::AddsBias) &&
      !rewriter.haveSameShape(x, node->getResult(0)))
    return rewriter.notifyMatchFailure(kMayBroadcast);
  // Only x + -0 and x - +0 keep every x.
  Value zero = node->getOperand(x == node->getOperand(0));
  if (isSum && std::signbit(*rewriter.matchSplat(zero)) == node.is(tfop::Sub) &&
      rewriter.signOfZeroMatters())
    return rewriter.notifyMatchFailure(kSignOfZero);
  return rewriter.replace(x);
}

/// x * 0 -> 0, x && false -> false, x || true -> true
static LogicalResult dropAbsorbedOperand(Node node, Rewriter &rewriter) {
  Value x = findOperandBeside(node, node.is(tfop::LogicalOr), rewriter);
  if (!x)
    return failure();
  if (isInexact(x) && !rewriter.getOptions().fastMath)
    return rewriter.notifyMatchFailure(kNeedsFastMath);
  Value absorbing = node->getOperand(x == node->getOperand(0));
  if (rewriter.haveSameShape(absorbing, node->getResult(0)))
    return rewriter.replace(absorbing);
  if (!rewriter.haveSameShape(x, node->getResult(0)))
    return rewriter.notifyMatchFailure(kMayBroadcast);
  return rewriter.replace(rewriter.create(
      node.is(tfop::LogicalOr) ? tfop::OnesLike : tfop::ZerosLike, x));
}

/// TensorFlow's float32 kernel only refines an estimate, and may give
/// 0.99999994 for 1, which a Floor or a Cast then turns into 0.
static LogicalResult replaceByReciprocal(Value x, Rewriter &rewriter) {
  if (dtypeOf(x) == DType::Float && !rewriter.getOptions().fastMath)
    return rewriter.notifyMatchFailure(kNeedsFastMath);
  return rewriter.replace(rewriter.create(tfop::Reciprocal, x));
}

/// 0 - x -> -x, x * -1 -> -x, 1 / x -> Reciprocal(x)
static LogicalResult useUnaryOp(Node node, Rewriter &rewriter) {
  Value x;
  if (node.is(tfop::Mul))
    x = findOperandBeside(node, -1, rewriter);
  else if (rewriter.matchSplat(node->getOperand(0)) ==
           double(node.has(trait::Divides)))
    x = node->getOperand(1);
  if (!x || !canCreate(tfop::Neg, x) ||
      (node.has(trait::Divides) && !isInexact(x)))
    return failure();
  if (!rewriter.haveSameShape(x, node->getResult(0)))
    return rewriter.notifyMatchFailure(kMayBroadcast);
  if (node.is(tfop::Sub) && rewriter.signOfZeroMatters())
    return rewriter.notifyMatchFailure(kSignOfZero);
  return node.has(trait::Divides)
             ? replaceByReciprocal(x, rewriter)
             : rewriter.replace(rewriter.create(tfop::Neg, x));
}

/// f(f(x)) -> x
static LogicalResult cancelInvolution(Node node, Rewriter &rewriter) {
  Node inner = rewriter.matchProducer(node->getOperand(0), *node.getInfo()->id);
  if (!inner)
    return failure();
  if (!node.has(trait::Involution) &&
      !(rewriter.getOptions().fastMath && isInexact(node->getResult(0))))
    return rewriter.notifyMatchFailure(kNeedsFastMath);
  return rewriter.replace(inner->getOperand(0));
}

/// Returns whether no element of the float tensor `value` is below zero.
static bool isNonNegative(Value value, Rewriter &rewriter, int depth = 0) {
  constexpr int kMaxDepth = 4;
  if (std::optional<double> constant = rewriter.matchSplat(value))
    return *constant >= 0;
  Node node = rewriter.matchProducer(value);
  if (node.has(trait::NonNegative))
    return true;
  if (depth == kMaxDepth)
    return false;
  auto recurse = [&](Value input) {
    return isNonNegative(input, rewriter, depth + 1);
  };
  if (node.has(trait::Adds) || node.is(tfop::Mul))
    return llvm::all_of(node.getInputs(), recurse);
  // Not MaxPool, which gives the lowest float for a window of NaNs.
  return (node.has(trait::Reshapes) || node.is(tfop::Transpose) ||
          node.is(tfop::AvgPool)) &&
         recurse(node->getOperand(0));
}

/// f(f(x)) -> f(x), and Relu(x), Abs(x) -> x if x cannot be negative
static LogicalResult dropRepeatedOp(Node node, Rewriter &rewriter) {
  Value x = node->getOperand(0);
  if (rewriter.matchProducer(x, *node.getInfo()->id))
    return rewriter.replace(x);
  if ((!node.is(tfop::Relu) && !node.is(tfop::Abs)) || !isFloat(dtypeOf(x)) ||
      !isNonNegative(x, rewriter))
    return failure();
  if (rewriter.signOfZeroMatters())
    return rewriter.notifyMatchFailure(kSignOfZero);
  return rewriter.replace(x);
}

/// Minimum(Relu(x), 6) -> Relu6(x)
static LogicalResult useRelu6(Node node, Rewriter &rewriter) {
  for (unsigned i : {0, 1}) {
    Node relu = rewriter.matchProducer(node->getOperand(i), tfop::Relu);
    if (!relu || rewriter.matchSplat(node->getOperand(1 - i)) != 6.0 ||
        !canCreate(tfop::Relu6, relu->getOperand(0)))
      continue;
    if (!rewriter.haveSameShape(relu->getResult(0), node->getResult(0)))
      return rewriter.notifyMatchFailure(kMayBroadcast);
    return rewriter.replace(rewriter.create(tfop::Relu6, relu->getOperand(0)));
  }
  return failure();
}

/// Maximum(x, 0) -> x if x cannot be negative
static LogicalResult dropLowerBound(Node node, Rewriter &rewriter) {
  Value x = findOperandBeside(node, 0, rewriter);
  if (!x || !isFloat(dtypeOf(x)) || !isNonNegative(x, rewriter))
    return failure();
  if (!rewriter.haveSameShape(x, node->getResult(0)))
    return rewriter.notifyMatchFailure(kMayBroadcast);
  if (rewriter.signOfZeroMatters())
    return rewriter.notifyMatchFailure(kSignOfZero);
  return rewriter.replace(x);
}

/// f(-x), f(Abs(x)) -> f(x), if f is even
static LogicalResult dropSignUnderEvenOp(Node node, Rewriter &rewriter) {
  Node inner = rewriter.matchProducer(node->getOperand(0), tfop::Neg);
  if (!inner)
    inner = rewriter.matchProducer(node->getOperand(0), tfop::Abs);
  return inner ? rewriter.replace(rewriter.recreate(node, inner->getOperand(0)))
               : failure();
}

/// x + -y -> x - y, and x - -y -> x + y
static LogicalResult absorbNegation(Node node, Rewriter &rewriter) {
  for (unsigned i : {1, 0}) {
    Node neg = i == 1 || commutes(node)
                   ? rewriter.matchProducer(node->getOperand(i), tfop::Neg)
                   : Node();
    tfop::Id opposite = node.is(tfop::Sub) ? tfop::Add : tfop::Sub;
    if (neg && canCreate(opposite, neg->getOperand(0)))
      return rewriter.replace(rewriter.create(
          opposite, {node->getOperand(1 - i), neg->getOperand(0)}));
  }
  return failure();
}

namespace {
/// A binary node, split into a constant and the other operand.
struct WithConstant {
  Value x, constant;
  bool isConstantFirst;

  static std::optional<WithConstant> match(Node node, Rewriter &rewriter) {
    // Each rewrite adds a constant, which must be small if the old one stays.
    constexpr int64_t kMaxSize = 1024;
    for (unsigned i : {1, 0}) {
      Value operand = node->getOperand(i), other = node->getOperand(1 - i);
      if (!rewriter.getKnowledge(operand).constant ||
          rewriter.getKnowledge(other).constant)
        continue;
      if (std::optional<Tensor> tensor = rewriter.matchConstant(operand);
          tensor && tensor->size() <= kMaxSize &&
          rewriter.matchProducer(operand, trait::Constant))
        return WithConstant{other, operand, i == 0};
    }
    return std::nullopt;
  }
};
} // namespace

/// -x * c -> x * -c, -(x * c) -> x * -c, and -x - c -> -c - x
static LogicalResult negateConstant(Node node, Rewriter &rewriter) {
  Node binary = node, neg = node;
  if (node.is(tfop::Neg))
    binary = rewriter.matchProducer(node->getOperand(0), tfop::Mul);
  std::optional<WithConstant> parts =
      binary ? WithConstant::match(binary, rewriter) : std::nullopt;
  if (!parts || !canCreate(tfop::Neg, parts->x))
    return failure();
  Value x = parts->x;
  if (binary == node) {
    if (!(neg = rewriter.matchProducer(x, tfop::Neg)) ||
        (node.is(tfop::Sub) && parts->isConstantFirst))
      return failure();
    x = neg->getOperand(0);
  }
  if (!rewriter.hasOneUse(binary == node ? neg : binary))
    return rewriter.notifyMatchFailure(kSharedInner);
  Value negated = rewriter.create(tfop::Neg, parts->constant);
  return rewriter.replace(binary.is(tfop::Sub)
                              ? rewriter.recreate(binary, {negated, x})
                              : rewriter.recreate(binary, {x, negated}));
}

/// -(x - y) -> y - x, and -(x + c) -> -c - x
static LogicalResult negateDifference(Node node, Rewriter &rewriter) {
  Node inner = rewriter.matchProducer(node->getOperand(0));
  std::optional<WithConstant> sum = inner.has(trait::Adds)
                                        ? WithConstant::match(inner, rewriter)
                                        : std::nullopt;
  if ((!inner.is(tfop::Sub) && !sum) ||
      !canCreate(tfop::Sub, node->getOperand(0)))
    return failure();
  if (!rewriter.hasOneUse(inner))
    return rewriter.notifyMatchFailure(kSharedInner);
  if (rewriter.signOfZeroMatters())
    return rewriter.notifyMatchFailure(kSignOfZero);
  if (sum)
    return rewriter.replace(rewriter.create(
        tfop::Sub, {rewriter.create(tfop::Neg, sum->constant), sum->x}));
  return rewriter.replace(
      rewriter.recreate(inner, {inner->getOperand(1), inner->getOperand(0)}));
}

/// Returns whether x * a * b overflows and underflows where x * (a * b) does:
/// the two scale in the same direction, and not by much.
static bool scaleAlike(const Tensor &a, const Tensor &b) {
  auto isWithin = [&](double low, double high) {
    return llvm::all_of(
        ArrayRef<const Tensor *>{&a, &b}, [&](const Tensor *tensor) {
          return llvm::all_of(llvm::seq(tensor->size()), [&](int64_t i) {
            double magnitude = std::abs(tensor->getDouble(i));
            return magnitude >= low && magnitude <= high;
          });
        });
  };
  double limit = a.getDType() == DType::Half ? 64 : 1e12;
  return isWithin(1, limit) || isWithin(1 / limit, 1);
}

/// (x + a) + b -> x + (a + b), likewise with Sub or Mul
static LogicalResult regroupConstants(Node node, Rewriter &rewriter) {
  std::optional<WithConstant> outer = WithConstant::match(node, rewriter);
  Node inner = outer ? rewriter.matchProducer(outer->x) : Node();
  bool isProduct = node.is(tfop::Mul);
  if (!(isProduct ? inner.is(tfop::Mul)
                  : inner.has(trait::Adds) || inner.is(tfop::Sub)))
    return failure();
  std::optional<WithConstant> first = WithConstant::match(inner, rewriter);
  if (!first || !canCreate(tfop::Neg, first->x))
    return failure();
  if (!rewriter.hasOneUse(inner))
    return rewriter.notifyMatchFailure(kSharedInner);
  Tensor a = *rewriter.matchConstant(first->constant),
         b = *rewriter.matchConstant(outer->constant);
  if (a.size() != 1 && b.size() != 1 && a.getShape() != b.getShape())
    return rewriter.notifyMatchFailure(
        "the constants would broadcast each other");
  if (isFloat(a.getDType()) && !rewriter.getOptions().fastMath &&
      !(isProduct && scaleAlike(a, b)))
    return rewriter.notifyMatchFailure(kNeedsFastMath);
  // Only the old Add, as in a TF1 PReLU: OpenCV would take it for a bias.
  if (isProduct && isFloat(a.getDType()) && a.size() != 1 && b.size() == 1)
    if (Node user = rewriter.getSingleUser(node->getResult(0));
        user.is(tfop::Add) && llvm::none_of(user.getInputs(), [&](Value input) {
          return Node::producing(input).has(trait::Constant);
        }))
      return rewriter.notifyMatchFailure(
          "OpenCV could not read the sum that follows");
  if (isProduct)
    return rewriter.replace(rewriter.recreate(
        node, {first->x,
               rewriter.recreate(node, {first->constant, outer->constant})}));

  // The result is f(g(x)) = f(g(0)) + x or f(g(0)) - x.
  Value offset = first->constant;
  if (inner.is(tfop::Sub) && !first->isConstantFirst)
    offset = rewriter.create(tfop::Neg, offset);
  offset = outer->isConstantFirst
               ? rewriter.recreate(node, {outer->constant, offset})
               : rewriter.recreate(node, {offset, outer->constant});
  bool negates = (inner.is(tfop::Sub) && first->isConstantFirst) !=
                 (node.is(tfop::Sub) && outer->isConstantFirst);
  return rewriter.replace(negates
                              ? rewriter.create(tfop::Sub, {offset, first->x})
                              : rewriter.create(tfop::Add, {first->x, offset}));
}

/// x * x -> Square(x)
static LogicalResult useSquare(Node node, Rewriter &rewriter) {
  Value x = node->getOperand(0);
  if (x != node->getOperand(1) || !canCreate(tfop::Square, x))
    return failure();
  return rewriter.replace(rewriter.create(tfop::Square, x));
}

/// Square(x - y) -> SquaredDifference(x, y)
static LogicalResult useSquaredDifference(Node node, Rewriter &rewriter) {
  Node sub = rewriter.matchProducer(node->getOperand(0), tfop::Sub);
  if (!sub || !canCreate(tfop::SquaredDifference, node->getOperand(0)))
    return failure();
  if (!rewriter.hasOneUse(sub))
    return rewriter.notifyMatchFailure("the difference has other users");
  return rewriter.replace(
      rewriter.create(tfop::SquaredDifference, sub.getInputs()));
}

/// x ** 2, 3, 4 or -1 -> products or a reciprocal; x ** 0.5 -> Sqrt(x)
static LogicalResult expandPower(Node node, Rewriter &rewriter) {
  Value x = node->getOperand(0);
  std::optional<double> exponent = rewriter.matchSplat(node->getOperand(1));
  if (!exponent || !canCreate(tfop::Square, x) ||
      !llvm::is_contained({2.0, 3.0, 4.0, -1.0, 0.5, -0.5}, *exponent) ||
      (*exponent < 2 && !isInexact(x)))
    return failure();
  if (!rewriter.haveSameShape(x, node->getResult(0)))
    return rewriter.notifyMatchFailure(kMayBroadcast);
  if (std::abs(*exponent) == 0.5) {
    // Pow(-inf, 0.5) is inf, but Sqrt(-inf) is NaN.
    if (!rewriter.getOptions().fastMath)
      return rewriter.notifyMatchFailure(kNeedsFastMath);
    return rewriter.replace(
        rewriter.create(*exponent > 0 ? tfop::Sqrt : tfop::Rsqrt, x));
  }
  if (*exponent == -1)
    return replaceByReciprocal(x, rewriter);
  Value square = rewriter.create(tfop::Square, x);
  if (*exponent == 2)
    return rewriter.replace(square);
  return rewriter.replace(*exponent == 3
                              ? rewriter.create(tfop::Mul, {x, square})
                              : rewriter.create(tfop::Square, square));
}

/// !(x == y) -> x != y, !(x < y) -> x >= y, and so on
static LogicalResult invertComparison(Node node, Rewriter &rewriter) {
  static constexpr std::pair<tfop::Id, tfop::Id> kOpposites[] = {
      {tfop::Equal, tfop::NotEqual},
      {tfop::Less, tfop::GreaterEqual},
      {tfop::Greater, tfop::LessEqual}};
  Node compare = rewriter.matchProducer(node->getOperand(0));
  for (auto [one, other] : kOpposites) {
    if (!compare.is(one) && !compare.is(other))
      continue;
    if (!rewriter.hasOneUse(compare))
      return rewriter.notifyMatchFailure("the comparison has other users");
    if (one != tfop::Equal && isInexact(compare->getOperand(0)) &&
        !rewriter.getOptions().fastMath)
      return rewriter.notifyMatchFailure(kNeedsFastMath);
    SmallVector<NamedAttribute> attrs;
    if (Attribute lenient = compare->getAttr("incompatible_shape_error"))
      attrs.push_back(rewriter.named("incompatible_shape_error", lenient));
    return rewriter.replace(rewriter.create(compare.is(one) ? other : one,
                                            compare.getInputs(), attrs));
  }
  return failure();
}

/// Log(Softmax(x)) -> LogSoftmax(x)
static LogicalResult useLogSoftmax(Node node, Rewriter &rewriter) {
  Node softmax = rewriter.matchProducer(node->getOperand(0), tfop::Softmax);
  if (!rewriter.hasOneUse(softmax))
    return failure();
  if (!rewriter.getOptions().fastMath)
    return rewriter.notifyMatchFailure(kNeedsFastMath);
  return rewriter.replace(
      rewriter.create(tfop::LogSoftmax, softmax.getInputs()));
}

/// Returns whether a cast from `from` to `to` keeps every value, and its kind.
static bool isWidening(DType from, DType to) {
  if (from == DType::Bool)
    return isReal(to);
  if (getElementSize(to) <= getElementSize(from))
    return false;
  return isFloat(from)
             ? isFloat(to)
             : isInteger(from) && isInteger(to) &&
                   (contains(kSigned, to) || contains(kUnsigned, from));
}

/// Cast(x) -> x for the same dtype, and Cast(Cast(x)) -> Cast(x) if the first
/// loses nothing
static LogicalResult mergeCasts(Node node, Rewriter &rewriter) {
  Value x = node->getOperand(0);
  DType to = dtypeOf(node->getResult(0));
  if (dtypeOf(x) == to)
    return rewriter.replace(x);
  Node inner = rewriter.matchProducer(x, tfop::Cast);
  if (!inner || !(isReal(to) || to == DType::Bool))
    return failure();
  x = inner->getOperand(0);
  DType from = dtypeOf(x), between = dtypeOf(inner->getResult(0));
  // A float with more bits than an integer holds all its values.
  bool comesBack = from == to && isInteger(from) &&
                   (between == DType::Float || between == DType::Double) &&
                   getElementSize(from) < getElementSize(between);
  // Widening may flush a denormal, which a direct cast finds to be true.
  bool mayFlush = from == DType::BFloat16 && to == DType::Bool;
  if (viewOf(node).getBool("Truncate") || mayFlush ||
      !(isWidening(from, between) || comesBack))
    return rewriter.notifyMatchFailure("the first cast may change a value");
  return rewriter.replace(from == to ? x : rewriter.recreate(node, x));
}

/// Bitcast(x) -> x for the same dtype, and Bitcast(Bitcast(x)) -> Bitcast(x)
static LogicalResult mergeBitcasts(Node node, Rewriter &rewriter) {
  Value x = node->getOperand(0);
  DType to = dtypeOf(node->getResult(0));
  if (dtypeOf(x) == to)
    return rewriter.replace(x);
  Node inner = rewriter.matchProducer(x, tfop::Bitcast);
  if (!inner)
    return failure();
  x = inner->getOperand(0);
  if (dtypeOf(x) == to)
    return rewriter.replace(x);
  if (getElementSize(dtypeOf(x)) !=
      getElementSize(dtypeOf(inner->getResult(0))))
    return rewriter.notifyMatchFailure("the first Bitcast changes the shape");
  return rewriter.replace(rewriter.recreate(node, x));
}

/// AddN(x) -> x
static LogicalResult dropLoneSum(Node node, Rewriter &rewriter) {
  return node.getInputs().size() == 1 ? rewriter.replace(node->getOperand(0))
                                      : failure();
}

ArrayRef<Rule> tfgopt::getAlgebraRules() {
  static constexpr Rule rules[] = {
      {step::DropNeutralElement,
       on<trait::Adds, trait::AddsBias, tfop::Sub, tfop::Mul, trait::Divides,
          tfop::Pow, tfop::LogicalAnd, tfop::LogicalOr>,
       dropNeutralElement},
      {step::DropAbsorbedOperand,
       on<tfop::Mul, tfop::LogicalAnd, tfop::LogicalOr>, dropAbsorbedOperand},
      {step::UseUnaryOp, on<tfop::Sub, tfop::Mul, trait::Divides>, useUnaryOp},
      {step::CancelInvolution, on<trait::Involution, tfop::Reciprocal>,
       cancelInvolution},
      {step::DropRepeatedOp, on<trait::Idempotent>, dropRepeatedOp},
      {step::UseRelu6, on<tfop::Minimum>, useRelu6},
      {step::DropLowerBound, on<tfop::Maximum>, dropLowerBound},
      {step::DropSignUnderEvenOp, on<trait::Even>, dropSignUnderEvenOp},
      {step::AbsorbNegation, on<trait::Adds, tfop::Sub>, absorbNegation},
      {step::NegateConstant, on<tfop::Mul, tfop::Sub, tfop::Neg>,
       negateConstant},
      {step::NegateDifference, on<tfop::Neg>, negateDifference},
      {step::RegroupConstants, on<trait::Adds, tfop::Sub, tfop::Mul>,
       regroupConstants},
      {step::UseSquare, on<tfop::Mul>, useSquare},
      {step::UseSquaredDifference, on<tfop::Square>, useSquaredDifference},
      {step::ExpandPower, on<tfop::Pow>, expandPower},
      {step::InvertComparison, on<tfop::LogicalNot>, invertComparison},
      {step::UseLogSoftmax, on<tfop::Log>, useLogSoftmax},
      {step::MergeCasts, on<tfop::Cast>, mergeCasts},
      {step::MergeBitcasts, on<tfop::Bitcast>, mergeBitcasts},
      {step::DropLoneSum, on<tfop::AddN>, dropLoneSum},
  };
  return rules;
}

namespace {
struct SimplifyAlgebraPass
    : RulePass<tfgopt::impl::SimplifyAlgebraBase<SimplifyAlgebraPass>,
               getAlgebraRules> {
  using RulePass::RulePass;
};
} // namespace
