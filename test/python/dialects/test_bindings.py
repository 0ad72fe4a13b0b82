"""tfgopt.ir and tfgopt.passmanager."""

import gc
import subprocess
import sys

import numpy as np
import pytest
import tensorflow.compat.v1 as tf
import tfgopt
from commands import EXAMPLE, ROOT
from formats import assert_same_graph
from sample_graphs import SAMPLES, constants
from tfgopt import ir, passmanager

USE_BOTH = """
import tfgopt
with tf.Graph().as_default() as graph:
    tf.identity(tf.identity(tf.compat.v1.placeholder(tf.float32, name="x"), "skipped"), "y")
with ir.Context():
    module = tfgopt.import_graph(graph.as_graph_def())
    passmanager.PassManager.parse("builtin.module(tfg-optimize{fetches=y})").run(module.operation)
    assert b"skipped" not in tfgopt.export_graph(module)
    assert 'name("y")' in tf.mlir.experimental.run_pass_pipeline(str(module), "")
assert b"skipped" not in tfgopt.optimize(graph.as_graph_def().SerializeToString())
"""
# Some releases of TensorFlow export their own MLIR to the whole process.
MAKE_GLOBAL = """
import ctypes, os, tensorflow as tf
for name in ("libtensorflow_framework.so.2", "libtensorflow_cc.so.2"):
    ctypes.CDLL(os.path.join(os.path.dirname(tf.__file__), name), os.RTLD_GLOBAL)
"""
IMPORT_IR = "from tfgopt import ir, passmanager"


def python(*lines):
    return subprocess.run([sys.executable, "-c", "\n".join(lines)], capture_output=True, text=True)


@pytest.mark.parametrize("order", [1, -1], ids=["before", "after"])
@pytest.mark.parametrize("load", ["import tensorflow as tf", MAKE_GLOBAL], ids=["local", "global"])
def test_tensorflow_may_be_imported(load, order):
    done = python(*[load, IMPORT_IR][::order], USE_BOTH)
    assert done.returncode == 0, done.stderr


def test_optimizing_does_not_load_the_bindings():
    done = python(
        "import sys, tfgopt; tfgopt.optimize(b'')",
        "print([name for name in sys.modules if 'mlir' in name or name == 'logging'])",
    )
    assert done.stdout == "[]\n", done.stderr


def test_a_pass_runs_on_a_model_that_was_loaded_before_it_was_registered():
    done = python(
        "import gc, tfgopt",
        f"model = tfgopt.load({str(EXAMPLE)!r})",
        "kept = []",
        "tfgopt.register_pass('keep')(lambda op: kept.append(op.location))",
        "model.graph.transform('keep')",
        "del model; gc.collect()",
        "from tfgopt import ir",
        "print(kept[0], isinstance(kept[0].context, ir.Context))",
    )
    assert done.stdout == "loc(unknown) True\n", done.stderr


def test_a_context_may_still_be_entered_at_exit():
    done = python(IMPORT_IR, "ir.Context().__enter__(); ir.Location.unknown().__enter__()")
    assert done.returncode == 0, done.stderr


def test_the_stubs_give_real_types(tmp_path):
    (tmp_path / "user.py").write_text(
        "from tfgopt import ir, passmanager\n"
        "reveal_type(ir.Module.create().operation.operands[0].type)\n"
        "reveal_type(passmanager.PassManager.parse('', ir.Context(load_on_create_dialects=[])))\n"
        "reveal_type(ir.MLIRError('').message)\n"
        "passmanager.PassManager().run(1)\n"
    )
    command = ["mypy", "--cache-dir", tmp_path / "cache", tmp_path / "user.py"]
    printed = subprocess.run(command, capture_output=True, text=True, cwd=ROOT).stdout
    for expected in ('ir.Type"', 'passmanager.PassManager"', 'str"', 'expected "_OperationBase"'):
        assert expected in printed


def test_a_module_can_be_edited_and_exported():
    graph = SAMPLES["functional_control_flow"]()
    with ir.Context():
        module = tfgopt.import_graph(graph)
        first = module.body.operations[0].regions[0].blocks[0].operations[0]
        assert first.operation.name == "tfg.Placeholder"
        first.attributes["_mlir_device"] = ir.StringAttr.get("/CPU:1")
        data = tfgopt.export_graph(module)
    graph.node[0].device = "/CPU:1"
    assert_same_graph(tf.GraphDef.FromString(data), graph)


def test_a_module_keeps_its_weights_alive():
    graph = constants([tf.make_tensor_proto(np.arange(1 << 20, dtype=np.float32))])
    module = tfgopt.import_graph(graph.SerializeToString(), context=ir.Context())
    gc.collect()
    assert tf.GraphDef.FromString(tfgopt.export_graph(module)) == graph


def test_errors():
    with pytest.raises(tfgopt.InputError, match="needs a context"):
        tfgopt.import_graph(b"")
    with ir.Context():
        with pytest.raises(tfgopt.InputError, match="node 'n': has an empty op name"):
            tfgopt.import_graph(b'node { name: "n" }')
        with pytest.raises(tfgopt.ExportError, match=r"holds only tfg\.graph"):
            tfgopt.export_graph(ir.Module.parse("module { module {} }"))
        pipeline = passmanager.PassManager.parse("builtin.module(tfg-optimize{fetches=y})")
        with pytest.raises(ir.MLIRError, match="no node 'y'"):
            pipeline.run(tfgopt.import_graph(b"").operation)
