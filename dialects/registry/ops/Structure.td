// Constants, inputs, calls and control flow. The shape analysis itself follows
// values through Switch, Merge and functions.

def Const : PureOp<"constant", "", [Constant]>;
def NoOp : PureOp<"", "", [GathersControl]>;
def Identity : PureOp<"forward", "reshape", [IdentityLike]>;
def IdentityN : PureOp<"forward", "", [IdentityLike]>;
def StopGradient : PureOp<"forward", "", [IdentityLike, BlocksGradient]>;
def PreventGradient : PureOp<"forward", "", [IdentityLike, BlocksGradient]>;

foreach op = ["CopyToMesh", "CopyToMeshGrad", "Relayout", "RelayoutLike"] in
  def op : TFOp<[ChangesLayout], "unchanged">;

def Placeholder : TFOp<[RequiredInput], "fromAttr">;
def PlaceholderV2 : TFOp<[RequiredInput], "fromAttr">;
def PlaceholderWithDefault : TFOp<[OptionalInput], "fromAttr">;

def PartitionedCall : TFOp<[Calls]>;
def StatefulPartitionedCall : TFOp<[Calls]>;
def SymbolicGradient : TFOp<[Differentiates]>;
foreach prefix = ["", "Stateless"] in {
  def prefix # If : TFOp<[ConditionalLike]>;
  def prefix # Case : TFOp<[ConditionalLike]>;
  def prefix # While : TFOp<[WhileLike]>;
}

foreach ref = ["", "Ref"] in {
  def ref # Switch : TFOp<[SwitchLike]>;
  def ref # Merge : TFOp<[MergeLike]>;
  def ref # Enter : TFOp<[EntersFrame], "forward">;
  def ref # Exit : TFOp<[ExitsFrame], "forward">;
  def ref # NextIteration : TFOp<[AdvancesIteration], "forward">;
}
def _SwitchN : TFOp<[SwitchLike]>;
def _XlaMerge : TFOp<[MergeLike]>;
def LoopCond : TFOp<[ControlsLoop], "unchanged">;
def ControlTrigger : TFOp<[IgnoresDeadness]>;
foreach op = ["Send", "Recv", "_Send", "_Recv", "_HostSend", "_HostRecv"] in
  def op : TFOp<[SendRecv]>;
