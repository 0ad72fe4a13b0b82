"""Builds models with control flow, and compares them on inputs that take every path."""

import itertools

import numpy as np
import pytest
import tensorflow.compat.v1 as tf
import tfgopt
from graphs import all_nodes, build, count_ops, session
from values import assert_same_tensors

V1_OPS = {"Switch", "_SwitchN", "Merge", "Enter", "Exit", "NextIteration", "LoopCond"}
V1_OPS |= {"ControlTrigger", "RefSwitch", "RefMerge", "RefEnter", "RefExit", "RefNextIteration"}

# A model's parameters name its inputs, each of which takes all of these values.
INPUTS = {
    "x": [np.float32([0.5, -1.5])],
    "y": [np.float32([2.0, 0.25])],
    "p": [np.bool_(False), np.bool_(True)],
    "q": [np.bool_(False), np.bool_(True)],
    "k": np.int32([-1, 0, 1, 2, 7]),
    "n": np.int32([0, 1, 4]),
    "m": np.int32([0, 1, 3]),
}

ALONE = "tfg-prune,tfg-functionalize-control-flow"
both_ways = pytest.mark.parametrize("passes", [ALONE, None], ids=["alone", "pipeline"])


class Model:
    """The graph of `fn`, whose results are the outputs.

    If it has variables, `init` sets them and `state` reads them.
    """

    def __init__(self, fn, v1_control_flow=True):
        self.inputs = fn.__code__.co_varnames[: fn.__code__.co_argcount]

        def make():
            samples = {name: INPUTS[name][0] for name in self.inputs}
            results = fn(*(tf.placeholder(v.dtype, v.shape, name) for name, v in samples.items()))
            self.fetches = [result.name for result in tf.nest.flatten(results)]
            self.outputs = list(self.fetches)
            if variables := tf.global_variables():
                tf.variables_initializer(variables, name="init")
                tf.stack([tf.cast(v.read_value(), tf.float32) for v in variables], name="state")
                self.outputs += ["init", "state:0"]

        self.graph_def = build(make, v1_control_flow)

    def outcomes(self, graph_def):
        """For each setting of the inputs, the results and the state, or that the run fails."""
        outcomes = {}
        present = {node.name for node in graph_def.node}
        with session(graph_def) as running:
            for values in itertools.product(*(INPUTS[name] for name in self.inputs)):
                arguments = dict(zip(self.inputs, values, strict=True))
                feeds = {f"{name}:0": value for name, value in arguments.items() if name in present}
                if "init" in self.outputs:
                    running.run("init")
                try:
                    results = running.run(self.fetches, feeds)
                except tf.errors.InvalidArgumentError as error:
                    results = error
                else:
                    results += [running.run("state:0")] if "init" in self.outputs else []
                outcomes[str(arguments)] = results
        return outcomes

    def assert_agrees(self, graph_def, may_fail=False):
        actual = self.outcomes(graph_def)
        for value, expected in self.outcomes(self.graph_def).items():
            actual_value = actual[value]
            if isinstance(expected, Exception):
                assert may_fail, f"the original fails on {value}: {expected}"
                assert isinstance(actual_value, Exception), f"only the original fails on {value}"
                continue
            assert not isinstance(actual_value, Exception), (
                f"only the result fails on {value}: {actual_value}"
            )
            assert_same_tensors(actual_value, expected, rtol=1e-5, atol=1e-6, message=value)

    def optimize(self, may_fail=False, **options):
        """The optimized graph, which is checked against the original."""
        after = tfgopt.optimize(self.graph_def, outputs=self.outputs, **options)
        self.assert_agrees(after, may_fail)
        return after


def variable(value=0, resource=True):
    return tf.Variable(value, use_resource=resource)


def after(effect, value):
    with tf.control_dependencies([effect]):
        return tf.identity(value)


def repeat(count, body, *values, **options):
    """The values after `count` applications of `body`, which also gets the iteration's number."""

    def step(i, *current):
        return [i + 1, *tf.nest.flatten(body(i, *current))]

    return tf.while_loop(lambda i, *_: i < count, step, [0, *values], **options)[1:]


def v1_ops(graph_def):
    return V1_OPS & count_ops(graph_def).keys()


def find_nodes(graph_def, kind):
    """The nodes of an op type, stateless or not, in functions too."""
    return [n for n in all_nodes(graph_def) if n.op.removeprefix("Stateless") == kind]


def ops_in(graph_def, node, attr):
    """The op types in the function that an attribute of `node` names."""
    name = node.attr[attr].func.name
    (function,) = (f for f in graph_def.library.function if f.signature.name == name)
    return [inner.op for inner in function.node_def]
