#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/Analysis/Calls.h"
#include "Dialect/TFG/Analysis/DependencyInfo.h"
#include "Dialect/TFG/ControlFlow/Conversion.h"
#include "Dialect/TFG/ControlFlow/Lowering.h"
#include "Dialect/TFG/IR/NameTable.h"
#include "Dialect/TFG/Rewrite/SoftPlacement.h"
#include "Dialect/TFG/Transforms/Cleanup/Cleanup.h"
#include "Dialect/TFG/Transforms/ControlFlow/ControlFlow.h"
#include "OpRegistry/Inlining.h"

namespace tfgopt {
#define GEN_PASS_DEF_LOWERCONTROLFLOW
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

namespace {

/// Properties of a graph or function before anything is lowered.
struct Summary {
  /// Why it cannot contain TF1 control flow. Empty if it can.
  StringRef asHost;
  /// Why its nodes cannot move into a caller. Empty if they can.
  StringRef asCallee;
  bool isCopiedTwice = false;
  /// Whether only loops use it, and only as their condition.
  bool isOnlyCondition = true;
};

class ControlFlowLowering {
public:
  explicit ControlFlowLowering(ModuleOp root) : root(root), module(root) {}

  void run();

private:
  void summarize(Operation *body);
  /// Empty if the node can be lowered. Its copies get the same answer.
  StringRef findFailureReason(Node node);
  void normalizePredicates(Operation *body);

