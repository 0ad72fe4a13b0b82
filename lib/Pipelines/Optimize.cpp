#include "Pipelines/Optimize.h"

#include "Dialect/TFG/Analysis/ModuleAnalysis.h"
#include "Dialect/TFG/Transforms/Cleanup/Cleanup.h"
#include "Dialect/TFG/Transforms/Interface/Interface.h"
#include "Dialect/TFG/Transforms/Passes.h"
#include "Dialect/TFG/Transforms/Simplify/Simplify.h"
#include "Pipelines/RetryFunctionalization.h"

using namespace tfgopt;

namespace {
/// Sets or removes `attr::kKeepsGradients`. It has no name, so bisection always
/// runs it.
struct MarkKeptGradientsPass
    : PassWrapper<MarkKeptGradientsPass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(MarkKeptGradientsPass)

  explicit MarkKeptGradientsPass(bool isMarked) : isMarked(isMarked) {}

  void runOnOperation() override {
    if (isMarked)
      getOperation()->setAttr(attr::kKeepsGradients,
                              UnitAttr::get(&getContext()));
    else
      getOperation()->removeAttr(attr::kKeepsGradients);
  }

  bool isMarked;
};
} // namespace

llvm::Error tfgopt::resolveOptions(OptimizeOptions &options) {
  if (!options.target)
    options.target = options.fuse ? &kTensorFlowTarget : &kPortableTarget;
  if (!options.controlFlow)
    options.controlFlow = options.target->controlFlow;
  if (options.fuse &&
      !options.target->supportsOp(getOpInfo(tfop::_FusedMatMul)))
    return llvm::createStringError("the target '" + options.target->name +
                                   "' does not run fused ops");
  auto dropIndex = [](StringRef name) { return name.consume_back(":0"), name; };
  for (StringRef input : options.inputs)
    for (const ConstantInput &constant : options.constantInputs)
      if (dropIndex(constant.name) == dropIndex(input))
        return llvm::createStringError("'" + input +
                                       "' cannot both be an input and be set");
  return llvm::Error::success();
}

static void addUnlessSkipped(OpPassManager &pm, const OptimizeOptions &options,
                             std::unique_ptr<Pass> pass) {
  if (!options.isSkipped(lookupStep(pass->getArgument())->id))
    pm.addPass(std::move(pass));
}

void tfgopt::buildEntryPipeline(OpPassManager &pm,
                                const OptimizeOptions &options, bool quiet) {
  SmallVector<std::string> feeds = options.inputs;
  llvm::append_range(feeds, options.keptInputs);
  for (const ConstantInput &input : options.constantInputs)
    feeds.push_back(input.name);
  if (options.keepVariables)
    pm.addPass(std::make_unique<MarkKeptGradientsPass>(/*isMarked=*/true));
  if (options.lift)
    pm.addPass(createLiftGraphToFunc({.feeds = feeds,
                                      .fetches = options.outputs,
                                      .fetchSinks = options.outputs.empty()}));
  if (!options.constantInputs.empty())
    pm.addPass(createConstantInputsPass(options.constantInputs));
  // Before cutting, so that users that never run do not keep a feed uncut.
  addUnlessSkipped(pm, options, createPrune());
  if (!options.inputs.empty()) {
    addUnlessSkipped(
        pm, options,
        createCutFeeds({.keep = options.keptInputs, .quiet = quiet}));
    addUnlessSkipped(pm, options, createPrune());
  }
  if (!options.inputShapes.empty())
    pm.addPass(createSetInputShapesWithSizes(options.inputShapes));
  if (options.clearDevices)
    pm.addPass(createClearDevices());
  if (options.stripDebug)
    pm.addPass(createStripDebug());
}

void tfgopt::buildExitPipeline(OpPassManager &pm,
                               const OptimizeOptions &options) {
  if (options.fuse)
    pm.addPass(createRemapper({.explain = options.explain}));
  pm.addPass(createLowerFuncToGraph());
  if (options.keepVariables)
    pm.addPass(std::make_unique<MarkKeptGradientsPass>(/*isMarked=*/false));
}

void tfgopt::addWeightCompression(OpPassManager &pm,
                                  const OptimizeOptions &options) {
  if (!options.weights)
    return;
  SmallVector<std::string> keep = options.outputs;
  llvm::append_range(keep, options.inputs);
  llvm::append_range(keep, options.keptInputs);
  pm.addPass(createCompressWeights(
      {.type = options.weights == WeightType::Int8 ? "int8" : "float16",
       .keep = keep}));
}

void tfgopt::buildOptimizePipeline(OpPassManager &pm,
                                   const OptimizeOptions &options,
                                   function_ref<void()> addFirst) {
  ControlFlowForm form =
      options.lift ? *options.controlFlow : ControlFlowForm::Keep;
  bool functionalizes = form == ControlFlowForm::Functional;
  RewriteOptions rewriteOptions = options;
  if (!functionalizes)
    rewriteOptions.skip.push_back(step::TensorArraysToLists);
  auto addSimplify = [&](OpPassManager &pm) {
    addUnlessSkipped(pm, options, createSimplifyWithOptions(rewriteOptions));
    if (options.isSkipped(step::LoweringMarks))
      pm.addPass(createDropLoweringMarks());
  };
  auto addPrune = [&](OpPassManager &pm) {
    addUnlessSkipped(pm, options, createPrune({.keepInterface = true}));
  };
  auto addFunctionalize = [&](OpPassManager &pm, bool quiet) {
    pm.addPass(createFunctionalizeControlFlow(
        {.quiet = quiet,
         .foldsSwitches = !options.isSkipped(step::FoldSwitches)}));
  };

  // What stays unconverted is retried, and only the last attempt reports why.
  buildEntryPipeline(pm, options, /*quiet=*/functionalizes);
  // The passes that follow then find the order ready.
  addUnlessSkipped(pm, options, createCheckedToposort());
  if (options.freeze)
    pm.addPass(
        createFreezeVariablesWithOptions(rewriteOptions, /*simplify=*/true));
  if (addFirst) {
    addFirst();
    addPrune(pm);
  }
  if (functionalizes)
    addFunctionalize(pm, /*quiet=*/true);
  addSimplify(pm);
  if (functionalizes) {
    OpPassManager convert(ModuleOp::getOperationName()), simplify(convert);
    if (!options.inputs.empty())
      addUnlessSkipped(convert, options,
                       createCutFeeds({.keep = options.keptInputs}));
    addPrune(convert);
    addFunctionalize(convert, /*quiet=*/false);
    addSimplify(simplify);
    pm.addPass(
        createRetryFunctionalization(std::move(convert), std::move(simplify),
                                     /*cutsFeeds=*/!options.inputs.empty()));
  }
  if (form == ControlFlowForm::V1) {
    pm.addPass(createLowerControlFlow());
    rewriteOptions.explain = false;
    addSimplify(pm);
  }
  // Unused loops are cycles, which only this finds.
  addPrune(pm);
  buildExitPipeline(pm, options);
  // Lowering reconnects the fed nodes. Some runtimes need sorted graphs.
  addUnlessSkipped(pm, options, createToposort());
}
