"""A graph's variables and tables, and where a checkpoint has their values."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from tfgopt._errors import InputError
from tfgopt._formats import schema
from tfgopt._formats.checkpoint import slices
from tfgopt._formats.checkpoint.base import OBJECT_GRAPH_KEY, Checkpoint, Selection
from tfgopt._formats.checkpoint.bundle import Bundle
from tfgopt._formats.checkpoint.slices import Slice
from tfgopt._formats.saved_model import fields
from tfgopt._formats.schema import Proto
from tfgopt._formatting import format_names
from tfgopt._graph import Graph
from tfgopt._names import node_name

if TYPE_CHECKING:
    from tfgopt._records import RestoredTensor

# A key in a checkpoint, and the part of that tensor if not all.
CheckpointSliceRef = tuple[str, Slice | None]


class Resource(NamedTuple):
    """A variable, table or other resource, as lib/Inspection/State.h finds it."""

    id: str
    kind: str
    node: str
    op: str
    in_graph: bool
    aliased: bool
    # Whether each run of the node makes a new one.
    anonymous: bool
    live: bool
    # The node that may write it, if any.
    writer: str
    # What the saver restores it from, and whether it only copies those.
    tensors: Sequence[RestoredTensor]
    plain: bool
    # For a variable.
    dtype: int
    shape: Sequence[int | None] | None
    is_ref: bool

    @property
    def is_restored(self) -> bool:
        return bool(self.tensors) or not self.plain

    @property
    def is_variable(self) -> bool:
        return self.kind == "variable"


class State(NamedTuple):
    resources: list[Resource]
    has_saver: bool
    # False if the saver restores something that is not among the resources.
    is_complete: bool
    # The placeholders that the fetches need, besides the feeds.
    needed_inputs: list[str]
    # The fetches that do nothing.
    idle_fetches: list[str]
    # The nodes that have effects or gather them, and that nothing uses or fetches.
    other_effects: list[str]


def read_state(
    graph: Graph, meta: Proto, fetches: Iterable[str], feeds: Iterable[str] = ()
) -> State:
    found = graph.describe_state(meta.saver_def.restore_op_name, fetches, feeds)
    return State(**{**found, "resources": [Resource(**each) for each in found["resources"]]})


def get_default_saver_variables(
    variables: list[Resource], meta: Proto, location: str
) -> list[Resource]:
    """For a graph with no saver: what the one that TensorFlow then adds restores."""

    def collect(key: str) -> dict[str, Proto]:
        found = fields.find_variables(meta, key, location)
        return {node_name(v.variable_name): v.save_slice_info_def for v in found}

    local, listed = collect(fields.LOCAL_VARIABLES), collect(fields.VARIABLES)
    # A bare graph has no collections to say which variables are saved.
    takes_all = not listed and not fields.find_init_op(meta)
    restored = []
    for variable in variables:
        key, text = variable.node, ""
        if (part := listed.get(key)) and part.full_name:
            extents = ":".join(
                f"{a},{b}" for a, b in zip(part.var_offset, part.var_shape, strict=False)
            )
            key, text = part.full_name, " ".join([*map(str, part.full_shape), extents])
        if variable.node in listed or (takes_all and variable.node not in local):
            tensor: RestoredTensor = {"key": key, "slice": text, "dtype": variable.dtype}
            restored.append(variable._replace(tensors=[tensor]))
    return restored


def _fits(declared: Sequence[int | None] | None, shape: Sequence[int]) -> bool:
    return declared is None or (
        len(declared) == len(shape)
        and all(a in (None, -1, b) for a, b in zip(declared, shape, strict=True))
    )


def find_values(
    state: State, meta: Proto, checkpoint: Checkpoint, model: str
) -> dict[str, list[CheckpointSliceRef]]:
    """By id, the tensors that restore each resource. All that a live one needs must be there."""
    return _locate_all(_find_restored(state, meta, model), checkpoint, model)


def fit_to_saver(state: State, meta: Proto, checkpoint: Checkpoint, model: str) -> Checkpoint:
    """`checkpoint` as the graph's own saver reads it: a bundle with every key that it asks for."""
    resources = [resource._replace(live=True) for resource in _find_restored(state, meta, model)]
    values = _locate_all(resources, checkpoint, model)
    if meta.HasField("object_graph_def") and OBJECT_GRAPH_KEY not in checkpoint.entries:
        raise InputError(f"{checkpoint.prefix}: has no object graph, which {model} needs to load")
    sources = {
        tensor["key"]: key
        for resource in resources
        for tensor, (key, _) in zip(resource.tensors, values[resource.id], strict=True)
    }
    if isinstance(checkpoint, Bundle) and all(new == old for new, old in sources.items()):
        return checkpoint
    # A saver that computes may read the others.
    others = sorted(checkpoint.entries.keys() - {OBJECT_GRAPH_KEY, *sources.values()})
    sources.update((key, key) for key in others)
    return Selection(checkpoint, {new: (old, None) for new, old in sources.items()})


def _find_restored(state: State, meta: Proto, model: str) -> list[Resource]:
    if state.has_saver:
        return [resource for resource in state.resources if resource.plain and resource.tensors]
    return get_default_saver_variables([r for r in state.resources if r.is_variable], meta, model)


def _locate_all(
    resources: Sequence[Resource], checkpoint: Checkpoint, model: str
) -> dict[str, list[CheckpointSliceRef]]:
    is_missing = any(t["key"] not in checkpoint.entries for r in resources for t in r.tensors)
    renamed = checkpoint.get_keys_by_variable_name() if is_missing else {}

    def locate(resource: Resource, tensor: RestoredTensor) -> CheckpointSliceRef:
        """Raises ValueError with what is wrong."""
        key = tensor["key"] if tensor["key"] in checkpoint.entries else renamed.get(tensor["key"])
        if key not in checkpoint.entries:
            raise ValueError(f"'{tensor['key']}' is missing")
        entry = checkpoint.entries[key]
        declared, part = resource.shape, None
        if tensor["slice"]:
            declared, part = slices.parse_slice(tensor["slice"])
        if entry.dtype != tensor["dtype"] or not _fits(declared, entry.shape):
            held = schema.describe_type(entry.dtype, entry.shape)
            raise ValueError(
                f"'{key}' is {held}, not {schema.describe_type(tensor['dtype'], declared)}"
            )
        return key, part

    values, problems = {}, {}
    for resource in resources:
        try:
            values[resource.id] = [locate(resource, tensor) for tensor in resource.tensors]
        except ValueError as error:
            if resource.live:
                problems[str(error)] = True
    if problems:
        held = [
            f"{key} ({schema.describe_type(entry.dtype, entry.shape)})"
            for key, entry in checkpoint.entries.items()
            if key != OBJECT_GRAPH_KEY
        ]
        raise InputError(
            f"{checkpoint.prefix}: is not a checkpoint of {model}: {format_names(list(problems))}\n"
            f"  it holds {format_names(held) or 'no tensors'}"
        )
    return values
