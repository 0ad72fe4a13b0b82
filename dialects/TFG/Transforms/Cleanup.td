// Passes that remove or reorder nodes without changing any computation. Most
// work on functions, so lift the graph first.

def Prune : TFG_ModulePass<"tfg-prune"> {
  let summary = "Remove the nodes and functions that the fetches do not need";
  let description = [{
    The lifted graph keeps the fan-in of its fetches and fed nodes, and the
    nodes that fill the lookup tables it reads; those become control results, so
    that other passes keep them and their names. A library function keeps the
    fan-in of its results and of every node that may have an effect. A graph
    that is not lifted keeps all its nodes.

    A function stays if something that stays refers to it, if it is the
    gradient of one that stays or the registered gradient of a node that stays,
    or if it has the same `api_implements`.

    ```diff
      tfg.func @_mlir_lifted_graph(%x: !f32) -> (!f32) {
    -   %unused:2 = Abs(%x) name("unused") : (!f32) -> (!f32)
        %y:2 = Neg(%x) name("y") : (!f32) -> (!f32)
        return(%y) : !f32
      }
    ```
  }];
  let options = [
    Option<"keepInterface", "keep-interface", "bool", "false",
           "Keep all Placeholders and table initializers, needed or not">
  ];
  let isSkippable = true;
  let isRequired = true;
}

def RemoveIdentities : TFG_Pass<"tfg-remove-identities"> {
  let summary = "Bypass Identity and the ops like it";
  let description = [{
    Users take the node's input, and its control inputs. The node stays if it

    - is fetched, or is a control result;
    - reads a ref variable, or the output of an unknown op, which may be one;
    - has control users and follows a Switch, a call or an optional input;
    - moves its tensor to another device;
    - has an attribute that tfgopt does not know, such as one for XLA or a TPU;
    - has control inputs that a user cannot take (Merge, a call, a `return`), or
      that would multiply the edges;
    - is an IdentityN that makes one tensor wait for another's effects;
    - changes a gradient, in a library function or with `--keep-variables`.

    ```diff
      tfg.func @f(%x: !f32) -> (!f32) {
    -   %copy:2 = Identity(%x) name("copy") : (!f32) -> (!f32)
    -   %y:2 = Neg(%copy) name("y") : (!f32) -> (!f32)
    +   %y:2 = Neg(%x) name("y") : (!f32) -> (!f32)
        return(%y) : !f32
      }
    ```
  }];
  let isSkippable = true;
}

def SimplifyControlEdges : TFG_Pass<"tfg-simplify-control-edges"> {
  let summary = "Remove NoOps and control edges that order nothing";
  let description = [{
    Removes a control edge that is repeated, that a short path of other edges
    implies, or whose source is always live and depends on no effect. A pure
    node with only control users becomes a NoOp, and a NoOp is bypassed unless
    that adds edges. No path is followed through Merge, a loop's boundary or a
    call. A function's control result goes if it is repeated or orders nothing.

    ```diff
      tfg.func @f(%x: !f32) -> (!f32) {
        %a:2 = Abs(%x) name("a") : (!f32) -> (!f32)
    -   %y:2 = Neg(%a) [%a#1] name("y") : (!f32) -> (!f32)
    +   %y:2 = Neg(%a) name("y") : (!f32) -> (!f32)
        return(%y) : !f32
      }
    ```
  }];
  let isSkippable = true;
}

def MergeConstants : TFG_Pass<"tfg-merge-constants"> {
  let summary = "Merge constants with equal values, however large";
  let description = [{
    The constants must have the same device and control inputs. Large tensors
    are read in full only if samples of them match.

    ```diff
      tfg.func @f() -> (!i32) {
        %a:2 = Const name("a") {value = dense<7> : tensor<i32>} : () -> (!i32)
    -   %b:2 = Const name("b") {value = dense<7> : tensor<i32>} : () -> (!i32)
    -   %y:2 = Mul(%a, %b) name("y") : (!i32, !i32) -> (!i32)
    +   %y:2 = Mul(%a, %a) name("y") : (!i32, !i32) -> (!i32)
        return(%y) : !i32
      }
    ```
  }];
  let isSkippable = true;
}

def CSE : TFG_Pass<"tfg-cse"> {
  let summary = "Merge pure nodes that differ only in name";
  let description = [{
    The order of control inputs, and of the two inputs of a commutative op, does
    not matter. Equal Switches and loop invariants merge too. A fetched name moves
    to the node that stays. Nothing is merged if any node overwrites a tensor in place.

    ```diff
      tfg.func @f(%x: !f32) -> (!f32) {
        %a:2 = Sin(%x) name("a") : (!f32) -> (!f32)
    -   %b:2 = Sin(%x) name("b") : (!f32) -> (!f32)
    -   %y:2 = Mul(%a, %b) name("y") : (!f32, !f32) -> (!f32)
    +   %y:2 = Mul(%a, %a) name("y") : (!f32, !f32) -> (!f32)
        return(%y) : !f32
      }
    ```
  }];
  let isSkippable = true;
}

def StripDebug : TFG_Pass<"tfg-strip-debug"> {
  let summary = "Remove Assert, CheckNumerics and Print";
  let description = [{
    A node with an output becomes an Identity of its first input, and one without
    keeps only its control edges.

    ```diff
      tfg.func @f(%x: !f32) -> (!f32) {
    -   %y:2 = CheckNumerics(%x) name("y") {message = "x"} : (!f32) -> (!f32)
    +   %y:2 = Identity(%x) name("y") {T = f32} : (!f32) -> (!f32)
        return(%y) : !f32
      }
    ```
  }];
}

def ClearDevices : TFG_Pass<"tfg-clear-devices"> {
  let summary = "Remove devices and colocations";
  let description = [{
    Removes the requested device, the assigned device and `_class` from every node.

    ```diff
    - %x:2 = Placeholder device("/GPU:0") name("x") {_class = ["loc:@w"]} : () -> (!f32)
    + %x:2 = Placeholder name("x") : () -> (!f32)
    ```
  }];
}

def Toposort : TFG_Pass<"tfg-toposort"> {
  let summary = "Order nodes so that producers come before their users";
  let description = [{
    Keeps the present order where it can. Edges from NextIteration to Merge are
    ignored.

    ```diff
    + %x:2 = Placeholder name("x") : () -> (!f32)
      %y:2 = Neg(%x) name("y") : (!f32) -> (!f32)
    - %x:2 = Placeholder name("x") : () -> (!f32)
    ```
  }];
  let isSkippable = true;
}

def NameCompress : TFG_Pass<"tfg-name-compress"> {
  let summary = "Give short names to the nodes, arguments and results of functions";
  let description = [{
    Fed, fetched and input nodes keep their names, as do variables, tables,
    initializers and other nodes that are found by name. Colocations follow the new names.

    ```diff
    - tfg.func @f(%input: !f32 {tfg.name = "input"}) -> (!f32 {tfg.name = "output"}) {
    -   %activation:2 = Relu(%input) name("activation") : (!f32) -> (!f32)
    -   return(%activation) : !f32
    + tfg.func @f(%A: !f32 {tfg.name = "A"}) -> (!f32 {tfg.name = "B"}) {
    +   %c:2 = Relu(%A) name("C") : (!f32) -> (!f32)
    +   return(%c) : !f32
      }
    ```
  }];
}
