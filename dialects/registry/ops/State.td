// Variables, tables, random numbers and other effects.

foreach op = ["InplaceAdd", "InplaceSub", "InplaceUpdate", "_ParallelConcatUpdate"] in
  def op : TFOp<[MutatesInput]>;

def Variable : TFOp<[HoldsVariable], "legacyVariable">;
def VariableV2 : TFOp<[HoldsVariable], "fromAttr">;
def VarHandleOp : TFOp<[HoldsVariable], "varHandle">;

foreach version = ["", "V2"] in {
  foreach op = ["HashTable", "MutableHashTable", "MutableHashTableOfTensors",
                "MutableDenseHashTable"] in
    def op # version : TFOp<[HoldsTable]>;
  foreach op = ["InitializeTable", "InitializeTableFromTextFile",
                "LookupTableImport"] in
    def op # version : TFOp<[FillsTable]>;
}
def InitializeTableFromDataset : TFOp<[FillsTable]>;

foreach op = ["Restore", "RestoreSlice", "RestoreV2"] in
  def op : TFOp<[ReadsCheckpoint]>;

def ReadVariableOp : TFOp<[ReadsVariable], "readVariable">;
def ResourceGather : TFOp<[ReadsVariable], "resourceGather">;
def ResourceGatherNd : TFOp<[ReadsVariable]>;
def VariableShape : TFOp<[ReadsVariable], "variableShape">;
def VarIsInitializedOp : TFOp<[], "scalar">;
def IsVariableInitialized : TFOp<[], "scalar">;
def Assign : TFOp<[], "assign">;
def AssignAdd : TFOp<[], "unchanged">;
def AssignSub : TFOp<[], "unchanged">;

def RandomUniform : TFOp<[RandomOp, UnitUniformRandom], "getShapeFromOperand<0>">;
foreach op = ["RandomStandardNormal", "RandomUniformInt", "TruncatedNormal"] in
  def op : TFOp<[RandomOp], "getShapeFromOperand<0>">;

def Assert : TFOp<[DebugOp]>;
def PrintV2 : TFOp<[DebugOp]>;
foreach op = ["CheckNumerics", "CheckNumericsV2", "Print"] in
  def op : TFOp<[DebugOp], "unchanged">;
// These have records so that passes can name them.
def AssignVariableOp : TFOp<[]>;
def RefIdentity : TFOp<[]>;
