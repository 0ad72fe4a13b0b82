// The work inside a pass, as MLIR actions. A handler on the context can then
// measure each step or leave it out, as it can a whole pass.

#ifndef TFGOPT_DIALECT_TFG_REWRITE_STEP_H
#define TFGOPT_DIALECT_TFG_REWRITE_STEP_H

#include "Dialect/TFG/Rewrite/GraphEditor.h"
#include "Dialect/TFG/Rewrite/StepTable.h"
#include "mlir/IR/Action.h"

namespace tfgopt {

/// Skipping a step leaves the graph valid and semantically unchanged.
struct Step : tracing::ActionImpl<Step> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Step)
  static constexpr StringLiteral tag = "tfg-step";

  /// A step on the whole module.
  explicit Step(step::Id id) : id(id) {}
  /// A step on one body or, with a `root`, one attempt of a rule.
  Step(step::Id id, const GraphEditor &editor, Node root = {})
      : id(id), editor(&editor), root(root) {}

  void print(raw_ostream &os) const override { os << getStepInfo(id).name; }

  step::Id id;
  const GraphEditor *editor = nullptr;
  Node root;
};

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_REWRITE_STEP_H
