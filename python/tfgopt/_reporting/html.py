"""The page that `tfgopt optimize --report` writes."""

from typing import TYPE_CHECKING

import jinja2

from tfgopt import _core, _formatting
from tfgopt._errors import ExportError
from tfgopt._graph import translate_errors
from tfgopt._inspection.report import inspect_model
from tfgopt._model import Model
from tfgopt._options import OptimizeOptions
from tfgopt._reporting import text
from tfgopt._version import __version__

if TYPE_CHECKING:
    from tfgopt._records import ModelInfo, OptimizationReport, Remark


def _get_byte_rows(before: ModelInfo, after: ModelInfo) -> list[tuple[str, int, int]]:
    old, new = before["tensor_bytes"], after["tensor_bytes"]
    rows = [
        (kind.title() if kind == "variables" else f"{kind} constants", old.get(kind, 0), size)
        for kind, size in (dict.fromkeys(old, 0) | new).items()
    ]
    rows.sort(key=lambda row: -max(row[1:]))
    return [("On disk", before["bytes"], after["bytes"]), *rows]


def write_html_report(
    path: str,
    report: OptimizationReport,
    remarks: list[Remark],
    original: Model,
    result: Model,
    options: OptimizeOptions,
) -> None:
    """`report` must hold the passes. Inspecting changes `original`."""
    before = inspect_model(original, report["outputs"], options.input_shapes)
    after = inspect_model(result, report["outputs"])
    before["bytes"], after["bytes"] = report["before"]["bytes"], report["after"]["bytes"]
    # What a result has besides its outputs is there for its loader.
    after["obstacles"] = [issue for issue in after["obstacles"] if issue["kind"] != "unused_nodes"]

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("tfgopt._reporting"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: (
            _formatting.escape_control_characters(value) if type(value) is str else value
        ),
    )
    environment.filters.update(
        count="{:,}".format,
        size=_formatting.format_size,
        flops=_formatting.format_flops,
        tensor_type=_formatting.format_type,
        change=_formatting.format_change,
        verdict=text.summarize_verification,
        seconds=_formatting.format_seconds,
    )
    page = environment.get_template("report.html").render(
        {**report, "before": before, "after": after},
        version=__version__,
        op_rows=text.get_op_rows(before["ops"], after["ops"], limit=20),
        byte_rows=_get_byte_rows(before, after),
        reasons=text.group_remarks(remarks).items(),
    )
    with translate_errors(ExportError):
        _core.write_file(path, page.encode())
