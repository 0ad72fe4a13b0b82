"""`tfgopt inspect`"""

import argparse
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from tfgopt._cli import common
from tfgopt._cli.flags import parse_names, parse_shape
from tfgopt._formatting import (
    escape_control_characters,
    format_count,
    format_flops,
    format_names,
    format_quantity,
    format_size,
    format_table,
    format_type,
)
from tfgopt._reporting.progress import progress

if TYPE_CHECKING:
    from tfgopt._records import DeploymentIssue, ModelInfo, SignatureInfo, Tensor

MAX_ROWS, MAX_LARGEST, MAX_EXAMPLES, MAX_EXAMPLES_WIDTH = 15, 5, 3, 50
Row = Sequence[str]


def add_parser(commands: common.Commands) -> argparse.ArgumentParser:
    command = common.add_command(
        commands,
        "inspect",
        "show a model's inputs, outputs and costs, and what blocks its deployment",
        "MODEL",
        "model.pb",
        "saved_model/ --signature serving_default --json",
        "model.pb --outputs scores --input-shape image=1,224,224,3 --all",
    )
    command.add_argument("model", metavar="MODEL", help=common.MODEL_HELP)
    command.add_argument(
        "--outputs",
        metavar="A,B",
        type=parse_names,
        action="extend",
        default=[],
        help="count only what these need (default: the signatures', or else the likely outputs)",
    )
    command.add_argument(
        "--input-shape",
        metavar="X=1,?,3",
        type=parse_shape,
        action="append",
        default=[],
        help="assume this shape for an input; may be repeated",
    )
    command.add_argument(
        "--all", action="store_true", help="shorten no list, and show every tensor's shape"
    )
    common.add_reading_options(command)
    return command


def _name(tensor: Tensor) -> str:
    return f"{tensor['name']} in {tensor['function']}" if "function" in tensor else tensor["name"]


def _describe_input(tensor: Tensor) -> Row:
    notes = ["has a default"] * tensor["optional"] + ["not needed"] * (not tensor["needed"])
    return tensor["name"], format_type(tensor), ", ".join(notes)


def _describe_signature(signature: SignatureInfo) -> list[Row]:
    return [
        (
            direction,
            key,
            format_type(spec) if spec["kind"] == "dense" else f"{spec['kind']} {format_type(spec)}",
            ", ".join(spec["names"]),
        )
        for direction, specs in (("input", signature["inputs"]), ("output", signature["outputs"]))
        for key, spec in specs.items()
    ]


def _describe_totals(info: ModelInfo) -> list[Row]:
    flops = format_flops(info)
    if uncounted := info["uncounted_nodes"]:
        flops += f": the shapes of {format_count(uncounted, 'node')} are not known"
    elif any(t["needed"] and t["shape"] and t["shape"][0] is None for t in info["inputs"]):
        flops += " for a batch of 1"
    functions = f", with {format_count(info['functions'], 'function')}" if info["functions"] else ""
    rows = [
        ("Format", info["format"]),
        ("Tags", ",".join(info["tags"])),
        ("Checkpoint", info["checkpoint"] or ""),
        ("Size", format_size(info["bytes"])),
        ("Nodes", f"{info['nodes']:,}{functions}"),
        ("Parameters", f"{info['parameters']:,}"),
        ("FLOPs", flops),
    ]
    return [row for row in rows if row[1]]


def _find_sections(
    info: ModelInfo, lists_all: bool, names_outputs: bool
) -> Iterator[tuple[str, list[Row], str]]:
    yield escape_control_characters(info["model"]), _describe_totals(info), "<<"
    for name, signature in info["signatures"].items():
        yield f"Signature {escape_control_characters(name)}", _describe_signature(signature), "<<<<"
    if not info["signatures"] or lists_all:
        yield "Inputs", [_describe_input(tensor) for tensor in info["inputs"]], "<<<"
    title = "Likely outputs" if info["outputs_are_guessed"] else "Outputs"
    if not info["signatures"] or lists_all or names_outputs:
        yield title, [(t["name"], format_type(t), t["op"]) for t in info["outputs"]], "<<<"

    flops = info["flops_by_op"]
    # Those that do the most work must not fall off the end.
    heavy = {op for op, count in flops.items() if count >= info["flops"] / 10}
    ops = sorted(info["ops"].items(), key=lambda item: item[0] not in heavy)
    yield (
        "Ops",
        [
            (op, f"{count:,}", f"{format_quantity(flops[op])} FLOPs" if op in flops else "")
            for op, count in ops
        ],
        "<>>",
    )
    by_kind = {"weights": info["largest_weights"], "activations": info["largest_activations"]}
    for kind, tensors in by_kind.items():
        largest = tensors[: None if lists_all else MAX_LARGEST]
        rows: list[Row] = [(_name(t), format_type(t), format_size(t["bytes"])) for t in largest]
        yield f"Largest {kind}", rows, "<<>"
    yield "Tensors", [(_name(t), format_type(t), t["op"]) for t in info.get("tensors", [])], "<<<"


def _format_issue(issue: DeploymentIssue) -> Iterator[str]:
    by_op = issue["kind"] in ("unknown_ops", "private_ops", "python_ops", "debug_ops")
    names = [node.partition("=")[0] for node in issue["nodes"][:MAX_EXAMPLES]]
    while len(names) > 1 and sum(map(len, names)) > MAX_EXAMPLES_WIDTH:
        names.pop()
    examples = format_names(issue["ops"]) if by_op else ", ".join(names)
    more = ", ..." if not by_op and issue["count"] > len(names) else ""
    yield escape_control_characters(f"  {issue['title']} ({issue['count']:,}): {examples}{more}")
    yield escape_control_characters(f"    {issue['fix']}")


def _format(info: ModelInfo, lists_all: bool, names_outputs: bool) -> Iterator[str]:
    for title, rows, align in _find_sections(info, lists_all, names_outputs):
        if rows:
            shown = rows if lists_all or len(rows) <= MAX_ROWS + 1 else rows[:MAX_ROWS]
            yield common.format_heading(title)
            yield from format_table(shown, align)
            if len(shown) < len(rows):
                yield f"  and {len(rows) - len(shown):,} more, which --all lists"
            yield ""
    if not info["obstacles"]:
        yield "Nothing was found in the way of deployment."
        return
    yield common.format_heading("In the way of deployment")
    for issue in info["obstacles"]:
        yield from _format_issue(issue)


def run(args: argparse.Namespace) -> None:
    from tfgopt._inspection.report import inspect_model

    with progress() as report_progress:
        report_progress("Reading the model")
        model = common.load_model(args)
        report_progress("Inferring shapes")
        info = inspect_model(model, args.outputs, args.input_shape, args.all)
    if args.json:
        return common.print_json(info)
    print("\n".join(_format(info, args.all, bool(args.outputs))))
