"""Decodes payloads that TensorFlow wrote, and compares with the values that it reads from them."""

import re
import subprocess

import numpy as np
import pytest
import tensorflow as tf2
import tensorflow.compat.v1 as tf
import tfgopt
from formats import SERIALIZABLE, assert_same_graph
from google.protobuf import text_format
from graphs import build
from sample_graphs import constants
from tensor_encodings import DTYPES, encodings
from tfgopt import ir
from tfgopt.dialects import tf_type

DENSE = [dtype for dtype in DTYPES if dtype in SERIALIZABLE or dtype.name.startswith("float8")]


def decode(text):
    done = subprocess.run(
        ["tfg-opt", "-tf-decode-constant"], input=text, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def opaque_constants(tensors):
    """A function of Consts, with the old spelling of each payload."""
    lines = []
    with ir.Context():
        for i, tensor in enumerate(tensors):
            payload = f"tftensor${text_format.MessageToString(tensor)}".encode().hex()
            shape = [dim.size for dim in tensor.tensor_shape.dim]
            kind = tf_type.tensor(tf.as_dtype(tensor.dtype).name, shape)
            lines.append(
                f'%{i} = "tf.Const"() {{value = opaque<"tf", "0x{payload}">'
                f' : {kind}}} : () -> {kind} loc("c{i}")'
            )
    return "\n".join(["func.func @main() {", *lines, "return }"])


def raw_bytes(tensor):
    """The buffer that TensorFlow's runtime makes of an 8-bit tensor."""
    with tf.Graph().as_default() as running:
        (value,) = tf.import_graph_def(constants([tensor]), return_elements=["c0:0"])
        return tf.Session(graph=running).run(value).tobytes()


@pytest.mark.parametrize("dtype", DTYPES, ids=lambda dtype: dtype.name)
def test_each_dtype_in_each_encoding(dtype):
    tensors = list(encodings(dtype))
    text = decode(opaque_constants(tensors))
    assert text.count("value = dense<") == (len(tensors) if dtype in DENSE else 0)
    after = tf.GraphDef.FromString(tfgopt.run_transform_on_graph(text.encode(), []))
    actual = [node.attr["value"].tensor for node in after.node]
    if dtype.name.startswith("float8"):
        assert list(map(raw_bytes, actual)) == list(map(raw_bytes, tensors))
    else:
        assert_same_graph(constants(actual), constants(tensors))


@pytest.mark.parametrize("dtype", [tf.qint8, tf.quint8, tf.qint16, tf.quint16, tf.qint32])
def test_what_tensorflows_importer_leaves_opaque_is_kept(dtype):
    graph = build(lambda: tf.constant(np.array([(1,), (2,), (3,)], dtype.as_numpy_dtype)))
    text = tf2.mlir.experimental.convert_graph_def(graph, "")
    (payload,) = re.findall('tensor_proto : ("0x\\w+")', text)
    assert payload in decode(text)


def test_large_weights_become_readable(tmp_path):
    weights = np.arange(1000, dtype=np.int32)
    graph = build(lambda: tf.constant(weights))
    (tmp_path / "in.pb").write_bytes(graph.SerializeToString())
    flags = ["-tf-decode-constant", "-mlir-print-elementsattrs-with-hex-if-larger=-1"]
    text = subprocess.check_output(["tfg-opt", tmp_path / "in.pb", *flags], text=True)
    assert f"dense<{weights.tolist()}>" in text
    assert_same_graph(tfgopt.run_transform_on_graph(graph, ["tf-decode-constant"]), graph)
