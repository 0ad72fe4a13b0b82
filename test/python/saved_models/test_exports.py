"""What Keras 3, tf_keras and tf.Module export, before and after, in both loaders."""

import keras
import numpy as np
import pytest
import tensorflow as tf
import tf_keras
import tfgopt
from commands import snapshot
from graphs import run

from .exports import KINDS, LIBRARIES, export, sample
from .loaders import (
    assert_close,
    assert_same_in_both_loaders,
    expect_error,
    meta_graph_of,
    ops_of,
    optimize,
    run_in_v1_loader,
    run_in_v2_loader,
    variables_of,
)

ALL = [(library, kind) for library in LIBRARIES for kind in KINDS]


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    """Gives a model's path and its calls. Each is exported once."""
    made = {}

    def get(library, kind):
        if (library, kind) not in made:
            path = tmp_path_factory.mktemp(library) / kind
            made[library, kind] = path, export(library, kind, path)
        return made[library, kind]

    return get


@pytest.mark.parametrize(("library", "kind"), ALL)
def test_frozen(library, kind, exported, tmp_path):
    source, calls = exported(library, kind)
    result, before = tmp_path / "out", snapshot(source)
    report = optimize(source, result)
    assert snapshot(source) == before
    assert_same_in_both_loaders(source, result, calls)
    assert (
        tf.saved_model.load(result).signatures.keys()
        == tf.saved_model.load(source).signatures.keys()
    )
    assert tfgopt.load(result).signatures == tfgopt.load(source).signatures
    assert any("object graph is dropped" in remark for remark in report["remarks"])
    assert not {"fingerprint.pb", "keras_metadata.pb"} & {path.name for path in result.iterdir()}

    ops = ops_of(result)
    if kind != "lookup":  # There a variable holds the asset's path.
        # The shared weights are large, so they go back into the checkpoint.
        assert len(variables_of(result)) == (kind in ("counter", "shared"))
    if kind == "cnn":
        assert not {"FusedBatchNormV3", "Mul", "Rsqrt", "StatefulPartitionedCall"} & ops.keys()
        assert ops["Conv2D"] == (1 if library == "module" else 2)
    if kind == "shared":
        assert report["after"]["bytes"] < 1.5 * 128 * 128 * 4

    optimize(result, tmp_path / "again")
    assert ops_of(tmp_path / "again").total() <= ops.total()
    assert_close(run_in_v1_loader(tmp_path / "again", calls), run_in_v1_loader(source, calls))


@pytest.mark.parametrize(("library", "kind"), ALL)
def test_with_variables_kept(library, kind, exported, tmp_path):
    source, calls = exported(library, kind)
    result = tmp_path / "out"
    report = optimize(source, result, "--keep-variables")
    assert_same_in_both_loaders(source, result, calls)
    assert report["after"]["nodes"] < report["before"]["nodes"]
    assert meta_graph_of(result).object_graph_def == meta_graph_of(source).object_graph_def
    assert [*snapshot(result / "variables").values()] == [*snapshot(source / "variables").values()]
    assert not (result / "fingerprint.pb").exists()


@pytest.mark.parametrize("kind", ["cnn", "lstm"])
def test_a_model_with_variables_kept_still_trains(kind, exported, tmp_path):
    source, [(_, inputs)] = exported("tf_keras", kind)
    optimize(source, tmp_path / "out", "--keep-variables")

    def gradients(path):
        model = tf.saved_model.load(path)
        with tf.GradientTape() as tape:
            loss = tf.reduce_sum(tf.square(model(inputs["x"], False, None)))
        return [
            tf.convert_to_tensor(g) for g in tape.gradient(loss, list(model.trainable_variables))
        ]

    assert_close(gradients(tmp_path / "out"), gradients(source))
    rebuilt = [tf_keras.models.load_model(p, compile=False) for p in (tmp_path / "out", source)]
    assert_close(*(model(inputs["x"]) for model in rebuilt))


@pytest.mark.parametrize("library", LIBRARIES)
@pytest.mark.parametrize("kind", ["cnn", "lstm", "shared"])
def test_as_a_frozen_graph(library, kind, exported, tmp_path):
    source, calls = exported(library, kind)
    optimize(source, tmp_path / "out.pb")
    graph = tf.compat.v1.GraphDef.FromString((tmp_path / "out.pb").read_bytes())
    assert tfgopt.optimize(source) == (tmp_path / "out.pb").read_bytes()
    signatures = tfgopt.load(source).signatures
    for (key, inputs), expected in zip(calls, run_in_v1_loader(source, calls), strict=True):
        fetches = {name: spec.names[0] for name, spec in signatures[key].outputs.items()}
        feeds = {signatures[key].inputs[name].names[0]: value for name, value in inputs.items()}
        assert_close(run(graph, fetches, feeds), expected)


