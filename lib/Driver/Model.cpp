#include "Driver/Model.h"

#include "Conversion/TFPasses.h"
#include "Dialect/TFG/Analysis/Sinks.h"
#include "Dialect/TFG/Analysis/Variables.h"
#include "Dialect/TFG/Transforms/Passes.h"
#include "Driver/Diagnostics.h"
#include "Pipelines/CustomPipeline.h"
#include "Target/MLIR/MLIRFile.h"
#include "mlir/Dialect/Func/Extensions/InlinerExtension.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

using namespace tfgopt;

void tfgopt::registerEverything(DialectRegistry &registry) {
  registry.insert<dtensor::DTensorDialect, func::FuncDialect, tf::TFDialect,
                  tf_executor::TFExecutorDialect, tf_type::TFTypeDialect,
                  tfg::TFGDialect>();
  func::registerInlinerExtension(registry);
  static std::once_flag once;
  std::call_once(once, [] {
    registerPasses();
    registerTFPasses();
    registerCanonicalizerPass();
    registerCSEPass();
    registerInlinerPass();
    registerPrintOpStatsPass();
    registerStripDebugInfoPass();
    registerSymbolDCEPass();
    registerSymbolPrivatizePass();
  });
}

std::unique_ptr<MLIRContext> tfgopt::createContext() {
  DialectRegistry registry;
  registerEverything(registry);
  auto context =
      std::make_unique<MLIRContext>(registry, MLIRContext::Threading::DISABLED);
  // The constructor leaves the uniquers' locks on.
  context->disableMultithreading();
  return context;
}

/// Returns null if it has reported the failure as a diagnostic.
static llvm::Expected<OwningOpRef<ModuleOp>>
importModule(MLIRContext *context, const Source &source,
             const ImportOptions &options, MetaGraphHeader &header) {
  llvm::Expected<FileKind> kind = detectKind(source.bytes);
  if (!kind)
    return kind.takeError();
  if (*kind == FileKind::MLIR)
    return importMLIR(context, source.bytes);
  llvm::Expected<GraphSource> graph =
      findGraphSource(source, *kind, options.preferredTag);
  if (!graph)
    return graph.takeError();
  header = std::move(graph->header);
  return importGraphDef(context, *graph, options);
}

llvm::Expected<Model> Model::load(const Source &source, StringRef name,
                                  const ImportOptions &options,
                                  MLIRContext *context) {
  Model model;
  if (!context) {
    model.ownedContext = createContext();
    context = model.ownedContext.get();
  }
  DiagnosticCollector diagnostics(context, name);
  context->getOrLoadDialect<tfg::TFGDialect>();
  llvm::Expected<OwningOpRef<ModuleOp>> module =
      importModule(context, source, options, model.header);
  if (!module)
    emitError(UnknownLoc::get(context), llvm::toString(module.takeError()));
  if (!module || !*module)
    return diagnostics.takeError();
  model.module = **module;
  model.ownedModule = std::move(*module);
  model.name = name;
  model.sourceSize = source.bytes.size();
  return model;
}

llvm::Expected<Model> Model::loadFile(StringRef path,
                                      const ImportOptions &options,
                                      MLIRContext *context) {
  llvm::Expected<Source> source = Source::fromFile(path);
  if (!source)
    return llvm::createStringError(path + ": " +
                                   llvm::toString(source.takeError()));
  return load(*source, path, options, context);
}

llvm::Expected<Model> Model::borrow(ModuleOp module) {
  DiagnosticCollector diagnostics(module.getContext(), "");
  if (failed(verify(module)))
    return diagnostics.takeError();
  Model model;
  model.module = module;
  return model;
}

llvm::Error Model::transform(function_ref<LogicalResult(PassManager &)> build) {
  DiagnosticCollector diagnostics(module.getContext(), name);
  PassManager pm(module->getName(), PassManager::Nesting::Implicit);
  if (failed(build(pm)) || failed(pm.run(module)))
    return diagnostics.takeError();
  llvm::append_range(remarks, diagnostics.takeRemarks());
  return llvm::Error::success();
}

llvm::Error Model::transform(StringRef pipeline) {
  return transform([&](PassManager &pm) { return addPipeline(pm, pipeline); });
}

llvm::Error Model::convertToTFG() {
  if (module.getOps<func::FuncOp>().empty())
    return llvm::Error::success();
  return transform("tf-to-tfg");
}

