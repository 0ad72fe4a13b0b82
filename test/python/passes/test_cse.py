import pytest
import tensorflow.compat.v1 as tf
from graphs import assert_same_results, build, count_ops, run, run_pass


def test_equal_nodes_merge_and_fetched_names_stay():
    def model():
        x, z = (tf.placeholder(tf.float32, [], name) for name in "xz")
        tf.subtract(tf.exp(x * z), z - x, "a")
        tf.exp(z * x, "b")
        tf.subtract(x, z, "c")

    before = build(model)
    after = run_pass(before, "tfg-cse", ["a", "b", "c"])
    assert count_ops(after) == {"Placeholder": 2, "Mul": 1, "Exp": 1, "Sub": 3}
    assert_same_results(before, after, ["a:0", "b:0", "c:0"], {"x:0": 2, "z:0": 3})


def test_random_ops_are_not_merged():
    def model():
        draws = (tf.raw_ops.RandomUniform(shape=[16], dtype=tf.float32) for _ in range(2))
        tf.subtract(*draws, "y")

    after = run_pass(build(model), "tfg-cse", ["y"])
    assert count_ops(after)["Const"] == 1
    assert run(after, "y:0").any()


def test_fed_node_stays_apart_from_its_twin():
    def model():
        x = tf.placeholder(tf.float32, [], "x")
        tf.subtract(tf.exp(x) + tf.exp(x), tf.exp(x, "fed"), "y")

    before = build(model)
    after = run_pass(before, "tfg-cse", ["y"], ["fed"])
    assert count_ops(after)["Exp"] == 2
    assert_same_results(before, after, ["y:0"], {"x:0": 1})
    assert_same_results(before, after, ["y:0"], {"x:0": 1, "fed:0": 9})


@pytest.mark.parametrize("pipeline", ["tfg-cse", "tfg.func(tfg-cse)"])
def test_tensor_that_a_function_overwrites_is_not_shared(pipeline):
    @tf.function(autograph=False)
    def overwrite(tensor):
        return tf.raw_ops.InplaceAdd(x=tensor, i=[0], v=[10.0])

    def model():
        x = tf.placeholder(tf.float32, [1], "x")
        tf.subtract(overwrite(-x), -x, "y")

    before = build(model)
    after = run_pass(before, pipeline, ["y"])
    assert_same_results(before, after, ["y:0"], {"x:0": [1]})
