#include "Dialect/TFG/ControlFlow/Conversion.h"

#include "Dialect/TFG/Analysis/Calls.h"
#include "Dialect/TFG/Analysis/CodeSize.h"
#include "Dialect/TFG/Analysis/DependencyInfo.h"
#include "Dialect/TFG/Analysis/ModuleAnalysis.h"
#include "Dialect/TFG/Analysis/Traversal.h"
#include "Dialect/TFG/IR/Dependencies.h"
#include "Dialect/TFG/IR/LiftedGraph.h"
#include "Dialect/TFG/IR/TypeRefinement.h"
#include "mlir/IR/IRMapping.h"

using namespace tfgopt;
using tf_type::FuncAttr;

ArrayRef<BranchAttrNames> tfgopt::getBranchAttrNames(ControlFlowKind kind) {
  static constexpr BranchAttrNames kIf[] = {
      {"then_branch", "then_attrs", "then_region_attrs"},
      {"else_branch", "else_attrs", "else_region_attrs"}};
  static constexpr BranchAttrNames kCase[] = {
      {"branches", "branch_attrs", "region_attrs"}};
  static constexpr BranchAttrNames kWhile[] = {
      {"cond", "cond_attrs", "cond_region_attrs"},
      {"body", "body_attrs", "body_region_attrs"}};
  static constexpr BranchAttrNames kFor[] = {
      {"body", "body_attrs", "region_attrs"}};
  static constexpr ArrayRef<BranchAttrNames> kByKind[] = {kIf, kCase, kWhile,
                                                          kFor};
  return kByKind[int(kind)];
}

namespace {

class RegionBuilder {
public:
  RegionBuilder(Node node, ControlFlowKind kind, RegionStyle style)
      : node(node), kind(kind), style(style), builder(node.getOperation()) {}

  /// Returns false if the node has no region form.
  bool findCallees(ModuleAnalysis &module);
  ArrayRef<tfg::FuncOp> getCallees() const { return functions; }

  /// Replaces the node, and returns the region op.
  Node build();

private:
  bool isLoop() const { return kind >= ControlFlowKind::While; }
  NamedAttrList makeAttrs();
  tfg::RegionAttr preserveAttrs(tfg::FuncOp function);
  void fill(Block &block, tfg::FuncOp function, unsigned index);

  Node node;
  ControlFlowKind kind;
  RegionStyle style;
  OpBuilder builder;
  SmallVector<FuncAttr, 2> calls;
  SmallVector<tfg::FuncOp, 2> functions;
};

} // namespace

static bool isBoolTensor(Type type) {
  return isa<TensorType>(type) && getElementTypeOrSelf(type).isInteger(1);
}

bool RegionBuilder::findCallees(ModuleAnalysis &module) {
  for (const BranchAttrNames &names : getBranchAttrNames(kind)) {
    if (auto list = node.getAttr<ArrayAttr>(names.function))
      llvm::append_range(calls, list.getAsRange<FuncAttr>());
    else
      calls.push_back(node.getAttr<FuncAttr>(names.function));
  }
  for (FuncAttr call : calls) {
    auto function = module.getSymbols()->lookup<tfg::FuncOp>(
        call.getCallee().getRootReference());
    if (!function || function.getGeneric() || function.getGradient() ||
        isMarkedForCompiler(function) || module.mayRecurse(function))
      return false;
    functions.push_back(function);
  }
  if (kind == ControlFlowKind::If)
    return isBoolTensor(node->getOperand(0).getType());
  if (kind == ControlFlowKind::While)
    return isBoolTensor(functions[0].getReturn()->getOperand(0).getType());
  return !functions.empty();
}

tfg::RegionAttr RegionBuilder::preserveAttrs(tfg::FuncOp function) {
  NamedAttrList attrs(function->getAttrDictionary());
  for (StringRef name :
       {"function_type", "arg_attrs", "res_attrs",
        "resource_arg_unique_ids_keys", "resource_arg_unique_ids_values",
        attr::kInputShapes.data()})
    attrs.erase(name);
  // A branch's arguments become captures, which have no attributes.
  SmallVector<Attribute> inputs, outputs;
  for (unsigned i = 0; isLoop() && i < function.getNumInputs(); ++i)
    inputs.push_back(function.getInputAttrs(i));
  for (unsigned i = 0; i < function.getNumOutputs(); ++i)
    outputs.push_back(function.getOutputAttrs(i));
  return builder.getAttr<tfg::RegionAttr>(
      attrs.getDictionary(builder.getContext()), builder.getArrayAttr(inputs),
      builder.getArrayAttr(outputs));
}

