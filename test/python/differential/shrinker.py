"""Makes a subject smaller for as long as it shows the same fault."""

import itertools
from dataclasses import replace
from functools import partial

import numpy as np
import tensorflow.compat.v1 as tf
from control_flow import V1_OPS
from graphs import session
from kernels.harness import Builder

from .checks import Checker
from .model_cases import TABLES, fan_in, initialize
from .writer import node_of


def edited(model_case):
    graph = tf.GraphDef()
    graph.CopyFrom(model_case.graph)
    return replace(model_case, graph=graph)


def keep(items, expected):
    for i in reversed(range(len(items))):
        if not expected(items[i]):
            del items[i]


def pruned(model_case):
    model_case = edited(model_case)
    graph = model_case.graph
    live = fan_in(graph.node, [*model_case.outputs, TABLES])
    keep(graph.node, lambda node: node.name in live)
    for function in graph.library.function:
        needed = fan_in(function.node_def, [*function.ret.values(), *function.control_ret.values()])
        keep(function.node_def, lambda node, needed=needed: node.name in needed)
    written = str(graph)
    keep(graph.library.function, lambda f: written.count(f'"{f.signature.name}"') > 1)
    runs = [
        ({k: x for k, x in feeds.items() if node_of(k) in live}, f) for feeds, f in model_case.runs
    ]
    return replace(
        model_case, runs=runs, inputs=[k for k in model_case.inputs if node_of(k) in live]
    )


def fetching(model_case, fetches):
    return replace(
        model_case, fetches=fetches, runs=[(feeds, fetches) for feeds, _ in model_case.runs]
    )


def as_input(model_case, name):
    """With a Placeholder for a node, which is fed what the node gave."""
    try:
        with session(model_case.graph, model_case.seconds_per_run) as running:
            initialize(running, model_case.graph)
            values = [np.asarray(running.run(f"{name}:0", feeds)) for feeds, _ in model_case.runs]
            builder = Builder()
            builder.placeholder(
                values[0].dtype, running.graph.get_tensor_by_name(f"{name}:0").shape
            )
    except tf.errors.OpError, KeyError, TypeError, ValueError:
        return model_case
    model_case = edited(model_case)
    builder.graph.node[0].name = name
    next(node for node in model_case.graph.node if node.name == name).CopyFrom(
        builder.graph.node[0]
    )
    runs = zip(model_case.runs, values, strict=True)
    return replace(model_case, runs=[({**feeds, f"{name}:0": x}, f) for (feeds, f), x in runs])


def bodies(graph):
    return [graph.node, *(function.node_def for function in graph.library.function)]


def without_node(model_case, name):
    model_case = edited(model_case)
    keep(model_case.graph.node, lambda node: node.name != name)
    return model_case


def rewired(model_case, body, node, index, inputs):
    model_case = edited(model_case)
    bodies(model_case.graph)[body][node].input[index : index + 1] = inputs
    return model_case


def returning(model_case, function, result, arg):
    model_case = edited(model_case)
    model_case.graph.library.function[function].ret[result] = arg
    return model_case


def candidates(model_case):
    """Functions that give simpler subjects, the boldest first. Many of those are not valid."""
    for run in model_case.runs:
        yield partial(replace, model_case, runs=[run])
    nodes = {node.name: node for node in model_case.graph.node}
    if all(nodes[node_of(name)].op.startswith("Placeholder") for name in model_case.inputs):
        yield partial(replace, model_case, inputs=[])
    for fetch in model_case.fetches:
        yield partial(fetching, model_case, [fetch])
    for fetch in model_case.fetches:
        others = [other for other in model_case.fetches if other != fetch]
        yield partial(fetching, model_case, others)
        for name in nodes[node_of(fetch)].input:
            if ":" in name and name not in others:
                yield partial(fetching, model_case, [*others, name])
    for name in "state", "init", TABLES:
        yield partial(without_node, model_case, name)
    for node in reversed(model_case.graph.node):
        if node.input:
            yield partial(as_input, model_case, node.name)
    for b, body in enumerate(bodies(model_case.graph)):
        sources = {node.name: node.input[:1] for node in body if node.op not in V1_OPS}
        for n, node in enumerate(body):
            for i, name in enumerate(node.input):
                bypass = [] if name.startswith("^") else sources.get(node_of(name))
                if name.startswith("^") or (bypass and not bypass[0].startswith("^")):
                    yield partial(rewired, model_case, b, n, i, bypass)
    for f, function in enumerate(model_case.graph.library.function):
        signature = function.signature
        for result, arg in zip(signature.output_arg, signature.input_arg, strict=False):
            yield partial(returning, model_case, f, result.name, arg.name)


def measure(model_case):
    nodes = [node for body in bodies(model_case.graph) for node in body]
    edges = sum(len(node.input) for node in nodes)
    returns = [
        name for function in model_case.graph.library.function for name in function.ret.values()
    ]
    edges += sum(":" in name for name in returns)
    return (
        len(nodes) + edges + len(model_case.runs) + len(model_case.fetches) + len(model_case.inputs)
    )


def find_fault(model_case, variant):
    try:
        expected = model_case.outcomes(model_case.graph)
    except TypeError, ValueError:
        return None
    if all(isinstance(outcome, str) and "assertion" not in outcome for outcome in expected):
        return None
    return Checker(model_case, expected).check(variant)


def shrink(model_case, fault, find=find_fault):
    """The smallest subject found, and its fault."""
    # A simpler loop may be endless.
    model_case = replace(model_case, seconds_per_run=0.5)
    position, size = 0, None
    while position or measure(model_case) != size:
        size = size if position else measure(model_case)
        rest = itertools.islice(enumerate(candidates(model_case)), position, None)
        position = 0
        for i, make in rest:
            candidate = pruned(make())
            if candidate.fetches and measure(candidate) < measure(model_case):
                found = find(candidate, fault.variant)
                if found and found.kind == fault.kind:
                    model_case, fault, position = candidate, found, i
                    break
    return model_case, fault
