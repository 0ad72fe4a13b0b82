#include "Dialect/TF/IR/Interfaces.h"
#include "Dialect/TF/IR/OpDefVerifier.h"
#include "Dialect/TF/IR/TF.h"

using namespace tfgopt;
using namespace tfgopt::tf;

#include "dialects/TFDialect.cpp.inc"

/// Returns whether the op has no observable effect, but a new result on each
/// run. It may be erased if unused, but not merged with an equal op.
static bool isSource(const OpInfo &info) {
  return info.has(trait::RandomOp) || info.has(trait::HoldsVariable) ||
         info.has(trait::HoldsTable) || info.has(trait::RequiredInput) ||
         info.has(trait::OptionalInput) || info.id == tfop::TensorListReserve;
}

namespace {

/// Only for ops whose record declares all their effects.
struct EffectsModel : MemoryEffectOpInterface::FallbackModel<EffectsModel> {
  void
  getEffects(Operation *op,
             SmallVectorImpl<MemoryEffects::EffectInstance> &effects) const {
    const OpInfo &info = *lookupOpInfo(op);
    if (isSource(info))
      for (OpResult result : op->getResults())
        effects.emplace_back(MemoryEffects::Allocate::get(), result);
    for (OpOperand &operand : op->getOpOperands())
      if (isa<tf_type::RefType>(getElementTypeOrSelf(operand.get())) ||
          (info.has(trait::ReadsVariable) && operand.getOperandNumber() == 0))
        effects.emplace_back(MemoryEffects::Read::get(), &operand);
  }
};

} // namespace

void TFDialect::initialize() {
  allowUnknownOperations();
#define TFGOPT_FAMILY(name) register##name##Ops();
#include "dialects/TFFamilies.inc"
#undef TFGOPT_FAMILY
  registerOwnOps();
  registerGenericOps();
  addInterfaces<Folder, Inliner>();
}

void *TFDialect::getRegisteredInterfaceForOp(TypeID interface,
                                             OperationName name) {
  static EffectsModel effectsModel;
  if (interface != TypeID::get<MemoryEffectOpInterface>())
    return nullptr;
  const OpInfo *info = lookupOpInfo(name.stripDialect());
  return info && (info->has(trait::Pure) || info->has(trait::ReadsVariable) ||
                  isSource(*info))
             ? &effectsModel
             : nullptr;
}

Operation *TFDialect::materializeConstant(OpBuilder &builder, Attribute value,
                                          Type type, Location loc) {
  auto tensor = dyn_cast<ElementsAttr>(value);
  return tensor ? ConstOp::create(builder, loc, type, tensor) : nullptr;
}

Value tf::createCast(OpBuilder &builder, Location loc, Value value, Type type) {
  return builder.create(loc, builder.getStringAttr("tf.Cast"), value, type)
      ->getResult(0);
}

LogicalResult tf::readProperties(DialectBytecodeReader &reader,
                                 OperationName name,
                                 OpaqueProperties properties) {
  Attribute dictionary;
  if (failed(reader.readOptionalAttribute(dictionary)))
    return failure();
  if (!dictionary)
    return success();
  return name.setOpPropertiesFromAttribute(name, properties, dictionary,
                                           [&] { return reader.emitError(); });
}
