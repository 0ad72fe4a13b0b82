#include "Conversion/StateAccess.h"

#include "Dialect/TFG/Analysis/Calls.h"
#include "Dialect/TFG/Analysis/DependencyInfo.h"

using namespace tfgopt;

StateAccess::StateAccess(ModuleAnalysis &module) : module(module) {
  for (Operation *body : llvm::reverse(module.getCallersFirst())) {
    Access access = Access::None;
    forEachNode(body, [&](Node node) { access = std::max(access, get(node)); });
    bodies[body] = access;
    writes |= access == Access::Write;
  }
}

static Access getOwnAccess(Node node) {
  if (!hasEffect(node))
    return node.has(trait::ReadsVariable) ||
                   llvm::any_of(node.getInputs(), mayBeRef)
               ? Access::Read
               : Access::None;
  // TensorFlow prunes such a node if it is unused, so all it can do is read.
  const OpInfo *info = node.getInfo();
  bool isPrunable = info && !info->isStateful && !node.getOutputs().empty() &&
                    !node.has(trait::MutatesInput) &&
                    !node.has(trait::DebugOp) &&
                    llvm::none_of(info->inputs, std::mem_fn(&ArgInfo::isRef));
  return isPrunable ? Access::Read : Access::Write;
}

Access StateAccess::get(Node node) const {
  Access access = getCallees(node, *module.getSymbols()).empty()
                      ? getOwnAccess(node)
                      : Access::None;
  module.getCallGraph().forEachCallee(node, [&](tfg::FuncOp callee) {
    access = std::max(access, get(callee));
  });
  return access;
}

Access StateAccess::get(tfg::FuncOp function) const {
  // Only on a cycle of calls is a function asked for before it is done.
  auto found = bodies.find(function);
  return found == bodies.end() ? Access::Write : found->second;
}
