"""The signatures of TensorFlow's ops, read from the table that C++ has."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from tfgopt._mlir_libs._mlir import extension


class Arg(NamedTuple):
    """An input or output, as `ArgInfo` in lib/OpRegistry/OpInfo.h."""

    name: str
    type_attr: str
    number_attr: str
    dtype: int
    is_type_list: bool

    @property
    def is_list(self) -> bool:
        return self.is_type_list or bool(self.number_attr)


class Attr(NamedTuple):
    name: str
    kind: str
    #: In MLIR's syntax, or empty.
    default: str
    #: A bit for each allowed dtype, or 0 if all are.
    allowed_dtypes: int


class OpDef:
    """An op that TensorFlow does not have takes any inputs and attributes."""

    def __init__(self, op_type: str) -> None:
        op_def = extension.get_op_signature(op_type)
        inputs, outputs, attrs = op_def or ([], [], [])
        self.op_type = op_type
        self.is_known = op_def is not None
        self.inputs = [Arg(*row) for row in inputs]
        self.outputs = [Arg(*row) for row in outputs]
        self.attrs = {row[0]: Attr(*row) for row in attrs}
        self.gives_list = any(output.is_list for output in self.outputs)
        self.num_outputs = len(outputs) if self.is_known and not self.gives_list else None

    def get_attr_kind(self, name: str) -> str | None:
        return self.attrs[name].kind if name in self.attrs else None

    def check_attr_name(self, name: str) -> None:
        if self.is_known and name not in self.attrs and not name.startswith("_"):
            raise TypeError(f"{self} has no attribute '{name}'")

    def bind(
        self, positional: Sequence[Any], keywords: Mapping[str, Any]
    ) -> tuple[list[list[Any]], dict[str, Any]]:
        """Splits a call into a list for each input, and the attributes."""
        attrs = dict(keywords)
        if not self.is_known:
            return [[arguments] for arguments in positional], attrs
        arguments = list(positional)
        if self.op_type == "Const" and len(arguments) == 1:
            attrs["value"] = arguments.pop()
        arguments += [
            attrs.pop(arg.name) for arg in self.inputs[len(arguments) :] if arg.name in attrs
        ]
        if len(arguments) != len(self.inputs):
            raise TypeError(f"{self} takes {len(self.inputs)} inputs, not {len(arguments)}")
        for name in attrs:
            self.check_attr_name(name)
        for arg, value in zip(self.inputs, arguments, strict=True):
            if arg.is_list and not isinstance(value, list | tuple):
                raise TypeError(f"{self} takes a list as '{arg.name}'")
        pairs = zip(self.inputs, arguments, strict=True)
        return [list(value) if arg.is_list else [value] for arg, value in pairs], attrs

    def __str__(self) -> str:
        derived = {name for arg in self.inputs for name in (arg.type_attr, arg.number_attr)}
        parts = [f"[{arg.name}]" if arg.is_list else arg.name for arg in self.inputs]
        parts += [
            f"{attr.name}={attr.default or f'<{attr.kind}>'}"
            for attr in self.attrs.values()
            if attr.name not in derived
        ]
        return f"{self.op_type}({', '.join(parts)})"


get_op_def = functools.cache(OpDef)
