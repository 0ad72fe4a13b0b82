#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/Analysis/Calls.h"
#include "Dialect/TFG/Analysis/Fingerprint.h"
#include "Dialect/TFG/Transforms/Cleanup/Cleanup.h"
#include "Dialect/TFG/Transforms/Functions/Functions.h"

#include <map>

namespace tfgopt {
#define GEN_PASS_DEF_MERGEFUNCTIONS
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

static void redirect(Node user, tfg::FuncOp from, tfg::FuncOp to) {
  auto rename = [&](Attribute attr) -> Attribute {
    auto func = dyn_cast<tf_type::FuncAttr>(attr);
    if (!func || func.getCallee().getRootReference() != from.getSymNameAttr())
      return attr;
    return tf_type::FuncAttr::get(attr.getContext(), SymbolRefAttr::get(to),
                                  func.getAttrs());
  };
  for (NamedAttribute attr : user->getAttrDictionary()) {
    auto list = dyn_cast<ArrayAttr>(attr.getValue());
    Attribute renamed = list ? ArrayAttr::get(list.getContext(),
                                              llvm::map_to_vector(list, rename))
                             : rename(attr.getValue());
    if (renamed != attr.getValue())
      user->setAttr(attr.getName(), renamed);
  }
}

bool tfgopt::mergeFunctions(ModuleOp root) {
  ModuleAnalysis module(root);
  std::map<Fingerprint, tfg::FuncOp> distinct;
  // TensorFlow may inline a callee, so that each caller has a state of its own.
  DenseSet<Operation *> withState;
  bool changed = false;
  // Callees go first, since merging them may make their callers equal.
  for (Operation *op : llvm::reverse(module.getCallersFirst())) {
    auto function = dyn_cast<tfg::FuncOp>(op);
    if (!function || module.getUsers(function).empty())
      continue;
    bool hasState = withState.contains(op);
    forEachNode(op, [&](Node node) { hasState |= hasPrivateState(node); });
    if (hasState)
      for (Node user : module.getUsers(function))
        withState.insert(user->getParentOfType<tfg::FuncOp>());
    if (hasState || function.getGeneric() ||
        !module.areAllCallersKnown(function))
      continue;
    // TFLite and tf2onnx change a loop's functions in place, and fail if two
    // loops share one.
    if (llvm::any_of(module.getUsers(function),
                     [](Node user) { return user.has(trait::WhileLike); }))
      continue;
    std::optional<Fingerprint> print = takeFingerprint(function);
    if (!print)
      continue;
    auto [entry, isNew] = distinct.try_emplace(std::move(*print), function);
    // A legacy call has the function's name as its op type, which cannot
    // change.
    ArrayRef<Node> users = module.getUsers(function);
    if (isNew || !llvm::all_of(users, std::mem_fn(&Node::getInfo)))
      continue;
    for (Node user : users)
      redirect(user, function, entry->second);
    changed = true;
  }
  if (changed)
    pruneFunctions(root);
  return changed;
}

namespace {
struct MergeFunctionsPass
    : tfgopt::impl::MergeFunctionsBase<MergeFunctionsPass> {
  using Base::Base;
  void runOnOperation() override { mergeFunctions(getOperation()); }
};
} // namespace
