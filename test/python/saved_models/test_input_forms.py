"""Models in the forms that people have them: base directories, checkpoints, archives and caches."""

import errno
import gc
import gzip
import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile

import numpy as np
import pytest
import tensorflow as tf
import tfgopt
from commands import EXAMPLE, command
from tensorflow.core.protobuf.saved_model_pb2 import SavedModel
from tensorflow.core.protobuf.tensor_bundle_pb2 import BundleEntryProto, BundleHeaderProto
from tfgopt._formats import archives
from tfgopt._formats.checkpoint import table

from .checkpoints import NUMBERS, V1, save_checkpoint, simple
from .exports import sample
from .loaders import (
    assert_close,
    assert_same_in_both_loaders,
    expect_error,
    graph_of,
    meta_graph_of,
    optimize,
    run_in_v1_loader,
    save_v1,
    v1,
    v1_session,
)

SHARD = "variables/variables.data-00000-of-00001"
ASSET = "assets/in-fruit.txt"


@pytest.fixture
def temporary_directory(tmp_path_factory, monkeypatch):
    directory = tmp_path_factory.mktemp("temporary")
    monkeypatch.setattr(tempfile, "tempdir", str(directory))
    return directory


def assert_optimizes(source, original, output, *options):
    report = optimize(source, output, *options)
    assert_same_in_both_loaders(original[0], output, original[1])
    return report


def run_graph(path, tensor="y:0"):
    with v1_session() as session:
        tf.import_graph_def(graph_of(path), name="")
        return session.run(tensor)


def make_archive(directory, kind="gztar", suffix=".tar.gz", is_nested=True):
    root, base = (directory.parent, directory.name) if is_nested else (directory, ".")
    path = directory.parent / f"archive{suffix}"
    os.rename(shutil.make_archive(directory.parent / "packed", kind, root, base), path)
    return path


def make_cache(directory, cache):
    snapshot = shutil.copytree(directory, cache / "snapshots" / "revision")
    (cache / "blobs").mkdir()
    for index, path in enumerate([path for path in snapshot.rglob("*") if path.is_file()]):
        path.symlink_to(os.path.relpath(path.rename(cache / "blobs" / str(index)), path.parent))
    return snapshot


def test_a_base_directory_gives_its_latest_version(original, tmp_path):
    base = tmp_path / "base"
    shutil.copytree(original[0], base / "10")
    for name in ("9", "temp-11"):
        save_v1(base / name, lambda: ({"x": v1.placeholder(tf.float32)}, {"y": simple()[0]}))
    (base / "12").touch()
    report = assert_optimizes(base, original, base / "11", "--verify")
    assert any(f"latest version, {base / '10'}," in remark for remark in report["remarks"])
    (base / "13").mkdir()
    assert "13: is the latest version, but" in expect_error(tmp_path, base, tmp_path / "out")


@pytest.fixture
def training_directory(tmp_path):
    for step in (9, 10):
        save_checkpoint(tmp_path / "train" / f"m-{step}", lambda step=step: simple(step))
    return tmp_path / "train"


@pytest.mark.parametrize(
    ("name", "scale"),
    [("", 10), ("checkpoint", 10), ("m-9", 9), ("m-9.index", 9), ("m-9.data-00000-of-00001", 9)],
)
def test_a_checkpoint_is_a_model(name, scale, training_directory, tmp_path):
    optimize(training_directory / name, tmp_path / "out.pb", "--outputs", "y", "--verify")
    assert_close(run_graph(tmp_path / "out.pb"), sample(2, 3) * scale)


def test_a_v1_checkpoint_file_is_a_model(tmp_path):
    expected = save_checkpoint(tmp_path / "m", simple, write_version=V1)
    optimize(tmp_path / "m", tmp_path / "out.pb", "--outputs", "y")
    assert_close(run_graph(tmp_path / "out.pb"), expected["y"])


def test_a_checkpoint_without_its_meta_file(training_directory, tmp_path):
    def check_latest():
        optimize(training_directory, tmp_path / "out.pb", "--outputs", "y")
        assert_close(run_graph(tmp_path / "out.pb"), sample(2, 3) * 10)

    (training_directory / "m-10.meta").unlink()
    check_latest()
    graph = v1.MetaGraphDef.FromString((training_directory / "m-9.meta").read_bytes()).graph_def
    (training_directory / "m-9.meta").unlink()
    assert "it has no graph" in expect_error(tmp_path, training_directory, tmp_path / "out.pb")
    tf.io.write_graph(graph, str(training_directory), "graph.pbtxt")
    check_latest()
    state = training_directory / "checkpoint"
    assert "would change the input" in expect_error(tmp_path, training_directory, state)


