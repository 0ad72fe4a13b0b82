#include "Conversion/TFPasses.h"
#include "Dialect/TFG/Transforms/Passes.h"

#include "Conversion/Encoding.h"
#include "Conversion/TFGToTF/OpsFromNodes.h"
#include "Dialect/TFG/IR/LiftedGraph.h"
#include "mlir/Pass/PassManager.h"

namespace tfgopt {
#define GEN_PASS_DEF_TFGTOTF
#include "dialects/TFPasses.h.inc"
} // namespace tfgopt

using namespace tfgopt;

namespace {

/// The arguments of a function in the tf dialect.
struct Arguments {
  SmallVector<Type> types;
  SmallVector<DictionaryAttr> attrs;
  /// The Placeholders that they replace.
  DenseMap<Operation *, unsigned> placeholders;
};

} // namespace

static bool isPlainInput(Node node) {
  return node.has(trait::RequiredInput) && !node->getNumOperands() &&
         node.matchesSignature();
}

//===----------------------------------------------------------------------===//
// The graph
//===----------------------------------------------------------------------===//

static Arguments getFeeds(tfg::FuncOp graph, int producerVersion) {
  Arguments feeds;
  NameTable names(graph.getBlock());
  for (unsigned i = 0; i < graph.getNumInputs(); ++i) {
    std::optional<TensorName> feed = getFeed(graph, i);
    Node node = Node::getIfNode(feed ? names.lookup(feed->node) : nullptr);
    TensorType type = toTFType(graph.getInput(i).getType());
    NamedAttrList attrs;
    if (isPlainInput(node)) {
      feeds.placeholders[node.getOperation()] = i;
      Shape shape = viewOf(node).getShape("shape");
      if (!(shape.hasRank(0) && isEmptyShapeUnknown(node, producerVersion)))
        type = shape.unify(Shape::of(type))
                   .value_or(shape)
                   .toType(type.getElementType());
      for (NamedAttribute attr : toTFAttrs(node))
        if (!node.getInfo()->findAttr(attr.getName()))
          attrs.append(("tf." + attr.getName().getValue()).str(),
                       attr.getValue());
    }
    feeds.types.push_back(type);
    feeds.attrs.push_back(attrs.getDictionary(graph.getContext()));
  }
  return feeds;
}

static DictionaryAttr getEntryNames(tfg::FuncOp graph) {
  SmallVector<std::string> inputs, outputs, controls;
  auto formatTensorName = [](std::optional<TensorName> tensor) {
    if (!tensor)
      return std::string();
    return tensor->node.str() +
           (tensor->index > 0 ? ":" + std::to_string(tensor->index) : "");
  };
  for (unsigned i = 0; i < graph.getNumInputs(); ++i)
    inputs.push_back(formatTensorName(getFeed(graph, i)));
  if (auto fetches = graph->getAttrOfType<ArrayAttr>(attr::kLiftedFetches))
    for (auto [i, fetch] : llvm::enumerate(fetches))
      (i < graph.getNumOutputs() ? outputs : controls)
          .push_back(formatTensorName(TensorName::fromAttr(fetch)));

  Builder b(graph.getContext());
  auto entry = [&](StringRef key, ArrayRef<std::string> names) {
    return b.getNamedAttr(key, b.getStringAttr(llvm::join(names, ",")));
  };
  return b.getDictionaryAttr({entry("control_outputs", controls),
                              entry("inputs", inputs),
                              entry("outputs", outputs)});
}

//===----------------------------------------------------------------------===//
// The library
//===----------------------------------------------------------------------===//

static Arguments getArguments(tfg::FuncOp function) {
  Arguments arguments;
  for (unsigned i = 0; i < function.getNumInputs(); ++i) {
    Type &type =
        arguments.types.emplace_back(toTFType(function.getInput(i).getType()));
    arguments.attrs.push_back(toTFArgAttrs(function.getInputAttrs(i), type));
  }
  return arguments;
}

static void copyFunctionAttrs(tfg::FuncOp source, func::FuncOp target) {
  for (NamedAttribute attr : source->getAttrDictionary()) {
    StringRef name = attr.getName();
    if (attr.getName() == source.getIsStatefulAttrName())
      name = tf::attr::kIsStateful;
    else if (attr.getName() == source.getGradientAttrName())
      name = tf::attr::kGradient;
    if (!target->getInherentAttr(name))
      target->setDiscardableAttr(name, attr.getValue());
  }
  for (unsigned i = 0; i < source.getNumOutputs(); ++i) {
    // The type is that of the returned value, which cannot hold subtypes.
    NamedAttrList attrs(source.getOutputAttrs(i));
    if (Attribute name = attrs.erase(attr::kArgName))
      attrs.set(tf::attr::kArgName, name);
    target.setResultAttrs(i, attrs.getDictionary(source.getContext()));
  }
}

namespace {
struct TFGToTFPass : tfgopt::impl::TFGToTFBase<TFGToTFPass> {
  LogicalResult liftGraph() {
    auto graphs = getOperation().getOps<tfg::GraphOp>();
    if (graphs.empty())
      return success();
    Block &nodes = *(*graphs.begin()).getBody();
    makeNamesUnique(nodes);
    LiftGraphToFuncOptions options;
    for (Node node : getNodes(nodes))
      if (isPlainInput(node))
        options.feeds.push_back(node.getName().str());
    options.fetchSinks = true;
    OpPassManager lift(ModuleOp::getOperationName());
    lift.addPass(createLiftGraphToFunc(options));
    return runPipeline(lift, getOperation());
  }

  FailureOr<func::FuncOp> convert(tfg::FuncOp source, Block &into,
                                  const ModuleAnalysis &module,
                                  const SequenceFinder &sequences) {
    if (source.getGeneric())
      return emitError(source.getLoc(), "is generic, so its values have no "
                                        "types for the tf dialect");
    bool isGraph = isLiftedGraph(source.getBlock());
    Arguments arguments = isGraph
                              ? getFeeds(source, module.getProducerVersion())
                              : getArguments(source);
    std::string name = isGraph ? "main" : source.getName().str();
    while (isGraph && module.getSymbols()->lookup(name))
      name += "_";

    OpBuilder builder(&getContext());
    builder.setInsertionPointToEnd(&into);
    auto target =
        func::FuncOp::create(builder, source.getLoc(), name,
                             builder.getFunctionType(arguments.types, {}));
    target.addEntryBlock();
    target.setAllArgAttrs(arguments.attrs);
    if (failed(createOps(source, target, arguments.placeholders, sequences,
                         *module.getSymbols())))
      return failure();
    if (isGraph) {
      target->setAttr(tf::attr::kEntryFunction, getEntryNames(source));
    } else {
      target.setPrivate();
      copyFunctionAttrs(source, target);
    }
    return target;
  }

  void runOnOperation() override {
    ModuleOp op = getOperation();
    if (failed(liftGraph()))
      return signalPassFailure();
    auto sources = llvm::to_vector(op.getOps<tfg::FuncOp>());
    Block converted;
    {
      ModuleAnalysis module(op);
      SequenceFinder sequences(module);
      for (tfg::FuncOp source : sources)
        if (failed(convert(source, converted, module, sequences)))
          return signalPassFailure();
    }
    for (tfg::FuncOp source : sources) {
      if (tf_type::VersionAttr version = getGraphVersion(source))
        op->setAttr(tf::attr::kVersions, toTFVersions(version));
      source.erase();
    }
    op.getBody()->getOperations().splice(op.getBody()->end(),
                                         converted.getOperations());
  }
};
} // namespace
