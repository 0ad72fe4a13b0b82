"""Mistakes that other graph optimizers have made."""

import numpy as np
import pytest
import tensorflow.compat.v1 as tf
import tfgopt
from graphs import assert_same_results, build, count_ops, nodes_by_name, run, session

from .rule_cases import EDGE_VALUES, check, sample

IMAGE = sample(2, 5, 5, 3)


def batch_norm(x, channels, data_format="NHWC"):
    gamma, beta, mean, variance = (sample(channels, seed=seed) for seed in range(4))
    return tf.nn.fused_batch_norm(
        x, gamma, beta, mean, np.abs(variance), data_format=data_format, is_training=False
    )[0]


def test_float_times_zero_keeps_nan():
    check(lambda x: x * 0, EDGE_VALUES, "Mul")


def test_integer_times_zero_has_the_broadcast_shape():
    check(lambda x: x * np.zeros((2, 3), np.int32), np.int32([1, 2, 3]), "")
    check(lambda x: x * np.zeros((2, 1), np.int32), np.int32([1, 2, 3]), "Mul")


def test_epsilon_is_not_regrouped():
    check(lambda x: tf.log(1 - x + 1e-9), np.float32([1, 0.5]), "Sub AddV2 Log")


@pytest.mark.parametrize("op", ["Relu", "Relu6", "Floor", "Ceil", "Sign"])
def test_op_that_makes_ties_stays_under_arg_min(op):
    def model(x):
        return tf.argmin(getattr(tf.raw_ops, op)(**{"features" if "Relu" in op else "x": x}))

    check(model, np.float32([-1.2, -1.8, 3]), f"{op} ArgMin")


def test_only_exact_inverses_cancel():
    check(lambda x: tf.reciprocal(tf.reciprocal(x)), sample(64), "Reciprocal Reciprocal")
    check(lambda x: tf.negative(-x), EDGE_VALUES, "")


def test_mean_is_subtracted_before_the_product():
    mean = np.float32([1.7e9, 1.6e9])
    check(lambda x: (x - mean) @ sample(2, 3), mean + np.float32([[128, 256]]), "Sub MatMul")


def test_shift_stays_before_a_padded_convolution():
    def model(x):
        return tf.nn.conv2d(x - 5, sample(3, 3, 3, 2), 1, "SAME")

    check(model, IMAGE, "Sub Conv2D", fast_math=True)


@pytest.mark.parametrize(("producer", "shapes"), [(21, 1), (22, 0)])
def test_empty_shape_of_an_old_placeholder_is_unknown(producer, shapes):
    before = build(lambda: tf.raw_ops.Shape(input=tf.placeholder(tf.float32, [], "x"), name="y"))
    before.versions.producer = producer
    after = tfgopt.optimize(before, inputs=["x"], outputs=["y"])
    assert count_ops(after)["Shape"] == shapes
    assert_same_results(before, after, ["y:0"], {"x:0": IMAGE if shapes else 1})


def test_random_op_is_not_a_constant():
    before = build(lambda: tf.raw_ops.RandomUniform(shape=[16], dtype=tf.float32, name="y"))
    after = tfgopt.optimize(before, outputs=["y"])
    with session(after) as running:
        assert (running.run("y:0") != running.run("y:0")).any()


def test_huge_results_are_not_written_out():
    check(lambda x: x + tf.tile([1.0, 2.0], [500_000]), np.float32(1), "Tile AddV2")
    check(lambda x: x + tf.fill([1_000_000], 2.0), np.float32(1), "Fill AddV2")


def test_huge_weights_fold_when_the_old_ones_die():
    weights = sample(1_000_000)
    after = check(lambda x: x + tf.constant(weights) * 3, np.float32(1), "AddV2")
    assert after.ByteSize() < weights.nbytes + 1000


@pytest.mark.parametrize("batch", [0, 3])
def test_flattening_keeps_the_batch_dynamic(batch):
    def model(x):
        return tf.reshape(x, [tf.shape(x)[0], -1], "y")

    after = nodes_by_name(check(model, sample(batch, 1, 1, 1536), "Reshape", dynamic=True))
    assert tf.make_ndarray(after[after["y"].input[1]].attr["value"].tensor).tolist() == [-1, 1536]


