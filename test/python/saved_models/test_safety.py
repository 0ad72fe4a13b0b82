"""Bad input gets a clear error, and no failure costs the user anything."""

import os
import random
import resource
import shutil
import signal
import subprocess
import sys

import pytest
import tensorflow as tf
import tfgopt
from commands import snapshot
from tensorflow.python.saved_model.loader_impl import parse_saved_model
from tfgopt._formats.checkpoint import table

from .checkpoints import V1, V2, save_checkpoint, simple
from .exports import sample
from .loaders import assert_same_in_both_loaders, expect_error, optimize, v1

SHARD = "variables/variables.data-00000-of-00001"
INDEX = "variables/variables.index"


def flip(path, position):
    data = bytearray(path.read_bytes())
    data[position] ^= 1
    path.write_bytes(data)


@pytest.mark.parametrize("options", [[], ["--keep-variables"]])
@pytest.mark.parametrize(
    ("file", "damage", "message"),
    [
        (SHARD, lambda path: flip(path, 0), "fails its checksum; the checkpoint holds "),
        (SHARD, lambda path: flip(path, -1), "fails its checksum"),
        (SHARD, lambda path: os.truncate(path, 20), "is truncated"),
        (SHARD, os.unlink, "is missing; the directory holds variables.index"),
        (INDEX, os.unlink, "is missing; the directory holds variables.data-00000-of-00001"),
        (INDEX, lambda path: flip(path, 20), "is corrupt: the block at byte 0 fails its checksum"),
        (INDEX, lambda path: os.truncate(path, 100), "is truncated"),
        (INDEX, lambda path: path.write_text("version https://git-lfs.github.com"), "git lfs pull"),
    ],
)
def test_a_damaged_checkpoint(file, damage, message, options, model, tmp_path):
    damage(model / file)
    printed = expect_error(tmp_path, model, tmp_path / "out", *options)
    assert f"{model / file}: " in printed and message in printed


@pytest.mark.parametrize("version", [V1, V2])
def test_wrong_records_with_right_checksums_raise_only_our_errors(version, tmp_path):
    def build():
        v = v1.get_variable("v", [4, 3], partitioner=v1.fixed_size_partitioner(2))
        return [tf.identity(v, "y"), tf.identity(v1.Variable([b"a", b"bc"]), "z")]

    save_checkpoint(tmp_path / "m", build, write_version=version)
    path = tmp_path / ("m" if version == V1 else "m.index")
    records = {k: bytes(v) for k, v in table.read_table(memoryview(path.read_bytes()), "").items()}
    rng, refused = random.Random(0), 0
    for _ in range(400):
        key = rng.choice([*records])
        value = bytearray(records[key])
        value[rng.randrange(len(value))] = rng.choice([0, 1, 2, 7, 127, 255])
        path.write_bytes(table.encode_table({**records, key: bytes(value)}))
        try:
            tfgopt.optimize(tmp_path / "m.meta", outputs=["y", "z"])
        except tfgopt.Error:
            refused += 1
    assert refused > 100


@pytest.mark.parametrize(
    ("value", "name", "problem"),
    [
        (sample(2, 3), "other", "'v' is missing"),
        (sample(3, 2), "v", "'v' is float32 [3, 2], not float32 [2, 3]"),
        (sample(2, 3).astype("float64"), "v", "'v' is float64 [2, 3], not float32 [2, 3]"),
    ],
)
def test_a_checkpoint_of_another_model(value, name, problem, tmp_path):
    save_checkpoint(tmp_path / "m", simple)
    save_checkpoint(tmp_path / "another", lambda: [tf.identity(v1.Variable(value, name=name))])
    options = ["--outputs", "y", "--checkpoint", tmp_path / "another"]
    message = expect_error(tmp_path, tmp_path / "m.meta", tmp_path / "out.pb", *options)
    assert f"another: is not a checkpoint of {tmp_path}/m.meta: {problem}" in message
    assert f"it holds {name} ({value.dtype} {list(value.shape)})" in message


