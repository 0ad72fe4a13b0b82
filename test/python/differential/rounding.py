"""Tells a wrong value from one that rounding explains.

No fixed tolerance can: a Floor or a cancellation turns one unit in the last place into any error.
So the original runs again with its rounding errors drawn at random, and an element may differ by a
few times as much as it moves in those runs. An element that they do not move must be equal.
"""

import functools
import re

import numpy as np
import tensorflow.compat.v1 as tf
from graphs import count_ops
from kernels.accuracy import ANY_ZERO, APPROXIMATE, CANCELLING
from kernels.cases import CASES
from kernels.harness import BFLOAT16, FLOATS
from tensorflow.python.framework import op_def_registry

from .model_cases import fan_in

# More runs follow only if the first do not explain a difference.
REPEATS = (12, 200)
ULPS = 4
SPREAD = 4

# Their terms may cancel or overflow, in an order that is not fixed.
LAYERS = {"Conv2D", "Conv3D", "DepthwiseConv2dNative", "Conv2DBackpropInput", "MatMul"}
LAYERS |= {"BatchMatMul", "BatchMatMulV2", "BatchMatMulV3", "Conv3DBackpropInputV2"}
SUMS = {
    *LAYERS,
    *CANCELLING,
    "Prod",
    "Cumsum",
    "Cumprod",
    "Einsum",
    "L2Loss",
    "LogSoftmax",
}
# oneDNN's kernels for these round differently, and a function may not get them.
SUMS |= {op for op in CASES if re.search("Backprop|Grad|AvgPool|LRN", op)}
SUMS |= {"FusedBatchNorm", "FusedBatchNormV2", "FusedBatchNormV3"}
# Beside a layer, these become a part of its sums.
AFFINE = {"Add", "AddV2", "BiasAdd", "Sub", "Mul", "Div", "RealDiv"}
ROUNDS = {*SUMS, *APPROXIMATE, *AFFINE}
NEED_THEIR_INPUTS = {"Assign", "Enter", "Merge", "NextIteration", "Switch"}
DTYPES = {tf.as_dtype(dtype).as_datatype_enum: dtype for dtype in FLOATS}


def limits(dtype):
    """The relative rounding error, and the largest value."""
    found = np.finfo(np.float32 if dtype == BFLOAT16 else dtype)
    return 2.0**-7 if dtype == BFLOAT16 else float(found.eps), float(found.max)


def uniform(x):
    return tf.random.uniform(tf.shape(x), -1, 1, tf.float64)


def rounded(x, dtype):
    return x * (1 + ULPS * limits(dtype)[0] * uniform(x))


def term(x, dtype, spreads=False):
    """A sum may overflow or underflow in only one order if a term is this large or small."""
    bound, size = limits(dtype)[1] ** 0.5, tf.abs(x)
    is_extreme = tf.is_finite(x) & (size > 0) & ((size > bound) | (size < 1 / bound / 16))
    if spreads or dtype == BFLOAT16:
        # oneDNN's kernels multiply neighbors by zero, which spreads a NaN or an Inf.
        is_extreme |= ~tf.reduce_all(tf.is_finite(x))
    choice = uniform(0)
    other = tf.where_v2(choice > 0, np.float64(np.nan), uniform(x) if spreads else 0)
    # In a long sum of equal terms, the errors all point one way.
    length = tf.cast(tf.reduce_max(tf.concat([tf.shape(x), [0]], 0)), tf.float64)
    drift = 1 + limits(dtype)[0] * length / 16 * uniform(0)
    return tf.where_v2(is_extreme & (tf.abs(choice) > 0.5), other, rounded(x, dtype) * drift)


def spreading(x, dtype):
    """For an operand whose Inf gives NaN in only one of TensorFlow's two kernels."""
    return term(x, dtype, spreads=True)


def any_nan(x, _):
    """The bits of a NaN are not promised."""
    return tf.where_v2(tf.is_nan(x), 9 * uniform(x), x)


def any_zero(x, _):
    return tf.where_v2(tf.equal(x, 0) & (uniform(x) > 0), -x, x)


def loose(x, dtype):
    """With `--fast-math`, nothing that depends on a NaN, an Inf or an underflow is promised."""
    tiny = uniform(x) / limits(dtype)[1] ** 0.4
    x = tf.where_v2(tf.equal(x, 0) & (uniform(0) > 0), tiny, term(x, dtype))
    return tf.where_v2(tf.is_finite(x) | (uniform(0) > -0.5), x, 9 * uniform(x))


@functools.cache
def out_of_range(integer):
    """C++ does not say what such a float is cast to, and Eigen's loops differ."""

    def noise(x, _):
        fits = (x > float(integer.min) - 1) & (x < float(integer.max) + 1)
        return tf.where_v2(fits, x, np.float64(integer.max) * uniform(x) ** 8)

    noise.__name__ = f"outside_{integer.name}"
    return noise


