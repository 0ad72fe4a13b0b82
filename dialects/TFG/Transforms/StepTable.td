// The table of passes and rules, for lib/Dialect/TFG/Rewrite/StepTable.h.

include "TFG/Transforms/Passes.td"
include "llvm/TableGen/SearchableTable.td"

def Id : GenericEnum { let FilterClass = "TFG_Step"; }

def kSteps : GenericTable {
  let FilterClass = "TFG_Step";
  let CppTypeName = "StepInfo";
  let Fields = ["Id", "Name", "Pass", "isSkippable", "isRequired"];
  string TypeOf_Id = "code";
  string TypeOf_Pass = "code";
}
