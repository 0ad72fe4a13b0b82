#include "Dialect/TFG/Analysis/Fingerprint.h"

using namespace tfgopt;

static bool isOnlyAName(StringRef attrName) {
  attrName.consume_front("tf.");
  return attrName == attr::kArgName || attrName == "_original_func_name" ||
         attrName == "sym_name" || attrName == "arg_attrs" ||
         attrName == "res_attrs" || attrName == "control_ret_attrs" ||
         attrName == attr::kName || attrName == "_user_specified_name";
}

std::optional<Fingerprint> tfgopt::takeFingerprint(tfg::FuncOp function,
                                                   bool hasSignatureAttrs) {
  Fingerprint print;
  auto add = [&](auto handle) {
    print.push_back(reinterpret_cast<uintptr_t>(handle.getAsOpaquePointer()));
  };
  auto addAttrs = [&](DictionaryAttr attrs) {
    for (NamedAttribute attr : attrs) {
      if (!isOnlyAName(attr.getName())) {
        add(attr.getName());
        add(attr.getValue());
      }
    }
    print.push_back(0);
  };
  add(function.getFunctionType());
  if (hasSignatureAttrs) {
    addAttrs(function->getAttrDictionary());
    for (unsigned i = 0; i < function.getNumInputs(); ++i)
      addAttrs(function.getInputAttrs(i));
    for (unsigned i = 0; i < function.getNumResults(); ++i)
      addAttrs(function.getOutputAttrs(i));
  }

  DenseMap<Value, uintptr_t> numbers;
  auto addValue = [&](Value value) {
    print.push_back(numbers.try_emplace(value, numbers.size()).first->second);
  };
  llvm::for_each(function.getArguments(), addValue);
  for (Operation &op : function.getBlock()) {
    if (op.getNumRegions())
      return std::nullopt;
    add(op.getName());
    print.insert(print.end(), {op.getNumOperands(), op.getNumResults()});
    llvm::for_each(op.getOperands(), addValue);
    llvm::for_each(op.getResults(), addValue);
    llvm::for_each(op.getResultTypes(), add);
    addAttrs(op.getAttrDictionary());
  }
  return print;
}
