// C++ conveniences over upb's generated C.

#ifndef TFGOPT_TARGET_PROTOBUF_PROTO_H
#define TFGOPT_TARGET_PROTOBUF_PROTO_H

#include "Support/MLIR.h"

#include "proto/container.upb.h"
#include "proto/enums.upb.h"
#include "proto/graph.upb.h"
#include "proto/views.upb.h"

namespace tfgopt::proto {

/// The maximum nesting depth of messages: upb's default, and TensorFlow's.
constexpr unsigned kMaxDepth = 100;

/// Protobuf's limit on the size of one message.
constexpr size_t kMaxMessageSize = std::numeric_limits<int32_t>::max();

/// Owns messages. The first few kilobytes need no allocation.
class Arena {
public:
  Arena() : arena(upb_Arena_Init(block, sizeof(block), &upb_alloc_global)) {}
  ~Arena() { upb_Arena_Free(arena); }
  Arena(const Arena &) = delete;
  Arena &operator=(const Arena &) = delete;

  operator upb_Arena *() const { return arena; }

private:
  alignas(16) char block[4096];
  upb_Arena *arena;
};

inline StringRef str(upb_StringView view) { return {view.data, view.size}; }

inline upb_StringView view(StringRef text) {
  return upb_StringView_FromDataAndSize(text.data(), text.size());
}

/// Returns the elements of the repeated field that `getter` reads.
template <typename Element, typename Message>
ArrayRef<Element> items(const Element *(*getter)(const Message *, size_t *),
                        std::add_const_t<Message> *message) {
  size_t size = 0;
  const Element *data = message ? getter(message, &size) : nullptr;
  return ArrayRef<Element>(data, size);
}

/// Decodes `bytes` with `parse`, a generated `_parse_ex`. Strings point into
/// `bytes`. Returns null if `bytes` are malformed.
template <typename Message>
Message *decode(Message *(*parse)(const char *, size_t,
                                  const upb_ExtensionRegistry *, int,
                                  upb_Arena *),
                StringRef bytes, upb_Arena *arena) {
  return parse(bytes.data(), bytes.size(), nullptr,
               kUpb_DecodeOption_AliasString, arena);
}

/// Encodes `message` in `arena` with a generated `_serialize`. Fails if it
/// nests too deeply.
template <typename Message>
FailureOr<StringRef>
encode(char *(*serialize)(const Message *, upb_Arena *, size_t *),
       std::add_const_t<Message> *message, upb_Arena *arena) {
  size_t size;
  const char *data = serialize(message, arena, &size);
  if (!data)
    return failure();
  return StringRef(data, size);
}

/// Returns the fields of `message` that its schema lacks, in wire format.
inline std::string getUnknownFields(const void *message) {
  std::string bytes;
  upb_StringView chunk;
  uintptr_t position = kUpb_Message_UnknownBegin;
  while (upb_Message_NextUnknown(static_cast<const upb_Message *>(message),
                                 &chunk, &position))
    bytes += str(chunk);
  return bytes;
}

} // namespace tfgopt::proto

#endif // TFGOPT_TARGET_PROTOBUF_PROTO_H