NamedAttrList RegionBuilder::makeAttrs() {
  NamedAttrList attrs(node->getRawDictionaryAttrs());
  // These number the operands, which are about to change.
  attrs.erase("_read_only_resource_inputs");
  attrs.erase("_num_original_outputs");
  if (kind == ControlFlowKind::While)
    attrs.set("parallel_iterations",
              getOpInfo(tfop::While)
                  .getAttr(node.getOperation(), "parallel_iterations"));
  if (Attribute shapes = node->getAttr("output_shapes");
      shapes && style == RegionStyle::Transient)
    attrs.set("output_shapes", shapes);

  SmallVector<Attribute> callAttrs, preserved;
  for (auto [call, function] : llvm::zip(calls, functions)) {
    callAttrs.push_back(call.getAttrs());
    preserved.push_back(preserveAttrs(function));
  }
  bool isList = kind == ControlFlowKind::Case;
  for (auto [i, names] : llvm::enumerate(getBranchAttrNames(kind))) {
    attrs.set(names.call,
              isList ? builder.getArrayAttr(callAttrs) : callAttrs[i]);
    attrs.set(names.preserved,
              isList ? builder.getArrayAttr(preserved) : preserved[i]);
  }
  return attrs;
}

void RegionBuilder::fill(Block &block, tfg::FuncOp function, unsigned index) {
  IRMapping mapping;
  unsigned count = function.getNumInputs();
  if (isLoop())
    addLoopArguments(block,
                     llvm::map_to_vector(llvm::seq(count), [&](unsigned i) {
                       return function.getInput(i).getType();
                     }));
  OperandRange operands =
      node.getInputs().take_back(count - (kind == ControlFlowKind::For));
  for (unsigned i = 0; i < count; ++i) {
    Value value = isLoop() ? block.getArgument(i) : operands[i];
    mapping.map(function.getInput(i), value);
    if (!function.getInputToken(i).use_empty())
      mapping.map(function.getInputToken(i), getOrCreateToken(builder, value));
    // A capture has no attributes, so its type must carry what a handle holds.
    if (style == RegionStyle::Transient && kind != ControlFlowKind::For)
      refineSubtypes(operands[i], getHandleData(function.getInputAttrs(i)));
  }

  // TensorFlow runs the fan-in of the results, and the known stateful ops.
  DenseSet<Operation *> running;
  for (Operation &op : function.getBlock())
    if (Node inner = Node::getIfNode(&op); style == RegionStyle::Upstream ||
                                           !inner.getInfo() ||
                                           inner.getInfo()->isStateful)
      addFanIn(&op, running);
  OpBuilder inside(&block, block.end());
  for (Operation &op : function.getBlock().without_terminator())
    if (running.contains(&op))
      inside.clone(op, mapping);
  block.walk([&](Operation *copy) {
    for (OpOperand &operand : copy->getOpOperands())
      operand.set(mapping.lookupOrDefault(operand.get()));
  });
  if (style == RegionStyle::Upstream && node.getNameAttr())
    for (Node copy : getNodes(block))
      if (copy.getNameAttr())
        copy.setName(builder.getStringAttr(copy.getName() + "_tfg_inlined_" +
                                           node.getName() + "_" +
                                           Twine(index)));

  auto map = [&](Value value) { return mapping.lookup(value); };
  auto results =
      llvm::map_to_vector(getDataOperands(function.getReturn()), map);
  auto controls =
      llvm::map_to_vector(getControlOperands(function.getReturn()), map);
  if (kind == ControlFlowKind::While && index == 0)
    setTerminator(block, block.getArguments().take_front(count), controls,
                  results.front());
  else
    setTerminator(block, results, controls);
}

Node RegionBuilder::build() {
  OperandRange inputs =
      isLoop() ? node.getInputs() : node.getInputs().take_front();
  SmallVector<Value> controls = node.getControlInputs();
  // The op depended on an operand even if no branch uses it.
  if (style == RegionStyle::Transient && !isLoop())
    for (auto [i, operand] : llvm::enumerate(node.getInputs().drop_front()))
      if (llvm::all_of(functions, [i = i](tfg::FuncOp f) {
            return f.getInput(i).use_empty();
          }))
        controls.push_back(getOrCreateToken(builder, operand));

  Node region = createRegionOp(
      builder, node->getLoc(), (node.getType() + "Region").str(), inputs,
      controls, node.getOutputs().getTypes(), makeAttrs(), functions.size());
  builder.setInsertionPoint(region.getOperation());
  for (auto [i, function] : llvm::enumerate(functions))
    fill(region->getRegion(i).front(), function, i);
  replaceNode(node, region);
  return region;
}

/// Walks over regions recurse, and a capture costs a node at each level.
static bool isNestedTooDeeply(Node node) {
  constexpr unsigned kMaxDepth = 256;
  unsigned depth = 0;
  for (Operation *op = node->getParentOp(); isNode(op); op = op->getParentOp())
    ++depth;
  return depth >= kMaxDepth;
}

/// Returns the code size added by copying each function into every control-flow
/// op that uses it.
static uint64_t estimateSizeOfCopies(ModuleAnalysis &module) {
  DenseMap<Operation *, CopyCount> copies;
  uint64_t growth = 0;
  for (Operation *body : module.getCallersFirst()) {
    CopyCount own = copies.lookup(body);
    growth = llvm::SaturatingAdd(
        growth, own.getGrowth(estimateCodeSize(body->getRegion(0).front())));
    forEachNode(body, [&](Node node) {
      if (getControlFlowKind(node.getOperation()))
        for (tfg::FuncOp callee : getCallees(node, *module.getSymbols()))
          copies[callee].addCall(own);
    });
  }
  return growth;
}

