"""Decides what happens to a model's variables, signatures and object graph. It changes nothing."""

import enum
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from tfgopt._errors import InputError
from tfgopt._formats import schema
from tfgopt._formats.checkpoint.base import Checkpoint
from tfgopt._formats.saved_model import fields, signatures
from tfgopt._formats.saved_model.meta_graph import MetaGraph, StatePolicy
from tfgopt._formats.saved_model.variables import (
    CheckpointSliceRef,
    Resource,
    State,
    find_values,
    read_state,
)
from tfgopt._formatting import format_names, format_size
from tfgopt._graph import Graph
from tfgopt._options import OptimizeOptions

# Protobuf's limit, less room for what the passes add.
MAX_GRAPH_SIZE = 2**31 - (64 << 20)
# Past that limit only small variables are frozen, such as flags and biases, up to a total.
SMALL_VARIABLE, SMALL_TOTAL = 64 << 10, 64 << 20

#: By the id of a resource, the tensors that restore it.
type Values = Mapping[str, Sequence[CheckpointSliceRef]]


class Strategy(enum.Enum):
    #: Variables that are only read become constants, and the rest get a new saver.
    FREEZE = enum.auto()
    #: The graph is optimized down to its signatures and its own saver.
    KEEP_SAVER = enum.auto()
    #: Only the bodies of functions are optimized, so that the object graph stays valid.
    KEEP_OBJECTS = enum.auto()


class FreezingPlan(NamedTuple):
    strategy: Strategy
    #: A copy, with its signatures narrowed. Applying the plan makes it describe the result.
    meta_graph: MetaGraph
    #: The user's options, with tensors in place of the signatures' keys.
    options: OptimizeOptions
    notes: Sequence[str]
    #: Whether one new signature replaces all.
    needs_new_signature: bool = False
    init_op: str | None = None
    #: The rest is for `Strategy.FREEZE`: the resources that the outputs need,
    live: Sequence[Resource] = ()
    values: Values = MappingProxyType({})
    #: the variables to freeze if they are only read, and why those are not all.
    frozen: Sequence[Resource] = ()
    size_limit_reason: str = ""


def _translate_keys(graph: Graph, proto: schema.Proto, options: OptimizeOptions) -> OptimizeOptions:
    inputs, outputs = signatures.get_inputs(proto), signatures.get_outputs(proto)

    def translate(names: Sequence[str], entries: Sequence[schema.Proto]) -> tuple[str, ...]:
        return tuple(t for group in signatures.translate(names, entries, graph) for t in group)

    def translate_pairs[T](pairs: Sequence[tuple[str, T]]) -> tuple[tuple[str, T], ...]:
        return tuple((t, value) for name, value in pairs for t in translate([name], inputs))

    return options._replace(
        inputs=translate(options.inputs, inputs),
        outputs=translate(options.outputs, outputs),
        constant_inputs=translate_pairs(options.constant_inputs),
        input_shapes=translate_pairs(options.input_shapes),
    )


def _narrow_signatures(meta_graph: MetaGraph, options: OptimizeOptions) -> bool:
    """Removes what `options` leave out. Returns whether a new signature must replace all."""
    proto = meta_graph.proto
    signatures.drop_inputs(proto, dict(options.constant_inputs), meta_graph.path)
    if not signatures.get_public(proto):
        return bool(meta_graph.checkpoint) and not meta_graph.is_saved_model
    is_narrowed = not options.outputs or signatures.narrow(proto, options.outputs)
    return bool(options.inputs) or not is_narrowed


def _find_variable_without_saver(graph: Graph, plan: FreezingPlan) -> Resource | None:
    """Returns a live variable that neither the saver nor the init op gives a value.

    For a Keras 3 model, `tf.saved_model.save` writes a saver that restores only copies.
    """
    skipped = [r for r in plan.live if r.is_variable and r.in_graph and not r.is_restored]
    if not skipped or not plan.meta_graph.checkpoint:
        return None
    on_load = read_state(graph, plan.meta_graph.proto, [plan.init_op or ""]).resources
    initialized = {r.id for r in on_load if r.live and r.writer}
    return next((variable for variable in skipped if variable.id not in initialized), None)


def _find_need_for_objects(graph: Graph, plan: FreezingPlan) -> str | None:
    """Returns why the signatures would not work without the object graph, or None."""
    if not plan.meta_graph.has_objects:
        return None
    for resource in plan.live:
        if resource.in_graph and resource.anonymous:
            return f"only the object graph keeps '{resource.node}' alive between calls"
    if variable := _find_variable_without_saver(graph, plan):
        return f"only the object graph restores the variable '{variable.node}'"
    for key, signature in signatures.get_public(plan.meta_graph.proto).items():
        if not signature.outputs and not plan.needs_new_signature:
            return (
                f"only the object graph can run the signature '{key}', which has no outputs; "
                "--signature can leave it out"
            )
    return None


