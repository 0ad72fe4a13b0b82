#include "Target/GraphDef/DebugInfo.h"

#include "Dialect/TFG/IR/Node.h"

#include <unordered_map>
#include <unordered_set>

using namespace tfgopt;
using namespace tfgopt::proto;

/// Only the innermost frames are shown: MLIR prints call sites recursively.
static constexpr size_t kMaxFrames = 64;

/// A key is `node@function`. For the graph it is `node@`, or just `node`.
static StringRef normalizeKey(upb_StringView key) {
  StringRef text = str(key);
  text.consume_back("@");
  return text;
}

static std::string makeKey(StringRef node, StringRef function) {
  return function.empty() ? node.str() : (node + "@" + function).str();
}

LogicalResult StackTraces::add(StringRef debugInfo) {
  Arena arena;
  auto *info = decode(tfgopt_GraphDebugInfo_parse_ex, debugInfo, arena);
  if (!info)
    return failure();
  auto files = items(tfgopt_GraphDebugInfo_files, info);

  auto toLocation = [&](const tfgopt_Frame *frame) -> Location {
    size_t file = frame ? tfgopt_Frame_file_index(frame) : files.size();
    if (file >= files.size())
      return UnknownLoc::get(context);
    Location source =
        FileLineColLoc::get(context, str(files[file]), tfgopt_Frame_line(frame),
                            tfgopt_Frame_col(frame));
    StringRef function = str(tfgopt_Frame_func(frame));
    return function.empty()
               ? source
               : NameLoc::get(StringAttr::get(context, function), source);
  };
  // Ids are hashes, so they may equal DenseMap's reserved keys.
  std::unordered_map<uint64_t, LocationAttr> framesById, stacksById;
  for (auto *entry : items(tfgopt_GraphDebugInfo_frames_by_id, info))
    framesById[tfgopt_FrameEntry_key(entry)] =
        toLocation(tfgopt_FrameEntry_value(entry));

  auto toStack = [&](const tfgopt_StackTrace *trace) -> LocationAttr {
    // TensorFlow lists inline frames innermost first, and ids outermost first.
    SmallVector<Location> frames;
    for (auto *frame : items(tfgopt_StackTrace_file_line_cols, trace))
      frames.push_back(toLocation(frame));
    for (uint64_t id : llvm::reverse(items(tfgopt_StackTrace_frame_id, trace)))
      if (LocationAttr frame = framesById[id])
        frames.push_back(frame);
    if (frames.size() <= 1)
      return frames.empty() ? LocationAttr() : LocationAttr(frames.front());
    return CallSiteLoc::get(frames.front(),
                            ArrayRef(frames).take_front(kMaxFrames).slice(1));
  };
  for (auto *entry : items(tfgopt_GraphDebugInfo_traces_by_id, info))
    stacksById[tfgopt_TraceEntry_key(entry)] =
        toStack(tfgopt_TraceEntry_value(entry));

  for (auto *entry : items(tfgopt_GraphDebugInfo_traces, info))
    stacks[normalizeKey(tfgopt_NamedTrace_key(entry))] =
        toStack(tfgopt_NamedTrace_value(entry));
  for (auto *entry : items(tfgopt_GraphDebugInfo_name_to_trace_id, info))
    stacks[normalizeKey(tfgopt_TraceIdEntry_key(entry))] =
        stacksById[tfgopt_TraceIdEntry_value(entry)];
  return success();
}

LocationAttr StackTraces::lookup(StringRef node, StringRef function) const {
  return stacks.empty() ? LocationAttr()
                        : stacks.lookup(makeKey(node, function));
}

/// Keeps the entries of a repeated field for which `keep` is true.
template <typename Entry, typename Fn>
static void filter(tfgopt_GraphDebugInfo *info,
                   Entry **(*get)(tfgopt_GraphDebugInfo *, size_t *),
                   Entry **(*resize)(tfgopt_GraphDebugInfo *, size_t,
                                     upb_Arena *),
                   upb_Arena *arena, Fn keep) {
  size_t size;
  Entry **entries = get(info, &size);
  resize(info,
         std::remove_if(entries, entries + size, std::not_fn(keep)) - entries,
         arena);
}

FailureOr<std::string> tfgopt::pruneDebugInfo(StringRef debugInfo,
                                              ModuleOp module) {
  Arena arena;
  auto *info = decode(tfgopt_GraphDebugInfo_parse_ex, debugInfo, arena);
  if (!info)
    return failure();
  llvm::StringSet<> nodes;
  forEachNode(module, [&](Node node) {
    auto function = node->getParentOfType<tfg::FuncOp>();
    nodes.insert(makeKey(node.getName(), function ? function.getName() : ""));
  });

  std::unordered_set<uint64_t> traceIds, frameIds;
  auto keepFrames = [&](const tfgopt_StackTrace *trace) {
    ArrayRef<uint64_t> ids = items(tfgopt_StackTrace_frame_id, trace);
    frameIds.insert(ids.begin(), ids.end());
    return true;
  };
  filter(info, tfgopt_GraphDebugInfo_mutable_traces,
         tfgopt_GraphDebugInfo_resize_traces, arena, [&](auto *entry) {
           return nodes.contains(normalizeKey(tfgopt_NamedTrace_key(entry))) &&
                  keepFrames(tfgopt_NamedTrace_value(entry));
         });
  filter(info, tfgopt_GraphDebugInfo_mutable_name_to_trace_id,
         tfgopt_GraphDebugInfo_resize_name_to_trace_id, arena,
         [&](auto *entry) {
           if (!nodes.contains(normalizeKey(tfgopt_TraceIdEntry_key(entry))))
             return false;
           traceIds.insert(tfgopt_TraceIdEntry_value(entry));
           return true;
         });
  filter(info, tfgopt_GraphDebugInfo_mutable_traces_by_id,
         tfgopt_GraphDebugInfo_resize_traces_by_id, arena, [&](auto *entry) {
           return traceIds.count(tfgopt_TraceEntry_key(entry)) &&
                  keepFrames(tfgopt_TraceEntry_value(entry));
         });
  filter(info, tfgopt_GraphDebugInfo_mutable_frames_by_id,
         tfgopt_GraphDebugInfo_resize_frames_by_id, arena, [&](auto *entry) {
           return frameIds.count(tfgopt_FrameEntry_key(entry)) != 0;
         });

  FailureOr<StringRef> bytes =
      encode(tfgopt_GraphDebugInfo_serialize, info, arena);
  if (failed(bytes))
    return failure();
  return bytes->str();
}
