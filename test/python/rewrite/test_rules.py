"""tfgopt.Rule and tfg.rewrite."""

import numpy as np
import pytest
import tensorflow.compat.v1 as tf
import tfgopt
from graphs import assert_same_results, build, count_ops, nodes_by_name, run
from tfgopt import ir
from tfgopt.dialects import tfg

raw = tf.raw_ops
X = {"x:0": np.array([[-2, 0.5], [3, -1]], np.float32)}


def make_rule(pattern, rewrite, check=None, **fields):
    methods = {"pattern": pattern, "rewrite": rewrite, **({"check": check} if check else {})}
    return type(
        "TestRule", (tfgopt.Rule,), {k: staticmethod(f) for k, f in methods.items()} | fields
    )()


SQUARE = make_rule(lambda op, x: op.Mul(x, x), lambda op, x: op.Square(x))
SUBTRACT = make_rule(lambda op, a, b: op.AddV2(a, op.Neg(b)), lambda op, a, b: op.Sub(a, b))


def on_x(fn, dtype=tf.float32, **options):
    return build(lambda: fn(tf.placeholder(dtype, [2, 2], "x")), **options)


def apply(rule, graph):
    with ir.Context():
        module = tfgopt.import_graph(graph)
        return rule.apply(module), tf.GraphDef.FromString(tfgopt.export_graph(module))


def check_rewrite(rule, graph, count=1, feeds=X, fetches=("y:0",)):
    result, after = apply(rule, graph)
    assert result.count == count, result.nearest_miss
    assert_same_results(graph, after, fetches, feeds, tolerance=1e-6)
    return after


def check_miss(rule, graph, reason):
    result, after = apply(rule, graph)
    assert result.count == 0 and reason in result.nearest_miss
    assert count_ops(after) == count_ops(graph)


def test_name_device_and_control_edges_are_kept(register):
    def graph(x):
        with tf.control_dependencies([tf.Assert(x[0, 0] < 0, [x], name="check")]):
            inner = tf.negative(x)
        with tf.device("/CPU:0"):
            y = raw.AddV2(x=tf.exp(x), y=inner, name="y")
        with tf.control_dependencies([y]):
            tf.constant(1, name="after")

    register("subtract", SUBTRACT)
    after = tfgopt.optimize(on_x(graph), outputs=["y", "after"], passes="subtract")
    y = nodes_by_name(after)["y"]
    assert (y.op, y.device, "Neg" in count_ops(after)) == ("Sub", "/device:CPU:0", False)
    assert nodes_by_name(after)["after"].input == ["^y"]
    assert_same_results(on_x(graph), after, ["y:0"], X)
    with pytest.raises(tf.errors.InvalidArgumentError, match="assertion failed"):
        run(after, "y:0", {"x:0": np.ones((2, 2))})


@pytest.mark.parametrize("passes", ["subtract", "subtract,tfg-optimize"])
def test_a_replaced_node_does_not_become_an_output(register, passes):
    register("subtract", SUBTRACT)
    after = tfgopt.optimize(on_x(lambda x: raw.AddV2(x=tf.exp(x), y=-x)), passes=passes)
    assert count_ops(after) == {"Placeholder": 1, "Exp": 1, "Sub": 1}


@pytest.mark.parametrize("v1", [True, False])
def test_new_constants_stay_in_their_branch_and_loop(v1):
    def graph(x):
        def body(i, v):
            return i + 1, tf.cond(i > 0, lambda: v + 1, lambda: tf.zeros_like(v, optimize=False))

        tf.identity(tf.while_loop(lambda i, v: i < 3, body, [0, x])[1], "y")

    rule = make_rule(lambda op, x: op.ZerosLike(x), lambda op, x: np.zeros(x.shape))
    after = check_rewrite(rule, on_x(graph, v1_control_flow=v1))
    assert "ZerosLike" not in count_ops(after)


def test_commutative_ops_match_in_either_order():
    check_rewrite(SUBTRACT, on_x(lambda x: raw.AddV2(x=-x, y=tf.exp(x), name="y")))
    rule = make_rule(lambda op, a, b: op.Sub(a, op.Neg(b)), lambda op, a, b: op.AddV2(a, b))
    check_miss(rule, on_x(lambda x: -x - x), "the Placeholder 'x' is not of type Neg")
    rule = make_rule(lambda op, a: op.Add(op.StringLower(a), a), lambda op, a: a)
    check_miss(
        rule, on_x(lambda x: raw.Add(x=x, y=tf.strings.lower(x)), tf.string), "not of type String"
    )


