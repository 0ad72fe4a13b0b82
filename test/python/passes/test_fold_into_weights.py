import numpy as np
import pytest
import tensorflow.compat.v1 as tf
import tfgopt
from graphs import assert_same_results, build, count_ops

from .rule_cases import check, in_loop, sample, table

X = sample(2, 5, 5, 4)
M = sample(3, 4)
W = sample(4, 6)
SCALE, SHIFT = sample(6, seed=1), sample(6, seed=2)


def conv(x, padding="SAME", inputs=4):
    return tf.nn.conv2d(x, sample(3, 3, inputs, 6), 1, padding)


def depthwise(x, padding="SAME"):
    return tf.nn.depthwise_conv2d_native(x, sample(3, 3, 4, 2), [1] * 4, padding)


def batch_norm(x):
    gamma, beta, mean, variance = (sample(int(x.shape[-1]), seed=seed) for seed in range(4))
    return tf.raw_ops.FusedBatchNormV3(
        x=x,
        scale=gamma,
        offset=beta,
        mean=mean,
        variance=np.abs(variance),
        is_training=False,
        data_format="NHWC" if len(x.shape) == 4 else "NDHWC",
    )[0]


CONVOLUTIONS = {
    "conv": (conv, X, "Conv2D"),
    "depthwise": (depthwise, X, "DepthwiseConv2dNative"),
    "transposed": (
        lambda x: tf.nn.conv2d_transpose(x, sample(3, 3, 6, 4), [2, 10, 10, 6], 2),
        X,
        "Conv2DBackpropInput",
    ),
    "volume": (
        lambda x: tf.nn.conv3d(x, sample(2, 3, 3, 4, 6), [1] * 5, "SAME"),
        X[None],
        "Conv3D",
    ),
    "transposed_volume": (
        lambda x: tf.nn.conv3d_transpose(x, sample(2, 3, 3, 6, 4), [1, 2, 5, 5, 6], 1),
        X[None],
        "Conv3DBackpropInputV2",
    ),
}
PRODUCTS = {
    "matmul": (lambda x: x @ W, M, "MatMul"),
    "transposed_weights": (lambda x: tf.matmul(x, W.T, transpose_b=True), M, "MatMul"),
    "batched": (lambda x: tf.raw_ops.BatchMatMulV2(x=x, y=W), X, "BatchMatMulV2"),
}


@table(**CONVOLUTIONS, grouped=(lambda x: conv(x, inputs=2), X, "Conv2D"))
def test_batch_norm(case):
    layer, x, op = case
    check(lambda x: batch_norm(layer(x)), x, f"{op} BiasAdd", tolerance=1e-5)


@table(**CONVOLUTIONS, **PRODUCTS)
def test_scales_and_shifts_around_a_layer(case):
    layer, x, op = case

    def model(x):
        y = layer(x * sample(4) / 3)
        a, b, c, d = (sample(int(y.shape[-1]), seed=seed) for seed in range(4))
        return (tf.nn.bias_add(y, a) * b - c) / d + 2

    check(model, x, f"{op} BiasAdd", tolerance=1e-5)


@pytest.mark.parametrize("scales", [True, False])
def test_global_batch_norm(scales):
    def model():
        x = conv(tf.placeholder(tf.float32, X.shape, "x"))
        tf.raw_ops.FusedBatchNorm(
            x=x, scale=SHIFT, offset=np.abs(SCALE), mean=SCALE, variance=-SHIFT, name="y"
        )

    # Python can no longer make this op, and only old graphs may hold it.
    before = build(model)
    before.versions.producer = 8
    node = before.node[-1]
    node.op = "BatchNormWithGlobalNormalization"
    for name in set(node.attr) - {"T"}:
        del node.attr[name]
    node.attr["variance_epsilon"].f = 1e-3
    node.attr["scale_after_normalization"].b = scales
    after = tfgopt.optimize(before, outputs=["y"])
    assert count_ops(after)[node.op] == 0
    assert_same_results(before, after, ["y:0"], {"x:0": X}, tolerance=1e-5)


def test_scale_of_attention_scores():
    def model(x, keys):
        return (
            tf.transpose(tf.reshape(tf.nn.bias_add(x @ W, SHIFT), [3, 2, 3]), [1, 0, 2]) @ keys / 8
        )

    check(model, [M, sample(2, 3, 3)], {"RealDiv": 0}, tolerance=1e-5)


