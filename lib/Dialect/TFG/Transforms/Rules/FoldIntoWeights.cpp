#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/Analysis/Contraction.h"
#include "Dialect/TFG/Transforms/Rules/Rules.h"
#include "Evaluation/Convert.h"
#include "Evaluation/ScaleChannels.h"

#include <cmath>

namespace tfgopt {
#define GEN_PASS_DEF_FOLDINTOWEIGHTS
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

/// One value for each channel, or one for all.
using PerChannel = std::vector<double>;

static constexpr StringLiteral kNotPerChannel =
    "the constant varies along more than the channels, or adds dimensions";
static constexpr StringLiteral kOutOfRange =
    "the weights would not be finite, or would be too small for their dtype";

/// Returns nullopt unless `tensor` broadcasts against `count` channels at
/// `where` without changing their shape.
static std::optional<PerChannel>
toPerChannel(const Tensor &tensor, ChannelAxis where, int64_t count) {
  if (tensor.getRank() > where.rank || !isFloat(tensor.getDType()) ||
      (tensor.size() != 1 && (tensor.size() != count ||
                              Shape(tensor.getShape())[where.axis] != count)))
    return std::nullopt;
  PerChannel values(tensor.size());
  for (auto [i, value] : llvm::enumerate(values))
    value = tensor.getDouble(i);
  return values;
}

static double at(const PerChannel &values, size_t i) {
  return values[i % values.size()];
}

static Value addBias(Value x, const Tensor &bias, ChannelAxis where,
                     Rewriter &rewriter) {
  SmallVector<NamedAttribute> attrs;
  if (where.axis != -1)
    attrs.push_back(rewriter.named(
        "data_format", rewriter.getBuilder().getStringAttr("NCHW")));
  return rewriter.create(tfop::BiasAdd, {x, rewriter.createConstant(bias)},
                         attrs);
}

/// Returns the channel axis of a BiasAdd or FusedBatchNorm at rank `rank`.
static int64_t getChannelAxis(Node node, int64_t rank) {
  return viewOf(node).getString("data_format").starts_with("NC") ? 1 - rank
                                                                 : -1;
}

namespace {

/// A contraction with constant float weights, and any constant bias after it.
struct Layer {
  Contraction contraction;
  Tensor weights;
  WeightChannels channels;
  /// Whether the output may have a multiple of `channels.count` channels.
  bool mayHaveGroups;
  Node biasAdd = {};
  PerChannel bias = {0};

  /// Does not check that the nodes may change.
  static std::optional<Layer> match(Value output, Rewriter &rewriter);

  Value getOutput() const {
    return (biasAdd ? biasAdd : contraction.node)->getResult(0);
  }

