"""Constant tensors, to and from NumPy."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tfgopt import ir
from tfgopt._mlir_libs._mlir import extension
from tfgopt.dialects._dtypes import DType, get_current_context


def to_numpy(attr: ir.Attribute) -> NDArray[Any]:
    """The elements of a constant tensor, as a read-only array.

    Numbers are not copied: the array points into the attribute, and keeps that alive. Strings are
    `bytes` objects. Raises TypeError for a quantized tensor or a `#tf_type.tensor_proto`.
    """
    dtype = DType.of(attr.type)
    pieces = extension.read_tensor(attr, dtype in (DType.bool, DType.string))
    if pieces is None:
        raise TypeError(f"the elements of this {attr.type} attribute cannot be read")
    shape = ir.RankedTensorType(attr.type).shape
    if dtype is DType.string:
        flat = np.array(pieces, dtype=object)
    else:
        flat = np.frombuffer(pieces[0], dtype.to_numpy())
    array = flat.reshape(shape) if flat.size == math.prod(shape) else flat[:1].reshape(())
    return np.broadcast_to(array, shape)


def as_array(value: Any, dtype: DType | None = None) -> NDArray[Any]:
    """Converts as TensorFlow does: Python's numbers take 32 bits, and only floats are rounded."""
    is_numpy = isinstance(value, np.ndarray | np.generic)
    array = np.asarray(value)
    if array.dtype.kind in "SU" and not is_numpy:
        array = np.asarray(value, dtype=object)  # NumPy's strings drop trailing zeros.
    if array.dtype == object:
        array = np.array([encode(text) for text in array.flat], dtype=object).reshape(array.shape)
    source_dtype = DType.of(array.dtype)
    if dtype is None and not is_numpy:
        if source_dtype is DType.float64:
            dtype = DType.float32
        elif source_dtype is DType.int64 and np.array_equal(array.astype(np.int32), array):
            dtype = DType.int32
    if dtype is None or dtype is source_dtype:
        return array
    if DType.string not in (source_dtype, dtype) and (
        dtype.is_complex or not source_dtype.is_complex
    ):
        with np.errstate(invalid="ignore"):
            converted = array.astype(dtype.to_numpy())
        if dtype.is_floating or dtype.is_complex or np.array_equal(converted, array):
            return converted
    if array.size == 0:
        return np.empty(array.shape, dtype.to_numpy())
    raise TypeError(f"these {source_dtype} values cannot be converted to {dtype}: {array}")


def encode(text: object) -> bytes:
    if not isinstance(text, str | bytes):
        raise TypeError(f"a tensor holds numbers or strings, not {type(text).__name__}")
    return text.encode(errors="surrogateescape") if isinstance(text, str) else bytes(text)


def from_numpy(value: Any, dtype: Any = None, *, context: ir.Context | None = None) -> ir.Attribute:
    """A constant tensor with the elements of an array, list or scalar.

    A contiguous array of 1,024 bytes or more is not copied. It becomes read-only, since a later
    write would change the constant.
    """
    array = as_array(value, None if dtype is None else DType.of(dtype))
    element = DType.of(array.dtype)
    context = get_current_context(context)
    tensor = ir.RankedTensorType.get(
        array.shape, element.to_type(context), loc=ir.Location.unknown(context)
    )
    if element is DType.string:
        return extension.make_string_tensor(tensor, [encode(text) for text in array.flat])
    if element.value > DType.uint64.value:
        raise TypeError(f"a tensor of {element} cannot be made from NumPy")

    array = np.asarray(array, dtype=element.to_numpy(), order="C")
    attr = extension.make_tensor(tensor, array.reshape(-1).view(np.uint8))
    base: Any = array
    while isinstance(attr, ir.DenseResourceElementsAttr) and isinstance(base, np.ndarray):
        base.flags.writeable = False
        base = base.base
    return attr
