#include "Dialect/TFG/Analysis/Variables.h"

#include "Dialect/TFG/Analysis/Calls.h"
#include "Dialect/TFG/Analysis/DependencyInfo.h"
#include "Dialect/TFG/IR/LiftedGraph.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/MapVector.h"

using namespace tfgopt;

std::string tfgopt::getResourceId(Node variableOp) {
  auto get = [&](StringRef name) {
    auto text = variableOp.getAttr<StringAttr>(name);
    return text ? text.getValue() : "";
  };
  StringRef name = get("shared_name");
  StringRef kind =
      variableOp.is(tfop::Variable) ? "VariableV2" : variableOp.getType();
  return (kind + ":" + get("container") + ":" +
          (name.empty() ? variableOp.getName() : name))
      .str();
}

bool tfgopt::isResource(Value value) {
  return tf_type::getDType(value.getType()) == DType::Resource;
}

bool tfgopt::isHandle(Value value) {
  return isResource(value) ||
         (Node::producing(value).getInfo() && mayBeRef(value));
}

bool tfgopt::holdsResource(Node node) {
  return node && llvm::any_of(node.getOutputs(), isHandle) &&
         llvm::none_of(node.getInputs(), isHandle) &&
         !node.has(trait::RequiredInput) && !node.has(trait::Pure) &&
         !isV1ControlFlow(node) && getCalleeAttrs(node).empty();
}

/// False for a node that may be fed, and for one whose values have no types.
static bool canFollow(Node node) {
  auto function = dyn_cast<tfg::FuncOp>(node->getParentOp());
  return !node.isFed() && !node->getNumRegions() &&
         (function ? !function.getGeneric()
                   : isa<tfg::GraphOp>(node->getParentOp()));
}

static bool isRead(Node node) {
  // TensorFlow rejects a negative count at run time, and GatherV2 would not.
  if (auto dims = node.getAttr<IntegerAttr>("batch_dims");
      dims && dims.getValue().isNegative())
    return false;
  return node.has(trait::ReadsVariable) || node.is(tfop::VarIsInitializedOp) ||
         node.is(tfop::IsVariableInitialized);
}

namespace {

class HandleFlow {
public:
  explicit HandleFlow(ModuleAnalysis &module) : module(module) {}

  std::vector<VariableGroup> run();

private:
  unsigned getNumber(Value handle) {
    unsigned number = numbers.try_emplace(handle, numbers.size()).first->second;
    classes.grow(numbers.size());
    return number;
  }
  /// Records that `b` is a copy of `a`.
  void connect(Value a, Value b) {
    if (isHandle(a) && isHandle(b))
      classes.join(getNumber(a), getNumber(b));
    else if (isHandle(b))
      block(b, b.getDefiningOp());
  }
  void block(Value handle, Operation *escapingUse) {
    escapingUses.emplace_back(getNumber(handle), escapingUse);
  }

  void visit(Node node);
  void visitVariableOp(Node node);
  void visitCall(Node node, ArrayRef<tfg::FuncOp> callees);
  void visitOpaque(Node node);
  void visitInterface(tfg::FuncOp function);

  ModuleAnalysis &module;
  llvm::MapVector<Value, unsigned> numbers;
  llvm::IntEqClasses classes;
  llvm::StringMap<Value> byId;
  std::vector<Node> variableOps, reads;
  std::vector<std::pair<unsigned, Operation *>> escapingUses;
};

} // namespace

void HandleFlow::visitVariableOp(Node node) {
  variableOps.push_back(node);
  Value handle = node->getResult(0);
  connect(handle, byId.try_emplace(getResourceId(node), handle).first->second);
  if (!canFollow(node))
    block(handle, node.getOperation());
}

void HandleFlow::visitCall(Node node, ArrayRef<tfg::FuncOp> callees) {
  OperandRange arguments = getCallArguments(node);
  bool isLoop = node.has(trait::WhileLike);
  for (auto [which, function] : llvm::enumerate(callees)) {
    tfg::FuncOp callee = function;
    for (auto [i, argument] : llvm::enumerate(arguments))
      if (isResource(argument))
        connect(argument, callee.getInput(i));
      else if (isHandle(argument) && mayBeRef(callee.getInput(i)))
        block(argument, node.getOperation());
    if (isLoop && which == 0)
      continue;
    for (auto [i, output] : llvm::enumerate(node.getOutputs()))
      if (isResource(output))
        connect(callee.getReturn()->getOperand(i), output);
  }
  if (isLoop)
    for (auto [argument, output] : llvm::zip(arguments, node.getOutputs()))
      connect(argument, output);
}

