import inspect
import re

import numpy as np
import pytest
import tensorflow.compat.v1 as tf
import tfgopt
from commands import EXAMPLE
from formats import parse, save
from graphs import assert_same_results, build, count_ops, nodes_by_name, run
from tensorflow.python.framework import error_interpolation

FUNCTIONS = {
    "optimize": lambda graph: tfgopt.optimize(graph, outputs=["y"]),
    "transform": lambda graph: tfgopt.run_transform_on_graph(graph, ["tfg-optimize{fetches=y}"]),
}
# Fails on the node `y`, which has one output.
FAILING_PASS = "tfg-lift-graph-to-func{fetches=y:3}"


def model():
    x = tf.placeholder(tf.float32, [2], name="x")
    tf.square(x, name="unused")
    tf.negative(tf.identity(x), name="y")


@pytest.fixture
def graph():
    return build(model)


@pytest.mark.parametrize("function", FUNCTIONS.values(), ids=FUNCTIONS)
class TestKinds:
    def test_a_message_gives_a_new_message(self, function, graph):
        result = function(graph)
        assert isinstance(result, tf.GraphDef)
        assert graph == build(model)
        assert "unused" not in nodes_by_name(result)
        assert_same_results(graph, result, ["y:0"], {"x:0": [1, 2]})

    @pytest.mark.parametrize("kind", [bytes, bytearray, memoryview])
    def test_data_gives_bytes(self, function, kind, graph):
        data = kind(graph.SerializeToString())
        result = function(data)
        assert type(result) is bytes
        assert tf.GraphDef.FromString(result) == function(graph)
        assert tf.GraphDef.FromString(bytes(data)) == graph

    def test_a_path_gives_bytes(self, function, graph, tmp_path):
        path = save(graph, tmp_path / "é model.pbtxt")
        assert function(path) == function(str(path)) == function(graph.SerializeToString())

    def test_anything_else_is_a_type_error(self, function):
        with pytest.raises(TypeError, match="not int"):
            function(3)


def test_one_name_needs_no_list(graph):
    assert tfgopt.optimize(graph, outputs="unused") == tfgopt.optimize(graph, outputs=["unused"])


def test_passes_run_in_order():
    graph = parse("""node { name: "b" op: "NoOp" input: "^a" } node { name: "a" op: "NoOp" }
                     node { name: "c" op: "NoOp" }""")
    passes = ["tfg-lift-graph-to-func{fetches=b}", "tfg-prune", "tfg-lower-func-to-graph"]
    result = tfgopt.run_transform_on_graph(graph, [*passes, "tfg.graph(tfg-toposort)"])
    assert [node.name for node in result.node] == ["a", "b"]


@pytest.mark.parametrize(
    ("passes", "error", "message"),
    [
        (["no-such-pass"], tfgopt.PassError, "no-such-pass"),
        (["tfg-toposort", FAILING_PASS], tfgopt.PassError, "node 'y': unknown output 'y:3'"),
        (["tfg-lift-graph-to-func"], tfgopt.ExportError, "run tfg-lower-func-to-graph first"),
    ],
)
def test_a_failure_leaves_the_graph_untouched(passes, error, message, graph):
    with pytest.raises(error, match=message) as caught:
        tfgopt.run_transform_on_graph(graph, passes)
    assert isinstance(caught.value, tfgopt.Error)
    assert graph == build(model)


@pytest.mark.parametrize("embedded", [False, True])
def test_an_error_gives_the_python_source_of_its_node(embedded):
    with tf.Graph().as_default() as source:
        model()
    graph = source.as_graph_def()
    operations = [("", op) for op in source.get_operations()]
    debug_info = error_interpolation.create_graph_debug_info_def(operations)
    if embedded:
        graph.debug_info.CopyFrom(debug_info)
    with pytest.raises(tfgopt.PassError, match="node 'y'") as caught:
        tfgopt.run_transform_on_graph(graph, [FAILING_PASS], None if embedded else debug_info)
    ours = re.findall(rf"at {re.escape(__file__)}:(\d+) in (\w+)", str(caught.value))
    assert ours[0] == (str(model.__code__.co_firstlineno + 3), "model")


def test_given_debug_info_is_not_exported(graph):
    debug_info = b'files: "net.py" traces { key: "y@" value { file_line_cols { line: 3 } } }'
    assert tfgopt.run_transform_on_graph(graph, [], debug_info) == graph


def batch_norm_model():
    random = np.random.default_rng(0)
    x = tf.placeholder(tf.float32, [None, 4, 4, 2], "x")
    is_training = tf.placeholder_with_default(True, [], "is_training")
    features = tf.nn.conv2d(x, random.normal(size=(3, 3, 2, 3)), 1, "SAME")
    scale, offset, mean, variance = (tf.constant(v, tf.float32) for v in random.random((4, 3)))
    y = tf.cond(
        is_training,
        lambda: tf.nn.fused_batch_norm(features, scale, offset)[0],
        lambda: tf.nn.fused_batch_norm(features, scale, offset, mean, variance, is_training=False)[
            0
        ],
    )
    tf.nn.relu(y, "y")


@pytest.mark.parametrize("v1_control_flow", [True, False])
class TestIsTraining:
    image = np.random.default_rng(1).normal(size=(2, 4, 4, 2))

    def test_batch_norm_folds_with_a_constant_input(self, v1_control_flow):
        before = build(batch_norm_model, v1_control_flow)
        after = tfgopt.optimize(before, outputs=["y"], set={"is_training": False})
        assert count_ops(after) == {
            "Placeholder": 1,
            "Const": 2,
            "Conv2D": 1,
            "BiasAdd": 1,
            "Relu": 1,
        }
        expected = run(before, "y:0", {"x:0": self.image, "is_training:0": False})
        np.testing.assert_allclose(run(after, "y:0", {"x:0": self.image}), expected, atol=1e-4)

    def test_unpinned_both_arms_stay(self, v1_control_flow):
        before = build(batch_norm_model, v1_control_flow)
        after = tfgopt.optimize(before, outputs=["y"])
        for flag in ({}, {"is_training:0": False}):
            assert_same_results(before, after, ["y:0"], {"x:0": self.image, **flag}, tolerance=1e-5)


@pytest.mark.parametrize("name", ["use-square", "simplify-algebra", "tfg-simplify"])
def test_skip_turns_off_a_rule_or_its_pass(name):
    def squares():
        x = tf.placeholder(tf.float32, [2], "x")
        tf.multiply(x, x, "y")

    assert "Square" in count_ops(tfgopt.optimize(build(squares)))
    assert "Square" not in count_ops(tfgopt.optimize(build(squares), skip=name))


def test_passes_replace_the_standard_ones(graph):
    result = tfgopt.optimize(graph, outputs=["y"], passes="tfg-cse")
    assert count_ops(result) == {"Placeholder": 1, "Identity": 1, "Neg": 1}


def test_the_public_callables_have_signatures():
    public = [getattr(tfgopt, name) for name in tfgopt.__all__]
    classes = [each for each in public if isinstance(each, type)]
    members = [member for each in classes for member in vars(each).values()]
    for function in filter(inspect.isfunction, public + members):
        assert len(inspect.signature(function).parameters) >= function.__code__.co_argcount


def test_a_path_with_a_null_byte_names_no_other_file(tmp_path):
    with pytest.raises(ValueError, match="null"):
        tfgopt.load(f"{EXAMPLE}\0.pb")
    with pytest.raises(ValueError, match="null"):
        tfgopt.load(EXAMPLE).save(tmp_path / "n\0b.pb")
    assert list(tmp_path.iterdir()) == []
