"""Optimizes one model. The API, the command and bisection all come here."""

from contextlib import nullcontext
from typing import TYPE_CHECKING, NamedTuple

from tfgopt import _core
from tfgopt._model import Model
from tfgopt._options import OptimizeOptions

if TYPE_CHECKING:
    from tfgopt._records import TraceResult


class OptimizationResult(NamedTuple):
    model: Model
    #: What each pass did, if that was asked for.
    trace: TraceResult | None


def _optimize_graph(model: Model, options: OptimizeOptions) -> Model:
    is_meta_graph = model.graph.kind != "GraphDef" and model.path == ""
    if is_meta_graph and not _core.has_own_interface(options.passes or ""):
        # A MetaGraph in memory brings no checkpoint, but its signatures give the interface.
        from tfgopt._formats.saved_model import signatures
        from tfgopt._formats.saved_model.meta_graph import parse_header

        proto = parse_header(model.graph, "the model")[model.graph.meta_graph_index]
        inputs = (
            [] if options.inputs else signatures.list_tensor_names(signatures.get_inputs(proto))
        )
        outputs = options.outputs or signatures.list_tensor_names(signatures.get_outputs(proto))
        options = options._replace(kept_inputs=tuple(inputs), outputs=tuple(outputs))
    return model.replace(outputs=tuple(model.graph.optimize(options)))


def _optimize_with_meta_graph(model: Model, options: OptimizeOptions, as_graph: bool) -> Model:
    from tfgopt._freezing.apply import apply_plan
    from tfgopt._freezing.plan import Strategy, plan_freezing

    assert model.meta_graph
    plan = plan_freezing(model.graph, model.meta_graph, options)
    outputs, notes = apply_plan(model.graph, plan)
    whole = model.replace(
        meta_graph=plan.meta_graph,
        outputs=outputs,
        notes=(*model.notes, *plan.notes, *notes),
        has_notes_on_variables=True,
    )
    if not as_graph:
        return whole
    result = whole.extract_graph()
    if plan.strategy is Strategy.KEEP_OBJECTS and outputs:
        # So far only the functions are optimized, since the object graph named the rest.
        inputs = tuple(plan.meta_graph.find_inputs())
        result.graph.remarks.clear()
        result.graph.optimize(plan.options._replace(kept_inputs=inputs))
    return result


def optimize(
    model: Model,
    options: OptimizeOptions,
    *,
    as_graph: bool = False,
    records_trace: bool = False,
    rewrite_limit: int | None = None,
) -> OptimizationResult:
    """Returns the optimized model. It takes over the graph of `model`, which is then of no use.

    Args:
        as_graph: Whether the result is a plain graph. Raises `ExportError` if it cannot be.
        records_trace: Whether to measure each pass.
        rewrite_limit: With a trace, how many rewrites are made at most.
    """
    with model.graph.record_trace(rewrite_limit) if records_trace else nullcontext() as trace:
        if model.meta_graph:
            result = _optimize_with_meta_graph(model, options, as_graph)
        else:
            result = _optimize_graph(model, options)
    return OptimizationResult(result, trace)
