#ifndef TFGOPT_TARGET_GRAPHDEF_FUNCTIONIMPORTER_H
#define TFGOPT_TARGET_GRAPHDEF_FUNCTIONIMPORTER_H

#include "Target/GraphDef/BodyImporter.h"

namespace tfgopt {

/// Appends `proto` to `module` as a `tfg.func`.
FailureOr<tfg::FuncOp> importFunction(const tfgopt_FunctionView *proto,
                                      ImportState &state, ModuleOp module);

} // namespace tfgopt

#endif // TFGOPT_TARGET_GRAPHDEF_FUNCTIONIMPORTER_H
