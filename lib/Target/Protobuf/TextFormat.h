// Protobuf's text format, converted to and from the wire format.

#ifndef TFGOPT_TARGET_PROTOBUF_TEXTFORMAT_H
#define TFGOPT_TARGET_PROTOBUF_TEXTFORMAT_H

#include "Support/MLIR.h"
#include "llvm/Support/Error.h"

struct upb_MessageDef;

namespace tfgopt::proto {

/// Returns the schema of the message `name`, such as `GraphDef`.
const upb_MessageDef *getSchema(StringRef name);

bool hasField(const upb_MessageDef *schema, StringRef field);

/// Returns `text` in wire format, or an error with the line and column.
llvm::Expected<std::string> textToWire(StringRef text,
                                       const upb_MessageDef *schema);

enum class TextLayout { Indented, OneLine };

/// Fields that the schema does not have are left out: text cannot hold them.
llvm::Expected<std::string>
wireToText(StringRef wire, const upb_MessageDef *schema, TextLayout layout);

} // namespace tfgopt::proto

#endif // TFGOPT_TARGET_PROTOBUF_TEXTFORMAT_H
