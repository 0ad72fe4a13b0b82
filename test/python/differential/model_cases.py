"""A graph with its interface and inputs, and what TensorFlow computes from it."""

import itertools
from dataclasses import dataclass, field

import numpy as np
import random_programs
import tensorflow.compat.v1 as tf
from graphs import count_ops, session
from kernels.harness import INDICES, Draw

from . import layers, structures  # noqa: F401 (importing them registers their patterns)
from .writer import Writer, node_of

# One seed in this many gives a deeply nested program, which takes much longer.
NESTED_EVERY = 100
# This node is no output. The optimizer must see that it is needed.
TABLES = "init_all_tables"
ASSERTION_FAILED = "an assertion fails"


@dataclass
class ModelCase:
    graph: tf.GraphDef
    fetches: list
    # Each run has its feeds, and some of the fetches.
    runs: list
    # Empty if only Placeholders are fed, and the optimizer is not told of them.
    inputs: list = field(default_factory=list)
    seconds_per_run: float = 20

    @property
    def outputs(self):
        names = {node.name for node in self.graph.node}
        return self.fetches + [name for name in ("state:0", "init") if node_of(name) in names]

    def feeds_part_of_a_node(self):
        tensors = {*self.fetches, *(name for node in self.graph.node for name in node.input)}
        several = {node_of(name) for name in tensors if ":" in name and not name.endswith(":0")}
        return any(node_of(name) in several or not name.endswith(":0") for name in self.inputs)

    def outcomes(self, graph, repeats=1):
        """For each run, its fetches and the state after it, or the text of an error."""
        present, outputs = {node.name for node in graph.node}, self.outputs
        outcomes = []
        with session(graph, self.seconds_per_run) as running:
            for feeds, fetches in self.runs * repeats:
                feeds = {name: x for name, x in feeds.items() if node_of(name) in present}
                try:
                    initialize(running, graph)
                    results = running.run(fetches, feeds)
                    results += [running.run("state:0")] if "state:0" in outputs else []
                    outcomes.append([as_array(x) for x in results])
                except (tf.errors.OpError, ValueError) as error:
                    message = str(error).split("\nOriginal stack")[0].split("Node: ")[-1]
                    outcomes.append(
                        ASSERTION_FAILED if "assertion failed" in str(error) else message
                    )
        return outcomes


def fan_in(nodes, roots):
    inputs = {node.name: node.input for node in nodes}
    live, pending = set(), list(roots)
    while pending:
        name = node_of(pending.pop())
        if name in inputs and name not in live:
            live.add(name)
            pending += inputs[name]
    return live


def initialize(running, graph):
    if names := [node.name for node in graph.node if node.name in ("init", TABLES)]:
        running.run(names)


def as_array(x):
    return np.array(x, object if isinstance(x, bytes) else None)


def write_model_case(seed):
    g = Writer(seed)
    if g.chance(0.25):
        structures.add_variable(g)
    structures.write_patterns(g, g.randint(2, 7))
    values = {g.top.name(x): x for x in g.top.values}
    used = {name for node in g.graph.node for name in node.input}
    fetches = [name for name in values if g.chance(0.05 if name in used else 0.9)]
    for name, nodes in ("init", g.initializers), (TABLES, g.table_initializers):
        if nodes:
            g.graph.node.add(name=name, op="NoOp", input=[f"^{node}" for node in nodes])

    inputs, cuts = dict(g.inputs), g.chance(0.4)
    if cuts:
        # Feeding a result of control flow would leave the order of its effects open.
        # TensorFlow lowers a marked op first, and its users then miss what is fed.
        plain = {
            node.name
            for node in g.graph.node
            if node.op not in ("Merge", "Exit") and "_lower_using_switch_merge" not in node.attr
        }
        fed = [name for name in values if node_of(name) in plain and g.chance(0.04)]
        inputs.update((name, (values[name], True)) for name in fed)
    runs = [({name: x for name, (x, _) in inputs.items()}, fetches)]
    draw = Draw("feeds", seed)
    # On negative sizes, these kernels abort or read memory that they did not write.
    trusts_sizes = any(op.startswith("Pad") or "Backprop" in op for op in count_ops(g.graph))
    for some in fetches, g.sample(fetches, (len(fetches) + 1) // 2) if g.chance(0.2) else fetches:
        feeds = {
            name: draw.tensor(x.shape, x.dtype.type) if is_free else x
            for name, (x, is_free) in inputs.items()
        }
        for name in feeds.keys() - g.inputs.keys():
            # It may hold sizes, and TensorFlow aborts on huge ones.
            if feeds[name].dtype in INDICES:
                feeds[name] = np.clip(feeds[name], 0 if trusts_sizes else -9, 9)
        runs.append((feeds, some))
    return ModelCase(g.graph, fetches, runs, list(inputs) if cuts else [])


def generate_nested_case(seed):
    program = random_programs.draw(seed)
    runs = [(feeds, program.fetches) for feeds in random_programs.FEEDS[seed % 7 :: 7]]
    return ModelCase(program.graph_def, program.fetches, runs)


def generate_model_case(seed):
    """The subject of a seed and its outcomes, of which at least one has values."""
    for attempt in itertools.count():
        is_nested = seed % NESTED_EVERY == NESTED_EVERY - 1 and not attempt
        with np.errstate(all="ignore"):
            model_case = (
                generate_nested_case(seed) if is_nested else write_model_case(f"{seed}/{attempt}")
            )
        try:
            outcomes = model_case.outcomes(model_case.graph) if model_case.fetches else []
        except ValueError:
            # TensorFlow's shape functions refuse some nodes that its kernels run.
            continue
        if any(isinstance(outcome, list) for outcome in outcomes):
            return model_case, outcomes
