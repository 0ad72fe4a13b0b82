import json
import os
import re
import resource
import shutil
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
import tensorflow.compat.v1 as tf
import tfgopt
from commands import EXAMPLE, ROOT, snapshot
from formats import load, save
from graphs import build, count_ops
from sample_graphs import constants

OPTIMIZE = "optimize", "model.pb", "-o", "out.pb", "--outputs", "scores"


@pytest.fixture(autouse=True)
def model(in_tmp_path):
    save(load(EXAMPLE), "model.pb")


def run(*arguments, status=0):
    done = subprocess.run(["tfgopt", *arguments], capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def expect_error(*arguments):
    """The message of a command that must fail and change no file."""
    before = snapshot(Path())
    done = run(*arguments, status=1)
    assert snapshot(Path()) == before
    assert done.stdout == ""
    assert done.stderr.startswith("tfgopt: error: ")
    return done.stderr


def test_the_table_counts_nodes_before_and_after():
    text = run(*OPTIMIZE).stdout
    rows = [line.split()[:3] for line in text.splitlines()]
    before, after = (str(len(load(Path(name)).node)) for name in ("model.pb", "out.pb"))
    assert ["Before", "After"] in rows
    assert ["Nodes", before, after] in rows
    assert "Inputs: image" in text and "Outputs: scores" in text and "Wrote out.pb" in text


def test_json_describes_both_files():
    report = json.loads(run(*OPTIMIZE, "--json").stdout)
    for key, path in (("before", Path("model.pb")), ("after", Path("out.pb"))):
        assert report[key]["nodes"] == len(load(path).node)
        assert report[key]["ops"] == count_ops(load(path))
        assert report[key]["bytes"] == path.stat().st_size
    assert report["outputs"] == ["scores"]


def test_the_command_and_the_function_give_the_same_bytes():
    run(*OPTIMIZE)
    assert Path("out.pb").read_bytes() == tfgopt.optimize("model.pb", outputs=["scores"])


def test_inputs_become_placeholders():
    run(*OPTIMIZE, "--inputs", "conv/Relu:0")
    graph = load(Path("out.pb"))
    assert [node.name for node in graph.node if node.op == "Placeholder"] == ["conv/Relu"]


def model_for_flags():
    with tf.device("/CPU:0"):
        x = tf.placeholder(tf.float32, [None, 2], "x")
        dense = tf.nn.bias_add(x @ [[1.0, 2.0], [3.0, 4.0]], [5.0, 6.0])
        scores = tf.log(tf.nn.softmax(tf.check_numerics(dense, "dense")))
        tf.multiply(tf.identity(scores), tf.placeholder(tf.float32, [], "scale"), "scores")


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        (["--set", "scale=.5"], {"set": {"scale": 0.5}}),
        (["--input-shape", "x=4,?"], {"input_shapes": {"x": [4, None]}}),
        (["--fast-math"], {"fast_math": True}),
        (["--strip-debug"], {"strip_debug": True}),
        (["--clear-devices"], {"clear_devices": True}),
        (["--fuse"], {"fuse": True}),
        (["--skip", "remove-identities,cse"], {"skip": ["tfg-remove-identities", "tfg-cse"]}),
        (["--passes", "tfg-cse"], {"passes": ["tfg-cse"]}),
    ],
)
def test_a_flag_changes_the_output_as_its_keyword_does(flags, options):
    save(build(model_for_flags), Path("model.pb"))
    run(*OPTIMIZE, *flags)
    written = Path("out.pb").read_bytes()
    assert written == tfgopt.optimize("model.pb", outputs=["scores"], **options)
    assert written != tfgopt.optimize("model.pb", outputs=["scores"])


def test_explain_claims_no_success_beside_a_rule_that_did_not_apply():
    def log_of_softmax():
        tf.log(tf.nn.softmax(tf.placeholder(tf.float32, [2], "x")), "y")

    save(build(log_of_softmax), "log.pb")
    run("convert", "log.pb", "-o", "log.mlir")
    printed = run("optimize", "log.mlir", "-o", "out.pb", "--explain").stdout
    assert "use-log-softmax does not apply" in printed
    assert "Every rule that matched" not in printed


def test_explain_names_the_node_and_the_rule():
    save(build(model_for_flags), Path("model.pb"))
    note = r"use-log-softmax does not apply: .*\n +at node 'Log'"
    assert re.search(note, run(*OPTIMIZE, "--explain").stdout)
    assert not re.search(note, run(*OPTIMIZE).stdout)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--set", "image=dark"], "node 'image': cannot be set to 'dark'"),
        (["--set", "imag=1"], "did you mean 'image'"),
        (["--set", "image=1", "--inputs", "image:0"], "cannot both be an input and be set"),
        (["--input-shape", "image=1,2"], "which [1,2] contradicts"),
        (["--passes", "no-such-pass"], "invalid pipeline"),
    ],
)
def test_a_bad_option_value(flags, message):
    assert message in expect_error(*OPTIMIZE, *flags)


def test_each_name_that_skip_takes_is_documented():
    names = expect_error(*OPTIMIZE, "--skip", "nothing").split("the passes and rules are ")[1]
    accepted = set(names.splitlines()[0].split(", "))
    page = (ROOT / "docs" / "reference" / "passes.md").read_text()
    assert {"tfg-inline", "fold-batch-norm"} <= accepted
    assert not accepted - set(re.findall(r"`([a-z0-9-]+)`", page))