def test_archives_of_checkpoints(training_directory, tmp_path):
    archive, output = make_archive(training_directory), tmp_path / "out.pb"
    for arguments in ([archive], [training_directory / "m-9.meta", "--checkpoint", archive]):
        optimize(arguments[0], output, *arguments[1:], "--outputs", "y", "--verify")
        assert_close(run_graph(output), sample(2, 3) * 10)


@pytest.mark.parametrize(
    ("kind", "suffix", "is_nested"),
    [
        ("gztar", ".tar.gz", False),
        ("gztar", ".tgz", True),
        ("tar", ".tar", True),
        ("zip", "", True),
    ],
)
def test_an_archive(kind, suffix, is_nested, model, original, tmp_path, temporary_directory):
    archive, page = make_archive(model, kind, suffix, is_nested), tmp_path / "report.html"
    report = assert_optimizes(archive, original, tmp_path / "out", "--verify", "--report", page)
    info = tfgopt.inspect(archive)
    assert report["model"] == info["model"] == str(archive) + "/in" * is_nested
    assert str(temporary_directory) not in json.dumps([report, info]) + page.read_text()
    assert tfgopt.verify(archive, tmp_path / "out")["equal"]
    assert "would change the input" in expect_error(tmp_path, archive, archive)
    assert not [*temporary_directory.glob("tfgopt-*")]


def test_an_archive_of_a_graph(tmp_path):
    (tmp_path / "in").mkdir()
    shutil.copy(EXAMPLE, tmp_path / "in")
    assert tfgopt.optimize(make_archive(tmp_path / "in")) == tfgopt.optimize(EXAMPLE)
    shutil.copy(EXAMPLE, tmp_path / "in" / "other.pbtxt")
    with pytest.raises(tfgopt.InputError, match=r"several models: in/classifier\.pbtxt"):
        tfgopt.load(make_archive(tmp_path / "in"))


def test_extracted_files_live_as_long_as_a_model(model, original, tmp_path, temporary_directory):
    result = tfgopt.optimize(tfgopt.load(make_archive(model)))
    gc.collect()
    result.save(tmp_path / "out")
    assert len([*temporary_directory.glob("tfgopt-*")]) == 1
    del result
    assert not [*temporary_directory.glob("tfgopt-*")]
    assert_same_in_both_loaders(model, tmp_path / "out", original[1])


@pytest.mark.parametrize("name", [SHARD, "saved_model.pb"])
def test_errors_name_the_archive(name, model, tmp_path, temporary_directory):
    os.truncate(model / name, 20)
    archive = make_archive(model)
    message = expect_error(tmp_path, archive, tmp_path / "out")
    assert f"{archive}/in" in message and str(temporary_directory) not in message


@pytest.mark.parametrize("kind", ["tar", "zip"])
@pytest.mark.parametrize(
    ("limit", "message"), [("MAX_TOTAL_SIZE", "expands to more"), ("MAX_MEMBER_COUNT", "3 members")]
)
def test_archive_limits(kind, limit, message, model, tmp_path, monkeypatch, temporary_directory):
    monkeypatch.setattr(archives, limit, 3)
    assert message in expect_error(tmp_path, make_archive(model, kind), tmp_path / "out")
    assert not [*temporary_directory.iterdir()]


