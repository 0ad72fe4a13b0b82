"""The registry of output formats. The extension detects an input's format by its content."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from tfgopt import _core
from tfgopt._formats import directories, paths
from tfgopt._formats.graph import write_graph
from tfgopt._graph import Graph

if TYPE_CHECKING:
    from tfgopt._formats.saved_model.meta_graph import MetaGraph


class Format(NamedTuple):
    #: Returns whether a model with this MetaGraph is written to this path in this format.
    detect: Callable[[str, MetaGraph | None], bool]
    #: Takes the path and that of an input. Raises `ExportError` unless the path may be written.
    check_path: Callable[[str, str], None]
    #: Writes the model whole or not at all, and returns its size.
    write: Callable[[Graph, MetaGraph | None, str], int]
    #: If false, `write` gets only the graph that the outputs need, with no variables or assets.
    holds_state: bool


def _detect_saved_model(path: str, meta_graph: MetaGraph | None) -> bool:
    if not meta_graph or not (meta_graph.is_saved_model or meta_graph.prefix) or path in ("", "-"):
        return False
    return paths.is_directory(path) or not (paths.is_stream(path) or _core.find_format(path))


def _write_saved_model(graph: Graph, meta_graph: MetaGraph | None, path: str) -> int:
    from tfgopt._formats.saved_model.copied_files import is_derived_file
    from tfgopt._formats.saved_model.writer import write_saved_model

    assert meta_graph
    return directories.write_directory(
        path,
        lambda directory: write_saved_model(graph, meta_graph, directory),
        lambda name, old_path: is_derived_file(meta_graph, name, old_path),
    )


SAVED_MODEL = Format(
    detect=_detect_saved_model,
    check_path=directories.check_directory_path,
    write=_write_saved_model,
    holds_state=True,
)
GRAPH = Format(
    detect=lambda path, meta_graph: True,
    check_path=paths.check_file_path,
    write=lambda graph, meta_graph, path: write_graph(graph, path),
    holds_state=False,
)
#: The first that detects a path is used.
FORMATS = (SAVED_MODEL, GRAPH)


def choose_format(path: str, meta_graph: MetaGraph | None) -> Format:
    return next(format for format in FORMATS if format.detect(path, meta_graph))