@pytest.mark.parametrize("library", LIBRARIES)
@pytest.mark.parametrize(
    ("kind", "cause"), [("lookup", "must be filled"), ("counter", "may write it")]
)
def test_a_graph_cannot_hold(library, kind, cause, exported, tmp_path):
    message = expect_error(tmp_path, exported(library, kind)[0], tmp_path / "out.pb")
    assert "a GraphDef cannot hold" in message and cause in message
    assert "giving a directory" in message


def test_a_signature_that_only_reads_freezes_the_counter(exported, tmp_path):
    source, _ = exported("module", "counter")
    optimize(source, tmp_path / "out", "--signature", "get")
    assert [*meta_graph_of(tmp_path / "out").signature_def] == ["get"]
    assert not variables_of(tmp_path / "out")
    assert_same_in_both_loaders(source, tmp_path / "out", [("get", {"x": np.float32(2)})])


def test_one_of_two_equal_signatures_is_a_flat_graph(exported, tmp_path):
    source, calls = exported("keras", "cnn")
    report = optimize(source, tmp_path / "both")
    assert any("--signature" in remark for remark in report["remarks"])
    assert_same_in_both_loaders(source, tmp_path / "both", [("serve", calls[0][1]), *calls])
    optimize(source, tmp_path / "one", "--signature", "serve")
    assert "PartitionedCall" not in ops_of(tmp_path / "one")


def test_keys_name_inputs_and_outputs(exported, tmp_path):
    source, _ = exported("module", "shared")
    optimize(source, tmp_path / "out", "--input-shape", "x=2,?", "--signature", "once,twice")
    for signature in tfgopt.load(tmp_path / "out").signatures.values():
        assert signature.inputs["x"].shape == (2, 128)
    assert_same_in_both_loaders(source, tmp_path / "out", [("twice", {"x": sample(2, 128)})])

    source, _ = exported("module", "counter")
    optimize(source, tmp_path / "set", "--set", "x=2", "--signature", "get")
    assert run_in_v1_loader(tmp_path / "set", [("get", {})]) == [{"output_0": 20}]


def test_python_gives_the_same_and_leaves_its_argument(exported, tmp_path):
    source, _ = exported("module", "counter")
    model = tfgopt.load(source)
    before = model.summarize()
    small = tfgopt.optimize(model)
    assert model.summarize() == before
    size = small.save(tmp_path / "python")
    assert optimize(source, tmp_path / "command")["after"]["bytes"] == size
    files = [
        sorted(filter(None, snapshot(tmp_path / name).values())) for name in ("python", "command")
    ]
    assert files[0] == files[1]


@pytest.mark.parametrize("kind", ["lookup", "counter"])
@pytest.mark.parametrize("rounds", [0, 2])
def test_a_model_is_saved_after_any_number_of_rounds(kind, rounds, exported, tmp_path):
    source, calls = exported("module", kind)
    model = tfgopt.load(source)
    for _ in range(rounds):
        model = tfgopt.optimize(model)
    model.save(tmp_path / "out")
    assert_same_in_both_loaders(source, tmp_path / "out", calls)


@pytest.fixture(scope="module")
def saved_keras3_model(tmp_path_factory):
    """Its saver restores copies of the variables that its signature reads."""
    path = tmp_path_factory.mktemp("keras3") / "in"
    layers = [keras.Input((4,)), keras.layers.Dense(3), keras.layers.BatchNormalization()]
    tf.saved_model.save(keras.Sequential(layers), path)
    return path


@pytest.mark.parametrize(
    "options", [[], ["--keep-variables"], ["--signature", "serving_default"]], ids=str
)
def test_variables_that_only_the_object_graph_restores_keep_their_values(
    saved_keras3_model, options, tmp_path
):
    optimize(saved_keras3_model, tmp_path / "out", *options)
    calls = [("serving_default", {"inputs": sample(2, 4)})]
    actual, expected = (run_in_v2_loader(p, calls) for p in (tmp_path / "out", saved_keras3_model))
    assert_close(actual, expected)


@pytest.mark.parametrize(
    ("output", "options"), [("out.pb", []), ("out", ["--input-shape", "inputs=1,4"])]
)
def test_no_output_drops_the_object_graph_that_restores_the_variables(
    saved_keras3_model, output, options, tmp_path
):
    message = expect_error(tmp_path, saved_keras3_model, tmp_path / output, *options)
    assert "the variable 'sequential" in message
