"""Traces a rule's pattern for the matcher in C++, and calls the rule where that matches."""

import os
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tfgopt import ir
from tfgopt._mlir_libs._mlir import extension
from tfgopt._rewrite.match import Match, RuleResult, get_call_signature
from tfgopt.dialects import _builder
from tfgopt.dialects._attributes import to_attribute
from tfgopt.dialects._driver import apply_pattern
from tfgopt.dialects._nodes import Node
from tfgopt.dialects._op_defs import get_op_def
from tfgopt.dialects._tensors import from_numpy


class Variable:
    """A parameter of `pattern`."""

    def __init__(self, name: str, is_array: bool) -> None:
        self.name = name
        self.is_array = is_array
        #: Its term if it is used as an input, and the terms and attributes that it stands for.
        self.term: int | None = None
        self.attributes: list[tuple[int, str]] = []


class Output:
    """What an op call gives in a pattern. Indexing it selects another output of the node."""

    def __init__(self, term: int, index: int | None = None) -> None:
        self.term = term
        #: None for the node as a whole, which as an input is its first output.
        self.index = index

    def __getitem__(self, index: int) -> Output:
        if not isinstance(index, int) or index < 0:
            raise IndexError("a pattern selects an output by its number, from 0")
        return Output(self.term, index)

    def __iter__(self) -> Any:
        raise TypeError("a pattern does not know how many outputs this op has: select one by index")


class PatternOp:
    """`op.AddV2` in a pattern. `op.Add | op.AddV2` matches either."""

    def __init__(self, tracer: Tracer, *types: str) -> None:
        self._tracer = tracer
        self._types = types

    def __or__(self, other: PatternOp) -> PatternOp:
        return PatternOp(self._tracer, *self._types, *other._types)

    def __call__(self, *inputs: Any, **attrs: Any) -> Any:
        return self._tracer._add_node(self._types, inputs, attrs)


class Tracer:
    """The `op` that `pattern` gets. It records terms for lib/Dialect/TFG/Rewrite/Pattern.h."""

    def __init__(self) -> None:
        self._terms: list[dict[str, Any]] = []

    def __getattr__(self, op_type: str) -> PatternOp:
        if op_type.startswith("__"):
            raise AttributeError(op_type)
        return PatternOp(self, op_type)

    def _add(self, **fields: ir.Attribute) -> int:
        self._terms.append(fields)
        return len(self._terms) - 1

    def _refer_to(self, argument: Any) -> list[int]:
        """A term, and one of its outputs."""
        if isinstance(argument, Output):
            return [argument.term, argument.index or 0]
        if isinstance(argument, Variable):
            if argument.term is None:
                flags = {"is_constant": ir.UnitAttr.get()} if argument.is_array else {}
                argument.term = self._add(label=ir.StringAttr.get(argument.name), **flags)
            return [argument.term, 0]
        array = np.array(argument)
        if array.dtype.kind not in "biuf":
            raise TypeError(f"an input in a pattern is a variable, op call or number: {argument!r}")
        literal = from_numpy(array.astype(np.float64 if array.dtype.kind == "f" else np.int64))
        return [self._add(label=ir.StringAttr.get(str(array.tolist())), literal=literal), 0]

    def _add_node(
        self, types: Sequence[str], inputs: Sequence[Any], argument: dict[str, Any]
    ) -> Any:
        op_defs = [get_op_def(op_type) for op_type in types]
        groups = [op_def.bind(inputs, argument) for op_def in op_defs]
        flat = [item for group in groups[0][0] for item in group]
        references = [ir.DenseI64ArrayAttr.get(self._refer_to(item)) for item in flat]
        attrs = {}
        for name, value in groups[0][1].items():
            if isinstance(value, Variable):
                value.attributes.append((len(self._terms), name))
            is_free = isinstance(value, Variable) or value is ...
            kind = op_defs[0].get_attr_kind(name)
            attrs[name] = ir.UnitAttr.get() if is_free else to_attribute(value, kind, name)
        term = self._add(
            types=to_attribute(types),
            inputs=ir.ArrayAttr.get(references),
            attrs=ir.DictAttr.get(attrs),
        )
        count = op_defs[0].num_outputs
        return tuple(Output(term, i) for i in range(count)) if count and count > 1 else Output(term)


def _trace(rule: Any) -> tuple[list[dict[str, ir.Attribute]], list[int], list[Variable]]:
    """Gives the terms, the root's outputs to replace, and the variables."""
    name = type(rule).__name__
    variables = [
        Variable(parameter.name, "ndarray" in str(parameter.annotation).lower())
        for parameter in list(get_call_signature(rule.pattern).parameters.values())[1:]
    ]
    tracer = Tracer()
    returned = rule.pattern(tracer, *variables)
    outputs = list(returned) if isinstance(returned, tuple | list) else [returned]
    terms = tracer._terms
    if not outputs or any(not isinstance(o, Output) or o.term != len(terms) - 1 for o in outputs):
        raise TypeError(f"{name}.pattern must return outputs of its last op call")
    used = {reference[0] for term in terms for reference in term.get("inputs", [])}
    for index, term in enumerate(terms[:-1]):
        if index not in used:
            raise TypeError(f"{name}.pattern does not use its {term['types'][0].value}")
    for variable in variables:
        if (variable.term is None) == (not variable.attributes):
            raise TypeError(
                f"{name}.pattern must use '{variable.name}' as an input or else as an attribute"
            )
    return terms, [o.index for o in outputs if o.index is not None], variables


def _by_name(method: Callable[..., Any], variables: list[Variable]) -> Callable[..., Any]:
    """Adapts `check` or `rewrite` to take all the variables, of which it may list only some."""
    parameters = list(get_call_signature(method).parameters.values())[1:]
    names = [variable.name for variable in variables]
    if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
        for parameter in parameters:
            if parameter.name not in names:
                raise TypeError(
                    f"{method.__qualname__} takes '{parameter.name}', which pattern does not"
                )
        names = [parameter.name for parameter in parameters]
    return lambda first, bound: method(first, **{name: bound[name] for name in names})


def apply_rule(rule: Any, root: ir.Module | ir.Operation) -> RuleResult:
    for method in ("pattern", "rewrite"):
        if not hasattr(rule, method):
            raise TypeError(f"{type(rule).__name__} has no method '{method}'")
    with root.context:
        terms, outputs, variables = _trace(rule)
    check = _by_name(rule.check, variables) if hasattr(rule, "check") else None
    rewrite = _by_name(rule.rewrite, variables)
    node_terms = [index for index, term in enumerate(terms) if "types" in term]

    def on_match(native: extension.Match, _: Node) -> Any:
        def reject(reason: str) -> None:
            native.reject(os.fsencode(str(reason)))

        nodes = {term: native.get_value(term).node for term in node_terms}
        bound: dict[str, Any] = {}
        # An array that comes back unchanged is the old constant, not a copy of it.
        origins = {}
        for variable in variables:
            if variable.term is None:
                (term, name), *others = variable.attributes
                value = nodes[term].attrs.get(name)
                if not all(np.array_equal(nodes[t].attrs.get(n), value) for t, n in others):
                    return reject(f"the attributes that '{variable.name}' stands for differ")
            else:
                value = native.get_value(variable.term)
                if variable.is_array:
                    origin, value = value, value.constant
                    origins[id(value)] = origin
            bound[variable.name] = value

        match = Match(list(nodes.values()))
        if check and not check(match, bound):
            return reject(match.reason)
        _builder.origins.set(origins)
        return rewrite(_builder.op, bound)

    return apply_pattern(root, terms, on_match, outputs=outputs, allows_shared=rule.allow_shared)
