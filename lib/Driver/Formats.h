// The formats in which a graph can be written.

#ifndef TFGOPT_DRIVER_FORMATS_H
#define TFGOPT_DRIVER_FORMATS_H

#include "Support/Record.h"
#include "Support/Rope.h"

namespace tfgopt {

struct Format {
  /// The file extension that selects it, with its dot.
  StringLiteral extension;
  /// Whether it can hold any dialect.
  bool isMlir;
  /// Reports failures as diagnostics. The result may borrow weights from the
  /// module's context.
  FailureOr<Rope> (*write)(ModuleOp module);
  TFGOPT_RECORD(extension, isMlir)
};

extern const Format kGraphDefFormat, kGraphDefTextFormat, kMLIRTextFormat,
    kBytecodeFormat;

/// Returns the format that the extension of `path` selects, in either case, or
/// null.
const Format *findFormat(StringRef path);

} // namespace tfgopt

#endif // TFGOPT_DRIVER_FORMATS_H
