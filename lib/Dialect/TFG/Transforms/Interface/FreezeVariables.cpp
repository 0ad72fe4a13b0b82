#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/Analysis/Calls.h"
#include "Dialect/TFG/Analysis/Variables.h"
#include "Dialect/TFG/IR/LiftedGraph.h"
#include "Dialect/TFG/Rewrite/BodyEditors.h"
#include "Dialect/TFG/Transforms/Functions/Functions.h"
#include "Dialect/TFG/Transforms/Interface/Interface.h"
#include "Dialect/TFG/Transforms/Simplify/Simplify.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/ADT/SetVector.h"

namespace tfgopt {
#define GEN_PASS_DEF_FREEZEVARIABLES
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

static ElementsAttr getValue(Node variableOp) {
  return variableOp->getAttrOfType<ElementsAttr>(attr::kVariableValue);
}

static bool canFreeze(const VariableGroup &group) {
  if (group.escapingUse || !llvm::all_of(group.variableOps, getValue))
    return false;
  Type type = getValue(group.variableOps.front()).getElementType();
  auto agrees = [&](Node node) {
    auto stated = node.getAttr<TypeAttr>("dtype");
    return !stated ||
           tf_type::getDType(stated.getValue()) == tf_type::getDType(type);
  };
  return llvm::all_of(group.reads, agrees) &&
         llvm::all_of(group.variableOps, [&](Node variableOp) {
           return agrees(variableOp) &&
                  getValue(variableOp).getElementType() == type;
         });
}

//===----------------------------------------------------------------------===//
// Replacing variables and reads
//===----------------------------------------------------------------------===//

static void changeType(Node node, StringRef type) {
  replaceNode(node, type, node.getInputs(), node->getAttrDictionary());
}

static void replaceByConstant(Node node, ElementsAttr value,
                              ValueRange controls = {}) {
  NamedAttrList attrs;
  attrs.set("dtype", TypeAttr::get(value.getElementType()));
  attrs.set("value", value);
  replaceNode(node, "Const", controls, attrs);
}

/// The handle that `read` takes is already the variable's value.
static void replaceRead(Node read, GraphEditor &editor) {
  Builder builder(read.getContext());
  SmallVector<Value> inputs = read.getInputs();
  NamedAttrList attrs;
  auto replaceBy = [&](tfop::Id id) {
    const OpInfo &info = getOpInfo(id);
    deriveInputAttrs(info, inputs, /*explicitAttrs=*/{}, attrs);
    replaceNode(read, info.name, inputs, attrs);
  };
  // A constant in a TF1 loop or branch needs an edge that puts it there.
  auto getAnchor = [&] { return editor.getOrCreateToken(inputs[0], read); };

  if (read.is(tfop::ReadVariableOp))
    return replaceBy(tfop::Identity);
  if (read.is(tfop::VariableShape)) {
    attrs.set("out_type",
              TypeAttr::get(getElementTypeOrSelf(read->getResult(0))));
    return replaceBy(tfop::Shape);
  }
  if (!read.has(trait::ReadsVariable)) {
    auto yes = DenseElementsAttr::get(
        RankedTensorType::get({}, builder.getI1Type()), true);
    return replaceByConstant(read, yes, getAnchor());
  }

  if (read.is(tfop::ResourceGatherNd))
    return replaceBy(tfop::GatherNd);
  auto batchDims = read.getAttr<IntegerAttr>("batch_dims");
  int32_t axis = batchDims ? batchDims.getValue().getLimitedValue(255) : 0;
  if (axis)
    attrs.set("batch_dims", batchDims);
  auto constant = DenseElementsAttr::get(
      RankedTensorType::get({}, builder.getI32Type()), axis);
  inputs.push_back(
      editor
          .createConstant(read, editor.makeUniqueName(read.getName() + "/axis"),
                          constant, getAnchor())
          ->getResult(0));
  replaceBy(tfop::GatherV2);
}

//===----------------------------------------------------------------------===//
// Retyping what passed the handles on
//===----------------------------------------------------------------------===//

namespace {

/// Makes attributes agree with the values that were handles.
class Retyper {
public:
  explicit Retyper(const DenseSet<Value> &frozen) : frozen(frozen) {}

  void update(Node node);
  void update(tfg::FuncOp function);

private:
  /// A handle's shape says nothing of its variable's.
  void forgetShapes(Operation *op, StringRef name, ValueRange values);
  DictionaryAttr forgetHandle(DictionaryAttr attrs, Value value);

