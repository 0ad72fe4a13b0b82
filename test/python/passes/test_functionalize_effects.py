"""Making control flow functional neither loses an effect nor starts one."""

import pytest
import tensorflow.compat.v1 as tf
from control_flow import Model, after, both_ways, repeat, v1_ops, variable


@both_ways
@pytest.mark.parametrize("construct", ["cond", "loop"])
def test_fetching_one_output_does_not_run_the_effects_of_another(construct, passes):
    def fn(p, n, x):
        count = variable()

        def both(a, b):
            return [a * 2, after(count.assign_add(1), b * 3)]

        if construct == "cond":
            return tf.cond(p, lambda: both(x, x), lambda: [x, x])
        return repeat(n, lambda _, a, b: both(a, b), x, x)

    model = Model(fn)
    result = model.optimize(passes=passes)
    del model.fetches[1]
    model.assert_agrees(result)


@both_ways
@pytest.mark.parametrize("is_inside", [False, True])
def test_fetching_one_variable_does_not_run_the_checks_of_another(is_inside, passes):
    def fn(n, x):
        def checked(value, is_expected):
            return (
                after(tf.raw_ops.Assert(condition=n < 0, data=[n]), value) if is_expected else value
            )

        return repeat(
            n, lambda _, a, b: (a * 2, checked(b, is_inside)), x, checked(x, not is_inside)
        )

    model = Model(fn)
    result = model.optimize(passes=passes, may_fail=True)
    assert not v1_ops(result)
    del model.fetches[1]
    model.assert_agrees(result)


@both_ways
@pytest.mark.parametrize("waiter", ["body", "exit"])
def test_effect_in_the_condition_that_the_predicate_ignores_still_runs(waiter, passes):
    def fn(n):
        count, effects = variable(), []

        def condition(i):
            effects.append(tf.raw_ops.AssignAddVariableOp(resource=count.handle, value=i + 1))
            return i < n

        def body(i):
            return after(effects[0], i + 1) if waiter == "body" else i + 1

        result = tf.while_loop(condition, body, [0], parallel_iterations=1)
        if waiter == "exit":
            result.op._add_control_input(effects[0])
        return result

    assert not v1_ops(Model(fn).optimize(passes=passes))
