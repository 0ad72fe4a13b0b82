import pytest
import tensorflow.compat.v1 as tf
from graphs import assert_same_results, build, count_ops, nodes_by_name, run, run_pass

PASS = "tfg-remove-identities"


def test_chain_goes_but_the_fetched_name_stays():
    def model():
        x = tf.placeholder(tf.float32, [None], "x")
        a, b = tf.identity_n([tf.stop_gradient(tf.identity(x)), tf.constant(2.0)])
        tf.identity(a - b, "y")

    before = build(model)
    after = run_pass(before, PASS, ["y"])
    assert count_ops(after) == {"Placeholder": 1, "Const": 1, "Sub": 1, "Identity": 1}
    assert_same_results(before, after, ["y:0"], {"x:0": [1, 5]})


@pytest.mark.parametrize("flag", [False, True])
def test_constant_stays_in_its_branch_of_a_switch(flag):
    def model():
        otherwise, then = tf.raw_ops.Switch(data=3.0, pred=tf.placeholder(tf.bool, [], "p"))
        with tf.control_dependencies([tf.identity(then, "pivot")]):
            seven = tf.constant(7.0, name="seven")
        tf.raw_ops.Merge(inputs=[-tf.identity(otherwise, "extra"), seven], name="y")

    before = build(model)
    after = run_pass(before, PASS, ["y"])
    assert "extra" not in nodes_by_name(after)
    assert nodes_by_name(after)["seven"].input == ["^pivot"]
    assert_same_results(before, after, ["y:0", "y:1"], {"p:0": flag})


@pytest.mark.parametrize("trips", [0, 3])
def test_constant_stays_in_its_loop(trips):
    def model():
        n = tf.placeholder(tf.int32, [], "n")

        def body(i):
            return tf.identity(i, "extra") + tf.constant(2, name="step")

        tf.identity(tf.while_loop(lambda i: i < n, body, [0], name="w"), "y")

    before = build(model)
    after = run_pass(before, PASS, ["y"])
    assert "w/extra" not in nodes_by_name(after)
    assert nodes_by_name(after)["w/step"].input == ["^w/Identity"]
    assert_same_results(before, after, ["y:0"], {"n:0": trips})


def test_users_inherit_an_assertion():
    def model():
        x = tf.placeholder(tf.float32, [], "x")
        with tf.control_dependencies([tf.raw_ops.Assert(condition=x > 0, data=["too low"])]):
            checked = tf.identity(x)
        tf.negative(checked, "y")

    before = build(model)
    after = run_pass(before, PASS, ["y"])
    assert "Identity" not in count_ops(after)
    assert_same_results(before, after, ["y:0"], {"x:0": 1})
    with pytest.raises(tf.errors.InvalidArgumentError, match="too low"):
        run(after, "y:0", {"x:0": -1})


def test_ref_variable_is_still_read_before_it_is_replaced():
    def model():
        variable = tf.raw_ops.VariableV2(shape=None, dtype=tf.float32)
        tf.assign(variable, [1.0], validate_shape=False, name="init")
        old = tf.identity(tf.identity(variable, "read"), "extra")
        with tf.control_dependencies([old]):
            write = tf.assign(variable, [5.0, 6.0], validate_shape=False)
        with tf.control_dependencies([write]):
            tf.negative(old, "y")

    after = run_pass(build(model), PASS, ["y", "init"])
    assert "extra" not in nodes_by_name(after)
    assert run(after, "y:0", init="init").tolist() == [-1]


def test_function_may_return_its_argument():
    def model():
        x = tf.placeholder(tf.float32, [], "x")
        tf.add(*tf.function(lambda v: (tf.identity(v), -v * v), autograph=False)(x), name="y")

    before = build(model)
    after = run_pass(before, PASS, ["y"])
    assert "Identity" not in count_ops(after)
    assert_same_results(before, after, ["y:0"], {"x:0": 3})
