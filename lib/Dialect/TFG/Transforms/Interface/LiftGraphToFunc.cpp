#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/Analysis/Sinks.h"
#include "Dialect/TFG/Analysis/TensorReference.h"
#include "Dialect/TFG/IR/LiftedGraph.h"
#include "llvm/ADT/SetVector.h"

namespace tfgopt {
#define GEN_PASS_DEF_LIFTGRAPHTOFUNC
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;

namespace {

/// Looks up the names that the user gave.
class NameResolver {
public:
  explicit NameResolver(tfg::GraphOp graph)
      : graph(graph), names(*graph.getBody()) {}

  /// Adds the outputs that `text` selects, or the node's token if it has none
  /// that are known.
  LogicalResult resolve(StringRef text, StringRef role,
                        SetVector<Value> &values);

private:
  LogicalResult reportUnknown(StringRef text, StringRef name, StringRef role);

  tfg::GraphOp graph;
  NameTable names;
};

} // namespace

static void selectOutputs(Node node, SetVector<Value> &values) {
  values.insert(node.getOutputs().begin(), node.getOutputs().end());
  if (node.getOutputs().empty())
    values.insert(node.getToken());
}

LogicalResult NameResolver::reportUnknown(StringRef text, StringRef name,
                                          StringRef role) {
  // A name with its scope left off, or one that only names the scope, is as
  // near as a typing error.
  std::vector<std::pair<unsigned, StringRef>> near;
  unsigned limit = std::min<size_t>(name.size() / 3 + 1, 6);
  for (Node node : getNodes(*graph.getBody())) {
    StringRef other = node.getName();
    unsigned distance = name.edit_distance_insensitive(other, true, limit);
    if (StringRef rest = other;
        (rest.consume_back(name) && rest.ends_with("/")) ||
        (rest.consume_front(name) && rest.starts_with("/")))
      distance = std::min(distance, limit);
    if (distance <= limit)
      near.emplace_back(distance, other);
  }
  llvm::stable_sort(near, llvm::less_first());

  InFlightDiagnostic error = emitError(graph.getLoc(), "unknown ");
  error << role << " '" << text << "': the graph has no node '" << name << "'";
  for (auto [i, match] : llvm::enumerate(ArrayRef(near).take_front(3)))
    error << (i ? ", '" : "; did you mean '") << match.second << "'";
  if (!near.empty())
    error << "?";
  return error;
}

LogicalResult NameResolver::resolve(StringRef text, StringRef role,
                                    SetVector<Value> &values) {
  auto [name, index, isControl] = TensorReference::parse(text, names);
  Node node = Node::getIfNode(names.lookup(name));
  if (!node)
    return reportUnknown(text, name, role);

  if (!isControl && !index)
    selectOutputs(node, values);
  else if (!isControl && *index < node.getOutputs().size())
    values.insert(node->getResult(*index));
  else if (isControl || !node.getInfo()) // Only its used outputs are known.
    values.insert(node.getToken());
  else
    return emitError(node->getLoc(), "unknown ")
           << role << " '" << text << "': " << node.getType() << " has "
           << node.getOutputs().size() << " outputs";
  return success();
}

static TensorName getTensorName(Value value) {
  StringAttr name = Node::producing(value).getNameAttr();
  return {name ? name : StringAttr::get(value.getContext()),
          tf_type::isControl(value.getType())
              ? TensorName::kControl
              : int64_t(cast<OpResult>(value).getResultNumber())};
}

static NamedAttribute getArgName(Builder &builder, TensorName tensor) {
  return builder.getNamedAttr(attr::kArgName,
                              builder.getStringAttr(tensor.node.getValue() +
                                                    "_" + Twine(tensor.index)));
}

static void addReturn(tfg::FuncOp function, ArrayRef<Value> fetches) {
  auto builder = OpBuilder::atBlockEnd(&function.getBlock());
  SmallVector<Attribute> names, controlAttrs;
  SmallVector<DictionaryAttr> resultAttrs;
  for (Value fetch : fetches) {
    TensorName tensor = getTensorName(fetch);
    names.push_back(tensor.toAttr());
    if (tensor.index == TensorName::kControl)
      controlAttrs.push_back(builder.getDictionaryAttr({}));
    else
      resultAttrs.push_back(
          builder.getDictionaryAttr(getArgName(builder, tensor)));
  }
  tfg::ReturnOp::create(builder, function.getLoc(), fetches,
                        builder.getArrayAttr(controlAttrs));
  function.setAllResultAttrs(resultAttrs);
  function->setAttr(attr::kLiftedFetches, builder.getArrayAttr(names));
}

static void replaceFeeds(tfg::FuncOp function, ArrayRef<Value> feeds) {
  Builder builder(function.getContext());
  SmallVector<DictionaryAttr> inputAttrs;
  for (auto [i, feed] : llvm::enumerate(feeds)) {
    TensorName tensor = getTensorName(feed);
    NamedAttrList attrs;
    attrs.append(attr::kLiftedValue, tensor.toAttr());
    attrs.append(getArgName(builder, tensor));
    if (mayBeRef(feed))
      attrs.append(attr::kIsRef, builder.getUnitAttr());
    inputAttrs.push_back(attrs.getDictionary(builder.getContext()));
    Value(feed).replaceAllUsesWith(function.getInput(i));
  }
  function.setInputAttrs(inputAttrs);
}

static void lift(tfg::GraphOp graph, SmallVector<Value> feeds,
                 SmallVector<Value> fetches) {
  auto isData = [](Value value) {
    return !tf_type::isControl(value.getType());
  };
  OpBuilder builder(graph);
  for (Value feed : feeds)
    feed.getDefiningOp()->setAttr(attr::kFed, builder.getUnitAttr());
  llvm::erase_if(feeds, std::not_fn(isData));
  auto *controls =
      std::stable_partition(fetches.begin(), fetches.end(), isData);

  auto function = tfg::FuncOp::create(
      builder, graph.getLoc(), kLiftedGraphName, ValueRange(feeds).getTypes(),
      ValueRange(ArrayRef(fetches.begin(), controls)).getTypes());
  function->setAttr(attr::kLiftedVersion, graph.getVersion());
  if (DictionaryAttr attrs = graph->getRawDictionaryAttrs(); !attrs.empty())
    function->setAttr(attr::kLiftedGraphAttrs, attrs);
  function.getBlock().getOperations().splice(function.getBlock().end(),
                                             graph.getBody()->getOperations());
  graph.erase();
  addReturn(function, fetches);
  replaceFeeds(function, feeds);
}

namespace {
struct LiftGraphToFuncPass
    : tfgopt::impl::LiftGraphToFuncBase<LiftGraphToFuncPass> {
  using Base::Base;
  void runOnOperation() override {
    ModuleOp module = getOperation();
    auto graphs = llvm::to_vector(module.getOps<tfg::GraphOp>());
    if (graphs.empty())
      return;
    if (graphs.size() > 1 || findLiftedGraph(module)) {
      emitError(graphs.back().getLoc(),
                "expects a single GraphOp in the module");
      return signalPassFailure();
    }

    NameResolver resolver(graphs.front());
    SetVector<Value> fed, fetched;
    bool resolved = true;
    for (StringRef name : feeds)
      resolved &= succeeded(resolver.resolve(name, "input", fed));
    for (StringRef name : fetches)
      resolved &= succeeded(resolver.resolve(name, "output", fetched));
    for (const std::string &name : controlRets)
      resolved &= succeeded(resolver.resolve("^" + name, "output", fetched));
    if (!resolved)
      return signalPassFailure();
    if (fetchSinks)
      for (Node sink : findFetchableSinks(*graphs.front().getBody()))
        selectOutputs(sink, fetched);
    lift(graphs.front(), SmallVector<Value>(fed.getArrayRef()),
         SmallVector<Value>(fetched.getArrayRef()));
  }
};
} // namespace
