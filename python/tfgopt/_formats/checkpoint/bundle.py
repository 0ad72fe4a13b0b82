"""The tensor bundle: an index, and shards that hold the tensors one after another."""

import math
import os

from tfgopt._errors import InputError
from tfgopt._formats import schema
from tfgopt._formats.checkpoint import slices
from tfgopt._formats.checkpoint.base import Checkpoint, Entry, list_directory
from tfgopt._formats.checkpoint.slices import Slice
from tfgopt._formats.checkpoint.table import encode_table, read_table
from tfgopt._formats.checkpoint.tensors import Tensor
from tfgopt._formats.files import map_file, stream
from tfgopt._formats.paths import get_mode
from tfgopt._formats.schema import Proto
from tfgopt._formatting import format_names

VERSION = 1


def _format_shard_suffix(number: int, count: int) -> str:
    return f".data-{number:05}-of-{count:05}"


class Bundle(Checkpoint):
    def __init__(self, prefix: str, directory: str) -> None:
        """All its files must lie in `directory`."""
        super().__init__(prefix)
        index = f"{prefix}.index"
        self.files[".index"] = map_file(index, directory)
        records = read_table(self.files[".index"], index)
        if b"" not in records:
            raise InputError(f"{index}: is corrupt: it has no header")
        header = schema.parse("BundleHeader", records.pop(b""), index)
        if header.version.min_consumer > VERSION:
            raise InputError(f"{index}: is in a newer format than version {VERSION}")
        self._is_big_endian = bool(header.is_big_endian)
        self._shards = [
            self._open_shard(i, header.num_shards, directory) for i in range(header.num_shards)
        ]

        self._records = {
            key: schema.parse("BundleEntry", data, index) for key, data in records.items()
        }
        self._unverified = {key for key, record in self._records.items() if not record.slices}
        for key, record in self._records.items():
            self._check_extent(key, record)
            if not key.startswith(b"\0"):  # Such a key is a slice's.
                self.entries[os.fsdecode(key)] = self._make_entry(key, record)

    def _open_shard(self, number: int, count: int, directory: str) -> str:
        suffix = _format_shard_suffix(number, count)
        if not get_mode(self.prefix + suffix):
            raise InputError(
                f"{self.prefix}{suffix}: this shard of the checkpoint is missing; "
                f"the directory holds {format_names(list_directory(self.prefix))}"
            )
        self.files[suffix] = map_file(self.prefix + suffix, directory)
        return suffix

    def _check_extent(self, key: bytes, record: Proto) -> None:
        if record.slices:
            return
        if not 0 <= record.shard_id < len(self._shards) or min(record.offset, record.size) < 0:
            raise InputError(f"{self.prefix}.index: is corrupt: {_name(key)} is in no shard")
        suffix, end = self._shards[record.shard_id], record.offset + record.size
        if end > len(self.files[suffix]):
            raise InputError(
                f"{self.prefix}{suffix}: is truncated, or is a Git LFS pointer: it has "
                f"{len(self.files[suffix]):,} bytes, but {_name(key)} ends at byte {end:,}"
            )

    def _make_entry(self, key: bytes, record: Proto) -> Entry:
        parts = [slices.read_slice(part) for part in record.slices]
        pieces = [self._records.get(slices.encode_slice_key(key, part)) for part in parts] or [
            record
        ]
        shape = schema.read_shape(record.shape)
        if shape is None or min(shape, default=0) < 0 or any(piece is None for piece in pieces):
            raise InputError(
                f"{self.prefix}.index: is corrupt: {_name(key)} lacks its shape or a slice"
            )
        return Entry(record.dtype, shape, sum(piece.size for piece in pieces if piece), parts)

    def _read_record(self, key: bytes) -> Tensor:
        record = self._records[key]
        suffix = self._shards[record.shard_id]
        data = self.files[suffix][record.offset : record.offset + record.size]
        tensor = Tensor(record.dtype, schema.read_shape(record.shape) or (), [data])
        if key in self._unverified:
            try:
                is_intact = tensor.checksum(self._is_big_endian) == record.crc32c
            except ValueError:
                is_intact = False
            if not is_intact:
                raise InputError(
                    f"{self.prefix}{suffix}: is corrupt, or belongs to another index: {_name(key)} "
                    f"fails its checksum; the checkpoint holds {format_names(list(self.entries))}"
                )
            self._unverified.discard(key)
        return tensor

    def _read_stored(self, key: str, part: Slice | None) -> Tensor:
        name = os.fsencode(key)
        tensor = self._read_record(name if part is None else slices.encode_slice_key(name, part))
        if bool(tensor.size) < bool(math.prod(tensor.shape)):
            raise ValueError("it has no data")
        return tensor.to_little_endian() if self._is_big_endian else tensor

    def verify(self) -> None:
        for key in sorted(self._unverified):
            self._read_record(key)


def _name(key: bytes) -> str:
    """A slice's key has its tensor's name between zeros."""
    name = key.lstrip(b"\0").partition(b"\0")[0]
    return f"tensor '{os.fsdecode(name)}'"


def write_bundle(checkpoint: Checkpoint, prefix: str) -> None:
    header = schema.new("BundleHeader", num_shards=1, version={"producer": VERSION})
    records = {b"": header.SerializeToString()}
    with open(prefix + _format_shard_suffix(0, 1), "xb") as shard:
        for key in sorted(checkpoint.entries):
            tensor = checkpoint.read(key)
            record = schema.new(
                "BundleEntry",
                dtype=tensor.dtype,
                shape=schema.make_shape(tensor.shape),
                offset=shard.tell(),
                size=tensor.size,
                crc32c=tensor.checksum(),
            )
            records[os.fsencode(key)] = record.SerializeToString()
            for part in tensor.parts:
                shard.writelines(stream(part))
    with open(f"{prefix}.index", "xb") as index:
        index.write(encode_table(records))
