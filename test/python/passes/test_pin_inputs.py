import numpy as np
import pytest
import tensorflow.compat.v1 as tf
import tfgopt
from commands import EXAMPLE, command
from graphs import build, count_ops, run


def make_constant(dtype, shape, value):
    graph = build(lambda: tf.identity(tf.placeholder(dtype, shape, "x"), "y"))
    return tfgopt.optimize(graph, outputs=["y"], set={"x": value})


@pytest.mark.parametrize(
    ("dtype", "shape", "value"),
    [
        (tf.bool, [], False),
        (tf.bool, [9], True),
        (tf.bool, None, [True, False]),
        (tf.int8, [], -128),
        (tf.int32, [None, 2], np.array([[1, 2], [3, 4]])),
        (tf.int64, [], -(2**63)),
        (tf.uint64, [], 2**64 - 1),
        (tf.float16, [], 0.1),
        (tf.bfloat16, [2], [1, 2.5]),
        (tf.float32, [2, 3], 1),
        (tf.float32, [None], []),
        (tf.float32, [], float("nan")),
        (tf.float64, [], -float("inf")),
        (tf.float64, [], 0.1),
        (tf.string, [], 'a "b"=[c]'),
        (tf.string, [3], "same"),
        (tf.string, [2], ["é", ""]),
    ],
)
def test_value_reaches_the_output(dtype, shape, value):
    after = make_constant(dtype, shape, value)
    assert "Placeholder" not in count_ops(after)
    fed = np.broadcast_to(value, shape) if shape and None not in shape else value
    expected = run(build(lambda: tf.placeholder(dtype, shape, "x")), "x:0", {"x:0": fed})
    if dtype == tf.string:
        expected = np.char.encode(np.array(fed), "utf-8").astype(object)
    actual = np.asarray(run(after, "y:0"))
    assert actual.shape == np.shape(expected)
    np.testing.assert_array_equal(actual, expected)


@pytest.mark.parametrize(
    ("dtype", "shape", "value", "message"),
    [
        (tf.bool, [], 2, "not a scalar or list"),
        (tf.int8, [], 128, "not a scalar or list"),
        (tf.uint64, [], -1, "not a scalar or list"),
        (tf.int32, [], 1.5, "not a scalar or list"),
        (tf.float16, [], 1e5, "not a scalar or list"),
        (tf.float32, [], "one", "not a scalar or list"),
        (tf.float32, None, [[1], [2, 3]], "not a scalar or list"),
        (tf.complex64, [], 1, "not a scalar or list"),
        (tf.float32, [], [1, 2], "its shape is"),
        (tf.float32, [None], 1, "its shape is"),
    ],
)
def test_value_that_does_not_fit(dtype, shape, value, message):
    with pytest.raises(tfgopt.PassError, match=f"node 'x': cannot be set to .*{message}"):
        make_constant(dtype, shape, value)


def test_python_value_with_no_text_form():
    with pytest.raises(TypeError, match="bools or strings, not to 1j"):
        make_constant(tf.complex64, [], 1j)


@pytest.mark.parametrize("level", ["[", "[\n", "[1,", '["]",', '{"a":'])
def test_deeply_nested_value_is_refused(level, tmp_path):
    assignment = "image=" + level * 1_000_000
    done = command("optimize", EXAMPLE, "-o", tmp_path / "out.pb", "--set", assignment, status=1)
    assert "not a scalar or list" in done.stderr


def test_brackets_in_a_string_do_not_nest():
    text = '"' + "[" * 300
    assert run(make_constant(tf.string, [1], [text]), "y:0") == [text.encode()]


def test_inner_tensor_is_filled_to_its_shape():
    def model():
        x = tf.placeholder(tf.float32, [3], "x")
        tf.reduce_sum(tf.exp(x, "inner"), name="y")

    assert run(tfgopt.optimize(build(model), outputs=["y"], set={"inner": 2}), "y:0") == 6


def test_variable_can_be_set_unless_a_write_runs():
    def model():
        step = tf.Variable(0, name="step", use_resource=False)
        tf.assign_add(step, 1, name="next")
        tf.negative(step, "y")

    graph = build(model)
    assert run(tfgopt.optimize(graph, outputs=["y"], set={"step": 4}), "y:0") == -4
    with pytest.raises(tfgopt.PassError, match="'next' needs it to be a variable"):
        tfgopt.optimize(graph, outputs=["next"], set={"step": 4})


def test_dropout_that_keeps_everything_goes():
    def model():
        x, keep = tf.placeholder(tf.float32, [None], "x"), tf.placeholder(tf.float32, [], "keep")
        mask = tf.floor(keep + tf.random.uniform(tf.shape(x)))
        tf.negative(tf.div(x, keep) * mask, "y")

    graph = build(model)
    assert "RandomUniform" in count_ops(tfgopt.optimize(graph))
    after = tfgopt.optimize(graph, set={"keep": 1})
    assert count_ops(after) == {"Placeholder": 1, "Neg": 1}
    assert run(after, "y:0", {"x:0": [2]}) == [-2]
