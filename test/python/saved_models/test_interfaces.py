"""What stays callable and loadable when the signatures or the checkpoint are not the usual ones."""

import os

import numpy as np
import pytest
import tensorflow as tf
import tfgopt

from .exports import DEFAULT, WORDS, export, sample, save_module, variable
from .loaders import (
    assert_close,
    assert_same_in_both_loaders,
    expect_error,
    optimize,
    run_in_v1_loader,
    run_in_v2_loader,
    save_v1,
    v1,
    v1_session,
    variables_of,
)

X = sample(3)
CALL = (DEFAULT, {"x": X})
VECTOR = tf.TensorSpec([3])


def assert_gives(path, inputs, expected):
    for run in (run_in_v1_loader, run_in_v2_loader):
        assert_close(run(path, [(DEFAULT, inputs)]), [expected])


def save_scaling(path):
    """A TF1 model of `x * w`."""

    def build():
        x = v1.placeholder(tf.float32, [3], "x")
        return {"x": x}, {"y": x * v1.Variable(X, name="w")}

    return save_v1(path, build)


def test_a_signature_with_no_outputs_keeps_its_effect(tmp_path):
    m, source = tf.Module(), tmp_path / "in"
    m.w = variable(3)

    def put(x):
        m.w.assign(x)
        return {}

    save_module(source, m, put=(put, VECTOR), serving_default=(lambda x: x * m.w, VECTOR))
    assert "'put', which has no outputs" in optimize(source, tmp_path / "out")["remarks"][0]
    calls = [CALL, ("put", {"x": X}), CALL]
    assert_close(run_in_v2_loader(tmp_path / "out", calls), run_in_v2_loader(source, calls))
    assert "cannot be changed" in expect_error(tmp_path, source, tmp_path / "set", "--set", "x=1")
    optimize(source, tmp_path / "one", "--signature", DEFAULT)
    assert not variables_of(tmp_path / "one")


def test_an_anonymous_table_outlives_a_choice_of_signatures(tmp_path):
    m, source = tf.Module(), tmp_path / "in"
    pairs = tf.lookup.KeyValueTensorInitializer(["pear", "apple"], [2, 5])
    m.table = tf.lookup.StaticHashTable(pairs, 0, experimental_is_anonymous=True)
    find = (lambda x: m.table.lookup(x), tf.TensorSpec([None, 1], tf.string))
    save_module(source, m, find=find, other=(lambda x: -x, VECTOR))
    optimize(source, tmp_path / "out", "--signature", "find")
    calls = [("find", {"x": WORDS})]
    assert_close(run_in_v2_loader(tmp_path / "out", calls), run_in_v2_loader(source, calls))
    options = ("--signature", "find", "--input-shape", "x=3,1")
    assert "only the object graph" in expect_error(tmp_path, source, tmp_path / "shaped", *options)


@pytest.mark.parametrize("options", [[], ["--keep-variables"], ["--keep-variables", "--set=k=1"]])
def test_a_loop_that_swaps_two_variables(options, tmp_path):
    m = tf.Module()
    m.a, m.b = variable(3), variable(3, seed=1)

    @tf.function(input_signature=[VECTOR, tf.TensorSpec([])], autograph=False)
    def apply(x, k):
        start = (0, m.a.handle, m.b.handle)
        _, last, _ = tf.while_loop(lambda i, *_: i < 3, lambda i, a, b: (i + 1, b, a), start)
        return x * k * tf.raw_ops.ReadVariableOp(resource=last, dtype=tf.float32)

    tf.saved_model.save(m, str(tmp_path / "in"), apply)
    optimize(tmp_path / "in", tmp_path / "out", *options)
    inputs = {"x": X} if "--set=k=1" in options else {"x": X, "k": np.float32(1)}
    assert_gives(tmp_path / "out", inputs, {"output_0": X * m.b.numpy()})


def test_a_new_signature_has_every_input_that_it_needs(tmp_path):
    def build():
        x, k = (v1.placeholder(tf.float32, [3], name) for name in "xk")
        hidden = tf.multiply(x, v1.Variable(X), "hidden")
        return {"x": x, "scale": k}, {"y": hidden * k}

    optimize(save_v1(tmp_path / "in", build), tmp_path / "out", "--inputs", "hidden")
    assert_gives(tmp_path / "out", {"hidden": X, "scale": X + 1}, {"y": X * (X + 1)})


@pytest.fixture
def sparse(tmp_path):
    def build():
        x = v1.sparse_placeholder(tf.float32, name="sparse")
        total = tf.identity(tf.sparse.reduce_sum(x) * v1.Variable(2.0), "total")
        return {"x": x}, {"y": total + 1, "twice": x * 2}

    return save_v1(tmp_path / "in", build)


def test_a_new_signature_keeps_sparse_tensors_whole(sparse, tmp_path):
    optimize(sparse, tmp_path / "out", "--outputs", "total,twice")
    old, new = (tfgopt.load(path).signatures[DEFAULT] for path in (sparse, tmp_path / "out"))
    assert new.inputs == old.inputs
    assert new.outputs.keys() == {"total", "twice"}
    assert new.outputs["twice"] == old.outputs["twice"]
    x = v1.SparseTensorValue([[0, 1]], [3.0], [2, 2])
    [results] = run_in_v1_loader(tmp_path / "out", [(DEFAULT, {"x": x})])
    assert (results["total"], results["twice"].values) == (6, [6])


