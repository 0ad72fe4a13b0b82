#include "Dialect/TFG/IR/Regions.h"

#include "Dialect/TFG/IR/Dependencies.h"
#include "Dialect/TFG/IR/LiftedGraph.h"
#include "Dialect/TFG/IR/RegionOps.h"
#include "llvm/ADT/SetVector.h"

using namespace tfgopt;

static constexpr StringLiteral kSegmentSizes = "operandSegmentSizes";

std::optional<ControlFlowKind> tfgopt::getControlFlowKind(Operation *op) {
  if (!op->isRegistered() || !isNode(op))
    return std::nullopt;
  StringRef type = op->getName().stripDialect();
  type.consume_back("Region");
  return llvm::StringSwitch<std::optional<ControlFlowKind>>(type)
      .EndsWith("If", ControlFlowKind::If)
      .EndsWith("Case", ControlFlowKind::Case)
      .EndsWith("While", ControlFlowKind::While)
      .Case("For", ControlFlowKind::For)
      .Default(std::nullopt);
}

bool tfgopt::isLoopRegion(Operation *op) {
  return op->getNumRegions() &&
         getControlFlowKind(op) >= ControlFlowKind::While;
}

bool tfgopt::isBranchRegion(Operation *op) {
  return op->getNumRegions() && getControlFlowKind(op) && !isLoopRegion(op);
}

Node tfgopt::createRegionOp(OpBuilder &builder, Location loc, StringRef type,
                            ValueRange inputs, ValueRange controls,
                            TypeRange outputs, NamedAttrList attrs,
                            unsigned numRegions) {
  OperationState state(loc, ("tfg." + type).str());
  state.addOperands(inputs);
  state.addOperands(controls);
  state.addTypes(outputs);
  state.addTypes(builder.getType<tf_type::ControlType>());
  int32_t numInputs = inputs.size(), numControls = controls.size();
  if (type.ends_with("WhileRegion"))
    attrs.set(kSegmentSizes,
              builder.getDenseI32ArrayAttr({numInputs, numControls}));
  else if (type == "ForRegion")
    attrs.set(kSegmentSizes, builder.getDenseI32ArrayAttr(
                                 {1, 1, 1, numInputs - 3, numControls}));
  state.attributes = std::move(attrs);
  for (unsigned i = 0; i < numRegions; ++i)
    state.addRegion()->emplaceBlock();
  return Node(builder.create(state));
}

void tfgopt::addLoopArguments(Block &block, TypeRange types) {
  Location loc = block.getParentOp()->getLoc();
  for (Type type : types)
    block.addArgument(type, loc);
  for (size_t i = 0; i < types.size(); ++i)
    block.addArgument(tf_type::ControlType::get(loc.getContext()), loc);
}

void tfgopt::setTerminator(Block &block, ValueRange values, ValueRange controls,
                           Value predicate) {
  Operation *old =
      !block.empty() && block.back().hasTrait<OpTrait::IsTerminator>()
          ? &block.back()
          : nullptr;
  Location loc = block.getParentOp()->getLoc();
  OpBuilder builder(&block, block.end());
  if (predicate)
    tfg::ConditionOp::create(builder, loc, predicate, values, controls);
  else
    tfg::YieldOp::create(builder, loc, values, controls);
  if (old)
    old->erase();
}

void tfgopt::setControlOperands(Operation *op, ArrayRef<Value> tokens) {
  op->setOperands(getDataOperands(op).size(), getControlOperands(op).size(),
                  tokens);
  if (auto segments = op->getAttrOfType<DenseI32ArrayAttr>(kSegmentSizes)) {
    SmallVector<int32_t> sizes(segments.asArrayRef());
    sizes.back() = tokens.size();
    op->setAttr(kSegmentSizes, DenseI32ArrayAttr::get(op->getContext(), sizes));
  }
}

void tfgopt::addControlOperands(Operation *op, ValueRange tokens) {
  OperandRange present = getControlOperands(op);
  llvm::SmallSetVector<Value, 8> all(present.begin(), present.end());
  all.insert(tokens.begin(), tokens.end());
  setControlOperands(op, all.getArrayRef());
}

