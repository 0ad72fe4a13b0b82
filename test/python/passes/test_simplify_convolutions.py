import numpy as np
import pytest
import tensorflow.compat.v1 as tf

from .rule_cases import check, in_loop, sample, table

X = sample(2, 8, 7, 4)
W = sample(3, 3, 4, 4)


def pad(x, *spatial):
    return tf.pad(x, [[0, 0], *spatial, [0, 0]])


def padding_of(graph):
    (padding,) = (node.attr["padding"].s for node in graph.node if "padding" in node.attr)
    return padding.decode()


@table(
    same=(W, [[1, 1], [1, 1]], 1, 1, "SAME"),
    even_filter=(sample(2, 2, 4, 4), [[0, 1], [0, 1]], 1, 1, "SAME"),
    even_filter_padded_in_front=(sample(2, 2, 4, 4), [[1, 0], [1, 0]], 1, 1, "EXPLICIT"),
    strided=(W, [[0, 1], [1, 1]], 2, 1, "SAME"),
    strided_and_centered=(W, [[1, 1], [1, 1]], 2, 1, "EXPLICIT"),
    dilated=(W, [[2, 2], [2, 2]], 1, 2, "SAME"),
    grouped=(sample(3, 3, 2, 6), [[2, 0], [0, 1]], 1, 1, "EXPLICIT"),
)
def test_pad_becomes_an_attribute(case):
    weights, paddings, stride, dilation, padding = case

    def model(x):
        return tf.nn.conv2d(pad(x, *paddings), weights, stride, "VALID", dilations=dilation)

    assert padding_of(check(model, X, "Conv2D", dynamic=True, tolerance=1e-5)) == padding


def test_padding_as_wide_as_the_filter_stays():
    def model(x):
        return tf.nn.conv2d(pad(x, [0, 0], [1, 3]), W, 2, "VALID")

    check(model, X, "Pad Conv2D", tolerance=1e-5)


@pytest.mark.parametrize(("before", "ops"), [(1, ""), (2, "Pad")])
def test_depthwise_and_3d_take_only_same_padding(before, ops):
    def depthwise(x):
        return tf.nn.depthwise_conv2d_native(pad(x, [before, 1], [1, 1]), W, [1] * 4, "VALID")

    def volume(x):
        return tf.nn.conv3d(pad(x, [0, 0], [before, 1], [1, 1]), W[None], [1] * 5, "VALID")

    check(depthwise, X, f"{ops} DepthwiseConv2dNative", tolerance=1e-5)
    check(volume, X[None], f"{ops} Conv3D", tolerance=1e-5)


@pytest.mark.parametrize("padding", ["SAME", "VALID"])
@pytest.mark.parametrize("rate", [2, 3])
def test_space_to_batch_becomes_dilation(rate, padding):
    def model(x):
        return tf.nn.with_space_to_batch(
            x, [rate, rate], padding, lambda v, _, p: tf.nn.conv2d(v, W, 1, p), W.shape
        )

    assert padding_of(check(model, X, "Conv2D", dynamic=True, tolerance=1e-5)) == padding


def padded_convolution(x, weights=W):
    return tf.nn.conv2d(pad(x, [1, 1], [1, 1]), weights, 1, "VALID")


def test_unknown_filter_needs_fast_math():
    check(padded_convolution, [X, np.where(W > 1.9, np.inf, W)], "Pad Conv2D")
    check(padded_convolution, [X, W], "Conv2D", fast_math=True, tolerance=1e-5)


def test_in_a_loop():
    check(in_loop(padded_convolution), X, {"Pad": 0}, tolerance=1e-5)


def test_skip():
    check(padded_convolution, X, "Pad Conv2D", skip=["pad-in-convolution"])


@pytest.mark.parametrize("padding", ["SAME", "VALID"])
@pytest.mark.parametrize("inner", [4, 2], ids=["plain", "grouped"])
def test_pool_goes_before_a_pointwise_convolution(inner, padding):
    def model(x):
        return tf.nn.avg_pool2d(tf.nn.conv2d(x, sample(1, 1, inner, 64), 1, "SAME"), 3, 2, padding)

    x = X.copy()
    x[0, 0, 0, 0], x[0, 1, 1, 0], x[1, 4, 4, 1] = np.inf, -np.inf, np.inf
    after = check(model, x, "AvgPool Conv2D", dynamic=True, tolerance=1e-5)
    assert [node.op for node in after.node if "padding" in node.attr] == ["AvgPool", "Conv2D"]
