// libFuzzer's entry points. `--target=NAME` chooses what the input is given to.
// Any input may be refused, but one that is accepted must keep our promises.

#include "Mutator.h"

#include "Dialect/TFG/Analysis/Calls.h"
#include "Driver/Model.h"
#include "Inspection/Inspection.h"
#include "Inspection/Summary.h"
#include "Pipelines/Optimize.h"
#include "Target/GraphDef/TensorValues.h"
#include "Target/Protobuf/Proto.h"
#include "Target/Protobuf/TextFormat.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Support/xxhash.h"

using namespace tfgopt;

extern "C" size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t maxSize);

static void require(bool holds, const Twine &promise) {
  if (holds)
    return;
  llvm::errs() << "SUMMARY: broken promise: " << promise << '\n';
  std::abort();
}

template <typename T>
static T require(llvm::Expected<T> value, const Twine &promise) {
  if (!value)
    require(false, promise + ": " + llvm::toString(value.takeError()));
  return std::move(*value);
}

static std::optional<Model> tryLoad(StringRef bytes) {
  return llvm::expectedToOptional(Model::load({bytes, nullptr}, ""));
}

static bool holdsMLIR(StringRef bytes) {
  return llvm::expectedToOptional(detectKind(bytes)) == FileKind::MLIR;
}

static Model reload(const Model &model, const Format &format,
                    const Twine &what) {
  Rope saved = require(model.save(format), what + " can be written");
  return require(Model::load(Source::fromString(saved.flatten()), ""),
                 what + " reads back");
}

/// Whether TensorFlow would accept the inputs of each node. Passes may turn any
/// other graph into invalid IR, but must still not crash.
static bool isWellTyped(ModuleOp module) {
  SymbolTable symbols(module);
  bool result = true;
  forEachNode(module, [&](Node node) {
    SmallVector<Type> expected = node.getExpectedInputTypes();
    if (!node.getInfo()) {
      auto callee = symbols.lookup<tfg::FuncOp>(node.getType());
      result &= !callee || !getCallees(node, symbols).empty();
      return;
    }
    result &=
        node.matchesSignature() && expected.size() == node.getInputs().size();
    for (auto [input, type] : llvm::zip(node.getInputs(), expected))
      result &= tf_type::getDType(input.getType()) == tf_type::getDType(type) &&
                tf_type::getDType(type) != DType::Invalid;
    if (auto value = node.getAttr<ElementsAttr>("value");
        result && value && node.has(trait::Constant))
      result &= tf_type::getDType(value.getType()) ==
                tf_type::getDType(node->getResult(0).getType());
  });
  return result;
}

namespace {
struct VerifyEachPass : PassInstrumentation {
  void runAfterPass(Pass *pass, Operation *op) override {
    std::string problem;
    ScopedDiagnosticHandler handler(
        op->getContext(), [&](Diagnostic &error) { problem = error.str(); });
    bool isValid = succeeded(verify(op));
    require(isValid, pass->getArgument() + " leaves valid IR: " + problem);
  }
};
} // namespace

//===----------------------------------------------------------------------===//
// Targets
//===----------------------------------------------------------------------===//

static void fuzzGraphDef(StringRef bytes) {
  std::optional<Model> model = holdsMLIR(bytes) ? std::nullopt : tryLoad(bytes);
  if (!model)
    return;
  reload(*model, kGraphDefFormat, "an imported graph");
  reload(*model, kMLIRTextFormat, "an imported graph's MLIR");
}

static void fuzzText(StringRef text) {
  using namespace proto;
  for (StringRef name : {"GraphDef", "SavedModel"}) {
    const upb_MessageDef *schema = getSchema(name);
    auto wire = llvm::expectedToOptional(textToWire(text, schema));
    if (!wire)
      continue;
    // The decoder also checks that names are UTF-8.
    auto once = llvm::expectedToOptional(
        wireToText(*wire, schema, TextLayout::Indented));
    if (!once)
      continue;
    std::string again =
        require(textToWire(*once, schema), "our text reads back");
    require(*once == require(wireToText(again, schema, TextLayout::Indented),
                             "our text decodes"),
            "our text reads back as the same message");
  }
}

