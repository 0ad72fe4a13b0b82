// Reads a GraphDef into a module.

#ifndef TFGOPT_TARGET_GRAPHDEF_IMPORT_H
#define TFGOPT_TARGET_GRAPHDEF_IMPORT_H

#include "Target/GraphDef/MetaGraph.h"

namespace tfgopt {

struct ImportOptions {
  /// An OpList, binary or text, for ops that TensorFlow does not have.
  Source opDefs;
  /// A GraphDebugInfo, binary or text, to take node locations from. Unlike the
  /// graph's own, it is not exported.
  Source debugInfo;
  /// Chooses among the MetaGraphs of a SavedModel.
  std::string preferredTag;
};

/// Returns the verified module, or null after a diagnostic.
OwningOpRef<ModuleOp> importGraphDef(MLIRContext *context,
                                     const GraphSource &source,
                                     const ImportOptions &options);

/// Imports a binary TensorProto. If `content` is not empty it replaces the
/// field `tensor_content`, and the result may point into it.
llvm::Expected<ElementsAttr> importTensor(MLIRContext *context, StringRef proto,
                                          const Source &content);

} // namespace tfgopt

#endif // TFGOPT_TARGET_GRAPHDEF_IMPORT_H
