// Converts between a GraphDef and the tfg dialect.

#include "Driver/Output.h"
#include "ImportFlags.h"

#include "mlir/IR/AsmState.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"

using namespace tfgopt;
namespace cl = llvm::cl;

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  cl::opt<std::string> inputPath(cl::Positional, cl::desc("<input file>"),
                                 cl::init("-"));
  cl::opt<std::string> outputPath("o", cl::desc("Output filename"),
                                  cl::value_desc("filename"), cl::init("-"));
  enum Translation { ToMLIR, ToGraphDef };
  cl::opt<Translation> translation(
      cl::desc("Translation to perform"), cl::Required,
      cl::values(clEnumValN(ToMLIR, "graphdef-to-mlir",
                            "Read a binary or text GraphDef, and print MLIR"),
                 clEnumValN(ToGraphDef, "mlir-to-graphdef",
                            "Read MLIR, and print a GraphDef; binary if the "
                            "output ends in .pb")));
  ImportFlags flags;
  registerAsmPrinterCLOptions();
  cl::ParseCommandLineOptions(argc, argv, "TensorFlow graph translator\n");

  llvm::Expected<ImportOptions> options = flags.read(outputPath);
  if (!options)
    return reportToolError(options.takeError());
  llvm::Expected<Model> model = Model::loadFile(inputPath, *options);
  if (!model)
    return reportToolError(model.takeError());
  const Format &format = translation == ToMLIR ? kMLIRTextFormat
                         : findFormat(outputPath) == &kGraphDefFormat
                             ? kGraphDefFormat
                             : kGraphDefTextFormat;
  return reportToolError(writeModel(*model, format, outputPath, inputPath));
}