def test_what_is_not_there_is_answered_with_what_is(model, tmp_path):
    def refuse(*options):
        return expect_error(tmp_path, model, tmp_path / "out", *options)

    assert "no signature 'predict'; it has 'serving_default'" in refuse("--signature", "predict")
    assert "the tags 'train'; it has 'serve'" in refuse("--tags", "train")
    assert "no such checkpoint; the directory holds in" in refuse("--checkpoint", tmp_path / "none")
    assert "so give its prefix; the directory holds in" in refuse("--checkpoint", tmp_path)


@pytest.mark.parametrize("reads_dataset", [False, True])
def test_a_checkpoint_with_no_signature_needs_outputs(reads_dataset, tmp_path):
    def build():
        if reads_dataset:
            x = v1.data.make_one_shot_iterator(v1.data.Dataset.from_tensors([1.0, 2.0])).get_next()
        else:
            x = v1.placeholder(tf.float32, [2])
        v1.train.AdamOptimizer().minimize(logits := x * v1.Variable(1.0))
        tf.nn.softmax(logits, name="scores")
        return []

    save_checkpoint(tmp_path / "m", build)
    assert "--outputs; likely ones are scores" in expect_error(
        tmp_path, tmp_path / "m.meta", tmp_path / "out.pb"
    )


@pytest.mark.parametrize("name", ["../../secret", "SECRET"])
def test_an_asset_name_cannot_lead_outside(name, model, tmp_path):
    (tmp_path / "secret").write_text("secret")
    proto = parse_saved_model(str(model))
    proto.meta_graphs[0].asset_file_def[0].filename = name.replace(
        "SECRET", str(tmp_path / "secret")
    )
    (model / "saved_model.pb").write_bytes(proto.SerializeToString())
    assert "leads outside the model's directory" in expect_error(tmp_path, model, tmp_path / "out")


@pytest.mark.parametrize(
    "name", ["assets", "assets/in-fruit.txt", "assets.extra/note", "variables", SHARD, INDEX]
)
def test_a_link_cannot_lead_outside(name, model, tmp_path):
    (model / "assets.extra").mkdir()
    (model / "assets.extra" / "note").write_text("note")
    (model / name).symlink_to((model / name).rename(tmp_path / "outside"))
    assert "leads outside the model's directory" in expect_error(tmp_path, model, tmp_path / "out")


def test_links_that_stay_inside_are_followed(model, original, tmp_path):
    asset = model / "assets" / "in-fruit.txt"
    asset.symlink_to(asset.rename(model / "words"))
    (tmp_path / "latest").symlink_to(model)
    optimize(tmp_path / "latest", tmp_path / "out")
    assert not (tmp_path / "out" / "assets" / asset.name).is_symlink()
    assert_same_in_both_loaders(model, tmp_path / "out", original[1])


def test_a_pipe_or_a_cycle_among_the_assets_is_refused(model, tmp_path):
    os.mkfifo(model / "assets" / "odd")
    assert "is not a regular file" in expect_error(tmp_path, model, tmp_path / "out")
    (model / "assets" / "odd").unlink()
    (model / "assets" / "odd").symlink_to(".")
    assert "is a link to a directory" in expect_error(tmp_path, model, tmp_path / "out")


def test_only_a_model_is_replaced(model, original, tmp_path):
    out = shutil.copytree(model, tmp_path / "out")
    (out / "assets" / "stale").touch()
    optimize(model, out)
    assert not (out / "assets" / "stale").exists() and not (out / "fingerprint.pb").exists()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in", "out"]
    assert_same_in_both_loaders(model, out, original[1])

    (out / "notes.txt").touch()
    assert "it holds notes.txt" in expect_error(tmp_path, model, out)
    (out / "notes.txt").unlink()
    (out / "saved_model.pb").unlink()
    assert "it holds assets, variables" in expect_error(tmp_path, model, out)
    (tmp_path / "file").touch()
    assert "Not a directory" in expect_error(tmp_path, model, tmp_path / "file")
    (tmp_path / "empty").mkdir()
    optimize(model, tmp_path / "empty")
    optimize(model, tmp_path / "versions" / "1")
    assert (tmp_path / "versions" / "1" / "saved_model.pb").exists()


