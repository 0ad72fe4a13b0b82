"""Runs the `tfgopt` command in this process, which has TensorFlow loaded already."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

from tfgopt._cli import main

ROOT = Path(__file__).resolve().parents[2]
EXAMPLE = ROOT / "examples" / "classifier.pbtxt"


class Done(NamedTuple):
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout)


def command(*arguments, status=0):
    with redirect_stdout(io.StringIO()) as stdout, redirect_stderr(io.StringIO()) as stderr:
        try:
            code = main(list(map(str, arguments)))
        except SystemExit as stop:
            code = stop.code
    assert code == status, stderr.getvalue()
    return Done(stdout.getvalue(), stderr.getvalue())


def snapshot(directory):
    """The bytes of each file in `directory`, and False for each directory."""
    return {path: path.is_file() and path.read_bytes() for path in directory.rglob("*")}
