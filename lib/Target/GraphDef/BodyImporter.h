// Imports the nodes of a graph or function, and connects them.

#ifndef TFGOPT_TARGET_GRAPHDEF_BODYIMPORTER_H
#define TFGOPT_TARGET_GRAPHDEF_BODYIMPORTER_H

#include "Dialect/TFG/IR/Node.h"
#include "Target/GraphDef/AttrImporter.h"
#include "Target/GraphDef/DebugInfo.h"
#include "Target/GraphDef/OpDefTable.h"

namespace tfgopt {

/// State shared by all bodies of one GraphDef.
struct ImportState {
  static constexpr int64_t kFreeOutputs = 1 << 16;

  ImportState(MLIRContext *context, const Source &source)
      : context(context), attrs(context, source), stacks(context),
        outputBudget(kFreeOutputs + source.bytes.size()) {}

  MLIRContext *context;
  AttrImporter attrs;
  OpDefTable signatures;
  StackTraces stacks;
  /// The remaining number of node outputs. A node can declare a million in a
  /// few bytes, and this keeps memory linear in the input.
  int64_t outputBudget;

  struct OpType {
    OperationName name;
    /// At most one of these is set.
    const OpInfo *info;
    const OpDefEntry *signature;
  };
  DenseMap<HashedString, OpType> opTypes;
  /// The functions that a generic function calls by name.
  DenseSet<StringRef> calledFromGeneric;
};

class BodyImporter {
public:
  /// `block` is the body of a `tfg.graph`, or of a `tfg.func` whose arguments
  /// are named. Its ops must not be used if a method fails.
  BodyImporter(ImportState &state, Block &block);
  ~BodyImporter();

  LogicalResult addNodes(ArrayRef<upb_StringView> nodes);

  /// Adds the function's terminator. `inputs` have `NodeDef.input` syntax.
  void addReturn(ArrayRef<std::string> inputs, ArrayAttr controlAttrs);

  /// Connects the inputs that came before their producers.
  LogicalResult finish();

private:
  /// An input of a node, parsed.
  struct Input {
    StringRef text, producer;
    /// In a function, the name of the producer's output.
    StringRef output;
    /// -1 if it is not written.
    int64_t index = -1;
    bool isControl = false;
  };

  struct PendingInput {
    Operation *user;
    unsigned operand;
    StringRef text;
  };

  Input parseInput(StringRef text) const;
  const ImportState::OpType &getOpType(StringRef type);
  LogicalResult addNode(StringRef encoded);
  Location importLocation(const tfgopt_NodeView *node, StringAttr name);
  LogicalResult importAttrs(const tfgopt_NodeView *node, Location loc);
  LogicalResult inferOutputs(const ImportState::OpType &type, Location loc,
                             SmallVectorImpl<Type> &types);
  Operation *create(Location loc, OperationName name, TypeRange types,
                    ArrayRef<StringRef> inputs, DictionaryAttr attrs);
  LogicalResult reserveOutputs(int64_t count, Location loc);

  /// Returns null if the producer of `input` or its output does not exist yet.
  Value resolve(const Input &input);
  Value resolveInFunction(const Input &input);
  Value resolveInGenericFunction(const Input &input);
  LogicalResult addUnknownOutputs();
  void inferUnknownOutputTypes(ArrayRef<PendingInput> uses);
  LogicalResult reportUnresolved(const PendingInput &use);

  ImportState &state;
  Block &block;
  Builder builder;
  /// Null for the graph.
  tfg::FuncOp function;
  StringAttr nameKey;
  Type controlType, opaqueType;

  DenseMap<HashedString, Operation *> nodes;
  DenseMap<StringRef, unsigned> arguments;
  /// Nodes with no signature. Their outputs are the ones that others use.
  DenseSet<Operation *> unknownNodes;
  /// For a function's node that is not in the registry: `name:index` to value.
  DenseMap<std::pair<Operation *, Attribute>, Value> namedOutputs;

  /// Its argument is the temporary operand for each input in `pending`.
  Block placeholderBlock;
  std::vector<PendingInput> pending;

  // The sorted attributes and the output names of the node being imported.
  SmallVector<NamedAttribute> attrs;
  SmallVector<Attribute> outputNames;
};

} // namespace tfgopt

#endif // TFGOPT_TARGET_GRAPHDEF_BODYIMPORTER_H
