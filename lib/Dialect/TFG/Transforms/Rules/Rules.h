// The rules of each pass in this directory that `tfg-simplify` applies.

#ifndef TFGOPT_DIALECT_TFG_TRANSFORMS_RULES_RULES_H
#define TFGOPT_DIALECT_TFG_TRANSFORMS_RULES_RULES_H

#include "Dialect/TFG/Rewrite/RewriteDriver.h"

namespace tfgopt {

ArrayRef<Rule> getConstantFoldingRules();
ArrayRef<Rule> getAlgebraRules();
ArrayRef<Rule> getLayoutRules();
ArrayRef<Rule> getSliceRules();
ArrayRef<Rule> getConvolutionRules();
ArrayRef<Rule> getWeightRules();
ArrayRef<Rule> getSparseRules();
ArrayRef<Rule> getParallelMatMulRules();

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_TRANSFORMS_RULES_RULES_H
