#include "Target/MLIR/OldSyntax.h"

#include "Target/MLIR/Bytecode.h"
#include "Target/MLIR/BytecodeUpgrade.h"
#include "Target/MLIR/MLIRText.h"
#include "Target/Protobuf/Source.h"
#include "mlir/Bytecode/BytecodeReader.h"

using namespace tfgopt;

static std::string upgrade(StringRef text) {
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) {
    StringRef token = text.take_front(getTokenSize(text));
    text = text.drop_front(token.size());
    if (token == "opaque" && text.consume_front("<\"tf\",")) {
      result += "#tf_type<tensor_proto :";
    } else if (token == "func" &&
               (text.starts_with(" @") || text.starts_with(" private @"))) {
      result += "func.func";
    } else if (size_t at = std::min(token.find("!tf."), token.find("#tf."));
               at != StringRef::npos && !StringRef("\"/").contains(token[0])) {
      result += token.take_front(at + 3);
      result += "_type";
      result += token.drop_front(at + 3);
    } else {
      result += token;
    }
  }
  return result;
}

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
tfgopt::prepareMLIR(StringRef bytes, const DialectRegistry &registry,
                    StringRef name) {
  bytes = stripByteOrderMark(bytes);
  bool isOld = isText(bytes) &&
               (bytes.contains("opaque<\"tf\",") || bytes.contains("!tf.") ||
                bytes.contains("#tf.") || bytes.starts_with("func @") ||
                bytes.contains("\nfunc @") || bytes.contains(" func @"));
  // A copy in any case, because the parser needs a terminating NUL.
  auto buffer = llvm::MemoryBuffer::getMemBufferCopy(
      isOld ? StringRef(upgrade(bytes)) : bytes, name);
  if (llvm::Error error = isBytecode(*buffer)
                              ? checkBytecode(bytes)
                              : checkTextLimits(buffer->getBuffer()))
    return error;
  if (std::optional<std::string> upgraded = upgradeBytecode(bytes, registry))
    return llvm::MemoryBuffer::getMemBufferCopy(*upgraded, name);
  return buffer;
}
