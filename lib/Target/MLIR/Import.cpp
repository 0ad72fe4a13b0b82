#include "Target/MLIR/MLIRFile.h"

#include "Evaluation/Shape.h"
#include "Target/MLIR/OldSyntax.h"
#include "Target/Protobuf/Source.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/SourceMgr.h"

using namespace tfgopt;

/// MLIR's parser leaves these checks to assertions, which its release lacks.
static StringRef findTensorError(ElementsAttr tensor) {
  if (ShapedType type = tensor.getShapedType();
      type.hasStaticShape() && hasTooManyElements(type.getShape()))
    return "has too many elements";
  bool isSplat;
  if (auto dense = dyn_cast<DenseIntOrFPElementsAttr>(tensor);
      dense && !dense.empty() &&
      !DenseElementsAttr::isValidRawBuffer(dense.getType(), dense.getRawData(),
                                           isSplat))
    return "has values that do not fit its type";
  return "";
}

static LogicalResult checkTensors(ModuleOp module) {
  Operation *current = nullptr;
  AttrTypeWalker walker;
  walker.addWalk([&](ElementsAttr tensor) -> WalkResult {
    if (StringRef fault = findTensorError(tensor); !fault.empty())
      return emitError(current->getLoc(), "a ")
             << tensor.getType() << " " << fault;
    return WalkResult::advance();
  });
  return failure(module
                     .walk([&](Operation *op) {
                       current = op;
                       return walker.walk(op->getAttrDictionary());
                     })
                     .wasInterrupted());
}

OwningOpRef<ModuleOp> tfgopt::importMLIR(MLIRContext *context,
                                         StringRef bytes) {
  auto buffer = prepareMLIR(bytes, context->getDialectRegistry());
  if (!buffer) {
    emitError(UnknownLoc::get(context), llvm::toString(buffer.takeError()));
    return {};
  }
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(std::move(*buffer), SMLoc());
  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(sources, context);
  // The bytecode reader's own messages do not say what it was reading.
  if (!module && !isText(bytes))
    emitError(UnknownLoc::get(context),
              "is not valid MLIR bytecode; it may be truncated or corrupt");
  if (module && failed(checkTensors(*module)))
    return {};
  return module;
}
