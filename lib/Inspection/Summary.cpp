#include "Inspection/Summary.h"

#include "Dialect/TFG/IR/Locations.h"
#include "Dialect/TFG/IR/Node.h"
#include "llvm/ADT/MapVector.h"

#include <map>

using namespace tfgopt;

namespace {
struct OpCount {
  Node first;
  int64_t count = 0;
};
} // namespace

/// Empty unless nodes of this kind limit what the optimizer can do.
static StringRef explainLimit(Node node, SymbolTable &symbols) {
  if (node.has(trait::HoldsVariable))
    return "variables are left as they are, and a GraphDef holds no values for "
           "them; name their initializer or restore op as an output to keep it";
  if (node.has(trait::MutatesInput))
    return "it overwrites a tensor in place, so equal nodes are not merged";
  if (!node.getInfo() && !symbols.lookup(node.getType()))
    return "TensorFlow has no such op, so it is left as it is";
  if (node.getInfo() && node->getName().getStringRef().ends_with("$"))
    return "its attributes and functions do not fit its operands, so it is "
           "left as it is";
  return "";
}

Summary tfgopt::summarize(ModuleOp module, bool hasCheckpoint) {
  Summary summary;
  llvm::MapVector<OperationName, OpCount> counts;
  forEachNode(module, [&](Node node) {
    ++summary.nodes;
    if (OpCount &entry = counts[node->getName()]; entry.count++ == 0)
      entry.first = node;
    if (node.isInput() && isa<tfg::GraphOp>(node->getParentOp()))
      summary.inputs.push_back(node.getName().str());
  });

  SymbolTable symbols(module);
  std::map<std::string, int64_t> ops;
  for (auto [first, count] : llvm::make_second_range(counts)) {
    ops[first.getType().str()] += count;
    StringRef reason = explainLimit(first, symbols);
    if (reason.empty() || (first.has(trait::HoldsVariable) && hasCheckpoint))
      continue;
    std::string others =
        count > 1 ? " and " + std::to_string(count - 1) + " more" : "";
    summary.remarks.push_back(
        Remark::fromText((describeLocation(first->getLoc()) + others + " (" +
                          first.getType() + "): " + reason)
                             .str()));
  }
  if (summary.nodes == 0)
    summary.remarks.push_back(Remark::fromText("the graph has no nodes"));
  summary.ops.assign(ops.begin(), ops.end());
  summary.functions = llvm::range_size(module.getOps<tfg::FuncOp>());
  return summary;
}
