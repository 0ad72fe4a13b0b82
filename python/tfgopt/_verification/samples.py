"""The inputs that two models are run on: seeded ones, or the user's."""

import math
import os
import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import tensorflow.compat.v1 as tf

from tfgopt._errors import InputError
from tfgopt._options import PathLike
from tfgopt._verification.encodings import Encoder

Array = np.ndarray[Any, Any]
Shape = Sequence[int | None] | None

MAX_ELEMENTS = 4_000_000
WORDS = np.array([b"the", b"Quick fox", b"1", b"-2.5", b"a", b""], dtype=object)


@dataclass(frozen=True)
class Spec:
    dtype: str
    shape: Shape
    optional: bool = False
    # For the parts of a sparse or ragged tensor that give its structure: which part it is. The
    # shape is then that of the whole.
    role: str = ""

    def refine(self, shape: Shape) -> Spec:
        if shape is None or self.shape is None or len(shape) != len(self.shape):
            return self if shape is None else replace(self, shape=shape)
        sizes = zip(self.shape, shape, strict=True)
        return replace(self, shape=[old if new is None else new for old, new in sizes])

    def narrow(self, shape: Shape) -> Spec:
        """As `refine`, but a shape that contradicts this one is ignored."""
        return self.refine(shape) if tf.TensorShape(self.shape).is_compatible_with(shape) else self


@dataclass(frozen=True)
class InputConfig:
    """One way to fill in what a model leaves open."""

    batch: int
    size: int
    rank: int
    integers: tuple[int, int] = (0, 2)
    channels: int = 3
    signed_floats: bool = True
    flag: bool = False
    feeds_optional: bool = False
    plain_strings: bool = False


# The first few that the original accepts are used. Most models take the first three, and the rest
# are for those that are particular about sizes, indices or strings.
INPUT_CONFIGS = [
    InputConfig(batch=2, size=32, rank=2, integers=(-3, 8)),
    InputConfig(batch=1, size=8, rank=1, integers=(0, 8), flag=True, feeds_optional=True),
    InputConfig(batch=3, size=3, rank=2, integers=(1, 4), signed_floats=False),
    InputConfig(batch=2, size=2, rank=0),
    InputConfig(batch=2, size=64, rank=4, plain_strings=True),
    InputConfig(batch=1, size=32, rank=4, channels=1),
    InputConfig(batch=1, size=1, rank=1, integers=(1, 2), channels=1, plain_strings=True),
    InputConfig(batch=1, size=224, rank=4, integers=(0, 1), signed_floats=False),
]
MAX_HINTS = 6


def propose_input_configs(
    errors: Sequence[str], accepted: Sequence[InputConfig]
) -> Iterator[InputConfig]:
    """The caller adds to both lists as it tries each config."""
    yield from INPUT_CONFIGS
    if not accepted:
        # TensorFlow's errors tend to state the expected size.
        sizes = dict.fromkeys(int(n) for text in errors for n in re.findall(r"\b\d+\b", text))
        tried = {0, 1, *(config.size for config in INPUT_CONFIGS)}
        for size in [size for size in sizes if size not in tried and size < MAX_ELEMENTS][
            :MAX_HINTS
        ]:
            if not accepted:
                yield InputConfig(batch=2, size=size, rank=2, channels=size)
    if accepted:
        yield from (replace(accepted[0], signed_floats=signed) for signed in (True, False))


def choose_shape(spec: Spec, config: InputConfig) -> list[int]:
    rank = 2 if spec.role else 0 if spec.dtype == "bool" else config.rank
    sizes: list[int | None] = [None] * rank if spec.shape is None else list(spec.shape)
    if sizes and sizes[0] is None:
        sizes[0] = config.batch
    if len(sizes) >= 4 and sizes[-1] is None and sizes[1] is None:
        sizes[-1] = config.channels
    room = MAX_ELEMENTS / math.prod(size for size in sizes if size)
    open_size = max(1, min(config.size, int(room ** (1 / max(1, sizes.count(None))))))
    return [open_size if size is None else size for size in sizes]


def generate(
    name: str, spec: Spec, config: InputConfig, random: np.random.Generator, encode: Encoder | None
) -> Array:
    if spec.dtype in ("resource", "variant", "unknown"):
        raise InputError(f"the input '{name}' is of type {spec.dtype}, which cannot be fed")
    dtype, shape = tf.as_dtype(spec.dtype), choose_shape(spec, config)
    values: Any
    if spec.role == "indices":  # One element in each row.
        values = np.arange(shape[0])[:, None] * np.eye(1, len(shape))
    elif spec.role:
        values = shape if spec.role == "dense_shape" else np.arange(config.batch + 1)
    elif dtype == tf.string and config.plain_strings:
        values = np.full(shape, b"1", object)
    elif dtype == tf.string and encode:
        values = np.resize(np.array([encode(random) for _ in range(3)], object), shape)
    elif dtype == tf.string:
        values = WORDS[random.integers(len(WORDS), size=shape)]
    elif dtype.is_bool:
        values = random.random(shape) < 0.5 if shape else config.flag
    elif dtype.is_floating or dtype.is_complex:
        sample = random.standard_normal if config.signed_floats else random.random
        values = sample(shape) + 1j * sample(shape) if dtype.is_complex else sample(shape)
    elif dtype == tf.uint8 and len(shape) >= 3:  # An image.
        values = random.integers(0, 256, shape)
    else:
        low, high = config.integers
        values = random.integers(max(low, dtype.min), high, shape)
    return np.asarray(values, dtype=object if dtype == tf.string else None).astype(
        dtype.as_numpy_dtype
    )


def convert(name: str, value: object, spec: Spec, fills: bool = False) -> Array:
    """A user's value in the input's dtype. With `fills`, a scalar fills a known shape."""
    array, dtype = np.asarray(value), tf.as_dtype(spec.dtype)
    if fills and dtype == tf.string:
        array = array.astype(bytes if array.dtype.kind == "S" else str)
    if (array.dtype.kind in "SUO") != (dtype == tf.string):
        raise InputError(f"the input '{name}' is {spec.dtype}, but its value is {array.dtype}")
    converted = array.astype(dtype.as_numpy_dtype)
    if (dtype.is_integer or dtype.is_bool) and not np.array_equal(array, converted):
        raise InputError(f"the input '{name}' is {spec.dtype}, which cannot hold its value")
    if fills and not array.ndim and spec.shape and None not in spec.shape:
        return np.broadcast_to(converted, [size or 0 for size in spec.shape])
    return converted


def read_data(data: PathLike | Mapping[str, Any] | None) -> Mapping[str, Any]:
    if data is None or isinstance(data, Mapping):
        return data or {}
    try:
        with open(data, "rb") as file, np.lib.npyio.NpzFile(file) as archive:
            return dict(archive)
    except OSError as error:
        raise InputError(f"{os.fspath(data)}: {error.strerror}") from None
    except (ValueError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{os.fspath(data)}: is not an .npz file of arrays, as numpy.savez writes: {error}"
        ) from None
