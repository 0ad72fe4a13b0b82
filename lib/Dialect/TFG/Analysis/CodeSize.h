// Estimates the cost of copying or analyzing nodes, to enforce size budgets.

#ifndef TFGOPT_DIALECT_TFG_ANALYSIS_CODESIZE_H
#define TFGOPT_DIALECT_TFG_ANALYSIS_CODESIZE_H

#include "Support/MLIR.h"

namespace tfgopt {

/// Returns 1 for a typical `op`, and more for many edges or long attributes.
inline int64_t estimateCodeSize(Operation *op) {
  constexpr size_t kEdgesPerNode = 16, kBytesPerNode = 1024;
  size_t edges = op->getNumOperands() + op->getNumResults(), bytes = 0;
  for (NamedAttribute attr : op->getRawDictionaryAttrs()) {
    if (auto text = dyn_cast<StringAttr>(attr.getValue()))
      bytes += text.size();
    else if (auto list = dyn_cast<ArrayAttr>(attr.getValue()))
      bytes += list.size() * sizeof(Attribute);
  }
  return 1 + edges / kEdgesPerNode + bytes / kBytesPerNode;
}

inline int64_t estimateCodeSize(Block &block) {
  int64_t codeSize = 0;
  for (Operation &op : block)
    codeSize += estimateCodeSize(&op);
  return codeSize;
}

/// The number of copies of a function if all its calls were inlined. Nested
/// calls multiply the count, so the sums saturate.
struct CopyCount {
  uint64_t count = 0;

  /// `caller` is empty for a call from a body that is not copied itself.
  void addCall(CopyCount caller) {
    count = llvm::SaturatingAdd(count, std::max<uint64_t>(caller.count, 1));
  }
  /// Returns the size of all copies but the first, if each has `codeSize`.
  uint64_t getGrowth(uint64_t codeSize) const {
    return count ? llvm::SaturatingMultiply(codeSize, count - 1) : 0;
  }
};

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_ANALYSIS_CODESIZE_H