size_t tfgopt::convertFunctionsToRegions(
    ModuleOp root, RegionStyle style,
    function_ref<bool(Node, ArrayRef<tfg::FuncOp>, bool isShared)>
        shouldConvert) {
  ModuleAnalysis module(root);
  // Functions that nested ops share could be copied exponentially often.
  int64_t budget = 100'000 + 8 * module.getNumNodes();
  // All or none: copies up to the limit would only make a huge module.
  std::optional<bool> copiesFit;
  auto mayCopy = [&] {
    if (!copiesFit)
      copiesFit = estimateSizeOfCopies(module) <= uint64_t(budget);
    return *copiesFit;
  };
  size_t count = 0;
  DenseSet<Operation *> movedFunctions;
  SmallVector<Node> worklist;
  auto addCandidates = [&](Operation *op) {
    forEachNode(op, [&](Node node) {
      if (!node->getNumRegions() && getControlFlowKind(node.getOperation()))
        worklist.push_back(node);
    });
  };

  // A copy of a node is not, while the function that has the original stays.
  auto isLastUser = [&](Node node, tfg::FuncOp callee) {
    Node original = module.getUsers(callee).front();
    return original == node ||
           movedFunctions.contains(original->getParentOfType<tfg::FuncOp>());
  };

  // Callers go first, so each body is copied once, to its final location.
  for (Operation *body : module.getCallersFirst()) {
    auto function = dyn_cast<tfg::FuncOp>(body);
    if ((function && function.getGeneric()) || movedFunctions.contains(body))
      continue;
    addCandidates(body);
    while (!worklist.empty()) {
      Node node = worklist.pop_back_val();
      RegionBuilder builder(node, *getControlFlowKind(node.getOperation()),
                            style);
      if (budget < 0 || isNestedTooDeeply(node) || !builder.findCallees(module))
        continue;
      ArrayRef<tfg::FuncOp> callees = builder.getCallees();
      bool isShared = llvm::any_of(callees, [&](tfg::FuncOp callee) {
        return module.getUsers(callee).size() != 1 ||
               !module.areAllCallersKnown(callee) ||
               llvm::count(callees, callee) != 1 || !isLastUser(node, callee);
      });
      if (!shouldConvert(node, callees, isShared) || (isShared && !mayCopy()))
        continue;
      for (tfg::FuncOp callee : callees) {
        // A body with one user moves, and only its copies add code size.
        budget -= isShared ? estimateCodeSize(callee.getBlock())
                           : callee.getBlock().getOperations().size();
        if (!isShared && style == RegionStyle::Transient)
          movedFunctions.insert(callee);
      }
      addCandidates(builder.build().getOperation());
      ++count;
    }
  }
  // Their names are then free for the functions that the regions become.
  for (Operation *function : movedFunctions)
    function->erase();
  return count;
}

bool tfgopt::editAsRegions(ModuleOp module, function_ref<void()> edit) {
  DenseMap<Block *, bool> hasV1;
  auto holdsV1 = [&](Block &block) {
    auto [found, isNew] = hasV1.try_emplace(&block);
    if (isNew)
      found->second = hasV1ControlFlow(block);
    return found->second;
  };
  auto shouldConvert = [&](Node node, ArrayRef<tfg::FuncOp> callees,
                           bool isShared) {
    auto owner = node->getParentOfType<tfg::FuncOp>();
    if (isShared || !owner || node.isFed() || holdsV1(owner.getBlock()) ||
        llvm::any_of(callees, [&](tfg::FuncOp callee) {
          return holdsV1(callee.getBlock());
        }))
      return false;
    // The region op would depend on an unused argument and run its effects.
    if (isLoweredByTensorFlow(node) && node.has(trait::ConditionalLike))
      for (unsigned i = 0; i < tfg::FuncOp(callees.front()).getNumInputs(); ++i)
        if (llvm::all_of(callees, [&](tfg::FuncOp f) {
              return f.getInput(i).use_empty();
            }))
          return false;
    // The outputs of a fetched node must keep their indices.
    return !isLiftedGraph(*node->getBlock()) ||
           !llvm::is_contained(node->getUsers(),
                               owner.getReturn().getOperation());
  };
  auto names = llvm::map_to_vector(module.getOps<tfg::FuncOp>(),
                                   std::mem_fn(&tfg::FuncOp::getSymNameAttr));
  if (!convertFunctionsToRegions(module, RegionStyle::Transient, shouldConvert))
    return false;
  edit();
  convertRegionsToFunctions(module, RegionStyle::Transient);
  // The library keeps its order, so that optimizing again changes nothing.
  SymbolTable symbols(module);
  for (StringAttr name : llvm::reverse(names))
    if (Operation *function = symbols.lookup(name))
      function->moveBefore(&module.getBody()->front());
  return true;
}
