"""Nodes, the builder and the generated op classes."""

import numpy as np
import pytest
import tensorflow.compat.v1 as tf
import tfgopt
from graphs import build, nodes_by_name, run
from sample_graphs import SAMPLES
from tfgopt import ir
from tfgopt.dialects import tf_type, tfg
from tfgopt.dialects.tfg import op


def export(module):
    return tf.GraphDef.FromString(tfgopt.export_graph(module))


def placeholder(shape=(None, 4), dtype="float32", name="x"):
    return op.Placeholder(dtype=dtype, shape=shape, name=name)


def test_attrs_list_given_and_default_attributes(module):
    node = op.MatMul([[1.0]], [[2.0]], transpose_b=True, name="product").node
    assert dict(node.attrs).items() >= {"transpose_a": False, "transpose_b": True}.items()
    assert "_mlir_name" not in list(node.attrs)


def test_properties_read_a_node(context):
    def graph():
        a, b = tf.split(tf.placeholder(tf.float32, [2, 2], "x"), 2, name="split")
        with tf.device("/CPU:0"), tf.control_dependencies([tf.no_op("ready")]):
            tf.matmul(a, b, transpose_b=True, name="y")

    node = tfg.find(tfgopt.import_graph(build(graph)), "y")
    assert (node.type, node.name, node.device) == ("MatMul", "y", "/device:CPU:0")
    assert node.operation.name == "tfg.MatMul"
    assert [value.name for value in node.inputs] == ["split", "split:1"]
    assert [value.name for value in node.control_inputs] == ["^ready"]
    assert node.attrs["transpose_b"] is True and node.attrs["T"] == np.float32
    split = node.inputs[0].node
    assert split.users == [node] == split.outputs[1].users
    assert split.inputs[0].constant == 0 and split.inputs[1].constant is None
    assert split.inputs[1].node.attrs["shape"] == (2, 2)


def test_properties_change_a_node(module):
    x, ready = placeholder(), op.NoOp(name="ready")
    node = tfg.node("LeakyRelu", op.Neg(x), device="/CPU:1")
    assert node.attrs["alpha"] == np.float32(0.2)
    node.name, node.device = "y", ""
    node.control_inputs += (ready,)
    node.inputs = [x]
    node.attrs["alpha"] = 0.5
    written = nodes_by_name(export(module))["y"]
    assert (written.input, written.device, written.attr["alpha"].f) == (["x", "^ready"], "", 0.5)


def test_result_types_are_inferred(module):
    x = placeholder([None, 6, 6, 3])
    y = op.Conv2D(x, np.ones((3, 3, 3, 8)), strides=[1, 1, 1, 1], padding="VALID")
    assert (y.dtype, y.shape) == ("float32", (None, 4, 4, 8))
    halves = op.Split(3, y, num_split=2)
    assert [half.shape for half in halves] == [(None, 4, 4, 4)] * 2
    joined = op.ConcatV2([*halves, y], axis=1 + 2)
    top, indices = op.TopKV2(op.Reshape(joined, [-1, 256]), 5, name="top")
    assert (top.shape, indices.dtype, indices.name) == ((None, 5), "int32", "top:1")
    assert op.Cast(op.Greater(top, 0), DstT="int8", name="flags").dtype == "int8"
    assert [v.dtype for v in op.IdentityN([top, indices, "text"])] == ["float32", "int32", "string"]

    values, flags = run(export(module), ["top:0", "flags:0"], {"x:0": np.ones((2, 6, 6, 3))})
    np.testing.assert_array_equal(values, np.full((2, 5), 27, np.float32), strict=True)
    np.testing.assert_array_equal(flags, np.ones((2, 5), np.int8), strict=True)


def test_a_custom_op_takes_its_result_types(module):
    y = op.Blur(placeholder(), radius=2, taps=[0.5], results=[tf_type.tensor("int8")], name="y")
    attrs = nodes_by_name(export(module))["y"].attr
    assert (y.dtype, attrs["radius"].i, attrs["taps"].list.f) == ("int8", 2, [0.5])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda x: op.Matmul(x, x), "no op 'Matmul'"),
        (lambda x: op.MatMul(x), r"MatMul\(a, b, transpose_a=false.* takes 2 inputs, not 1"),
        (lambda x: op.MatMul(x, x, transpose=True), "no attribute 'transpose'"),
        (lambda x: op.MatMul(x, x, transpose_a="yes"), "'transpose_a' takes bool"),
        (lambda x: op.MatMul(x, np.ones((5, 5))), r"shapes \(None, 4\), \(5, 5\)"),
        (lambda x: op.Cast(x), "needs the attribute 'DstT'"),
        (lambda x: op.AddN(x), "takes a list as 'inputs'"),
        (lambda x: op.Reshape(x, x), "takes .int32, int64. as 'Tshape', not float32"),
        (lambda x: op.Select(x, x, x), "needs bool as 'condition', not float32"),
        (lambda x: op.Neg(x.node.token), "expected a tensor"),
        (lambda x: op.Neg(None), "not NoneType"),
    ],
)
def test_a_wrong_call_says_why_and_builds_nothing(module, make, message):
    x = placeholder()
    with pytest.raises((TypeError, ValueError), match=message):
        make(x)
    assert list(tfg.nodes(module)) == [x.node]


def test_functions_and_control_flow_are_built_and_run(module):
    scalar = tf_type.tensor("float32", [])
    for name, body in (("halve", lambda v: op.Mul(v, 0.5)), ("negate", op.Neg)):
        function = tfg.FuncOp(
            name, {"v": scalar}, {"out": scalar}, ip=ir.InsertionPoint(module.body)
        )
        with ir.InsertionPoint(function.block):
            tfg.ReturnOp(
                [body(*function.inputs)], {"done": op.NoOp(control_inputs=function.inputs)}
            )
    assert function.inputs[0].name == "v"
    x = placeholder([])
    (y,) = op.If(
        op.Greater(x, 0), [x], Tout=["float32"], then_branch="halve", else_branch=function, name="y"
    )
    assert y.node.attrs["else_branch"].name == "negate"
    graph = export(module)
    assert [run(graph, "y:0", {"x:0": value}) for value in (4, -3)] == [2, 3]


def test_ops_of_tablegen_have_their_classes(context):
    module = tfgopt.import_graph(SAMPLES["functional_control_flow"]())
    graph, *functions = module.body
    assert isinstance(graph, tfg.GraphOp) and graph.version.producer > 27
    assert all(isinstance(each.block.operations[-1], tfg.ReturnOp) for each in functions)
    loop = next(
        each for each in graph.block if isinstance(each, tfg.WhileOp | tfg.StatelessWhileOp)
    )
    assert loop.body.name in [each.sym_name.value for each in functions]