  /// Changes the layer in place to give `output * scale + shift`, and replaces
  /// the root by `result`, or else by the layer's output.
  LogicalResult applyAffine(const PerChannel &scale, const PerChannel &shift,
                            Rewriter &rewriter, Value result = {}) const;
};

} // namespace

/// Returns the weights of `contraction`, if a Const produces them.
static std::optional<Tensor> getWeights(const Contraction &contraction,
                                        Rewriter &rewriter) {
  // Not as a part of the pattern: the node may come after the root.
  Node source =
      Node::producing(contraction.node->getOperand(Contraction::kWeights));
  if (!source.has(trait::Constant) || !source.isPure())
    return std::nullopt;
  std::optional<Tensor> weights = Tensor::fromAttr(source.getAttr("value"));
  return weights && isFloat(weights->getDType()) &&
                 weights->getDType() == dtypeOf(contraction.node->getResult(0))
             ? weights
             : std::nullopt;
}

/// Changes the weights of `contraction` in place.
static LogicalResult scaleWeights(const Contraction &contraction,
                                  const Tensor &weights,
                                  const PerChannel &scale, int64_t stride,
                                  Rewriter &rewriter) {
  Value operand = contraction.node->getOperand(Contraction::kWeights);
  if (!rewriter.hasOneUse(Node::producing(operand)))
    return rewriter.notifyMatchFailure("the weights have other users");
  if (!rewriter.tryReserveConstantBytes(weights.getByteSize() -
                                        getStoredBytes(weights)))
    return rewriter.notifyMatchFailure(
        "the weights would have to be written out in full");
  std::optional<Tensor> scaled = scaleChannels(weights, scale, stride);
  if (!scaled)
    return rewriter.notifyMatchFailure(kOutOfRange);
  rewriter.setConstantInput(contraction.node, Contraction::kWeights, *scaled);
  return success();
}

std::optional<Layer> Layer::match(Value output, Rewriter &rewriter) {
  Node biasAdd = rewriter.matchProducer(output, trait::AddsBias);
  Value product = biasAdd ? biasAdd->getOperand(0) : output;
  std::optional<Contraction> contraction =
      Contraction::of(rewriter.matchProducer(product, trait::Contraction));
  std::optional<Tensor> weights =
      contraction ? getWeights(*contraction, rewriter) : std::nullopt;
  std::optional<WeightChannels> channels =
      weights ? contraction->getOutputChannels(weights->getShape())
              : std::nullopt;
  if (!channels)
    return std::nullopt;
  // The filter of a grouped transposed convolution holds only one group's
  // outputs.
  const Shape &shape = rewriter.shapeOf(product);
  Dim actual = shape[contraction->output.axis];
  if (isKnown(actual) && actual != channels->count)
    return std::nullopt;
  contraction->output.rank =
      std::max(contraction->output.rank, shape.getRank());

  bool mayHaveGroups = !isKnown(actual) && contraction->inputIndex != 0;
  Layer layer{*contraction, *weights, *channels, mayHaveGroups, biasAdd};
  if (!biasAdd)
    return layer;
  // A batched product of unknown rank may have its channels anywhere in "NCHW".
  int64_t rank =
      shape.hasRank() ? shape.getRank() : contraction->output.rank + 1;
  std::optional<Tensor> bias = rewriter.matchConstant(biasAdd->getOperand(1));
  std::optional<PerChannel> values =
      bias ? toPerChannel(*bias, {1, -1}, channels->count) : std::nullopt;
  if (!values ||
      !rewriter.matchProducer(biasAdd->getOperand(1), trait::Constant) ||
      getChannelAxis(biasAdd, rank) != contraction->output.axis)
    return std::nullopt;
  layer.bias = std::move(*values);
  return layer;
}

LogicalResult Layer::applyAffine(const PerChannel &scale,
                                 const PerChannel &shift, Rewriter &rewriter,
                                 Value result) const {
  bool scales = scale != PerChannel{1};
  if ((biasAdd && !rewriter.hasOneUse(biasAdd)) ||
      (scales && !rewriter.hasOneUse(contraction.node)))
    return rewriter.notifyMatchFailure("the layer's output has other users");

  // A bias, or a constant for each channel, shows how many there are.
  if (mayHaveGroups && !biasAdd && shift.size() == 1 && shift.front() != 0)
    return rewriter.notifyMatchFailure("the number of channels is not known");

  std::optional<Tensor> newBias;
  if (biasAdd || shift != PerChannel{0}) {
    PerChannel values(channels.count);
    for (auto [i, value] : llvm::enumerate(values))
      value = at(bias, i) * at(scale, i) + at(shift, i);
    newBias = Tensor::fromDoubles(weights.getDType(), channels.count, values);
    if (!isAllFinite(*newBias))
      return rewriter.notifyMatchFailure(kOutOfRange);
  }
  if (scales && failed(scaleWeights(contraction, weights, scale,
                                    channels.stride, rewriter)))
    return failure();
  if (biasAdd)
    rewriter.setConstantInput(biasAdd, 1, *newBias);
  else if (newBias)
    result = addBias(getOutput(), *newBias, contraction.output, rewriter);
  return rewriter.replace(result ? result : getOutput());
}

namespace {
/// x * c, x / c, x + c or x - c.
struct ConstantOperand {
  Value x;
  Tensor constant;

  static std::optional<ConstantOperand> match(Node node, Rewriter &rewriter) {
    bool commutes = node.is(tfop::Mul) || node.has(trait::Adds);
    for (unsigned i : {1, 0})
      if (std::optional<Tensor> tensor =
              i == 1 || commutes ? rewriter.matchConstant(node->getOperand(i))
                                 : std::nullopt)
        return ConstantOperand{node->getOperand(1 - i), *tensor};
    return std::nullopt;
  }