@functools.cache
def noise_function(noise, enum):
    dtype = tf.as_dtype(enum)

    def apply(x):
        return tf.cast(noise(tf.cast(x, tf.float64), DTYPES[enum]), dtype)

    apply.__name__ = noise.__name__
    return tf.function(apply, autograph=False).get_concrete_function(tf.TensorSpec(None, dtype))


def find_floats(node, args):
    """The position and dtype of each float among a node's inputs or outputs."""
    enums = []
    for arg in args:
        count = node.attr[arg.number_attr].i if arg.number_attr else 1
        enums += [node.attr[arg.type_attr].type if arg.type_attr in node.attr else None] * count
    return [(i, enum) for i, enum in enumerate(enums) if enum in DTYPES]


def with_noise(graph, is_loose):
    """A copy of `graph` in which floats pass through functions that disturb them."""
    noisy, functions = tf.GraphDef(), {}
    noisy.CopyFrom(graph)
    ops = count_ops(graph)
    sums = SUMS | AFFINE if LAYERS & ops.keys() else SUMS
    # TensorFlow may fuse a Pad, and has other kernels in a function. Some skip the padding, and
    # others multiply its zeros by the last operand.
    kernels_vary = "Pad" in ops or graph.library.function

    def noise_before(node, signature, i):
        if node.op == "Cast" and (target := tf.as_dtype(node.attr["DstT"].type)).is_integer:
            return out_of_range(target)
        if node.op == "Bitcast" and not is_loose:
            return any_nan
        meets_padding = kernels_vary and "Conv" in node.op and i == len(signature.input_arg) - 1
        if (node.op == "Softmax" or meets_padding) and not is_loose:
            return spreading
        return loose if is_loose else term if node.op in sums else None

    def disturb(nodes, name, tensor, noise, enum):
        function = noise_function(noise, enum).function_def
        functions[function.signature.name] = function
        nodes.add(name=name, op=function.signature.name, input=[tensor])

    for body in [None, *noisy.library.function]:
        nodes, renamed = body.node_def if body else noisy.node, {}
        port = ":identity:0" if body else ":0"
        # The noise is stateful, so in a function it would make an unused node run.
        results = [*body.ret.values(), *body.control_ret.values()] if body else []
        running = fan_in(nodes, results if body else [node.name for node in nodes])
        for node in list(nodes):
            signature, name = op_def_registry.get(node.op), node.name
            if not signature or node.op in NEED_THEIR_INPUTS or name not in running:
                continue
            for i, enum in find_floats(node, signature.input_arg):
                if noise := noise_before(node, signature, i):
                    disturb(nodes, f"{name}/in{i}", node.input[i], noise, enum)
                    node.input[i] = f"{name}/in{i}{port}"
            if noise := rounded if node.op in ROUNDS else any_zero if node.op in ANY_ZERO else None:
                for _, enum in find_floats(node, signature.output_arg[:1]):
                    own = f":{signature.output_arg[0].name}:0" if body else ":0"
                    node.name += "/exact"
                    disturb(nodes, name, node.name + own, noise, enum)
                    renamed[name + own] = name + port
        for node in nodes:
            node.input[:] = [renamed.get(name, name) for name in node.input]
        for key in list(body.ret if body else []):
            body.ret[key] = renamed.get(body.ret[key], body.ret[key])
    noisy.library.function.extend(functions.values())
    return noisy


def distance(a, b):
    """For each element. It is infinite between a NaN or an Inf and anything else."""
    if a.dtype.kind != "c" and a.dtype not in FLOATS:
        return np.where(a == b, 0, np.inf)
    # TensorFlow's arithmetic flushes denormals to zero, and a copy does not.
    tiny = np.finfo(np.float32 if a.dtype in (BFLOAT16, np.float16) else a.dtype).tiny
    with np.errstate(all="ignore"):
        a, b = (x.astype(np.complex128 if x.dtype.kind == "c" else np.float64) for x in (a, b))
        gap = np.nan_to_num(np.abs(a - b), nan=np.inf, posinf=np.inf)
    return np.where((a == b) | (gap < tiny) | (np.isnan(a) & np.isnan(b)), 0, gap)


def find_wrong(actual, expected, noisy=()):
    """Says how `got` is wrong, or gives None. `noisy` has the values of the noisy runs."""
    if any(x.shape != expected.shape for x in noisy):
        return None
    if (actual.dtype, actual.shape) != (expected.dtype, expected.shape):
        return f"is {actual.dtype}{list(actual.shape)}, not {expected.dtype}{list(expected.shape)}"
    allowed = SPREAD * functools.reduce(np.maximum, (distance(x, expected) for x in noisy), 0)
    if expected.dtype.kind == "c":
        allowed = allowed + np.nan_to_num(
            SPREAD * ULPS * np.finfo(expected.dtype).eps * np.abs(expected)
        )
    wrong = distance(actual, expected) > allowed
    return f"has {actual[wrong][:4]}, not {expected[wrong][:4]}" if wrong.any() else None
