"""Friendlier constructors for the generated classes of graphs and functions."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from tfgopt import ir
from tfgopt.dialects import _tfg_ops_gen, tf_type
from tfgopt.dialects._nodes import Node, Value, as_tensor, as_token

generated: Any = _tfg_ops_gen
ClassT = TypeVar("ClassT", bound=type)


def _extends[ClassT: type](cls: ClassT) -> ClassT:
    """Puts `cls` in the place of the generated class of its name."""
    generated._ods_cext.register_operation(generated._Dialect, replace=True)(cls)
    setattr(generated, cls.__name__, cls)
    return cls


def _named(names: Iterable[str]) -> list[dict[str, ir.Attribute]]:
    return [{"tfg.name": ir.StringAttr.get(name)} for name in names]


@_extends
class GraphOp(generated.GraphOp):
    """The top-level nodes of a GraphDef."""

    def __init__(self, version: int | tf_type.VersionAttr = 27, **placement: Any) -> None:
        """An empty graph. `version` is that of the producer."""
        value = tf_type.VersionAttr.get(version) if isinstance(version, int) else version
        super().__init__(value, **placement)
        self.nodes.blocks.append()

    @property
    def block(self) -> ir.Block:
        """The block that holds the nodes."""
        block: ir.Block = self.nodes.blocks[0]
        return block


@_extends
class FuncOp(generated.FuncOp):
    """A function of the graph's library."""

    def __init__(
        self,
        name: str,
        inputs: Mapping[str, ir.Type],
        outputs: Mapping[str, ir.Type],
        **options: Any,
    ) -> None:
        """A function with an empty body, which must come to end in a `ReturnOp`."""
        control = tf_type.ControlType.get()
        types = [each for value in inputs.values() for each in (value, control)]
        super().__init__(
            name,
            ir.TypeAttr.get(ir.FunctionType.get(types, list(outputs.values()))),
            arg_attrs=[each for attrs in _named(inputs) for each in (attrs, {})],
            res_attrs=_named(outputs),
            **options,
        )
        self.body.blocks.append(*types)

    @property
    def block(self) -> ir.Block:
        """The block that holds the nodes."""
        block: ir.Block = self.body.blocks[0]
        return block

    @property
    def inputs(self) -> tuple[Value, ...]:
        """The arguments, without their control tokens."""
        return tuple(map(as_tensor, list(self.block.arguments)[::2]))


@_extends
class ReturnOp(generated.ReturnOp):
    """The results of a function, and the nodes that must have run when it returns."""

    def __init__(
        self,
        values: Iterable[Value] = (),
        control_outputs: Mapping[str, Node | Value] | None = None,
        **placement: Any,
    ) -> None:
        """`control_outputs` maps a name to each node that must run."""
        control_outputs = control_outputs or {}
        operands = [*map(as_tensor, values), *map(as_token, control_outputs.values())]
        super().__init__(operands, _named(control_outputs), **placement)
