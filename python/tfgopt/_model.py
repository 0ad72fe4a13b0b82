"""A graph together with its signatures, variables and assets."""

from __future__ import annotations

import copy
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from tfgopt._errors import InputError
from tfgopt._formats import Format, choose_format
from tfgopt._formats.archive_names import name_archives_in_errors, restore_archive_names
from tfgopt._formats.inputs import ModelFiles, resolve_input
from tfgopt._formats.paths import is_stream
from tfgopt._graph import Graph, Source, to_bytes
from tfgopt._options import Names, PathLike, list_names

if TYPE_CHECKING:
    from tfgopt._formats.saved_model.meta_graph import MetaGraph
    from tfgopt._records import Remark, Summary
    from tfgopt._signature import Signature


def _load_graph(source: Source, op_list: bytes, tags: list[str] | None, name: str) -> Graph:
    """Without `tags`, reads the MetaGraph that is meant for inference."""
    preferred_tag = "serve" if tags is None else ",".join(tags)
    graph = Graph.load(source, op_defs=op_list, preferred_tag=preferred_tag)
    is_read_once = isinstance(source, str) and (source == "-" or is_stream(source))
    if tags is None and graph.kind == "SavedModel" and not is_read_once:
        from tfgopt._formats.saved_model.meta_graph import choose_default_tags

        if (default_tags := choose_default_tags(graph, name)) is not None:
            return Graph.load(source, op_defs=op_list, preferred_tag=default_tags)
    return graph


def load(
    path: PathLike,
    *,
    tags: Names = None,
    signatures: Names = None,
    checkpoint: PathLike | None = None,
    op_defs: Source | None = None,
    follow_symlinks: bool = False,
) -> Model:
    """Reads a SavedModel, a MetaGraph or a graph.

    Args:
        path: A file, a SavedModel's directory, a Serving base directory, a training directory, a
            checkpoint's prefix or state file, or a tar or zip archive of any of these.
        tags: Those of the MetaGraph to read. By default `serve`, or else the empty set of a TF1
            Hub module, or else the first MetaGraph.
        signatures: The keys of the signatures to keep. By default all are kept.
        checkpoint: A checkpoint's prefix, or a directory for its latest. By default it is a
            SavedModel's own, or the one beside a `.meta` file.
        op_defs: An OpList with the signatures of custom ops.
        follow_symlinks: Also reads through links that lead outside the model's directory.
    """
    tag_list = None if tags is None else [*filter(None, ",".join(list_names(tags)).split(","))]
    with name_archives_in_errors():
        checkpoint_path = None if checkpoint is None else os.fspath(checkpoint)
        files = resolve_input(os.fspath(path), checkpoint_path, follow_symlinks)
        return _load_files(files, tag_list, list_names(signatures), op_defs, follow_symlinks)


def _load_files(
    files: ModelFiles,
    tags: list[str] | None,
    signatures: Sequence[str],
    op_defs: Source | None,
    follow_symlinks: bool,
) -> Model:
    name, op_list = restore_archive_names(files.path), to_bytes(op_defs)
    graph = _load_graph(files.path, op_list, tags, name)
    model = Model(name, graph, op_list)
    model.files = files
    if graph.kind != "GraphDef" or files.checkpoint is not None:
        from tfgopt._formats.saved_model.meta_graph import MetaGraph
        from tfgopt._formats.saved_model.signatures import get_outputs, list_tensor_names

        model.meta_graph = meta_graph = MetaGraph(
            files.path, graph, tags, signatures, files.checkpoint, follow_symlinks
        )
        model.outputs = tuple(list_tensor_names(get_outputs(meta_graph.proto)))
        model.notes, model.input_paths = meta_graph.notes, tuple(meta_graph.find_input_paths())
    elif tags or signatures:
        raise InputError(f"{name}: is a plain graph, which has no tags and no signatures")
    model.notes = (*files.notes, *model.notes)
    model.input_paths = (*files.input_paths, *model.input_paths)
    if isinstance(op_defs, str | os.PathLike):
        model.input_paths += (os.fspath(op_defs),)
    model.is_as_loaded = True
    return model


def open_model(source: Source | Model, op_defs: Source | None = None) -> Model:
    """Returns a model that the caller may change. Only a `Model` and a path bring a MetaGraph."""
    if isinstance(source, Model):
        return source.copy(op_defs)
    if isinstance(source, str | os.PathLike):
        return load(source, op_defs=op_defs)
    op_list = to_bytes(op_defs)
    return Model("", _load_graph(to_bytes(source), op_list, None, "the model"), op_list)