def test_the_other_order_is_tried_after_a_failed_check():
    rule = make_rule(
        lambda op, a, b: op.Mul(a, b),
        lambda op, b: op.AddV2(b, b),
        lambda match, a: a.constant is not None and a.constant == 2,
    )
    check_rewrite(rule, on_x(lambda x: tf.multiply(x, 2.0, "y")))


def test_literals_match_by_value_and_shape():
    rule = make_rule(lambda op, x: op.Mul(x, 0.1), lambda op, x: op.RealDiv(x, 10))
    check_rewrite(rule, on_x(lambda x: tf.multiply(tf.identity(0.1), x, "y")))
    for other in (0.1001, [0.1, 0.1], [[[0.1]]]):
        check_miss(rule, on_x(lambda x, other=other: x * other), "is not the constant 0.1")
    check_miss(rule, on_x(lambda x: x * 0, tf.int32), "is not the constant 0.1")
    check_miss(rule, on_x(lambda x: x * tf.placeholder_with_default(0.1, [])), "is not a constant")


class FoldScale(tfgopt.Rule):
    def pattern(self, op, x, w: np.ndarray, scale: np.ndarray, flip):
        return op.Mul(op.MatMul(x, w, transpose_b=flip), scale)

    def check(self, match, scale):
        return scale.ndim == 0 or match.fail(f"{match.root.name} scales by a vector")

    def rewrite(self, op, x, w, scale, flip):
        return op.MatMul(x, (w.T if flip else w) * scale)


def test_constants_come_as_arrays_and_attributes_as_values():
    w = np.float32([[1, 2], [3, 4]])
    for flip in (True, False):
        graph = on_x(lambda x, flip=flip: tf.multiply(3.0, tf.matmul(x, w, transpose_b=flip), "y"))
        assert nodes_by_name(check_rewrite(FoldScale(), graph))["y"].op == "MatMul"
    check_miss(FoldScale(), on_x(lambda x: tf.matmul(x, w) * [1, 2]), "mul scales by a vector")
    check_miss(FoldScale(), on_x(lambda x: tf.matmul(x, x) * 2), "'x' is not a constant")


def test_an_attribute_that_is_left_out_must_have_its_default():
    graph = on_x(lambda x: tf.matmul(x, np.eye(2, dtype="f"), transpose_a=True) * 2)
    check_miss(FoldScale(), graph, "has transpose_a = true, not false")
    rule = make_rule(lambda op, x: op.LeakyRelu(x, alpha=0.0), lambda op, x: op.Relu(x))
    check_rewrite(rule, on_x(lambda x: tf.nn.leaky_relu(x, 0.0, "y")))
    check_miss(rule, on_x(tf.nn.leaky_relu), "has alpha = ")
    rule = make_rule(lambda op, x: op.LeakyRelu(op.Abs(x), alpha=...), lambda op, x: op.Abs(x))
    check_rewrite(rule, on_x(lambda x: tf.nn.leaky_relu(abs(x), 0.7, "y")))


def test_an_unchanged_array_is_not_copied():
    def pattern(op, x, w: np.ndarray):
        return op.Add(x, w)

    rule = make_rule(pattern, lambda op, x, w: op.AddV2(x, w))
    after = check_rewrite(rule, on_x(lambda x: raw.Add(x=x, y=[1.0, 2], name="y")))
    assert count_ops(after)["Const"] == 1


def test_shared_inner_nodes_need_permission():
    def graph(x):
        inner = -x
        tf.multiply(raw.AddV2(x=x, y=inner), inner, "y")

    check_miss(SUBTRACT, on_x(graph), "the Neg 'Neg' has other users")
    check_rewrite(make_rule(SUBTRACT.pattern, SUBTRACT.rewrite, allow_shared=True), on_x(graph))


def test_what_may_be_fed_or_has_an_effect_is_not_looked_through(register):
    register("subtract", SUBTRACT)
    graph = on_x(lambda x: raw.AddV2(x=x, y=tf.negative(x, "fed"), name="y"))
    after = tfgopt.optimize(graph, inputs=["x", "fed"], passes="subtract")
    assert nodes_by_name(after)["y"].op == "AddV2"
    rule = make_rule(lambda op, s: op.Abs(op.RandomUniform(s)), lambda op, s: None)
    check_miss(rule, build(lambda: abs(raw.RandomUniform(shape=[1], dtype="float"))), "an effect")


