"""Decides which files a model may reach, so that it cannot pull a private file into the output."""

import os
from typing import Self

from tfgopt._errors import InputError
from tfgopt._formats.paths import is_inside, list_entries


class ModelDirectory(str):
    """The path of the directory that a model's files must lie in, with its link policy."""

    follows_symlinks: bool

    def __new__(cls, path: str, follows_symlinks: bool = False) -> Self:
        directory = super().__new__(cls, path or ".")
        directory.follows_symlinks = follows_symlinks
        return directory


def follows_symlinks(directory: str) -> bool:
    return isinstance(directory, ModelDirectory) and directory.follows_symlinks


def _is_blob(path: str, blob_directory: str) -> bool:
    target = os.path.realpath(path)
    return os.path.dirname(target) == blob_directory and not os.path.isdir(target)


def find_blob_directory(directory: str) -> str | None:
    """Returns `CACHE/blobs` if `directory` is a Hugging Face snapshot, or lies in one.

    It must be at or below `CACHE/snapshots/REVISION`, and each file at its top level must be a
    link into `CACHE/blobs`. That path is not resolved, so a `blobs` that is a link never matches.
    """
    parts = os.path.realpath(directory).split(os.sep)
    for index in (i for i, part in enumerate(parts[:-1]) if part == "snapshots"):
        blob_directory = os.sep.join([*parts[:index], "blobs"])
        paths = [os.path.join(directory, n) for n in list_entries(directory) if n != ".DS_Store"]
        file_paths = [path for path in paths if not os.path.isdir(path)]
        if file_paths and all(_is_blob(path, blob_directory) for path in file_paths):
            return blob_directory
    return None


def check_inside(path: str, directory: str) -> None:
    """Raises `InputError` unless the model in `directory` may read `path`."""
    if "\0" in path:
        raise InputError(f"{path}: is not a valid file name")
    if is_inside(path, directory):
        return
    message = f"{path}: leads outside the model's directory, to {os.path.realpath(path)}"
    if os.path.relpath(path, directory).split(os.sep)[0] == os.pardir:
        raise InputError(message)
    if follows_symlinks(directory):
        return
    blob_directory = find_blob_directory(directory)
    is_own_link = is_inside(os.path.dirname(path), directory)
    if not (blob_directory and is_own_link and _is_blob(path, blob_directory)):
        raise InputError(f"{message}; if you trust the model, give --follow-symlinks")


def find_link_targets(directory: str) -> list[str]:
    """Returns the paths outside `directory` that its links are allowed to reach."""
    if not follows_symlinks(directory):
        return [*filter(None, [find_blob_directory(directory)])]
    targets: list[str] = []
    visited = set()
    for parent, subdirectories, names in os.walk(directory, followlinks=True):
        if (real_parent := os.path.realpath(parent)) in visited:
            subdirectories.clear()
            continue
        visited.add(real_parent)
        paths = (os.path.join(parent, name) for name in subdirectories + names)
        targets += filter(os.path.islink, paths)
    return targets
