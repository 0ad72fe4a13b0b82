#include "Conversion/TFPasses.h"
#include "Dialect/TFG/Transforms/Passes.h"

#include "Conversion/Encoding.h"
#include "Conversion/ProgramOrder.h"
#include "Conversion/TFToTFG/NodesFromOps.h"
#include "Dialect/TFG/Analysis/TensorReference.h"
#include "Dialect/TFG/Analysis/Variables.h"
#include "Dialect/TFG/IR/LiftedGraph.h"
#include "mlir/Pass/PassManager.h"

namespace tfgopt {
#define GEN_PASS_DEF_TFTOTFG
#include "dialects/TFPasses.h.inc"
} // namespace tfgopt

using namespace tfgopt;

static void addControlResult(tfg::FuncOp function, Node node) {
  tfg::ReturnOp terminator = function.getReturn();
  Builder builder(function.getContext());
  SmallVector<Attribute> attrs(terminator.getControlRetAttrs().getValue());
  attrs.push_back(builder.getDictionaryAttr({}));
  terminator.setControlRetAttrsAttr(builder.getArrayAttr(attrs));
  terminator.getValuesMutable().append(node.getToken());
}

/// Makes each result depend on `last`. A handle is left as it is, since
/// TensorFlow follows it through a function to find its device.
static void delayResults(tfg::FuncOp function, Node last) {
  tfg::ReturnOp terminator = function.getReturn();
  OpBuilder builder(terminator);
  for (OpOperand &result :
       terminator->getOpOperands().take_front(function.getNumOutputs())) {
    if (isResource(result.get()))
      continue;
    Node producer = Node::producing(result.get());
    if (producer && !producer->isBeforeInBlock(last.getOperation()))
      addControlDependency(producer, last);
    else
      result.set(createForwarder(builder, function.getLoc(),
                                 builder.getStringAttr(""), result.get(),
                                 last.getToken())
                     ->getResult(0));
  }
}

//===----------------------------------------------------------------------===//
// The library
//===----------------------------------------------------------------------===//

/// The next call, or iteration, may write what this one reads, so it depends on
/// the reads too.
static void finishSequence(tfg::FuncOp function, const SequenceEnd &end) {
  Node last = end.reads.size() == 1 ? end.reads.front() : end.lastWrite;
  if (end.reads.size() > 1) {
    OpBuilder builder(function.getReturn());
    last = createForwarder(
        builder, function.getLoc(), builder.getStringAttr(""), {},
        llvm::map_to_vector(end.reads, std::mem_fn(&Node::getToken)));
  }
  if (!last)
    return;
  delayResults(function, last);
  addControlResult(function, last);
}

/// Keeps the name in `attrs` unless it is missing or taken.
static DictionaryAttr withUniqueName(DictionaryAttr originalAttrs,
                                     StringRef fallback,
                                     llvm::StringSet<> &taken) {
  auto name = originalAttrs.getAs<StringAttr>(attr::kArgName);
  std::string stem = (name && !name.empty() ? name : fallback).str();
  std::string unique = stem;
  for (size_t n = taken.size(); !taken.insert(unique).second; ++n)
    unique = stem + "_" + std::to_string(n);
  NamedAttrList attrs(originalAttrs);
  attrs.set(attr::kArgName,
            StringAttr::get(originalAttrs.getContext(), unique));
  return attrs.getDictionary(originalAttrs.getContext());
}

static void finishFunction(tfg::FuncOp function, const StateAccess &access) {
  llvm::StringSet<> taken;
  SmallVector<DictionaryAttr> inputs, outputs;
  for (unsigned i = 0; i < function.getNumInputs(); ++i)
    inputs.push_back(withUniqueName(function.getInputAttrs(i),
                                    "arg" + std::to_string(i), taken));
  for (unsigned i = 0; i < function.getNumOutputs(); ++i)
    outputs.push_back(withUniqueName(function.getOutputAttrs(i),
                                     "output" + std::to_string(i), taken));
  function.setInputAttrs(inputs);
  function.setAllResultAttrs(outputs);
  makeNamesUnique(function.getBlock());

  tfg::ReturnOp terminator = function.getReturn();
  SmallVector<Attribute> controls;
  for (Value token : getControlOperands(terminator))
    controls.push_back(withUniqueName(DictionaryAttr::get(token.getContext()),
                                      Node::producing(token).getName(), taken));
  terminator.setControlRetAttrsAttr(
      ArrayAttr::get(function.getContext(), controls));

  for (Node node : getNodes(function.getBlock()))
    if (node.getInfo() ? node.getInfo()->isStateful
                       : access.get(node) != Access::None)
      function.setIsStateful(true);
}

