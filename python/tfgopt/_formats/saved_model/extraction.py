"""Takes, out of a model with a MetaGraph, the graph that its outputs need."""

from collections.abc import Callable

from tfgopt._errors import ExportError
from tfgopt._formats.saved_model import fields
from tfgopt._formats.saved_model.meta_graph import MetaGraph
from tfgopt._formats.saved_model.variables import State, read_state
from tfgopt._formatting import format_names
from tfgopt._graph import Graph
from tfgopt._names import node_name
from tfgopt._options import OptimizeOptions


def find_unserializable_state(
    whole: Graph, graph: Graph, state: State, meta_graph: MetaGraph
) -> str | None:
    """Returns what the outputs need besides `graph`, which is `whole` pruned to them."""
    init_op = fields.find_init_op(meta_graph.proto)
    resources = (
        read_state(whole, meta_graph.proto, [init_op or ""]).resources if state.resources else []
    )
    set_on_loading = {
        r.id for r in resources if r.live or (r.is_restored and meta_graph.checkpoint)
    }
    if meta_graph.checkpoint:
        set_on_loading.update(meta_graph.state_policy.reasons)

    for resource in sorted(state.resources, key=lambda resource: resource.is_variable):
        name, is_set = f"'{resource.node}'", resource.id in set_on_loading
        if resource.is_variable and (is_set or meta_graph.checkpoint):
            reason = meta_graph.state_policy.reasons.get(resource.id, "it has not been frozen")
            return f"the value of the variable {name} ({reason})"
        if resource.kind == "table" and (is_set or state.other_effects):
            return f"the table {name}, which must be filled when the model is loaded"
        if is_set:
            return f"the state of {name} ({resource.op}), which is set when the model is loaded"
    for asset in graph.describe_nodes(map(node_name, meta_graph.find_asset_tensors())):
        return f"the asset file that '{asset}' names"
    return None


def extract_graph(
    whole: Graph, meta_graph: MetaGraph, outputs: tuple[str, ...], copy_graph: Callable[[], Graph]
) -> tuple[Graph, list[str]]:
    """Returns the graph of `outputs` alone, and notes on it. `whole` is not changed.

    Raises `ExportError` if `outputs` need more than a GraphDef holds.
    """
    graph, policy = whole, meta_graph.state_policy
    if policy.has_other_roots and outputs:
        graph = copy_graph()
        inputs = tuple(meta_graph.find_inputs())
        graph.optimize(OptimizeOptions(outputs=outputs, kept_inputs=inputs, passes=""))
        graph.remarks[:0] = whole.remarks
    state = read_state(graph, meta_graph.proto, outputs)
    if not policy.allows_missing_state and (
        lost := find_unserializable_state(whole, graph, state, meta_graph)
    ):
        raise ExportError(
            f"{meta_graph.path}: a GraphDef cannot hold {lost}; "
            "write a SavedModel, by giving a directory as the output"
        )
    if meta_graph.checkpoint:
        meta_graph.checkpoint.verify()
    variables = [resource.node for resource in state.resources if resource.is_variable]
    note = f"a GraphDef holds no values for the variables that are left: {format_names(variables)}"
    return graph, [note] if variables else []
