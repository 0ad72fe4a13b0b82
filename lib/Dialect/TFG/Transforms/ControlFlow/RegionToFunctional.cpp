#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/ControlFlow/Conversion.h"

namespace tfgopt {
#define GEN_PASS_DEF_REGIONTOFUNCTIONAL
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

namespace {
struct RegionToFunctionalPass
    : tfgopt::impl::RegionToFunctionalBase<RegionToFunctionalPass> {
  using Base::Base;
  void runOnOperation() override {
    convertRegionsToFunctions(getOperation(), RegionStyle::Upstream,
                              forceControlCapture);
  }
};
} // namespace
