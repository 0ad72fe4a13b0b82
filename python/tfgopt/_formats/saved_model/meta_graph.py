"""A MetaGraph or SavedModel but for its graph: signatures, assets and the checkpoint."""

import copy
import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from tfgopt._errors import InputError
from tfgopt._formats import files, schema
from tfgopt._formats.archive_names import restore_archive_names
from tfgopt._formats.checkpoint import locate
from tfgopt._formats.checkpoint.base import Checkpoint
from tfgopt._formats.links import ModelDirectory, find_link_targets
from tfgopt._formats.paths import ASSET_DIRECTORIES, SAVED_MODEL_FILES, get_mode
from tfgopt._formats.saved_model import fields, signatures
from tfgopt._formats.saved_model.variables import CheckpointSliceRef, Resource
from tfgopt._formats.schema import Proto
from tfgopt._formatting import format_names
from tfgopt._graph import Graph


def _format_tags(proto: Proto) -> str:
    return repr(",".join(proto.meta_info_def.tags))


def parse_header(graph: Graph, path: str) -> list[Proto]:
    """Returns the one or more MetaGraphDefs in the file of `graph`, without their graphs."""
    if graph.kind == "SavedModel":
        return list(schema.parse(graph.kind, graph.header, path).meta_graphs)
    return [schema.parse("MetaGraphDef", graph.header, path)]


def choose_default_tags(graph: Graph, path: str) -> str | None:
    """Returns the tags of a better default than the MetaGraph of `graph`, if there is one.

    The order is `serve`, a tag set with `serve`, the empty set of a TF1 Hub module, and the first.
    """
    tag_sets = [set(proto.meta_info_def.tags) for proto in parse_header(graph, path)]
    best = min(tag_sets, key=lambda tags: (tags != {"serve"}, "serve" not in tags, bool(tags)))
    return None if best == tag_sets[graph.meta_graph_index] else ",".join(best)


class FrozenState(NamedTuple):
    """What the saver of a frozen model was built from, so that a writer can extend it."""

    #: The variables and tables that it restores, and where `source` has their values.
    resources: Sequence[Resource]
    values: Mapping[str, Sequence[CheckpointSliceRef]]
    source: Checkpoint | None
    #: `MetaGraph.extra_nodes` without the saver.
    other_nodes: bytes


class StatePolicy(NamedTuple):
    """What the writers need to know of a graph's state."""

    #: Whether the graph may have nodes that the outputs do not need, such as a saver.
    has_other_roots: bool = True
    #: Whether the user will restore the variables and fill the tables.
    allows_missing_state: bool = False
    #: By id, why a variable or table still needs the checkpoint.
    reasons: Mapping[str, str] = {}
    #: None unless the model was frozen.
    frozen_state: FrozenState | None = None


