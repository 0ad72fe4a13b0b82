#include "Dialect/TFG/IR/Node.h"
#include "Dialect/TFG/IR/NodeSyntax.h"

using namespace tfgopt;
using namespace tfgopt::tfg;

#include "dialects/TFGDialect.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "dialects/TFGAttributes.cpp.inc"

namespace {

/// Names the results of a node after its op type.
struct NodeAsmModel : OpAsmOpInterface::FallbackModel<NodeAsmModel> {
  void getAsmResultNames(Operation *op, OpAsmSetValueNameFn setName) const {
    setResultNames(op, op->getName().stripDialect(), setName);
  }
  void getAsmBlockArgumentNames(Operation *, Region &,
                                OpAsmSetValueNameFn) const {}
  void getAsmBlockNames(Operation *, OpAsmSetBlockNameFn) const {}
  static StringRef getDefaultDialect() { return "tfg"; }
};

/// Lets MLIR's own passes erase unused nodes only if that is unobservable.
struct NodeEffectsModel
    : MemoryEffectOpInterface::FallbackModel<NodeEffectsModel> {
  void
  getEffects(Operation *op,
             SmallVectorImpl<MemoryEffects::EffectInstance> &effects) const {
    if (!Node(op).isPure() || op->getParentOfType<GraphOp>())
      effects.emplace_back(MemoryEffects::Write::get());
  }
};

} // namespace

void TFGDialect::initialize() {
  allowUnknownOperations();
  nameKey = StringAttr::get(getContext(), attr::kName);
  fedKey = StringAttr::get(getContext(), attr::kFed);
  addAttributes<RegionAttr>();
  registerStructuralOps();
  registerFunctionalOps();
  registerRegionOps();
}

void *TFGDialect::getRegisteredInterfaceForOp(TypeID interface,
                                              OperationName name) {
  static NodeAsmModel asmModel;
  static NodeEffectsModel effectsModel;
  if (name.isRegistered())
    return nullptr;
  if (interface == TypeID::get<OpAsmOpInterface>())
    return &asmModel;
  if (interface == TypeID::get<MemoryEffectOpInterface>())
    return &effectsModel;
  return nullptr;
}

std::optional<Dialect::ParseOpHook>
TFGDialect::getParseOperationHook(StringRef) const {
  return ParseOpHook(parseNode);
}

llvm::unique_function<void(Operation *, OpAsmPrinter &)>
TFGDialect::getOperationPrinter(Operation *op) const {
  if (!hasNodeSyntax(op))
    return nullptr;
  return [](Operation *node, OpAsmPrinter &printer) {
    printNode(node, node->getAttrs(), printer);
  };
}

LogicalResult RegionAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                                 DictionaryAttr, ArrayAttr argAttrs,
                                 ArrayAttr resAttrs) {
  if (!llvm::all_of(argAttrs, llvm::IsaPred<DictionaryAttr>) ||
      !llvm::all_of(resAttrs, llvm::IsaPred<DictionaryAttr>))
    return emitError() << "expected a dictionary for each argument and result";
  return success();
}
