#include "Dialect/TFG/Rewrite/Rewriter.h"

#include "Dialect/TFG/Analysis/SignOfZero.h"
#include "Dialect/TFG/IR/LiftedGraph.h"
#include "Dialect/TFG/Rewrite/Step.h"
#include "llvm/ADT/SetVector.h"

using namespace tfgopt;
using tf_type::isControl;

Rewriter::Rewriter(GraphEditor &editor, RewriteSession &session,
                   ArrayRef<Rule> rules)
    : editor(editor), session(session),
      builder(editor.getBlock().getParent()->getContext()),
      shapes(editor.getModule().analyzeShapes(editor.getBlock())),
      rules(rules) {}

//===----------------------------------------------------------------------===//
// Traversal
//===----------------------------------------------------------------------===//

void Rewriter::applyRules(bool includesDeferred) {
  triesDeferredRules = includesDeferred;
  const ModuleEffects &effects = editor.getEffects();
  // A new op may have no gradient, and a shared buffer may be overwritten.
  if ((effects.mutatesTensors ||
       (effects.differentiates && !isLiftedGraph(editor.getBlock()))) &&
      !llvm::all_of(rules, [](const Rule &rule) {
        return rule.flags & Rule::kUserDefined;
      }))
    rules = {};
  editor.visitProducersFirst([&](Node node) { visit(node, 0); });
}

ArrayRef<const Rule *> Rewriter::getRules(const OpInfo &info) {
  auto [entry, isNew] = rulesByOp.try_emplace(&info);
  if (isNew)
    for (const Rule &candidate : rules)
      if (candidate.isRoot(info) && !getOptions().isSkipped(candidate.id))
        entry->second.push_back(&candidate);
  return entry->second;
}

bool Rewriter::readsRefBuffer(Node node) const {
  return editor.getEffects().writesRefs &&
         llvm::any_of(node.getInputs(), [&](Value input) {
           return editor.getDependencies().get(input).mayAliasRef;
         });
}

void Rewriter::visit(Node node, unsigned depth) {
  // New nodes are visited at once. This ends rules that feed each other.
  constexpr unsigned kMaxDepth = 16;
  if (failed(shapes->infer(node)) || !node.getInfo() || node.isFed() ||
      depth > kMaxDepth)
    return;
  tryRules(node, depth);
}

void Rewriter::visitDeferred() {
  triesDeferredRules = true;
  for (Node node : std::exchange(deferred, {}))
    if (node->getBlock())
      tryRules(node, 0);
}

/// Returns whether a gradient may flow through `node` to a variable or input.
static bool mayPropagateGradient(Node node) {
  auto isDiscrete = [](Value value) {
    DType dtype = dtypeOf(value);
    return isInteger(dtype) || dtype == DType::Bool || dtype == DType::String;
  };
  auto isConstant = [](Value value) {
    return Node::producing(value).has(trait::Constant);
  };
  // A function may read a variable that is not among its inputs.
  return !node.has(trait::Pure) ||
         !(llvm::all_of(node.getOutputs(), isDiscrete) ||
           llvm::all_of(node.getInputs(), [&](Value input) {
             return isDiscrete(input) || isConstant(input);
           }));
}

void Rewriter::tryRules(Node node, unsigned depth) {
  ArrayRef<const Rule *> candidates = getRules(*node.getInfo());
  if (candidates.empty() || !node.matchesSignature() ||
      editor.hasForeignAttrs(node))
    return;
  bool readsRef = readsRefBuffer(node);
  // Equal values do not imply equal gradients: `Minimum(Relu(x), 6)` and
  // `Relu6(x)` differ at 6.
  bool keepsGradient = editor.isDifferentiated() && mayPropagateGradient(node);

  for (const Rule *candidate : candidates) {
    if (!(node.has(trait::Pure) || candidate->flags & Rule::kImpureRoot) ||
        (keepsGradient && !(candidate->flags & Rule::kUserDefined)) ||
        (readsRef && !(candidate->flags & Rule::kReadsOnlyShapes)))
      continue;
    if (candidate->flags & Rule::kDeferred && !triesDeferredRules) {
      if (deferred.empty() || deferred.back() != node)
        deferred.push_back(node);
      continue;
    }
    std::optional<SmallVector<Operation *>> fresh;
    builder.getContext()->executeAction(
        [&] { fresh = attempt(*candidate, node); },
        Step(candidate->id, editor, node));
    if (!fresh)
      continue;
    for (Operation *op : *fresh)
      if (op->getBlock())
        visit(Node(op), depth + 1);
    return;
  }
}

