"""Times conversions to and from text, from one file to another."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import tensorflow as tf
import tfgopt
from google.protobuf import text_format

from benchmarks import measure
from benchmarks.errors import BenchmarkError
from benchmarks.findings import Findings, Options, Target, least, ms, table, times
from benchmarks.models import catalog

GraphDef = tf.compat.v1.GraphDef

# Python's text_format takes a second for each megabyte of weights.
TEXT_MODELS = ("mobilenet_v2", "lstm_loops", "is_training", "chain_1k", "chain_10k")
MLIR_MODELS = (*TEXT_MODELS, "densenet121", "bert", "decoder", "detector")


def _ours(source: Path, out: Path) -> None:
    tfgopt.load(source).save(out)


def _python_write(source: Path, out: Path) -> None:
    out.write_text(text_format.MessageToString(GraphDef.FromString(source.read_bytes())))


def _python_read(source: Path, out: Path) -> None:
    out.write_bytes(text_format.Parse(source.read_text(), GraphDef()).SerializeToString())


def _native_read(source: Path, out: Path) -> None:
    """This op is the way from Python to TensorFlow's C++ reader. It writes nothing."""
    message = "tensorflow.GraphDef"
    tf.io.decode_proto(source.read_bytes(), message, ["version"], [tf.int32], message_format="text")


def _tensorflow_mlir(source: Path, out: Path) -> None:
    graph = GraphDef.FromString(source.read_bytes())
    out.write_text(tf.mlir.experimental.convert_graph_def(graph, pass_pipeline=""))


def _time(convert: Callable[[Path, Path], None], source: Path, out: Path, repeats: int) -> float:
    def run() -> tuple[measure.Timing, bytes]:
        out.unlink(missing_ok=True)
        return measure.call(partial(convert, source, out))[0], b""

    return measure.best_of(run, repeats).wall_seconds


def _check(source: Path, out: Path) -> None:
    """`out` must hold the graph that `source` holds."""
    original, copy = (tfgopt.run_transform_on_graph(path, []) for path in (source, out))
    if GraphDef.FromString(original) != GraphDef.FromString(copy):
        raise BenchmarkError(f"WRONG MODEL for {source.stem} in {out.suffix}")


def _text(options: Options, directory: Path) -> Findings:
    time = partial(_time, repeats=options.repeats)
    text, binary = directory / "out.pbtxt", directory / "out.pb"
    rows, native = [], {}
    python: dict[str, float] = {}
    for name in measure.announcing(options.select(TEXT_MODELS)):
        source = catalog.load(name).path
        python_write, write = time(_python_write, source, text), time(_ours, source, text)
        python_read = time(_python_read, text, binary)
        _check(source, binary)
        native_read, read = time(_native_read, text, binary), time(_ours, text, binary)
        _check(source, binary)
        copy = time(_ours, source, binary)
        python |= {f"reading {name}": python_read / read, f"writing {name}": python_write / write}
        native[name] = native_read / read
        rows.append(
            {
                "Model": name,
                "Read .pbtxt": ms(read),
                "`text_format.Parse`": ms(python_read),
                "TensorFlow's C++": ms(native_read),
                "Write .pbtxt": ms(write),
                "`MessageToString`": ms(python_write),
                "Write .pb": ms(copy),
            }
        )
    if not rows:
        return Findings([])
    targets = [
        Target(
            f".pbtxt against {peer}",
            f"At least {goal}x",
            f"At least {least(ratios)}",
            min(ratios.values()) >= goal,
        )
        for peer, goal, ratios in (("`text_format`", 10, python), ("the C++ reader", 1, native))
    ]
    return Findings([table(rows)], targets)


def _mlir(options: Options, directory: Path) -> Findings:
    time = partial(_time, out=directory / "out.mlir", repeats=options.repeats)
    rows, ratios = [], []
    for name in measure.announcing(options.select(MLIR_MODELS)):
        source = catalog.load(name).path
        peer, ours = time(_tensorflow_mlir, source), time(_ours, source)
        _check(source, directory / "out.mlir")
        ratios.append(peer / ours)
        rows.append(
            {
                "Model": name,
                "Write .mlir": ms(ours),
                "`convert_graph_def`": ms(peer),
                "Speed-up": times(peer / ours),
            }
        )
    if not rows:
        return Findings([])
    mean = geometric_mean(ratios)
    what = "MLIR text against `convert_graph_def`"
    return Findings([table(rows)], [Target(what, "20x mean", f"{times(mean)} mean", mean >= 20)])


def run(options: Options) -> Findings:
    with tempfile.TemporaryDirectory() as directory:
        text, mlir = _text(options, Path(directory)), _mlir(options, Path(directory))
    return Findings(text.blocks + mlir.blocks, text.targets + mlir.targets)
