"""Builds a node of any op type, inferring its result types."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextvars import ContextVar
from typing import Any

from tfgopt import ir
from tfgopt._mlir_libs._mlir import extension
from tfgopt.dialects import tf_type
from tfgopt.dialects._attributes import from_attribute, to_attribute
from tfgopt.dialects._nodes import DEVICE, NAME, Node, Value, active_match, as_tensor, as_token
from tfgopt.dialects._op_defs import Attr, OpDef, get_op_def
from tfgopt.dialects._tensors import as_array
from tfgopt.dialects.tf_type import DType

#: In a rule, the constant that each array came from, by the array's id.
origins: ContextVar[Mapping[int, Value] | None] = ContextVar("origins", default=None)


def as_input(source: Any) -> Any:
    """A Value for what stands for one. Anything else is a literal."""
    source = (origins.get() or {}).get(id(source), source)
    if isinstance(source, tuple) and source and isinstance(source[0], Value):
        raise TypeError(f"expected one tensor, not the {len(source)} outputs of {source[0].node!r}")
    if isinstance(source, list | tuple) and any(isinstance(item, ir.Value) for item in source):
        raise TypeError("expected one tensor, not a list with tensors in it; op.Pack joins them")
    return as_tensor(source) if isinstance(source, Node | ir.Value) else source


def _derive_attrs(op_def: OpDef, groups: list[list[Any]], attrs: dict[str, Any]) -> None:
    """Sets the attributes that follow from the inputs, and makes each literal an array."""
    bound = list(zip(op_def.inputs, groups, strict=False))
    # Tensors go first, so that a literal takes the dtype of a tensor beside it.
    for takes_literals in (False, True):
        for arg, group in bound:
            for i, item in enumerate(group):
                if isinstance(item, Value) == takes_literals:
                    continue
                source = attrs.get(arg.type_attr)
                if arg.is_type_list:
                    source = source[i] if source is not None and i < len(source) else None
                requested = DType(arg.dtype) if not arg.type_attr else source and DType.of(source)
                if takes_literals:
                    item = group[i] = as_array(item, requested)
                dtype = DType.of(item.dtype)
                if requested and dtype not in (requested, DType.invalid):
                    raise TypeError(f"{op_def} needs {requested} as '{arg.name}', not {dtype}")
                if not requested and not arg.is_type_list and dtype is not DType.invalid:
                    attrs[arg.type_attr] = dtype
    for arg, group in bound:
        if arg.number_attr and attrs.setdefault(arg.number_attr, len(group)) != len(group):
            expected = attrs[arg.number_attr]
            raise TypeError(f"{op_def} needs {expected} tensors as '{arg.name}'")
        if arg.is_type_list:
            attrs.setdefault(arg.type_attr, [DType.of(item.dtype) for item in group])
    if "value" in attrs and op_def.get_attr_kind("value") == "tensor":
        if not isinstance(attrs["value"], ir.Attribute):
            attrs["value"] = tf_type.from_numpy(attrs["value"], attrs.get("dtype"))
        attrs["dtype"] = DType.of(attrs["value"].type)


def _is_default(attr: Attr, value: ir.Attribute) -> bool:
    return bool(attr.default) and value == ir.Attribute.parse(attr.default)


def _convert_attrs(op_def: OpDef, attrs: dict[str, Any]) -> dict[str, ir.Attribute]:
    converted = {n: to_attribute(value, op_def.get_attr_kind(n), n) for n, value in attrs.items()}
    for attr in op_def.attrs.values():
        if attr.name not in converted:
            if not attr.default:
                raise TypeError(f"{op_def} needs the attribute '{attr.name}'")
        elif attr.kind == "type" and attr.allowed_dtypes:
            dtype = DType.of(ir.TypeAttr(converted[attr.name]).value)
            if not attr.allowed_dtypes >> dtype.value & 1:
                allowed = [d for d in DType if attr.allowed_dtypes >> d.value & 1]
                raise TypeError(f"{op_def} takes {allowed} as '{attr.name}', not {dtype}")
        elif attr.kind != "type" and _is_default(attr, converted[attr.name]):
            # An older TensorFlow refuses an attribute that it does not know.
            del converted[attr.name]
    return converted


def node(
    op_type: str,
    /,
    *inputs: Any,
    name: str = "",
    device: str = "",
    control_inputs: Iterable[Node | Value] = (),
    results: Sequence[ir.Type] | None = None,
    **attrs: Any,
) -> Node:
    """Creates a node at the current insertion point, or in a rule before the node it replaces.

    Args:
        op_type: Such as `"MatMul"`.
        inputs: One for each input of the op's signature: a Value, or a list for a list input.
            A number or array becomes a Const, with the dtype of the tensors beside it.
        name: By default the node gets an unused name.
        device: Such as `"/CPU:0"`.
        control_inputs: The nodes to wait for.
        results: The types of the outputs. Only an op that TensorFlow lacks needs them.
        attrs: Attributes, as Python values. Those that follow from the inputs can be left out.
    """
    return build(op_type, inputs, attrs, name, device, control_inputs, results, constant=op.Const)


def _infer_results(
    op_def: OpDef, operands: list[Value], attrs: dict[str, ir.Attribute]
) -> list[ir.Type]:
    types = extension.infer_output_types(op_def.op_type, operands, ir.DictAttr.get(attrs))
    if types is None:
        shapes = ", ".join(str(operand.shape) for operand in operands)
        source = {name: from_attribute(attr) for name, attr in attrs.items()}
        raise ValueError(f"{op_def} cannot take inputs of the shapes {shapes} with {source}")
    return types


def _make_location(name: str, context: ir.Context) -> ir.Location:
    if name:
        return ir.Location.name(name, context=context)
    current = ir.Location.current
    return current if current and current.context is context else ir.Location.unknown(context)


def build(
    op_type: str,
    inputs: Sequence[Any],
    attrs: dict[str, Any],
    name: str,
    device: str,
    control_inputs: Iterable[Node | Value],
    results: Sequence[ir.Type] | None,
    constant: Callable[[Any], Value],
) -> Node:
    """As `node`. `constant` makes a value of each array among the inputs."""
    op_def = get_op_def(op_type)
    if not op_def.is_known and results is None:
        raise ValueError(
            f"TensorFlow has no op '{op_type}'. For a custom op, give its output types as results="
        )
    match, root = active_match.get() or (None, None)
    point = ir.InsertionPoint(root) if root else ir.InsertionPoint.current
    owner = point.block.owner
    with owner.context, root.location if root else _make_location(name, owner.context):
        groups, attrs = op_def.bind(inputs, attrs)
        groups = [[as_input(item) for item in group] for group in groups]
        _derive_attrs(op_def, groups, attrs)
        converted = _convert_attrs(op_def, attrs)
        tokens = [as_token(source) for source in control_inputs]
        flat = [item for group in groups for item in group]
        edges = [item for item in flat + tokens if isinstance(item, Value)]
        for edge in edges:
            extension.check_edge(owner, edge)
            if match:
                match.check_value(edge)
        if root and any(edge.node == root for edge in edges):
            raise ValueError(
                f"{root!r} is being replaced, so a new node cannot use it; build it again from "
                "its inputs"
            )
        operands = [item if isinstance(item, Value) else constant(item) for item in flat]
        try:
            types = _infer_results(op_def, operands, converted) if results is None else results
        except ValueError:
            # In a rule, the rewriter takes the constants back.
            for item, operand in zip(flat, operands, strict=True):
                if operand is not item and not root:
                    operand.owner.erase()
            raise
        for key, text in ((NAME, name), (DEVICE, device or (root and root.device))):
            if text:
                converted[key] = to_attribute(text, "string", key)
        types = [*types, tf_type.ControlType.get()]
        created = Node(
            ir.Operation.create(f"tfg.{op_type}", types, operands + tokens, converted, ip=point)
        )
    if match:
        match.notify_node_inserted(created)
    return created


class Ops:
    """`op.MatMul(a, b, transpose_b=True)` builds that op, and gives its output.

    An op with several outputs, or a list of them, gives a tuple. One with none gives itself.
    """

    def __init__(self, create: Callable[..., ir.OpView]) -> None:
        self._create = create

    def __getattr__(self, op_type: str) -> Callable[..., Any]:
        if op_type.startswith("__"):
            raise AttributeError(op_type)
        op_def = get_op_def(op_type)

        def call(*inputs: Any, **options: Any) -> Any:
            created = self._create(op_type, *inputs, **options)
            outputs = created.outputs if isinstance(created, Node) else tuple(created.results)
            if len(outputs) > 1 or op_def.gives_list:
                return outputs or created
            return outputs[0] if outputs else created

        call.__name__ = call.__qualname__ = op_type
        call.__doc__ = f"{op_def} -> {', '.join(arg.name for arg in op_def.outputs)}"
        setattr(self, op_type, call)
        return call


op = Ops(node)
