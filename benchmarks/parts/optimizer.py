"""Times each interface of the optimizer beside Grappler, and compares memory and sizes."""

import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import tfgopt
from tfgopt import ir, passmanager

from benchmarks import chart, grappler, measure
from benchmarks.check import Checker
from benchmarks.findings import MB, Findings, Options, Target, least, most, ms, number, table, times
from benchmarks.measure import Timing
from benchmarks.models import catalog, corpus
from benchmarks.models.spec import Model, Size


@dataclass(frozen=True)
class Result:
    group: str
    original: Size
    ours: Size
    peers: Size
    function: float
    pass_manager: float
    tfg_opt: float
    tfg_opt_idle: float
    command: Timing
    grappler: float
    script: Timing

    @property
    def speed_up(self) -> float:
        return self.grappler / self.function

    @property
    def command_speed_up(self) -> float:
        return self.script.wall_seconds / self.command.wall_seconds

    @property
    def budget(self) -> float:
        return 2 * self.original.bytes + 60 * MB + 1500 * self.original.nodes


def _pass_manager(data: bytes, flags: str) -> tuple[Timing, bytes]:
    def optimize() -> bytes:
        module = tfgopt.import_graph(data)
        manager = passmanager.PassManager.parse(f"builtin.module(tfg-optimize{{{flags}}})")
        manager.run(module.operation)
        return tfgopt.export_graph(module)

    with ir.Context():
        return measure.call(optimize)


def _measure(model: Model, group: str, out: Path, repeats: int) -> Result:
    data = model.path.read_bytes()
    checker = Checker(model, data) if model.inputs else None
    sizes: dict[str, Size] = {}

    def best(name: str, run: measure.Run, checks: bool = True) -> Timing:
        def inspect(output: bytes) -> None:
            sizes[name] = Size.of(output)
            if checker and checks:
                checker.check(name, output)

        return measure.best_of(run, repeats, inspect)

    def call(name: str, function: Callable[[], bytes], checks: bool = True) -> float:
        return best(name, partial(measure.call, function), checks).wall_seconds

    def spawn(name: str, *command: str, checks: bool = True) -> Timing:
        arguments = [*command, str(model.path), "-o", str(out)]
        return best(name, partial(measure.spawn, arguments, out), checks)

    feeds, fetches = ",".join(model.feeds), ",".join(model.outputs)
    flags = f"fetches={fetches}" + (f" feeds={feeds}" if feeds else "")
    inputs, outputs = ["--inputs", feeds] if feeds else [], ["--outputs", fetches]
    # A wrong rewrite by Grappler is no reason to fail the run.
    peer = call("Grappler", partial(grappler.optimize, data, model.outputs), checks=False)
    # -P keeps the script's neighbours from shadowing the modules that TensorFlow imports.
    script = spawn("script", sys.executable, "-P", grappler.__file__, *outputs, checks=False)
    optimize = partial(tfgopt.optimize, data, inputs=model.feeds, outputs=model.outputs)
    return Result(
        function=call("tfgopt.optimize", optimize),
        pass_manager=best("PassManager", partial(_pass_manager, data, flags)).wall_seconds,
        tfg_opt=spawn("tfg-opt", "tfg-opt", f"--tfg-optimize={flags}").wall_seconds,
        tfg_opt_idle=spawn("tfg-opt with no pass", "tfg-opt", checks=False).wall_seconds,
        command=spawn("tfgopt optimize", "tfgopt", "optimize", *inputs, *outputs),
        grappler=peer,
        script=script,
        group=group,
        original=Size.of(data),
        ours=sizes["tfgopt.optimize"],
        peers=sizes["Grappler"],
    )


def _time_row(name: str, r: Result) -> dict[str, str]:
    return {
        "Model": name,
        "`optimize`": ms(r.function),
        "Grappler": ms(r.grappler),
        "Speed-up": times(r.speed_up),
        "Command": ms(r.command.wall_seconds),
        "Grappler script": ms(r.script.wall_seconds),
        "Command speed-up": times(r.command_speed_up),
        "`PassManager`": ms(r.pass_manager),
        "`tfg-opt`": ms(r.tfg_opt),
        "With no pass": ms(r.tfg_opt_idle),
    }


def _size_row(name: str, r: Result) -> dict[str, str]:
    sizes = (r.original, r.ours, r.peers)
    peaks = (r.command.peak_bytes, r.budget, r.script.peak_bytes)
    return {
        "Model": name,
        "Nodes: original / ours / Grappler's": " / ".join(f"{size.nodes:,}" for size in sizes),
        "MB: original / ours / Grappler's": " / ".join(number(size.bytes / MB) for size in sizes),
        "Peak MB: ours / budget / Grappler's": " / ".join(f"{peak / MB:,.0f}" for peak in peaks),
    }


