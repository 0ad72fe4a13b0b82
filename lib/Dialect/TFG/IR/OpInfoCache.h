#ifndef TFGOPT_DIALECT_TFG_IR_OPINFOCACHE_H
#define TFGOPT_DIALECT_TFG_IR_OPINFOCACHE_H

#include "OpRegistry/OpInfo.h"

namespace tfgopt {

/// Returns the op type, as in `NodeDef.op`, of the tfg op `name`.
inline StringRef getNodeType(OperationName name) {
  StringRef type = name.getStringRef();
  type.consume_front("tfg.");
  type.consume_back("$");
  return type;
}

/// A thread-safe cache of the OpInfos of one context's op names.
class OpInfoCache {
public:
  const OpInfo *lookup(OperationName name) {
    const void *key = name.getAsOpaquePointer();
    size_t first = reinterpret_cast<uintptr_t>(key) * 0x9E3779B97F4A7C15 >> 55;
    for (size_t i = first; i < first + kMaxProbes; ++i) {
      const void *found = slots[i].name.load(std::memory_order_acquire);
      if (found == key)
        return slots[i].info;
      if (!found)
        return fill(slots[i], name);
    }
    return lookupOpInfo(getNodeType(name));
  }

private:
  /// Written once.
  struct Slot {
    std::atomic<const void *> name = nullptr;
    const OpInfo *info = nullptr;
  };

  LLVM_ATTRIBUTE_NOINLINE const OpInfo *fill(Slot &slot, OperationName name) {
    const OpInfo *info = lookupOpInfo(getNodeType(name));
    std::lock_guard lock(mutex);
    if (!slot.name.load(std::memory_order_relaxed)) {
      slot.info = info;
      slot.name.store(name.getAsOpaquePointer(), std::memory_order_release);
    }
    return info;
  }

  static constexpr size_t kMaxProbes = 8;
  std::array<Slot, 512 + kMaxProbes> slots;
  std::mutex mutex;
};

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_IR_OPINFOCACHE_H
