#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/IR/Node.h"

namespace tfgopt {
#define GEN_PASS_DEF_DROPOUTPUTSHAPES
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

namespace {
struct DropOutputShapesPass
    : tfgopt::impl::DropOutputShapesBase<DropOutputShapesPass> {
  using Base::Base;
  void runOnOperation() override {
    forEachNode(getOperation(), [&](Node node) {
      if (!llvm::is_contained(skip, node->getName().getStringRef()))
        node->removeDiscardableAttr(attr::kOutputShapes);
    });
  }
};
} // namespace
