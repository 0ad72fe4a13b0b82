// Converts the structs of Support/Record.h, and their members, to Python.

#ifndef TFGOPT_PYTHON_RECORDS_H
#define TFGOPT_PYTHON_RECORDS_H

#include "Bindings.h"
#include "Support/Record.h"

namespace tfgopt {

template <typename T>
nb::object toRecord(const T &value);

template <typename T>
void setField(nb::dict &dict, nb::handle key, const T &value) {
  dict[key] = toRecord(value);
}
template <typename T>
void setField(nb::dict &dict, nb::handle key, const Omittable<T> &value) {
  if (value)
    dict[key] = toRecord(*value);
}

/// Returns the keys for `names`, as `TFGOPT_RECORD` lists them. They are never
/// released.
inline SmallVector<nb::handle> makeKeys(StringRef names) {
  SmallVector<nb::handle> keys;
  for (StringRef name : llvm::split(names, ','))
    keys.push_back(PyUnicode_InternFromString(
        llvm::convertToSnakeFromCamelCase(name.trim()).c_str()));
  return keys;
}

template <typename T>
nb::object toRecord(const T &value) {
  if constexpr (std::is_arithmetic_v<T>) {
    return nb::cast(value);
  } else if constexpr (std::is_convertible_v<T, StringRef>) {
    // Names in a model need not be UTF-8.
    StringRef text = value;
    PyObject *str = PyUnicode_DecodeUTF8(text.data(), text.size(), "replace");
    return str ? nb::steal(str) : throw nb::python_error();
  } else if constexpr (requires { value.has_value(); }) {
    return value ? toRecord(*value) : nb::none();
  } else if constexpr (requires { value.getFields(); }) {
    static const SmallVector<nb::handle> keys = makeKeys(T::kFieldNames);
    nb::dict dict;
    const nb::handle *key = keys.begin();
    std::apply([&](auto &...fields) { (setField(dict, *key++, fields), ...); },
               value.getFields());
    return dict;
  } else if constexpr (requires { value.begin()->second; }) {
    nb::dict dict;
    for (const auto &[name, item] : value)
      dict[toRecord(name)] = toRecord(item);
    return dict;
  } else {
    nb::list list;
    for (const auto &item : value)
      list.append(toRecord(item));
    return list;
  }
}

} // namespace tfgopt

#endif // TFGOPT_PYTHON_RECORDS_H
