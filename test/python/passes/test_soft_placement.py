"""A device that a function only prefers must not become one that the graph requires."""

import numpy as np
import pytest
import tensorflow.compat.v1 as tf
import tfgopt
from graphs import assert_same_results, build, count_ops
from values import assert_same_tensors

from .rule_cases import table

FEEDS = {"x:0": np.float32([1, 2]), "count:0": 2}


def run_with_hard_placement(graph_def):
    """Uses an empty ConfigProto, as Serving does. It is Grappler that places a call softly."""
    with tf.Graph().as_default(), tf.Session(config=tf.ConfigProto()) as session:
        tf.import_graph_def(graph_def, name="")
        return session.run("y:0", FEEDS)


def compute_on(device, x):
    with tf.device(device):
        return tf.sin(x)


def run_loop(device, x, count):
    def run_iteration(index, total):
        return index + 1, total + compute_on(device, x)

    return tf.while_loop(lambda index, _: index < count, run_iteration, [0, x])[1]


def run_conditional(device, x, count):
    return tf.cond(count > 0, lambda: compute_on(device, x), lambda: -x)


def build_model(model):
    def add_nodes():
        x, count = tf.placeholder(tf.float32, [2], "x"), tf.placeholder(tf.int32, [], "count")
        tf.identity(model(x, count), "y")

    return build(add_nodes, v1_control_flow=False)


def optimize_and_compare(before, **options):
    after = tfgopt.optimize(before, outputs=["y"], **options)
    assert_same_tensors(run_with_hard_placement(after), run_with_hard_placement(before))
    assert_same_results(before, after, "y:0", FEEDS)
    return count_ops(after)


@pytest.mark.parametrize("control_flow", ["functional", "v1"])
@pytest.mark.parametrize(("device", "call_count"), [("/CPU:0", 0), ("/GPU:0", 0), ("/GPU:1", 1)])
@table(plain=lambda device, x, _: compute_on(device, x), loop=run_loop, conditional=run_conditional)
def test_inlining_keeps_the_graph_placeable(case, device, call_count, control_flow):
    before = build_model(tf.function(lambda x, count: case(device, x, count), autograph=False))
    [call] = [node for node in before.node if node.op.endswith("PartitionedCall")]
    call.attr["config_proto"].s = tf.ConfigProto(allow_soft_placement=True).SerializeToString()
    assert optimize_and_compare(before, control_flow=control_flow)[call.op] == call_count


@pytest.mark.parametrize("control_flow", ["functional", "v1"])
@pytest.mark.parametrize("device", ["/GPU:0", "/GPU:1"])
@table(loop=run_loop, conditional=run_conditional)
def test_control_flow_that_tensorflow_does_not_lower_stays_placeable(case, device, control_flow):
    before = build_model(lambda x, count: case(device, x, count))
    for node in before.node:
        node.attr.pop("_lower_using_switch_merge", None)
    counts = optimize_and_compare(before, control_flow=control_flow)
    assert bool(counts["Switch"]) == (control_flow == "v1" and device == "/GPU:0")
