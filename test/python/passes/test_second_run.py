"""One run leaves nothing for a second, even where a step clears the way for an earlier one."""

import numpy as np
import tensorflow.compat.v1 as tf
import tfgopt
from commands import command
from control_flow import find_nodes, repeat
from formats import save
from graphs import assert_same_results, build, count_ops, graph_of

X = np.float32([[1, 2], [3, 4]])


def settle(model, v1_control_flow=True, feeds=None, init=None, **options):
    before = build(
        lambda: tf.identity(model(tf.placeholder_with_default(X, [2, 2], "x")), "y"),
        v1_control_flow,
    )
    options.setdefault("outputs", ["y:0"])
    once = tfgopt.optimize(before.SerializeToString(), **options)
    assert tfgopt.optimize(once, **options) == once
    after = tf.GraphDef.FromString(once)
    assert_same_results(before, after, options["outputs"], feeds, init, tolerance=1e-6)
    return after


def test_loop_becomes_functional_once_a_random_op_is_folded():
    def model(x):
        dropped = x * tf.floor(1 + tf.random.uniform([2, 2], seed=1))
        _, a, b = tf.while_loop(
            lambda i, *_: i < 3, lambda i, a, b: (i + 1, tf.sin(a), tf.cos(b)), [0, dropped, x]
        )
        tf.identity(b, "z")
        return a

    assert "Enter" not in count_ops(settle(model, outputs=["y:0", "z:0"]))


def test_feed_is_cut_once_the_other_output_is_unused():
    def model(x):
        a, b = tf.split(x, 2, name="split")
        return tf.sin(a) + tf.raw_ops.OnesLike(x=b)

    after = settle(model, feeds={"split:0": X[1:]}, inputs=["x", "split:0"])
    assert "Split" not in count_ops(after)


def test_inlined_table_initializer_keeps_its_no_op():
    @tf.function(autograph=False)
    def fill(handle):
        tf.raw_ops.LookupTableImportV2(table_handle=handle, keys=["a"], values=[7.0])
        return tf.constant(1)

    def model(x):
        handle = tf.raw_ops.HashTableV2(key_dtype=tf.string, value_dtype=tf.float32)
        tf.group(fill(handle), name="init_all_tables")
        return x * tf.raw_ops.LookupTableFindV2(table_handle=handle, keys="a", default_value=0.0)

    assert "StatefulPartitionedCall" not in count_ops(settle(model, init="init_all_tables"))


def test_sign_of_zero_stops_mattering_once_a_division_is_folded():
    @tf.function(autograph=False, experimental_attributes={"_noinline": True})
    def shift(y):
        return y + tf.constant(X) / 3

    assert "Mul" not in count_ops(settle(lambda x: shift((x @ X.T) * -2)))


def test_branches_merge_once_a_loop_is_gone():
    def model(x):
        def idle():
            def stays(i, limit, _):
                return i < limit

            return tf.sin(tf.while_loop(stays, lambda *state: state, [0, 0, x])[2])

        return tf.cond(x[0, 0] > 0, idle, lambda: tf.sin(x))

    assert len(settle(model).library.function) == 1


def test_library_keeps_its_order():
    def model(x):
        y = tf.cond(x[0, 0] > 0, lambda: tf.cos(x), lambda: x)
        return tf.cond(x[0, 1] > 0, lambda: tf.sin(y), lambda: tf.sin(y))

    settle(model)


def test_loop_is_simplified_once_merging_has_left_it_one_user():
    def twin():
        @tf.function(autograph=False, experimental_attributes={"_noinline": True})
        def count(x):
            return repeat(3, lambda _, a, b: (tf.sin(a), tf.cos(b)), x, x)[0]

        return count

    graph = build(
        lambda: tf.identity(twin()(twin()(tf.placeholder(tf.float32, [2], "x"))), "y"), False
    )
    first, second = find_nodes(graph, "While")
    for name in "cond", "body":
        second.attr[name].CopyFrom(first.attr[name])
    once = tfgopt.optimize(graph, outputs=["y"])
    assert not count_ops(once)["Cos"]
    assert_same_results(graph, once, ["y:0"], {"x:0": X[0]})


def test_invariant_leaves_loops_however_deep():
    def model(x):
        def nest(depth, count, y):
            if not depth:
                return tf.sin(y)
            return repeat(count, lambda _, z: nest(depth - 1, tf.abs(count), z), y)[0]

        return nest(4, tf.constant(2), x)

    assert "Abs" not in count_ops(settle(model))


def test_no_remark_on_what_a_later_try_converts(tmp_path):
    def model(x):
        a, b = tf.split(x, 2, name="split")
        return tf.sin(a) + tf.raw_ops.OnesLike(x=b)

    def remarks(*options):
        source = save(graph_of(model, [2, 2]), tmp_path / "in.pb")
        interface = "--inputs", "x,split:0", "--outputs", "y"
        done = command(
            "optimize", source, "-o", tmp_path / "out.pb", "--json", *interface, *options
        )
        return done.json["remarks"]

    assert remarks() == []
    (remark,) = remarks("--skip", "constant-folding")
    assert "an output that is not fed is in use" in remark


def test_later_try_explains_too(tmp_path):
    def model(x):
        def step(_, a, b, items):
            return tf.sin(a), tf.cos(b), items.write(items.size(), a)

        dropped = x * tf.floor(1 + tf.random.uniform([2, 2], seed=1))
        items = tf.TensorArray(tf.float32, 0, dynamic_size=True)
        _, b, items = repeat(3, step, dropped, x, items)
        tf.identity(b, "z")
        return items.stack()

    source = save(graph_of(model, [2, 2]), tmp_path / "in.pb")
    done = command("optimize", source, "-o", tmp_path / "out.pb", "--outputs", "y,z", "--explain")
    assert "stays a TensorArray: it has a dynamic size" in done.stdout
    assert "TF1" not in done.stdout


def test_sign_of_zero_stops_mattering_in_a_graph_without_functions():
    def model(x):
        bits = tf.bitcast(tf.bitcast(x, tf.int32), tf.float32)
        return tf.raw_ops.Snapshot(input=x + 0) * bits

    assert "AddV2" not in count_ops(settle(model))