def _find_need_for_saver(plan: FreezingPlan, state: State) -> str | None:
    """Returns why the model needs its own saver, or None."""
    if not plan.meta_graph.checkpoint:
        needs_values = any(r.is_restored or (r.is_variable and not plan.init_op) for r in plan.live)
        return "there is no checkpoint" if plan.meta_graph.is_saved_model and needs_values else None
    if not state.is_complete:
        return "the saver has an effect that tfgopt cannot follow"
    for resource in plan.live:
        if not resource.plain or (resource.tensors and not resource.in_graph):
            return f"the saver does not simply copy a value into '{resource.node}' ({resource.op})"
    return None


def _choose_variables(
    graph: Graph, plan: FreezingPlan, checkpoint: Checkpoint
) -> tuple[list[Resource], str]:
    """Returns the variables that fit in `MAX_GRAPH_SIZE`, and the reason if any were excluded."""
    variables = [
        r for r in plan.live if r.is_variable and r.id in plan.values and r.dtype != schema.VARIANT
    ]
    sizes = {v.id: checkpoint.describe(*plan.values[v.id][0]).size for v in variables}
    total, graph_size = sum(sizes.values()), graph.native.get_source_size()
    if total + graph_size <= MAX_GRAPH_SIZE:
        return variables, ""
    small, room = [], min(SMALL_TOTAL, MAX_GRAPH_SIZE - graph_size)
    for variable in sorted(variables, key=lambda variable: sizes[variable.id]):
        room -= sizes[variable.id]
        if room >= 0 and sizes[variable.id] <= SMALL_VARIABLE:
            small.append(variable)
    return small, f"the weights take {format_size(total)}, and a graph must stay under 2 GB"


def plan_freezing(graph: Graph, original: MetaGraph, options: OptimizeOptions) -> FreezingPlan:
    """Raises `InputError` if `options` cannot be applied to the model."""
    notes, checkpoint, path = original.check_assets(), original.checkpoint, original.path
    meta_graph, keeps_variables = original.copy(), options.keep_variables
    proto, is_saved_model = meta_graph.proto, meta_graph.is_saved_model
    meta_graph.state_policy = StatePolicy(
        allows_missing_state=keeps_variables or not (checkpoint or is_saved_model)
    )
    options = _translate_keys(graph, proto, options)
    changes_inputs = bool(options.inputs or options.constant_inputs or options.input_shapes)
    changes_tensors = changes_inputs or bool(options.outputs)
    needs_new_signature = _narrow_signatures(meta_graph, options)
    outputs = options.outputs or tuple(signatures.list_tensor_names(signatures.get_outputs(proto)))
    options = options._replace(outputs=outputs)
    plan = FreezingPlan(Strategy.KEEP_OBJECTS, meta_graph, options, notes, needs_new_signature)

    if not outputs and is_saved_model:
        if changes_inputs:
            raise InputError(f"{path}: has no signature, so changing its inputs needs --outputs")
        if not keeps_variables:
            which = " with outputs" if signatures.get_public(proto) else ""
            notes.append(
                f"the model has no signature{which}, so its graph and variables are all kept; "
                "name --outputs to freeze it"
            )
        return plan
    if not outputs and checkpoint:
        likely = format_names([output["name"] for output in graph.inspect()["outputs"]])
        raise InputError(
            f"{path}: has no signature, so name the tensors to keep with --outputs; "
            f"likely ones are {likely or 'none'}"
        )

    init_op = fields.find_init_op(proto) if is_saved_model else None
    feeds = [*options.inputs, *dict(options.constant_inputs)]
    state = read_state(graph, proto, [*outputs, *filter(None, [init_op])], feeds)
    plan = plan._replace(
        init_op=None if init_op in state.idle_fetches else init_op,
        live=[resource for resource in state.resources if resource.live],
        values=find_values(state, proto, checkpoint, path) if checkpoint else {},
    )
    need_for_objects = _find_need_for_objects(graph, plan)
    if need_for_objects and changes_tensors:
        raise InputError(f"{path}: its inputs and outputs cannot be changed: {need_for_objects}")
    reason = need_for_objects or _find_need_for_saver(plan, state)
    if reason and not keeps_variables:
        notes.append(f"the variables are kept: {reason}")
        reasons = {r.id: reason for r in state.resources if r.is_restored}
        meta_graph.state_policy = meta_graph.state_policy._replace(reasons=reasons)

    if not reason and not (keeps_variables and is_saved_model):
        if checkpoint and not keeps_variables:
            frozen, size_limit_reason = _choose_variables(graph, plan, checkpoint)
            plan = plan._replace(frozen=frozen, size_limit_reason=size_limit_reason)
        return plan._replace(strategy=Strategy.FREEZE)
    if need_for_objects or (
        meta_graph.has_objects and not (changes_tensors or meta_graph.lacks_signatures)
    ):
        return plan
    if is_saved_model or proto.HasField("saver_def"):
        return plan._replace(strategy=Strategy.KEEP_SAVER)
    raise InputError(f"{path}: cannot be frozen: {reason}")
