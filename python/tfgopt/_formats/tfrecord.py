"""Splits an uncompressed TFRecord file into its records."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from tfgopt._errors import InputError
from tfgopt._formats.checkpoint.table import crc32c, mask

# The payload's length and the checksum of that length. The payload's checksum follows the payload.
HEADER, FOOTER = struct.Struct("<QI"), struct.Struct("<I")


class Record(NamedTuple):
    #: With its header and footer, so that these concatenate to a TFRecord file.
    encoded: bytes
    payload: bytes


def read_records(data: memoryview, path: str) -> Iterator[Record]:
    """Raises `InputError` for a record that is truncated or fails its checksum."""
    offset = 0
    while offset < len(data):
        error = InputError(f"{path}: has no valid TFRecord at byte {offset}")
        start = offset + HEADER.size
        if start > len(data):
            raise error
        length, checksum = HEADER.unpack_from(data, offset)
        end = start + length + FOOTER.size
        if checksum != mask(crc32c(bytes(data[offset : offset + 8]))) or end > len(data):
            raise error
        payload = bytes(data[start : start + length])
        if FOOTER.unpack_from(data, start + length)[0] != mask(crc32c(payload)):
            raise error
        yield Record(bytes(data[offset:end]), payload)
        offset = end
