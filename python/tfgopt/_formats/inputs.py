"""Finds the graph file and the checkpoint in what a user gives as a model."""

import os
import stat
from typing import TYPE_CHECKING, NamedTuple

from tfgopt._errors import InputError
from tfgopt._formats.archive_names import restore_archive_names
from tfgopt._formats.links import ModelDirectory, check_inside
from tfgopt._formats.paths import SAVED_MODEL_FILES, TABLE_MAGIC_NUMBER, get_mode, list_entries
from tfgopt._formatting import format_names

if TYPE_CHECKING:
    from tfgopt._formats.archives import Extraction

# The kind of file, the offset of its magic number, and that number. A tar archive is first
# because it starts with a member's name.
MAGIC_NUMBERS = (
    ("tar", 257, (b"ustar\x0000", b"ustar  \0")),
    ("zip", 0, (b"PK\x03\x04", b"PK\x05\x06")),
    ("gzip", 0, (b"\x1f\x8b",)),
    ("hdf5", 0, (b"\x89HDF",)),
    ("state", 0, (b"model_checkpoint_path:", b"\xef\xbb\xbfmodel_checkpoint_path:")),
    ("json", 0, (b"{", b"\xef\xbb\xbf{")),
)
ARCHIVE_KINDS = ("tar", "zip", "gzip")
# In an archive with no SavedModel, the suffixes of the files to look for, in order of preference.
MODEL_SUFFIXES = (
    (".pb",),
    ("/checkpoint",),
    (".meta",),
    (".pbtxt", ".mlir", ".mlirbc"),
    (".keras", ".h5", "/model.json"),
)


class ModelFiles(NamedTuple):
    #: A graph file, or a SavedModel's directory.
    path: str
    #: The prefix of the checkpoint, unless that is the model's own or there is none.
    checkpoint: str | None = None
    #: What was chosen, where there was a choice.
    notes: tuple[str, ...] = ()
    #: The other files that were read, which no output may replace.
    input_paths: tuple[str, ...] = ()
    #: Keeps the files of archives alive.
    extractions: tuple[Extraction, ...] = ()


def _detect_kind(path: str) -> str | None:
    """Returns a kind of `MAGIC_NUMBERS`, `table` or None. Never reads from a pipe."""
    if not stat.S_ISREG(get_mode(path)):
        return None
    try:
        with open(path, "rb") as file:
            head = file.read(512)
            file.seek(max(os.fstat(file.fileno()).st_size - len(TABLE_MAGIC_NUMBER), 0))
            tail = file.read(len(TABLE_MAGIC_NUMBER))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    kinds = (kind for kind, offset, magic in MAGIC_NUMBERS if head.startswith(magic, offset))
    return next(kinds, "table" if tail == TABLE_MAGIC_NUMBER else None)


def find_saved_model_file(directory: str) -> str | None:
    paths = (os.path.join(directory, name) for name in SAVED_MODEL_FILES)
    return next((path for path in paths if stat.S_ISREG(get_mode(path))), None)


def _is_version(name: str) -> bool:
    return name.isascii() and name.isdecimal()


def _resolve_checkpoint(path: str, follow_symlinks: bool) -> ModelFiles:
    """`path` is a training directory, a state file, a prefix or a checkpoint's file."""
    from tfgopt._formats.checkpoint import locate

    is_state_file = _detect_kind(path) == "state"
    prefix = locate.find_prefix(path, follow_symlinks, is_state_file)
    directory = ModelDirectory(os.path.dirname(prefix), follow_symlinks)
    names = list_entries(directory)
    # A saver may write its MetaGraph only once, and a Supervisor or Estimator writes graph.pbtxt.
    meta_names = [name for name in names if name.endswith(".meta")]
    stem = os.path.basename(prefix).rstrip("0123456789").removesuffix("-")
    same_run = [n for n in meta_names if n[:-5].rstrip("0123456789").removesuffix("-") == stem]
    same_run.sort(key=lambda name: (len(name), name), reverse=True)
    candidates = [f"{os.path.basename(prefix)}.meta", *same_run, "graph.pbtxt"]
    name = next((name for name in candidates if name in names), None)
    if name is None:
        raise InputError(
            f"{prefix}: is a checkpoint with no .meta file or graph.pbtxt, so it has no graph; "
            f"give a SavedModel or a graph as the model, with --checkpoint {prefix}"
        )
    graph_path = os.path.join(os.path.dirname(prefix), name)
    check_inside(graph_path, directory)
    note = f"the model is the checkpoint {prefix}, with the graph in {name}"
    is_directory = os.path.isdir(path)
    state_path = os.path.join(path, "checkpoint") if is_directory else path
    return ModelFiles(graph_path, prefix, (note,), (state_path,) * os.path.isfile(state_path))


