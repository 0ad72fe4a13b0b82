"""`tfgopt convert`"""

import argparse
import sys

from tfgopt import _core
from tfgopt._cli import common
from tfgopt._errors import ExportError
from tfgopt._formats.graph import write_graph
from tfgopt._formats.paths import check_file_path
from tfgopt._formatting import escape_control_characters
from tfgopt._model import load
from tfgopt._reporting.progress import progress


def add_parser(commands: common.Commands) -> argparse.ArgumentParser:
    command = common.add_command(
        commands,
        "convert",
        "change a graph's format, without loss",
        "MODEL -o OUT",
        "model.pb -o model.mlir",
        "model.pb -o model.mlir --dialect tf",
        "saved_model/ -o graph.pbtxt",
    )
    common.add_model_and_output(
        command, "the extension picks the format: .pbtxt, .mlir, .mlirbc, or else a binary GraphDef"
    )
    command.add_argument("--dialect", choices=["tfg", "tf"], default="tfg", help="for MLIR output")
    common.add_follow_symlinks(command)
    common.add_op_defs(command)
    return command


def run(args: argparse.Namespace) -> None:
    format = _core.find_format(args.output)
    if args.dialect == "tf" and not (format and format["is_mlir"]):
        raise ExportError(f"{args.output}: --dialect tf needs a .mlir or .mlirbc output")
    with progress() as report_progress:
        report_progress("Reading the model")
        model = load(args.model, op_defs=args.op_defs, follow_symlinks=args.follow_symlinks)
        for input_path in model.input_paths:
            check_file_path(args.output, input_path)
        graph = model.graph
        if args.dialect == "tf":
            graph.transform("tfg-to-tf,tf-shape-inference")
        report_progress(f"Writing {escape_control_characters(args.output)}")
        size = write_graph(graph, args.output)
    for note in model.files.notes:
        print(f"tfgopt: note: {escape_control_characters(note)}", file=sys.stderr)
    if args.json:
        common.print_json({"model": args.model, "output": args.output, "bytes": size})
