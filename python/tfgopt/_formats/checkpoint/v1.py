"""V1 checkpoints: tables of SavedTensorSlices, whose values are TensorProtos."""

import math
import os
from collections.abc import Sequence

from tfgopt._errors import InputError
from tfgopt._formats import schema
from tfgopt._formats.checkpoint import slices
from tfgopt._formats.checkpoint.base import Checkpoint, Entry
from tfgopt._formats.checkpoint.slices import Slice
from tfgopt._formats.checkpoint.table import read_table
from tfgopt._formats.checkpoint.tensors import Tensor
from tfgopt._formats.files import map_file

# For each dtype of the format but strings: its field, and NumPy's type for that.
LAYOUTS = {
    "float32": ("float_val", "f4"),
    "float64": ("double_val", "f8"),
    "float16": ("half_val", "u2"),
    "bfloat16": ("half_val", "u2"),
    "complex64": ("scomplex_val", "f4"),
    "complex128": ("dcomplex_val", "f8"),
    "bool": ("bool_val", "?"),
    "int64": ("int64_val", "i8"),
    **{f"{q}int{8 * n}": ("int_val", f"i{n}") for q in ("", "q") for n in (1, 2, 4)},
    **{f"{q}uint{8 * n}": ("int_val", f"u{n}") for q in ("", "q") for n in (1, 2)},
}


class V1Checkpoint(Checkpoint):
    def __init__(self, prefix: str, suffixes: Sequence[str], directory: str) -> None:
        """Its files, which must lie in `directory`, are named `prefix` and each of `suffixes`."""
        super().__init__(prefix)
        self._records: dict[bytes, memoryview] = {}
        for suffix in suffixes:
            self.files[suffix] = map_file(prefix + suffix, directory)
            self._add_shard(read_table(self.files[suffix], prefix + suffix), prefix + suffix)

    def _add_shard(self, records: dict[bytes, memoryview], path: str) -> None:
        if b"" not in records:
            raise InputError(f"{path}: is corrupt: it has no header")
        for meta in schema.parse("SavedTensorSlices", records.pop(b""), path).meta.tensor:
            shape = schema.read_shape(meta.shape) or ()
            parts = [slices.read_slice(part) for part in meta.slice]
            if earlier := self.entries.get(meta.name):
                parts += earlier.slices
            if get_item_size := schema.get_item_size(meta.type):
                size = get_item_size * math.prod(shape)
            else:
                size = sum(len(records.get(self._key(meta.name, part), b"")) for part in parts)
            self.entries[meta.name] = Entry(meta.type, shape, size, parts)
        self._records.update(records)

    @staticmethod
    def _key(name: str, part: Slice) -> bytes:
        return slices.encode_slice_key(os.fsencode(name), part)

    def _read_stored(self, key: str, part: Slice | None) -> Tensor:
        entry = self.entries[key]
        record = None if part is None else self._records.get(self._key(key, part))
        if part is None or record is None:
            raise ValueError("a slice is missing")
        shape = slices.get_slice_shape(slices.resolve(part, entry.shape))
        data = schema.parse("SavedTensorSlices", record, self.prefix).data.data
        if entry.dtype == schema.STRING:
            strings = schema.parse("Tensor", data, self.prefix).string_val
            if len(strings) != math.prod(shape):
                raise ValueError("its values do not fill its shape")
            return Tensor.of_strings(shape, strings)

        layout = LAYOUTS.get(schema.get_dtype_name(entry.dtype))
        if not layout:
            raise ValueError(f"the format has no {schema.get_dtype_name(entry.dtype)}")
        field, numpy_type = layout
        if entry.dtype == schema.FLOAT:
            content = b"".join(schema.parse("PackedFloats", data, self.prefix).float_val)
        else:
            import numpy as np

            values = getattr(schema.parse("Tensor", data, self.prefix), field)
            content = np.array(values).astype(numpy_type).tobytes()
        return Tensor(entry.dtype, shape, [memoryview(content)])

    def verify(self) -> None:
        """The values are in the tables' blocks, which were checked when they were opened."""
