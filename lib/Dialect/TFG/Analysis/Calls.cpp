#include "Dialect/TFG/Analysis/Calls.h"

#include "llvm/ADT/SetVector.h"

using namespace tfgopt;
using tf_type::FuncAttr;

SmallVector<FuncAttr, 2> tfgopt::getCalleeAttrs(Node node) {
  SmallVector<FuncAttr, 2> callees;
  if (!node.has(trait::Calls) && !node.has(trait::ConditionalLike) &&
      !node.has(trait::WhileLike))
    return callees;
  for (const AttrInfo &attr : node.getInfo()->attrs) {
    if (attr.kind == "func")
      callees.push_back(node.getAttr<FuncAttr>(attr.name));
    else if (auto list = attr.kind == "list(func)"
                             ? node.getAttr<ArrayAttr>(attr.name)
                             : nullptr)
      for (Attribute callee : list)
        callees.push_back(dyn_cast<FuncAttr>(callee));
  }
  if (llvm::is_contained(callees, FuncAttr()))
    callees.clear();
  return callees;
}

static bool haveSameDTypes(TypeRange a, TypeRange b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](Type x, Type y) {
    return tf_type::getDType(x) == tf_type::getDType(y);
  });
}

static bool fits(tfg::FuncOp callee, Node node, bool isCondition) {
  if (!callee || callee.getGeneric())
    return false;
  auto inputs =
      llvm::map_to_vector(llvm::seq(callee.getNumInputs()), [&](unsigned i) {
        return callee.getInput(i).getType();
      });
  return haveSameDTypes(inputs, getCallArguments(node).getTypes()) &&
         (isCondition ? callee.getNumResults() == 1
                      : haveSameDTypes(callee.getResultTypes(),
                                       node.getOutputs().getTypes()));
}

SmallVector<tfg::FuncOp, 2> tfgopt::getCallees(Node node,
                                               const SymbolTable &symbols) {
  SmallVector<tfg::FuncOp, 2> callees;
  if (!node.getInfo()) {
    if (!node->getNumRegions())
      callees.push_back(symbols.lookup<tfg::FuncOp>(node.getType()));
  } else if (node.getInfo()->callsFunctions && node.matchesSignature()) {
    for (FuncAttr attr : getCalleeAttrs(node))
      callees.push_back(
          symbols.lookup<tfg::FuncOp>(attr.getCallee().getRootReference()));
  }
  for (auto [i, callee] : llvm::enumerate(callees))
    if (!fits(callee, node, node.has(trait::WhileLike) && i == 0))
      return {};
  return callees;
}

bool tfgopt::isLoweredByTensorFlow(Node node) {
  bool isControlFlow = node.has(trait::ConditionalLike) ||
                       node.has(trait::WhileLike) || node->getNumRegions();
  auto flag = node->getAttrOfType<BoolAttr>(
      isControlFlow ? attr::kLowerToSwitches : attr::kLowerCall);
  return flag && flag.getValue();
}

bool tfgopt::otherBranchesKeepEffects(Node node, ArrayRef<tfg::FuncOp> branches,
                                      size_t taken,
                                      function_ref<bool(Value)> followsEffect) {
  // The inputs that the used outputs must need. A lowered node may ignore one.
  tfg::FuncOp branch = branches[taken];
  llvm::SetVector<Value> needed;
  for (OpResult output : node.getOutputs())
    if (!output.use_empty())
      needed.insert(branch.getReturn()->getOperand(output.getResultNumber()));
  for (size_t i = 0; i < needed.size(); ++i)
    if (Node producer = Node::producing(needed[i]);
        producer && !isLoweredByTensorFlow(producer))
      needed.insert(producer->operand_begin(), producer->operand_end());

  for (auto [i, argument] : llvm::enumerate(getCallArguments(node))) {
    if (!followsEffect(argument) || needed.contains(branch.getInput(i)) ||
        needed.contains(branch.getInputToken(i)))
      continue;
    for (tfg::FuncOp other : branches)
      if (other != branch && !(other.getInput(i).use_empty() &&
                               other.getInputToken(i).use_empty()))
        return true;
  }
  return false;
}
