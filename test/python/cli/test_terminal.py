"""What the command does as a process: on a terminal, in a pipe, and while it serves a view."""

import http.client
import json
import os
import pty
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from commands import EXAMPLE, command
from formats import load
from tfgopt._cli import make_parser

pytestmark = pytest.mark.usefixtures("in_tmp_path")

COMMANDS = pytest.mark.parametrize("name", ["optimize", "inspect", "verify", "convert", "view"])


@COMMANDS
def test_the_examples_in_the_help_parse_and_take_json(name):
    examples = command(name, "--help").stdout.partition("examples:\n")[2].splitlines()
    assert len(examples) >= 2
    for example in examples:
        assert make_parser().parse_args([*shlex.split(example)[1:], "--json"]).json


@pytest.mark.parametrize(
    "words", ["inspect", "view", "verify b.pb", "convert -o b.pb", "optimize -o b.pb"]
)
def test_a_failure_is_json_too(words):
    done = subprocess.run(["tfgopt", *words.split(), "none/a.pb", "--json"], capture_output=True)
    message = json.loads(done.stdout)["error"]
    assert "No such file" in message
    assert (done.returncode, done.stderr.decode()) == (1, f"tfgopt: error: {message}\n")


def test_what_a_plugin_prints_stays_out_of_the_json():
    with open("chatty.py", "w") as file:
        file.write("print('hello')")
    done = command("optimize", EXAMPLE, "-o", "out.pb", "--plugin", "chatty.py", "--json")
    assert done.json["output"] == "out.pb"
    assert done.stderr.startswith("hello") and "only if --passes names them" in done.stderr


def test_a_full_disk_under_standard_output_gives_no_traceback():
    with open("/dev/full", "w") as full:
        done = subprocess.run(["tfgopt", "inspect", EXAMPLE], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 1
    assert done.stderr == b"tfgopt: error: [Errno 28] No space left on device\n"


def test_convert_prints_json():
    result = command("convert", EXAMPLE, "-o", "out.pb", "--json").json
    assert result["bytes"] == Path("out.pb").stat().st_size


def on_terminal(*arguments, on_output=lambda text: None):
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm"}
    environment.pop("NO_COLOR", None)
    with subprocess.Popen(arguments, stdout=theirs, stderr=theirs, env=environment):
        os.close(theirs)
        text = b""
        try:
            while chunk := os.read(ours, 4096):
                text += chunk
                on_output(text)
        except OSError:  # The other end is closed.
            os.close(ours)
    return text.decode()


# The pass `wait` ends once the file `shown` exists, or after a minute.
WAITING_PLUGIN = """
import os, time, tfgopt, tfgopt._reporting.progress
tfgopt._reporting.progress.DELAY = 0

@tfgopt.register_pass("wait")
def wait(op):
    for _ in range(6000):
        if os.path.exists("shown"):
            break
        time.sleep(0.01)
"""


def test_long_work_shows_progress_on_a_terminal_only():
    def end_pass_once_shown(text):
        if b"Optimizing" in text:
            Path("shown").touch()

    Path("wait.py").write_text(WAITING_PLUGIN)
    arguments = "tfgopt", "optimize", EXAMPLE, "-o", "out.pb", "--plugin=wait.py", "--passes=wait"
    assert "Optimizing" in on_terminal(*arguments, on_output=end_pass_once_shown)
    piped = subprocess.run(arguments, capture_output=True, text=True, check=True)
    assert piped.stderr == "" and "\x1b" not in piped.stdout


def test_headings_are_bold_on_a_terminal_only():
    assert "\x1b[1mInputs" in on_terminal("tfgopt", "inspect", EXAMPLE)
    assert "\x1b" not in subprocess.check_output(["tfgopt", "inspect", EXAMPLE], text=True)


@pytest.mark.parametrize("flag", ["--verify", "--report=page.html"])
def test_a_model_from_a_pipe_cannot_be_read_twice(flag):
    reader, writer = os.pipe()
    os.write(writer, EXAMPLE.read_bytes())
    os.close(writer)
    done = command("optimize", f"/dev/fd/{reader}", "-o", "out.pb", flag, status=1)
    os.close(reader)
    assert "reads it twice, so it must be a file" in done.stderr and not os.listdir()


def test_a_closed_pipe_is_no_error():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(["tfgopt", "inspect", EXAMPLE], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.stderr == b""


@pytest.mark.parametrize("arguments", [["optimize", "-o", "out.pb"], ["inspect"]])
def test_a_small_job_loads_no_heavy_module(arguments):
    script = "import sys; from tfgopt._cli import main; main(); print(*sys.modules)"
    modules = subprocess.check_output(
        [sys.executable, "-c", script, *arguments, EXAMPLE], text=True
    )
    loaded = set(modules.splitlines()[-1].split())
    assert "tfgopt._core" in loaded
    assert not loaded & {"numpy", "google.protobuf", "jinja2", "rich", "tensorflow", "tfgopt.ir"}
    assert not loaded & {"dataclasses", "inspect", "pathlib"}


def test_view_serves_the_graph_and_nothing_beside_it(tmp_path):
    command("convert", EXAMPLE, "-o", '"><b>.mlir')
    Path("private.txt").write_text("private")
    (tmp_path / "scratch").mkdir()
    arguments = ["tfgopt", "view", '"><b>.mlir', "--no-browser", "--json"]
    environment = {**os.environ, "TMPDIR": str(tmp_path / "scratch")}
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, env=environment) as server:
        try:
            url = json.loads(b"".join(server.stdout.readline() for _ in range(4)))["url"]
            assert url.startswith("http://127.0.0.1:")

            def get(path):
                connection = http.client.HTTPConnection(url.removeprefix("http://"), timeout=30)
                connection.request("GET", path)
                return connection.getresponse()

            assert b'<meta name="file" content="/data/___b_.pb">' in get("/").read()
            Path("served.pb").write_bytes(get("/data/___b_.pb").read())
            assert len(load(Path("served.pb")).node) == 35
            assert get("/data/private.txt").status == 404
            port = url.rpartition(":")[2]
            taken = command("view", EXAMPLE, "--no-browser", "--port", port, status=1)
            assert f"cannot serve on port {port}" in taken.stderr
        finally:
            server.terminate()
    assert server.returncode == 0 and not os.listdir("scratch")
