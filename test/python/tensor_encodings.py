"""Tensors of each dtype, in each way that TensorFlow encodes them."""

import numpy as np
import tensorflow.compat.v1 as tf
from formats import SERIALIZABLE, reencode
from tensorflow.core.framework import types_pb2
from tensorflow.core.framework.tensor_pb2 import TensorProto

DTYPES = [
    tf.as_dtype(number)
    for name, number in types_pb2.DataType.items()
    if not name.endswith(("_REF", "INVALID", "RESOURCE", "VARIANT"))
]
# Empty, scalar, small, past MLIR's switch to hex, and large enough to become a blob.
SHAPES = [(0, 3), (), (1,), (2, 3), (101,), (1100,)]


def typed_values(dtype, count):
    """A TensorProto with `count` values in the field of its dtype."""
    numbers = [(7 * i + 1) % 120 for i in range(count)]
    if dtype == tf.string:
        return TensorProto(string_val=[b"0x" + bytes([n, 255]) * (n % 3) for n in numbers])
    if dtype == tf.bool:
        return TensorProto(bool_val=[n % 3 == 1 for n in numbers])
    if dtype.is_complex:
        field = "scomplex_val" if dtype == tf.complex64 else "dcomplex_val"
        return TensorProto(**{field: [part for n in numbers for part in (n / 3, -n)]})
    if dtype.name.startswith(("float8", "float4")):
        return TensorProto(float8_val=bytes(n % 8 for n in numbers))
    if dtype in (tf.half, tf.bfloat16):
        return TensorProto(half_val=[n * 500 for n in numbers])
    if dtype.is_floating:
        field = "float_val" if dtype == tf.float32 else "double_val"
        return TensorProto(**{field: [n / 3 for n in numbers]})
    field = f"{dtype.name}_val" if dtype in (tf.int64, tf.uint32, tf.uint64) else "int_val"
    limits = [dtype.max, dtype.min, 1] if dtype in SERIALIZABLE else [0, 1]
    return TensorProto(**{field: [int(limits[n % len(limits)]) for n in numbers]})


def as_content(tensor, dtype, size):
    """A tensor of the same type with `tensor_content`, which TensorFlow's runtime writes."""
    if dtype in SERIALIZABLE:
        copy = TensorProto.FromString(tensor.SerializeToString())
        reencode(copy)
        return copy
    content = bytes(i % 2 for i in range(size * dtype.size))
    return TensorProto(dtype=tensor.dtype, tensor_shape=tensor.tensor_shape, tensor_content=content)


def encodings(dtype):
    for shape in SHAPES:
        size = int(np.prod(shape))
        # All values; none, which means zeros; or a few, of which the last repeats.
        for count in sorted({size, 0, min(size, 1), min(size, 2)}):
            tensor = typed_values(dtype, count)
            tensor.dtype = dtype.as_datatype_enum
            tensor.tensor_shape.CopyFrom(tf.TensorShape(shape).as_proto())
            yield tensor
            yield as_content(tensor, dtype, size)
