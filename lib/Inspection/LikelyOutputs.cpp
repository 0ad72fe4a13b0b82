#include "Inspection/LikelyOutputs.h"

#include "Dialect/TFG/Analysis/Sinks.h"
#include "Dialect/TFG/Analysis/Traversal.h"

using namespace tfgopt;

/// Gradients are regular ops, so only their name scope identifies them.
static bool isTrainingNode(Node node) {
  auto isGradientScope = [](StringRef scope) {
    return scope.starts_with("gradients") || scope.starts_with("gradient_tape");
  };
  const OpInfo *info = node.getInfo();
  bool updatesVariable = info && !info->inputs.empty() &&
                         info->inputs.front().isRef &&
                         info->outputs.size() == 1 && info->outputs[0].isRef &&
                         !node.has(trait::RefVariant);
  return updatesVariable || node.has(trait::WritesSummary) ||
         llvm::any_of(llvm::split(node.getName(), '/'), isGradientScope);
}

/// A training graph often has no Placeholder, but reads a dataset or a queue.
static bool isInputSource(Node node) {
  return node.has(trait::RequiredInput) || node.has(trait::ReadsInputPipeline);
}

static bool readsOnlyShapes(Node node) {
  return node.is(tfop::Shape) || node.is(tfop::ShapeN) || node.is(tfop::Size) ||
         node.is(tfop::Rank);
}

/// Returns whether `node` is the Identity that tf.cond adds to each branch.
static bool isPivot(Node node) {
  return node.has(trait::IdentityLike) && node.getInputs().size() == 1 &&
         Node::producing(node->getOperand(0)).has(trait::SwitchLike);
}

/// What inference needs is often no more than the input of the loss.
static void prependLogits(Block &graph, SmallVector<Node> &outputs) {
  for (Node loss : getNodes(graph)) {
    if ((!loss.is(tfop::SoftmaxCrossEntropyWithLogits) &&
         !loss.is(tfop::SparseSoftmaxCrossEntropyWithLogits)) ||
        !loss.matchesSignature())
      continue;
    Node logits = Node::producing(loss->getOperand(0));
    // The loss flattens them in its own scope.
    if (logits.is(tfop::Reshape) && logits.matchesSignature() &&
        logits.getName().rsplit('/').first == loss.getName())
      logits = Node::producing(logits->getOperand(0));
    if (logits && !llvm::is_contained(outputs, logits))
      return (void)outputs.insert(outputs.begin(), logits);
  }
}

SmallVector<Node> tfgopt::findLikelyOutputs(Block &graph) {
  // Nodes that depend on an input, that read its elements too, that follow a
  // training op, and that another of the first kind uses.
  DenseSet<Operation *> forward, readsElements, training, inner;
  DenseMap<Operation *, size_t> depths;
  for (Operation *op : getTopologicalOrder(graph)) {
    Node node = Node::getIfNode(op);
    if (!node)
      continue;
    auto follows = [&](const DenseSet<Operation *> &set) {
      return llvm::any_of(node.getInputs(), [&](Value input) {
        return set.contains(input.getDefiningOp());
      });
    };
    if (isTrainingNode(node) || follows(training)) {
      training.insert(op);
    } else if (isInputSource(node) || follows(forward)) {
      forward.insert(op);
      size_t depth = 0;
      forEachProducer(op, [&](Operation *input) {
        inner.insert(input);
        depth = std::max(depth, depths.lookup(input) + 1);
      });
      depths[op] = depth;
      if (!follows(forward) ||
          (follows(readsElements) && !readsOnlyShapes(node)))
        readsElements.insert(op);
    }
  }

  SmallVector<Node> sinks = findFetchableSinks(graph), outputs;
  DenseSet<Operation *> fetchable;
  for (Node sink : sinks)
    fetchable.insert(sink.getOperation());
  for (Node node : getNodes(graph)) {
    Operation *op = node.getOperation();
    if (!forward.contains(op) || inner.contains(op) ||
        node.has(trait::RequiredInput) || node.has(trait::AdvancesIteration) ||
        isPivot(node) || (node.getInfo() && node.getOutputs().empty()) ||
        (op->use_empty() && !fetchable.contains(op)))
      continue;
    // A graph that can train was never pruned, and is full of such dead ends.
    if (training.empty() ||
        (readsElements.contains(op) && !node.has(trait::ExitsFrame)))
      outputs.push_back(node);
  }
  if (!training.empty()) {
    llvm::stable_sort(outputs, [&](Node a, Node b) {
      return depths.lookup(a.getOperation()) > depths.lookup(b.getOperation());
    });
    prependLogits(graph, outputs);
  }
  return outputs.empty() ? sinks : outputs;
}
