#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/IR/Colocations.h"
#include "Dialect/TFG/IR/LiftedGraph.h"
#include "llvm/ADT/MapVector.h"

namespace tfgopt {
#define GEN_PASS_DEF_LOWERFUNCTOGRAPH
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

namespace {

/// The returned values for one node's outputs, by index, and for its token.
struct NamedValues {
  SmallVector<Value, 1> outputs;
  Value token;

  void set(int64_t index, Value value) {
    if (index == TensorName::kControl) {
      token = value;
      return;
    }
    outputs.resize(std::max<size_t>(outputs.size(), index + 1));
    outputs[index] = value;
  }
};

class Lowering {
public:
  explicit Lowering(tfg::FuncOp function)
      : function(function), names(function.getBlock()),
        builder(function.getReturn()) {}

  LogicalResult run();

private:
  InFlightDiagnostic error() {
    return emitError(function.getLoc(), "FuncToGraph failed: ");
  }
  LogicalResult findFeeds(SmallVectorImpl<Value> &feeds);
  Node restoreFedNode(TensorName feed, Type type);
  void replaceArguments(ArrayRef<Value> feeds);
  LogicalResult restoreFetchNames();

  tfg::FuncOp function;
  NameTable names;
  OpBuilder builder;
};

} // namespace

/// Returns null unless our own lifting shows that a pass erased the node, and a
/// Placeholder can replace it.
Node Lowering::restoreFedNode(TensorName feed, Type type) {
  if (!function->hasAttr(attr::kLiftedFetches) || feed.index != 0 ||
      tf_type::getDType(type) == DType::Invalid)
    return {};
  auto atStart = OpBuilder::atBlockBegin(&function.getBlock());
  Node node =
      createPlaceholder(atStart, NameLoc::get(feed.node), feed.node, type);
  names.insert(node);
  return node;
}

LogicalResult Lowering::findFeeds(SmallVectorImpl<Value> &feeds) {
  for (unsigned i = 0; i < function.getNumInputs(); ++i) {
    std::optional<TensorName> feed = getFeed(function, i);
    if (!feed)
      return error() << "arg #" << 2 * i << " is missing " << attr::kLiftedValue
                     << ", can't be lowered";
    Node node = Node::getIfNode(names.lookup(feed->node));
    if (!node)
      node = restoreFedNode(*feed, function.getInput(i).getType());
    if (!node)
      return error() << "lifted arg can't find the associated operation: "
                     << feed->node.getValue();
    if (size_t(feed->index) >= node.getOutputs().size())
      return error() << "result index out of bound: seeing index "
                     << feed->index << " from lifted_value_attr of arg #"
                     << 2 * i << ", but op only has " << node->getNumResults()
                     << " results";
    feeds.push_back(node->getResult(feed->index));
  }
  return success();
}

void Lowering::replaceArguments(ArrayRef<Value> feeds) {
  for (auto [i, feed] : llvm::enumerate(feeds)) {
    function.getInput(i).replaceAllUsesWith(feed);
    Value token = function.getInputToken(i);
    if (token.use_empty())
      continue;
    // A control edge from any other fed node would make it run.
    Node node = Node::producing(feed);
    if (!node.has(trait::RequiredInput))
      node = createForwarder(builder, node->getLoc(),
                             names.makeUnique(node.getName() + "/fed"), feed);
    token.replaceAllUsesWith(node.getToken());
  }
}

static bool isStillNamed(Node node, const NamedValues &fetch) {
  for (auto [i, value] : llvm::enumerate(fetch.outputs))
    if (value && (i >= node.getOutputs().size() || value != node->getResult(i)))
      return false;
  return !fetch.token || fetch.token == node.getToken();
}

LogicalResult Lowering::restoreFetchNames() {
  auto tensors = function->getAttrOfType<ArrayAttr>(attr::kLiftedFetches);
  if (!tensors)
    return success();
  OperandRange values = function.getReturn().getValues();
  if (tensors.size() != values.size())
    return error() << "the function returns " << values.size()
                   << " values, but the graph had " << tensors.size()
                   << " fetches";
  llvm::MapVector<StringAttr, NamedValues> fetches;
  for (auto [attr, value] : llvm::zip(tensors, values)) {
    std::optional<TensorName> tensor = TensorName::fromAttr(attr);
    if (!tensor || (tensor->index == TensorName::kControl) !=
                       tf_type::isControl(value.getType()))
      return error() << attr::kLiftedFetches << " is malformed";
    if (!tensor->node.empty())
      fetches[tensor->node].set(tensor->index, value);
  }

  for (auto &[name, fetch] : fetches) {
    Node nameOwner = Node::getIfNode(names.lookup(name));
    if (nameOwner && isStillNamed(nameOwner, fetch))
      continue;
    if (nameOwner && nameOwner.isFed())
      return error() << "a pass replaced an output of " << name
                     << ", which is both fed and fetched";
    if (nameOwner)
      nameOwner.setName(names.makeUnique(name.getValue()));
    createForwarder(builder, NameLoc::get(name), name, fetch.outputs,
                    fetch.token ? ValueRange(fetch.token) : ValueRange());
  }
  return success();
}

LogicalResult Lowering::run() {
  auto version =
      function->getAttrOfType<tf_type::VersionAttr>(attr::kLiftedVersion);
  if (!version)
    return error() << "lifted graph func is missing version attribute";
  if (!function->getParentOfType<ModuleOp>().getOps<tfg::GraphOp>().empty())
    return error() << "the module already has a tfg.graph";
  SmallVector<Value> feeds;
  if (failed(findFeeds(feeds)))
    return failure();
  replaceArguments(feeds);
  if (failed(restoreFetchNames()))
    return failure();

  function.getReturn().erase();
  builder.setInsertionPoint(function);
  auto graph = tfg::GraphOp::create(builder, function.getLoc(), version);
  if (auto attrs =
          function->getAttrOfType<DictionaryAttr>(attr::kLiftedGraphAttrs))
    graph->setDiscardableAttrs(attrs);
  function.getBlock().eraseArguments(0, function.getBlock().getNumArguments());
  graph.getNodes().takeBody(function.getBody());
  function.erase();

  StringAttr fed = builder.getStringAttr(attr::kFed);
  for (Operation &op : *graph.getBody())
    if (op.getDiscardableAttr(fed))
      op.removeDiscardableAttr(fed);
  dropStaleColocations(*graph.getBody());
  return success();
}

namespace {
struct LowerFuncToGraphPass
    : tfgopt::impl::LowerFuncToGraphBase<LowerFuncToGraphPass> {
  using Base::Base;
  void runOnOperation() override {
    tfg::FuncOp function = findLiftedGraph(getOperation());
    if (function && failed(Lowering(function).run()))
      signalPassFailure();
  }
};
} // namespace
