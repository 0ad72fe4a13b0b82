#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/Analysis/Calls.h"
#include "Dialect/TFG/Analysis/CodeSize.h"
#include "Dialect/TFG/Analysis/Traversal.h"
#include "Dialect/TFG/IR/LiftedGraph.h"
#include "Dialect/TFG/Rewrite/BodyEditors.h"
#include "Dialect/TFG/Rewrite/SoftPlacement.h"
#include "Dialect/TFG/Transforms/Functions/Functions.h"
#include "Dialect/TFType/Tensors.h"
#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/SetVector.h"

namespace tfgopt {
#define GEN_PASS_DEF_INLINE
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

namespace {

/// The inputs of the decision whether to inline a function.
struct Callee {
  /// The nodes that run when it is called, producers first.
  std::vector<Operation *> nodes;
  int64_t codeSize = 0;
  /// Empty if nothing in the function itself forbids inlining.
  StringRef definitionFailure;
  bool hasWeights = false;
  /// Its own, or that of any function it may run.
  bool hasPrivateState = false;
  /// `definitionFailure`, or else why its number of copies is not allowed.
  StringRef failureReason;
  CopyCount copies;
  /// The one body that all those copies would be in, or null.
  Operation *uniqueCaller = nullptr;
};

class Inliner {
public:
  Inliner(ModuleOp root, RewriteSession &session)
      : module(root), session(session) {
    if (auto list = root->getAttrOfType<ArrayAttr>(attr::kExportedFunctions))
      list.walk([&](SymbolRefAttr symbol) {
        exported.insert(symbol.getRootReference());
      });
  }

  bool run();

private:
  void summarize(tfg::FuncOp function);
  uint64_t decide(tfg::FuncOp function, bool mayGrow);
  bool wouldDuplicateWeights(tfg::FuncOp function);
  DenseSet<Operation *> findRunning(tfg::FuncOp function) const;
  /// Returns null unless the node is a plain call.
  tfg::FuncOp getCallee(Node node) const;
  StringRef findFailureReason(Node call);
  void inlineCall(Node call, tfg::FuncOp callee, GraphEditor &editor,
                  SmallVectorImpl<Node> &worklist);
  bool inlineInto(tfg::FuncOp function);

