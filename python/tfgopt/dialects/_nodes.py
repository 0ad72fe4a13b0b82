"""Views of ops and values as TensorFlow's nodes and tensors."""

from collections.abc import Iterable, Iterator, MutableMapping, Sequence
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from tfgopt import ir
from tfgopt._mlir_libs._mlir import extension, register_value_caster
from tfgopt.dialects import tf_type
from tfgopt.dialects._attributes import from_attribute, to_attribute
from tfgopt.dialects._op_defs import get_op_def
from tfgopt.dialects.tf_type import DType

NAME, DEVICE = "_mlir_name", "_mlir_device"
Shape = tuple[int | None, ...] | None


#: The match that a rule is looking at, and its root.
active_match: ContextVar[tuple[extension.Match, Node] | None] = ContextVar("match", default=None)

# At run time only the two subclasses derive from the bindings' classes.
if TYPE_CHECKING:
    _Base = ir.Value
else:
    _Base = object


class Value(_Base):
    """A tensor or control token. Each `ir.Value` of our dialects is also one of these."""

    @property
    def _operation(self) -> ir.Operation:
        """The op whose result it is, or that holds its block."""
        return extension.get_owner(self)

    def _find_match(self) -> extension.Match | None:
        """Returns the match of the running rule, if that is in this value's graph or function."""
        match, _ = active_match.get() or (None, None)
        return match if match and match.contains(self) else None

    @property
    def node(self) -> Node | None:
        """The node that gives it, or None for an argument."""
        return (
            Node(self._operation)
            if isinstance(self, _Result) and extension.is_node(self._operation)
            else None
        )

    @property
    def name(self) -> str:
        """As a GraphDef writes it: `x`, `x:1` or `^x`. For an argument, its name.

        It is empty in the `tf` dialect, which has names as locations.
        """
        if node := self.node:
            stem, index = node.name, ir.OpResult(self).result_number
        else:
            stem, index = self._argument_name()
        return f"^{stem}" if self.is_control else f"{stem}:{index}" if index else stem

    def _argument_name(self) -> tuple[str, int]:
        attributes = self._operation.attributes
        if not isinstance(self, _Argument) or "arg_attrs" not in attributes:
            return "", 0
        # A token has the name of the argument before it.
        position = max(self.arg_number - self.is_control, 0)
        attrs = ir.DictAttr(ir.ArrayAttr(attributes["arg_attrs"])[position])
        if "tfg.lifted_value_attr" in attrs:
            stem, index = from_attribute(attrs["tfg.lifted_value_attr"])
            return stem, index
        return from_attribute(attrs["tfg.name"]) if "tfg.name" in attrs else "", 0

    @property
    def is_control(self) -> bool:
        """Whether it is a control token, and not a tensor."""
        return isinstance(self.type, tf_type.ControlType)

    @property
    def dtype(self) -> DType:
        """The element type, or `DType.invalid` if it is unknown."""
        return DType.of(self.type)

    @property
    def shape(self) -> Shape:
        """The shape, with None for an unknown size; or None for an unknown rank.

        In a rule it is inferred. Elsewhere it is that of the type: see `tfg-shape-inference`.
        """
        type_ = self.type
        if isinstance(type_, ir.ShapedType) and (match := self._find_match()):
            type_ = match.infer_type(self)
        if not isinstance(type_, ir.RankedTensorType):
            return None
        return tuple(None if size < 0 else size for size in type_.shape)

    @property
    def constant(self) -> NDArray[Any] | None:
        """The elements, as a read-only array, if this is a Const or an Identity of one."""
        if match := self._find_match():
            attr = match.get_constant(self)
            value = None if attr is None else from_attribute(attr)
        elif isinstance(self, _Result) and self._operation.name == "tf.Const":
            value = from_attribute(self._operation.attributes["value"])
        else:
            node, seen = self.node, set()
            while node and node.type == "Identity" and not node.is_fed and node not in seen:
                seen.add(node)
                node = node.inputs[0].node
            is_constant = node and node.type == "Const" and not node.is_fed
            value = node.attrs.get("value") if node and is_constant else None
        return None if self.is_control or isinstance(value, ir.Attribute) else value

    @property
    def users(self) -> list[Node]:
        """The nodes that take it, each once."""
        return _users_of([self])

    def __repr__(self) -> str:
        valid = extension.is_valid(self._operation)
        return f"<Value {self.name!r}: {self.type}>" if valid else "<Value of an erased op>"


