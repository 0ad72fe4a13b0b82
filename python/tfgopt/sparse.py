"""Finds sparse values in the `tfg` and `tf` dialects.

A value is sparse if a SparseToDense gives it, through any identities and DTensor layout ops, and
that op has a constant default of zero and indices that cannot repeat.
"""

from tfgopt import ir
from tfgopt._errors import NotFoundError
from tfgopt._mlir_libs._mlir import extension


def find_sparse_to_dense(value: ir.Value) -> ir.OpView | None:
    """The SparseToDense behind `value`, whether or not it makes the value sparse."""
    op, _, _ = extension.find_sparse(value)
    return None if op is None else op.opview


def is_sparse(value: ir.Value) -> bool:
    _, _, components = extension.find_sparse(value)
    return components is not None


def has_any_sparse_input(op: ir.Operation | ir.OpView) -> bool:
    """Control inputs do not count."""
    return extension.has_any_sparse_input(op.operation)


def has_only_sparse_inputs(op: ir.Operation | ir.OpView) -> bool:
    """Control inputs do not count. False for an op with no inputs."""
    return extension.has_only_sparse_inputs(op.operation)


def _components(value: ir.Value) -> tuple[ir.Value, ir.Value, ir.Value]:
    _, failure_reason, components = extension.find_sparse(value)
    if components is None:
        raise NotFoundError(
            f"the value is not sparse: {failure_reason or 'no SparseToDense gives it'}"
        )
    return components


def get_indices(value: ir.Value) -> ir.Value:
    """`[count, rank]`; for a vector, maybe `[count]` or one index. Raises `NotFoundError`."""
    return _components(value)[0]


def get_values(value: ir.Value) -> ir.Value:
    """`[count]`, or a scalar that stands for all. Raises `NotFoundError`."""
    return _components(value)[1]


def get_dense_shape(value: ir.Value) -> ir.Value:
    """A vector with the dtype of the indices. Raises `NotFoundError`."""
    return _components(value)[2]
