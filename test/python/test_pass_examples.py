"""Runs the example in the TableGen description of each pass.

The introduction of docs/reference/passes.md describes their format.
"""

import math
import re
import struct
import subprocess
import sys
import textwrap

import pytest
from commands import ROOT

sys.path.insert(0, str(ROOT))

from tools.reference.passes import PASS_FILES, TYPE_ALIASES
from tools.reference.records import Records

DESCRIPTIONS = {
    record["argument"]: textwrap.dedent(record["description"])
    for record in Records(*PASS_FILES).get_instances("PassBase")
}
EXAMPLE = re.compile(r"^(?:With `([^`]+)`:\n\n)?```diff\n(.*?)^```$", re.M | re.S)
LEADING_NODES = re.compile(r"\A%.*\n(?:[% ].*\n)*")
ELIDED_TENSOR = re.compile(r"dense_resource<__elided__> : (tensor<([\dx]+)xf32>)")
GRAPH_HEADER = "tfg.graph #tf_type.version<producer = 27, min_consumer = 0>"


def expand_tensor(match):
    element_count = math.prod(map(int, match[2].split("x")))
    data = struct.pack(f"<{element_count}f", *range(element_count))
    return f'dense<"0x{data.hex()}"> : {match[1]}'


def extract_module(diff, prefix):
    """Returns the MLIR text of the context lines of `diff` and those that start with `prefix`."""
    text = "".join(line[2:] for line in diff.splitlines(keepends=True) if line[0] in (" ", prefix))
    text = LEADING_NODES.sub(lambda nodes: f"{GRAPH_HEADER} {{\n{nodes[0]}}}\n", text)
    aliases = "".join(f"{alias} = {type_}\n" for alias, type_ in TYPE_ALIASES.items())
    return aliases + ELIDED_TENSOR.sub(expand_tensor, text)


def run_pipeline(text, pipeline=""):
    """Returns the output of `pipeline`, without the values of large tensors."""
    arguments = [
        f"--pass-pipeline=builtin.module({pipeline})",
        "--mlir-elide-elementsattrs-if-larger=64",
    ]
    process = subprocess.run(["tfg-opt", *arguments], input=text, capture_output=True, text=True)
    assert (process.returncode, process.stderr) == (0, "")
    return process.stdout.partition("{-#")[0].strip()


@pytest.mark.parametrize("name", sorted(DESCRIPTIONS))
def test_pass_gives_the_output_of_its_example(name):
    examples = EXAMPLE.findall(DESCRIPTIONS[name])
    assert examples, f"the description of {name} has no example"
    for pipeline, diff in examples:
        assert not pipeline or pipeline.startswith(name + "{")
        input_text = extract_module(diff, "-")
        expected = run_pipeline(extract_module(diff, "+"))
        assert expected != run_pipeline(input_text), "the example's output equals its input"
        assert run_pipeline(input_text, pipeline or name) == expected
