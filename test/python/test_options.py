"""The declarations of the options, and the targets."""

import ast
import inspect

import pytest
import tensorflow.compat.v1 as tf
import tfgopt
from graphs import build, count_ops
from tfgopt import _options


@pytest.mark.parametrize("kind", ["Optimize", "Verify"])
def test_the_typed_keywords_are_the_options(kind):
    declared = {
        field.target.id
        for node in ast.walk(ast.parse(inspect.getsource(_options)))
        if isinstance(node, ast.ClassDef) and node.name in ("InterfaceKeywords", f"{kind}Keywords")
        for field in node.body
    }
    flags = _options.get_flags(getattr(_options, f"{kind}Options"))
    assert declared == {flag.keyword or name for name, flag in flags}


def dense_layer():
    x = tf.placeholder(tf.float32, [None, 2], "x")
    tf.nn.relu(tf.nn.bias_add(x @ [[1.0, 2.0], [3.0, 4.0]], [5.0, 6.0]), "y")


@pytest.mark.parametrize(
    ("options", "fused_count"),
    [
        ({}, 0),
        ({"target": "portable"}, 0),
        ({"target": "tensorflow"}, 0),
        ({"fuse": True}, 1),
        ({"fuse": True, "target": "tensorflow"}, 1),
    ],
)
def test_only_fuse_makes_fused_ops(options, fused_count):
    optimized = tfgopt.optimize(build(dense_layer), outputs=["y"], **options)
    assert count_ops(optimized)["_FusedMatMul"] == fused_count


def test_the_portable_target_has_no_fused_ops():
    with pytest.raises(tfgopt.PassError, match="the target 'portable' does not run fused ops"):
        tfgopt.optimize(build(dense_layer), target="portable", fuse=True)


def test_an_unknown_target_or_keyword():
    with pytest.raises(ValueError, match="target is 'gpu', not one of"):
        tfgopt.optimize(build(dense_layer), target="gpu")
    with pytest.raises(TypeError, match="unexpected keyword argument 'fastmath'"):
        tfgopt.optimize(build(dense_layer), fastmath=True)


@pytest.mark.parametrize("size", [None, "?", -1])
def test_an_open_size_stays_dynamic(size):
    info = tfgopt.inspect(build(dense_layer), input_shapes={"x": [size, 2]})
    assert info["inputs"][0]["shape"] == [None, 2]


@pytest.mark.parametrize("size", [-5, 1.5, 2**70, "wide"])
def test_a_bad_size_is_named(size):
    with pytest.raises(tfgopt.PassError, match=f"shape of 'x': {size!r} is not a size"):
        tfgopt.optimize(build(dense_layer), input_shapes={"x": [size, 2]})


def test_a_pipeline_with_its_own_interface_overrides_the_signatures_of_a_message():
    message = tf.MetaGraphDef(graph_def=build(dense_layer))
    message.signature_def["serving_default"].outputs["y"].name = "y:0"
    assert count_ops(tfgopt.optimize(message, passes="tfg-optimize"))["Relu"] == 1
    assert count_ops(tfgopt.optimize(message, passes="tfg-optimize{fetches=BiasAdd}"))["Relu"] == 0
