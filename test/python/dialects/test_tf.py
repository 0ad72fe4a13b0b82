"""The classes and the builder of the tf dialect."""

import numpy as np
import pytest
import tensorflow.compat.v1 as tensorflow
import tfgopt
from graphs import build, run
from tfgopt import ir, passmanager
from tfgopt.dialects import func, tf, tf_type
from tfgopt.dialects.tf import op


def run_passes(module, pipeline):
    passmanager.PassManager.parse(f"builtin.module({pipeline})").run(module.operation)


def define(module, name, body, *types):
    with ir.InsertionPoint(module.body):
        return func.FuncOp.from_py_func(*types, name=name)(body).func_op


def test_converted_ops_have_their_classes(context):
    def graph():
        x = tensorflow.placeholder("float", [2, 2])
        tensorflow.matmul(x, np.eye(2, dtype="f"), transpose_b=True)

    module = tfgopt.import_graph(build(graph))
    run_passes(module, "tfg-to-tf,tf-shape-inference")
    weights, product, _ = module.body.operations[0].entry_block
    assert isinstance(weights, tf.ConstOp) and isinstance(product, tf.MatMulOp)
    assert product.transpose_b.value and product.product.shape == (2, 2)
    np.testing.assert_array_equal(product.b.constant, np.eye(2))


def test_built_ops_verify_and_run(context):
    module = ir.Module.create()
    row = tf_type.tensor("float32", [None, 2])
    negate = define(module, "negate", lambda v: op.Neg(v), row)

    def main(x):
        pairs = op.Reshape(op.ConcatV2([x, x], 1, device="/CPU:0"), [-1, 2])
        assert pairs.shape == (None, 2) and isinstance(pairs.owner.opview, tf.ReshapeOp)
        (negated,) = op.PartitionedCall([pairs], f=negate, Tout=["float32"])
        _, indices = op.TopKV2(tf.ExpOp(negated.type, negated).y, 1)
        return op.Cast(indices, DstT="int64", name="y")

    entry = define(module, "main", main, row)
    assert module.operation.verify()
    assert not any("T" in each.attributes for each in entry.entry_block)
    run_passes(module, "tf-to-tfg")
    graph = tensorflow.GraphDef.FromString(tfgopt.export_graph(module))
    (x,) = (node.name for node in graph.node if node.op == "Placeholder")
    result = run(graph, "y:0", {f"{x}:0": [[1, 2], [4, 3]]})
    np.testing.assert_array_equal(result, np.int64([[0], [0], [1], [1]]), strict=True)


def test_a_wrong_call_builds_nothing_and_an_erased_op_raises(context):
    def main(x):
        with pytest.raises(ValueError, match="cannot take inputs of the shapes"):
            op.MatMul(x, np.ones((3, 3)))
        value = op.Neg(x)
        value.owner.erase()
        with pytest.raises(RuntimeError, match="invalidated"):
            str(value)

    module = ir.Module.create()
    assert (
        len(define(module, "main", main, tf_type.tensor("float32", [2, 2])).entry_block.operations)
        == 1
    )
