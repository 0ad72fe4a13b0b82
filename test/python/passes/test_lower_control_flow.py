"""Lowered If, Case and While nodes give the same results and effects in TensorFlow."""

import pytest
import tensorflow.compat.v1 as tf
from control_flow import Model, find_nodes, repeat, variable
from graphs import control_flow_version, run_pass
from tensorflow import function


def nested(x, p, n, m):
    def body(i, v):
        return tf.cond(p, lambda: repeat(m, lambda j, w: w * x + 1, v)[0], lambda: v - x)

    return repeat(n, body, x)


def constant_branches(p):
    return tf.cond(p, lambda: tf.constant(1), lambda: tf.constant(2))


def case(x, y, k):
    return tf.switch_case(k, [lambda: x, lambda: tf.constant([1.0, 2.0]), lambda: x * y])


def swapped_and_invariant_results(x, y, n):
    return repeat(n, lambda i, a, b, c, d: [b, a, c, x], x, y, x, y)


def growing_shape(x, n):
    shapes = [tf.TensorShape([]), tf.TensorShape([None])]
    (grown,) = repeat(n, lambda i, v: tf.concat([v, x], 0), x, shape_invariants=shapes)
    return grown, tf.shape(grown)


def effects_that_no_result_needs(x, p, n):
    count = variable()

    def bump():
        count.assign_add(1)
        return x

    def body(i, v):
        count.assign(count * 2)
        return v + tf.cond(p, bump, lambda: x)

    (result,) = repeat(n, body, x)
    return result


def ordered_effects(x, p, n):
    count = variable(1)

    @function(autograph=False)
    def step():
        count.assign(count * 2)
        tf.cond(p, lambda: count.assign_add(1), lambda: count.assign_sub(3))

    @function(autograph=False)
    def loop():
        def body(i, v):
            step()
            return v + 1

        return repeat(n, body, x), count.read_value()

    return loop()


def effects_of_an_unmarked_if(p):
    count = variable()

    @function(autograph=False)
    def bump(handle):
        tf.raw_ops.AssignAddVariableOp(resource=handle, value=1)
        return tf.constant(1)

    spec = tf.TensorSpec([], tf.resource)
    yes = bump.get_concrete_function(spec)
    no = function(lambda _: tf.constant(0), autograph=False).get_concrete_function(spec)
    for branch in (yes, no):
        branch.add_to_graph(tf.get_default_graph())
    inputs = [count.handle]
    (y,) = tf.raw_ops.If(cond=p, input=inputs, Tout=[tf.int32], then_branch=yes, else_branch=no)
    return y + 1


def effect_in_a_condition(n):
    count = variable()
    return tf.while_loop(lambda i: count.assign_add(1) <= n, lambda i: i + 2, [0])


def call_of_invariants(x, n):
    count = variable()

    @function(autograph=False)
    def bump():
        return count.assign_add(1)

    return repeat(n, lambda i, v: v + tf.cast(bump(), tf.float32), x)


def truth_values(x, k, n):
    yes, no = (function(lambda v=v: tf.constant(v)).get_concrete_function() for v in (1, 0))
    for branch in (yes, no):
        branch.add_to_graph(tf.get_default_graph())
    text = tf.strings.substr("abcd", 0, n)
    conditions = [k, tf.cast(k, tf.float32), text, tf.zeros([n]), tf.zeros([n], tf.bool)]
    return [
        tf.raw_ops.If(cond=c, input=[], Tout=[tf.int32], then_branch=yes, else_branch=no)
        for c in conditions
    ]


def integer_loop_condition(n):
    spec = tf.TensorSpec([], tf.int32)
    cond = function(lambda i: i + 0).get_concrete_function(spec)
    body = function(lambda i: i - 1).get_concrete_function(spec)
    for part in (cond, body):
        part.add_to_graph(tf.get_default_graph())
    return tf.raw_ops.While(input=[n], cond=cond, body=body)


def gradient(x, p, n):
    (y,) = repeat(n, lambda i, v: tf.cond(p, lambda: v * x, lambda: tf.sin(v)), x)
    return tf.gradients(y, x)


MODELS = [
    nested,
    constant_branches,
    case,
    swapped_and_invariant_results,
    growing_shape,
    effects_that_no_result_needs,
    ordered_effects,
    effects_of_an_unmarked_if,
    effect_in_a_condition,
    call_of_invariants,
    truth_values,
    integer_loop_condition,
    gradient,
]


@pytest.mark.parametrize("alone", [True, False], ids=["pass", "pipeline"])
@pytest.mark.parametrize("fn", MODELS)
def test_results_and_effects_are_kept(fn, alone):
    model = Model(fn, v1_control_flow=False)
    if alone:
        lowered = run_pass(model.graph_def, "tfg-lower-control-flow", model.outputs)
        model.assert_agrees(lowered)
    else:
        lowered = model.optimize(control_flow="v1")
    assert not any(find_nodes(lowered, kind) for kind in ("If", "Case", "While"))


def test_loops_keep_their_parallel_iterations_in_frames_of_their_own():
    def two_loops(x, n):
        return [repeat(n, lambda i, v: v * x, x, parallel_iterations=c) for c in (3, 5)]

    lowered = Model(two_loops, v1_control_flow=False).optimize(control_flow="v1")
    enters = find_nodes(lowered, "Enter")
    frames = {e.attr["frame_name"].s: e.attr["parallel_iterations"].i for e in enters}
    assert sorted(frames.values()) == [3, 5]
    assert any(e.attr["is_constant"].b for e in enters)


def test_while_inside_a_tf1_loop():
    def model(x, n):
        def body(_, v):
            with control_flow_version(v1=False):
                return repeat(2, lambda _, w: tf.sin(w), v)

        return repeat(n, body, x)

    Model(model).optimize(passes="tfg-lower-control-flow")
