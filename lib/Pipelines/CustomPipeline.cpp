#include "Pipelines/CustomPipeline.h"

#include "Dialect/TFG/Transforms/Interface/Interface.h"

using namespace tfgopt;

static constexpr StringLiteral kOptimize = "tfg-optimize";

static StringRef stripAnchor(StringRef pipeline) {
  StringRef inner = pipeline.trim();
  return inner.consume_front("builtin.module(") && inner.consume_back(")")
             ? inner
             : pipeline;
}

LogicalResult tfgopt::addPipeline(PassManager &pm, StringRef pipeline) {
  std::string message;
  llvm::raw_string_ostream os(message);
  if (succeeded(parsePassPipeline(stripAnchor(pipeline), pm, os)))
    return success();
  StringRef text = StringRef(message).trim();
  text.consume_front("MLIR Textual PassPipeline Parser:");
  return emitError(UnknownLoc::get(pm.getContext()), "invalid pipeline: ")
         << text;
}

/// Splits `pipeline` at the commas that are outside all brackets.
static SmallVector<StringRef> splitElements(StringRef pipeline) {
  SmallVector<StringRef> elements;
  size_t start = 0, depth = 0;
  for (auto [index, c] : llvm::enumerate(pipeline)) {
    depth += (c == '{' || c == '(') - (c == '}' || c == ')');
    if (c == ',' && depth == 0)
      elements.push_back(
          pipeline.slice(std::exchange(start, index + 1), index).trim());
  }
  elements.push_back(pipeline.substr(start).trim());
  return elements;
}

bool tfgopt::hasOwnInterface(StringRef pipeline) {
  return llvm::any_of(
      splitElements(stripAnchor(pipeline)), [](StringRef element) {
        StringRef name = element.split('{').first.trim();
        return name == getStepInfo(step::LiftGraphToFunc).name ||
               (name == kOptimize && name != element);
      });
}

/// Returns whether `options` ask for passes that such a pipeline would not run.
static bool needsOwnPasses(const OptimizeOptions &options) {
  OptimizeOptions defaults;
  defaults.target = options.target;
  defaults.controlFlow = options.target->controlFlow;
  defaults.explain = options.explain;
  defaults.keptInputs = options.keptInputs;
  defaults.keepVariables = options.keepVariables;
  defaults.weights = options.weights;
  defaults.freeze = options.freeze;
  defaults.lift = options.lift;
  return options != defaults;
}

LogicalResult tfgopt::buildCustomPipeline(PassManager &pm, StringRef pipeline,
                                          const OptimizeOptions &options) {
  SmallVector<StringRef> elements = splitElements(stripAnchor(pipeline));
  auto addFreeze = [&] {
    if (options.freeze)
      pm.addPass(createFreezeVariablesWithOptions(options, /*simplify=*/false));
  };
  auto add = [&](auto begin, auto end) {
    return addPipeline(pm, llvm::join(begin, end, ","));
  };
  if (hasOwnInterface(pipeline)) {
    if (needsOwnPasses(options))
      return emitError(
          UnknownLoc::get(pm.getContext()),
          "passes that lift the graph or give tfg-optimize options in braces "
          "take no inputs, outputs or other options from outside, and a "
          "model's signatures count as outputs; give them all in one place");
    // Before lifting, this only takes the values off the variables.
    addFreeze();
    return add(elements.begin(), elements.end());
  }

  OptimizeOptions remaining = options;
  StringRef *rest = elements.begin();
  if (StringRef *optimize = llvm::find(elements, kOptimize);
      optimize != elements.end()) {
    LogicalResult parsed = success();
    buildOptimizePipeline(pm, options, [&] { parsed = add(rest, optimize); });
    if (failed(parsed))
      return failure();
    rest = optimize + 1;
    remaining.constantInputs.clear();
  }
  buildEntryPipeline(pm, remaining);
  addFreeze();
  if (failed(add(rest, elements.end())))
    return failure();
  buildExitPipeline(pm, remaining);
  return success();
}
