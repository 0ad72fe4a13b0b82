import numpy as np
import pytest
import tensorflow.compat.v1 as tf
import tfgopt
from graphs import assert_same_results, build, count_ops, nodes_by_name, run, session


def model():
    x = tf.placeholder(tf.float32, [None, None], "x")
    tf.multiply(x, tf.cast(tf.shape(x)[1], tf.float32), "y")


def test_given_size_folds_and_the_batch_stays_dynamic():
    before = build(model)
    after = tfgopt.optimize(before, input_shapes={"x": [None, 3]})
    assert "Shape" not in count_ops(after)
    with session(after) as running:
        assert running.graph.get_tensor_by_name("x:0").shape.as_list() == [None, 3]
    assert_same_results(before, after, ["y:0"], {"x:0": np.ones((5, 3))})


def test_old_output_shapes_do_not_contradict_the_new_shape():
    before = build(model)
    for name in "xy":
        shapes = nodes_by_name(before)[name].attr["_output_shapes"].list.shape
        shapes.append(tf.TensorShape([1, 3]).as_proto())
    after = tfgopt.optimize(before, input_shapes={"x": [2, 3]})
    assert run(after, "y:0", {"x:0": np.ones((2, 3))}).sum() == 18


def test_wrong_rank():
    with pytest.raises(tfgopt.PassError, match=r"which \[1,2,3\] contradicts"):
        tfgopt.optimize(build(model), input_shapes={"x": [1, 2, 3]})