  ModuleOp root;
  ModuleAnalysis module;
  SoftPlacement placement{module};
  DenseMap<Operation *, Summary> summaries;
  llvm::StringSet<> frameNames;
};

} // namespace

static Block &getBlock(Operation *body) { return body->getRegion(0).front(); }

/// Returns the graph or function that the node is in.
static Operation *getHost(Node node) {
  Operation *op = node.getOperation();
  while (!isa<ModuleOp>(op->getParentOp()))
    op = op->getParentOp();
  return op;
}

static bool isForAnotherExecutor(Node node) {
  auto executor = node.getAttr<StringAttr>("executor_type");
  return (executor && !executor.empty()) ||
         isMarkedForCompiler(node.getOperation(), /*prefix=*/"") ||
         node->hasAttr("_replication_info");
}

static bool hasTruthValue(Type type) {
  return llvm::is_contained({DType::Bool, DType::Float, DType::Double,
                             DType::Int8, DType::Int16, DType::Int32,
                             DType::Int64, DType::UInt8, DType::String},
                            tf_type::getDType(type));
}

/// Its callers have been summarized.
void ControlFlowLowering::summarize(Operation *body) {
  constexpr StringLiteral kForeign =
      "it is in or shares a function that XLA, a dataset or another executor "
      "may run";
  Summary summary;
  if (auto function = dyn_cast<tfg::FuncOp>(body)) {
    ArrayRef<Node> users = module.getUsers(function);
    summary.isCopiedTwice = users.size() > 1;
    for (Node user : users) {
      Summary caller = summaries.lookup(getHost(user));
      SmallVector<tfg::FuncOp, 2> callees =
          getCallees(user, *module.getSymbols());
      summary.isCopiedTwice |=
          caller.isCopiedTwice || llvm::count(callees, function) > 1;
      summary.isOnlyCondition &= user.has(trait::WhileLike) &&
                                 callees.size() == 2 && callees[1] != function;
      if (!caller.asHost.empty())
        summary.asHost = caller.asHost;
      else if (isForAnotherExecutor(user) ||
               !module.areAllCallersKnown(function))
        summary.asHost = kForeign;
      // With a TF1 loop in it, TensorFlow requires the function's devices.
      else if (user.has(trait::Calls) && !isLoweredByTensorFlow(user) &&
               placement.getDeviceKind(function) != DeviceKind::Available)
        summary.asHost = "it is in a function whose preferred devices would "
                         "become required; --clear-devices removes them";
    }
    if (isMarkedForCompiler(function))
      summary.asHost = kForeign;
    else if (function.getGeneric() || module.mayRecurse(function))
      summary.asHost = "it is in or calls a generic or recursive function";
    if (function.getGradient())
      summary.asCallee = "one of its functions has a gradient of its own";
  }

  forEachNode(body, [&](Node node) {
    if (node->getNumRegions())
      summary.asHost = "its graph or function already has region ops";
    // An inner TF1 branch's effects may be dead, so nothing can depend on them.
    if (isV1ControlFlow(node) || node.has(trait::SendRecv))
      summary.asCallee =
          "one of its functions has TF1 control flow, a Send or a Recv";
    else if (hasPrivateState(node) && node.getAttr("shared_name"))
      summary.asCallee =
          "one of its functions has a resource that is found by name";
    else if (hasPrivateState(node) && summary.isCopiedTwice)
      summary.asCallee = "it shares a seeded generator with another call";
    if (auto frame = node.getAttr<StringAttr>("frame_name"))
      frameNames.insert(frame);
  });
  summaries[body] = summary;
}

StringRef ControlFlowLowering::findFailureReason(Node node) {
  if (StringRef reason = summaries[getHost(node)].asHost; !reason.empty())
    return reason;
  if (getControlFlowKind(node.getOperation()) == ControlFlowKind::For)
    return "only If, Case and While are lowered";
  if (isForAnotherExecutor(node))
    return "it is marked for XLA or a TPU";
  if (node.isFed())
    return "it is fed";
  SmallVector<tfg::FuncOp, 2> callees = getCallees(node, *module.getSymbols());
  if (callees.empty() || llvm::any_of(node.getInputs(), [](Value input) {
        return tf_type::getDType(input.getType()) == DType::Invalid;
      }))
    return "its functions are missing, generic or do not fit its inputs";
  for (tfg::FuncOp callee : callees)
    for (StringRef reason :
         {summaries[callee].asCallee, summaries[callee].asHost})
      if (!reason.empty())
        return reason;
  if (!isLoweredByTensorFlow(node) &&
      llvm::any_of(callees, [&](tfg::FuncOp callee) {
        return placement.getDeviceKind(callee) == DeviceKind::Other;
      }))
    return "its functions' preferred devices would become required; "
           "--clear-devices removes them";

  Type predicate = node.has(trait::WhileLike) ? callees[0].getResultTypes()[0]
                                              : node->getOperand(0).getType();
  if (!hasTruthValue(predicate))
    return "its condition has a dtype that is neither true nor false";
  if (!node.has(trait::WhileLike))
    return "";
  if (!summaries[callees[0]].isOnlyCondition)
    return "its condition is also called for its value";
  auto iterations = node.getAttr<IntegerAttr>("parallel_iterations");
  if (node.getInputs().empty() || !iterations || iterations.getValue().slt(1))
    return "a TF1 loop needs a variable, and parallel_iterations of at least 1";
  return "";
}

/// A Switch takes only a scalar bool, but an If or While takes any tensor,
/// unless it is marked for lowering.
void ControlFlowLowering::normalizePredicates(Operation *body) {
  Block &block = getBlock(body);
  std::unique_ptr<ShapeAnalysis> shapes = module.analyzeShapes(block);
  shapes->inferAll();
  module.recordCalls(block, *shapes);

  bool changed = false;
  auto normalize = [&](Operation *user, StringRef name, bool isScalar) {
    Value value = user->getOperand(0);
    if (tf_type::getDType(value.getType()) == DType::Bool &&
        (isScalar || shapes->getShape(value).hasRank(0)))
      return false;
    OpBuilder builder(user);
    user->setOperand(0, createTruthValue(builder, user->getLoc(), name, value));
    return changed = true;
  };
  Builder builder(root);
  for (Node node : getNodes(block))
    if (getControlFlowKind(node.getOperation()) == ControlFlowKind::If &&
        findFailureReason(node).empty() &&
        normalize(node.getOperation(),
                  node.getName().empty() ? "predicate" : node.getName(),
                  isLoweredByTensorFlow(node)))
      node->setAttr("Tcond", TypeAttr::get(builder.getI1Type()));

  auto function = dyn_cast<tfg::FuncOp>(body);
  if (function && summaries[body].isOnlyCondition) {
    ArrayRef<Node> loops = module.getUsers(function);
    if (llvm::any_of(
            loops,
            [&](Node loop) { return findFailureReason(loop).empty(); }) &&
        normalize(function.getReturn(), "predicate",
                  llvm::all_of(loops, isLoweredByTensorFlow)))
      function.setFunctionType(builder.getFunctionType(
          function.getArgumentTypes(),
          function.getReturn()->getOperand(0).getType()));
  }
  if (changed)
    makeNamesUnique(block);
}

void ControlFlowLowering::run() {
  for (Operation *body : module.getCallersFirst())
    summarize(body);
  auto canHost = [&](Operation *body) {
    return summaries.contains(body) && summaries[body].asHost.empty();
  };
  for (Operation *body :
       llvm::make_filter_range(module.getCallersFirst(), canHost))
    normalizePredicates(body);
  forEachNode(root, [&](Node node) {
    if (getControlFlowKind(node.getOperation()) &&
        !isLoweredByTensorFlow(node) && findFailureReason(node).empty())
      for (tfg::FuncOp callee : getCallees(node, *module.getSymbols()))
        placement.dropDefaultGpu(callee);
  });

  if (convertFunctionsToRegions(root, RegionStyle::Transient,
                                [&](Node node, ArrayRef<tfg::FuncOp>, bool) {
                                  return findFailureReason(node).empty();
                                }))
    pruneFunctions(root);
  for (Operation &body : *root.getBody())
    if (canHost(&body))
      lowerRegionsToSwitches(getBlock(&body), frameNames);

  forEachNode(root, [&](Node node) {
    if (!getControlFlowKind(node.getOperation()))
      return;
    StringRef reason = findFailureReason(node);
    emitRemark(node->getLoc(), "stays functional control flow: ")
        << (reason.empty() ? "the graph would grow too much" : reason);
  });
}

namespace {
struct LowerControlFlowPass
    : tfgopt::impl::LowerControlFlowBase<LowerControlFlowPass> {
  using Base::Base;
  void runOnOperation() override {
    bool hasControlFlow = false;
    forEachNode(getOperation(), [&](Node node) {
      hasControlFlow |= getControlFlowKind(node.getOperation()).has_value();
    });
    if (hasControlFlow)
      ControlFlowLowering(getOperation()).run();
  }
};
} // namespace
