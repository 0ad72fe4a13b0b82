"""What a generator returns, and what the parts load."""

import builtins
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf
from numpy.typing import NDArray


@dataclass(frozen=True)
class Input:
    """A placeholder whose values lie in [low, high]. None marks the batch dimension."""

    name: str
    dtype: str
    shape: list[int | None]
    low: float
    high: float

    def sample(self, rng: np.random.Generator, batch: int) -> NDArray[Any]:
        shape = [batch if size is None else size for size in self.shape]
        if np.issubdtype(self.dtype, np.floating):
            return rng.uniform(self.low, self.high, shape).astype(self.dtype)
        return rng.integers(int(self.low), int(self.high) + 1, shape).astype(self.dtype)


class Generated(NamedTuple):
    graph_def: Any
    inputs: list[Input]
    outputs: list[str]


@dataclass(frozen=True)
class Model:
    """One without `inputs` cannot be run."""

    name: str
    path: Path
    feeds: list[str]
    outputs: list[str]
    inputs: list[Input]


def count_nodes(graph: Any) -> int:
    # Moving a loop's body into a function does not make it go away.
    return len(graph.node) + sum(len(function.node_def) for function in graph.library.function)


@dataclass(frozen=True)
class Size:
    nodes: int
    bytes: int

    @classmethod
    def of(cls, data: builtins.bytes) -> Size:
        return cls(count_nodes(tf.compat.v1.GraphDef.FromString(data)), len(data))
