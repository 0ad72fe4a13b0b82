"""Builds the saver and the init op of an optimized model."""

import itertools
import os
from collections.abc import Callable, Mapping, Sequence

from tfgopt._formats import schema
from tfgopt._formats.checkpoint.base import Checkpoint, Selection
from tfgopt._formats.saved_model import fields
from tfgopt._formats.saved_model.variables import CheckpointSliceRef, Resource
from tfgopt._formats.schema import STRING, VARIANT, Proto
from tfgopt._graph import Graph


class Builder:
    """Makes nodes in one scope."""

    def __init__(self, scope: str) -> None:
        self.scope = scope
        self.graph = schema.new("GraphDef")

    def add(self, name: str, op: str, *inputs: str, **attrs: dict[str, object]) -> str:
        name = f"{self.scope}/{name}"
        entries = [{"key": key, "value": value} for key, value in attrs.items()]
        self.graph.node.add(name=name, op=op, input=inputs, attr=entries)
        return name

    def add_strings(self, name: str, strings: Sequence[str], shape: Sequence[int]) -> str:
        values = [os.fsencode(string) for string in strings]
        tensor = {"dtype": STRING, "tensor_shape": schema.make_shape(shape), "string_val": values}
        return self.add(name, "Const", dtype={"type": STRING}, value={"tensor": tensor})


def _build_in_free_scope(graph: Graph, stem: str, build: Callable[[Builder], None]) -> bytes:
    for number in itertools.count():
        builder = Builder(f"{stem}_{number}" if number else stem)
        build(builder)
        if not graph.describe_nodes(node.name for node in builder.graph.node):
            break
    nodes: bytes = builder.graph.SerializeToString()
    return nodes


def add_init_op(graph: Graph, meta: Proto, nodes: Sequence[str]) -> bytes:
    """Returns a GraphDef with an init op that runs `nodes`, and records it in `meta`."""

    def build(builder: Builder) -> None:
        fields.set_init_op(meta, builder.add("all", "NoOp", *(f"^{node}" for node in nodes)))

    return _build_in_free_scope(graph, "init", build)


def _add_transfers(
    builder: Builder, resource: Resource, restored: Sequence[str], dtypes: Sequence[int]
) -> tuple[str, list[str]]:
    """The node that puts `restored` into the resource, and the tensors that it then holds."""
    node = resource.node
    types: list[dict[str, object]] = [{"type": dtype} for dtype in dtypes]
    if not resource.is_variable:
        keys, values = types
        fill = builder.add(
            f"assign/{node}", "LookupTableImportV2", node, *restored, Tin=keys, Tout=values
        )
        read = builder.add(f"read/{node}", "LookupTableExportV2", node, Tkeys=keys, Tvalues=values)
        return fill, [f"{read}:0", f"{read}:1"]
    if resource.is_ref:
        is_static = resource.shape is not None and None not in resource.shape
        fill = builder.add(
            f"assign/{node}", "Assign", node, *restored, T=types[0], validate_shape={"b": is_static}
        )
        return fill, [builder.add(f"read/{node}", "Identity", node, T=types[0]) + ":0"]
    fill = builder.add(f"assign/{node}", "AssignVariableOp", node, *restored, dtype=types[0])
    return fill, [builder.add(f"read/{node}", "ReadVariableOp", node, dtype=types[0]) + ":0"]


def add_saver(
    graph: Graph,
    meta: Proto,
    resources: Sequence[Resource],
    values: Mapping[str, Sequence[CheckpointSliceRef]],
    source: Checkpoint,
) -> tuple[bytes, Checkpoint]:
    """Returns a GraphDef with a saver for `resources`, and its checkpoint. Records it in `meta`."""
    chosen: dict[str, CheckpointSliceRef] = {}
    for resource in resources:
        for key, part in values[resource.id]:
            new_key = resource.node if part else key
            while new_key in chosen:
                new_key += "_"
            chosen[new_key] = key, part
    checkpoint = Selection(source, chosen)
    if not chosen:
        return b"", checkpoint
    dtypes = [entry.dtype for entry in checkpoint.entries.values()]
    variables = meta.collection_def.add(key=fields.VARIABLES).value.bytes_list.value

    def build(builder: Builder) -> None:
        path = builder.add_strings("Const", ["model"], [])
        keys = builder.add_strings("tensor_names", list(chosen), [len(chosen)])
        parts = builder.add_strings("shape_and_slices", [""] * len(chosen), [len(chosen)])
        type_list: dict[str, object] = {"list": {"type": dtypes}}
        restore = builder.add("RestoreV2", "RestoreV2", path, keys, parts, dtypes=type_list)

        del variables[:]
        fills: list[str] = []
        reads: list[str] = []
        for resource in resources:
            numbers = range(len(reads), len(reads) + len(values[resource.id]))
            fill, held = _add_transfers(
                builder, resource, [f"{restore}:{i}" for i in numbers], [dtypes[i] for i in numbers]
            )
            fills.append(f"^{fill}")
            reads += held
            # `tf.saved_model.load` gives each of these a new resource, which an alias would miss.
            if resource.is_variable and not resource.aliased and resource.dtype != VARIANT:
                variable = schema.new(
                    "VariableDef",
                    variable_name=f"{resource.node}:0",
                    initializer_name=fill,
                    snapshot_name=held[0],
                    is_resource=not resource.is_ref,
                )
                variables.append(variable.SerializeToString())

        save = builder.add("SaveV2", "SaveV2", path, keys, parts, *reads, dtypes=type_list)
        saved = builder.add("control_dependency", "Identity", path, f"^{save}", T={"type": STRING})
        meta.saver_def.filename_tensor_name = f"{path}:0"
        meta.saver_def.save_tensor_name = f"{saved}:0"
        meta.saver_def.restore_op_name = builder.add("restore_all", "NoOp", *fills)
        meta.saver_def.version = meta.saver_def.V2

    return _build_in_free_scope(graph, "save", build), checkpoint