def test_a_sparse_input_is_set_whole_or_not_at_all(sparse, tmp_path):
    constant_inputs = [
        "--set=sparse/shape=[2,2]",
        "--set=sparse/values=[3]",
        "--set=sparse/indices=[[0,1]]",
    ]
    assert "part of the input 'x'" in expect_error(
        tmp_path, sparse, tmp_path / "out", constant_inputs[0]
    )
    optimize(sparse, tmp_path / "out", *constant_inputs, "--outputs", "y")
    assert not tfgopt.load(tmp_path / "out").signatures[DEFAULT].inputs
    assert_gives(tmp_path / "out", {}, {"y": np.float32(7)})


@pytest.mark.parametrize("is_saved", [True, False], ids=["saved", "filled by the user"])
def test_a_new_init_op_runs_no_other_write_to_a_table(is_saved, tmp_path):
    def build():
        x = v1.placeholder(tf.string, [3, 1], "x")
        table = tf.lookup.experimental.MutableHashTable(tf.string, tf.int32, 0, checkpoint=is_saved)
        v1.get_default_session().run(table.insert(["pear"], [4]))
        keys = ["plum"] if is_saved else v1.placeholder(tf.string, [1])
        tf.raw_ops.LookupTableImportV2(table_handle=table.resource_handle, keys=keys, values=[7])
        return {"x": x}, {"y": table.lookup(x) + v1.Variable(1)}

    optimize(save_v1(tmp_path / "in", build), tmp_path / "out")
    assert_same_in_both_loaders(tmp_path / "in", tmp_path / "out", [(DEFAULT, {"x": WORDS})])


@pytest.mark.parametrize("kind", ["objects", "V1"])
def test_a_kept_saver_finds_its_keys_in_another_checkpoint(kind, tmp_path):
    source, prefix = save_scaling(tmp_path / "in"), str(tmp_path / "other")
    if kind == "objects":
        tf.train.Checkpoint(layer=tf.Variable(X + 1, name="w")).write(prefix)
    else:
        with v1_session() as running:
            running.run(v1.Variable(X + 1, name="w").initializer)
            v1.train.Saver(write_version=1).save(running, prefix)
    optimize(source, tmp_path / "out", "--keep-variables", "--checkpoint", prefix)
    tfgopt.load(source, checkpoint=prefix).save(tmp_path / "copy")
    for name in ("out", "copy"):
        assert_gives(tmp_path / name, {"x": X}, {"y": X * (X + 1)})


def test_a_kept_saver_needs_the_variables_that_no_output_reads(tmp_path):
    m, source = tf.Module(), tmp_path / "in"
    m.w, m.slot = variable(3), variable(2)
    save_module(source, m, serving_default=(lambda x: x * m.w, VECTOR))
    part = tf.train.Checkpoint(w=tf.Variable(X)).write(str(tmp_path / "part"))
    message = expect_error(
        tmp_path, source, tmp_path / "out", "--keep-variables", "--checkpoint", part
    )
    assert "'slot/.ATTRIBUTES/VARIABLE_VALUE' is missing" in message

    whole = tf.train.Checkpoint(w=tf.Variable(X), slot=m.slot).write(str(tmp_path / "whole"))
    for options in (["--checkpoint", part], ["--checkpoint", whole, "--keep-variables"]):
        optimize(source, tmp_path / "out", *options)
        assert_gives(tmp_path / "out", {"x": X}, {"output_0": X * X})


def test_a_graph_that_began_from_pretrained_weights(tmp_path):
    """Its first saver restores only those, and its checkpoints lie in a directory below."""
    with v1_session() as running:
        base = v1.Variable(X, name="base")
        v1.train.Saver({"pretrained/base": base})
        tf.add(v1.placeholder(tf.float32, [3], "x") * base, v1.Variable(3.0, name="head"), "y")
        running.run(v1.global_variables_initializer())
        v1.train.Saver().save(running, str(tmp_path / "run" / "model"))
        tf.io.write_graph(running.graph, str(tmp_path), "graph.pbtxt")
    (tmp_path / "checkpoint").write_text('model_checkpoint_path: "run/model"\n')
    optimize(tmp_path / "graph.pbtxt", tmp_path / "out", "--checkpoint", tmp_path, "--outputs", "y")
    assert_gives(tmp_path / "out", {"x": X}, {"y": X * X + 3})


def test_the_report_says_that_a_variable_is_itself_an_output(tmp_path):
    report = optimize(save_scaling(tmp_path / "in"), tmp_path / "out", "--outputs", "w")
    assert "'w' stays a variable: it is itself an input or output" in report["remarks"]


def test_the_report_names_a_missing_asset(tmp_path):
    export("module", "lookup", tmp_path / "in")
    assert not any("lacks" in r for r in optimize(tmp_path / "in", tmp_path / "out")["remarks"])
    (tmp_path / "in" / "assets" / "in-fruit.txt").unlink()
    assert "lacks in-fruit.txt" in optimize(tmp_path / "in", tmp_path / "out")["remarks"][0]


def test_a_mount_point_is_refused_with_what_to_do(tmp_path, monkeypatch):
    source, volume = save_scaling(tmp_path / "in"), tmp_path / "volume"
    volume.mkdir()
    monkeypatch.setattr(os.path, "ismount", lambda path: path == os.path.realpath(volume))
    assert "name a directory inside it" in expect_error(tmp_path, source, volume)
    optimize(source, volume / "1")
