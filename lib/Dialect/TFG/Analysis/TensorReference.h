#ifndef TFGOPT_DIALECT_TFG_ANALYSIS_TENSORREFERENCE_H
#define TFGOPT_DIALECT_TFG_ANALYSIS_TENSORREFERENCE_H

#include "Dialect/TFG/IR/NameTable.h"

namespace tfgopt {

/// A node or one of its outputs as a user writes it: `x`, `x:1` or `^x`.
struct TensorReference {
  StringRef node;
  std::optional<unsigned> index = {};
  bool isControl = false;

  static TensorReference parse(StringRef text) {
    if (text.consume_front("^"))
      return {text, std::nullopt, /*isControl=*/true};
    auto [head, tail] = text.rsplit(':');
    if (unsigned number; !tail.getAsInteger(10, number))
      return {head, number};
    return {text};
  }

  /// Prefers a node in `names` whose whole name is `text`, such as `x:1`.
  static TensorReference parse(StringRef text, const NameTable &names) {
    return names.lookup(text) ? TensorReference{text} : parse(text);
  }
};

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_ANALYSIS_TENSORREFERENCE_H
