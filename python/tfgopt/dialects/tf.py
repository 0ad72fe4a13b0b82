"""The `tf` dialect: a class for each op that TableGen defines, and a builder for any op."""

import typing  # TensorFlow has an op called Any.
from collections.abc import Sequence

from tfgopt import ir as _ir
from tfgopt._mlir_libs._mlir import extension as _extension
from tfgopt.dialects import _builder, _nodes
from tfgopt.dialects._tf_ops_gen import *  # noqa: F403


def create(
    op_type: str,
    /,
    *inputs: typing.Any,
    name: str = "",
    device: str = "",
    results: Sequence[_ir.Type] | None = None,
    **attrs: typing.Any,
) -> _ir.OpView:
    """Creates an op at the current insertion point, from the same arguments as `tfg.node`.

    Its result types are inferred, and `name` becomes its location.
    """
    if _nodes.active_match.get():
        raise RuntimeError("a rule cannot build tf ops; it can only return the replacement")
    # As a node first, so that tfg-to-tf's own code decides what the op looks like.
    node = _builder.build(op_type, inputs, attrs, name, device, (), results, constant=op.Const)
    created = _extension.create_tf_op(node)
    node.erase()
    if created is None:
        raise TypeError(f"tf.{op_type} cannot have the attributes {attrs}")
    return created.opview


op = _builder.Ops(create)
