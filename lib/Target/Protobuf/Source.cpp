#include "Target/Protobuf/Source.h"

#include "Target/Protobuf/Proto.h"
#include "Target/Protobuf/TextFormat.h"
#include "Target/Protobuf/Varint.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace tfgopt;
using llvm::createStringError;

Source Source::fromString(std::string bytes) {
  auto owner = std::make_shared<std::string>(std::move(bytes));
  return {*owner, owner};
}

llvm::Expected<Source> Source::fromFile(StringRef path) {
  if (llvm::sys::fs::is_directory(path)) {
    for (StringRef name : {"/saved_model.pb", "/saved_model.pbtxt"})
      if (llvm::sys::fs::is_regular_file(path + name))
        return fromFile((path + name).str());
    return createStringError("is a directory with no saved_model.pb in it");
  }
  auto buffer = llvm::MemoryBuffer::getFileOrSTDIN(
      path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!buffer)
    return createStringError(buffer.getError().message());
  std::shared_ptr<llvm::MemoryBuffer> owner = std::move(*buffer);
  return Source{owner->getBuffer(), owner};
}

bool tfgopt::isText(StringRef bytes) {
  // The tag and length of a long first node, which no text starts with.
  if (bytes.size() > 1 && bytes[0] == '\n' && !llvm::isASCII(bytes[1]))
    return false;
  // Any other binary message has a control character after its first name.
  return llvm::none_of(bytes.take_front(4096), [](unsigned char c) {
    return c < ' ' && !llvm::isSpace(c);
  });
}

StringRef tfgopt::stripByteOrderMark(StringRef text) {
  text.consume_front("\xEF\xBB\xBF");
  return text;
}

/// What a file is, if it starts like one that users mistake for a graph.
static std::optional<StringRef> describeOtherKind(StringRef bytes) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))
    return "UTF-16 text; save it as UTF-8";
  if (bytes.starts_with("version https://git-lfs"))
    return "a Git LFS pointer; run `git lfs pull` to get the model";
  if (bytes.starts_with("\x89HDF"))
    return "an HDF5 file; export the Keras model as a SavedModel";
  if (bytes.starts_with("PK\x03\x04"))
    return "a zip archive, such as a .keras file; unpack it, or export the "
           "model as a SavedModel";
  if (bytes.starts_with("\x1F\x8B"))
    return "a gzip archive; unpack it";
  if (bytes.substr(4).starts_with("TFL3"))
    return "a TFLite model; give the graph that it was converted from";
  if (bytes.ends_with("\x57\xFB\x80\x8B\x24\x75\x47\xDB") ||
      bytes.starts_with("model_checkpoint_path:"))
    return "part of a checkpoint; give its .meta file";
  return std::nullopt;
}

static std::optional<FileKind> detectTextKind(StringRef text) {
  // `#` starts a comment in protobuf, and an alias in MLIR.
  text = text.ltrim();
  while (text.starts_with("#"))
    text =
        text.drop_until([](char c) { return c == '\n' || c == '\r'; }).ltrim();
  if (text.empty())
    return FileKind::GraphDef;
  for (StringRef start : {"//", "module", "builtin.", "tfg.", "func.", "func ",
                          "\"func.", "\"builtin.", "\"tfg.", "!"})
    if (text.starts_with(start))
      return FileKind::MLIR;

  StringRef field =
      text.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
  if (proto::hasField(proto::getSchema("GraphDef"), field))
    return FileKind::GraphDef;
  if (proto::hasField(proto::getSchema("MetaGraphDef"), field))
    return FileKind::MetaGraph;
  if (proto::hasField(proto::getSchema("SavedModel"), field))
    return FileKind::SavedModel;
  return std::nullopt;
}

/// The first length-delimited field `number` of a message, as far as it goes.
/// upb cannot be used here: a truncated file must still show its kind.
static std::optional<StringRef> peekField(StringRef message, unsigned number) {
  // The fields that distinguish the kinds come first.
  for (int fields = 0; fields < 8 && !message.empty(); ++fields) {
    std::optional<uint64_t> tag = takeVarint(message),
                            value = takeVarint(message);
    if (!tag || !value || (*tag % 8 != 0 && *tag % 8 != 2))
      break;
    if (*tag % 8 == 0)
      continue;
    if (*tag / 8 == number)
      return message.take_front(*value);
    message = message.substr(*value);
  }
  return std::nullopt;
}

static bool isName(std::optional<StringRef> bytes) {
  return bytes && !bytes->empty() &&
         llvm::none_of(*bytes, [](unsigned char c) { return c < ' '; });
}

/// Whether the first field is a node, whose own second field is an op's name.
static bool startsWithNode(std::optional<StringRef> graph) {
  std::optional<StringRef> node = graph ? peekField(*graph, 1) : std::nullopt;
  return node && isName(peekField(*node, 2));
}

static std::optional<FileKind> detectBinaryKind(StringRef bytes) {
  if (startsWithNode(bytes))
    return FileKind::GraphDef;
  // Field 2 is a SavedModel's MetaGraph, a MetaGraph's graph, or a library.
  std::optional<StringRef> second = peekField(bytes, 2);
  if (startsWithNode(second))
    return FileKind::MetaGraph;
  if (second &&
      (bytes.starts_with("\x08\x01") || startsWithNode(peekField(*second, 2))))
    return FileKind::SavedModel;

  // What is left has no nodes, or a first node with no op.
  std::optional<StringRef> first = peekField(bytes, 1);
  if (first && second && !peekField(*first, 1))
    return FileKind::MetaGraph;
  if (llvm::is_contained({'\x0A', '\x12', '\x18', '\x22', '\x2A'}, bytes[0]))
    return FileKind::GraphDef;
  return std::nullopt;
}

llvm::Expected<FileKind> tfgopt::detectKind(StringRef bytes) {
  if (bytes.starts_with("ML\xEFR"))
    return FileKind::MLIR;
  if (std::optional<StringRef> other = describeOtherKind(bytes))
    return createStringError("is " + *other);
  if (std::optional<FileKind> kind =
          isText(bytes) ? detectTextKind(stripByteOrderMark(bytes))
                        : detectBinaryKind(bytes))
    return *kind;
  // An ONNX model starts with its IR version and has its graph in field 7.
  if (bytes.starts_with("\x08") && peekField(bytes, 7))
    return createStringError("is an ONNX model; give the TensorFlow graph");
  return createStringError(
      "is not a GraphDef, a MetaGraph, a SavedModel or MLIR");
}

llvm::Expected<Source> tfgopt::toWireFormat(const Source &source,
                                            StringRef schemaName) {
  if (!isText(source.bytes)) {
    if (source.bytes.size() > proto::kMaxMessageSize)
      return createStringError("is over protobuf's limit of 2 GB");
    return source;
  }
  llvm::Expected<std::string> wire = proto::textToWire(
      stripByteOrderMark(source.bytes), proto::getSchema(schemaName));
  if (!wire)
    return wire.takeError();
  return Source::fromString(std::move(*wire));
}

llvm::Error tfgopt::makeTextError(StringRef text, const char *errorPosition,
                                  StringRef message) {
  StringRef before = text.take_front(errorPosition - text.begin());
  size_t column = before.size() - (before.rfind('\n') + 1) + 1;
  return llvm::createStringError("line " + Twine(before.count('\n') + 1) +
                                 ", column " + Twine(column) + ": " + message);
}
