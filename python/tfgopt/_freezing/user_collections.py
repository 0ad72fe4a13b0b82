"""Chooses which entries of the user's collections stay in an optimized graph."""

from collections.abc import Sequence

from tfgopt._formats.saved_model import fields, signatures
from tfgopt._formats.saved_model.variables import read_state
from tfgopt._formatting import format_names
from tfgopt._freezing.plan import FreezingPlan, Strategy
from tfgopt._graph import Graph
from tfgopt._names import node_name
from tfgopt._options import OptimizeOptions


def choose_fetches(graph: Graph, plan: FreezingPlan) -> list[str]:
    """Returns the entries to fetch besides the outputs: those that leave `plan` valid."""
    proto, options = plan.meta_graph.proto, plan.options
    is_cut = plan.needs_new_signature or options.inputs or options.constant_inputs
    has_interface = options.outputs and signatures.get_public(proto)
    if is_cut or not has_interface or plan.strategy is Strategy.KEEP_OBJECTS:
        return []
    fetches = [*options.outputs, *([f"^{plan.init_op}"] if plan.init_op else [])]
    names = sorted({name for _, name in fields.list_user_entries(proto)})
    nodes = graph.describe_nodes(map(node_name, names))
    # An entry with no output index is an operation.
    candidates = [
        name if ":" in name else f"^{name}"
        for name in names
        if node_name(name) in nodes and name not in fetches
    ]
    if not candidates or plan.strategy is Strategy.KEEP_SAVER:
        return candidates

    serialized = plan.meta_graph.serialize_graph(graph)

    def find_resource_uses(extra_fetches: list[str]) -> set[tuple[str, bool]]:
        # A resource's writer may be any node of its graph, so that must be pruned first.
        pruned, roots = Graph.load(serialized), (*fetches, *extra_fetches)
        pruned.optimize(OptimizeOptions(outputs=roots, passes=""))
        resources = read_state(pruned, proto, roots).resources
        return {(resource.id, bool(resource.writer)) for resource in resources if resource.live}

    # The plan has values only for the live resources, and freezes those that are only read.
    planned = find_resource_uses([])

    def select_valid(entries: list[str]) -> list[str]:
        if not entries or find_resource_uses(entries) == planned:
            return entries
        half = len(entries) // 2
        return select_valid(entries[:half]) + select_valid(entries[half:]) if half else []

    variables = {resource.node for resource in plan.live if resource.is_variable}
    return select_valid([name for name in candidates if node_name(name) not in variables])


def describe_dropped(
    before: Sequence[tuple[str, str]], after: Sequence[tuple[str, str]]
) -> list[str]:
    """Returns a note for each collection that has entries in `before` that `after` lacks."""
    dropped: dict[str, list[str]] = {}
    for key, name in sorted(set(before) - set(after)):
        dropped.setdefault(key, []).append(name)
    return [
        f"dropped from the collection '{key}': {format_names(names)}; --outputs can keep a tensor"
        for key, names in dropped.items()
    ]
