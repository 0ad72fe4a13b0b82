"""Public models, with TensorFlow as the reference."""

import json
import os
import subprocess
import sys

# On some CPUs oneDNN runs this model's convolutions with its scalar reference kernel. The original
# then exceeds the checker's timeout, and gives no values to compare with.
NEEDS_EIGEN = "tensorflow-net/InceptionV3.meta"


def run_checker(shared, check, manifest, *options, **environment):
    command = [sys.executable, shared / "tools" / "check_models.py", check, manifest, *options]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
    assert done.returncode == 0, done.stdout + done.stderr[-2000:]
    return done.stdout


def test_round_trip(shared):
    run_checker(shared, "roundtrip", shared / "corpus" / "manifest.json")


def test_optimize(shared, tmp_path):
    for path in (shared / "corpus").iterdir():
        (tmp_path / path.name).symlink_to(path)
    entries = json.loads((tmp_path / "manifest.json").read_text())
    manifest = tmp_path / "others.json"
    manifest.write_text(json.dumps([entry for entry in entries if entry["path"] != NEEDS_EIGEN]))
    assert f"{len(entries) - 1} passed" in run_checker(shared, "optimize", manifest)


def test_optimize_with_eigen_kernels(shared):
    manifest, match = shared / "corpus" / "manifest.json", ["--match", NEEDS_EIGEN]
    printed = run_checker(shared, "optimize", manifest, *match, TF_ENABLE_ONEDNN_OPTS="0")
    assert "1 passed" in printed
