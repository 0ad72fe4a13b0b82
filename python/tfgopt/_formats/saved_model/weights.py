"""Stores a frozen graph's large constants in the checkpoint.

TensorFlow copies and hashes a Const many times while it loads a graph, but reads a variable once.
"""

from collections.abc import Mapping

from tfgopt._formats.checkpoint.base import Checkpoint, Entry
from tfgopt._formats.checkpoint.slices import Slice
from tfgopt._formats.checkpoint.tensors import Tensor
from tfgopt._formats.saved_model import fields, saver
from tfgopt._formats.saved_model.meta_graph import MetaGraph
from tfgopt._formats.saved_model.variables import read_state
from tfgopt._formats.schema import retain
from tfgopt._graph import Graph


class _ExtendedCheckpoint(Checkpoint):
    """The tensors of `base`, if there is one, and `tensors`."""

    def __init__(self, base: Checkpoint | None, tensors: Mapping[str, Tensor]) -> None:
        super().__init__(base.prefix if base else "")
        self._base, self._tensors = base, tensors
        self.entries = {key: Entry(t.dtype, t.shape, t.size) for key, t in tensors.items()}
        self.entries |= base.entries if base else {}

    def _read_stored(self, key: str, part: Slice | None) -> Tensor:
        if self._base and key not in self._tensors:
            return self._base.read(key, part)
        return self._tensors[key]

    def verify(self) -> None:
        if self._base:
            self._base.verify()


def move_weights_to_checkpoint(graph: Graph, meta_graph: MetaGraph) -> tuple[Graph, MetaGraph]:
    """Returns a model that restores its weights, or the arguments if they are not frozen.

    The result borrows from `graph`.
    """
    frozen = meta_graph.state_policy.frozen_state
    if not frozen:
        return graph, meta_graph
    copy, weights = graph.copy_with_variables()
    if not weights:
        return graph, meta_graph

    result = meta_graph.copy()
    proto = result.proto
    proto.ClearField("saver_def")
    retain(proto.collection_def, (e for e in proto.collection_def if e.key != fields.VARIABLES))
    by_node = {r.node: r for r in read_state(copy, proto, []).resources if r.in_graph}
    resources, values, tensors = list(frozen.resources), dict(frozen.values), {}
    for node, dtype, shape, data in weights:
        key = node
        while key in tensors or (frozen.source and key in frozen.source.entries):
            key += "_"
        tensors[key] = Tensor(dtype, tuple(shape), [data])
        resources.append(by_node[node])
        values[by_node[node].id] = [(key, None)]
    source = _ExtendedCheckpoint(frozen.source, tensors)
    nodes, result.checkpoint = saver.add_saver(copy, proto, resources, values, source)
    result.extra_nodes = frozen.other_nodes + nodes
    return copy, result
