"""Copies the files that a SavedModel has beside its graph and checkpoint."""

import os
from collections.abc import Iterator
from contextlib import suppress

from tfgopt._errors import InputError
from tfgopt._formats import files
from tfgopt._formats.checkpoint import locate
from tfgopt._formats.directories import is_generated_file
from tfgopt._formats.paths import ASSET_DIRECTORIES, SAVED_MODEL_FILES
from tfgopt._formats.saved_model.meta_graph import MetaGraph
from tfgopt._formatting import format_names

WARMUP_REQUESTS = "assets.extra/tf_serving_warmup_requests"
VERSION_CONTROL = (".git", ".hg", ".svn", ".bzr", ".jj")


def _find_excluded(meta_graph: MetaGraph) -> set[str]:
    """Returns the top-level names that would describe the original, not this model."""
    excluded = set(VERSION_CONTROL)
    if not meta_graph.has_objects:
        excluded.add("debug")
    # Keras's metadata holds the indices of its layers in the object graph.
    objects = meta_graph.proto.object_graph_def.nodes
    if not any(node.user_object.identifier.startswith("_tf_keras") for node in objects):
        excluded.add("keras_metadata.pb")
    return excluded


def _list_top_level(meta_graph: MetaGraph) -> list[str]:
    if not meta_graph.directory:
        return []
    if meta_graph.is_loose_file:
        return list(ASSET_DIRECTORIES)
    try:
        return sorted(os.listdir(meta_graph.directory))
    except OSError as error:
        raise InputError(f"{meta_graph.directory}: {error.strerror}") from None


def _list_copied(meta_graph: MetaGraph) -> Iterator[str]:
    directory, excluded = meta_graph.directory or "", _find_excluded(meta_graph)
    for top in _list_top_level(meta_graph):
        if top not in excluded and not is_generated_file(top):
            names = files.list_tree(os.path.join(directory, top), directory)
            yield from (name for name in names if not is_generated_file(name))


def measure_files(meta_graph: MetaGraph) -> int:
    """The bytes of the model's files, but for the one that has the graph."""
    paths = list(locate.find_files(meta_graph.prefix)) if meta_graph.prefix else []
    # A file that cannot be copied is an error only when a SavedModel is written.
    with suppress(InputError):
        for name in _list_copied(meta_graph):
            paths.append(os.path.join(meta_graph.directory or "", name))
    return sum(os.path.getsize(path) for path in set(paths) if os.path.isfile(path))


def _select_warmup_requests(meta_graph: MetaGraph) -> tuple[bytes, list[str]]:
    from tfgopt._formats.saved_model.warmup import select_requests

    directory = meta_graph.directory or ""
    path = os.path.join(directory, WARMUP_REQUESTS)
    return select_requests(files.map_file(path, directory), meta_graph.proto, path)


def describe_omissions(meta_graph: MetaGraph) -> list[str]:
    """Returns notes on the files and warm-up requests that `copy_files` leaves out."""
    if not meta_graph.directory:
        return []
    names = set(_list_top_level(meta_graph))
    omitted = names & _find_excluded(meta_graph)
    if names.issuperset(SAVED_MODEL_FILES):
        is_text_read = os.path.basename(meta_graph.path) == "saved_model.pbtxt"
        omitted.add("saved_model.pb" if is_text_read else "saved_model.pbtxt")
    notes = []
    if omitted:
        notes.append(
            f"not copied, since they describe the original: {format_names(sorted(omitted))}"
        )
    if os.path.isfile(os.path.join(meta_graph.directory, WARMUP_REQUESTS)):
        with suppress(InputError):  # `copy_files` raises it, and a graph needs no requests.
            notes += _select_warmup_requests(meta_graph)[1]
    return notes


def is_derived_file(meta_graph: MetaGraph, name: str, path: str) -> bool:
    """Whether the file at `path` holds only warm-up requests that the model's own `name` has."""
    if name != WARMUP_REQUESTS or not meta_graph.directory:
        return False
    from tfgopt._formats.tfrecord import read_records

    try:
        source = os.path.join(meta_graph.directory, name)
        records = set(read_records(files.map_file(source, meta_graph.directory), source))
        return records.issuperset(read_records(files.map_file(path, os.path.dirname(path)), path))
    except InputError:
        return False


def write_file(path: str, data: memoryview) -> None:
    with open(path, "xb") as file:
        file.writelines(files.stream(data))


def copy_files(meta_graph: MetaGraph, directory: str) -> None:
    for name in _list_copied(meta_graph):
        source = os.path.join(meta_graph.directory or "", name)
        target = os.path.join(directory, name)
        if os.path.isdir(source):
            os.makedirs(target, exist_ok=True)
        elif name != WARMUP_REQUESTS:
            write_file(target, files.map_file(source, meta_graph.directory or ""))
        elif requests := _select_warmup_requests(meta_graph)[0]:
            write_file(target, memoryview(requests))
