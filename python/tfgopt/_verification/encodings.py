"""Makes strings that a graph can decode: a tf.Example, an image or a sound."""

import io
import math
import wave
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import tensorflow.compat.v1 as tf

from tfgopt._names import node_name

Encoder = Callable[[np.random.Generator], bytes]
# A key, a dtype and how many values.
Feature = tuple[str, Any, int]


def _read_features(parser: Any, nodes: dict[str, Any]) -> Iterator[Feature]:
    def keys(edges: list[str]) -> list[str]:
        constants = [nodes.get(node_name(edge)) for edge in edges]
        tensors = [c.attr["value"].tensor for c in constants if c and c.op == "Const"]
        return [k.decode(errors="replace") for t in tensors for k in tf.make_ndarray(t).flat]

    def types(name: str) -> list[Any]:
        return list(parser.attr[name].list.type) if name in parser.attr else []

    # Both versions of the op take the sparse, dense and ragged keys in this order.
    dense = zip(types("Tdense"), parser.attr["dense_shapes"].list.shape, strict=False)
    kinds = [
        *((dtype, 2) for dtype in types("sparse_types")),
        *((dtype, math.prod(abs(dim.size) for dim in shape.dim)) for dtype, shape in dense),
        *((dtype, 2) for dtype in types("ragged_value_types")),
    ]
    edges = parser.input[2:][: 3 if parser.op.endswith("V2") else len(kinds)]
    for key, (dtype, count) in zip(keys(edges), kinds, strict=False):
        yield key, tf.as_dtype(dtype), count


def _make_example(features: list[Feature], random: np.random.Generator) -> bytes:
    example = tf.train.Example()
    for key, dtype, count in features:
        feature = example.features.feature[key]
        if dtype == tf.string:
            feature.bytes_list.value.extend(b"%d" % n for n in random.integers(0, 8, count))
        elif dtype.is_integer:
            feature.int64_list.value.extend(random.integers(0, 2, count))
        else:
            feature.float_list.value.extend(random.standard_normal(count))
    return bytes(example.SerializeToString(deterministic=True))


def _make_image(random: np.random.Generator) -> bytes:
    # The ops for JPEG and PNG each read both.
    with tf.Graph().as_default(), tf.Session() as session:
        pixels = random.integers(0, 256, (64, 64, 3), dtype=np.uint8)
        return bytes(session.run(tf.io.encode_jpeg(pixels)))


def _make_sound(random: np.random.Generator) -> bytes:
    data, rate = io.BytesIO(), 16_000
    with wave.open(data, "wb") as file:
        file.setparams((1, 2, rate, rate, "NONE", ""))
        file.writeframes(random.integers(-8000, 8000, rate, dtype=np.int16).tobytes())
    return data.getvalue()


def find_encoder(graph: Any) -> Encoder | None:
    features: list[Feature] = []
    ops = set()
    for body in (graph.node, *(function.node_def for function in graph.library.function)):
        nodes = {node.name: node for node in body}
        for node in body:
            ops.add(node.op)
            if node.op in ("ParseExample", "ParseExampleV2"):
                features += _read_features(node, nodes)
    if features:
        return partial(_make_example, list({feature[0]: feature for feature in features}.values()))
    if ops & {"DecodeJpeg", "DecodePng", "DecodeImage"}:
        return _make_image
    return _make_sound if "DecodeWav" in ops else None
