#include "Conversion/TFPasses.h"

#include "Target/GraphDef/TensorValues.h"

namespace tfgopt {
#define GEN_PASS_DEF_DECODECONSTANT
#include "dialects/TFPasses.h.inc"
} // namespace tfgopt

using namespace tfgopt;

static WalkResult decodeConstant(Operation *op, uint64_t &budget) {
  const OpInfo *info = lookupOpInfo(op);
  auto value = info && info->has(trait::Constant)
                   ? op->getAttrOfType<ElementsAttr>("value")
                   : nullptr;
  if (!value)
    return WalkResult::advance();
  llvm::Expected<ElementsAttr> decoded = decodeTensor(value, budget);
  if (!decoded) {
    // Not emitOpError, which would print the whole payload.
    InFlightDiagnostic error = emitError(op->getLoc(), "'");
    error << op->getName() << "' op has undecodable opaque value";
    error.attachNote() << llvm::toString(decoded.takeError());
    return error;
  }
  op->setAttr("value", *decoded);
  return WalkResult::advance();
}

namespace {
struct DecodeConstantPass
    : tfgopt::impl::DecodeConstantBase<DecodeConstantPass> {
  void runOnOperation() override {
    uint64_t budget = kMaxRepeatedBytes;
    auto decode = [&](Operation *op) { return decodeConstant(op, budget); };
    if (getOperation()->walk(decode).wasInterrupted())
      signalPassFailure();
  }
};
} // namespace
