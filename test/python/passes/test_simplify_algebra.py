import numpy as np
import pytest
import tensorflow.compat.v1 as tf

from .rule_cases import EDGE_VALUES, check, in_loop, sample, table

X = EDGE_VALUES
XY = [X[:, None], X]
INTS = np.int32([0, -1, 7, 2**31 - 1, -(2**31)])


@table(
    neutral_elements=(lambda x: (1 * x / 1 + 0 - 0) ** 1, X, ""),
    zero_bias=(lambda x: tf.nn.bias_add(x, [0.0]), X[:, None], ""),
    neutral_booleans=(lambda x: (x > 0) & True | False, X, "Greater"),
    absorbed_integer=(lambda x: x * 0, INTS, ""),
    absorbed_boolean=(lambda x: (x > 0) | True, X, ""),
    zero_minus=(lambda x: 0 - x, X, "Neg"),
    times_minus_one=(lambda x: x * -1, INTS, "Neg"),
    one_over=(lambda x: 1 / x, np.float64(X), "Reciprocal"),
    involution=(lambda x: tf.bitwise.invert(tf.bitwise.invert(x)), INTS, ""),
    repeated_op=(lambda x: tf.floor(tf.floor(x)), X, "Floor"),
    relu_of_non_negative=(lambda x: tf.nn.relu(tf.exp(x) + 2), X, "Exp AddV2"),
    relu6=(lambda x: tf.maximum(tf.minimum(tf.nn.relu(x), 6), 0), X, "Relu6"),
    even_op=(lambda x: tf.square(-tf.abs(x)), X, "Square"),
    plus_negation=(lambda x, y: -y + x, XY, "Sub"),
    minus_negation=(lambda x, y: x - -y, XY, "Add"),
    negated_product=(lambda x: -(x * 3), X, "Mul"),
    negation_minus_constant=(lambda x: -x - 3, X, "Sub"),
    negated_difference=(lambda x, y: -(x - y), XY, "Sub"),
    negated_sum=(lambda x: -(x + 3), X, "Sub"),
    integer_sums=(lambda x: 4 - (5 - (x - 3)) + 9, INTS, "Add"),
    scales=(lambda x: x * 2 * 3, X, "Mul"),
    square=(lambda x: x * x, X, "Square"),
    squared_difference=(lambda x, y: tf.square(x - y), XY, "SquaredDifference"),
    cube=(lambda x: x**3, X, "Square Mul"),
    fourth_power=(lambda x: x**4, INTS[:3], "Square Square"),
    inverse_power=(lambda x: x**-1, np.float64(X), "Reciprocal"),
    not_equal=(lambda x, y: ~tf.equal(x, y), XY, "NotEqual"),
    not_less=(lambda x: ~(x < 7), INTS, "GreaterEqual"),
    casts=(lambda x: tf.cast(tf.cast(x, tf.float64), tf.half), X, "Cast"),
    cast_and_back=(lambda x: tf.cast(tf.cast(x, tf.float64), tf.int32), INTS, ""),
    bitcasts=(lambda x: tf.bitcast(tf.bitcast(x, tf.int32), tf.uint8), X, "Bitcast"),
    bitcast_and_back=(lambda x: tf.bitcast(tf.bitcast(x, tf.uint8), tf.float32), X, ""),
    lone_sum=(lambda x: tf.raw_ops.AddN(inputs=[x]), X, ""),
)
def test_rule(case):
    check(*case, tolerance=1e-6)


@table(
    zero_that_broadcasts=(lambda x: x + [[0.0], [0.0]], X, "AddV2"),  # noqa: RUF005
    power_that_broadcasts=(lambda x: x ** [2.0, 2.0], np.float32(3), "Pow"),
    zero_before_division=(lambda x: 2 / (x + 0), X, "AddV2 RealDiv"),
    difference_before_division=(lambda x, y: 2 / -(x - y), XY, "Sub Neg RealDiv"),
    scales_that_overflow=(lambda x: x * 2.0**127 * 2.0**-127, X, "Mul Mul"),
    narrowing_cast=(lambda x: tf.cast(tf.cast(x, tf.float32), tf.int64), INTS, "Cast Cast"),
    denormal_to_bool=(
        lambda x: tf.cast(tf.cast(x, tf.float64), tf.bool),
        np.array([1e-40, 1], tf.bfloat16.as_numpy_dtype),
        "Cast Cast",
    ),
    strings=(lambda x: x + "a" + "b", np.array(["x"], object), "Add Add"),
    relu_of_pooled_nan=(
        lambda x: tf.nn.relu(tf.nn.max_pool2d(tf.abs(x), 2, 1, "VALID")),
        np.full((1, 2, 2, 1), np.nan, np.float32),
        "Abs MaxPool Relu",
    ),
)
def test_guard(case):
    check(*case)


@table(
    times_zero=(lambda x: x * 0, "Mul", ""),
    reciprocals=(lambda x: tf.reciprocal(tf.reciprocal(x)), "Reciprocal Reciprocal", ""),
    one_over=(lambda x: 1 / x, "RealDiv", "Reciprocal"),
    inverse_power=(lambda x: x**-1, "Pow", "Reciprocal"),
    sums=(lambda x: x + 2 + 3, "AddV2 AddV2", "Add"),
    root=(lambda x: x**0.5, "Pow", "Sqrt"),
    not_less=(lambda x: ~(x < 1), "Less LogicalNot", "GreaterEqual"),
    log_softmax=(lambda x: tf.log(tf.nn.softmax(x)), "Softmax Log", "LogSoftmax"),
)
def test_rule_that_needs_fast_math(case):
    model, kept, rewritten = case
    check(model, X, kept)
    check(model, np.abs(sample(8)), rewritten, fast_math=True, tolerance=1e-6)


@pytest.mark.parametrize("dtype", [tf.half, tf.bfloat16, tf.float64])
def test_new_ops_have_kernels(dtype):
    def model(x):
        return 1 / x, x * -1, tf.square(x - 2), x**3, x - -tf.floor(x), tf.minimum(tf.nn.relu(x), 6)

    x = np.array([1, -2, 4], dtype.as_numpy_dtype)
    check(model, x, "Reciprocal Neg SquaredDifference Square Mul Floor Add Relu6")


def test_new_constant_in_a_loop():
    check(in_loop(lambda v: -(v * 2 * 3)), X, {"Mul": 1, "Neg": 0})


def test_copy_of_a_ref_variable_is_taken_before_the_write():
    def model(x):
        variable = tf.raw_ops.VariableV2(shape=x.shape, dtype=x.dtype)
        copy = tf.assign(variable, x + 1) * 1
        with tf.control_dependencies([copy]):
            written = tf.assign_add(variable, x)
        with tf.control_dependencies([written]):
            return tf.sin(copy)

    check(model, sample(3), {"Mul": 1})


@pytest.mark.parametrize("is_resource", [False, True])
def test_sign_of_zero_is_followed_through_a_variable(is_resource):
    def model(x):
        variable = tf.Variable(X, use_resource=is_resource)
        with tf.control_dependencies([variable.assign(x + 0, read_value=False)]):
            return 1 / variable.read_value()

    check(model, X, {"AddV2": 1})


def test_fetched_node_inside_a_pattern_keeps_its_value():
    def model(x):
        inner = x * 2
        return inner, inner * 3, tf.negative(-inner)

    check(model, X, "Mul Mul")


def test_skip():
    check(lambda x: x * x * 1, X, "Mul", skip=["use-square"])
