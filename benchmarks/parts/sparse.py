"""Times sparse products and sums in TensorFlow against their dense forms."""

import timeit
from collections.abc import Callable
from typing import Any

import numpy as np
import tensorflow as tf
import tfgopt

from benchmarks.errors import BenchmarkError
from benchmarks.findings import Findings, Options, ms, table, times

v1 = tf.compat.v1

BATCH = 128
DENSITIES = [0.001, 0.005, 0.01, 0.05, 0.1, 0.3]
SEED = 0


def make_graph(width: int, user: Callable[[Any], Any], is_dense: bool = True) -> Any:
    """A GraphDef from the components `i` and `v` of a sparse batch to `y`."""
    with tf.Graph().as_default() as graph:
        indices = v1.placeholder(tf.int64, [None, 2], "i")
        values = v1.placeholder(tf.float32, [None], "v")
        batch = tf.SparseTensor(indices, values, [BATCH, width])
        tf.identity(user(tf.sparse.to_dense(batch) if is_dense else batch), "y")
    return graph.as_graph_def()


def product(columns: int, multiply: Any = tf.matmul) -> Callable[[Any], Any]:
    rng = np.random.default_rng(SEED)
    return lambda x: multiply(x, rng.standard_normal((x.shape[1], columns), np.float32))


def draw_feeds(width: int, per_row: int) -> list[Any]:
    rng = np.random.default_rng(SEED)
    rows = [np.sort(rng.choice(width, per_row, replace=False)) for _ in range(BATCH)]
    indices = np.stack([np.repeat(np.arange(BATCH), per_row), np.concatenate(rows)], 1)
    return [indices, rng.standard_normal(len(indices), np.float32)]


def time_graph(graph: Any, feeds: list[Any]) -> tuple[float, Any]:
    """The least seconds of a run in a default session, and its result."""
    with tf.Graph().as_default(), v1.Session() as session:
        tf.import_graph_def(graph, name="")
        run = session.make_callable("y:0", ["i:0", "v:0"])
        result = run(*feeds)
        return min(timeit.repeat(lambda: run(*feeds), number=1, repeat=20)), result


def compare(graph: Any, feeds: list[Any]) -> tuple[float, float]:
    """The seconds before and after `tfgopt.optimize`, which must expand the graph."""
    small = tfgopt.optimize(graph)
    if any(node.op == "SparseToDense" for node in small.node):
        raise BenchmarkError("the dense tensor is still built")
    (before, expected), (after, actual) = time_graph(graph, feeds), time_graph(small, feeds)
    if not np.allclose(actual, expected, rtol=0, atol=1e-4 * np.abs(expected).max()):
        raise BenchmarkError("the results differ")
    return before, after


def run(options: Options) -> Findings:
    wide, width = [], 104_000
    for columns in (16, 64, 256):
        feeds = draw_feeds(width, 26)
        before, after = compare(make_graph(width, product(columns)), feeds)
        by_hand = make_graph(width, product(columns, tf.sparse.sparse_dense_matmul), is_dense=False)
        wide.append(
            {
                "Wide model": f"{columns} outputs",
                "Before": ms(before),
                "After": ms(after),
                "Speed-up": times(before / after),
                "Rewritten by hand": ms(time_graph(by_hand, feeds)[0]),
            }
        )

    width = 16_384
    users = {f"Product, {columns} outputs": product(columns) for columns in (16, 256)}
    users["Sum of each row"] = lambda x: tf.reduce_sum(x, 1)
    by_density = []
    for title, user in users.items():
        graph, row = make_graph(width, user), {"Density": title}
        for density in DENSITIES:
            before, after = compare(graph, draw_feeds(width, int(width * density)))
            row[f"{density:.1%}"] = f"{before / after:.1f}x"
        by_density.append(row)
    return Findings([table(wide), table(by_density)])
