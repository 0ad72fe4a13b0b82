import os
import subprocess
import sys
from pathlib import Path

import pytest

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")


def pytest_pyfunc_call(pyfuncitem):
    """Runs a test marked `onednn` in a new process, unless this one has oneDNN on.

    TensorFlow reads the variable once, and its default depends on the CPU.
    """
    if not pyfuncitem.get_closest_marker("onednn") or os.getenv("TF_ENABLE_ONEDNN_OPTS") == "1":
        return None
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", pyfuncitem.nodeid],
        cwd=pyfuncitem.config.rootpath,
        env={**os.environ, "TF_ENABLE_ONEDNN_OPTS": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return True


@pytest.fixture
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def register():
    """Returns a function that registers `body` as the Python pass `name`."""
    import tfgopt

    return lambda name, body: tfgopt.register_pass(name)(body)


@pytest.fixture(scope="session")
def shared():
    """The directory of public models and upstream tests, which is not part of the project."""
    if "TFGOPT_SHARED" not in os.environ:
        pytest.skip("TFGOPT_SHARED is not set")
    return Path(os.environ["TFGOPT_SHARED"]).resolve()
