"""The models by name, generated on first use and cached."""

import inspect
import json
from dataclasses import asdict
from functools import partial
from pathlib import Path

from benchmarks.models import bert, chain, common, decoder, detector, is_training, rnn, vision
from benchmarks.models.cache import cached
from benchmarks.models.spec import Generated, Input, Model

GENERATORS: dict[str, partial[Generated]] = {
    "resnet50": partial(vision.classifier, "ResNet50", -128, 128, keras2_ops=True),
    "mobilenet_v2": partial(vision.classifier, "MobileNetV2", -1, 1),
    "efficientnet_b0": partial(vision.classifier, "EfficientNetB0", 0, 255),
    "densenet121": partial(vision.classifier, "DenseNet121", -2, 2),
    "bert": partial(bert.encoder),
    "lstm_loops": partial(rnn.classifier, rnn.lstm),
    "gru_loops": partial(rnn.classifier, rnn.gru),
    "is_training": partial(is_training.classifier),
    "chain_1k": partial(chain.chain, 1_000),
    "chain_10k": partial(chain.chain, 10_000),
    "chain_100k": partial(chain.chain, 100_000),
    "inception_v3": partial(vision.classifier, "InceptionV3", -1, 1),
    "mobilenet_v3": partial(vision.classifier, "MobileNetV3Large", 0, 255),
    "efficientnet_v2": partial(vision.classifier, "EfficientNetV2B0", 0, 255),
    "decoder": partial(decoder.decoder),
    "detector": partial(detector.detector),
}
# The models that the optimizer was not developed on.
FRESH = ("inception_v3", "mobilenet_v3", "efficientnet_v2", "decoder", "detector")
BATCH_NORM_CNNS = (
    *(name for name, generator in GENERATORS.items() if generator.func is vision.classifier),
    "is_training",
    "detector",
)


def load(name: str) -> Model:
    generator = GENERATORS[name]

    def fill(directory: Path) -> None:
        graph_def, inputs, outputs = generator()
        (directory / "graph.pb").write_bytes(graph_def.SerializeToString(deterministic=True))
        interface = {"inputs": [asdict(x) for x in inputs], "outputs": outputs}
        (directory / "interface.json").write_text(json.dumps(interface) + "\n")

    arguments = [getattr(argument, "__name__", argument) for argument in generator.args]
    sources = [inspect.getfile(generator.func), common.__file__, vision.__file__]
    directory = cached(name, sources, fill, repr((arguments, generator.keywords)))
    interface = json.loads((directory / "interface.json").read_text())
    inputs = [Input(**x) for x in interface["inputs"]]
    return Model(
        name, directory / "graph.pb", [x.name for x in inputs], interface["outputs"], inputs
    )
