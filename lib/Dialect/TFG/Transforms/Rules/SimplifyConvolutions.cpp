#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/Transforms/Rules/Rules.h"
#include "Evaluation/Convert.h"

#include <numeric>

namespace tfgopt {
#define GEN_PASS_DEF_SIMPLIFYCONVOLUTIONS
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

namespace {

/// One spatial dimension of a convolution, with zeros added around its input.
struct Window {
  Dim inputSize, filterSize;
  int64_t stride, dilation;
  int64_t before = 0, after = 0;

  int64_t getExtent() const { return (filterSize - 1) * dilation + 1; }

  /// Returns whether the filter always covers some of the input.
  bool staysOnInput() const {
    return isKnown(filterSize) && std::max(before, after) < getExtent();
  }

  /// Returns whether `padding = "SAME"` reads the same elements.
  bool isSame() const {
    if (!isKnown(filterSize) || (stride != 1 && !isKnown(inputSize)))
      return false;
    int64_t extent = getExtent();
    if (stride == 1)
      return before == (extent - 1) / 2 && before + after == extent - 1;
    int64_t outputSize = llvm::divideCeilSigned(inputSize, stride);
    int64_t needed =
        std::max<int64_t>((outputSize - 1) * stride + extent - inputSize, 0);
    int64_t maxOffset = inputSize + before + after - extent;
    return before == needed / 2 && maxOffset >= 0 &&
           maxOffset / stride + 1 == outputSize;
  }
};

/// A convolution with `padding = "VALID"`.
struct Convolution {
  Node node;
  int64_t rank, firstSpatial;
  SmallVector<Window, 3> windows;

  /// `input` is what the rewritten convolution will read.
  static std::optional<Convolution> match(Node node, Value input,
                                          Rewriter &rewriter);