def test_version():
    assert run("--version").stdout == f"tfgopt {tfgopt.__version__}\n"


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["shrink"],
        ["optimize", "model.pb"],
        [*OPTIMIZE, "--inputs", ","],
        [*OPTIMIZE, "--set", "x"],
    ],
)
def test_wrong_usage_exits_2(arguments):
    assert "usage: tfgopt" in run(*arguments, status=2).stderr


@pytest.mark.parametrize("command", ["optimize", "convert"])
@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "No such file"),
        (b"\x0a\x20\x0a\x01n\x12\x04NoOp", "truncated"),
        (b'node { name: "n" op: "No', "truncated"),
        (b"\x89HDF\r\n\x1a\n", "is an HDF5 file"),
        (b'node { name: "n" op: "NoOp" input: "^gone" }', "node 'n': input '^gone' does not exist"),
        (b'node { name: "n" op: "NoOp" }' * 2, "node 'n': another node has the same name"),
    ],
)
def test_a_bad_model_is_named_with_the_cause(command, content, message):
    if content:
        Path("bad.pb").write_bytes(content)
    error = expect_error(command, "bad.pb", "-o", "out.pb")
    assert "bad.pb: " in error and message in error


@pytest.mark.parametrize("flag", ["--inputs", "--outputs"])
def test_an_unknown_name_gets_a_suggestion(flag):
    error = expect_error("optimize", "model.pb", "-o", "out.pb", flag, "scors")
    assert "no node 'scors'; did you mean 'scores'" in error


def test_a_failed_export_keeps_the_earlier_output():
    Path("out.pb").write_text("earlier")
    Path("bad.mlir").write_text("module { module {} }")
    assert "holds only tfg.graph" in expect_error("convert", "bad.mlir", "-o", "out.pb")


@pytest.mark.parametrize("output", ["model.pb", "./model.pb", "soft.pb", "hard.pb"])
def test_the_output_may_not_be_the_input(output):
    os.symlink("model.pb", "soft.pb")
    os.link("model.pb", "hard.pb")
    assert "would change the input" in expect_error("optimize", "model.pb", "-o", output)


@pytest.mark.parametrize(
    "output", ["saved/out.pb", "saved/assets/out.pb", "alias/out.pb", "link.pb", "dangling.pb"]
)
def test_the_output_may_not_be_inside_the_input(output):
    os.makedirs("saved/assets")
    shutil.copy("model.pb", "saved/saved_model.pb")
    os.symlink("saved", "alias")
    os.symlink("saved/saved_model.pb", "link.pb")
    os.symlink("saved/new.pb", "dangling.pb")
    assert "would change the input" in expect_error("convert", "saved", "-o", output)


@pytest.mark.parametrize(
    ("output", "message"),
    [(".", "is a directory"), ("absent/out.pb", "No such file"), ("-", "must be a file")],
)
def test_an_output_that_cannot_be_written(output, message):
    assert message in expect_error("convert", "model.pb", "-o", output)


def test_a_directory_that_is_no_saved_model():
    os.mkdir("empty")
    assert "no saved_model.pb in it" in expect_error("convert", "empty", "-o", "out.pb")


@pytest.mark.parametrize("tool", [["tfgopt", "convert"], ["tfg-opt"]])
def test_a_pipe_is_written_and_not_replaced(tool):
    os.mkfifo("pipe.pb")
    with open(os.open("pipe.pb", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        subprocess.run([*tool, "model.pb", "-o", "pipe.pb"], check=True)
        assert reader.read() == tfgopt.run_transform_on_graph("model.pb", [])


WRITERS = [["tfgopt", "convert"], ["tfg-opt"], ["tfg-translate", "--graphdef-to-mlir"]]


@pytest.mark.parametrize("tool", WRITERS, ids=lambda tool: tool[0])
def test_a_full_disk_leaves_the_old_file(tool):
    def limit_file_size():
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGXFSZ])
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    Path("out.mlir").write_text("earlier")
    before = snapshot(Path())
    command = [*tool, "model.pb", "-o", "out.mlir"]
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=limit_file_size)
    assert done.returncode == 1 and "out.mlir: File too large" in done.stderr
    assert snapshot(Path()) == before


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT])
@pytest.mark.parametrize("tool", WRITERS, ids=lambda tool: tool[0])
def test_a_signal_while_writing_leaves_the_old_or_the_new_file(tool, number):
    save(constants([tf.make_tensor_proto(np.arange(1 << 20, dtype=np.float32))]), Path("model.pb"))
    subprocess.run([*tool, "model.pb", "-o", "new.mlir"], check=True)
    Path("out.mlir").write_text("earlier")
    names = set(os.listdir())
    with subprocess.Popen([*tool, "model.pb", "-o", "out.mlir"], stderr=subprocess.PIPE) as process:
        while (
            process.poll() is None
            and set(os.listdir()) == names
            and os.path.getsize("out.mlir") == 7
        ):
            pass
        process.send_signal(number)
        assert b"Traceback" not in process.stderr.read()
    assert Path("out.mlir").read_bytes() in (b"earlier", Path("new.mlir").read_bytes())
    assert number == signal.SIGKILL or set(os.listdir()) == names
