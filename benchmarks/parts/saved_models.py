"""Times the way from a SavedModel to an optimized frozen graph, as a process."""

import json
import sys
import tempfile
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import keras
import numpy as np
import tfgopt

from benchmarks import check, measure
from benchmarks.errors import BenchmarkError
from benchmarks.findings import MB, Findings, Options, ms, table, times
from benchmarks.models import common, vision
from benchmarks.models.cache import cached
from benchmarks.models.spec import Input, Model, Size

SIGNATURE = "serving_default"


def _text_model() -> tuple[Any, Input]:
    keras.utils.set_random_seed(0)
    tokens = keras.Input((64,), dtype="int32")
    state = keras.layers.LSTM(128)(keras.layers.Embedding(20_000, 128)(tokens))
    model = keras.Model(tokens, keras.layers.Dense(10)(state))
    return model, Input("tokens", "int32", [None, 64], 0, 19_999)


MODELS: dict[str, Callable[[], tuple[Any, Input]]] = {
    "resnet50": partial(vision.build, "ResNet50", -128, 128),
    "mobilenet_v2": partial(vision.build, "MobileNetV2", -1, 1),
    "efficientnet_b0": partial(vision.build, "EfficientNetB0", 0, 255),
    "densenet121": partial(vision.build, "DenseNet121", -2, 2),
    "lstm": _text_model,
}


def export(name: str) -> Path:
    """The SavedModel. Beside it are its input, and what the Keras model gives for each batch."""

    def fill(directory: Path) -> None:
        model, value = MODELS[name]()
        model.export(str(directory / "model"), verbose=False)
        (directory / "input.json").write_text(json.dumps(asdict(value)))
        rng = np.random.default_rng(0)
        for batch in check.BATCHES:
            np.save(directory / f"{batch}.npy", model(value.sample(rng, batch), training=False))

    sources = [__file__, vision.__file__, common.__file__]
    return cached(f"saved_models/{name}", sources, fill, repr(check.BATCHES)) / "model"


def _check(name: str, source: Path, data: bytes) -> None:
    """Compares our frozen graph with the Keras model that was exported."""
    signature = tfgopt.load(source).signatures[SIGNATURE]
    (feed,), (fetch,) = signature.inputs.values(), signature.outputs.values()
    value = Input(**json.loads(source.with_name("input.json").read_text()))
    spec = replace(value, name=feed.names[0].removesuffix(":0"))
    model = Model(name, source, [spec.name], [fetch.names[0].removesuffix(":0")], [spec])
    for batch, (_, actual) in zip(check.BATCHES, check.evaluate(model, data), strict=True):
        if difference := check.compare(np.load(source.with_name(f"{batch}.npy")), actual):
            raise BenchmarkError(f"WRONG MODEL for {name}: the output {difference}")


def _row(name: str, out: Path, repeats: int) -> dict[str, str]:
    source = export(name)
    command = ["tfgopt", "optimize", str(source), "-o", str(out), "--signature", SIGNATURE]
    checker = partial(_check, name, source)
    ours = measure.best_of(partial(measure.spawn, command, out), repeats, checker)
    our_size = Size.of(out.read_bytes())
    command = [sys.executable, "-m", "benchmarks.freeze", str(source), str(out)]
    peer = measure.best_of(partial(measure.spawn, command, out), repeats)
    peer_size = Size.of(out.read_bytes())
    peaks = (f"{timing.peak_bytes / MB:,.0f}" for timing in (ours, peer))
    return {
        "Model": name,
        "Command": ms(ours.wall_seconds),
        "TensorFlow": ms(peer.wall_seconds),
        "Speed-up": times(peer.wall_seconds / ours.wall_seconds),
        "Nodes: ours / TensorFlow's": f"{our_size.nodes:,} / {peer_size.nodes:,}",
        "Peak MB: ours / TensorFlow's": " / ".join(peaks),
    }


def run(options: Options) -> Findings:
    with tempfile.TemporaryDirectory() as directory:
        names = measure.announcing(options.select(MODELS))
        rows = [_row(name, Path(directory) / "out.pb", options.repeats) for name in names]
    return Findings([table(rows)] if rows else [])
