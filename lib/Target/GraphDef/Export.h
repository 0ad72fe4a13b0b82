// Writes a valid module as a GraphDef. Failures are reported as diagnostics.

#ifndef TFGOPT_TARGET_GRAPHDEF_EXPORT_H
#define TFGOPT_TARGET_GRAPHDEF_EXPORT_H

#include "Support/Rope.h"

namespace tfgopt {

/// The result borrows weights from the context of `module`.
FailureOr<Rope> exportGraphDef(ModuleOp module);
FailureOr<Rope> exportGraphDefText(ModuleOp module);

} // namespace tfgopt

#endif // TFGOPT_TARGET_GRAPHDEF_EXPORT_H
