"""Writes a SavedModel's directory, whole or not at all."""

import errno
import os
from collections.abc import Callable, Iterator

from tfgopt._errors import ExportError
from tfgopt._formats.paths import SAVED_MODEL_FILES, check_no_overlap, is_inside
from tfgopt._formatting import format_names

# What TensorFlow derives from a model on saving it, so that another model's takes its place.
MODEL_PARTS = ("assets", "debug", "keras_metadata.pb")


def is_generated_file(name: str) -> bool:
    """Whether `name`, relative to a SavedModel, holds its graph, checkpoint or fingerprint."""
    return name in (*SAVED_MODEL_FILES, "fingerprint.pb", "variables/variables.index") or (
        name.startswith("variables/variables.data-")
    )


def check_directory_path(path: str, input_path: str) -> None:
    """Raises `ExportError` unless `path` is absent, empty or a SavedModel, and is no input."""
    check_no_overlap(path, input_path)
    if is_inside(input_path, path):
        raise ExportError(f"{path}: holds the input {input_path}; choose another path")
    _check_replaceable(path)
    if os.path.ismount(os.path.realpath(path)):
        raise ExportError(
            f"{path}: is a mount point, which cannot be replaced; name a directory inside it"
        )


def _check_replaceable(path: str) -> None:
    try:
        names = set(os.listdir(path))
    except FileNotFoundError:
        return
    except OSError as error:
        raise ExportError(f"{path}: {error.strerror}") from None
    if names and names.isdisjoint(SAVED_MODEL_FILES):
        raise ExportError(
            f"{path}: is not replaced, because it holds {format_names(sorted(names))} and is not "
            "a SavedModel; name a new directory"
        )


def _list_user_files(directory: str, prefix: str = "") -> Iterator[str]:
    """Yields the files and links in `directory` that are no part of its model."""
    for entry in list(os.scandir(os.path.join(directory, prefix))):
        name = prefix + entry.name
        if name in MODEL_PARTS or is_generated_file(name) or entry.name == ".DS_Store":
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _list_user_files(directory, f"{name}/")
        else:
            yield name


def _check_no_file_lost(path: str, new: str, is_derived: Callable[[str, str], bool]) -> None:
    if not (names := list(_list_user_files(path))):
        return
    import filecmp

    _, different, absent = filecmp.cmpfiles(path, new, names, shallow=False)
    if lost := [n for n in different + absent if not is_derived(n, os.path.join(path, n))]:
        raise ExportError(
            f"{path}: is not replaced, because it holds {format_names(sorted(lost))}, of which "
            "the new model has no equal copy; move or delete them, or name a new directory"
        )


def _exchange(new: str, old: str) -> None:
    """Swaps two directories in one step, so that a kill leaves a whole model at `old`."""
    import ctypes

    current_directory, exchange = -100, 2
    libc = ctypes.CDLL(None, use_errno=True)
    if not libc.renameat2(
        current_directory, os.fsencode(new), current_directory, os.fsencode(old), exchange
    ):
        return
    code = ctypes.get_errno()
    if code not in (errno.EINVAL, errno.ENOSYS):
        raise OSError(code, os.strerror(code))
    # NFS cannot swap. A kill between these steps leaves the old model whole under this name.
    aside = f"{old}.replaced-{os.urandom(4).hex()}"
    try:
        os.rename(old, aside)
        os.rename(new, old)
    finally:
        if os.path.exists(aside):
            os.rename(aside, new if os.path.exists(old) else old)


def write_directory(
    path: str, fill: Callable[[str], None], is_derived: Callable[[str, str], bool]
) -> int:
    """Has `fill` write a new directory, puts that at `path`, and returns its size.

    `is_derived` takes the relative name and the path of an old file that has no equal in the new
    directory. It returns whether the input holds all its content, so that it may be replaced.
    """
    target = os.path.realpath(path)
    partial = os.path.join(os.path.dirname(target), f".tfgopt-{os.urandom(8).hex()}.partial")
    try:
        try:
            os.makedirs(partial)
            fill(partial)
            size = sum(
                os.path.getsize(os.path.join(directory, name))
                for directory, _, names in os.walk(partial)
                for name in names
            )
            _check_replaceable(path)
            if os.path.exists(target) and os.listdir(target):
                _check_no_file_lost(path, partial, is_derived)
                _exchange(partial, target)
            else:
                os.replace(partial, target)
        finally:
            if os.path.exists(partial):
                import shutil

                shutil.rmtree(partial, ignore_errors=True)
    except OSError as error:
        raise ExportError(f"{path}: {error.strerror}") from None
    except ExportError as error:
        raise ExportError(str(error).replace(partial, path.rstrip("/"))) from None
    return size
