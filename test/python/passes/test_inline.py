import numpy as np
import pytest
import tensorflow.compat.v1 as tf
import tfgopt
from graphs import assert_same_results, build, count_ops, nodes_by_name, run, run_pass, session
from tensorflow.python.framework import function as legacy

function = tf.function(autograph=False)


def count_calls(graph):
    """In the graph itself: the pass leaves the library."""
    return sum(node.op.endswith("PartitionedCall") for node in graph.node)


def test_nested_legacy_and_fetched_calls():
    @legacy.Defun(tf.float32)
    def square(x):
        return x * x

    @function
    def outer(x):
        return square(x) + 1, function(tf.negative)(x)

    def model():
        outer(square(tf.placeholder(tf.float32, [2], "x"), name="first"))

    before = build(model)
    fetches = ["first:0", "PartitionedCall:0", "PartitionedCall:1"]
    after = run_pass(before, "tfg-inline,tfg-prune", fetches)
    assert not after.library.function
    assert_same_results(before, after, fetches, {"x:0": [2, 3]})


def test_effects_keep_their_order():
    @function
    def append_digit(number, digit):
        number.assign(number * 10 + digit)
        return digit + 1

    def model():
        number = tf.Variable(0, name="number", use_resource=True)
        digit = tf.placeholder(tf.int32, [], "x")
        for _ in range(3):
            digit = append_digit(number, digit)
        tf.identity(digit, "y")

    after = tfgopt.optimize(
        build(model), outputs=["y", "number/Assign", "number/Read/ReadVariableOp"]
    )
    assert not count_calls(after)
    with session(after) as running:
        running.run("number/Assign")
        assert running.run("y:0", {"x:0": 1}) == 4
        assert running.run("number/Read/ReadVariableOp:0") == 123


def test_calls_in_a_tf1_branch_and_loop_run_only_there():
    @function
    def count(counter):
        counter.assign_add(1)
        return tf.constant(1)

    def model():
        counter = tf.Variable(0, name="counter", use_resource=True)
        n = tf.placeholder(tf.int32, [], "n")
        steps = tf.while_loop(lambda i: i < n, lambda i: i + count(counter), [0])
        y = tf.cond(steps > 2, lambda: count(counter), lambda: steps)
        with tf.control_dependencies([y]):
            tf.stack([y, counter.read_value()], name="y")

    before = build(model)
    after = run_pass(before, "tfg-inline", ["y"])
    assert count_calls(before) == 2 and not count_calls(after)
    for n in (0, 3):
        assert_same_results(before, after, ["y:0"], {"n:0": n}, init="counter/Assign")


@pytest.mark.parametrize("lowered", [False, True])
def test_effect_behind_an_unused_output_runs_if_it_did(lowered):
    @function
    def count(counter, x):
        return counter.assign_add(1), -x

    def model():
        counter = tf.Variable(0, name="counter", use_resource=True)
        tf.identity(count(counter, tf.constant(1))[1], "y")

    before, read = build(model), "counter/Read/ReadVariableOp:0"
    for node in before.library.function[0].node_def:
        if node.op == "Identity":  # tf.function ties each result to the effects.
            del node.input[1:]
    call = nodes_by_name(before)["StatefulPartitionedCall"]
    if lowered:
        call.attr["_lower_as_multi_device_function"].b = True
    after = run_pass(before, "tfg-inline", ["y", "counter/Assign", read])
    assert not count_calls(after)
    for graph in (before, after):
        with session(graph) as running:
            running.run("counter/Assign")
            assert running.run("y:0") == -1
            assert running.run(read) == (not lowered)


def test_long_call_name_gives_names_that_tensorflow_takes():
    def model():
        with tf.name_scope("scope" * 50):
            y = function(tf.negative)(tf.constant(1.0))
        tf.identity(y, "y")

    after = run_pass(build(model), "tfg-inline", ["y"])
    assert not count_calls(after)
    assert run(after, "y:0") == -1


def test_calls_of_a_seeded_function_still_draw_different_numbers():
    @function
    def draw(x):
        return x + tf.random.uniform([4], seed=1)

    before = build(lambda: tf.identity(draw(-draw(tf.zeros(4))), "y"))
    after = tfgopt.optimize(before, outputs=["y"])
    assert_same_results(before, after, ["y:0"])


