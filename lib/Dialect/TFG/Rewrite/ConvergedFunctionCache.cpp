#include "Dialect/TFG/Rewrite/ConvergedFunctionCache.h"

using namespace tfgopt;

size_t tfgopt::hashNodes(Operation *root) {
  uint64_t hash = 0;
  auto add = [&](uint64_t part) {
    hash = (llvm::rotl(hash, 23) ^ part) * 0x9E3779B97F4A7C15;
  };
  auto addPointer = [&](auto handle) {
    add(reinterpret_cast<uintptr_t>(handle.getAsOpaquePointer()));
  };
  forEachBody(root, [&](Block &block) {
    for (Operation &op : block) {
      addPointer(op.getName());
      addPointer(op.getRawDictionaryAttrs());
      // The shapes are derived from the rest, and regions lose some of them.
      for (StringAttr name : op.getName().getAttributeNames())
        if (name != "output_shapes")
          addPointer(op.getInherentAttr(name).value_or(nullptr));
      for (Value operand : op.getOperands()) {
        if (auto result = dyn_cast<OpResult>(operand)) {
          // A node's attributes hold its name, so they identify it.
          addPointer(result.getOwner()->getRawDictionaryAttrs());
          add(result.getResultNumber());
        } else {
          add(cast<BlockArgument>(operand).getArgNumber());
        }
      }
    }
  });
  return hash;
}

void ConvergedFunctionCache::startRound(ModuleAnalysis &module) {
  effects = &module.getEffects();
  ownHashes.clear();
  calleeHashes.clear();
  for (Operation *body : llvm::reverse(module.getCallersFirst())) {
    auto function = dyn_cast<tfg::FuncOp>(body);
    if (!function)
      continue;
    size_t own = ownHashes[body] = hashNodes(body);
    size_t deep = llvm::hash_combine(own, calleeHashes.lookup(body));
    for (Node user : module.getUsers(function))
      calleeHashes[user->getParentOfType<tfg::FuncOp>()] += deep;
  }
}

llvm::hash_code
ConvergedFunctionCache::hashCallContext(tfg::FuncOp function,
                                        ShapeAnalysis &shapes) const {
  SmallVector<int64_t, 64> parts = {
      int64_t(calleeHashes.lookup(function)), effects->mutatesTensors,
      effects->writesRefs, effects->differentiates, effects->readsSignOfZero};
  // Symbols differ from round to round, but not which of them are equal.
  llvm::SmallDenseMap<Dim, Dim, 16> symbols;
  for (unsigned i = 0; i < function.getNumInputs(); ++i) {
    Value input = function.getInput(i);
    const Shape &shape = shapes.getShape(input);
    parts.append({int64_t(hash_value(input.getType())),
                  effects->lazyArguments->contains(input),
                  shape.hasRank() ? shape.getRank() : -1});
    for (Dim size : shape.getDims())
      parts.push_back(
          isKnown(size)
              ? size
              : symbols.try_emplace(size, ~Dim(symbols.size())).first->second);
  }
  return llvm::hash_value(ArrayRef(parts));
}

bool ConvergedFunctionCache::contains(tfg::FuncOp function,
                                      ShapeAnalysis &shapes) const {
  return !convergedHashes.empty() &&
         convergedHashes.contains(llvm::hash_combine(
             ownHashes.lookup(function), hashCallContext(function, shapes)));
}

void ConvergedFunctionCache::insert(tfg::FuncOp function,
                                    ShapeAnalysis &shapes) {
  convergedHashes.insert(llvm::hash_combine(hashNodes(function),
                                            hashCallContext(function, shapes)));
}
