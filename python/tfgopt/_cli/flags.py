"""Generates argparse's flags from the fields of an options class, and reads them back."""

import argparse
from collections.abc import Callable, Collection
from typing import Any

from tfgopt import _core
from tfgopt._options import ConstantInput, InputShape, get_flags


def parse_names(text: str) -> list[str]:
    names = [name.strip() for name in text.split(",") if name.strip()]
    if not names:
        raise argparse.ArgumentTypeError("expected one or more names, separated by commas")
    return names


def parse_assignment(text: str) -> ConstantInput:
    if "=" not in text.lstrip("="):
        raise argparse.ArgumentTypeError(f"expected NAME=VALUE, not {text!r}")
    name, _, value = text.partition("=")
    return name, value


def parse_shape(text: str) -> InputShape:
    parse_assignment(text)
    try:
        return _core.parse_input_shape(text)
    except _core.Failure as failure:
        raise argparse.ArgumentTypeError(str(failure)) from None


def parse_tolerance(text: str) -> float:
    if not 0 <= (value := float(text)) < 1:
        raise argparse.ArgumentTypeError(f"expected a number from 0 to below 1, not {text}")
    return value


def parse_seed(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"expected a whole number from 0 up, not {text!r}")
    return int(text)


#: By field, for those that are not plain text or bools: the parser, and argparse's action.
PARSERS: dict[str, tuple[Callable[[str], object], str]] = {
    "inputs": (parse_names, "extend"),
    "outputs": (parse_names, "extend"),
    "skip": (parse_names, "extend"),
    "constant_inputs": (parse_assignment, "append"),
    "input_shapes": (parse_shape, "append"),
    "seed": (parse_seed, "store"),
    "tolerance": (parse_tolerance, "store"),
}


def add_flags(
    command: argparse.ArgumentParser, options: Any, titles: Collection[str] = ()
) -> dict[str, argparse._ArgumentGroup]:
    """Adds the flags of `options` in the groups of `titles`, or all. Returns groups by title."""
    groups: dict[str, argparse._ArgumentGroup] = {}
    for name, flag in get_flags(options):
        if titles and flag.group not in titles:
            continue
        parse, action = PARSERS.get(name, (str, "store"))
        keywords: dict[str, Any] = {"action": "store_true"}
        if options._field_defaults[name] is not False:
            choices = flag.choices or None
            keywords = {
                "action": action,
                "type": parse,
                "metavar": flag.metavar,
                "choices": choices,
            }
        if flag.group not in groups:
            groups[flag.group] = command.add_argument_group(flag.group)
        groups[flag.group].add_argument(
            f"--{flag.flag or flag.keyword or name.replace('_', '-')}",
            dest=f"{options.__name__}.{name}",
            default=argparse.SUPPRESS,
            help=flag.help + ("; may be repeated" if action != "store" else ""),
            **keywords,
        )
    return groups


def read_flags(args: argparse.Namespace, options: type) -> dict[str, Any]:
    """Returns the fields of `options` whose flags were given."""
    prefix = f"{options.__name__}."
    return {
        key.removeprefix(prefix): tuple(value) if isinstance(value, list) else value
        for key, value in vars(args).items()
        if key.startswith(prefix)
    }
