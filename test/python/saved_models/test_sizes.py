"""A real architecture, and a model that no GraphDef can hold."""

import resource
import shutil
import subprocess

import keras
import numpy as np
import pytest
import tensorflow as tf
import tfgopt
from graphs import count_ops
from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2

from .exports import DEFAULT, export, sample
from .loaders import (
    assert_close,
    assert_same_in_both_loaders,
    ops_of,
    optimize,
    run_in_v1_loader,
    save_v1,
    v1,
    variables_of,
)


@pytest.fixture
def scratch(tmp_path):
    """pytest would keep these large files for several runs."""
    yield tmp_path
    shutil.rmtree(tmp_path)


def test_resnet50_ends_as_small_as_its_frozen_graph(scratch):
    model = keras.applications.ResNet50(
        weights=None, input_shape=(32, 32, 3), classifier_activation=None
    )
    # Equal weights would be merged.
    for seed, weight in enumerate(model.weights):
        if weight.name != "kernel":
            weight.assign(sample(*weight.shape, seed=seed))
    model.export(str(scratch / "in"), verbose=False)
    loaded = tf.saved_model.load(scratch / "in")
    function = convert_variables_to_constants_v2(loaded.signatures[DEFAULT])
    frozen = tfgopt.optimize(
        function.graph.as_graph_def(), outputs=[y.name for y in function.outputs]
    )

    optimize(scratch / "in", scratch / "one.pb", "--signature", DEFAULT)
    assert ops_of(scratch / "one.pb").total() <= count_ops(frozen).total() < 300
    # The second signature adds its input, and each has a call.
    report = optimize(scratch / "in", scratch / "both")
    assert report["after"]["nodes"] <= count_ops(frozen).total() + 3
    assert report["after"]["bytes"] < 1.001 * frozen.ByteSize()
    (key,) = tfgopt.load(scratch / "in").signatures[DEFAULT].inputs
    calls = [(name, {key: sample(1, 32, 32, 3)}) for name in (DEFAULT, "serve")]
    assert_close(*(run_in_v1_loader(scratch / name, calls) for name in ("both", "in")))


def test_3_gb_in_under_1_gb_of_memory(scratch):
    def build():
        x = v1.placeholder(tf.int32, [None])
        rows = tf.range(2**16, dtype=tf.float32)[:, None]
        tables = [v1.Variable(tf.tile(rows + i, [1, 1024]), use_resource=True) for i in range(12)]
        y = tf.add_n([tf.gather(table, x) for table in tables])
        return {"x": x}, {"y": y * v1.Variable(2.0, name="small")}

    def run(output):
        # This bounds all private memory that is mapped, whether it is resident or not.
        limit = lambda: resource.setrlimit(resource.RLIMIT_DATA, (2**28, 2**28))  # noqa: E731
        command = ["tfgopt", "optimize", scratch / "in", "-o", scratch / output]
        return subprocess.run(command, capture_output=True, text=True, preexec_fn=limit)

    save_v1(scratch / "in", build)
    done = run("out.pb")
    assert done.returncode == 1
    assert "the weights take 3.2 GB" in done.stderr and "giving a directory" in done.stderr
    done = run("out")
    assert done.returncode == 0, done.stderr
    shutil.rmtree(scratch / "in")
    assert len(variables_of(scratch / "out")) == 12
    (result,) = run_in_v1_loader(scratch / "out", [(DEFAULT, {"x": [0, 65535]})])
    np.testing.assert_array_equal(result["y"], np.tile([[132], [24 * 65535 + 132]], [1, 1024]))


@pytest.mark.parametrize("library", ["keras", "tf_keras"])
@pytest.mark.parametrize("kind", ["cnn", "lstm"])
def test_past_the_limit_only_small_variables_are_frozen(library, kind, tmp_path, monkeypatch):
    calls = export(library, kind, tmp_path / "in")
    graph_size = (tmp_path / "in" / "saved_model.pb").stat().st_size
    monkeypatch.setattr("tfgopt._freezing.plan.MAX_GRAPH_SIZE", graph_size + 3000)
    monkeypatch.setattr("tfgopt._freezing.plan.SMALL_VARIABLE", 1024)
    report = optimize(tmp_path / "in", tmp_path / "out")
    assert any("must stay under 2 GB" in remark for remark in report["remarks"])
    assert len(variables_of(tmp_path / "out")) == 2
    assert_same_in_both_loaders(tmp_path / "in", tmp_path / "out", calls)
