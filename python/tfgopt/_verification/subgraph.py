"""Cuts from a GraphDef the part that some tensors need, so that nothing else is ever loaded."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import tensorflow.compat.v1 as tf

from tfgopt._errors import InputError
from tfgopt._names import node_name, tensor_name


def find_referenced_names(node: Any) -> Iterator[str]:
    """The node's op type and the functions in its attributes, at any depth."""
    yield node.op
    attrs = list(node.attr.values())
    while attrs:
        attr = attrs.pop()
        for function in [attr.func] if attr.HasField("func") else attr.list.func:
            yield function.name
            attrs.extend(function.attr.values())


def find_fan_in(nodes: Mapping[str, Any], roots: Iterable[str], cuts: Iterable[str]) -> list[str]:
    """The names of the nodes that `roots` need, if the tensors `cuts` are fed."""
    fed, found, pending = set(cuts), {}, list(roots)
    while pending:
        tensor = pending.pop()
        name = node_name(tensor)
        if name in found or tensor_name(tensor) in fed:
            continue
        if name not in nodes:
            raise InputError(f"the graph has no node '{name}'")
        found[name] = True
        pending.extend(nodes[name].input)
    return list(found)


def make_placeholder(tensor: str) -> str:
    return f"tfgopt_feed/{tensor.replace(':', '_')}"


def extract(graph: Any, roots: Iterable[str], cuts: Mapping[str, str]) -> Any:
    """`cuts` gives the dtype of each tensor that `placeholder_for` is to stand for."""
    nodes = {node.name: node for node in graph.node}
    needed = set(find_fan_in(nodes, roots, cuts))
    part = tf.GraphDef(versions=graph.versions)
    part.node.extend(node for node in graph.node if node.name in needed)
    for node in part.node:
        for i, tensor in enumerate(map(tensor_name, node.input)):
            if tensor in cuts:
                node.input[i] = make_placeholder(tensor)
    for tensor, dtype in cuts.items():
        placeholder = part.node.add(name=make_placeholder(tensor), op="Placeholder")
        placeholder.attr["dtype"].type = tf.as_dtype(dtype).as_datatype_enum

    functions = {function.signature.name: function for function in graph.library.function}
    gradients = {entry.function_name: entry for entry in graph.library.gradient}
    pending = [name for node in part.node for name in find_referenced_names(node)]
    while pending:
        name = pending.pop()
        if function := functions.pop(name, None):
            part.library.function.append(function)
            pending.extend(n for node in function.node_def for n in find_referenced_names(node))
        if gradient := gradients.pop(name, None):
            part.library.gradient.append(gradient)
            pending.append(gradient.gradient_func)
    return part


def all_nodes(graph: Any) -> Iterator[Any]:
    yield from graph.node
    for function in graph.library.function:
        yield from function.node_def