void HandleFlow::visitOpaque(Node node) {
  for (OpOperand &use : node->getOpOperands())
    if (isResource(use.get()) ||
        (isHandle(use.get()) && (!node.matchesSignature() || isRefInput(use))))
      block(use.get(), node.getOperation());
  for (Value output : node.getOutputs())
    if (isHandle(output))
      block(output, node.getOperation());
}

void HandleFlow::visit(Node node) {
  if (node.has(trait::HoldsVariable) && !node.getOutputs().empty())
    return visitVariableOp(node);
  if (llvm::none_of(node.getInputs(), isHandle) &&
      llvm::none_of(node.getOutputs(), isHandle))
    return;
  if (!canFollow(node))
    return visitOpaque(node);
  if (auto callees = getCallees(node, *module.getSymbols()); !callees.empty())
    return visitCall(node, callees);
  if (!node.matchesSignature())
    return visitOpaque(node);

  OperandRange inputs = node.getInputs();
  if (isRead(node) && isHandle(inputs[0]) &&
      llvm::none_of(node.getOutputs(), isHandle)) {
    getNumber(inputs[0]);
    reads.push_back(node);
  } else if (node.has(trait::IdentityLike) || node.is(tfop::RefIdentity)) {
    for (auto [input, output] : llvm::zip(inputs, node.getOutputs()))
      connect(input, output);
  } else if (isV1ControlFlow(node)) {
    for (Value input :
         node.has(trait::MergeLike) ? inputs : inputs.take_front())
      for (Value output : node.getOutputs())
        connect(input, output);
  } else {
    visitOpaque(node);
  }
}

/// Handles that come from outside, or go there, may be written.
void HandleFlow::visitInterface(tfg::FuncOp function) {
  bool isOpen = getGraphVersion(function) || function.getGeneric() ||
                !module.areAllCallersKnown(function);
  if (function.getBody().empty())
    return;
  for (Value argument : function.getArguments())
    if (isOpen && isResource(argument))
      block(argument, function);
  for (OpOperand &result : function.getReturn()->getOpOperands()) {
    unsigned i = result.getOperandNumber();
    if (isResource(result.get())
            ? isOpen
            : isHandle(result.get()) && i < function.getNumResults() &&
                  function.getOutputAttrs(i).contains(attr::kIsRef))
      block(result.get(), function);
  }
}

std::vector<VariableGroup> HandleFlow::run() {
  forEachNode(module.getRoot(), [&](Node node) { visit(node); });
  for (Operation *body : module.getCallersFirst()) {
    if (auto function = dyn_cast<tfg::FuncOp>(body))
      visitInterface(function);
    // Handles are not followed through the terminators of regions.
    forEachBody(body, [&](Block &inner) {
      if (inner.getParentOp() != body && !inner.empty())
        for (Value value : inner.back().getOperands())
          if (isHandle(value))
            block(value, inner.getParentOp());
    });
  }

  classes.compress();
  std::vector<VariableGroup> groups(classes.getNumClasses());
  auto getGroup = [&](Value handle) -> VariableGroup & {
    return groups[classes[numbers.lookup(handle)]];
  };
  for (auto [handle, number] : numbers)
    groups[classes[number]].handles.push_back(handle);
  for (Node variableOp : variableOps)
    getGroup(variableOp->getResult(0)).variableOps.push_back(variableOp);
  for (Node read : reads)
    getGroup(read->getOperand(0)).reads.push_back(read);
  for (auto [number, escapingUse] : llvm::reverse(escapingUses))
    groups[classes[number]].escapingUse = escapingUse;
  llvm::erase_if(groups, [](auto &group) { return group.variableOps.empty(); });
  return groups;
}

std::vector<VariableGroup> tfgopt::findVariableGroups(ModuleAnalysis &module) {
  return HandleFlow(module).run();
}
