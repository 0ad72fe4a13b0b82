#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/Analysis/Traversal.h"
#include "Dialect/TFG/Transforms/Cleanup/Cleanup.h"

namespace tfgopt {
#define GEN_PASS_DEF_CSE
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

namespace {

/// The key that determines what a pure node computes, and when.
struct Computation {
  SmallVector<const void *, 12> parts;

  explicit Computation(Node node) {
    parts.push_back(node->getName().getAsOpaquePointer());
    for (Value operand : node->getOperands())
      parts.push_back(operand.getAsOpaquePointer());
    size_t numInputs = node.getInputs().size();
    auto *inputs = parts.begin() + 1, *controls = inputs + numInputs;
    // With three or more, the order would change the rounding.
    if (numInputs == 2 && node.getInfo()->isCommutative)
      std::sort(inputs, controls);
    std::sort(controls, parts.end());
    parts.erase(std::unique(controls, parts.end()), parts.end());

    for (NamedAttribute attr : node->getRawDictionaryAttrs())
      if (!isAnnotation(attr.getName()))
        parts.append({attr.getName().getAsOpaquePointer(),
                      attr.getValue().getAsOpaquePointer()});
    for (Type type : node.getOutputs().getTypes())
      parts.push_back(type.getAsOpaquePointer());
  }

  unsigned hash() const {
    return llvm::hash_combine_range(parts.begin(), parts.end());
  }
};

/// The hash is stored because merging in a loop changes earlier operands.
struct Entry {
  Operation *op;
  unsigned hash;
};

struct EntryInfo {
  using OpInfo = DenseMapInfo<Operation *>;
  static Entry getEmptyKey() { return {OpInfo::getEmptyKey(), 0}; }
  static Entry getTombstoneKey() { return {OpInfo::getTombstoneKey(), 0}; }
  static unsigned getHashValue(Entry entry) { return entry.hash; }
  static bool isEqual(Entry a, Entry b) {
    auto isNode = [](Entry entry) {
      return entry.op != OpInfo::getEmptyKey() &&
             entry.op != OpInfo::getTombstoneKey();
    };
    return a.op == b.op ||
           (a.hash == b.hash && isNode(a) && isNode(b) &&
            Computation(Node(a.op)).parts == Computation(Node(b.op)).parts);
  }
};

} // namespace

/// Equal Switches, and a loop's equal invariants, have the same liveness.
static bool isMergeable(Node node) {
  if (node.isPure())
    return true;
  return (node.has(trait::SwitchLike) || isInvariant(node)) && !node.isFed() &&
         node.matchesSignature() && !node.getInfo()->outputs.front().isRef;
}

void tfgopt::mergeEqualNodes(GraphEditor &editor,
                             function_ref<bool(Node)> filter) {
  if (editor.getEffects().mutatesTensors)
    return;
  DenseSet<Entry, EntryInfo> seen;
  editor.visitProducersFirst([&](Node node) {
    if (!filter(node) || !isMergeable(node))
      return;
    auto [entry, isNew] =
        seen.insert({node.getOperation(), Computation(node).hash()});
    if (!isNew &&
        !(editor.isFetched(node) && editor.isFetched(Node(entry->op))))
      editor.merge(node, Node(entry->op));
  });
}

void tfgopt::eliminateCommonSubexpressions(GraphEditor &editor) {
  mergeEqualNodes(editor, [](Node) { return true; });
}

namespace {
struct CSEPass : tfgopt::impl::CSEBase<CSEPass> {
  using Base::Base;
  void runOnOperation() override {
    editBodies(getOperation(), eliminateCommonSubexpressions);
  }
};
} // namespace
