"""One run of `optimize`, from reading to the report. The API and the command both call it."""

import os
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from tfgopt._errors import ExportError, MismatchError
from tfgopt._formats.archive_names import name_archives_in_errors
from tfgopt._formats.paths import check_file_path, is_inside
from tfgopt._formatting import escape_control_characters
from tfgopt._model import Model
from tfgopt._optimizer import optimize
from tfgopt._options import OptimizeOptions, VerifyOptions
from tfgopt._reporting.progress import ProgressCallback, ignore_progress

if TYPE_CHECKING:
    from tfgopt._records import Counts, OptimizationReport, Remark, Summary


class Outcome(NamedTuple):
    model: Model
    #: None unless there is an output or an HTML report.
    report: OptimizationReport | None
    #: The remarks of the report, as records.
    remarks: list[Remark]


def validate_report_path(path: str, model: Model, output: str | None) -> None:
    """Raises unless the HTML report on `model` may be written to `path`."""
    model.check_rereadable("a report")
    for input_path in model.input_paths:
        check_file_path(path, input_path)
    if output and is_inside(path, output):
        raise ExportError(f"{path}: the report would change {output}; choose another path")
    if not os.path.isdir(os.path.dirname(os.path.realpath(path))):
        raise ExportError(f"{path}: its directory does not exist")


def _get_counts(summary: Summary, size: int) -> Counts:
    nodes, functions, ops = summary["nodes"], summary["functions"], summary["ops"]
    return {"nodes": nodes, "functions": functions, "bytes": size, "ops": ops}


def _measure(model: Model) -> int:
    """Returns the size that `model` would have on disk."""
    import tempfile

    with tempfile.TemporaryDirectory(prefix="tfgopt-") as directory:
        return model.save(os.path.join(directory, "model"))


@name_archives_in_errors()
def run_optimization(
    load: Callable[[], Model],
    options: OptimizeOptions,
    *,
    output: str | None = None,
    as_graph: bool = False,
    verify_options: VerifyOptions | None = None,
    load_original: Callable[[], object] | None = None,
    load_tensorflow: Callable[[], None] = lambda: None,
    report_path: str | None = None,
    report_progress: ProgressCallback = ignore_progress,
) -> Outcome:
    """Optimizes a model, and then verifies it, saves it and reports on it, as requested.

    Args:
        load: Returns a new copy of the model. Verifying and the HTML report call it again.
        output: Where to save the result. Its format then decides `as_graph`.
        load_original: Returns what to verify against, if that is not `load`.
        load_tensorflow: Is called before verifying imports TensorFlow.
    """
    start = time.perf_counter()
    report_progress("Reading the model")
    original = load()
    if output is not None:
        as_graph = not original.check_output(output).holds_state
    if verify_options:
        original.check_rereadable("verifying")
    if report_path is not None:
        validate_report_path(report_path, original, output)
        options = options._replace(explain=True)

    report_progress("Optimizing")
    before = None if output is None and report_path is None else original.summarize()
    model, trace = optimize(original, options, as_graph=as_graph, records_trace=bool(report_path))

    verification = None
    if verify_options:
        verification_start = time.perf_counter()
        report_progress("Loading TensorFlow")
        load_tensorflow()
        from tfgopt._verification.checks import verify_optimization

        reference = (load_original or load)()
        try:
            verification = verify_optimization(
                reference, model, load, options, verify_options, as_graph, report_progress
            )
        except MismatchError as error:
            error.args = (f"{error}\n  {output} is not written",) if output else error.args
            raise
        start += time.perf_counter() - verification_start
    if before is None:
        return Outcome(model, None, [])

    if output is not None:
        report_progress(f"Writing {escape_control_characters(output)}")
    size = _measure(model) if output is None else model.save(output)
    after, remarks = model.summarize_with_remarks()
    report: OptimizationReport = {
        "model": model.path,
        "output": output,
        "before": _get_counts(before, before["bytes"]),
        "after": _get_counts(after, size),
        "inputs": after["inputs"],
        "outputs": after["outputs"],
        "remarks": after["remarks"],
        "seconds": time.perf_counter() - start,
    }
    if verification:
        report["verification"] = verification
    if trace and report_path:
        from tfgopt._reporting.html import write_html_report

        report["passes"] = trace["passes"]
        report_progress("Writing the report")
        write_html_report(report_path, report, remarks, load(), model, options)
    return Outcome(model, report, remarks)