@pytest.mark.parametrize(("fuse", "ops"), [(False, "MatMul BiasAdd"), (True, "_FusedMatMul")])
def test_bias_of_rank_two_becomes_a_vector(fuse, ops):
    check(lambda x: x @ sample(4, 6) + sample(1, 6), sample(3, 4), ops, fuse=fuse, tolerance=1e-6)


def test_channels_first_batch_norm_gives_a_channels_first_bias():
    def model(x):
        y = tf.nn.conv2d(x, sample(3, 3, 5, 5), 1, "SAME", data_format="NCHW")
        return batch_norm(y, 5, "NCHW")

    x = sample(2, 5, 5, 5)
    try:
        run(build(lambda: tf.identity(model(tf.constant(x)), "y")), "y:0")
    except tf.errors.UnimplementedError, tf.errors.InvalidArgumentError:
        pytest.skip("this build of TensorFlow has no channels-first convolution on the CPU")
    check(model, x, "Conv2D BiasAdd", tolerance=1e-5)


def test_training_batch_norm_stays_and_the_rest_is_optimized():
    def model(x):
        y = tf.nn.conv2d(x, sample(3, 3, 3, 2), 1, "SAME")
        return tf.nn.fused_batch_norm(y, sample(2), sample(2), is_training=True)[0] * 1

    check(model, IMAGE, "Conv2D FusedBatchNormV3")


@pytest.mark.parametrize("after_layer", [lambda y: y * sample(6), lambda y: batch_norm(y, 6)])
def test_depthwise_multiplier_orders_the_channels(after_layer):
    def model(x):
        return after_layer(tf.nn.depthwise_conv2d_native(x, sample(3, 3, 3, 2), [1] * 4, "SAME"))

    check(model, IMAGE, {"Mul": 0, "FusedBatchNormV3": 0}, tolerance=1e-5)


def test_zero_padding_stays_before_a_max_pool():
    def model(x):
        return tf.nn.max_pool2d(tf.pad(x, [[0, 0], [1, 1], [1, 1], [0, 0]]), 3, 1, "VALID")

    check(model, -np.abs(IMAGE), "Pad MaxPool")


def old_dropout(x, p):
    return tf.div(x, p) * tf.floor(p + tf.random.uniform(tf.shape(x)))


def new_dropout(x, p):
    return tf.nn.dropout(x, keep_prob=p)


@pytest.mark.parametrize("dropout", [old_dropout, new_dropout])
@pytest.mark.parametrize("shape", [[8], [None], None])
def test_dropout_is_removed_only_with_a_constant_input(dropout, shape):
    def model():
        x, p = tf.placeholder(tf.float32, shape, "x"), tf.placeholder(tf.float32, [], "p")
        tf.identity(dropout(x, p), "y")

    before = build(model)
    with_constant = tfgopt.optimize(before, outputs=["y"], set={"p": 1})
    assert count_ops(with_constant) == {"Placeholder": 1, "Identity": 1}
    np.testing.assert_array_equal(run(with_constant, "y:0", {"x:0": EDGE_VALUES}), EDGE_VALUES)
    free = tfgopt.optimize(before, outputs=["y"])
    for graph in (before, free):
        (draw,) = (node for node in graph.node if node.op == "RandomUniform")
        draw.attr["seed"].i = 1
    expected, actual = (
        run(graph, "y:0", {"x:0": np.ones(8), "p:0": 0.5}) for graph in (before, free)
    )
    assert set(expected) == {0, 2}
    np.testing.assert_array_equal(actual, expected, strict=True)


def test_assignment_may_change_the_shape_of_a_resource_variable():
    def model(x):
        handle = tf.raw_ops.VarHandleOp(dtype=tf.float32, shape=[2], shared_name="v")
        with tf.control_dependencies([tf.raw_ops.AssignVariableOp(resource=handle, value=x)]):
            value = tf.raw_ops.ReadVariableOp(resource=handle, dtype=tf.float32)
        return tf.raw_ops.Shape(input=value)

    check(model, sample(3), {"Shape": 1}, dynamic=True)


def test_text_of_a_zero_keeps_its_sign():
    check(lambda x: tf.strings.as_string(x + 0.0), EDGE_VALUES, "AddV2 AsString")


def test_checks_are_stripped_beside_an_op_that_works_in_place():
    def model(x):
        return tf.raw_ops.InplaceAdd(x=tf.check_numerics(x, "bad") * 2, i=[0], v=[[1.0, 2.0]])

    check(model, sample(1, 2), "Mul InplaceAdd", strip_debug=True)
