#include "Legalization/Common/Target.h"

using namespace tfgopt;

const Target tfgopt::kPortableTarget{
    .name = "portable",
    .supportsOp =
        [](const OpInfo &info) { return !info.has(trait::PrivateOp); },
    .controlFlow = ControlFlowForm::Functional};

const Target tfgopt::kTensorFlowTarget{
    .name = "tensorflow",
    .supportsOp = [](const OpInfo &) { return true; },
    .controlFlow = ControlFlowForm::Functional};

ArrayRef<const Target *> tfgopt::getTargets() {
  static const Target *const targets[] = {&kPortableTarget, &kTensorFlowTarget};
  return targets;
}
