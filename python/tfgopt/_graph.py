"""A graph that the extension holds, with its failures turned into our errors."""

import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Protocol

from tfgopt import _core
from tfgopt._errors import Error, ExportError, InputError, PassError
from tfgopt._options import InputShape, OptimizeOptions, PathLike

if TYPE_CHECKING:
    from tfgopt import ir
    from tfgopt._records import GraphSummary, Inspection, OutputType, Remark, TraceResult


class Message(Protocol):
    """A protobuf message, such as TensorFlow's GraphDef."""

    def SerializeToString(self) -> bytes: ...


Data = bytes | bytearray | memoryview
type Source = Data | PathLike | Message


def to_bytes(source: Source | None) -> bytes:
    if source is None:
        return b""
    if isinstance(source, Data):
        return bytes(source)  # Copies only what could change under the imported weights.
    if isinstance(source, str | os.PathLike):
        try:
            with open(source, "rb") as file:
                return file.read()
        except OSError as error:
            raise InputError(f"{os.fspath(source)}: {error.strerror}") from None
    if not hasattr(source, "SerializeToString"):
        raise TypeError(
            f"expected bytes, a path or a protobuf message, not {type(source).__name__}"
        )
    return source.SerializeToString()


@contextmanager
def translate_errors(error_type: type[Error]) -> Iterator[None]:
    """Raises `error_type` for a failure of the extension."""
    try:
        yield
    except _core.Failure as failure:
        raise error_type(str(failure)) from None


class Graph:
    def __init__(self, native: _core.Model) -> None:
        self.native = native
        #: `GraphDef`, `MetaGraphDef` or `SavedModel`; that message without its graphs; and the
        #: index of the MetaGraph that was read.
        self.kind, self.header, self.meta_graph_index = native.get_header()
        #: What the passes that have run had to say.
        self.remarks: list[Remark] = []
        # Threads may share a graph that none changes, but even reading adds to its context.
        self._read_lock = threading.RLock()

    @classmethod
    def load(
        cls,
        source: Source,
        *,
        op_defs: Source | None = None,
        debug_info: Source | None = None,
        preferred_tag: str = "",
        name: str = "",
        context: ir.Context | None = None,
    ) -> Graph:
        """`name` stands in errors for a `source` that is no path."""
        if isinstance(source, str | os.PathLike):
            path, data = os.fspath(source), b""
            if not path:
                raise InputError("the model's path is empty")
        else:
            data = to_bytes(source)
            path = name if data else ""
        with translate_errors(InputError):
            native = _core.Model.load(
                path, data, to_bytes(op_defs), to_bytes(debug_info), preferred_tag, context
            )
        return cls(native)

    def transform(self, pipeline: str) -> None:
        with translate_errors(PassError):
            self.remarks += self.native.transform(pipeline)

    def optimize(self, options: OptimizeOptions) -> list[str]:
        """Returns the outputs that were kept. After a failure the graph is of no use."""
        with translate_errors(PassError):
            outputs, remarks = self.native.optimize(options)
        self.remarks += remarks
        return outputs

    def set_input_shapes(self, shapes: Iterable[InputShape]) -> None:
        with translate_errors(PassError):
            self.native.set_input_shapes(shapes)

    def attach_values(self, values: Iterable[tuple[str, bytes, memoryview]]) -> None:
        """Each of `values` is a variable's id, a TensorProto, and the content of that."""
        with translate_errors(InputError):
            self.native.attach_values(list(values))

    def copy_with_variables(self) -> tuple[Graph, list[tuple[str, int, list[int], memoryview]]]:
        """Returns a copy whose large constants are variables, and each one's value.

        A value is a node's name, a dtype, a shape and bytes. All are valid while this graph lives.
        """
        with self._read_lock, translate_errors(ExportError):
            native, values = self.native.copy_with_variables()
        copy = Graph(native)
        copy._read_lock = self._read_lock  # They share a context.
        return copy, values

    def summarize(self, has_checkpoint: bool = False) -> GraphSummary:
        with self._read_lock:
            return self.native.summarize(has_checkpoint)

    def describe_state(
        self, restore_op: str, fetches: Iterable[str], feeds: Iterable[str]
    ) -> dict[str, Any]:
        """Returns the fields of `State` in lib/Inspection/State.h."""
        with self._read_lock:
            return self.native.describe_state(restore_op, fetches, feeds)

    def describe_nodes(
        self, names: Iterable[str], infer_shapes: bool = False
    ) -> dict[str, list[OutputType]]:
        """Returns the output types of those of `names` that are nodes of the graph."""
        names = list(names)
        with self._read_lock:
            return self.native.describe_nodes(names, infer_shapes) if names else {}

    def inspect(self, outputs: Iterable[str] = (), all_tensors: bool = False) -> Inspection:
        with self._read_lock, translate_errors(InputError):
            return self.native.inspect(outputs, all_tensors)

    @contextmanager
    def record_trace(self, limit: int | None = None) -> Iterator[TraceResult]:
        """Yields a dict that is filled on exit. Only the first `limit` rewrites are made."""
        trace: Any = {}
        self.native.start_trace(2**63 if limit is None else limit)
        try:
            yield trace
        finally:
            trace.update(self.native.end_trace())

    def to_bytes(self, file_name: str = "", parts: _core._Parts = None) -> bytes:
        """Returns the graph in the format of `file_name`, inside the MetaGraph `parts` if any."""
        with self._read_lock, translate_errors(ExportError):
            return self.native.to_bytes(file_name, parts)

    def write(self, path: str, parts: _core._Parts = None) -> int:
        """Writes what `to_bytes` returns, whole or not at all. Returns its size."""
        with self._read_lock, translate_errors(ExportError):
            return self.native.write(path, parts)
