"""Finds the first rewrite after which a model no longer agrees with its original."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from tfgopt._reporting.progress import ProgressCallback

if TYPE_CHECKING:
    from tfgopt._records import Culprit, TraceResult

# Makes only that many rewrites. Returns whether the result is right, and the trace.
type Attempt = Callable[[int], tuple[bool, TraceResult]]


def find_first_bad_rewrite(
    attempt: Attempt, trace: TraceResult, report_progress: ProgressCallback
) -> tuple[Culprit, str]:
    """Returns the rewrite, and a sentence about it. `trace` is that of the whole, wrong run."""
    right, wrong = -1, trace["events"]
    while wrong - right > 1:
        report_progress(f"Looking for the cause among {wrong - right:,} rewrites")
        middle = (right + wrong) // 2
        is_right, partial = attempt(middle)
        if is_right:
            right = middle
        else:
            wrong, trace = middle, partial
    if wrong == 0:
        ran = ", ".join(step["name"] for step in trace["passes"])
        text = f"it is there before any rewrite, so it comes from reading, writing or {ran}"
        return {"pass": None, "rule": None, "place": None}, text
    name, rule, location = trace["last_pass"], trace["last_rule"], trace["last_location"]
    text = f"the first pass that causes it is {name}"
    if rule:
        text += f", with the rule {rule}"
    if location:
        text += f" at {location}"
    return {"pass": name, "rule": rule or None, "place": location or None}, text
