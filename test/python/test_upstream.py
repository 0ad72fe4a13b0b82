"""TensorFlow's own TFG tests, with our tools in their RUN lines."""

import re
import shlex
import subprocess

import pytest
from formats import assert_same_graph, convert, load

# The directories whose RUN lines must pass.
DIRECTORIES = [
    "dtensor",
    "importexport/graphdef_to_mlir",
    "importexport/mlir_to_graphdef",
    "ir",
    "transforms/cf_sink",
    "transforms/const_dedupe_hoist",
    "transforms/eliminate_passthrough_iter_args",
    "transforms/functional_to_region",
    "transforms/region_to_functional",
    "transforms/consolidate_attrs",
    "transforms/drop_unregistered_attribute",
    "transforms/func_to_graph",
    "transforms/graph_compactor",
    "transforms/graph_to_func",
    "transforms/legacy_call",
    "transforms/toposort",
]
# Tests that must fail, because of a difference that docs/ir.md lists.
DIFFERENT = {
    "importexport/graphdef_to_mlir/three_nodes_with_attrs.pbtxt",  # We add no defaults.
}


@pytest.fixture
def upstream(shared):
    return shared / "upstream-tests"


def files(directory, pattern):
    paths = sorted(directory.rglob(pattern))
    assert paths, f"{directory} has no {pattern}"
    return paths


def run_lines(path):
    """The errors of the RUN lines that fail."""
    commands = re.findall(r"RUN: (.*)", re.sub(r"\\\n.*RUN:", "", path.read_text()))
    assert commands, f"{path} has no RUN line"
    for command in commands:
        command = re.sub(
            "tfg-opt-no-passes|tfg-transforms-opt|dtensor-opt( --(?= ))?", "tfg-opt", command
        )
        command = command.replace("-dtensor-annotate-global-shape", "")  # It is not about sparsity.
        command = command.replace("%s", shlex.quote(str(path)))
        done = subprocess.run(["bash", "-o", "pipefail", "-c", command], capture_output=True)
        if done.returncode:
            yield done.stderr.decode()[:1000]


@pytest.mark.parametrize("directory", DIRECTORIES)
def test_run_lines(directory, upstream):
    for path in files(upstream / directory, "*.*"):
        errors = list(run_lines(path))
        if str(path.relative_to(upstream)) in DIFFERENT:
            assert errors, f"{path} passes now"
        else:
            assert not errors, f"{path}: {errors[0]}"


def test_every_transform_input_parses_and_reprints(upstream):
    def reprint(text):
        done = subprocess.run(["tfg-opt", "--split-input-file"], input=text, capture_output=True)
        assert done.returncode == 0, f"{path}: {done.stderr.decode()}"
        return done.stdout

    for path in files(upstream / "transforms", "*.mlir"):
        printed = reprint(path.read_bytes())
        assert reprint(printed).split() == printed.split(), path


def test_every_graph_round_trips(upstream, tmp_path):
    for path in files(upstream / "importexport", "*.pbtxt"):
        print(path)  # Names the file if it differs.
        middle = convert(path, tmp_path / "graph.mlir")
        assert_same_graph(load(convert(middle, tmp_path / "out.pb")), load(path))
