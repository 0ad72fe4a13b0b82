"""Folded values are TensorFlow's, and what fails there is not folded."""

import numpy as np
import pytest
import tensorflow as tf
from graphs import nodes_by_name, run_pass

from .accuracy import ANY_ZERO, APPROXIMATE, CANCELLING, ULPS
from .cases import CASES
from .harness import ANY, BFLOAT16, INDICES, Builder, Draw, is_float, ops_with_functions

pytestmark = pytest.mark.filterwarnings("ignore:Setting the dtype:DeprecationWarning")


def fold(cases):
    """The outputs of each case, or None if it is not folded."""
    builder, fetches = Builder(), []
    for case in cases:
        outputs = builder.add_case(case, [builder.constant(x) for x in case.inputs])
        # Unlike Identity, this needs no dtype, and is never folded itself.
        fetches.append(builder.add("Use", outputs))
    nodes = nodes_by_name(run_pass(builder.graph, "tfg-constant-folding", fetches))
    for fetch in fetches:
        producers = [nodes[name.split(":")[0]] for name in nodes[fetch].input if name[0] != "^"]
        is_folded = all(node.op == "Const" for node in producers)
        yield [tf.make_ndarray(n.attr["value"].tensor) for n in producers] if is_folded else None


def largest(x):
    magnitudes = np.abs(x.astype(np.float64))
    return magnitudes[np.isfinite(magnitudes)].max(initial=0)


def agrees(case, actual, expected):
    if (actual.dtype, actual.shape) != (expected.dtype, expected.shape):
        return False
    if not is_float(expected.dtype):
        return np.array_equal(actual, expected, equal_nan=expected.dtype.kind == "c")
    limits = np.finfo(np.float32 if expected.dtype == BFLOAT16 else expected.dtype)
    tolerance = ULPS * (2**-7 if expected.dtype == BFLOAT16 else float(limits.eps))
    tolerance *= 8 if case.op == "Pow" else 1
    floor = ULPS * float(limits.tiny)
    with np.errstate(all="ignore"):
        actual, expected = actual.astype(np.float64), expected.astype(np.float64)
        if case.op in CANCELLING:
            terms = [largest(x) for x in case.inputs if is_float(x.dtype)]
            scale = np.prod(terms) if "MatMul" in case.op else max(terms)
            floor += tolerance * (1 if "elu" in case.op.lower() else scale)
        if case.op in APPROXIMATE + CANCELLING:
            return np.allclose(actual, expected, rtol=tolerance, atol=floor, equal_nan=True)
    same_signs = (np.signbit(actual) == np.signbit(expected)) | np.isnan(expected)
    return np.array_equal(actual, expected, equal_nan=True) and (
        case.op in ANY_ZERO or same_signs.all()
    )


@pytest.mark.parametrize("op", ops_with_functions()[1])
def test_kernel(op):
    cases = list(Draw(op, "kernel").cases(CASES[op], 100, spoiled=0.2))
    valid = folded = 0
    for case, actual in zip(cases, fold(cases), strict=True):
        expected = case.run()
        if expected is None:
            # An empty result is known from its shape, without the kernel.
            assert actual is None or all(x.size == 0 for x in actual), (
                f"fails in TensorFlow: {case}"
            )
            continue
        valid += 1
        if actual is not None:
            folded += 1
            for ours, theirs in zip(actual, expected, strict=True):
                assert agrees(case, ours, theirs), f"{case}\ngives {ours!r}\nnot {theirs!r}"
    assert valid >= len(cases) / 5
    assert folded >= valid * 0.6


HUGE = [2**31 - 1, -(2**31), 2**31, 2**40, 2**62, -(2**62), 2**63 - 1, -(2**63), -1, 0]


def malform(draw, case):
    """A graph of `case` with absurd numbers, sizes or dtypes, which TensorFlow never sees."""
    builder, inputs = Builder(), []
    for x in case.inputs:
        if x.dtype in INDICES and x.size and draw.chance(0.4):
            x = x.astype(np.int64)
            x.flat[draw.randrange(x.size)] = draw.choice(HUGE)
            x = x.astype(draw.index_type)
        elif draw.chance(0.1):
            x = draw.tensor(draw.choice([x.shape, draw.shape()]), draw.choice(ANY))
        is_splat = x.ndim and x.size and x.dtype == np.float32 and draw.chance(0.5)
        inputs.append(builder.constant(x))
        if is_splat:
            tensor = builder.graph.node[-1].attr["value"].tensor
            tensor.tensor_content = b""
            draw.choice(tensor.tensor_shape.dim).size = 2 ** draw.choice([20, 31, 40])
    for name, value in case.attrs.items():
        if type(value) is int and not name.startswith("num") and draw.chance(0.2):
            case.attrs[name] = draw.choice(HUGE)
    return builder.graph, builder.add("Use", builder.add_case(case, inputs))


@pytest.mark.parametrize("op", sorted(CASES))
def test_malformed_nodes_do_no_harm(op):
    draw = Draw(op, "malformed")
    for case in draw.cases(CASES[op], 15, spoiled=0.3):
        graph, fetch = malform(draw, case)
        assert run_pass(graph, "tfg-constant-folding", [fetch]).ByteSize() < 1 << 20
