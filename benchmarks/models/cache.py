"""Keeps generated files until something that decides their bytes changes."""

import hashlib
import shutil
from collections.abc import Callable
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf

ROOT = Path(__file__).resolve().parents[2] / "build" / "benchmark-models"


def cached(name: str, sources: list[str], fill: Callable[[Path], object], extra: str = "") -> Path:
    """The directory `name`, which `fill` writes again if a library, a source or `extra` changed."""
    digest = hashlib.sha256(f"{tf.__version__} {keras.__version__} {np.__version__}".encode())
    digest.update(extra.encode())
    for source in sources:
        digest.update(Path(source).read_bytes())
    directory, key = ROOT / name, ROOT / name / "key"
    if not key.exists() or key.read_text() != digest.hexdigest():
        if directory.exists():
            shutil.rmtree(directory)
        directory.mkdir(parents=True)
        fill(directory)
        # Last, so that an interrupted write is never taken for a model.
        key.write_text(digest.hexdigest())
    return directory
