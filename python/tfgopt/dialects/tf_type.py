"""The types and attributes of the `tf_type` dialect, and constants as NumPy arrays.

The bindings hand out instances of these classes, so `isinstance(value.type, ControlType)` works.
"""

import contextlib
import operator
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, TypeVar

from tfgopt import _mlir_libs, ir
from tfgopt._mlir_libs._mlir import extension, register_type_caster
from tfgopt.dialects._dtypes import DType, get_current_context
from tfgopt.dialects._tensors import from_numpy, to_numpy

__all__ = [
    "ControlType",
    "DType",
    "Float4E2M1FNType",
    "FullTypeAttr",
    "FuncAttr",
    "GpuDeviceMetadataAttr",
    "OpaqueTensorType",
    "PlaceholderAttr",
    "Qint8Type",
    "Qint16Type",
    "Qint32Type",
    "Quint8Type",
    "Quint16Type",
    "RefType",
    "ResourceType",
    "ShapeAttr",
    "StringType",
    "TensorProtoAttr",
    "VariantType",
    "VersionAttr",
    "from_numpy",
    "tensor",
    "to_numpy",
]

Shape = Sequence[int | None] | None
_T = TypeVar("_T", bound="_Concrete")

# A class is known to the bindings by the TypeID of any instance, in any context.
# The base class loads dialects on demand, and runs no hook that would import this module.
_samples = ir.Context.__mro__[1]()
_samples.append_dialect_registry(_mlir_libs.get_dialect_registry())  # type: ignore[no-untyped-call]


def _cast_dense(attr: ir.Attribute) -> ir.Attribute:
    """In place of the bindings' own caster, which raises on a tensor of complex numbers."""
    for cls in (ir.DenseFPElementsAttr, ir.DenseIntElementsAttr):
        with contextlib.suppress(ValueError):
            return cls(attr)
    return ir.DenseElementsAttr(attr)


_dense = ir.Attribute.parse("dense<0> : tensor<i32>", _samples)
register_type_caster(_dense.typeid, replace=True)(_cast_dense)
# The bindings have no caster for the attribute of a large tensor.
_blob = ir.Attribute.parse("dense_resource<blob> : tensor<i32>", _samples)
register_type_caster(_blob.typeid)(ir.DenseResourceElementsAttr)


class _Concrete:
    """Casts from `ir.Type` or `ir.Attribute`, as the bindings' own classes do."""

    static_typeid: ClassVar[ir.TypeID]
    parse: Any
    _sample: ClassVar[str]

    def __init_subclass__(cls, sample: str = "") -> None:
        if sample:
            cls._sample = sample
            cls.static_typeid = cls.parse(sample, _samples).typeid
            register_type_caster(cls.static_typeid)(cls)

    def __init__(self, cast_from: Any) -> None:
        if not self.isinstance(cast_from):
            raise ValueError(f"cannot cast {cast_from} to {type(self).__name__}")
        super().__init__(cast_from)  # type: ignore[call-arg]

    @classmethod
    def isinstance(cls, other: Any) -> bool:
        """Whether `other` can be cast to this class."""
        return bool(other.typeid == cls.static_typeid)

    @classmethod
    def _of(cls: type[_T], text: str, context: ir.Context | None) -> _T:
        return cls(cls.parse(text, get_current_context(context)))

    def _parameter(self, index: int) -> Any:
        attr: Any = ir.TypeAttr.get(self, self.context) if isinstance(self, ir.Type) else self
        return extension.get_parameter(attr, index)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self})"


class _PlainType(_Concrete, ir.Type):
    @classmethod
    def get(cls: type[_T], *, context: ir.Context | None = None) -> _T:
        """The type, in `context` or the current one."""
        return cls._of(cls._sample, context)


class ControlType(_PlainType, sample="!tf_type.control"):
    """The last result of every node. A node that takes it waits until its producer has run."""


class OpaqueTensorType(_PlainType, sample="!tf_type.tensor"):
    """A tensor of unknown dtype and shape."""


