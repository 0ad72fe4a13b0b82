"""Files that a release wrote give the graphs that they gave then.

Each directory is a format version. `NAME.pb` is what that release's `tfgopt convert NAME` wrote.
Never regenerate them.
"""

import subprocess
from pathlib import Path

import pytest
import tfgopt
from formats import assert_same_graph, convert, load
from tfgopt import ir

DIRECTORY = Path(__file__).parent
STORED = sorted([*DIRECTORY.glob("version_*/*.mlir"), *DIRECTORY.glob("version_*/*.mlirbc")])


@pytest.mark.parametrize("path", STORED, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_stored_file_gives_the_same_graph(path, tmp_path):
    assert_same_graph(load(convert(path, tmp_path / "out.pb")), load(Path(f"{path}.pb")))


@pytest.mark.parametrize("path", STORED, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_mlirs_own_entry_points_read_a_stored_file(path):
    printed = subprocess.check_output(["tfg-opt", path], text=True)
    parsed = ir.Module.parse(path.read_bytes(), ir.Context())
    assert str(parsed).strip() == printed.strip()
    assert str(ir.Module.parseFile(str(path), ir.Context())) == str(parsed)


def test_a_damaged_stored_file_fails_its_checksum():
    data = bytearray((DIRECTORY / "version_1/classifier.tf.mlirbc").read_bytes())
    data[-1] ^= 1
    with pytest.raises(tfgopt.InputError, match="checksum does not match"):
        tfgopt.optimize(data)