def test_no_input_is_written_over(model, tmp_path):
    for target in (model, model / "inner", model / "frozen.pb", model / "variables"):
        for source in (model, model / "saved_model.pb"):
            assert "would change the input" in expect_error(tmp_path, source, target)
    outer = shutil.copytree(model, tmp_path / "outer")
    inner = shutil.copytree(model, outer / "assets" / "inner")
    assert "holds the input" in expect_error(tmp_path, inner, outer)
    assert "holds the input" in expect_error(tmp_path, model, outer, "--checkpoint", outer)
    save_checkpoint(tmp_path / "m.pb", simple, write_version=V1)
    message = expect_error(tmp_path, tmp_path / "m.pb.meta", tmp_path / "m.pb", "--outputs", "y")
    assert "would change the input" in message
    with pytest.raises(tfgopt.ExportError, match="would change the input"):
        tfgopt.optimize(tfgopt.load(model)).save(model)


# Runs the command, and sends itself a signal just before its nth change to the file system.
INTERRUPTED = """
import signal, sys
from tfgopt._cli import main
# A shell starts background jobs with SIGINT ignored, and children inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
number, countdown = int(sys.argv[1]), int(sys.argv[2])
def hook(event, arguments):
    global countdown
    changes = ("os.mkdir", "os.rename", "os.remove", "os.rmdir", "ctypes.dlsym")
    if event in changes or (event == "open" and arguments[1] == "x"):
        countdown -= 1
        if countdown == 0:
            signal.raise_signal(number)
sys.addaudithook(hook)
sys.exit(main(sys.argv[3:]))
"""


def contents(directory):
    return {path.relative_to(directory): data for path, data in snapshot(directory).items()}


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT])
def test_the_output_is_the_old_or_the_new_model_whenever_the_process_ends(number, model, tmp_path):
    optimize(model, tmp_path / "new")
    old, new, seen = contents(model), contents(tmp_path / "new"), []
    for step in range(1, 100):
        out = shutil.copytree(model, tmp_path / str(step) / "out")
        command = [sys.executable, "-B", "-c", INTERRUPTED, str(int(number)), str(step)]
        done = subprocess.run([*command, "optimize", model, "-o", out], capture_output=True)
        assert b"Traceback" not in done.stderr
        if done.returncode == 0:
            break
        seen.append([old, new].index(contents(out)))
        if number == signal.SIGINT and not seen[-1]:
            assert [*out.parent.iterdir()] == [out]
    assert seen == sorted(seen) and seen.count(0) > 3 and 1 in seen


def test_a_full_disk_leaves_the_old_model(model, tmp_path):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    shutil.copytree(model, tmp_path / "out")
    before = snapshot(tmp_path)
    command = ["tfgopt", "optimize", model, "-o", tmp_path / "out"]
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=limit_file_size)
    message = f"tfgopt: error: {tmp_path}/out/saved_model.pb: File too large\n"
    assert (done.returncode, done.stderr) == (1, message)
    assert snapshot(tmp_path) == before


def test_neither_tensorflow_nor_numpy_is_imported(model, tmp_path):
    script = (
        "import sys, tfgopt; tfgopt.optimize(tfgopt.load(sys.argv[1])).save(sys.argv[2]);"
        "print({'tensorflow', 'numpy'} & sys.modules.keys())"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", script, model, tmp_path / "out"])
        == b"set()\n"
    )


def test_an_unreadable_variables_directory_is_an_error(model, tmp_path, monkeypatch):
    list_directory = os.listdir

    def deny_variables(path):
        if str(path).endswith("variables"):
            raise PermissionError(13, "Permission denied")
        return list_directory(path)

    monkeypatch.setattr(os, "listdir", deny_variables)
    assert "variables: Permission denied" in expect_error(tmp_path, model, tmp_path / "out")
