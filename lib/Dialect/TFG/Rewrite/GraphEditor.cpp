#include "Dialect/TFG/Rewrite/GraphEditor.h"

#include "Dialect/TFG/Analysis/Calls.h"
#include "Dialect/TFG/Analysis/Traversal.h"
#include "Dialect/TFG/IR/Colocations.h"
#include "Dialect/TFG/IR/LiftedGraph.h"

using namespace tfgopt;
using tf_type::isControl;

GraphEditor::GraphEditor(Block &block, ModuleAnalysis &module)
    : block(block), module(module), effects(module.getEffects()),
      isLifted(isLiftedGraph(block)),
      isUnlifted(isa<tfg::GraphOp>(block.getParentOp())) {
  if (isLifted)
    forEachProducer(&block.back(), [&](Operation *op) { fetched.insert(op); });
}

GraphEditor::~GraphEditor() {
  for (Operation *op : unlinked)
    op->destroy();
  if (!unlinked.empty())
    dropStaleColocations(block);
}

std::shared_ptr<const std::vector<Node>> GraphEditor::getOrder() {
  if (std::pair state(edits, numInserted); !order || state != stateAtOrder) {
    auto nodes = std::make_shared<std::vector<Node>>();
    std::vector<Operation *> ops = getTopologicalOrder(block);
    nodes->reserve(ops.size());
    for (Operation *op : ops)
      if (isNode(op))
        nodes->emplace_back(op);
    order = std::move(nodes);
    stateAtOrder = state;
  }
  return order;
}

void GraphEditor::visitProducersFirst(function_ref<void(Node)> fn) {
  auto nodes = getOrder();
  for (Node node : *nodes)
    if (node->getBlock())
      fn(node);
}

void GraphEditor::visitUsersFirst(function_ref<void(Node)> fn) {
  auto nodes = getOrder();
  for (Node node : llvm::reverse(*nodes))
    if (node->getBlock())
      fn(node);
}

bool tfgopt::isAnnotation(StringRef name) {
  static constexpr StringLiteral kAnnotations[] = {
      attr::kName,
      attr::kColocation,
      attr::kOutputShapes,
      attr::kFullType,
      "_user_specified_name",
      "_handle_dtypes",
      "_handle_shapes",
      "_XlaHasReferenceVars",
      "_has_manual_control_dependencies",
      attr::kLowerToSwitches,
      "_read_only_resource_inputs",
      "_collective_manager_ids",
      "_disable_call_shape_inference",
      "_num_original_outputs",
      "_stateful_parallelism",
      "_acd_function_control_output"};
  return name.starts_with("_") && llvm::is_contained(kAnnotations, name);
}

bool GraphEditor::hasForeignAttrs(Node node) const {
  return llvm::any_of(node->getRawDictionaryAttrs(), [&](NamedAttribute attr) {
    StringRef name = attr.getName();
    if (name == attr::kName ||
        (node.getInfo() && node.getInfo()->findAttr(name)))
      return false;
    if (auto flag = dyn_cast<BoolAttr>(attr.getValue());
        flag && !flag.getValue() && name.starts_with("_Xla"))
      return false;
    if (name == "_gradient_op_type")
      return isDifferentiated();
    return name != attr::kDevice && !isAnnotation(name) &&
           (node.getInfo() || name != attr::kLegacyCall);
  });
}

DependencyAnalysis &GraphEditor::getDependencies() {
  if (!dependencyAnalysis) {
    dependencyAnalysis.emplace(block, getEffects());
    editsAtAnalysis = edits;
  }
  return *dependencyAnalysis;
}

void GraphEditor::refreshDependencies() {
  if (dependencyAnalysis && edits != editsAtAnalysis &&
      !dependencyAnalysis->isAllEffectFree())
    dependencyAnalysis.reset();
}

//===----------------------------------------------------------------------===//
// Creating
//===----------------------------------------------------------------------===//

NameTable &GraphEditor::getNames() {
  return names ? *names : names.emplace(block);
}

bool GraphEditor::isNameTaken(const Twine &name) {
  return getNames().contains(
      StringAttr::get(block.getParent()->getContext(), name));
}

StringAttr GraphEditor::makeUniqueName(const Twine &stem) {
  return getNames().makeUnique(stem);
}

void GraphEditor::notifyInserted(Node node) {
  ++numInserted;
  notifyRewired(node);
}

