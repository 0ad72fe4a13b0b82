#ifndef TFGOPT_SUPPORT_HASHEDSTRING_H
#define TFGOPT_SUPPORT_HASHEDSTRING_H

#include "llvm/ADT/CachedHashString.h"
#include "llvm/Support/xxhash.h"

namespace tfgopt {

/// A key for a DenseMap. Unlike a StringRef, it is hashed quickly, and a probe
/// of another key does not read that key's bytes.
struct HashedString : llvm::CachedHashStringRef {
  HashedString(llvm::StringRef text)
      : CachedHashStringRef(text, llvm::xxh3_64bits(text)) {}
  HashedString(CachedHashStringRef key) : CachedHashStringRef(key) {}
};

} // namespace tfgopt

template <>
struct llvm::DenseMapInfo<tfgopt::HashedString>
    : DenseMapInfo<CachedHashStringRef> {};

#endif // TFGOPT_SUPPORT_HASHEDSTRING_H
