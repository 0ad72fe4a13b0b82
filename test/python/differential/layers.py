"""Convolutions, dense layers and sparse products, with what may fold into them."""

import numpy as np
from kernels.cases.common import i32
from kernels.cases.networks import Layout
from kernels.harness import FLOATS

from .patterns import ARITHMETIC, either_way, pattern, reduced, reshaped, unary
from .writer import Rejected


def float_type(g):
    return g.choice([np.float32] * 8 + FLOATS)


def kernel(g, shape, dtype):
    """Weights, which may be shared or not constant."""
    if g.chance(0.15):
        return g.tensor(shape, dtype)
    return g.constant(g.weights(shape, dtype), is_shared=g.chance(0.3))


def per_channel(g, x, axis):
    vector = [x.shape[axis], *[1] * (x.ndim - 1 - axis % x.ndim)]
    shapes = [[], [], vector, vector, vector, [1] * (x.ndim - len(vector)) + vector, [1]]
    return g.weights(g.choice([*shapes, g.narrowed(x.shape), [1] * (x.ndim + 1)]), x.dtype)


def affine(g, x, axis):
    """A scale, shift, bias or batch norm, mostly along `axis`."""
    if g.chance(0.1):
        axis = g.choice([1, -1])
    kind, channels = g.randrange(6), [x.shape[axis]]
    if kind < 3:
        return either_way(g, g.choice(ARITHMETIC), x, per_channel(g, x, axis))
    if kind < 5 or x.ndim not in (4, 5) or not x.size:
        data_format = "NCHW" if axis == 1 else "NHWC"
        return g.BiasAdd(x, kernel(g, channels, x.dtype.type), data_format=data_format)
    spatial = "DHW"[2 - x.ndim :]
    return g.apply(
        g.choice(["FusedBatchNorm", "FusedBatchNormV2", "FusedBatchNormV3", "FusedBatchNormV3"]),
        x,
        *(g.weights(channels, np.float32) for _ in range(3)),
        np.abs(g.weights(channels, np.float32)),
        data_format=f"NC{spatial}" if axis == 1 else f"N{spatial}C",
        is_training=g.chance(0.1),
        epsilon=g.choice([1e-3, 0.5]),
    )


def layer(g, x, axis, contract):
    rank = x.ndim
    for _ in range(g.choice([0, 0, 1, 2])):
        x = affine(g, x, axis)
    # oneDNN's convolutions do not check the rank of their input.
    if x.ndim > rank >= 4:
        raise Rejected
    x = contract(x)
    for _ in range(g.randint(0, 3)):
        x = affine(g, x, axis)
    if g.chance(0.3):
        g.apply(g.choice(["Relu", "Relu6", "Elu", "LeakyRelu"]), x)
    elif g.chance(0.2):
        g.Mul(reshaped(g, x), 0.25)


@pattern(4)
def dense(g):
    x = g.data(2, 3, FLOATS)

    def contract(x):
        flips = [g.chance(0.15), g.chance(0.3)]
        shape = [x.shape[-2 if flips[0] else -1], g.size()][:: -1 if flips[1] else 1]
        weights = kernel(g, shape, x.dtype.type)
        if x.ndim == 2:
            return g.MatMul(x, weights, transpose_a=flips[0], transpose_b=flips[1])
        return g.BatchMatMulV2(x, weights, adj_x=flips[0], adj_y=flips[1])

    layer(g, x, -1, contract)


@pattern(1)
def projections(g):
    x, width, flips = g.data(2, 2, FLOATS), g.size(), g.chance(0.3)
    has_bias, results = g.chance(0.7), []
    for _ in range(g.randint(2, 3)):
        weights = kernel(g, [x.shape[1], width][:: -1 if flips else 1], x.dtype.type)
        y = g.MatMul(x, weights, transpose_b=flips)
        results.append(g.BiasAdd(y, kernel(g, [width], x.dtype.type)) if has_bias else y)
    g.AddN([g.Mul(results[0], results[1]), results[-1]])


