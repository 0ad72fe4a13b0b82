#ifndef TFGOPT_DIALECT_DTENSOR_IR_DTENSOR_H
#define TFGOPT_DIALECT_DTENSOR_IR_DTENSOR_H

#include "Support/MLIR.h"

#include "dialects/DTensorDialect.h.inc"

#define GET_ATTRDEF_CLASSES
#include "dialects/DTensorAttributes.h.inc"

#endif // TFGOPT_DIALECT_DTENSOR_IR_DTENSOR_H
