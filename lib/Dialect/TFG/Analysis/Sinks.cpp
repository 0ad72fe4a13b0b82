#include "Dialect/TFG/Analysis/Sinks.h"

#include "Dialect/TFG/Analysis/Traversal.h"

using namespace tfgopt;

namespace {

/// The loops and branches around a value, as a path in a tree whose root, null,
/// is the top level.
struct Scope {
  const Scope *parent;
  /// An ancestor, spaced as in a skew-binary list: any other is then a
  /// logarithmic number of steps away.
  const Scope *jump;
  /// The innermost loop on the path, which may be this scope.
  const Scope *loop;
  unsigned depth;
  /// Whether the whole path is branches of `_SwitchN`.
  bool isOnlyCases;
};

class ScopeAnalysis {
public:
  explicit ScopeAnalysis(Block &graph) {
    for (Operation *op : getTopologicalOrder(graph))
      if (Node node = Node::getIfNode(op))
        visit(node);
  }

  /// Returns the scope that the node's outputs are in.
  const Scope *getScope(Node node) const { return getScope(node.getToken()); }
  const Scope *getScope(Value value) const { return scopes.lookup(value); }

private:
  static unsigned getDepth(const Scope *scope) {
    return scope ? scope->depth : 0;
  }

  static const Scope *findCommonScope(const Scope *a, const Scope *b) {
    if (getDepth(a) < getDepth(b))
      std::swap(a, b);
    while (getDepth(a) > getDepth(b))
      a = getDepth(a->jump) >= getDepth(b) ? a->jump : a->parent;
    while (a != b) {
      auto step = a->jump == b->jump ? &Scope::parent : &Scope::jump;
      a = a->*step;
      b = b->*step;
    }
    return a;
  }

  static const Scope *getJumpOfChild(const Scope *parent) {
    const Scope *first = parent ? parent->jump : nullptr;
    return first && parent->depth - first->depth ==
                        first->depth - getDepth(first->jump)
               ? first->jump
               : parent;
  }

  /// One scope for each loop, and for each branch of each predicate.
  const Scope *getChild(const Scope *parent, const void *key, int branchIndex,
                        bool isCase = false) {
    const Scope *&child = children[{parent, key, branchIndex}];
    if (!child) {
      auto *scope = new (allocator) Scope{
          parent, getJumpOfChild(parent), parent ? parent->loop : nullptr,
          getDepth(parent) + 1, isCase && (!parent || parent->isOnlyCases)};
      if (branchIndex == kLoop)
        scope->loop = scope;
      child = scope;
    }
    return child;
  }

  const Scope *getInputScope(Node node) const {
    const Scope *scope = nullptr;
    if (!node.has(trait::MergeLike)) {
      for (Value operand : node->getOperands())
        if (const Scope *other = scopes.lookup(operand);
            getDepth(other) > getDepth(scope))
          scope = other;
      return scope;
    }
    bool first = true;
    for (Value input : node.getInputs()) {
      if (isBackEdge(input))
        continue;
      const Scope *other = scopes.lookup(input);
      scope =
          std::exchange(first, false) ? other : findCommonScope(scope, other);
    }
    return scope;
  }

  void visit(Node node) {
    const Scope *scope = getInputScope(node);
    if (node.has(trait::EntersFrame))
      scope = getChild(scope, node.getAttr("frame_name").getAsOpaquePointer(),
                       kLoop);
    else if (node.has(trait::ExitsFrame) && scope && scope->loop)
      scope = scope->loop->parent;
    else if (node.has(trait::IgnoresDeadness) && scope)
      scope = scope->loop;

    if (scope)
      for (Value result : node->getResults())
        scopes[result] = scope;
    if (node.has(trait::SwitchLike) && node.getInputs().size() == 2)
      for (OpResult output : node.getOutputs())
        scopes[output] = getChild(
            scope, node.getInputs()[1].getAsOpaquePointer(),
            output.getResultNumber(), node.getAttr("num_outs") != nullptr);
  }

  static constexpr int kLoop = -1;

  llvm::BumpPtrAllocator allocator;
  DenseMap<std::tuple<const Scope *, const void *, int>, const Scope *>
      children;
  /// Values at the top level are left out.
  DenseMap<Value, const Scope *> scopes;
};

} // namespace

/// TensorFlow rejects a fetch from a loop or a cond, but not from the branches
/// of a lowered Case. There only the pivots are excluded. Nor does it reject a
/// node that was created outside a cond and only reads from it, as gradients
/// do; a control edge from the top level identifies those.
static bool isFetchable(Node node, const ScopeAnalysis &analysis) {
  const Scope *scope = analysis.getScope(node);
  if (!scope)
    return true;
  if (scope->loop || node.has(trait::IdentityLike) ||
      node.has(trait::SwitchLike))
    return false;
  return scope->isOnlyCases ||
         (node.isPure() && !node.getInputs().empty() &&
          llvm::any_of(node.getControlInputs(),
                       [&](Value token) { return !analysis.getScope(token); }));
}

SmallVector<Node> tfgopt::findFetchableSinks(Block &graph) {
  ScopeAnalysis analysis(graph);
  SmallVector<Node> sinks;
  for (Node node : getNodes(graph))
    if (node->use_empty() && isFetchable(node, analysis))
      sinks.push_back(node);
  if (sinks.empty())
    for (Node node : getNodes(graph))
      sinks.push_back(node);
  return sinks;
}
