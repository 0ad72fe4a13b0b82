"""Times `tfgopt optimize` on graphs of each shape, at ten times the nodes."""

import tempfile
from collections.abc import Iterable
from functools import partial
from itertools import pairwise
from pathlib import Path

import tensorflow as tf

from benchmarks import measure
from benchmarks.errors import BenchmarkError
from benchmarks.findings import MB, Findings, Options, Target, most, number, table, times
from benchmarks.measure import Timing
from benchmarks.models import shapes
from benchmarks.models.cache import cached

SIZES = [10_000, 100_000, 1_000_000]
V1_OPS = {"Switch", "Merge", "Enter", "Exit", "NextIteration", "LoopCond"}


def graph_file(shape: str, nodes: int) -> Path:
    def fill(directory: Path) -> None:
        graph = shapes.SHAPES[shape].build(nodes)
        (directory / "graph.pb").write_bytes(graph.SerializeToString(deterministic=True))

    return cached(f"shapes/{shape}_{nodes}", [shapes.__file__], fill) / "graph.pb"


def _check(path: Path, data: bytes) -> None:
    """A pass that gave up would be fast. TensorFlow cannot run graphs this large in good time."""
    graph = tf.compat.v1.GraphDef.FromString(data)
    bodies = [graph.node, *(function.node_def for function in graph.library.function)]
    if left := V1_OPS.intersection(node.op for body in bodies for node in body):
        raise BenchmarkError(f"{path}: {', '.join(sorted(left))} is left")


def _time(path: Path, repeats: int) -> tuple[Timing, Timing]:
    """Of optimizing, and of only importing and exporting."""
    with tempfile.TemporaryDirectory() as directory:
        out = Path(directory) / "out.pb"

        def run(*command: str) -> measure.Run:
            return partial(measure.spawn, ["tfgopt", *command, str(path), "-o", str(out)], out)

        return (
            measure.best_of(run("optimize", "--outputs", "y"), repeats, partial(_check, path)),
            measure.best_of(run("convert"), repeats),
        )


def _worst_step(values: Iterable[float]) -> float:
    return max(after / before for before, after in pairwise(values))


def run(options: Options) -> Findings:
    sizes = options.nodes or SIZES
    rows, slower, larger = [], {}, {}
    for shape in measure.announcing(options.shapes or list(shapes.SHAPES)):
        pairs = [_time(graph_file(shape, nodes), options.repeats) for nodes in sizes]
        timings = [timing for timing, _ in pairs]
        row = {"Shape": shape}
        for nodes, timing in zip(sizes, timings, strict=True):
            row[f"{nodes:,}"] = f"{number(timing.cpu_seconds)} s, {timing.peak_bytes / MB:,.0f} MB"
        if len(sizes) > 1:
            slower[shape] = _worst_step(timing.cpu_seconds for timing in timings)
            larger[shape] = _worst_step(timing.peak_bytes for timing in timings)
            row |= {
                "Worst step in time": times(slower[shape]),
                "With no pass": times(_worst_step(idle.cpu_seconds for _, idle in pairs)),
                "In memory": times(larger[shape]),
            }
        rows.append(row)
    targets = [
        Target(
            f"{what} at ten times the nodes",
            f"At most {limit}x",
            f"At most {most(ratios)}",
            max(ratios.values()) <= limit,
        )
        for what, limit, ratios in (("Time", 13, slower), ("Memory", 11, larger))
        if ratios and all(b == 10 * a for a, b in pairwise(sizes))
    ]
    return Findings([table(rows)], targets)
