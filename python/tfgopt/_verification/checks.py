"""Verifying two models, or the result of optimizing against its original."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from tfgopt._errors import ExportError, InputError, MismatchError
from tfgopt._formats.archive_names import name_archives_in_errors
from tfgopt._graph import to_bytes
from tfgopt._model import Model, load
from tfgopt._optimizer import OptimizationResult, optimize
from tfgopt._options import WEIGHT_TOLERANCES, OptimizeOptions, VerifyOptions
from tfgopt._reporting.progress import ProgressCallback, ignore_progress
from tfgopt._verification.bisection import find_first_bad_rewrite
from tfgopt._verification.reference_model import ReferenceModel
from tfgopt._verification.verifier import Verifier

if TYPE_CHECKING:
    from tfgopt._records import TraceResult, Verification

RESULT = "the optimized model"


@contextmanager
def _open(source: Any, name: str) -> Iterator[ReferenceModel]:
    """A model in memory is saved first, so that TensorFlow runs what a user would get."""
    if isinstance(source, str | os.PathLike):
        source = load(source)
    if isinstance(source, Model) and source.is_as_loaded:
        yield ReferenceModel(source, source.path)
        return
    with tempfile.TemporaryDirectory(prefix="tfgopt-") as directory:
        path = os.path.join(directory, "model")
        if isinstance(source, Model):
            source.save(path)
        else:
            with open(path, "wb") as file:
                file.write(to_bytes(source))
        op_defs = source.op_defs if isinstance(source, Model) else None
        try:
            model = load(path, op_defs=op_defs)
        except InputError as error:
            raise InputError(str(error).replace(path, name)) from None
        yield ReferenceModel(model, name)


def _make_error(name: str, original: str, result: Verification, *more: str) -> MismatchError:
    lines = [f"{name} differs from {original}", *result["problems"], *more]
    return MismatchError("\n  ".join(lines), result)


def verify_models(
    original: object,
    candidate: object,
    options: VerifyOptions,
    report_progress: ProgressCallback = ignore_progress,
) -> Verification:
    """Raises `MismatchError` unless the outputs of the two models agree."""
    with (
        _open(original, "the original") as old,
        _open(candidate, "the candidate") as new,
        name_archives_in_errors(),
    ):
        report_progress(f"Running {old.name}")
        verifier = Verifier(old, new, options)
        report_progress(f"Running {new.name}")
        result = verifier.check(new, options.tolerance)
    if not result["equal"]:
        raise _make_error(new.name, old.name, result)
    return result


def verify_optimization(
    original: object,
    optimized: Model,
    load_model: Callable[[], Model],
    options: OptimizeOptions,
    verify_options: VerifyOptions,
    as_graph: bool,
    report_progress: ProgressCallback,
) -> Verification:
    """Raises a `MismatchError` that names the first bad rewrite, unless the models agree.

    `optimized` is the result of optimizing `load_model()` with `options` and `as_graph`.
    """

    def attempt(
        options: OptimizeOptions, tolerance: float | None, limit: int | None = None
    ) -> tuple[Verification, TraceResult]:
        def run(as_graph: bool) -> OptimizationResult:
            return optimize(
                load_model(), options, as_graph=as_graph, records_trace=True, rewrite_limit=limit
            )

        try:
            model, trace = run(as_graph)
        except ExportError:  # With fewer rewrites, a variable may not have been frozen.
            model, trace = run(False)
        assert trace
        with _open(model, RESULT) as candidate:
            return verifier.check(candidate, tolerance), trace

    def raise_if_different(
        result: Verification, options: OptimizeOptions, tolerance: float | None
    ) -> None:
        def is_equal(limit: int) -> tuple[bool, TraceResult]:
            partial, trace = attempt(options, tolerance, limit)
            return partial["equal"], trace

        if result["equal"]:
            return
        whole_trace = attempt(options, tolerance)[1]
        result["culprit"], cause = find_first_bad_rewrite(is_equal, whole_trace, report_progress)
        lines = [cause]
        if result["culprit"]["pass"] == "tfg-compress-weights":
            lines.append("smaller weights lose precision; --tolerance sets how much is allowed")
        raise _make_error(RESULT, old.name, result, *lines)

    with _open(original, "the original") as old, _open(optimized, RESULT) as new:
        interface = verify_options._replace(
            inputs=options.inputs,
            outputs=options.outputs or (() if old.model.signatures else optimized.outputs),
            constant_inputs=options.constant_inputs,
            input_shapes=options.input_shapes,
        )
        report_progress("Running the original")
        verifier = Verifier(old, new, interface)
        report_progress(f"Running {RESULT}")
        tolerance = verify_options.tolerance
        if options.weights:
            # The error that smaller weights are allowed must not hide a wrong rewrite.
            exact = options._replace(weights=None)
            raise_if_different(attempt(exact, tolerance)[0], exact, tolerance)
            tolerance = WEIGHT_TOLERANCES[options.weights] if tolerance is None else tolerance
        result = verifier.check(new, tolerance)
        raise_if_different(result, options, tolerance)
        return result
