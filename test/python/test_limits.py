"""Each hostile file is optimized or refused under a cap on memory, time and stack."""

import resource
import subprocess

import pytest
import tfgopt
from hostile_graphs import HANDLED, REFUSED, X, unpack

# Far above what the files take, and far below what they would take with no limits.
CAPS = {resource.RLIMIT_AS: 1 << 30, resource.RLIMIT_CPU: 20, resource.RLIMIT_STACK: 8 << 20}


@pytest.fixture
def run_capped(tmp_path):
    def run(data, command, caps=CAPS):
        path = tmp_path / "model"
        path.write_bytes(data if isinstance(data, bytes) else data.encode())

        def set_caps():
            for kind, cap in caps.items():
                resource.setrlimit(kind, (cap, cap))

        return subprocess.run(
            [*command.split(), path],
            capture_output=True,
            text=True,
            cwd=tmp_path,
            preexec_fn=set_caps,
        )

    return run


@pytest.mark.parametrize("name", HANDLED)
def test_handled(name, run_capped, tmp_path):
    data = HANDLED[name]()
    for command in ("tfgopt optimize -o out.pb", "tfgopt inspect"):
        done = run_capped(data, command)
        assert done.returncode == 0, done.stderr
    tfgopt.load(tmp_path / "out.pb")


@pytest.mark.parametrize("name", ["nested Ifs", "Ifs that double"])
@pytest.mark.parametrize(
    "command",
    [
        "tfgopt optimize -o out.pb --control-flow v1",
        "tfg-opt -tfg-functional-to-region -o out.mlirbc",
    ],
)
def test_deep_control_flow_changes_its_form(name, command, run_capped):
    done = run_capped(HANDLED[name](), command)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("command", ["tfgopt optimize -o out.pb", "tfg-opt"])
@pytest.mark.parametrize("name", REFUSED)
def test_refused(name, command, run_capped):
    make, message = REFUSED[name]
    done = run_capped(make(), command)
    assert done.returncode == 1
    assert "model: " in done.stderr and message in done.stderr


def test_a_machine_with_too_little_memory(run_capped):
    # The name's bytes pay for the outputs.
    data = X + unpack(1 << 20, "u" * (1 << 20))
    done = run_capped(data, "tfgopt optimize -o out.pb", {resource.RLIMIT_AS: 250 << 20})
    assert (done.returncode, done.stderr) == (1, "tfgopt: error: out of memory\n")
