"""The `tfgopt` command. Each subcommand is a module with `add_parser` and `run`."""

import argparse
import gc
import os
import sys
from collections.abc import Sequence

from tfgopt._cli import convert, inspect, optimize, verify, view
from tfgopt._cli.common import Parser, print_json
from tfgopt._errors import Error, MismatchError
from tfgopt._formatting import escape_control_characters
from tfgopt._version import __version__

EXAMPLES = """\
examples:
  tfgopt inspect model.pb
  tfgopt optimize model.pb -o small.pb --outputs scores --verify
  tfgopt optimize saved_model/ -o small/ --report report.html

`tfgopt COMMAND --help` has more."""


class _PrintVersion(argparse.Action):
    """Unlike argparse's own action, this makes no help formatter; see `Parser`."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        print(f"tfgopt {__version__}")
        parser.exit()


def make_parser() -> argparse.ArgumentParser:
    parser = Parser(
        prog="tfgopt",
        description="Optimize, inspect and convert TensorFlow models, without TensorFlow.",
    )
    parser.add_argument(
        "--version", action=_PrintVersion, nargs=0, help="show the version and exit"
    )
    commands = parser.add_subparsers(prog="tfgopt", metavar="COMMAND", required=True)
    for module in (optimize, inspect, verify, convert, view):
        module.add_parser(commands).set_defaults(run=module.run)
    # `add_parser(help=...)` would make a formatter too.
    rows = (f"  {name:10}{command.description}" for name, command in commands.choices.items())
    parser.epilog = "\n".join(["commands:", *rows, "", EXAMPLES])
    return parser


def _print_error(message: str) -> None:
    print(f"tfgopt: error: {escape_control_characters(message)}", file=sys.stderr)


def _run(args: argparse.Namespace) -> int:
    try:
        args.run(args)
    except (Error, MemoryError) as error:
        message = "out of memory" if isinstance(error, MemoryError) else str(error)
        _print_error(message)
        if args.json:
            result = error.result if isinstance(error, MismatchError) else {}
            print_json({**result, "error": message})
        return 1
    return 0


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:
        gc.freeze()  # The imported modules are no garbage, so collections need not visit them.
    args = make_parser().parse_args(argv)
    try:
        status = _run(args)
        sys.stdout.flush()
    except OSError as error:
        # If standard output is what failed, Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):  # The reader has seen enough.
            return 141
        _print_error(str(error))
        return 1
    except KeyboardInterrupt:
        return 130
    return status
