#include "Support/Rope.h"

#include "Support/Memory.h"

using namespace tfgopt;

/// In pieces that stay in the cache. The compiler vectorizes the inner loop,
/// unlike that of llvm::toHex.
static void formatHex(StringRef bytes, function_ref<void(StringRef)> fn) {
  constexpr size_t kChunk = 128 << 10;
  auto digit = [](uint8_t n) -> char { return n + (n > 9 ? 'A' - 10 : '0'); };
  std::string text(2 * std::min(kChunk, bytes.size()), 0);
  for (; !bytes.empty(); bytes = bytes.substr(kChunk)) {
    char *next = text.data();
    for (uint8_t byte : bytes.take_front(kChunk).bytes()) {
      *next++ = digit(byte >> 4);
      *next++ = digit(byte & 15);
    }
    fn({text.data(), size_t(next - text.data())});
  }
}

void Rope::forEachPiece(function_ref<void(StringRef)> fn) const {
  size_t position = 0;
  for (auto [offset, bytes, isHex] : borrowed) {
    fn(StringRef(owned).slice(position, offset));
    isHex ? formatHex(bytes, fn) : fn(bytes);
    position = offset;
  }
  fn(StringRef(owned).substr(position));
}

std::string Rope::flatten() const {
  std::string bytes = reserveString(size());
  forEachPiece([&](StringRef piece) { bytes += piece; });
  return bytes;
}
