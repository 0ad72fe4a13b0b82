"""Sends graphs through tfgopt's file formats."""

import difflib
from pathlib import Path

import tensorflow.compat.v1 as tf
from commands import command
from google.protobuf import text_format
from graphs import all_nodes

FORMATS = ["pb", "pbtxt", "mlir", "mlirbc"]
# TensorFlow cannot serialize the other dtypes, so their encoding must stay as it is.
SERIALIZABLE = {
    *(tf.bool, tf.string, tf.half, tf.bfloat16, tf.float32, tf.float64, tf.complex64),
    *(tf.complex128, tf.int8, tf.int16, tf.int32, tf.int64),
    *(tf.uint8, tf.uint16, tf.uint32, tf.uint64),
}


def parse(text):
    return text_format.Parse(text, tf.GraphDef())


def convert(source, target, *options):
    command("convert", source, "-o", target, *options)
    return target


def save(message, path):
    path = Path(path)
    if path.suffix == ".pbtxt":
        path.write_text(text_format.MessageToString(message))
    else:
        path.write_bytes(message.SerializeToString())
    return path


def load(path):
    if path.suffix == ".pbtxt":
        return parse(path.read_text())
    return tf.GraphDef.FromString(path.read_bytes())


def round_trip(graph, directory, suffix, *options):
    middle = convert(save(graph, directory / "in.pb"), directory / f"middle.{suffix}", *options)
    return load(convert(middle, directory / "out.pb", *options))


def canonical(graph):
    """A copy without the choices that the round trip may make differently.

    Those are how a tensor is encoded, `x:0` for `x`, and whether an empty message is present.
    """
    graph = tf.GraphDef.FromString(graph.SerializeToString())
    graph.library.SetInParent()
    graph.versions.SetInParent()
    for node in graph.node:
        node.input[:] = [name.removesuffix(":0") for name in node.input]
    for node in all_nodes(graph):
        for value in node.attr.values():
            for tensor in [value.tensor] if value.HasField("tensor") else value.list.tensor:
                reencode(tensor)
    return graph


def reencode(tensor):
    """Replaces the encoding by the one that TensorFlow's runtime gives the same value."""
    if tf.as_dtype(tensor.dtype) not in SERIALIZABLE:
        return
    shape = tf.TensorShape(tensor.tensor_shape)
    # The last value repeats, so the start of a huge tensor with few values stands for all of it.
    if tensor.ByteSize() < 10_000 < shape.num_elements():
        tensor.tensor_shape.CopyFrom(tf.TensorShape([10_000]).as_proto())
    value = tf.io.parse_tensor(tensor.SerializeToString(), tensor.dtype)
    tensor.ParseFromString(tf.io.serialize_tensor(value).numpy())
    tensor.tensor_shape.CopyFrom(shape.as_proto())


def assert_same_graph(actual, expected):
    actual, expected = canonical(actual), canonical(expected)
    lines = (text_format.MessageToString(graph).splitlines() for graph in (expected, actual))
    difference = "\n".join(difflib.unified_diff(*lines, n=8, lineterm=""))
    assert not difference, difference[:3000]
    # Text hides unknown fields and the payload of a NaN.
    serialize = {"deterministic": True}
    assert actual.SerializeToString(**serialize) == expected.SerializeToString(**serialize)