@pattern(5)
def convolution(g):
    op = g.choice(["Conv2D", "Conv2D", "Conv2D", "DepthwiseConv2dNative", "Conv3D"])
    rank, dtype = 3 if op == "Conv3D" else 2, float_type(g)
    layout, inner = Layout(g, rank), g.randint(1, 3)
    groups = g.choice([1, 1, 2]) if op == "Conv2D" else 1
    window = [g.randint(1, 3) for _ in range(rank)]
    weights = kernel(g, [*window, inner, g.randint(1, 2) * groups], dtype)
    sizes = [g.randint(3, 8 - rank) for _ in window]
    x = g.tensor(layout(g.randint(1, 2), sizes, inner * groups), dtype)
    attrs = {**layout.attrs, "strides": layout(1, [g.choice([1, 1, 2])] * rank, 1)}

    def plain(x):
        return g.apply(op, x, weights, padding=g.choice(["SAME", "VALID"]), **attrs)

    def padded(x):
        same = [[(size - 1) // 2, size // 2] for size in window]
        widths = g.choice([same, g.indices([rank, 2], 3).tolist()])
        paddings = g.ints(layout([0, g.chance(0.1)], widths, [0, 0]))
        # TensorFlow fuses a Pad with oneDNN's convolution, and forgets any padding of the batch.
        x = g.PadV2(x, paddings, 0) if paddings[0].any() else g.Pad(x, paddings)
        return g.apply(op, x, weights, padding=g.choice(["VALID"] * 3 + ["SAME"]), **attrs)

    def dilated(x):
        rate = g.randint(2, 3)
        base = [g.choice([size - 1] * 3 + [size]) * rate for size in window]
        extra = [-(size + width) % rate for size, width in zip(sizes, base, strict=True)]
        widths = [[n // 2, n - n // 2 + more] for n, more in zip(base, extra, strict=True)]
        x = g.SpaceToBatchND(x, g.ints([rate] * rank), g.ints(widths))
        x = g.apply(op, x, weights, padding="VALID", strides=[1] * (rank + 2))
        crops = [[g.chance(0.1), more] for more in extra]
        return g.BatchToSpaceND(x, g.ints([rate] * rank), g.ints(crops))

    forms = [plain, padded, padded if layout.leads else dilated]
    layer(g, x, 1 if layout.leads else -1, g.choice(forms))


@pattern(1)
def pooled_convolution(g):
    dtype, layout, inner = float_type(g), Layout(g), g.randint(1, 2)
    weights = kernel(g, [1, g.choice([1, 1, 1, 2]), inner, g.choice([2, 48, 48])], dtype)
    x = g.tensor(layout(1, [g.randint(3, 5)] * 2, inner), dtype)
    size, stride, step = (g.choice(sizes) for sizes in ([2, 3], [1, 2, 2], [1, 1, 1, 2]))
    y = g.Conv2D(x, weights, strides=layout(1, [step] * 2, 1), padding="SAME", **layout.attrs)
    window = {"ksize": layout(1, [size] * 2, 1), "strides": layout(1, [stride] * 2, 1)}
    g.AvgPool(y, padding=g.choice(["SAME", "VALID"]), **window, **layout.attrs)


@pattern(1)
def transposed_convolution(g):
    dtype, layout, stride = float_type(g), Layout(g), g.randint(1, 2)
    batch, inner, outer, *sizes = (g.randint(1, 3) for _ in range(5))
    groups = g.choice([1, 1, 2])
    weights = kernel(g, [g.randint(1, 3), g.randint(1, 3), outer, inner * groups], dtype)
    shape = i32(layout(batch, [size * stride for size in sizes], outer * groups))
    shape = g.input(shape, is_free=False) if g.chance(0.3) else shape
    attrs = {**layout.attrs, "strides": layout(1, [stride] * 2, 1), "padding": "SAME"}
    x = g.tensor(layout(batch, sizes, inner * groups), dtype)
    layer(
        g, x, 1 if layout.leads else -1, lambda x: g.Conv2DBackpropInput(shape, weights, x, **attrs)
    )


@pattern(2)
def sparse(g):
    shape, dtype = [g.randint(1, 3), g.choice([4, 40, 400, 400])], g.choice([np.int32, *FLOATS])
    places = sorted(g.choices(range(shape[0] * shape[1]), k=g.randint(0, 3)))
    indices = g.ints([divmod(index, shape[1]) for index in places]).reshape(-1, 2)
    indices = g.input(indices, is_free=False) if g.chance() else indices
    values = g.fresh(g.choice([[], [len(places)], [len(places)]]), dtype)
    missing = np.array(g.choice([0] * 6 + [-0.0, 1])).astype(dtype)
    x = g.SparseToDense(indices, g.ints(shape), values, missing, validate_indices=g.chance(0.7))
    steps = [
        lambda x: g.Cast(x, DstT=float_type(g)),
        lambda x: either_way(g, g.choice(["Mul", "RealDiv"]), x, g.tensor([], x.dtype.type)),
        lambda x: g.Transpose(x, g.ints([1, 0])),
        lambda x: g.Reshape(x, g.ints([g.choice([-1, x.size // 2]), 2])),
        lambda x: g.Neg(x),
        lambda x: unary(g, x),
    ]
    for _ in range(g.choice([0, 0, 1, 2])):
        x = g.choice(steps)(x)
    if g.chance(0.4):
        axes = g.axes(2)
        return (
            g.Sum(x, g.ints(axes), keep_dims=g.chance()) if g.chance(0.8) else reduced(g, x, axes)
        )
    side, flips = g.randrange(2), [g.chance(0.3), g.chance(0.3)]
    weights = [g.randint(1, 2)] * 2
    weights[side ^ flips[1 - side]] = x.shape[1 ^ side ^ flips[side]]
    operands = [x, kernel(g, weights, x.dtype.type)][:: -1 if side else 1]
    return g.MatMul(*operands, transpose_a=flips[0], transpose_b=flips[1])
