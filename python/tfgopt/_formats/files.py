"""Reads the files of a model, and none that its link policy excludes."""

import mmap
import os
import stat
from collections.abc import Iterator

from tfgopt._errors import InputError
from tfgopt._formats.links import check_inside as check_inside
from tfgopt._formats.links import follows_symlinks
from tfgopt._formats.paths import get_mode, list_entries

CHUNK_SIZE = 16 << 20


def map_file(path: str, directory: str) -> memoryview:
    check_inside(path, directory)
    try:
        if (mode := get_mode(path)) and not stat.S_ISREG(mode):
            raise InputError(f"{path}: is not a regular file")
        with open(path, "rb") as file:
            if not os.fstat(file.fileno()).st_size:
                return memoryview(b"")
            return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def stream(data: memoryview) -> Iterator[memoryview]:
    """`data` in chunks. The pages of a large mapped file do not pile up in the process."""
    for start in range(0, len(data), CHUNK_SIZE):
        yield data[start : start + CHUNK_SIZE]
        if isinstance(data.obj, mmap.mmap) and len(data.obj) > 32 * CHUNK_SIZE:
            data.obj.madvise(mmap.MADV_DONTNEED)


def list_tree(top: str, directory: str) -> Iterator[str]:
    """The directories and files from `top` down, parents first, relative to `directory`."""
    if not get_mode(top):
        return
    check_inside(top, directory)
    # Each path comes with the real paths of the directories above it.
    pending: list[tuple[str, tuple[str, ...]]] = [(top, ())]
    while pending:
        path, ancestors = pending.pop()
        yield os.path.relpath(path, directory)
        if not stat.S_ISDIR(get_mode(path)):
            continue
        if (real_path := os.path.realpath(path)) in ancestors:
            raise InputError(f"{path}: is a link to a directory that contains it")
        if path != top and os.path.islink(path) and not follows_symlinks(directory):
            raise InputError(
                f"{path}: is a link to a directory; if you trust the model, give --follow-symlinks"
            )
        ancestors += (real_path,)
        pending += [(os.path.join(path, name), ancestors) for name in list_entries(path)]
