"""Writes a model as a SavedModel."""

import os

from tfgopt._errors import ExportError
from tfgopt._formats import schema
from tfgopt._formats.checkpoint import locate
from tfgopt._formats.checkpoint.base import Selection
from tfgopt._formats.checkpoint.bundle import Bundle, write_bundle
from tfgopt._formats.saved_model import fields, signatures
from tfgopt._formats.saved_model.copied_files import copy_files, write_file
from tfgopt._formats.saved_model.meta_graph import MetaGraph
from tfgopt._formats.saved_model.variables import fit_to_saver, read_state
from tfgopt._formats.saved_model.weights import move_weights_to_checkpoint
from tfgopt._formatting import format_names
from tfgopt._graph import Graph
from tfgopt._names import node_name


def _write_variables(graph: Graph, meta_graph: MetaGraph, directory: str) -> None:
    checkpoint, prefix = meta_graph.checkpoint, os.path.join(directory, locate.SAVED_MODEL_PREFIX)
    os.mkdir(os.path.dirname(prefix))
    if not checkpoint:
        return
    # A selection is made for its saver, and so is a SavedModel's own bundle.
    is_own = meta_graph.has_own_checkpoint and isinstance(checkpoint, Bundle)
    if not is_own and not isinstance(checkpoint, Selection):
        state = read_state(graph, meta_graph.proto, [])
        checkpoint = fit_to_saver(state, meta_graph.proto, checkpoint, meta_graph.path)
    checkpoint.verify()
    if isinstance(checkpoint, Bundle):
        for suffix, data in checkpoint.files.items():
            write_file(prefix + suffix, data)
    elif checkpoint.entries:
        write_bundle(checkpoint, prefix)


def _write_proto(graph: Graph, meta_graph: MetaGraph, path: str) -> None:
    meta = schema.copy(meta_graph.proto)
    if not meta_graph.is_saved_model:
        meta.meta_info_def.tags[:] = [*meta.meta_info_def.tags] or ["serve"]
        fields.drop_assets(meta)
    info = schema.new("MetaGraphDef", meta_info_def=meta.meta_info_def).SerializeToString()
    meta.ClearField("meta_info_def")
    graph.write(path, (True, meta_graph.extra_nodes, info, meta.SerializeToString()))


def _check_interface(graph: Graph, meta_graph: MetaGraph) -> None:
    """A pipeline that lifts the graph itself may have removed what a loader looks up."""
    tensors = [
        *meta_graph.find_asset_tensors(),
        *meta_graph.find_inputs(),
        *signatures.list_tensor_names(signatures.get_outputs(meta_graph.proto)),
    ]
    needed = sorted({node_name(tensor) for tensor in tensors})
    present = graph.describe_nodes(needed)
    if missing := [node for node in needed if node not in present]:
        raise ExportError(
            f"{meta_graph.path}: the graph lacks {format_names(missing)}, "
            "which its signatures or assets name"
        )


def write_saved_model(graph: Graph, meta_graph: MetaGraph, directory: str) -> None:
    """Fills the empty `directory`. It is no SavedModel until the last file is there."""
    meta_graph.check_assets()
    _check_interface(graph, meta_graph)
    stored_graph, stored_meta_graph = move_weights_to_checkpoint(graph, meta_graph)
    _write_variables(stored_graph, stored_meta_graph, directory)
    copy_files(meta_graph, directory)
    _write_proto(stored_graph, stored_meta_graph, os.path.join(directory, "saved_model.pb"))
