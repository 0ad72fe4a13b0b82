"""Serves a graph to Netron, on this machine only."""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from tfgopt._errors import Error
from tfgopt._model import Model


@contextmanager
def serve_model(model: Model, port: int) -> Iterator[str]:
    """Gives the page's address. With port 0, any free one is taken."""
    try:
        import netron
    except ImportError:
        raise Error("viewing needs Netron; install it with: pip install '.[view]'") from None

    # Netron serves the whole directory of its file, and puts the file's name in its page as it is.
    with tempfile.TemporaryDirectory(prefix="tfgopt-") as directory:
        stem = os.path.splitext(os.path.basename(os.path.normpath(model.path)))[0]
        path = os.path.join(
            directory, re.sub(r"[^\w-]", "_", stem or "model", flags=re.ASCII) + ".pb"
        )
        model.graph.write(path)
        try:
            address = netron.start(path, address=("127.0.0.1", port), browse=False)
        except OSError as error:
            raise Error(f"cannot serve on port {port}: {error.strerror}") from None
        try:
            yield f"http://{address[0]}:{address[1]}"
        finally:
            netron.stop(address)


def wait_for_interrupt(url: str, opens_browser: bool) -> None:
    import webbrowser

    import netron

    if opens_browser:
        webbrowser.open(url)
    netron.wait()
