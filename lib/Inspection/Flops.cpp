#include "Inspection/Flops.h"

#include "Dialect/TFG/Analysis/Contraction.h"
#include "Evaluation/ShapeFunctions/ShapeFunctions.h"

using namespace tfgopt;

/// An unknown size is NaN, which every product then is.
static constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

static double toCount(Dim size) { return isKnown(size) ? size : kNaN; }

static double multiply(ArrayRef<Dim> sizes) {
  double product = 1;
  for (Dim size : sizes)
    product *= toCount(size);
  return product;
}

static double countElements(const Shape &shape) {
  return shape.hasRank() ? multiply(shape.getDims()) : kNaN;
}

/// Returns how many products are summed into each element of the result. For a
/// transposed convolution, how many each element of the input is in.
static double countTerms(Node node, const Shape &weights) {
  if (!node.getInfo()->findAttr("strides"))
    return toCount(weights[shape::isTransposed(viewOf(node), 1) ? -1 : -2]);
  if (weights.getRank() < 2)
    return kNaN;
  return multiply(weights.getDims().drop_back(
      node.is(tfop::DepthwiseConv2dNative) ? 2 : 1));
}

/// The product of the sizes that an Einsum sums over.
static double countEinsumTerms(Node node, ShapeAnalysis &shapes) {
  auto [operands, result] = viewOf(node).getString("equation").split("->");
  llvm::SmallDenseMap<int, Dim, 8> sizes;
  SmallVector<StringRef, 2> terms;
  operands.split(terms, ',');
  for (auto [term, input] : llvm::zip(terms, node.getInputs())) {
    auto [before, after] = term.split("...");
    auto bind = [&, input = input, result = result](StringRef labels,
                                                    int64_t axis) {
      for (char label : labels)
        if (Dim size = shapes.getShape(input)[axis++];
            !result.contains(label) && (isKnown(size) || !sizes.count(label)))
          sizes[label] = size;
    };
    bind(before, 0);
    bind(after, -int64_t(after.size()));
  }
  return multiply(llvm::to_vector(llvm::make_second_range(sizes)));
}

static double count(Node node, ShapeAnalysis &shapes) {
  auto inputShape = [&](unsigned i) {
    return shapes.getShape(node->getOperand(i));
  };
  double outputs = countElements(shapes.getShape(node->getResult(0)));
  if (std::optional<Contraction> layer = Contraction::of(node))
    return 2 * countTerms(node, inputShape(Contraction::kWeights)) *
           (layer->inputIndex ? countElements(inputShape(layer->inputIndex))
                              : outputs);
  if (node.is(tfop::_FusedConv2D) || node.is(tfop::_FusedMatMul))
    return 2 * countTerms(node, inputShape(Contraction::kWeights)) * outputs;
  if (node.is(tfop::Einsum))
    return node.getInputs().size() * countEinsumTerms(node, shapes) * outputs;
  if (node.has(trait::NormalizesBatch))
    return 2 * outputs;
  if (node.has(trait::Elementwise) || node.has(trait::AddsBias))
    return node.is(tfop::Cast) ? 0 : outputs;
  if (node.getInfo()->findAttr("ksize"))
    return multiply(viewOf(node).getInts("ksize")) * outputs;
  if (node.getInfo()->findAttr("keep_dims"))
    return countElements(inputShape(0));
  return 0;
}

std::optional<double> tfgopt::countFlops(Node node, ShapeAnalysis &shapes) {
  if (!node.has(trait::Pure) || !node.matchesSignature() ||
      node.getInputs().empty() || node.getOutputs().empty() ||
      !isFloat(tf_type::getDType(node->getResult(0).getType())))
    return 0;
  double flops = count(node, shapes);
  return std::isfinite(flops) ? std::optional(flops) : std::nullopt;
}
