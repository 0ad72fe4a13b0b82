#include "OpRegistry/Inlining.h"

using namespace tfgopt;

bool tfgopt::hasPrivateState(Operation *op, const OpInfo *info) {
  if (info && info->has(trait::Pure))
    return false;
  auto get = [&](StringRef name) {
    return info ? info->getAttr(op, name) : op->getAttr(name);
  };
  auto isSet = [&](StringRef name) {
    auto seed = dyn_cast_or_null<IntegerAttr>(get(name));
    return seed && !seed.getValue().isZero();
  };
  auto sharedName = dyn_cast_or_null<StringAttr>(get("shared_name"));
  return isSet("seed") || isSet("seed2") || (sharedName && sharedName.empty());
}

bool tfgopt::isMarkedForCompiler(Operation *op, StringRef prefix) {
  return llvm::any_of(op->getRawDictionaryAttrs(), [&](NamedAttribute attr) {
    StringRef name = attr.getName();
    auto flag = dyn_cast<BoolAttr>(attr.getValue());
    return name.consume_front(prefix) && !(flag && !flag.getValue()) &&
           (name.starts_with_insensitive("_xla") || name.starts_with("_tpu") ||
            name.ends_with("_implements"));
  });
}