llvm::Error Model::attachValues(ArrayRef<VariableValue> values) {
  llvm::StringMap<ElementsAttr> byId;
  for (const VariableValue &value : values) {
    llvm::Expected<ElementsAttr> tensor =
        importTensor(module.getContext(), value.proto, value.content);
    if (!tensor)
      return llvm::createStringError(name + ": the value of " + value.id + " " +
                                     llvm::toString(tensor.takeError()));
    byId[value.id] = *tensor;
  }
  forEachNode(module, [&](Node node) {
    if (node.has(trait::HoldsVariable))
      if (ElementsAttr tensor = byId.lookup(getResourceId(node)))
        node->setAttr(attr::kVariableValue, tensor);
  });
  hasValues = !values.empty();
  return llvm::Error::success();
}

llvm::Expected<Model>
Model::copyWithVariables(std::vector<StoredVariable> &values) const {
  Model copy;
  copy.ownedModule = ModuleOp(module).clone();
  copy.module = *copy.ownedModule;
  copy.name = name;
  if (llvm::Error error = copy.transform([](PassManager &pm) {
        pm.enableVerifier(false);
        pm.addPass(createConstantsToVariables());
        return success();
      }))
    return error;
  forEachNode(copy.module, [&](Node node) {
    if (Attribute value = node->removeAttr(attr::kVariableValue))
      if (std::optional<Tensor> tensor = Tensor::fromAttr(value))
        values.push_back({node.getName().str(), *tensor});
  });
  return copy;
}

void Model::keepInterface(ArrayRef<std::string> functions) {
  Builder builder(module.getContext());
  SmallVector<Attribute> symbols;
  llvm::StringMap<llvm::StringSet<>> keptNodes;
  for (StringRef entry : functions) {
    auto [function, node] = entry.split(':');
    symbols.push_back(SymbolRefAttr::get(builder.getContext(), function));
    if (!node.empty())
      keptNodes[function].insert(node);
  }
  // No pass renames, replaces or changes a node that may be fed.
  for (auto function : module.getOps<tfg::FuncOp>())
    if (auto kept = keptNodes.find(function.getName()); kept != keptNodes.end())
      forEachNode(function, [&](Node node) {
        if (kept->second.contains(node.getName()))
          node->setAttr(attr::kFed, builder.getUnitAttr());
      });
  module->setAttr(attr::kExportedFunctions, builder.getArrayAttr(symbols));
}

llvm::Expected<SmallVector<std::string>>
Model::optimize(OptimizeOptions options, std::optional<StringRef> pipeline) {
  if (llvm::Error error = resolveOptions(options))
    return error;
  options.freeze = hasValues;
  options.lift = !module->hasAttr(attr::kExportedFunctions);
  SmallVector<std::string> outputs = options.outputs;
  if (outputs.empty() && options.lift)
    for (auto graph : module.getOps<tfg::GraphOp>())
      for (Node sink : findFetchableSinks(*graph.getBody()))
        outputs.push_back(sink.getName().str());
  if (llvm::Error error = transform([&](PassManager &pm) {
        // Tests verify after each of our own passes.
        pm.enableVerifier(pipeline.has_value());
        if (!pipeline)
          buildOptimizePipeline(pm, options);
        else if (failed(buildCustomPipeline(pm, *pipeline, options)))
          return failure();
        addWeightCompression(pm, options);
        return success();
      }))
    return error;
  return outputs;
}

llvm::Expected<Rope> Model::save(const Format &format) const {
  DiagnosticCollector diagnostics(ModuleOp(module).getContext(), name);
  FailureOr<Rope> bytes = format.write(module);
  if (failed(bytes))
    return diagnostics.takeError();
  return std::move(*bytes);
}

llvm::Error tfgopt::runTransformOnGraph(std::string &graph,
                                        ArrayRef<PassFactory> passes,
                                        StringRef debugInfo) {
  ImportOptions options;
  options.debugInfo = {debugInfo, nullptr};
  llvm::Expected<Model> model = Model::load({graph, nullptr}, "", options);
  if (!model)
    return model.takeError();
  if (llvm::Error error = model->transform([&](PassManager &pm) {
        for (const PassFactory &create : passes)
          pm.addPass(create());
        return success();
      }))
    return error;
  llvm::Expected<Rope> bytes = model->save(kGraphDefFormat);
  if (!bytes)
    return bytes.takeError();
  graph = bytes->flatten();
  return llvm::Error::success();
}