  /// The same convolution on `input`, padded and dilated as the windows say.
  LogicalResult rebuild(Value input, Rewriter &rewriter) const;
};

} // namespace

static constexpr StringLiteral kNotFinite = "the filter may hold NaN or Inf";

/// With fast math, any filter is assumed to be finite.
static bool hasFiniteFilter(Node conv, Rewriter &rewriter) {
  if (rewriter.getOptions().fastMath)
    return true;
  std::optional<Tensor> filter = rewriter.matchConstant(conv->getOperand(1));
  return filter && isAllFinite(*filter);
}

static bool isSmall(int64_t value) {
  return value >= 0 && llvm::isInt<24>(value);
}

std::optional<Convolution> Convolution::match(Node node, Value input,
                                              Rewriter &rewriter) {
  OpView view = viewOf(node);
  StringRef format = view.getString("data_format");
  SmallVector<int64_t> strides = view.getInts("strides"),
                       dilations = view.getInts("dilations");
  if (view.getString("padding") != "VALID" ||
      !llvm::is_contained({"NHWC", "NCHW", "NDHWC", "NCDHW"}, format) ||
      strides.size() != format.size() || dilations.size() != format.size())
    return std::nullopt;
  Convolution conv{node, int64_t(format.size()), format[1] == 'C' ? 2 : 1, {}};
  for (int64_t i = 0; i < conv.rank - 2; ++i) {
    int64_t axis = conv.firstSpatial + i;
    Window window{rewriter.shapeOf(input)[axis],
                  rewriter.shapeOf(node->getOperand(1))[i], strides[axis],
                  dilations[axis]};
    if (window.stride < 1 || !isSmall(window.stride) ||
        !isSmall(window.dilation))
      return std::nullopt;
    for (Dim *size : {&window.inputSize, &window.filterSize})
      *size = isSmall(*size) ? *size : kUnknown;
    conv.windows.push_back(window);
  }
  return conv;
}

LogicalResult Convolution::rebuild(Value input, Rewriter &rewriter) const {
  // Explicit padding came with TensorFlow 1.14.
  constexpr int kFirstVersionWithExplicitPadding = 38;
  Builder &b = rewriter.getBuilder();
  SmallVector<int64_t> paddings(2 * rank), dilations(rank, 1);
  for (auto [i, window] : llvm::enumerate(windows)) {
    paddings[2 * (firstSpatial + i)] = window.before;
    paddings[2 * (firstSpatial + i) + 1] = window.after;
    dilations[firstSpatial + i] = window.dilation;
  }
  SmallVector<NamedAttribute> changes;
  if (dilations != viewOf(node).getInts("dilations"))
    changes.push_back(
        rewriter.named("dilations", b.getI64ArrayAttr(dilations)));

  if (llvm::any_of(paddings, [](int64_t size) { return size != 0; })) {
    // A kernel may skip its own padding, but multiplies real zeros.
    if (!hasFiniteFilter(node, rewriter))
      return rewriter.notifyMatchFailure(kNotFinite);
    bool isSame = llvm::all_of(windows, std::mem_fn(&Window::isSame));
    // Converters know explicit padding only for Conv2D.
    if (!isSame && (!node.is(tfop::Conv2D) ||
                    rewriter.getEditor().getModule().getProducerVersion() <
                        kFirstVersionWithExplicitPadding))
      return rewriter.notifyMatchFailure(
          "the padding is not SAME, and cannot be explicit");
    // oneDNN's kernel can crash on a window that holds only padding.
    if (!isSame && !llvm::all_of(windows, std::mem_fn(&Window::staysOnInput)))
      return rewriter.notifyMatchFailure(
          "the padding may be as wide as the filter");
    changes.push_back(rewriter.named(
        "padding", b.getStringAttr(isSame ? "SAME" : "EXPLICIT")));
    if (!isSame)
      changes.push_back(
          rewriter.named("explicit_paddings", b.getI64ArrayAttr(paddings)));
  }
  return rewriter.replace(
      rewriter.recreate(node, {input, node->getOperand(1)}, changes));
}

/// Conv(Pad(x), padding = VALID) -> Conv(x, padding = SAME or EXPLICIT)
static LogicalResult padInConvolution(Node node, Rewriter &rewriter) {
  Node pad = rewriter.matchProducer(node->getOperand(0));
  if (!pad.is(tfop::Pad) &&
      !(pad.is(tfop::PadV2) && rewriter.matchSplat(pad->getOperand(2)) == 0.0))
    return failure();
  Value input = pad->getOperand(0);
  std::optional<Convolution> conv = Convolution::match(node, input, rewriter);
  std::optional<SmallVector<int64_t>> paddings =
      rewriter.matchIntVector(pad->getOperand(1));
  if (!conv || !paddings || int64_t(paddings->size()) != 2 * conv->rank ||
      !llvm::all_of(*paddings, isSmall))
    return failure();
  if (!rewriter.hasOneUse(pad))
    return rewriter.notifyMatchFailure("the Pad has other users");
  for (auto [i, window] : llvm::enumerate(conv->windows)) {
    // TensorFlow's CPU kernel for these ignores dilations.
    if (window.dilation != 1 && !node.is(tfop::Conv2D))
      return failure();
    window.before = std::exchange((*paddings)[2 * (conv->firstSpatial + i)], 0);
    window.after =
        std::exchange((*paddings)[2 * (conv->firstSpatial + i) + 1], 0);
  }
  if (llvm::any_of(*paddings, [](int64_t size) { return size != 0; }))
    return rewriter.notifyMatchFailure("the batch or the channels are padded");
  return conv->rebuild(input, rewriter);
}

/// BatchToSpaceND(Conv2D(SpaceToBatchND(x))) -> Conv2D(x, dilations)
static LogicalResult dilateConvolution(Node node, Rewriter &rewriter) {
  Node inner = rewriter.matchProducer(node->getOperand(0), trait::Contraction);
  Node toBatch =
      inner ? rewriter.matchProducer(inner->getOperand(0), tfop::SpaceToBatchND)
            : Node();
  if (!toBatch)
    return failure();
  if (!inner.is(tfop::Conv2D))
    return rewriter.notifyMatchFailure(
        "TensorFlow's CPU kernel for this op cannot dilate");
  Value input = toBatch->getOperand(0);
  std::optional<Convolution> conv = Convolution::match(inner, input, rewriter);
  auto block = rewriter.matchIntVector(toBatch->getOperand(1)),
       paddings = rewriter.matchIntVector(toBatch->getOperand(2));
  auto crops = rewriter.matchIntVector(node->getOperand(2));
  if (!conv || conv->firstSpatial != 1 || !block || !paddings || !crops ||
      block != rewriter.matchIntVector(node->getOperand(1)) ||
      block->size() != 2 || paddings->size() != 4 || crops->size() != 4 ||
      !llvm::all_of(llvm::concat<int64_t>(*block, *paddings, *crops), isSmall))
    return rewriter.notifyMatchFailure(
        "the blocks, paddings or crops are not matching constants");
  if (!rewriter.hasOneUse(inner))
    return rewriter.notifyMatchFailure("the convolution has other users");
  for (auto [i, window] : llvm::enumerate(conv->windows)) {
    if (window.stride != 1 || window.dilation != 1)
      return rewriter.notifyMatchFailure(
          "the convolution has strides or dilations of its own");
    window.dilation = (*block)[i];
    window.before = (*paddings)[2 * i] - (*crops)[2 * i];
    window.after = (*paddings)[2 * i + 1] - (*crops)[2 * i + 1];
    if (window.before < 0 || window.after < 0)
      return rewriter.notifyMatchFailure("more is cropped than was padded");
  }
  return conv->rebuild(input, rewriter);
}

/// AvgPool(Conv2D(x, W)) -> Conv2D(AvgPool(x), W), for a 1x1 filter, which then
/// has fewer pixels to work on.
static LogicalResult poolBeforeConvolution(Node node, Rewriter &rewriter) {
  Node conv = rewriter.matchProducer(node->getOperand(0), tfop::Conv2D);
  if (!conv)
    return failure();
  OpView view = viewOf(conv), pool = viewOf(node);
  const Shape &filter = rewriter.shapeOf(conv->getOperand(1));
  auto countPixels = [](ArrayRef<int64_t> sizes) {
    return std::accumulate(sizes.begin(), sizes.end(), 1.0, std::multiplies());
  };
  if (!filter.hasRank(4) || filter[0] != 1 || filter[1] != 1 ||
      countPixels(view.getInts("strides")) != 1 ||
      view.getString("padding") == "EXPLICIT" ||
      view.getString("data_format") != pool.getString("data_format"))
    return failure();
  // Both counts are for one input channel of one pooled pixel.
  constexpr double kProductsPerPooledValue = 16;
  if (!isKnown(filter[3]) ||
      filter[3] * (countPixels(pool.getInts("strides")) - 1) <
          kProductsPerPooledValue * countPixels(pool.getInts("ksize")))
    return rewriter.notifyMatchFailure(
        "pooling the input would cost more than it saves");
  if (!rewriter.hasOneUse(conv))
    return rewriter.notifyMatchFailure("the convolution has other users");
  if (getElementSize(dtypeOf(conv->getResult(0))) < 4)
    return rewriter.notifyMatchFailure(
        "the sums of a 16-bit input could overflow");
  if (!hasFiniteFilter(conv, rewriter))
    return rewriter.notifyMatchFailure(kNotFinite);
  Value pooled = rewriter.recreate(node, conv->getOperand(0));
  return rewriter.replace(
      rewriter.recreate(conv, {pooled, conv->getOperand(1)}));
}

ArrayRef<Rule> tfgopt::getConvolutionRules() {
  static constexpr Rule rules[] = {
      {step::PadInConvolution,
       on<tfop::Conv2D, tfop::Conv3D, tfop::DepthwiseConv2dNative>,
       padInConvolution},
      {step::DilateConvolution, on<tfop::BatchToSpaceND>, dilateConvolution},
      {step::PoolBeforeConvolution, on<tfop::AvgPool>, poolBeforeConvolution},
  };
  return rules;
}

namespace {
struct SimplifyConvolutionsPass
    : RulePass<tfgopt::impl::SimplifyConvolutionsBase<SimplifyConvolutionsPass>,
               getConvolutionRules> {
  using RulePass::RulePass;
};
} // namespace
