"""Whether two tensors are equal, up to rounding."""

from dataclasses import dataclass

import numpy as np

from tfgopt._verification.samples import Array

TOLERANCES = {
    "float16": 1e-2,
    "bfloat16": 5e-2,
    "float32": 1e-4,
    "complex64": 1e-4,
    "float64": 1e-9,
    "complex128": 1e-9,
}
# A value that stands for infinity, such as a masked logit, would make every other error look small.
MASK_SIZE = 1e9


@dataclass(frozen=True)
class Difference:
    """For floats, `error` is a share of the largest value. Otherwise it is one of the elements."""

    error: float
    tolerance: float
    problem: str | None = None
    in_values: bool = True


def describe(array: Array) -> str:
    return f"{'string' if array.dtype.kind in 'OS' else array.dtype.name}{list(array.shape)}"


def is_informative(array: Array) -> bool:
    """False if any model at all could have given these values."""
    if array.dtype.name in TOLERANCES:
        return bool(np.isfinite(array).any())
    return array.size > 0


def compare(expected: Array, actual: Array, tolerance: float | None) -> Difference:
    is_float = expected.dtype.name in TOLERANCES
    if tolerance is None:
        tolerance = TOLERANCES.get(expected.dtype.name, 0.0)
    if describe(expected) != describe(actual):
        problem = f"is {describe(actual)}, not {describe(expected)}"
        return Difference(1.0, tolerance, problem, in_values=False)

    def at(gaps: Array) -> str:
        index = np.unravel_index(np.argmax(gaps), expected.shape)
        location = f" at {list(map(int, index))}" if index else ""
        return f"{actual[index]!s}{location}, not {expected[index]!s}"

    if not is_float:
        wrong = np.asarray(expected != actual)
        error = float(wrong.mean()) if wrong.size else 0.0
        if error <= tolerance:
            return Difference(error, tolerance)
        problem = f"differs in {wrong.sum():,} of {wrong.size:,} elements: it is {at(wrong)}"
        return Difference(error, tolerance, problem)

    wide = np.complex128 if expected.dtype.kind == "c" else np.float64
    reference, candidate = expected.astype(wide), actual.astype(wide)
    finite = np.isfinite(reference) & np.isfinite(candidate)
    moved = ~finite & (reference != candidate) & ~(np.isnan(reference) & np.isnan(candidate))
    if moved.any():
        return Difference(1.0, tolerance, f"is {at(moved)}")
    counted = finite & ~((reference == candidate) & (np.abs(reference) >= MASK_SIZE))
    reference, candidate = np.where(counted, reference, 0), np.where(counted, candidate, 0)
    scale = max(np.abs(reference).max(initial=0), np.abs(candidate).max(initial=0)) or 1.0
    gaps = np.abs(reference / scale - candidate / scale)
    error = float(gaps.max(initial=0))
    if error <= tolerance:
        return Difference(error, tolerance)
    problem = f"is off by {error:.2g} of its largest value, above {tolerance:g}: it is {at(gaps)}"
    return Difference(error, tolerance, problem)
