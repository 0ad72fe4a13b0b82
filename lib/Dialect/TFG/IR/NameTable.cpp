#include "Dialect/TFG/IR/NameTable.h"

using namespace tfgopt;

NameTable::NameTable(Block &block) : context(block.getParent()->getContext()) {
  auto key = StringAttr::get(context, attr::kName);
  nodes.reserve(block.getOperations().size());
  for (Operation &op : block) {
    if (!isNode(&op))
      continue;
    auto name = dyn_cast_or_null<StringAttr>(op.getDiscardableAttr(key));
    if (!name || name.empty())
      unnamed.push_back(&op);
    else if (!nodes.try_emplace(name, &op).second && !duplicate)
      duplicate = &op;
  }
  if (auto function = dyn_cast<tfg::FuncOp>(block.getParentOp()))
    for (unsigned i = 0; i < function.getNumInputs(); ++i)
      if (auto name =
              function.getInputAttrs(i).getAs<StringAttr>(attr::kArgName))
        nodes.try_emplace(name, nullptr);
}

StringAttr NameTable::makeUnique(const Twine &stem) {
  StringAttr base = StringAttr::get(context, stem), name = base;
  while (!nodes.try_emplace(name, nullptr).second)
    name = StringAttr::get(context,
                           base.getValue() + "_" + Twine(++lastSuffix[base]));
  return name;
}

void tfgopt::makeNamesUnique(Block &block) {
  NameTable names(block);
  if (!names.getDuplicate() && names.getUnnamed().empty())
    return;
  // Users know these by name.
  if (isa<tfg::ReturnOp>(block.back()))
    for (Value result : block.back().getOperands())
      if (Node node = Node::producing(result); node && !node.getName().empty())
        names.insert(node);
  for (Node node : getNodes(block))
    if (node.isFed() && !node.getName().empty())
      names.insert(node);
  for (Node node : getNodes(block))
    if (node.getName().empty())
      node.setName(names.makeUnique(node.getType()));
    else if (names.lookup(node.getNameAttr()) != node.getOperation())
      node.setName(names.makeUnique(node.getName()));
}
