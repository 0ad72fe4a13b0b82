#include "Dialect/TF/IR/Interfaces.h"

#include "Dialect/TF/IR/TF.h"
#include "OpRegistry/Inlining.h"

using namespace tfgopt;

static bool hasDevice(Operation *op) {
  auto device = op->getAttrOfType<StringAttr>(tf::attr::kDevice);
  return device && !device.empty();
}

bool tf::Inliner::isLegalToInline(Operation *call, Operation *callee,
                                  bool) const {
  auto noInline = callee->getAttrOfType<BoolAttr>("tf._noinline");
  // The ops of the body would not inherit the call's device.
  return !(noInline && noInline.getValue()) && !hasDevice(call) &&
         !isMarkedForCompiler(call, "") && !isMarkedForCompiler(callee, "tf.");
}

bool tf::Inliner::isLegalToInline(Operation *op, Region *, bool isCloned,
                                  IRMapping &) const {
  return !isCloned || !hasPrivateState(op, lookupOpInfo(op));
}

Operation *tf::Inliner::materializeCallConversion(OpBuilder &builder,
                                                  Value input, Type type,
                                                  Location loc) const {
  if (!tf_type::areCastCompatible(input.getType(), type))
    return nullptr;
  return createCast(builder, loc, input, type).getDefiningOp();
}
