"""TF1 control flow becomes If, Case and While, and computes what it did before."""

import random

import numpy as np
import pytest
import tensorflow.compat.v1 as tf
import tfgopt
from commands import command
from control_flow import (
    ALONE,
    INPUTS,
    Model,
    after,
    both_ways,
    find_nodes,
    repeat,
    v1_ops,
    variable,
)
from formats import load, save
from graphs import build, count_ops, nodes_by_name, run, session
from tensorflow.python.framework import graph_to_function_def


def switch(value, predicate):
    return tf.raw_ops.Switch(data=value, pred=predicate)


def merge(*values):
    return tf.raw_ops.Merge(inputs=values)


def pivots(predicate):
    return [tf.identity(side) for side in switch(predicate, predicate)]


def constant_after(pivot, value):
    with tf.control_dependencies([pivot]):
        return tf.constant(value)


CONVERTIBLE = {}


def converts(**counts):
    """Registers a model, with the number of each functional op that the pass alone makes."""

    def register(fn):
        CONVERTIBLE[fn.__name__] = fn, counts
        return fn

    return register


@converts(If=1)
def cond(p, x, y):
    return tf.cond(p, lambda: [x * 2, y], lambda: [tf.sin(x), x + y * 3])[0]


@converts(If=1)
def true_input_first(p, x):
    low, high = switch(x, p)
    return merge(tf.sin(high), tf.cos(low)).output


@converts(If=1)
def merge_straight_after_switch(p, x, y):
    return merge(switch(x, p)[0], switch(y, p)[1]).output


@converts(If=1)
def branches_tied_by_control_edges(p, x):
    low, high = pivots(p)
    with tf.control_dependencies([high]):
        sine = tf.sin(x)
    return merge(constant_after(low, [1.0, 2.0]), sine).output


@converts()
def value_index(p, x):
    low, high = switch(x, p)
    return [*merge(high, -low), merge(low, high).value_index]


@converts()
def merge_of_three(p, q, x):
    low, high = switch(x, p)
    inner_low, inner_high = switch(high, q)
    return list(merge(tf.sin(inner_high), -low, tf.cos(inner_low)))


@converts(If=0)
def merge_of_one(x):
    return list(merge(x))


@converts()
def control_edge_from_a_switch(p, x, y):
    count = variable()
    sides = switch(after(count.assign_add(1), x), p)
    return after(sides[0].op, y)


@converts()
def dead_control_input_of_a_merge(p, q, x):
    count = variable()
    with tf.control_dependencies([pivots(q)[1]]):
        effect = count.assign_add(1, read_value=False)
    sides = switch(x, p)
    with tf.control_dependencies([effect]):
        merged = merge(*sides).output
    with tf.control_dependencies([merged]):
        return count.read_value()


@converts(If=1)
def branch_that_reaches_no_merge(p, x):
    count = variable()
    with tf.control_dependencies([pivots(p)[1]]):
        effect = count.assign_add(1, read_value=False)
    with tf.control_dependencies([effect]):
        trigger = tf.raw_ops.ControlTrigger()
    return after(trigger, x)


@converts(If=1)
def node_that_is_run_inside_a_branch(p):
    count = variable()
    with tf.control_dependencies([pivots(p)[1]]):
        return count.assign_add(1, read_value=False)


@converts()
def chained_on_one_predicate(p, x):
    first = tf.cond(p, lambda: x * 2, lambda: x - 1)
    between = tf.sin(first)
    return tf.cond(p, lambda: between + first, lambda: between * x)


@converts()
def crossed_predicates(p, q, x, y):
    a = tf.cond(p, lambda: x * 2, lambda: -x)
    b = tf.cond(q, lambda: y * 3, lambda: -y)
    return [tf.cond(q, lambda: a + 1, lambda: a), tf.cond(p, lambda: b + 1, lambda: b)]


@converts(If=1)
def nested_on_one_predicate(p, x):
    return tf.cond(p, lambda: tf.cond(p, lambda: x * 2, lambda: x * 3), lambda: -x)


