// Registers the tfg passes, and `tfg-optimize` with a flag for each option.

#include "Pipelines/Optimize.h"

#include "Dialect/TFG/Transforms/Passes.h"

namespace tfgopt {
namespace {
#define GEN_PASS_REGISTRATION
#include "dialects/Passes.h.inc"
} // namespace
} // namespace tfgopt

using namespace tfgopt;

namespace {
struct OptimizeFlags : PassPipelineOptions<OptimizeFlags> {
  /// A flag is a bool, or else text for `parseOption`.
  template <typename T>
  using Flag = std::conditional_t<
      std::is_same_v<T, bool>, Option<bool>,
      std::conditional_t<std::ranges::range<T>, ListOption<std::string>,
                         Option<std::string>>>;

#define DECLARE_FLAG(Type, member, flag, help)                                 \
  Flag<Type> member{*this, flag, llvm::cl::desc(help)};
  TFGOPT_REWRITE_OPTIONS(DECLARE_FLAG)
  TFGOPT_PIPELINE_OPTIONS(DECLARE_FLAG)

  static llvm::Error read(const Option<bool> &flag, bool &value) {
    value = flag;
    return llvm::Error::success();
  }
  static llvm::Error read(const Option<std::string> &flag, auto &value) {
    return flag.empty() ? llvm::Error::success() : parseOption(flag, value);
  }
  static llvm::Error read(const ListOption<std::string> &flag, auto &list) {
    for (const std::string &text : flag)
      if (llvm::Error error = parseOption(text, list))
        return error;
    return llvm::Error::success();
  }

  llvm::Error read(OptimizeOptions &options) const {
#define READ_FLAG(Type, member, flag, help)                                    \
  if (llvm::Error error = read(member, options.member))                        \
    return error;
    TFGOPT_REWRITE_OPTIONS(READ_FLAG)
    TFGOPT_PIPELINE_OPTIONS(READ_FLAG)
    return resolveOptions(options);
  }
};
} // namespace

void tfgopt::registerPasses() {
  registerTFGPasses();
  registerPassPipeline(
      "tfg-optimize", "Optimize a graph for inference",
      [](OpPassManager &pm, StringRef text,
         function_ref<LogicalResult(const Twine &)> fail) -> LogicalResult {
        OptimizeFlags flags;
        std::string message;
        llvm::raw_string_ostream errors(message);
        if (failed(flags.parseFromString(text, errors)))
          return fail(message);
        OptimizeOptions options;
        if (llvm::Error error = flags.read(options))
          return fail(llvm::toString(std::move(error)) + "\n");
        buildOptimizePipeline(pm, options);
        addWeightCompression(pm, options);
        return success();
      },
      [](function_ref<void(const mlir::detail::PassOptions &)> describe) {
        describe(OptimizeFlags());
      });
}
