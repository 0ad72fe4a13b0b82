#include "Dialect/TFG/Rewrite/Options.h"

using namespace tfgopt;

/// Sets `value` to the one of `choices` whose name is `text`.
template <typename T>
static llvm::Error parseChoice(StringRef text, T &value, StringRef kind,
                               ArrayRef<std::pair<StringRef, T>> choices) {
  for (auto [name, choice] : choices)
    if (name == text)
      return value = choice, llvm::Error::success();
  return llvm::createStringError(
      "'" + text + "' is not a " + kind + "; expected one of " +
      llvm::join(llvm::make_first_range(choices), ", "));
}

llvm::Error tfgopt::parseOption(StringRef text, std::string &value) {
  value = text;
  return llvm::Error::success();
}

llvm::Error tfgopt::parseOption(StringRef text, const Target *&value) {
  SmallVector<std::pair<StringRef, const Target *>> choices;
  for (const Target *target : getTargets())
    choices.emplace_back(target->name, target);
  return parseChoice<const Target *>(text, value, "target", choices);
}

llvm::Error tfgopt::parseOption(StringRef text, ControlFlowForm &value) {
  return parseChoice<ControlFlowForm>(
      text, value, "form of control flow",
      {{"functional", ControlFlowForm::Functional},
       {"v1", ControlFlowForm::V1},
       {"keep", ControlFlowForm::Keep}});
}

llvm::Error tfgopt::parseOption(StringRef text, WeightType &value) {
  return parseChoice<WeightType>(
      text, value, "type for weights",
      {{"float16", WeightType::Float16}, {"int8", WeightType::Int8}});
}

llvm::Error tfgopt::parseOption(StringRef text, step::Id &value) {
  SmallVector<StringRef> names;
  for (const StepInfo &step : getStepTable()) {
    if (!step.isSkippable)
      continue;
    if (step.name == text || step.name == ("tfg-" + text).str())
      return value = step.id, llvm::Error::success();
    names.push_back(step.name);
  }
  return llvm::createStringError("cannot skip '" + text +
                                 "': the passes and rules are " +
                                 llvm::join(names, ", "));
}

llvm::Error tfgopt::parseOption(StringRef text, ConstantInput &value) {
  if (!text.contains('='))
    return llvm::createStringError("cannot set '" + text +
                                   "': expected name=value");
  auto [name, literal] = text.split('=');
  value = {name.str(), literal.str()};
  return llvm::Error::success();
}

llvm::Error tfgopt::parseOption(StringRef text, InputShape &value) {
  if (!text.contains('='))
    return llvm::createStringError("cannot set the shape '" + text +
                                   "': expected name=shape");
  auto [name, shape] = text.split('=');
  value.name = name;
  SmallVector<StringRef> words;
  llvm::SplitString(shape, words, "x, []()");
  for (StringRef word : words) {
    int64_t &size = value.sizes.emplace_back(-1);
    if (word != "?" && word != "None" &&
        (word.getAsInteger(10, size) || size < -1))
      return llvm::createStringError("'" + shape +
                                     "' is not a shape, such as 1,?,3");
  }
  return llvm::Error::success();
}
