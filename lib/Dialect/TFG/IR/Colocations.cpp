#include "Dialect/TFG/IR/Colocations.h"

#include "Dialect/TFG/IR/NameTable.h"

using namespace tfgopt;

void tfgopt::updateColocations(Block &block,
                               function_ref<StringAttr(StringRef)> rename) {
  Builder builder(block.getParent()->getContext());
  StringAttr key = builder.getStringAttr(attr::kColocation);
  for (Operation &op : block) {
    auto groups = dyn_cast_or_null<ArrayAttr>(op.getDiscardableAttr(key));
    if (!groups)
      continue;
    SmallVector<Attribute> updated;
    for (Attribute group : groups) {
      auto text = dyn_cast<StringAttr>(group);
      StringRef name = text ? text.getValue() : "";
      if (!name.consume_front("loc:@"))
        updated.push_back(group);
      else if (StringAttr renamed = rename(name))
        updated.push_back(renamed == name
                              ? group
                              : builder.getStringAttr("loc:@" + renamed.str()));
    }
    if (updated.empty())
      op.removeDiscardableAttr(key);
    else if (!llvm::equal(updated, groups))
      op.setDiscardableAttr(key, builder.getArrayAttr(updated));
  }
}

void tfgopt::dropStaleColocations(Block &block) {
  std::optional<NameTable> names;
  updateColocations(block, [&](StringRef text) {
    if (!names)
      names.emplace(block);
    auto name = StringAttr::get(block.getParent()->getContext(), text);
    return names->contains(name) ? name : StringAttr();
  });
}
