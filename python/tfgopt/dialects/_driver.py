"""Replaces nodes through the same C++ rewriter as the built-in rules."""

import contextvars
import os
from collections.abc import Callable, Sequence
from typing import Any

from tfgopt import ir
from tfgopt._mlir_libs._mlir import extension
from tfgopt._rewrite.match import RuleResult
from tfgopt.dialects import _builder
from tfgopt.dialects._attributes import from_attribute, to_attribute
from tfgopt.dialects._nodes import Node, Shape, Value, active_match
from tfgopt.dialects.tf_type import DType


def _may_be_equal(a: Shape, b: Shape) -> bool:
    if a is None or b is None:
        return True
    return len(a) == len(b) and all(x == y or None in (x, y) for x, y in zip(a, b, strict=True))


def _to_replacements(returned: Any, root: Node, replaced: Sequence[Value]) -> list[Value]:
    """Checks what a rewrite returned against the outputs that it must stand for."""
    if isinstance(returned, Node):
        if not returned.outputs:
            raise ValueError(f"{returned!r} has no output to return; return () to remove a node")
        returned = returned.outputs
    is_several = isinstance(returned, tuple) or (isinstance(returned, list) and len(replaced) != 1)
    returned_values = list(returned) if is_several else [returned]
    if len(returned_values) != len(replaced):
        raise ValueError(f"{root!r} needs {len(replaced)} replacements, not {len(returned_values)}")
    values = []
    for old, new in zip(replaced, map(_builder.as_input, returned_values), strict=True):
        if not isinstance(new, Value):
            new = _builder.op.Const(new, dtype=old.dtype)
        if new.node == root:
            raise ValueError(f"{root!r} cannot be replaced by itself; return None to leave it")
        dtypes_agree = old.dtype is new.dtype or DType.invalid in (old.dtype, new.dtype)
        if not dtypes_agree or not _may_be_equal(old.shape, new.shape):
            raise ValueError(
                f"'{old.name}' is {old.dtype} of shape {old.shape}, "
                f"but its replacement is {new.dtype} of shape {new.shape}"
            )
        values.append(new)
    return values


def apply_pattern(
    root: ir.Module | ir.Operation | ir.OpView,
    terms: Sequence[dict[str, ir.Attribute]],
    replace: Callable[[extension.Match, Node], Any],
    *,
    outputs: Sequence[int] = (),
    allows_shared: bool = False,
) -> RuleResult:
    """Calls `replace` for each match. lib/Dialect/TFG/Rewrite/Pattern.h describes the rest."""

    def on_match(match: extension.Match) -> None:
        node = match.get_value(len(terms) - 1).node
        active_match.set((match, node))
        match.reject(b"the rewrite returned None")
        with node.location:
            returned = replace(match, node)
            if returned is not None:
                replaced = [node.outputs[i] for i in outputs] or node.outputs
                match.accept(_to_replacements(returned, node, replaced))

    op = root.operation
    with op.context:
        fields = {
            "terms": ir.ArrayAttr.get([ir.DictAttr.get(term) for term in terms]),
            "outputs": ir.DenseI64ArrayAttr.get(list(outputs)),
            "allows_shared": ir.BoolAttr.get(allows_shared),
        }
        count, miss = extension.apply_pattern(
            op,
            ir.DictAttr.get(fields),
            lambda match: contextvars.copy_context().run(on_match, match),
        )
    if not count and not miss:
        return RuleResult(
            0, f"no node is of type {' or '.join(from_attribute(terms[-1]['types']))}"
        )
    return RuleResult(count, os.fsdecode(miss) or None)


def rewrite(
    root: ir.Module | ir.Operation | ir.OpView,
    types: str | Sequence[str],
    replace: Callable[[Node], Any],
) -> RuleResult:
    """Calls `replace` on each node of these op types, producers first.

    It returns the values that stand for the node's outputs, or None to leave the node. As with a
    `Rule`, the replacement gets the node's name, device and control edges.
    """
    with root.context:
        term = {"types": to_attribute([types] if isinstance(types, str) else list(types))}
    return apply_pattern(root, [term], lambda _, node: replace(node))