  const DenseSet<Value> &frozen;
};

} // namespace

void Retyper::forgetShapes(Operation *op, StringRef name, ValueRange values) {
  auto list = op->getAttrOfType<ArrayAttr>(name);
  if (!list || list.size() != values.size())
    return;
  SmallVector<Attribute> shapes(list.getValue());
  for (auto [shape, value] : llvm::zip(shapes, values))
    if (frozen.contains(value))
      shape = tf_type::ShapeAttr::of(value.getType());
  op->setAttr(name, ArrayAttr::get(op->getContext(), shapes));
}

DictionaryAttr Retyper::forgetHandle(DictionaryAttr attrs, Value value) {
  if (!frozen.contains(value))
    return attrs;
  NamedAttrList kept;
  if (Attribute name = attrs.get(attr::kArgName))
    kept.set(attr::kArgName, name);
  return kept.getDictionary(value.getContext());
}

void Retyper::update(Node node) {
  Builder builder(node.getContext());
  auto setTypes = [&](ArrayRef<ArgInfo> args, ValueRange values) {
    for (const ArgInfo &arg : args) {
      unsigned length = *getArgLength(
          arg, [&](StringRef name) { return node.getAttr(name); });
      ValueRange own = values.take_front(length);
      values = values.drop_front(length);
      if (llvm::none_of(own, [&](Value v) { return frozen.contains(v); }))
        continue;
      auto types = llvm::map_to_vector(
          own, [](Value value) { return getElementTypeOrSelf(value); });
      node->setAttr(arg.typeAttr, arg.isTypeList
                                      ? builder.getTypeArrayAttr(types)
                                      : Attribute(TypeAttr::get(types[0])));
    }
  };
  if (node.getInfo()) {
    setTypes(node.getInfo()->inputs, node.getInputs());
    setTypes(node.getInfo()->outputs, node.getOutputs());
  }
  forgetShapes(node.getOperation(), "output_shapes", node.getOutputs());
  node.removeAttrs([](NamedAttribute attr) {
    return llvm::is_contained<StringRef, StringRef>(
        {attr::kOutputShapes, attr::kFullType, "_read_only_resource_inputs",
         "_handle_dtypes", "_handle_shapes"},
        attr.getName());
  });
}

void Retyper::update(tfg::FuncOp function) {
  SmallVector<Value> inputs;
  SmallVector<DictionaryAttr> inputAttrs, resultAttrs;
  for (unsigned i = 0; i < function.getNumInputs(); ++i) {
    inputs.push_back(function.getInput(i));
    inputAttrs.push_back(forgetHandle(function.getInputAttrs(i), inputs[i]));
  }
  SmallVector<Type> results(function.getResultTypes());
  for (auto [i, type] : llvm::enumerate(results)) {
    Value result = function.getReturn()->getOperand(i);
    resultAttrs.push_back(forgetHandle(function.getOutputAttrs(i), result));
    if (frozen.contains(result))
      type = result.getType();
  }
  function.setInputAttrs(inputAttrs);
  function.setAllResultAttrs(resultAttrs);
  function.setFunctionType(FunctionType::get(
      function.getContext(), function.getBlock().getArgumentTypes(), results));
  forgetShapes(function, attr::kInputShapes, inputs);
  // These only say which handles cannot be equal.
  function.removeResourceArgUniqueIdsKeysAttr();
  function.removeResourceArgUniqueIdsValuesAttr();
}

/// When TensorFlow lowers a While, a handle that the body returns directly is
/// invariant, even if it is returned at another index. Makes each such body say
/// so, since values would move. Returns the handles of the bodies that may also
/// run without lowering, where they do move.
static DenseSet<Value> makeLoopHandlesInvariant(ModuleOp root,
                                                ModuleAnalysis &module) {
  DenseSet<Value> ambiguous;
  for (auto body : root.getOps<tfg::FuncOp>()) {
    auto isLoweredLoop = [&](Node user) {
      if (!user.has(trait::WhileLike) || !isLoweredByTensorFlow(user))
        return false;
      auto callees = getCallees(user, *module.getSymbols());
      return callees.size() == 2 && callees[1] == body;
    };
    ArrayRef<Node> users = module.getUsers(body);
    if (llvm::none_of(users, isLoweredLoop))
      continue;
    bool isAlwaysLowered = module.areAllCallersKnown(body) &&
                           !module.mayBeCompiled(body) &&
                           llvm::all_of(users, isLoweredLoop);
    tfg::ReturnOp terminator = body.getReturn();
    DenseSet<Value> returned(llvm::from_range, terminator->getOperands());
    for (unsigned i = 0; i < body.getNumInputs(); ++i) {
      Value handle = body.getInput(i);
      if (!isResource(handle) || !returned.contains(handle) ||
          terminator->getOperand(i) == handle)
        continue;
      if (isAlwaysLowered)
        terminator->setOperand(i, handle);
      else
        ambiguous.insert(handle);
    }
  }
  return ambiguous;
}

/// Returns the functions that were changed.
static DenseSet<Operation *> freezeReadOnly(ModuleOp root) {
  ModuleAnalysis module(root);
  DenseSet<Value> ambiguous = makeLoopHandlesInvariant(root, module);
  std::vector<VariableGroup> groups = findVariableGroups(module);
  llvm::erase_if(groups, [&](const VariableGroup &group) {
    return !canFreeze(group) || llvm::any_of(group.handles, [&](Value handle) {
      return ambiguous.contains(handle);
    });
  });

  DenseSet<Value> frozen;
  llvm::SetVector<Operation *> forwardingOps, functions;
  for (const VariableGroup &group : groups) {
    Type type = tf_type::getUnrankedType(
        getValue(group.variableOps.front()).getElementType());
    for (Value handle : group.handles) {
      if (isa<tf_type::ResourceType>(getElementTypeOrSelf(handle)))
        for (Operation *user : handle.getUsers())
          forwardingOps.insert(user);
      if (Operation *producer = handle.getDefiningOp())
        forwardingOps.insert(producer);
      functions.insert(handle.getParentBlock()->getParentOp());
      handle.setType(type);
      frozen.insert(handle);
    }
  }
  DenseSet<Operation *> replaced;
  for (const VariableGroup &group : groups)
    for (Node node : llvm::concat<const Node>(group.variableOps, group.reads))
      replaced.insert(node.getOperation());

  Retyper retyper(frozen);
  for (Operation *function : functions)
    if (!getGraphVersion(function))
      retyper.update(cast<tfg::FuncOp>(function));
  forwardingOps.remove_if(
      [&](Operation *op) { return !isNode(op) || replaced.contains(op); });
  for (Operation *op : forwardingOps)
    retyper.update(Node(op));
  // RefSwitch becomes Switch, and so on.
  for (Operation *op : forwardingOps)
    if (Node node(op); node.has(trait::RefVariant))
      changeType(node, getBaseVariant(*node.getInfo()).name);

  BodyEditors editors(module);
  for (const VariableGroup &group : groups) {
    for (Node variableOp : group.variableOps)
      replaceByConstant(variableOp, getValue(variableOp));
    for (Node read : group.reads)
      replaceRead(read, editors.of(read));
  }
  return {functions.begin(), functions.end()};
}

//===----------------------------------------------------------------------===//
// After freezing
//===----------------------------------------------------------------------===//

/// Marks those of `functions` that are now pure as stateless, with their calls.
static void dropStatefulness(ModuleOp root, DenseSet<Operation *> functions) {
  ModuleAnalysis module(root);
  DenseSet<Operation *> pure;
  for (Operation *op : llvm::reverse(module.getCallersFirst())) {
    auto function = dyn_cast<tfg::FuncOp>(op);
    if (!function || !isEditable(function.getBlock()))
      continue;
    bool isPure = true, changed = functions.contains(op);
    for (Node node : getNodes(function.getBlock())) {
      if (node.isPure())
        continue;
      auto callees = getCallees(node, *module.getSymbols());
      bool callsPure = !callees.empty() && llvm::all_of(callees, [&](auto f) {
        return pure.contains(f);
      });
      isPure &= callsPure;
      if (!changed || !callsPure || !node.getInfo() || node.isFed() ||
          !node.getInfo()->isStateful)
        continue;
      changeType(node, getStatelessVariant(*node.getInfo()).name);
    }
    if (isPure)
      pure.insert(op);
    if (isPure && changed)
      function.setIsStateful(false);
  }
}

/// Moves into each function the constants that only its calls use, if those are
/// all fetched. Inlined, each call would need its own copy to fold them.
static void moveWeightsIntoSignatures(ModuleOp root, tfg::FuncOp lifted) {
  ModuleAnalysis module(root);
  GraphEditor graph(lifted.getBlock(), module);
  for (auto function : root.getOps<tfg::FuncOp>()) {
    ArrayRef<Node> calls = module.getUsers(function);
    if (calls.size() < 2 || !module.areAllCallersKnown(function) ||
        !llvm::all_of(calls, [&](Node call) {
          return call.has(trait::Calls) && graph.isFetched(call);
        }))
      continue;
    GraphEditor body(function.getBlock(), module);
    auto builder = OpBuilder::atBlockBegin(&function.getBlock());
    for (auto [i, argument] : llvm::enumerate(calls.front().getInputs())) {
      Node weights = Node::producing(argument);
      unsigned position = i;
      if (!weights.has(trait::Constant) || !weights.isPure() ||
          weights->getNumOperands() ||
          size_t(llvm::range_size(weights->getUses())) != calls.size() ||
          !llvm::all_of(calls, [&](Node call) {
            return call->getOperand(position) == weights->getResult(0);
          }))
        continue;
      StringAttr name = body.makeUniqueName(weights.getName());
      Node copy(builder.clone(*weights.getOperation()));
      copy->removeAttr(attr::kColocation);
      copy.setName(name);
      function.getInput(i).replaceAllUsesWith(copy->getResult(0));
      function.getInputToken(i).replaceAllUsesWith(copy.getToken());
    }
  }
}

static SmallVector<Node> findValuedVariables(ModuleOp module) {
  SmallVector<Node> variableOps;
  forEachNode(module, [&](Node node) {
    if (node.has(trait::HoldsVariable) && getValue(node))
      variableOps.push_back(node);
  });
  return variableOps;
}

namespace {
struct FreezeVariablesPass
    : tfgopt::impl::FreezeVariablesBase<FreezeVariablesPass> {
  using Base::Base;

  /// Returns true if any variable was frozen.
  bool freeze() {
    DenseSet<Operation *> changed = freezeReadOnly(getOperation());
    if (!changed.empty())
      dropStatefulness(getOperation(), changed);
    return !changed.empty();
  }

  LogicalResult simplifyQuietly(const RewriteOptions &options) {
    // Later passes emit again the remarks that still apply.
    ScopedDiagnosticHandler quiet(&getContext(), [](Diagnostic &diagnostic) {
      return success(diagnostic.getSeverity() != DiagnosticSeverity::Error);
    });
    OpPassManager pm(ModuleOp::getOperationName());
    pm.addPass(createSimplifyWithOptions(options));
    if (!options.isSkipped(step::Prune))
      pm.addPass(createPrune({.keepInterface = true}));
    return runPipeline(pm, getOperation());
  }

  void runOnOperation() override {
    // A frozen flag may decide the branch that writes another variable.
    constexpr int kMaxRounds = 4;
    ModuleOp module = getOperation();
    MLIRContext *context = &getContext();
    RewriteOptions merged = options;
    if (failed(parsePassOption(context, skip, merged.skip)))
      return signalPassFailure();
    if (tfg::FuncOp lifted = findLiftedGraph(module)) {
      if (freeze()) {
        RewriteSession session(merged);
        session.runStep(step::MergeFunctions, context,
                        [&] { return mergeFunctions(module); });
        moveWeightsIntoSignatures(module, lifted);
        session.runStep(step::TrimSignatures, context,
                        [&] { return trimSignatures(module); });
      }
      for (int round = 0; simplify && round < kMaxRounds &&
                          !findValuedVariables(module).empty();
           ++round) {
        if (failed(simplifyQuietly(merged)))
          return signalPassFailure();
        if (!freeze())
          break;
      }
    }
    for (Node variableOp : findValuedVariables(module))
      variableOp->removeAttr(attr::kVariableValue);
  }

  RewriteOptions options;
};
} // namespace

std::unique_ptr<Pass>
tfgopt::createFreezeVariablesWithOptions(const RewriteOptions &options,
                                         bool simplify) {
  auto pass = std::make_unique<FreezeVariablesPass>(
      FreezeVariablesOptions{.simplify = simplify});
  pass->options = {.target = options.target, .skip = options.skip};
  return pass;
}
