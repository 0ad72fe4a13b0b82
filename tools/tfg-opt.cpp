// mlir-opt for the tfg and tf dialects. It also reads and writes GraphDefs.

#include "Driver/Output.h"
#include "ImportFlags.h"
#include "Target/MLIR/OldSyntax.h"

#include "mlir/Pass/PassManager.h"
#include "mlir/Support/Timing.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/InitLLVM.h"

using namespace tfgopt;

/// MLIR in and out: upstream's driver, with its flags for lit tests.
static int runOnMLIR(const Source &source, StringRef inputPath,
                     StringRef outputPath, DialectRegistry &registry,
                     const MlirOptMainConfig &config) {
  if (llvm::Error error = checkOutputPath(outputPath, inputPath))
    return reportToolError(std::move(error));
  StringRef name = inputPath == "-" ? "<stdin>" : inputPath;
  auto buffer = prepareMLIR(source.bytes, registry, name);
  if (!buffer)
    return reportToolError(llvm::createStringError(
        name + ": " + llvm::toString(buffer.takeError())));
  std::string text;
  llvm::raw_string_ostream os(text);
  // Standard output streams, so that it shows the parts of a split input that
  // succeed.
  bool streams = outputPath == "-";
  if (failed(
          MlirOptMain(streams ? static_cast<raw_ostream &>(llvm::outs()) : os,
                      std::move(*buffer), registry, config)))
    return EXIT_FAILURE;
  return streams
             ? EXIT_SUCCESS
             : reportToolError(writeFile(outputPath, Rope(std::move(text))));
}

/// A GraphDef in or out. It never goes through text, so weights are not copied.
static llvm::Error runOnGraph(const Source &source, StringRef inputPath,
                              StringRef outputPath, const Format &format,
                              const ImportFlags &flags,
                              const MlirOptMainConfig &config) {
  llvm::Expected<ImportOptions> options = flags.read(outputPath);
  if (!options)
    return options.takeError();
  llvm::Expected<Model> model = Model::load(source, inputPath, *options);
  if (!model)
    return model.takeError();
  if (llvm::Error error = model->transform([&](PassManager &pm) {
        pm.enableVerifier(config.shouldVerifyPasses());
        applyDefaultTimingPassManagerCLOptions(pm);
        return failure(failed(applyPassManagerCLOptions(pm)) ||
                       failed(config.setupPassPipeline(pm)));
      }))
    return error;
  for (const Remark &remark : model->takeRemarks())
    llvm::errs() << "remark: " << remark.text << '\n';
  return writeModel(*model, format, outputPath, inputPath);
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  DialectRegistry registry;
  registerEverything(registry);
  ImportFlags flags;
  auto [inputPath, outputPath] = registerAndParseCLIOptions(
      argc, argv, "TensorFlow graph optimizer driver\n", registry);
  MlirOptMainConfig config = MlirOptMainConfig::createFromCLOptions();
  if (config.shouldShowDialects())
    return asMainReturnCode(
        MlirOptMain(argc, argv, inputPath, outputPath, registry));

  llvm::Expected<Source> source = Source::fromFile(inputPath);
  if (!source)
    return reportToolError(llvm::createStringError(
        inputPath + ": " + llvm::toString(source.takeError())));
  const Format *format = findFormat(outputPath);
  if (!format)
    format = config.shouldEmitBytecode() ? &kBytecodeFormat : &kMLIRTextFormat;
  // Text of no known kind is passed to MLIR's parser, which reports errors.
  std::optional<FileKind> kind =
      llvm::expectedToOptional(detectKind(source->bytes));
  bool readsMLIR = kind ? *kind == FileKind::MLIR : isText(source->bytes);
  if (!readsMLIR || !format->isMlir)
    return reportToolError(
        runOnGraph(*source, inputPath, outputPath, *format, flags, config));
  config.emitBytecode(format == &kBytecodeFormat ||
                      config.shouldEmitBytecode());
  return runOnMLIR(*source, inputPath, outputPath, registry, config);
}
