"""The tables of op facts, against the installed TensorFlow."""

import json
import runpy
import shutil
import subprocess
from pathlib import Path

import pytest
import tensorflow.compat.v1 as tf
import tfgopt
from commands import ROOT
from formats import canonical

generator = runpy.run_path(str(ROOT / "tools" / "generate_op_registry.py"))


@pytest.fixture(scope="module")
def ops():
    return {op.name: op for op in generator["registered_ops"]()}


def test_the_table_is_current():
    current = generator["TABLE"].read_text() == generator["render"]()
    assert current, "run ./dev python tools/generate_op_registry.py"


def node_with_required_attrs(op):
    node = tf.NodeDef(name=op.name, op=op.name)
    for attr in op.attr:
        if attr.HasField("default_value"):
            continue
        value = node.attr[attr.name]
        if attr.type == "type":
            value.type = tf.float32.as_datatype_enum
        elif attr.type == "int":
            value.i = 1
        else:
            value.list.SetInParent()
    return node


def test_defaults_are_tensorflows(ops):
    bare = tf.GraphDef(node=map(node_with_required_attrs, ops.values()))
    full = tf.GraphDef(node=bare.node)
    for node in full.node:
        for attr in ops[node.op].attr:
            if attr.HasField("default_value"):
                node.attr[attr.name].CopyFrom(attr.default_value)

    added = tfgopt.run_transform_on_graph(bare, ["tfg-add-default-attrs"])
    stripped = tfgopt.run_transform_on_graph(full, ["tfg-strip-default-attrs"])
    for actual, expected in ((added, full), (stripped, bare)):
        for actual_value, expected_value in zip(
            canonical(actual).node, canonical(expected).node, strict=True
        ):
            assert actual_value == expected_value


def test_semantics_agree_with_the_registry(ops):
    tblgen = Path(shutil.which("llvm-tblgen"))
    include = tblgen.parent.parent / "include"
    directory = ROOT / "dialects"
    command = [
        tblgen,
        "--dump-json",
        f"-I{include}",
        f"-I{directory}",
        directory / "registry/OpSemantics.td",
    ]
    records = json.loads(subprocess.check_output(command))
    names = records["!instanceof"]["TFOp"]
    assert [name for name in names if name not in ops] == []

    pure = [ops[name] for name in names if "trait::Pure" in records[name]["Traits"]]
    assert ops["MatMul"] in pure
    assert [op.name for op in pure if op.is_stateful] == []
    assert [op.name for op in pure if any(arg.is_ref for arg in op.input_arg)] == []
