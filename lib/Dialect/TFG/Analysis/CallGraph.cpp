#include "Dialect/TFG/Analysis/CallGraph.h"

using namespace tfgopt;

void CallGraph::forEachReference(Attribute attr, bool inStrings,
                                 function_ref<void(tfg::FuncOp)> fn) {
  if (isa<TypeAttr, IntegerAttr, tf_type::ShapeAttr>(attr))
    return;
  auto recurse = [&](Attribute part) { forEachReference(part, inStrings, fn); };
  StringAttr name = inStrings ? dyn_cast<StringAttr>(attr) : nullptr;
  if (auto symbol = dyn_cast<SymbolRefAttr>(attr)) {
    name = symbol.getRootReference();
  } else if (auto func = dyn_cast<tf_type::FuncAttr>(attr)) {
    name = func.getCallee().getRootReference();
    recurse(func.getAttrs());
  } else if (auto array = dyn_cast<ArrayAttr>(attr)) {
    llvm::for_each(array, recurse);
  } else if (auto dictionary = dyn_cast<DictionaryAttr>(attr)) {
    for (NamedAttribute entry : dictionary)
      if (entry.getName() != attr::kName)
        recurse(entry.getValue());
  }
  if (auto function = name ? symbols.lookup<tfg::FuncOp>(name) : nullptr)
    fn(function);
}

void CallGraph::forEachCallee(Node node, function_ref<void(tfg::FuncOp)> fn) {
  if (node.has(trait::Pure))
    return;
  if (!node.getInfo())
    if (auto callee = symbols.lookup<tfg::FuncOp>(node.getType()))
      fn(callee);
  // An unknown op, such as TRTEngineOp, may name a function in a string.
  forEachReference(node->getRawDictionaryAttrs(), /*inStrings=*/!node.getInfo(),
                   fn);
  // Not getAttrDictionary(), which would intern a new dictionary.
  for (StringAttr name : node->getName().getAttributeNames())
    if (Attribute property = node->getInherentAttr(name).value_or(nullptr))
      forEachReference(property, /*inStrings=*/false, fn);
}

DenseSet<Operation *>
CallGraph::findNeededFunctions(ArrayRef<Operation *> roots) {
  // TensorFlow may swap a function for another with the same interface.
  constexpr StringLiteral kInterface = "tf.api_implements";
  DenseMap<Attribute, SmallVector<tfg::FuncOp>> implementations;
  for (auto function : module.getOps<tfg::FuncOp>())
    if (Attribute interface = function->getAttr(kInterface))
      implementations[interface].push_back(function);

  // A registered gradient is for an op type, or for the nodes that name it.
  NamedAttrList moduleAttrs(module->getAttrDictionary());
  llvm::StringMap<SmallVector<Attribute, 1>> gradients;
  if (auto pairs = dyn_cast_or_null<ArrayAttr>(
          moduleAttrs.erase(attr::kRegisteredGradients)))
    for (Attribute pair : pairs)
      if (auto [type, gradient] = getPair<StringAttr, SymbolRefAttr>(pair);
          type)
        gradients[type].push_back(gradient);

  DenseSet<Operation *> needed;
  SmallVector<Operation *> worklist;
  auto need = [&](Operation *op) {
    if (needed.insert(op).second)
      worklist.push_back(op);
  };
  auto needGradients = [&](Node node) {
    auto custom = node->getAttrOfType<StringAttr>("_gradient_op_type");
    auto found = gradients.find(custom ? custom.getValue() : node.getType());
    if (found != gradients.end())
      for (Attribute gradient : std::exchange(found->second, {}))
        forEachReference(gradient, /*inStrings=*/false, need);
  };
  llvm::for_each(roots, need);
  forEachReference(moduleAttrs.getDictionary(module.getContext()),
                   /*inStrings=*/false, need);
  while (!worklist.empty()) {
    Operation *op = worklist.pop_back_val();
    forEachReference(op->getRawDictionaryAttrs(), /*inStrings=*/false, need);
    if (auto function = dyn_cast<tfg::FuncOp>(op))
      for (Attribute part : std::initializer_list<Attribute>{
               function.getGradientAttr(), function.getArgAttrsAttr(),
               function.getResAttrsAttr()})
        if (part)
          forEachReference(part, /*inStrings=*/false, need);
    forEachNode(op, [&](Node node) {
      forEachCallee(node, need);
      if (!gradients.empty())
        needGradients(node);
    });
    if (Attribute interface = op->getAttr(kInterface))
      llvm::for_each(std::exchange(implementations[interface], {}), need);
  }
  return needed;
}