void GraphEditor::notifyRewired(Node node) {
  if (dependencyAnalysis)
    dependencyAnalysis->add(node);
}

Node GraphEditor::createForwarder(Node origin, StringAttr name,
                                  ArrayRef<Value> values, ValueRange controls) {
  OpBuilder builder(origin.getOperation());
  Node node = tfgopt::createForwarder(builder, origin->getLoc(), name, values,
                                      controls);
  if (Attribute device = origin->getDiscardableAttr(attr::kDevice))
    node->setDiscardableAttr(attr::kDevice, device);
  notifyInserted(node);
  return node;
}

Node GraphEditor::createConstant(Node origin, StringAttr name,
                                 ElementsAttr value, ValueRange controls) {
  OpBuilder builder(origin.getOperation());
  Node node =
      tfgopt::createConstant(builder, origin->getLoc(), name, value, controls);
  notifyInserted(node);
  return node;
}

Node GraphEditor::createCopy(Node node, OperationName type, ValueRange operands,
                             TypeRange outputs, DictionaryAttr attrs) {
  SmallVector<Type> results(outputs);
  results.push_back(node.getToken().getType());
  Node copy(OpBuilder(node.getOperation())
                .insert(Operation::create(
                    node->getLoc(), type, results, operands, attrs,
                    /*properties=*/nullptr, /*successors=*/{},
                    /*numRegions=*/0)));
  notifyInserted(copy);
  return copy;
}

Value GraphEditor::getOrCreateToken(Value value, Node user) {
  if (Value token = getEquivalentToken(value))
    return token;
  for (Operation *op : value.getUsers())
    if (op->getNumOperands() == 1 && op != user.getOperation() &&
        op->getBlock() == &block && Node::getIfNode(op).is(tfop::Identity))
      return Node(op).getToken();
  return createForwarder(user, makeUniqueName(user.getName() + "/pivot"), value)
      .getToken();
}

//===----------------------------------------------------------------------===//
// Replacing and erasing
//===----------------------------------------------------------------------===//

void GraphEditor::unlink(Operation *op) {
  op->dropAllReferences();
  op->remove();
  unlinked.push_back(op);
  ++edits;
}

bool GraphEditor::isErasable(Node node) const {
  if (isUnlifted)
    return false;
  // In a graph only what is fetched runs. In a function, all effects do.
  return isLifted ? !node.isFed() && !node.isInput() && !node->getNumRegions()
                  : node.isPure();
}

void GraphEditor::eraseIfUnused(Node root) {
  SmallVector<Operation *> worklist{root.getOperation()};
  while (!worklist.empty()) {
    Operation *op = worklist.pop_back_val();
    if (!op->getBlock() || !op->use_empty() || !isErasable(Node(op)))
      continue;
    forEachProducer(op, [&](Operation *input) { worklist.push_back(input); });
    unlink(op);
  }
}

void GraphEditor::erase(ArrayRef<Operation *> ops) {
  SmallVector<Operation *> producers;
  for (Operation *op : ops)
    forEachProducer(op, [&](Operation *input) { producers.push_back(input); });
  for (Operation *op : ops)
    unlink(op);
  for (Operation *producer : producers)
    eraseIfUnused(Node(producer));
}

void GraphEditor::discard(Node node) {
  unlink(node.getOperation());
  --edits;
}

void GraphEditor::replace(Node node, ArrayRef<Value> outputs, Value token,
                          Node replacementNode) {
  if (fetched.erase(node.getOperation()) && replacementNode) {
    fetched.insert(replacementNode.getOperation());
    if (StringAttr name = node.getNameAttr())
      replacementNode.setName(name);
    replacementNode->setLoc(node->getLoc());
  }
  for (auto [output, value] : llvm::zip(node.getOutputs(), outputs))
    if (value)
      output.replaceAllUsesWith(value);
  if (token)
    node.getToken().replaceAllUsesWith(token);
  erase(node.getOperation());
}

void GraphEditor::merge(Node duplicate, Node survivor) {
  replace(duplicate, SmallVector<Value, 2>(survivor.getOutputs()),
          survivor.getToken(), survivor);
}

void GraphEditor::replaceByNoOp(Node node, ValueRange tokens) {
  StringAttr name = node.getNameAttr();
  Node noOp = createForwarder(node, name ? name : makeUniqueName("NoOp"), {},
                              SmallVector<Value>(tokens));
  replace(node, {}, noOp.getToken(), noOp);
}