@converts()
def predicate_computed_in_a_branch(p, n, x):
    def inner():
        return tf.cond(n > 0, lambda: x * tf.sin(x), lambda: tf.cos(x))

    result = tf.cond(p, inner, lambda: x * x)
    return [result, *tf.gradients(result, x)]


@converts()
def values_of_any_type_leave_a_branch(p, x):
    count = variable(3)
    low, high = switch(x, p)
    text, number = tf.as_string(high), tf.complex(high, high)
    handle = tf.identity(switch(count.handle, p)[1])
    items = tf.raw_ops.TensorListFromTensor(tensor=high, element_shape=tf.zeros([0], tf.int32))
    first = merge(low, tf.strings.to_number(text) + tf.real(number)).output
    low, high = switch(tf.sin(first), p)
    high += tf.strings.to_number(text) + tf.imag(number)
    high += tf.cast(tf.raw_ops.ReadVariableOp(resource=handle, dtype=tf.int32), tf.float32)
    high += tf.cast(tf.raw_ops.TensorListLength(input_handle=items), tf.float32)
    return merge(low, high).output


@converts(If=1)
def branches_of_different_shapes(p, x):
    return tf.shape(tf.cond(p, lambda: tf.stack([x, x]), lambda: x[:1]))


@converts()
def effects_keep_their_order(p, n):
    total = variable(1)

    def update(factor):
        return tf.identity(total.assign(total.read_value() * factor + 1))

    def step(_, last):
        with tf.control_dependencies([last]):
            return tf.cond(p, lambda: update(2), lambda: update(3))

    with tf.control_dependencies(repeat(n, step, update(5))):
        return update(7)


@converts(While=1)
def loop_with_invariants(n, x, y):
    return repeat(n, lambda _, v: v * y + x, x)


@converts(While=1)
def pruned_exits(n, x, y):
    return repeat(n, lambda _, a, b, c: (a + b, b * 2, c - 1), x, y, x)[0]


@converts(While=1)
def swapped_variables(n, x, y):
    return repeat(n, lambda _, a, b: (b, a), x, y)


@converts(While=1)
def variable_that_grows(n, x):
    shapes = [tf.TensorShape([]), tf.TensorShape([None])]
    (grown,) = repeat(n, lambda _, v: tf.concat([v, x], 0), x, shape_invariants=shapes)
    return [grown, tf.shape(grown)]


@converts(While=1)
def body_uses_a_value_of_the_condition(n):
    shared = []

    def condition(i):
        shared.append(i * 2 + 1)
        return shared[0] < n * 3

    return tf.while_loop(condition, lambda i: i + shared[0], [0])


@converts(While=1)
def effect_in_the_condition(n):
    count = variable()
    return tf.while_loop(lambda i: after(count.assign_add(1), i) < n, lambda i: i + 1, [0])


@converts(While=1)
def loop_waits_for_a_control_input(n):
    count = variable()
    with tf.control_dependencies([count.assign(5)]):
        return repeat(n, lambda _, v: v + count.read_value(), 0)


@converts(While=2, If=2)
def nested(p, n, m, x):
    def inner(i, v):
        return tf.cond(i > 0, lambda: repeat(m, lambda j, w: w * 0.5 + x, v)[0], lambda: -v)

    return tf.cond(p, lambda: repeat(n, inner, x)[0], lambda: x)


@converts(While=1, If=1)
def invariant_predicate(p, n, x):
    return repeat(n, lambda _, v: tf.cond(p, lambda: v * 2, lambda: v - 1), x)


@converts(While=1)
def predicate_that_is_a_variable(p, n, x):
    def step(_, flag, v):
        return tf.logical_not(flag), tf.cond(flag, lambda: v * 2, lambda: v - 1)

    flag, result = repeat(n, step, p, x)
    return tf.cond(flag, lambda: result, lambda: -result)


@converts(While=1)
def tensor_arrays(n, x):
    return tf.scan(lambda total, row: tf.sin(total) + row, tf.tile([x], [n + 1, 1]))


@converts(While=2)
def gradient_of_a_loop(n, x, y):
    (result,) = repeat(n, lambda _, v: tf.sin(v * y), x)
    return [result, *tf.gradients(result, [x, y])]


