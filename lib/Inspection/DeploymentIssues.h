// Finds the nodes that hinder the deployment of a graph.

#ifndef TFGOPT_INSPECTION_DEPLOYMENTISSUES_H
#define TFGOPT_INSPECTION_DEPLOYMENTISSUES_H

#include "Dialect/TFG/IR/Node.h"
#include "Support/Record.h"
#include "llvm/ADT/MapVector.h"

#include <set>

namespace tfgopt {

/// The nodes that have one kind of issue.
struct DeploymentIssue {
  int64_t count = 0;
  std::set<std::string> ops;
  /// The first few nodes. For training flags, each as `name=value`.
  std::vector<std::string> nodes;
  TFGOPT_RECORD(count, ops, nodes)
};

class DeploymentIssues {
public:
  explicit DeploymentIssues(const SymbolTable &symbols) : symbols(symbols) {}

  /// Call for each `node`. `isNeeded` is whether the outputs depend on it.
  void add(Node node, bool isNeeded);

  /// Returns the issues by their kind.
  NamedValues<DeploymentIssue> take();

private:
  DeploymentIssue &count(StringRef kind, Node node);
  /// Counts the node, and names it if it is among the first of its kind.
  void record(StringRef kind, Node node);

  const SymbolTable &symbols;
  llvm::MapVector<StringRef, DeploymentIssue> groups;
};

} // namespace tfgopt

#endif // TFGOPT_INSPECTION_DEPLOYMENTISSUES_H
