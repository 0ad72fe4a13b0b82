// Rules whose pattern is data and whose rewrite is a callback, as Python's are.
// The callback runs only where the whole pattern matches.

#ifndef TFGOPT_DIALECT_TFG_REWRITE_PATTERN_H
#define TFGOPT_DIALECT_TFG_REWRITE_PATTERN_H

#include "Dialect/TFG/Rewrite/Rewriter.h"

namespace tfgopt {

/// One variable, literal or node of a pattern.
struct PatternTerm {
  /// The name of a variable or literal in messages.
  StringRef label;
  /// For a variable: it matches only constants.
  bool isConstant = false;
  /// For a literal: a tensor of i64 or f64.
  ElementsAttr literal;

  /// For a node: the op types that it may have.
  SmallVector<StringRef, 1> types;
  /// For each input, a term index and an output index.
  SmallVector<std::pair<unsigned, unsigned>> inputs;
  /// The values that attributes must have, or unit for any. An attribute that
  /// is not here must have its default, if there is one. If null, the node may
  /// have any inputs and attributes.
  DictionaryAttr attrs;
};

struct NodePattern {
  /// Reads a dictionary with these fields, and one for each term.
  static NodePattern fromAttr(DictionaryAttr attr);

  /// The root comes last.
  std::vector<PatternTerm> terms;
  /// The outputs of the root that are replaced. Empty for all of them.
  SmallVector<int64_t> outputs;
  /// Whether inner nodes may have users outside the match.
  bool allowsShared = false;
};

/// One match of a pattern, valid for the duration of the callback.
class PatternMatch {
public:
  PatternMatch(Rewriter &rewriter, ArrayRef<Value> values,
               SmallVectorImpl<Operation *> &insertedOps)
      : rewriter(rewriter), values(values), insertedOps(insertedOps) {}

  /// Returns the value of a variable or literal `term`, or the token of a node.
  Value getValue(unsigned term) const { return values[term]; }
  const ValueKnowledge &getKnowledge(Value value) {
    return rewriter.getKnowledge(value);
  }

  /// Returns whether `value` is defined in the block of the root.
  bool isInBody(Value value) const {
    return value.getParentBlock() == values.back().getDefiningOp()->getBlock();
  }

  /// Registers `node`, which the callback inserted before the root.
  void notifyOpInserted(Node node);

  /// The callback must call one of these. `newValues` has one value for each of
  /// the pattern's outputs.
  void accept(ArrayRef<Value> newValues) { replacements.emplace(newValues); }
  void notifyMatchFailure(StringRef why) { reason = why.str(); }

  std::optional<SmallVector<Value>> replacements;
  std::string reason;

private:
  Rewriter &rewriter;
  ArrayRef<Value> values;
  SmallVectorImpl<Operation *> &insertedOps;
};

struct PatternCallbacks {
  /// Returning failure stops `applyPattern`.
  function_ref<LogicalResult(PatternMatch &)> onMatch;
  /// Receives nodes that are unlinked from their block and about to be freed.
  function_ref<void(ArrayRef<Operation *>)> onErased;
};

struct PatternResult {
  size_t count = 0;
  /// The node with the largest partial match, and why that match failed.
  std::string nearestMiss;
};

/// Tries the pattern once at each node in `root`, producers first.
PatternResult applyPattern(Operation *root, const NodePattern &pattern,
                           PatternCallbacks callbacks);

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_REWRITE_PATTERN_H