def test_outputs_are_selected_and_keep_their_numbers():
    def pattern(op, x):
        values, _ = op.TopKV2(x, 1)
        return values

    rule = make_rule(pattern, lambda op, x: op.Max(x, -1, keep_dims=True))
    check_rewrite(rule, on_x(lambda x: tf.math.top_k(x, name="y")))
    check_miss(rule, on_x(lambda x: -tf.math.top_k(x).indices), "leaves out is used")

    rule = make_rule(lambda op, x: op.Neg(x), lambda op, x: op.IdentityN([x, op.Sub(0, x)])[1])
    check_rewrite(rule, on_x(lambda x: tf.negative(x, "y")))
    rule = make_rule(
        lambda op, x: op.Neg(op.Unpack(x)[1]), lambda op, x: op.Sub(0, op.Gather(x, 1))
    )
    check_rewrite(rule, on_x(lambda x: tf.negative(tf.unstack(x)[1], "y")))
    check_miss(rule, on_x(lambda x: -tf.unstack(x)[0]), "read at its output 1")


def test_a_custom_op_can_be_lowered():
    expected = on_x(lambda x: tf.nn.leaky_relu(x, 0.5, "y"))
    graph = on_x(lambda x: tf.nn.leaky_relu(x, 0.5, "y"))
    graph.node[-1].op = "MyLeak"
    graph.node.add(name="z", op="Identity", input=["y"]).attr["T"].type = 1
    rule = make_rule(
        lambda op, x, a: op.MyLeak(x, alpha=a), lambda op, x, a: op.Maximum(x, op.Mul(x, a))
    )
    assert_same_results(expected, apply(rule, graph)[1], ["y:0"], X)


def test_the_nearest_miss_is_the_one_that_got_furthest():
    def graph(x):
        for name, operand in (("far", tf.exp(x)), ("near", tf.matmul(x, x)), ("far2", x)):
            tf.multiply(operand, 2.0, name)

    assert apply(FoldScale(), on_x(graph))[0].nearest_miss.startswith("node 'near': ")
    assert apply(SQUARE, on_x(tf.exp))[0] == (0, "no node is of type Mul")
    check_miss(SQUARE, on_x(lambda x: x * -x), "is not the same as the other x")


def test_a_rewrite_that_gives_up_leaves_nothing_behind():
    rule = make_rule(SQUARE.pattern, lambda op, x: op.AddV2(x, 1) and None)
    check_miss(rule, on_x(lambda x: x * x), "the rewrite returned None")
    rule = make_rule(SQUARE.pattern, lambda op, x: op.AddV2(x, 1) and op.Square(x))
    assert len(check_rewrite(rule, on_x(lambda x: tf.multiply(x, x, "y"))).node) == 2


def test_a_node_without_outputs_can_be_removed():
    def graph(x):
        with tf.control_dependencies([raw.Assert(condition=False, data=[x])]):
            tf.negative(x, "y")

    rule = make_rule(lambda op, a, b: op.Assert(a, [b]), lambda op: ())
    np.testing.assert_array_equal(run(apply(rule, on_x(graph))[1], "y:0", X), -X["x:0"])


@pytest.mark.parametrize(
    ("pattern", "rewrite", "message"),
    [
        (None, lambda op, x: op.Cast(x, DstT="int32"), "float32 of shape .2, 2., but .* int32"),
        (None, lambda op, x: op.Sum(x, 0), r"replacement is float32 of shape \(2,\)"),
        (None, lambda op, x: (x, x), "needs 1 replacements, not 2"),
        (None, lambda op, x: x.users[0], "replaced by itself"),
        (None, lambda op, x: op.Neg(x) and 1 / 0, "division by zero"),
        (None, lambda op, y: y, "takes 'y', which pattern does not"),
        (lambda op, x: x, None, "must return outputs of its last op call"),
        (lambda op, x, y: op.Neg(x), None, "must use 'y'"),
        (lambda op, x: op.Abs(x) and op.Neg(x), None, "does not use its Abs"),
    ],
)
def test_a_wrong_rule_raises_and_changes_nothing(pattern, rewrite, message):
    with ir.Context():
        module = tfgopt.import_graph(on_x(lambda x: x * x))
        before = str(module)
        with pytest.raises((TypeError, ValueError, ZeroDivisionError), match=message):
            make_rule(pattern or SQUARE.pattern, rewrite or SQUARE.rewrite).apply(module)
        assert str(module) == before


def test_rewrite_takes_any_node_of_a_type(register):
    def expand(node):
        total, *others = node.inputs
        for other in others:
            total = tfg.op.AddV2(total, other)
        return total

    graph = on_x(lambda x: tf.add_n([x, tf.add_n([x, -x, x]), x, x], "y"))
    register("expand", lambda op: tfg.rewrite(op, "AddN", expand))
    after = tfgopt.optimize(graph, passes="expand")
    assert count_ops(after) == {"Placeholder": 1, "Neg": 1, "AddV2": 5}
    assert_same_results(graph, after, ["y:0"], X)
