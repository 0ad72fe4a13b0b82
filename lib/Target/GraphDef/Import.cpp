#include "Target/GraphDef/Import.h"

#include "Dialect/TFG/IR/Locations.h"
#include "Target/GraphDef/Encoding.h"
#include "Target/GraphDef/FunctionImporter.h"

using namespace tfgopt;
using namespace tfgopt::proto;

namespace {

class GraphImporter {
public:
  GraphImporter(MLIRContext *context, const GraphSource &graphSource)
      : graphSource(graphSource), state(context, graphSource.graph),
        builder(context), loc(builder.getUnknownLoc()),
        module(ModuleOp::create(loc)) {}

  OwningOpRef<ModuleOp> run(const ImportOptions &options);

private:
  LogicalResult loadSideInputs(const tfgopt_GraphView *graph,
                               const ImportOptions &options);
  LogicalResult declareFunctions(const tfgopt_LibraryView *library);
  LogicalResult importNodes(const tfgopt_GraphView *graph);
  LogicalResult importLibrary(const tfgopt_LibraryView *library);

  const GraphSource &graphSource;
  /// The binary form of `ImportOptions::opDefs`, which signatures point into.
  Source opDefs;
  ImportState state;
  OpBuilder builder;
  Location loc;
  OwningOpRef<ModuleOp> module;
};

} // namespace

LogicalResult GraphImporter::loadSideInputs(const tfgopt_GraphView *graph,
                                            const ImportOptions &options) {
  // Repeats of a message field merge, as concatenating them does.
  std::string ownDebugInfo;
  for (upb_StringView part : items(tfgopt_GraphView_debug_info, graph))
    ownDebugInfo += str(part);
  if (failed(state.stacks.add(ownDebugInfo)))
    return emitError(loc, "its debug info ")
           << describeMalformed("GraphDebugInfo");
  if (!ownDebugInfo.empty())
    module.get()->setAttr(attr::kDebugInfo,
                          builder.getStringAttr(ownDebugInfo));
  if (failed(state.signatures.addOpList(graphSource.opList)))
    return emitError(loc, "its op list ") << describeMalformed("OpList");

  auto load = [&](const Source &sideInput, StringRef what, StringRef schema,
                  auto use) -> LogicalResult {
    if (sideInput.bytes.empty())
      return success();
    llvm::Expected<Source> wire = toWireFormat(sideInput, schema);
    if (!wire)
      return emitError(loc, what) << ": " << llvm::toString(wire.takeError());
    if (failed(use(*wire)))
      return emitError(loc, what) << " " << describeMalformed(schema);
    return success();
  };
  return failure(
      failed(load(options.debugInfo, "the given debug info", "GraphDebugInfo",
                  [&](Source wire) { return state.stacks.add(wire.bytes); })) ||
      failed(
          load(options.opDefs, "the given op list", "OpList", [&](Source wire) {
            opDefs = wire;
            return state.signatures.addOpList(wire.bytes);
          })));
}

LogicalResult
GraphImporter::declareFunctions(const tfgopt_LibraryView *library) {
  for (auto *function : items(tfgopt_LibraryView_function, library)) {
    const tfgopt_OpDef *signature = tfgopt_FunctionView_signature(function);
    StringRef name = signature ? str(tfgopt_OpDef_name(signature)) : "";
    if (name.empty())
      return emitError(loc, "the library has a function without a name");
    const OpDefEntry *earlier = state.signatures.lookup(name);
    if (lookupOpInfo(name) || (earlier && earlier->isFunction))
      return emitError(getFunctionLoc(state.context, name))
             << (earlier ? "another function" : "a TensorFlow op")
             << " has the same name";
    state.signatures.addFunction(signature);
  }
  return success();
}

LogicalResult GraphImporter::importNodes(const tfgopt_GraphView *graph) {
  const tfgopt_VersionDef *versions = tfgopt_GraphView_versions(graph);
  auto version = builder.getAttr<tf_type::VersionAttr>(
      versions ? tfgopt_VersionDef_producer(versions) : 0,
      versions ? tfgopt_VersionDef_min_consumer(versions) : 0,
      items(tfgopt_VersionDef_bad_consumers, versions));
  if (int32_t legacy = tfgopt_GraphView_version(graph))
    module.get()->setAttr(encoding::kLegacyVersion,
                          builder.getI32IntegerAttr(legacy));

  builder.setInsertionPointToEnd(module->getBody());
  auto op = tfg::GraphOp::create(builder, loc, version);
  BodyImporter body(state, op.getNodes().emplaceBlock());
  return failure(failed(body.addNodes(items(tfgopt_GraphView_node, graph))) ||
                 failed(body.finish()));
}

