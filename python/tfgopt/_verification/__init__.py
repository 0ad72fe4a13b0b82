"""Runs two models in TensorFlow and compares their outputs. Only this package imports it."""

import importlib
import sys

from tfgopt._errors import Error

# The latest Python that TensorFlow has a build for, as in pyproject.toml.
TENSORFLOW_PYTHON = (3, 14)


def _import_tensorflow() -> None:
    """Raises `Error` with a one-line cause and remedy unless TensorFlow imports."""
    try:
        importlib.import_module("tensorflow")
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and error.name == "tensorflow":
            cause = "is not installed"
        else:
            cause = (
                f"does not import ({type(error).__name__}: {' '.join(str(error).split())[:200]})"
            )
        remedy = "run `pip install '.[verify]'` in tfgopt's checkout"
        if sys.version_info[:2] > TENSORFLOW_PYTHON:
            remedy += " on Python {}.{}, the latest that it supports".format(*TENSORFLOW_PYTHON)
        raise Error(f"verifying needs TensorFlow, which {cause}; {remedy}") from error


_import_tensorflow()
