"""The inputs and outputs that a model declares."""

from typing import NamedTuple


class TensorSpec(NamedTuple):
    # `dense`, `sparse`, or `composite` for a ragged tensor and its like.
    kind: str
    # The tensors of the graph: one, a sparse tensor's indices, values and shape, or components.
    names: tuple[str, ...]
    dtype: str
    # None for an unknown rank or size.
    shape: tuple[int | None, ...] | None


class Signature(NamedTuple):
    inputs: dict[str, TensorSpec]
    outputs: dict[str, TensorSpec]
    method_name: str