@converts(While=4)
def gradient_of_nested_loops(p, n, m, x):
    def inner(_, v):
        return tf.cond(p, lambda: tf.sin(v * x), lambda: v * v)

    (result,) = repeat(n, lambda _, v: repeat(m, inner, tf.cos(v)), x)
    return [result, *tf.gradients(result, x)]


@both_ways
@pytest.mark.parametrize("name", CONVERTIBLE)
def test_converts(name, passes):
    fn, counts = CONVERTIBLE[name]
    result = Model(fn).optimize(passes=passes)
    assert not v1_ops(result)
    if passes:
        assert {kind: len(find_nodes(result, kind)) for kind in counts} == counts


@pytest.mark.parametrize("name", CONVERTIBLE)
def test_names_and_order_do_not_matter(name):
    model = Model(CONVERTIBLE[name][0])
    expected = count_ops(model.optimize(passes=ALONE))
    kept = {*model.inputs, *(output.partition(":")[0] for output in model.outputs)}
    nodes = list(model.graph_def.node)
    random.Random(name).shuffle(nodes)
    names = {n.name: n.name if n.name in kept else f"while/n{i}" for i, n in enumerate(nodes)}
    frames = {}
    for node in nodes:
        node.name = names[node.name]
        for i, source in enumerate(node.input):
            producer = source.lstrip("^").partition(":")[0]
            node.input[i] = source.replace(producer, names[producer], 1)
        if "_class" in node.attr:
            groups = node.attr["_class"].list.s
            groups[:] = [f"loc:@{names[group.decode()[5:]]}".encode() for group in groups]
        if "frame_name" in node.attr:
            frame = node.attr["frame_name"]
            frame.s = frames.setdefault(frame.s, b"f%d" % (99 - len(frames)))
    model.graph_def = tf.GraphDef(node=nodes, versions=model.graph_def.versions)
    assert count_ops(model.optimize(passes=ALONE)) == expected


@both_ways
def test_default_attributes_may_be_missing(passes):
    model = Model(loop_with_invariants)
    for node in find_nodes(model.graph_def, "Enter"):
        del node.attr["parallel_iterations"]
        if not node.attr["is_constant"].b:
            del node.attr["is_constant"]
    assert not v1_ops(model.optimize(passes=passes))


@both_ways
def test_loop_without_pivots(passes):
    model = Model(lambda n, m: tf.while_loop(lambda i: i < n, lambda i: i + i, [m + 1], name="w"))
    nodes = nodes_by_name(model.graph_def)
    nodes["w/add"].input[:] = ["w/Switch:1"] * 2
    model.graph_def.node.remove(nodes["w/Identity"])
    assert not v1_ops(model.optimize(passes=passes))


@both_ways
def test_asserts_fail_when_they_did(passes):
    def fn(p, q, n, x):
        def step(i, v):
            return after(tf.Assert(tf.logical_or(q, i < 2), [i]), v * 2)

        return tf.cond(p, lambda: repeat(n, step, x)[0], lambda: after(tf.Assert(q, [x]), x))

    result = Model(fn).optimize(may_fail=True, passes=passes)
    assert not v1_ops(result)
    assert count_ops(result)["Assert"] == 2


@both_ways
def test_switch_n(passes):
    def fn(k, x):
        sides = tf.split(x, 3, axis=k, name="switch")
        return list(merge(tf.sin(sides[2]), -sides[0], constant_after(tf.identity(sides[1]), 7.0)))

    model = Model(fn)
    node = nodes_by_name(model.graph_def)["switch"]
    node.op = "_SwitchN"
    node.input[:] = ["x", "k"]
    node.attr["num_outs"].i = node.attr["num_split"].i
    del node.attr["num_split"]
    result = model.optimize(passes=passes)
    assert not v1_ops(result)
    assert {len(case.attr["branches"].list.func) for case in find_nodes(result, "Case")} == {3}


