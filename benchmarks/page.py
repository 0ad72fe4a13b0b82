"""Writes findings into docs/benchmarks.md, between `<!-- name -->` and `<!-- end -->`."""

import re
from collections.abc import Iterable
from pathlib import Path

from benchmarks.errors import BenchmarkError
from benchmarks.findings import Findings, Target, table_row

PAGE = Path(__file__).resolve().parents[1] / "docs" / "benchmarks.md"


def format_targets(targets: Iterable[Target]) -> str:
    """Returns the table of `targets`, which is printed but is not part of the page."""
    lines = [table_row(["What", "Target", "Result", "Met"]), table_row(["---"] * 4)]
    lines += [table_row([t.what, t.goal, t.result, "Yes" if t.met else "No"]) for t in targets]
    return "\n".join(lines)


def _replace(text: str, name: str, content: str) -> str:
    region = re.compile(rf"(<!-- {name} -->\n)(.*?)(<!-- end -->)", re.DOTALL)
    text, count = region.subn(lambda m: f"{m[1]}\n{content}\n\n{m[3]}", text)
    if not count:
        raise BenchmarkError(f"{PAGE} has no <!-- {name} -->")
    return text


def write(part: str, findings: Findings, machine: str) -> None:
    text = _replace(PAGE.read_text(), part, "\n\n".join(findings.blocks))
    PAGE.write_text(_replace(text, "machine", machine))
    for name, content in findings.files.items():
        PAGE.with_name(name).write_text(content)
