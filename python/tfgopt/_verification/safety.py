"""Finds the ops through which running a graph could touch files, the network or Python.

It reads the very GraphDef that TensorFlow is then given.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from tensorflow.core.framework.types_pb2 import DT_STRING
from tensorflow.python.framework import op_def_registry

from tfgopt._names import node_name, tensor_name
from tfgopt._verification.subgraph import find_referenced_names

USES_FILES, USES_NETWORK = "uses files", "uses the network"

# An op is known by its name, or by that of a string that it takes. The second also catches ops
# that a later TensorFlow adds.
BY_OP_NAME = {
    "runs Python": r"PyFunc",
    "runs code that cannot be checked": r"CustomCall|XlaCallModule|HostCompute|DatasetFromGraph",
    "ends the process": r"^Abort$",
    USES_NETWORK: r"Rpc|^_?(Host)?(Send|Recv)$|Collective|Nccl|Remote|DataService",
    USES_FILES: r"File(?!name$|spec$)|Reader|Summary\w*Writer|^Write\w*Summary|^ImmutableConst$"
    r"|SqlDataset|^ImportEvent$",
}
BY_STRING_NAME = {
    USES_NETWORK: r"address|urls?$|uri$",
    USES_FILES: r"file|path|dir$|directory|^prefix$|prefixes$",
}
# These use a file only if the attribute names one.
OPTIONAL_PATHS = {
    "vocab_file": (b"",),
    "descriptor_source": (b"local://", b""),
    "output_stream": (b"stdout", b"stderr", b"log(info)", b"log(warning)", b"log(error)"),
}
# The ops that load a SavedModel, each with the input that is the path.
LOADERS = {
    "Restore": 0,
    "RestoreSlice": 0,
    "RestoreV2": 0,
    "InitializeTableFromTextFile": 1,
    "InitializeTableFromTextFileV2": 1,
    "ReadFile": 0,
}


@cache
def _describe_op_risk(op: str) -> str | None:
    op_def = op_def_registry.get(op)
    if op_def is None:
        return None  # It is a function, or TensorFlow refuses it.
    strings = [arg.name for arg in op_def.input_arg if arg.type == DT_STRING]
    strings += [a.name for a in op_def.attr if "string" in a.type and a.name not in OPTIONAL_PATHS]
    for names, patterns in (([op], BY_OP_NAME), (strings, BY_STRING_NAME)):
        for risk, pattern in patterns.items():
            if any(re.search(pattern, name) for name in names):
                return risk
    return None


def describe_unsafe_op(node: Any) -> str | None:
    for name, harmless in OPTIONAL_PATHS.items():
        value = node.attr[name].s if name in node.attr else harmless[0]
        if value not in harmless and not (
            name == "descriptor_source" and value.startswith(b"bytes://")
        ):
            return USES_FILES
    return _describe_op_risk(node.op)


@dataclass
class Body:
    """A graph or function, and the tensors in it that hold a path of the model's own."""

    nodes: Mapping[str, Any]
    own: Collection[str]

    def holds_own_path(self, tensor: str) -> bool:
        for _ in range(len(self.nodes) + 1):  # A cycle must end.
            if tensor_name(tensor) in self.own:
                return True
            node = self.nodes.get(node_name(tensor))
            if node is None or node.op not in ("Identity", "ReadVariableOp") or not node.input:
                break
            tensor = node.input[0]
        return False


def _graph_body(graph: Any, own_paths: Collection[str]) -> Body:
    body = Body({node.name: node for node in graph.node}, own_paths)
    # TF2 keeps the path of an asset in a variable.
    assigned = defaultdict(list)
    for node in graph.node:
        if node.op == "AssignVariableOp" and len(node.input) >= 2:
            assigned[tensor_name(node.input[0])].append(body.holds_own_path(node.input[1]))
    return Body(body.nodes, {*own_paths, *(name for name, own in assigned.items() if all(own))})


def find_unsafe_ops(graph: Any, own_paths: Collection[str]) -> Iterator[str]:
    """Describes each unsafe node. Loading from the fed tensors `own_paths` is safe."""
    functions = {function.signature.name: function for function in graph.library.function}
    gradients = [entry.gradient_func for entry in graph.library.gradient]
    seen: set[tuple[str, frozenset[str]]] = set()
    pending = [("", _graph_body(graph, own_paths))]

    def call(name: str, own_arguments: list[bool]) -> None:
        function = functions[name]
        arguments = zip(function.signature.input_arg, own_arguments, strict=False)
        own = frozenset(tensor_name(argument.name) for argument, is_own in arguments if is_own)
        # Past this many ways of calling, no path is trusted, which keeps the search linear.
        key = name, own if len(seen) < 8 * len(functions) else frozenset()
        if key not in seen:
            seen.add(key)
            nodes = {node.name: node for node in function.node_def}
            pending.append((f" in function '{name}'", Body(nodes, key[1])))

    for name in filter(functions.__contains__, gradients):
        call(name, [])
    while pending:
        location, body = pending.pop()
        for node in body.nodes.values():
            for name in filter(functions.__contains__, find_referenced_names(node)):
                is_call = name == node.op or node.op.endswith("PartitionedCall")
                call(name, list(map(body.holds_own_path, node.input)) if is_call else [])
            path = node.input[LOADERS[node.op] :][:1] if node.op in LOADERS else []
            if (risk := describe_unsafe_op(node)) and not any(map(body.holds_own_path, path)):
                yield f"node '{node.name}'{location} ({node.op}) {risk}"
