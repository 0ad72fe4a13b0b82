// Input bytes, and detection of their file format.

#ifndef TFGOPT_TARGET_PROTOBUF_SOURCE_H
#define TFGOPT_TARGET_PROTOBUF_SOURCE_H

#include "Support/MLIR.h"
#include "llvm/Support/Error.h"

namespace tfgopt {

/// Bytes that imported weights may point into for as long as they hold `owner`.
struct Source {
  StringRef bytes;
  std::shared_ptr<const void> owner;

  static Source fromString(std::string bytes);

  /// Maps a file; `-` is standard input. A directory means its SavedModel.
  static llvm::Expected<Source> fromFile(StringRef path);

  Source slice(StringRef part) const { return {part, owner}; }
};

enum class FileKind { GraphDef, MetaGraph, SavedModel, MLIR };

/// Returns whether `bytes` are text and not a binary format.
bool isText(StringRef bytes);

/// Returns `text` without its byte order mark.
StringRef stripByteOrderMark(StringRef text);

/// Detects the kind from `bytes` alone. An error names the actual format.
llvm::Expected<FileKind> detectKind(StringRef bytes);

/// Returns `source` in wire format, parsing text as a `schemaName` message.
llvm::Expected<Source> toWireFormat(const Source &source, StringRef schemaName);

/// Returns an error with the line and column of `errorPosition` in `text`.
llvm::Error makeTextError(StringRef text, const char *errorPosition,
                          StringRef message);

} // namespace tfgopt

#endif // TFGOPT_TARGET_PROTOBUF_SOURCE_H
