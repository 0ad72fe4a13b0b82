"""The shapes that rules may assume inside functions and loops."""

import numpy as np
import pytest
import tensorflow.compat.v1 as tf
import tfgopt
from graphs import assert_same_results, build, count_ops


@pytest.mark.parametrize("v1_control_flow", [True, False])
@pytest.mark.parametrize("grows", [True, False])
def test_size_of_a_loop_variable_folds_only_if_it_never_changes(grows, v1_control_flow):
    def body(total, items):
        return total + tf.size(items), tf.concat([items, items], 0) if grows else -items

    def model():
        start = [0, tf.placeholder(tf.float32, [2], "x")]
        shapes = [tf.TensorShape([]), tf.TensorShape([None])]
        tf.identity(tf.while_loop(lambda total, _: total < 9, body, start, shapes)[0], "y")

    before = build(model, v1_control_flow)
    after = tfgopt.optimize(before, outputs=["y"])
    assert count_ops(after)["Size"] == grows
    assert_same_results(before, after, ["y:0"], {"x:0": [1, 2]})


@pytest.mark.parametrize("second", [2, 3])
def test_function_assumes_only_what_all_its_callers_pass(second):
    @tf.function(
        input_signature=[tf.TensorSpec([None])],
        autograph=False,
        experimental_attributes={"_noinline": True},
    )
    def size(x):
        return tf.size(x)

    def model():
        x, z = tf.placeholder(tf.float32, [2], "x"), tf.placeholder(tf.float32, [second], "z")
        tf.stack([size(x), size(z)], name="y")

    before = build(model)
    after = tfgopt.optimize(before, outputs=["y"])
    assert count_ops(after)["Size"] == (second != 2)
    assert_same_results(before, after, ["y:0"], {"x:0": np.ones(2), "z:0": np.ones(second)})


def test_loop_that_changes_a_rank_says_so():
    """TensorFlow would take the result for a scalar, once folding shows that the start is one."""

    def model():
        start = tf.placeholder_with_default(1.0, None, "x")
        shapes = [tf.TensorShape([]), tf.TensorShape(None)]
        _, grown = tf.while_loop(
            lambda i, _: i < 1, lambda i, v: (i + 1, [v, v] * tf.ones(2)), [0, start], shapes
        )
        tf.raw_ops.Softmax(logits=grown, name="y")

    before = build(model, v1_control_flow=False)
    for node in before.node:
        node.attr.pop("output_shapes", None)
        node.attr.pop("_output_shapes", None)
    after = tfgopt.optimize(before, outputs=["y"], set={"x": 1.0}, skip=["simplify-loops"])
    assert_same_results(before, after, ["y:0"])