@pytest.mark.parametrize("devices", [["", ""], ["/CPU:0", "/job:localhost/CPU:0"]])
def test_weights_are_stored_once(devices):
    weights = np.random.default_rng(0).normal(size=(64, 64)).astype(np.float32)
    layer = function(lambda x: tf.tanh(x @ weights))

    def model():
        x = tf.placeholder(tf.float32, [1, 64], "x")
        for device in devices:
            with tf.device(device):
                x = layer(x)
        tf.identity(x, "y")

    before = build(model)
    after = tfgopt.optimize(before, outputs=["y"])
    assert count_calls(after) == (2 if devices[0] else 0)
    assert after.ByteSize() < 2 * weights.nbytes
    assert_same_results(before, after, ["y:0"], {"x:0": np.ones((1, 64))})


@pytest.mark.parametrize("form", ["string", "dense", "tensor_proto"])
def test_weights_in_any_form_are_stored_once(form):
    numbers = np.arange(8192) % 100
    value = {"string": b"vocabulary" * 1000, "dense": numbers, "tensor_proto": numbers}[form]
    get = function(lambda: tf.constant(value, tf.qint8 if form == "tensor_proto" else None))

    def model():
        for name, device in {"y": "/CPU:0", "z": "/job:localhost/CPU:0"}.items():
            with tf.device(device):
                tf.identity(get(), name)

    before = build(model)
    if form == "tensor_proto":
        tensor = before.library.function[0].node_def[0].attr["value"].tensor
        tensor.ClearField("tensor_content")
        tensor.int_val.extend(numbers.tolist())
    after = run_pass(before, "tf-decode-constant,tfg-inline,tfg-prune", ["y", "z"])
    assert count_ops(after)["Const"] == 1
    assert_same_results(before, after, ["y:0", "z:0"])


def test_calls_that_double_at_each_level_stay(tmp_path):
    def call(name, callee, argument):
        return f"""%{name}, %{name}.ctl = PartitionedCall(%{argument}) name("{name}")
            {{Tin = [f32], Tout = [f32], f = #tf_type.func<@f{callee}, {{}}>}}
            : (tensor<*xf32>) -> (tensor<*xf32>)"""

    def define(i, body):
        return f"""tfg.func @f{i}(%x: tensor<*xf32> {{tfg.name = "x"}})
            -> (tensor<*xf32> {{tfg.name = "out"}}) {{ {body} return(%y) : tensor<*xf32> }}"""

    path = tmp_path / "model.mlir"
    path.write_text(
        f"""tfg.graph #tf_type.version<producer = 27, min_consumer = 0> {{
            %x, %x.ctl = Placeholder name("x") {{dtype = f32}} : () -> (tensor<*xf32>)
            {call("y", 40, "x")} }}"""
        + define(0, '%y, %ctl = Sin(%x) name("y") {T = f32} : (tensor<*xf32>) -> (tensor<*xf32>)')
        + "".join(define(i + 1, call("a", i, "x") + call("y", i, "a")) for i in range(40))
    )
    after = tf.GraphDef.FromString(tfgopt.optimize(path))
    assert count_calls(after) == 2
    assert count_ops(after).total() < 100


def test_table_initializer_that_is_a_call_keeps_its_name():
    @function
    def fill(table):
        tf.raw_ops.LookupTableImportV2(table_handle=table, keys=["a"], values=[7])
        return tf.constant(1)

    def model():
        table = tf.raw_ops.HashTableV2(key_dtype=tf.string, value_dtype=tf.int32, shared_name="t")
        tf.group(fill(table), name="init")
        tf.raw_ops.LookupTableFindV2(table_handle=table, keys="a", default_value=0, name="y")

    after = tfgopt.optimize(build(model), outputs=["y"])
    assert not count_calls(after)
    assert run(after, "y:0", init="init") == 7
    assert run(after, "y:0", init="StatefulPartitionedCall") == 7


def test_default_in_a_function_does_not_become_an_input():
    @function
    def inner(x):
        return tf.sin(tf.placeholder_with_default(x, [None]))

    before = build(lambda: tf.identity(inner(tf.placeholder(tf.float32, [2], "x")), "y"))
    after = tfgopt.optimize(before, outputs=["y"])
    assert count_ops(after) == {"Placeholder": 1, "Sin": 1, "Identity": 1}
    assert_same_results(before, after, ["y:0"], {"x:0": [1, 2]})
