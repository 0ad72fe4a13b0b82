"""`tfgopt view`"""

import argparse
import sys

from tfgopt._cli import common
from tfgopt._formatting import escape_control_characters


def port(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**16:
        raise argparse.ArgumentTypeError(f"expected a port from 0 to 65535, not {text!r}")
    return int(text)


def add_parser(commands: common.Commands) -> argparse.ArgumentParser:
    command = common.add_command(
        commands,
        "view",
        "open a model's graph in Netron",
        "MODEL",
        "small.pb",
        "saved_model/ --port 8080 --no-browser",
    )
    command.add_argument("model", metavar="MODEL", help=common.MODEL_HELP)
    command.add_argument("--port", metavar="N", type=port, default=0, help="default: any free one")
    command.add_argument("--no-browser", action="store_true", help="only print the address")
    common.add_reading_options(command)
    return command


def run(args: argparse.Namespace) -> None:
    import logging
    import signal

    from tfgopt._inspection.view import serve_model, wait_for_interrupt

    # Or else Netron would log the path of its copy, and a kill would leave that copy behind.
    logging.basicConfig(level=logging.WARNING)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with serve_model(common.load_model(args), args.port) as url:
        if args.json:
            common.print_json({"model": args.model, "url": url})
        else:
            print(
                f"Showing {escape_control_characters(args.model)} at {url}. Press Ctrl+C to stop."
            )
        sys.stdout.flush()
        wait_for_interrupt(url, opens_browser=not args.no_browser)
