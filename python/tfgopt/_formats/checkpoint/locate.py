"""Finds a checkpoint's files from what a user calls it."""

import os
import re
import stat

from tfgopt._errors import InputError
from tfgopt._formats import schema
from tfgopt._formats.checkpoint.base import Checkpoint, list_directory
from tfgopt._formats.checkpoint.bundle import Bundle
from tfgopt._formats.checkpoint.v1 import V1Checkpoint
from tfgopt._formats.files import map_file
from tfgopt._formats.links import ModelDirectory, check_inside
from tfgopt._formats.paths import TABLE_MAGIC_NUMBER, get_mode, is_inside
from tfgopt._formatting import format_names

V1_SHARD = r"-[\d?]{5}-of-([\d?]{5})"
# What follows the prefix in the names of a checkpoint's files, or in a pattern for them.
SUFFIX = re.compile(rf"(\.index|\.meta|\.data{V1_SHARD}|{V1_SHARD})$")
SAVED_MODEL_PREFIX = os.path.join("variables", "variables")


def _find_suffixes(prefix: str) -> list[str]:
    name = os.path.basename(prefix)
    suffixes = [file[len(name) :] for file in list_directory(prefix) if file.startswith(name)]
    return [
        suffix
        for suffix in suffixes
        if (SUFFIX.fullmatch(suffix) and suffix != ".meta")
        or (not suffix and stat.S_ISREG(get_mode(prefix)))
    ]


def find_files(prefix: str) -> list[str]:
    return [prefix + suffix for suffix in _find_suffixes(prefix)]


def exists(prefix: str) -> bool:
    """Whether any of the checkpoint is there."""
    return bool(_find_suffixes(prefix))


def is_beside_meta_graph(prefix: str, directory: str) -> bool:
    """Like `exists`, but `model.pb` is not taken for the checkpoint of `model.pb.meta`."""
    if _find_suffixes(prefix) != [""]:
        return exists(prefix)
    return bytes(map_file(prefix, directory)[-len(TABLE_MAGIC_NUMBER) :]) == TABLE_MAGIC_NUMBER


def _read_state_file(state: str, directory: ModelDirectory) -> str:
    """Returns the prefix of the latest checkpoint, which is always in `directory`."""
    from google.protobuf import text_format

    proto = schema.new("CheckpointState")
    try:
        text = bytes(map_file(state, directory)).decode("utf-8-sig")
        text_format.Parse(text, proto, allow_unknown_field=True)
    except (text_format.ParseError, UnicodeError) as error:
        raise InputError(f"{state}: does not name the latest checkpoint: {error}") from None
    # The path is often that of the machine that trained the model.
    *parents, name = re.split(r"[/\\]", SUFFIX.sub("", proto.model_checkpoint_path))
    below = os.path.join(directory, *parents, name)
    if "\0" not in below and os.pardir not in parents:
        is_allowed = directory.follows_symlinks or is_inside(os.path.dirname(below), directory)
        if is_allowed and exists(below):
            return below
    return os.path.join(directory, name)


def _find_latest(directory: ModelDirectory) -> str:
    state = os.path.join(directory, "checkpoint")
    if stat.S_ISREG(get_mode(state)):
        return _read_state_file(state, directory)
    if exists(prefix := os.path.join(directory, SAVED_MODEL_PREFIX)):
        check_inside(os.path.dirname(prefix), directory)
        return prefix

    names = list_directory(os.path.join(directory, ""))
    prefixes = sorted({SUFFIX.sub("", name) for name in names if SUFFIX.search(name)})
    if len(prefixes) != 1:
        raise InputError(
            f"{directory}: has no `checkpoint` file that names the latest checkpoint, so give its "
            f"prefix; the directory holds {format_names(prefixes or names) or 'nothing'}"
        )
    return os.path.join(directory, prefixes[0])


def find_prefix(path: str, follow_symlinks: bool = False, is_state_file: bool = False) -> str:
    """`path` is a prefix, a file of the checkpoint, or a directory or state file for its latest."""
    if is_state_file:
        prefix = _read_state_file(path, ModelDirectory(os.path.dirname(path), follow_symlinks))
    elif stat.S_ISDIR(get_mode(path)) and not get_mode(f"{path}.index"):
        prefix = _find_latest(ModelDirectory(path, follow_symlinks))
    else:
        prefix = SUFFIX.sub("", path)
    if not exists(prefix):
        held = format_names(list_directory(prefix)) or "nothing"
        raise InputError(f"{prefix}: there is no such checkpoint; the directory holds {held}")
    return prefix


def open_checkpoint(prefix: str, directory: str) -> Checkpoint:
    """All its files must lie in `directory`."""
    suffixes = _find_suffixes(prefix)
    if ".index" in suffixes:
        return Bundle(prefix, directory)
    if "" in suffixes:
        return V1Checkpoint(prefix, [""], directory)

    counts = {match[1] for suffix in suffixes if (match := re.fullmatch(V1_SHARD, suffix))}
    count = int(min(counts)) if counts and min(counts).isdigit() else 0
    needed = [f"-{i:05}-of-{count:05}" for i in range(count)] or [".index"]
    if missing := [suffix for suffix in needed if suffix not in suffixes]:
        raise InputError(
            f"{prefix}{missing[0]}: this file of the checkpoint is missing; "
            f"the directory holds {format_names(list_directory(prefix))}"
        )
    return V1Checkpoint(prefix, needed, directory)
