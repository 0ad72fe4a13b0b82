"""Compares random graphs with their transformed forms in TensorFlow."""

import argparse
import multiprocessing
import os
import sys
import warnings
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")

import numpy as np
import tensorflow.compat.v1 as tf

from .checks import VARIANTS, Checker, Fault, parse
from .model_cases import generate_model_case
from .search import Findings, search
from .shrinker import shrink

BATCH = 100


def search_apart(seeds, num_variants):
    """In a child process, so that a crash is a finding and not the end."""
    try:
        with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as child:
            return child.submit(search, seeds, num_variants).result()
    except BrokenProcessPool:
        findings = Findings()
    if len(seeds) > 1:
        for start in range(0, len(seeds), step := max(len(seeds) // 10, 1)):
            findings.add(search_apart(seeds[start : start + step], num_variants))
    if not any(fault.kind == "crashes" for _, fault in findings.faults):
        fault = Fault("TensorFlow or tfgopt", "crashes", f"up to seed {seeds[-1]}")
        findings.faults.append((seeds[0], fault))
    return findings


def run_search(options):
    seeds, total = range(options.first, options.first + options.count), Findings()
    for start in range(0, len(seeds), BATCH):
        findings = search_apart(seeds[start : start + BATCH], options.variants)
        total.add(findings)
        for seed, fault in findings.faults:
            print(f"seed {seed}: {' '.join(str(fault).split())[:400]}")
        print(f"{dict(total.totals)}, {len(total.faults)} faults", flush=True)
    print(f"{len(total.ops)} op types")
    for name, count in total.fired.most_common():
        print(f"{count:8} {name}")
    return bool(total.faults)


def show(graph):
    def line(node):
        attrs = " ".join(f"{k}={''.join(str(v).split()[1:])}" for k, v in sorted(node.attr.items()))
        if node.op == "Const":
            value = tf.make_ndarray(node.attr["value"].tensor)
            attrs = f"{value.dtype}{list(value.shape)} {value.ravel()[:8].tolist()}"
        return f"  {node.name} = {node.op}({', '.join(node.input)}) {node.device} {attrs}"

    print(*map(line, graph.node), sep="\n")
    for function in graph.library.function:
        signature, results = function.signature, {**function.ret, **function.control_ret}
        print(f"{signature.name}({', '.join(arg.name for arg in signature.input_arg)}): {results}")
        print(*map(line, function.node_def), sep="\n")


def run_shrink(options):
    model_case, expected = generate_model_case(options.seed)
    fault = Checker(model_case, expected).check(options.variant)
    if not fault:
        print("No fault")
        return False
    if not options.whole:
        model_case, fault = shrink(model_case, fault)
    checker = Checker(model_case, model_case.outcomes(model_case.graph))
    checker.check(options.variant)
    print(fault, checker.pipeline(options.variant), f"Fired: {dict(checker.fired)}", sep="\n")
    for name, value in model_case.runs[0][0].items():
        print(f"  {name} is {list(np.shape(value))} {np.ravel(value)[:12].tolist()}")
    print("Before:")
    show(model_case.graph)
    if options.variant in checker.results:
        print("After:")
        show(parse(checker.results[options.variant]))
    if options.variant == "optimize" and fault.kind == "changes its own result":
        print("After a second run:")
        show(parse(checker.results["again"]))
    if options.output:
        options.output.write_text(str(model_case.graph))
    return True


parser = argparse.ArgumentParser("python -m differential", description=__doc__)
commands = parser.add_subparsers(required=True)
command = commands.add_parser("search", help="check a range of seeds")
command.add_argument("first", type=int)
command.add_argument("count", type=int)
command.add_argument("--variants", type=int, default=len(VARIANTS), help="how many for each graph")
command.set_defaults(run=run_search)
command = commands.add_parser("shrink", help="print the smallest graph with a seed's fault")
command.add_argument("seed", type=int)
command.add_argument("variant", nargs="?", default=VARIANTS[0], choices=VARIANTS)
command.add_argument("-o", "--output", type=Path, help="a .pbtxt file for that graph")
command.add_argument("--whole", action="store_true", help="print the graph as it was drawn")
command.set_defaults(run=run_shrink)
arguments = parser.parse_args()
warnings.simplefilter("ignore")
sys.exit(arguments.run(arguments))
