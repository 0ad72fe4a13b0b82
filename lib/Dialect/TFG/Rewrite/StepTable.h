// The table of passes and rules. dialects/TFG/Transforms has its records.

#ifndef TFGOPT_DIALECT_TFG_REWRITE_STEPTABLE_H
#define TFGOPT_DIALECT_TFG_REWRITE_STEPTABLE_H

#include "Support/Record.h"

namespace tfgopt {

namespace step {
#define GET_Id_DECL
#include "dialects/StepTable.inc"
} // namespace step

/// The fields are those of `TFG_Step` in Passes.td.
struct StepInfo {
  step::Id id;
  StringLiteral name;
  step::Id pass;
  bool isSkippable, isRequired;
  TFGOPT_RECORD(name, isSkippable)
};

/// Returns all rows, indexed by their `id`.
ArrayRef<StepInfo> getStepTable();

inline const StepInfo &getStepInfo(step::Id id) { return getStepTable()[id]; }

/// Returns null if no pass or rule is named `name`.
const StepInfo *lookupStep(StringRef name);

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_REWRITE_STEPTABLE_H
