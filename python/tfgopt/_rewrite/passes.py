"""Passes written in Python. MLIR's bindings are loaded only when one is registered."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from tfgopt._errors import PassError
from tfgopt._rewrite.match import get_call_signature
from tfgopt._rewrite.rule import Rule

if TYPE_CHECKING:
    from tfgopt import ir

PassT = TypeVar("PassT", bound=Callable[..., Any] | Rule)

_BOOLS = {"true": True, "1": True, "false": False, "0": False}

# MLIR's registry takes each name once, and for good.
_passes: dict[str, Callable[..., Any]] = {}


def register_pass(name: str) -> Callable[[PassT], PassT]:
    """Makes a function or a `Rule` a pass that any pipeline can name.

    The function takes the `ir.Operation` that the pass runs on, and changes it in place. Its other
    parameters are the pass's options: `my-pass{factor=2}` passes `factor=2`. For a subclass of
    `Rule`, they go to its constructor. Registering a name again replaces the Python pass.

        @tfgopt.register_pass("use-cpu")
        def use_cpu(op: ir.Operation) -> None:
            for node in tfg.nodes(op):
                node.device = "/CPU:0"
    """
    import re

    if not isinstance(name, str):
        raise TypeError('register_pass takes a name, as in @register_pass("my-pass")')
    if not re.fullmatch(r"[A-Za-z_][\w.-]*", name, re.ASCII):
        raise ValueError(f"{name!r} cannot be written in a pipeline: use letters, digits and '-'")

    def register(body: PassT) -> PassT:
        from tfgopt._mlir_libs._mlir import extension

        summary = (body.__doc__ or "").strip().partition("\n")[0]
        if name not in _passes and not extension.register_pass(
            name, summary, lambda op, options: _run(name, op, os.fsdecode(options))
        ):
            raise ValueError(f"'{name}' is the name of a built-in pass")
        _passes[name] = (lambda op: _apply(name, body, op)) if isinstance(body, Rule) else body
        return body

    return register


def _parse_options(text: str, body: Callable[..., object]) -> dict[str, object]:
    """Reads `a=1 b=text c`. A value is JSON if it can be, unless its parameter says otherwise."""
    import json
    import shlex

    parameters = get_call_signature(body).parameters

    def takes(key: str, kind: type) -> bool:
        found = parameters.get(key)
        return found is not None and (
            found.annotation in (kind, kind.__name__) or type(found.default) is kind
        )

    options: dict[str, object] = {}
    for word in shlex.split(text):
        key, has_value, value = word.partition("=")
        key = key.replace("-", "_")
        if takes(key, str):
            options[key] = value
        elif takes(key, bool) and has_value:
            if value.lower() not in _BOOLS:
                raise ValueError(f"the option '{key}' takes true or false, not {value!r}")
            options[key] = _BOOLS[value.lower()]
        else:
            try:
                options[key] = json.loads(value) if has_value else True
            except ValueError:
                options[key] = value
    return options


def _apply(name: str, rule: Rule, op: ir.Operation) -> None:
    from tfgopt._mlir_libs._mlir import extension

    result = rule.apply(op)
    if not result.count:
        remark = f"{name} does not apply: {result.nearest_miss}"
        extension.emit_remark(op.context, os.fsencode(remark))


def _run(name: str, op: ir.Operation, option_text: str) -> None:
    from tfgopt import ir
    from tfgopt._rewrite.plugins import format_user_traceback
    from tfgopt.dialects import tfg  # noqa: F401 (It registers the classes of values.)

    body = _passes[name]
    try:
        options = _parse_options(option_text, body) if option_text else {}
        with op.context, ir.Location.unknown():
            if Rule in getattr(body, "__mro__", ()):
                _apply(name, body(**options), op)
            else:
                body(op, **options)
    except Exception as error:
        raise PassError(f"pass '{name}' failed\n{format_user_traceback(error)}") from error