void tfgopt::forEachCapture(Operation *op, function_ref<void(OpOperand &)> fn) {
  for (Region &region : op->getRegions())
    region.walk([&](Operation *user) {
      for (OpOperand &use : user->getOpOperands())
        if (use.get().getParentBlock() != user->getBlock() &&
            isCaptured(use.get(), op))
          fn(use);
    });
}

void tfgopt::liftCapturedTokens(Operation *op,
                                function_ref<bool(Value)> shouldLift) {
  llvm::SmallSetVector<Value, 8> tokens;
  llvm::SmallSetVector<Operation *, 8> users;
  forEachCapture(op, [&](OpOperand &use) {
    if (tf_type::isControl(use.get().getType()) && shouldLift(use.get())) {
      tokens.insert(use.get());
      users.insert(use.getOwner());
    }
  });
  for (Operation *user : users) {
    SmallVector<Value> kept = getControlOperands(user);
    llvm::erase_if(kept, [&](Value token) { return tokens.contains(token); });
    setControlOperands(user, kept);
  }
  addControlOperands(op, tokens.getArrayRef());
}

bool tfgopt::isEffectFree(Operation *root) {
  return !root->walk([](Operation *op) {
                return !isNode(op) || op->getNumRegions() || Node(op).isPure()
                           ? WalkResult::advance()
                           : WalkResult::interrupt();
              })
              .wasInterrupted();
}

static Value followIdentities(Value value, bool allowControlInputs) {
  // The bound only matters on a cycle, which TensorFlow rejects.
  for (int length = 0; length < 1000; ++length) {
    Node node = Node::producing(value);
    if (!node.is(tfop::Identity) || !node.isPure() ||
        (node->getNumOperands() != 1 && !allowControlInputs) ||
        mayBeRef(node->getOperand(0)))
      break;
    value = node->getOperand(0);
  }
  return value;
}

Value tfgopt::skipIdentities(Value value) {
  return followIdentities(value, /*allowControlInputs=*/false);
}

Value tfgopt::getCopiedValue(Value value) {
  return followIdentities(value, /*allowControlInputs=*/true);
}

ElementsAttr tfgopt::getConstantValue(Value value) {
  Node node = Node::producing(getCopiedValue(value));
  return node.has(trait::Constant) && node.isPure()
             ? node.getAttr<ElementsAttr>("value")
             : ElementsAttr();
}

Value tfgopt::getOrCreateToken(OpBuilder &builder, Value value) {
  if (Value token = getEquivalentToken(value))
    return token;
  // An unknown op's own token is the nearest there is.
  if (!Node::producing(value).getInfo())
    return Node::producing(value).getToken();
  return createForwarder(builder, value.getLoc(), builder.getStringAttr(""),
                         value)
      .getToken();
}

bool tfgopt::isMovable(Node node) {
  return node.isPure() && node.getControlInputs().empty() &&
         node.getToken().use_empty();
}

Region *tfgopt::findOnlyUsingRegion(Operation *op) {
  Region *only = nullptr;
  for (Operation *user : op->getUsers()) {
    if (user->getBlock() == op->getBlock())
      return nullptr;
    Region *region = user->getParentRegion();
    while (region->getParentOp()->getBlock() != op->getBlock())
      region = region->getParentRegion();
    if (only && only != region)
      return nullptr;
    only = region;
  }
  return only;
}

//===----------------------------------------------------------------------===//
// Loop
//===----------------------------------------------------------------------===//

bool Loop::forwardsVariables() const {
  Block *condition = getCondition();
  return !condition ||
         llvm::equal(getDataOperands(&condition->back()).drop_front(),
                     condition->getArguments().take_front(size()));
}

