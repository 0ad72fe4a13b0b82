#ifndef TFGOPT_DIALECT_TFG_REWRITE_BODYEDITORS_H
#define TFGOPT_DIALECT_TFG_REWRITE_BODYEDITORS_H

#include "Dialect/TFG/Rewrite/GraphEditor.h"
#include "llvm/ADT/MapVector.h"

namespace tfgopt {

/// One editor per body, for a pass that alternates between bodies. Erased nodes
/// stay allocated for the lifetime of this object.
class BodyEditors {
public:
  explicit BodyEditors(ModuleAnalysis &module) : module(module) {}

  GraphEditor &of(Block &block) {
    std::unique_ptr<GraphEditor> &editor = editors[&block];
    if (!editor)
      editor = std::make_unique<GraphEditor>(block, module);
    return *editor;
  }
  /// Returns the editor of the body that contains `node`.
  GraphEditor &of(Node node) { return of(*node->getBlock()); }

private:
  ModuleAnalysis &module;
  llvm::MapVector<Block *, std::unique_ptr<GraphEditor>> editors;
};

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_REWRITE_BODYEDITORS_H