  /// What `node` multiplies by, or adds.
  std::optional<PerChannel> get(Node node, ChannelAxis where,
                                int64_t count) const {
    if (node.has(trait::AddsBias)) {
      if (getChannelAxis(node, where.rank) != where.axis)
        return std::nullopt;
      where = {1, -1};
    }
    std::optional<PerChannel> values = toPerChannel(constant, where, count);
    for (double &value :
         values ? MutableArrayRef<double>(*values) : MutableArrayRef<double>())
      value = node.has(trait::Divides) ? 1 / value
              : node.is(tfop::Sub)     ? -value
                                       : value;
    return values;
  }
};
} // namespace

/// Returns whether adding `shift` rounds to no change in some bias. Such an
/// epsilon keeps the sum away from zero.
static bool isLostInBias(double shift, const Layer &layer) {
  return llvm::any_of(layer.bias, [&](double bias) {
    return Tensor::fromDoubles(layer.weights.getDType(), {}, bias + shift)
               .getDouble(0) == bias;
  });
}

/// Returns whether `scale` may cross a product of two variables. A larger or
/// smaller one would move the overflow.
static bool isWithinScaleLimit(double scale) {
  constexpr double kLimit = 16;
  return std::abs(scale) >= 1 / kLimit && std::abs(scale) <= kLimit;
}

/// Conv(x, W) + c -> BiasAdd(Conv(x, W), c), merged with any bias before it
static LogicalResult foldShift(Node node, Rewriter &rewriter) {
  std::optional<ConstantOperand> operands =
      ConstantOperand::match(node, rewriter);
  std::optional<Layer> layer =
      operands ? Layer::match(operands->x, rewriter) : std::nullopt;
  if (!layer || (node.has(trait::AddsBias) &&
                 (!layer->biasAdd || !rewriter.shapeOf(operands->x).hasRank())))
    return failure();
  std::optional<PerChannel> shift =
      operands->get(node, layer->contraction.output, layer->channels.count);
  if (!shift)
    return rewriter.notifyMatchFailure(kNotPerChannel);
  if (*shift == PerChannel{0})
    return failure();
  if (shift->size() == 1 && !rewriter.getOptions().fastMath &&
      isLostInBias(shift->front(), *layer))
    return rewriter.notifyMatchFailure(
        "adding {0:e1} to the bias has no effect in {1}; pass --fast-math to "
        "fold it",
        shift->front(), tf_type::getDTypeName(dtypeOf(operands->x)));
  return layer->applyAffine({1}, *shift, rewriter);
}

/// Looks for a layer that `value` is proportional to, through Reshape,
/// Transpose and products, as an attention score is to its queries.
static std::optional<Layer> findProportionalLayer(Value value, double scale,
                                                  Rewriter &rewriter,
                                                  int depth) {
  constexpr int kMaxDepth = 4;
  if (std::optional<Layer> layer = Layer::match(value, rewriter))
    return layer;
  Node node = rewriter.matchProducer(value);
  if (depth == kMaxDepth || !rewriter.hasOneUse(node))
    return std::nullopt;
  if (node.has(trait::Reshapes) || node.is(tfop::Transpose))
    return findProportionalLayer(node->getOperand(0), scale, rewriter,
                                 depth + 1);
  if (std::optional<Contraction> product = Contraction::of(node);
      product && isWithinScaleLimit(scale))
    for (unsigned i : {product->inputIndex, Contraction::kWeights})
      if (std::optional<Layer> layer = findProportionalLayer(
              node->getOperand(i), scale, rewriter, depth + 1))
        return layer;
  return std::nullopt;
}

/// Conv(x, W) * c -> Conv(x, W * c), through a bias
static LogicalResult foldScale(Node node, Rewriter &rewriter) {
  std::optional<ConstantOperand> operands =
      ConstantOperand::match(node, rewriter);
  if (!operands || !isFloat(operands->constant.getDType()))
    return failure();
  std::optional<Layer> layer =
      operands->constant.getRank() == 0
          ? findProportionalLayer(operands->x, operands->constant.getDouble(0),
                                  rewriter, 0)
          : Layer::match(operands->x, rewriter);
  if (!layer)
    return failure();
  std::optional<PerChannel> scale =
      operands->get(node, layer->contraction.output, layer->channels.count);
  if (!scale)
    return rewriter.notifyMatchFailure(kNotPerChannel);
  // A sum of products is never -0, but its negation may be.
  if (llvm::any_of(*scale, [](double s) { return s <= 0; }) &&
      rewriter.signOfZeroMatters())
    return rewriter.notifyMatchFailure(kSignOfZero);
  return layer->applyAffine(*scale, {0}, rewriter, operands->x);
}

/// BatchNorm(Conv(x, W)) -> BiasAdd(Conv(x, W * s), b)
static LogicalResult foldBatchNorm(Node node, Rewriter &rewriter) {
  std::optional<Layer> layer = Layer::match(node->getOperand(0), rewriter);
  if (!layer)
    return failure();
  OpView view = viewOf(node);
  bool isFused = node.has(trait::NormalizesBatch);
  if (isFused && view.getBool("is_training"))
    return rewriter.notifyMatchFailure("it is in training mode");
  if (!ResultRange(node.getOutputs().drop_front()).use_empty())
    return rewriter.notifyMatchFailure("its statistics are used");
  ChannelAxis output = layer->contraction.output;
  if (output.rank < 4 || getChannelAxis(node, output.rank) != output.axis)
    return rewriter.notifyMatchFailure(
        "its channels are not those of the layer");

  // Gamma, beta, mean and variance. The old op has them in another order.
  PerChannel parameters[4];
  static constexpr unsigned kFused[] = {1, 2, 3, 4}, kGlobal[] = {4, 3, 1, 2};
  for (auto [values, index] :
       llvm::zip(parameters, isFused ? kFused : kGlobal)) {
    std::optional<Tensor> tensor =
        rewriter.matchConstant(node->getOperand(index));
    std::optional<PerChannel> read =
        tensor ? toPerChannel(*tensor, {1, -1}, layer->channels.count)
               : std::nullopt;
    if (!read)
      return rewriter.notifyMatchFailure("its parameters are not constant");
    values = std::move(*read);
  }
  auto &[gamma, beta, mean, variance] = parameters;
  if (!isFused && !view.getBool("scale_after_normalization"))
    gamma = {1};
  std::optional<float> epsilon =
      view.getFloat(isFused ? "epsilon" : "variance_epsilon");
  if (!epsilon)
    return failure();
  PerChannel scale(layer->channels.count), shift(layer->channels.count);
  for (size_t i = 0; i < scale.size(); ++i) {
    scale[i] = at(gamma, i) / std::sqrt(at(variance, i) + *epsilon);
    shift[i] = at(beta, i) - at(mean, i) * scale[i];
  }
  return layer->applyAffine(scale, shift, rewriter);
}

/// Returns whether scaling `input` scales the output of its user `node` alike.
static bool passesScale(Node node, Value input, double scale) {
  if (node.is(tfop::Mul))
    return isWithinScaleLimit(scale);
  return (node.has(trait::Reshapes) || node.is(tfop::Transpose) ||
          node.is(tfop::Pad)) &&
         node->getOperand(0) == input;
}

/// Conv(x * c, W) -> Conv(x, W * c)
static LogicalResult foldInputScale(Node node, Rewriter &rewriter) {
  constexpr int kMaxDepth = 3;
  std::optional<ConstantOperand> operands =
      ConstantOperand::match(node, rewriter);
  if (!operands || !isFloat(operands->constant.getDType()) ||
      rewriter.getEditor().isFetched(node))
    return failure();
  Value scaled = node->getResult(0);
  Node user = rewriter.getSingleUser(scaled);
  for (int depth = 0;
       depth < kMaxDepth && user && operands->constant.getRank() == 0 &&
       passesScale(user, scaled, operands->constant.getDouble(0)) &&
       !rewriter.getEditor().isFetched(user);
       ++depth) {
    scaled = user->getResult(0);
    user = rewriter.getSingleUser(scaled);
  }
  std::optional<Contraction> contraction =
      user ? Contraction::of(user) : std::nullopt;
  if (!contraction || user->getOperand(contraction->inputIndex) != scaled)
    return failure();
  std::optional<Tensor> weights = getWeights(*contraction, rewriter);
  std::optional<WeightChannels> channels =
      weights ? contraction->getInputChannels(weights->getShape())
              : std::nullopt;
  if (!channels)
    return failure();
  std::optional<PerChannel> scale =
      operands->get(node, contraction->input, channels->count);
  if (!scale || !rewriter.haveSameShape(operands->x, node->getResult(0)))
    return rewriter.notifyMatchFailure(kNotPerChannel);
  if (failed(scaleWeights(*contraction, *weights, *scale, channels->stride,
                          rewriter)))
    return failure();
  return rewriter.replace(operands->x);
}

/// Conv(x + c, W) -> BiasAdd(Conv(x, W), W * c)
static LogicalResult foldInputShift(Node node, Rewriter &rewriter) {
  std::optional<Contraction> contraction = Contraction::of(node);
  Node add =
      contraction
          ? rewriter.matchProducer(node->getOperand(contraction->inputIndex))
          : Node();
  if (!add.has(trait::Adds) && !add.has(trait::AddsBias) && !add.is(tfop::Sub))
    return failure();
  std::optional<ConstantOperand> operands =
      ConstantOperand::match(add, rewriter);
  std::optional<Tensor> weights = getWeights(*contraction, rewriter);
  std::optional<WeightChannels> inputs =
      weights ? contraction->getInputChannels(weights->getShape())
              : std::nullopt;
  if (!operands || !inputs || weights->isSplat() || !rewriter.hasOneUse(add))
    return failure();
  if (!rewriter.getOptions().fastMath)
    return rewriter.notifyMatchFailure(
        "the products could cancel catastrophically; see --fast-math");
  if (!contraction->usesAllWeights(weights->getShape()))
    return rewriter.notifyMatchFailure("the padding is not shifted");
  ChannelAxis where{std::max(contraction->input.rank,
                             rewriter.shapeOf(operands->x).getRank()),
                    contraction->input.axis};
  std::optional<PerChannel> shift = operands->get(add, where, inputs->count);
  if (!shift || !rewriter.shapeOf(operands->x).hasRank() ||
      !rewriter.haveSameShape(operands->x, add->getResult(0)))
    return rewriter.notifyMatchFailure(kNotPerChannel);

  WeightChannels outputs = *contraction->getOutputChannels(weights->getShape());
  PerChannel sums(outputs.count);
  for (int64_t i = 0, size = weights->size(); i < size; ++i)
    sums[i / outputs.stride % outputs.count] +=
        weights->getDouble(i) * at(*shift, i / inputs->stride);
  Tensor bias = Tensor::fromDoubles(weights->getDType(), outputs.count, sums);
  if (!isAllFinite(bias))
    return rewriter.notifyMatchFailure(kOutOfRange);
  Value product = rewriter.recreate(
      node, {operands->x, node->getOperand(Contraction::kWeights)});
  return rewriter.replace(
      addBias(product, bias, contraction->output, rewriter));
}

ArrayRef<Rule> tfgopt::getWeightRules() {
  static constexpr Rule rules[] = {
      {step::FoldBatchNorm,
       on<trait::NormalizesBatch, tfop::BatchNormWithGlobalNormalization>,
       foldBatchNorm, Rule::kReportByDefault},
      {step::FoldScale, on<tfop::Mul, trait::Divides>, foldScale},
      {step::FoldShift, on<trait::Adds, trait::AddsBias, tfop::Sub>, foldShift},
      {step::FoldInputScale, on<tfop::Mul, trait::Divides>, foldInputScale},
      {step::FoldInputShift, on<trait::Contraction>, foldInputShift},
  };
  return rules;
}

namespace {
struct FoldIntoWeightsPass
    : RulePass<tfgopt::impl::FoldIntoWeightsBase<FoldIntoWeightsPass>,
               getWeightRules> {
  using RulePass::RulePass;
};
} // namespace