def _resolve_directory(path: str, follow_symlinks: bool) -> ModelFiles:
    directory = ModelDirectory(path, follow_symlinks)
    if graph_path := find_saved_model_file(path):
        check_inside(graph_path, directory)
        return ModelFiles(path)

    names = list_entries(path)
    versions = [os.path.join(path, name) for name in sorted(filter(_is_version, names), key=int)]
    versions = [version for version in versions if stat.S_ISDIR(get_mode(version))]
    if any(map(find_saved_model_file, reversed(versions))):
        latest = versions[-1]
        check_inside(latest, directory)
        if not find_saved_model_file(latest):
            raise InputError(
                f"{latest}: is the latest version, but has no saved_model.pb; name another version"
            )
        note = f"{path} is a Serving base directory; its latest version, {latest}, is read"
        return _resolve_directory(latest, follow_symlinks)._replace(notes=(note,))
    if any(name == "checkpoint" or name.endswith((".meta", ".index")) for name in names):
        return _resolve_checkpoint(path, follow_symlinks)

    from tfgopt._formats import unsupported

    unsupported.check_zip_members(path, names)
    if "model.json" in names:
        unsupported.check_json_file(os.path.join(path, "model.json"))
    raise InputError(
        f"{path}: is a directory with no saved_model.pb in it, no numbered version and no "
        f"checkpoint; it holds {format_names(names) or 'nothing'}"
    )


def _list_members(directory: str) -> list[str]:
    """Returns the files of an extracted archive, without the metadata that macOS adds."""
    return sorted(
        os.path.join(parent, name)
        for parent, _, names in os.walk(directory)
        for name in names
        if not name.startswith("._") and name != ".DS_Store"
    )


def _choose_member(directory: str, candidates: list[str], members: list[str], noun: str) -> str:
    if len(candidates) == 1:
        return candidates[0]
    names = format_names([os.path.relpath(path, directory) for path in candidates or members])
    if candidates:
        raise InputError(f"{directory}: holds several {noun}s: {names}; unpack it and name one")
    raise InputError(f"{directory}: holds no {noun}; it holds {names or 'no files'}")


def _find_model_in_archive(directory: str) -> str:
    members = _list_members(directory)
    roots = {os.path.dirname(m) for m in members if os.path.basename(m) in SAVED_MODEL_FILES}
    roots = {os.path.dirname(r) if _is_version(os.path.basename(r)) else r for r in roots}
    # A SavedModel may have another among its assets.
    candidates = sorted(r for r in roots if not any(r.startswith(o + os.sep) for o in roots))
    for suffixes in MODEL_SUFFIXES:
        candidates = candidates or [member for member in members if member.endswith(suffixes)]
    return _choose_member(directory, candidates, members, "model")


def _resolve_model(path: str, follow_symlinks: bool, is_member: bool = False) -> ModelFiles:
    if path in ("", "-"):
        return ModelFiles(path)
    mode = get_mode(path)
    if stat.S_ISDIR(mode):
        return _resolve_directory(path, follow_symlinks)
    kind = _detect_kind(path)
    if kind in ARCHIVE_KINDS and (not is_member or path.endswith(".keras")):
        from tfgopt._formats.archives import extract_archive

        extraction = extract_archive(path, kind)
        member = _find_model_in_archive(extraction.directory)
        files = _resolve_model(member, follow_symlinks, is_member=True)
        notes = files.notes or (f"the model is {member}",) * (member != extraction.directory)
        return files._replace(
            notes=tuple(map(restore_archive_names, notes)),
            input_paths=(path,),
            extractions=(extraction,),
        )
    if kind in ("hdf5", "json"):
        from tfgopt._formats import unsupported

        if kind == "hdf5":
            raise unsupported.make_hdf5_error(path)
        unsupported.check_json_file(path)
    is_shard = ".data-" in os.path.basename(path)
    if kind in ("state", "table"):
        return _resolve_checkpoint(path, follow_symlinks)
    if (not mode or is_shard) and "\0" not in path:
        from tfgopt._formats.checkpoint import locate

        prefix = locate.SUFFIX.sub("", path) if is_shard else path
        if (prefix != path or not mode) and locate.exists(prefix):
            return _resolve_checkpoint(path, follow_symlinks)
    return ModelFiles(path)


def _add_checkpoint(files: ModelFiles, path: str, follow_symlinks: bool) -> ModelFiles:
    from tfgopt._formats.checkpoint import locate

    kind = _detect_kind(path)
    if kind in (*ARCHIVE_KINDS, "state"):
        files = files._replace(input_paths=(*files.input_paths, path))
    if kind in ARCHIVE_KINDS:
        from tfgopt._formats.archives import extract_archive

        extraction = extract_archive(path, kind)
        files = files._replace(extractions=(*files.extractions, extraction))
        members = _list_members(extraction.directory)
        states = [member for member in members if _detect_kind(member) == "state"]
        prefixes = {locate.SUFFIX.sub("", m) for m in members if _detect_kind(m) == "table"}
        candidates = states or sorted(prefixes)
        path = _choose_member(extraction.directory, candidates, members, "checkpoint")
        kind = _detect_kind(path)
    return files._replace(checkpoint=locate.find_prefix(path, follow_symlinks, kind == "state"))


def resolve_input(
    path: str, checkpoint: str | None = None, follow_symlinks: bool = False
) -> ModelFiles:
    """The arguments are those of `tfgopt.load`. Archives are extracted."""
    files = _resolve_model(path, follow_symlinks)
    if checkpoint is None:
        return files
    if files.checkpoint:  # The note would name a checkpoint that is not read.
        files = files._replace(notes=(restore_archive_names(f"the graph is {files.path}"),))
    return _add_checkpoint(files, checkpoint, follow_symlinks)
