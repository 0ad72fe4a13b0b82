"""Says what is going on when work takes long, on a terminal only."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

ProgressCallback = Callable[[str], None]

# Quick work shows nothing, and does not pay for importing rich.
DELAY = 0.4


def ignore_progress(stage: str) -> None:
    """The `Announce` of a caller who wants no progress."""


@contextmanager
def progress() -> Iterator[ProgressCallback]:
    """Gives a function that names the current stage."""
    if not sys.stderr.isatty():
        yield ignore_progress
        return
    current = ""

    def report_progress(stage: str) -> None:
        nonlocal current
        current = stage

    def show() -> None:
        from rich.console import Console
        from rich.progress import Progress, RenderableColumn, SpinnerColumn, TimeElapsedColumn
        from rich.text import Text

        class Stage:
            def __rich__(self) -> Text:
                return Text(current)

        columns = SpinnerColumn(), RenderableColumn(Stage()), TimeElapsedColumn()
        console = Console(file=terminal)
        display = Progress(
            *columns, console=console, transient=True, redirect_stdout=False, redirect_stderr=False
        )
        shown.enter_context(display).add_task("")

    # A copy, since standard error is shut while TensorFlow loads.
    with open(os.dup(sys.stderr.fileno()), "w") as terminal, ExitStack() as shown:
        timer = threading.Timer(DELAY, show)
        timer.start()
        try:
            yield report_progress
        finally:
            timer.cancel()
            timer.join()