def test_a_damaged_archive_is_an_error(model, tmp_path):
    archive = make_archive(model, "tar")
    data = archive.read_bytes()
    with tarfile.open(archive) as reader:
        offset = reader.getmember("in/variables").offset
    compressed = gzip.compress(data)
    for damaged in (
        data[:offset],
        data[:offset] + b"?" + data[offset + 1 :],
        compressed[: len(compressed) // 2],
        compressed[:-8] + bytes(8),
        gzip.compress(b"no tar archive"),
        make_archive(model, "zip", ".zip").read_bytes()[:-30],
    ):
        archive.write_bytes(damaged)
        assert "that cannot be extracted" in expect_error(tmp_path, archive, tmp_path / "out")


@pytest.mark.parametrize(
    "fields",
    [
        {"name": "../escaped"},
        {"name": "link", "type": tarfile.SYMTYPE, "linkname": "../private"},
        {"name": "link", "type": tarfile.LNKTYPE, "linkname": "../private"},
        {"name": "pipe", "type": tarfile.FIFOTYPE},
    ],
)
def test_a_member_cannot_lead_outside(fields, model, tmp_path, temporary_directory):
    archive = make_archive(model, "tar")
    with tarfile.open(archive, "a") as writer:
        member = tarfile.TarInfo()
        for field, value in fields.items():
            setattr(member, field, value)
        writer.addfile(member, io.BytesIO())
    message = expect_error(tmp_path, archive, tmp_path / "out", "--follow-symlinks")
    assert "cannot be extracted" in message and not [*temporary_directory.iterdir()]


@pytest.mark.parametrize(
    ("tag_sets", "expected"),
    [
        ([["train"], []], []),
        ([[], ["serve"]], ["serve"]),
        ([[], ["gpu", "serve"]], ["gpu", "serve"]),
    ],
)
def test_the_default_meta_graph_is_for_inference(tag_sets, expected, tmp_path):
    proto = SavedModel(saved_model_schema_version=1)
    (tmp_path / "in" / "variables").mkdir(parents=True)
    for scale, tags in enumerate(tag_sets, 2):
        with v1_session() as session:
            x = v1.placeholder(tf.float32, [2, 3])
            y = x * simple()[0] * scale
            meta_graph = v1.train.export_meta_graph()  # As in a Hub module, it has no saver.
            session.run(v1.global_variables_initializer())
            prefix = str(tmp_path / "in" / "variables" / "variables")
            v1.train.Saver().save(session, prefix, write_meta_graph=False, write_state=False)
            signature = v1.saved_model.predict_signature_def({"x": x}, {"default": y})
        meta_graph.meta_info_def.tags[:] = tags
        meta_graph.signature_def["default"].CopyFrom(signature)
        proto.meta_graphs.append(meta_graph)
    (tmp_path / "in" / "saved_model.pb").write_bytes(proto.SerializeToString())
    optimize(tmp_path / "in", tmp_path / "out", "--verify")
    assert meta_graph_of(tmp_path / "out").meta_info_def.tags == expected
    calls = [("default", {"x": sample(2, 3)})]
    assert_same_in_both_loaders(tmp_path / "in", tmp_path / "out", calls, tags=expected)
    assert tfgopt.load(tmp_path / "in", tags=tag_sets[0]).tags == tuple(tag_sets[0])


def convert_to_big_endian(model):
    index, data = model / "variables/variables.index", bytearray((model / SHARD).read_bytes())
    records = {k: bytes(v) for k, v in table.read_table(memoryview(index.read_bytes()), "").items()}
    header = BundleHeaderProto.FromString(records.pop(b""))
    header.endianness = header.BIG
    for key, record in records.items():
        entry = BundleEntryProto.FromString(record)
        if entry.slices:
            continue
        extent = slice(entry.offset, entry.offset + entry.size)
        if entry.dtype == tf.string.as_datatype_enum:
            count = entry.shape.dim[0].size  # Each length is a varint of one byte.
            lengths = np.array(list(data[extent][:count]), ">u4").tobytes()
            tail = table.mask(table.crc32c(lengths)).to_bytes(4) + data[extent][count + 4 :]
            data[extent], summed = data[extent][:count] + tail, lengths + tail
        else:
            values = np.frombuffer(data[extent], tf.as_dtype(entry.dtype).as_numpy_dtype)
            data[extent] = summed = values.byteswap().tobytes()
        entry.crc32c = table.mask(table.crc32c(summed))
        records[key] = entry.SerializeToString()
    index.write_bytes(table.encode_table({b"": header.SerializeToString(), **records}))
    (model / SHARD).write_bytes(data)


@pytest.mark.parametrize("options", [[], ["--keep-variables"]])
def test_a_big_endian_bundle(options, tmp_path):
    def build():
        values = {name: np.arange(1, 7).astype(name) for name in NUMBERS}
        values |= {"string": [b"a", b"bcd"], "imaginary": np.array([1 + 2j], "complex64")}
        variables = {name: v1.Variable(value) for name, value in values.items()}
        variables["sliced"] = v1.get_variable("v", [4, 3], partitioner=v1.fixed_size_partitioner(2))
        outputs = {name: tf.identity(variable) for name, variable in variables.items()}
        return {"x": v1.placeholder(tf.float32)}, outputs

    source, calls = save_v1(tmp_path / "in", build), [("serving_default", {})]
    expected = run_in_v1_loader(source, calls)
    convert_to_big_endian(source)
    optimize(source, tmp_path / "out", *options)
    for path in (source, tmp_path / "out"):
        assert_close(run_in_v1_loader(path, calls), expected)


def test_a_hugging_face_cache(original, training_directory, tmp_path):
    snapshot = make_cache(original[0], tmp_path / "cache")
    assert_optimizes(snapshot, original, tmp_path / "out", "--verify")
    assert not any(path.is_symlink() for path in (tmp_path / "out").rglob("*"))
    assert "would change the input" in expect_error(
        tmp_path, snapshot, tmp_path / "cache/blobs/a.pb"
    )
    snapshot = make_cache(training_directory, tmp_path / "other")
    optimize(snapshot, tmp_path / "out.pb", "--outputs", "y")
    assert_close(run_graph(tmp_path / "out.pb"), sample(2, 3) * 10)


@pytest.mark.parametrize("layout", ["asset", "blob", "blobs", "regular graph"])
def test_a_cache_layout_reaches_no_private_file(layout, original, tmp_path):
    snapshot, private = make_cache(original[0], tmp_path / "cache"), tmp_path / "private"
    if layout == "regular graph":
        (snapshot / "saved_model.pb").resolve().rename(snapshot / "saved_model.pb")
    else:
        asset = snapshot / ASSET
        link = {"asset": asset, "blob": asset.resolve(), "blobs": asset.resolve().parent}[layout]
        link.resolve().rename(private)
        link.unlink(missing_ok=True)
        link.symlink_to(private)
    assert "give --follow-symlinks" in expect_error(tmp_path, snapshot, tmp_path / "out")


@pytest.mark.parametrize("name", ["saved_model.pb", "assets", ASSET, "variables", SHARD])
def test_follow_symlinks(name, model, original, tmp_path):
    (model / name).symlink_to(target := (model / name).rename(tmp_path / "outside.pb"))
    assert "give --follow-symlinks" in expect_error(tmp_path, model, tmp_path / "out")
    assert_optimizes(model, original, tmp_path / "out", "--follow-symlinks", "--verify")
    output = target / "out.pb" if target.is_dir() else target
    message = expect_error(tmp_path, model, output, "--follow-symlinks")
    assert "would change the input" in message


def test_follow_symlinks_refuses_a_cycle(model, tmp_path):
    (model / "assets" / "cycle").symlink_to(".")
    with pytest.raises(tfgopt.InputError, match="a directory that contains it"):
        tfgopt.load(model, follow_symlinks=True).save(tmp_path / "out")


def test_a_version_cannot_lead_outside(model, original, tmp_path):
    (tmp_path / "base").mkdir()
    (tmp_path / "base" / "1").symlink_to(model)
    assert "give --follow-symlinks" in expect_error(tmp_path, tmp_path / "base", tmp_path / "out")
    assert_optimizes(tmp_path / "base", original, tmp_path / "out", "--follow-symlinks")


@pytest.mark.parametrize("name", ["saved_model.pb", ASSET, "variables", SHARD])
def test_a_failure_to_read_is_no_absent_file(name, model, tmp_path, monkeypatch):
    def fail_stat(path, real_stat=os.stat, **options):
        if str(path) == str(model / name):
            raise OSError(errno.EIO, os.strerror(errno.EIO))
        return real_stat(path, **options)

    with monkeypatch.context() as patch:
        patch.setattr(os, "stat", fail_stat)
        message = command("optimize", model, "-o", tmp_path / "out", status=1).stderr
    assert f"{model / name}: Input/output error" in message
    (model / name).rename(tmp_path / "moved")
    (model / name).symlink_to("absent")
    assert f"{model / name}: is a broken link" in expect_error(tmp_path, model, tmp_path / "out")


@pytest.mark.parametrize(("suffix", "description"), [(".keras", "Keras 3"), (".h5", "HDF5")])
def test_the_keras_export_command_works(suffix, description, tmp_path):
    import keras

    path = tmp_path / f"my model{suffix}"
    network = keras.Sequential([keras.Input([3], name="x"), keras.layers.Dense(2)])
    network.save(path)
    summary, export_command = expect_error(tmp_path, path, tmp_path / "out").splitlines()
    assert description in summary
    search_path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    environment = {**os.environ, "PATH": search_path}
    subprocess.run(export_command, shell=True, check=True, cwd=tmp_path, env=environment)
    optimize(tmp_path / "saved_model", tmp_path / "out")
    (signature,) = run_in_v1_loader(tmp_path / "out", [("serving_default", {"x": sample(2, 3)})])
    assert_close([*signature.values()], [network(sample(2, 3))])


@pytest.mark.parametrize(
    ("topology", "message"),
    [({"node": []}, "tfjs_graph_converter"), ({"model_config": {}}, "tensorflowjs_converter")],
)
def test_tensorflow_js_is_named(topology, message, tmp_path):
    (tmp_path / "web").mkdir()
    (tmp_path / "web" / "model.json").write_text(json.dumps({"modelTopology": topology}))
    with zipfile.ZipFile(tmp_path / "web.zip", "w") as writer:
        writer.write(tmp_path / "web" / "model.json", "model.json")
    for name in ("web", "web/model.json", "web.zip"):
        printed = expect_error(tmp_path, tmp_path / name, tmp_path / "out")
        assert "is a TensorFlow.js" in printed and message in printed


def test_a_directory_imports_no_archive_module(model, tmp_path):
    script = (
        "import sys; before = set(sys.modules); import tfgopt; tfgopt.load(sys.argv[1]);"
        "print({'tarfile', 'zipfile', 'tempfile'} & (sys.modules.keys() - before))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, model]) == b"set()\n"
