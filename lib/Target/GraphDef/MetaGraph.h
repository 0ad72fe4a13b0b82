// Extracts the graph from a MetaGraph or SavedModel, and wraps it in one.

#ifndef TFGOPT_TARGET_GRAPHDEF_METAGRAPH_H
#define TFGOPT_TARGET_GRAPHDEF_METAGRAPH_H

#include "Support/Rope.h"
#include "Target/Protobuf/Source.h"

namespace tfgopt {

/// A MetaGraph or SavedModel without its graphs.
struct MetaGraphHeader {
  FileKind kind = FileKind::GraphDef;
  /// A binary message of that kind. Empty for a GraphDef.
  std::string bytes;
  /// Which MetaGraph of a SavedModel was opened.
  size_t index = 0;
};

struct GraphSource {
  /// A binary GraphDef.
  Source graph;
  /// A binary OpList, which `graph` keeps alive. Empty for a GraphDef.
  StringRef opList;
  MetaGraphHeader header;
};

/// Returns the graph of the MetaGraph with exactly the comma-separated tags in
/// `preferredTag`, or else of the first MetaGraph.
llvm::Expected<GraphSource> findGraphSource(const Source &source, FileKind kind,
                                            StringRef preferredTag);

/// The binary parts of a MetaGraph or SavedModel besides its graph.
struct MetaGraphParts {
  FileKind kind;
  /// A GraphDef whose nodes are appended to the graph.
  StringRef extraNodes;
  /// The fields of the MetaGraphDef before and after `graph_def`.
  StringRef prefix, suffix;
};

/// Returns the message of `parts` around `graph`, a binary GraphDef. Fails if
/// it exceeds protobuf's limit on size.
llvm::Expected<Rope> wrapGraph(Rope graph, const MetaGraphParts &parts);

/// Returns our schemas as binary FileDescriptorProtos, in dependency order.
SmallVector<StringRef> getSchemaFiles();

/// Returns the error message for binary data that does not decode as `what`.
std::string describeMalformed(StringRef what);

} // namespace tfgopt

#endif // TFGOPT_TARGET_GRAPHDEF_METAGRAPH_H