@both_ways
def test_inside_a_library_function(passes):
    inner = Model(nested)
    with tf.Graph().as_default() as graph:
        tf.import_graph_def(inner.graph_def, name="")
    function = graph_to_function_def.graph_to_function_def(
        graph,
        graph.get_operations(),
        [graph.get_tensor_by_name(f"{name}:0") for name in inner.inputs],
        [graph.get_tensor_by_name(inner.fetches[0])],
    )
    function.signature.name = "nested"
    function.attr["_noinline"].b = True
    model = Model(lambda p, n, m, x: tf.identity(x, "call"))
    model.graph_def.library.function.append(function)
    call = nodes_by_name(model.graph_def)["call"]
    call.CopyFrom(tf.NodeDef(name="call", op="nested", input=inner.inputs))
    assert not v1_ops(model.optimize(passes=passes))


@both_ways
def test_only_effects_make_an_op_stateful(passes):
    def fn(p, n, x):
        count = variable()
        return [
            tf.cond(p, lambda: tf.sin(x), lambda: -x),
            tf.cond(n > 0, lambda: count.assign_add(1), lambda: 0),
            repeat(n, lambda _, v: v * 2, x),
            repeat(n, lambda _, v: after(count.assign_add(0), v * 3), x),
        ]

    counts = count_ops(Model(fn).optimize(passes=passes))
    assert [counts[op] for op in ("If", "StatelessIf", "While", "StatelessWhile")] == [1] * 4


@both_ways
def test_parallel_iterations_survive(passes):
    def fn(n, m, x):
        def step(_, v):
            return repeat(m, lambda _, w: tf.sin(w), v, parallel_iterations=1)

        return repeat(n, step, x, parallel_iterations=32)

    loops = find_nodes(Model(fn).optimize(passes=passes), "While")
    assert [loop.attr["parallel_iterations"].i for loop in loops] == [32, 1]


@both_ways
def test_devices_and_colocations_survive(passes):
    def step(_, v):
        with tf.device("/device:CPU:0"):
            sine = tf.sin(v)
        with tf.colocate_with(sine):
            return tf.cos(sine)

    def fn(p, n, x):
        with tf.device("/job:localhost"):
            return tf.cond(p, lambda: repeat(n, step, x)[0], lambda: -x)

    result = Model(fn).optimize(passes=passes)
    (sine,), (cosine,) = find_nodes(result, "Sin"), find_nodes(result, "Cos")
    assert sine.device == "/job:localhost/device:CPU:0"
    assert cosine.attr["_class"].list.s == [f"loc:@{sine.name}".encode()]
    for kind in ("If", "While", "Neg"):
        assert [node.device for node in find_nodes(result, kind)] == ["/job:localhost"]


@both_ways
def test_fetched_names_survive(passes):
    model = Model(lambda p, n, x: [*value_index(p, x), *repeat(n, lambda _, v: -v, x, name="w")])
    assert model.fetches == ["Merge:0", "Merge:1", "Merge_1:1", "w/Exit_1:0"]
    assert not v1_ops(model.optimize(passes=passes))


# Models with no functional form. The node to blame has "odd" in its name.


def ref_variable(p, x):
    count = variable(resource=False)
    return tf.cond(p, lambda: tf.identity(tf.assign_add(count, 1)), lambda: 0, name="odd")


def racing_merge(p, x):
    return tf.raw_ops.Merge(inputs=[x, switch(x, p)[1]], name="odd").output


def merge_of_unrelated_predicates(p, x):
    inputs = [switch(x, p)[1], switch(-x, tf.logical_not(p))[1]]
    return tf.raw_ops.Merge(inputs=inputs, name="odd").output


def fetch_inside_a_branch(p, x):
    return tf.cos(switch(x, p)[1], name="odd")


def effect_shared_by_condition_and_body(p, x):
    count, shared = variable(), []

    def condition(i):
        shared.append(after(i, count.assign_add(1)))
        return shared[0] + i < 9

    return tf.while_loop(condition, lambda i: i + shared[0], [0], parallel_iterations=1, name="odd")


REASONS = {
    ref_variable: "ref variable",
    racing_merge: "two inputs can be live together",
    merge_of_unrelated_predicates: "do not make exactly one of them live",
    fetch_inside_a_branch: "fetched from inside",
    effect_shared_by_condition_and_body: "computes with effects",
}


