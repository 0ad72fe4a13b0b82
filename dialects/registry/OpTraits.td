// What passes may assume about an op. See ops/ for who has which.

#ifndef TFGOPT_OP_TRAITS_TD
#define TFGOPT_OP_TRAITS_TD

// Where the records become ops of the tf dialect, MLIR has defined these names.
#ifndef OP_BASE
class Trait;
// Has no effect, and its outputs depend on its inputs and attributes alone.
// TensorFlow's `is_stateful` does not tell: it is false for Assign and ReadFile.
def Pure : Trait;
// Has one output, each element of which comes from the elements at the same
// place in the broadcast inputs.
def Elementwise : Trait;
// f(f(x)) is exactly x.
def Involution : Trait;
// f(f(x)) is exactly f(x).
def Idempotent : Trait;
#endif

// Gives its `value` attribute.
def Constant : Trait;
// Gives each input as the output of the same number.
def IdentityLike : Trait;
// Changes the gradient that TensorFlow derives, but not the value.
def BlocksGradient : Trait;
// Gives its first input, laid out anew on the devices of a DTensor mesh.
def ChangesLayout : Trait;
// Exists only to gather control edges.
def GathersControl : Trait;
// Must be fed.
def RequiredInput : Trait;
// May be fed, and otherwise gives its input.
def OptionalInput : Trait;
// Overwrites the buffer of an input that is not a ref.
def MutatesInput : Trait;
// Holds a variable, or a lookup table that must be filled before it is read.
def HoldsVariable : Trait;
def HoldsTable : Trait;
// Fills the table that is its first input.
def FillsTable : Trait;
def ReadsCheckpoint : Trait;

// TF1 control flow. Each edge is live or dead, and belongs to a loop's frame.
// Exactly one output is live.
def SwitchLike : Trait;
// Runs when any one data input is live.
def MergeLike : Trait;
def EntersFrame : Trait;
def ExitsFrame : Trait;
def AdvancesIteration : Trait;
def ControlsLoop : Trait;
// Runs even if its inputs are dead.
def IgnoresDeadness : Trait;
// Passes a tensor, or its deadness, between devices.
def SendRecv : Trait;

// Reads a variable, or draws random numbers. Neither changes what any other node
// sees, so the node may go if nothing uses it.
def ReadsVariable : Trait;
def RandomOp : Trait;
// Its draws are in [0, 1), and have the shape that its first input spells.
def UnitUniformRandom : Trait;
// Only checks or prints. If it has an output, that is its first input.
def DebugOp : Trait;
// Calls the function `f` with its inputs.
def Calls : Trait;
// Derives the gradient of a function when the graph runs.
def Differentiates : Trait;
// Calls one of its branch functions, chosen by its first input.
def ConditionalLike : Trait;
// Calls `body` on its inputs, over and over.
def WhileLike : Trait;

// Algebra and layout.
// x + y, x / y on floats, and x + bias.
def Adds : Trait;
def Divides : Trait;
def AddsBias : Trait;
// f(-x) is exactly f(x).
def Even : Trait;
// On floats, gives no number below zero.
def NonNegative : Trait;
// May give other values for -0 than for +0, as 1 / x does.
def ReadsSignOfZero : Trait;
// Gives exactly the same for both.
def IgnoresSignOfZero : Trait;
// Gives the elements of its first input, in order, in another shape.
def Reshapes : Trait;
// Gives its first input unchanged whenever the shape is unchanged.
def NoOpIfSameShape : Trait;
// Even with constant inputs, only the kernel can tell the output's shape.
def DataDependentShape : Trait;
// A convolution or matrix product: linear in an input and in its weights.
def Contraction : Trait;
// FusedBatchNorm, in any version.
def NormalizesBatch : Trait;
// TensorFlow's fused kernels can apply it.
def FusableActivation : Trait;

// A trait of each op whose name matches `regex`, with or without a record.
class Family<string regex> : Trait { string pattern = regex; }
def TensorArrayOp : Family<"^TensorArray">;
def StackOp : Family<"^Stack">;
def ReadsTable : Family<"^LookupTableFind">;
def CallsPython : Family<"PyFunc">;
def WritesSummary : Family<"Summary">;
def ReadsInputPipeline : Family<"^(IteratorGetNext|QueueDequeue)">;
// Stands for an argument or result of a function inside TensorFlow's runtime.
def FunctionBoundary : Family<"^_(Arg|Retval)$">;
// Is internal to TensorFlow's runtime, and unknown to other consumers.
def PrivateOp : Family<"^_">;
// Is the op without this prefix, on refs.
def RefVariant : Family<"^Ref">;
// Is the op without this prefix, for functions that have no state.
def StatelessVariant : Family<"^Stateless(If|Case|While)$">;

#endif // TFGOPT_OP_TRAITS_TD