class StringType(_PlainType, sample="!tf_type.string"):
    """A byte string."""


class Qint8Type(_PlainType, sample="!tf_type.qint8"):
    """A quantized int8."""


class Qint16Type(_PlainType, sample="!tf_type.qint16"):
    """A quantized int16."""


class Qint32Type(_PlainType, sample="!tf_type.qint32"):
    """A quantized int32."""


class Quint8Type(_PlainType, sample="!tf_type.quint8"):
    """A quantized uint8."""


class Quint16Type(_PlainType, sample="!tf_type.quint16"):
    """A quantized uint16."""


class Float4E2M1FNType(_PlainType, sample="!tf_type.float4e2m1fn"):
    """A 4-bit float."""


class _HandleType(_Concrete, ir.Type):
    @classmethod
    def get(
        cls: type[_T], subtypes: Iterable[ir.Type] = (), *, context: ir.Context | None = None
    ) -> _T:
        """The type of a handle to tensors of these types."""
        listed = ", ".join(map(str, subtypes))
        return cls._of(cls._sample + (f"<{listed}>" if listed else ""), context)

    @property
    def subtypes(self) -> list[ir.Type]:
        """The types of the tensors behind the handle, if they are known."""
        return [attr.value for attr in self._parameter(0)]


class ResourceType(_HandleType, sample="!tf_type.resource"):
    """A handle to mutable state."""


class VariantType(_HandleType, sample="!tf_type.variant"):
    """A value of a C++ type, such as a TensorList."""


class RefType(_Concrete, ir.Type, sample="!tf_type.f32ref"):
    """A reference to the buffer of a TF1 variable."""

    @classmethod
    def get(cls, dtype: Any, *, context: ir.Context | None = None) -> RefType:
        """The reference to a buffer of `dtype`."""
        name = DType.of(dtype).name
        stem = {"float16": "half", "float32": "f32", "float64": "f64"}.get(name, name)
        return cls._of(f"!tf_type.{stem.replace('_', '')}ref", context)

    @property
    def dtype(self) -> DType:
        """The dtype of the buffer."""
        return DType.of(self)


def tensor(dtype: Any, shape: Shape = None, *, context: ir.Context | None = None) -> ir.Type:
    """A tensor type. `None` stands for an unknown size, or as the shape for an unknown rank."""
    element = dtype if isinstance(dtype, ir.Type) else DType.of(dtype).to_type(context)
    return ir.Type.parse(
        f"tensor<{''.join(f'{dim}x' for dim in _format_sizes(shape, '?'))}{element}>",
        element.context,
    )


def _format_sizes(shape: Shape, unknown: str) -> list[str]:
    if shape is None:
        return ["*"]
    return [unknown if size is None or size < 0 else str(operator.index(size)) for size in shape]


def _quote(text: str, context: ir.Context | None) -> str:
    return str(ir.StringAttr.get(text, get_current_context(context)))


class ShapeAttr(_Concrete, ir.Attribute, sample="#tf_type.shape<*>"):
    """A partly known shape."""

    @classmethod
    def get(cls, shape: Shape, *, context: ir.Context | None = None) -> ShapeAttr:
        """`None` stands for an unknown size, or as the shape for an unknown rank."""
        return cls._of(f"#tf_type.shape<{'x'.join(_format_sizes(shape, '-1'))}>", context)

    @property
    def value(self) -> tuple[int | None, ...] | None:
        """The shape, as `get` takes it."""
        sizes = tuple(None if size.value < 0 else size.value for size in self._parameter(0))
        return sizes if self._parameter(1).value else None


