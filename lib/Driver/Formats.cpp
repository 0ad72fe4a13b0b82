#include "Driver/Formats.h"

#include "Target/GraphDef/Export.h"
#include "Target/MLIR/Bytecode.h"
#include "Target/MLIR/MLIRFile.h"

using namespace tfgopt;

const Format tfgopt::kGraphDefFormat{".pb", false, exportGraphDef};
const Format tfgopt::kGraphDefTextFormat{".pbtxt", false, exportGraphDefText};
const Format tfgopt::kMLIRTextFormat{".mlir", true, exportMLIRText};
const Format tfgopt::kBytecodeFormat{".mlirbc", true, exportBytecode};

const Format *tfgopt::findFormat(StringRef path) {
  for (const Format *format : {&kGraphDefFormat, &kGraphDefTextFormat,
                               &kMLIRTextFormat, &kBytecodeFormat})
    if (path.ends_with_insensitive(format->extension))
      return format;
  return nullptr;
}
