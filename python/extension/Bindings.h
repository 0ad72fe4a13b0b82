// Conversions between MLIR's C++ classes and the objects of its Python
// bindings, and the functions that define each part of the extension.

#ifndef TFGOPT_PYTHON_BINDINGS_H
#define TFGOPT_PYTHON_BINDINGS_H

#include "Support/MLIR.h"
#include "mlir/Bindings/Python/IRCore.h"
#include "mlir/CAPI/IR.h"

namespace tfgopt {
namespace nb = nanobind;

void bindEditChecks(nb::module_ &module);
void bindPasses(nb::module_ &module);
void bindRules(nb::module_ &module);

inline StringRef toRef(const nb::bytes &bytes) {
  return {bytes.c_str(), bytes.size()};
}
inline nb::bytes toBytes(StringRef text) {
  return nb::bytes(text.data(), text.size());
}

/// These throw if the handle is stale.
inline Operation *toOperation(py::PyOperationBase &handle) {
  return unwrap(handle.getOperation().get());
}
inline SmallVector<Value> toValues(const std::vector<py::PyValue> &handles) {
  return llvm::map_to_vector(handles,
                             [](MlirValue value) { return unwrap(value); });
}

inline py::PyMlirContextRef getContextHandle(MLIRContext *context) {
  return py::PyMlirContext::forContext(wrap(context));
}
inline py::PyOperationRef getHandle(Operation *op) {
  return py::PyOperation::forOperation(getContextHandle(op->getContext()),
                                       wrap(op));
}

/// Returns the operation whose result `value` is, or that holds its block.
inline Operation *getOwner(Value value) {
  Operation *producer = value.getDefiningOp();
  return producer ? producer : value.getParentBlock()->getParentOp();
}

/// A null operation or attribute becomes None.
inline nb::object toPython(Operation *op) {
  return op ? getHandle(op).releaseObject() : nb::none();
}
inline nb::object toPython(Value value) {
  return py::PyValue(getHandle(getOwner(value)), wrap(value)).maybeDownCast();
}
inline nb::object toPython(Type type) {
  return py::PyType(getContextHandle(type.getContext()), wrap(type))
      .maybeDownCast();
}
inline nb::object toPython(Attribute attr) {
  if (!attr)
    return nb::none();
  return py::PyAttribute(getContextHandle(attr.getContext()), wrap(attr))
      .maybeDownCast();
}

} // namespace tfgopt

#endif // TFGOPT_PYTHON_BINDINGS_H
