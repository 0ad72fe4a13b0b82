"""`tfgopt verify`"""

import argparse

from tfgopt._cli import common
from tfgopt._cli.flags import add_flags, read_flags
from tfgopt._formatting import format_table, format_type
from tfgopt._model import load
from tfgopt._options import VerifyOptions
from tfgopt._reporting.progress import progress
from tfgopt._reporting.text import name_output, summarize_verification


def add_parser(commands: common.Commands) -> argparse.ArgumentParser:
    command = common.add_command(
        commands,
        "verify",
        "check in TensorFlow that two models give the same outputs",
        "ORIGINAL OTHER",
        "model.pb small.pb",
        "saved_model/ small/ --data inputs.npz",
        "model.ckpt.meta frozen.pb --outputs logits --set is_training=false",
    )
    command.add_argument("model", metavar="ORIGINAL", help=common.MODEL_HELP)
    command.add_argument("other", metavar="OTHER", help="the model to compare with it")
    common.add_reading_options(command, "reading the original")
    add_flags(command, VerifyOptions)
    return command


def run(args: argparse.Namespace) -> None:
    with progress() as report_progress:
        report_progress("Reading the models")
        original = common.load_model(args)
        other = load(args.other, op_defs=args.op_defs, follow_symlinks=args.follow_symlinks)
        report_progress("Loading TensorFlow")
        common.load_tensorflow_quietly()
        from tfgopt._verification.checks import verify_models

        options = VerifyOptions(**read_flags(args, VerifyOptions))
        result = verify_models(original, other, options, report_progress)
    if args.json:
        return common.print_json(result)
    rows = [("Output", "Type", "Error", "Allowed")] + [
        (
            name_output(output),
            format_type(output),
            f"{output['error']:.2g}",
            f"{output['tolerance']:g}",
        )
        for output in result["outputs"]
    ]
    print(*format_table(rows, "<<>>"), "", *summarize_verification(result), sep="\n")
