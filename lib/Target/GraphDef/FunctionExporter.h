#ifndef TFGOPT_TARGET_GRAPHDEF_FUNCTIONEXPORTER_H
#define TFGOPT_TARGET_GRAPHDEF_FUNCTIONEXPORTER_H

#include "Target/GraphDef/BodyExporter.h"

namespace tfgopt {

/// Returns `function` as a binary FunctionDef.
FailureOr<Rope> exportFunction(tfg::FuncOp function, ExportState &state);

} // namespace tfgopt

#endif // TFGOPT_TARGET_GRAPHDEF_FUNCTIONEXPORTER_H