std::optional<SmallVector<Operation *>> Rewriter::attempt(const Rule &candidate,
                                                          Node node) {
  rule = &candidate;
  root = node;
  matched.clear();
  builder.setInsertionPoint(node.getOperation());
  bool applied = succeeded(rule->apply(node, *this));
  SmallVector<Operation *> fresh = std::exchange(created, {});
  if (applied)
    return fresh;
  for (Operation *op : llvm::reverse(fresh))
    editor.discard(Node(op));
  return std::nullopt;
}

//===----------------------------------------------------------------------===//
// Matching
//===----------------------------------------------------------------------===//

Node Rewriter::matchProducer(Value value) {
  Node node = Node::producing(value);
  if (!node || node == root || node->getBlock() != &editor.getBlock() ||
      !node.isPure() || editor.hasForeignAttrs(node) || readsRefBuffer(node))
    return {};
  addToMatch(node);
  return node;
}

bool Rewriter::hasOneUse(Node node) const {
  return node && llvm::hasSingleElement(node.getOutputs().getUses()) &&
         !editor.isFetched(node);
}

Node Rewriter::getSingleUser(Value value) const {
  Node user = value.hasOneUse() ? Node::getIfNode(*value.user_begin()) : Node();
  return user && user->getBlock() == &editor.getBlock() && user.isPure() &&
                 !editor.hasForeignAttrs(user)
             ? user
             : Node();
}

std::optional<Tensor> Rewriter::matchConstant(Value value) {
  ElementsAttr attr = getKnowledge(value).constant;
  if (!attr)
    return std::nullopt;
  // The pattern only matters for the dependencies of its nodes.
  if (!editor.getDependencies().isAllEffectFree())
    (void)matchProducer(value, trait::Constant);
  return Tensor::fromAttr(attr);
}

std::optional<SmallVector<int64_t>> Rewriter::matchIntVector(Value value) {
  constexpr int64_t kMaxCount = 1024;
  std::optional<Tensor> tensor = matchConstant(value);
  if (!tensor || !isInteger(tensor->getDType()) || tensor->size() > kMaxCount)
    return std::nullopt;
  return tensor->getInts();
}

std::optional<double> Rewriter::matchSplat(Value value) {
  if (Node fill = matchProducer(value, tfop::Fill))
    value = fill->getOperand(1);
  std::optional<Tensor> tensor = matchConstant(value);
  return tensor ? tensor->getUniformValue() : std::nullopt;
}

bool Rewriter::signOfZeroMatters() {
  if (getOptions().fastMath || !editor.getEffects().readsSignOfZero ||
      !isFloat(dtypeOf(root->getResult(0))))
    return false;
  if (!whereSignOfZeroMatters)
    whereSignOfZeroMatters =
        findValuesWhereSignOfZeroMatters(editor.getBlock());
  bool matters = whereSignOfZeroMatters->contains(root->getResult(0));
  session.keptSignOfZero |= matters;
  return matters;
}

int64_t tfgopt::getStoredBytes(const Tensor &tensor) {
  if (tensor.getDType() != DType::String)
    return tensor.getBytes().size();
  int64_t total = 0;
  for (StringRef text : ArrayRef(tensor.data<StringRef>(),
                                 tensor.getBytes().size() / sizeof(StringRef)))
    total += text.size() + 2;
  return total;
}

int64_t Rewriter::getFreedBytes(Value value, Node user) const {
  Node node = Node::producing(value);
  if (!node.has(trait::Constant) || editor.isFetched(node) ||
      llvm::any_of(value.getUsers(),
                   [&](Operation *op) { return op != user.getOperation(); }))
    return 0;
  std::optional<Tensor> tensor = Tensor::fromAttr(node.getAttr("value"));
  return tensor ? getStoredBytes(*tensor) : 0;
}

//===----------------------------------------------------------------------===//
// Building
//===----------------------------------------------------------------------===//

Node Rewriter::insert(const OpInfo &info, ValueRange inputs,
                      NamedAttrList attrs) {
  SmallVector<Type, 1> types =
      getUnrankedOutputTypes(builder.getContext(), info, attrs);
  if (Attribute device = root->getDiscardableAttr(attr::kDevice))
    attrs.set(attr::kDevice, device);

  Node node =
      createNode(builder, root->getLoc(), info.name, inputs, types, attrs);
  notifyOpInserted(node);
  return node;
}

