// The signatures of op types that are not in TensorFlow's registry: the
// library's functions, and OpDefs that the model or the user supplies.

#ifndef TFGOPT_TARGET_GRAPHDEF_OPDEFTABLE_H
#define TFGOPT_TARGET_GRAPHDEF_OPDEFTABLE_H

#include "OpRegistry/OpInfo.h"
#include "Target/Protobuf/Proto.h"

namespace tfgopt {

struct OpDefEntry {
  const tfgopt_OpDef *def = nullptr;
  SmallVector<ArgInfo, 2> outputs;
  bool isFunction = false;

  /// Returns null if the attribute has no default.
  const tfgopt_AttrValue *findDefault(StringRef name) const;
};

/// A later signature replaces an earlier one of the same name. The messages and
/// bytes must outlive this.
class OpDefTable {
public:
  void addFunction(const tfgopt_OpDef *def) { add(def, /*isFunction=*/true); }

  /// Adds the ops of a binary OpList.
  LogicalResult addOpList(StringRef bytes);

  const OpDefEntry *lookup(StringRef type) const;

private:
  void add(const tfgopt_OpDef *def, bool isFunction);

  proto::Arena arena;
  llvm::StringMap<OpDefEntry> signatures;
};

} // namespace tfgopt

#endif // TFGOPT_TARGET_GRAPHDEF_OPDEFTABLE_H
