#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/IR/Node.h"

namespace tfgopt {
#define GEN_PASS_DEF_CLEARDEVICES
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

namespace {
struct ClearDevicesPass : tfgopt::impl::ClearDevicesBase<ClearDevicesPass> {
  using Base::Base;
  void runOnOperation() override {
    forEachNode(getOperation(), [](Node node) {
      node.removeAttrs([](NamedAttribute attr) {
        return attr.getName() == attr::kDevice ||
               attr.getName() == attr::kAssignedDevice ||
               attr.getName() == attr::kColocation;
      });
    });
  }
};
} // namespace