class _Result(Value, ir.OpResult):
    pass


class _Argument(Value, ir.BlockArgument):
    pass


def _wrap_value(value: ir.Value) -> Value:
    if isinstance(value, Value):
        return value
    return _Argument(value) if isinstance(value, ir.BlockArgument) else _Result(value)


def _cast_value(value: ir.Value) -> Any:
    return _wrap_value(value) if extension.is_tensorflow_value(value) else value


for _type in (
    ir.RankedTensorType,
    ir.UnrankedTensorType,
    tf_type.ControlType,
    tf_type.OpaqueTensorType,
):
    register_value_caster(_type.static_typeid)(_cast_value)


def _users_of(values: Iterable[Value]) -> list[Node]:
    owners = dict.fromkeys(use.owner.operation for value in values for use in value.uses)
    return [Node(owner) for owner in owners if extension.is_node(owner)]


class Attrs(MutableMapping[str, Any]):
    """A node's attributes as Python values. Those that it leaves out read as their defaults."""

    def __init__(self, node: Node) -> None:
        self._op = node.operation
        self._op_def = get_op_def(node.type)

    def __getitem__(self, name: str) -> Any:
        if name in self._op.attributes:
            return from_attribute(self._op.attributes[name])
        if name in self._op_def.attrs and (default := self._op_def.attrs[name].default):
            return from_attribute(ir.Attribute.parse(default, self._op.context))
        raise KeyError(name)

    def __setitem__(self, name: str, value: Any) -> None:
        if name not in self._op.attributes:
            self._op_def.check_attr_name(name)
        with self._op.context, ir.Location.unknown():
            kind = self._op_def.get_attr_kind(name)
            if kind == "tensor" and "dtype" in self and not isinstance(value, ir.Attribute):
                value = tf_type.from_numpy(value, self["dtype"])
            self._op.attributes[name] = attr = to_attribute(value, kind, name)
            if kind == "tensor" and isinstance(self._op.results[0].type, ir.RankedTensorType):
                self._op.results[0].set_type(attr.type)

    def __delitem__(self, name: str) -> None:
        del self._op.attributes[name]

    def __iter__(self) -> Iterator[str]:
        source = list(self._op.attributes)
        defaults = [attr.name for attr in self._op_def.attrs.values() if attr.default]
        return (n for n in sorted({*source, *defaults}) if not n.startswith(("_mlir_", "tfg.")))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return repr(dict(self))


