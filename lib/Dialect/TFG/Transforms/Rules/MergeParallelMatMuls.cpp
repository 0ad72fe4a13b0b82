#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/Transforms/Rules/Rules.h"

namespace tfgopt {
#define GEN_PASS_DEF_MERGEPARALLELMATMULS
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

namespace {

/// BiasAdd(MatMul(x, weights), bias), with no other data or control users.
struct Projection {
  Node matMul, biasAdd;

  static std::optional<Projection> match(Node matMul, Rewriter &rewriter) {
    Node biasAdd = matMul.is(tfop::MatMul) && matMul.isPure()
                       ? rewriter.getSingleUser(matMul->getResult(0))
                       : Node();
    if (!biasAdd.is(tfop::BiasAdd) ||
        biasAdd->getOperand(0) != matMul->getResult(0))
      return std::nullopt;
    Node weights = Node::producing(matMul->getOperand(1));
    Node bias = Node::producing(biasAdd->getOperand(1));
    if (!weights.has(trait::Constant) || !bias.has(trait::Constant))
      return std::nullopt;
    // Joining splats would write them out in full.
    std::optional<Tensor> tensor = Tensor::fromAttr(weights.getAttr("value"));
    if (!tensor || tensor->isSplat())
      return std::nullopt;
    for (Node node : {matMul, biasAdd, weights, bias})
      if (!node.getControlInputs().empty() || !node.getToken().use_empty() ||
          (node != bias && !rewriter.hasOneUse(node)) ||
          rewriter.getEditor().hasForeignAttrs(node))
        return std::nullopt;
    return Projection{matMul, biasAdd};
  }

  bool isLike(const Projection &other, Rewriter &rewriter) const {
    auto getType = [](Node node) {
      auto value =
          Node::producing(node->getOperand(1)).getAttr<ElementsAttr>("value");
      return value ? value.getType() : Type();
    };
    return matMul->getOperand(0) == other.matMul->getOperand(0) &&
           matMul.getDevice() == other.matMul.getDevice() &&
           getType(matMul) == getType(other.matMul) &&
           getType(biasAdd) == getType(other.biasAdd) &&
           llvm::all_of(ArrayRef<StringRef>{"transpose_a", "transpose_b"},
                        [&](StringRef flag) {
                          return matMul.getAttr(flag) ==
                                 other.matMul.getAttr(flag);
                        });
  }

  /// The nodes that the result must pass through, as far as it has one user.
  SmallVector<Operation *> getPath(Rewriter &rewriter) const {
    constexpr size_t kMaxLength = 12;
    SmallVector<Operation *> path;
    for (Node node = biasAdd;
         path.size() < kMaxLength && rewriter.hasOneUse(node) &&
         (node = rewriter.getSingleUser(node->getResult(0)));)
      path.push_back(node.getOperation());
    return path;
  }
};

} // namespace

/// x @ Q + q, x @ K + k, x @ V + v -> Split(x @ [Q, K, V] + [q, k, v])
static LogicalResult mergeProjections(Node node, Rewriter &rewriter) {
  constexpr size_t kMaxUsers = 16;
  std::optional<Projection> first = Projection::match(
      rewriter.matchProducer(node->getOperand(0), tfop::MatMul), rewriter);
  if (!first)
    return failure();
  Value x = first->matMul->getOperand(0);
  if (!llvm::hasNItemsOrLess(x.getUses(), kMaxUsers))
    return failure();

  // Only results that meet again are sure to be needed together.
  SmallVector<Operation *> path = first->getPath(rewriter);
  SmallVector<Projection, 3> group{*first};
  bool anyApart = false;
  for (Operation *user : x.getUsers()) {
    std::optional<Projection> other =
        user->getBlock() == node->getBlock()
            ? Projection::match(Node::getIfNode(user), rewriter)
            : std::nullopt;
    if (!other || other->matMul == first->matMul ||
        !first->isLike(*other, rewriter))
      continue;
    if (llvm::any_of(other->getPath(rewriter), [&](Operation *op) {
          return llvm::is_contained(path, op);
        }))
      group.push_back(*other);
    else
      anyApart = true;
  }
  if (group.size() == 1)
    return anyApart ? rewriter.notifyMatchFailure(
                          "the results may be fetched separately")
                    : failure();
  // The order of a value's users depends on the graph's history.
  llvm::sort(llvm::drop_begin(group),
             [](const Projection &a, const Projection &b) {
               return a.biasAdd.getName() < b.biasAdd.getName();
             });

  auto join = [&](Node Projection::*part, int64_t axis) {
    SmallVector<Value> operands;
    for (const Projection &projection : group)
      operands.push_back((projection.*part)->getOperand(1));
    operands.push_back(rewriter.createScalar(DType::Int32, axis));
    return rewriter.create(tfop::ConcatV2, operands);
  };
  int64_t columns = viewOf(first->matMul).getBool("transpose_b") ? 0 : 1;
  Value product =
      rewriter.recreate(first->matMul, {x, join(&Projection::matMul, columns)});
  Value sum = rewriter.recreate(node, {product, join(&Projection::biasAdd, 0)});
  Node split = Node::producing(rewriter.create(
      tfop::Split, {rewriter.createScalar(DType::Int32, 1), sum},
      rewriter.named("num_split",
                     rewriter.getBuilder().getI64IntegerAttr(group.size()))));
  for (size_t i = 1; i < group.size(); ++i)
    rewriter.getEditor().replace(group[i].biasAdd, split->getResult(i),
                                 /*token=*/{});
  return rewriter.replace(split->getResult(0));
}

ArrayRef<Rule> tfgopt::getParallelMatMulRules() {
  static constexpr Rule rule{step::MergeProjections, on<tfop::BiasAdd>,
                             mergeProjections, Rule::kDeferred};
  return rule;
}

namespace {
struct MergeParallelMatMulsPass
    : RulePass<tfgopt::impl::MergeParallelMatMulsBase<MergeParallelMatMulsPass>,
               getParallelMatMulRules> {
  using RulePass::RulePass;
};
} // namespace
