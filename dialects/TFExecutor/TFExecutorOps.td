#ifndef TFGOPT_TF_EXECUTOR_OPS_TD
#define TFGOPT_TF_EXECUTOR_OPS_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"

def TFExecutor_Dialect : Dialect {
  let name = "tf_executor";
  let cppNamespace = "::tfgopt::tf_executor";
  let summary = "Graphs of tf ops, with control edges";
  let description = [{
    Holds what one sequence of `tf` ops cannot: TF1 control flow, and effects
    that run only when certain nodes are fetched.

    ```mlir
    %y = tf_executor.graph {
      %done = tf_executor.island wraps "tf.NoOp"() : () -> ()
      %neg, %ctl = tf_executor.island(%done) wraps "tf.Neg"(%x)
          : (tensor<f32>) -> tensor<f32>
      tf_executor.fetch %neg : tensor<f32>
    }
    ```
  }];
  let useDefaultTypePrinterParser = 1;
}

def TFExecutor_Control : TypeDef<TFExecutor_Dialect, "Control"> {
  let mnemonic = "control";
  let summary = "control token";
}

def TFExecutor_Token : TypeDef<TFExecutor_Dialect, "Token"> {
  let mnemonic = "token";
  let summary = "the link between the two halves of a NextIteration";
}

defvar TFExecutor_Controls = Variadic<TFExecutor_Control>;
def TFExecutor_TensorOrControl : AnyTypeOf<[AnyTensor, TFExecutor_Control]>;

class TFExecutor_Op<string mnemonic, list<Trait> traits = []>
    : Op<TFExecutor_Dialect, mnemonic, traits>;

class TFExecutor_NodeOp<string mnemonic, list<Trait> traits = []>
    : TFExecutor_Op<mnemonic, [HasParent<"GraphOp">] # traits> {
  let hasCustomAssemblyFormat = 1;
}

//===----------------------------------------------------------------------===//
// Structure
//===----------------------------------------------------------------------===//

def TFExecutor_FetchOp : TFExecutor_Op<"fetch", [HasParent<"GraphOp">, Terminator]> {
  let summary = "The results of a graph, and then the nodes that it runs";
  let arguments = (ins Variadic<TFExecutor_TensorOrControl>:$fetches);
  let builders = [OpBuilder<(ins), [{ /* No operands. */ }]>];
  let assemblyFormat = "($fetches^ `:` type($fetches))? attr-dict";
}

def TFExecutor_YieldOp : TFExecutor_Op<"yield", [HasParent<"IslandOp">, Terminator]> {
  let summary = "The outputs of an island";
  let arguments = (ins Variadic<AnyTensor>:$fetches);
  let builders = [OpBuilder<(ins), [{ /* No operands. */ }]>];
  let assemblyFormat = "($fetches^ `:` type($fetches))? attr-dict";
}

def TFExecutor_GraphOp
    : TFExecutor_Op<"graph", [NoRegionArguments, SingleBlockImplicitTerminator<"FetchOp">]> {
  let summary = "Nodes that run when their inputs are there";
  let results = (outs Variadic<AnyTensor>:$results);
  let regions = (region SizedRegion<1>:$nodes);
  let hasCustomAssemblyFormat = 1;
  let hasRegionVerifier = 1;
}

def TFExecutor_IslandOp : TFExecutor_NodeOp<"island", [
    NoRegionArguments, SingleBlockImplicitTerminator<"YieldOp">]> {
  let summary = "A sequence of ops that runs as one node";
  let description = [{ `wraps` is short for an island that yields the results of its one op. }];
  let arguments = (ins TFExecutor_Controls:$controlInputs);
  let results = (outs Variadic<AnyTensor>:$outputs, TFExecutor_Control:$control);
  let regions = (region SizedRegion<1>:$ops);
  let hasRegionVerifier = 1;
}

//===----------------------------------------------------------------------===//
// TF1 control flow
//===----------------------------------------------------------------------===//

def TFExecutor_SwitchOp : TFExecutor_NodeOp<"Switch"> {
  let summary = "Passes its data to one of two outputs";
  let arguments = (ins AnyTensor:$data, AnyTensor:$predicate,
                       TFExecutor_Controls:$controlInputs);
  let results = (outs AnyTensor:$falseOutput, AnyTensor:$trueOutput,
                      TFExecutor_Control:$control);
}

def TFExecutor_SwitchNOp : TFExecutor_NodeOp<"_SwitchN"> {
  let summary = "Passes its data to the output that an index selects";
  let arguments = (ins AnyTensor:$data, AnyTensor:$index,
                       TFExecutor_Controls:$controlInputs, I64Attr:$num_outs);
  let results = (outs Variadic<AnyTensor>:$outputs, TFExecutor_Control:$control);
  let hasVerifier = 1;
}

def TFExecutor_MergeOp : TFExecutor_NodeOp<"Merge"> {
  let summary = "Gives whichever input is live, and its number";
  let arguments = (ins Variadic<TFExecutor_TensorOrControl>:$inputs_and_control);
  let results = (outs AnyTensor:$output, AnyTensor:$value_index,
                      TFExecutor_Control:$control);
  let hasVerifier = 1;
}

def TFExecutor_EnterOp : TFExecutor_NodeOp<"Enter"> {
  let summary = "Passes a value into the frame of a loop";
  let arguments = (ins AnyTensor:$data, TFExecutor_Controls:$controlInputs,
                       StrAttr:$frame_name,
                       DefaultValuedOptionalAttr<BoolAttr, "false">:$is_constant,
                       DefaultValuedOptionalAttr<I64Attr, "10">:$parallel_iterations);
  let results = (outs AnyTensor:$output, TFExecutor_Control:$control);
}

def TFExecutor_ExitOp : TFExecutor_NodeOp<"Exit"> {
  let summary = "Passes a value out of the frame of a loop";
  let arguments = (ins AnyTensor:$data, TFExecutor_Controls:$controlInputs);
  let results = (outs AnyTensor:$output, TFExecutor_Control:$control);
}

def TFExecutor_LoopCondOp : TFExecutor_NodeOp<"LoopCond"> {
  let summary = "Marks the condition of a loop";
  let arguments = (ins AnyTensor:$input, TFExecutor_Controls:$controlInputs);
  let results = (outs AnyTensor:$output, TFExecutor_Control:$control);
}

def TFExecutor_NextIterationSourceOp : TFExecutor_NodeOp<"NextIteration.Source"> {
  let summary = "Gives what the previous iteration passed to its Sink";
  let results = (outs AnyTensor:$output, TFExecutor_Token:$token,
                      TFExecutor_Control:$control);
  let hasCustomAssemblyFormat = 0;
  let assemblyFormat = "`:` type($output) attr-dict";
  let hasVerifier = 1;
}

def TFExecutor_NextIterationSinkOp : TFExecutor_NodeOp<"NextIteration.Sink"> {
  let summary = "Passes a value to the next iteration";
  let arguments = (ins TFExecutor_Token:$token, AnyTensor:$input,
                       TFExecutor_Controls:$controlInputs);
  let hasCustomAssemblyFormat = 0;
  let assemblyFormat = [{
    `[` $token `]` $input (`,` $controlInputs^)? `:` type($input) attr-dict
  }];
  let hasVerifier = 1;
}

def TFExecutor_ControlTriggerOp : TFExecutor_NodeOp<"ControlTrigger"> {
  let summary = "Runs after its inputs, even if they are dead";
  let arguments = (ins TFExecutor_Controls:$controlInputs);
  let results = (outs TFExecutor_Control:$control);
}

#endif // TFGOPT_TF_EXECUTOR_OPS_TD
