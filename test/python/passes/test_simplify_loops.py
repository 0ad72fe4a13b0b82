"""Loops and branches get simpler, and compute what they did before."""

import numpy as np
import pytest
import tensorflow.compat.v1 as tf
import tfgopt
from control_flow import Model, after, find_nodes, ops_in, repeat, variable
from graphs import assert_same_results, build, count_ops, run_pass


@pytest.fixture(params=[True, False], ids=["v1", "v2"])
def optimize(request):
    return lambda fn, **options: Model(fn, v1_control_flow=request.param).optimize(**options)


def the_loop(graph_def):
    (loop,) = find_nodes(graph_def, "While")
    return loop


def in_body(graph_def):
    return ops_in(graph_def, the_loop(graph_def), "body")


def at_top(graph_def):
    return [node.op for node in graph_def.node]


def count_floats(loop):
    return list(loop.attr["T"].list.type).count(tf.float32.as_datatype_enum)


def test_dead_variable_goes(optimize):
    result = optimize(lambda n, x: repeat(n, lambda _, a, b: (tf.sin(a), tf.cos(b)), x, x)[0])
    assert count_floats(the_loop(result)) == 1
    assert not count_ops(result)["Cos"]


def test_variables_that_only_feed_each_other_go(optimize):
    def fn(n, x, y):
        return repeat(n, lambda _, a, b, c: (tf.sin(a), tf.cos(c), b + a), x, x, y)[0]

    assert count_floats(the_loop(optimize(fn))) == 1


def test_variable_that_feeds_a_live_one_stays(optimize):
    optimize(lambda n, x, y: repeat(n, lambda _, a, b, c: (b, c, tf.cos(c)), x, y, x)[0])


def test_variable_that_only_the_condition_reads_stays(optimize):
    def fn(n, x):
        return tf.while_loop(lambda _, i: i < n, lambda v, i: (v * 2, i + 1), [x, 0])[0]

    optimize(fn)


def test_variable_that_only_an_effect_reads_stays(optimize):
    def fn(n, x):
        total = variable()
        return repeat(n, lambda _, a, b: (after(total.assign_add(b), a), b * 2), x, 1)[0]

    optimize(fn)


def test_variable_that_only_orders_effects_stays():
    def fn(n):
        total = variable(1)

        def step(i, _, token):
            with tf.control_dependencies([token]):
                done = total.assign(total.read_value() * 3 + i)
            return after(done, i), after(done, token)

        return repeat(n * 3, step, 0, 0.0)[0]

    Model(fn).optimize()


def test_effects_keep_their_order_across_iterations(optimize):
    def fn(n, x):
        total = variable(1)

        def step(_, v):
            with tf.control_dependencies([tf.identity(v)]):
                seen = total.read_value()
            done = total.assign((seen * 3 + 7) % 1009, read_value=False)
            return tf.sin(after(done, v + tf.cast(seen, tf.float32)))

        return repeat(n * 5, step, x)

    optimize(fn)


def test_invariant_result_is_read_before_the_loop(optimize):
    result = optimize(lambda n, x, y: repeat(n, lambda _, a, b: (a * b, b), x, y)[1])
    assert not find_nodes(result, "While")


def test_swapped_variables_are_not_invariant(optimize):
    optimize(lambda n, x, y: repeat(n, lambda _, a, b: (b, a), x, y))


def test_variable_that_is_set_to_an_invariant_keeps_its_first_value(optimize):
    optimize(lambda n, x, y: repeat(n, lambda _, a, b: (a + b, y), x, x))
    optimize(lambda n: repeat(n, lambda _, a, b: (a + b, 5), 0, 1))


def test_invariant_result_still_waits_for_the_effects(optimize):
    def fn(n):
        count = variable()
        _, same = repeat(n, lambda _, a, b: (a, after(count.assign_add(1), b)), 0, 7)
        with tf.control_dependencies([same]):
            return count.read_value()

    optimize(fn)


def test_loop_that_never_runs_goes(optimize):
    result = optimize(lambda x: repeat(0, lambda _, v: tf.sin(v), x))
    assert not find_nodes(result, "While")
    assert not count_ops(result)["Sin"]


def test_loop_that_a_constant_input_stops_is_removed():
    model = Model(lambda n, x: repeat(n, lambda _, v: tf.sin(v), x))
    result = tfgopt.optimize(model.graph_def, outputs=model.outputs, set={"n": 0})
    assert count_ops(result).keys() <= {"Placeholder", "Identity", "Const"}


def test_loop_that_runs_once_is_not_skipped(optimize):
    optimize(lambda x: repeat(1, lambda _, v: tf.sin(v), x))


