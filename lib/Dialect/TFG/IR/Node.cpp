#include "Dialect/TFG/IR/Node.h"

using namespace tfgopt;

OperationName tfgopt::getNodeOpName(MLIRContext *context, StringRef type,
                                    bool plain) {
  SmallString<64> text("tfg.");
  text += type;
  if (!plain) {
    OperationName name(text, context);
    if (!name.isRegistered() || lookupOpInfo(type))
      return name;
  }
  text += '$';
  return OperationName(text, context);
}

/// Returns null for an op of another dialect.
static tfg::TFGDialect *getDialect(Operation *op) {
  return dyn_cast_or_null<tfg::TFGDialect>(op->getDialect());
}

Node::Node(Operation *op) : op(op) {
  if (tfg::TFGDialect *dialect = getDialect(op))
    info = dialect->getOpInfo(op->getName());
}

StringAttr Node::getNameAttr() const {
  tfg::TFGDialect *dialect = getDialect(op);
  return dialect ? dyn_cast_or_null<StringAttr>(
                       op->getDiscardableAttr(dialect->nameKey))
                 : nullptr;
}

bool Node::isFed() const {
  tfg::TFGDialect *dialect = getDialect(op);
  return dialect && op->getDiscardableAttr(dialect->fedKey);
}

StringRef Node::getName() const {
  StringAttr name = getNameAttr();
  return name ? name.getValue() : "";
}

void Node::setName(StringAttr name) const {
  op->setDiscardableAttr(attr::kName, name);
}

StringRef Node::getDevice() const {
  auto device =
      dyn_cast_or_null<StringAttr>(op->getDiscardableAttr(attr::kDevice));
  return device ? device.getValue() : "";
}

Attribute Node::getAttr(StringRef name) const {
  return info ? info->getAttr(op, name) : op->getAttr(name);
}

void Node::removeAttrs(function_ref<bool(NamedAttribute)> shouldRemove) const {
  DictionaryAttr attrs = op->getAttrDictionary();
  SmallVector<NamedAttribute> kept;
  for (NamedAttribute attr : attrs) {
    if (!shouldRemove(attr))
      kept.push_back(attr);
    else if (op->getInherentAttr(attr.getName()))
      op->setInherentAttr(attr.getName(), {});
  }
  if (kept.size() != attrs.size())
    op->setAttrs(DictionaryAttr::getWithSorted(getContext(), kept));
}

bool Node::matchesSignature() const {
  if (info && !info->hasLists)
    return info->outputs.size() == op->getNumResults() - 1 &&
           info->inputs.size() == countDataOperands(op);
  auto matches = [&](ArrayRef<ArgInfo> args, size_t actual) {
    size_t expected = 0;
    for (const ArgInfo &arg : args) {
      FailureOr<unsigned> length =
          getArgLength(arg, [&](StringRef name) { return getAttr(name); });
      if (failed(length))
        return false;
      expected += *length;
    }
    return expected == actual;
  };
  return info && matches(info->inputs, countDataOperands(op)) &&
         matches(info->outputs, op->getNumResults() - 1);
}

std::pair<const ArgInfo *, unsigned> Node::findOutputArg(unsigned index) const {
  for (const ArgInfo &arg : info ? info->outputs : ArrayRef<ArgInfo>()) {
    FailureOr<unsigned> length =
        getArgLength(arg, [&](StringRef name) { return getAttr(name); });
    if (failed(length))
      break;
    if (index < *length)
      return {&arg, index};
    index -= *length;
  }
  return {nullptr, 0};
}

SmallVector<Type> Node::getExpectedInputTypes() const {
  SmallVector<Type> types;
  if (!matchesSignature())
    return types;
  for (const ArgInfo &arg : info->inputs)
    if (failed(appendArgTypes(
            getContext(), arg, [&](StringRef name) { return getAttr(name); },
            types)))
      return {};
  return types;
}

Node tfgopt::createNode(OpBuilder &builder, Location loc, StringRef type,
                        ValueRange operands, TypeRange outputs,
                        ArrayRef<NamedAttribute> attrs) {
  SmallVector<Type, 4> results(outputs);
  results.push_back(builder.getType<tf_type::ControlType>());
  return Node(builder.insert(Operation::create(
      loc, getNodeOpName(builder.getContext(), type), results, operands,
      builder.getDictionaryAttr(attrs), /*properties=*/nullptr,
      /*successors=*/{}, /*numRegions=*/0)));
}

void tfgopt::forEachBody(Operation *root, function_ref<void(Block &)> fn) {
  for (Region &region : root->getRegions()) {
    for (Block &block : region) {
      for (Operation &op : block)
        if (op.getNumRegions())
          forEachBody(&op, fn);
      if (getDialect(root))
        fn(block);
    }
  }
}

void tfgopt::forEachNode(Operation *root, function_ref<void(Node)> fn) {
  bool holdsNodes = getDialect(root);
  for (Region &region : root->getRegions()) {
    for (Block &block : region) {
      for (Operation &op : llvm::make_early_inc_range(block)) {
        if (op.getNumRegions())
          forEachNode(&op, fn);
        if (holdsNodes && isNode(&op))
          fn(Node(&op));
      }
    }
  }
}

bool tfgopt::mayBeRef(Value value) {
  if (isa<tf_type::RefType>(getElementTypeOrSelf(value)))
    return true;
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    auto function = dyn_cast<tfg::FuncOp>(argument.getOwner()->getParentOp());
    return function &&
           function.getArgAttr(argument.getArgNumber(), attr::kIsRef);
  }
  Node node = Node::producing(value);
  if (!node)
    return true;
  if (node.has(trait::Pure) || node->getNumRegions())
    return false;
  const ArgInfo *arg =
      node.findOutputArg(cast<OpResult>(value).getResultNumber()).first;
  return !arg || arg->isRef;
}

bool tfgopt::isRefInput(OpOperand &use) {
  Node user = Node::getIfNode(use.getOwner());
  if (!user || !user.matchesSignature())
    return false;
  unsigned end = 0;
  for (const ArgInfo &arg : user.getInfo()->inputs) {
    end +=
        *getArgLength(arg, [&](StringRef name) { return user.getAttr(name); });
    if (use.getOperandNumber() < end)
      return arg.isRef;
  }
  return false;
}

void tfgopt::replaceNode(Node node, Node replacement) {
  node->replaceAllUsesWith(replacement.getOperation());
  node->erase();
}

void tfgopt::replaceNode(Node node, StringRef type, ValueRange inputs,
                         NamedAttrList attrs) {
  for (StringRef name : {attr::kName, attr::kDevice})
    if (Attribute value = node->getAttr(name))
      attrs.set(name, value);
  SmallVector<Value> operands(inputs);
  llvm::append_range(operands, node.getControlInputs());
  OpBuilder builder(node.getOperation());
  replaceNode(node, createNode(builder, node->getLoc(), type, operands,
                               node.getOutputs().getTypes(), attrs));
}
