"""An optimized SavedModel has its large tensors in the checkpoint, not in the graph."""

import keras
import numpy as np
import pytest
import tensorflow as tf
import tfgopt
from commands import command

from .exports import DEFAULT, sample
from .loaders import (
    assert_close,
    assert_same_in_both_loaders,
    graph_of,
    optimize,
    run_in_v1_loader,
    save_v1,
    v1,
    v1_session,
    variables_of,
)

CALLS = [(DEFAULT, {"x": sample(2, 100)})]


def get_graph_size(path):
    return (path / "saved_model.pb").stat().st_size


def dense_layer(make_weights=v1.Variable):
    x = v1.placeholder(tf.float32, [None, 100], "x")
    return {"x": x}, {"y": tf.tanh(x @ make_weights(sample(100, 100)) * 2, "y")}


@pytest.mark.parametrize("make_weights", [v1.Variable, tf.constant])
def test_folded_weights_are_variables(make_weights, tmp_path):
    save_v1(tmp_path / "in", lambda: dense_layer(make_weights))
    optimize(tmp_path / "in", tmp_path / "out")
    assert len(variables_of(tmp_path / "out")) == 1
    assert get_graph_size(tmp_path / "out") < 4000
    assert not {"Mul"} & {node.op for node in graph_of(tmp_path / "out").node}
    assert_same_in_both_loaders(tmp_path / "in", tmp_path / "out", CALLS)

    optimize(tmp_path / "out", tmp_path / "again")
    assert len(variables_of(tmp_path / "again")) == 1
    assert_same_in_both_loaders(tmp_path / "in", tmp_path / "again", CALLS)


@pytest.mark.parametrize("layer", [keras.layers.Dense, keras.layers.LSTM])
def test_equal_signatures_share_their_variables(layer, tmp_path):
    model = keras.Sequential([keras.Input((3, 100), name="x"), layer(100)])
    model.export(str(tmp_path / "in"), verbose=False)
    report = optimize(tmp_path / "in", tmp_path / "out")
    assert get_graph_size(tmp_path / "out") < 30_000
    assert report["after"]["bytes"] < 4 * model.count_params() + 30_000
    calls = [(key, {"x": sample(2, 3, 100)}) for key in (DEFAULT, "serve")]
    assert_same_in_both_loaders(tmp_path / "in", tmp_path / "out", calls)


@pytest.mark.parametrize(
    "dtype",
    "float16 bfloat16 float32 float64 int8 int16 int32 int64 uint8 uint16 uint32 uint64".split(),  # noqa: SIM905
)
def test_each_dtype_is_restored(dtype, tmp_path):
    def build():
        x = v1.placeholder(tf.int32, [None])
        table = (np.arange(20_000) % 100).astype(tf.as_dtype(dtype).as_numpy_dtype)
        return {"x": x}, {"y": tf.gather(tf.constant(table), x)}

    optimize(save_v1(tmp_path / "in", build), tmp_path / "out")
    assert len(variables_of(tmp_path / "out")) == 1
    calls = [(DEFAULT, {"x": np.int32([1, 19_999])})]
    assert_same_in_both_loaders(tmp_path / "in", tmp_path / "out", calls)


@pytest.mark.parametrize("form", ["functional", "v1"])
def test_weights_in_branches_and_nested_loops(form, tmp_path):
    def build():
        x = v1.placeholder(tf.float32, [None, 100])

        def apply_layer(x, seed):
            return tf.tanh(x @ tf.constant(sample(100, 100, seed=seed) / 10))

        def run_iteration(index, x):
            branches = [lambda seed=seed: apply_layer(x, seed) for seed in (1, 2)]
            x = tf.cond(index > 0, *branches)
            return index + 1, tf.while_loop(
                lambda _: True, lambda x: [apply_layer(x, 3)], [x], maximum_iterations=index
            )[0]

        return {"x": x}, {"y": tf.while_loop(lambda i, _: i < 3, run_iteration, [0, x])[1]}

    save_v1(tmp_path / "in", build, control_flow_v2=True)
    optimize(tmp_path / "in", tmp_path / "out", "--control-flow", form)
    assert form == "v1" or len(variables_of(tmp_path / "out")) == 3
    assert_same_in_both_loaders(tmp_path / "in", tmp_path / "out", CALLS)


def test_one_saver_has_the_weights_and_the_variables_that_stay(tmp_path):
    def build():
        inputs, outputs = dense_layer()
        counter = v1.Variable(5.0, name="counter", use_resource=True)
        return inputs, {"y": outputs["y"] + counter.assign_add(1.0)}

    optimize(save_v1(tmp_path / "in", build), tmp_path / "out")
    assert len(variables_of(tmp_path / "out")) == 2
    assert_same_in_both_loaders(tmp_path / "in", tmp_path / "out", CALLS * 2)
    loaded = tf.saved_model.load(tmp_path / "out")
    tf.saved_model.save(loaded, tmp_path / "resaved", loaded.signatures)
    assert_close(*(run_in_v1_loader(tmp_path / name, CALLS) for name in ("resaved", "in")))


def test_a_checkpoint_becomes_a_saved_model_with_variables(tmp_path):
    with v1_session() as running:
        inputs, outputs = dense_layer()
        running.run(v1.global_variables_initializer())
        expected = running.run(outputs, {inputs["x"]: CALLS[0][1]["x"]})
        v1.train.Saver().save(running, str(tmp_path / "model"))
    optimize(tmp_path / "model.meta", tmp_path / "out", "--outputs", "y")
    assert len(variables_of(tmp_path / "out")) == 1
    assert_close(run_in_v1_loader(tmp_path / "out", CALLS), [expected])


def test_saving_leaves_the_model_frozen(tmp_path):
    model = tfgopt.optimize(tfgopt.load(save_v1(tmp_path / "in", dense_layer)))
    graph = model.to_bytes()
    model.save(tmp_path / "out")
    model.save(tmp_path / "out.pb")
    assert (tmp_path / "out.pb").read_bytes() == graph
    assert variables_of(tmp_path / "out.pb") == []


def test_converting_keeps_constants(tmp_path):
    save_v1(tmp_path / "in", lambda: dense_layer(tf.constant))
    command("convert", tmp_path / "in", "-o", tmp_path / "out")
    assert variables_of(tmp_path / "out") == []
