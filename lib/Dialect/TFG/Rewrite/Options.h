// The options of the optimizer. Each is declared once, in one of the two lists
// below, as X(type, member, "flag", "help"). That gives a struct member, a flag
// of `tfg-optimize`, and the keyword that Python passes: the member's name in
// snake case.

#ifndef TFGOPT_DIALECT_TFG_REWRITE_OPTIONS_H
#define TFGOPT_DIALECT_TFG_REWRITE_OPTIONS_H

#include "Dialect/TFG/Rewrite/StepTable.h"
#include "Legalization/Common/Target.h"
#include "llvm/Support/Error.h"

namespace tfgopt {

/// An input to replace by a constant. `value` is parsed once the dtype is
/// known.
struct ConstantInput {
  std::string name, value;
  bool operator==(const ConstantInput &) const = default;
};

/// Sizes that refine the shape of an input. -1 leaves a size as it is.
struct InputShape {
  std::string name;
  SmallVector<int64_t> sizes;
  bool operator==(const InputShape &) const = default;
};

enum class WeightType { Float16, Int8 };

// clang-format off
#define TFGOPT_REWRITE_OPTIONS(X)                                              \
  X(const Target *, target, "target", "The runtimes to optimize for")          \
  X(SmallVector<step::Id>, skip, "skip", "Passes and rules to turn off")       \
  X(bool, fastMath, "fast-math", "Allow rewrites that move NaN or Inf")        \
  X(bool, explain, "explain", "Say why each rule that matched did not apply")

#define TFGOPT_PIPELINE_OPTIONS(X)                                             \
  X(SmallVector<std::string>, inputs, "feeds",                                 \
    "Tensors that become Placeholders")                                        \
  X(SmallVector<std::string>, keptInputs, "kept-feeds",                        \
    "Tensors that can be fed, but keep their producers")                       \
  X(SmallVector<std::string>, outputs, "fetches",                              \
    "The outputs; by default, the nodes without users")                        \
  X(SmallVector<ConstantInput>, constantInputs, "set",                         \
    "Inputs to make constant, as name=value")                                  \
  X(SmallVector<InputShape>, inputShapes, "input-shapes",                      \
    "Shapes of inputs, as name=1x?x3")                                         \
  X(std::optional<ControlFlowForm>, controlFlow, "control-flow",               \
    "The form of loops and conditionals: functional, v1 or keep")              \
  X(std::optional<WeightType>, weights, "weights",                             \
    "Store weights as float16 or int8")                                        \
  X(bool, keepVariables, "keep-variables", "Leave each gradient as it is")     \
  X(bool, stripDebug, "strip-debug", "Remove Assert, CheckNumerics and Print") \
  X(bool, clearDevices, "clear-devices", "Remove devices and colocations")     \
  X(bool, fuse, "fuse", "Make TensorFlow's private fused ops")
// clang-format on

#define TFGOPT_DECLARE_OPTION(Type, member, flag, help) Type member{};

/// The options that rules read.
struct RewriteOptions {
  TFGOPT_REWRITE_OPTIONS(TFGOPT_DECLARE_OPTION)

  const Target &getTarget() const { return target ? *target : kPortableTarget; }
  /// Returns whether `id`, or the pass of that rule, is skipped.
  bool isSkipped(step::Id id) const {
    return llvm::is_contained(skip, id) ||
           llvm::is_contained(skip, getStepInfo(id).pass);
  }
  bool operator==(const RewriteOptions &) const = default;
};

struct OptimizeOptions : RewriteOptions {
  TFGOPT_PIPELINE_OPTIONS(TFGOPT_DECLARE_OPTION)

  /// Whether some variables have values, for `tfg-freeze-variables`.
  bool freeze = false;
  /// If false, the graph stays as it is and only functions are optimized.
  bool lift = true;
  bool operator==(const OptimizeOptions &) const = default;
};

#undef TFGOPT_DECLARE_OPTION

/// Each parses `text` into `value`, or returns an error that names what it
/// expected. A list gets one more element.
llvm::Error parseOption(StringRef text, std::string &value);
llvm::Error parseOption(StringRef text, const Target *&value);
llvm::Error parseOption(StringRef text, step::Id &value);
llvm::Error parseOption(StringRef text, ConstantInput &value);
llvm::Error parseOption(StringRef text, InputShape &value);
llvm::Error parseOption(StringRef text, ControlFlowForm &value);
llvm::Error parseOption(StringRef text, WeightType &value);
template <typename T>
llvm::Error parseOption(StringRef text, std::optional<T> &value) {
  return parseOption(text, value.emplace());
}
template <typename T>
llvm::Error parseOption(StringRef text, SmallVector<T> &list) {
  return parseOption(text, list.emplace_back());
}

/// Parses the `texts` of a pass option into `value`. Empty ones are ignored.
/// Fails with a diagnostic.
template <typename T>
LogicalResult parsePassOption(MLIRContext *context, ArrayRef<std::string> texts,
                              T &value) {
  for (StringRef text : texts)
    if (llvm::Error error =
            text.empty() ? llvm::Error::success() : parseOption(text, value))
      return emitError(UnknownLoc::get(context),
                       llvm::toString(std::move(error)));
  return success();
}

} // namespace tfgopt

#endif // TFGOPT_DIALECT_TFG_REWRITE_OPTIONS_H
