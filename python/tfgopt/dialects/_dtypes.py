"""TensorFlow's element types."""

import builtins
import enum
from typing import Any

import numpy as np

from tfgopt import ir
from tfgopt._mlir_libs._mlir import extension


class DType(enum.Enum):
    """An element type, with TensorFlow's name and number.

    It equals whatever `DType.of` turns into it, so `x.dtype == np.float32` works.
    """

    invalid = 0
    float32 = 1
    float64 = 2
    int32 = 3
    uint8 = 4
    int16 = 5
    int8 = 6
    string = 7
    complex64 = 8
    int64 = 9
    bool = 10
    qint8 = 11
    quint8 = 12
    qint32 = 13
    bfloat16 = 14
    qint16 = 15
    quint16 = 16
    uint16 = 17
    complex128 = 18
    float16 = 19
    resource = 20
    variant = 21
    uint32 = 22
    uint64 = 23
    float8_e5m2 = 24
    float8_e4m3fn = 25
    float8_e4m3fnuz = 26
    float8_e4m3b11fnuz = 27
    float8_e5m2fnuz = 28
    int4 = 29
    uint4 = 30
    int2 = 31
    uint2 = 32
    float4_e2m1fn = 33

    @classmethod
    def of(cls, value: Any) -> DType:
        """Takes a name, a dtype of NumPy or TensorFlow, or an MLIR element or tensor type."""
        if isinstance(value, cls):
            return value
        if isinstance(value, ir.Type):
            return cls(extension.get_dtype(value))
        if hasattr(value, "as_datatype_enum"):
            return cls(value.base_dtype.as_datatype_enum)
        if isinstance(value, str):
            name = value
        elif isinstance(value, type | np.dtype):
            name = "string" if np.dtype(value).kind in "OSU" else np.dtype(value).name
        else:
            name = ""
        if name not in cls.__members__:
            raise TypeError(f"{value!r} is not a dtype of TensorFlow, such as 'float32'")
        return cls[name]

    def to_type(self, context: ir.Context | None = None) -> ir.Type:
        """The MLIR element type."""
        return extension.get_element_type(get_current_context(context), self.value)

    def to_numpy(self) -> np.dtype[Any]:
        """The NumPy dtype. Strings are objects, and bfloat16 needs the `ml_dtypes` package."""
        if self is DType.string:
            return np.dtype(object)
        if self is DType.bfloat16:
            import ml_dtypes  # noqa: F401 (It teaches NumPy the name.)
        return np.dtype(self.name)

    @property
    def is_floating(self) -> builtins.bool:
        """Whether it is a real floating-point type."""
        return "float" in self.name

    @property
    def is_integer(self) -> builtins.bool:
        """Whether it is an integer type that is not quantized."""
        return self.name.startswith(("int", "uint"))

    @property
    def is_complex(self) -> builtins.bool:
        """Whether it is complex64 or complex128."""
        return self.name.startswith("complex")

    def __eq__(self, other: object) -> builtins.bool:
        try:
            return self is DType.of(other)
        except TypeError:
            return False

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        return self.name

    __str__ = __repr__


def get_current_context(value: ir.Context | None = None) -> ir.Context:
    context = value or ir.Context.current
    if context is None:
        raise RuntimeError("this needs a context: call it inside `with ir.Context():`")
    return context
