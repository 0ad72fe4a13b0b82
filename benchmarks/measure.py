"""Times functions and processes."""

import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from benchmarks.errors import BenchmarkError

LAUNCHER = Path(__file__).with_name("launcher.py")
# Repeating stops after this long. The first run does not count toward it: one that touches fresh
# memory can take several times as long as the next, and must not stand alone.
PATIENCE_SECONDS = 2.0


@dataclass(frozen=True)
class Timing:
    wall_seconds: float
    cpu_seconds: float
    # Only a process has one.
    peak_bytes: int = 0


T = TypeVar("T")

# Does a job once. Returns what it cost and the model it produced.
Run = Callable[[], tuple[Timing, bytes]]


def announcing(names: Sequence[str]) -> Iterator[str]:
    for index, name in enumerate(names, 1):
        print(f"[{index}/{len(names)}] {name}", file=sys.stderr)
        yield name


def call[T](function: Callable[[], T]) -> tuple[Timing, T]:
    cpu, wall = time.process_time(), time.perf_counter()
    result = function()
    return Timing(time.perf_counter() - wall, time.process_time() - cpu), result


def spawn(command: list[str], out: Path) -> tuple[Timing, bytes]:
    """Runs a command that writes `out`."""
    # A file left by an earlier run would hide a command that writes nothing.
    out.unlink(missing_ok=True)
    done = subprocess.run(
        [sys.executable, "-I", "-S", LAUNCHER, *command],
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    if done.returncode != 0 or not out.exists():
        problem = f"exited with {done.returncode}" if done.returncode else "wrote no output"
        raise BenchmarkError(f"`{shlex.join(command)}` {problem}\n{done.stderr}".rstrip())
    wall, cpu, peak = done.stdout.split()
    return Timing(float(wall), float(cpu), int(peak)), out.read_bytes()


def best_of(run: Run, repeats: int, inspect: Callable[[bytes], None] = lambda _: None) -> Timing:
    """Returns the least times and the highest peak. `inspect` sees the first result at once."""
    first, result = run()
    inspect(result)
    del result
    timings = [first]
    while len(timings) < repeats and sum(t.wall_seconds for t in timings[1:]) < PATIENCE_SECONDS:
        timings.append(run()[0])
    return Timing(
        min(t.wall_seconds for t in timings),
        min(t.cpu_seconds for t in timings),
        max(t.peak_bytes for t in timings),
    )
