// The passes of this directory that other passes run as steps.

#ifndef TFGOPT_DIALECT_TFG_TRANSFORMS_CONTROLFLOW_CONTROLFLOW_H
#define TFGOPT_DIALECT_TFG_TRANSFORMS_CONTROLFLOW_CONTROLFLOW_H

#include "Dialect/TFG/Rewrite/RewriteDriver.h"

namespace tfgopt {

void foldSwitches(GraphEditor &editor, RewriteSession &session);

// These two need a module whose control flow is in region form.
void simplifyLoops(ModuleOp module);
/// Returns whether any TensorArray became a TensorList.
bool convertTensorArrays(ModuleOp module, RewriteSession &session);

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_TRANSFORMS_CONTROLFLOW_CONTROLFLOW_H