void GraphEditor::setControlInputs(Node node, ArrayRef<Value> tokens) {
  SmallVector<Value> old = node.getControlInputs();
  if (llvm::equal(old, tokens))
    return;
  node->setOperands(node.getInputs().size(), old.size(), tokens);
  ++edits;
  for (Value token : old)
    if (Node producer = Node::producing(token);
        producer && producer->getBlock() == &block)
      eraseIfUnused(producer);
}

//===----------------------------------------------------------------------===//
// Bypassing
//===----------------------------------------------------------------------===//

SmallVector<Value> GraphEditor::getInheritedTokens(Node node,
                                                   bool forControlUser) {
  SmallVector<Value> tokens;
  if (forControlUser)
    for (Value input : node.getInputs())
      tokens.push_back(getEquivalentToken(input));
  llvm::append_range(tokens, node.getControlInputs());
  return tokens;
}

bool GraphEditor::canBypass(Node node) {
  if (isFetched(node) ||
      llvm::is_contained(node->getOperands(), node.getToken()))
    return false;
  size_t numTokens = node.getControlInputs().size(), numUses = 0;
  for (OpOperand &use : node->getUses()) {
    Node user = Node::getIfNode(use.getOwner());
    if (user == node)
      return false;
    ++numUses;
    if (isControl(use.get().getType())) {
      // A terminator's operands have names, and Merge counts its inputs.
      if (!user || user->getNumRegions() || user.has(trait::MergeLike))
        return false;
    } else if (numTokens && !(user && isStrictInAllInputs(user))) {
      return false;
    } else if (user.has(trait::MergeLike)) {
      // The executor treats such a Merge as the head of a loop.
      Node source = Node::producing(
          node->getOperand(cast<OpResult>(use.get()).getResultNumber()));
      if (source.has(trait::EntersFrame) ||
          source.has(trait::AdvancesIteration))
        return false;
    }
  }
  if (!node.getToken().use_empty()) {
    SmallVector<Value> tokens = getInheritedTokens(node, true);
    if (tokens.empty() || llvm::is_contained(tokens, Value()))
      return false;
  }
  size_t numInherited =
      numTokens + std::min<size_t>(node.getInputs().size(), 1);
  if (!node.getToken().use_empty())
    numInherited = node->getNumOperands();
  return numInherited * numUses <= node->getNumOperands() + numUses;
}

void GraphEditor::bypass(Node node) {
  // Adding operands moves them, so each use is taken off the list first.
  auto redirect = [](Value from, Value to, ArrayRef<Value> extra) {
    while (!from.use_empty()) {
      OpOperand &use = *from.use_begin();
      Operation *user = use.getOwner();
      use.set(to);
      if (!extra.empty())
        user->insertOperands(user->getNumOperands(), extra);
    }
  };
  SmallVector<Value> tokens = getInheritedTokens(node, false);
  for (auto [output, input] : llvm::zip(node.getOutputs(), node.getInputs()))
    redirect(output, input, tokens);
  if (!node.getToken().use_empty()) {
    tokens = getInheritedTokens(node, true);
    redirect(node.getToken(), tokens.front(), ArrayRef(tokens).drop_front());
  }
  eraseIfUnused(node);
}

void GraphEditor::bypassAll(function_ref<bool(Node)> shouldBypass) {
  // The two orders keep a long chain linear: an edge moves to its final target
  // at once, and not one link at a time.
  bool anyLeft = false;
  visitProducersFirst([&](Node node) {
    if (!shouldBypass(node))
      return;
    if (node->getNumOperands() > 1)
      anyLeft = true;
    else if (canBypass(node))
      bypass(node);
  });
  if (anyLeft)
    visitUsersFirst([&](Node node) {
      if (node->getNumOperands() > 1 && shouldBypass(node) && canBypass(node))
        bypass(node);
    });
}

//===----------------------------------------------------------------------===//
// Whole bodies
//===----------------------------------------------------------------------===//

bool tfgopt::isEditable(Block &block) {
  auto function = block.getParent()->getParentOfType<tfg::FuncOp>();
  return function && !function.getGeneric();
}

void tfgopt::editBodies(Operation *root,
                        function_ref<void(GraphEditor &)> edit) {
  ModuleAnalysis module(root);
  for (Operation *body : module.getCallersFirst()) {
    forEachBody(body, [&](Block &block) {
      if (!isEditable(block))
        return;
      GraphEditor editor(block, module);
      edit(editor);
    });
  }
}
