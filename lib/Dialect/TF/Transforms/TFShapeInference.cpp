// Runs the one shape analysis on a tfg copy of the module, and brings what it
// finds back to the types.

#include "Conversion/TFPasses.h"

#include "Conversion/Encoding.h"
#include "Conversion/TFToTFG/NodesFromOps.h"
#include "Dialect/TF/IR/Interfaces.h"
#include "Dialect/TF/IR/OpDefVerifier.h"
#include "Dialect/TFG/Analysis/ModuleAnalysis.h"
#include "Dialect/TFG/IR/TypeRefinement.h"

namespace tfgopt {
#define GEN_PASS_DEF_TFSHAPEINFERENCE
#include "dialects/TFPasses.h.inc"
} // namespace tfgopt

using namespace tfgopt;

/// For each value that was refined.
using OldTypes = DenseMap<Value, Type>;

static void refineTypes(const NodeCopy &copy, ShapeAnalysis &shapes,
                        OldTypes &oldTypes) {
  for (auto [original, output] : copy.values.getValueMap()) {
    Value value = original;
    auto type = dyn_cast<TensorType>(value.getType());
    if (!type)
      continue;
    refineShape(value, tf_type::ShapeAttr::of(shapes.getShape(output).toType(
                           type.getElementType())));
    if (value.getType() != type)
      oldTypes[value] = type;
  }
}

static void castOperand(OpOperand &use, Type type) {
  if (!type || use.get().getType() == type)
    return;
  OpBuilder builder(use.getOwner());
  use.set(tf::createCast(builder, builder.getUnknownLoc(), use.get(), type));
}

/// A func.call must have exactly the types of its function.
static void matchCallee(func::CallOp call, FunctionType callee) {
  for (auto [use, type] : llvm::zip(call->getOpOperands(), callee.getInputs()))
    castOperand(use, type);
  OpBuilder builder(call->getBlock(), std::next(call->getIterator()));
  for (auto [result, type] :
       llvm::zip(call.getResults(), callee.getResults())) {
    if (result.getType() == type)
      continue;
    Value cast = tf::createCast(builder, builder.getUnknownLoc(), result,
                                result.getType());
    result.replaceAllUsesExcept(cast, cast.getDefiningOp());
    result.setType(type);
  }
}

/// Returns whether the op may not be valid with its new types. A tf op in a
/// branch that never runs may be sure to fail.
static bool needsOldTypes(Operation *op, SymbolTableCollection &symbols) {
  if (isa<func::ReturnOp, func::CallOp>(op) ||
      isa_and_nonnull<tf_executor::TFExecutorDialect>(op->getDialect()))
    return false;
  if (!isa_and_nonnull<tf::TFDialect>(op->getDialect()))
    return true;
  if (!op->isRegistered())
    return op->getNumRegions();
  auto caller = dyn_cast<SymbolUserOpInterface>(op);
  return failed(op->getName().verifyInvariants(op)) ||
         (caller && failed(caller.verifySymbolUses(symbols)));
}

static void repairUsers(ModuleOp module, const OldTypes &oldTypes) {
  ScopedDiagnosticHandler ignore(module.getContext(), [](Diagnostic &) {});
  SymbolTableCollection symbols;
  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) { ops.push_back(op); });
  for (Operation *op : ops) {
    if (auto call = dyn_cast<func::CallOp>(op)) {
      matchCallee(call, symbols
                            .lookupNearestSymbolFrom<func::FuncOp>(
                                call, call.getCalleeAttr())
                            .getFunctionType());
    } else if (op->getNumOperands() && needsOldTypes(op, symbols)) {
      for (OpOperand &use : op->getOpOperands())
        castOperand(use, oldTypes.lookup(use.get()));
    }
  }
}

namespace {
struct TFShapeInferencePass
    : tfgopt::impl::TFShapeInferenceBase<TFShapeInferencePass> {
  void runOnOperation() override {
    ModuleOp op = getOperation();
    OwningOpRef<ModuleOp> scratch = ModuleOp::create(op.getLoc());
    auto builder = OpBuilder::atBlockEnd(scratch->getBody());
    auto versions = op->getAttrOfType<DictionaryAttr>(tf::attr::kVersions);
    tfg::GraphOp::create(builder, op.getLoc(),
                         toTFGVersion(&getContext(), versions))
        .getNodes()
        .emplaceBlock();

    // The functions that the module's attributes name may get any arguments.
    SmallVector<Attribute> escaping;
    auto escape = [&](SymbolRefAttr name) { escaping.push_back(name); };
    op->getAttrDictionary().walk(escape);
    DenseMap<Operation *, NodeCopy> copies;
    for (Operation &member : *op.getBody()) {
      auto source = dyn_cast<func::FuncOp>(member);
      if (!source || !source.getBody().hasOneBlock()) {
        member.walk([&](Operation *o) { o->getAttrDictionary().walk(escape); });
        continue;
      }
      if (!source.isPrivate())
        escape(SymbolRefAttr::get(source));
      FailureOr<NodeCopy> copy =
          createNodes(source, *scratch, ForeignOps::MakeOpaque);
      if (failed(copy))
        return signalPassFailure();
      copies[copy->function] = std::move(*copy);
    }
    scratch.get()->setAttr("tf.escaping", builder.getArrayAttr(escaping));

    ModuleAnalysis module(*scratch);
    OldTypes oldTypes;
    for (Operation *body : module.getCallersFirst()) {
      auto found = copies.find(body);
      if (found == copies.end())
        continue;
      Block &block = found->second.function.getBlock();
      std::unique_ptr<ShapeAnalysis> shapes = module.analyzeShapes(block);
      shapes->inferAll();
      module.recordCalls(block, *shapes);
      refineTypes(found->second, *shapes, oldTypes);
      func::FuncOp source = found->second.source;
      source.setFunctionType(builder.getFunctionType(
          source.front().getArgumentTypes(),
          source.front().getTerminator()->getOperandTypes()));
    }
    repairUsers(op, oldTypes);
  }
};
} // namespace
