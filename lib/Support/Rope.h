// Output bytes, gathered without copying the weights.

#ifndef TFGOPT_SUPPORT_ROPE_H
#define TFGOPT_SUPPORT_ROPE_H

#include "Support/MLIR.h"
#include "llvm/Support/LEB128.h"

namespace tfgopt {

/// A byte string that owns its small parts and points to its large ones.
class Rope {
public:
  Rope() = default;
  explicit Rope(std::string bytes) : owned(std::move(bytes)) {}

  size_t size() const { return owned.size() + borrowedSize; }
  bool empty() const { return size() == 0; }

  void clear() {
    owned.clear();
    borrowed.clear();
    borrowedSize = 0;
  }

  void append(StringRef bytes) { owned.append(bytes.data(), bytes.size()); }

  /// `bytes` must outlive the rope.
  void borrow(StringRef bytes) {
    if (bytes.empty())
      return;
    borrowed.push_back({owned.size(), bytes, /*isHex=*/false});
    borrowedSize += bytes.size();
  }

  /// Likewise, but the rope reads as two hex digits for each byte.
  void borrowAsHex(StringRef bytes) {
    borrowed.push_back({owned.size(), bytes, /*isHex=*/true});
    borrowedSize += 2 * bytes.size();
  }

  void append(const Rope &other) {
    for (auto [offset, bytes, isHex] : other.borrowed)
      borrowed.push_back({owned.size() + offset, bytes, isHex});
    borrowedSize += other.borrowedSize;
    owned += other.owned;
  }

  /// Starts a length-delimited protobuf field.
  void beginField(unsigned number, size_t length) {
    uint8_t header[16];
    unsigned size = llvm::encodeULEB128(number << 3 | 2, header);
    size += llvm::encodeULEB128(length, header + size);
    owned.append(reinterpret_cast<char *>(header), size);
  }

  template <typename Bytes>
  void appendField(unsigned number, const Bytes &bytes) {
    beginField(number, bytes.size());
    append(bytes);
  }

  /// A piece is valid only until `fn` returns.
  void forEachPiece(function_ref<void(StringRef)> fn) const;

  std::string flatten() const;

private:
  struct Borrowed {
    /// Where in `owned` the bytes belong.
    size_t offset;
    StringRef bytes;
    bool isHex;
  };

  std::string owned;
  std::vector<Borrowed> borrowed;
  size_t borrowedSize = 0;
};

} // namespace tfgopt

#endif // TFGOPT_SUPPORT_ROPE_H
