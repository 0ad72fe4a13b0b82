"""Compares an optimized SavedModel with its original in TensorFlow, each in a new process."""

import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import tfgopt

from benchmarks import measure, serve
from benchmarks.findings import MB, Findings, Options, Target, ms, table, times
from benchmarks.models.spec import Input
from benchmarks.parts import saved_models


def _serve(loader: str, model: Path, input_path: Path) -> dict[str, float]:
    command = [sys.executable, "-m", "benchmarks.serve", loader, str(model), str(input_path)]
    costs: dict[str, float] = json.loads(
        subprocess.check_output(command, stderr=subprocess.DEVNULL)
    )
    return costs


def run(options: Options) -> Findings:
    rows, ratios = [], []
    for name in measure.announcing(options.select(saved_models.MODELS)):
        source = saved_models.export(name)
        spec = Input(**json.loads(source.with_name("input.json").read_text()))
        with tempfile.TemporaryDirectory() as directory:
            result, input_path = Path(directory, "model"), Path(directory, "input.npy")
            tfgopt.optimize(tfgopt.load(source)).save(result)
            np.save(input_path, spec.sample(np.random.default_rng(0), 1))
            for loader in serve.LOADERS:
                pair = [_serve(loader, model, input_path) for model in (source, result)]
                ratios.append(pair[1]["start_up"] / pair[0]["start_up"])
                rows.append(
                    {
                        "Model": name,
                        "Loader": loader,
                        "Load and first run": " / ".join(ms(c["start_up"]) for c in pair),
                        "Peak MB": " / ".join(f"{c['peak'] / MB:,.0f}" for c in pair),
                        "Latency": " / ".join(ms(c["latency"]) for c in pair),
                    }
                )
    if not rows:
        return Findings([])
    mean = statistics.geometric_mean(ratios)
    target = Target("Load and first run, over the original's", "0.5x", times(mean), mean <= 0.5)
    return Findings([table(rows)], [target])
