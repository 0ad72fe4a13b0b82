"""Parts of a partitioned tensor: their names, their keys, and how they join."""

import math
from collections.abc import Sequence

from tfgopt._formats.checkpoint.tensors import Tensor
from tfgopt._formats.schema import STRING, Proto, Shape

# A start and a length for each dimension.
Slice = tuple[tuple[int, int], ...]
WHOLE = -1


def read_slice(proto: Proto) -> Slice:
    return tuple((e.start, e.length if e.HasField("length") else WHOLE) for e in proto.extent)


def parse_slice(text: str) -> tuple[Shape, Slice]:
    """The full shape and the slice of a restore op's `4 5 0,2:-`. Raises ValueError."""
    *sizes, extents = text.split()
    pairs = [("0", WHOLE) if part == "-" else part.split(",") for part in extents.split(":")]
    shape = tuple(map(int, sizes))
    return shape, resolve(tuple((int(start), int(length)) for start, length in pairs), shape)


def resolve(part: Slice, shape: Shape) -> Slice:
    """`part` with all its lengths spelled out. Raises ValueError if it is not within `shape`."""
    part = part or tuple((0, WHOLE) for _ in shape)
    resolved = tuple(
        (start, size if length == WHOLE else length)
        for (start, length), size in zip(part, shape, strict=False)
    )
    if len(part) != len(shape) or not all(
        0 <= start <= start + length <= size
        for (start, length), size in zip(resolved, shape, strict=True)
    ):
        raise ValueError(f"a slice does not fit the shape {list(shape)}")
    return resolved


def get_slice_shape(part: Slice) -> Shape:
    return tuple(length for _, length in part)


def _ordered_unsigned(value: int) -> bytes:
    size = (value.bit_length() + 7) // 8
    return bytes([size]) + value.to_bytes(size, "big")


def _ordered_signed(value: int) -> bytes:
    """Two's complement, with one leading bit flipped for each byte of its length."""
    size = (~value if value < 0 else value).bit_length() // 7 + 1
    header = ((1 << size) - 1) << (7 * size)
    return ((value % (1 << 8 * size)) ^ header).to_bytes(size, "big")


def encode_slice_key(name: bytes, part: Slice) -> bytes:
    """The key of a stored slice, in TensorFlow's order-preserving code."""
    escaped = b"\0\xff".join(piece.replace(b"\xff", b"\xff\0") for piece in name.split(b"\0"))
    numbers = b"".join(_ordered_signed(number) for extent in part for number in extent)
    return _ordered_unsigned(0) + escaped + b"\0\x01" + _ordered_unsigned(len(part)) + numbers


def intersect(a: Slice, b: Slice) -> Slice:
    return tuple(
        (max(start, other), max(0, min(start + length, other + other_length) - max(start, other)))
        for (start, length), (other, other_length) in zip(a, b, strict=True)
    )


def assemble(dtype: int, requested: Slice, stored: Sequence[tuple[Slice, Tensor]]) -> Tensor:
    """The part `requested` of the tensor that `stored` are parts of. Raises ValueError."""
    for part, tensor in stored:
        if part == requested:
            return tensor
    shape = get_slice_shape(requested)
    pieces = sorted(
        ((intersect(part, requested), part, tensor) for part, tensor in stored),
        key=lambda piece: piece[0],
    )
    if sum(math.prod(get_slice_shape(common)) for common, _, _ in pieces) != math.prod(shape):
        raise ValueError("its slices do not cover it")
    if dtype == STRING or any(part[1:] != requested[1:] for _, part, _ in pieces):
        return _copy_together(dtype, requested, pieces)

    # Runs of whole rows need no copy.
    runs = []
    for ((start, rows), *_), ((first, count), *_), tensor in pieces:
        row_size = tensor.size // count
        runs.append(tensor.join()[(start - first) * row_size :][: rows * row_size])
    return Tensor(dtype, shape, runs)


def _copy_together(
    dtype: int, requested: Slice, pieces: list[tuple[Slice, Slice, Tensor]]
) -> Tensor:
    import numpy as np

    def select(common: Slice, whole: Slice) -> tuple[slice, ...]:
        return tuple(
            slice(start - origin, start - origin + length)
            for (start, length), (origin, _) in zip(common, whole, strict=True)
        )

    shape = get_slice_shape(requested)
    if dtype == STRING:
        result = np.full(shape, b"", object)
    else:
        first = pieces[0][2]
        result = np.zeros(shape, f"V{first.size // math.prod(first.shape)}")
    for common, part, tensor in pieces:
        values = (
            np.array(tensor.strings(), object)
            if dtype == STRING
            else np.frombuffer(tensor.join(), result.dtype)
        )
        result[select(common, requested)] = values.reshape(tensor.shape)[select(common, part)]
    if dtype == STRING:
        return Tensor.of_strings(shape, result.ravel().tolist())
    return Tensor(dtype, shape, [result.ravel().view(np.uint8).data])