class MetaGraph:
    def __init__(
        self,
        path: str,
        graph: Graph,
        tags: Sequence[str] | None,
        signature_keys: Sequence[str],
        checkpoint: str | None,
        follow_symlinks: bool = False,
    ) -> None:
        """Reads the MetaGraph of `graph`. The arguments are as `resolve_input` leaves them."""
        #: The model's name in messages.
        self.path = restore_archive_names(path)
        self.is_saved_model = graph.kind == "SavedModel"
        protos = parse_header(graph, path)
        self.proto = protos[graph.meta_graph_index]
        if tags is not None and set(tags) != set(self.proto.meta_info_def.tags):
            raise InputError(
                f"{path}: has no MetaGraph with the tags {','.join(tags)!r}; "
                f"it has {', '.join(map(_format_tags, protos))}"
            )
        #: What reading has left out.
        self.notes: tuple[str, ...] = ()
        if tags is None and len(protos) > 1:
            others = ", ".join(_format_tags(proto) for proto in protos if proto is not self.proto)
            self.notes = (
                f"only the MetaGraph with the tags {_format_tags(self.proto)} is kept; "
                f"--tags can choose {others}",
            )
        self.lacks_signatures = bool(signature_keys) and signatures.select(
            self.proto, signature_keys, path
        )

        #: The directory of a SavedModel, which has its assets.
        self.directory: str | None = None
        if self.is_saved_model and (os.path.isdir(path) or os.path.isfile(path)):
            self.directory = ModelDirectory(
                path if os.path.isdir(path) else os.path.dirname(path), follow_symlinks
            )
        self.prefix, self._checkpoint_directory = self._find_checkpoint(
            path, checkpoint, follow_symlinks
        )
        self.has_own_checkpoint = self.is_saved_model and checkpoint is None
        #: A GraphDef with a saver and an init op, which is appended to the graph on writing.
        self.extra_nodes = b""
        self.state_policy = StatePolicy()

    def _find_checkpoint(
        self, path: str, prefix: str | None, follow_symlinks: bool
    ) -> tuple[str | None, str]:
        """Its prefix, and the directory that its files must lie in."""
        if prefix is not None:
            return prefix, ModelDirectory(os.path.dirname(prefix), follow_symlinks)
        if self.directory:
            prefix = os.path.join(self.directory, locate.SAVED_MODEL_PREFIX)
            return prefix if locate.exists(prefix) else None, self.directory
        prefix = path.removesuffix(".meta")
        directory = ModelDirectory(os.path.dirname(prefix), follow_symlinks)
        has_checkpoint = prefix != path and locate.is_beside_meta_graph(prefix, directory)
        return prefix if has_checkpoint else None, directory

    @cached_property
    def checkpoint(self) -> Checkpoint | None:
        """Opened only when it is needed, so that a model with a broken one can be looked at."""
        return (
            locate.open_checkpoint(self.prefix, self._checkpoint_directory) if self.prefix else None
        )

    @property
    def is_loose_file(self) -> bool:
        """Whether it is a SavedModel file of another name, whose directory is not its own."""
        return (
            self.directory is not None
            and os.path.isfile(self.path)
            and os.path.basename(self.path) not in SAVED_MODEL_FILES
            and os.path.samefile(os.path.dirname(self.path) or ".", self.directory)
        )

    @property
    def has_objects(self) -> bool:
        return bool(self.proto.HasField("object_graph_def"))

    def find_asset_tensors(self) -> list[str]:
        assets = fields.find_assets(self.proto, self.path)
        return [asset.tensor_info.name for asset in assets if asset.tensor_info.name]

    def check_assets(self) -> list[str]:
        """Raises for an asset outside the directory. Returns a note on those that are missing."""
        if not self.directory:
            return []
        missing = []
        for asset in fields.find_assets(self.proto, self.path):
            path = os.path.join(self.directory, "assets", asset.filename)
            files.check_inside(path, self.directory)
            if not get_mode(path):
                missing.append(asset.filename)
        note = f"the assets directory lacks {format_names(missing)}, which the model names"
        return [note] if missing else []

    def find_inputs(self) -> list[str]:
        return signatures.list_tensor_names(signatures.get_inputs(self.proto))

    def serialize_graph(self, graph: Graph) -> bytes:
        """Returns a MetaGraphDef with `graph`, the extra nodes and the OpDefs of custom ops."""
        op_list = self.proto.meta_info_def.stripped_op_list
        info = schema.new("MetaGraphDef", meta_info_def={"stripped_op_list": op_list})
        return graph.to_bytes(parts=(False, self.extra_nodes, info.SerializeToString(), b""))

    def find_input_paths(self) -> list[str]:
        """The files and directories that must not be written over."""
        own_paths = [self.directory or self.path]
        if self.directory and self.is_loose_file:
            parts = ("variables", *ASSET_DIRECTORIES)
            own_paths = [self.path, *(os.path.join(self.directory, part) for part in parts)]
        return [
            *own_paths,
            *(find_link_targets(self.directory) if self.directory else []),
            *(locate.find_files(self.prefix) if self.prefix else []),
        ]

    def copy(self) -> MetaGraph:
        result = copy.copy(self)
        result.proto = schema.copy(self.proto)
        return result
