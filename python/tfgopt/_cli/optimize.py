"""`tfgopt optimize`"""

import argparse
import sys
from contextlib import redirect_stdout

from tfgopt import _core
from tfgopt._cli import common
from tfgopt._cli.flags import add_flags, read_flags
from tfgopt._formatting import escape_control_characters
from tfgopt._model import Model
from tfgopt._options import OPTIMIZING, REPORTING, RUNNING, OptimizeOptions, VerifyOptions
from tfgopt._reporting.progress import progress
from tfgopt._reporting.text import format_report, summarize_verification
from tfgopt._workflow import run_optimization


def _list_skippable_names() -> str:
    names = sorted(step["name"] for step in _core.get_steps() if step["is_skippable"])
    rows = (", ".join(names[i : i + 3]) for i in range(0, len(names), 3))
    return "passes and rules that --skip takes:\n  " + ",\n  ".join(rows)


def add_parser(commands: common.Commands) -> argparse.ArgumentParser:
    command = common.add_command(
        commands,
        "optimize",
        "write a smaller model that computes the same outputs",
        "MODEL -o OUT",
        "model.pb -o small.pb --inputs image --outputs scores",
        "saved_model/ -o small/ --verify --report report.html",
        "model.ckpt.meta -o frozen.pb --outputs logits --set is_training=false",
        "model.pb -o tiny.pb --input-shape image=1,224,224,3 --weights int8",
    )
    common.add_model_and_output(
        command,
        "a graph as .pb, .pbtxt, .mlir or .mlirbc; any other name gets a SavedModel if the "
        "model is one or has a checkpoint, and otherwise a binary GraphDef",
    )
    common.add_reading_options(command)
    groups = add_flags(command, OptimizeOptions)
    groups[OPTIMIZING].add_argument(
        "--plugin",
        metavar="FILE",
        action="append",
        default=[],
        help="run this Python file, so that --passes can name its passes; may be repeated",
    )
    groups[REPORTING].add_argument(
        "--report", metavar="FILE.html", help="write a page with charts, passes and explanations"
    )
    groups[REPORTING].add_argument(
        "--verify",
        action="store_true",
        help="run both models in TensorFlow; if they differ, write nothing and name the cause",
    )
    add_flags(command, VerifyOptions, [RUNNING])[RUNNING].title = "options of --verify"
    command.epilog = f"{_list_skippable_names()}\n\n{command.epilog}"
    command.set_defaults(usage_error=command.error)
    return command


def _load_plugins(paths: list[str], options: OptimizeOptions) -> None:
    from tfgopt._rewrite.plugins import load_plugin

    for path in paths:
        load_plugin(path)
    if options.passes is None:
        print("tfgopt: warning: a plugin's passes run only if --passes names them", file=sys.stderr)


def run(args: argparse.Namespace) -> None:
    options = OptimizeOptions(**read_flags(args, OptimizeOptions))
    verify_flags = read_flags(args, VerifyOptions)
    if verify_flags and not args.verify:
        args.usage_error(f"--{next(iter(verify_flags)).replace('_', '-')} needs --verify")

    def load() -> Model:
        model = common.load_model(args)
        model.input_paths += (*args.plugin, *filter(None, [verify_flags.get("data")]))
        return model

    # What a plugin prints must not end up in the JSON.
    with redirect_stdout(sys.stderr if args.json else sys.stdout):
        if args.plugin:
            _load_plugins(args.plugin, options)
        with progress() as report_progress:
            result, report, remarks = run_optimization(
                load,
                options,
                output=args.output,
                verify_options=VerifyOptions(**verify_flags) if args.verify else None,
                load_tensorflow=common.load_tensorflow_quietly,
                report_path=args.report,
                report_progress=report_progress,
            )
    assert report
    if args.json:
        return common.print_json(report)
    explanations = remarks if options.explain or args.report else None
    print(format_report(report, result.signatures, explanations))
    if args.verify:
        print(*summarize_verification(report["verification"]), sep="\n")
    if args.report:
        print(f"Wrote the report to {escape_control_characters(args.report)}")