//===----------------------------------------------------------------------===//
// The graph
//===----------------------------------------------------------------------===//

/// Returns the list `key` of the function's tf.entry_function.
static SmallVector<TensorName> getEntryNames(func::FuncOp entry,
                                             StringRef key) {
  auto names = entry->getAttrOfType<DictionaryAttr>(tf::attr::kEntryFunction);
  auto list = names ? names.getAs<StringAttr>(key) : nullptr;
  SmallVector<TensorName> tensors;
  if (!list || list.empty())
    return tensors;
  for (StringRef text : llvm::split(list.getValue(), ',')) {
    TensorReference tensor = TensorReference::parse(text.trim());
    tensors.push_back({StringAttr::get(entry.getContext(), tensor.node),
                       tensor.index.value_or(0)});
  }
  return tensors;
}

static void addPlaceholders(const NodeCopy &copy) {
  tfg::FuncOp graph = copy.function;
  auto builder = OpBuilder::atBlockBegin(&graph.getBlock());
  SmallVector<TensorName> names = getEntryNames(copy.source, "inputs");
  SmallVector<DictionaryAttr> inputs;
  llvm::StringSet<> taken;
  for (unsigned i = 0; i < graph.getNumInputs(); ++i) {
    std::string stem = i < names.size() ? names[i].node.str() : "";
    if (stem.empty())
      stem = "arg" + std::to_string(i);
    else if (names[i].index)
      stem += "_" + std::to_string(names[i].index);
    auto name = withUniqueName(builder.getDictionaryAttr({}), stem, taken)
                    .getAs<StringAttr>(attr::kArgName);
    Node node = createPlaceholder(builder, NameLoc::get(name), name,
                                  graph.getInput(i).getType());
    node->setAttr(attr::kFed, builder.getUnitAttr());
    for (NamedAttribute attr : graph.getInputAttrs(i)) {
      StringRef key = attr.getName();
      if (key == tf::attr::kArgDevice)
        node->setAttr(attr::kDevice, attr.getValue());
      else if (key.consume_front("tf.") && key.starts_with("_"))
        node->setAttr(key, attr.getValue());
    }
    inputs.push_back(builder.getDictionaryAttr(builder.getNamedAttr(
        attr::kLiftedValue, TensorName{name, 0}.toAttr())));
  }
  graph.setInputAttrs(inputs);
}

/// The nodes that a sequence's `control_outputs` name depend on its writes.
static void addControlOutputs(const NodeCopy &copy, Node lastWrite) {
  tfg::FuncOp graph = copy.function;
  NameTable nodes(graph.getBlock());
  OpBuilder builder(graph.getReturn());
  for (TensorName name : getEntryNames(copy.source, "control_outputs")) {
    Node node = Node::getIfNode(nodes.lookup(name.node));
    if (!node)
      node = createForwarder(builder, NameLoc::get(name.node), name.node, {});
    if (lastWrite && lastWrite->isBeforeInBlock(node.getOperation()))
      addControlDependency(node, lastWrite);
  }
}

/// A graph's outputs are its nodes without users. So a result that has no name
/// gets a node of its own, unless it is such a node already.
static void exposeUnnamedResults(const NodeCopy &copy) {
  tfg::FuncOp graph = copy.function;
  tfg::ReturnOp terminator = graph.getReturn();
  OpBuilder builder(terminator);
  SmallVector<TensorName> names = getEntryNames(copy.source, "outputs");
  for (auto [i, result] : llvm::enumerate(
           terminator->getOpOperands().take_front(graph.getNumOutputs()))) {
    Node node = Node::producing(result.get());
    if ((i < names.size() && !names[i].node.empty()) ||
        (node && node->hasOneUse() && node.getOutputs().size() == 1))
      continue;
    StringAttr name = builder.getStringAttr("output" + Twine(i));
    result.set(
        createForwarder(builder, NameLoc::get(name), name, result.get(), {})
            ->getResult(0));
  }
}

