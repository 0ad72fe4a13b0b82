// What is known about TensorFlow's ops beyond their signatures, which are in the
// generated OpRegistry.td. An op with no record has unknown effects and shapes,
// and is left alone.

include "registry/OpRecord.td"
include "llvm/TableGen/SearchableTable.td"

def Kind : GenericEnum { let FilterClass = "Trait"; }
def Id : GenericEnum { let FilterClass = "TFOp"; }

def OpSemanticsTable : GenericTable {
  let FilterClass = "TFOp";
  let CppTypeName = "OpSemantics";
  let Fields = ["Name", "Id", "Traits"];
  string TypeOf_Id = "code";
  string TypeOf_Traits = "code";
}

def OpFunctionsTable : GenericTable {
  let FilterClass = "TFOp";
  let CppTypeName = "OpFunctions";
  let Fields = ["Id", "ShapeFunction", "Kernel"];
  string TypeOf_Id = "code";
  string TypeOf_ShapeFunction = "code";
  string TypeOf_Kernel = "code";
}

include "registry/ops/All.td"
