"""Describes what stands in the way of deploying a model, and what to do about it."""

import shlex
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tfgopt._records import DeploymentIssue, Issue, Tensor

# For each kind of issue, in the order of the report: its title, and what to do about it.
ISSUES = {
    "unknown_ops": (
        "Ops that TensorFlow does not have",
        "Load their library where the model runs, or cut them off with --inputs or --outputs.",
    ),
    "python_ops": (
        "Calls into Python",
        "They run only in the process that made them. Cut them off with --inputs or --outputs.",
    ),
    "private_ops": (
        "TensorFlow's private ops",
        "Converters refuse them. Start from the original model, and leave out --fuse.",
    ),
    "unused_nodes": (
        "Nodes that the outputs do not need",
        "Optimizing removes them. Name the outputs with --outputs, unless signatures do.",
    ),
    "training_flags": ("Training flags", "Pin them with {flags}."),
    "training_batch_norm": (
        "Batch norm in training mode",
        "Pin its training flag with --set, or else export the model for inference.",
    ),
    "random_ops": (
        "Random draws, such as dropout",
        "Pin their rate or training flag with --set, unless they are meant to run.",
    ),
    "variables": (
        "Variables",
        "Optimizing freezes those that are only read. --checkpoint says where their values are.",
    ),
    "tables": (
        "Lookup tables",
        "A SavedModel fills them as it loads. For a single graph, cut them off with --inputs.",
    ),
    "v1_control_flow": (
        "TF1 control flow",
        "--control-flow functional, the default, turns it into If and While.",
    ),
    "tensor_arrays": (
        "TensorArrays",
        "--control-flow functional, the default, turns them into TensorLists.",
    ),
    "debug_ops": ("Assertions and printing", "Remove them with {flags}."),
    "devices": ("Nodes tied to a device", "Free them with {flags}."),
    "open_shapes": (
        "Inputs with unknown sizes besides the batch",
        "Most converters need them known. Give {example}, with a size for each N.",
    ),
}


def _get_flags(kind: str, nodes: Iterable[str]) -> list[str]:
    if kind == "training_flags":
        return [word for assignment in nodes for word in ("--set", assignment)]
    return {"debug_ops": ["--strip-debug"], "devices": ["--clear-devices"]}.get(kind, [])


def _format_shape_flag(tensor: Tensor) -> str:
    sizes = ["N", "N", "..."] if tensor["shape"] is None else tensor["shape"]
    known = [size if size is not None else "N" if i else 1 for i, size in enumerate(sizes)]
    return shlex.join(["--input-shape", f"{tensor['name']}={','.join(map(str, known))}"])


def describe_issues(found: dict[str, Issue], inputs: list[Tensor]) -> list[DeploymentIssue]:
    flags = found["training_flags"]["nodes"] if "training_flags" in found else []
    flag_names = {assignment.rpartition("=")[0] for assignment in flags}
    unshaped = [
        tensor
        for tensor in inputs
        if tensor["needed"]
        and not tensor["optional"]
        and tensor["dtype"] != "string"
        and tensor["name"] not in flag_names
        and (tensor["shape"] is None or None in tensor["shape"][1:])
    ]
    example = ""
    if unshaped:
        names = [tensor["name"] for tensor in unshaped]
        found["open_shapes"] = {"count": len(names), "ops": ["Placeholder"], "nodes": names}
        example = _format_shape_flag(unshaped[0])

    issues: list[DeploymentIssue] = []
    for kind, (title, fix) in ISSUES.items():
        if kind in found:
            words = _get_flags(kind, found[kind]["nodes"])
            fix = fix.format(flags=shlex.join(words), example=example)
            issues.append({"kind": kind, "title": title, **found[kind], "fix": fix, "flags": words})
    return issues