  ModuleAnalysis module;
  RewriteSession &session;
  DenseMap<Operation *, Callee> callees;
  DenseSet<StringAttr> exported;
  /// The functions that a node which stays refers to.
  DenseSet<Operation *> stillUsed;
  BodyEditors editors{module};
  SoftPlacement placement{module};
};

} // namespace

//===----------------------------------------------------------------------===//
// Deciding
//===----------------------------------------------------------------------===//

tfg::FuncOp Inliner::getCallee(Node node) const {
  if (node.getInfo() && !node.has(trait::Calls))
    return {};
  SmallVector<tfg::FuncOp, 2> functions =
      getCallees(node, *module.getSymbols());
  return functions.empty() ? tfg::FuncOp() : functions.front();
}

/// TensorFlow runs what the results need, and the ops that it knows as
/// stateful. An unknown op may be one.
DenseSet<Operation *> Inliner::findRunning(tfg::FuncOp function) const {
  DenseSet<Operation *> running;
  addFanIn(function.getReturn(), running);
  for (Node node : getNodes(function.getBlock())) {
    auto called = node.getInfo() ? tfg::FuncOp() : getCallee(node);
    if (node.getInfo() ? node.getInfo()->isStateful
                       : !called || called.getIsStateful())
      addFanIn(node.getOperation(), running);
  }
  return running;
}

static bool holdsWeights(Node node) {
  if (!node.has(trait::Constant))
    return false;
  Attribute value = node.getAttr("value");
  if (auto encoded = dyn_cast_or_null<tf_type::TensorProtoAttr>(value))
    return encoded.getValue().size() >= tf_type::kMinBlobSize;
  if (isa_and_nonnull<DenseResourceElementsAttr>(value))
    return true;
  std::optional<Tensor> tensor = Tensor::fromAttr(value);
  return tensor && size_t(getStoredBytes(*tensor)) >= tf_type::kMinBlobSize;
}

void Inliner::summarize(tfg::FuncOp function) {
  Callee summary;
  DenseSet<Operation *> running = findRunning(function);
  for (Operation *op : getTopologicalOrder(function.getBlock())) {
    Node node = Node::getIfNode(op);
    if (!node || !running.contains(op))
      continue;
    summary.nodes.push_back(op);
    summary.codeSize += estimateCodeSize(op);
    summary.hasWeights |= holdsWeights(node);
    summary.hasPrivateState |= hasPrivateState(node);
    // TensorFlow may itself inline those, once for each node that names them.
    module.getCallGraph().forEachCallee(node, [&](tfg::FuncOp used) {
      summary.hasPrivateState |= callees[used].hasPrivateState;
    });
    // The order of its outputs is not known, or whether it runs.
    if (!node.getInfo() && !getCallee(node))
      summary.definitionFailure =
          "the function has an op that TensorFlow does not know";
    if (isV1ControlFlow(node) || op->getNumRegions())
      summary.definitionFailure =
          "the function has TF1 control flow or regions";
    if (node.getAttr<StringAttr>("shared_name") && hasPrivateState(node))
      summary.definitionFailure =
          "the function has a resource that is found by name";
  }
  for (unsigned i = 0; i < function.getNumInputs(); ++i)
    if (mayBeRef(function.getInput(i)))
      summary.definitionFailure = "the function takes a ref";

  auto noInline = function->getAttrOfType<BoolAttr>("tf._noinline");
  if (noInline && noInline.getValue())
    summary.definitionFailure = "the function is marked _noinline";
  else if (isMarkedForCompiler(function))
    summary.definitionFailure =
        "the function is marked for XLA, or as a known implementation";
  else if (module.mayRecurse(function))
    summary.definitionFailure =
        "the function is recursive, or is called from one that is";
  else if (function.getGradient() && module.getEffects().differentiates)
    summary.definitionFailure = "the function has a gradient of its own";
  callees[function] = std::move(summary);
}

/// Empty if nothing in the call itself forbids inlining.
StringRef Inliner::findFailureReason(Node call) {
  auto isSet = [&](StringRef name) {
    auto text = call.getAttr<StringAttr>(name);
    return text && !text.empty();
  };
  auto isBlockingAttr = [](NamedAttribute attr) {
    return attr.getName().strref().starts_with("_") &&
           !isAnnotation(attr.getName()) &&
           attr.getName() != attr::kLowerCall &&
           attr.getName() != attr::kDevice;
  };
  auto hasBlockingAttrs = [&](tf_type::FuncAttr callee) {
    return llvm::any_of(callee.getAttrs(), isBlockingAttr);
  };
  if (call.isFed())
    return "the call is fed";
  bool isMarked =
      isLoweredByTensorFlow(call)
          ? llvm::any_of(call->getRawDictionaryAttrs(), isBlockingAttr)
          : editors.of(call).hasForeignAttrs(call);
  // `config_proto` only tunes Grappler, and tf.function always sets it.
  if (isMarked || isSet("config") || isSet("executor_type") ||
      llvm::any_of(getCalleeAttrs(call), hasBlockingAttrs))
    return "the call is marked _noinline, or for XLA, a TPU or another "
           "executor";
  if (isLoweredByTensorFlow(call))
    return "";
  // A node that loses its GPU must not inherit another device from the call.
  DeviceKind inner = placement.getDeviceKind(getCallee(call));
  DeviceKind outer = classifyDevice(call.getDevice());
  if (inner == DeviceKind::Other ||
      (outer == DeviceKind::Other &&
       !call.getDevice().contains_insensitive("cpu:")) ||
      (inner == DeviceKind::DefaultGpu && outer != DeviceKind::DefaultGpu &&
       !call.getDevice().empty()))
    return "the function's preferred devices would become required; "
           "--clear-devices removes them";
  return "";
}

/// Equal constants merge again if they end up in one body, on one device and
/// with no control edge from a branch or loop.
bool Inliner::wouldDuplicateWeights(tfg::FuncOp function) {
  const Callee &summary = callees[function];
  if (!summary.hasWeights)
    return false;
  return !summary.uniqueCaller || module.getEffects().mutatesTensors ||
         editors.of(cast<tfg::FuncOp>(summary.uniqueCaller).getBlock())
             .getDependencies()
             .hasV1ControlFlow() ||
         !llvm::all_equal(llvm::map_range(module.getUsers(function),
                                          std::mem_fn(&Node::getDevice)));
}

static bool isFetched(Node call) {
  return isLiftedGraph(*call->getBlock()) &&
         llvm::any_of(call->getUsers(), llvm::IsaPred<tfg::ReturnOp>);
}

/// The function's callers have been decided. Returns the number of nodes that
/// its copies add.
uint64_t Inliner::decide(tfg::FuncOp function, bool mayGrow) {
  CopyCount copies;
  llvm::SmallSetVector<Operation *, 2> uniqueCallers;
  for (Node user : module.getUsers(function)) {
    auto caller = dyn_cast<tfg::FuncOp>(user->getParentOp());
    if (!caller || caller.getGeneric() || !getCallee(user) ||
        !findFailureReason(user).empty()) {
      // An edited body is checked separately, once its calls are inlined.
      if (!caller || caller.getGeneric())
        stillUsed.insert(function);
      if (uniqueCallers.insert(function))
        copies.addCall({});
      continue;
    }
    const Callee &outer = callees[caller];
    bool isCallerInlined = outer.failureReason.empty() && outer.copies.count;
    uniqueCallers.insert(isCallerInlined ? outer.uniqueCaller : caller);
    copies.addCall(isCallerInlined ? outer.copies : CopyCount());
  }

  Callee &summary = callees[function];
  summary.copies = copies;
  summary.uniqueCaller =
      uniqueCallers.size() == 1 ? uniqueCallers.front() : nullptr;
  summary.failureReason = summary.definitionFailure;
  if (exported.contains(function.getSymNameAttr()))
    summary.failureReason =
        "the function is exported, so a copy would only add nodes";
  if (copies.count <= 1 || !summary.failureReason.empty())
    return 0;
  if (summary.hasWeights && llvm::all_of(module.getUsers(function), isFetched))
    summary.failureReason =
        "equal signatures share the function and its weights; "
        "choose one with --signature to get a flat graph";
  else if (wouldDuplicateWeights(function))
    summary.failureReason = "the function's weights would be duplicated";
  else if (summary.hasPrivateState)
    summary.failureReason = "the function's calls share a seeded generator";
  else if (!mayGrow)
    summary.failureReason = "the graph would grow too much";
  else
    return copies.getGrowth(summary.codeSize + function.getNumInputs());
  return 0;
}

//===----------------------------------------------------------------------===//
// Inlining
//===----------------------------------------------------------------------===//

static Node copyForCaller(Node node, OpBuilder &builder, IRMapping &mapping) {
  if (!node.has(trait::OptionalInput) || !node.matchesSignature())
    return Node(builder.clone(*node.getOperation(), mapping));
  // It cannot be fed in a function, and must not become an input of the graph.
  Node copy = createForwarder(builder, node->getLoc(),
                              builder.getStringAttr(node.getName()),
                              node->getOperand(0), node.getControlInputs());
  mapping.map(node->getResults(), copy->getResults());
  return copy;
}

/// A call depends on all its inputs, and its outputs on all its effects.
/// Control edges keep that true of the inlined nodes; later passes drop the
/// needless ones. A call that TensorFlow lowers has neither dependency.
void Inliner::inlineCall(Node call, tfg::FuncOp callee, GraphEditor &editor,
                         SmallVectorImpl<Node> &worklist) {
  // Nested calls would otherwise make names as long as the nesting is deep.
  constexpr size_t kMaxPrefix = 200;
  StringRef prefix = call.getName().take_front(kMaxPrefix);
  // TensorFlow rejects such a name in a graph.
  if (prefix.empty() || prefix.starts_with("_"))
    prefix = "call";
  auto makeName = [&](const Twine &name) {
    return editor.makeUniqueName(prefix + "/" + name);
  };
  auto gather = [&](ArrayRef<Value> tokens,
                    StringRef name) -> SmallVector<Value, 1> {
    if (tokens.size() <= 1)
      return SmallVector<Value, 1>(tokens);
    return {
        editor.createForwarder(call, makeName(name), {}, tokens).getToken()};
  };

  bool isStrict = !isLoweredByTensorFlow(call);
  if (isStrict)
    placement.dropDefaultGpu(callee);
  // Not every op has a kernel for the call's GPU.
  bool inheritsDevice =
      !call.getDevice().empty() &&
      !(isStrict && classifyDevice(call.getDevice()) == DeviceKind::DefaultGpu);
  SmallVector<Value> controls, operands;
  for (Value operand :
       isStrict ? OperandRange(call->getOperands()) : call.getControlInputs()) {
    if (editor.isEffectFree(operand))
      continue;
    operands.push_back(editor.getOrCreateToken(operand, call));
    if (tf_type::isControl(operand.getType()))
      controls.push_back(operand);
  }
  SmallVector<Value, 1> started = gather(operands, "inputs_ready");
  // In a branch or loop, even pure nodes must not run unless the call does.
  bool gatesAll = !isStrict || editor.getDependencies().hasV1ControlFlow();
  SmallVector<Value, 1> mayCompute =
      gatesAll ? started : gather(controls, "may_start");

  IRMapping mapping;
  for (auto [i, input] : llvm::enumerate(call.getInputs())) {
    Node argument = editor.createForwarder(call, makeName("input_" + Twine(i)),
                                           input, mayCompute);
    mapping.map(callee.getInput(i), argument->getResult(0));
    mapping.map(callee.getInputToken(i), argument.getToken());
  }

  SmallVector<Node> copies;
  OpBuilder builder(call.getOperation());
  for (Operation *op : callees[callee].nodes) {
    Node copy = copies.emplace_back(copyForCaller(Node(op), builder, mapping));
    NamedAttrList attrs(copy->getRawDictionaryAttrs());
    attrs.set(attr::kName, makeName(copy.getName()));
    attrs.erase(attr::kColocation);
    // TensorFlow checks these in a graph, but never did against this call.
    attrs.erase(attr::kOutputShapes);
    if (copy.getDevice().empty() && inheritsDevice)
      attrs.set(attr::kDevice, call->getAttr(attr::kDevice));
    copy->setDiscardableAttrs(attrs.getDictionary(builder.getContext()));
  }
  SmallVector<Value, 1> effects(started);
  for (Node copy : copies) {
    // A cycle, which TensorFlow rejects, or a default leaves operands unmapped.
    for (OpOperand &operand : copy->getOpOperands())
      operand.set(mapping.lookupOrDefault(operand.get()));
    if (!copy.isPure() || (gatesAll && copy->getNumOperands() == 0))
      copy->insertOperands(copy->getNumOperands(), started);
    if (!copy.isPure()) {
      if (isStrict)
        effects.push_back(copy.getToken());
      worklist.push_back(copy);
    }
    editor.notifyInserted(copy);
  }

  tfg::ReturnOp terminator = callee.getReturn();
  auto map = [&](Value value) { return mapping.lookup(value); };
  llvm::append_range(effects,
                     llvm::map_range(getControlOperands(terminator), map));
  SmallVector<Value> outputs =
      llvm::map_to_vector(getDataOperands(terminator), map);
  SmallVector<Value, 1> finished = gather(effects, "finished");

  bool isFetched = editor.isFetched(call);
  StringAttr name = builder.getStringAttr(call.getName());
  Node replacementNode = editor.createForwarder(
      call, name, isFetched ? ArrayRef(outputs) : ArrayRef<Value>(), finished);
  for (auto [i, output] : llvm::enumerate(outputs))
    output = isFetched
                 ? replacementNode->getResult(i)
                 : editor
                       .createForwarder(call, makeName("output_" + Twine(i)),
                                        output, isStrict ? finished : started)
                       ->getResult(0);
  editor.replace(call, outputs, replacementNode.getToken(), replacementNode);
}

bool Inliner::inlineInto(tfg::FuncOp function) {
  GraphEditor &editor = editors.of(function.getBlock());
  CallGraph &calls = module.getCallGraph();
  SmallVector<Node> worklist;
  auto keepCallees = [&](Node node) {
    calls.forEachCallee(node,
                        [&](tfg::FuncOp used) { stillUsed.insert(used); });
  };
  // In a function, the stateful nodes of a call that never runs would start to.
  std::optional<DenseSet<Operation *>> running;
  if (!isLiftedGraph(function.getBlock()))
    running = findRunning(function);
  editor.visitUsersFirst([&](Node node) {
    if (running && !running->contains(node.getOperation()))
      keepCallees(node);
    else if (!node.has(trait::Pure))
      worklist.push_back(node);
  });
  while (!worklist.empty()) {
    Node node = worklist.pop_back_val();
    if (!node->getBlock())
      continue;
    if (tfg::FuncOp callee = getCallee(node)) {
      StringRef failureReason = findFailureReason(node);
      if (failureReason.empty())
        failureReason = callees[callee].failureReason;
      if (failureReason.empty()) {
        inlineCall(node, callee, editor, worklist);
        continue;
      }
      session.notifyMatchFailure(step::Inline, node,
                                 /*reportByDefault=*/exported.empty(),
                                 failureReason);
    }
    keepCallees(node);
  }
  return editor.getEditCount();
}

bool Inliner::run() {
  auto functions =
      llvm::make_filter_range(module.getCallersFirst(), [](Operation *op) {
        return isa<tfg::FuncOp>(op) && !cast<tfg::FuncOp>(op).getGeneric();
      });
  for (Operation *op : llvm::reverse(functions))
    if (!module.getUsers(cast<tfg::FuncOp>(op)).empty())
      summarize(cast<tfg::FuncOp>(op));
  auto decideAll = [&](bool mayGrow) {
    uint64_t growth = 0;
    for (Operation *op : functions)
      growth =
          llvm::SaturatingAdd(growth, decide(cast<tfg::FuncOp>(op), mayGrow));
    return growth;
  };
  // All or none: growth up to the limit would raise the next run's limit.
  // Exported functions all stay, and would each get a copy.
  if (decideAll(true) > uint64_t(20'000 + 4 * module.getNumNodes()) ||
      !exported.empty())
    decideAll(false);

  // Callers go first, so each node is copied once, to its final location.
  bool changed = false;
  for (Operation *op : functions) {
    auto function = cast<tfg::FuncOp>(op);
    if (module.getUsers(function).empty() || stillUsed.contains(op) ||
        !module.areAllCallersKnown(function))
      changed |= inlineInto(function);
  }
  return changed;
}

bool tfgopt::inlineCalls(ModuleOp module, RewriteSession &session) {
  bool mayHaveCalls = false;
  forEachNode(module, [&](Node node) {
    mayHaveCalls |= !node.getInfo() || node.has(trait::Calls);
  });
  return mayHaveCalls && Inliner(module, session).run();
}

namespace {
struct InlinePass : SessionPass<tfgopt::impl::InlineBase<InlinePass>> {
  using SessionPass::SessionPass;
  void rewrite(RewriteSession &session) override {
    inlineCalls(getOperation(), session);
  }
};
} // namespace