@table(
    matmul=(lambda x: (x - sample(4)) @ W, M, "MatMul"),
    conv=(lambda x: conv(x + sample(4), "VALID"), X, "Conv2D"),
    grouped=(lambda x: conv(x + 3, "VALID", inputs=2), X, "Conv2D"),
    depthwise=(lambda x: depthwise(x + sample(4), "VALID"), X, "DepthwiseConv2dNative"),
)
def test_shift_before_a_layer_with_fast_math(case):
    model, x, op = case
    check(model, x, f"{op} BiasAdd", fast_math=True, tolerance=1e-5)


def shared_weights(x):
    weights = tf.constant(W)
    return x @ weights * SCALE, tf.abs(x) @ weights


def shared_output(x):
    y = tf.nn.bias_add(x @ W, SHIFT)
    return y, y * SCALE, y + SCALE


@table(
    shared_weights=(shared_weights, M, "MatMul Mul Abs MatMul"),
    shared_output=(shared_output, M, "MatMul BiasAdd Mul AddV2"),
    scale_of_rows=(lambda x: x @ W * sample(3, 1), M, "MatMul Mul"),
    scale_that_adds_a_dimension=(lambda x: x @ W * SCALE[None, None], M, "MatMul Mul"),
    scale_of_grouped_inputs=(lambda x: conv(x * sample(4), inputs=2), X, "Mul Conv2D"),
    half_overflow=(lambda x: x @ np.half(W * 100) * 1000, np.half(M / 1000), "MatMul Mul"),
    half_underflow=(lambda x: x @ np.half(W / 100) / 1000, np.half(M * 1000), "MatMul RealDiv"),
    negated_zero=(lambda x: 2 / (x @ W * -2), M * 0, "MatMul Mul RealDiv"),
    epsilon=(
        lambda x: tf.log(tf.nn.bias_add(x @ [[-1.0]], [1.0]) + 1e-9),
        np.float32([[1]]),
        "MatMul BiasAdd AddV2 Log",
    ),
)
def test_guard(case):
    check(*case)


def test_half_precision():
    def model(x):
        return batch_norm(tf.nn.conv2d(x, np.half(sample(3, 3, 4, 6)), 1, "SAME"))

    check(model, np.half(X), "Conv2D BiasAdd", tolerance=5e-3)


def test_shared_bias_keeps_its_value():
    def model(x):
        bias = tf.constant(SHIFT)
        return tf.nn.bias_add(x @ W, bias) * SCALE, tf.nn.bias_add(x @ -W, bias)

    check(model, M, {"Mul": 0}, tolerance=1e-5)


def test_in_a_loop():
    check(
        in_loop(lambda v: v @ sample(4, 4) * 3 + sample(4)),
        M,
        {"Mul": 0, "BiasAdd": 1},
        tolerance=1e-5,
    )


@pytest.mark.parametrize("taken", [True, False])
def test_in_a_branch(taken):
    def model(x, p):
        return tf.cond(p, lambda: batch_norm(conv(x)), lambda: conv(-x) + SHIFT)

    check(model, [X, taken], {"FusedBatchNormV3": 0, "BiasAdd": 2}, tolerance=1e-5)


@pytest.mark.parametrize("fed", ["weights", "product"])
def test_fed_node_is_not_folded_through(fed):
    def model():
        x = tf.placeholder(tf.float32, M.shape, "x")
        tf.identity(tf.matmul(x, tf.constant(W, name="weights"), name="product") * SCALE, "y")

    before = build(model)
    after = tfgopt.optimize(before, inputs=["x", fed], outputs=["y"])
    assert count_ops(after)["Mul"] == 1
    value = sample(4 if fed == "weights" else 3, 6, seed=9)
    assert_same_results(before, after, ["y:0"], {"x:0": M, f"{fed}:0": value})


def test_skip():
    check(lambda x: x @ W * SCALE + SHIFT, M, "MatMul AddV2", skip=["fold-shift"], tolerance=1e-5)


@pytest.mark.onednn
def test_scalar_shift_after_groups_of_unknown_number():
    def model(sizes, x):
        weights = sample(1, 1, 3, 4)
        return (
            tf.raw_ops.Conv2DBackpropInput(
                input_sizes=sizes, filter=weights, out_backprop=x, strides=[1] * 4, padding="SAME"
            )
            + 2
        )

    check(model, [np.int32([1, 2, 2, 6]), sample(1, 2, 2, 4)], "Conv2DBackpropInput AddV2")
