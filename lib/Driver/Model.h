// Import, transform and export, with diagnostics turned into errors.

#ifndef TFGOPT_DRIVER_MODEL_H
#define TFGOPT_DRIVER_MODEL_H

#include "Dialect/TFG/Rewrite/Options.h"
#include "Driver/Formats.h"
#include "Evaluation/Tensor.h"
#include "Support/Record.h"
#include "Target/GraphDef/Import.h"
#include "mlir/Pass/PassManager.h"

namespace tfgopt {

/// Registers the passes, with those of MLIR that work on graphs, and adds our
/// dialects to `registry`.
void registerEverything(DialectRegistry &registry);

/// Returns a single-threaded context that loads our dialects on demand.
std::unique_ptr<MLIRContext> createContext();

/// The value of a variable, as the arguments of `importTensor`.
struct VariableValue {
  StringRef id, proto;
  Source content;
};

/// A variable of the graph, by its node's name, and its value.
struct StoredVariable {
  std::string node;
  Tensor value;
};

class Model {
public:
  /// With no `context`, the model has its own. `name` starts each error.
  static llvm::Expected<Model> load(const Source &source, StringRef name,
                                    const ImportOptions &options = {},
                                    MLIRContext *context = nullptr);
  static llvm::Expected<Model> loadFile(StringRef path,
                                        const ImportOptions &options = {},
                                        MLIRContext *context = nullptr);

  /// Returns a non-owning view of `module`. Fails if it is not valid.
  static llvm::Expected<Model> borrow(ModuleOp module);

  ModuleOp getModule() const { return module; }
  size_t getSourceSize() const { return sourceSize; }
  /// Transfers the module to the caller, who must have supplied the context.
  ModuleOp release() { return ownedModule.release(); }

  /// Runs the passes that `build` adds, verifying after each. After a failure
  /// the model may only be destroyed.
  llvm::Error transform(function_ref<LogicalResult(PassManager &)> build);

  /// Runs a textual pipeline, with or without its `builtin.module(...)`.
  llvm::Error transform(StringRef pipeline);

  const MetaGraphHeader &getHeader() const { return header; }

  /// Attaches `values` to variables, for `optimize` to freeze where possible.
  llvm::Error attachValues(ArrayRef<VariableValue> values);

  /// Returns a copy whose large constants are variables, in this model's
  /// context. Appends their values to `values`; the context owns the bytes.
  llvm::Expected<Model>
  copyWithVariables(std::vector<StoredVariable> &values) const;

  /// Makes `optimize` keep each node of the graph, and the names and signatures
  /// of `functions`. An entry of the form `function:node` also keeps that node.
  void keepInterface(ArrayRef<std::string> functions);

  /// Does nothing unless the module is in the tf dialect.
  llvm::Error convertToTFG();

  /// Runs `tfg-optimize`, or `pipeline` in place of the passes that optimize.
  /// Returns the outputs that it kept.
  llvm::Expected<SmallVector<std::string>>
  optimize(OptimizeOptions options, std::optional<StringRef> pipeline = {});

  /// The result borrows weights from this model.
  llvm::Expected<Rope> save(const Format &format) const;

  /// Returns the remarks of the passes that ran since the last call.
  std::vector<Remark> takeRemarks() { return std::exchange(remarks, {}); }

private:
  Model() = default;

  std::unique_ptr<MLIRContext> ownedContext;
  OwningOpRef<ModuleOp> ownedModule;
  ModuleOp module;
  std::string name;
  size_t sourceSize = 0;
  MetaGraphHeader header;
  bool hasValues = false;
  std::vector<Remark> remarks;
};

using PassFactory = std::function<std::unique_ptr<Pass>()>;

/// Imports `graph`, a GraphDef with its library, runs the passes on it and
/// exports it again. `graph` changes only if all of that succeeds. `debugInfo`
/// is a GraphDebugInfo that supplies errors with Python source locations.
llvm::Error runTransformOnGraph(std::string &graph,
                                ArrayRef<PassFactory> passes,
                                StringRef debugInfo = {});

} // namespace tfgopt

#endif // TFGOPT_DRIVER_MODEL_H
