"""Replaces the methods of MLIR's bindings that a mistake would crash or hang.

python/extension/Handles.cpp invalidates stale handles. These methods add what that cannot: loops
that survive edits, and the preconditions of each edit.
"""

import functools
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from tfgopt._mlir_libs._mlir import extension, ir, passmanager

type Method = Callable[..., Any]

_OperationBase = ir._OperationBase


def _override(cls: type, name: str) -> Callable[[Method], Method]:
    """Replaces a method or property of `cls` by a function that first takes the original."""

    def install(function: Method) -> Method:
        original = getattr(cls, name)
        is_property = isinstance(original, property)
        target = original.fget if is_property else original

        @functools.wraps(target, assigned=("__name__", "__doc__"))
        def method(*args: Any, **kwargs: Any) -> Any:
            return function(target, *args, **kwargs)

        setattr(cls, name, property(method, doc=original.__doc__) if is_property else method)
        return function

    return install


# Iteration. A loop sees the items that were there when it began, and still are.


class Use(NamedTuple):
    """An operand that holds a value."""

    owner: ir.OpView
    operand_number: int


@_override(ir.Block, "__iter__")
@_override(ir.OperationList, "__iter__")
def _iterate_operations(original: Method, block: Any) -> Iterator[ir.OpView]:
    return filter(extension.is_valid, list(original(block)))


@_override(ir.Value, "uses")
def _iterate_uses(original: Method, value: ir.Value) -> Iterator[Use]:
    uses = [Use(use.owner, use.operand_number) for use in original(value)]
    return (use for use in uses if extension.is_valid(use.owner))


@_override(_OperationBase, "walk")
def _walk(
    _: Method,
    root: ir.Operation,
    callback: Callable[[ir.Operation], ir.WalkResult],
    walk_order: ir.WalkOrder = ir.WalkOrder.POST_ORDER,
) -> None:
    def visit(op: ir.Operation) -> ir.WalkResult | None:
        result = callback(op) if walk_order == ir.WalkOrder.PRE_ORDER else None
        if result in (ir.WalkResult.INTERRUPT, ir.WalkResult.SKIP) or not extension.is_valid(op):
            return result
        children = [child.operation for region in op.regions for block in region for child in block]
        if ir.WalkResult.INTERRUPT in map(visit, filter(extension.is_valid, children)):
            return ir.WalkResult.INTERRUPT
        is_due = walk_order == ir.WalkOrder.POST_ORDER and extension.is_valid(op)
        return callback(op) if is_due else None

    visit(root.operation)


# Operations and blocks


def _get_block(op: ir.Operation) -> ir.Block:
    """Raises ValueError if `op` is detached or is a module."""
    return op.operation.block


@_override(_OperationBase, "erase")
@_override(_OperationBase, "detach_from_parent")
def _remove(original: Method, op: ir.Operation) -> Any:
    extension.check_erase(op)
    return original(op)


@_override(_OperationBase, "move_before")
@_override(_OperationBase, "move_after")
def _move(original: Method, op: ir.Operation, other: ir.Operation) -> None:
    block = _get_block(other)
    extension.check_move(op, block)
    if not op.attached:
        ir.InsertionPoint(other).insert(op)
    if op != other:
        original(op, other)


@_override(_OperationBase, "is_before_in_block")
def _is_before_in_block(original: Method, op: ir.Operation, other: ir.Operation) -> Any:
    if _get_block(op) != _get_block(other):
        raise ValueError("the two ops are in different blocks")
    return original(op, other)


@_override(ir.Block, "append")
def _append(original: Method, block: ir.Block, operation: ir.Operation) -> None:
    extension.check_move(operation, block)
    original(block, operation)


@_override(ir.Block, "append_to")
def _append_to(_: Method, block: ir.Block, region: ir.Region) -> None:
    extension.move_block(block, region)


@_override(ir.Block, "erase_argument")
def _erase_argument(_: Method, block: ir.Block, index: int) -> None:
    extension.erase_argument(block, index)


def _set_location(op: ir.Operation, location: ir.Location) -> None:
    extension.check_context(op, location.context)
    _location.__set__(op, location)


_location: property = vars(_OperationBase)["location"]
setattr(_OperationBase, "location", property(_location.fget, _set_location))  # noqa: B010


# Values


@_override(ir.Value, "set_type")
@_override(ir.BlockArgument, "set_type")
def _set_type(original: Method, value: ir.Value, type: ir.Type) -> None:
    extension.check_context(extension.get_owner(value), type.context)
    original(value, type)


@_override(ir.Value, "replace_all_uses_with")
def _replace_all_uses(original: Method, value: ir.Value, other: ir.Value) -> None:
    extension.check_replacement(value, other)
    if value != other:  # MLIR would replace each use again and again.
        original(value, other)


@_override(ir.Value, "replace_all_uses_except")
def _replace_all_uses_except(
    original: Method,
    value: ir.Value,
    with_: ir.Value,
    exceptions: ir.Operation | Iterable[ir.Operation],
) -> None:
    extension.check_replacement(value, with_)
    excluded = [exceptions] if isinstance(exceptions, _OperationBase) else exceptions
    original(value, with_, [op.operation for op in excluded])


@_override(ir.Operation, "replace_uses_of_with")
def _replace_uses(original: Method, op: ir.Operation, of: ir.Value, with_: ir.Value) -> None:
    extension.check_edge(op, with_)
    original(op, of, with_)


# Modules


@_override(ir.Module, "parse")
def _parse(original: Method, asm: str | bytes, context: ir.Context | None = None) -> Any:
    return original(extension.upgrade_bytecode(asm) if isinstance(asm, bytes) else asm, context)


@_override(ir.Module, "parseFile")
def _parse_file(original: Method, path: str, context: ir.Context | None = None) -> Any:
    data = Path(path).read_bytes()
    upgraded = extension.upgrade_bytecode(data)
    return original(path, context) if upgraded is data else ir.Module.parse(upgraded, context)


# Passes


@_override(passmanager.PassManager, "run")
def _run(original: Method, manager: passmanager.PassManager, operation: ir.Operation) -> None:
    extension.run_pipeline(operation, lambda: original(manager, operation))


@_override(passmanager.PassManager, "add")
def _add(original: Method, manager: passmanager.PassManager, *args: Any, **kwargs: Any) -> None:
    if args and callable(args[0]):
        args = (_wrap_pass(args[0]), *args[1:])
    elif "run" in kwargs:
        kwargs["run"] = _wrap_pass(kwargs["run"])
    original(manager, *args, **kwargs)


def _wrap_pass(body: Method) -> Method:
    @functools.wraps(body)
    def run(op: ir.Operation, external_pass: passmanager.ExternalPass) -> None:
        if not extension.run_pass(op, lambda root: body(root, external_pass)):
            external_pass.signal_pass_failure()

    return run
