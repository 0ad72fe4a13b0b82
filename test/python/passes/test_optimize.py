import pytest
import tensorflow.compat.v1 as tf
import tfgopt
from graphs import assert_same_results, build, count_ops, graph_of, nodes_by_name, run, session


def optimize(graph, options=""):
    return tfgopt.run_transform_on_graph(graph, f"tfg-optimize{{{options}}}")


def layers():
    x = tf.placeholder(tf.float32, [None], "x")
    scale = tf.placeholder_with_default(2.0, [], "scale")
    hidden = tf.identity(tf.exp(tf.identity(x)), "hidden")
    tf.identity(tf.stop_gradient(hidden) * scale, "y")
    tf.cast(x, tf.int32, "debug")


def test_by_default_all_inputs_and_outputs_stay():
    before = build(layers)
    after = optimize(before)
    assert len(after.node) < len(before.node)
    assert after.versions == before.versions
    assert_same_results(before, after, ["y:0", "debug:0"], {"x:0": [1]})
    assert_same_results(before, after, ["y:0", "debug:0"], {"x:0": [1, 2, 3], "scale:0": 4})


def test_cut_feed_loses_its_producers():
    before = build(layers)
    after = optimize(before, "feeds=hidden fetches=y")
    assert not {"x", "debug"} & set(nodes_by_name(after))
    assert_same_results(before, after, ["y:0"], {"hidden:0": [1, 2]})


@pytest.mark.parametrize("fed", ["x:0", "hidden:0"])
def test_kept_feed_may_be_fed_or_computed(fed):
    before = build(layers)
    after = optimize(before, "kept-feeds=x,hidden fetches=y")
    assert_same_results(before, after, ["y:0"], {fed: [1, 2]})


def test_omitted_default_stays_omitted():
    before = build(layers)
    del nodes_by_name(before)["debug"].attr["Truncate"]
    assert "Truncate" not in nodes_by_name(optimize(before))["debug"].attr


def lookup():
    table = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(["a"], [7]), -1)
    tf.identity(tf.identity(table.lookup(tf.placeholder(tf.string, [None], "x")), "ids"), "y")
    tf.group(tf.tables_initializer(), tf.local_variables_initializer(), name="main_op")


@pytest.mark.parametrize("init", ["init_all_tables", "main_op"])
def test_lookups_work_after_initializing(init):
    after = optimize(build(lookup), "feeds=x fetches=y")
    assert run(after, "y:0", {"x:0": ["a", "b"]}, init).tolist() == [7, -1]


def test_table_before_a_cut_goes_with_its_initializers():
    assert set(nodes_by_name(optimize(build(lookup), "feeds=ids fetches=y"))) == {"ids", "y"}


def test_only_effects_that_ran_still_run():
    def model():
        total = tf.Variable(0, name="total", use_resource=True)
        tf.identity(total.read_value(), "current")
        total.assign_add(100)
        p = tf.placeholder(tf.bool, [], "p")
        with tf.control_dependencies([tf.cond(p, lambda: total.assign_add(1), lambda: 0)]):
            tf.constant(5, name="y")

    with session(optimize(build(model), "fetches=y,current,total/Assign")) as running:
        running.run("total/Assign")
        assert [running.run("y:0", {"p:0": p}) for p in (True, False, True)] == [5, 5, 5]
        assert running.run("current:0") == 2


def input_that_is_only_waited_for():
    with tf.control_dependencies([tf.placeholder_with_default(2.0, [], "waited_for")]):
        tf.negative(tf.placeholder(tf.float32, [], "x"), "y")


def two_outputs():
    tf.subtract(*tf.split(tf.placeholder(tf.float32, [2], "x"), 2, name="halves"), "y")


@pytest.mark.parametrize(
    ("model", "options"),
    [
        (layers, ""),
        (layers, "feeds=hidden fetches=y"),
        (layers, "kept-feeds=hidden fetches=y"),
        (lookup, "fetches=y"),
        (two_outputs, "feeds=halves fetches=y"),
    ],
)
def test_optimizing_twice_changes_nothing(model, options):
    once = optimize(build(model), options)
    assert optimize(once, options) == once


def test_input_that_is_only_waited_for_stays_feedable():
    before = build(input_that_is_only_waited_for)
    assert_same_results(before, optimize(before), ["y:0"], {"x:0": 1, "waited_for:0": 3})


def test_required_input_that_is_only_waited_for_stays_feedable():
    def model():
        with tf.control_dependencies([tf.exp(tf.placeholder(tf.float32, [], "waited_for"))]):
            tf.negative(tf.placeholder(tf.float32, [], "x"), "y")

    before = build(model)
    after = optimize(before, "fetches=y")
    assert "Exp" not in count_ops(after)
    assert_same_results(before, after, ["y:0"], {"x:0": 1, "waited_for:0": 3})


@pytest.mark.parametrize("passes", ["tfg-optimize{fast-math}", "tfg-lift-graph-to-func"])
@pytest.mark.parametrize("option", [{"outputs": ["y"]}, {"set": {"x": 1}}, {"fast_math": True}])
def test_option_that_the_passes_would_ignore_is_refused(passes, option):
    with pytest.raises(tfgopt.Error, match="give them all in one place"):
        tfgopt.optimize(graph_of(tf.sin), passes=passes, **option)
