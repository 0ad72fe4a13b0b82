#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/IR/Node.h"

namespace tfgopt {
#define GEN_PASS_DEF_STRIPDEFAULTATTRS
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

static void stripDefaults(Node node) {
  if (!node.getInfo())
    return;
  node.removeAttrs([&](NamedAttribute attr) {
    const AttrInfo *info = node.getInfo()->findAttr(attr.getName());
    return info && info->getDefault(node.getContext()) == attr.getValue();
  });
}

namespace {
struct StripDefaultAttrsPass
    : tfgopt::impl::StripDefaultAttrsBase<StripDefaultAttrsPass> {
  using Base::Base;
  void runOnOperation() override { forEachNode(getOperation(), stripDefaults); }
};
} // namespace
