"""The command line."""

import argparse
import shutil
import sys

import tensorflow as tf

from benchmarks import machine, page
from benchmarks.errors import BenchmarkError
from benchmarks.findings import Options
from benchmarks.models import catalog, corpus, shapes
from benchmarks.parts import (
    formats,
    loading,
    optimizer,
    python_rules,
    saved_models,
    scaling,
    sessions,
    sparse,
)

PARTS = {
    "optimizer": optimizer.run,
    "scaling": scaling.run,
    "formats": formats.run,
    "sessions": sessions.run,
    "saved-models": saved_models.run,
    "loading": loading.run,
    "sparse": sparse.run,
    "python-rules": python_rules.run,
}


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        description="Time tfgopt beside TensorFlow, and write the tables of docs/benchmarks.md.",
        epilog="With --models, --shapes or --nodes, the tables are only printed.",
    )
    models = dict.fromkeys([*catalog.GENERATORS, *saved_models.MODELS, *corpus.entries()])
    for flag, known in (("parts", PARTS), ("--models", models), ("--shapes", shapes.SHAPES)):
        parser.add_argument(
            flag,
            nargs="+" if flag.startswith("-") else "*",
            choices=list(known),
            metavar=flag.strip("-")[:-1].upper(),
            help=f"any of {', '.join(known)} (default: all)",
        )
    parser.add_argument("--nodes", nargs="+", type=int, metavar="N", help="the sizes of the shapes")
    parser.add_argument(
        "--repeats",
        type=int,
        default=7,
        metavar="N",
        help="take the best of N runs, or of fewer when they are slow (default: %(default)s)",
    )
    parser.add_argument(
        "--generate", action="store_true", help="only generate the graphs, and list their files"
    )
    args = parser.parse_args()
    if args.repeats < 1:
        parser.error("--repeats must be at least 1")
    return args


def _generate(parts: list[str], options: Options) -> None:
    if "scaling" in parts:
        for shape in options.shapes or shapes.SHAPES:
            for nodes in options.nodes or scaling.SIZES:
                print(scaling.graph_file(shape, nodes), "--outputs y", flush=True)
    if "saved-models" in parts:
        for name in options.select(saved_models.MODELS):
            print(saved_models.export(name), "--signature", saved_models.SIGNATURE, flush=True)
    if {"optimizer", "formats", "sessions"}.intersection(parts):
        for model in map(catalog.load, options.select(catalog.GENERATORS)):
            feeds, outputs = ",".join(model.feeds), ",".join(model.outputs)
            print(model.path, "--inputs", feeds, "--outputs", outputs, flush=True)


def _benchmark(parts: list[str], options: Options) -> None:
    if not (shutil.which("tfgopt") and shutil.which("tfg-opt")):
        raise BenchmarkError("tfgopt or tfg-opt is not on PATH; run `./dev python -m benchmarks`")
    description = machine.describe()
    print(description)
    targets = []
    for part in parts:
        print(f"\n## {part}\n", flush=True)
        findings = PARTS[part](options)
        print("\n\n".join(findings.blocks), flush=True)
        targets += findings.targets
        if not (options.models or options.shapes or options.nodes):
            page.write(part, findings, description)
    if targets:
        print(f"\n{page.format_targets(targets)}")


def main() -> None:
    args = _parse_arguments()
    # The TF1 models use deprecated functions on purpose.
    tf.get_logger().setLevel("ERROR")
    options = Options(args.repeats, args.models, args.shapes, args.nodes)
    try:
        (_generate if args.generate else _benchmark)(args.parts or list(PARTS), options)
    except BenchmarkError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