/// The entries of a list that ends in one for each variable, rearranged.
static ArrayAttr rearrangeList(ArrayAttr list, size_t numVariables,
                               ArrayRef<int> sources, Attribute forNew) {
  ArrayRef<Attribute> variables = list.getValue().take_back(numVariables);
  SmallVector<Attribute> result(list.getValue().drop_back(numVariables));
  for (int source : sources)
    result.push_back(source < 0 ? forNew : variables[source]);
  return ArrayAttr::get(list.getContext(), result);
}

static NamedAttrList rearrangeAttrs(Operation *loop, size_t numVariables,
                                    ArrayRef<int> sources) {
  MLIRContext *context = loop->getContext();
  Attribute none = DictionaryAttr::get(context);
  NamedAttrList attrs;
  for (NamedAttribute attr : loop->getAttrDictionary()) {
    if (auto preserved = dyn_cast<tfg::RegionAttr>(attr.getValue())) {
      ArrayAttr results = preserved.getResAttrs();
      if (attr.getName() != "cond_region_attrs")
        results = rearrangeList(results, numVariables, sources, none);
      attr.setValue(tfg::RegionAttr::get(
          context, preserved.getAttrs(),
          rearrangeList(preserved.getArgAttrs(), numVariables, sources, none),
          results));
    } else if (auto shapes = dyn_cast<ArrayAttr>(attr.getValue());
               shapes && attr.getName().strref().ends_with("output_shapes")) {
      if (shapes.size() != numVariables)
        continue;
      attr.setValue(rearrangeList(shapes, numVariables, sources,
                                  tf_type::ShapeAttr::get(context, {}, false)));
    }
    attrs.push_back(attr);
  }
  return attrs;
}

void Loop::rearrange(ArrayRef<int> sources, ValueRange inits) {
  SmallVector<Value> inputs = getDataOperands(op).drop_back(size());
  SmallVector<Type> types;
  for (int source : sources) {
    inputs.push_back(source < 0 ? inits.front() : getInits()[source]);
    types.push_back(
        (source < 0 ? inits.front() : op->getResult(source)).getType());
    inits = inits.drop_front(source < 0);
  }
  OpBuilder builder(op);
  Loop fresh(createRegionOp(builder, op->getLoc(), op->getName().stripDialect(),
                            inputs, getControlOperands(op), types,
                            rearrangeAttrs(op, size(), sources),
                            op->getNumRegions())
                 .getOperation());

  for (auto [from, to] : llvm::zip(op->getRegions(), fresh.op->getRegions())) {
    Block &old = from.front(), &block = to.front();
    // A ForRegion's index comes first.
    SmallVector<BlockArgument> kept(
        old.getArguments().take_front(getCondition() ? 0 : 1));
    SmallVector<Type> argumentTypes(ValueRange(kept).getTypes());
    for (auto [source, type] : llvm::zip(sources, types)) {
      kept.push_back(source < 0 ? BlockArgument() : getArgument(old, source));
      argumentTypes.push_back(source < 0 ? type : kept.back().getType());
    }
    addLoopArguments(block, argumentTypes);
    block.getOperations().splice(block.end(), old.getOperations());
    for (auto [i, argument] : llvm::enumerate(kept)) {
      if (!argument)
        continue;
      old.getArgument(argument.getArgNumber() + old.getNumArguments() / 2)
          .replaceAllUsesWith(block.getArgument(i + kept.size()));
      argument.replaceAllUsesWith(block.getArgument(i));
    }

    Operation *terminator = &block.back();
    OperandRange passed = getDataOperands(terminator).take_back(size());
    SmallVector<Value> values;
    for (auto [i, source] : llvm::enumerate(sources))
      values.push_back(source < 0 ? fresh.getArgument(block, i)
                                  : passed[source]);
    setTerminator(block, values, getControlOperands(terminator),
                  isa<tfg::ConditionOp>(terminator) ? terminator->getOperand(0)
                                                    : Value());
  }

  for (auto [i, source] : llvm::enumerate(sources))
    if (source >= 0)
      op->getResult(source).replaceAllUsesWith(fresh.op->getResult(i));
  op->getResults().back().replaceAllUsesWith(fresh.op->getResults().back());
  op->erase();
  op = fresh.op;
}
