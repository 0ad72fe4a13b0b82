"""Compares the tensors that two models return."""

import numpy as np


def get_largest_finite(array):
    magnitudes = np.abs(array.astype(np.result_type(array.dtype, np.float64)))
    return magnitudes[np.isfinite(magnitudes)].max(initial=0)


def assert_same_tensors(actual, expected, *, rtol=0, atol=0, tolerance=0, message=""):
    """Checks the dtypes, shapes and values of two sequences of tensors.

    Floats may differ by `rtol` of the expected element, plus `atol`, plus `tolerance` of the
    tensor's largest finite magnitude. All other values must be equal.
    """
    for pair in zip(actual, expected, strict=True):
        left, right = (np.asarray(x, object if isinstance(x, bytes) else None) for x in pair)
        assert (left.dtype, left.shape) == (right.dtype, right.shape), message
        if right.dtype.name in ("float16", "bfloat16"):
            left, right = left.astype(np.float32), right.astype(np.float32)
        if right.dtype.kind in "fc" and (rtol or atol or tolerance):
            limit = atol + tolerance * get_largest_finite(right)
            np.testing.assert_allclose(left, right, rtol, limit, err_msg=message)
        else:
            np.testing.assert_array_equal(left, right, err_msg=message)
