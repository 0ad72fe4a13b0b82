#include "Target/MLIR/BytecodeUpgrade.h"

#include "Target/MLIR/Bytecode.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace tfgopt;

namespace {
struct Property {
  StringLiteral name;
  bool isOptional;
};
} // namespace

static LogicalResult readProperties(DialectBytecodeReader &reader,
                                    OperationState &state,
                                    ArrayRef<Property> properties) {
  for (auto [name, isOptional] : properties) {
    Attribute value;
    if (failed(isOptional ? reader.readOptionalAttribute(value)
                          : reader.readAttribute(value)))
      return failure();
    if (value)
      state.addAttribute(name, value);
  }
  return success();
}

/// Makes `context` read the properties of func ops as MLIR 19 wrote them.
static void installVersion1Readers(MLIRContext &context) {
  context.loadDialect<func::FuncDialect>();
  auto getInterface = [&](StringRef name) {
    return OperationName(name, &context).getInterface<BytecodeOpInterface>();
  };
  getInterface("func.call")->readProperties = [](auto &reader, auto &state) {
    return readProperties(reader, state, {{"callee", false}});
  };
  getInterface("func.func")->readProperties = [](auto &reader, auto &state) {
    return readProperties(reader, state,
                          {{"arg_attrs", true},
                           {"function_type", false},
                           {"res_attrs", true},
                           {"sym_name", false},
                           {"sym_visibility", true}});
  };
}

std::optional<std::string>
tfgopt::upgradeBytecode(StringRef bytes, const DialectRegistry &registry) {
  if (!isVersion1Bytecode(bytes))
    return std::nullopt;
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.allowUnregisteredDialects();
  installVersion1Readers(context);
  // The caller's own parser reports what is wrong with the file.
  ScopedDiagnosticHandler ignoreErrors(&context, [](Diagnostic &) {});

  // The copy is aligned, as the reader needs.
  auto buffer = llvm::MemoryBuffer::getMemBufferCopy(bytes);
  Block block;
  ParserConfig config(&context, /*verifyAfterParse=*/false);
  std::string upgraded;
  llvm::raw_string_ostream os(upgraded);
  if (failed(readBytecodeFile(*buffer, &block, config)) ||
      !llvm::hasSingleElement(block) ||
      failed(writeBytecodeToFile(&block.front(), os)))
    return std::nullopt;
  return upgraded;
}
