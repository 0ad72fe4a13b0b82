#ifndef TFGOPT_CONVERSION_TFPASSES_H
#define TFGOPT_CONVERSION_TFPASSES_H

#include "Dialect/TF/IR/TF.h"
#include "Dialect/TFExecutor/TFExecutor.h"
#include "Dialect/TFG/IR/TFG.h"
#include "OpRegistry/OpInfo.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace tfgopt {

#define GEN_PASS_DECL
#include "dialects/TFPasses.h.inc"

#define GEN_PASS_REGISTRATION
#include "dialects/TFPasses.h.inc"

} // namespace tfgopt

#endif // TFGOPT_CONVERSION_TFPASSES_H
