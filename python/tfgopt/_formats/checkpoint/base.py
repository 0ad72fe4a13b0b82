"""What the formats of checkpoints have in common."""

import math
import os
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from tfgopt._errors import InputError
from tfgopt._formats import schema
from tfgopt._formats.checkpoint import slices
from tfgopt._formats.checkpoint.slices import Slice
from tfgopt._formats.checkpoint.tensors import Tensor
from tfgopt._formats.paths import list_entries
from tfgopt._formats.schema import Shape

OBJECT_GRAPH_KEY = "_CHECKPOINTABLE_OBJECT_GRAPH"


class Entry(NamedTuple):
    dtype: int
    shape: Shape
    # The bytes in the checkpoint, or a bound on them.
    size: int
    # Empty if the tensor is stored in one piece.
    slices: Sequence[Slice] = ()


class Checkpoint(ABC):
    def __init__(self, prefix: str) -> None:
        self.prefix = prefix
        self.entries: dict[str, Entry] = {}
        # The mapped files, by what follows the prefix in their names.
        self.files: dict[str, memoryview] = {}
        self._slices: dict[str, dict[Slice, Slice]] = {}

    @abstractmethod
    def _read_stored(self, key: str, part: Slice | None) -> Tensor:
        """One of the entry's slices, or all of an entry that has none. Raises ValueError."""

    @abstractmethod
    def verify(self) -> None:
        """Checks the checksums that reading has not checked yet."""

    @contextmanager
    def _reading(self, key: str) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            raise InputError(f"{self.prefix}: is corrupt: tensor '{key}': {error}") from None

    def _resolve_slices(self, key: str) -> dict[Slice, Slice]:
        """The stored slices of a tensor, by their form with all lengths spelled out."""
        if key not in self._slices:
            entry = self.entries[key]
            self._slices[key] = {slices.resolve(part, entry.shape): part for part in entry.slices}
        return self._slices[key]

    def _read_part(self, key: str, part: Slice | None) -> Tensor:
        entry, tensor = self.entries[key], self._read_stored(key, part)
        shape = slices.get_slice_shape(slices.resolve(part or (), entry.shape))
        if (tensor.dtype, tensor.shape) != (entry.dtype, shape):
            raise ValueError("a slice has another dtype or shape than the index says")
        size = schema.get_item_size(entry.dtype)
        if size and tensor.size != size * math.prod(shape):
            raise ValueError("its values do not fill its shape")
        return tensor

    def read(self, key: str, requested: Slice | None = None) -> Tensor:
        entry = self.entries[key]
        with self._reading(key):
            whole = slices.resolve((), entry.shape)
            requested = requested or whole
            if not entry.slices:
                stored = [(whole, self._read_part(key, None))]
            elif part := self._resolve_slices(key).get(requested):
                stored = [(requested, self._read_part(key, part))]
            else:
                stored = [
                    (resolved, self._read_part(key, part))
                    for resolved, part in self._resolve_slices(key).items()
                    if all(slices.get_slice_shape(slices.intersect(resolved, requested)))
                ]
            return slices.assemble(entry.dtype, requested, stored)

    def describe(self, key: str, requested: Slice | None) -> Entry:
        """The entry that `read(key, requested)` would have if it were stored alone."""
        entry = self.entries[key]
        if not requested:
            return Entry(entry.dtype, entry.shape, entry.size)
        shape = slices.get_slice_shape(requested)
        return Entry(
            entry.dtype, shape, entry.size * math.prod(shape) // (math.prod(entry.shape) or 1)
        )

    def get_keys_by_variable_name(self) -> dict[str, str]:
        """What the object graph of a tf.train.Checkpoint says. Names that repeat are left out."""
        entry = self.entries.get(OBJECT_GRAPH_KEY)
        if not entry or (entry.dtype, entry.shape) != (schema.STRING, ()):
            return {}
        with self._reading(OBJECT_GRAPH_KEY):
            (data,) = self.read(OBJECT_GRAPH_KEY).strings()
        keys: dict[str, set[str]] = {}
        for node in schema.parse("TrackableObjectGraph", data, self.prefix).nodes:
            for attribute in node.attributes:
                keys.setdefault(attribute.full_name, set()).add(attribute.checkpoint_key)
        return {name: found.pop() for name, found in keys.items() if len(found) == 1}


class Selection(Checkpoint):
    """Some tensors of another checkpoint, under new keys."""

    def __init__(self, source: Checkpoint, chosen: Mapping[str, tuple[str, Slice | None]]) -> None:
        super().__init__(source.prefix)
        self._source, self._chosen = source, chosen
        self.entries = {key: source.describe(*origin) for key, origin in chosen.items()}

    def _read_stored(self, key: str, part: Slice | None) -> Tensor:
        return self._source.read(*self._chosen[key])

    def verify(self) -> None:
        self._source.verify()


def list_directory(prefix: str) -> list[str]:
    """The names of the files beside `prefix`."""
    return list_entries(os.path.dirname(prefix) or ".")