def test_condition_of_a_loop_that_never_runs_keeps_its_effect(optimize):
    def fn():
        count = variable()
        return tf.while_loop(lambda i: after(count.assign_add(1), i) < 0, lambda i: i + 1, [0])

    optimize(fn)


def test_constant_predicate_leaves_one_branch(optimize):
    result = optimize(lambda x: tf.cond(tf.constant(2) > 1, lambda: tf.sin(x), lambda: tf.cos(x)))
    assert count_ops(result).keys() - {"Placeholder", "Identity"} == {"Sin"}


def test_invariant_work_is_hoisted(optimize):
    result = optimize(lambda x, y: repeat(3, lambda _, v: v * tf.exp(tf.sin(y)), x))
    assert {"Sin", "Exp"} <= set(at_top(result))
    assert not {"Sin", "Exp"} & set(in_body(result))


# Each fails, or is valid, only if the loop runs.
MAY_FAIL = {
    "gather": lambda n, x: tf.gather(x, 2 - tf.minimum(n, 1)),
    "division": lambda n, x: tf.cast(12 // n, tf.float32),
    "modulo": lambda n, x: tf.cast(12 % n, tf.float32),
    "power": lambda n, x: tf.cast(tf.pow(2, n - 1), tf.float32),
    "reshape": lambda n, x: tf.reduce_sum(tf.reshape(tf.ones([n]), [tf.maximum(n, 1)])),
    "fill": lambda n, x: tf.reduce_sum(tf.fill([n - 1], 2.0)),
    "index": lambda n, x: tf.ones([n])[0],
    "check": lambda n, x: tf.check_numerics(x / tf.cast(n, tf.float32), "not finite"),
}


@pytest.mark.parametrize("name", MAY_FAIL)
def test_hoisting_does_not_make_a_loop_of_no_iterations_fail(optimize, name):
    optimize(lambda n, x: repeat(n, lambda _, v: v + MAY_FAIL[name](n, x), x))


@pytest.mark.parametrize("combine", [tf.add, tf.matmul, lambda a, b: tf.concat([a, b], 0)])
def test_hoisting_does_not_combine_shapes_that_fit_only_if_the_loop_runs(optimize, combine):
    def fn(n, x):
        a, b = tf.ones([3, 3]), tf.ones(tf.fill([2], tf.minimum(n, 1) + 2))
        return repeat(n, lambda _, v: v + tf.reduce_sum(combine(a, b)), x)

    optimize(fn)


def test_hoisting_does_not_leave_a_branch(optimize):
    def fn(m, x):
        def step(_, v):
            return tf.cond(m > 0, lambda: v + tf.cast(12 // m, tf.float32), lambda: v)

        return repeat(2, step, x)

    optimize(fn)


def test_reads_of_a_variable_are_not_hoisted(optimize):
    def fn(n):
        count = variable(1)

        def step(_, total):
            with tf.control_dependencies([total]):
                seen = count.read_value()
            return after(count.assign(seen * 2), total + seen)

        return repeat(n, step, 0)

    optimize(fn)


def test_random_numbers_are_not_hoisted(optimize):
    result = optimize(lambda x: repeat(3, lambda _, v: v + tf.floor(tf.random.uniform([2])), x))
    assert "RandomUniform" in in_body(result)


def test_work_for_one_branch_sinks_into_it(optimize):
    def fn(p, x):
        costly = tf.exp(tf.sin(x))
        return tf.cond(p, lambda: costly * x, lambda: -x)

    result = optimize(fn)
    (branch,) = find_nodes(result, "If")
    assert {"Sin", "Exp"} <= set(ops_in(result, branch, "then_branch"))
    assert "Sin" not in at_top(result)


def test_work_for_both_branches_is_not_copied(optimize):
    def fn(p, x):
        shared = tf.sin(x)
        return tf.cond(p, lambda: shared * x, lambda: shared - x)

    assert count_ops(optimize(fn))["Sin"] == 1


def test_fetched_work_does_not_sink(optimize):
    def fn(p, x):
        shared = tf.sin(x)
        return [shared, tf.cond(p, lambda: shared * x, lambda: -x)]

    assert count_ops(optimize(fn))["Sin"] == 1


def test_effects_do_not_sink(optimize):
    def fn(p):
        total = variable().assign_add(1)
        return tf.cond(p, lambda: total * 2, lambda: 0)

    optimize(fn)


def test_work_does_not_sink_into_a_loop(optimize):
    def fn(n, x, y):
        factor = tf.sin(y)
        return repeat(n, lambda _, v: v * factor, x)

    assert "Sin" in at_top(optimize(fn))


def test_constants_reach_the_body_and_fold_there(optimize):
    def fn(n, x):
        angle = tf.constant([0.5, 0.25])
        return repeat(n, lambda _, v, same: (v * tf.sin(same), same), x, angle)[0]

    assert not count_ops(optimize(fn))["Sin"]


@pytest.mark.parametrize("users", ["loop", "two loops", "loop and graph", "branches", "condition"])
def test_large_constants_are_not_duplicated(optimize, users):
    table = np.random.default_rng(0).uniform(-1, 1, [4096, 2]).astype(np.float32)

    def fn(p, n, x):
        weights = tf.constant(table)

        def use(v):
            return tf.reduce_max(weights * v, 0)

        if users == "branches":
            return tf.cond(p, lambda: use(x), lambda: use(-x))
        if users == "condition":
            return tf.while_loop(
                lambda i, v: tf.logical_and(i < n, use(v)[0] > 0),
                lambda i, v: (i + 1, use(v)),
                [0, x],
            )
        (result,) = repeat(n, lambda _, v: use(v), x)
        if users == "two loops":
            return repeat(n, lambda _, v: tf.sin(use(v)), result)
        return use(result) if users == "loop and graph" else result

    assert optimize(fn).SerializeToString().count(table.tobytes()) == 1


def test_bodies_are_optimized(optimize):
    def step(_, v):
        return tf.sin(tf.negative(tf.negative(v))) + tf.sin(v * 1.0)

    body = in_body(optimize(lambda n, x: repeat(n, step, x)))
    assert (body.count("Sin"), body.count("Neg")) == (1, 0)


def count_twice(n, x, start=0, step=1):
    def body(i, j, v):
        return i + 1, j + step, v * tf.cast(i, tf.float32) + tf.cast(j, tf.float32)

    return tf.while_loop(lambda i, j, _: (i < n) & (j < 3), body, [0, start, x])


def count_ints(loop):
    return list(loop.attr["T"].list.type).count(tf.int32.as_datatype_enum)


@pytest.mark.parametrize("change", [{"start": 1}, {"step": 2}])
def test_only_equal_counters_merge(optimize, change):
    equal = optimize(lambda n, x: count_twice(n, x))
    unequal = optimize(lambda n, x: count_twice(n, x, **change))
    assert count_ints(the_loop(equal)) == count_ints(the_loop(unequal)) - 1


def test_stacked_loops_over_arrays_are_not_waited_for():
    def layer(rows):
        source = tf.TensorArray(tf.float32, 2, element_shape=[]).unstack(rows)
        return tf.while_loop(
            lambda i, _: i < 2,
            lambda i, sink: [i + 1, sink.write(i, tf.sin(source.read(i)))],
            [0, tf.TensorArray(tf.float32, 2, element_shape=[])],
            maximum_iterations=2,
        )[1].stack()

    result = Model(lambda x: layer(layer(x))).optimize()
    first, second = find_nodes(result, "While")
    inputs = {name for node in result.node for name in node.input}
    assert not inputs & {f"^{first.name}", f"^{second.name}"}
    # TF2's pair of counters, and one of the loop's two.
    assert count_ints(first) == 3


def test_effect_behind_an_awaited_loop_still_runs():
    def fn(n, x):
        total = variable()
        a, b = repeat(n, lambda _, a, b: (tf.sin(a), b + 2), x, total.assign_add(1))
        return after(b.op.inputs[0].op, a)

    Model(fn, v1_control_flow=False).optimize()


def test_loop_whose_result_is_fed_gets_no_regions():
    def model():
        x = tf.placeholder(tf.float32, [], "x")
        tf.while_loop(lambda i, _: i < 2, lambda i, v: (i + 1, v), [0, x], name="loop")

    before = build(model, v1_control_flow=False)
    passes = "tfg-functional-to-region,tfg-eliminate-passthrough-iter-args"
    passes += ",tfg-region-to-functional,tfg-prepare-attrs-export"
    after = run_pass(before, passes, ["loop:2"], ["loop:3"])
    assert_same_results(before, after, ["loop:2"], {"x:0": 1})


@pytest.mark.onednn
@pytest.mark.parametrize("is_lowered", [True, False])
def test_convolution_sinks_only_where_it_keeps_its_kernel(is_lowered):
    def fn(p, x):
        image, weights = tf.reshape(x, [1, 2, 1, 1]), np.ones([1, 1, 2, 1], np.float32)
        y = tf.nn.depthwise_conv2d_native(image, weights, [1] * 4, "SAME", data_format="NCHW")
        return tf.cond(p, lambda: y, lambda: image)

    model = Model(fn, v1_control_flow=False)
    (branching,) = find_nodes(model.graph_def, "If")
    branching.attr["_lower_using_switch_merge"].b = is_lowered
    assert ("DepthwiseConv2dNative" in at_top(model.optimize())) != is_lowered
