#ifndef TFGOPT_DIALECT_TFG_IR_NAMETABLE_H
#define TFGOPT_DIALECT_TFG_IR_NAMETABLE_H

#include "Dialect/TFG/IR/Node.h"

namespace tfgopt {

/// A snapshot of the node and argument names of one graph or function.
class NameTable {
public:
  explicit NameTable(Block &block);

  bool contains(StringAttr name) const { return nodes.contains(name); }

  /// Returns the node called `name`, or null.
  Operation *lookup(StringAttr name) const { return nodes.lookup(name); }
  Operation *lookup(StringRef name) const {
    return lookup(StringAttr::get(context, name));
  }

  void insert(Node node) { nodes[node.getNameAttr()] = node.getOperation(); }

  /// Reserves `stem`, or `stem_N` if that is taken.
  StringAttr makeUnique(const Twine &stem);

  /// Returns the first node that repeats an earlier node's name, or null.
  Operation *getDuplicate() const { return duplicate; }
  ArrayRef<Operation *> getUnnamed() const { return unnamed; }

private:
  MLIRContext *context;
  /// Null for an argument's name, and for a reserved one.
  DenseMap<StringAttr, Operation *> nodes;
  DenseMap<StringAttr, unsigned> lastSuffix;
  Operation *duplicate = nullptr;
  SmallVector<Operation *> unnamed;
};

/// Renames each node whose name is missing or repeated. A fed node keeps its
/// name, or else a returned node, or else the first.
void makeNamesUnique(Block &block);

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_IR_NAMETABLE_H