@pytest.mark.parametrize("odd", REASONS, ids=lambda fn: fn.__name__)
def test_the_rest_is_converted_and_the_report_says_why(odd, tmp_path):
    model = Model(lambda p, n, x: [odd(p, x), repeat(n, lambda _, v: tf.sin(v), x)])
    source, target = save(model.graph_def, tmp_path / "in.pb"), tmp_path / "out.pb"
    outputs = ",".join(model.outputs)
    report = command("optimize", source, "-o", target, "--outputs", outputs, "--json").json
    result = load(target)

    model.assert_agrees(result, may_fail=odd is fetch_inside_a_branch)
    assert v1_ops(result)
    assert len(find_nodes(result, "While")) == 1
    (remark,) = (remark for remark in report["remarks"] if "TF1" in remark)
    assert "odd" in remark
    assert REASONS[odd] in remark


@both_ways
@pytest.mark.parametrize("location", ["predicate", "branch"])
def test_effects_behind_a_cond_in_the_condition_run_once(location, passes):
    def fn(p, n):
        count, shared = variable(), []

        def condition(i):
            if location == "predicate":
                shared.append(tf.cond(after(i, count.assign_add(1)) > 1, lambda: 2, lambda: 1))
            else:
                shared.append(tf.cond(p, lambda: after(count.assign_add(1), 2), lambda: 1))
            return i + shared[0] < n * 2

        return tf.while_loop(condition, lambda i: i + shared[0], [0], parallel_iterations=1)

    Model(fn).optimize(passes=passes)


def test_v1_result_feeds_and_follows_converted_ones():
    def fn(p, n, x):
        (before,) = repeat(n, lambda _, v: v * 2, x)
        return repeat(n, lambda _, v: tf.sin(v), racing_merge(p, before))

    assert len(find_nodes(Model(fn).optimize(), "While")) == 2


def test_keep_leaves_the_form():
    result = Model(nested).optimize(control_flow="keep")
    assert v1_ops(result)
    assert not result.library.function


def test_pinning_is_training_leaves_a_plain_net():
    rng = np.random.default_rng(0)

    def weights(*shape):
        return tf.constant(rng.uniform(0.5, 1.5, shape).astype(np.float32))

    def make():
        x = tf.placeholder(tf.float32, [None, 6, 6, 3], "x")
        training = tf.placeholder(tf.bool, [], "is_training")
        y = tf.nn.conv2d(x, weights(3, 3, 3, 4), 1, "SAME")
        scale, offset, mean, variance = (weights(4) for _ in range(4))
        normal = tf.cond(
            training,
            lambda: tf.nn.fused_batch_norm(y, scale, offset)[0],
            lambda: tf.nn.fused_batch_norm(y, scale, offset, mean, variance, is_training=False)[0],
        )
        active = tf.nn.relu(normal)
        tf.identity(tf.cond(training, lambda: tf.nn.dropout(active, rate=0.5), lambda: active), "y")

    before = build(make)
    result = tfgopt.optimize(before, outputs=["y"], set={"is_training": False})
    assert count_ops(result).keys() - {"Const", "Identity", "Placeholder"} in (
        {"Conv2D", "BiasAdd", "Relu"},
        {"Conv2D", "AddV2", "Relu"},
    )
    assert not result.library.function
    x = rng.uniform(-1, 1, [2, 6, 6, 3])
    expected = run(before, "y:0", {"x:0": x, "is_training:0": False})
    np.testing.assert_allclose(run(result, "y:0", {"x:0": x}), expected, atol=1e-4)


def test_a_default_predicate_can_still_be_fed():
    def fn(x):
        p = tf.placeholder_with_default(False, [], "p")
        return tf.cond(p, lambda: x * 2, lambda: -x)

    model = Model(fn)
    result, (x,) = model.optimize(), INPUTS["x"]
    assert not v1_ops(result)
    with session(result) as running:
        np.testing.assert_array_equal(running.run(model.fetches[0], {"x:0": x, "p:0": True}), x * 2)
