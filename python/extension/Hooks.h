// The functions that upstream.patch calls from MLIR's Python bindings.
//
// Invariant: an operation has at most one valid handle, that handle keeps the
// handle of the parent operation alive, and it is invalidated before the
// operation is freed. All functions need the GIL.

#ifndef TFGOPT_PYTHON_HOOKS_H
#define TFGOPT_PYTHON_HOOKS_H

#include "mlir-c/IR.h"

#include <nanobind/nanobind.h>

namespace mlir::python::MLIR_BINDINGS_PYTHON_DOMAIN {
class PyOperation;
} // namespace mlir::python::MLIR_BINDINGS_PYTHON_DOMAIN

namespace tfgopt {
namespace py = mlir::python::MLIR_BINDINGS_PYTHON_DOMAIN;

/// Returns the valid handle of `op`, or null.
py::PyOperation *findHandle(MlirOperation op);
void addHandle(MlirOperation op, py::PyOperation &handle);
void removeHandle(MlirOperation op, py::PyOperation &handle);

/// Returns the handle of the parent of `op`, or a null object if it has none.
nanobind::object getParentHandle(MlirOperation op);

/// Invalidates the handles of `op` and of all operations in it, and unlinks
/// their values from operations that outlive them.
void prepareDestruction(MlirOperation op);

/// Return `value` or `block`, or throw if it is no longer a part of `owner`.
MlirValue checkValue(py::PyOperation &owner, MlirValue value);
MlirBlock checkBlock(py::PyOperation &owner, MlirBlock block);

/// Throws unless `op` is in `context`.
void checkContext(MlirOperation op, MlirContext context);

/// Throws unless `user` may take `value` as an operand.
void checkEdge(MlirOperation user, MlirValue value);

/// Throws unless `op` may be inserted into `block` before `next`. `next` is
/// null for the end of `block`, and both are null if `op` stays detached.
void checkInsertion(MlirOperation op, MlirBlock block, MlirOperation next);

/// Throws unless `op` may be erased or detached.
void checkErase(MlirOperation op);

/// Defines `tfgopt._mlir_libs._mlir.extension`.
void populateExtension(nanobind::module_ module);

} // namespace tfgopt

#endif // TFGOPT_PYTHON_HOOKS_H
