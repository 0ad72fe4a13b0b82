"""Upstream's bindings import this module once, and call the functions that it defines."""

import importlib

from tfgopt._mlir_libs import _checked_methods  # noqa: F401 (It replaces methods of `ir`.)
from tfgopt._mlir_libs._mlir import extension, ir

register_dialects = extension.register_dialects


def context_init_hook(context: ir.Context) -> None:
    """Registers the Python classes of our values, types and attributes."""
    importlib.import_module("tfgopt.dialects.tfg")