void Rewriter::notifyOpInserted(Node node) {
  editor.notifyInserted(node);
  created.push_back(node.getOperation());
}

Value Rewriter::create(tfop::Id id, ValueRange inputs,
                       ArrayRef<NamedAttribute> explicitAttrs) {
  const OpInfo &info = getOpInfo(id);
  NamedAttrList attrs(explicitAttrs);
  deriveInputAttrs(info, inputs, explicitAttrs, attrs);
  return insert(info, inputs, std::move(attrs))->getResult(0);
}

Value Rewriter::recreate(Node original, ValueRange inputs,
                         ArrayRef<NamedAttribute> changes) {
  const OpInfo &info = *original.getInfo();
  NamedAttrList attrs;
  for (NamedAttribute attr : original->getRawDictionaryAttrs())
    if (info.findAttr(attr.getName()))
      attrs.push_back(attr);
  for (NamedAttribute change : changes)
    attrs.set(change.getName(), change.getValue());
  deriveInputAttrs(info, inputs, changes, attrs);
  return insert(info, inputs, std::move(attrs))->getResult(0);
}

Value Rewriter::createConstant(const Tensor &tensor) {
  ElementsAttr value = tensor.toAttr(builder.getContext());
  return create(tfop::Const, {},
                {named("dtype", TypeAttr::get(value.getElementType())),
                 named("value", value)});
}

Value Rewriter::createInts(ArrayRef<int64_t> values) {
  bool fits = llvm::all_of(values, llvm::isInt<32>);
  return createConstant(Tensor::fromInts(fits ? DType::Int32 : DType::Int64,
                                         int64_t(values.size()), values));
}

Value Rewriter::createScalar(DType dtype, double value) {
  return createConstant(Tensor::fromDoubles(dtype, {}, value));
}

void Rewriter::setConstantInput(Node user, unsigned i, const Tensor &tensor) {
  Node old = Node::producing(user->getOperand(i));
  if (!hasOneUse(old)) {
    builder.setInsertionPointAfter(old.getOperation());
    old = Node(builder.clone(*old.getOperation()));
    builder.setInsertionPoint(root.getOperation());
    old.setName(editor.makeUniqueName(old.getName()));
    editor.notifyInserted(old);
    user->setOperand(i, old->getResult(0));
  }
  old->setDiscardableAttr("value", tensor.toAttr(builder.getContext()));
  (void)shapes->infer(old);
  editor.notifyChanged();
}

//===----------------------------------------------------------------------===//
// Replacing
//===----------------------------------------------------------------------===//

/// Returns tokens for the root's dependencies that `replacement` lacks. They
/// may represent a side effect, a branch or a loop's frame.
SmallVector<Value> Rewriter::findLostDependencies(Value replacement) {
  if (editor.getDependencies().isAllEffectFree())
    return {};
  llvm::SmallDenseSet<Value, 16> covered;
  SmallVector<Value> worklist;
  if (replacement)
    worklist.push_back(replacement);
  while (!worklist.empty()) {
    Value value = worklist.pop_back_val();
    if (covered.insert(value).second && isCreated(value.getDefiningOp()))
      llvm::append_range(worklist, value.getDefiningOp()->getOperands());
  }

  llvm::SmallSetVector<Value, 4> tokens;
  llvm::SmallPtrSet<Operation *, 8> pattern(matched.begin(), matched.end());
  worklist.assign(root->operand_begin(), root->operand_end());
  for (size_t i = 0; i < worklist.size(); ++i) {
    Value value = worklist[i];
    if (editor.isEffectFree(value) || !covered.insert(value).second)
      continue;
    if (Operation *op = value.getDefiningOp();
        !isControl(value.getType()) && pattern.contains(op))
      llvm::append_range(worklist, op->getOperands());
    else
      tokens.insert(editor.getOrCreateToken(value, root));
  }
  // Along a chain of folds, each result would copy all the edges of the last.
  constexpr size_t kMaxEdges = 16;
  if (tokens.size() > kMaxEdges) {
    StringAttr name = editor.makeUniqueName(root.getName() + "/NoOp");
    return {editor.createForwarder(root, name, {}, tokens.getArrayRef())
                .getToken()};
  }
  return SmallVector<Value>(tokens.getArrayRef());
}

