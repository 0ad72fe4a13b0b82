// Edits one graph or function, preserving fetched names, control edges and
// colocations. Passes that move nodes between bodies have no editor, and use
// `replaceNode` for single nodes.

#ifndef TFGOPT_DIALECT_TFG_REWRITE_GRAPHEDITOR_H
#define TFGOPT_DIALECT_TFG_REWRITE_GRAPHEDITOR_H

#include "Dialect/TFG/Analysis/DependencyInfo.h"
#include "Dialect/TFG/IR/Dependencies.h"
#include "Dialect/TFG/IR/NameTable.h"

namespace tfgopt {

class GraphEditor {
public:
  /// Any node of a `tfg.graph` may be fetched, so it erases only replaced ones.
  GraphEditor(Block &block, ModuleAnalysis &module);
  /// Frees the erased nodes. Deferring that keeps lists of nodes valid.
  ~GraphEditor();

  Block &getBlock() const { return block; }
  ModuleAnalysis &getModule() const { return module; }
  const ModuleEffects &getEffects() const { return effects; }
  /// Returns a counter that every edit increments.
  size_t getEditCount() const { return edits; }
  /// Returns the number of inserted nodes minus the number of erased nodes.
  int64_t getGrowth() const { return numInserted - int64_t(unlinked.size()); }
  /// Returns the erased nodes, in order of erasure.
  ArrayRef<Operation *> getErased() const { return unlinked; }

  /// Calls `fn` on each node, skipping those erased during the traversal.
  void visitProducersFirst(function_ref<void(Node)> fn);
  void visitUsersFirst(function_ref<void(Node)> fn);

  /// Returns whether `node` is fetched, and so must keep its name.
  bool isFetched(Node node) const {
    return isUnlifted || fetched.contains(node.getOperation());
  }

  /// Returns whether TensorFlow may derive a gradient from this body.
  bool isDifferentiated() const {
    return isLifted ? effects.differentiatesGraph : effects.differentiates;
  }

  /// Returns whether `node` has an attribute outside its signature that a
  /// runtime or compiler may interpret.
  bool hasForeignAttrs(Node node) const;

  /// Returns whether a control dependency on `value` is unobservable.
  bool isEffectFree(Value value) {
    return getDependencies().get(value).isEffectFree;
  }

  DependencyAnalysis &getDependencies();
  /// Recomputes the analysis, which after edits is sound but conservative.
  void refreshDependencies();

  /// Also returns true if `name` is reserved or belonged to an erased node.
  bool isNameTaken(const Twine &name);
  /// Reserves a name that no node has.
  StringAttr makeUniqueName(const Twine &stem);

  /// Registers `node`, which was just inserted into the block.
  void notifyInserted(Node node);
  /// Records that an inserted `node` has since gained inputs.
  void notifyRewired(Node node);

  /// Counts an in-place modification of a node.
  void notifyChanged() { ++edits; }

  /// Creates a NoOp, Identity or IdentityN before `origin`, on its device.
  Node createForwarder(Node origin, StringAttr name, ArrayRef<Value> values,
                       ValueRange controls = {});

  /// Creates a Const before `origin`, on no device.
  Node createConstant(Node origin, StringAttr name, ElementsAttr value,
                      ValueRange controls = {});

  /// Returns a token equivalent to `value`. For an output of a Switch, creates
  /// an Identity before `user`.
  Value getOrCreateToken(Value value, Node user);

  /// Replaces the uses of `node` by `outputs`, null where unused, and `token`.
  /// The new values must keep all dependencies of the old ones. If `node` is
  /// fetched, a non-null `replacementNode` inherits its name.
  void replace(Node node, ArrayRef<Value> outputs, Value token,
               Node replacementNode = {});

  /// Replaces `duplicate` by the equal `survivor`. At most one may be fetched.
  void merge(Node duplicate, Node survivor);

  /// Creates, before `node`, a copy with other operands, outputs, attributes or
  /// op type.
  Node createCopy(Node node, OperationName type, ValueRange operands,
                  TypeRange outputs, DictionaryAttr attrs);

  /// Returns whether `bypass` preserves all dependencies and adds no edge.
  bool canBypass(Node node);

  /// Connects the users of `node`, a forwarding op or NoOp, to its inputs.
  void bypass(Node node);

  /// Bypasses each node for which `shouldBypass` and `canBypass` are true.
  void bypassAll(function_ref<bool(Node)> shouldBypass);

  /// Replaces `node`, whose outputs are unused, by a NoOp with inputs `tokens`.
  void replaceByNoOp(Node node, ValueRange tokens);

  void setControlInputs(Node node, ArrayRef<Value> tokens);

  /// Erases `node` if it is unused and would not run, and likewise its fan-in.
  void eraseIfUnused(Node node);

  /// Erases `ops`, which have no outside users, regardless of side effects.
  void erase(ArrayRef<Operation *> ops);

  /// Erases `node`, which was just created.
  void discard(Node node);

private:
  /// Returns the control inputs that users inherit when `node` is bypassed.
  SmallVector<Value> getInheritedTokens(Node node, bool forControlUser);
  /// Shared, since a visit may edit the block and start another.
  std::shared_ptr<const std::vector<Node>> getOrder();
  NameTable &getNames();
  bool isErasable(Node node) const;
  void unlink(Operation *op);

  Block &block;
  ModuleAnalysis &module;
  const ModuleEffects &effects;
  bool isLifted, isUnlifted;
  size_t edits = 0;
  int64_t numInserted = 0;
  DenseSet<Operation *> fetched;
  std::optional<DependencyAnalysis> dependencyAnalysis;
  size_t editsAtAnalysis = 0;
  std::shared_ptr<const std::vector<Node>> order;
  std::pair<size_t, int64_t> stateAtOrder;
  std::optional<NameTable> names;
  std::vector<Operation *> unlinked;
};

/// Returns whether `attrName` is metadata that does not affect a node's result.
bool isAnnotation(StringRef attrName);

/// Returns whether unused nodes of `block` may be erased. False for a
/// `tfg.graph`, where any node may be fetched, and an untyped generic function.
bool isEditable(Block &block);

/// Calls `edit` on each editable body in `root`, callers first.
void editBodies(Operation *root, function_ref<void(GraphEditor &)> edit);

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_REWRITE_GRAPHEDITOR_H
