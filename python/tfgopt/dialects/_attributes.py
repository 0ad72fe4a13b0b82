"""A node's attributes, to and from Python's values."""

import contextlib
import numbers
import operator
from typing import Any

import numpy as np

from tfgopt import ir
from tfgopt.dialects import tf_type
from tfgopt.dialects._tensors import encode
from tfgopt.dialects.tf_type import DType


def _guess_kind(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"list({_guess_kind(value[0]) if value else 'int'})"
    kinds: list[tuple[Any, str]] = [
        (bool | np.bool_, "bool"),
        (numbers.Integral, "int"),
        (numbers.Real, "float"),
        (str | bytes, "string"),
        (np.ndarray, "tensor"),
    ]
    return next((kind for types, kind in kinds if isinstance(value, types)), "type")


def _convert(value: Any, kind: str) -> ir.Attribute:
    if isinstance(value, ir.Attribute):
        if value.context is not ir.Context.current:
            raise TypeError("got an attribute of another context")
        return value
    if kind.startswith("list(") and not isinstance(value, str | bytes):
        return ir.ArrayAttr.get([_convert(item, kind[len("list(") : -1]) for item in value])
    if kind == "bool" and isinstance(value, bool | np.bool_):
        return ir.BoolAttr.get(bool(value))
    if kind == "int":
        return ir.IntegerAttr.get(ir.IntegerType.get_signless(64), operator.index(value))
    if kind == "float" and not isinstance(value, str | bytes):
        return ir.FloatAttr.get_f32(float(value))
    if kind == "string" and isinstance(value, str | bytes):
        return ir.StringAttr.get(encode(value))
    if kind == "type":
        return ir.TypeAttr.get(value if isinstance(value, ir.Type) else DType.of(value).to_type())
    if kind == "shape":
        return tf_type.ShapeAttr.get(value)
    if kind == "tensor":
        return tf_type.from_numpy(value)
    if kind == "func":
        return tf_type.FuncAttr.get(
            ir.SymbolTable.get_symbol_name(value).value if isinstance(value, ir.OpView) else value
        )
    raise TypeError(f"got {value!r}")


def to_attribute(value: Any, kind: str | None = None, name: str = "") -> ir.Attribute:
    """`kind` is as in an OpDef, such as `list(int)`. Without it, the value's type decides."""
    try:
        return _convert(value, kind or _guess_kind(value))
    except TypeError as error:
        raise TypeError(f"attribute '{name}' takes {kind or 'no such value'}: {error}") from None


def from_attribute(attr: ir.Attribute) -> Any:
    """The plain Python value, or the attribute itself if there is none."""
    if isinstance(attr, ir.StringAttr):
        return attr.value_bytes.decode(errors="surrogateescape")
    if isinstance(attr, ir.BoolAttr | ir.IntegerAttr | ir.FloatAttr | tf_type.ShapeAttr):
        return attr.value
    if isinstance(attr, ir.ArrayAttr):
        return [from_attribute(item) for item in attr]
    if isinstance(attr, ir.TypeAttr):
        return attr.value if isinstance(attr.value, tf_type.RefType) else DType.of(attr.value)
    if isinstance(attr, ir.DenseElementsAttr | ir.DenseResourceElementsAttr):
        with contextlib.suppress(TypeError):  # NumPy has no quantized dtypes.
            return tf_type.to_numpy(attr)
    return attr
