// Applies rules to a body in one traversal, producers first, and infers shapes.
// A rule only creates the new computation: the rewriter preserves the root's
// name, device and location, and the old nodes' dependencies.

#ifndef TFGOPT_DIALECT_TFG_REWRITE_REWRITER_H
#define TFGOPT_DIALECT_TFG_REWRITE_REWRITER_H

#include "Dialect/TFG/Rewrite/GraphEditor.h"
#include "Dialect/TFG/Rewrite/Rule.h"

namespace tfgopt {

class Rewriter {
public:
  Rewriter(GraphEditor &editor, RewriteSession &session, ArrayRef<Rule> rules);

  /// Rules with `kDeferred` are tried only if `includesDeferred`.
  void applyRules(bool includesDeferred = true);
  /// Tries the deferred rules on the nodes that `applyRules` skipped. The body
  /// must not have changed since.
  void visitDeferred();
  ShapeAnalysis &getShapes() { return *shapes; }

  /// Tries `rule` at `node`, for a caller with its own traversal. On success
  /// returns the new nodes, some of which may already be erased.
  std::optional<SmallVector<Operation *>> attempt(const Rule &rule, Node node);

  //===--------------------------------------------------------------------===//
  // Matching
  //===--------------------------------------------------------------------===//

  GraphEditor &getEditor() { return editor; }
  const RewriteOptions &getOptions() const { return session.getOptions(); }

  const ValueKnowledge &getKnowledge(Value value) {
    return shapes->getKnowledge(value);
  }
  const Shape &shapeOf(Value value) { return shapes->getShape(value); }
  bool haveSameShape(Value a, Value b) { return shapeOf(a).isSame(shapeOf(b)); }

  /// Adds the producer of `value` to the match and returns it. Returns null
  /// unless it is pure and may be looked through.
  Node matchProducer(Value value);
  template <typename Kind>
  Node matchProducer(Value value, Kind kind) {
    Node node = Node::producing(value);
    return node && node.getInfo() && matches(*node.getInfo(), kind)
               ? matchProducer(value)
               : Node();
  }

  /// Returns whether `node` reads a ref buffer, so that it must not be moved.
  bool readsRefBuffer(Node node) const;

  /// Adds `node`, which must have no observable side effect, to the match.
  void addToMatch(Node node) { matched.push_back(node.getOperation()); }

  /// Returns whether the outputs of `node` have one use, and it may be changed.
  bool hasOneUse(Node node) const;

  /// Returns the only user of `value`, if it is pure and may be mutated.
  Node getSingleUser(Value value) const;

  std::optional<Tensor> matchConstant(Value value);
  /// Returns the elements of `value`, if it is a short integer constant.
  std::optional<SmallVector<int64_t>> matchIntVector(Value value);
  /// Returns the value of all elements, for a splat constant or a Fill.
  std::optional<double> matchSplat(Value value);

  /// Returns whether the sign of a zero in the root's output is observable.
  bool signOfZeroMatters();

  /// Returns the bytes freed if `user` stops using the constant `value`.
  int64_t getFreedBytes(Value value, Node user) const;
  bool tryReserveConstantBytes(int64_t bytes) {
    return session.tryReserveConstantBytes(bytes);
  }

  /// Returns failure, for a pattern that matches but that a guard rules out.
  /// The arguments are those of `RewriteSession::notifyMatchFailure`.
  template <typename... Values>
  LogicalResult notifyMatchFailure(StringRef reason, const Values &...values) {
    session.notifyMatchFailure(rule->id, root,
                               rule->flags & Rule::kReportByDefault, reason,
                               values...);
    return failure();
  }

  //===--------------------------------------------------------------------===//
  // Building
  //===--------------------------------------------------------------------===//

  NamedAttribute named(StringRef name, Attribute value) {
    return builder.getNamedAttr(name, value);
  }
  Builder &getBuilder() { return builder; }

  /// Creates a node and returns its first output. Type and length attributes
  /// missing from `attrs` are derived from `inputs`.
  Value create(tfop::Id id, ValueRange inputs,
               ArrayRef<NamedAttribute> attrs = {});

  /// Copies `original` with new `inputs`, and with `changes` to its attributes.
  Value recreate(Node original, ValueRange inputs,
                 ArrayRef<NamedAttribute> changes = {});

  /// Registers `node`, which the rule itself inserted before the root.
  void notifyOpInserted(Node node);
  bool isCreated(Operation *op) const {
    return llvm::is_contained(created, op);
  }

  Value createConstant(const Tensor &tensor);
  /// Creates an int32 vector, or an int64 vector if `values` need it.
  Value createInts(ArrayRef<int64_t> values);
  Value createScalar(DType dtype, double value);

  /// Replaces the root's outputs. Unused ones may be null or omitted.
  LogicalResult replace(ArrayRef<Value> outputs);

  /// Replaces the root by a new node with the same outputs and effects.
  LogicalResult replaceWithNode(Node node);

  /// Replaces the constant input `i` of `user` by a constant with `tensor`.
  void setConstantInput(Node user, unsigned i, const Tensor &tensor);

private:
  void visit(Node node, unsigned depth);
  void tryRules(Node node, unsigned depth);
  ArrayRef<const Rule *> getRules(const OpInfo &info);
  Node insert(const OpInfo &info, ValueRange inputs, NamedAttrList attrs);
  SmallVector<Value> findLostDependencies(Value replacement);
  Node finishOutput(Value &value, bool inheritsName);
  void anchorConstants(ArrayRef<Value> dependencies);

  GraphEditor &editor;
  RewriteSession &session;
  OpBuilder builder;
  std::unique_ptr<ShapeAnalysis> shapes;
  ArrayRef<Rule> rules;
  DenseMap<const OpInfo *, std::vector<const Rule *>> rulesByOp;
  std::optional<DenseSet<Value>> whereSignOfZeroMatters;

  bool triesDeferredRules = true;
  std::vector<Node> deferred;

  // The state of the current rule attempt.
  const Rule *rule = nullptr;
  Node root;
  SmallVector<Operation *> matched, created;
};

/// The match failure reason for `signOfZeroMatters`.
constexpr StringLiteral kSignOfZero =
    "it may turn -0 into +0, which a later node can tell apart";

/// Returns the size of `tensor` in a GraphDef, in bytes.
int64_t getStoredBytes(const Tensor &tensor);

inline DType dtypeOf(Value value) { return tf_type::getDType(value.getType()); }

/// Returns whether `node` is commutative. Add on strings is concatenation.
inline bool commutes(Node node) {
  return node.getInfo()->isCommutative ||
         (node.has(trait::Adds) &&
          dtypeOf(node->getResult(0)) != DType::String);
}

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_REWRITE_REWRITER_H
