#include "Target/MLIR/Bytecode.h"

#include "mlir/Bytecode/BytecodeWriter.h"
#include "llvm/Support/xxhash.h"

using namespace tfgopt;

static constexpr StringLiteral kProducer = "tfgopt2 sum:";
static constexpr StringLiteral kVersion1Producer = "tfgopt xxh3:";
static_assert(kProducer.size() == kVersion1Producer.size());
/// The producer follows four magic bytes and one for the version.
static constexpr size_t kProducerOffset = 5;
static constexpr size_t kSumOffset = kProducerOffset + kProducer.size();
static constexpr size_t kSumSize = 16;

/// Of all that follows the checksum, and of the version.
static std::string getChecksum(StringRef bytes) {
  uint64_t sum = llvm::xxh3_64bits(bytes.substr(kSumOffset + kSumSize)) +
                 uint8_t(bytes[kProducerOffset - 1]);
  return llvm::utohexstr(sum, /*LowerCase=*/true, kSumSize);
}

FailureOr<Rope> tfgopt::exportBytecode(ModuleOp module) {
  std::string producer = kProducer.str() + std::string(kSumSize, '0'), bytes;
  llvm::raw_string_ostream os(bytes);
  if (failed(writeBytecodeToFile(module, os, BytecodeWriterConfig(producer))))
    return failure();
  bytes.replace(kSumOffset, kSumSize, getChecksum(bytes));
  return Rope(std::move(bytes));
}

static bool hasProducer(StringRef bytes, StringRef prefix) {
  return bytes.starts_with("ML\xefR") &&
         bytes.substr(kProducerOffset).starts_with(prefix);
}

bool tfgopt::isVersion1Bytecode(StringRef bytes) {
  return hasProducer(bytes, kVersion1Producer) || hasProducer(bytes, "MLIR19.");
}

llvm::Error tfgopt::checkBytecode(StringRef bytes) {
  if (!(hasProducer(bytes, kProducer) ||
        hasProducer(bytes, kVersion1Producer)) ||
      bytes.substr(kSumOffset, kSumSize) == getChecksum(bytes))
    return llvm::Error::success();
  return llvm::createStringError(
      "is not valid MLIR bytecode; it is truncated or corrupt, since its "
      "checksum does not match");
}
