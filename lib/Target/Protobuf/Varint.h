#ifndef TFGOPT_TARGET_PROTOBUF_VARINT_H
#define TFGOPT_TARGET_PROTOBUF_VARINT_H

#include "Support/MLIR.h"
#include "llvm/Support/LEB128.h"

namespace tfgopt {

/// Consumes a protobuf varint from `bytes`. Returns nullopt if it is malformed.
inline std::optional<uint64_t> takeVarint(StringRef &bytes) {
  // LLVM's decoder shifts too far on a longer one.
  constexpr size_t kMaxSize = 10;
  StringRef front = bytes.take_front(kMaxSize);
  unsigned size;
  const char *error = nullptr;
  uint64_t value = llvm::decodeULEB128(front.bytes_begin(), &size,
                                       front.bytes_end(), &error);
  bytes = bytes.substr(size);
  return error ? std::nullopt : std::optional(value);
}

} // namespace tfgopt

#endif // TFGOPT_TARGET_PROTOBUF_VARINT_H
