#include "Dialect/TFG/Transforms/Interface/CutFeeds.h"

#include "Dialect/TFG/Analysis/TensorReference.h"
#include "Dialect/TFG/Analysis/Traversal.h"
#include "Dialect/TFG/IR/LiftedGraph.h"
#include "Dialect/TFG/Transforms/Passes.h"
#include "Evaluation/Tensor.h"
#include "llvm/ADT/MapVector.h"

namespace tfgopt {
#define GEN_PASS_DEF_CUTFEEDS
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

namespace {

class Cutter {
public:
  explicit Cutter(tfg::FuncOp function)
      : function(function), names(function.getBlock()),
        builder(function.getContext()) {}

  /// Returns true if anything changed.
  bool run(ArrayRef<std::string> keep, bool quiet);

private:
  /// The arguments that replace a node's outputs, by index. Some may be null.
  using Arguments = SmallVector<Value, 1>;

  bool needsUnfedInput(Node node);
  void cut(Node node, const Arguments &arguments);
  void replaceByDefault(Node node);

  tfg::FuncOp function;
  NameTable names;
  OpBuilder builder;
  std::optional<DenseSet<Operation *>> afterUnfedInput;
};

} // namespace

/// Returns why a Placeholder cannot replace `node`, or an empty string.
static StringRef findFailureReason(Node node, ArrayRef<Value> arguments) {
  if (!node.getOutputs().use_empty())
    return "an output that is not fed is in use";
  for (Value argument : arguments) {
    if (!argument)
      continue;
    if (tf_type::getDType(argument.getType()) == DType::Invalid)
      return "its dtype is not known; supply its OpDef";
    if (llvm::any_of(argument.getUses(), isRefInput))
      return "a user needs it as a ref";
  }
  return "";
}

static bool hasConstantDefault(Node node) {
  return node.has(trait::OptionalInput) && node->getNumOperands() == 1 &&
         Node::producing(node->getOperand(0)).has(trait::Constant);
}

/// Returns whether `node` only forwards Placeholders, as `cut` leaves it.
static bool isAlreadyCut(Node node) {
  return node.has(trait::IdentityLike) && node.getOutputs().size() > 1 &&
         node.getControlInputs().empty() &&
         llvm::all_of(node.getInputs(), [&](Value input) {
           Node source = Node::producing(input);
           return source.has(trait::RequiredInput) &&
                  llvm::all_of(source->getUsers(), [&](Operation *user) {
                    return user == node.getOperation();
                  });
         });
}

bool tfgopt::needsCutting(Node node) {
  return !node.has(trait::RequiredInput) && !hasConstantDefault(node) &&
         !isAlreadyCut(node);
}

bool Cutter::needsUnfedInput(Node node) {
  if (!afterUnfedInput) {
    afterUnfedInput.emplace();
    for (Operation *op : getTopologicalOrder(function.getBlock())) {
      Node other = Node::getIfNode(op);
      bool needs = other.has(trait::RequiredInput) && !other.isFed();
      forEachProducer(op, [&](Operation *producer) {
        needs |= afterUnfedInput->contains(producer);
      });
      if (needs)
        afterUnfedInput->insert(op);
    }
  }
  return afterUnfedInput->contains(node.getOperation());
}

void Cutter::cut(Node node, const Arguments &arguments) {
  StringAttr name = node.getNameAttr();
  builder.setInsertionPoint(node.getOperation());
  auto createInput = [&](StringAttr inputName, Type type) {
    if (auto shape = node.getAttr<tf_type::ShapeAttr>("shape");
        shape && node.has(trait::OptionalInput))
      type = shape.toTensorType(getElementTypeOrSelf(type));
    // TensorFlow cannot load some ops unless the number of sizes is known.
    if (auto value = node.getAttr<ElementsAttr>("value");
        value && node.has(trait::Constant) &&
        value.getShapedType().getRank() == 1 &&
        isInteger(tf_type::getDType(type)))
      type = value.getType();
    return createPlaceholder(builder, node->getLoc(), inputName, type);
  };
  Node replacement;
  if (arguments.size() == 1) {
    replacement = createInput(name, arguments[0].getType());
  } else {
    // A Placeholder has only output 0, so an IdentityN takes the name.
    SmallVector<Value> inputs(arguments.size());
    for (auto [i, argument] : llvm::enumerate(arguments))
      if (argument)
        inputs[i] = createInput(names.makeUnique(name.getValue() + "/input_" +
                                                 Twine(i)),
                                argument.getType())
                        ->getResult(0);
    replacement = createForwarder(builder, node->getLoc(), name, inputs);
  }
  replacement->setAttr(attr::kFed, builder.getUnitAttr());

  bool canRun = !node.getToken().use_empty() && !needsUnfedInput(node);
  Value token = function.getInputToken(
      cast<BlockArgument>(arguments.back()).getArgNumber() / 2);
  for (OpOperand &use : llvm::make_early_inc_range(node.getToken().getUses())) {
    if (isa<tfg::ReturnOp>(use.getOwner()))
      use.set(replacement.getToken());
    else if (!canRun)
      use.set(token);
  }
  // The old node is left to pruning, as its producers are.
  node->removeAttr(attr::kFed);
  node.setName(names.makeUnique(name.getValue() + "/cut"));
}

void Cutter::replaceByDefault(Node node) {
  builder.setInsertionPoint(node.getOperation());
  Node identity = createForwarder(builder, node->getLoc(), node.getNameAttr(),
                                  node->getOperand(0), node.getControlInputs());
  replaceNode(node, identity);
}

bool Cutter::run(ArrayRef<std::string> keep, bool quiet) {
  llvm::StringSet<> kept;
  for (StringRef name : keep)
    kept.insert(TensorReference::parse(name, names).node);

  llvm::MapVector<Operation *, Arguments> feeds;
  for (unsigned i = 0; i < function.getNumInputs(); ++i) {
    std::optional<TensorName> feed = getFeed(function, i);
    Operation *op = feed ? names.lookup(feed->node) : nullptr;
    if (!op || feed->index < 0 || kept.contains(feed->node))
      continue;
    Arguments &arguments = feeds[op];
    arguments.resize(std::max<size_t>(arguments.size(), feed->index + 1));
    arguments[feed->index] = function.getInput(i);
  }
  if (feeds.empty())
    return false;

  bool anyCut = false;
  for (auto &[op, arguments] : feeds) {
    Node node(op);
    if (!needsCutting(node))
      continue;
    if (StringRef failureReason = findFailureReason(node, arguments);
        !failureReason.empty()) {
      if (!quiet)
        emitRemark(node->getLoc(), "can be fed, but is not a Placeholder: ")
            << failureReason;
      continue;
    }
    cut(node, arguments);
    anyCut = true;
    for (Value argument : arguments)
      if (argument)
        function.removeArgAttr(cast<BlockArgument>(argument).getArgNumber(),
                               attr::kIsRef);
  }

  bool changed = anyCut;
  for (Node node : getNodes(function.getBlock())) {
    // The new inputs take any shape, so recorded shapes may no longer hold.
    if (anyCut)
      node->removeDiscardableAttr(attr::kOutputShapes);
    if (node.has(trait::OptionalInput) && !node.isFed() &&
        node.matchesSignature()) {
      replaceByDefault(node);
      changed = true;
    }
  }
  return changed;
}

namespace {
struct CutFeedsPass : tfgopt::impl::CutFeedsBase<CutFeedsPass> {
  using Base::Base;
  void runOnOperation() override {
    tfg::FuncOp function = findLiftedGraph(getOperation());
    if (!function || !Cutter(function).run(keep, quiet))
      markAllAnalysesPreserved();
  }
};
} // namespace
