// The ops that have no class. MLIR verifies only registered ops, so each gets a
// model that reads its signature.

#include "Dialect/TF/IR/OpDefVerifier.h"

using namespace tfgopt;
using namespace tfgopt::tf;

namespace {

/// The properties are one dictionary, which is null if it is empty.
using Properties = DictionaryAttr;

struct BytecodeModel : BytecodeOpInterface::FallbackModel<BytecodeModel> {
  static LogicalResult readProperties(DialectBytecodeReader &reader,
                                      OperationState &state) {
    return readPropertiesAs<Properties>(reader, state);
  }
  void writeProperties(Operation *op, DialectBytecodeWriter &writer) const {
    writer.writeOptionalAttribute(op->getPropertiesAsAttribute());
  }
};

class GenericOpModel final : public OperationName::Impl {
public:
  GenericOpModel(StringRef name, Dialect *dialect, TypeID id,
                 const OpInfo &info)
      : Impl(name, dialect, id, {}), info(info),
        hasProperties(
            info.hasOperandSegments || info.hasResultSegments ||
            llvm::any_of(info.attrs, std::mem_fn(&AttrInfo::isProperty))) {
    if (hasProperties)
      interfaceMap.insertModels<BytecodeModel>();
  }

  LogicalResult verifyInvariants(Operation *op) final {
    return failure(failed(OpTrait::impl::verifyZeroRegions(op)) ||
                   failed(OpTrait::impl::verifyZeroSuccessors(op)) ||
                   failed(verifySignature(op)));
  }
  LogicalResult verifyRegionInvariants(Operation *) final { return success(); }
  LogicalResult verifyInherentAttrs(OperationName, NamedAttrList &,
                                    function_ref<InFlightDiagnostic()>) final {
    return success();
  }

  // Folding and effects come from the dialect.
  LogicalResult foldHook(Operation *, ArrayRef<Attribute>,
                         SmallVectorImpl<OpFoldResult> &) final {
    return failure();
  }
  void getCanonicalizationPatterns(RewritePatternSet &, MLIRContext *) final {}
  bool hasTrait(TypeID) final { return false; }

  OperationName::ParseAssemblyFn getParseAssemblyFn() final {
    return [](OpAsmParser &parser, OperationState &) -> ParseResult {
      return parser.emitError(parser.getNameLoc(),
                              "has no custom assembly form");
    };
  }
  void printAssembly(Operation *op, OpAsmPrinter &printer, StringRef) final {
    printer.printGenericOp(op);
  }

  std::optional<Attribute> getInherentAttr(Operation *op,
                                           StringRef name) final {
    if (!hasProperties)
      return std::nullopt;
    Properties properties = get(op->getPropertiesStorage());
    Attribute value = properties ? properties.get(name) : nullptr;
    const AttrInfo *attr = info.findAttr(name);
    if (value || (attr && attr->isProperty) || name == kOperandSegments ||
        name == kResultSegments)
      return value;
    return std::nullopt;
  }
  void setInherentAttr(Operation *op, StringAttr name, Attribute value) final {
    Properties &properties = get(op->getPropertiesStorage());
    NamedAttrList attrs(properties);
    value ? attrs.set(name, value) : attrs.erase(name);
    properties =
        attrs.empty() ? nullptr : attrs.getDictionary(op->getContext());
  }
  void populateInherentAttrs(Operation *op, NamedAttrList &attrs) final {
    if (auto properties = cast_or_null<Properties>(getPropertiesAsAttr(op)))
      attrs.append(properties.getValue());
  }
  void populateDefaultAttrs(const OperationName &, NamedAttrList &) final {}

  int getOpPropertyByteSize() final {
    return hasProperties ? sizeof(Properties) : 0;
  }
  void initProperties(OperationName, OpaqueProperties storage,
                      OpaqueProperties init) final {
    if (hasProperties)
      get(storage) = init ? get(init) : nullptr;
  }
  void deleteProperties(OpaqueProperties) final {}
  void populateDefaultProperties(OperationName, OpaqueProperties) final {}
  LogicalResult
  setPropertiesFromAttr(OperationName, OpaqueProperties storage, Attribute attr,
                        function_ref<InFlightDiagnostic()> emitError) final {
    if (!hasProperties)
      return emitError() << "this operation does not support properties";
    auto properties = dyn_cast<Properties>(attr);
    if (!properties)
      return emitError() << "expected a dictionary";
    get(storage) = properties.empty() ? nullptr : properties;
    return success();
  }
  Attribute getPropertiesAsAttr(Operation *op) final {
    return hasProperties ? get(op->getPropertiesStorage()) : nullptr;
  }
  void copyProperties(OpaqueProperties to, OpaqueProperties from) final {
    if (hasProperties)
      get(to) = get(from);
  }
  bool compareProperties(OpaqueProperties a, OpaqueProperties b) final {
    return !hasProperties || get(a) == get(b);
  }
  llvm::hash_code hashProperties(OpaqueProperties storage) final {
    return hash_value(hasProperties ? get(storage) : Attribute());
  }

private:
  static Properties &get(OpaqueProperties storage) {
    return *storage.as<Properties *>();
  }

  const OpInfo &info;
  bool hasProperties;
};

} // namespace

void TFDialect::registerGenericOps() {
  for (const auto &entry : getAllOpInfos()) {
    const OpInfo &info = entry.getValue();
    std::string name = ("tf." + info.name).str();
    if (!RegisteredOperationName::lookup(name, getContext()))
      RegisteredOperationName::insert(
          std::make_unique<GenericOpModel>(name, this, genericOpIds.allocate(),
                                           info),
          /*attrNames=*/{});
  }
}
