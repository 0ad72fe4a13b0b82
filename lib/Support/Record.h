// Results that cross to Python as dicts.

#ifndef TFGOPT_SUPPORT_RECORD_H
#define TFGOPT_SUPPORT_RECORD_H

#include "Support/MLIR.h"

namespace tfgopt {

/// Lists the members of a struct that become the keys of its dict, in snake
/// case. python/tfgopt/_records.py has a TypedDict for each such struct.
#define TFGOPT_RECORD(...)                                                     \
  static constexpr StringLiteral kFieldNames = #__VA_ARGS__;                   \
  auto getFields() const { return std::tie(__VA_ARGS__); }

/// A member whose key is left out if it has no value. That of a plain optional
/// is None.
template <typename T>
struct Omittable : std::optional<T> {
  using std::optional<T>::operator=;
};

/// A member that becomes a dict, in this order.
template <typename T>
using NamedValues = std::vector<std::pair<std::string, T>>;

/// Nullopt represents an unknown rank or an unknown size.
using ShapeRecord = std::optional<SmallVector<std::optional<int64_t>, 0>>;

/// A message from a pass, usually about a node that it left unchanged.
struct Remark {
  /// Such as `node 'x' in function 'f'`. Empty if it is about no single node.
  std::string node;
  /// The rule or pass that did not apply. Empty for other remarks.
  std::string rule;
  std::string reason;
  /// The Python frames that made the node, innermost first.
  SmallVector<std::string, 0> stack;
  /// All of the above, as one message.
  std::string text;
  TFGOPT_RECORD(node, rule, reason, stack, text)

  static Remark fromText(std::string text) { return {{}, {}, text, {}, text}; }
};

} // namespace tfgopt

#endif // TFGOPT_SUPPORT_RECORD_H
