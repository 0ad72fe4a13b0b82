#ifndef TFGOPT_DIALECT_TFG_IR_REGIONOPS_H
#define TFGOPT_DIALECT_TFG_IR_REGIONOPS_H

#include "Dialect/TFG/IR/TFG.h"

#define GET_OP_CLASSES
#include "dialects/TFGRegionOps.h.inc"

#endif // TFGOPT_DIALECT_TFG_IR_REGIONOPS_H
