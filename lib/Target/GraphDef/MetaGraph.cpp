#include "Target/GraphDef/MetaGraph.h"

#include "Target/GraphDef/Encoding.h"
#include "Target/Protobuf/Proto.h"

#include "proto/checkpoint.upbdefs.h"
#include "proto/container.upbdefs.h"
#include "proto/enums.upbdefs.h"
#include "proto/graph.upbdefs.h"
#include "proto/objects.upbdefs.h"

#include <set>

using namespace tfgopt;
using namespace tfgopt::proto;

std::string tfgopt::describeMalformed(StringRef what) {
  return ("is not a valid " + what +
          ": it is truncated or corrupt, or nests more than " +
          Twine(kMaxDepth) + " deep")
      .str();
}

SmallVector<StringRef> tfgopt::getSchemaFiles() {
  return {str(proto_enums_proto_upbdefinit.descriptor),
          str(proto_graph_proto_upbdefinit.descriptor),
          str(proto_objects_proto_upbdefinit.descriptor),
          str(proto_container_proto_upbdefinit.descriptor),
          str(proto_checkpoint_proto_upbdefinit.descriptor)};
}

static GraphSource openMetaGraph(const Source &wire,
                                 const tfgopt_MetaGraphView *meta) {
  const tfgopt_MetaInfoView *info = tfgopt_MetaGraphView_meta_info_def(meta);
  return {wire.slice(str(tfgopt_MetaGraphView_graph_def(meta))),
          info ? str(tfgopt_MetaInfoView_stripped_op_list(info)) : "",
          {}};
}

static bool hasTags(const tfgopt_MetaGraphView *meta, StringRef list) {
  SmallVector<StringRef> requested;
  list.split(requested, ',', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  std::set<StringRef> tags;
  for (upb_StringView tag : items(tfgopt_MetaInfoView_tags,
                                  tfgopt_MetaGraphView_meta_info_def(meta)))
    tags.insert(str(tag));
  return tags == std::set<StringRef>(requested.begin(), requested.end());
}

llvm::Expected<GraphSource> tfgopt::findGraphSource(const Source &source,
                                                    FileKind kind,
                                                    StringRef preferredTag) {
  StringRef schema = kind == FileKind::GraphDef    ? "GraphDef"
                     : kind == FileKind::MetaGraph ? "MetaGraphDef"
                                                   : "SavedModel";
  llvm::Expected<Source> wire = toWireFormat(source, schema);
  if (!wire)
    return wire.takeError();
  if (kind == FileKind::GraphDef)
    return GraphSource{*wire, {}, {}};

  Arena arena;
  auto malformed = [&] {
    return llvm::createStringError(describeMalformed(schema));
  };
  auto withHeader = [&](GraphSource graphSource, FailureOr<StringRef> bytes,
                        size_t index) -> llvm::Expected<GraphSource> {
    if (failed(bytes))
      return malformed();
    graphSource.header = {kind, bytes->str(), index};
    return graphSource;
  };
  if (kind == FileKind::MetaGraph) {
    auto *meta = decode(tfgopt_MetaGraphView_parse_ex, wire->bytes, arena);
    if (!meta)
      return malformed();
    GraphSource graphSource = openMetaGraph(*wire, meta);
    tfgopt_MetaGraphView_clear_graph_def(meta);
    return withHeader(graphSource,
                      encode(tfgopt_MetaGraphView_serialize, meta, arena), 0);
  }

  auto *model = decode(tfgopt_SavedModelView_parse_ex, wire->bytes, arena);
  if (!model)
    return malformed();
  size_t count;
  tfgopt_MetaGraphView **metas =
      tfgopt_SavedModelView_mutable_meta_graphs(model, &count);
  if (!count)
    return llvm::createStringError("is a SavedModel with no MetaGraph");
  auto **found = std::find_if(metas, metas + count, [&](auto *meta) {
    return hasTags(meta, preferredTag);
  });
  size_t index = (found - metas) % count;
  GraphSource graphSource = openMetaGraph(*wire, metas[index]);
  std::for_each(metas, metas + count, tfgopt_MetaGraphView_clear_graph_def);
  return withHeader(graphSource,
                    encode(tfgopt_SavedModelView_serialize, model, arena),
                    index);
}

llvm::Expected<Rope> tfgopt::wrapGraph(Rope graph,
                                       const MetaGraphParts &parts) {
  constexpr unsigned kGraphDefField = 2, kMetaGraphsField = 2;
  constexpr StringLiteral kSchemaVersionOne = "\x08\x01";
  graph.append(parts.extraNodes);
  Rope message(parts.prefix.str());
  message.appendField(kGraphDefField, graph);
  message.append(parts.suffix);
  if (parts.kind == FileKind::SavedModel) {
    Rope metaGraph = std::exchange(message, Rope(kSchemaVersionOne.str()));
    message.appendField(kMetaGraphsField, metaGraph);
  }
  if (message.size() > kMaxMessageSize)
    return llvm::createStringError(
        "the graph would have " + Twine(message.size()) +
        " bytes, over protobuf's limit of 2 GB; use --keep-variables");
  return message;
}
