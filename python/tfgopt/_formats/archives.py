"""Extracts a tar or zip archive into a temporary directory, within limits."""

import lzma
import os
import shutil
import stat
import tarfile
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Iterator

from tfgopt._errors import InputError
from tfgopt._formats.archive_names import ARCHIVE_PATHS, restore_archive_names
from tfgopt._formats.unsupported import check_zip_members

MAX_TOTAL_SIZE = 32 << 30
MAX_MEMBER_COUNT = 100_000
MAX_TAR_PADDING = 16 << 20
# zipfile raises RuntimeError for an encrypted member and for an unknown compression method.
EXTRACTION_ERRORS = (
    *(OSError, EOFError, ValueError, KeyError, OverflowError, RuntimeError),
    *(tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError),
)


class Extraction:
    """Owns a temporary directory, which is removed with the last reference or at exit."""

    def __init__(self, archive_path: str) -> None:
        self.directory = os.path.realpath(tempfile.mkdtemp(prefix="tfgopt-"))
        ARCHIVE_PATHS[self.directory] = archive_path
        self.remove = weakref.finalize(self, _remove_directory, self.directory, os.getpid())


def _remove_directory(directory: str, owner_pid: int) -> None:
    if os.getpid() == owner_pid:  # A forked child must leave its parent's files.
        shutil.rmtree(directory, ignore_errors=True)
        del ARCHIVE_PATHS[directory]


# `--verify` and `--report` load a model again, and then share its extraction.
_extractions = weakref.WeakValueDictionary[tuple[object, ...], Extraction]()


def _check_limits(path: str, member_count: int, total_size: int) -> None:
    if member_count > MAX_MEMBER_COUNT:
        excess = f"has more than {MAX_MEMBER_COUNT:,} members"
    elif total_size > MAX_TOTAL_SIZE:
        excess = f"expands to more than {MAX_TOTAL_SIZE / 2**30:g} GiB"
    else:
        return
    raise InputError(f"{path}: {excess}, the limit for an archive; unpack it yourself")


def _extract_tar(path: str, directory: str) -> None:
    def list_members(archive: tarfile.TarFile) -> Iterator[tarfile.TarInfo]:
        total_size = largest_size = 0
        sizes: dict[str, int] = {}
        for member_count, member in enumerate(archive, 1):
            # tarfile copies the target of a hard link that it cannot create.
            size = sizes.get(member.linkname, largest_size) if member.islnk() else member.size
            sizes[member.name] = size = max(size, 0)
            total_size, largest_size = total_size + size, max(largest_size, size)
            _check_limits(path, member_count, total_size)
            yield member

    with tarfile.open(path, errorlevel=2) as archive:
        archive.extractall(directory, list_members(archive), filter="data")
        # tarfile takes a damaged header for the end, and stops before gzip's checksum.
        has_end_marker = archive.fileobj.tell() >= archive.offset + tarfile.BLOCKSIZE
        if not has_end_marker or archive.fileobj.read(MAX_TAR_PADDING).strip(b"\0"):
            raise tarfile.ReadError(f"it is truncated or corrupt at byte {archive.offset:,}")


def _extract_zip(path: str, directory: str) -> None:
    with zipfile.ZipFile(path) as archive:
        check_zip_members(path, archive.namelist())
        members = archive.infolist()
        # zipfile reads no more of a member than its `file_size`.
        _check_limits(path, len(members), sum(member.file_size for member in members))
        for member in members:
            if stat.S_ISLNK(member.external_attr >> 16):
                raise zipfile.BadZipFile(f"'{member.filename}' is a symbolic link")
        archive.extractall(directory)


def extract_archive(path: str, kind: str) -> Extraction:
    """`kind` is `zip`, `tar` or `gzip`."""
    extraction = None
    try:
        status = os.stat(path)
        key = path, status.st_dev, status.st_ino, status.st_size, status.st_ctime_ns
        if shared := _extractions.get(key):
            return shared
        extraction = Extraction(path)
        (_extract_zip if kind == "zip" else _extract_tar)(path, extraction.directory)
    except BaseException as error:
        cause = restore_archive_names(getattr(error, "strerror", None) or str(error))
        if extraction:
            extraction.remove()
        if not isinstance(error, EXTRACTION_ERRORS):
            raise
        if cause.startswith("file could not be opened successfully"):
            cause = "it is corrupt, or holds no tar archive; unpack it yourself"
        raise InputError(f"{path}: is a {kind} archive that cannot be extracted: {cause}") from None
    _extractions[key] = extraction
    return extraction
