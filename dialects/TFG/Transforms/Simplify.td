// The pass that runs the others to a fixed point.

def Simplify : TFG_RulePass<"tfg-simplify"> {
  let summary = "Run the simplification and function passes until none changes anything";
  let description = [{
    Runs the passes that `--skip` takes, except `tfg-cut-feeds` and `tfg-toposort`,
    each under its own conditions. Of `tfg-prune`, it runs only the removal of
    unused functions. The passes on the library run only if this pass runs on the
    module.

    ```diff
      tfg.func @f(%x: !f32) -> (!f32) {
    -   %copy:2 = Identity(%x) name("copy") : (!f32) -> (!f32)
    -   %y:2 = Mul(%copy, %x) name("y") : (!f32, !f32) -> (!f32)
    +   %y:2 = Square(%x) name("y") {T = f32} : (!f32) -> (!f32)
        return(%y) : !f32
      }
    ```
  }];
  let isSkippable = true;
}
