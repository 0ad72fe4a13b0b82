#include "Dialect/TFG/Rewrite/StepTable.h"

using namespace tfgopt;

#define GET_kSteps_IMPL
#include "dialects/StepTable.inc"

ArrayRef<StepInfo> tfgopt::getStepTable() {
  static const auto &byId = *[] {
    auto *rows = new SmallVector<StepInfo>(ArrayRef(kSteps));
    llvm::sort(*rows, [](auto &a, auto &b) { return a.id < b.id; });
    return rows;
  }();
  return byId;
}

const StepInfo *tfgopt::lookupStep(StringRef name) {
  const StepInfo *found = llvm::find_if(
      getStepTable(), [&](const StepInfo &step) { return step.name == name; });
  return found == getStepTable().end() ? nullptr : found;
}