LogicalResult GraphImporter::importLibrary(const tfgopt_LibraryView *library) {
  DenseMap<StringRef, tfg::FuncOp> functions;
  for (auto *proto : items(tfgopt_LibraryView_function, library)) {
    FailureOr<tfg::FuncOp> function = importFunction(proto, state, *module);
    if (failed(function))
      return failure();
    functions[function->getName()] = *function;
  }
  for (StringRef name : state.calledFromGeneric)
    functions[name]->setAttr(attr::kResultsUsedByName, builder.getUnitAttr());

  SmallVector<Attribute> gradients, registered;
  auto pair = [&](upb_StringView primalName, upb_StringView gradient) {
    return builder.getArrayAttr(
        {builder.getStringAttr(str(primalName)),
         FlatSymbolRefAttr::get(state.context, str(gradient))});
  };
  auto reportUnnamed = [&](upb_StringView primalName) -> LogicalResult {
    return emitError(loc, "the gradient of '")
           << str(primalName) << "' has no name";
  };
  for (auto *entry : items(tfgopt_LibraryView_gradient, library)) {
    upb_StringView primalName = tfgopt_GradientDef_function_name(entry);
    upb_StringView gradient = tfgopt_GradientDef_gradient_func(entry);
    tfg::FuncOp function = functions.lookup(str(primalName));
    if (!gradient.size)
      return reportUnnamed(primalName);
    if (function && !function.getGradient())
      function.setGradient(str(gradient));
    else
      gradients.push_back(pair(primalName, gradient));
  }
  for (auto *entry : items(tfgopt_LibraryView_registered_gradients, library)) {
    upb_StringView primalName =
        tfgopt_RegisteredGradient_registered_op_type(entry);
    upb_StringView gradient = tfgopt_RegisteredGradient_gradient_func(entry);
    if (!gradient.size)
      return reportUnnamed(primalName);
    registered.push_back(pair(primalName, gradient));
  }
  if (!gradients.empty())
    module.get()->setAttr(attr::kGradients, builder.getArrayAttr(gradients));
  if (!registered.empty())
    module.get()->setAttr(attr::kRegisteredGradients,
                          builder.getArrayAttr(registered));
  return success();
}

/// TensorFlow loads an If or While that disagrees with its functions, and fails
/// only if it runs. Such a node becomes an unregistered op, which no pass
/// analyzes.
static void unregisterInvalidNodes(ModuleOp module) {
  MLIRContext *context = module.getContext();
  ScopedDiagnosticHandler ignore(context, [](Diagnostic &) {});
  SymbolTableCollection symbols;
  forEachBody(module, [&](Block &block) {
    for (Operation &op : llvm::make_early_inc_range(block)) {
      auto user =
          op.isRegistered() ? dyn_cast<SymbolUserOpInterface>(op) : nullptr;
      if (!user || (succeeded(op.getName().verifyInvariants(&op)) &&
                    succeeded(user.verifySymbolUses(symbols))))
        continue;
      Operation *plain = Operation::create(
          op.getLoc(),
          getNodeOpName(context, Node(&op).getType(), /*plain=*/true),
          op.getResultTypes(), op.getOperands(), op.getAttrDictionary(),
          /*properties=*/nullptr, /*successors=*/{}, /*numRegions=*/0);
      block.getOperations().insert(op.getIterator(), plain);
      op.replaceAllUsesWith(plain);
      op.erase();
    }
  });
}

OwningOpRef<ModuleOp> GraphImporter::run(const ImportOptions &options) {
  Arena arena;
  auto *graph =
      decode(tfgopt_GraphView_parse_ex, graphSource.graph.bytes, arena);
  // Other protobuf messages decode too, but into fields that a graph lacks.
  std::string unknown = graph ? getUnknownFields(graph) : "";
  if (!graph ||
      (!unknown.empty() && items(tfgopt_GraphView_node, graph).empty())) {
    emitError(loc, describeMalformed("GraphDef"));
    return {};
  }
  if (!unknown.empty())
    module.get()->setAttr(encoding::kUnknownFields,
                          builder.getStringAttr(unknown));

  const tfgopt_LibraryView *library = tfgopt_GraphView_library(graph);
  if (failed(loadSideInputs(graph, options)) ||
      failed(declareFunctions(library)) || failed(importNodes(graph)) ||
      failed(importLibrary(library)))
    return {};
  unregisterInvalidNodes(*module);
  // The graph is valid by construction. A function may return the wrong dtype.
  for (auto function : module->getOps<tfg::FuncOp>())
    if (failed(function.verifyBody()))
      return {};
  return std::move(module);
}

OwningOpRef<ModuleOp> tfgopt::importGraphDef(MLIRContext *context,
                                             const GraphSource &source,
                                             const ImportOptions &options) {
  return GraphImporter(context, source).run(options);
}

llvm::Expected<ElementsAttr> tfgopt::importTensor(MLIRContext *context,
                                                  StringRef proto,
                                                  const Source &content) {
  Arena arena;
  tfgopt_Tensor *tensor = decode(tfgopt_Tensor_parse_ex, proto, arena);
  if (!tensor)
    return llvm::createStringError(describeMalformed("tensor"));
  tfgopt_Tensor_set_tensor_content(tensor, view(content.bytes));
  tfgopt_AttrValue *value = tfgopt_AttrValue_new(arena);
  tfgopt_AttrValue_set_tensor(value, tensor);
  AttrImporter importer(context, content);
  if (auto elements =
          dyn_cast_or_null<ElementsAttr>(importer.importValue(value)))
    return elements;
  return llvm::createStringError("is not a valid tensor: " +
                                 importer.getError());
}
