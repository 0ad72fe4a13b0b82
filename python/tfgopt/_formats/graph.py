"""Writes a graph as one file. The extension of its name picks a GraphDef or MLIR."""

from tfgopt._errors import ExportError
from tfgopt._formats.paths import is_stream
from tfgopt._graph import Graph


def write_graph(graph: Graph, path: str) -> int:
    """Returns the size written."""
    if not is_stream(path):
        return graph.write(path)
    # Here, so that Ctrl-C can interrupt a pipe that nobody reads.
    data = graph.to_bytes(path)
    try:
        with open(path, "wb") as file:
            return file.write(data)
    except OSError as error:
        raise ExportError(f"{path}: {error.strerror}") from None
