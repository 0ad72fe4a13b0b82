"""Tensors keep their values, and large ones are neither copied nor expanded."""

import subprocess
import sys

import numpy as np
import pytest
import tensorflow.compat.v1 as tf
import tfgopt
from formats import FORMATS, assert_same_graph, round_trip
from sample_graphs import constants
from tensor_encodings import DTYPES, encodings
from tensorflow.core.framework.tensor_pb2 import TensorProto


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("dtype", DTYPES, ids=lambda dtype: dtype.name)
def test_values_survive(dtype, suffix, tmp_path):
    graph = constants(encodings(dtype))
    assert_same_graph(round_trip(graph, tmp_path, suffix), graph)


@pytest.mark.parametrize("values", [[1.5], [1.5, 2.5]])
def test_a_repeated_value_is_not_expanded(values):
    shape = tf.TensorShape([1 << 20, 1 << 20]).as_proto()
    graph = constants([TensorProto(dtype="DT_FLOAT", tensor_shape=shape, float_val=values)])
    assert tfgopt.run_transform_on_graph(graph, []) == graph


MEASURE_IMPORT = """
import re, sys, tfgopt
from tfgopt import ir

def resident():
    return 1024 * int(re.search(r"VmRSS:\\s*(\\d+)", open("/proc/self/status").read())[1])

source = open(sys.argv[1], "rb").read() if sys.argv[2] == "bytes" else sys.argv[1]
with ir.Context():
    before = resident()
    module = tfgopt.import_graph(source)
    print(resident() - before)
"""


@pytest.mark.parametrize("given", ["bytes", "path"])
@pytest.mark.parametrize("field", ["tensor_content", "float_val"])
def test_import_does_not_copy_or_read_weights(field, given, tmp_path):
    weights = np.arange(16 << 20, dtype=np.float32)
    tensor = tf.make_tensor_proto(weights)
    if field == "float_val":  # Packed floats differ from `tensor_content` only in their tag.
        packed = TensorProto(tensor_content=tensor.tensor_content).SerializeToString()
        tensor.ClearField("tensor_content")
        tensor.MergeFromString(b"\x2a" + packed[1:])
    path = tmp_path / "weights.pb"
    path.write_bytes(constants([tensor]).SerializeToString())
    growth = subprocess.check_output([sys.executable, "-c", MEASURE_IMPORT, path, given])
    assert int(growth) < weights.nbytes / 4
