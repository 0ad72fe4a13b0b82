"""Builds a two-layer classifier from nothing, without TensorFlow.

python examples/build_graph.py model.pb
"""

import sys
from pathlib import Path

import numpy as np
import tfgopt
from numpy.typing import NDArray
from tfgopt import ir
from tfgopt.dialects import tfg
from tfgopt.dialects.tfg import op

Layer = tuple[NDArray[np.float32], NDArray[np.float32]]


def make_layer(inputs: int, outputs: int) -> Layer:
    random = np.random.default_rng(inputs)
    return random.standard_normal((inputs, outputs), np.float32), random.random(outputs, np.float32)


def build(hidden: Layer, last: Layer) -> bytes:
    """The GraphDef that computes `scores` from `images`."""
    with ir.Context(), ir.Location.unknown():
        module = ir.Module.create()
        with ir.InsertionPoint(module.body):
            graph = tfg.GraphOp()
        with ir.InsertionPoint(graph.block):
            images = op.Placeholder(dtype="float32", shape=[None, 8, 8], name="images")
            x = op.Reshape(images, [-1, 64])
            x = op.Relu(op.BiasAdd(op.MatMul(x, hidden[0]), hidden[1]))
            scores = op.Softmax(op.BiasAdd(op.MatMul(x, last[0]), last[1]), name="scores")
        print(f"{scores.name}: {scores.dtype} of shape {scores.shape}")
        return tfgopt.export_graph(module)


if __name__ == "__main__":
    Path(sys.argv[1]).write_bytes(build(make_layer(64, 32), make_layer(32, 10)))
