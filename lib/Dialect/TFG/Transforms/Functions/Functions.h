// The passes of this directory that other passes run as steps. Each returns
// whether it changed anything.

#ifndef TFGOPT_DIALECT_TFG_TRANSFORMS_FUNCTIONS_FUNCTIONS_H
#define TFGOPT_DIALECT_TFG_TRANSFORMS_FUNCTIONS_FUNCTIONS_H

#include "Dialect/TFG/Rewrite/RewriteDriver.h"

namespace tfgopt {

bool inlineCalls(ModuleOp module, RewriteSession &session);
bool trimSignatures(ModuleOp module);
bool mergeFunctions(ModuleOp module);

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_TRANSFORMS_FUNCTIONS_FUNCTIONS_H