class Node(ir.OpView):
    """An op of the `tfg` dialect, seen as a TensorFlow node.

    Here `name` is the node's name. The op's is `node.operation.name`.
    """

    def __init__(self, op: ir.Operation | ir.OpView) -> None:
        if not extension.is_node(op.operation):
            raise ValueError(f"a {op.operation.name} is not a node")
        super().__init__(op.operation)

    @property
    def _operands(self) -> Sequence[Value]:
        return [*map(_wrap_value, self.operands)]

    @property
    def _results(self) -> Sequence[Value]:
        return [*map(_wrap_value, self.results)]

    def _get_text(self, key: str) -> str:
        attributes = self.attributes
        return str(from_attribute(attributes[key])) if key in attributes else ""

    def _set_text(self, key: str, text: str) -> None:
        if text:
            with self.context:
                self.attributes[key] = to_attribute(text, "string", key)
        elif key in self.attributes:
            del self.attributes[key]

    @property
    def type(self) -> str:
        """The op type, such as `Conv2D`."""
        return str(self.operation.name).removeprefix("tfg.").removesuffix("$")

    @property
    def name(self) -> str:
        """The node's name. A node without one is named when the pass ends, or on export."""
        return self._get_text(NAME)

    @name.setter
    def name(self, name: str) -> None:
        self._set_text(NAME, name)

    @property
    def device(self) -> str:
        """The requested device, or an empty string."""
        return self._get_text(DEVICE)

    @device.setter
    def device(self, device: str) -> None:
        self._set_text(DEVICE, device)

    @property
    def attrs(self) -> Attrs:
        """The attributes, as a mutable mapping to Python values."""
        return Attrs(self)

    @property
    def inputs(self) -> tuple[Value, ...]:
        """The data inputs."""
        return tuple(value for value in self._operands if not value.is_control)

    @inputs.setter
    def inputs(self, values: Iterable[Value]) -> None:
        extension.set_operands(self, [*map(as_tensor, values), *self.control_inputs])

    @property
    def control_inputs(self) -> tuple[Value, ...]:
        """The tokens that the node waits for. Nodes and their outputs can be assigned too."""
        return tuple(value for value in self._operands if value.is_control)

    @control_inputs.setter
    def control_inputs(self, sources: Iterable[Node | Value]) -> None:
        extension.set_operands(self, [*self.inputs, *map(as_token, sources)])

    @property
    def outputs(self) -> tuple[Value, ...]:
        """The results, without the token."""
        return tuple(self._results[:-1])

    @property
    def output(self) -> Value:
        """The only output."""
        if len(self.results) != 2:
            raise ValueError(f"{self!r} has {len(self.results) - 1} outputs, not one")
        return self.outputs[0]

    @property
    def token(self) -> Value:
        """The control token, which another node takes to wait for this one."""
        return _wrap_value(self.results[-1])

    @property
    def users(self) -> list[Node]:
        """The nodes that take an output or the token, each once."""
        return _users_of(self._results)

    @property
    def is_fed(self) -> bool:
        """Whether the node is an input of a lifted graph."""
        return "tfg.fed" in self.attributes

    def __repr__(self) -> str:
        return f"<{self.type} {self.name!r}>" if extension.is_valid(self) else "<erased node>"


def as_tensor(source: Any) -> Value:
    value = source.output if isinstance(source, Node) else source
    if isinstance(value, ir.Value) and not isinstance(value, Value):
        value = _wrap_value(value)  # Such as an argument of an empty func.func.
    if not isinstance(value, Value) or value.is_control:
        raise TypeError(f"expected a tensor, not {source!r}")
    return value


def as_token(source: Node | Value) -> Value:
    if isinstance(source, Value) and source.is_control:
        return source
    if isinstance(source, _Argument):
        return _wrap_value(source.owner.arguments[source.arg_number + 1])
    node = source.node if isinstance(source, Value) else source
    if not isinstance(node, Node):
        raise TypeError(f"expected a node, its output or its token, not {source!r}")
    return node.token


def nodes(root: ir.Module | ir.Operation | ir.OpView, *types: str) -> Iterator[Node]:
    """The nodes in a module, graph or function; with `types`, only those of these op types.

    The loop may add and erase nodes. It sees those that were there when it began, and still are.
    """
    if not all(isinstance(name, str) for name in types):
        raise TypeError('give each op type as an argument, as in nodes(root, "Add", "Mul")')
    return filter(extension.is_valid, [*map(Node, extension.collect_nodes(root.operation, types))])


def find(root: ir.Module | ir.Operation | ir.OpView, name: str) -> Node:
    """The first node with this name. Each call searches all of `root`."""
    for node in nodes(root):
        if node.name == name:
            return node
    raise KeyError(f"no node is named {name!r}")


def erase(*group: Node) -> None:
    """Erases nodes that only use each other, such as those of a TF1 loop."""
    members = {node.operation for node in group}
    for node in group:
        extension.check_no_rule(node, "erase an op")
        for use in (use for result in node.results for use in result.uses):
            if use.owner.operation not in members:
                raise ValueError(f"cannot erase {node!r}: a {use.owner.name} still uses it")
    for op in members:
        extension.set_operands(op, [])
    for op in filter(extension.is_valid, members):
        op.erase()