/// A node with no inputs runs outside all loops, so a new constant needs an
/// edge from inside the root's.
void Rewriter::anchorConstants(ArrayRef<Value> dependencies) {
  if (editor.getDependencies().get(root).loopDepth == 0)
    return;
  Value anchor = dependencies.empty() ? Value() : dependencies.front();
  for (Operation *op : created) {
    if (op->getNumOperands())
      continue;
    if (!anchor)
      anchor = editor.getOrCreateToken(root->getOperand(0), root);
    op->setOperands(anchor);
  }
}

/// Adds the root's dependencies to `value`. Returns the node that can inherit
/// the root's name and control users, if `inheritsName` and one is needed.
Node Rewriter::finishOutput(Value &value, bool inheritsName) {
  SmallVector<Value> dependencies = findLostDependencies(value);
  Node node = value ? Node::producing(value) : Node();
  if (node && isCreated(node.getOperation())) {
    node->insertOperands(node->getNumOperands(), dependencies);
    anchorConstants(dependencies);
    return node;
  }

  bool needsToken = inheritsName && !root.getToken().use_empty();
  bool needsName = inheritsName && editor.isFetched(root);
  bool canInheritName = node && node.isPure() && node->getNumResults() == 2 &&
                        node->getBlock() == &editor.getBlock() &&
                        !(needsName && editor.isFetched(node));
  // The executor would treat such a Merge as the head of a loop.
  bool entersMerge = node.has(trait::EntersFrame) &&
                     llvm::any_of(root->getUsers(), [](Operation *user) {
                       return Node::getIfNode(user).has(trait::MergeLike);
                     });
  if (value && dependencies.empty() && !entersMerge &&
      (canInheritName || !(needsToken || needsName)))
    return canInheritName ? node : Node();

  node = editor.createForwarder(root, builder.getStringAttr(""),
                                value ? ArrayRef(value) : ArrayRef<Value>(),
                                dependencies);
  created.push_back(node.getOperation());
  if (value)
    value = node->getResult(0);
  return node;
}

LogicalResult Rewriter::replace(ArrayRef<Value> newValues) {
  // Only on a cycle, which TensorFlow rejects.
  for (Value value : newValues)
    if (value && value.getDefiningOp() == root.getOperation())
      return failure();
  if (editor.isFetched(root) && root->getNumResults() > 2 &&
      !ResultRange(root.getOutputs().drop_front()).use_empty())
    return notifyMatchFailure("several of its outputs must keep its name");

  const Target &target = getOptions().getTarget();
  if (!(rule->flags & Rule::kUserDefined))
    for (Operation *op : created)
      if (!target.supportsOp(*Node(op).getInfo()))
        return notifyMatchFailure("the target '{0}' does not run {1}",
                                  target.name, Node(op).getType());

  SmallVector<Value, 1> outputs(newValues);
  Node replacementNode;
  bool isFirst = true;
  for (auto [old, value] : llvm::zip(root.getOutputs(), outputs)) {
    if (!value || (old.use_empty() && !isFirst)) {
      value = {};
      continue;
    }
    bool wasSignSensitive =
        whereSignOfZeroMatters && whereSignOfZeroMatters->contains(old);
    Node node = finishOutput(value, isFirst);
    if (std::exchange(isFirst, false))
      replacementNode = node;
    if (wasSignSensitive)
      for (Operation *op : created)
        whereSignOfZeroMatters->insert(op->result_begin(), op->result_end());
  }
  if (Value none; isFirst)
    replacementNode = finishOutput(none, /*inheritsName=*/true);

  for (Operation *op : created) {
    Node node(op);
    if (node == replacementNode && root.getNameAttr())
      node.setName(root.getNameAttr());
    else if (!op->use_empty() || node == replacementNode ||
             llvm::is_contained(outputs, op->getResult(0)))
      node.setName(
          editor.makeUniqueName(root.getName() + "/" + node.getType()));
    editor.notifyRewired(node);
  }
  editor.replace(root, outputs,
                 replacementNode ? replacementNode.getToken() : Value(),
                 replacementNode);
  for (Operation *op : created)
    if (op->use_empty() && Node(op) != replacementNode)
      editor.eraseIfUnused(Node(op));
  return success();
}

LogicalResult Rewriter::replaceWithNode(Node node) {
  node->insertOperands(node->getNumOperands(),
                       findLostDependencies(node.getToken()));
  if (StringAttr name = root.getNameAttr())
    node.setName(name);
  editor.notifyRewired(node);
  editor.replace(root, SmallVector<Value>(node.getOutputs()), node.getToken(),
                 node);
  return success();
}
