#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/IR/Node.h"

namespace tfgopt {
#define GEN_PASS_DEF_LIFTLEGACYCALL
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

namespace {
struct LiftLegacyCallPass
    : tfgopt::impl::LiftLegacyCallBase<LiftLegacyCallPass> {
  using Base::Base;
  void runOnOperation() override {
    SymbolTable symbols(getOperation());
    forEachNode(getOperation(), [&](Node node) {
      if (node.getInfo())
        return;
      if (auto callee = symbols.lookup<tfg::FuncOp>(node.getType()))
        node->setAttr(attr::kLegacyCall, SymbolRefAttr::get(callee));
    });
  }
};
} // namespace
