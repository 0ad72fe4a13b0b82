// A view of a tfg op as a TensorFlow node.

#ifndef TFGOPT_DIALECT_TFG_IR_NODE_H
#define TFGOPT_DIALECT_TFG_IR_NODE_H

#include "Dialect/TFG/IR/TFG.h"
#include "OpRegistry/OpInfo.h"

namespace tfgopt {

inline unsigned countDataOperands(Operation *op) {
  MutableArrayRef<OpOperand> operands = op->getOpOperands();
  auto isData = [](OpOperand &use) {
    return !tf_type::isControl(use.get().getType());
  };
  if (operands.empty() || isData(operands.back()))
    return operands.size();
  return llvm::partition_point(operands, isData) - operands.begin();
}

/// Return the operands before, and from, the first control token.
inline OperandRange getDataOperands(Operation *op) {
  return op->getOperands().take_front(countDataOperands(op));
}
inline OperandRange getControlOperands(Operation *op) {
  return op->getOperands().drop_front(countDataOperands(op));
}

/// Returns the op name for nodes of `type`. With `plain`, or if `type` names
/// one of the dialect's own ops (a function may be called `return`), a `$` is
/// added so that the op is unregistered.
OperationName getNodeOpName(MLIRContext *context, StringRef type,
                            bool plain = false);

/// Returns false for terminators and `get_result`, which have no control token.
inline bool isNode(Operation *op) {
  return op->getNumResults() &&
         tf_type::isControl(op->getResult(op->getNumResults() - 1).getType());
}

class Node {
public:
  Node() = default;
  explicit Node(Operation *op);

  /// Returns the node that defines `value`, or null for an argument.
  static Node producing(Value value) {
    return getIfNode(value.getDefiningOp());
  }
  static Node getIfNode(Operation *op) {
    return op && isNode(op) ? Node(op) : Node();
  }

  explicit operator bool() const { return op; }
  bool operator==(const Node &other) const { return op == other.op; }
  bool operator!=(const Node &other) const { return op != other.op; }
  Operation *operator->() const { return op; }
  Operation *getOperation() const { return op; }
  MLIRContext *getContext() const { return op->getContext(); }

  /// Returns the op type, as in `NodeDef.op`.
  StringRef getType() const { return getNodeType(op->getName()); }
  /// Returns null for a function, or an op outside TensorFlow's registry.
  const OpInfo *getInfo() const { return info; }
  bool has(trait::Kind kind) const { return info && info->has(kind); }
  bool is(tfop::Id id) const { return info && info->id == id; }

  /// Returns null if the node has no name.
  StringAttr getNameAttr() const;
  StringRef getName() const;
  void setName(StringAttr name) const;
  StringRef getDevice() const;

  OperandRange getInputs() const { return getDataOperands(op); }
  OperandRange getControlInputs() const { return getControlOperands(op); }
  ResultRange getOutputs() const {
    return {op->getResults().getBase(), ptrdiff_t(op->getNumResults()) - 1};
  }
  Value getToken() const { return op->getResult(op->getNumResults() - 1); }

  /// Returns the attribute `name`, or else its default, or else null.
  Attribute getAttr(StringRef name) const;
  template <typename AttrT>
  AttrT getAttr(StringRef name) const {
    return dyn_cast_or_null<AttrT>(getAttr(name));
  }

  /// Removes, in one step, the attributes for which `shouldRemove` is true.
  void removeAttrs(function_ref<bool(NamedAttribute)> shouldRemove) const;

  /// Returns whether the input and output counts match the signature. The
  /// verifier does not require it, so a rewrite must not assume it.
  bool matchesSignature() const;

  /// Returns the signature entry of output `index`, and the output's offset in
  /// that entry's list. The entry is null if the signature has none.
  std::pair<const ArgInfo *, unsigned> findOutputArg(unsigned index) const;

  /// Returns the signature's input element types. Empty if unknown.
  SmallVector<Type> getExpectedInputTypes() const;

  /// Returns whether this is a Placeholder, with or without a default.
  bool isInput() const {
    return has(trait::RequiredInput) || has(trait::OptionalInput);
  }
  bool isFed() const;

  /// Returns whether the node may be merged, moved, or erased when unused.
  bool isPure() const {
    return has(trait::Pure) && !isFed() && matchesSignature();
  }

private:
  Operation *op = nullptr;
  const OpInfo *info = nullptr;
};

/// Creates a node. `attrs` holds its name and device too.
Node createNode(OpBuilder &builder, Location loc, StringRef type,
                ValueRange operands, TypeRange outputs,
                ArrayRef<NamedAttribute> attrs);

/// Replaces `node` by `replacement`, which has as many outputs, and erases it.
void replaceNode(Node node, Node replacement);

/// Replaces `node` by a new node of `type` that keeps its name, device,
/// location, control inputs and output types.
void replaceNode(Node node, StringRef type, ValueRange inputs,
                 NamedAttrList attrs);

/// Returns the nodes of `block`. The current one may be erased while iterating.
inline auto getNodes(Block &block) {
  auto keep = [](Operation &op) { return isNode(&op); };
  return llvm::make_early_inc_range(
      llvm::map_range(llvm::make_filter_range(block, keep),
                      [](Operation &op) { return Node(&op); }));
}

/// Calls `fn` on the block of each graph, function and region in `root`.
void forEachBody(Operation *root, function_ref<void(Block &)> fn);

/// Calls `fn` on each node in `root`, after the nodes in its regions.
void forEachNode(Operation *root, function_ref<void(Node)> fn);

/// Returns whether `value` may alias a ref variable, so the time of a read is
/// observable. Result types drop `is_ref`, as upstream's do.
bool mayBeRef(Value value);

/// Returns whether the signature of its owner declares `use` as a ref input.
bool isRefInput(OpOperand &use);

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_IR_NODE_H
