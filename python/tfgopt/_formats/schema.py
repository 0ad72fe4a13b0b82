"""Message classes for the schemas in lib/Target/Protobuf/proto, which the extension carries."""

from collections.abc import Iterable, Sequence
from typing import Any

from google.protobuf import descriptor_pool, message, message_factory

from tfgopt import _core
from tfgopt._errors import InputError

# The classes are made at run time, so the type checker knows nothing of them.
Proto = Any
Shape = tuple[int, ...]

_pool = descriptor_pool.DescriptorPool()
for _file in _core.get_schemas():
    _pool.AddSerializedFile(_file)

FLOAT, STRING, VARIANT = 1, 7, 21
REF_OFFSET = 100


def new(message_name: str, /, **fields: object) -> Proto:
    descriptor = _pool.FindMessageTypeByName(f"tfgopt.{message_name}")
    return message_factory.GetMessageClass(descriptor)(**fields)


def parse(message_name: str, data: bytes | memoryview, location: str) -> Proto:
    proto = new(message_name)
    try:
        proto.ParseFromString(data)
    except message.DecodeError:
        raise InputError(f"{location}: is corrupt: a {message_name} does not decode") from None
    return proto


def copy(proto: Proto) -> Proto:
    result = type(proto)()
    result.CopyFrom(proto)
    return result


def as_dict(entries: Iterable[Proto]) -> dict[str, Proto]:
    """A map field, sorted by key. The schemas declare maps as repeated entries."""
    return dict(sorted({entry.key: entry.value for entry in entries}.items()))


def retain(field: Proto, kept: Iterable[Any]) -> None:
    """Replaces the elements of a repeated field by `kept`, which may be some of them."""
    elements = list(kept)
    del field[:]
    field.extend(elements)


def read_shape(shape: Proto) -> Shape | None:
    return None if shape.unknown_rank else tuple(dim.size for dim in shape.dim)


def make_shape(shape: Sequence[int | None] | None) -> Proto:
    if shape is None:
        return new("Shape", unknown_rank=True)
    return new("Shape", dim=[{"size": -1 if size is None else size} for size in shape])


def _describe_dtype(dtype: int) -> tuple[str, int]:
    return _core.describe_dtype(dtype % REF_OFFSET) or (f"dtype {dtype}", 0)


def get_dtype_name(dtype: int) -> str:
    """Returns the name that TensorFlow's Python API has for `dtype`, or for a ref to it."""
    return _describe_dtype(dtype)[0]


def get_item_size(dtype: int) -> int:
    """Returns the bytes of one element, or 0 if that is not fixed or not known."""
    return _describe_dtype(dtype)[1]


def describe_type(dtype: int, shape: Sequence[int | None] | None) -> str:
    sizes = (
        "of any shape"
        if shape is None
        else str(list(shape)).replace("None", "?").replace("-1", "?")
    )
    return f"{get_dtype_name(dtype)} {sizes}"
