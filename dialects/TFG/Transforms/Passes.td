// The passes of the tfg dialect, grouped as in lib/Dialect/TFG/Transforms.

include "mlir/Pass/PassBase.td"

// A row of the table of passes and rules, which `--skip`, `--help`, the trace
// and the reference read. In C++ the record `X` is `step::X`.
class TFG_Step<string name> {
  string Name = name;
  code Id = "step::" # NAME;
  // For a rule, the record of its pass.
  string parent = NAME;
  code Pass = "step::" # parent;
  // Whether `--skip` takes the name.
  bit isSkippable = false;
  // Whether the graph lacks the requested interface, or cannot be exported,
  // without it. Bisection always runs such a pass.
  bit isRequired = false;
}

class TFG_Rule<string name, string rewrite> : TFG_Step<name> {
  string summary = rewrite;
  let isSkippable = true;
}

// A pass with no anchor works on every graph and function in the op that it
// runs on, so it may be nested or not.
class TFG_Pass<string name, string anchor = ""> : Pass<name, anchor>, TFG_Step<name> {
  let dependentDialects = ["::tfgopt::tfg::TFGDialect"];
}
class TFG_ModulePass<string name> : TFG_Pass<name, "::mlir::ModuleOp">;

defvar explainOption = Option<"explain", "explain", "bool", "false",
    "Emit a remark for each node that a guard leaves unchanged">;
def TFG_QuietOption
    : Option<"quiet", "quiet", "bool", "false", "Give no remark on what stays">;

// A pass whose rules can be skipped, and can say why they do not apply.
class TFG_RulePass<string name, string anchor = ""> : TFG_Pass<name, anchor> {
  let options = [
    Option<"fastMath", "fast-math", "bool", "false",
           "Allow rewrites that move NaN or Inf, or can cancel catastrophically">,
    explainOption,
    ListOption<"skip", "skip", "std::string", "Rules or passes to turn off">,
    Option<"target", "target", "std::string", "", "The runtimes to optimize for">
  ];
}

// Any rule that is written in Python.
def UserPattern : TFG_Step<"pattern">;

include "TFG/Transforms/Interface.td"
include "TFG/Transforms/Cleanup.td"
include "TFG/Transforms/Rules.td"
include "TFG/Transforms/ControlFlow.td"
include "TFG/Transforms/Functions.td"
include "TFG/Transforms/Attributes.td"
include "TFG/Transforms/Simplify.td"