def _targets(results: dict[str, Result]) -> list[Target]:
    def each(value: Callable[[Result], float]) -> dict[str, float]:
        return {name: value(result) for name, result in results.items()}

    def interface(name: str, ratios: dict[str, float], floor: str = "") -> Target:
        mean = geometric_mean(ratios.values())
        result = f"{times(mean)} mean, at most {most(ratios)}{floor}"
        return Target(f"{name} over `tfgopt.optimize`", "1.3x mean", result, mean <= 1.3)

    speed_ups = each(lambda r: r.speed_up)
    mean = geometric_mean(speed_ups.values())
    commands = each(lambda r: r.command_speed_up)
    small = {n: x for n, x in commands.items() if results[n].original.nodes < 10_000} or commands
    idle = geometric_mean(r.tfg_opt_idle / r.function for r in results.values())
    memory = each(lambda r: r.command.peak_bytes / r.budget)
    return [
        Target(
            "`tfgopt.optimize` against Grappler",
            "20x mean, at least 5x",
            f"{times(mean)} mean, at least {least(speed_ups)}",
            mean >= 20 and min(speed_ups.values()) >= 5,
        ),
        Target(
            "`tfgopt optimize` against a Grappler script, under 10,000 nodes",
            "At least 30x",
            f"{times(geometric_mean(small.values()))} mean, at least {least(small)}",
            min(small.values()) >= 30,
        ),
        Target(
            "Its peak memory, over twice the model + 60 MB + 1.5 KB a node",
            "Under 1x",
            f"At most {most(memory)}",
            max(memory.values()) < 1,
        ),
        interface("`PassManager`, in a context,", each(lambda r: r.pass_manager / r.function)),
        interface(
            "`tfg-opt`, a process,",
            each(lambda r: r.tfg_opt / r.function),
            f"; {times(idle)} with no pass",
        ),
    ]


def _fixed_costs(out: Path, repeats: int) -> str:
    empty = out.with_name("empty.pb")
    empty.write_bytes(b"")
    runs: dict[str, measure.Run] = {
        "Creating and freeing an `ir.Context`": partial(
            measure.call, lambda: b"" if ir.Context() else b"-"
        ),
        "`tfg-opt` on an empty graph": partial(
            measure.spawn, ["tfg-opt", str(empty), "-o", str(out)], out
        ),
        "`tfgopt convert` on an empty graph": partial(
            measure.spawn, ["tfgopt", "convert", str(empty), "-o", str(out)], out
        ),
    }
    costs = {name: measure.best_of(run, repeats).wall_seconds for name, run in runs.items()}
    return table([{"Fixed cost": name, "ms": ms(cost)} for name, cost in costs.items()])


def run(options: Options) -> Findings:
    results: dict[str, Result] = {}
    notes = []
    with tempfile.TemporaryDirectory() as directory:
        out = Path(directory) / "out.pb"
        for name in measure.announcing(options.select([*catalog.GENERATORS, *corpus.entries()])):
            if name in catalog.GENERATORS:
                model, group = catalog.load(name), "Fresh" if name in catalog.FRESH else "Standard"
            else:
                model, group = corpus.load(name), "Corpus"
            try:
                results[name] = _measure(model, group, out, options.repeats)
            except grappler.RefusalError as error:
                notes.append(f"Grappler cannot take `{name}`, so it is left out: {error}")
        fixed_costs = _fixed_costs(out, options.repeats)
    if not results:
        return Findings(notes)

    groups: dict[str, dict[str, tuple[float, float]]] = {}
    for name, result in results.items():
        groups.setdefault(result.group, {})[name] = (result.speed_up, result.command_speed_up)
    means = []
    for group, models in groups.items():
        inside, command = (times(geometric_mean(x)) for x in zip(*models.values(), strict=True))
        means.append({"Models": group, "Mean in process": inside, "Mean as a command": command})
    if "Corpus" in groups and not notes:
        notes.append("Grappler takes every graph of the corpus.")
    return Findings(
        [
            table(means),
            table([_time_row(*item) for item in results.items()]),
            *notes,
            fixed_costs,
            table([_size_row(*item) for item in results.items()]),
        ],
        _targets(results),
        {"benchmarks.svg": chart.draw("Speed-up over Grappler", ["In process", "Command"], groups)},
    )