class VersionAttr(
    _Concrete, ir.Attribute, sample="#tf_type.version<producer = 0, min_consumer = 0>"
):
    """The versions of a GraphDef."""

    @classmethod
    def get(
        cls,
        producer: int,
        min_consumer: int = 0,
        bad_consumers: Sequence[int] = (),
        *,
        context: ir.Context | None = None,
    ) -> VersionAttr:
        """The attribute with these fields of a VersionDef."""
        bad = f", bad_consumers = {list(bad_consumers)}" if bad_consumers else ""
        fields = f"producer = {producer}, min_consumer = {min_consumer}{bad}"
        return cls._of(f"#tf_type.version<{fields}>", context)

    @property
    def producer(self) -> int:
        """The version of the code that wrote the graph."""
        return int(self._parameter(0).value)

    @property
    def min_consumer(self) -> int:
        """The oldest version that may read it."""
        return int(self._parameter(1).value)

    @property
    def bad_consumers(self) -> list[int]:
        """Other versions that may not."""
        return [version.value for version in self._parameter(2)]


class FuncAttr(_Concrete, ir.Attribute, sample="#tf_type.func<@f, {}>"):
    """A function, and the attributes to instantiate it with."""

    @classmethod
    def get(
        cls,
        name: str,
        attrs: Mapping[str, ir.Attribute] | None = None,
        *,
        context: ir.Context | None = None,
    ) -> FuncAttr:
        """The reference to the function `name`."""
        bound = ir.DictAttr.get(dict(attrs or {}), get_current_context(context))
        return cls._of(
            f"#tf_type.func<{'@' if name else ''}{_quote(name, context)}, {bound}>", context
        )

    @property
    def name(self) -> str:
        """The function's name."""
        return str(self._parameter(0).value)

    @property
    def attrs(self) -> ir.DictAttr:
        """The values of a generic function's attributes."""
        return ir.DictAttr(self._parameter(1))


class PlaceholderAttr(_Concrete, ir.Attribute, sample='#tf_type.placeholder<"T">'):
    """Stands for an attribute of the enclosing generic function."""

    @classmethod
    def get(cls, name: str, *, context: ir.Context | None = None) -> PlaceholderAttr:
        """The placeholder for the attribute `name`."""
        return cls._of(f"#tf_type.placeholder<{_quote(name, context)}>", context)

    @property
    def name(self) -> str:
        """The name of the function's attribute."""
        return str(self._parameter(0).value)


class FullTypeAttr(_Concrete, ir.Attribute, sample="#tf_type.full_type<any>"):
    """An expression of TensorFlow's experimental type system."""

    @classmethod
    def get(cls, expression: str, *, context: ir.Context | None = None) -> FullTypeAttr:
        """Takes the text of a term, such as `product<tensor<float>>`."""
        return cls._of(f"#tf_type.full_type<{expression}>", context)

    @property
    def constructor(self) -> str:
        """The outermost constructor, such as `product`."""
        return str(self._parameter(0).value)

    @property
    def args(self) -> list[FullTypeAttr]:
        """The constructor's arguments."""
        return list(self._parameter(1))

    @property
    def literal(self) -> str | int | None:
        """The term's string or integer, if it has one."""
        return getattr(self._parameter(2), "value", None)


class TensorProtoAttr(
    _Concrete, ir.Attribute, sample='#tf_type<tensor_proto : "0x"> : tensor<0xf32>'
):
    """A tensor that is kept as its TensorProto."""

    @property
    def text(self) -> str:
        """The message, in protobuf's text format."""
        return str(self._parameter(1).value).removeprefix("tftensor$")


class GpuDeviceMetadataAttr(
    _Concrete, ir.Attribute, sample="#tf_type.gpu_device_metadata<cc_major = 0, cc_minor = 0>"
):
    """The compute capability of a GPU."""

    @classmethod
    def get(
        cls, major: int, minor: int, *, context: ir.Context | None = None
    ) -> GpuDeviceMetadataAttr:
        """The attribute for the capability `major.minor`."""
        fields = f"cc_major = {major}, cc_minor = {minor}"
        return cls._of(f"#tf_type.gpu_device_metadata<{fields}>", context)

    @property
    def capability(self) -> tuple[int, int]:
        """The major and minor numbers."""
        return self._parameter(0).value, self._parameter(1).value
