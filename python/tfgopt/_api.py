"""The functions that `tfgopt` exports."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Unpack, overload

from tfgopt import _core
from tfgopt._errors import ExportError, InputError
from tfgopt._graph import Data, Graph, Message, Source, translate_errors
from tfgopt._model import Model, open_model
from tfgopt._options import (
    Names,
    OptimizeOptions,
    PathLike,
    VerifyOptions,
    from_keywords,
    join_passes,
    list_names,
    parse_shapes,
)
from tfgopt._workflow import run_optimization

if TYPE_CHECKING:
    from tfgopt import ir
    from tfgopt._options import OptimizeKeywords, VerifyKeywords
    from tfgopt._records import ModelInfo, Verification

    class _Keywords(OptimizeKeywords, total=False):
        op_defs: Source | None
        verify: bool | Mapping[str, Any]
        report: PathLike | None


def _to_same_kind(data: bytes, source: Any) -> Any:
    """Returns `data` as a GraphDef message if `source` is a message, and otherwise as it is."""
    if not hasattr(source, "SerializeToString"):
        return data
    if hasattr(source, "meta_graphs"):
        source = source.meta_graphs[0]
    return type(getattr(source, "graph_def", source)).FromString(data)


@overload
def optimize(graph: Data | PathLike, **options: Unpack[_Keywords]) -> bytes: ...
@overload
def optimize(graph: Model, **options: Unpack[_Keywords]) -> Model: ...
@overload
def optimize[GraphDef: Message](graph: GraphDef, **options: Unpack[_Keywords]) -> GraphDef: ...
def optimize(
    graph: Source | Model,
    *,
    op_defs: Source | None = None,
    verify: bool | Mapping[str, Any] = False,
    report: PathLike | None = None,
    **options: Any,
) -> Any:
    """Returns a smaller graph that computes the same outputs.

    Args:
        graph: A `Model`, which gives a new one. Or a GraphDef, MetaGraphDef or SavedModel: the
            message, which gives a GraphDef message, or its bytes or path, which give a
            GraphDef's bytes. Only a `Model` and a path have variables to freeze.
        op_defs: An OpList with the signatures of custom ops.
        verify: Runs both models in TensorFlow. If they differ, raises a `MismatchError` that
            names the pass at fault. A mapping gives `data`, `seed`, `tolerance` or
            `allow_unsafe_ops`, as `tfgopt.verify` takes them.
        report: An HTML file to write, with what each pass did and what was left alone.
        options: The flags of `tfgopt optimize`, such as `outputs=["y"]`, `fast_math=True`,
            `set={"is_training": False}` and `input_shapes={"x": [1, None]}`.
    """
    is_path, gives_model = isinstance(graph, str | os.PathLike), isinstance(graph, Model)
    verify_keywords = {} if isinstance(verify, bool) else verify
    model = run_optimization(
        lambda: open_model(graph, op_defs),
        from_keywords(OptimizeOptions, options),
        as_graph=not gives_model,
        verify_options=None if verify is False else from_keywords(VerifyOptions, verify_keywords),
        load_original=None if is_path else lambda: graph,
        report_path=None if report is None else os.fspath(report),
    ).model
    return model if gives_model else _to_same_kind(model.to_bytes(), graph)


@overload
def run_transform_on_graph(
    graph: Data | PathLike,
    passes: str | Iterable[str],
    debug_info: Source | None = ...,
    *,
    op_defs: Source | None = ...,
) -> bytes: ...
@overload
def run_transform_on_graph[GraphDefT: Message](
    graph: GraphDefT,
    passes: str | Iterable[str],
    debug_info: Source | None = ...,
    *,
    op_defs: Source | None = ...,
) -> GraphDefT: ...
def run_transform_on_graph(
    graph: Source,
    passes: str | Iterable[str],
    debug_info: Source | None = None,
    *,
    op_defs: Source | None = None,
) -> Any:
    """Imports a graph with its library, runs passes on it, and returns the result.

    Args:
        graph: As for `optimize`. It is never changed.
        passes: Pipeline elements, such as `"tfg-toposort"` or `"tfg.func(tfg-cse)"`.
        debug_info: A GraphDebugInfo, which gives errors their Python source locations.
        op_defs: An OpList with the signatures of custom ops.
    """
    model = Graph.load(graph, op_defs=op_defs, debug_info=debug_info)
    model.transform(join_passes(passes))
    return _to_same_kind(model.to_bytes(), graph)


def import_graph(
    graph: Source,
    *,
    debug_info: Source | None = None,
    op_defs: Source | None = None,
    context: ir.Context | None = None,
) -> ir.Module:
    """Returns the graph as a module of the `tfg` dialect, in `context` or the current one.

    The module's large tensors point into the input and are not copied.
    """
    from tfgopt import ir

    context = context or ir.Context.current
    if context is None:
        raise InputError("import_graph needs a context: call it inside `with ir.Context():`")
    model = Graph.load(graph, op_defs=op_defs, debug_info=debug_info, context=context)
    return model.native.release()


def export_graph(module: ir.Module) -> bytes:
    """Returns a module of the `tfg` dialect as a GraphDef's bytes."""
    with translate_errors(ExportError):
        native = _core.Model.borrow(module)
    return Graph(native).to_bytes()


def inspect(
    model: Source | Model,
    *,
    outputs: Names = None,
    input_shapes: Mapping[str, Sequence[int | None]] | None = None,
    all_tensors: bool = False,
) -> ModelInfo:
    """Returns the interface, costs and deployment issues, as `tfgopt inspect --json` does.

    Args:
        model: A `Model`, a path, a protobuf message or its bytes.
        outputs: Costs and issues are those of what these need. By default they are the
            signatures' outputs, or else the likely ones.
        input_shapes: Shapes to assume for inputs.
        all_tensors: Also lists the dtype and shape of every tensor.
    """
    from tfgopt._inspection.report import inspect_model

    if not isinstance(model, Model) or not model.is_as_loaded or input_shapes:
        model = open_model(model)
    return inspect_model(model, list_names(outputs), parse_shapes(input_shapes or {}), all_tensors)


def verify(
    original: Source | Model, other: Source | Model, **options: Unpack[VerifyKeywords]
) -> Verification:
    """Runs two models in TensorFlow, and raises `MismatchError` unless their outputs agree.

    Returns each output's error, as `tfgopt verify --json` does.

    Args:
        original: A `Model`, a path, a protobuf message or its bytes.
        other: Likewise, the model to compare with it.
        options: The flags of `tfgopt verify`. `data` may also be a mapping of names to arrays.
    """
    from tfgopt._verification.checks import verify_models

    return verify_models(original, other, from_keywords(VerifyOptions, options))


def view(model: Source | Model, *, port: int = 0, browser: bool = True) -> None:
    """Serves a model's graph to Netron until it is interrupted. Port 0 means any free one."""
    from tfgopt._inspection.view import serve_model, wait_for_interrupt

    with serve_model(model if isinstance(model, Model) else open_model(model), port) as url:
        print(f"Showing the model at {url}. Press Ctrl+C to stop.", flush=True)
        wait_for_interrupt(url, browser)
