"""Checks a range of seeds."""

import hashlib
import pickle
import random
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass, field

from .checks import VARIANTS, Checker, Fault
from .model_cases import generate_model_case

NUM_OTHERS = len(VARIANTS) - 1
# Reads graphs with their interfaces, and prints the digest of each result.
OTHER_PROCESS = """
import hashlib, pickle, sys, tfgopt
for data, inputs, outputs in pickle.load(sys.stdin.buffer):
    print(hashlib.sha256(tfgopt.optimize(data, inputs=inputs, outputs=outputs)).hexdigest())
"""


@dataclass
class Findings:
    # Pairs of a seed and a fault.
    faults: list = field(default_factory=list)
    # How often each rule applied, and how many graphs each variant changed.
    fired: Counter = field(default_factory=Counter)
    ops: Counter = field(default_factory=Counter)
    totals: Counter = field(default_factory=Counter)

    def add(self, other):
        self.faults += other.faults
        self.fired += other.fired
        self.ops += other.ops
        self.totals += other.totals


def search(seeds, num_variants=NUM_OTHERS):
    """Each graph gets the default pipeline, and that many of the other variants."""
    findings, optimized = Findings(), {}
    for seed in seeds:
        model_case, expected = generate_model_case(seed)
        checker = Checker(model_case, expected)
        others = random.Random(seed).sample(VARIANTS[1:], min(num_variants, NUM_OTHERS))
        faults = filter(None, map(checker.check, [VARIANTS[0], *others]))
        findings.faults += [(seed, fault) for fault in faults]
        findings.fired += checker.fired
        findings.ops.update(node.op for node in model_case.graph.node)
        findings.totals.update(
            graphs=1, nodes=len(model_case.graph.node), compared=checker.num_compared
        )
        if result := checker.results.get("optimize"):
            job = checker.data, model_case.inputs, model_case.outputs
            optimized[seed] = job, hashlib.sha256(result).hexdigest()

    jobs = pickle.dumps([job for job, _ in optimized.values()])
    digests = subprocess.check_output([sys.executable, "-c", OTHER_PROCESS], input=jobs).split()
    for (seed, (_, ours)), theirs in zip(optimized.items(), digests, strict=True):
        if ours != theirs.decode():
            findings.faults.append((seed, Fault("optimize", "varies", "in another process")))
    return findings