/// Lowering then gives each fetch its name, by an Identity if need be.
static void nameFetches(const NodeCopy &copy) {
  tfg::FuncOp graph = copy.function;
  StringAttr unnamed = StringAttr::get(graph.getContext());
  SmallVector<TensorName> names = getEntryNames(copy.source, "outputs");
  names.resize(graph.getNumOutputs(), {unnamed, 0});
  for (TensorName name : getEntryNames(copy.source, "control_outputs"))
    names.push_back({name.node, TensorName::kControl});
  OperandRange fetches = graph.getReturn().getValues();
  names.resize(fetches.size(), {unnamed, TensorName::kControl});

  NameTable nodes(graph.getBlock());
  SmallVector<Attribute> attrs;
  for (auto [name, fetch] : llvm::zip(names, fetches)) {
    attrs.push_back(name.toAttr());
    Node node = Node::producing(fetch);
    Node nameOwner = Node::getIfNode(nodes.lookup(name.node));
    if (!node || !node.getName().empty() || (nameOwner && nameOwner.isFed()) ||
        (name.index >= 0 &&
         name.index != cast<OpResult>(fetch).getResultNumber()))
      continue;
    if (nameOwner)
      nameOwner.setName(nodes.makeUnique(name.node.getValue()));
    node.setName(name.node);
    nodes.insert(node);
  }
  graph->setAttr(attr::kLiftedFetches,
                 ArrayAttr::get(graph.getContext(), attrs));
}

static void finishGraph(const NodeCopy &copy, const SequenceEnd &end) {
  tfg::FuncOp graph = copy.function;
  addPlaceholders(copy);
  if (end.lastWrite)
    delayResults(graph, end.lastWrite);
  if (copy.sequence)
    addControlOutputs(copy, end.lastWrite);
  exposeUnnamedResults(copy);
  nameFetches(copy);
  makeNamesUnique(graph.getBlock());
  graph.setName(kLiftedGraphName);
}

/// Returns null if there is none. Other functions may not refer to it.
static func::FuncOp findEntry(ArrayRef<func::FuncOp> functions) {
  func::FuncOp entry;
  for (func::FuncOp function : functions) {
    bool isMarked = function->hasAttr(tf::attr::kEntryFunction);
    bool isMain = function.getName() == "main" && function.isPublic();
    if ((isMarked && !entry) || (isMain && (isMarked || !entry)))
      entry = function;
  }
  return entry;
}

namespace {
struct TFToTFGPass : tfgopt::impl::TFToTFGBase<TFToTFGPass> {
  LogicalResult convert(ArrayRef<func::FuncOp> sources, ModuleOp into) {
    func::FuncOp entry = findEntry(sources);
    std::vector<NodeCopy> copies;
    for (func::FuncOp source : sources) {
      if (!source.getBody().hasOneBlock())
        return source.emitOpError("must have a body of one block");
      FailureOr<NodeCopy> copy = createNodes(source, into, ForeignOps::Reject);
      if (failed(copy))
        return failure();
      copies.push_back(std::move(*copy));
    }

    ModuleAnalysis module(into);
    StateAccess access(module);
    for (const NodeCopy &copy : copies) {
      for (ArrayRef<Node> island : copy.islands)
        orderByEdges(island, access);
      SequenceEnd end =
          copy.sequence ? orderByEdges(*copy.sequence, access) : SequenceEnd();
      if (copy.source != entry) {
        finishSequence(copy.function, end);
        finishFunction(copy.function, access);
      } else if (!module.getUsers(copy.function).empty()) {
        return entry.emitOpError("becomes the graph, so it cannot be called");
      } else {
        finishGraph(copy, end);
      }
    }
    return success();
  }

  void runOnOperation() override {
    ModuleOp op = getOperation();
    if (op.getOps<func::FuncOp>().empty())
      return;
    OpPassManager outline(ModuleOp::getOperationName());
    outline.addPass(createTFRegionsToFunctions());
    if (failed(runPipeline(outline, op)))
      return signalPassFailure();
    auto sources = llvm::to_vector(op.getOps<func::FuncOp>());
    OwningOpRef<ModuleOp> converted = ModuleOp::create(op.getLoc());
    if (failed(convert(sources, *converted)))
      return signalPassFailure();
    for (func::FuncOp source : sources)
      source.erase();
    op.getBody()->getOperations().splice(op.getBody()->end(),
                                         converted->getBody()->getOperations());

    auto versions =
        dyn_cast_or_null<DictionaryAttr>(op->removeAttr(tf::attr::kVersions));
    tf_type::VersionAttr version = toTFGVersion(&getContext(), versions);
    if (tfg::FuncOp graph = findLiftedGraph(op)) {
      graph->setAttr(attr::kLiftedVersion, version);
      OpPassManager lower(ModuleOp::getOperationName());
      lower.addPass(createLowerFuncToGraph());
      if (failed(runPipeline(lower, op)))
        signalPassFailure();
    } else if (versions && op.getOps<tfg::GraphOp>().empty()) {
      auto builder = OpBuilder::atBlockBegin(op.getBody());
      tfg::GraphOp::create(builder, op.getLoc(), version)
          .getNodes()
          .emplaceBlock();
    }
  }
};
} // namespace
