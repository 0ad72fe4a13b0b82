#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/ControlFlow/Conversion.h"

namespace tfgopt {
#define GEN_PASS_DEF_FUNCTIONALTOREGION
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

namespace {
struct FunctionalToRegionPass
    : tfgopt::impl::FunctionalToRegionBase<FunctionalToRegionPass> {
  using Base::Base;
  void runOnOperation() override {
    // The outputs of a fed node must keep their indices.
    convertFunctionsToRegions(getOperation(), RegionStyle::Upstream,
                              [](Node node, auto...) { return !node.isFed(); });
  }
};
} // namespace
