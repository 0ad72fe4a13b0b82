#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/Transforms/Cleanup/Cleanup.h"
#include "Dialect/TFType/Tensors.h"
#include "llvm/Support/xxhash.h"

namespace tfgopt {
#define GEN_PASS_DEF_MERGECONSTANTS
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

namespace {

/// Returns one attribute for all blobs of the same type and content. MLIR does
/// that by itself for small tensors.
class BlobInterner {
public:
  Attribute intern(DenseResourceElementsAttr blob) {
    std::optional<StringRef> bytes = tf_type::getBlobBytes(blob);
    if (!bytes)
      return blob;
    auto [first, isNew] =
        bySample.try_emplace({blob.getType(), hashSamples(*bytes)}, blob);
    if (isNew || haveSameBytes(first->second, *bytes))
      return first->second;
    // Mostly empty weights sample alike. A full hash keeps them linear.
    DenseResourceElementsAttr &other =
        byContent[{blob.getType(), llvm::xxh3_64bits(*bytes)}];
    if (!other)
      other = blob;
    return haveSameBytes(other, *bytes) ? other : blob;
  }

private:
  static uint64_t hashSamples(StringRef bytes) {
    constexpr size_t kSampleSize = 64;
    return llvm::hash_combine(bytes.take_front(kSampleSize),
                              bytes.take_back(kSampleSize));
  }

  static bool haveSameBytes(DenseResourceElementsAttr blob, StringRef bytes) {
    StringRef own = *tf_type::getBlobBytes(blob);
    return own.data() == bytes.data() || own == bytes;
  }

  DenseMap<std::pair<Type, uint64_t>, DenseResourceElementsAttr> bySample,
      byContent;
};

} // namespace

void tfgopt::mergeConstants(GraphEditor &editor) {
  BlobInterner blobs;
  mergeEqualNodes(editor, [&](Node node) {
    if (!node.has(trait::Constant))
      return false;
    if (auto blob = node.getAttr<DenseResourceElementsAttr>("value"))
      node->setDiscardableAttr("value", blobs.intern(blob));
    return true;
  });
}

namespace {
struct MergeConstantsPass
    : tfgopt::impl::MergeConstantsBase<MergeConstantsPass> {
  using Base::Base;
  void runOnOperation() override { editBodies(getOperation(), mergeConstants); }
};
} // namespace