static void fuzzMLIR(StringRef text) {
  std::optional<Model> model =
      isText(text) && holdsMLIR(text) ? tryLoad(text) : std::nullopt;
  if (!model)
    return;
  reload(*model, kMLIRTextFormat, "parsed MLIR");
  if (llvm::errorToBool(model->convertToTFG()))
    return;
  llvm::consumeError(model->save(kGraphDefFormat).takeError());
  llvm::consumeError(
      model->transform("tfg-to-tf,tf-shape-inference,tf-to-tfg"));
}

static void fuzzTensor(StringRef bytes) {
  proto::Arena arena;
  const tfgopt_Tensor *message =
      proto::decode(tfgopt_Tensor_parse_ex, bytes, arena);
  StringRef content =
      message ? proto::str(tfgopt_Tensor_tensor_content(message)) : "";
  MLIRContext context(MLIRContext::Threading::DISABLED);
  context.loadDialect<tf_type::TFTypeDialect>();
  auto tensor = llvm::expectedToOptional(
      importTensor(&context, bytes, {content, nullptr}));
  if (!tensor)
    return;
  uint64_t budget = 1 << 16;
  if (auto decoded = llvm::expectedToOptional(decodeTensor(*tensor, budget)))
    require(decoded->getType() == tensor->getType(), "decoding keeps the type");
}

static void fuzzOptimize(StringRef bytes) {
  std::optional<Model> model = holdsMLIR(bytes) ? std::nullopt : tryLoad(bytes);
  if (!model)
    return;
  uint64_t decisionTree = llvm::xxh3_64bits(bytes);
  auto oneIn = [&](unsigned odds) {
    return std::exchange(decisionTree, decisionTree / odds) % odds == 0;
  };
  if (oneIn(4))
    llvm::consumeError(inspect(model->getModule(), {}, true).takeError());
  OptimizeOptions options;
  options.fastMath = oneIn(2);
  options.explain = oneIn(4);
  options.stripDebug = oneIn(4);
  options.fuse = oneIn(4);
  if (oneIn(3))
    options.controlFlow =
        oneIn(3) ? ControlFlowForm::Keep : ControlFlowForm::V1;
  llvm::cantFail(resolveOptions(options));
  bool mustStayValid = isWellTyped(model->getModule());
  if (llvm::errorToBool(model->transform([&](PassManager &pm) {
        pm.enableVerifier(false);
        if (mustStayValid)
          pm.addInstrumentation(std::make_unique<VerifyEachPass>());
        buildOptimizePipeline(pm, options);
        return success();
      })))
    return;
  summarize(model->getModule());
  if (mustStayValid)
    reload(*model, kGraphDefFormat, "an optimized graph");
  else
    llvm::consumeError(model->save(kGraphDefFormat).takeError());
}

//===----------------------------------------------------------------------===//
// libFuzzer
//===----------------------------------------------------------------------===//

namespace {
struct FuzzTarget {
  StringRef name;
  void (*run)(StringRef);
  /// The message that inputs are, unless they are text.
  StringRef schema;
  /// How many of 8 mutations go by fields or tokens, and not by bytes.
  unsigned structured;
};
} // namespace

static const FuzzTarget kTargets[] = {
    {"graphdef", fuzzGraphDef, "GraphDef", 4},
    {"text", fuzzText, "", 2},
    {"mlir", fuzzMLIR, "", 5},
    {"tensor", fuzzTensor, "Tensor", 4},
    {"optimize", fuzzOptimize, "GraphDef", 8}};
static const FuzzTarget *target;

extern "C" int LLVMFuzzerInitialize(int *argc, char ***argv) {
  for (StringRef argument : ArrayRef(*argv, *argc))
    for (const FuzzTarget &candidate : kTargets)
      if (argument == ("--target=" + candidate.name).str())
        target = &candidate;
  if (!target) {
    llvm::errs() << "choose a target, such as --target=graphdef\n";
    std::exit(2);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  target->run(llvm::toStringRef(ArrayRef(data, size)));
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size,
                                          size_t maxSize, unsigned seed) {
  StringRef input = llvm::toStringRef(ArrayRef(data, size));
  std::optional<std::string> mutated;
  if (seed % 8 < target->structured)
    mutated = target->schema.empty()
                  ? mutateText(input, seed / 8)
                  : mutateMessage(input, target->schema, seed / 8);
  if (mutated && mutated->size() <= maxSize)
    return llvm::copy(*mutated, data) - data;
  return LLVMFuzzerMutate(data, size, maxSize);
}
