"""Tensors in the encoding of a bundle's data files."""

import math
import struct
from collections.abc import Sequence
from typing import NamedTuple

from tfgopt._formats import schema
from tfgopt._formats.checkpoint.table import Cursor, crc32c, encode_varint, mask
from tfgopt._formats.files import stream
from tfgopt._formats.schema import STRING, VARIANT, Shape


class Tensor(NamedTuple):
    """The methods raise ValueError if the bytes do not fit the dtype and shape."""

    dtype: int
    shape: Shape
    # The bytes, which are not joined because they may be mapped and huge.
    parts: Sequence[memoryview]

    @classmethod
    def of_strings(cls, shape: Shape, strings: Sequence[bytes]) -> Tensor:
        lengths = [len(string) for string in strings]
        header = b"".join(map(encode_varint, lengths))
        header += struct.pack("<I", mask(_checksum_lengths(lengths)))
        return cls(STRING, shape, [memoryview(header + b"".join(strings))])

    @property
    def size(self) -> int:
        return sum(map(len, self.parts))

    def join(self) -> memoryview:
        return self.parts[0] if len(self.parts) == 1 else memoryview(b"".join(self.parts))

    def strings(self) -> list[bytes]:
        data = Cursor(self.join())
        lengths = [data.varint() for _ in range(math.prod(self.shape))]
        data.take(4)
        return [bytes(data.take(length)) for length in lengths]

    def checksum(self, is_big_endian: bool = False) -> int:
        """As a bundle stores it. Lengths are written as varints, but summed at a fixed width."""
        crc, parts = 0, self.parts
        if self.dtype == STRING:
            data = Cursor(self.join())
            lengths = [data.varint() for _ in range(math.prod(self.shape))]
            crc = _checksum_lengths(lengths, is_big_endian)
            parts = [data.data[data.position :]]
        elif self.dtype == VARIANT:
            data, parts = Cursor(self.join()), []
            for _ in range(math.prod(self.shape)):
                length = data.varint()
                parts += [memoryview(struct.pack("<Q", length)), data.take(length + 4)]
        for part in parts:
            for chunk in stream(part):
                crc = crc32c(chunk, crc)
        return mask(crc)

    def to_little_endian(self) -> Tensor:
        """Converts a tensor of a big-endian bundle."""
        if self.dtype == STRING:
            return Tensor.of_strings(self.shape, self.strings())
        name, word_size = schema.get_dtype_name(self.dtype), schema.get_item_size(self.dtype)
        if not word_size:
            raise ValueError(f"a big-endian {name} cannot be converted")
        word_size //= 2 if name.startswith("complex") else 1
        if word_size == 1:
            return self
        from array import array

        words = array({2: "H", 4: "I", 8: "Q"}[word_size])
        words.frombytes(self.join())
        words.byteswap()
        return self._replace(parts=[memoryview(words).cast("B").toreadonly()])

    def to_proto(self) -> tuple[bytes, memoryview]:
        """A TensorProto, and apart from it its `tensor_content`."""
        proto = schema.new("Tensor", dtype=self.dtype, tensor_shape=schema.make_shape(self.shape))
        if self.dtype != STRING:
            return proto.SerializeToString(), self.join()
        proto.string_val.extend(self.strings())
        return proto.SerializeToString(), memoryview(b"")


def _checksum_lengths(lengths: Sequence[int], is_big_endian: bool = False) -> int:
    layout = "".join("I" if length < 2**32 else "Q" for length in lengths)
    return crc32c(struct.pack((">" if is_big_endian else "<") + layout, *lengths))
