#include "Target/MLIR/MLIRFile.h"

#include "Dialect/TFG/IR/Locations.h"
#include "Dialect/TFG/IR/Node.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/DialectResourceBlobManager.h"

using namespace tfgopt;

/// What MLIR's printer puts after a module, but with the weights borrowed.
static void appendBlobs(const AsmState &state, MLIRContext *context,
                        Rope &out) {
  bool any = false;
  for (AsmDialectResourceHandle handle : state.getDialectResources().lookup(
           context->getLoadedDialect<BuiltinDialect>())) {
    auto resource = cast<DenseResourceElementsHandle>(handle);
    const AsmResourceBlob *blob = resource.getBlob();
    if (!blob)
      continue;
    out.append(any ? ",\n" : "\n{-#\n  dialect_resources: {\n    builtin: {\n");
    any = true;
    uint32_t alignment = llvm::byteswap<uint32_t>(blob->getDataAlignment());
    out.append(("      " + resource.getKey() + ": \"0x" +
                llvm::utohexstr(alignment, /*LowerCase=*/false, /*Width=*/8))
                   .str());
    out.borrowAsHex({blob->getData().data(), blob->getData().size()});
    out.append("\"");
  }
  if (any)
    out.append("\n    }\n  }\n#-}\n");
}

FailureOr<Rope> tfgopt::exportMLIRText(ModuleOp module) {
  // Locations double the text, and matter only if they hold debug info, or the
  // names of tf ops.
  bool anyDebugInfo = llvm::any_of(*module.getBody(), [](Operation &op) {
    return !isa<tfg::GraphOp, tfg::FuncOp>(op);
  });
  forEachNode(module,
              [&](Node node) { anyDebugInfo |= hasDebugInfo(node->getLoc()); });
  std::string text;
  llvm::raw_string_ostream os(text);
  OpPrintingFlags flags;
  if (anyDebugInfo && !flags.shouldPrintDebugInfo())
    flags.enableDebugInfo();
  // This leaves out the blobs, and the search for aliases, which only locations
  // have.
  bool borrowsBlobs = !flags.shouldPrintDebugInfo() &&
                      !flags.shouldUseLocalScope() &&
                      !flags.getLargeResourceStringLimit();
  if (borrowsBlobs)
    flags.useLocalScope();
  AsmState state(module, flags.assumeVerified());
  module->print(os, state);
  if (!StringRef(text).ends_with("\n"))
    text += '\n';
  Rope out(std::move(text));
  if (borrowsBlobs)
    appendBlobs(state, module.getContext(), out);
  return out;
}
