"""LevelDB's sorted table: the index of a tensor bundle, and all of a V1 checkpoint."""

import struct
from collections.abc import Iterable, Iterator, Mapping

import google_crc32c

from tfgopt._errors import InputError
from tfgopt._formats.paths import TABLE_MAGIC_NUMBER

FOOTER_SIZE = 48
BLOCK_SIZE = 256 << 10
PLAIN, SNAPPY = 0, 1
# No element of Snappy's format expands more than this.
MAX_SNAPPY_RATIO = 22


def crc32c(data: bytes | bytearray | memoryview, crc: int = 0) -> int:
    extended: int = google_crc32c.extend(crc, data)
    return extended


def mask(crc: int) -> int:
    """A checksum as it is stored, which differs so that checksums can be checksummed."""
    return (((crc >> 15) | (crc << 17)) + 0xA282EAD8) & 0xFFFFFFFF


def encode_varint(value: int) -> bytes:
    encoded = bytearray()
    while value >= 0x80:
        encoded.append(value & 0x7F | 0x80)
        value >>= 7
    encoded.append(value)
    return bytes(encoded)


class Cursor:
    """Takes fields off the front of a buffer. Raises ValueError if they are not there."""

    def __init__(self, data: memoryview) -> None:
        self.data = data
        self.position = 0

    def at_end(self) -> bool:
        return self.position == len(self.data)

    def take(self, size: int) -> memoryview:
        start, self.position = self.position, self.position + size
        if self.position > len(self.data):
            raise ValueError("a record runs past the end")
        return self.data[start : self.position]

    def varint(self) -> int:
        value = 0
        for shift in range(0, 64, 7):
            byte = self.take(1)[0]
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                return value & (2**64 - 1)
        raise ValueError("a number is too long")


def _decompress(block: memoryview) -> memoryview:
    import cramjam

    if Cursor(block).varint() > MAX_SNAPPY_RATIO * len(block):
        raise ValueError("a compressed block states an impossible size")
    try:
        return memoryview(bytes(cramjam.snappy.decompress_raw(block)))
    except cramjam.DecompressionError:
        raise ValueError("a block does not decompress") from None


def _read_block(table: memoryview, offset: int, size: int) -> Iterator[tuple[bytes, memoryview]]:
    stored = Cursor(table[offset:])
    checked, (crc,) = stored.take(size + 1), struct.unpack("<I", stored.take(4))
    if mask(crc32c(checked)) != crc:
        raise ValueError(f"the block at byte {offset} fails its checksum")
    block, compression = checked[:-1], checked[-1]
    if compression == SNAPPY:
        block = _decompress(block)
    elif compression != PLAIN:
        raise ValueError(f"a block has the unknown compression {compression}")

    restarts = int.from_bytes(block[-4:], "little")
    records, key = Cursor(block[: -4 * (restarts + 1)]), b""
    while not records.at_end():
        shared, unshared, value_size = records.varint(), records.varint(), records.varint()
        key = key[:shared] + records.take(unshared)
        yield key, records.take(value_size)


def read_table(table: memoryview, path: str) -> dict[bytes, memoryview]:
    if bytes(table[:23]) == b"version https://git-lfs":
        raise InputError(f"{path}: is a Git LFS pointer; run `git lfs pull` to get the file")
    if len(table) < FOOTER_SIZE or table[-len(TABLE_MAGIC_NUMBER) :] != TABLE_MAGIC_NUMBER:
        raise InputError(f"{path}: is truncated, or is not a checkpoint")
    try:
        footer = Cursor(table[-FOOTER_SIZE:])
        _, _, *index = (footer.varint() for _ in range(4))
        records: dict[bytes, memoryview] = {}
        end = 0
        for _, value in _read_block(table, *index):
            handle = Cursor(value)
            offset, size = handle.varint(), handle.varint()
            if offset < end:
                raise ValueError("its blocks overlap")
            records.update(_read_block(table, offset, size))
            end = offset + size + 1
    except ValueError as error:
        raise InputError(f"{path}: is corrupt: {error}") from None
    return records


def _encode_record(key: bytes, value: bytes) -> bytes:
    return b"\0" + encode_varint(len(key)) + encode_varint(len(value)) + key + value


def encode_table(records: Mapping[bytes, bytes]) -> bytes:
    table = bytearray()

    def add_block(items: Iterable[tuple[bytes, bytes]]) -> bytes:
        """No key shares a prefix, so a search may start at each. Returns the block's handle."""
        block, restarts = bytearray(), []
        for key, value in items:
            restarts.append(len(block))
            block += _encode_record(key, value)
        restarts = restarts or [0]
        block += struct.pack(f"<{len(restarts) + 1}I", *restarts, len(restarts))
        handle = encode_varint(len(table)) + encode_varint(len(block))
        block.append(PLAIN)
        table.extend(block + struct.pack("<I", mask(crc32c(block))))
        return handle

    index: list[tuple[bytes, bytes]] = []
    pending: list[tuple[bytes, bytes]] = []
    size = 0
    for number, (key, value) in enumerate(sorted(records.items()), start=1):
        pending.append((key, value))
        size += len(key) + len(value)
        if size >= BLOCK_SIZE or number == len(records):
            index.append((key, add_block(pending)))
            pending, size = [], 0
    handles = add_block([]) + add_block(index)
    return (
        bytes(table)
        + handles.ljust(FOOTER_SIZE - len(TABLE_MAGIC_NUMBER), b"\0")
        + TABLE_MAGIC_NUMBER
    )
