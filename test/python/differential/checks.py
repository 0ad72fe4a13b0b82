"""The ways to transform a subject, and what must hold for each."""

import functools
import re
from collections import Counter
from dataclasses import dataclass

import tensorflow.compat.v1 as tf
import tfgopt
from graphs import count_ops
from tfgopt._graph import Graph

from .model_cases import ASSERTION_FAILED, TABLES, fan_in
from .rounding import REPEATS, find_wrong, with_noise

# Options of tfg-optimize.
OPTIONS = {
    "optimize": "",
    "v1": "control-flow=v1",
    "keep": "control-flow=keep",
    "fast-math": "fast-math",
    "fuse": "fuse",
    "clear-devices": "clear-devices skip=lowering-marks",
}
# With oneDNN a fused Relu drops NaN.
LOOSE = ("fast-math", "fuse")

PASSES = """add-default-attrs clear-devices constant-folding cse dedupe-hoist-constant
    drop-unregistered-output-shapes fold-into-weights fold-switches functionalize-control-flow
    drop-lowering-marks inline lift-legacy-call lower-control-flow merge-constants merge-functions
    merge-parallel-matmuls name-compress prune remove-identities shape-inference simplify
    simplify-algebra simplify-control-edges simplify-convolutions simplify-layout simplify-loops
    simplify-slices sparse-expansion strip-default-attrs tensor-arrays-to-lists toposort
    trim-signatures"""
REGION_PASSES = "cf-sink eliminate-passthrough-iter-args"
FROM_REGIONS = "tfg-region-to-functional{force-control-capture},tfg-prepare-attrs-export"
TF_PASSES = "inline tf-shape-inference canonicalize cse"

# Pipelines for the lifted graph.
ALONE = {
    **{f"tfg-{name}": f"tfg-{name}" for name in PASSES.split()},
    **{
        f"tfg-{name}": f"tfg-functional-to-region,tfg-{name},{FROM_REGIONS}"
        for name in REGION_PASSES.split()
    },
    "regions": f"tfg-functional-to-region,{FROM_REGIONS}",
    "attrs": "tfg-shape-inference,tfg-consolidate-attrs,tfg-prepare-attrs-export",
    "canonicalize": f"tfg-functional-to-region,canonicalize,{FROM_REGIONS}",
}
THROUGH_TF = {
    "tf": "tfg-to-tf,tf-to-tfg",
    **{f"tf:{name}": f"tfg-to-tf,{name},tf-to-tfg" for name in TF_PASSES.split()},
    "tf:all": f"tfg-to-tf,{','.join(TF_PASSES.split())},tf-to-tfg",
}
VARIANTS = [*OPTIONS, *ALONE, *THROUGH_TF]


@dataclass(frozen=True)
class Fault:
    variant: str
    # The shrinker keeps this the same.
    kind: str
    detail: str

    def __str__(self):
        return f"{self.variant}: {self.kind}: {self.detail}"


def is_stated_limit(variant, message):
    """The two refusals under "Limits" in docs/differential-testing.md."""
    if variant == "clear-devices":
        return "CPU" in message and bool(re.search("only support|not supported", message))
    return variant not in OPTIONS and bool(re.search(r"rank 3 but is rank 2 .* BiasAdd", message))


def parse(data):
    return tf.GraphDef.FromString(data)


