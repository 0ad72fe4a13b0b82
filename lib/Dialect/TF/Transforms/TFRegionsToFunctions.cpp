#include "Conversion/TFPasses.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"

namespace tfgopt {
#define GEN_PASS_DEF_TFREGIONSTOFUNCTIONS
#include "dialects/TFPasses.h.inc"
} // namespace tfgopt

using namespace tfgopt;

namespace {
struct RegionOpKind {
  StringLiteral name, functionalName;
  /// The attributes that name the functions. A Case has one list instead.
  std::array<StringRef, 2> roles;

  bool isLoop() const { return roles[0] == "cond"; }
  bool isCase() const { return roles[0].empty(); }
};
} // namespace

static constexpr RegionOpKind kKinds[] = {
    {"tf.IfRegion", "tf.If", {"then_branch", "else_branch"}},
    {"tf.CaseRegion", "tf.Case", {}},
    {"tf.WhileRegion", "tf.While", {"cond", "body"}}};

/// They describe the operands and results that the op once had.
static constexpr StringLiteral kSignatureAttrs[] = {
    "T",
    "Tin",
    "Tout",
    "output_shapes",
    "_output_shapes",
    "_num_original_outputs",
    "_read_only_resource_inputs"};

/// These ops have no class, so the verifier has not looked at them.
static LogicalResult checkForm(Operation *op, const RegionOpKind &kind) {
  if (kind.isCase() ? op->getNumRegions() == 0 : op->getNumRegions() != 2)
    return op->emitOpError("cannot have ") << op->getNumRegions() << " regions";
  if (!kind.isLoop() && op->getNumOperands() != 1)
    return op->emitOpError("must have one operand");
  unsigned numArguments = kind.isLoop() ? op->getNumOperands() : 0;
  for (Region &region : op->getRegions())
    if (!region.hasOneBlock() || region.front().empty() ||
        region.front().back().getName().getStringRef() != "tf.Yield" ||
        region.getNumArguments() != numArguments)
      return op->emitOpError("must have regions of one block, which takes ")
             << numArguments << " arguments and ends in tf.Yield";
  if (!kind.isLoop())
    return success();
  Block &condition = op->getRegion(0).front();
  OperandRange yielded = condition.back().getOperands();
  if (yielded.size() == 1 ||
      (!yielded.empty() &&
       llvm::equal(yielded.drop_front(), condition.getArguments())))
    return success();
  return op->emitOpError("must have a condition that yields a predicate, and "
                         "then nothing or its own arguments");
}

/// XLA needs axes and sizes to be constants where they are used.
static void sinkSmallConstants(Region &region) {
  constexpr int64_t kMaxElements = 64;
  SetVector<Value> captures;
  getUsedValuesDefinedAbove(region, captures);
  IRMapping copies;
  auto builder = OpBuilder::atBlockBegin(&region.front());
  for (Value value : captures)
    if (auto constant = value.getDefiningOp<tf::ConstOp>();
        constant && constant.getValue().getNumElements() <= kMaxElements)
      builder.clone(*constant, copies);
  visitUsedValuesDefinedAbove(region, region, [&](OpOperand *use) {
    use->set(copies.lookupOrDefault(use->get()));
  });
}

/// The function takes the region's arguments, and then `captures`.
static func::FuncOp outline(Region &region, ArrayRef<Value> captures,
                            ValueRange results, const Twine &name) {
  Block &block = region.front();
  Location loc = block.back().getLoc();
  auto builder = OpBuilder::atBlockEnd(&block);
  Operation *yield = &block.back();
  func::ReturnOp::create(builder, loc, results);
  yield->erase();

  IRMapping arguments;
  for (Value value : captures)
    arguments.map(value, block.addArgument(value.getType(), loc));
  visitUsedValuesDefinedAbove(region, region, [&](OpOperand *use) {
    use->set(arguments.lookup(use->get()));
  });
  auto function = func::FuncOp::create(
      loc, name.str(),
      builder.getFunctionType(block.getArgumentTypes(), results.getTypes()));
  function.setPrivate();
  function.getBody().takeBody(region);
  return function;
}

static LogicalResult convert(Operation *op, const RegionOpKind &kind,
                             SymbolTableCollection &symbols) {
  if (failed(checkForm(op, kind)))
    return failure();
  llvm::for_each(op->getRegions(), sinkSmallConstants);
  SetVector<Value> captures;
  getUsedValuesDefinedAbove(op->getRegions(), captures);

  OpBuilder builder(op);
  OperationState state(op->getLoc(), kind.functionalName, op->getOperands(),
                       op->getResultTypes());
  state.addOperands(captures.getArrayRef());
  // A loop passes what it captures on from each iteration to the next.
  if (kind.isLoop())
    state.addTypes(TypeRange(ValueRange(captures.getArrayRef())));
  state.attributes = op->getRawDictionaryAttrs();
  if (auto properties =
          dyn_cast_or_null<DictionaryAttr>(op->getPropertiesAsAttribute()))
    for (NamedAttribute property : properties)
      state.attributes.set(property.getName(), property.getValue());

  for (StringRef name : kSignatureAttrs)
    state.attributes.erase(name);

  SymbolTable &table = symbols.getSymbolTable(op->getParentOfType<ModuleOp>());
  SmallVector<Attribute> callees;
  for (auto [i, region] : llvm::enumerate(op->getRegions())) {
    SmallVector<Value> results(region.front().back().getOperands());
    if (kind.isLoop() && i == 0)
      results.resize(1);
    else if (kind.isLoop())
      llvm::append_range(results, captures);
    StringRef role = kind.isCase() ? "branch" : kind.roles[i];
    callees.push_back(FlatSymbolRefAttr::get(
        table.insert(outline(region, captures.getArrayRef(), results,
                             op->getName().stripDialect() + "_" + role))));
    if (!kind.isCase())
      state.attributes.set(role, callees.back());
  }
  if (kind.isCase())
    state.attributes.set("branches", builder.getArrayAttr(callees));

  Operation *functional = builder.create(state);
  op->replaceAllUsesWith(
      functional->getResults().take_front(op->getNumResults()));
  op->erase();
  return failure(
      failed(functional->getName().verifyInvariants(functional)) ||
      failed(
          cast<SymbolUserOpInterface>(functional).verifySymbolUses(symbols)));
}

namespace {
struct TFRegionsToFunctionsPass
    : tfgopt::impl::TFRegionsToFunctionsBase<TFRegionsToFunctionsPass> {
  void runOnOperation() override {
    // Inner ops come first.
    SmallVector<std::pair<Operation *, const RegionOpKind *>> found;
    getOperation().walk([&](Operation *op) {
      for (const RegionOpKind &kind : kKinds)
        if (op->getName().getStringRef() == kind.name)
          found.emplace_back(op, &kind);
    });
    SymbolTableCollection symbols;
    for (auto [op, kind] : found)
      if (failed(convert(op, *kind, symbols)))
        return signalPassFailure();
  }
};
} // namespace
