"""The options and the printing that the commands share."""

import argparse
import importlib
import os
import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from tfgopt._cli.flags import parse_names
from tfgopt._model import Model, load

if TYPE_CHECKING:
    type Commands = argparse._SubParsersAction[Parser]
    type Group = argparse._ActionsContainer

MODEL_HELP = (
    "a SavedModel, MetaGraph, GraphDef or MLIR file; a Serving base directory, training "
    "directory or checkpoint; or a tar or zip archive of one"
)


class Parser(argparse.ArgumentParser):
    """Adds each argument to a group.

    Outside a group, argparse makes a help formatter for it, whose imports take up to 15 ms.
    """

    def __init__(self, **keywords: Any) -> None:
        formatter = argparse.RawDescriptionHelpFormatter
        super().__init__(add_help=False, formatter_class=formatter, **keywords)
        self._groups = [self.add_argument_group(t) for t in ("positional arguments", "options")]
        self.add_argument("-h", "--help", action="help", help="show this help message and exit")

    def add_argument(self, *names: str, **keywords: Any) -> argparse.Action:
        return self._groups[names[0].startswith("-")].add_argument(*names, **keywords)


def add_command(
    commands: Commands, name: str, summary: str, usage: str, *examples: str
) -> argparse.ArgumentParser:
    command = commands.add_parser(
        name,
        usage=f"tfgopt {name} {usage} [options]",
        description=f"{summary[0].upper()}{summary[1:]}.",
        epilog="\n  ".join(["examples:", *(f"tfgopt {name} {example}" for example in examples)]),
    )
    command.add_argument("--json", action="store_true", help="print the result as JSON")
    return command


def add_model_and_output(command: argparse.ArgumentParser, formats: str) -> None:
    command.add_argument("model", metavar="MODEL", help=MODEL_HELP)
    command.add_argument("-o", "--output", metavar="OUT", required=True, help=formats)


def add_op_defs(group: Group) -> None:
    group.add_argument("--op-defs", metavar="FILE", help="an OpList for custom ops")


def add_follow_symlinks(group: Group) -> None:
    group.add_argument(
        "--follow-symlinks",
        action="store_true",
        help="also read through links that lead outside the model's directory",
    )


def add_reading_options(command: argparse.ArgumentParser, title: str = "reading the model") -> None:
    group = command.add_argument_group(title)
    group.add_argument(
        "--checkpoint", metavar="PREFIX", help="the variables' values; a directory means its latest"
    )
    group.add_argument("--tags", metavar="A,B", help="the MetaGraph to read (default: serve)")
    group.add_argument(
        "--signature",
        metavar="NAME",
        type=parse_names,
        action="extend",
        help="take only this signature; may be repeated",
    )
    add_follow_symlinks(group)
    add_op_defs(group)


def load_model(args: argparse.Namespace) -> Model:
    return load(
        args.model,
        tags=args.tags,
        signatures=args.signature,
        checkpoint=args.checkpoint,
        op_defs=args.op_defs,
        follow_symlinks=args.follow_symlinks,
    )


def load_tensorflow_quietly() -> None:
    """Its banners and its log of each input that a model refuses would bury our message."""
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    # Some are written before TensorFlow reads that setting.
    with open(os.dup(2), "wb") as stderr, open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
        try:
            importlib.import_module("tfgopt._verification.checks")
        finally:
            os.dup2(stderr.fileno(), 2)


def print_json(result: Mapping[str, object]) -> None:
    import json

    print(json.dumps(result, indent=2))


def format_heading(text: str) -> str:
    """Bold on a terminal, and plain anywhere else."""
    return f"\033[1m{text}\033[0m" if sys.stdout.isatty() and "NO_COLOR" not in os.environ else text
