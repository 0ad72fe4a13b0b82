"""What `tfgopt optimize` prints: the before/after table, the notes and the verdict."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from tfgopt._formatting import (
    escape_control_characters,
    format_change,
    format_count,
    format_names,
    format_size,
    format_table,
)

if TYPE_CHECKING:
    from tfgopt._records import OptimizationReport, OutputComparison, Remark, Verification
    from tfgopt._signature import Signature

MAX_OP_ROWS = 12
CAVEATS = {
    "random": "depend on random draws, so only their dtypes and shapes were compared",
    "empty": "had no finite values in any run, so give real inputs with --data",
}


def get_op_rows(
    before: dict[str, int], after: dict[str, int], limit: int = MAX_OP_ROWS
) -> list[tuple[str, int, int]]:
    """The op types whose counts changed most, and then the rest as one row."""
    rows = [(op, before.get(op, 0), after.get(op, 0)) for op in before.keys() | after.keys()]
    rows.sort(key=lambda row: (-abs(row[1] - row[2]), -row[2], row[0]))
    if len(rows) <= limit + 1:
        return rows
    rest = rows[limit:]
    total = (f"{len(rest)} other ops", sum(row[1] for row in rest), sum(row[2] for row in rest))
    return [*rows[:limit], total]


def group_remarks(remarks: Iterable[Remark]) -> dict[str, list[str]]:
    """Returns the nodes for each reason. A reason that is about no single node has none."""
    groups: dict[str, list[str]] = {}
    for remark in remarks:
        nodes = groups.setdefault(remark["reason"], [])
        if node := remark["node"]:
            nodes.append(f"{node} (at {remark['stack'][0]})" if remark["stack"] else node)
    return groups


def _explain(remarks: list[Remark]) -> list[str]:
    groups = group_remarks(remarks)
    lines = [f"Note: {reason}" for reason, nodes in groups.items() if not nodes]
    if not any(groups.values()):
        is_rejected = any(remark["rule"] for remark in remarks)
        return lines if is_rejected else [*lines, "Every rule that matched was applied."]
    lines.append("Left alone:")
    for reason, nodes in groups.items():
        if nodes:
            lines += [f"  {reason}", f"    at {format_names(nodes)}"]
    return lines


def _list_interface(
    report: OptimizationReport, signatures: Mapping[str, Signature]
) -> dict[str, list[str]]:
    """Returns the names that a caller uses: the keys of `signatures`, or else tensor names."""
    if not signatures:
        return {"Inputs": report["inputs"], "Outputs": report["outputs"]}
    return {
        "Signatures": list(signatures),
        "Inputs": sorted({key for signature in signatures.values() for key in signature.inputs}),
        "Outputs": sorted({key for signature in signatures.values() for key in signature.outputs}),
    }


def format_report(
    report: OptimizationReport,
    signatures: Mapping[str, Signature],
    explanations: list[Remark] | None,
) -> str:
    """Lists `explanations` by reason if there are any, and otherwise the report's remarks."""
    before, after = report["before"], report["after"]
    counts = [("Nodes", before["nodes"], after["nodes"])]
    counts += [(f"  {op}", a, b) for op, a, b in get_op_rows(before["ops"], after["ops"])]
    if before["functions"] or after["functions"]:
        counts.append(("Functions", before["functions"], after["functions"]))

    rows = [("", "Before", "After", "")]
    rows += [(label, f"{a:,}", f"{b:,}", format_change(a, b)) for label, a, b in counts]
    sizes = before["bytes"], after["bytes"]
    rows.append(("Size", format_size(sizes[0]), format_size(sizes[1]), format_change(*sizes)))
    lines = format_table(rows, "<>>>", indent="", min_widths=(0, 9, 9, 6))

    interface = _list_interface(report, signatures)
    notes = [f"{title}: {format_names(names)}" for title, names in interface.items() if names]
    if explanations is None:
        notes += [f"Note: {remark}" for remark in report["remarks"]]
    else:
        notes += _explain(explanations)
    notes.append(f"Wrote {report['output']} in {report['seconds'] * 1000:,.0f} ms")
    return "\n".join([*lines, "", *map(escape_control_characters, notes)])


def name_output(output: OutputComparison) -> str:
    return f"{output['signature']}: {output['name']}" if output["signature"] else output["name"]


def summarize_verification(result: Verification) -> Iterator[str]:
    equal = [output for output in result["outputs"] if output["status"] == "equal"]
    runs = format_count(result["runs"], "run")
    if equal:
        error = max(output["error"] for output in equal)
        outputs = "1 output agrees" if len(equal) == 1 else f"{len(equal)} outputs agree"
        closeness = f"to within {error:.1e}" if error else "exactly"
        yield f"Verified in TensorFlow: {outputs} {closeness} in {runs}"
    else:
        yield f"Both models ran in TensorFlow, but {runs} gave no values to compare"
    for status, caveat in CAVEATS.items():
        if names := [
            name_output(output) for output in result["outputs"] if output["status"] == status
        ]:
            yield escape_control_characters(f"Note: these outputs {caveat}: {format_names(names)}")