class Model:
    """What `tfgopt.load` returns. `tfgopt.optimize` makes a new one from it."""

    def __init__(self, path: str, graph: Graph, op_defs: bytes) -> None:
        self.path, self.graph, self.op_defs = path, graph, op_defs
        #: Where it was read from. Unlike `path`, this names the extracted files of an archive.
        self.files = ModelFiles(path)
        #: The signatures, assets and checkpoint. A plain graph has none.
        self.meta_graph: MetaGraph | None = None
        #: The tensors that the model is meant to give. Empty if they are not known.
        self.outputs: tuple[str, ...] = ()
        #: Remarks about the model as a whole. Those about nodes belong to `graph`.
        self.notes: tuple[str, ...] = ()
        #: The files and directories that `save` must not change.
        self.input_paths: tuple[str, ...] = (path,)
        #: Whether its files still hold exactly this model.
        self.is_as_loaded = False
        #: Whether `notes` say which variables lack values, so that the graph need not.
        self.has_notes_on_variables = False

    def replace(self, **attributes: object) -> Model:
        """Returns a model with other `attributes`, which shares the rest with this one."""
        model = copy.copy(self)
        vars(model).update(attributes, is_as_loaded=False)
        return model

    @property
    def is_saved_model(self) -> bool:
        return bool(self.meta_graph and self.meta_graph.is_saved_model)

    @property
    def checkpoint(self) -> str | None:
        """The prefix of the checkpoint that the variables' values come from."""
        prefix = self.meta_graph.prefix if self.meta_graph else None
        return prefix and restore_archive_names(prefix)

    @property
    def tags(self) -> tuple[str, ...]:
        """The tags of the MetaGraph."""
        return tuple(self.meta_graph.proto.meta_info_def.tags) if self.meta_graph else ()

    @property
    def signatures(self) -> dict[str, Signature]:
        """By key, each signature's `inputs`, `outputs` and `method_name`."""
        if not self.meta_graph:
            return {}
        from tfgopt._formats.saved_model import signatures

        return signatures.describe(self.meta_graph.proto)

    def find_tensors(self, name: str, direction: str) -> list[str]:
        """Returns `name`, or the tensors that have it as their key among `inputs` or `outputs`."""
        if not self.meta_graph:
            return [name]
        from tfgopt._formats.saved_model import signatures

        get = signatures.get_inputs if direction == "inputs" else signatures.get_outputs
        return signatures.translate([name], get(self.meta_graph.proto), self.graph)[0]

    def summarize(self) -> Summary:
        """Returns counts, inputs, outputs and remarks. `bytes` is the size of all files read."""
        return self.summarize_with_remarks()[0]

    @name_archives_in_errors()
    def summarize_with_remarks(self) -> tuple[Summary, list[Remark]]:
        """Returns the result of `summarize`, and its remarks as records."""
        counts = self.graph.summarize(self.has_notes_on_variables)
        size = self.graph.native.get_source_size()
        if self.meta_graph:
            from tfgopt._formats.saved_model.copied_files import measure_files

            size += measure_files(self.meta_graph)
        notes: list[Remark] = [
            {"node": "", "rule": "", "reason": note, "stack": [], "text": note}
            for note in map(restore_archive_names, self.notes)
        ]
        remarks = {r["text"]: r for r in [*notes, *self.graph.remarks, *counts["remarks"]]}
        summary: Summary = {
            "nodes": counts["nodes"],
            "functions": counts["functions"],
            "bytes": size,
            "ops": counts["ops"],
            "inputs": counts["inputs"],
            "outputs": list(self.outputs),
            "remarks": list(remarks),
        }
        return summary, list(remarks.values())

    def _copy_graph(self, op_defs: bytes = b"") -> Graph:
        graph, meta_graph = self.graph, self.meta_graph
        data = meta_graph.serialize_graph(graph) if meta_graph else graph.to_bytes()
        return Graph.load(data, op_defs=op_defs or self.op_defs, name=self.path)

    def copy(self, op_defs: Source | None = None) -> Model:
        """Returns a model that shares nothing changeable with this one."""
        op_list = to_bytes(op_defs) or self.op_defs
        model = self.replace(graph=self._copy_graph(op_list), op_defs=op_list)
        if self.meta_graph:
            model.meta_graph = self.meta_graph.copy()
            model.meta_graph.extra_nodes = b""
        else:
            model.outputs = ()
        return model

    @name_archives_in_errors()
    def extract_graph(self) -> Model:
        """Returns the model as a plain graph. Raises `ExportError` if its outputs need more."""
        if not self.meta_graph:
            return self
        from tfgopt._formats.saved_model.extraction import extract_graph

        graph, notes = extract_graph(self.graph, self.meta_graph, self.outputs, self._copy_graph)
        return self.replace(
            graph=graph, meta_graph=None, notes=(*self.notes, *notes), has_notes_on_variables=True
        )

    def to_bytes(self) -> bytes:
        """Returns the GraphDef that `save` would write to a `.pb`."""
        return self.extract_graph().graph.to_bytes()

    def check_rereadable(self, purpose: str) -> None:
        path = self.files.path
        if self.is_as_loaded and not (os.path.isfile(path) or os.path.isdir(path)):
            raise InputError(f"{self.path}: {purpose} reads it twice, so it must be a file")

    def check_output(self, path: str) -> Format:
        """Returns the format for `path`. Raises `ExportError` unless `save` may write there."""
        format = choose_format(path, self.meta_graph)
        for input_path in self.input_paths:
            format.check_path(path, input_path)
        return format

    @name_archives_in_errors()
    def save(self, path: PathLike) -> int:
        """Writes the model, whole or not at all, and returns its size in bytes.

        A path that ends in .pb, .pbtxt, .mlir or .mlirbc gets a graph. For a SavedModel or a
        model with a checkpoint, any other gets a SavedModel.
        """
        format = self.check_output(os.fspath(path))
        model = self if format.holds_state else self.extract_graph()
        return format.write(model.graph, model.meta_graph, os.fspath(path))
