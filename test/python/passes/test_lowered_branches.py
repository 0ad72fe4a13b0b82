"""Deciding an If that TensorFlow lowers must run the same effects."""

import pytest
import tensorflow.compat.v1 as tf
import tfgopt
from google.protobuf import text_format
from graphs import assert_same_results, build, count_ops, session


@pytest.mark.parametrize(("where", "count"), [("unused output", 0), ("other branch's input", 1)])
def test_effect_runs_if_it_did(where, count):
    def model():
        counter = tf.Variable(0, name="counter", use_resource=True)
        x = tf.placeholder(tf.int32, [], "x")

        def bump():
            with tf.control_dependencies([counter.assign_add(1, read_value=False)]):
                return tf.identity(x)

        if where == "unused output":
            y = tf.cond(tf.constant(True), lambda: (bump(), -x), lambda: (x, x))[1]
        else:
            bumped = bump()
            y = tf.cond(tf.constant(True), lambda: -x, lambda: bumped)
        tf.identity(y, "y")

    before, read = build(model, v1_control_flow=False), "counter/Read/ReadVariableOp:0"
    for graph in (before, tfgopt.optimize(before, outputs=["y", "counter/Assign", read])):
        with session(graph) as running:
            running.run("counter/Assign")
            assert running.run("y:0", {"x:0": 1}) == -1
            assert running.run(read) == count


def test_call_of_the_taken_branch_does_not_clash_with_the_names_around_it():
    def model():
        x = tf.placeholder(tf.float32, [], "x")
        tf.exp(tf.cos(tf.cond(tf.constant(True), lambda: tf.sin(x), lambda: x), "outer"), "y")

    text = str(build(model, v1_control_flow=False)).replace("outer", "cond/Sin")
    before = text_format.Parse(text, tf.GraphDef())
    after = tfgopt.optimize(before, outputs=["y"], skip=["inline"])
    assert count_ops(after)["PartitionedCall"] == 1
    assert_same_results(before, after, ["y:0"], {"x:0": 1})
