"""Graphs go to the tf dialect and back, and TensorFlow's own text of it is read."""

import json
import runpy
import subprocess

import numpy as np
import pytest
import tensorflow as tf2
import tensorflow.compat.v1 as tf
import tfgopt
from commands import command
from formats import convert, load, save
from graphs import assert_same_results, build, count_ops, nodes_by_name, run, session
from random_programs import draw
from sample_graphs import SAMPLES

X = np.float32([[1, -2], [3, 4]])
WITH_REGIONS = "tf-standard-pipeline,tf-functional-control-flow-to-regions,inline,canonicalize"


def tfg_opt(text, *flags):
    arguments = ["tfg-opt", "-mlir-print-debuginfo", *flags]
    done = subprocess.run(arguments, input=text, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[:2000]
    return done.stdout


def to_text(graph, directory):
    """The tf text of a graph or file, which TensorFlow's parser must accept."""
    source = save(graph, directory / "in.pb") if isinstance(graph, tf.GraphDef) else graph
    text = convert(source, directory / "tf.mlir", "--dialect", "tf").read_text()
    assert "func.func" in text
    tf2.mlir.experimental.run_pass_pipeline(text, "")
    return text


def to_graph(text):
    return tf.GraphDef.FromString(tfgopt.run_transform_on_graph(text.encode(), []))


def model(x, p):
    counter = tf.raw_ops.VarHandleOp(dtype=tf.float32, shape=[2], shared_name="counter")
    tf.raw_ops.AssignVariableOp(resource=counter, value=x[0])
    before = tf.raw_ops.ReadVariableOp(resource=counter, dtype=tf.float32)

    def step(i, y):
        tf.raw_ops.AssignAddVariableOp(resource=counter, value=y[1])
        return i + 1, y * tf.raw_ops.ReadVariableOp(resource=counter, dtype=tf.float32) / 9

    y = tf2.cond(p, lambda: tf2.function(tf.tanh)(x), lambda: x @ (X + 1))
    i, y = tf2.while_loop(lambda i, _: i < 3, step, (0, y))
    y = tf.switch_case(i - 2, [lambda: y, lambda: -y])
    rows = tf2.map_fn(tf.tanh, y)
    left, right = tf.split(y, 2, axis=1)
    text = tf.strings.format("{}", tf.shape(left))
    feature = tf.io.FixedLenFeature([], tf.float32, 5)
    parsed = tf.io.parse_example([b""], {"a": feature, "b": tf.io.VarLenFeature(tf.int64)})
    return [before, tf.concat([right, left], 1), rows, text, parsed["a"]]


@pytest.fixture(scope="module")
def traced():
    return tf2.function(model).get_concrete_function(
        tf.TensorSpec([None, 2], name="x"), tf.TensorSpec([], tf.bool, name="p")
    )


@pytest.mark.parametrize("pipeline", ["tf-standard-pipeline", "", WITH_REGIONS])
@pytest.mark.parametrize(
    "passes", [[], ["-inline", "-tf-shape-inference", "-canonicalize", "-cse"]]
)
@pytest.mark.parametrize("debug_info", [False, True])
def test_text_of_convert_function(traced, pipeline, passes, debug_info):
    text = tfg_opt(tf2.mlir.experimental.convert_function(traced, pipeline, debug_info), *passes)
    tf2.mlir.experimental.run_pass_pipeline(text, "")
    graph = to_graph(text)
    fetches = [f"identity{suffix}_RetVal:0" for suffix in ("", "_1", "_2", "_3", "_4")]
    for p in (False, True):
        results = run(graph, fetches, {"x:0": X, "p:0": p})
        for actual, expected in zip(results, traced(X, p), strict=True):
            if expected.dtype == tf.string:
                assert actual == expected.numpy()
            else:
                np.testing.assert_allclose(actual, expected.numpy(), rtol=1e-5)


def test_a_loop_may_grow_its_value():
    text = """
    func.func @main(%x: tensor<1xf32>) -> tensor<1xi32> {
      %axis = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
      %limit = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
      %y = "tf.WhileRegion"(%x) ({
      ^bb0(%v: tensor<?xf32>):
        %n = "tf.Size"(%v) : (tensor<?xf32>) -> tensor<i32>
        %p = "tf.Less"(%n, %limit) : (tensor<i32>, tensor<i32>) -> tensor<i1>
        "tf.Yield"(%p) : (tensor<i1>) -> ()
      }, {
      ^bb0(%v: tensor<?xf32>):
        %w = "tf.ConcatV2"(%v, %x, %axis)
            : (tensor<?xf32>, tensor<1xf32>, tensor<i32>) -> tensor<?xf32>
        "tf.Yield"(%w) : (tensor<?xf32>) -> ()
      }) {is_stateless = true, shape_invariant} : (tensor<1xf32>) -> tensor<?xf32> loc("y")
      %s = "tf.Shape"(%y) : (tensor<?xf32>) -> tensor<1xi32> loc("size of y")
      return %s : tensor<1xi32>
    }"""
    with session(to_graph(text)) as running:
        assert running.graph.get_tensor_by_name("y:0").shape.as_list() == [None]
        assert running.run("size.of.y:0", {"arg0:0": [1]}) == [3]


def v1_model():
    x = tf.placeholder(tf.float32, [None, 2], "x")
    v = tf.Variable([1.0, 2.0], use_resource=False, name="v")
    y = tf.while_loop(lambda y: tf.reduce_sum(y) < 50, lambda y: y + v, [x])
    tf.identity(tf.cond(y[0, 0] > 0, lambda: tf2.function(tf.sqrt)(y), lambda: -y), "y")
    tf.variables_initializer([v], "init")


def test_text_of_convert_graph_def():
    graph = build(v1_model)
    after = to_graph(tf2.mlir.experimental.convert_graph_def(graph, "", show_debug_info=True))
    assert nodes_by_name(after).keys() == nodes_by_name(graph).keys()
    assert_same_results(graph, after, ["y:0"], {"x:0": X}, "init")


def test_a_graph_with_tf1_control_flow_keeps_its_edges(tmp_path):
    graph = build(v1_model)
    after = nodes_by_name(to_graph(to_text(graph, tmp_path)))
    assert {node.name: (node.op, node.input) for node in graph.node} == {
        name: (node.op, node.input) for name, node in after.items()
    }


def test_effects_keep_their_order_in_a_sequence(traced, tmp_path):
    graph = traced.graph.as_graph_def()
    text = to_text(graph, tmp_path)
    assert "tf_executor" not in text
    after = to_graph(text)
    for fetch in traced.outputs:
        assert_same_results(graph, after, [fetch.name], {"x:0": X, "p:0": True})


def test_an_output_needs_no_more_feeds_than_it_did(tmp_path):
    def make():
        table = tf.raw_ops.VarHandleOp(dtype=tf.float32, shape=[2, 2], shared_name="table")
        index = tf.placeholder(tf.int32, [], "index")
        write = tf.raw_ops.AssignVariableOp(resource=table, value=X)
        with tf.control_dependencies([write]):
            tf.raw_ops.ResourceGather(resource=table, indices=index, dtype=tf.float32, name="row")
            tf.raw_ops.ReadVariableOp(resource=table, dtype=tf.float32, name="all")

    graph = build(make)
    text = to_text(graph, tmp_path)
    assert "tf_executor" not in text
    assert_same_results(graph, to_graph(text), ["all:0"])


def test_names_that_the_optimizer_gave_stay(tmp_path):
    graph = build(lambda: tf.identity(tf.placeholder(tf.float32, [2], "x") * 2 * 3, "y"))
    small = tfgopt.optimize(graph)
    after = tfgopt.run_transform_on_graph(graph, ["tfg-optimize", "tfg-to-tf", "tf-to-tfg"])
    assert nodes_by_name(after) == nodes_by_name(small)


def with_state_of(program, graph):
    """Adds the nodes that set and read the variables, which are found by their shared names."""
    state = tfgopt.optimize(program.graph_def, outputs=["state:0", "init"])
    with tf.Graph().as_default() as joined:
        tf.import_graph_def(graph, name="")
        value, init = tf.import_graph_def(state, return_elements=["state:0", "init"], name="rest")
        tf.identity(value, "state")
        tf.group(init, name="init")
    return joined.as_graph_def()


@pytest.mark.parametrize("seed", range(20))
def test_random_programs(seed, tmp_path):
    program = draw(f"tf.{seed}")
    program.assert_agrees(to_graph(to_text(program.graph_def, tmp_path)))

    # With no initializer beside them, most become sequences.
    program = program.fetched_together()
    text = to_text(tfgopt.optimize(program.graph_def, outputs=program.fetches), tmp_path)
    for passes in ([], ["-inline", "-canonicalize", "-cse"]):
        program.assert_agrees(with_state_of(program, to_graph(tfg_opt(text, *passes))))


@pytest.mark.parametrize(
    "name",
    [
        "functional_control_flow",
        "gradients_and_legacy_calls",
        "if_that_disagrees_with_its_branches",
        "ref_variables",
        "traced_function",
    ],
)
def test_odd_graphs_keep_their_ops(name):
    graph = SAMPLES[name]()
    after = tfgopt.run_transform_on_graph(graph, ["tfg-to-tf", "tf-shape-inference", "tf-to-tfg"])
    assert not count_ops(graph) - count_ops(after)
    assert set(count_ops(after) - count_ops(graph)) <= {"Identity", "NoOp"}
    assert after.library.gradient == graph.library.gradient


def test_optimize_reads_tf_text(tmp_path):
    graph = build(v1_model)
    to_text(graph, tmp_path)
    out = tmp_path / "out.pb"
    command("optimize", tmp_path / "tf.mlir", "-o", out, "--outputs", "y,init")
    assert_same_results(graph, load(out), ["y:0"], {"x:0": X}, "init")


def test_the_tf_dialect_needs_an_mlir_output(tmp_path):
    source = save(build(v1_model), tmp_path / "in.pb")
    done = command("convert", source, "-o", tmp_path / "out.pb", "--dialect", "tf", status=1)
    assert "needs a .mlir or .mlirbc output" in done.stderr


def test_public_graphs(shared, tmp_path):
    checker = runpy.run_path(str(shared / "tools" / "check_models.py"))
    root = shared / "corpus"
    compared = 0
    for entry in json.loads((root / "manifest.json").read_text()):
        result = save(to_graph(to_text(root / entry["path"], tmp_path)), tmp_path / "out.pb")
        if entry["runnable"] and entry["format"].startswith("graphdef"):
            checker["check_values"](entry, root, result)
            compared += 1
    assert compared > 100
