#include "Target/GraphDef/Export.h"

#include "Dialect/TFG/IR/Locations.h"
#include "Target/GraphDef/DebugInfo.h"
#include "Target/GraphDef/Encoding.h"
#include "Target/GraphDef/FunctionExporter.h"
#include "Target/Protobuf/TextFormat.h"

using namespace tfgopt;
using namespace tfgopt::proto;
using namespace tfgopt::encoding;

/// The library's gradient entries, as a binary FunctionDefLibrary.
static FailureOr<std::string> encodeGradients(ModuleOp module) {
  Arena arena;
  tfgopt_FunctionDefLibrary *library = tfgopt_FunctionDefLibrary_new(arena);
  auto addGradient = [&](StringRef primalName, StringRef gradient) {
    auto *entry = tfgopt_FunctionDefLibrary_add_gradient(library, arena);
    tfgopt_GradientDef_set_function_name(entry, view(primalName));
    tfgopt_GradientDef_set_gradient_func(entry, view(gradient));
  };
  auto addRegistered = [&](StringRef primalName, StringRef gradient) {
    auto *entry =
        tfgopt_FunctionDefLibrary_add_registered_gradients(library, arena);
    tfgopt_RegisteredGradient_set_registered_op_type(entry, view(primalName));
    tfgopt_RegisteredGradient_set_gradient_func(entry, view(gradient));
  };
  auto addPairs = [&](StringRef name, auto add) -> LogicalResult {
    auto pairs = module->getAttrOfType<ArrayAttr>(name);
    for (Attribute pair : pairs ? pairs.getValue() : ArrayRef<Attribute>()) {
      auto [primalName, gradient] =
          getPair<StringAttr, FlatSymbolRefAttr>(pair);
      if (!primalName)
        return emitError(module.getLoc(), name) << " is malformed";
      add(primalName.getValue(), gradient.getValue());
    }
    return success();
  };

  for (auto function : module.getOps<tfg::FuncOp>())
    if (std::optional<StringRef> gradient = function.getGradient())
      addGradient(function.getName(), *gradient);
  if (failed(addPairs(attr::kGradients, addGradient)) ||
      failed(addPairs(attr::kRegisteredGradients, addRegistered)))
    return failure();
  return encode(tfgopt_FunctionDefLibrary_serialize, library, arena)->str();
}

static LogicalResult appendLibrary(ModuleOp module, ExportState &state,
                                   Rope &out) {
  Rope library;
  for (auto function : module.getOps<tfg::FuncOp>()) {
    if (function->hasAttr(attr::kLiftedVersion))
      return emitError(function.getLoc(), "is a lifted graph; run "
                                          "tfg-lower-func-to-graph first");
    FailureOr<Rope> encoded = exportFunction(function, state);
    if (failed(encoded))
      return failure();
    library.appendField(field::kLibraryFunction, *encoded);
  }
  FailureOr<std::string> gradients = encodeGradients(module);
  if (failed(gradients))
    return failure();
  library.append(*gradients);
  if (!library.empty())
    out.appendField(field::kGraphLibrary, library);
  return success();
}

static void appendVersions(ModuleOp module, tf_type::VersionAttr version,
                           Rope &out) {
  Arena arena;
  tfgopt_GraphDef *graph = tfgopt_GraphDef_new(arena);
  if (auto legacy = module->getAttrOfType<IntegerAttr>(kLegacyVersion))
    tfgopt_GraphDef_set_version(graph, legacy.getValue().getSExtValue());
  if (version && (version.getProducer() || version.getMinConsumer() ||
                  !version.getBadConsumers().empty())) {
    tfgopt_VersionDef *proto = tfgopt_GraphDef_mutable_versions(graph, arena);
    tfgopt_VersionDef_set_producer(proto, version.getProducer());
    tfgopt_VersionDef_set_min_consumer(proto, version.getMinConsumer());
    for (int32_t bad : version.getBadConsumers())
      tfgopt_VersionDef_add_bad_consumers(proto, bad, arena);
  }
  // Debug info alone could pass for text.
  if (out.size() == 0 && module->hasAttr(attr::kDebugInfo))
    tfgopt_GraphDef_mutable_versions(graph, arena);
  out.append(*encode(tfgopt_GraphDef_serialize, graph, arena));
}

static LogicalResult appendDebugInfo(ModuleOp module, Rope &out) {
  auto info = module->getAttrOfType<StringAttr>(attr::kDebugInfo);
  if (!info)
    return success();
  FailureOr<std::string> bytes = module->hasAttr(attr::kPruneDebugInfo)
                                     ? pruneDebugInfo(info, module)
                                     : info.str();
  if (failed(bytes))
    return emitError(module.getLoc(), attr::kDebugInfo) << " is malformed";
  out.appendField(field::kGraphDebugInfo, StringRef(*bytes));
  return success();
}

FailureOr<Rope> tfgopt::exportGraphDef(ModuleOp module) {
  tfg::GraphOp graph;
  for (Operation &op : *module.getBody()) {
    if (!isa<tfg::GraphOp, tfg::FuncOp>(op))
      return emitError(op.getLoc(),
                       "a GraphDef holds only tfg.graph and tfg.func ops, "
                       "but the module has a ")
             << op.getName();
    if (graph && isa<tfg::GraphOp>(op))
      return emitError(op.getLoc(),
                       "can't export a module with two different tfg.graph");
    if (!graph)
      graph = dyn_cast<tfg::GraphOp>(op);
  }

  ExportState state(module);
  Rope out;
  if (graph && failed(BodyExporter(state, *graph.getBody())
                          .appendNodes(field::kGraphNode, out)))
    return failure();
  if (failed(appendLibrary(module, state, out)))
    return failure();
  appendVersions(module, graph ? graph.getVersion() : nullptr, out);
  if (failed(appendDebugInfo(module, out)))
    return failure();
  // With no nodes, they would make import take the bytes for another message.
  if (auto unknown = module->getAttrOfType<StringAttr>(kUnknownFields);
      unknown && graph && !graph.getBody()->empty())
    out.append(unknown.getValue());
  if (out.size() > kMaxMessageSize)
    return emitError(module.getLoc(), "the GraphDef would have ")
           << out.size() << " bytes, over protobuf's limit of 2 GB";
  return out;
}

FailureOr<Rope> tfgopt::exportGraphDefText(ModuleOp module) {
  FailureOr<Rope> binary = exportGraphDef(module);
  if (failed(binary))
    return failure();
  llvm::Expected<std::string> text = wireToText(
      binary->flatten(), getSchema("GraphDef"), TextLayout::Indented);
  if (!text)
    return emitError(module.getLoc(), "can't write the graph as text: ")
           << llvm::toString(text.takeError());
  return Rope(std::move(*text));
}
