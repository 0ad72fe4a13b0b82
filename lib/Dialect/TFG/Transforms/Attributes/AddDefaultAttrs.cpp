#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/IR/Node.h"

namespace tfgopt {
#define GEN_PASS_DEF_ADDDEFAULTATTRS
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

static void addDefaults(Node node) {
  if (!node.getInfo())
    return;
  NamedAttrList attrs(node->getAttrDictionary());
  for (const AttrInfo &info : node.getInfo()->attrs)
    if (!info.defaultText.empty() && !attrs.get(info.name))
      attrs.set(info.name, info.getDefault(node.getContext()));
  node->setAttrs(attrs.getDictionary(node.getContext()));
}

namespace {
struct AddDefaultAttrsPass
    : tfgopt::impl::AddDefaultAttrsBase<AddDefaultAttrsPass> {
  using Base::Base;
  void runOnOperation() override { forEachNode(getOperation(), addDefaults); }
};
} // namespace
