// Calls runTransformOnGraph as a C++ user would; see run-transform.test.

#include "Dialect/TFG/IR/Node.h"
#include "Driver/Model.h"

#include "mlir/Pass/Pass.h"

using namespace tfgopt;

namespace {

using Action = std::function<LogicalResult(Node)>;

/// Applies an action to each node.
struct NodePass : PassWrapper<NodePass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(NodePass)
  explicit NodePass(Action action) : action(std::move(action)) {}

  void runOnOperation() override {
    forEachNode(getOperation(), [&](Node node) {
      if (failed(action(node)))
        signalPassFailure();
    });
  }

  Action action;
};

} // namespace

static constexpr StringLiteral kGraph = R"(
  node { name: "call" op: "work" }
  library { function {
    signature { name: "work" }
    node_def { name: "step" op: "NoOp" }
  } })";

static constexpr StringLiteral kDebugInfo = R"(
  files: "net.py"
  traces { key: "step@work" value { file_line_cols { line: 7 func: "build" } } }
)";

static void run(StringRef title, StringRef input, ArrayRef<Action> actions) {
  std::vector<PassFactory> passes;
  for (const Action &action : actions)
    passes.push_back([=] { return std::make_unique<NodePass>(action); });
  std::string graph = input.str();
  llvm::Error error = runTransformOnGraph(graph, passes, kDebugInfo);

  llvm::outs() << title << ": " << (graph == input ? "untouched" : "replaced")
               << '\n';
  if (error)
    llvm::outs() << "error: " << llvm::toString(std::move(error)) << '\n';
  else
    llvm::cantFail(Model::load({graph, nullptr}, ""))
        .getModule()
        .print(llvm::outs());
}

int main() {
  auto setAttr = [](StringRef name, auto make) -> Action {
    return [=](Node node) {
      Builder builder(node->getContext());
      node->setAttr(name, make(builder));
      return success();
    };
  };
  Action mark =
      setAttr("_seen", [](Builder &b) { return b.getBoolAttr(true); });
  Action spoil =
      setAttr("_map", [](Builder &b) { return b.getDictionaryAttr({}); });
  Action notifyMatchFailure = [](Node node) -> LogicalResult {
    if (node.getName() == "step")
      return node->emitError("is not welcome");
    return success();
  };
  Action failSilently = [](Node) { return failure(); };

  run("success", kGraph, {mark});
  run("pass failure", kGraph, {mark, notifyMatchFailure});
  run("silent failure", kGraph, {failSilently});
  run("export failure", kGraph, {spoil});
  run("import failure", "node { name: 'lonely' }", {mark});
}