class Checker:
    def __init__(self, model_case, expected):
        self.model_case, self.expected = model_case, expected
        self.data = model_case.graph.SerializeToString()
        self.fired = Counter()
        # For each variant, its result.
        self.results = {}
        self.noisy = {}
        self.num_compared = 0

    def pipeline(self, variant, unused=()):
        """`unused` has more nodes for the interface."""
        fetches = self.model_case.outputs + [node.name for node in unused if node.op == "NoOp"]
        interface = f"fetches={','.join(fetches)}"
        if kept := [node.name for node in unused if node.op != "NoOp"]:
            interface += f" kept-feeds={','.join(kept)}"
        if self.model_case.inputs:
            interface += f" feeds={','.join(self.model_case.inputs)}"
        if variant in OPTIONS:
            return f"tfg-optimize{{{interface} {OPTIONS[variant]}}}"
        entry = f"tfg-lift-graph-to-func{{{interface}}},tfg-prune"
        if variant in THROUGH_TF:
            return f"{entry},tfg-cut-feeds,tfg-prune,{THROUGH_TF[variant]}"
        return ",".join([entry, ALONE[variant], "tfg-lower-func-to-graph"])

    def transform(self, data, variant, unused=()):
        """Unlike `tfgopt.optimize`, this verifies the IR after each pass."""
        graph = Graph.load(data)
        with graph.record_trace() as trace:
            graph.transform(self.pipeline(variant, unused))
        for record in trace["passes"]:
            self.fired.update(record["rules"])
        return graph.to_bytes()

    @functools.cached_property
    def unchanged(self):
        return self.transform(self.data, "tfg-prune")

    def check(self, variant):
        """The first fault of a variant, or None."""
        if variant in THROUGH_TF and self.model_case.feeds_part_of_a_node():
            # The tf dialect has an argument for that tensor, which comes back under another name.
            return None
        try:
            result = self.transform(self.data, variant)
            is_new = result not in self.results.values()
            self.results[variant] = result
            if variant in ALONE and variant != "tfg-prune" and result == self.unchanged:
                return None
            self.fired[variant] += 1
            problem = is_new and self.compare(parse(result), variant in LOOSE)
            if problem and not is_stated_limit(variant, problem[1]):
                return Fault(variant, *problem)
            if variant != "optimize":
                return None
            again = self.transform(result, variant, self.find_unused(parse(result)))
            self.results["again"] = again
            if again != result:
                return Fault(variant, "changes its own result", describe_change(result, again))
        except tfgopt.Error as error:
            return Fault(variant, "is refused", str(error))
        return None

    def find_unused(self, graph):
        """The inputs and the initializer that only the original needed.

        They stay, for a program that feeds or runs them. A second run must be told of them.
        """
        needed = fan_in(graph.node, [*self.model_case.outputs, *self.model_case.inputs])
        has_table = any(node.op == "HashTableV2" and node.name in needed for node in graph.node)
        return [
            node
            for node in graph.node
            if node.name not in needed
            and (node.op.startswith("Placeholder") or (node.name == TABLES and not has_table))
        ]

    def compare(self, graph, is_loose):
        self.num_compared += 1
        try:
            outcomes = self.model_case.outcomes(graph)
        except ValueError as error:
            return "does not load", str(error)
        for run, (expected, actual) in enumerate(zip(self.expected, outcomes, strict=True)):
            if isinstance(expected, str):
                if expected == ASSERTION_FAILED and not isinstance(actual, str):
                    return "loses an assertion", f"in run {run}"
                # A run that fails may or may not have advanced the generators.
                if any(node.op == "RandomUniform" for node in self.model_case.graph.node):
                    break
                continue
            if isinstance(actual, str):
                return "fails", actual
            names = [*self.model_case.runs[run][1], "state:0"]
            for i, (a, b) in enumerate(zip(actual, expected, strict=True)):
                problem = find_wrong(a, b)
                for repeats in REPEATS:
                    if problem:
                        noisy = self.noisy_outcomes(is_loose, repeats)[run :: len(outcomes)]
                        problem = find_wrong(a, b, [o[i] for o in noisy if isinstance(o, list)])
                if problem:
                    return "differs", f"{names[i]} in run {run} {problem}"
        return None

    def noisy_outcomes(self, is_loose, repeats):
        if (is_loose, repeats) not in self.noisy:
            graph = with_noise(self.model_case.graph, is_loose)
            self.noisy[is_loose, repeats] = self.model_case.outcomes(graph, repeats)
        return self.noisy[is_loose, repeats]


def describe_change(before, after):
    ops = [count_ops(parse(data)) for data in (before, after)]
    return f"removes {dict(ops[0] - ops[1])} and adds {dict(ops[1] - ops[0])}"
