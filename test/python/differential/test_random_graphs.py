"""A short search, and that the search can find and shrink a fault."""

import re

import numpy as np
import pytest
import tensorflow.compat.v1 as tf
import tfgopt
from graphs import build, count_ops
from kernels.harness import SCALE
from tfgopt import _core

from .checks import ALONE, THROUGH_TF, VARIANTS, Checker, Fault
from .model_cases import ModelCase, generate_model_case
from .search import search
from .shrinker import shrink

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::RuntimeWarning")


@pytest.fixture(scope="module")
def findings():
    found = search(range(200 * SCALE))
    found.add(search(range(200 * SCALE, 1000 * SCALE), num_variants=3))
    return found


def test_no_faults(findings):
    assert [f"seed {seed}: {fault}" for seed, fault in findings.faults] == []


def test_each_rule_fires_and_each_variant_changes_a_graph(findings):
    with pytest.raises(tfgopt.PassError) as caught:
        tfgopt.optimize(build(tf.no_op), skip="?")
    names = str(caught.value).split("the passes and rules are ")[1].split(", ")
    rules = {"fuse-bias", "fuse-activation", *(n for n in names if not n.startswith("tfg-"))}
    assert len(rules) > 50
    # What these two change is not exported.
    idle = {"tfg-lift-legacy-call", "tfg-shape-inference"}
    assert {*rules, *VARIANTS} - findings.fired.keys() == idle


def test_each_pass_runs_alone():
    passes = {step["name"] for step in _core.get_steps() if step["name"].startswith("tfg-")}
    passes -= set(re.findall(r"tfg-[\w-]+", " ".join([*ALONE.values(), *THROUGH_TF.values()])))
    passes.remove("tfg-lowering-marks")  # Only a name for `skip`.
    # These are a part of every variant, or of `fuse`.
    passes -= {"tfg-lift-graph-to-func", "tfg-lower-func-to-graph", "tfg-cut-feeds", "tfg-remapper"}
    # These are meant to change what a graph computes or takes, or need a checkpoint.
    assert passes == {
        *("tfg-compress-weights", "tfg-strip-debug", "tfg-pin-inputs"),
        *("tfg-set-input-shapes", "tfg-freeze-variables", "tfg-constants-to-variables"),
    }


def test_a_seed_gives_one_graph():
    assert (
        generate_model_case(7)[0].graph
        == generate_model_case(7)[0].graph
        != generate_model_case(8)[0].graph
    )


def compare(original, rewritten, x):
    before, after = (
        build(lambda f=f: tf.identity(f(tf.placeholder(tf.float32, None, "x")), "y"))
        for f in (original, rewritten)
    )
    model_case = ModelCase(before, ["y:0"], [({"x:0": np.float32(x)}, ["y:0"])])
    return Checker(model_case, model_case.outcomes(before)).compare(after, is_loose=False)


@pytest.mark.parametrize(
    ("original", "rewritten", "x"),
    [
        (lambda x: x * 0, tf.zeros_like, [1, np.inf]),
        (lambda x: 1 - x + 1e-9, lambda x: (1 + 1e-9) - x, [1, 2]),
        (lambda x: 1 / (x + 0), lambda x: 1 / x, [-0.0]),
        (lambda x: tf.argmin(tf.nn.relu(x)), tf.argmin, [-1, -2]),
        (lambda x: x @ [[2.0], [3.0]], lambda x: x @ [[2.0], [3.001]], [[1, 1]]),
        (lambda x: x * [1, 1], lambda x: x, [3]),
    ],
)
def test_wrong_rewrite_is_found(original, rewritten, x):
    assert compare(original, rewritten, x)[0] == "differs"


def test_rounding_is_no_fault_even_if_a_floor_magnifies_it():
    def scaled(factor):
        return lambda x: tf.floor(x * factor)

    assert compare(scaled(1.0), scaled(1 - 2.0**-23), [1, 2.5]) is None
    assert compare(scaled(1.0), scaled(0.999), [1.0001, 2.5])[0] == "differs"


def test_shrinker_keeps_only_what_the_fault_needs():
    def find(model_case, variant):
        """As if a pass turned each Sub into a sum."""
        wrong = tf.GraphDef.FromString(model_case.graph.SerializeToString())
        for node in wrong.node:
            node.op = "AddV2" if node.op == "Sub" else node.op
        try:
            problem = Checker(model_case, model_case.outcomes(model_case.graph)).compare(
                wrong, False
            )
        except TypeError, ValueError:
            return None
        return problem and Fault(variant, *problem)

    model_cases = (generate_model_case(seed)[0] for seed in range(90))
    model_case = next(
        s
        for s in model_cases
        if len(s.graph.node) > 20
        and not s.graph.library.function
        and "Merge" not in count_ops(s.graph)
        and find(s, "")
    )
    small, _ = shrink(model_case, find(model_case, ""), find)
    assert count_ops(small.graph)["Sub"] == 1
    assert len(small.graph.node) <= 3
